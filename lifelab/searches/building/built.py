"""A pattern of the period that was ordered."""

from typing import NamedTuple

from lifelab.core import Pattern, Rect

BUILT = "built"


class Built(NamedTuple):
    """The engine has confirmed it."""

    pattern: Pattern
    # The names of its parts. A pattern that was taken whole has only its own.
    parts: tuple[str, ...]
    # Where it comes from, as in "from the library"; or BUILT.
    source: str
    # All that a gun covers, but for the gliders that it has sent out.
    box: Rect | None = None
    # If it is longer than that of its stream: the period of a gun's own mechanism.
    true_period: int | None = None

    @property
    def size(self) -> int:
        """Guns are ranked by the area of their box, and oscillators by their cells."""
        return self.box.area if self.box else self.pattern.population
