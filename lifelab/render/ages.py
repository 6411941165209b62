"""How long each cell near the view has lived, or how long ago it died."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from lifelab.core import Bytes, Rect, Viewport

# A cell's state is 0 if it has never been seen alive, its age from 1 up, or DEAD plus the time since it died.
OLDEST = 127
DEAD = 128
_LEAST_SIDE = 400

Draw = Callable[[Viewport], Bytes]


class Ages:
    """Watches a window somewhat larger than the view. Cells first seen alive are taken to be old."""

    def __init__(self) -> None:
        self._window = Viewport(0, 0, 0, 0)
        self._states: Bytes = np.zeros((0, 0), np.uint8)

    def forget(self) -> None:
        self._window = Viewport(0, 0, 0, 0)

    def observe(self, draw: Draw, view: Viewport, generations: int, first_age: int = OLDEST) -> None:
        """Take in a board that is so many generations later than the last one; 0 after an edit."""
        wanted = Rect(*view[:4])
        if view.shrink != self._window.shrink or wanted.overlap(Rect(*self._window[:4])) != wanted:
            self._move_to(view, draw, first_age)
        alive = draw(self._window) != 0
        self._states = _transitions(min(generations, OLDEST)).take(self._states + (alive.astype(np.uint16) << 8))

    def _move_to(self, view: Viewport, draw: Draw, first_age: int) -> None:
        across, down = (max(16, (_LEAST_SIDE - side) // 2) for side in (view.width, view.height))
        window = Viewport(view.x - across, view.y - down, view.width + 2 * across, view.height + 2 * down, view.shrink)
        states = (draw(window) != 0) * np.uint8(max(1, min(first_age, OLDEST)))
        kept = Rect(*window[:4]).overlap(Rect(*self._window[:4]))
        if kept and window.shrink == self._window.shrink:
            part_of(states, window, kept)[:] = part_of(self._states, self._window, kept)
        self._window = window
        self._states = states

    def states(self, view: Viewport) -> Bytes:
        """A copy, for the view last observed."""
        return part_of(self._states, self._window, Rect(*view[:4])).copy()


def part_of(states: Bytes, window: Viewport, area: Rect) -> Bytes:
    area = area.shifted(-window.x, -window.y)
    return states[area.y : area.bottom, area.x : area.right]


@lru_cache(maxsize=OLDEST + 1)
def _transitions(generations: int) -> Bytes:
    """The next state, indexed by the state plus 256 if the cell now lives."""
    state = np.arange(256)
    was_alive = (state > 0) & (state < DEAD)
    # A cell that an edit removed did not die.
    died = DEAD + 1 if generations else 0
    if_dead = np.where(was_alive, died, np.where(state, np.minimum(state + generations, 255), 0))
    if_alive = np.where(was_alive, np.minimum(state + generations, OLDEST), 1)
    return np.concatenate([if_dead, if_alive]).astype(np.uint8)
