"""The check of a circuit, step by step."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.machines.components import Component
from lifelab.analysis.objects.cycle import longer_side
from lifelab.analysis.objects.signals import GHOST, common_kinds, find_signals
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.passage import working_round
from lifelab.circuits.circuit import as_traced
from lifelab.circuits.faults.board.inventory import Inventory
from lifelab.circuits.faults.board.keys import MAX_SIDE_CELLS
from lifelab.circuits.faults.board.recording import Recording
from lifelab.circuits.faults.findings import Cause, CheckDoubt, CheckFinding, Fault, Inconclusive, Works
from lifelab.circuits.faults.judging.damage import FirstDamage, first_damage
from lifelab.circuits.faults.judging.fate import FinishedRun, run_to_its_end
from lifelab.circuits.faults.judging.outlets import open_outlets
from lifelab.circuits.faults.judging.strays import Strays
from lifelab.circuits.faults.judging.traffic import watch_traffic
from lifelab.circuits.faults.judging.undamaged import UndamagedRun
from lifelab.circuits.faults.report import CheckReport, report_of
from lifelab.core import Pattern, PatternError, Progress, QuadTree

MAX_CELLS = 200_000
_WORK = 40_000_000
# If the signals cannot be watched all the way from the start, they are watched for this long before the damage.
_LAST_STRETCH_GENERATIONS = 2000
# The ships that cause damage are seen to end by this long after it.
_AFTERMATH_GENERATIONS = 60
# An output that is left alone does its first harm within this time. An R-pentomino takes the longest.
_OUTPUT_LIFE_GENERATIONS = 1200
# It may harm a catalyst that has been at work for this long.
_PASSAGE_GENERATIONS = 300
_WORK_AS_UNKNOWN_PART = 4_000_000


def check_circuit(
    pattern: Pattern, progress: Progress, own_components: Sequence[Component] = (), work: int = _WORK
) -> CheckReport:
    """Where a circuit first breaks, or that it works. Its parts are the library's components and those given."""
    require_checkable(pattern)
    board = as_traced(pattern)
    bounds = board.board.occupied.bounds
    if not bounds or not board.alive:
        return report_of(Inconclusive(CheckDoubt.NO_PARTS), (0, 0), pattern.generation)
    # The board is moved to the origin, where its cells have keys. On a bounded grid they are near it already.
    origin = (0, 0) if pattern.rule.grid.is_bounded else (bounds.x, bounds.y)
    board = _without_ghosts(board.with_cells(board.board.shifted(-origin[0], -origin[1])))
    recording = Recording(board, Budget(work, progress))
    try:
        finding = _check(board, recording, own_components)
    except OutOfBudget:
        finding = Inconclusive(CheckDoubt.OUT_OF_WORK, recording.furthest_generation)
    return report_of(finding, origin, pattern.generation)


def require_checkable(pattern: Pattern) -> None:
    if not pattern.rule.is_life_like or pattern.rule.has_b0:
        raise PatternError("circuits are checked only under rules of two states without B0")
    if pattern.population > MAX_CELLS:
        raise PatternError(f"a circuit to be checked has at most {MAX_CELLS:,} cells")
    bounds = pattern.board.extent if pattern.board.boundary else pattern.bounds
    if longer_side(bounds) > MAX_SIDE_CELLS:
        raise PatternError(f"a circuit to be checked is at most {MAX_SIDE_CELLS:,} cells across")


def _without_ghosts(pattern: Pattern) -> Pattern:
    """Files mark outputs with ghost Herschels. Among several signals, such a shape is rather a broken Herschel."""
    signals, _ = find_signals(pattern.cells, common_kinds(pattern.rule))
    ghosts = [signal.cells() for signal in signals if signal.kind.name == GHOST and not signal.birth]
    if not ghosts or len(signals) - len(ghosts) != 1:
        return pattern
    return pattern.with_cells(pattern.board - QuadTree.from_cells(np.concatenate(ghosts)))


def _check(pattern: Pattern, recording: Recording, own_components: Sequence[Component]) -> CheckFinding:
    """Judge the board as it is. If it breaks, rule out the two things that only look like a fault."""
    inventory = Inventory(recording, own_components)
    finding = _judge(recording, inventory)
    if isinstance(finding, Fault):
        finding = _allowing_for_open_ends(finding, pattern, inventory, recording.budget)
    if isinstance(finding, Fault) and finding.cause in (Cause.DAMAGED, Cause.DEBRIS):
        finding = _as_unknown_part(pattern, inventory, recording.budget) or finding
    return finding


def _judge(recording: Recording, inventory: Inventory) -> CheckFinding:
    run = run_to_its_end(recording, inventory)
    if not run:
        return Inconclusive(CheckDoubt.OUT_OF_WORK, recording.furthest_generation)
    # A board with no still life or oscillator is a circuit only if it repeats from the start.
    if run.steady_state and not inventory.pieces and not UndamagedRun(run).repeats_from_start:
        return Inconclusive(CheckDoubt.NO_PARTS)
    if damage := first_damage(run):
        return _cause_of(damage, run)
    return UndamagedRun(run).finding()


def _cause_of(damage: FirstDamage, run: FinishedRun) -> Fault:
    """The signal that went astray and did the damage; or else the damage itself, with the name of its part."""
    stop = damage.fault.generation + _AFTERMATH_GENERATIONS
    traffic = watch_traffic(run, range(stop))
    if traffic.end < stop:
        traffic = watch_traffic(run, range(max(stop - _LAST_STRETCH_GENERATIONS, 0), stop))
    return Strays(run, traffic).explained(damage)


def _allowing_for_open_ends(fault: Fault, pattern: Pattern, inventory: Inventory, budget: Budget) -> CheckFinding:
    """The finding with each Herschel or the like taken away where it comes out of an open end, and would run wild.

    This is tried only on a board that breaks as it is, so that no loop is ever cut open.
    """
    outlets = open_outlets(inventory, fault.bounds, budget)
    if not outlets:
        return fault
    recording = Recording(pattern, budget, outlets, first_output=fault.generation - _OUTPUT_LIFE_GENERATIONS)
    # Run far enough to see whether any output comes out in time to have done the harm.
    recording.at(fault.generation + _PASSAGE_GENERATIONS)
    if not recording.taken:
        return fault
    finding = _judge(recording, inventory)
    # If the board now breaks even sooner, an output that was taken away was needed.
    breaks_sooner = isinstance(finding, Fault) and finding.generation < fault.generation
    return fault if breaks_sooner else finding


def _as_unknown_part(pattern: Pattern, inventory: Inventory, budget: Budget) -> Works | None:
    """A board with one signal and no known part may be a new conduit, counter or factory, and meant to change."""
    if any(part.is_certain for part in inventory.parts) or pattern.rule.grid.is_bounded or pattern.board.boundary:
        return None
    budget = budget.at_most(_WORK_AS_UNKNOWN_PART)
    try:
        contents = take_apart(pattern.cells, pattern.rule, budget)
        if len(contents.signals) != 1 or len(contents.active) or not contents.scaffold:
            return None
        passages = working_round(contents.scaffold, contents.signals, pattern.rule, budget)
    except OutOfBudget:
        return None
    if not passages:
        return None
    outputs = [output.signal for output in passages[0].outputs]
    has_open_end = any(not output.is_ship for output in outputs)
    return Works(None, Counter(output.kind.name for output in outputs), has_open_end)
