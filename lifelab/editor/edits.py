"""The edits, each as a function from the pattern before to the pattern after."""

import operator
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from lifelab.core import (
    IDENTITY,
    Area,
    Board,
    Cell,
    Cells,
    Note,
    Orientation,
    Pattern,
    PatternError,
    Photo,
    QuadTree,
    Rect,
    Rule,
    StateSet,
    Treatment,
    short_number,
)
from lifelab.core.cells import marks
from lifelab.core.limits import MAX_LISTED_CELLS
from lifelab.editor.history.document import Change, Description, Document
from lifelab.formats.viewer_script import notes_in

Combine = Callable[[Board, Board], Board]
STROKES: dict[str, Combine] = {"toggle": operator.xor, "draw": operator.or_, "erase": operator.sub}
PASTE_MODES = {
    "or": "adds to what is there",
    "xor": "toggles what is there",
    "copy": "replaces what is there",
    "and": "keeps only where both are alive",
}


def stroke(cells: Collection[Cell], mode: str, state: int = 1) -> Change:
    """Paint, erase or toggle cells. Among several states, toggling erases that one and paints over the others."""

    def change(pattern: Pattern) -> Pattern:
        board, brush = pattern.board, pattern.on_grid(QuadTree.from_cells(cells))
        if board.is_plain or board.photo or mode == "erase":
            return pattern.with_cells(STROKES[mode](board, brush))
        own = min(state, len(board.states.names))
        painted = board.repainted(brush.alive, own)
        return pattern.with_cells(painted - (brush.alive & board.cells_in(own)) if mode == "toggle" else painted)

    return change


def onto_grid(pattern: Pattern, cells: Cells) -> Board:
    """Cells to be placed: wrapped round a torus, and refused if they would fall off any other grid."""
    board, grid = Board.of(cells), pattern.rule.grid
    if not board.bounds or grid.holds(board.bounds):
        return board
    x, y = board.bounds[:2]
    at_corner = board.moved_to(*grid.corner)
    if not grid.holds(at_corner.bounds):
        raise PatternError(f"it is larger than the board, {grid.describe()}")
    if not grid.is_plain_torus:
        raise PatternError("part of it would lie off the board")
    return pattern.with_cells(at_corner).shift(x - grid.corner[0], y - grid.corner[1]).board


def paste(pasted: Cells, mode: str = "or") -> Change:
    """The edit that lays cells on the board in one of `PASTE_MODES`."""

    def change(pattern: Pattern) -> Pattern:
        board, cells = pattern.board, onto_grid(pattern, pasted)
        cells = cells.with_notes(()) if board.photo else cells
        if mode in ("or", "xor") or not pasted.bounds:
            return pattern.with_cells(board ^ cells if mode == "xor" else board | cells)
        around = board - onto_grid(pattern, QuadTree.filled(pasted.bounds))
        return pattern.with_cells(around | (cells if mode == "copy" else board & cells))

    return change


def clear_all(pattern: Pattern) -> Pattern:
    """A picture stays, and so does the switch for marks."""
    return Pattern(pattern.board.with_notes(()) & QuadTree(), pattern.rule)


def random_fill(
    area: Area, density: float, moves: tuple[Orientation, ...] = (IDENTITY,), seed: int | None = None
) -> Change:
    """The edit that fills an area with a random soup, which has the symmetry of `moves`."""

    def change(pattern: Pattern) -> Pattern:
        room = pattern.rule.grid.limits(area.box).overlap(area.box)
        if not room:
            raise PatternError("the area to fill lies off the board")
        if room.area > 2 * MAX_LISTED_CELLS:
            raise PatternError(
                f"{short_number(room.width)} × {short_number(room.height)} is past the limit of "
                f"{2 * MAX_LISTED_CELLS:,} cells for a soup; zoom in or select an area"
            )
        soup = _soup(room, density, moves, pattern.rule.states, np.random.default_rng(seed))
        return pattern.with_cells(pattern.board.outside(area).with_notes(pattern.board.notes) | soup.inside(area))

    return change


