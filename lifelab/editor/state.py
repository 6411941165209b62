"""The state of the editor that all its commands share: the tabs, the tool, the pace, notices and workers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from lifelab.analysis.machines.survey import GunBox
from lifelab.analysis.matching.matches import Matches
from lifelab.analysis.objects.board_objects import BoardObject
from lifelab.core import Cell, Note, Pattern, Rect
from lifelab.editor.errors import explain, sentence
from lifelab.editor.history.document import Document
from lifelab.editor.keys import KeyNames
from lifelab.editor.notices import Notices
from lifelab.editor.runtime.events import Event, Post
from lifelab.editor.runtime.pacing import SPEEDS
from lifelab.editor.runtime.right_of_way import RightOfWay
from lifelab.editor.runtime.timer import CallLater, Timer
from lifelab.editor.runtime.workers import Worker
from lifelab.editor.settings import SettingsFile
from lifelab.editor.tab import Tab
from lifelab.editor.tools import Pointer, Tool
from lifelab.editor.view.camera import FIT_MARGIN, Camera
from lifelab.editor.view.circuits import CircuitAnswer, SlideHint
from lifelab.editor.view.frames import View
from lifelab.editor.view.labels import ObjectsInView
from lifelab.engines.protocol import EngineOptions
from lifelab.render.themes import Theme, theme_named

# Fit leaves out marks that span this many times the live cells, which count as at least this many cells across.
_MARKS_RATIO = 4
_SMALL_PATTERN_CELLS = 50
# Fit shows only the cells of a bounded board that is this many times as wide as they are, unless it is small.
_VAST_BOARD_RATIO = 8
_SMALL_BOARD_CELLS = 600


@dataclass
class OverlayState:
    """What labels, the preview and the object list have to show on the canvas for the current tab."""

    objects_in_view: ObjectsInView | None = None
    # The caption and the box of the object under the pointer.
    hovered: tuple[str, Rect] | None = None
    # What placing the ghost would lead to, in words.
    outcome: str = ""
    # The gun or puffer whose working parts the active regions are, if the classifier has found one.
    source: str = ""
    # The guns that the classifier has found.
    gun_boxes: tuple[GunBox, ...] = ()
    # The boxes of the kind of object that is chosen in the list, and the one among them that has been stepped to.
    highlights: list[Rect] = field(default_factory=list)
    current: Rect | None = None
    chosen_object: BoardObject | None = None
    # Where a check has found the circuit to break.
    fault: Rect | None = None
    matches: Matches | None = None
    current_match: int | None = None
    circuit: CircuitAnswer = field(default_factory=CircuitAnswer)
    slide: SlideHint | None = None


def extent_of(document: Document) -> Rect | None:
    """What Fit shows: a bounded board whole, unless it is vast beside its cells."""
    area = document.engine.bounds
    with_marks = document.engine.snapshot().extent
    # Marks and notes count too, unless they dwarf the live cells, as a ship's envelope soon does.
    if _side(with_marks) < _MARKS_RATIO * max(_side(area), _SMALL_PATTERN_CELLS) or not area:
        area = with_marks
    grid = document.rule.grid
    is_vast = area and max(grid.width, grid.height) >= max(_SMALL_BOARD_CELLS, _VAST_BOARD_RATIO * _side(area))
    if grid.is_finite and not is_vast:
        return Rect.centred(grid.width, grid.height)
    return area


def _side(area: Rect | None) -> int:
    return max(area.width, area.height) if area else 0


class EditorState:
    """The open tabs, of which the current `tab` alone runs. One thread uses it, and `post` leads to that thread."""

    def __init__(self, post: Post, call_later: CallLater) -> None:
        self.post = post
        self._call_later = call_later
        self.settings_file = SettingsFile()
        self.settings = self.settings_file.settings
        # The window fills this in whenever it binds the keys.
        self.key_names = KeyNames()
        self.notices = Notices()
        self.right_of_way = RightOfWay()
        self.workers: list[Worker] = []
        self.file_worker = self.new_worker()
        self.render_worker = self.new_worker()

        # Something has changed that menus and bars may show.
        self.changed = Event[()]()
        # The current tab has a new frame or selection, or another tab has become current.
        self.frame_changed = Event[()]()
        self.tab_switched = Event[()]()
        self.tab_closed = Event[Tab]()
        self.overlay_changed = Event[()]()
        self.kernels_loaded = Event[()]()
        # A new frame names the engine that is now at work.
        self.kernels_loaded.connect(lambda: self.tab.show())
        # The settings are about to be saved, so what belongs in them should be put there.
        self.saving_settings = Event[()]()
        # The panel of that name should come into view.
        self.panel_wanted = Event[str]()
        # The board should come into view and take the keyboard.
        self.board_wanted = Event[()]()
        # The user wants to type a note at that cell, in place of the one given.
        self.text_wanted = Event[Cell, Note | None]()

        # In device pixels, of which `pixel_ratio` make a logical one.
        self.canvas_size = (Camera.width, Camera.height)
        self.pixel_ratio = 1.0
        self.is_dark = False
        # An index of `SPEEDS`. A step is 2 ** step_exponent generations.
        self.speed = SPEEDS.index(self.settings.speed or None)
        self.step_exponent = 0
        # A key of `TOOLS`.
        self.tool = "draw"
        self.overlay = OverlayState()
        self.pointer: Pointer | None = None
        self.gesture: Tool | None = None
        self.tabs: list[Tab] = []
        # The tab that the user did not ask for. While it is untouched, the next that is opened takes its place.
        self._spare: Tab | None = None
        self.tab = self._spare = self._add_tab(self.document_of(Pattern()))
        self.notices.current_owner = self.tab

    def new_timer(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return Timer(self._call_later, seconds, callback)

    def new_worker(self, gives_way: bool = False) -> Worker:
        """One that `gives_way` does analysis that nobody has asked for, and waits while `right_of_way` is claimed."""
        self.workers.append(Worker(self.post, self.report, self.right_of_way if gives_way else None))
        return self.workers[-1]

    def retire(self, worker: Worker, then: Callable[[], object] = lambda: None) -> None:
        """Cancel a worker's jobs, and end its thread once they are over."""

        def end() -> None:
            self.workers.remove(worker)
            worker.stop()
            then()

        worker.cancel()
        worker.then(end)

    def report(self, message: str | BaseException, owner: Tab | None = None) -> None:
        if isinstance(message, str):
            self.notices.tell(sentence(message))
        else:
            self.notices.fault(explain(message), owner)

    def save_settings(self) -> None:
        self.saving_settings.emit()
        self.file_worker.submit(lambda _: self.settings_file.save(), must_finish=True)

    @property
    def engine_options(self) -> EngineOptions:
        return EngineOptions(self.settings.memory_megabytes << 20, waits_for_kernels=False)

    @property
    def theme(self) -> Theme:
        return theme_named(self.settings.theme, self.is_dark)

    @property
    def thumbnail_theme(self) -> Theme:
        return theme_named("Classic", self.is_dark)

    def document_of(self, pattern: Pattern) -> Document:
        return Document(pattern, options=self.engine_options)

    def new_tab(self) -> Tab:
        self._spare = None
        return self.open(Pattern())

    def open(
        self,
        source: Pattern | Document,
        path: Path | None = None,
        label: str = "",
        margin: int = 0,
        takes_focus: bool = True,
    ) -> Tab:
        """Open a tab, paused and fitted, with `margin` cells of room round it. An untouched spare tab makes way."""
        tab = self._add_tab(self.document_of(source) if isinstance(source, Pattern) else source, path, label, margin)
        self.switch_to(tab)
        if takes_focus:
            self.board_wanted.emit()
        spare = self._spare
        self._spare = None
        if spare and spare in self.tabs:
            spare.ask(lambda document: document.is_untouched, partial(self.close_tab_if, spare))
        return tab

    def preview(self, source: Pattern | Document, label: str = "", margin: int = 0, takes_focus: bool = True) -> Tab:
        """Open something that is only to be looked at, in the place of the last such tab if that is not edited."""
        earlier = [tab for tab in self.tabs if tab.is_preview]
        tab = self.open(source, None, label, margin, takes_focus)
        tab.is_preview = True
        for old in earlier:
            self.tabs.remove(tab)
            self.tabs.insert(self.tabs.index(old) + 1, tab)
            if old.is_current:
                self.close_tab(old)
            else:
                # An edit may be on its way.
                old.ask(lambda document: document.version, partial(self._close_preview, old))
        self.changed.emit()
        return tab

    def _close_preview(self, tab: Tab, version: object) -> None:
        if tab.is_preview and version == tab.first_version and tab is not self.tab:
            self.close_tab(tab)

    def is_spare(self, tab: Tab) -> bool:
        return tab is self._spare

    def clear_spare(self) -> None:
        """Put an empty board in the place of the first start's sample, unless the user has worked on that."""
        tab = self.tab
        is_untouched = tab.is_current and tab.frame and tab.frame.version == tab.first_version
        if self.is_spare(tab) and is_untouched and tab.board and not tab.selection:
            self.open_spare(Pattern())

    def keep_tab(self, tab: Tab) -> None:
        """From now on that tab does not make way for another, though it may be untouched."""
        tab.is_preview = False
        if tab is self._spare:
            self._spare = None
        self.changed.emit()

    def close_tab_if(self, tab: Tab, is_unneeded: bool) -> None:
        if is_unneeded:
            self.close_tab(tab)

    def open_unsaved(self, pattern: Pattern) -> Tab:
        """Open a result that is stored nowhere, so that it is kept for recovery and asked about on closing."""
        document = self.document_of(pattern)
        document.mark_saved(None)
        return self.open(document)

    def open_spare(self, pattern: Pattern, margin: int = 0, closeness: int = 1) -> None:
        """Open a tab in place of the only one. While untouched, it makes way for the next that is opened."""
        old = self._spare = self.tabs[0]
        tab = self._add_tab(self.document_of(pattern), margin=margin)
        tab.closeness = closeness
        self.switch_to(tab)
        self._spare = tab
        self.close_tab(old)

    def _add_tab(self, document: Document, path: Path | None = None, label: str = "", margin: int = 0) -> Tab:
        area = extent_of(document)
        if area:
            area = area.grown(margin)
        camera = Camera().resized(*self.canvas_size).fitted(area, self.pixel_ratio)
        view = View(camera, self.theme, self.settings.trails)
        tab = Tab(document, view, self.post, path, label or self._unused_label())
        tab.area_to_fit = area
        tab.changed.connect(lambda: self._note_change(tab))
        tab.text_wanted.connect(self.text_wanted.emit)
        tab.edited.connect(self.notices.dismiss_faults)
        tab.reported.connect(lambda message: self.report(message, tab))
        self.tabs.append(tab)
        self.apply_pace(tab)
        return tab

    def _unused_label(self) -> str:
        taken = {tab.title for tab in self.tabs if tab is not self._spare}
        labels = (f"Untitled {number}" if number > 1 else "Untitled" for number in count(1))
        return next(label for label in labels if label not in taken)

    def _note_change(self, tab: Tab) -> None:
        if tab is self.tab:
            self.frame_changed.emit()
        self.changed.emit()

    def switch_to(self, tab: Tab) -> None:
        """Make a tab current. The old one pauses, and a ghost in hand comes along."""
        if tab is self.tab:
            return
        self.abandon_gesture()
        old = self.tab
        self.tab = tab
        self.overlay = OverlayState()
        old.pause()
        self.resize_canvas(self.canvas_size, self.pixel_ratio)
        tab.show(ghost=old.view.ghost, cell=tab.camera.centre_cell, theme=self.theme, trails=self.settings.trails)
        old.show(ghost=None, snap=None, outcome=None, proposal=None, found=None)
        self.notices.current_owner = tab
        self.apply_pace(tab)
        self.tab_switched.emit()
        self._note_change(tab)

    def cycle_tabs(self, direction: int) -> None:
        self.switch_to(self.tabs[(self.tabs.index(self.tab) + direction) % len(self.tabs)])

    def close_tab(self, tab: Tab) -> None:
        """Close a tab, whether or not its work is saved."""
        if self.tabs == [tab]:
            self.open_spare(Pattern())
        elif tab in self.tabs:
            index = self.tabs.index(tab)
            if tab is self.tab:
                self.switch_to(self.tabs[index + 1 if tab is not self.tabs[-1] else index - 1])
            del self.tabs[index]
            tab.close()
            self.notices.dismiss_owned(tab)
            self.tab_closed.emit(tab)
            self.changed.emit()

    def resize_canvas(self, size: tuple[int, int], pixel_ratio: float) -> None:
        self.canvas_size = size
        self.pixel_ratio = pixel_ratio
        tab = self.tab
        tab.pixel_ratio = pixel_ratio
        camera = tab.camera.resized(*size)
        if camera == tab.camera:
            return
        if tab.area_to_fit:
            # A photograph needs no margin, and a few pixels can decide between full size and half.
            margin = 0 if tab.first.photo else FIT_MARGIN
            camera = camera.fitted(tab.area_to_fit, pixel_ratio * tab.closeness, margin)
        tab.show(camera=camera)

    def apply_pace(self, tab: Tab) -> None:
        speed = self.speed
        exponent = self.step_exponent
        tab.send(lambda playback: playback.set_pace(speed, exponent))

    def abandon_gesture(self) -> None:
        if gesture := self.gesture:
            self.gesture = None
            gesture.abandon()
            self.overlay_changed.emit()
