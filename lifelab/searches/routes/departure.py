"""Which signal of a board a route is to take."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.passage import follow
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.circuit import Circuit, as_traced, can_trace, survey, with_lanes
from lifelab.circuits.tracing import TraceEnding
from lifelab.circuits.tracks.measured import steady_repeat_time
from lifelab.core import Area, Pattern, PatternError, Progress

_KINDS = "ship, Herschel, B-heptomino, R-pentomino or pi-heptomino"
_WORK_TO_FOLLOW = 20_000_000


class Departure(NamedTuple):
    """A signal, and how to take it off the board where its route begins."""

    start: Removal
    # The ships of its stream that are past that place already.
    ahead: tuple[Signal, ...] = ()
    # The repeat time and the period of the parts that it has come through.
    repeat_time: int = 1
    period: int = 1


def departures_of(pattern: Pattern, selection: Area | None, progress: Progress) -> list[Departure]:
    """Where a route may begin: after the parts that already lie on the signal's lane, and last at the signal itself.

    Raises PatternError.
    """
    if not pattern.alive:
        raise PatternError(f"there is nothing to route: the board has no {_KINDS}")
    if not can_trace(pattern):
        raise PatternError("a route needs a rule like Life, and a board that is not too large or too far out")
    circuit = survey(as_traced(pattern), progress)
    own = _own_departure(circuit, selection, progress)
    with suppress(OutOfBudget):
        return [*_after_parts(own, circuit, Budget(_WORK_TO_FOLLOW, progress)), own]
    progress.check()
    return [own]


def _after_parts(own: Departure, circuit: Circuit, budget: Budget) -> Iterator[Departure]:
    """One for each output of the parts that the signal goes through and leaves whole. Raises OutOfBudget."""
    scaffold = circuit.contents.scaffold
    rule = circuit.pattern.rule.plain
    if not scaffold or own.start.signal not in circuit.contents.signals:
        return
    passage = follow(scaffold, [own.start.signal], rule, budget)
    if not passage or not passage.outputs or not (repeat_time := steady_repeat_time([passage], rule, budget)):
        return
    for output in passage.outputs:
        ahead = (*own.ahead, *_departure(output.signal, circuit, output.since).ahead)
        yield Departure(output, ahead, repeat_time, scaffold.period)


def _own_departure(circuit: Circuit, selection: Area | None, progress: Progress) -> Departure:
    """That of the selected signal; or else of a gun's stream, or of the only signal."""
    signals = circuit.contents.signals
    if selection and (selected := _selected(circuit, selection, progress)):
        return selected
    is_alone = len(signals) == 1 and not circuit.contents.objects and circuit.is_clean
    if not is_alone and (stream := _from_gun(with_lanes(circuit, progress))):
        return stream
    if not signals:
        raise PatternError(f"there is nothing to route: the board has no {_KINDS}, and no gun with one output")
    return _departure(_leader(signals, "the board has"), circuit)


def _selected(circuit: Circuit, selection: Area, progress: Progress) -> Departure | None:
    """The selection may also lie where a conduit's output will appear."""

    def is_selected(signal: Signal) -> bool:
        return selection.contains(*map(round, signal.middle()))

    if signals := list(filter(is_selected, circuit.contents.signals)):
        return _departure(_leader(signals, "the selection has"), circuit)
    outputs = (removal for removal in with_lanes(circuit, progress).removals if is_selected(removal.signal))
    return next(map(Departure, outputs), None)


def _from_gun(circuit: Circuit) -> Departure | None:
    """That of the last ship to have left a board that repeats itself, or else of the next to leave."""
    leaving = [lane for lane in circuit.lanes if lane.last is None]
    if circuit.ending is not TraceEnding.REPEATS or len({lane.ship.lane for lane in leaving}) != 1:
        return None
    place = leaving[0].ship.middle()
    leaving.sort(key=lambda lane: lane.ship.time_of_passing(place))
    present = [lane for lane in leaving if lane.first == 0]
    lane = present[-1] if present else leaving[0]
    return _departure(lane.ship, circuit, lane.first)


def _leader(signals: list[Signal], subject: str) -> Signal:
    first = signals[0]
    if len(signals) > 1 and not all(signal.is_ship and signal.lane == first.lane for signal in signals):
        raise PatternError(f"{subject} {len(signals):,} signals that are not one stream, and a route takes one")
    return min(signals, key=lambda signal: signal.time_of_passing(first.middle())) if first.is_ship else first


def _departure(signal: Signal, circuit: Circuit, generation: int = 0) -> Departure:
    ahead = []
    if signal.is_ship:
        place = signal.middle(generation)
        stream = (other for other in circuit.contents.signals if other.is_ship and other.lane == signal.lane)
        ahead = [other for other in stream if round(other.time_of_passing(place)) < generation]
    return Departure(Removal(signal, generation, generation, signal.cells(generation)), tuple(ahead))
