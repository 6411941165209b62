"""What a recipe is to make, and telling apart the syntheses of a sheet that is added to the catalogue."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from lifelab.analysis.budget import DEFAULT_WORK, Budget, OutOfBudget
from lifelab.analysis.classify.classification import PERIODIC, Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.objects.cycle import longer_side
from lifelab.analysis.objects.signals import GLIDER_CELLS, find_signals, glider_kinds
from lifelab.analysis.reactions.synthesis import MAX_SIDE, separate_parts
from lifelab.analysis.words.names import with_article
from lifelab.analysis.words.objects import objects_in_words
from lifelab.core import Grid, Pattern, PatternError, Progress, Rule
from lifelab.engines.protocol import EngineOptions

TAG = "recipe"
# The most objects of a constellation that are built one after another.
MAX_OBJECTS = 100
# A larger pattern is not searched for the recipes in it.
_MAX_SHEET_CELLS = 50_000
# The cells that a recipe may have besides its gliders.
_MAX_TARGET_CELLS = 100
# The parts of a sheet are run for at most this long, to see which of them meet.
_MAX_RECIPE_GENERATIONS = 500
# The work of classifying each of the reactions of a sheet.
_WORK_PER_PART = 1_000_000


@dataclass(frozen=True)
class Product:
    """An object or a constellation to be made. `pattern` has it where it stands, on the open plane."""

    apgcode: str
    census: Mapping[str, int]
    pattern: Pattern
    words: str

    @classmethod
    def of(cls, pattern: Pattern, progress: Progress, may_be_scattered: bool = False) -> "Product":
        """Raises PatternError unless the pattern is a still life, an oscillator or a spaceship.

        A constellation that `may_be_scattered` is taken even if it is too wide for an apgcode to spell.
        """
        result = classify(pattern.plain, budget=Budget(DEFAULT_WORK, progress))
        if not result.apgcode or not result.census:
            raise _no_product(f"none of them ({result.summary[0].lower()}{result.summary[1:]})")
        object_count = sum(result.census.values())
        is_scattered = may_be_scattered and 1 < object_count <= MAX_OBJECTS
        if result.apgcode.startswith("ov_") and not is_scattered:
            raise _no_product("too large")
        rule = pattern.rule.plain.on(Grid())
        if result.name:
            words = with_article(result.name)
        elif object_count == 1:
            words = f"this {result.kind}"
        else:
            words = f"this group of {objects_in_words(result.census, rule)}"
        return cls(result.apgcode, result.census, _on_open_plane(pattern, result, progress), words)

    @property
    def rule(self) -> Rule:
        return self.pattern.rule

    def is_made_by(self, result: Classification) -> bool:
        """Whether a verdict is that on gliders alone which make it."""
        return bool(cost_of(result) and result.outcome and result.outcome.apgcode == self.apgcode)


def cost_of(result: Classification) -> int | None:
    """The number of gliders, if the verdict is on a synthesis that starts from nothing else."""
    reaction = result.reaction
    return reaction["cost"] if reaction and reaction["cost"] == len(reaction["inputs"]) else None


def _no_product(verdict: str) -> PatternError:
    return PatternError(f"recipes are for still lifes, oscillators and spaceships, and this is {verdict}")


def _on_open_plane(pattern: Pattern, result: Classification, progress: Progress) -> Pattern:
    """The live cells in their place. What lies across the edge of a bounded grid is put together, near (0, 0)."""
    rule = pattern.rule.plain.on(Grid())
    in_place = Pattern(pattern.alive, rule)
    if not pattern.rule.grid.is_bounded or not result.cycle:
        return in_place
    if classify(in_place, budget=Budget(DEFAULT_WORK, progress)).apgcode == result.apgcode:
        return in_place
    return Pattern(result.cycle.phases[0], rule)


def recipes_in(
    pattern: Pattern, result: Classification, progress: Progress, options: EngineOptions | None
) -> list[tuple[Pattern, Classification]]:
    """The syntheses of a pattern that has several side by side, or one beside its product, each with its verdict."""
    if not _may_be_sheet(pattern, result):
        return []
    options = options or EngineOptions()
    budget = Budget(DEFAULT_WORK, progress)
    sheet = Pattern(pattern.alive, pattern.rule)
    generations = min(result.lifespan or _MAX_RECIPE_GENERATIONS, _MAX_RECIPE_GENERATIONS)
    try:
        parts = separate_parts(sheet, generations, budget, options)
    except OutOfBudget:
        return []
    found = []
    for part in parts:
        gliders = _count_gliders(part)
        is_whole_sheet = part.population == sheet.population
        if gliders and not is_whole_sheet and part.population - GLIDER_CELLS * gliders <= _MAX_TARGET_CELLS:
            verdict = classify(part, budget=budget.at_most(_WORK_PER_PART), options=options)
            if verdict.reaction and verdict.reaction["cost"]:
                found.append((part, verdict))
    if len(found) == 1:
        [(part, verdict)] = found
        rest = classify(sheet - part, budget=budget.at_most(_WORK_PER_PART), options=options)
        return found if _shows_product(rest, verdict) else []
    return found


def _may_be_sheet(pattern: Pattern, result: Classification) -> bool:
    """Whether a pattern has gliders that meet something, and is small enough to be taken apart."""
    is_changing = result.kind != "settles" or result.lifespan != 0
    is_steady_source = bool(result.emits) and not result.is_delayed
    if result.kind in PERIODIC or is_steady_source or not is_changing:
        return False
    if not pattern.rule.takes_marks or pattern.rule.grid.is_bounded:
        return False
    if pattern.population > _MAX_SHEET_CELLS or longer_side(pattern.bounds) > MAX_SIDE:
        return False
    return _count_gliders(pattern) > 0


def _shows_product(drawing: Classification, synthesis: Classification) -> bool:
    """Whether what is drawn beside a synthesis includes what that makes."""
    if synthesis.emits:
        return drawing.emits == synthesis.emits and drawing.period == synthesis.period
    return bool(synthesis.census) and Counter(synthesis.census) <= Counter(drawing.census)


def _count_gliders(pattern: Pattern) -> int:
    kinds = glider_kinds(pattern.rule)
    return len(find_signals(pattern.alive.moved_to(0, 0).cells(), kinds)[0])
