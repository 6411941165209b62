"""Noticing cheaply that a running board is again as it was."""

import numpy as np

from lifelab.core import Bytes, QuadTree, Rect, Viewport
from lifelab.engines.auto import AutoEngine


class ReturnWatch:
    """A whole board is slow to compare, so it first looks only where the two differed last time."""

    def __init__(self, board: QuadTree, generation: int) -> None:
        self._board, self.generation = board, generation
        self._probe: tuple[Viewport, Bytes] | None = None

    def has_returned(self, engine: AutoEngine) -> bool:
        if engine.population != self._board.population:
            return False
        if self._probe and not np.array_equal(engine.draw(self._probe[0]), self._probe[1]):
            return False
        if not (difference := self._board - engine.snapshot().alive):
            return True
        x, y = difference.cells()[0].tolist()
        view = Viewport.covering(Rect(x, y, 1, 1).grown(2))
        self._probe = view, self._board.draw(view)
        return False
