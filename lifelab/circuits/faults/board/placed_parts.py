"""The components on a board, whole or not, and what each should do with a signal.

A *step* counts the generations of a component's passage from its start.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.component_facts import component_facts
from lifelab.analysis.machines.anchors import Islands, MachinePlacement
from lifelab.analysis.machines.components import Component
from lifelab.analysis.machines.damaged import Likeness, find_likenesses, islands_of
from lifelab.analysis.objects.cycle import Cycle, within
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.passage import Passage, scaffold_states
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.faults.board.keys import NO_KEYS, are_in, cells_of, keys_of, united
from lifelab.circuits.faults.board.pieces import ScaffoldPiece
from lifelab.core import Ints, Rect

# With fewer cells, what is left of a part is two or three common objects, which may lie so by chance.
_MIN_CELLS_BEYOND_CHANCE = 18
# A signal that is under way is known by at least this many cells.
_MIN_SIGNAL_CELLS = 5
# It may have a wrong cell, as after a stray click, if it has at least this many.
_MIN_CELLS_WITH_ONE_WRONG = 7
# The passages of a component are worked out once and kept, but a check counts them each time, so that it repeats.
_WORK_TO_FOLLOW = 100_000
_WORK_PER_PART = 3000


@dataclass(frozen=True, eq=False)
class PlacedPart:
    """A component at a place. Its `pieces` are those that it should have."""

    component: Component
    placement: MachinePlacement
    # Whether all its pieces seem to be there at the start.
    is_whole: bool
    # The cells of those that do.
    present_cell_count: int

    @property
    def is_certain(self) -> bool:
        return self.is_whole or self.present_cell_count >= _MIN_CELLS_BEYOND_CHANCE

    @cached_property
    def pieces(self) -> list[ScaffoldPiece]:
        return self.pieces_of(self.component.scaffold)

    def pieces_of(self, scaffold: Cycle) -> list[ScaffoldPiece]:
        """Those of the component's scaffold in one of its states."""
        pieces = []
        for island in islands_of(scaffold):
            phases = (island.at(self.placement.phase + time) for time in range(island.period))
            pieces.append(ScaffoldPiece(tuple(keys_of(self.placement.place(phase)) for phase in phases)))
        return pieces

    @cached_property
    def states(self) -> list[list[ScaffoldPiece]]:
        """Its pieces as each signal of a round finds them. A semi-Snark has two states."""
        others = scaffold_states(self.component.passages)[1:]
        return [self.pieces, *map(self.pieces_of, others)]

    @cached_property
    def changeable(self) -> Ints:
        """The cells that it may have or lack while in order: a counter's bits, or a factory's product."""
        return united([self._placed(passage, passage.changes[-1]) for passage in self.component.passages])

    @cached_property
    def box(self) -> Rect:
        return self.placement.place_box(self.component.scaffold.reach)

    @property
    def passage(self) -> Passage:
        return self.component.passages[0]

    @property
    def repeat_time(self) -> int | None:
        return component_facts()[self.component.name].repeat_time if self.component.known else None

    def signal_on_board(self, signal: Signal) -> Signal:
        """One of the component's signals in its place. Its generations are still those of the passage."""
        return signal.placed(self.placement.orientation, self.placement.x, self.placement.y)

    @cached_property
    def input(self) -> Signal:
        return self.signal_on_board(self.passage.inputs[0])

    @cached_property
    def outputs(self) -> list[Signal]:
        """Those of a whole round."""
        return [self.signal_on_board(each.signal) for passage in self.component.passages for each in passage.outputs]

    def feeds(self, other: PlacedPart) -> bool:
        return any(is_same_way(output, other.input) for output in self.outputs)

    @property
    def contact_step(self) -> int:
        """The last step in which the input is as it would be alone."""
        return self.passage.contact - self.passage.start

    def signal_cells(self, step: int, passage: Passage | None = None) -> Ints:
        """The keys that are alive at a step, besides the scaffold's."""
        passage = passage or self.passage
        scaffold = passage.phases[(passage.start + step) % len(passage.phases)]
        return self._placed(passage, passage.changes[step] & ~scaffold)

    def output_cells(self, output: Removal, step: int, passage: Passage) -> Ints:
        """Those of the `signal_cells` that lie where an output is about to appear."""
        keys = self.signal_cells(step, passage)
        cells = self.placement.place(output.signal.cells(output.since))
        corners = cells.min(axis=0).tolist(), cells.max(axis=0).tolist()
        return keys[within(cells_of(keys), Rect.spanning(*corners).grown(1))]

    @cached_property
    def working_cells(self) -> Ints:
        """The keys that a signal changes, from its first contact until the main outputs have appeared."""
        passage = self.passage
        last = max(self.contact_step, self._last_step_inside(passage))
        bits = 0
        for change in passage.changes[self.contact_step : last + 1]:
            bits |= change
        return self._placed(passage, bits)

    def first_step_at(self, piece: ScaffoldPiece) -> int | None:
        """The step at which a signal first changes a piece of the part, or a cell beside it."""
        arena = self.passage.arena
        near = arena.grown(arena.bits_of(self._unplaced(piece.envelope)))
        return next((step for step, change in enumerate(self.passage.changes) if change & near), None)

    def step_under_way(self, board: Ints) -> int | None:
        """The step at which a signal on the board is, on its way through the part. One of its cells may be wrong."""
        passage = self.passage
        arena = passage.arena
        cells = self._unplaced(board)
        bits = arena.bits_of(cells[within(cells, arena.area)])
        fits = []
        for step in range(self.contact_step if self.input.is_ship else 0, self._last_step_inside(passage)):
            phase = (passage.start + step) % len(passage.phases)
            if phase != self.placement.phase:
                continue
            scaffold = passage.phases[phase]
            signal = passage.changes[step] & ~scaffold
            near = arena.grown(signal) & ~scaffold
            wrong_count = ((bits & near) ^ signal).bit_count()
            size = signal.bit_count()
            max_wrong = 1 if size >= _MIN_CELLS_WITH_ONE_WRONG else 0
            if size >= _MIN_SIGNAL_CELLS and wrong_count <= max_wrong:
                fits.append((wrong_count, -size, step))
        return min(fits)[-1] if fits else None

    @staticmethod
    def _last_step_inside(passage: Passage) -> int:
        """That at which the last of the main outputs appears, or else at which all is over."""
        last = max((output.since for output in main_outputs(passage)), default=passage.last_generation)
        return last - passage.start

    def _placed(self, passage: Passage, bits: int) -> Ints:
        return keys_of(self.placement.place(passage.arena.cells_of(bits))) if bits else NO_KEYS

    def _unplaced(self, keys: Ints) -> Ints:
        placement = self.placement
        return placement.orientation.inverse.of_cells(cells_of(keys) - np.array([placement.x, placement.y]))


