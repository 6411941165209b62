"""What every engine does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from os import cpu_count
from typing import Protocol

from lifelab.core.arrays import Bytes
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.geometry import Rect, Viewport
from lifelab.core.rules.rule import Rule

Stop = Callable[[], bool]


def never() -> bool:
    return False


@dataclass(frozen=True)
class EngineOptions:
    memory_budget: int = 2 * 2**30
    threads: int = field(default_factory=lambda: min(cpu_count() or 1, 8))
    # If False, the scipy engine serves until something else has loaded the kernels.
    waits_for_kernels: bool = True


class Engine(Protocol):
    """Holds a board and steps it. One thread at a time may use it."""

    @property
    def name(self) -> str:
        """The engine at work."""

    @property
    def generation(self) -> int: ...

    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Rect | None: ...

    def load(self, tree: QuadTree, rule: Rule, generation: int) -> None:
        """Replace the board. Raises PatternError, and keeps the old one, if this engine cannot run it."""

    def advance(self, generations: int, stop: Stop = never) -> None:
        """Step that far, or to some whole generation short of it once `stop` says so.

        `stop` is asked every few milliseconds. Work under way is kept for the next call.
        """

    def draw(self, view: Viewport) -> Bytes:
        """A new array that the caller may keep."""

    def snapshot(self) -> QuadTree: ...


class ReadFromSnapshot(ABC):
    """For an engine that has no quicker way to answer than from its snapshot."""

    @abstractmethod
    def snapshot(self) -> QuadTree: ...

    @property
    def population(self) -> int:
        return self.snapshot().population

    @property
    def bounds(self) -> Rect | None:
        return self.snapshot().bounds

    def draw(self, view: Viewport) -> Bytes:
        return self.snapshot().draw(view)
