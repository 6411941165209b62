"""The part of the board that a search for catalysts follows, with its edges and boundary cells."""

from itertools import islice

import numpy as np

from lifelab.analysis.objects.cycle import within
from lifelab.core import Cell, Ints, Mask, Pattern, PatternError, Progress, QuadTree, Rect, Surface
from lifelab.engines.kernels.catalyst_kernels import HEIGHT, JOIN_SIZE, WIDTH
from lifelab.engines.stepping import AT_ONCE, phases_of
from lifelab.searches.constraints.drawing import CLEARANCE, NO_LIVE_CELLS, Drawing, envelope_of, runs_into_its_envelope
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.constraints.terrain import Terrain

# The cells that a reaction must leave empty at each side of the window.
_RIM_CELLS = 3
# Coordinates must leave room for sums in 64 bits.
_MAX_COORDINATE = 1 << 60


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
        avoid = Pattern(avoid or QuadTree(), pattern.rule).shift(*self.move).alive
        self.alive = pattern.alive
        self.terrain = Terrain.of(pattern)
        self._grid = pattern.rule.grid
        reach, self.outgrown_at = self._reach(last_contact, progress)
        self.area = Rect(
            _window_start(reach.x, reach.width, WIDTH, self._grid.width),
            _window_start(reach.y, reach.height, HEIGHT, self._grid.height),
            WIDTH,
            HEIGHT,
        )
        self._limits = self._grid.limits(self.area.grown(1))
        on_grid = QuadTree.filled(self.area).inside(self._limits)
        patch = Patch.of(on_grid, self._grid)
        self._drawing = Drawing.over(patch, pattern, avoid, envelope_of(pattern))
        room = patch.where(self._drawing.free & ~patch.is_near(self.alive, CLEARANCE)).tree - self.terrain.deadly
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

    def _fits(self, reach: Rect) -> bool:
        fits_across = reach.width <= WIDTH - 2 * _RIM_CELLS or _holds_side(WIDTH, self._grid.width)
        fits_down = reach.height <= HEIGHT - 2 * _RIM_CELLS or _holds_side(HEIGHT, self._grid.height)
        return fits_across and fits_down

    def _reach(self, last_contact: int, progress: Progress) -> tuple[Rect, int | None]:
        """The box of the reaction for as long as the window can hold it, and the generation at which it cannot."""
        reach = self.alive.bounds
        assert reach
        if not self._fits(reach) or max(abs(reach.x), abs(reach.y)) >= _MAX_COORDINATE:
            raise PatternError(
                f"the reaction, {reach.width:,} × {reach.height:,}, is past the limit of "
                f"{WIDTH - 2 * _RIM_CELLS} × {HEIGHT - 2 * _RIM_CELLS}, or too far out; select a part"
            )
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
