"""Finding the first signal that goes astray: it collides, misses its part, or does not come out of one."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from lifelab.analysis.objects.cycle import box_of, within
from lifelab.analysis.objects.signals import LaneKey
from lifelab.analysis.reactions.passage import Passage
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.faults.board.inventory import SignalArrival
from lifelab.circuits.faults.board.keys import are_in, cells_of, grown, keys_of, united
from lifelab.circuits.faults.board.pieces import ScaffoldPiece
from lifelab.circuits.faults.board.placed_parts import PlacedPart, is_same_way, main_outputs
from lifelab.circuits.faults.findings import Cause, Fault
from lifelab.circuits.faults.judging.damage import FirstDamage
from lifelab.circuits.faults.judging.fate import FinishedRun
from lifelab.circuits.faults.judging.traffic import WATCH_STEP_GENERATIONS, SeenFlight, SeenTraffic
from lifelab.circuits.signals import distance_from_lane
from lifelab.core import Ints

# A dependent conduit acts on its input up to this long before that has its usual form.
_LEAD_GENERATIONS = 4
# Ships that end this near to each other have collided, unless a piece lies as near as the other distance.
_COLLISION_CELLS = 10
_OPEN_SPACE_CELLS = 3
# What goes wrong at a place does its first harm within this distance and this time.
_BLAST_CELLS = 32
_BLAST_GENERATIONS = 300
# A ship that passes an unused part within so many lanes was meant for it; or within fewer, if the part feeds another.
_MAX_LANES_OFF = 100
_MAX_LANES_OFF_IF_FEEDING = 12
# A ship this near to a part's box has reached it.
_NEAR_PART_CELLS = 6
# What lacks more is only like the part, as two Snarks are like a converter that has them in it.
_MAX_ABSENT_PIECES = 2
_WORK_PER_QUESTION = 20


class Strays:
    """Judges the traffic of a run. Its methods raise OutOfBudget."""

    def __init__(self, run: FinishedRun, traffic: SeenTraffic) -> None:
        self._run = run
        self._recording = run.recording
        self._inventory = run.inventory
        self._traffic = traffic

    def first(self, repeats_from_start: bool) -> Fault | None:
        """The first signal to go astray on a board that takes no damage.

        On a board that `repeats_from_start`, the signals meet each other on purpose.
        """
        faults = list(self._misses(self._traffic.flights))
        if not repeats_from_start:
            faults += [fault for fault, is_en_route in self._collisions() if is_en_route or not self._recurs(fault)]
            failures = (arrival for arrival in self._traffic.arrivals if self._fails(arrival))
            if failure := next(failures, None):
                faults.append(self._lack(failure) or self._no_output(failure))
        return min(faults, key=lambda fault: fault.generation, default=None)

    def explained(self, damage: FirstDamage) -> Fault:
        """The signal that went astray and led to the damage, or else the damage with its part's name."""
        fault = damage.fault
        if fault.cause is Cause.DECAYS:
            return self._named(damage)
        culprits = [flight for flight in self._traffic.flights if self._has_ended(flight) and _may_cause(flight, fault)]
        causes = [*self._misses(culprits), *self._passed_gaps(culprits)]
        causes += [each for each, is_en_route in self._collisions() if is_en_route or _is_near(each, fault)]
        lacks = self._lacks(fault, self._inventory.parts_with(damage.piece) if damage.piece else [])
        causes = [*lacks, *(cause for cause in causes if cause.generation <= fault.generation)]
        return min(causes, key=lambda cause: cause.generation, default=None) or self._named(damage)

    def _named(self, damage: FirstDamage) -> Fault:
        fault = damage.fault
        if damage.piece:
            parts = self._inventory.parts_with(damage.piece)
        else:
            parts = [part for part in self._inventory.parts if part.box.grown(_NEAR_PART_CELLS).overlap(fault.bounds)]
        arrivals = [each for each in self._traffic.arrivals if each.part in parts and each.start <= fault.generation]
        certain = [part for part in parts if part.is_certain]
        if not arrivals:
            return replace(fault, component=certain[0].component.name) if certain and damage.piece else fault
        part = max(arrivals, key=lambda arrival: (arrival.part.is_whole, arrival.start)).part
        fault = replace(fault, component=part.component.name)
        if gap := self._short_gap(part, fault.generation):
            return replace(fault, cause=Cause.TOO_SOON, gap=gap, repeat_time=part.repeat_time or 0)
        return fault

    def _short_gap(self, part: PlacedPart, generation: int) -> int | None:
        """The gap between two signals that come to a part about then, if it is less than the repeat time."""
        starts = {arrival.start for arrival in self._traffic.arrivals if arrival.part is part}
        # The second ship may never get as far as the part.
        ships = [flight.ship for flight in self._traffic.flights if self._is_bound_for(flight, part)]
        entry = part.input.middle(part.passage.start)
        starts |= {round(ship.time_of_passing(entry)) for ship in ships}
        near = sorted(start for start in starts if abs(start + part.contact_step - generation) < _BLAST_GENERATIONS)
        gap = min(np.diff(near).tolist(), default=None)
        return gap if gap and gap < (part.repeat_time or 0) else None

    # Parts that lack a piece, or give no output.

    def _lacks(self, damage: Fault, damaged_parts: list[PlacedPart]) -> Iterator[Fault]:
        """Signals that come to a gap in their part, and either do not come out or do the damage on their way."""
        for arrival in self._traffic.arrivals:
            lack = self._lack(arrival) if arrival.start <= damage.generation else None
            if not lack:
                continue
            if _is_near(replace(lack, generation=max(arrival.start, 0)), damage):
                # A catalyst that comes before the gap may be disturbed earlier, and recover only with the gap filled.
                is_damaged_first = damage.cause is Cause.DAMAGED and damage.generation < lack.generation
                yield replace(lack, generation=damage.generation) if is_damaged_first else lack
            elif (lack.generation <= damage.generation or arrival.part in damaged_parts) and self._fails(arrival):
                yield lack

    def _lack(self, arrival: SignalArrival) -> Fault | None:
        """The first gap in its part that a signal comes to."""
        part = arrival.part
        met = [(step, gap) for gap in self._gaps(part) if (step := part.first_step_at(gap)) is not None]
        # A piece that is at work at the start only seems to be missing.
        met = [(step, gap) for step, gap in met if arrival.start + step >= 0]
        if not met or self._is_altered(part):
            return None
        step, gap = min(met, key=lambda pair: pair[0])
        return Fault(Cause.MISSING, arrival.start + step, gap.box, part.component.name, gap.name(self._inventory.rule))

    def _absent(self, part: PlacedPart) -> list[ScaffoldPiece]:
        """The pieces that were never seen, in whichever of the part's states has the fewest such."""
        index_of = self._inventory.index_of
        last_whole = self._run.last_whole
        return min(
            ([each for each in state if last_whole[index_of[each.identity]] < 0] for state in part.states), key=len
        )

    def _gaps(self, part: PlacedPart) -> list[ScaffoldPiece]:
        """The absent pieces that nothing stands in for, and that are not there for the most part at the start."""
        absent = [piece for piece in self._absent(part) if not are_in(grown(piece.envelope), self._present).any()]
        return [piece for piece in absent if 2 * piece.live_cell_count(self._recording, 0) <= len(piece.phases[0])]

    @cached_property
    def _present_pieces(self) -> list[ScaffoldPiece]:
        inventory = self._inventory
        seen = np.flatnonzero(self._run.last_whole >= 0).tolist()
        return [inventory.pieces[index] for index in seen if not inventory.may_be_temporary(index)]

    @cached_property
    def _present(self) -> Ints:
        return united([piece.envelope for piece in self._present_pieces])

    def _is_altered(self, part: PlacedPart) -> bool:
        """Whether it is really some other part: it lacks too much, or has foreign pieces in a signal's way."""
        if len(self._absent(part)) > _MAX_ABSENT_PIECES:
            return True
        own = united([part.changeable, *(piece.envelope for piece in part.pieces)])
        way = grown(part.working_cells)
        near = [piece for piece in self._present_pieces if piece.box.overlap(part.box.grown(_BLAST_CELLS))]
        foreign = [each for each in near if are_in(each.envelope, way).any() and not are_in(each.envelope, own).all()]
        return len(foreign) > len(self._absent(part)) - len(self._gaps(part))

    def _fails(self, arrival: SignalArrival) -> bool:
        """Whether the part's output does not come, nor that of any other part that the signal might be going into."""
        part = arrival.part
        rivals = [each for each in self._traffic.arrivals if _is_same_signal(each, arrival)]
        if any(self._delivers(rival) for rival in rivals) or self._is_altered(part):
            return False
        if len(part.states) == 1:
            return True
        # A counter gives nothing for most of its signals.
        return bool(self._absent(part)) and not self._changes_state(arrival)

    def _changes_state(self, arrival: SignalArrival) -> bool:
        part = arrival.part
        before = self._recording.at(max(arrival.contact, 0))
        after = self._recording.at(max(arrival.start + len(part.passage.changes), 0))
        return not np.array_equal(are_in(part.changeable, before), are_in(part.changeable, after))

    def _delivers(self, arrival: SignalArrival) -> bool:
        passages = arrival.part.component.passages
        if len(passages) == 1 and not passages[0].outputs:
            done = arrival.start + len(passages[0].changes)
            return bool(are_in(arrival.part.changeable, self._recording.at(max(done, 0))).all())
        return any(
            all(self._has_output(arrival, passage, output) for output in main_outputs(passage))
            for passage in passages
            if passage.outputs
        )

    def _has_output(self, arrival: SignalArrival, passage: Passage, output: Removal) -> bool:
        last_step = output.since - passage.start
        steps = [last_step] if output.signal.is_ship else [last_step, max(last_step - _LEAD_GENERATIONS, 0)]
        for step in steps:
            cells = arrival.part.output_cells(output, step, passage)
            time = arrival.start + step
            if time < 0 or (len(cells) and are_in(cells, self._recording.at(time)).all()):
                return True
        return False

    def _no_output(self, arrival: SignalArrival) -> Fault:
        part = arrival.part
        return Fault(Cause.NO_OUTPUT, max(arrival.contact, 0), part.box, part.component.name, part.input.kind.name)

    def _passed_gaps(self, flights: list[SeenFlight]) -> Iterator[Fault]:
        """Ships that fly through the place of a part's missing eater, or the like."""
        for part in dict.fromkeys(arrival.part for arrival in self._traffic.arrivals):
            if self._is_altered(part):
                continue
            lanes = {signal.lane for signal in (part.input, *part.outputs) if signal.is_ship}
            for gap in self._gaps(part):
                for ship, first, last in flights:
                    time = round(ship.time_of_passing(gap.box.centre))
                    is_hit = distance_from_lane(ship, gap.box.centre) <= max(gap.box.width, gap.box.height)
                    if is_hit and first <= time <= last and ship.lane not in lanes:
                        yield Fault(Cause.MISSING, time, gap.box, part.component.name, gap.name(self._inventory.rule))

    # Ships that collide.

    def _has_ended(self, flight: SeenFlight) -> bool:
        return flight.last < self._traffic.end

    def _collisions(self) -> Iterator[tuple[Fault, bool]]:
        """Each collision in the open, and whether one of its ships was on its way from a part or to one."""
        present_cells = cells_of(self._present)
        for one, other in self._ending_together():
            generation = self._first_generation_changed(one)
            box = box_of(np.concatenate([one.ship.cells(generation), other.ship.cells(generation)]))
            is_in_the_open = not within(present_cells, box.grown(_OPEN_SPACE_CELLS)).any()
            if is_in_the_open and not (self._is_inside_part(one) and self._is_inside_part(other)):
                fault = Fault(Cause.COLLISION, generation, box, subject=one.ship.kind.name)
                yield fault, self._is_en_route(one) or self._is_en_route(other)

    def _ending_together(self) -> Iterator[tuple[SeenFlight, SeenFlight]]:
        ended = [flight for flight in self._traffic.flights if self._has_ended(flight)]
        last_looks = [flight.last for flight in ended]
        for index, one in enumerate(ended):
            self._recording.budget.check()
            for other in ended[index + 1 : bisect_right(last_looks, one.last + WATCH_STEP_GENERATIONS)]:
                self._recording.budget.spend(_WORK_PER_QUESTION)
                distance = math.dist(one.ship.middle(one.last), other.ship.middle(one.last))
                if distance <= _COLLISION_CELLS and one.ship.move != other.ship.move:
                    yield one, other

    def _is_en_route(self, flight: SeenFlight) -> bool:
        return flight.ship.lane in self._output_lanes or self._has_part_ahead(flight)

    def _is_inside_part(self, flight: SeenFlight) -> bool:
        """Whether a ship is one of those that a large part makes and uses within itself."""
        cells = keys_of(flight.ship.cells(flight.last))
        for part, start in self._traffic.arrivals:
            step = flight.last - start
            is_in_time = flight.first > start + part.contact_step and 0 <= step < len(part.passage.changes)
            if is_in_time and are_in(cells, part.signal_cells(step)).all():
                return not any(output.is_ship and output.lane == flight.ship.lane for output in part.outputs)
        return False

    def _first_generation_changed(self, flight: SeenFlight) -> int:
        """The first generation in which a ship, or a cell beside it, is not as it would be alone."""
        for time in range(flight.last + 1, flight.last + WATCH_STEP_GENERATIONS):
            cells = keys_of(flight.ship.cells(time))
            near = grown(cells)
            if not np.array_equal(near[are_in(near, self._recording.at(time))], cells):
                return time
        return flight.last + WATCH_STEP_GENERATIONS

    def _recurs(self, collision: Fault) -> bool:
        """Whether it goes on happening for ever, as it does between the streams of a logic gate."""
        steady_state = self._run.steady_state
        assert steady_state
        later = cells_of(self._recording.at(steady_state.start + collision.generation % steady_state.period))
        return bool(within(later, collision.bounds).any())

    # Ships that miss their parts.

    @cached_property
    def _parts(self) -> list[PlacedPart]:
        """The parts that take ships."""
        return [part for part in self._inventory.parts if part.is_certain and part.input.is_ship]

    @cached_property
    def _output_lanes(self) -> set[LaneKey]:
        """Those of the main outputs of the parts that signals go into."""
        parts = {arrival.part for arrival in self._traffic.arrivals if arrival.part.input.is_ship}
        return {output.lane for part in parts for output in part.outputs[:1] if output.is_ship}

    def _is_bound_for(self, flight: SeenFlight, part: PlacedPart) -> bool:
        if not part.input.is_ship or flight.ship.lane != part.input.lane:
            return False
        return flight.ship.time_of_passing(part.input.middle(part.passage.contact)) >= flight.first

    def _has_part_ahead(self, flight: SeenFlight) -> bool:
        return any(self._is_bound_for(flight, part) for part in self._parts_by_lane.get(flight.ship.lane, ()))

    @cached_property
    def _parts_by_lane(self) -> dict[LaneKey, list[PlacedPart]]:
        parts = defaultdict(list)
        for part in self._parts:
            parts[part.input.lane].append(part)
        return parts

    @cached_property
    def _unused_parts(self) -> list[PlacedPart]:
        """The parts that take ships, where no signal goes into them or into any part that shares their pieces."""
        used = {piece.identity for arrival in self._traffic.arrivals for piece in arrival.part.pieces}
        unused = [part for part in self._parts if not used.issuperset(piece.identity for piece in part.pieces)]
        return [part for part in unused if not any(self._is_bound_for(each, part) for each in self._traffic.flights)]

    def _misses(self, flights: list[SeenFlight]) -> Iterator[Fault]:
        """Those of the ships that no part takes, and that pass a part which they seem to be meant for."""
        flights = [each for each in flights if not self._has_part_ahead(each) and not self._is_inside_part(each)]
        for part in self._unused_parts:
            max_lanes = _MAX_LANES_OFF_IF_FEEDING if self._feeds_another(part) else _MAX_LANES_OFF
            for flight in flights:
                self._recording.budget.spend(_WORK_PER_QUESTION)
                ship = flight.ship
                lanes = round(abs(ship.lane.offset - part.input.lane.offset) / math.gcd(*ship.move))
                if (ship.kind.name, ship.move) != (part.input.kind.name, part.input.move) or not 0 < lanes <= max_lanes:
                    continue
                time = round(ship.time_of_passing(part.input.middle(part.passage.contact)))
                if time >= flight.first and (time <= flight.last or self._reaches(flight, part)):
                    generation = min(time, flight.last + 1) if self._has_ended(flight) else time
                    box = box_of(ship.cells(generation))
                    yield Fault(Cause.OFF_LANE, generation, box, part.component.name, ship.kind.name, lanes=lanes)

    def _reaches(self, flight: SeenFlight, part: PlacedPart) -> bool:
        """Whether a ship that was last seen short of a part's input has run into the part, or will pass it."""
        if self._has_ended(flight):
            return bool(part.box.grown(_NEAR_PART_CELLS).overlap(box_of(flight.ship.cells(flight.last))))
        steady_state = self._run.steady_state
        return steady_state is not None and any(ship.lane == flight.ship.lane for ship in steady_state.departed)

    def _feeds_another(self, part: PlacedPart) -> bool:
        """Whether its output is in place for what comes next. The signal may then just start further on."""
        takers = [*(other.input for other in self._inventory.parts), *(flight.ship for flight in self._traffic.flights)]
        return any(is_same_way(output, taker) for output in part.outputs[:1] for taker in takers)


def _is_same_signal(one: SignalArrival, other: SignalArrival) -> bool:
    """Whether two parts that overlap may both be taking it."""
    if one.part is other.part:
        return one == other
    is_together = abs(one.contact - other.contact) < _BLAST_GENERATIONS // 10
    return is_together and bool(one.part.box.overlap(other.part.box)) and is_same_way(one.part.input, other.part.input)


def _is_near(cause: Fault, damage: Fault) -> bool:
    is_in_time = 0 <= damage.generation - cause.generation <= _BLAST_GENERATIONS
    return is_in_time and bool(cause.bounds.grown(_BLAST_CELLS).overlap(damage.bounds))


def _may_cause(flight: SeenFlight, damage: Fault) -> bool:
    """Whether a ship ends where and when the damage begins."""
    end = Fault(damage.cause, flight.last, box_of(flight.ship.cells(flight.last)))
    return _is_near(end, damage)
