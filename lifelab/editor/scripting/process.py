"""The window's end of the script's process."""

import queue
import threading
from collections.abc import Callable
from time import monotonic

from lifelab.core import Progress
from lifelab.editor.runtime.events import start_thread
from lifelab.editor.scripting.messages import (
    CompletionRequest,
    Completions,
    Finished,
    InputLine,
    Interrupt,
    RunRequest,
    ScriptOutput,
)
from lifelab.jobs.child import ChildProcess

# How often a request that waits for its answer looks for Stop.
_POLL_SECONDS = 0.02
# A script that has not heeded KeyboardInterrupt by now is killed, and the console's variables go with it.
_STOP_TIMEOUT_SECONDS = 1.0
_RESTARTED = "Python has been started afresh, so the console's variables are gone."


class ScriptProcess:
    """Started when it is first needed. One worker makes the requests; any thread may `reply` and set `is_stopping`."""

    def __init__(self) -> None:
        self.is_stopping = False
        self._child: ChildProcess | None = None
        self._reader: threading.Thread | None = None
        self._messages: queue.SimpleQueue[object] = queue.SimpleQueue()

    def start(self) -> ChildProcess:
        if self._child and not self._child.is_alive:
            self.close()
        if not self._child:
            self._child = child = ChildProcess("lifelab.api.script_host:serve")
            self._messages = queue.SimpleQueue()
            self._reader = start_thread(lambda: _read(child, self._messages), "script")
        return self._child

    def close(self) -> None:
        if (child := self._child) and self._reader:
            self._child = None
            child.kill()
            self._reader.join()
            child.close()

    def reply(self, text: str) -> None:
        self._messages.put(InputLine(text))

    def request(
        self, request: RunRequest | CompletionRequest, show: Callable[[ScriptOutput], object], progress: Progress
    ) -> object:
        """The `Finished` or the `Completions` that answer it; None if the process has ended instead."""
        child = self.start()
        child.send(request)
        deadline: float | None = None
        while not progress.cancelled and (deadline is None or monotonic() < deadline):
            if self.is_stopping and deadline is None:
                child.send(Interrupt())
                deadline = monotonic() + _STOP_TIMEOUT_SECONDS
            try:
                message = self._messages.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(message, Finished | Completions):
                return message
            if message is None:
                show(ScriptOutput("error", "The script's process has ended.\n"))
                break
            if isinstance(message, ScriptOutput):
                show(message)
            else:
                child.send(message)
        self.close()
        show(ScriptOutput("remark", f"{_RESTARTED}\n"))
        return None


def _read(child: ChildProcess, messages: "queue.SimpleQueue[object]") -> None:
    try:
        for message in child.messages():
            messages.put(message)
    finally:
        messages.put(None)
