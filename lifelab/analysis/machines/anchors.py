"""Guessing quickly where a machine may be: round the islands of a board that have the form of one of its own.

An island is a set of cells that touch. A guess is only a guess, and is then checked cell by cell and by running it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH, cluster_labels, members
from lifelab.analysis.objects.cycle import box_of, within
from lifelab.analysis.objects.symmetry import forms_of_groups
from lifelab.core import Ints, Mask, Orientation, Rect
from lifelab.core.progress import give_way

# A machine is looked for round this many of its largest islands, since some of those may be disturbed.
_MAX_ANCHORS = 4
# Smaller islands, such as blocks, are too common to be worth it, unless a machine has hardly any others.
_MIN_ANCHOR_CELLS = 5
_MIN_ANCHORS = 2
# So many of a machine's cells are looked up for a guess.
_PROBE_CELLS = 32
# So many of the cells that it cannot be without are looked up before those.
_SIFTING_CELLS = 6
_MAX_PROBES_AT_ONCE = 1 << 18
# A cell's slot in the table of live cells is a weighted sum of its coordinates, so that moving cells is one addition.
_SLOT_WEIGHTS = (1, 40_503)
_SLOTS_PER_CELL = 32
_MIN_SLOTS = 1 << 20
# The work of sorting a board into islands: in any case, for each cell, and for each island.
_WORK_TO_SORT = 600
_WORK_PER_CELL = 0.8
_WORK_PER_ISLAND = 2
# The work of a batch of look-ups, and what each adds.
_WORK_PER_BATCH = 30
_WORK_PER_PROBE = 0.015
# The work of taking a window of the board, and what each cell of its rows adds.
_WORK_PER_WINDOW = 60
_WORK_PER_CELL_IN_ROWS = 0.02


class MachinePlacement(NamedTuple):
    """A machine is turned, then moved by (x, y), and is now in that phase."""

    orientation: Orientation
    x: int
    y: int
    phase: int

    def place(self, cells: Ints) -> Ints:
        """Where some of the machine's own cells lie on the board."""
        return self.orientation.of_cells(cells) + np.array([self.x, self.y])

    def place_box(self, box: Rect) -> Rect:
        first = self.orientation.of_cell(box.x, box.y)
        last = self.orientation.of_cell(box.right - 1, box.bottom - 1)
        return Rect.spanning(first, last).shifted(self.x, self.y)


class Window(NamedTuple):
    """Some cells of a board in a machine's own coordinates, and the island of each."""

    cells: Ints
    islands: Ints


class Islands:
    """The cells of a board, which are given in reading order, made ready to be searched."""

    def __init__(self, cells: Ints, budget: Budget) -> None:
        self.cells = cells
        self.labels = cluster_labels(cells, reach=1)
        forms, self._corners = forms_of_groups(cells, self.labels)
        self.by_form: dict[bytes, list[int]] = defaultdict(list)
        for island, form in enumerate(forms):
            self.by_form[form].append(island)
        self._rows = cells[:, 1].copy()
        # Cells may share a slot, which only makes for a few more guesses.
        self._is_slot_alive = np.zeros(max(_MIN_SLOTS, 1 << (_SLOTS_PER_CELL * len(cells)).bit_length()), bool)
        self._is_slot_alive[self._wrapped(cells @ _SLOT_WEIGHTS)] = True
        budget.spend(_WORK_TO_SORT + _WORK_PER_CELL * len(cells) + _WORK_PER_ISLAND * len(forms))

    def _wrapped(self, slots: Ints) -> Ints:
        return slots & (len(self._is_slot_alive) - 1)

    def corners_of(self, form: bytes) -> Ints:
        return self._corners[self.by_form[form]]

    def seem_alive(self, slots: Ints) -> Mask:
        return np.asarray(self._is_slot_alive[self._wrapped(slots)])

    def seem_to_have(self, cells: Ints) -> Mask:
        return self.seem_alive(cells @ _SLOT_WEIGHTS)

    @cached_property
    def _members(self) -> list[Ints]:
        return members(self.labels, self.cells)

    def cells_of(self, islands: frozenset[int]) -> Ints:
        return np.concatenate([self._members[island] for island in sorted(islands)])

    def window(self, placement: MachinePlacement, area: Rect, budget: Budget) -> Window:
        """What the board has in an area of a machine that is placed so."""
        on_board = placement.place_box(area)
        first, last = np.searchsorted(self._rows, (on_board.y, on_board.bottom)).tolist()
        budget.spend(_WORK_PER_WINDOW + _WORK_PER_CELL_IN_ROWS * (last - first))
        chosen = first + np.flatnonzero(within(self.cells[first:last], on_board))
        own = placement.orientation.inverse.of_cells(self.cells[chosen] - np.array([placement.x, placement.y]))
        return Window(own, self.labels[chosen])


