"""The stages of a search for catalysts. Each tries the sets of one size, and the small ones try every set."""

import math
from enum import Enum, auto
from typing import NamedTuple

# Sets of up to this size are all tried. So are larger ones, if there are at most so many, which takes under a minute.
_ALWAYS_COMPLETE_SIZE = 2
_MAX_SETS_TRIED_IN_FULL = 1_000_000_000
# The share of a catalyst's recoveries that a pruned stage allows for: in a set of three, and in any other.
_SHARE_FOR_THREE = 1.0
_USUAL_SHARE = 0.95


class Method(Enum):
    EVERY_SET = auto()
    # Only sets whose catalysts are touched and damaged in their usual ways, and last.
    PRUNED = auto()
    # As pruned, but only the sets in which catalysts clash.
    WELDS = auto()


class Stage(NamedTuple):
    set_size: int
    method: Method

    @property
    def share(self) -> float:
        return _SHARE_FOR_THREE if self == (3, Method.PRUNED) else _USUAL_SHARE


def stages_for(max_size: int, place_count: int, least_welded_size: int | None) -> list[Stage]:
    """`place_count` is the number of places for a first catalyst."""
    stages = []
    for size in range(1, max_size + 1):
        # The welds of a size are one long shard, so they come first and the others run beside them.
        if least_welded_size and size >= least_welded_size:
            stages.append(Stage(size, Method.WELDS))
        is_small = size <= _ALWAYS_COMPLETE_SIZE or math.comb(place_count, size) <= _MAX_SETS_TRIED_IN_FULL
        stages.append(Stage(size, Method.EVERY_SET if is_small else Method.PRUNED))
    return stages
