"""One open document, with its camera, selection, brush, ghost and latest frame."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lifelab.catalogue.entry import Origin
from lifelab.core import Area, Board, Cell, Note, Pattern, Progress, QuadTree, Rect, Region, Rule, Symmetry
from lifelab.core.cells.region import area_of, cells_of
from lifelab.editor import edits
from lifelab.editor.history.document import Change, Document, StepKind
from lifelab.editor.runtime.events import Event, Post
from lifelab.editor.runtime.playback import Message, Playback
from lifelab.editor.runtime.simulation import Simulation
from lifelab.editor.selection import FloatingSelection
from lifelab.editor.view.camera import Camera
from lifelab.editor.view.frames import Frame, View
from lifelab.editor.view.verdict import Verdict
from lifelab.render.notes import note_at

# The size of a note's text on the canvas, in logical pixels.
NOTE_SIZE = 14


class Guide(NamedTuple):
    """Cells that a lesson marks: with a dot, and with a ring that may hold its number."""

    # The marks show only while the board has this name; Undo may bring back that of another step.
    board_name: str = ""
    dots: tuple[Cell, ...] = ()
    rings: tuple[Cell, ...] = ()
    is_numbered: bool = False
    # Whether the step has the pupil place patterns.
    needs_library: bool = False


class _Stroke(NamedTuple):
    """Cells on their way to the simulation."""

    cells: set[Cell]
    mode: str
    gesture: object


class Tab:
    """The workspace's side of a document. The document itself belongs to the thread of `simulation`."""

    def __init__(self, document: Document, view: View, post: Post, path: Path | None, label: str) -> None:
        # The tab has a new frame or selection.
        self.changed = Event[()]()
        # The user has asked for an edit; it may yet be refused.
        self.edited = Event[()]()
        self.reported = Event[Message]()
        # The user wants to type a note at that cell, in place of the one given.
        self.text_wanted = Event[Cell, Note | None]()
        # The file that Save writes; None if it has to ask.
        self.path = path
        # The file or library name by which it could be opened again, if it has no `path`.
        self.source = ""
        # The size and time of that file when it was last read or written, if they are known.
        self.file_stamp: object = None
        # Works out, in a worker, where the pattern came from, for the catalogue to record. None if it was drawn.
        self.origin: Callable[[Progress], Origin] | None = (lambda _: Origin("file", str(path))) if path else None
        # The title for as long as the pattern has no name.
        self.label = label
        # Whether it is only being looked at, and makes way for the next thing that is. An edit ends that.
        self.is_preview = False
        self.view = view
        # What is selected. It shows once the simulation has moved it, so it may lag behind `floating`.
        self.area: Area | None = None
        self.floating: FloatingSelection | None = None
        self.symmetry = Symmetry()
        self.guide = Guide()
        # The state that the brush paints.
        self.brush = 1
        self.frame: Frame | None = None
        self.verdict = Verdict()
        # Device pixels to a logical one.
        self.pixel_ratio = 1.0
        # Whether the board was endless before its edges were wrapped, and so is to be again when they are not.
        self.was_unbounded = False
        # This area is fitted again whenever the canvas changes size, until the user moves the camera.
        self.area_to_fit: Rect | None = None
        # How much closer than usual that fit may come.
        self.closeness = 1
        self._is_closed = False
        # The pattern as it was opened, which stands in until the first frame has come.
        self.first = document.pattern
        self.first_version = document.version
        self._stroke_lock = threading.Lock()
        self._waiting_stroke: _Stroke | None = None
        self.simulation = Simulation(document, view, post, self._take, self.reported.emit)
        self.send = self.simulation.send
        self.ask = self.simulation.ask
        self.interrupt = self.simulation.session.interrupt

    @property
    def title(self) -> str:
        name = self.frame.description.name if self.frame else self.first.name
        return " ".join(name.split()) or self.label

    @property
    def selection(self) -> Rect | None:
        """The box of the selection."""
        return self.area.box if self.area else None

    @property
    def rule(self) -> Rule:
        return (self.frame or self.first).rule

    @property
    def has_photo(self) -> bool:
        return bool(self.frame and self.frame.has_photo)

    @property
    def has_marks(self) -> bool:
        return self.board.has_marks

    @property
    def pattern(self) -> Pattern:
        """The pattern of the latest frame."""
        return self.frame.pattern if self.frame else self.first

    @property
    def board(self) -> Board:
        return self.pattern.board

    @property
    def is_playing(self) -> bool:
        return bool(self.frame and self.frame.is_playing)

    @property
    def is_modified(self) -> bool:
        return bool(self.frame and self.frame.is_modified)

    @property
    def is_current(self) -> bool:
        """Whether the frame shows the result of every command sent."""
        return bool(self.frame and self.frame.commands_done == self.simulation.commands_sent)

    @property
    def is_settled(self) -> bool:
        """Whether it also shows the newest view, and no seek is under way."""
        return self.is_current and bool(self.frame and self.frame.view is self.view and not self.frame.is_moving)

    def show(self, **changes: Any) -> None:
        """Change fields of the view."""
        changes.setdefault("camera", self.camera)
        self.view = replace(self.view, **changes)
        self.simulation.session.show(self.view)

    def look(self, camera: Camera) -> None:
        """The user takes the camera, which ends follow mode."""
        self.area_to_fit = None
        self.show(camera=camera, follows=False)

    @property
    def camera(self) -> Camera:
        """The one that the user's next move starts from: where following has led, unless a move is not yet shown."""
        frame = self.frame
        view = self.view
        return frame.camera if view.follows and frame and frame.view.camera is view.camera else view.camera

    def close(self) -> None:
        """Work that was under way for it may still end, and then selects and edits to no effect."""
        self._is_closed = True
        self.simulation.stop()

    def then(self, callback: Callable[[], object]) -> None:
        """Call back once the simulation has taken the commands sent so far."""
        self.ask(lambda _: None, lambda _: callback())

    def pause(self) -> None:
        self.send(lambda playback: playback.play(False))

    def _note_edit(self) -> None:
        if not self._is_closed:
            self.edited.emit()

    def select(self, area: Area | None) -> None:
        """Select an area afresh, which drops any cells that were floating."""
        self.floating = FloatingSelection(area) if area else None
        self._show_selection(area)

    def is_selected(self, cell: Cell) -> bool:
        """A region is looked up in the frame's picture of it, so that a coarse view picks what it shows."""
        if not isinstance(self.area, Region):
            return bool(self.area and self.area.contains(*cell))
        if not (layer := self.frame and self.frame.region):
            return False
        x, y, width, height, shrink = layer.view
        column, row = (cell[0] >> shrink) - x, (cell[1] >> shrink) - y
        return 0 <= column < width and 0 <= row < height and bool(layer.samples[row, column])

    def select_cells(self, find: Callable[[], QuadTree], beside: Area | None = None) -> None:
        """Select the cells that `find` gives in the simulation's thread, and any area `beside` them."""
        self.ask(lambda document: area_of(document.pattern.on_grid(find()).alive | cells_of(beside)), self.select)

    def _show_selection(self, area: Area | None) -> None:
        if area != self.area and not self._is_closed:
            self.area = area
            if isinstance(area, Region) or self.view.region:
                self.show(region=area if isinstance(area, Region) else None)
            self.changed.emit()

    def edit(self, label: str, change: Change, gesture: object = None, restarts: bool = False) -> None:
        self._note_edit()
        self.send(lambda playback: playback.document.edit(label, change, gesture, restarts))

    def note_at(self, pixel: tuple[int, int]) -> Note | None:
        return note_at(self.board.notes, self.camera, pixel, NOTE_SIZE * self.pixel_ratio)

    def change_note(self, old: Note | None, new: Note | None) -> None:
        if not new:
            label = "Remove note"
        elif old:
            label = "Change note"
        else:
            label = "Add note"
        self.edit(label, edits.change_note(old, new))

    def stroke(self, cells: set[Cell], mode: str, gesture: object) -> None:
        """Cells that arrive while the simulation is busy join those that are already waiting for it."""
        self._note_edit()
        with self._stroke_lock:
            waiting = self._waiting_stroke
            if waiting and waiting.mode == mode and waiting.gesture is gesture:
                waiting.cells.update(cells)
                return
            self._waiting_stroke = stroke = _Stroke(set(cells), mode, gesture)
        state = self.brush

        def apply(playback: Playback) -> None:
            with self._stroke_lock:
                if self._waiting_stroke is stroke:
                    self._waiting_stroke = None
            playback.document.edit("Draw", edits.stroke(stroke.cells, mode, state), gesture, kind=StepKind.STROKE)

        self.send(apply)

    def edit_selection(
        self,
        label: str,
        change: Callable[[FloatingSelection, Pattern], Pattern],
        earlier: FloatingSelection | None = None,
    ) -> None:
        """Make an edit of the selected cells, if there are any. The selection then shows where they are.

        An edit that had to wait gives the `earlier` selection that it is for.
        """
        if not (floating := earlier or self.floating):
            return

        def attempt(document: Document) -> Area:
            document.edit(label, partial(change, floating))
            return floating.area

        def show(area: Area) -> None:
            if floating is self.floating:
                self._show_selection(area)

        self._note_edit()
        self.ask(attempt, show)

    def _take(self, frame: Frame) -> None:
        self.frame = frame
        if frame.version != self.first_version:
            self.is_preview = False
        self.changed.emit()
