"""The part of the board that a search for catalysts follows, with its edges and boundary cells."""

from itertools import islice

import numpy as np

from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import NO_CELLS, box_of, within
from lifelab.analysis.objects.signals import Signal
from lifelab.core import Cell, Ints, Mask, Pattern, PatternError, Progress, QuadTree, Rect, Surface
from lifelab.engines.kernels.catalysts.layout import HEIGHT, JOIN_SIZE, WIDTH
from lifelab.engines.stepping import AT_ONCE, phases_of
from lifelab.searches.constraints.drawing import NO_LIVE_CELLS, Drawing, envelope_of, runs_into_its_envelope
from lifelab.searches.constraints.outputs import marked_output
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.constraints.terrain import Terrain

# The cells that a reaction must leave empty at each side of the window.
_RIM_CELLS = 3
# Coordinates must leave room for sums in 64 bits.
_MAX_COORDINATE = 1 << 60
# How far a marked ship is moved back along its lane.
_MAX_PERIODS_BACK = 1000


class CatalystWindow:
    """Masks are indexed [y, x] over `area`.

    A torus is first moved round by `move`, so that its seams are furthest from the reaction. `alive`, `terrain` and
    `area` are those of the moved board.
    """

    def __init__(self, pattern: Pattern, avoid: QuadTree | None, last_contact: int, progress: Progress) -> None:
        if not pattern.population:
            raise PatternError(NO_LIVE_CELLS)
        self.has_trail = runs_into_its_envelope(pattern)
        if self.has_trail:
            pattern = pattern.without_envelope()
        self.move = _centring_move(pattern)
        pattern = pattern.shift(*self.move)
        self._pattern = pattern
        self.surroundings = Pattern(avoid or QuadTree(), pattern.rule).shift(*self.move).alive
        self.alive = pattern.alive
        self.terrain = Terrain.of(pattern)
        self._grid = pattern.rule.grid
        self._check_size()
        marked = marked_output(pattern)
        reach, self.outgrown_at = self._reach(marked, last_contact, progress)
        self.area = Rect(
            _window_start(reach.x, reach.width, WIDTH, self._grid.width),
            _window_start(reach.y, reach.height, HEIGHT, self._grid.height),
            WIDTH,
            HEIGHT,
        )
        # The marked output, if the window holds it.
        self.goal = self._in_window(marked) if marked else None
        self.has_output_out_of_reach = bool(marked and not self.goal)
        self._limits = self._grid.limits(self.area.grown(1))
        on_grid = QuadTree.filled(self.area).inside(self._limits)
        patch = Patch.of(on_grid, self._grid)
        self._drawing = Drawing.over(patch, pattern, self.surroundings, envelope_of(pattern))
        room = self._room_clear_of(self.alive)
        self._has_seams = self._grid.surface is not Surface.PLANE and not self._grid.holds(self.area.grown(1))
        if self._has_seams:
            # The kernel cannot draw a catalyst whose neighbours lie across a joined edge.
            room = room.inside(self._limits.grown(-1))
        self.start = self._mask(self.alive)
        # The same as rows of x and y.
        self.start_cells = np.argwhere(self.start)[:, ::-1]
        # Where no catalyst may have a cell.
        self.barred = ~self._mask(room)
        # Where no cell is born, and where none survives.
        self.closed = ~self._mask(on_grid - self.terrain.boundary)
        self.deadly = self._mask(self.terrain.deadly)

    @property
    def corner(self) -> Cell:
        return self.area.x, self.area.y

    def _mask(self, cells: QuadTree) -> Mask:
        return cells.window(self.area).astype(bool)

    def mask_of(self, cells: Ints) -> Mask:
        """The cells are counted from the window's corner."""
        return self._mask(QuadTree.from_cells(cells).shifted(*self.corner))

    @property
    def goal_cells(self) -> Ints:
        """Counted from the window's corner."""
        return self.goal.cells() - self.corner if self.goal else NO_CELLS

    def _room_clear_of(self, cells: QuadTree) -> QuadTree:
        drawing = self._drawing
        is_free = (drawing.free | drawing.alive) & ~drawing.patch.is_near(cells, REACH)
        return drawing.patch.where(is_free).tree - self.terrain.deadly

    def barred_but_for(self, still_cells: Ints) -> Mask:
        """On the open plane, what is `barred` if catalysts may overlap those cells of the pattern."""
        return ~self._mask(self._room_clear_of(self.alive - QuadTree.from_cells(still_cells).shifted(*self.corner)))

    def marked(self, alive: QuadTree) -> Pattern:
        """Those live cells in place of the pattern's, among its envelope and its marked dead cells."""
        return self._pattern.with_cells((self._pattern.board - self.alive) | alive)

    def _fits(self, reach: Rect) -> bool:
        fits_across = reach.width <= WIDTH - 2 * _RIM_CELLS or _holds_side(WIDTH, self._grid.width)
        fits_down = reach.height <= HEIGHT - 2 * _RIM_CELLS or _holds_side(HEIGHT, self._grid.height)
        return fits_across and fits_down

    def _check_size(self) -> None:
        box = self.alive.bounds
        assert box
        if not self._fits(box) or max(abs(box.x), abs(box.y)) >= _MAX_COORDINATE:
            raise PatternError(
                f"the reaction, {box.width:,} × {box.height:,}, is past the limit of "
                f"{WIDTH - 2 * _RIM_CELLS} × {HEIGHT - 2 * _RIM_CELLS}, or too far out; select a part"
            )

    def _in_window(self, marked: Signal) -> Signal | None:
        """A ship that is marked further out is wanted where its lane leaves the window."""
        dx, dy = marked.move
        inside = self.area.grown(-_RIM_CELLS)
        periods = range(_MAX_PERIODS_BACK if marked.is_ship else 1)
        earlier = (marked.moved(-back * dx, -back * dy) for back in periods)
        return next((each for each in earlier if within(each.cells(), inside).all()), None)

    def _reach(self, marked: Signal | None, last_contact: int, progress: Progress) -> tuple[Rect, int | None]:
        """The box of the reaction for as long as the window can hold it, and the generation at which it cannot."""
        reach = self.alive.bounds
        assert reach
        if marked and not marked.is_ship and self._fits(with_output := reach.union(box_of(marked.cells()))):
            reach = with_output
        phases = phases_of(self.terrain.pattern(self.alive), AT_ONCE, progress)
        for generation, phase in enumerate(islice(phases, last_contact + 1)):
            wider = reach.union(phase.bounds or reach)
            if not self._fits(wider):
                return reach, generation
            reach = wider
        return reach, None

    @property
    def joins(self) -> Ints:
        """The kernel's rows for the cells just across a joined edge, where the window has what they stand for."""
        if not self._has_seams:
            return np.zeros((0, JOIN_SIZE), np.int64)
        grid_corner = np.array([self._limits.x, self._limits.y])
        window_corner = np.array(self.corner)
        outer = QuadTree.filled(self.area).inside(self._limits.grown(1)).outside(self._limits).cells()
        sources = np.column_stack(self._grid.wrap(*(outer - grid_corner).T)) + grid_corner
        joins = np.hstack([outer - window_corner, sources - window_corner])
        return np.ascontiguousarray(joins[within(sources, self.area)])

    @property
    def conditions(self) -> tuple[str, ...]:
        """Phrases that say where catalysts were tried."""
        phrases = self._drawing.limits + self._drawing.conditions
        if not (_holds_side(WIDTH, self._grid.width) and _holds_side(HEIGHT, self._grid.height)):
            phrases += (f"following only the {WIDTH} × {HEIGHT} cells round the reaction",)
        if self.seam_remark:
            phrases += (self.seam_remark,)
        return phrases

    @property
    def seam_remark(self) -> str:
        if not self._has_seams:
            return ""
        if self._grid.is_plain_torus:
            return "leaving out places on the two rows and columns furthest from the reaction"
        return "leaving out places on the joined edges"

    def restored(self, alive: QuadTree) -> Pattern:
        """Those live cells on the user's board, moved back."""
        dx, dy = self.move
        return self.terrain.pattern(alive).shift(-dx, -dy)


