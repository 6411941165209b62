"""The check of a circuit, step by step."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.machines.components import Component
from lifelab.analysis.objects.cycle import within
from lifelab.analysis.objects.signals import GHOST, common_kinds, find_signals
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.passage import working_round
from lifelab.circuits.circuit import as_traced
from lifelab.circuits.faults.damage import FirstDamage, first_damage
from lifelab.circuits.faults.fate import CircuitFate, Regime, find_fate
from lifelab.circuits.faults.findings import Cause, CheckDoubt, CheckFinding, Fault, Inconclusive, Works
from lifelab.circuits.faults.keys import are_in, box_of_keys, cells_of, grown, keys_of, without
from lifelab.circuits.faults.layout import Layout
from lifelab.circuits.faults.outlets import open_outlets
from lifelab.circuits.faults.pieces import PieceSet, ships_among
from lifelab.circuits.faults.recording import Recording
from lifelab.circuits.faults.report import CheckReport, report_of
from lifelab.circuits.faults.strays import Strays
from lifelab.circuits.faults.traffic import SeenTraffic, watch_traffic
from lifelab.core import Ints, Pattern, PatternError, Progress, QuadTree

MAX_CELLS = 200_000
# A cell's key must hold its place even after it has flown for millions of generations.
MAX_SIDE_CELLS = 1 << 28
_WORK = 40_000_000
# The most work for watching the signals from the start. If that falls short of the damage, only the last stretch is.
_WORK_TO_WATCH = 3_000_000
_LAST_STRETCH_GENERATIONS = 2000
# The ships that cause damage are seen to end by this long after it.
_AFTERMATH_GENERATIONS = 60
# An output that is left alone does its first harm within this time. An R-pentomino takes the longest.
_OUTPUT_LIFE_GENERATIONS = 1200
# It may harm a catalyst that has been at work for this long.
_PASSAGE_GENERATIONS = 300
_WORK_AS_ONE_PART = 4_000_000
# Sparks that a file leaves out or a click adds make no difference after this many generations.
_SPARK_GENERATIONS = 12
# Activity that comes again does so within this distance.
_SAME_PLACE_CELLS = 6


def check_circuit(
    pattern: Pattern, progress: Progress, own_components: Sequence[Component] = (), work: int = _WORK
) -> CheckReport:
    """Where a circuit first breaks, or that it works. Its parts are the library's components and those given."""
    require_checkable(pattern)
    board = as_traced(pattern)
    bounds = board.board.occupied.bounds
    if not bounds or not board.alive:
        return report_of(Inconclusive(CheckDoubt.NO_PARTS), (0, 0), pattern.generation)
    origin = (0, 0) if pattern.rule.grid.is_bounded else (bounds.x, bounds.y)
    board = _without_ghosts(board.with_cells(board.board.shifted(-origin[0], -origin[1])))
    recording = Recording(board, Budget(work, progress))
    try:
        finding = _find(board, recording, own_components)
    except OutOfBudget:
        finding = Inconclusive(CheckDoubt.OUT_OF_WORK, recording.furthest_generation)
    return report_of(finding, origin, pattern.generation)


def require_checkable(pattern: Pattern) -> None:
    if not pattern.rule.is_life_like or pattern.rule.has_b0:
        raise PatternError("circuits are checked only under rules of two states without B0")
    if pattern.population > MAX_CELLS:
        raise PatternError(f"a circuit to be checked has at most {MAX_CELLS:,} cells")
    bounds = pattern.board.extent if pattern.board.boundary else pattern.bounds
    if bounds and max(bounds.width, bounds.height) > MAX_SIDE_CELLS:
        raise PatternError(f"a circuit to be checked is at most {MAX_SIDE_CELLS:,} cells across")


def _without_ghosts(pattern: Pattern) -> Pattern:
    """Files mark outputs with ghost Herschels. Among several signals, such a shape is rather a broken Herschel."""
    signals, _ = find_signals(pattern.cells, common_kinds(pattern.rule))
    ghosts = [signal.cells() for signal in signals if signal.kind.name == GHOST and not signal.birth]
    if not ghosts or len(signals) - len(ghosts) != 1:
        return pattern
    return pattern.with_cells(pattern.board - QuadTree.from_cells(np.concatenate(ghosts)))


