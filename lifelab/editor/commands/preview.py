"""Deciding when to work out the outcome preview: first its picture, and then its caption."""

from functools import partial

from lifelab.core import Board
from lifelab.editor.errors import explain
from lifelab.editor.state import EditorState
from lifelab.editor.view.frames import Frame
from lifelab.editor.view.outcome_words import ReactionNamer, first_caption, needs_naming
from lifelab.editor.view.preview import Outcome, Previewer

# Background work gives way for at most this long after a move, and for this long once the picture is to be painted.
_SECONDS_TO_WORK = 0.1
_SECONDS_TO_PAINT = 0.02
# The last caption stays this long beside a new picture, so that a reaction that is soon named does not flicker.
_HOLD_SECONDS = 0.12


class PreviewRunner:
    """Keeps the view's `outcome` and the overlay's up to date."""

    def __init__(self, editor: EditorState) -> None:
        self._editor = editor
        self._worker = editor.new_worker()
        self._previewer = Previewer()
        self._naming_worker = editor.new_worker(gives_way=True)
        self._namer = ReactionNamer()
        # What the user last asked about, whatever the board's generation.
        self._question: object = None
        # The picture of that, while it is on its way to the canvas.
        self._unshown: Board | None = None
        self._held_caption = ""
        self._hold = editor.new_timer(_HOLD_SECONDS, lambda: self._show_caption(self._held_caption))

    def update(self, mode: str) -> None:
        """Ask for the outcome of pasting in that mode on the present frame, unless that has been done."""
        editor = self._editor
        tab = editor.tab
        frame = tab.frame
        view = tab.view
        if not frame or not self._is_wanted(frame):
            self._question = None
            if self._worker.renew(None):
                self._clear("")
            return
        if self._unshown is not None and frame.view.outcome is self._unshown:
            self._unshown = None
            editor.right_of_way.claim(_SECONDS_TO_PAINT)
        generations = editor.settings.preview_generations
        question = tab, view.ghost or view.lifted, view.cell, mode, generations
        is_new = question != self._question
        if frame.is_playing and not is_new and not (self._worker.is_idle and self._naming_worker.is_idle):
            # Work under way is left to finish, or a running board would never get a result.
            return
        if not self._worker.renew((question, frame.revision, frame.pattern.generation)):
            return
        self._question = question
        self._naming_worker.cancel()
        if is_new:
            self._unshown = None
            editor.right_of_way.claim(_SECONDS_TO_WORK)
        if view.ghost:
            work = partial(self._previewer.outcome, frame.pattern, view.ghost, view.cell, mode, generations)
        elif view.lifted:
            work = partial(self._previewer.outcome_of_move, frame.pattern, view.lifted, view.cell, generations)
        self._worker.submit(work, partial(self._show, is_new), self._show_error)

    def _is_wanted(self, frame: Frame) -> bool:
        """A ghost that has snapped needs none, nor do parts that slide, since the caption says what they will do."""
        if not self._editor.settings.preview or not frame.population or frame.has_photo:
            return False
        view = self._editor.tab.view
        slide = self._editor.overlay.slide
        is_dragging = view.lifted and any(view.cell) and not (slide and slide.guide)
        return bool(view.ghost or is_dragging) and not view.snap

    def _show(self, is_awaited: bool, outcome: Outcome) -> None:
        if is_awaited:
            self._unshown = outcome.changes
        self._editor.tab.show(outcome=outcome.changes)
        if not needs_naming(outcome):
            self._set_caption(first_caption(outcome))
            return
        self._naming_worker.submit(partial(self._namer.caption, outcome), self._show_caption, self._show_error)
        self._held_caption = first_caption(outcome)
        if not self._hold.is_active:
            self._hold.start()

    def _set_caption(self, caption: str) -> None:
        """It shows with the next frame."""
        self._hold.stop()
        self._editor.overlay.outcome = caption

    def _show_caption(self, caption: str) -> None:
        self._set_caption(caption)
        self._editor.overlay_changed.emit()

    def _show_error(self, error: Exception) -> None:
        self._clear(explain(error))

    def _clear(self, remark: str) -> None:
        self._naming_worker.cancel()
        self._set_caption(remark)
        self._editor.tab.show(outcome=None)
