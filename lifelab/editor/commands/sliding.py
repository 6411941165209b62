"""Sliding the selected parts of a circuit by dragging them, and filling a loop."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from lifelab.analysis.words.names import capitalised
from lifelab.circuits.adjusting.filling import Filling, NoLoop, fillings_of, find_loop
from lifelab.circuits.adjusting.finding import FoundLoop
from lifelab.circuits.adjusting.loops import RunningLoop, lap_of
from lifelab.circuits.adjusting.sliders import NoDirection, find_slider
from lifelab.circuits.adjusting.sliding import Slider
from lifelab.circuits.target import Target
from lifelab.circuits.tracing import MAX_TRACED_CELLS
from lifelab.circuits.words import countdown_words, delay_words, fillings_words, loop_words, slide_words
from lifelab.core import Area, Cell, Pattern, PatternError, Progress
from lifelab.editor.commands.circuits import CircuitCommands
from lifelab.editor.commands.late_edit import BoardVersion, EditedBoard, LateEdit
from lifelab.editor.history.document import Change
from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.workers import Job, Worker
from lifelab.editor.selection import FloatingSelection
from lifelab.editor.state import EditorState
from lifelab.editor.tools import SelectionDrag
from lifelab.editor.view.circuits import SlideHint, free_key_name

# The line along which parts slide is drawn at least this far beyond them, each way.
_GUIDE_CELLS = 60


class _Description(NamedTuple):
    """What is said of a slide: in the caption, and beside the selection."""

    caption: str
    readout: str


class SlidingCommands:
    def __init__(self, editor: EditorState, circuits: CircuitCommands) -> None:
        self._editor = editor
        self._circuits = circuits
        self._slide_worker = editor.new_worker()
        self._fill_worker = editor.new_worker()
        # The user is to choose among these fillings, and pass one to the function.
        self.fillings_found = Event[list[Filling], Callable[[Filling], None]]()

    def drag_of_selection(self) -> SelectionDrag:
        """What moves the selection that has just been taken hold of."""
        editor = self._editor
        tab = editor.tab
        frame = tab.frame
        if not (frame and tab.area and editor.settings.snapping):
            return SelectionDrag(tab)
        if not frame.rule.takes_marks or frame.has_photo or frame.population > MAX_TRACED_CELLS:
            return SelectionDrag(tab)
        return _SlidingDrag(editor, tab.area, self._slide_worker, lambda: self._circuits.is_free, self.offer_fillings)

    def offer_fillings(self) -> None:
        """Find the loop in the selection, or else on the board, and offer the numbers of signals that work in it."""
        editor = self._editor
        tab = editor.tab
        area = tab.area
        worker = self._fill_worker

        def start(board: BoardVersion) -> None:
            worker.cancel()
            job = worker.submit(partial(_fillings, board.pattern, area), partial(offer, board), tab.reported.emit)
            editor.notices.watch("Trying the loop's fillings…", job)

        def offer(board: BoardVersion, fillings: list[Filling]) -> None:
            if tab is editor.tab:
                self.fillings_found.emit(fillings, partial(fill, board))

        def fill(board: BoardVersion, filling: Filling) -> None:
            edited = EditedBoard(filling.pattern, f"Filled: {loop_words(filling.loop)}.")
            apply = partial(tab.edit, "Fill the loop")
            LateEdit(editor, tab, worker, board, lambda _: edited, apply, "Filling…", "not filled").make()
            # The classifier would else go on describing the selected parts, and not the loop.
            tab.select(None)

        tab.ask(BoardVersion.of, start)


class _SlidingDrag(SelectionDrag):
    """A drag that keeps to a lane, once a worker has found that the selection is parts of a circuit.

    If it is dropped before that is known, it waits: how quickly the user drags does not decide what happens.
    """

    def __init__(
        self,
        editor: EditorState,
        area: Area,
        worker: Worker,
        is_free: Callable[[], bool],
        offer_fillings: Callable[[], None],
    ) -> None:
        super().__init__(editor.tab)
        self._editor = editor
        self._overlay = editor.overlay
        self._worker = worker
        self._is_free = is_free
        self._offer_fillings = offer_fillings
        self._offset: Cell = (0, 0)
        # Whether the button is still down, and whether all has been done or given up.
        self._is_held = True
        self._is_over = False
        # The board that the slider is for, and the jobs that seek the slider and try a slide.
        self._studied: BoardVersion | None = None
        self._search: Job | None = None
        self._trial: Job | None = None
        self._slider: Slider | None = None
        # Why parts that a signal goes through do not slide.
        self._remark = ""
        self._steps_tried: int | None = None
        self._descriptions: dict[int, _Description] = {}
        self.tab.ask(BoardVersion.of, partial(self._seek_slider, area))

    def _seek_slider(self, area: Area, present: BoardVersion) -> None:
        if not self._is_over:
            self._studied = present
            self._search = self._worker.submit(partial(find_slider, present.pattern, area), self._take, self._refuse)

    def _take(self, slider: Slider) -> None:
        self._slider = slider
        self._refresh()

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, PatternError):
            self._editor.report(error, self.tab)
        elif isinstance(error, NoDirection):
            self._remark = capitalised(error.cause)
            self._refresh()

    def _refresh(self) -> None:
        if self._is_held and any(self._offset):
            self.move(self._offset)
            self._editor.overlay_changed.emit()

    def move(self, offset: Cell) -> None:
        self._offset = offset
        slider = self._slider
        if not slider or self._is_free():
            self._overlay.slide = SlideHint(self._remark) if self._remark else None
            super().move(offset)
            return
        steps = slider.steps_towards(offset)
        if steps not in self._descriptions and steps != self._steps_tried:
            self._try(slider, steps)
        caption, self.readout = self._descriptions.get(steps) or _foreseen(slider, steps)
        self._overlay.slide = SlideHint(f"{caption} · hold {free_key_name()} to move freely", _guide(slider, steps))
        self.tab.show(lifted=self.floating, cell=slider.move_of(steps))

    def _try(self, slider: Slider, steps: int) -> None:
        def take(description: _Description) -> None:
            self._descriptions[steps] = description
            self._refresh()

        if self._trial:
            self._trial.cancel()
        self._steps_tried = steps
        self._trial = self._worker.submit(partial(_tried, slider, steps, self.tab.view.pinned_target), take)

    def drop(self, offset: Cell) -> None:
        if not any(offset) or self._is_free() or (self._search and self._search.is_over and not self._slider):
            super().drop(offset)
            return
        if self._trial:
            self._trial.cancel()
        self._offset = offset
        self._is_held = False
        self.tab.then(self._await_slider)

    def _await_slider(self) -> None:
        if self._search and self._search.is_running:
            self._editor.notices.watch("Following the circuit…", self._search)
        self._worker.then(self._finish)

    def _finish(self) -> None:
        slider = self._slider
        is_cancelled = self._search and self._search.progress.cancelled
        if not slider and not is_cancelled:
            super().drop(self._offset)
        elif slider and self._studied and (steps := slider.steps_towards(self._offset)):
            work = partial(self._slid_board, slider, steps)
            apply = partial(self._apply, slider.move_of(steps))
            edit = LateEdit(self._editor, self.tab, self._worker, self._studied, work, apply, "Sliding…", "not slid")
            edit.make(then=self.abandon)
        else:
            self.abandon()

    def _slid_board(self, slider: Slider, steps: int, progress: Progress) -> EditedBoard:
        slide = slider.slid(steps, progress)
        choices = {"Fill this loop…": self._offer_fillings} if slide.loop else None
        return EditedBoard(slide.pattern, f"Slid: {slide_words(slide)}.", choices)

    def _apply(self, move: Cell, change: Change) -> None:
        def slide(selection: FloatingSelection, pattern: Pattern) -> Pattern:
            after = change(pattern)
            selection.follow(*move)
            return after

        self.tab.edit_selection("Slide", slide, self.floating)

    def abandon(self) -> None:
        self._is_held = False
        self._is_over = True
        for job in self._search, self._trial:
            if job:
                job.cancel()
        self._overlay.slide = None
        super().abandon()
        self._editor.overlay_changed.emit()


def _foreseen(slider: Slider, steps: int) -> _Description:
    """What follows from geometry, until the engine has run the slide."""
    if slider.delay_per_step is None:
        return _Description("Checking…", "Slide")
    delay = steps * slider.delay_per_step
    if isinstance(slider.traffic, FoundLoop):
        figure = f"Lap {lap_of(slider.track) + delay:,}"
    else:
        figure = capitalised(delay_words(delay))
    return _Description(f"{figure} · checking…", figure)


def _tried(slider: Slider, steps: int, target: Target | None, progress: Progress) -> _Description:
    try:
        slide = slider.slid(steps, progress)
        fillings = fillings_of(slide.loop, progress) if slide.loop else []
    except PatternError as error:
        return _Description(capitalised(error.cause), "Does not work")
    effect = capitalised(slide_words(slide))
    if slide.loop:
        loop = slide.loop.loop
        return _Description(_joined(effect, fillings_words(fillings, loop)), _loop_readout(loop, fillings))
    return _Description(_joined(effect, countdown_words(slide.outputs, slider.pattern.generation, target)), effect)


def _loop_readout(loop: RunningLoop, fillings: list[Filling]) -> str:
    shortest = min((filling.period for filling in fillings), default=loop.period)
    return _joined(f"Period {loop.period:,}", f"{shortest:,} when full" if shortest < loop.period else "")


def _joined(*phrases: str) -> str:
    return " · ".join(filter(None, phrases))


def _guide(slider: Slider, steps: int) -> tuple[Cell, ...]:
    """The ends of a line through the selection, along which it slides."""
    box = slider.area.box
    x, y = box.centre
    reach = (max(box.width, box.height) + _GUIDE_CELLS) // slider.cells_per_step
    moves = slider.move_of(steps - reach), slider.move_of(steps + reach)
    return tuple((x + dx, y + dy) for dx, dy in moves)


def _fillings(board: Pattern, area: Area | None, progress: Progress) -> list[Filling]:
    try:
        found = find_loop(board, progress, area)
    except NoLoop:
        if not area:
            raise
        found = find_loop(board, progress)
    return fillings_of(found, progress)