def _find(pattern: Pattern, recording: Recording, own_components: Sequence[Component]) -> CheckFinding:
    """An output is taken away only if the board does not work as it is, so no loop is ever cut open."""
    budget = recording.budget
    layout = Layout(recording, own_components)
    finding = _Run(recording, layout).finding()
    if not isinstance(finding, Fault):
        return finding
    if with_outlets := _with_outputs_taken(pattern, layout, finding, budget):
        without_outputs = _Run(with_outlets, layout).finding()
        # If it now breaks even sooner, that output was needed.
        if not isinstance(without_outputs, Fault) or without_outputs.generation >= finding.generation:
            finding = without_outputs
    if isinstance(finding, Fault) and finding.cause in (Cause.DAMAGED, Cause.DEBRIS):
        return _as_one_part(pattern, layout, budget) or finding
    return finding


def _with_outputs_taken(pattern: Pattern, layout: Layout, fault: Fault, budget: Budget) -> Recording | None:
    """The run with the outputs of open ends taken away, if one of those comes out in time to have done the harm."""
    outlets = open_outlets(layout, fault.bounds, budget)
    if not outlets:
        return None
    recording = Recording(pattern, budget, outlets, first_output=fault.generation - _OUTPUT_LIFE_GENERATIONS)
    recording.at(fault.generation + _PASSAGE_GENERATIONS)
    return recording if recording.taken else None


def _as_one_part(pattern: Pattern, layout: Layout, budget: Budget) -> Works | None:
    """A board with one signal and no known part may be a conduit, a counter or a factory of its own."""
    if any(part.is_certain for part in layout.parts) or pattern.rule.grid.is_bounded or pattern.board.boundary:
        return None
    budget = budget.at_most(_WORK_AS_ONE_PART)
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
    return Works(None, Counter(each.kind.name for each in outputs), any(not each.is_ship for each in outputs))


class _Run:
    """Judges one run of a board."""

    def __init__(self, recording: Recording, layout: Layout) -> None:
        self._recording = recording
        self._layout = layout

    def finding(self) -> CheckFinding:
        """Raises OutOfBudget."""
        fate = find_fate(self._recording, self._layout)
        if not fate:
            return Inconclusive(CheckDoubt.OUT_OF_WORK, self._recording.furthest_generation)
        if fate.regime and not self._layout.pieces and not _Ending(self._recording, self._layout, fate).is_as_designed:
            return Inconclusive(CheckDoubt.NO_PARTS)
        if damage := first_damage(self._recording, self._layout, fate):
            return self._explained(damage, fate)
        return _Ending(self._recording, self._layout, fate).finding()

    def _explained(self, damage: FirstDamage, fate: CircuitFate) -> Fault:
        stop = damage.fault.generation + _AFTERMATH_GENERATIONS
        traffic = _traffic(self._recording, self._layout, fate, range(stop))
        if traffic.end < stop:
            last_stretch = range(max(stop - _LAST_STRETCH_GENERATIONS, 0), stop)
            traffic = _traffic(self._recording, self._layout, fate, last_stretch)
        return Strays(self._recording, self._layout, fate, traffic).explained(damage)


def _traffic(recording: Recording, layout: Layout, fate: CircuitFate, times: range) -> SeenTraffic:
    present = [piece for piece, time in zip(layout.pieces, fate.last_whole.tolist(), strict=True) if time >= 0]
    return watch_traffic(recording, layout, PieceSet(present, recording.budget), times, _WORK_TO_WATCH)


