"""What every engine does."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from os import cpu_count

from lifelab.core import Board, Bytes, Rect, Rule, Viewport
from lifelab.core.errors import PatternError

Stop = Callable[[], bool]


class OutOfRoom(PatternError):
    """An engine cannot hold the board within its memory budget. It still has the last whole generation."""


def never() -> bool:
    return False


@dataclass(frozen=True)
class EngineOptions:
    """The memory and threads that an engine may use, and whether it waits for the compiled kernels."""

    memory_budget: int = 2 * 2**30
    threads: int = field(default_factory=lambda: min(cpu_count() or 1, 8))
    # If False, an engine without kernels serves until something else has loaded the kernels.
    waits_for_kernels: bool = True


class Engine(ABC):
    """Holds a board and steps it, for one thread at a time. Unless it has a quicker way, it answers by `snapshot`."""

    name: str
    generation: int

    def __init__(self, options: EngineOptions) -> None:
        self._options = options

    @abstractmethod
    def load(self, board: Board, rule: Rule, generation: int) -> None:
        """Replace the board. Raises PatternError, and keeps the old one, if this engine cannot run it."""

    @abstractmethod
    def advance(self, generations: int, stop: Stop = never) -> None:
        """Step that far, or to some whole generation short of it once `stop` says so.

        `stop` is asked every few milliseconds. Work under way is kept for the next call.
        """

    def step_counting_births(self) -> int:
        """Step one generation, and give the number of cells born."""
        before = self.snapshot().alive
        self.advance(1)
        return (self.snapshot().alive - before).population

    @abstractmethod
    def snapshot(self) -> Board: ...

    @property
    def population(self) -> int:
        return self.snapshot().alive.population

    @property
    def size_in_blocks(self) -> int:
        """Roughly how many blocks a snapshot has, and so what it costs."""
        return self.snapshot().occupied.block_count

    @property
    def scores(self) -> tuple[int, ...]:
        """The number of cells in each state, if the states compete."""
        return self.snapshot().scores

    @property
    def bounds(self) -> Rect | None:
        return self.snapshot().alive.bounds

    def draw(self, view: Viewport) -> Bytes:
        """The live cells as a new array, which the caller may keep."""
        return self.snapshot().alive.draw(view)
