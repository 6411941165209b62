"""Lanes, snapping, and moving ships in time."""

from dataclasses import replace
from functools import partial

from lifelab.analysis.reactions.rewinding import rewound
from lifelab.circuits.circuit import Circuit
from lifelab.core import Pattern, PatternError, Rect
from lifelab.editor.ghost import Ghost
from lifelab.editor.history.document import Document
from lifelab.editor.history.events import Replay
from lifelab.editor.state import EditorState
from lifelab.editor.view.circuits import (
    MAX_CELLS_TRACED_WHOLE,
    CircuitAnswer,
    CircuitFinder,
    CircuitQuestion,
    trace_in_full,
)
from lifelab.editor.view.frames import Frame

# How near the pointer must come to a lane, in logical pixels; but never nearer than so many cells.
_REACH_PIXELS = 36
_MIN_REACH_CELLS = 7
# While the board runs, its lanes are traced again this often.
_RETRACE_GENERATIONS = 256
# The traced part of a large board follows the view in steps of this size, so that not every pan traces it again.
_VIEW_STEP_CELLS = 64
# A loop needs a view of about so many times the size of a reflector.
_VIEW_PER_PART_SIZE = 4.5
# That view is fitted as if on a screen this dense, which lifts the usual limit on how large a fitted cell is.
_ROOMY_PIXEL_RATIO = 8
# The view of a rewound board has this margin.
_REWOUND_MARGIN_CELLS = 4


