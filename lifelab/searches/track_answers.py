"""The answers of the tasks that build from parts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lifelab.core import Rect
from lifelab.searches.answer import Answer, Solution


@dataclass(frozen=True, eq=False)
class TrackSolution(Solution):
    # The names of its parts, in the order in which a signal meets them. Eaters come last.
    parts: tuple[str, ...] = ()
    # Of a route: when the signal stands at the goal, and how soon another can follow it.
    generation: int | None = None
    repeat_time: int | None = None
    # What alternatives are ranked by: the box of a gun, and the cells of anything else.
    size: int = 0


@dataclass(frozen=True, eq=False)
class TrackAnswer(Answer):
    # If no route arrives in the wanted generation: the earliest in which one was found to.
    earliest: int | None = None

    @property
    def _best(self) -> TrackSolution | None:
        return next((each for each in self.solutions if isinstance(each, TrackSolution)), None)

    @property
    def parts(self) -> list[str] | None:
        return list(self._best.parts) if self._best else None

    @property
    def generation(self) -> int | None:
        return self._best.generation if self._best else self.earliest

    @property
    def repeat_time(self) -> int | None:
        return self._best.repeat_time if self._best else None

    @property
    def bounds(self) -> Rect | None:
        return self.pattern.bounds if self.pattern else None


def parts_in_words(names: Iterable[str]) -> str:
    """Such as "Syringe, NW31, Snark ×2"."""
    return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in Counter(names).items())