def _holds_side(window_side: int, grid_side: int) -> bool:
    """Whether the window holds a whole side of the grid, with a cell beyond each end."""
    return 0 < grid_side <= window_side - 2


def _window_start(start: int, length: int, window_side: int, grid_side: int) -> int:
    """Along one axis: centred on the reaction, but with no more of it off the grid than must be."""
    centred = start - (window_side - length) // 2
    if not grid_side:
        return centred
    # The window may take in one cell beyond each end of the grid.
    first = -(grid_side // 2) - 1
    if _holds_side(window_side, grid_side):
        return first
    last = first + grid_side + 2 - window_side
    return min(max(centred, first), last)


def _centring_move(pattern: Pattern) -> Cell:
    """On a plain torus, the move that puts the middle of the widest gap between live cells on each seam."""
    grid = pattern.rule.grid
    if not grid.is_plain_torus:
        return 0, 0
    left, top = grid.corner
    x, y = pattern.cells.T
    return _move_along(x, left, grid.width), _move_along(y, top, grid.height)


def _move_along(coordinates: Ints, seam: int, grid_side: int) -> int:
    if not grid_side:
        return 0
    used: list[int] = np.unique(coordinates).tolist()
    gaps = np.diff([*used, used[0] + grid_side])
    widest = int(gaps.argmax())
    middle = used[widest] + (int(gaps[widest]) + 1) // 2
    return seam - middle
