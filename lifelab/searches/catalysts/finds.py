"""What a search for catalysts has found, as the plain values that workers send and a checkpoint keeps."""

from dataclasses import dataclass
from typing import NamedTuple


class Placement(NamedTuple):
    """A catalyst: the number of its shape, and that shape's corner in the window."""

    shape: int
    x: int
    y: int


class Fate(NamedTuple):
    """What a reaction with its catalysts settles into. The two censuses together are the whole."""

    # The catalysts and the pattern's own objects that are still in their places.
    kept: dict[str, int]
    left_over: dict[str, int]
    loses_catalyst: bool
    lost_objects: int


class Find(NamedTuple):
    """A set of catalysts that works."""

    placements: tuple[Placement, ...]
    # The generation from which the last is whole.
    recovered: int
    # None if it was not seen to settle.
    fate: Fate | None


@dataclass(frozen=True)
class Findings:
    """What some shards hold: one, or all so far."""

    shards: int = 0
    finds: tuple[Find, ...] = ()
    # The sets that the filter left out because their fate is not known.
    undecided: int = 0
    # Whether there were more sets than there is room for.
    is_at_limit: bool = False