def main_outputs(passage: Passage) -> list[Removal]:
    """The Herschels and the like, beside which gliders are mere strays; or else all the ships."""
    return [output for output in passage.outputs if not output.signal.is_ship] or list(passage.outputs)


def is_same_way(one: Signal, other: Signal) -> bool:
    """Whether two ships are on one lane, or two active objects at one place, whatever their timing."""
    if one.is_ship or other.is_ship:
        return one.is_ship and other.is_ship and one.lane == other.lane
    return math.dist(one.in_usual_form.middle(), other.in_usual_form.middle()) < 1


def find_parts(board: Ints, catalogues: Sequence[tuple[Component, ...]], budget: Budget) -> list[PlacedPart]:
    """The parts that explain the most of a board. Where several fit equally well, all are given."""
    islands = Islands(cells_of(board), budget)
    likenesses = [each for components in catalogues for each in find_likenesses(islands, components, budget)]
    parts = list(_best_explanations(likenesses, board, budget))
    for component in dict.fromkeys(part.component for part in parts):
        budget.spend(_WORK_TO_FOLLOW + _WORK_PER_PART * sum(part.component is component for part in parts))
        budget.check()
        # This is the slow part, so it is done here, between checks for Cancel.
        _ = component.passages
    return [part for part in parts if part.component.passages]


def _best_explanations(likenesses: list[Likeness], board: Ints, budget: Budget) -> Iterator[PlacedPart]:
    """Those that have a piece which no better one has. Whole parts are the best, and then those with more cells."""
    # For each piece, in whatever phase, the rank of the best part that has it.
    best_ranks: dict[bytes, tuple[bool, int]] = {}
    sole_takers = _sole_takers(likenesses, board)
    for likeness in sorted(likenesses, key=_rank):
        budget.spend(_WORK_PER_PART / 10)
        budget.check()
        part = PlacedPart(likeness.component, likeness.placement, likeness.is_whole, likeness.present_cell_count)
        present = [
            piece for piece, is_present in zip(part.pieces, likeness.is_island_present, strict=True) if is_present
        ]
        ranks = [best_ranks.setdefault(piece.envelope.tobytes(), _rank(likeness)) for piece in present]
        if _rank(likeness) in ranks or likeness in sole_takers:
            yield part


def _sole_takers(likenesses: list[Likeness], board: Ints) -> set[Likeness]:
    """For each Herschel or the like that stands at the input of some parts, the best of those.

    It counts even if it lies within a larger part that has another input.
    """
    takers: dict[bytes, Likeness] = {}
    for likeness in sorted(likenesses, key=_rank):
        if not likeness.component.input.is_ship:
            signal = keys_of(likeness.placement.place(likeness.component.signal_cells))
            if are_in(signal, board).all():
                takers.setdefault(signal.tobytes(), likeness)
    return set(takers.values())


def _rank(likeness: Likeness) -> tuple[bool, int]:
    """The lowest is the best."""
    return not likeness.is_whole, -likeness.present_cell_count
