"""Sending signals through a board whose parts may clash: those that are on it, and one for each part that has none."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle, among_any, with_neighbours
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.passage import arrival
from lifelab.core import QuadTree
from lifelab.searches.stators.holding import HeldRound, HeldScaffold
from lifelab.searches.stators.recognition import RecognisedPart


def union(trees: Iterable[QuadTree]) -> QuadTree:
    return reduce(or_, trees, QuadTree())


def near(cells: QuadTree) -> QuadTree:
    """The cells with their neighbours."""
    if not (box := cells.bounds):
        return cells
    return QuadTree.from_cells(with_neighbours(cells.moved_to(0, 0).cells())).shifted(box.x, box.y)


@dataclass(frozen=True, eq=False)
class Traffic:
    """The signals that have gone through a scaffold."""

    scaffold: HeldScaffold
    # That of the board's own signals, if it has any.
    own_round: HeldRound | None
    # Those of the signals that were made up for parts.
    added_rounds: list[HeldRound]
    # The parts that some signal has gone through.
    served: list[RecognisedPart]

    @property
    def rounds(self) -> list[HeldRound]:
        return [self.own_round, *self.added_rounds] if self.own_round else self.added_rounds

    @cached_property
    def touched(self) -> QuadTree:
        return union(each.touched for each in self.rounds)


def traffic_through(
    scaffold: HeldScaffold, signals: Sequence[Signal], parts: Sequence[RecognisedPart], budget: Budget
) -> Traffic | None:
    """None if the board's own signals do not pass. Raises OutOfBudget."""
    traffic = _traffic(scaffold, signals, parts, budget)
    if len(parts) < 2 or (traffic and len(traffic.served) == len(parts)):
        return traffic
    # What merely holds one part up may be in the way of another's signal.
    trimmed = _traffic(_without_supports(scaffold, parts), signals, parts, budget)
    if trimmed and (not traffic or len(trimmed.served) > len(traffic.served)):
        return trimmed
    return traffic


def _traffic(
    scaffold: HeldScaffold, signals: Sequence[Signal], parts: Sequence[RecognisedPart], budget: Budget
) -> Traffic | None:
    own_round = None
    served = {part for part in parts if _is_kept_at_work(part, scaffold.cycle)}
    if signals:
        own_round = _send_own(scaffold, signals, budget)
        if not own_round:
            return None
        served |= _parts_in(own_round, parts)
    added: list[tuple[HeldRound, set[RecognisedPart]]] = []
    # A part in a loop, or behind something that is not recognised, can only be given a signal right at its input.
    for is_from_outside in (True, False):
        for part in parts:
            if part not in served and (sent := _send_into(part, scaffold, is_from_outside, budget)):
                reached = _parts_in(sent, parts)
                # A part that another one feeds needs no lane of its own from outside.
                added = [(earlier, theirs) for earlier, theirs in added if not theirs < reached]
                added.append((sent, reached))
                served |= reached
    return Traffic(scaffold, own_round, [sent for sent, _ in added], [part for part in parts if part in served])


def _is_kept_at_work(part: RecognisedPart, cycle: Cycle) -> bool:
    """Whether signals go through it within the scaffold's own cycle, as in a loop of reflectors."""
    working = part.working_cells.cells()
    is_changed = np.zeros(len(working), bool)
    for time, phase in enumerate(cycle.phases):
        is_changed |= among_any(working, phase) != among_any(working, part.cycle.at(time))
    return _goes_through(QuadTree.from_cells(working[is_changed]), part)


def _goes_through(touched: QuadTree, part: RecognisedPart) -> bool:
    """By most of its working cells, since it may share a catalyst with another part."""
    return 2 * (touched & part.working_cells).population > part.working_cells.population


def _parts_in(sent: HeldRound, parts: Sequence[RecognisedPart]) -> set[RecognisedPart]:
    touched = sent.touched
    return {part for part in parts if _goes_through(touched, part)}


def _send_own(scaffold: HeldScaffold, signals: Sequence[Signal], budget: Budget) -> HeldRound | None:
    """From outside the box if they can have come from there, so that the next ones find their lanes clear too."""
    arrivals = [time for signal in signals if (time := arrival(signal, scaffold.box)) is not None]
    if not arrivals or not all(signal.is_ship for signal in signals):
        return scaffold.send(signals, 0, budget)
    start = min(arrivals)
    if start >= 0:
        # Several ships might meet before they arrive.
        return scaffold.send(signals, start if len(signals) == 1 else 0, budget)
    sent = scaffold.send(signals, start, budget)
    if sent and sent.has_alone(np.concatenate([signal.cells() for signal in signals]), 0):
        return sent
    return scaffold.send(signals, 0, budget)


def _send_into(part: RecognisedPart, scaffold: HeldScaffold, is_from_outside: bool, budget: Budget) -> HeldRound | None:
    for signal, start in _ways_in(part, scaffold, is_from_outside):
        sent = scaffold.send([signal], start, budget)
        if sent and _goes_through(sent.touched, part):
            return sent
    return None


def _ways_in(part: RecognisedPart, scaffold: HeldScaffold, is_from_outside: bool) -> Iterator[tuple[Signal, int]]:
    """Its input at each timing that the other parts may need, with the generation from which to follow it."""
    for delay in range(0, scaffold.cycle.period, part.cycle.period):
        signal = part.input.moved(0, 0, delay)
        if is_from_outside:
            if (start := arrival(signal, scaffold.box)) is not None:
                yield signal, start
        elif signal.is_ship:
            yield signal, part.contact + delay


def _without_supports(scaffold: HeldScaffold, parts: Sequence[RecognisedPart]) -> HeldScaffold:
    """Without the cells of still parts that their own signals never come near. What rests on those is held."""
    still = [part for part in parts if part.cycle.period == 1 and not part.is_variant]
    needed = union(part.cells & near(part.touched) for part in parts)
    supports = union(part.cells for part in still) - needed
    resting = union(near(supports & part.cells) & (near(part.touched) - part.touched) for part in still)
    phases = tuple((QuadTree.from_cells(phase) - supports).cells() for phase in scaffold.cycle.phases)
    return replace(scaffold, cycle=Cycle(phases, (0, 0)), also_held=resting)
