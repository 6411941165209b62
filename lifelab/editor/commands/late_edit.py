"""An edit that a worker makes from the board as it was, although that may have run on since."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from lifelab.core import Pattern, PatternError, Progress
from lifelab.editor.history.document import Change, Document
from lifelab.editor.notices import Choices
from lifelab.editor.runtime.workers import Worker
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.engines.stepping import advanced

_HAS_CHANGED = "the board has changed meanwhile"


class BoardVersion(NamedTuple):
    """The board, and its revision, which running does not change."""

    pattern: Pattern
    revision: int

    @classmethod
    def of(cls, document: Document) -> "BoardVersion":
        return cls(document.pattern, document.revision)


class EditedBoard(NamedTuple):
    """A board, and the notice that tells of it."""

    pattern: Pattern
    message: str
    choices: Choices | None = None


@dataclass(frozen=True)
class LateEdit:
    """The board pauses, the edited one is run on to the same generation and takes its place, and the run goes on."""

    editor: EditorState
    tab: Tab
    worker: Worker
    # The board that `work` starts from.
    start: BoardVersion
    work: Callable[[Progress], EditedBoard]
    # It makes the undo step.
    apply: Callable[[Change], object]
    # What is said while it takes long, and before the cause if it fails.
    title: str
    failure: str

    def make(self, then: Callable[[], object] = lambda: None) -> None:
        """`then` is called whether it has been made, refused or cancelled."""
        was_playing = self.tab.is_playing

        def end() -> None:
            then()
            if was_playing and self.tab is self.editor.tab:
                self.tab.send(lambda playback: playback.play(True))

        def submit(now: BoardVersion) -> None:
            job = self.worker.submit(partial(self._caught_up, now), partial(self._commit, now), self._refuse)
            self.editor.notices.watch(self.title, job)
            self.worker.then(end)

        self.tab.pause()
        self.tab.ask(BoardVersion.of, submit)

    def _caught_up(self, now: BoardVersion, progress: Progress) -> EditedBoard:
        elapsed = now.pattern.generation - self.start.pattern.generation
        if now.revision != self.start.revision or elapsed < 0:
            raise PatternError(_HAS_CHANGED)
        edited = self.work(progress)
        return edited._replace(pattern=advanced(edited.pattern, elapsed, self.editor.engine_options, progress))

    def _commit(self, now: BoardVersion, edited: EditedBoard) -> None:
        was_refused = False

        def change(pattern: Pattern) -> Pattern:
            nonlocal was_refused
            if was_refused := pattern.board != now.pattern.board:
                raise PatternError(f"{self.failure}: {_HAS_CHANGED}")
            return pattern.with_cells(edited.pattern.board)

        def tell() -> None:
            if not was_refused:
                self.editor.notices.tell(edited.message, edited.choices)

        self.apply(change)
        self.tab.then(tell)

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, PatternError):
            error = PatternError(f"{self.failure}: {error.cause}")
        self.editor.report(error, self.tab)
