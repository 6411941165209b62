"""What a worker needs to run collisions and describe them."""

import threading

from lifelab.analysis.objects.apgcodes import ranked
from lifelab.analysis.words.objects import census_words
from lifelab.core import Progress, Rule
from lifelab.formats.reader import read_stored
from lifelab.searches.collisions.products import MAX_KINDS_NAMED, NOTHING, ProductNamer, classify_collision
from lifelab.searches.collisions.results import Collision, Growth
from lifelab.searches.collisions.runner import Ash, CollisionRunner

_of_thread = threading.local()


class Collider:
    """A runner and a namer for one rule. They learn as they go, so each thread keeps its own."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.runner = CollisionRunner(rule)
        self._namer = ProductNamer(rule)

    def described(self, rle: str, approach: str, ash: Ash | None, progress: Progress) -> Collision:
        """A collision with its result. The classifier takes one for which the runner had no ash."""
        if ash:
            return Collision(rle, approach, self._namer.name(ash), ranked(ash.census), ash.lifespan, ash.population)
        verdict = classify_collision(read_stored(rle), progress)
        if verdict.kind == "dies":
            return Collision(rle, approach, NOTHING, {}, verdict.lifespan, 0)
        product, lifespan = verdict.summary, verdict.lifespan or None
        if verdict.census:
            product = census_words(verdict.census, self.rule, MAX_KINDS_NAMED)
            lifespan = verdict.lifespan or 0
        growth = Growth(verdict.kind, verdict.period, verdict.speed)
        return Collision(rle, approach, product, verdict.census, lifespan, verdict.final_population, growth=growth)


def collider_for(rule: Rule) -> Collider:
    """The calling thread's."""
    if not hasattr(_of_thread, "collider") or _of_thread.collider.rule != rule:
        _of_thread.collider = Collider(rule)
    return _of_thread.collider
