"""A pattern's form: a key that two boards share only if a symmetry of the rule and its grid maps one to the other.

The catalogue stores these keys, so changing how one is made needs a migration.
"""

import hashlib
from collections.abc import Iterator
from itertools import product

import numpy as np

from lifelab.analysis.objects.symmetry import canonical_form
from lifelab.core import TWO_STATES, Board, Bytes, Grid, Ints, Orientation, Pattern, QuadTree, Rect, Rule, Surface
from lifelab.core.cells import marks
from lifelab.core.cells.board import BOUNDARY
from lifelab.core.cells.orientation import HALF_TURN, IDENTITY
from lifelab.core.rules.tables.rule_file import TableRule
from lifelab.formats.writer import write_text

# A board with more cells, or a longer side, is compared as a quadtree and not as a list.
MAX_LISTED_CELLS = 200_000
_MAX_LISTED_SIDE = 2**50
# A torus is cut open at each of at most this many lanes that look alike, which bounds the work on an agar.
_MAX_CUTS = 4
# Lanes of one width are told apart by this many of the columns that follow them.
_COLUMNS_COMPARED = 16


def form_key(pattern: Pattern) -> str:
    """Equal for the same cells in any place and orientation in which they must evolve alike."""
    rule = pattern.rule
    if has_simple_form(pattern):
        return _digest(canonical_form([pattern.alive.moved_to(0, 0).cells()], rule.orientations))
    # Two tables may share a name, and where empty space flashes, odd and even generations step differently.
    table = rule.digest if isinstance(rule, TableRule) else ""
    parity = pattern.generation % 2 if rule.alternates else 0
    least = min(_forms(_cells_that_matter(pattern), rule), default="")
    return _digest(f"{table} {parity} {least}".encode())


def is_simple_rule(rule: Rule) -> bool:
    """Whether live cells alone decide what happens, in any place and at any generation."""
    return rule.takes_marks and not rule.grid.is_bounded and not rule.alternates


def has_simple_form(pattern: Pattern) -> bool:
    """Whether its form is just the list of its live cells."""
    return is_simple_rule(pattern.rule) and not pattern.board.boundary and _can_be_listed(pattern.alive)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _can_be_listed(cells: QuadTree) -> bool:
    if not cells.bounds:
        return False
    return cells.population <= MAX_LISTED_CELLS and max(cells.bounds[2:]) < _MAX_LISTED_SIDE


def _cells_that_matter(pattern: Pattern) -> Board:
    """The board without its notes, and without the marks that have no say in which cells live."""
    if pattern.board.boundary and marks.narrowed(pattern.board).states == marks.SUPER:
        # Beside a boundary cell, some of LifeSuper's further states keep a cell from being born.
        return pattern.board.with_notes(())
    bare = pattern.with_marks(False).with_notes(())
    if boundary := pattern.board.boundary:
        return bare.with_marks().board.repainted(boundary, BOUNDARY)
    return bare.board


def _forms(board: Board, rule: Rule) -> Iterator[str]:
    """For each symmetry: the digest of the cells, and their place as far as that matters on the grid."""
    if not board.bounds:
        return
    listed = board.listed() if _can_be_listed(board.occupied) else None
    for orientation in _orientations(rule):
        place = _place(board.bounds, orientation, rule)
        if listed:
            cells, states = listed
            for uncut in _cut_open(orientation.of_cells(cells), rule):
                yield f"{place} {_list_digest(uncut, states)}"
        else:
            yield f"{place} {_tree_digest(board.oriented(orientation))}"


def _is_triangular(rule: Rule) -> bool:
    """Whether every other cell is upside down, so that a move by one cell is no symmetry."""
    return not rule.allows_repeat(2, (1, 0))


