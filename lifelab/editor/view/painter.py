"""Drawing a document's cells for a view."""

from typing import NamedTuple

from lifelab.analysis.neighbours import cell_changes
from lifelab.core import Board, Bytes, Viewport
from lifelab.editor.history.document import Document
from lifelab.editor.view.camera import Camera
from lifelab.editor.view.frames import Layer, NeighbourCounts, ProposalLayers, View
from lifelab.render.ages import Ages
from lifelab.render.image import KnownAges
from lifelab.render.palette import marks_of, paint, paint_board, samples_of
from lifelab.render.themes import Theme

# In device pixels: a smaller cell has no room for its count.
LEAST_CELL_FOR_NEIGHBOURS = 16
# A photograph is sampled at every 2 ** this pixels at the coarsest.
_DEEPEST_PICTURE_SHRINK = 2


class Painting(NamedTuple):
    """The drawn cells. `image` holds indices into the colours of `theme`, the view's as this board needs it."""

    theme: Theme
    image: Bytes
    ages: KnownAges | None
    neighbours: NeighbourCounts | None
    # The part of the photograph that is in view, as RGB or RGBA.
    photo: Bytes | None


class Painter:
    """Turns the document into images, and keeps the cells' ages for the themes that show them."""

    def __init__(self, view: View) -> None:
        # The newest view asked for, which any thread may set.
        self.view = view
        self._ages = Ages()
        self._observed_generation: int | None = None
        # The last painting, with all that it depends on.
        self._last: tuple[object, Painting] | None = None

    def forget(self) -> None:
        self._ages.forget()
        self._observed_generation = None
        self._last = None

    def observe(self, document: Document, view: Viewport) -> None:
        now = document.generation
        elapsed = 0 if self._observed_generation is None else now - self._observed_generation
        self._ages.observe(document.engine.draw, view, max(0, elapsed), now - document.first_generation + 1)
        self._observed_generation = now

    def paint(self, document: Document, camera: Camera, view: View) -> Painting:
        shows_neighbours = view.shows_neighbours and camera.sample_size >= LEAST_CELL_FOR_NEIGHBOURS
        key = (document.revision, document.generation, camera.viewport, view.theme, view.trails, shows_neighbours)
        if not self._last or self._last[0] != key:
            self._last = key, self._paint(document, camera.viewport, view, shows_neighbours)
        return self._last[1]

    def _paint(self, document: Document, viewport: Viewport, view: View, shows_neighbours: bool) -> Painting:
        engine = document.engine
        grid = document.rule.grid
        theme = view.theme
        on_board = grid.limits(viewport.cells).overlap(viewport.cells)
        ages = None
        if view.needs_ages:
            self.observe(document, viewport)
            ages = KnownAges(viewport, self._ages.states(viewport))
        age_states = ages.states if ages else None
        photo = None
        if engine.is_plain:
            image = paint(engine.draw(viewport), None, viewport, theme, grid, age_states, view.trails)
        else:
            board = engine.snapshot()
            theme = theme.showing(board)
            image = paint_board(board, viewport, theme, grid, age_states, view.trails)
            if board.photo:
                # The picture is scaled smoothly, which takes a little more detail than the cells.
                shrink = min(max(viewport.shrink - 1, 0), _DEEPEST_PICTURE_SHRINK)
                photo = board.photo.colours(on_board, 1 << shrink)
        neighbours = None
        if shows_neighbours and on_board and photo is None and document.rule.is_life_like:
            neighbours = NeighbourCounts(on_board, *cell_changes(document.pattern, on_board))
        return Painting(theme, image, ages, neighbours, photo)


def ghost_layer(document: Document, view: View, viewport: Viewport) -> Layer | None:
    """The selection that is being dragged, or else the pattern in hand."""
    if view.lifted:
        return layer_of(view.lifted.split(document.pattern).selected.shifted(*view.cell), viewport, view.theme)
    if view.ghost:
        return layer_of(view.ghost.shown(view.cell, view.snap, document.generation), viewport, view.theme)
    return None


def region_layer(view: View, viewport: Viewport) -> Layer | None:
    if not view.region:
        return None
    cells = view.region.cells
    if view.lifted:
        cells = cells.shifted(*view.cell)
    return layer_of(Board.of(cells), viewport, view.theme)


def proposal_layers(view: View, viewport: Viewport) -> ProposalLayers:
    if not (proposal := view.proposal):
        return ProposalLayers()
    trees = proposal.others, proposal.added, proposal.removed, proposal.conflict
    return ProposalLayers(*(layer_of(Board.of(tree), viewport, view.theme) for tree in trees))


def layer_of(board: Board | None, viewport: Viewport, theme: Theme) -> Layer | None:
    """The part of a board that is in view, to lay over the frame."""
    extent = board.extent if board else None
    if not board or not extent:
        return None
    seen = extent.grown(1 << viewport.shrink).overlap(viewport.cells)
    if not seen:
        return None
    part = Viewport.covering(seen, viewport.shrink)
    theme = theme.showing(board)
    area = board.bounds or extent
    if (marks := marks_of(board, part)) is not None:
        return Layer(part, marks, area, (theme.accent, *theme.mark_colours[1:]), board.notes)
    samples, tones = samples_of(board, part, theme)
    if tones is None:
        return Layer(part, samples, area, notes=board.notes)
    return Layer(part, (tones + 1) * (samples != 0), area, theme.ramp, board.notes)
