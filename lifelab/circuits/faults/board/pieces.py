"""Pieces, which are the still lifes and oscillators that a circuit is made of, and finding them on a board at work."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.known_patterns import name_of, rarity_of
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import Cycle, kind_of
from lifelab.analysis.objects.signals import Signal, find_signals, finding_work, ship_kinds
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.faults.board.keys import NO_KEYS, Pictures, are_in, box_of_keys, cells_of, grown, keys_of, united
from lifelab.circuits.faults.board.recording import Recording
from lifelab.core import Ints, Mask, Rect, Rule

# What takes longer to repeat counts as signals at work, and not as a piece.
_MAX_PIECE_PERIOD = 30
_WORK_TO_FIND_OSCILLATORS = 300_000
# Reactions often make objects that are more common than one in so many, and never by chance the rarer ones.
_MAX_RARITY_OF_ASH = 1000
_MAX_CELLS_OF_ASH = 12
_WORK_TO_SORT = 400
_WORK_PER_CELL_SORTED = 1


@dataclass(frozen=True, eq=False)
class ScaffoldPiece:
    """The keys of each phase, from generation 0."""

    phases: tuple[Ints, ...]

    @cached_property
    def identity(self) -> tuple[bytes, ...]:
        return tuple(phase.tobytes() for phase in self.phases)

    @cached_property
    def envelope(self) -> Ints:
        return united(self.phases)

    @cached_property
    def box(self) -> Rect:
        return box_of_keys(self.envelope)

    def live_cell_count(self, recording: Recording, generation: int) -> int:
        """How many of the cells that it should have in a generation are alive."""
        return int(are_in(self.phases[generation % len(self.phases)], recording.at(generation)).sum())

    def name(self, rule: Rule) -> str:
        return name_of(self._apgcode(rule), rule) or kind_of(len(self.phases), (0, 0))

    def is_ash(self, rule: Rule) -> bool:
        """Whether it is so common that a reaction may make it and use it up again."""
        if len(self.phases[0]) > _MAX_CELLS_OF_ASH:
            return False
        rarity = rarity_of(self._apgcode(rule), rule)
        return not rule.is_life or bool(rarity and rarity < _MAX_RARITY_OF_ASH)

    def _apgcode(self, rule: Rule) -> str:
        return apgcode_of(Cycle(tuple(map(cells_of, self.phases)), (0, 0)), rule)


class PieceSet:
    """Pieces, made ready to be looked for all at once."""

    def __init__(self, pieces: Sequence[ScaffoldPiece], budget: Budget) -> None:
        self._budget = budget
        self._periods = np.array([len(piece.phases) for piece in pieces], np.int64)
        self._first_pictures = np.cumsum(self._periods) - self._periods
        self._pictures = Pictures([phase for piece in pieces for phase in piece.phases])
        self._still_keys = united([piece.envelope for piece in pieces if len(piece.phases) == 1])
        self._oscillators = [piece for piece in pieces if len(piece.phases) > 1]

    def wrong_cell_counts(self, board: Ints, generation: int) -> Ints:
        """For each piece, in how many cells a board differs from what it should be in that generation."""
        self._budget.spend(self._pictures.work)
        return np.asarray(self._pictures.wrong_cell_counts(board)[self._first_pictures + generation % self._periods])

    def are_whole(self, board: Ints, generation: int) -> Mask:
        return np.asarray(self.wrong_cell_counts(board, generation) == 0)

    def at(self, generation: int) -> Ints:
        """The keys that they have if left alone."""
        if not self._oscillators:
            return self._still_keys
        phases = [piece.phases[generation % len(piece.phases)] for piece in self._oscillators]
        return united([self._still_keys, *phases])


def groups_of(keys: Ints, reach: int, budget: Budget) -> list[Ints]:
    """The islands of some cells, for a reach of 1; their clusters, for 2."""
    if not len(keys):
        return []
    budget.spend(_WORK_TO_SORT + _WORK_PER_CELL_SORTED * len(keys))
    return members(cluster_labels(cells_of(keys), reach=reach), keys)


def still_islands(keys: Ints, changing: Ints, budget: Budget) -> list[Ints]:
    """The islands that have none of the changing cells in or beside them."""
    unsettled = grown(changing)
    return [island for island in groups_of(keys, 1, budget) if not are_in(island, unsettled).any()]


def changing_at(recording: Recording, generation: int) -> Ints:
    """The cells that are different in the next generation."""
    return np.setxor1d(recording.at(generation), recording.at(generation + 1), assume_unique=True)


def oscillators_among(keys: Ints, rule: Rule, budget: Budget) -> Iterator[ScaffoldPiece]:
    contents = take_apart(cells_of(keys), rule, budget.at_most(_WORK_TO_FIND_OSCILLATORS), _MAX_PIECE_PERIOD)
    for _, cycle in contents.objects:
        if 1 < cycle.period <= _MAX_PIECE_PERIOD:
            yield ScaffoldPiece(tuple(map(keys_of, cycle.phases)))


def ships_among(keys: Ints, rule: Rule, budget: Budget) -> tuple[list[Signal], Ints]:
    """The common ships, as of generation 0; and the keys of all else."""
    if not len(keys):
        return [], NO_KEYS
    budget.spend(finding_work(len(keys)))
    ships, is_taken = find_signals(cells_of(keys), ship_kinds(rule))
    return ships, keys[~is_taken]