class Anchors:
    """The largest islands of each phase of a machine, in each of some orientations.

    For each phase, a guess needs that one of the `min_shares` of its cells to be alive, and any `required` cells.
    The phases may be those of many machines.
    """

    def __init__(
        self,
        phases: Sequence[Ints],
        orientations: Sequence[Orientation],
        min_shares: Sequence[float],
        required: Sequence[Ints] | None = None,
    ) -> None:
        self._phases = phases
        self._orientations = orientations
        self._min_shares = np.array(min_shares)
        self._probes = _spread_slots(phases, _PROBE_CELLS, orientations)
        self._sieves = _spread_slots(required, _SIFTING_CELLS, orientations) if required else None
        give_way()
        cells, labels, anchor_phases = _anchor_islands(phases, min_shares)
        # By an island's form: the rows of the placements that have that island with its corner at (0, 0).
        self._rows: dict[bytes, list[int]] = defaultdict(list)
        corners = []
        for number, orientation in enumerate(orientations):
            give_way()
            forms, own_corners = forms_of_groups(orientation.of_cells(cells), labels)
            corners.append(own_corners)
            for row, form in enumerate(forms, start=number * len(forms)):
                self._rows[form].append(row)
        self._row_moves = -np.concatenate(corners)
        self._row_phases = np.tile(anchor_phases, len(orientations))
        self._row_orientations = np.repeat(np.arange(len(orientations)), len(anchor_phases))

    def guesses(self, board: Islands, budget: Budget) -> list[MachinePlacement]:
        """The placements at which enough of the machine's cells are alive, the best first."""
        # For each guess, by how many its live cells outnumber its dead ones.
        scores: dict[MachinePlacement, int] = {}
        tried = set()
        for form in sorted(self._rows.keys() & board.by_form.keys()):
            for placement in self._guesses_round(form, board, budget):
                if placement not in tried:
                    tried.add(placement)
                    slots = placement.place(self._phases[placement.phase]) @ _SLOT_WEIGHTS
                    budget.spend(_WORK_PER_BATCH + _WORK_PER_PROBE * len(slots))
                    alive = int(np.count_nonzero(board.seem_alive(slots)))
                    if alive >= self._min_shares[placement.phase] * len(slots):
                        scores[placement] = 2 * alive - len(slots)
        return sorted(scores, key=lambda placement: -scores[placement])

    def _guesses_round(self, form: bytes, board: Islands, budget: Budget) -> Iterator[MachinePlacement]:
        """The placements round the islands of that form at which enough of the probed cells are alive."""
        rows = np.array(self._rows[form])
        corners = board.corners_of(form)
        slots_per_corner = len(rows) * (_PROBE_CELLS if self._sieves is None else _SIFTING_CELLS)
        batch_size = max(1, _MAX_PROBES_AT_ONCE // slots_per_corner)
        for first in range(0, len(corners), batch_size):
            batch = corners[first : first + batch_size]
            budget.check()
            budget.spend(_WORK_PER_BATCH + _WORK_PER_PROBE * len(batch) * slots_per_corner)
            for corner, row in self._passing(batch @ _SLOT_WEIGHTS, rows, board).tolist():
                x, y = (self._row_moves[rows[row]] + batch[corner]).tolist()
                orientation = self._orientations[self._row_orientations[rows[row]]]
                yield MachinePlacement(orientation, x, y, int(self._row_phases[rows[row]]))

    def _passing(self, corners: Ints, rows: Ints, board: Islands) -> Ints:
        """The pairs of a corner, given by its slot, and a row that pass the probes. Each is a place in its array."""
        min_shares = self._min_shares[self._row_phases[rows]]
        if self._sieves is None:
            shares = board.seem_alive(corners[:, None, None] + self._slots(self._probes, rows)).mean(axis=2)
            return np.argwhere(shares >= min_shares)
        # A row's slots lie along the first axis, along which they are much the quickest to combine.
        sieves = self._slots(self._sieves, rows).T[:, None]
        pairs = np.argwhere(board.seem_alive(sieves + corners[:, None]).all(axis=0))
        if not len(pairs):
            return pairs
        corner, row = pairs.T
        shares = board.seem_alive(corners[corner, None] + self._slots(self._probes, rows[row])).mean(axis=1)
        return np.asarray(pairs[shares >= min_shares[row]])

    def _slots(self, spread: Ints, rows: Ints) -> Ints:
        """For each row, the slots that `_spread_slots` has given, as they lie in that placement."""
        own = spread[self._row_orientations[rows], self._row_phases[rows]]
        return np.asarray(own + (self._row_moves[rows] @ _SLOT_WEIGHTS)[:, None])


def _spread_slots(phases: Sequence[Ints], count: int, orientations: Sequence[Orientation]) -> Ints:
    """By orientation and phase: the slots of so many cells, which are spread evenly over the phase."""
    steps = np.arange(count)
    chosen = np.concatenate([phase[steps * len(phase) // count] for phase in phases])
    slots = np.array([orientation.of_cells(chosen) @ _SLOT_WEIGHTS for orientation in orientations])
    return slots.reshape(len(orientations), len(phases), count)


def _anchor_islands(phases: Sequence[Ints], min_shares: Sequence[float]) -> tuple[Ints, Ints, list[int]]:
    """The cells of the anchors of all phases, the anchor of each cell, and the phase of each anchor."""
    cells = np.concatenate(phases).astype(np.int64)
    cell_phases = np.repeat(np.arange(len(phases)), [len(phase) for phase in phases])
    # The phases are laid one below another, to be sorted into islands all at once.
    pitch = box_of(cells).height + REACH
    labels = cluster_labels(cells + np.outer(cell_phases, (0, pitch)), reach=1)
    sizes = np.bincount(labels)
    island_phases = np.zeros(len(sizes), np.int64)
    island_phases[labels] = cell_phases
    give_way()
    anchors = []
    for islands, min_share in zip(members(island_phases), min_shares, strict=True):
        largest = islands[np.argsort(-sizes[islands], kind="stable")][:_MAX_ANCHORS]
        count = max(_MIN_ANCHORS, int((sizes[largest] >= _MIN_ANCHOR_CELLS).sum()))
        # What must be whole has all its islands, so one of them will do.
        anchors += largest[: 1 if min_share == 1 else count].tolist()
    anchors.sort()
    is_chosen = np.isin(labels, anchors)
    return cells[is_chosen], np.searchsorted(anchors, labels[is_chosen]), island_phases[anchors].tolist()
