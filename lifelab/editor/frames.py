"""What the window asks to see, and the finished frames that it gets back."""

from __future__ import annotations

from dataclasses import dataclass, field

from lifelab.core.arrays import Bytes
from lifelab.core.geometry import Rect, Viewport
from lifelab.core.pattern import Pattern
from lifelab.core.quadtree import QuadTree
from lifelab.core.rule import Rule
from lifelab.editor.camera import Camera
from lifelab.editor.document import Description, Document
from lifelab.editor.ghost import Ghost
from lifelab.editor.log import Sample
from lifelab.editor.strokes import Cell
from lifelab.render.ages import Ages
from lifelab.render.palette import paint
from lifelab.render.picture import KnownAges
from lifelab.render.themes import THEMES, Theme


@dataclass(frozen=True, eq=False)
class View:
    """`ghost` shows at `cell`; or, with `lifted`, that area of the board shows moved by `cell`."""

    camera: Camera = field(default_factory=Camera)
    theme: Theme = THEMES[0]
    trails: bool = False
    follows: bool = False
    ghost: Ghost | None = None
    lifted: Rect | None = None
    cell: Cell = (0, 0)
    outcome: QuadTree | None = None

    @property
    def needs_ages(self) -> bool:
        return self.trails or self.theme.needs_history


@dataclass(frozen=True, eq=False)
class Layer:
    """Samples of part of the view, to lay over the board; `area` is the box of all the cells, in view or not."""

    view: Viewport
    samples: Bytes
    area: Rect


@dataclass(frozen=True, eq=False)
class Frame:
    """Nothing in it is written to again. `pattern` may lag a little behind during a fast run."""

    view: View
    # The view's own, unless it follows the pattern.
    camera: Camera
    image: Bytes
    ages: KnownAges | None
    ghost: Layer | None
    outcome: Layer | None
    generation: int
    population: int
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


class Painter:
    """Turns the document into images, and keeps the cells' ages for the themes that show them."""

    def __init__(self) -> None:
        self._ages = Ages()
        self._observed: tuple[int, int] | None = None
        self._last: tuple[object, Bytes, KnownAges | None] | None = None

    def forget(self) -> None:
        self._ages.forget()
        self._observed = self._last = None

    def observe(self, document: Document, view: Viewport) -> None:
        now = document.generation
        elapsed = now - self._observed[1] if self._observed else 0
        self._ages.observe(document.engine.draw, view, max(0, elapsed), now - document.first_generation + 1)
        self._observed = document.revision, now

    def board(self, document: Document, camera: Camera, view: View) -> tuple[Bytes, KnownAges | None]:
        viewport = camera.viewport
        key = (document.revision, document.generation, viewport, view.theme, view.trails)
        if not self._last or self._last[0] != key:
            ages = None
            if view.needs_ages:
                self.observe(document, viewport)
                ages = KnownAges(viewport, self._ages.states(viewport))
            samples = document.engine.draw(viewport)
            image = paint(samples, viewport, view.theme, document.rule.grid, ages.states if ages else None, view.trails)
            self._last = key, image, ages
        return self._last[1:]


def ghost_layer(document: Document, view: View, viewport: Viewport) -> Layer | None:
    if view.lifted:
        return layer_of(document.engine.snapshot().inside(view.lifted).shifted(*view.cell), viewport)
    return layer_of(view.ghost.at(view.cell), viewport) if view.ghost else None


def layer_of(tree: QuadTree | None, viewport: Viewport) -> Layer | None:
    if not tree or not tree.bounds or not (seen := tree.bounds.grown(1 << viewport.shrink).overlap(viewport.cells)):
        return None
    part = Viewport.covering(seen, viewport.shrink)
    return Layer(part, tree.draw(part), tree.bounds)
