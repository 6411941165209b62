"""Streams: ships that follow each other along one lane into a scaffold, which deals with each as with one alone."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.passage import Passage, arrival, follow_round
from lifelab.analysis.reactions.repeat_time import train_gets_through
from lifelab.core import Ints, Rule


class IncomingStream(NamedTuple):
    """The passages of a round, and the number of ships that are on their way in."""

    passages: list[Passage]
    length: int


def stream_by_outcome(
    cells: Ints, contents: Contents, ending: Contents, generation: int, rule: Rule, budget: Budget
) -> IncomingStream | None:
    """The stream of a board whose outputs are all ships, given the `ending` that it has settled into by a generation.

    The scaffold is taken from the ending, since at the start it may be at work on an earlier ship.
    """
    if not ending.scaffold or not ending.can_be_rewound:
        return None
    scaffold = ending.scaffold.delayed(generation)
    left = {ship.identity: ship for ship in (each.moved(0, 0, generation) for each in ending.signals)}
    ships = [signal for signal in contents.signals if signal.is_ship]
    passers_by = {ship for ship in ships if left.pop(ship.identity, None)}
    last = _last_to_arrive((ship for ship in ships if ship not in passers_by), scaffold)
    passages = follow_round(scaffold, [last], rule, budget) if last else []
    if not last or not passages or not passages[-1].is_whole:
        return None
    on_lane = [ship for ship in ships if ship.lane == last.lane and ship not in passers_by]
    incoming = [ship for ship in on_lane if passages[0].contact + _delay(ship, last) >= 0]
    others = cells[~among(cells, np.concatenate([ship.cells() for ship in (*incoming, *passers_by)]))]
    if not _is_scaffold_at_work(others, passages):
        return None
    if not _are_the_outputs(list(left.values()), passages, sorted(_delay(ship, last) for ship in incoming)):
        return None
    return IncomingStream(passages, len(incoming))


def stream_by_trial(contents: Contents, rule: Rule, budget: Budget) -> IncomingStream | None:
    """The stream of a board that is only a scaffold and ships on one lane, whose outputs are taken away."""
    ships = contents.signals
    scaffold = contents.scaffold
    if not scaffold or not contents.can_be_rewound or len({ship.lane for ship in ships}) != 1:
        return None
    first = min(ships, key=lambda ship: _delay(ship, ships[0]))
    delays = sorted(_delay(ship, first) for ship in ships)
    if any(delay % scaffold.period for delay in delays):
        return None
    passages = follow_round(scaffold, [first], rule, budget)
    if not passages or not passages[-1].is_whole:
        return None
    if not train_gets_through(passages, _closed_up(delays, passages), budget):
        return None
    return IncomingStream(passages, len(ships))


def _last_to_arrive(ships: Iterable[Signal], scaffold: Cycle) -> Signal | None:
    arrivals = {ship: time for ship in ships if (time := arrival(ship, scaffold.reach)) is not None}
    return max(arrivals, key=arrivals.__getitem__, default=None)


def _delay(ship: Signal, other: Signal) -> int:
    """How many generations a ship is behind another on its lane."""
    return round(ship.time_of_passing(other.middle()))


def _is_scaffold_at_work(cells: Ints, passages: list[Passage]) -> bool:
    """Whether the cells of generation 0 differ from the scaffold only where a signal changes it."""
    arena = passages[0].arena
    if not arena.holds(cells):
        return False
    change = arena.bits_of(cells) ^ passages[0].phases[0]
    for passage in passages:
        change &= ~passage.touched
    return not change


def _are_the_outputs(ships: list[Signal], passages: list[Passage], delays: list[int]) -> bool:
    """Whether the ships are the outputs of inputs with those delays, and perhaps of earlier ones.

    The round begins with the scaffold as the last input leaves it.
    """
    outputs = [output.signal for passage in passages for output in passage.outputs]
    if not all(output.is_ship for output in outputs):
        return False
    if not {ship.lane for ship in ships} <= {output.lane for output in outputs}:
        return False
    identities = {ship.identity for ship in ships}
    for number, delay in enumerate(delays, start=-len(delays)):
        expected = passages[number % len(passages)].outputs
        if any(output.signal.moved(0, 0, delay).identity not in identities for output in expected):
            return False
    return True


def _closed_up(delays: list[int], passages: list[Passage]) -> list[int]:
    """The delays, with each gap that is longer than a whole passage cut down to that."""
    period = passages[0].scaffold.period
    longest_gap = period * (max(len(passage.changes) for passage in passages) // period + 1)
    closed = [0]
    for earlier, later in pairwise(delays):
        closed.append(closed[-1] + min(later - earlier, longest_gap))
    return closed
