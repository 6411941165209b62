"""An answer shown in its place on the board, for the user to accept."""

from dataclasses import dataclass, field

from lifelab.core import Pattern, QuadTree


@dataclass(frozen=True, eq=False)
class Proposal:
    """`label` is that of the undo step. `others` are the cells of alternatives, and `conflict` those to blame."""

    label: str
    caption: str
    added: QuadTree = field(default_factory=QuadTree)
    removed: QuadTree = field(default_factory=QuadTree)
    others: QuadTree = field(default_factory=QuadTree)
    conflict: QuadTree = field(default_factory=QuadTree)
    # Whether it came unasked, and is shown faintly.
    is_suggestion: bool = False

    @property
    def changes(self) -> bool:
        return bool(self.added or self.removed)

    def applied_to(self, pattern: Pattern) -> Pattern:
        return pattern.with_cells((pattern.board - self.removed) | self.added)
