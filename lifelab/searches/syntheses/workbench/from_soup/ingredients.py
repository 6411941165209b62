"""The ingredients of a reaction, and the collisions that can take the place of each.

A collision need not make an ingredient exactly: often only its front matters, or a spark. So each cell of the
ingredient is changed in turn, to see which the reaction depends on; the index is searched for what agrees best with
those; and each match is tried in the reaction.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import Cycle, distinct, with_neighbours
from lifelab.analysis.objects.symmetry import among
from lifelab.core import LIFE, Ints, Mask, Words
from lifelab.engines.kernels.ingredient_kernels import FRAME_SIDE, boards_of
from lifelab.searches.syntheses.workbench.from_soup.ancestry import ReactionPiece, timed_cells_of
from lifelab.searches.syntheses.workbench.from_soup.window import ProductGoal, cells_in, selections, timed

# The periods of the objects that are told from active cells.
_STANDING_PERIODS = (1, 2, 3)
# The rest of the reaction bars a collision from the cells that it has this near to the ingredient.
_BARRED_REACH_CELLS = 5
# Ingredients that are alike this near to where they meet the rest have the same matches in the index.
_KEY_REACH_CELLS = 7


class WantedCells(NamedTuple):
    """What a collision should be like in a generation: cells in the order of their importance, and which are alive."""

    cells: Ints
    are_alive: Mask
    generation: int


@dataclass(frozen=True, eq=False)
class Ingredient:
    """A piece, beside the other pieces of its reaction."""

    piece: ReactionPiece
    others: Sequence[ReactionPiece]
    goal: ProductGoal

    @cached_property
    def standing(self) -> Cycle | None:
        """The piece as a still life or an oscillator that has always been there, if it is one."""
        start = self.piece.generation
        boards = boards_of(self.piece.timed_cells, start, start + max(_STANDING_PERIODS))
        for period in _STANDING_PERIODS:
            if np.array_equal(boards[period], boards[0]):
                return Cycle(tuple(map(cells_in, boards[:period])), (0, 0)).delayed(start)
        return None

    @cached_property
    def apgcode(self) -> str | None:
        return apgcode_of(self.standing, LIFE) if self.standing else None

    def _boards(self, pieces: Sequence[ReactionPiece]) -> Words:
        return boards_of(timed_cells_of(pieces), self.piece.generation, self.goal.generation)

    @cached_property
    def _meeting(self) -> tuple[ReactionPiece, Ints, Ints]:
        """The piece in its last generation alone; the rest then; and the cells in which they affect each other."""
        own = self._boards([self.piece])
        rest = self._boards(self.others)
        both = self._boards([self.piece, *self.others])
        changes = (both ^ (own | rest)) | (own & rest)
        [times] = np.nonzero(changes[1:].any(axis=1))
        time = int(times[0]) if len(times) else len(own) - 1
        contact = cells_in(changes[time + 1]) if len(times) else self.goal.cells
        return ReactionPiece(cells_in(own[time]), self.piece.generation + time), cells_in(rest[time]), contact

    @property
    def last_alone(self) -> ReactionPiece:
        return self._meeting[0]

    @cached_property
    def key(self) -> tuple[int, bytes]:
        """Equal for an ingredient in any generation before it meets the rest, and with any sparks far from there."""
        alone, _, contact = self._meeting
        is_near = np.abs(alone.cells - contact.mean(axis=0)).max(axis=1) <= _KEY_REACH_CELLS
        return alone.generation, alone.cells[is_near].tobytes()

    @cached_property
    def outline(self) -> WantedCells:
        alone, rest, contact = self._meeting
        near = with_neighbours(with_neighbours(alone.cells))
        barred = rest[np.abs(rest[:, None] - alone.cells).max(axis=2).min(axis=1) <= _BARRED_REACH_CELLS]
        cells = distinct(np.concatenate([near, with_neighbours(barred)]))
        are_alive = among(cells, alone.cells)
        changed = selections(timed(cells, alone.generation), are_alive ^ np.eye(len(cells), dtype=bool))
        do_not_matter = self.goal.is_met(timed_cells_of(self.others), changed) & ~among(cells, barred)
        distances = np.square(cells - contact.mean(axis=0)).sum(axis=1)
        order = np.lexsort((distances, do_not_matter))
        anchor = order[are_alive[order]][0]
        order = order[(order != anchor) & (np.abs(cells[order] - cells[anchor]).max(axis=1) < FRAME_SIDE)]
        order = np.concatenate([[anchor], order])
        return WantedCells(cells[order], are_alive[order], alone.generation)


def ingredients_of(pieces: Sequence[ReactionPiece], goal: ProductGoal) -> list[Ingredient]:
    return [Ingredient(piece, [other for other in pieces if other is not piece], goal) for piece in pieces]
