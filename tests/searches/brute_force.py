"""Every pattern of a small box, stepped by the plainest means, to hold the searches to."""

from itertools import product

import numpy as np

import lifelab
from lifelab.core import QuadTree, Rect, Surface

BOUNDARY = 6
AROUND = list(product((-1, 0, 1), repeat=2))


class World:
    """Many boards at once, indexed [board, y, x] over `area`, which is a whole finite grid or a part of the plane."""

    def __init__(self, pattern, area=None):
        self.grid = grid = pattern.rule.grid
        self.area = area or Rect(*grid.corner, grid.width, grid.height)
        self.table = np.frombuffer(pattern.rule.step_table(0), np.uint8)
        self.boundary = self.cells(pattern.board.boundary)
        # A boundary cell kills the cells whose neighbour it is under the rule.
        unseen = {"H": [(-1, 1), (1, -1)], "V": list(product((-1, 1), repeat=2))}.get(pattern.rule.notation[-1], [])
        views = zip(AROUND, self.neighbours(self.boundary[None]), strict=True)
        self.deadly = np.any([view[0] for step, view in views if step not in unseen], axis=0)

    def cells(self, tree):
        return tree.window(self.area).astype(bool)

    def box(self, rect):
        return self.cells(QuadTree.filled(rect))

    def neighbours(self, boards):
        _, height, width = boards.shape
        padded = np.pad(boards, ((0, 0), (1, 1), (1, 1)))
        if self.grid.surface is not Surface.PLANE:
            y, x = np.indices(padded.shape[1:]) - 1
            is_outside = self.grid.is_outside(x, y)
            x, y = self.grid.wrap(x[is_outside], y[is_outside])
            padded[:, is_outside] = boards[:, y, x]
        return [padded[:, 1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] for dy, dx in AROUND]

    def grown(self, cells, times):
        for _ in range(times):
            cells = np.any(self.neighbours(cells[None]), axis=0)[0]
        return cells

    def every_board(self, room):
        room = room & ~self.boundary
        boards = np.zeros((1 << room.sum(), *room.shape), bool)
        boards[:, room] = np.arange(len(boards))[:, None] >> np.arange(room.sum()) & 1
        return boards

    def stepped(self, boards, generations=1):
        for _ in range(generations):
            index = np.zeros(boards.shape, np.uint16)
            for view in self.neighbours(boards):
                index = index << 1 | view
            boards = self.table[index].astype(bool) & ~self.boundary & ~(boards & self.deadly)
        return boards


def are_equal(boards, others):
    return (boards == others).all(axis=(-2, -1))


def fewest(boards):
    return int(boards.sum(axis=(1, 2)).min()) if len(boards) else None


def with_boundary(pattern, cells):
    return pattern.mark(lifelab.Pattern(cells), BOUNDARY) if len(cells) else pattern
