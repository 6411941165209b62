"""A pattern in hand, not yet placed. Its cells are worked out by whichever worker needs them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.shape import Shape, fits
from lifelab.analysis.objects.trace import Trace
from lifelab.core.cells.board import Species
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.pattern import Pattern
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.rule import Rule
from lifelab.editor.strokes import Cell
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions

_LONGEST_PERIOD = 600


class Pose(NamedTuple):
    """Mirrored left to right or not, and then turned clockwise by so many quarters."""

    is_mirrored: bool = False
    quarters: int = 0

    def then(self, turn: str) -> Pose:
        """Followed by a flip (`x`, `y`) or a rotation (`>`, `<`)."""
        if turn in "<>":
            return Pose(self.is_mirrored, (self.quarters + (1 if turn == ">" else -1)) % 4)
        return Pose(not self.is_mirrored, ((2 if turn == "y" else 0) - self.quarters) % 4)


@dataclass(frozen=True, eq=False)
class _Source:
    pattern: Pattern
    rule: Rule

    @cached_property
    def period(self) -> int | None:
        bounds = self.pattern.bounds
        if not bounds or not fits(bounds.width, bounds.height):
            return None
        trace = Trace(Shape.from_array(self.pattern.tree.window(bounds)), self.rule)
        trace.extend(_LONGEST_PERIOD, 64, Budget())
        return trace.length if trace.repeat == 0 else None


@dataclass(frozen=True, eq=False)
class Ghost:
    source: _Source
    pose: Pose = Pose()  # noqa: RUF009 - a tuple
    phase: int = 0
    # Among species; None keeps the colours that it came with.
    colour: int | None = None

    @classmethod
    def of(cls, pattern: Pattern, rule: Rule, pose: Pose, colour: int = 0) -> Ghost:
        """`rule` is the board's, under which the phases are taken. `colour` is for a pattern that has none."""
        return cls(_Source(pattern, rule.on(Grid())), pose, colour=None if pattern.rule.species else colour)

    @property
    def name(self) -> str:
        return self.source.pattern.name or "pattern"

    @property
    def period(self) -> int | None:
        return self.source.period

    def turned(self, turn: str) -> Ghost:
        return replace(self, pose=self.pose.then(turn))

    def painted(self, colour: int) -> Ghost:
        return replace(self, colour=colour)

    def stepped(self, generations: int) -> Ghost:
        """Something periodic goes round its phases; anything else cannot go back past its start."""
        phase = self.phase + generations
        return replace(self, phase=phase % self.period if self.period else max(0, phase))

    @cached_property
    def tree(self) -> QuadTree:
        """With the middle of its first phase at (0, 0)."""
        tree = self.source.pattern.tree
        x, y = tree.bounds.centre if tree.bounds else (0, 0)
        tree = tree.shifted(-x, -y)
        tree = (tree.flipped_x() if self.pose.is_mirrored else tree).turned(self.pose.quarters)
        if self.colour is not None:
            tree = Species.painted(tree, self.colour)
        engine = AutoEngine(options=EngineOptions(waits_for_kernels=tree.population > 10**6))
        engine.load(tree, self.source.rule, 0)
        engine.advance(self.phase % self.period if self.period else self.phase)
        return engine.snapshot()

    def at(self, cell: Cell) -> QuadTree:
        return self.tree.shifted(*cell)
