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
    PhotoSettings,
    QuadTree,
    Rect,
    Rule,
    StateSet,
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


# A soup is made as an array of small numbers, so it may have more cells than could be listed.
_MAX_SOUP_CELLS = 2 * MAX_LISTED_CELLS
_NOISE_LEVELS = 1 << 16


def stroke(cells: Collection[Cell], mode: str, state: int = 1) -> Change:
    """Paint, erase or toggle cells. Among several states, toggling erases that one and paints over the others."""

    def change(pattern: Pattern) -> Pattern:
        board = pattern.board
        brush = pattern.on_grid(QuadTree.from_cells(cells))
        if board.is_plain or board.photo or mode == "erase":
            return pattern.with_cells(STROKES[mode](board, brush))
        brush_state = min(state, len(board.states.names))
        painted = board.repainted(brush.alive, brush_state)
        if mode == "toggle":
            painted -= brush.alive & board.cells_in(brush_state)
        return pattern.with_cells(painted)

    return change


def onto_grid(pattern: Pattern, cells: Cells) -> Board:
    """Cells to be placed: wrapped round a torus, and refused if they would fall off any other grid."""
    board = Board.of(cells)
    grid = pattern.rule.grid
    if not board.bounds or grid.holds(board.bounds):
        return board
    x, y = board.bounds.x, board.bounds.y
    at_corner = board.moved_to(*grid.corner)
    if not grid.holds(at_corner.bounds):
        raise PatternError(f"it is larger than the board, {grid.describe()}")
    if not grid.is_plain_torus:
        raise PatternError("part of it would lie off the board")
    return pattern.with_cells(at_corner).shift(x - grid.corner[0], y - grid.corner[1]).board


def paste(pasted: Cells, mode: str = "or") -> Change:
    """The edit that lays cells on the board in one of `PASTE_MODES`."""

    def change(pattern: Pattern) -> Pattern:
        board = pattern.board
        cells = onto_grid(pattern, pasted)
        if board.photo:
            cells = cells.with_notes(())
        if mode == "xor":
            return pattern.with_cells(board ^ cells)
        if mode == "or" or not pasted.bounds:
            return pattern.with_cells(board | cells)
        around = board - onto_grid(pattern, QuadTree.filled(pasted.bounds))
        within = cells if mode == "copy" else board & cells
        return pattern.with_cells(around | within)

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
        if room.area > _MAX_SOUP_CELLS:
            raise PatternError(
                f"{short_number(room.width)} × {short_number(room.height)} is past the limit of "
                f"{_MAX_SOUP_CELLS:,} cells for a soup; zoom in or select an area"
            )
        soup = _soup(room, density, moves, pattern.rule.states, np.random.default_rng(seed))
        return pattern.with_cells(pattern.board.outside(area).with_notes(pattern.board.notes) | soup.inside(area))

    return change


def _soup(
    area: Rect, density: float, moves: tuple[Orientation, ...], states: StateSet, random: np.random.Generator
) -> Board:
    if any(orientation.transposes for orientation in moves):
        side = min(area.width, area.height)
        area = Rect(area.x + (area.width - side) // 2, area.y + (area.height - side) // 2, side, side)
    noise = random.integers(0, _NOISE_LEVELS, (area.height, area.width), np.uint16)
    # The sum over a cell's images is the same for each of them and, as it wraps round, still uniform.
    total = np.zeros_like(noise)
    for orientation in moves:
        total += orientation.of_array(noise)
    is_alive = total < density * _NOISE_LEVELS
    # Where the further states are those of dying cells, a soup has none of them.
    state_count = 1 if states.fades else len(states.names)
    cells = (total % state_count + 1) * is_alive
    planes = (QuadTree.from_array(cells >> bit & 1, area.x, area.y) for bit in range(states.plane_count))
    return Board(tuple(planes), states)


def change_rule(rule: Rule, keep: Rect | None = None, adds_marks: bool = False) -> Change:
    """The edit that changes the rule. `keep` becomes the board; without it, cells move only if they must."""

    def change(pattern: Pattern) -> Pattern:
        board = pattern.board
        grid = rule.grid
        if adds_marks and not pattern.photo:
            board = marks.with_marks(board)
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


def change_photo_settings(**changes: Any) -> Change:
    """Other fields for a picture's `PhotoSettings`, from here on."""
    return lambda pattern: pattern.with_cells(replace(pattern.board, photo=photo_of(pattern).with_settings(**changes)))


def reset(document: Document) -> None:
    """A picture keeps the effect that it has now, so that this can be tried from the start."""
    photo = None if document.engine.is_plain else document.pattern.photo
    document.reset()
    if photo and document.pattern.photo:
        now = photo.settings
        document.edit("Change effect", change_photo_settings(effect=now.effect, direction=now.direction, rate=now.rate))


def reseeded(pattern: Pattern, settings: PhotoSettings, start: QuadTree | None = None) -> Pattern:
    """A photograph's cells started afresh. If only the channels change, cells that came from a pattern stay."""
    old = photo_of(pattern)
    new = Photo(old.pixels, settings)
    alive = pattern.alive
    is_same_threshold = (
        settings.threshold == old.settings.threshold and settings.is_inverted == old.settings.is_inverted
    )
    if start is None and is_same_threshold:
        channels_agree = all(each == alive for each in pattern.board.planes)
        if channels_agree and alive != Pattern.on_photo(old).alive:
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
        if typed and not pattern.photo:
            return described.with_notes(pattern.board.notes | typed)
        return described

    return change


def change_note(old: Note | None, new: Note | None) -> Change:
    """The edit that adds, replaces or removes a note."""

    def change(pattern: Pattern) -> Pattern:
        others = [note for note in pattern.board.notes if note != old]
        return pattern.with_notes([*others, new] if new else others)

    return change
