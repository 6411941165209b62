"""Two patterns run by one clock, and the cells in which they differ."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from lifelab.analysis.alignment import best_alignment
from lifelab.core import TWO_STATES, Board, Pattern, Progress, QuadTree, StateSet, counted
from lifelab.core.backend import ShownInNotebook
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced

DIFFERENCES = StateSet(
    ("only in the first", "only in the second", "in both", "in different states"),
    colours=(("#d9480f", "#1c6fd6", "#a9a9ba", "#9c36b5"), ("#ff8a4c", "#5aa9ff", "#5f5f78", "#e599f7")),
)


@dataclass(frozen=True)
class Comparison(ShownInNotebook):
    """`generation` counts from the start of the comparison, whatever the patterns' own generations are."""

    first: Pattern
    second: Pattern
    generation: int = 0

    def advanced(
        self, generations: int, options: EngineOptions | None = None, progress: Progress | None = None
    ) -> Comparison:
        first, second = (advanced(each, generations, options, progress) for each in (self.first, self.second))
        return Comparison(first, second, self.generation + generations)

    @cached_property
    def overlay(self) -> Board:
        """A board of `DIFFERENCES`. States are compared if both rules have the same ones; marks never are."""
        first = self.first.alive
        second = self.second.alive
        changed = QuadTree()
        if self.first.rule.states == self.second.rule.states != TWO_STATES:
            changed = self.first.board.toggled(self.second.board).alive & first & second
        # The three planes are the bits of a state of `DIFFERENCES`, so a cell that is in both is in state 3.
        return Board((first - changed, second - changed, changed), DIFFERENCES)

    @property
    def only_first(self) -> int:
        return self.overlay.counts[0]

    @property
    def only_second(self) -> int:
        return self.overlay.counts[1]

    @property
    def both(self) -> int:
        return self.overlay.counts[2]

    @property
    def changed(self) -> int:
        """The cells that both have, in different states. They do not count among `both`."""
        return self.overlay.counts[3]

    @property
    def same(self) -> bool:
        return not (self.only_first or self.only_second or self.changed)

    def as_dict(self) -> dict[str, int]:
        """The keys and values that `lifelab compare --json` prints."""
        return {
            key: getattr(self, key) for key in ("same", "both", "only_first", "only_second", "changed", "generation")
        }

    def __str__(self) -> str:
        if self.same:
            return f"The same {counted(self.both, 'cell')}"
        phrases = [f"{counted(self.both, 'cell')} in both"]
        if self.changed:
            phrases.append(f"{self.changed:,} in different states")
        phrases += [f"{self.only_first:,} only in the first", f"{self.only_second:,} only in the second"]
        return ", ".join(phrases)


def aligned(first: Pattern, second: Pattern, progress: Progress) -> Pattern:
    """The second pattern, turned and moved to share the most cells with the first. One on a bounded grid stays."""
    if second.rule.grid.is_bounded:
        return second
    _, orientation, move = best_alignment(first.alive, second.alive, second.rule.orientations, progress)
    return second.with_cells(second.board.oriented(orientation).shifted(*move))
