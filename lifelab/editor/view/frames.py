"""What the window asks to see, and the finished frames that it gets back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from lifelab.analysis.neighbours import cell_changes
from lifelab.core import Board, Bytes, Cell, Pattern, Rect, Rule, Treatment, Viewport
from lifelab.editor.ghost import Ghost
from lifelab.editor.history.document import Description, Document
from lifelab.editor.history.population_history import Sample
from lifelab.editor.view.camera import Camera
from lifelab.render.ages import Ages
from lifelab.render.image import KnownAges
from lifelab.render.palette import paint, samples_of
from lifelab.render.themes import THEMES, Theme

LEAST_CELL_FOR_NEIGHBOURS = 16
_DEEPEST_PICTURE_SHRINK = 2


@dataclass(frozen=True, eq=False)
class View:
    """`ghost` shows at `cell`; or, with `lifted`, that area of the board shows moved by `cell`."""

    camera: Camera = field(default_factory=Camera)
    theme: Theme = THEMES[0]
    trails: bool = False
    follows: bool = False
    shows_neighbours: bool = False
    ghost: Ghost | None = None
    lifted: Rect | None = None
    cell: Cell = (0, 0)
    outcome: Board | None = None

    @property
    def needs_ages(self) -> bool:
        return self.trails or self.theme.needs_history


@dataclass(frozen=True, eq=False)
class Layer:
    """Samples of part of the view, to lay over the board; `area` is the box of all the cells, in view or not."""

    view: Viewport
    samples: Bytes
    area: Rect
    # For species: the colours of the samples 1, 2 and 3.
    colours: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class NeighbourCounts:
    """The neighbour count and the `CellChange` of each cell of an area."""

    area: Rect
    counts: Bytes
    fates: Bytes


class Painting(NamedTuple):
    """`image` holds indices into the colours of `theme`, which is the view's as this board needs it."""

    theme: Theme
    image: Bytes
    ages: KnownAges | None
    fates: NeighbourCounts | None
    # For Life on a picture: the part in view, as RGB or RGBA.
    picture: Bytes | None


@dataclass(frozen=True, eq=False)
class Frame:
    """Nothing in it is written to again. `pattern` may lag a little behind during a fast run."""

    view: View
    # The view's own, unless it follows the pattern.
    camera: Camera
    theme: Theme
    image: Bytes
    ages: KnownAges | None
    fates: NeighbourCounts | None
    picture: Bytes | None
    ghost: Layer | None
    outcome: Layer | None
    generation: int
    population: int
    counts: tuple[int, ...]
    rule: Rule
    description: Description
    engine: str
    pinned: str
    is_playing: bool
    is_moving: bool
    rate: float | None
    # While a long way is being gone: the generation aimed at, and the share done.
    journey: tuple[int, float] | None
    revision: int
    version: object
    is_modified: bool
    undo_label: str | None
    redo_label: str | None
    samples: list[Sample]
    pattern: Pattern
    # How many commands the session had finished; it tells the window whether this frame is up to date.
    commands_done: int

    @property
    def treatment(self) -> Treatment | None:
        return self.pattern.photo.treatment if self.pattern.photo else None


class Painter:
    """Turns the document into images, and keeps the cells' ages for the themes that show them."""

    def __init__(self) -> None:
        self._ages = Ages()
        self._observed: tuple[int, int] | None = None
        self._last: tuple[object, Painting] | None = None

    def forget(self) -> None:
        self._ages.forget()
        self._observed = self._last = None

    def observe(self, document: Document, view: Viewport) -> None:
        now = document.generation
        elapsed = now - self._observed[1] if self._observed else 0
        self._ages.observe(document.engine.draw, view, max(0, elapsed), now - document.first_generation + 1)
        self._observed = document.revision, now

    def board(self, document: Document, camera: Camera, view: View) -> Painting:
        shows_neighbours = view.shows_neighbours and camera.sample_size >= LEAST_CELL_FOR_NEIGHBOURS
        key = (document.revision, document.generation, camera.viewport, view.theme, view.trails, shows_neighbours)
        if not self._last or self._last[0] != key:
            self._last = key, self._paint(document, camera.viewport, view, shows_neighbours)
        return self._last[1]

    def _paint(self, document: Document, viewport: Viewport, view: View, shows_neighbours: bool) -> Painting:
        engine, grid = document.engine, document.rule.grid
        theme, ages, tones, fates, picture = view.theme, None, None, None, None
        on_board = grid.limits(viewport.cells).overlap(viewport.cells)
        if view.needs_ages:
            self.observe(document, viewport)
            ages = KnownAges(viewport, self._ages.states(viewport))
        if not engine.is_plain:
            board = engine.snapshot()
            theme = theme.showing(board)
            samples, tones = samples_of(board, viewport, theme)
            if board.photo:
                # The picture is scaled smoothly, which takes a little more detail than the cells.
                picture = board.photo.colours(on_board, 1 << min(max(viewport.shrink - 1, 0), _DEEPEST_PICTURE_SHRINK))
        else:
            samples = engine.draw(viewport)
        if shows_neighbours and on_board and picture is None:
            fates = NeighbourCounts(on_board, *cell_changes(document.pattern, on_board))
        image = paint(samples, tones, viewport, theme, grid, ages.states if ages else None, view.trails)
        return Painting(theme, image, ages, fates, picture)


def ghost_layer(document: Document, view: View, viewport: Viewport) -> Layer | None:
    if view.lifted:
        return layer_of(document.engine.snapshot().inside(view.lifted).shifted(*view.cell), viewport, view.theme)
    return layer_of(view.ghost.at(view.cell), viewport, view.theme) if view.ghost else None


def layer_of(board: Board | None, viewport: Viewport, theme: Theme) -> Layer | None:
    if not board or not board.bounds or not (seen := board.bounds.grown(1 << viewport.shrink).overlap(viewport.cells)):
        return None
    part, theme = Viewport.covering(seen, viewport.shrink), theme.showing(board)
    samples, tones = samples_of(board, part, theme)
    if tones is None:
        return Layer(part, samples, board.bounds)
    return Layer(part, (tones + 1) * (samples != 0), board.bounds, theme.ramp)
