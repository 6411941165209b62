"""A step of a synthesis: gliders that turn one object into another."""

from dataclasses import dataclass

from lifelab.core import Pattern

# In place of an apgcode, for a step that starts from empty space.
NOTHING = ""


@dataclass(frozen=True)
class Step:
    """Gliders that turn the object `start` into `product` and leave nothing else. Both are apgcodes in Life.

    `pattern` is the start, in any place, orientation and phase, with its `cost` gliders on their way in.
    They could have come from any distance without meeting each other or the start.
    """

    start: str
    product: str
    cost: int
    pattern: Pattern
