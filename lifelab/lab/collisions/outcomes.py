"""What comes of it when gliders meet."""

import re
from collections import Counter
from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from lifelab.analysis.budget import DEFAULT_SECONDS, Budget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.classify.verdicts import census_words
from lifelab.analysis.objects.board_objects import stands_clear
from lifelab.analysis.words import in_sentence
from lifelab.catalogue import library
from lifelab.catalogue.entry import Origin
from lifelab.core import Pattern, PatternError, Progress, QuadTree, counted
from lifelab.core.limits import MAX_GLIDERS
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.writer import write_text
from lifelab.lab.collisions.gliders import Glider, fleet_tree, fleets, pairs
from lifelab.lab.results import Row

OUTCOMES = SURVIVES, MOVES, DESTROYED, CHANGES = ("survives", "moves", "is destroyed cleanly", "becomes something else")
_MAX_GENERATIONS = 40_000
OPTIONS = EngineOptions(memory_budget=2**27, threads=1)
_NOTHING, _MOST_NAMED = "Nothing", 5


@dataclass(frozen=True)
class Collision:
    """A collision and its result. `product` names what is left; `outcome` is what became of any target."""

    pattern: Pattern
    approach: str
    result: Classification
    product: str
    outcome: str | None = None

    def makes(self, wanted: str) -> bool:
        """An object's name must match whole, so that a boat is not a long boat; other words match anywhere."""
        wanted = re.sub(r"(?i)^\s*an?\s+|\?", "", wanted)
        key, known = library.name_key(wanted), library.named(wanted)
        if known and known.apgcode:
            return known.apgcode in (self.result.census or ()) or known.name == self.product
        texts = [self.product, self.outcome or "", *(self.result.census or ())]
        return any(key in library.name_key(text) for text in texts)

    @cached_property
    def row(self) -> Row:
        result, rle = self.result, write_text(replace(self.pattern, name=""))
        census = {} if result.kind == "dies" else result.census
        record = {"rle": rle, "lifespan": _lifespan(result), "census": census, "product": self.product}
        return Row(
            rle,
            f"Target {self.outcome}" if self.outcome in (SURVIVES, DESTROYED) else self.product,
            f"{self.product} · {self.approach}" if self.outcome == SURVIVES else self.approach,
            (f"{result.lifespan:,}" if result.lifespan else "–",),
            record | {"outcome": self.outcome, "approach": self.approach},
            lambda: self.pattern,
            lambda _: Origin("collision", f"({self.approach})"),
        )


def _lifespan(result: Classification) -> int | None:
    return 0 if result.lifespan is None and result.census else result.lifespan


@dataclass(frozen=True)
class Collisions:
    collisions: tuple[Collision, ...] = ()

    @property
    def summary(self) -> str:
        outcomes = Counter(each.outcome for each in self.collisions)
        groups = ", ".join(f"{outcome} in {outcomes[outcome]:,}" for outcome in OUTCOMES if outcome in outcomes)
        return counted(len(self.collisions), "collision") + (f": the target {groups}" if groups else "")

    def rows(self, wanted: str = "") -> list[Row]:
        """The collisions that make what is `wanted`, by outcome and then by product, the smallest first."""

        def order(each: Collision) -> tuple[int, float, str, int]:
            size = each.result.final_population or float("inf")
            return OUTCOMES.index(each.outcome or SURVIVES), size, each.product, each.result.lifespan or 0

        return [each.row for each in sorted(self.collisions, key=order) if each.makes(wanted)]


def after(pattern: Pattern, generations: int, progress: Progress) -> QuadTree:
    return advanced(pattern, generations, OPTIONS, progress, "tiles").alive


def classify_collision(pattern: Pattern, progress: Progress) -> Classification:
    progress.check()
    return classify(pattern, _MAX_GENERATIONS, Budget(DEFAULT_SECONDS, progress.quiet(pauses=False)), OPTIONS)


def collide(pattern: Pattern, approach: str, progress: Progress) -> Collision:
    """Run a collision to its end, and name what it leaves."""
    result = classify_collision(pattern, progress)
    if result.kind == "dies":
        product = _NOTHING
    elif result.census:
        # Some groups have a name as a whole, as four blinkers do.
        is_small = (result.final_population or 0) <= 40
        whole = (
            classify_collision(pattern.with_cells(after(pattern, result.lifespan or 0, progress)), progress).name
            if is_small
            else None
        )
        product = whole or census_words(result.census, pattern.rule, _MOST_NAMED)
    else:
        product = result.summary
    return Collision(replace(pattern, name=f"Collision: {in_sentence(product)[:80]}"), approach, result, product)


def _gathered(
    collisions: Iterable[Collision | None], total: int, progress: Progress
) -> Generator[Collisions, None, None]:
    found: list[Collision] = []
    for done, collision in enumerate(collisions, 1):
        progress.report(done / total)
        if collision:
            found.append(collision)
            yield Collisions(tuple(found))
    yield Collisions(tuple(found))


def collide_gliders(gliders: int, count: int, seed: str, progress: Progress) -> Generator[Collisions, None, None]:
    """All the collisions of two; of more, `count` random ones in which every glider takes part."""
    if not 2 <= gliders <= MAX_GLIDERS:
        raise PatternError(f"a collision takes at least 2 gliders, and has a limit of {MAX_GLIDERS}")
    prepare_kernels(progress)
    if gliders == 2:
        found = pairs(progress)
        yield from _gathered((collide(*_set_out(pair), progress) for pair in found), len(found), progress)
    else:
        useful = (fleet for fleet in fleets(gliders, seed, progress) if _all_take_part(fleet, progress))
        yield from _gathered((collide(*_set_out(fleet), progress) for fleet in islice(useful, count)), count, progress)


def _set_out(fleet: list[Glider]) -> tuple[Pattern, str]:
    (dx, dy), other = fleet[0].heading, fleet[1].heading
    approach = f"{len(fleet)} gliders" if len(fleet) > 2 else "head-on" if other == (-dx, -dy) else "right angle"
    return Pattern(fleet_tree(fleet).moved_to(0, 0)), approach


def _all_take_part(fleet: list[Glider], progress: Progress) -> bool:
    passed = 48 * (3 + len(fleet))
    board = after(Pattern(fleet_tree(fleet)), passed, progress)
    return not any(stands_clear(glider.tree(passed), board) for glider in fleet)
