"""Which way a pattern goes, so that another can be turned to go the same way."""

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.short_period import short_period
from lifelab.core import Cell, Orientation, Pattern, Progress
from lifelab.engines.stepping import AT_ONCE, advanced

# Enough to recognise a puffer or a gun whose period is some hundreds.
_GENERATIONS_TO_CLASSIFY = 8192
# The periods of a gun for which its stream is watched. The periods of all common ships divide this.
_GUN_PERIODS = 60


def orientations_keeping_heading(old: Pattern, new: Pattern, progress: Progress) -> list[Orientation]:
    """Those of the rule in which the new pattern heads most nearly as the old; all, unless both have a heading."""
    orientations = list(old.rule.orientations)
    # A large pattern is slow to classify, and need not be if the other has no heading.
    smaller, larger = sorted((old, new), key=lambda pattern: pattern.population)
    if not any(first := _heading(smaller, progress)) or not any(second := _heading(larger, progress)):
        return orientations
    wanted, own = (first, second) if smaller is old else (second, first)
    turned = [each.of_cell(*own) for each in orientations]
    agreements = [x * wanted[0] + y * wanted[1] for x, y in turned]
    return [each for each, agreement in zip(orientations, agreements, strict=True) if agreement == max(agreements)]


def _heading(pattern: Pattern, progress: Progress) -> Cell:
    """A vector along which a ship, puffer or rake moves, or a gun fires; (0, 0) for anything else."""
    if period := short_period(pattern):
        return _drift(pattern, advanced(pattern, period, AT_ONCE, progress))
    result = classify(pattern, _GENERATIONS_TO_CLASSIFY, Budget(progress=progress))
    if result.kind == "gun" and result.period:
        generations = _GUN_PERIODS * result.period
        firing = advanced(pattern, generations, progress=progress)
        return _drift(firing, advanced(firing, generations, progress=progress))
    return result.displacement or (0, 0)


def _drift(earlier: Pattern, later: Pattern) -> Cell:
    """Twice the move of the middle of its box."""
    before, after = earlier.bounds, later.bounds
    if not before or not after:
        return 0, 0
    return after.x + after.right - before.x - before.right, after.y + after.bottom - before.y - before.bottom