class CircuitCommands:
    def __init__(self, editor: EditorState) -> None:
        self._editor = editor
        self._worker = editor.new_worker(gives_way=True)
        self._rewinder = editor.new_worker()
        self._finder = CircuitFinder()
        # Lanes that are partial are traced again by a worker of their own, so that snapping need not wait.
        self._tracer = editor.new_worker(gives_way=True)
        self._traced_in_full: Circuit | None = None
        # Which of the alternatives the ghost snaps to.
        self._choice = 0
        self.is_free = False
        # The pattern in hand for which the view has been zoomed out.
        self._zoomed_for: Pattern | None = None
        # The tab and revision whose last edit has been asked for, and the answer once it has come.
        self._start_revision: object = None
        self._start: Replay | None = None
        editor.frame_changed.connect(self.update)

    def next_alternative(self) -> None:
        self._choice += 1
        self.update()

    def set_free(self, is_free: bool) -> None:
        """While it is free, the ghost or a dragged selection stays at the pointer."""
        if is_free != self.is_free:
            self.is_free = is_free
            if is_free and self._editor.tab.view.snap:
                self._editor.tab.show(snap=None)
            self.update()

    def forget_snap(self) -> None:
        """The ghost has been placed, or another has been taken."""
        self._choice = 0
        self._worker.renew(None)
        self._editor.tab.show(snap=None)

    def update(self) -> None:
        """Ask for the lanes and the snap that the present frame needs, unless that has been done."""
        editor = self._editor
        tab = editor.tab
        frame = tab.frame
        ghost = tab.view.ghost if editor.settings.snapping else None
        if not frame or frame.has_photo or not frame.rule.is_life_like or not (editor.settings.lanes or ghost):
            if self._worker.renew(None) or editor.overlay.circuit.circuit:
                self._show(CircuitAnswer())
            return
        if frame.seek or not tab.is_current:
            return
        revision = tab, frame.revision
        if revision != self._start_revision:
            self._start_revision = revision
            self._start = None
            self._tracer.renew(None)
            tab.ask(Document.last_edit, partial(self._take_start, revision))
        if self._start:
            self._ask(frame, self._start, ghost)

    def _ask(self, frame: Frame, start: Replay, ghost: Ghost | None) -> None:
        editor = self._editor
        tab = editor.tab
        wants_lanes = editor.settings.lanes
        area = None
        if frame.population > MAX_CELLS_TRACED_WHOLE:
            area = tab.camera.viewport.cells.in_whole_steps(_VIEW_STEP_CELLS)
        cell = tab.view.cell if ghost else (0, 0)
        reach = max(_MIN_REACH_CELLS, _REACH_PIXELS * editor.pixel_ratio / max(float(tab.camera.scale), 1))
        choice = None if self.is_free else self._choice
        moment = frame.pattern.generation
        if frame.is_playing:
            moment //= _RETRACE_GENERATIONS
        in_full = self._traced_in_full
        key = self._start_revision, moment, frame.is_playing, area, wants_lanes, ghost, cell, reach, choice, in_full
        # Work for one board and one pattern in hand is left to finish, since the next question needs most of it.
        series = self._start_revision, id(ghost.source) if ghost else None
        if self._worker.renew(key, series):
            question = CircuitQuestion(
                frame.pattern, start, area, wants_lanes, ghost, cell, reach, choice, frame.is_playing, in_full
            )
            self._worker.submit(partial(self._finder.answer, question), self._take)

    def _take_start(self, revision: object, start: Replay) -> None:
        if revision == self._start_revision:
            self._start = start
            self.update()

    def _take(self, answer: CircuitAnswer) -> None:
        if self.is_free or not self._editor.tab.view.ghost:
            answer = replace(answer, snap=None)
        self._show(answer)
        self._make_room(answer.size)
        self.update()

    def _go_on_tracing(self, pattern: Pattern | None) -> None:
        """Trace that board in full, unless that is under way. Any other tracing is cancelled."""
        key = None if pattern is None else (pattern, pattern.generation)
        if self._tracer.renew(key) and pattern is not None:
            self._tracer.submit(partial(trace_in_full, pattern), self._take_traced)

    def _take_traced(self, circuit: Circuit) -> None:
        self._traced_in_full = circuit
        self.update()

    def _make_room(self, part_size: int) -> None:
        """Zoom out, once for each part that is taken in hand, if there is no room to build with it."""
        tab = self._editor.tab
        ghost = tab.view.ghost
        if not part_size or not ghost or ghost.source is self._zoomed_for:
            return
        self._zoomed_for = ghost.source
        side = round(_VIEW_PER_PART_SIZE * part_size)
        levels = tab.camera.fitted(Rect(0, 0, side, side), _ROOMY_PIXEL_RATIO).level - tab.camera.level
        if levels < 0:
            tab.look(tab.camera.zoomed(levels))

    def _show(self, answer: CircuitAnswer) -> None:
        editor = self._editor
        editor.overlay.circuit = answer
        self._go_on_tracing(answer.to_trace)
        if not answer.snap:
            self._choice = 0
        if answer.snap or editor.tab.view.snap:
            editor.tab.show(snap=answer.snap)
        editor.overlay_changed.emit()

    def retime(self, generations: int) -> None:
        """Move the selected ships along their lanes."""
        self._editor.tab.edit_selection("Retime", lambda selection, pattern: selection.retimed(generations, pattern))

    def rewind(self, generations: int) -> None:
        """Move all the board's ships back in time, unless they would have met something."""
        editor = self._editor
        tab = editor.tab
        options = editor.engine_options

        def start(now: Pattern) -> None:
            self._rewinder.cancel()
            work = partial(rewound, now, generations, options=options)
            job = self._rewinder.submit(work, partial(finish, now), tab.reported.emit)
            editor.notices.watch("Rewinding…", job)

        def finish(now: Pattern, before: Pattern) -> None:
            def change(pattern: Pattern) -> Pattern:
                if pattern.board != now.board:
                    raise PatternError("the board has changed meanwhile, and was not rewound")
                return pattern.with_cells(before.board)

            tab.edit("Rewind", change)
            if before.bounds and tab.camera.whole_cells.overlap(before.bounds) != before.bounds:
                tab.look(tab.camera.fitted(before.bounds.grown(_REWOUND_MARGIN_CELLS), editor.pixel_ratio))

        tab.pause()
        tab.ask(lambda document: document.pattern, start)
