"""Running a reaction among still lifes that clash, as if they were welded already.

The cells that the clash would change are *held*: they keep their states, whatever lies round them. A weld must then
make the rule do what the holding did.
"""

from lifelab.analysis.reactions.arena import Arena
from lifelab.core import Ints, Rect, Rule


class HoldingArena(Arena):
    """An arena in which some cells are held."""

    def __init__(self, area: Rect, rule: Rule, held: Ints) -> None:
        super().__init__(area, rule)
        self._held = self.bits_of(held)

    def step(self, bits: int) -> int:
        return (super().step(bits) & ~self._held) | (bits & self._held)
