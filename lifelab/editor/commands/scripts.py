"""The console and scripts. Each run works on a copy of the board, and what it leaves becomes one undo step."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lifelab.editor.history.document import Document
from lifelab.editor.runtime.events import Event, Post
from lifelab.editor.scripting.messages import BoardState, Complete, Completions, Finished, Output, Run
from lifelab.editor.scripting.process import ScriptProcess
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.storage.folders import RESOURCES

EXAMPLES = RESOURCES / "scripts"
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 200, 5000
_STOPPED = Output("remark", "Stopped. The board is as it was.\n")


class ScriptCommands:
    def __init__(self, editor: EditorState, post: Post) -> None:
        self._editor, self._post, self._worker, self._process = editor, post, editor.new_worker(), ScriptProcess()
        self.written = Event[Output]()
        self._run: Tab | None = None
        # What starts the script, for as long as that waits for its copy of the board.
        self._waiting: object = None
        # Whether the script is waiting in `input` for a `reply`.
        self.is_asking = False
        editor.tab_closed.connect(lambda tab: self.stop() if tab is self._run else None)

    @property
    def is_running(self) -> bool:
        return self._run is not None

    def prepare(self) -> None:
        """Start Python, so that the first line need not wait for it."""
        self._worker.submit(lambda _: self._process.start())

    def close(self) -> None:
        self._process.close()

    def enter(self, source: str) -> None:
        """Run what was typed into the console, or give it to the script that has asked for it."""
        settings = self._editor.settings
        if self.is_asking:
            self.is_asking = False
            self.written.emit(Output("text", f"{source}\n"))
            self._process.reply(source)
            self._editor.changed.emit()
        elif source.strip() and not self.is_running:
            if len(source) <= _LONGEST_REMEMBERED:
                settings.console = (*(each for each in settings.console if each != source), source)[-_MOST_REMEMBERED:]
            self.written.emit(Output("input", source))
            self._start(source, False, "Script")

    def run_file(self, path: Path) -> None:
        self._editor.panel_wanted.emit("Console")
        if not self.is_running:
            self.written.emit(Output("remark", f"Running {path.name}\n"))
            self._start(str(path.absolute()), True, f"Script {path.stem}")

    def stop(self) -> None:
        if self._waiting:
            # The board may be long in coming, or never come if its tab has been closed.
            self._end()
            self.written.emit(_STOPPED)
        self._process.is_stopping = self.is_running

    def complete(self, source: str, then: Callable[[Completions], object]) -> None:
        if not self.is_running:
            work = partial(self._process.request, Complete(source), self._show_later)
            self._worker.submit(work, lambda found: then(found) if isinstance(found, Completions) else None)

    def _show_later(self, output: Output) -> None:
        self._post(partial(self._show, output))

    def _show(self, output: Output) -> None:
        if output.kind == "question":
            self.is_asking = True
            self._editor.panel_wanted.emit("Console")
        self.written.emit(output)
        if self.is_asking:
            self._editor.changed.emit()

    def _start(self, source: str, is_file: bool, label: str) -> None:
        self._run = tab = self._editor.tab

        def submit(taken: tuple[BoardState, object]) -> None:
            if self._waiting is not submit:
                return
            (before, version), self._waiting = taken, None
            work = partial(self._process.request, Run(source, is_file, before), self._show_later)
            self._worker.submit(work, partial(self._finish, tab, label, before, version), self._fail)

        area, camera, self._waiting = tab.area, tab.camera, submit
        tab.send(lambda playback: playback.halt())
        tab.ask(lambda document: (BoardState((document.pattern,), area, camera), document.version), submit)
        self._editor.changed.emit()

    def _end(self) -> None:
        self._run = self._waiting = None
        self.is_asking = self._process.is_stopping = False
        self._editor.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._end()
        self._editor.report(error)

    def _finish(self, tab: Tab, label: str, before: BoardState, version: object, answer: object) -> None:
        is_stopped = self._process.is_stopping
        self._end()
        if is_stopped:
            self.written.emit(_STOPPED)
        if is_stopped or not isinstance(answer, Finished) or not (after := answer.board):
            return

        def apply(document: Document) -> bool:
            if is_unmoved := not after.stages or document.version == version:
                document.take_stages(label, before.stages[-1].generation, after.stages, after.restarts)
            return is_unmoved

        def conclude(is_applied: bool) -> None:
            if not is_applied:
                self._editor.open(after.stages[-1])
                self._editor.notices.tell("The board changed while the script ran, so its result has a new tab.")
            if is_applied and after.selection != before.selection:
                tab.select(after.selection)
            if is_applied and after.camera != before.camera:
                tab.look(after.camera.resized(tab.camera.width, tab.camera.height))
            for pattern in after.opened:
                self._editor.open(pattern)

        tab.ask(apply, conclude)
