"""The declarations of the tasks that find a still life, a parent or an oscillator."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

from lifelab.core import Grid, Pattern, PatternError, Rect, quoted
from lifelab.engines.kernels.modules import Kernels
from lifelab.searches.deadline import Deadline
from lifelab.searches.parameters import BoardPattern, Choice, Flag, InForm, Number, Size
from lifelab.searches.sat.symmetries import SYMMETRIES, symmetry_named
from lifelab.searches.specification import BoardInput, ChosenCells
from lifelab.searches.task import EMPTY, OneShardTask, round_about

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer
    from lifelab.searches.constraints.drawing import Drawing

Margin = Annotated[int, Number("Margin", "How far round the pattern cells may be put.", range(101))]
_GENERATIONS = Number("Generations", "How far back.", range(1, 101))
_SMALLEST = Flag("Smallest", "Go on to the one with the fewest cells.")
_KEPT = BoardPattern("Pattern", "Cells and marks to keep.", is_optional=True, in_form=InForm.NEVER)
_PERIOD = Number("Period", "1 for a still life.", range(1, 201), suggestion=3)
_SIZE = Size("Box", "The width and height that all its phases keep to.", metavar="WxH", suggestion="8x8")
_SYMMETRY = Choice("Symmetry", "About the middle of the box.", SYMMETRIES, symmetry_named)
_LEAST_CELLS = Number("Least cells", "The fewest live cells that it may start with.", range(10_001))


@dataclass(frozen=True)
class StillLifeTask(OneShardTask):
    """A task that adds cells to a drawing until it is stable."""

    finds_objects = True
    starts_from_menu = True

    margin: Margin = 5

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        return super().fits(chosen) and not chosen.is_ship

    def given_board(self, board: BoardInput) -> Self:
        from lifelab.searches.constraints.drawing import envelope_of, runs_into_its_envelope

        task = super().given_board(board)
        if not board.area:
            return task
        outside = round_about(board.pattern, board.area)
        if not runs_into_its_envelope(outside):
            return task
        # Within a conduit the envelope is the signal's path, which new cells must keep clear of.
        path = envelope_of(outside) | envelope_of(task.pattern)
        return replace(task, pattern=task.pattern.without_envelope(), surroundings=outside.alive | path)

    def drawing(self) -> "Drawing":
        from lifelab.searches.constraints.drawing import Drawing

        return Drawing.of(self.pattern, self.margin, self.surroundings)


@dataclass(frozen=True)
class Complete(StillLifeTask):
    """Find the fewest cells that make a drawing into a still life."""

    name = "complete"
    title = "Complete a still life"
    question = "Draw part of a still life, and get the fewest cells to steady it."
    menu_title = "Complete a Still Life"
    words = "stabilise, make it stable"
    blurb = "Add the fewest cells that make your drawing stable."
    picture = ("oo..", "o.o.", "..o.", "..++")
    key = "U"

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        return super().fits(chosen) and chosen.period != 1

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.sat.still_lifes import completions

        return completions(self.drawing(), self.alternatives, deadline)


@dataclass(frozen=True)
class Parent(OneShardTask):
    """Find a pattern that turns into this one, or prove that there is none."""

    name = "parent"
    title = "Find a parent"
    question = "Get a pattern that turns into this one, or the proof that there is none."
    menu_title = "Find a Parent"
    words = "predecessor, Garden of Eden, run in reverse"
    blurb = "Go back in time: find what turns into this."
    picture = (".+.....", ".+..ooo", ".+.....")
    starts_from_menu = True
    extra_keys = ("orphan",)

    generations: Annotated[int, _GENERATIONS] = 1
    margin: Margin = 3
    smallest: Annotated[bool, _SMALLEST] = False

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.sat.parents import ParentSearch

        search = ParentSearch(self.pattern, self.margin, self.surroundings, self.generations)
        return search.answers(self.alternatives if self.smallest else None, deadline)


@dataclass(frozen=True)
class Periodic(OneShardTask):
    """Search a box for an oscillator or a still life."""

    name = "periodic"
    title = "Find an oscillator"
    question = "Search a box for an oscillator. With a selection, that is the box, and its cells and marks stay."
    menu_title = "Find an Oscillator"
    words = "oscillator search"
    blurb = "Search a box for one of the period that you give."
    picture = ("..+...", "..+.+.", "+.....", "....++", ".+.+..", "...+..")
    kernels = (Kernels.BACKTRACKING,)
    finds_objects = True

    pattern: Annotated[Pattern, _KEPT] = EMPTY
    _: KW_ONLY
    period: Annotated[int, _PERIOD]
    size: Annotated[str, _SIZE]
    symmetry: Annotated[str, _SYMMETRY] = "none"
    cells: Annotated[int, _LEAST_CELLS] = 0
    # The box on the board, if it is not to be centred on the pattern.
    box: Rect | None = None

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        return super().fits(chosen) and not chosen.is_ship

    @property
    def has_place(self) -> bool:
        return super().has_place or self.box is not None

    def given_board(self, board: BoardInput) -> Self:
        if not board.area:
            return replace(self, pattern=Pattern(rule=board.pattern.rule))
        return replace(super().given_board(board), box=board.area.box)

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.constraints.drawing import Drawing
        from lifelab.searches.sat.oscillators import OscillatorSearch

        symmetry = symmetry_named(self.symmetry)
        if self.period < 1 or self.cells < 0:
            raise PatternError("the period is 1 or more, and the least number of cells 0 or more")
        drawing = Drawing.in_box(self.pattern, self.box or self._centred_box(), self.surroundings, self.period)
        return OscillatorSearch(drawing, self.period, symmetry, self.cells).answers(deadline)

    def _centred_box(self) -> Rect:
        if not (match := re.fullmatch(r"\s*([1-9]\d{0,8})\s*[x×X]\s*([1-9]\d{0,8})\s*", self.size)):
            raise PatternError(f"{quoted(self.size)} is not a size such as 8x8")
        width, height = int(match[1]), int(match[2])
        board = self.pattern.board
        grid = self.pattern.rule.grid
        if not (drawn := board.bounds):
            return _moved_onto_grid(Rect.centred(width, height), grid)
        if drawn.width > width or drawn.height > height:
            # Boundary cells act from outside the box too.
            painted = (board.occupied - board.boundary).bounds
            if painted and (painted.width > width or painted.height > height):
                raise PatternError(f"the painted cells, {painted.width:,} × {painted.height:,}, do not fit in that box")
            drawn = painted or drawn
        box = Rect(drawn.x - (width - drawn.width) // 2, drawn.y - (height - drawn.height) // 2, width, height)
        return _moved_onto_grid(box, grid)


def _moved_onto_grid(box: Rect, grid: Grid) -> Rect:
    """The nearest box of that size on the grid; along a side that is too short for it, all of that side."""
    limits = grid.limits(box)
    width = min(box.width, limits.width)
    height = min(box.height, limits.height)
    x = min(max(box.x, limits.x), limits.right - width)
    y = min(max(box.y, limits.y), limits.bottom - height)
    return Rect(x, y, width, height)
