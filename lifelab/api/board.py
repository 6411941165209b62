"""`board`: the open document, as a script sees it. It works on a copy, with the edits that the menus use."""

import math
import os
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from lifelab.analysis.matching.matches import Match
from lifelab.analysis.objects.cycle import with_neighbours
from lifelab.api.arguments import Source, check_choice, check_texts, given, whole
from lifelab.api.matching import replacement
from lifelab.core import FLIP_X, FLIP_Y, TURNS, Area, Cell, Pattern, PatternError, QuadTree, Rect
from lifelab.core.cells.region import area_of
from lifelab.editor import edits
from lifelab.editor.commands.edit import rule_for_board
from lifelab.editor.scripting.messages import BoardState
from lifelab.editor.selection import FloatingSelection
from lifelab.editor.view.camera import Camera

# The edits between a script's steps that are kept for the window's timeline.
_MAX_STAGES = 200
_MAX_NEW_TABS = 30
Part = tuple[int, int, int, int] | Pattern | Match | Iterable[Pattern | Match]


def _area_of(part: Any) -> Area | None:
    """The area of a rectangle, or that of some patterns or matches with the cells round them."""
    is_several = isinstance(part, Iterable) and not isinstance(part, Pattern | Match)
    things = list(part) if is_several else [part]
    if all(isinstance(each, Pattern | Match) for each in things):
        patterns = [each.pattern if isinstance(each, Match) else each for each in things]
        if not (box := Rect.around(each.bounds for each in patterns)):
            return None
        cells = np.concatenate([each.alive.shifted(-box.x, -box.y).cells() for each in patterns])
        return area_of(QuadTree.from_cells(with_neighbours(cells)).shifted(box.x, box.y))
    if len(things) != 4 or not all(hasattr(each, "__index__") for each in things):
        raise TypeError("an area is (x, y, width, height), a pattern, a match, or a list of patterns or matches")
    x, y, width, height = things
    return Rect(whole("x", x), whole("y", y), whole("width", width, 1), whole("height", height, 1))


class BoardCamera:
    """What the window shows of the board."""

    __slots__ = ("_board", "_camera")

    def __init__(self, board: "ScriptBoard", camera: Camera) -> None:
        self._board, self._camera = board, camera

    def __repr__(self) -> str:
        return f"<Camera on {self.centre}, at {self.zoom:g} pixels a cell>"

    @property
    def area(self) -> Rect:
        """(x, y, width, height) of the cells in view."""
        return self._camera.whole_cells

    @property
    def centre(self) -> Cell:
        """The cell in the middle of the view."""
        return self._camera.centre_cell

    @centre.setter
    def centre(self, cell: Cell) -> None:
        x, y = cell
        self._camera = self._camera.centred_on(Rect(whole("x", x), whole("y", y), 1, 1))

    @property
    def zoom(self) -> float:
        """Pixels to a cell. It is set to the nearest that the window has."""
        return float(self._camera.scale)

    @zoom.setter
    def zoom(self, pixels: float) -> None:
        if not 0 < pixels < math.inf:
            raise ValueError(f"zoom is a number of pixels above 0, not {pixels}")
        camera = self._camera
        far = camera.zoomed(min(0, math.floor(math.log2(pixels))) - camera.level)
        self._camera = min(map(far.zoomed, range(20)), key=lambda each: abs(each.scale - Fraction(pixels)))

    def fit(self, part: Part | None = None) -> None:
        """Show all of the pattern, or of anything that can be selected."""
        area = self._board.pattern.board.extent if part is None else _area_of(part)
        self._camera = self._camera.fitted(area.box if area else None)


