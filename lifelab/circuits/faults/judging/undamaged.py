"""Judging a run that is proved to repeat, and damages nothing. It may still have lost a signal.

The signals soon after the start are compared with those in the same phase of the steady state. If they are the same,
the board has repeated from the start. If they are all among the later ones, as in a gun that has yet to fill its
streams, nothing has been lost. Otherwise some signal has ended, and the traffic must show that it was meant to.
"""

from collections import Counter
from functools import cached_property

import numpy as np

from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import within
from lifelab.circuits.faults.board.keys import are_in, box_of_keys, cells_of, grown, keys_of, without
from lifelab.circuits.faults.board.pieces import ships_among
from lifelab.circuits.faults.findings import Cause, CheckDoubt, CheckFinding, Fault, Inconclusive, Works
from lifelab.circuits.faults.judging.fate import FinishedRun
from lifelab.circuits.faults.judging.strays import Strays
from lifelab.circuits.faults.judging.traffic import SeenTraffic, watch_traffic
from lifelab.core import Ints

# Sparks that a file leaves out or a click adds make no difference after this many generations.
_SPARK_GENERATIONS = 12
# A reaction that comes again does so within this distance.
_SAME_PLACE_CELLS = 6


class UndamagedRun:
    """Its methods raise OutOfBudget."""

    def __init__(self, run: FinishedRun) -> None:
        assert run.steady_state
        self._run = run
        self._recording = run.recording
        self._inventory = run.inventory
        self._steady = run.steady_state

    def finding(self) -> CheckFinding:
        if not self._has_signal:
            return Inconclusive(CheckDoubt.NO_SIGNAL)
        # The signals are watched to the end of the first period that repeats.
        stop = self._steady.period + (0 if self.repeats_from_start else self._steady.steady_from)
        traffic = watch_traffic(self._run, range(stop))
        if traffic.end >= stop:
            if fault := Strays(self._run, traffic).first(self.repeats_from_start):
                return fault
        elif not self._keeps_its_signals:
            return Inconclusive(CheckDoubt.OUT_OF_WORK, traffic.end)
        if self._lost_reactions and not self._keeps_its_signals:
            return self._finding_on_lost_reaction(traffic)
        return self._works()

    @property
    def repeats_from_start(self) -> bool:
        return self._runs_for_ever and np.array_equal(self._early_signals, self._late_signals)

    @property
    def _keeps_its_signals(self) -> bool:
        """Whether all that goes on at the start comes again."""
        return self._runs_for_ever and bool(are_in(self._early_signals, self._late_signals).all())

    @property
    def _has_signal(self) -> bool:
        return bool(self._runs_for_ever or self._inventory.signals or self._inventory.under_way or self._lost_reactions)

    @cached_property
    def _runs_for_ever(self) -> bool:
        """Whether it still has signals in its steady state."""
        changing = without(self._besides_pieces(self._steady.start), self._steady.stator)
        return bool(self._steady.emitted) or bool(within(cells_of(changing), self._steady.scene).any())

    def _works(self) -> Works:
        steady = self._steady
        taken = self._recording.taken
        if not self._runs_for_ever:
            outputs = Counter(output.name for output in taken) + Counter(ship.kind.name for ship in steady.departed)
            return Works(None, outputs, has_open_end=bool(taken))
        one_period = range(steady.start, steady.start + steady.period)
        taken_in_period = Counter(output.name for output in taken if output.generation in one_period)
        return Works(steady.period, taken_in_period + steady.emitted, has_open_end=bool(taken))

    def _finding_on_lost_reaction(self, traffic: SeenTraffic) -> CheckFinding:
        """A reaction that has made a signal and then ended may have been meant to. Any other has died out."""
        has_fed_a_part = any(arrival.start >= 0 for arrival in traffic.arrivals)
        has_made_a_ship = any(flight.first > 0 for flight in traffic.flights)
        if not self._runs_for_ever and (has_fed_a_part or has_made_a_ship or self._recording.taken):
            return Inconclusive(CheckDoubt.UNKNOWN_REACTION)
        box = box_of_keys(max(self._lost_reactions, key=len))
        parts = [part for part in self._inventory.parts if part.is_certain and part.box.overlap(box)]
        return Fault(Cause.DIES, 0, box, parts[0].component.name if parts else None)

    def _besides_pieces(self, generation: int) -> Ints:
        """The keys of the live cells that are no piece's."""
        return without(self._recording.at(generation), self._inventory.envelope)

    @cached_property
    def _early_signals(self) -> Ints:
        return self._signals_at(_SPARK_GENERATIONS)

    @cached_property
    def _late_signals(self) -> Ints:
        """They are in the same phase as the early ones, since the steady state starts at a multiple of its period."""
        return self._signals_at(self._steady.start + _SPARK_GENERATIONS)

    def _signals_at(self, generation: int) -> Ints:
        """The keys in the scene that are no piece's, without the ships that a gun has sent out."""
        scene = self._steady.scene
        keys = self._besides_pieces(generation)
        # With this margin, a ship that is crossing the scene's edge is seen whole.
        keys = keys[within(cells_of(keys), scene.grown(_SPARK_GENERATIONS))]
        ships, others = ships_among(keys, self._inventory.rule, self._recording.budget)
        lanes_out = {ship.lane for ship in self._steady.departed} if self._steady.emitted else set()
        cells = np.concatenate([cells_of(others), *(ship.cells() for ship in ships if ship.lane not in lanes_out)])
        return keys_of(cells[within(cells, scene)])

    @cached_property
    def _lost_reactions(self) -> list[Ints]:
        """The reactions at the start that are no known part's, and near which nothing goes on in the end."""
        late = self._besides_pieces(self._steady.start)
        reactions = [cluster for cluster in self._inventory.unexplained if not self._is_being_eaten(cluster)]
        return [cluster for cluster in reactions if not _has_any_near(cluster, late)]

    def _is_being_eaten(self, cluster: Ints) -> bool:
        """Whether it touches a piece and is soon gone, as the last of a ship in an eater is."""
        is_soon_gone = not _has_any_near(cluster, self._besides_pieces(_SPARK_GENERATIONS))
        return is_soon_gone and bool(are_in(grown(cluster, REACH), self._inventory.envelope).any())


def _has_any_near(cluster: Ints, board: Ints) -> bool:
    return bool(are_in(grown(cluster, _SAME_PLACE_CELLS), board).any())
