"""A board at its start, sorted into pieces, the parts that those make up, and the signals among them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.machines.components import Component, library_components
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import within
from lifelab.analysis.objects.signals import Signal, common_kinds, find_signals
from lifelab.circuits.faults.board.keys import NO_KEYS, are_in, box_of_keys, cells_of, grown, united, without
from lifelab.circuits.faults.board.pieces import (
    PieceSet,
    ScaffoldPiece,
    changing_at,
    groups_of,
    oscillators_among,
    still_islands,
)
from lifelab.circuits.faults.board.placed_parts import PlacedPart, find_parts
from lifelab.circuits.faults.board.recording import Recording
from lifelab.circuits.faults.board.repairs import find_repairs
from lifelab.core import Ints, Mask, Rect

# A catalyst that is at work at the start is looked for again in these generations.
_LATER_LOOKS = (12, 36)
# A still life that is seen then was such a catalyst if it had this share of its cells at the start.
_MIN_SHARE_AT_START = 0.5
# A reaction keeps its temporary objects within this distance of its active cells.
_REACTION_REACH_CELLS = 14
# Fewer cells than this are a spark, and no signal.
_MIN_SIGNAL_CELLS = 4
_WORK_PER_PIECE = 150


class SignalArrival(NamedTuple):
    """A signal goes into a part. `start` is the generation of step 0 of its passage, and may be negative."""

    part: PlacedPart
    start: int

    @property
    def contact(self) -> int:
        return self.start + self.part.contact_step


class Inventory:
    """What a board holds in generation 0. Making it raises OutOfBudget.

    Its `pieces` are those that its parts should have, whether they are there or not, and then the *loose* ones, which
    belong to no part. Every mask and array here has an entry for each piece, in that order.
    """

    def __init__(self, recording: Recording, own_components: Sequence[Component]) -> None:
        self._recording = recording
        self.rule = recording.rule
        budget = recording.budget
        self._repairs = find_repairs(recording)
        self.broken_gliders = self._repairs.broken_gliders
        found = self._pieces_on_board()
        picture = united([self._repairs.board, *(piece.phases[0] for piece in found)])
        self.parts = find_parts(picture, (library_components(self.rule), tuple(own_components)), budget)
        # The signals that are inside parts at the start.
        self.under_way = [
            SignalArrival(part, -step)
            for part in self.parts
            if (step := part.step_under_way(recording.at(0))) is not None
        ]
        of_parts = {piece.identity: piece for part in self.parts for state in part.states for piece in state}
        loose = [piece for piece in found if piece.identity not in of_parts and not self._is_explained(piece)]
        self.pieces = [*of_parts.values(), *loose]
        budget.spend(_WORK_PER_PIECE * len(self.pieces))
        self.is_loose = np.arange(len(self.pieces)) >= len(of_parts)
        self.piece_set = PieceSet(self.pieces, budget)
        self.index_of = {piece.identity: index for index, piece in enumerate(self.pieces)}
        self._found = {piece.identity for piece in found}

    def _pieces_on_board(self) -> list[ScaffoldPiece]:
        recording = self._recording
        budget = recording.budget
        board, changing, _ = self._repairs
        pieces = list(oscillators_among(board, self.rule, budget))
        taken = united([piece.envelope for piece in pieces])
        still = [island for island in still_islands(board, changing, budget) if not are_in(island, taken).any()]
        for generation in _LATER_LOOKS:
            taken = grown(united([taken, *still]))
            later = still_islands(without(recording.at(generation), taken), changing_at(recording, generation), budget)
            still += [island for island in later if are_in(island, board).mean() >= _MIN_SHARE_AT_START]
        return [*pieces, *(ScaffoldPiece((island,)) for island in still)]

    def _is_explained(self, piece: ScaffoldPiece) -> bool:
        """Whether its cells are those of signals inside parts, or of the parts themselves."""
        return bool(are_in(piece.phases[0], self._explained).all())

    @cached_property
    def _explained(self) -> Ints:
        return united([self._signals_in_parts, *(piece.phases[0] for part in self.parts for piece in part.pieces)])

    @cached_property
    def _signals_in_parts(self) -> Ints:
        return united([part.signal_cells(-start) for part, start in self.under_way])

    @cached_property
    def envelope(self) -> Ints:
        """Every cell that a piece may have."""
        return united([self.changeable, *(piece.envelope for piece in self.pieces)])

    @cached_property
    def area(self) -> Rect:
        """A box that holds the first cells, and every piece with its neighbours."""
        return box_of_keys(united([self.envelope, self._recording.at(0)])).grown(1)

    @cached_property
    def changeable(self) -> Ints:
        return united([part.changeable for part in self.parts])

    @cached_property
    def is_changeable(self) -> Mask:
        """Which pieces may come and go while all is well."""
        return np.array([are_in(piece.envelope, self.changeable).any() for piece in self.pieces], bool)

    @cached_property
    def wrong_cell_counts(self) -> Ints:
        """In how many cells each piece is out of shape at the start."""
        return self.piece_set.wrong_cell_counts(self._recording.at(0), 0)

    def is_on_board(self, piece: ScaffoldPiece) -> bool:
        """Whether it was found by itself, perhaps with a cell mended, and is not just one that a part should have."""
        return piece.identity in self._found

    def has_signal_in(self, part: PlacedPart) -> bool:
        """Whether a signal is on its way through a part at the start."""
        return any(arrival.part is part for arrival in self.under_way)

    @cached_property
    def is_known(self) -> Mask:
        """Which pieces the board is known to have. A reaction may leave a block, by chance, where a part lacks one."""
        return np.array(list(map(self.is_on_board, self.pieces)), bool) | (self.wrong_cell_counts == 0)

    def known_pieces_of(self, part: PlacedPart) -> set[int]:
        """Their places in the list."""
        indices = (self.index_of[piece.identity] for piece in part.pieces)
        return {index for index in indices if self.is_known[index]}

    def is_replaced(self, piece: ScaffoldPiece) -> bool:
        """Whether another piece, which is whole at the start, has most of its cells. A boat may stand for a tub."""
        return bool(are_in(piece.envelope, self._whole_at_start).mean() > _MIN_SHARE_AT_START)

    @cached_property
    def _whole_at_start(self) -> Ints:
        return united([self.pieces[index].envelope for index in np.flatnonzero(self.wrong_cell_counts == 0)])

    @cached_property
    def activity(self) -> Ints:
        """The cells at the start that are no piece's."""
        return without(self._recording.at(0), self.envelope)

    @cached_property
    def _signals_and_rest(self) -> tuple[list[Signal], Ints]:
        if not len(self.activity):
            return [], NO_KEYS
        signals, is_taken = find_signals(cells_of(self.activity), common_kinds(self.rule))
        return signals, self.activity[~is_taken]

    @property
    def signals(self) -> list[Signal]:
        """The ships, and the Herschels and the like, that can be told at a glance."""
        return self._signals_and_rest[0]

    @cached_property
    def unexplained(self) -> list[Ints]:
        """The clusters of cells at the start that are no piece, no known signal, and no mere spark."""
        rest = without(self._signals_and_rest[1], grown(self._signals_in_parts))
        clusters = groups_of(rest, REACH, self._recording.budget)
        return [cluster for cluster in clusters if len(cluster) >= _MIN_SIGNAL_CELLS]

    def may_be_temporary(self, index: int) -> bool:
        """Whether a piece may be just a stage of a reaction that is going on at the start."""
        piece = self.pieces[index]
        near = within(cells_of(self._signals_and_rest[1]), piece.box.grown(_REACTION_REACH_CELLS))
        if self.wrong_cell_counts[index]:
            near &= ~within(cells_of(self._signals_and_rest[1]), piece.box.grown(REACH))
        return bool(self.is_loose[index] and near.any() and piece.is_ash(self.rule))

    def parts_with(self, piece: ScaffoldPiece) -> list[PlacedPart]:
        """The parts that have a piece, or another in its very place."""
        near = (part for part in self.parts if part.box.overlap(piece.box))
        return [part for part in near if any(are_in(piece.envelope, each.envelope).any() for each in part.pieces)]