class ScriptBoard:
    """The open document. What a script does to it takes effect when the script ends, as one undo step."""

    __slots__ = ("_first", "_floating", "_opened", "_pattern", "_restarts", "_run_to", "_stages", "_view")

    def __init__(self, state: BoardState) -> None:
        self._take(state)

    def _take(self, state: BoardState) -> None:
        self._first = self._run_to = self._pattern = state.stages[-1]
        self._stages: list[Pattern] = []
        self._opened: list[Pattern] = []
        self._restarts = False
        self._floating = FloatingSelection(state.selection) if state.selection else None
        self._view = BoardCamera(self, state.camera)

    def _state(self) -> BoardState:
        stages = () if self._pattern is self._first and not self._restarts else (*self._stages, self._pattern)
        return BoardState(stages, self._area, self._view._camera, tuple(self._opened), self._restarts)

    def __repr__(self) -> str:
        return f"<Board: {self._pattern.population} cells, {self.rule}, generation {self.generation}>"

    @property
    def pattern(self) -> Pattern:
        """All that is on the board. Setting one of another generation begins a new timeline."""
        return self._pattern

    @pattern.setter
    def pattern(self, pattern: Source) -> None:
        pattern = given(pattern, "board.pattern")
        if pattern.generation != self.generation:
            self._stages = []
            self._restarts = True
        self._pattern = pattern

    @property
    def camera(self) -> BoardCamera:
        return self._view

    @property
    def generation(self) -> int:
        return self._pattern.generation

    @property
    def rule(self) -> str:
        """The rule with its grid. A rule that is set without a grid keeps the board's."""
        return str(self._pattern.rule)

    @rule.setter
    def rule(self, text: str) -> None:
        check_texts(rule=text)
        rule, adds_marks = rule_for_board(text, self._pattern.rule)
        after = edits.change_rule(rule, None, adds_marks)(self._pattern)
        if lost := self._pattern.population - after.population:
            raise PatternError(f"{lost:,} of the live cells would be cut off by {rule.grid.describe()}")
        self._pattern = after

    @property
    def marks(self) -> dict[int, int] | None:
        """The cells in each state, if marks are on. True or False turns them on or off."""
        return self._pattern.marks

    @marks.setter
    def marks(self, on: bool) -> None:
        self._pattern = self._pattern.with_marks(bool(on))

    @property
    def _area(self) -> Area | None:
        return self._floating.area if self._floating else None

    @property
    def _selected(self) -> FloatingSelection:
        if not self._floating:
            raise PatternError("nothing is selected")
        return self._floating

    @property
    def selection(self) -> Rect | None:
        """(x, y, width, height) of the selection, or None. It can be set to None, or to what `select` takes."""
        return self._area.box if self._area else None

    @selection.setter
    def selection(self, part: Part | None) -> None:
        area = None if part is None else _area_of(part)
        self._floating = FloatingSelection(area) if area else None

    @property
    def selected(self) -> Pattern:
        """The selected cells in their place; an empty pattern if nothing is selected."""
        cells = self._floating.split(self._pattern)[1] if self._floating else QuadTree()
        return Pattern(edits.onto_grid(self._pattern, cells), self._pattern.rule, self.generation)

    def select(self, *part: Any) -> None:
        """Select x, y, width, height; or a pattern, a match, or a list of either."""
        self.selection = part[0] if len(part) == 1 else part

    def select_all(self) -> None:
        self.selection = self._pattern.board.extent

    def place(self, pattern: Source, x: int | None = None, y: int | None = None, mode: str = "or") -> None:
        """Paste a pattern with the corner of its box at (x, y), or else where it lies. Modes: or, xor, copy, and."""
        check_choice("mode", mode, edits.PASTE_MODES)
        cells = given(pattern, "place").board
        if x is not None or y is not None:
            cells = cells.moved_to(whole("x", x), whole("y", y))
        self._pattern = edits.paste(cells, mode)(self._pattern)

    def draw(self, cells: Pattern | Iterable[Cell], state: int = 1) -> None:
        """Put the cells of a pattern or of a list in that state; 0 erases them."""
        board = self._pattern.board
        if whole("state", state, 0) > len(board.states.names):
            raise ValueError(f"a state of this board is from 0 to {len(board.states.names)}, not {state}")
        tree = edits.onto_grid(self._pattern, (cells if isinstance(cells, Pattern) else Pattern(cells)).alive).alive
        self._pattern = self._pattern.with_cells(
            board | tree if board.photo and state else board.repainted(tree, state)
        )

    def erase(self, cells: Pattern | Iterable[Cell]) -> None:
        self.draw(cells, 0)

    def mark(self, cells: Pattern | Iterable[Cell] | None = None, state: int | None = None) -> None:
        """Mark those cells, or the live ones of the selection, as `Pattern.mark` does."""
        if cells is None:
            cells = Pattern(self._selected.split(self._pattern)[1].alive)
        self._pattern = self._pattern.mark(cells, state)

    def clear(self) -> None:
        """Empty the board, and go back to generation 0."""
        self.pattern = edits.clear_all(self._pattern)

    def clear_inside(self) -> None:
        self._pattern = self._selected.cleared(True, self._pattern)

    def clear_outside(self) -> None:
        self._pattern = self._selected.cleared(False, self._pattern)

    def advance_inside(self, generations: int = 1) -> None:
        for _ in range(whole("generations", generations, 0)):
            self._pattern = self._selected.advanced(True, self._pattern)

    def advance_outside(self, generations: int = 1) -> None:
        for _ in range(whole("generations", generations, 0)):
            self._pattern = self._selected.advanced(False, self._pattern)

    def move(self, dx: int, dy: int) -> None:
        """Move the selection."""
        self._pattern = self._selected.moved(whole("dx", dx), whole("dy", dy), self._pattern)

    def move_ships(self, generations: int) -> None:
        """Move the selected ships along their lanes; back, for a negative number."""
        self._pattern = self._selected.retimed(whole("generations", generations), self._pattern)

    def rotate(self, degrees: int = 90) -> None:
        """Turn the selection clockwise about its middle."""
        if whole("degrees", degrees) % 90:
            raise ValueError(f"a selection turns by multiples of 90 degrees, not by {degrees}")
        self._pattern = self._selected.turned(TURNS[degrees // 90 % 4], self._pattern)

    def flip(self, axis: str = "x") -> None:
        """Mirror the selection: "x" swaps left and right, "y" top and bottom."""
        check_choice("axis", axis, "xy")
        self._pattern = self._selected.turned(FLIP_X if axis == "x" else FLIP_Y, self._pattern)

    def random_fill(self, percent: float = 30, seed: int | None = None) -> None:
        """Fill the selection, else a bounded board, else the view, with a random soup."""
        if not 0 <= percent <= 100:
            raise ValueError(f"percent is from 0 to 100, not {percent}")
        area = self._area or self._pattern.rule.grid.limits(self.camera.area)
        self._pattern = edits.random_fill(area, percent / 100, seed=seed)(self._pattern)

    def step(self, generations: int = 1) -> None:
        """Run the board on."""
        later = self._pattern.advance(whole("generations", generations, 0))
        if self._pattern is not self._run_to and len(self._stages) < _MAX_STAGES:
            self._stages.append(self._pattern)
        self._pattern = self._run_to = later

    def find(self, needle: Source | None = None, *, exact: bool = False) -> list[Match]:
        """The copies of a pattern, or of the selection."""
        if needle is None:
            needle = replace(self._pattern, board=self._selected.split(self._pattern)[1])
        return self._pattern.find(needle, exact=exact)

    def replace(self, old: Source, new: Source, *, align: bool = True, exact: bool = False) -> int:
        """The number replaced."""
        self._pattern, count, _ = replacement(old, new, self._pattern, align, exact)
        return count

    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Write a copy at once, as `Pattern.save` does."""
        self._pattern.save(path, **options)

    def open(self, pattern: Source) -> None:
        """Give a pattern a new tab, once the script has ended."""
        if len(self._opened) == _MAX_NEW_TABS:
            raise PatternError(f"a script has a limit of {_MAX_NEW_TABS} new tabs")
        self._opened.append(given(pattern, "open"))