class _Ending:
    """Judges a run that is proved to repeat, and leaves every piece whole. It may still have lost a signal."""

    def __init__(self, recording: Recording, layout: Layout, fate: CircuitFate) -> None:
        assert fate.regime
        self._recording = recording
        self._layout = layout
        self._fate = fate
        self._regime: Regime = fate.regime

    def finding(self) -> CheckFinding:
        regime = self._regime
        if not self._is_active and not self._layout.signals and not self._layout.under_way and not self._lost_activity:
            return Inconclusive(CheckDoubt.NO_SIGNAL)
        stop = regime.period if self.is_as_designed else regime.steady_from + regime.period
        traffic = _traffic(self._recording, self._layout, self._fate, range(stop))
        if traffic.end >= stop:
            if fault := Strays(self._recording, self._layout, self._fate, traffic).first(self.is_as_designed):
                return fault
        elif not self._keeps_everything:
            return Inconclusive(CheckDoubt.OUT_OF_WORK, traffic.end)
        if self._lost_activity and not self._keeps_everything:
            return self._without_activity(traffic)
        return self._works()

    def _works(self) -> Works:
        regime = self._regime
        taken = self._recording.taken
        if not self._is_active:
            outputs = Counter(output.name for output in taken) + Counter(ship.kind.name for ship in regime.departed)
            return Works(None, outputs, bool(taken))
        one_period = range(regime.start, regime.start + regime.period)
        in_period = Counter(output.name for output in taken if output.generation in one_period)
        return Works(regime.period, in_period + regime.emitted, bool(taken))

    def _without_activity(self, traffic: SeenTraffic) -> CheckFinding:
        """The finding when something that was going on at the start does not come again."""
        box = box_of_keys(max(self._lost_activity, key=len))
        has_new_signals = any(each.start >= 0 for each in traffic.arrivals) or any(
            each.first for each in traffic.flights
        )
        if not self._is_active and (has_new_signals or self._recording.taken):
            return Inconclusive(CheckDoubt.UNKNOWN_REACTION)
        parts = [part for part in self._layout.parts if part.is_certain and part.box.overlap(box)]
        return Fault(Cause.DIES, 0, box, parts[0].component.name if parts else None)

    def _signals_at(self, generation: int) -> Ints:
        """The cells in the scene that are no piece's, without the ships that are on their way out."""
        keys = without(self._recording.at(generation), self._layout.envelope)
        keys = keys[within(cells_of(keys), self._regime.scene.grown(_SPARK_GENERATIONS))]
        ships, others = ships_among(keys, self._layout.rule, self._recording.budget)
        exits = {ship.lane for ship in self._regime.departed} if self._regime.emitted else set()
        staying = [ship.cells() for ship in ships if ship.lane not in exits]
        cells = np.concatenate([cells_of(others), *staying])
        return keys_of(cells[within(cells, self._regime.scene)])

    @cached_property
    def _early_and_late(self) -> tuple[Ints, Ints]:
        """The signals soon after the start, and in the same phase of the regime."""
        return self._signals_at(_SPARK_GENERATIONS), self._signals_at(self._regime.start + _SPARK_GENERATIONS)

    @cached_property
    def _is_active(self) -> bool:
        """Whether signals go on for ever."""
        regime = self._regime
        moving = without(without(self._recording.at(regime.start), self._layout.envelope), regime.stator)
        return bool(regime.emitted) or bool(within(cells_of(moving), regime.scene).any())

    @cached_property
    def _keeps_everything(self) -> bool:
        """Whether all that goes on at the start comes again."""
        early, late = self._early_and_late
        return self._is_active and bool(are_in(early, late).all())

    @property
    def is_as_designed(self) -> bool:
        """Whether it repeats from the start."""
        return self._is_active and np.array_equal(*self._early_and_late)

    @cached_property
    def _lost_activity(self) -> list[Ints]:
        """The reactions at the start that are no known part's, and near which nothing goes on in the end."""
        late = without(self._recording.at(self._regime.start), self._layout.envelope)
        unexplained = [cluster for cluster in self._layout.unexplained if not self._is_meal(cluster)]
        return [each for each in unexplained if not are_in(grown(each, _SAME_PLACE_CELLS), late).any()]

    def _is_meal(self, cluster: Ints) -> bool:
        """Whether it touches a piece and is soon gone, as the last of a ship that is being eaten is."""
        later = without(self._recording.at(_SPARK_GENERATIONS), self._layout.envelope)
        is_gone = not are_in(grown(cluster, _SAME_PLACE_CELLS), later).any()
        return is_gone and bool(are_in(grown(cluster, 2), self._layout.envelope).any())
