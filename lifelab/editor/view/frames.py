"""What the window asks to see, and the finished frames that it gets back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lifelab.circuits.snapping import Snap
from lifelab.circuits.target import Target
from lifelab.core import Board, Bytes, Cell, Pattern, PhotoSettings, QuadTree, Rect, Region, Rule, Viewport
from lifelab.core.cells.notes import Notes
from lifelab.editor.ghost import Ghost
from lifelab.editor.history.document import Description
from lifelab.editor.history.population_history import Sample
from lifelab.editor.proposal import Proposal
from lifelab.editor.selection import FloatingSelection
from lifelab.editor.view.camera import Camera
from lifelab.render.image import KnownAges
from lifelab.render.themes import THEMES, Theme


@dataclass(frozen=True, eq=False)
class View:
    """What a tab asks to see. `ghost` shows at `cell`; or the `lifted` cells show moved by `cell`."""

    camera: Camera = field(default_factory=Camera)
    theme: Theme = THEMES[0]
    trails: bool = False
    follows: bool = False
    shows_neighbours: bool = False
    ghost: Ghost | None = None
    # Where the ghost shows instead, if it has snapped.
    snap: Snap | None = None
    lifted: FloatingSelection | None = None
    cell: Cell = (0, 0)
    outcome: Board | None = None
    proposal: Proposal | None = None
    # A selection that is no rectangle, and the cells of the matches that have been found.
    region: Region | None = None
    found: QuadTree | None = None
    pinned_target: Target | None = None

    @property
    def target(self) -> Pattern | None:
        """The cells of the pinned signal in their place. Its generation is the board's in which they stand so."""
        return self.pinned_target.pattern if self.pinned_target else None

    @property
    def needs_ages(self) -> bool:
        return self.trails or self.theme.needs_history


@dataclass(frozen=True, eq=False)
class Layer:
    """Samples of part of the view, to lay over the board; `area` is the box of all the cells, in view or not."""

    view: Viewport
    samples: Bytes
    area: Rect
    # The colours of the samples from 1 up, if the cells have states.
    colours: tuple[str, ...] = ()
    notes: Notes = frozenset()


class ProposalLayers(NamedTuple):
    """The cells that a proposal's alternatives have, and those that it adds, removes and blames."""

    others: Layer | None = None
    added: Layer | None = None
    removed: Layer | None = None
    conflict: Layer | None = None


@dataclass(frozen=True, eq=False)
class NeighbourCounts:
    """The neighbour count and the `CellChange` of each cell of an area."""

    area: Rect
    counts: Bytes
    changes: Bytes


class SeekProgress(NamedTuple):
    """How far a long move to another generation has got."""

    goal: int
    share_done: float


@dataclass(frozen=True, eq=False)
class Frame:
    """An immutable picture of a document, with its figures. `pattern` may lag a little during a fast run."""

    view: View
    # The view's own, unless it follows the pattern.
    camera: Camera
    theme: Theme
    image: Bytes
    ages: KnownAges | None
    neighbours: NeighbourCounts | None
    photo: Bytes | None
    ghost: Layer | None
    outcome: Layer | None
    region: Layer | None
    found: Layer | None
    proposal: ProposalLayers
    generation: int
    population: int
    # The population of each species or channel, where the board has those.
    counts: tuple[int, ...]
    rule: Rule
    description: Description
    # The engine at work, and the one that the user has chosen, which may be `auto`.
    engine: str
    pinned: str
    is_playing: bool
    is_moving: bool
    # Generations a second, while it plays.
    rate: float | None
    # There only while a move to another generation takes long enough to need a progress bar.
    seek: SeekProgress | None
    # See `Document.revision` and `Document.version`.
    revision: int
    version: object
    is_modified: bool
    undo_label: str | None
    redo_label: str | None
    # Whether the last edit was a stroke of the brush.
    was_just_drawn: bool
    samples: list[Sample]
    pattern: Pattern
    # How many commands the session had finished; it tells the window whether this frame is up to date.
    commands_done: int

    @property
    def first_generation(self) -> int:
        return self.samples[0].generation

    @property
    def has_photo(self) -> bool:
        return self.pattern.photo is not None

    @property
    def photo_settings(self) -> PhotoSettings | None:
        return self.pattern.photo.settings if self.pattern.photo else None
