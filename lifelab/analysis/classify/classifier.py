"""The classifier: it runs a pattern, and lets each detector look at it now and then until one has a finding."""

from collections.abc import Callable
from contextlib import suppress

from lifelab.analysis.boundary import stays_clear
from lifelab.analysis.budget import DEFAULT_GENERATIONS, MAX_POPULATION, MAX_SPAN, Budget, OutOfBudget, work_for
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.detectors.ash import AshDetector
from lifelab.analysis.classify.detectors.death import DeathDetector
from lifelab.analysis.classify.detectors.growth import GrowthDetector, seen_so_far
from lifelab.analysis.classify.detectors.pieces import PiecesDetector
from lifelab.analysis.classify.detectors.short_life import traced
from lifelab.analysis.classify.detectors.sources import SourceDetector
from lifelab.analysis.classify.detectors.whole_board import LapDetector
from lifelab.analysis.classify.detectors.whole_states import watch_states
from lifelab.analysis.classify.reactions import with_reaction
from lifelab.analysis.classify.verdicts import verdict_on
from lifelab.analysis.classify.watch import Detector, Watch
from lifelab.analysis.findings import Dies, Doubt, Emits, Empty, Finding, Repeats, Settles, Undecided
from lifelab.analysis.objects.trace import Hasher
from lifelab.core import Pattern
from lifelab.engines.protocol import EngineOptions
from lifelab.formats.codecs.apgcode import period_in

# At each look they are asked in this order, the cheap and certain ones first.
DETECTORS: tuple[Callable[[Watch], Detector], ...] = (
    DeathDetector,
    LapDetector,
    AshDetector,
    SourceDetector,
    PiecesDetector,
    GrowthDetector,
)


def classify(
    pattern: Pattern,
    max_generations: int = DEFAULT_GENERATIONS,
    budget: Budget | None = None,
    options: EngineOptions | None = None,
    hasher: Hasher = hash,
) -> Classification:
    """Say what a pattern is, or what becomes of it within that many generations and the budget."""
    budget = budget or Budget(work_for(max_generations))
    options = options or EngineOptions()
    if _is_too_large(pattern):
        return verdict_on(pattern, Undecided(0, Doubt.TOO_LARGE))
    if not pattern.rule.is_life_like:
        return verdict_on(pattern, watch_states(pattern, max_generations, budget, options))
    plain = pattern.plain
    finding = _find(plain, max_generations, budget, options, hasher)
    if pattern.board.boundary and not _holds_among_boundaries(pattern, finding, budget, options):
        return verdict_on(pattern, Undecided(0, Doubt.AMONG_BOUNDARIES))
    result = verdict_on(plain, finding)
    with suppress(OutOfBudget):
        result = with_reaction(plain, result, budget, options)
    return result


def _is_too_large(pattern: Pattern) -> bool:
    bounds = pattern.alive.bounds
    if not bounds:
        return False
    span = max(bounds.width, bounds.height)
    if pattern.rule.grid.is_bounded and pattern.rule.is_life_like:
        # On a bounded grid the cells keep their places while they are taken apart.
        span = max(-bounds.x, -bounds.y, bounds.right, bounds.bottom)
    return pattern.population > MAX_POPULATION or span > MAX_SPAN


def _find(pattern: Pattern, limit: int, budget: Budget, options: EngineOptions, hasher: Hasher) -> Finding:
    if not pattern.bounds:
        return Empty()
    try:
        if finding := traced(pattern, limit, budget, hasher):
            return finding
    except OutOfBudget:
        return Undecided(0)
    watch = Watch(pattern, limit, budget, options, hasher)
    try:
        return _follow(watch)
    except OutOfBudget:
        return seen_so_far(watch, watch.run.generation)


def _follow(watch: Watch) -> Finding:
    detectors = [kind(watch) for kind in DETECTORS]
    while True:
        look = watch.run_to_next_look()
        spent_before = watch.budget.spent
        for detector in detectors:
            if finding := detector.examine(look):
                return finding
        if look.is_last:
            return seen_so_far(watch, look.now)
        watch.note_failure(look, watch.budget.spent - spent_before)


def _holds_among_boundaries(pattern: Pattern, finding: Finding, budget: Budget, options: EngineOptions) -> bool:
    """A finding on the live cells holds if they never come next to a boundary cell."""
    if isinstance(finding, Empty):
        return True
    if end := _quiet_end(finding, pattern.rule.grid.is_bounded):
        with suppress(OutOfBudget):
            return stays_clear(pattern, *end, budget, options)
    return False


def _quiet_end(finding: Finding, is_bounded: bool) -> tuple[int, int] | None:
    """A generation from which each part stays in place or leaves for good, and the longest of their periods."""
    match finding:
        case Dies():
            return finding.lifespan, 1
        case Repeats() if not (is_bounded and any(finding.move)):
            return 0, finding.period
        case Settles() if not is_bounded:
            periods = [period_in(apgcode) for apgcode in finding.census or ()]
            return finding.lifespan, max([*periods, finding.whole.period if finding.whole else 1])
        case Emits() if finding.seen_until is None and all(part.kind == "gun" for part in finding.sources):
            periods = [part.period or finding.steady_from for part in finding.others]
            return finding.steady_from, max(finding.period, *periods, *map(period_in, finding.emits))
    return None
