"""The window's end of the script's process."""

import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from time import monotonic
from typing import Any

from lifelab.core import Progress
from lifelab.editor.runtime.events import start_thread
from lifelab.editor.scripting.messages import Complete, Completions, Finished, Interrupt, Output, Reply, Run

_POLL_SECONDS = 0.02
# A script that has not heeded KeyboardInterrupt by now is killed, and the console's variables go with it.
_PATIENCE = 1.0
_RESTARTED = "Python has been started afresh, so the console's variables are gone."


class _Pickler(pickle.Pickler):
    """Takes a copy of each value's attributes, since other threads add cached properties to them meanwhile."""

    def reducer_override(self, value: object) -> Any:
        if is_dataclass(type(value)):
            return object.__new__, (type(value),), vars(value).copy()
        return NotImplemented


class ScriptProcess:
    """Started when it is first needed. One worker makes the requests; any thread may `reply` and set `is_stopping`."""

    def __init__(self) -> None:
        self.is_stopping = False
        self._process: subprocess.Popen[bytes] | None = None
        self._reader: threading.Thread | None = None
        self._messages: queue.SimpleQueue[object] = queue.SimpleQueue()

    def start(self) -> None:
        if self._process and self._process.poll() is not None:
            self.close()
        if not self._process:
            host = f"import sys; sys.path[:] = {sys.path!r}; from lifelab.api.script_host import serve; serve()"
            pipe, self._messages = subprocess.PIPE, queue.SimpleQueue()
            self._process = process = subprocess.Popen([sys.executable, "-c", host], stdin=pipe, stdout=pipe)
            self._reader = start_thread(lambda: _read(process, self._messages), "script")

    def close(self) -> None:
        if (process := self._process) and self._reader:
            self._process = None
            process.kill()
            # A program that the script has started does not hold the pipe, since the host moves it out of the way.
            self._reader.join()
            with suppress(OSError), process:
                pass

    def reply(self, text: str) -> None:
        self._messages.put(Reply(text))

    def _send(self, message: object) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):
            _Pickler(self._process.stdin).dump(message)
            self._process.stdin.flush()

    def request(self, request: Run | Complete, show: Callable[[Output], object], progress: Progress) -> object:
        """The `Finished` or the `Completions` that answer it; None if the process has ended instead."""
        self.start()
        self._send(request)
        deadline: float | None = None
        while not progress.cancelled and (deadline is None or monotonic() < deadline):
            if self.is_stopping and deadline is None:
                self._send(Interrupt())
                deadline = monotonic() + _PATIENCE
            try:
                message = self._messages.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(message, Finished | Completions):
                return message
            if message is None:
                show(Output("error", "The script's process has ended.\n"))
                break
            show(message) if isinstance(message, Output) else self._send(message)
        self.close()
        show(Output("remark", f"{_RESTARTED}\n"))
        return None


def _read(process: "subprocess.Popen[bytes]", messages: "queue.SimpleQueue[object]") -> None:
    assert process.stdout
    try:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(process.stdout))
    finally:
        messages.put(None)
