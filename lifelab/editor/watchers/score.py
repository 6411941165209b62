"""Deciding when to work out how a contest of three species ends."""

from functools import partial

from lifelab.core import Progress
from lifelab.core.limits import MAX_CELLS_ANALYSED_RUNNING
from lifelab.editor.history.events import Replay
from lifelab.editor.runtime.events import Event
from lifelab.editor.state import EditorState
from lifelab.editor.view.final_score import FinalScore, final_score


class ScoreWatcher:
    """Works out the final score once for each version of the board, ahead of the run."""

    def __init__(self, editor: EditorState) -> None:
        self._editor = editor
        self.changed = Event[()]()
        self._worker = editor.new_worker()
        self._final: FinalScore | None = None

    def watch(self) -> None:
        self._editor.frame_changed.connect(self._update)
        self._update()

    @property
    def final(self) -> FinalScore | None:
        """The final score, once the board has got that far."""
        frame = self._editor.tab.frame
        if self._final and frame and frame.generation >= self._final.generation:
            return self._final
        return None

    def _update(self) -> None:
        tab = self._editor.tab
        frame = tab.frame
        if not frame or not frame.rule.suffix:
            self._final = None
            self._worker.renew(None)
        elif frame.is_playing and frame.population > MAX_CELLS_ANALYSED_RUNNING and not self._final:
            self._worker.renew(None)
        elif self._worker.renew(key := (tab, frame.version)):
            self._final = None
            tab.ask(lambda document: document.future_edits() or document.last_edit(), partial(self._find_end, key))

    def _find_end(self, key: object, last_edit: Replay) -> None:
        options = self._editor.engine_options

        def work(progress: Progress) -> FinalScore | None:
            return final_score(last_edit.run(options, progress), options, progress)

        if key == self._worker.key:
            self._worker.replace(work, self._take)

    def _take(self, final: FinalScore | None) -> None:
        self._final = final
        self.changed.emit()
