"""Several gliders against a target: a sample of what they make, or a search for those that make a wanted product."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from lifelab.analysis.objects.cycle import longer_side
from lifelab.catalogue.recipes import Product
from lifelab.core import LIFE, Ints, Pattern, PatternError, Progress, counted
from lifelab.core.limits import MAX_GLIDERS
from lifelab.engines.kernels.steps.layout import GLIDER_PERIOD
from lifelab.formats.codecs.rle import write_many
from lifelab.formats.writer import write_text
from lifelab.searches.collisions import COLLISION_KERNELS
from lifelab.searches.collisions.aiming import Aim, random_salvos
from lifelab.searches.collisions.collider import collider_for
from lifelab.searches.collisions.fleets import fleet_cells
from lifelab.searches.collisions.gliders import without_first
from lifelab.searches.collisions.products import classify_collision, is_only
from lifelab.searches.collisions.results import MAX_FINDS, Collision, Collisions, finds_in_words
from lifelab.searches.collisions.sample import all_take_part
from lifelab.searches.collisions.sweep import Alone, with_outcome
from lifelab.searches.collisions.target import CollisionTarget, checked_target
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for

# Each salvo of a sample is described, which takes far longer than to see that it is not the wanted product.
_SAMPLE_SHARD_SALVOS = 128
_SEARCH_SHARD_SALVOS = 2048


class Wanted(NamedTuple):
    """A product, and how many salvos are tried for it."""

    pattern: Pattern
    tries: int


class _Setting(NamedTuple):
    """All that a worker needs besides the salvos."""

    target: Pattern
    aim: Aim
    alone: Alone
    product: Product | None


@dataclass(frozen=True)
class Sent:
    salvos_tried: int = 0
    collisions: tuple[Collision, ...] = ()
    # Whether hardly any new salvos come any more, as soon happens with two gliders and a small target.
    is_exhausted: bool = False


class SalvoPlan(Plan[Sent, Ints | None, list[Collision], Collisions]):
    """Finds `count` collisions in which all take part, or else those that make what is wanted.

    The shard None marks the end of the salvos.
    """

    kernels = COLLISION_KERNELS
    needs_processes = True

    def __init__(
        self, pattern: Pattern, gliders: int, count: int, wanted: Wanted | None, seed: str, progress: Progress
    ) -> None:
        if not 1 <= gliders <= MAX_GLIDERS:
            raise PatternError(f"a target is met by at least 1 glider, with a limit of {MAX_GLIDERS}")
        pattern = checked_target(pattern, progress)
        if not pattern.rule.is_life:
            raise PatternError(f"under {pattern.rule}, a target takes only a sweep of one glider; more need Life")
        verdict = classify_collision(pattern, progress)
        alone = Alone.of(verdict)
        self._product = Product.of(wanted.pattern, progress) if wanted else None
        self._check_product(alone)
        self._aim = CollisionTarget(pattern, verdict, progress).aim
        self._gliders = gliders
        self._seed = seed
        self._progress = progress
        self._count = MAX_FINDS if wanted else count
        self._tries = wanted.tries if wanted else None
        self._shard_size = _SEARCH_SHARD_SALVOS if wanted else min(count, _SAMPLE_SHARD_SALVOS)
        if not alone.comes_to_rest:
            self._shard_size = 1
        self.work = partial(_collide, _Setting(pattern, self._aim, alone, self._product))
        apgcode = self._product and self._product.apgcode
        identity = write_text(pattern), gliders, self._count, apgcode, self._tries, seed
        self.checkpoint = checkpoint_for("salvo", Sent, *identity)

    def _check_product(self, alone: Alone) -> None:
        if self._product and not self._product.rule.is_life:
            raise PatternError(f"the search for a product runs in Life, not in {self._product.rule}")
        if self._product and not alone.comes_to_rest:
            raise PatternError("the search for a product needs a target that settles, and this one does not")

    def start(self) -> Sent:
        return Sent()

    def shards(self, state: Sent) -> Iterator[Ints | None]:
        tried = state.salvos_tried
        for salvos in without_first(tried, random_salvos(self._aim, self._gliders, self._seed, self._progress)):
            if self._tries is not None:
                salvos = salvos[: self._tries - tried]
            for first in range(0, len(salvos), self._shard_size):
                yield salvos[first : first + self._shard_size]
            tried += len(salvos)
            if tried == self._tries:
                return
        yield None

    def fold(self, state: Sent, shard: Ints | None, part: list[Collision]) -> Sent:
        if shard is None:
            return replace(state, is_exhausted=True)
        return Sent(state.salvos_tried + len(shard), (*state.collisions, *part)[: self._count])

    def is_finished(self, state: Sent) -> bool:
        return state.is_exhausted or state.salvos_tried == self._tries or len(state.collisions) == self._count

    def fraction(self, state: Sent) -> float:
        if self._tries:
            return state.salvos_tried / self._tries
        return len(state.collisions) / self._count

    def outcome(self, state: Sent, status: RunStatus) -> Collisions:
        if not self._product:
            return Collisions(state.collisions, status.warning)
        finds = finds_in_words(len(state.collisions), state.salvos_tried)
        words = f"{finds} turned the target into {self._product.words}"
        return Collisions(state.collisions, status.warning, words)


def _collide(setting: _Setting, salvos: Ints | None, progress: Progress) -> list[Collision]:
    if salvos is None:
        return []
    runner = collider_for(LIFE).runner
    if not (product := setting.product):
        return _described(setting, salvos, progress)
    ashes = runner.settle(setting.aim.with_salvos(salvos), progress, is_exact=False)
    finds = salvos[[is_only(product, ash) for ash in ashes]][:MAX_FINDS]
    return [each for each in _described(setting, finds, progress) if _is_confirmed(each, product, progress)]


def _is_confirmed(collision: Collision, product: Product, progress: Progress) -> bool:
    outcome = classify_collision(collision.pattern(), progress).outcome
    return bool(outcome and outcome.apgcode == product.apgcode)


def _described(setting: _Setting, salvos: Ints, progress: Progress) -> list[Collision]:
    """The collisions of the salvos in which the target and every glider take part."""
    collider = collider_for(LIFE)
    aim = setting.aim
    if len(salvos):
        # The gliders set out up to a period early, and may have the whole target to cross.
        delay = aim.period + GLIDER_PERIOD * longer_side(aim.zone)
        salvos = salvos[all_take_part(salvos, aim.with_salvos(salvos), collider.runner, delay)]
    if not len(salvos):
        return []
    patterns = aim.with_salvos(salvos)
    ashes = collider.runner.settle(patterns, progress) if setting.alone.comes_to_rest else [None] * len(salvos)
    ashes_without_target = collider.runner.settle(fleet_cells(salvos), progress, is_exact=False)
    approach = counted(salvos.shape[1], "glider")
    collisions = []
    for rle, ash, without_target in zip(write_many(patterns, LIFE), ashes, ashes_without_target, strict=True):
        # The target has taken no part if it is simply added to what the gliders make by themselves.
        if ash and without_target and ash.census == without_target.census + Counter(setting.alone.census):
            continue
        collision = collider.described(rle, approach, ash, progress)
        collisions.append(with_outcome(collision, ash, setting.target, setting.alone, progress))
    return collisions
