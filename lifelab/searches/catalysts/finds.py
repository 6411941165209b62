"""What a search for catalysts has found, as the plain values that workers send and a checkpoint keeps."""

from dataclasses import dataclass
from typing import NamedTuple

from lifelab.analysis.objects.apgcodes import is_spaceship_code
from lifelab.analysis.reaction_findings import Reaction
from lifelab.core import Cell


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

    @property
    def is_clean(self) -> bool:
        """Whether all stays in its place, and nothing but ships is left over."""
        return not self.loses_catalyst and not self.lost_objects and all(map(is_spaceship_code, self.left_over))


class Find(NamedTuple):
    """A set of catalysts that recover."""

    placements: tuple[Placement, ...]
    # The generation from which the last is whole.
    recovered: int
    # None if it was not seen to settle.
    fate: Fate | None
    # Of a conduit or a reflector, what it does. Its fate is that with any active output left to run wild.
    reaction: Reaction | None = None
    # If the catalysts clash: all the still cells once they are welded, the pattern's own among them.
    weld: tuple[Cell, ...] = ()

    @property
    def works(self) -> bool:
        """Whether it is ready for another signal, once any outputs have gone."""
        return bool(self.reaction or (self.fate and self.fate.is_clean))

    @property
    def gives_signal(self) -> bool:
        if self.reaction:
            return bool(self.reaction["outputs"])
        return bool(self.fate and self.fate.is_clean and self.fate.left_over)


@dataclass(frozen=True)
class Findings:
    """What some shards hold: one, or all so far."""

    shards: int = 0
    finds: tuple[Find, ...] = ()
    # The sets that the filter left out because their fate is not known.
    undecided: int = 0
    # Whether there were more sets than there is room for.
    is_at_limit: bool = False