def _soup(
    area: Rect, density: float, moves: tuple[Orientation, ...], states: StateSet, random: np.random.Generator
) -> Board:
    if any(way.transposes for way in moves):
        side = min(area.width, area.height)
        area = Rect(area.x + (area.width - side) // 2, area.y + (area.height - side) // 2, side, side)
    noise = random.integers(0, 1 << 16, (area.height, area.width), np.uint16)
    # The sum over a cell's images is the same for each of them and, as it wraps round, still uniform.
    total = np.zeros_like(noise)
    for way in moves:
        total += way.of_array(noise)
    cells = (total % (1 if states.fades else len(states.names)) + 1) * (total < density * (1 << 16))
    return Board(tuple(QuadTree.from_array(cells >> bit & 1, *area[:2]) for bit in range(states.plane_count)), states)


def change_rule(rule: Rule, keep: Rect | None = None, adds_marks: bool = False) -> Change:
    """The edit that changes the rule. `keep` becomes the board; without it, cells move only if they must."""

    def change(pattern: Pattern) -> Pattern:
        board, grid = pattern.board, rule.grid
        board = marks.with_marks(board) if adds_marks and not pattern.photo else board
        if pattern.photo and rule != pattern.rule:
            raise PatternError("a picture always runs Life on a torus of its own size; turn it into a pattern first")
        if rule.grid_fault:
            raise PatternError(rule.grid_fault)
        if keep:
            board = board.shifted(grid.corner[0] - keep.x, grid.corner[1] - keep.y)
        elif pattern.bounds and not grid.holds(pattern.bounds):
            x, y = pattern.bounds.centre
            board = board.shifted(-x if grid.width else 0, -y if grid.height else 0)
        return replace(pattern, board=Pattern(rule=rule).on_grid(board), rule=rule)

    return change


def treat(**changes: Any) -> Change:
    """Other fields for a picture's `Treatment`, from here on."""
    return lambda pattern: pattern.with_cells(replace(pattern.board, photo=photo_of(pattern).treated(**changes)))


def reset(document: Document) -> None:
    """A picture keeps the effect that it has now, so that this can be tried from the start."""
    photo = None if document.engine.is_plain else document.pattern.photo
    document.reset()
    if photo and document.pattern.photo:
        now = photo.treatment
        document.edit("Change effect", treat(effect=now.effect, direction=now.direction, rate=now.rate))


def reseeded(pattern: Pattern, treatment: Treatment, start: QuadTree | None = None) -> Pattern:
    """A photograph's cells started afresh. Those not from the threshold stay, if only the channels change."""
    old, alive = photo_of(pattern), pattern.alive
    new, was = Photo(old.pixels, treatment), old.treatment
    is_same_start = start is None and (treatment.threshold, treatment.is_inverted) == (was.threshold, was.is_inverted)
    if is_same_start and all(each == alive for each in pattern.board.planes) and alive != Pattern.on_photo(old).alive:
        return pattern.with_cells(Board.of_photo(new, alive))
    return pattern.with_cells(Pattern.on_photo(new, start).board)


def photo_of(pattern: Pattern) -> Photo:
    if not pattern.photo:
        raise PatternError("this board has no picture")
    return pattern.photo


def describe(description: Description) -> Change:
    """LifeViewer's commands that the comments gain become notes, as they would if the file were opened."""

    def change(pattern: Pattern) -> Pattern:
        typed = set(notes_in(description.comments)) - set(notes_in(pattern.comments))
        described = replace(pattern, **description._asdict())
        return described.with_notes(pattern.board.notes | typed) if typed and not pattern.photo else described

    return change


def change_note(old: Note | None, new: Note | None) -> Change:
    """The edit that adds, replaces or removes a note."""
    return lambda pattern: pattern.with_notes(filter(None, (*(pattern.board.notes - {old}), new)))