def _orientations(rule: Rule) -> list[Orientation]:
    if rule.is_life_like and rule.states != TWO_STATES:
        # Ties between the colours of three species go by reading order.
        return [IDENTITY]
    if _is_triangular(rule) and rule.grid.is_bounded:
        return [IDENTITY]
    return [orientation for orientation in rule.orientations if _keeps_grid(orientation, rule.grid)]


def _keeps_grid(orientation: Orientation, grid: Grid) -> bool:
    """Whether turning the grid about its middle leaves its edges joined as they were."""
    if grid.surface is Surface.SPHERE:
        # The top is joined to the left side, and the bottom to the right.
        return orientation.x_sign == orientation.y_sign
    if grid.surface is Surface.KLEIN_BOTTLE:
        reverses_shift = (grid.shift_x and orientation.x_sign < 0) or (grid.shift_y and orientation.y_sign < 0)
        return not orientation.transposes and not reverses_shift
    if grid.shift_x or grid.shift_y:
        return orientation in (IDENTITY, HALF_TURN)
    return grid.width == grid.height or not orientation.transposes


def _place(box: Rect, orientation: Orientation, rule: Rule) -> tuple[int, int]:
    """As much of the turned box's place as can make a difference."""
    if not _is_triangular(rule):
        return _place_on_grid(box, orientation, rule.grid)
    if rule.grid.is_bounded:
        return box.x, box.y
    corner = orientation.of_cell(box.x, box.y)
    turned = Rect.spanning(corner, orientation.of_cell(box.right - 1, box.bottom - 1))
    return (turned.x + turned.y) % 2, 0


def _place_on_grid(box: Rect, orientation: Orientation, grid: Grid) -> tuple[int, int]:
    """The half cells from the grid's middle to that of the turned box; 0 along an axis where places are alike."""
    left, top = grid.corner
    across = 2 * (box.x - left) + box.width - grid.width
    down = 2 * (box.y - top) + box.height - grid.height
    x, y = orientation.of_cell(across, down)
    if grid.surface is Surface.TORUS:
        return 0, 0
    if grid.surface is Surface.KLEIN_BOTTLE:
        # The twist mirrors one axis about a fixed line.
        return (x, 0) if grid.flip_x else (0, y)
    return (x if grid.width else 0), (y if grid.height else 0)


def _cut_open(cells: Ints, rule: Rule) -> Iterator[Ints]:
    """The cells of a plain torus, moved so that its seams lie in the widest empty lanes. Others stay as they are."""
    grid = rule.grid
    if not grid.is_plain_torus or _is_triangular(rule):
        yield cells
        return
    columns = _rolled(cells[:, 0], grid.width)
    rows = _rolled(cells[:, 1], grid.height)
    for x, y in product(columns, rows):
        yield np.column_stack([x, y])


def _rolled(places: Ints, side: int) -> list[Ints]:
    """Places along one axis of a torus, counted from the end of each of its widest empty lanes."""
    if not side:
        return [places]
    used, counts = np.unique(places, return_counts=True)
    gaps = np.diff(used, prepend=used[-1] - side)
    starts = np.arange(len(used))
    for ahead in range(_COLUMNS_COMPARED):
        if len(starts) <= _MAX_CUTS and ahead:
            break
        for measure in (gaps, counts):
            values = measure[(starts + ahead) % len(used)]
            starts = starts[values == values.max()]
    if len(starts) > _MAX_CUTS:
        starts = starts[:1]
    return [(places - used[start]) % side for start in starts]


def _list_digest(cells: Ints, states: Bytes) -> str:
    rows = np.column_stack([cells - cells.min(axis=0), states])
    return _digest(rows[np.lexsort(cells.T)].tobytes())


def _tree_digest(board: Board) -> str:
    """From the nodes of each plane as a macrocell lists them, without that format's heading."""
    planes = []
    for plane in board.moved_to(0, 0).planes:
        lines = write_text(Pattern(plane), ".mc").splitlines()
        planes.append([line for line in lines if not line.startswith(("[", "#"))])
    return _digest(repr(planes).encode())
