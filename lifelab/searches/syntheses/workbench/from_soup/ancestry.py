"""Tracing an object back through its soup, and keeping of each generation only what the object needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from scipy import ndimage

from lifelab.analysis.objects.clusters import connected
from lifelab.core import Cell, Ints, Mask, Pattern, Progress
from lifelab.engines.stepping import ONE_OF_MANY, advanced, phases_of
from lifelab.searches.syntheses.workbench.from_soup.window import NO_TIMED_CELLS, WINDOW, ProductGoal, selections, timed

# The parents of some cells are first sought among the islands that touch them, and then further and further out.
_PARENT_REACHES_CELLS = (1, 3, 6, 12, 64)
_SQUARE = np.ones((3, 3), np.uint8)
_NEIGHBOURS_FOR_BIRTH = 3


@dataclass(frozen=True, eq=False)
class ReactionPiece:
    """Cells of one generation that, just then, neither affect the rest of their reaction nor are affected by it."""

    cells: Ints
    generation: int

    @cached_property
    def timed_cells(self) -> Ints:
        return timed(self.cells, self.generation)


def timed_cells_of(pieces: Sequence[ReactionPiece]) -> Ints:
    return np.concatenate([NO_TIMED_CELLS, *(piece.timed_cells for piece in pieces)])


class Ancestry:
    """A soup's last generations before the goal's, as far as they lie in the window. `corner` is the window's."""

    def __init__(self, soup: Pattern, corner: Cell, goal: ProductGoal, depth: int, progress: Progress) -> None:
        self._goal = goal
        self._progress = progress
        self._first = max(0, goal.generation - depth)
        phases = phases_of(advanced(soup, self._first, ONE_OF_MANY, progress), ONE_OF_MANY, progress, name="tiles")
        area = WINDOW.shifted(*corner)
        self._boards = [phase.alive.window(area) for phase in islice(phases, goal.generation - self._first)]

    def reactions(
        self, pieces: Sequence[ReactionPiece], others: Sequence[ReactionPiece] = ()
    ) -> Iterator[list[ReactionPiece]]:
        """For each generation before that of the pieces, what must be there in their place to meet the goal.

        The `others` join in at their own times, and are not traced.
        """
        shared = timed_cells_of(others)
        cells = np.concatenate([piece.cells for piece in pieces])
        for generation in reversed(range(self._first, pieces[0].generation)):
            self._progress.check()
            islands = self._needed_parents(cells, generation, shared)
            if not islands:
                return
            cells = np.concatenate(islands)
            yield [ReactionPiece(group, generation) for group in _independent_groups(islands)]

    def _needed_parents(self, cells: Ints, generation: int, shared: Ints) -> list[Ints]:
        """Islands of a generation that meet the goal, of which none can be left out. The cells are of the next one."""
        board = self._boards[generation - self._first]
        labels, count = ndimage.label(board, _SQUARE)
        alive = np.argwhere(board)[:, ::-1]
        island_of_cell = labels[board != 0] - 1
        distances = np.full(count, WINDOW.width)
        np.minimum.at(distances, island_of_cell, np.abs(alive[:, None] - cells).max(axis=2).min(axis=1))
        timed_cells = timed(alive, generation)

        def meet_goal(choices: Mask) -> Mask:
            return self._goal.is_met(shared, selections(timed_cells, choices[:, island_of_cell]))

        choices = distances <= np.array(_PARENT_REACHES_CELLS)[:, None]
        working = choices[meet_goal(choices)]
        if not len(working):
            return []
        chosen = working[0]
        sizes = np.bincount(island_of_cell, minlength=count)
        while len(smaller := _without_one_or_two(chosen)):
            working = smaller[meet_goal(smaller)]
            if not len(working):
                break
            chosen = working[np.argmin(working @ sizes)]
        return [alive[island_of_cell == island] for island in np.flatnonzero(chosen)]


def _without_one_or_two(chosen: Mask) -> Mask:
    """The choice less each island and each pair of them, since one island may be needed only to tame another."""
    islands = np.flatnonzero(chosen)
    first, second = np.triu_indices(len(islands))
    choices = np.repeat(chosen[None], len(first), axis=0)
    choices[np.arange(len(first)), islands[first]] = False
    choices[np.arange(len(first)), islands[second]] = False
    return choices


def _independent_groups(islands: list[Ints]) -> list[Ints]:
    """The islands, joined where they cause a birth together or one prevents another's."""
    alive = np.zeros((len(islands), WINDOW.height + 2, WINDOW.width + 2), np.uint8)
    for number, cells in enumerate(islands):
        alive[number, cells[:, 1] + 1, cells[:, 0] + 1] = 1
    across = alive[:, :, :-2] + alive[:, :, 1:-1] + alive[:, :, 2:]
    neighbours = (across[:, :-2] + across[:, 1:-1] + across[:, 2:]).reshape(len(islands), -1)
    is_born_together = neighbours.sum(axis=0) == _NEIGHBOURS_FOR_BIRTH
    is_born_alone = (neighbours == _NEIGHBOURS_FOR_BIRTH).any(axis=0)
    take_part = neighbours[:, is_born_together != is_born_alone] > 0
    groups = connected(len(islands), *np.nonzero(take_part @ take_part.T))
    return [np.concatenate([islands[each] for each in np.flatnonzero(groups == group)]) for group in np.unique(groups)]
