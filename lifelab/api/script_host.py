"""The process in which the window's console and scripts run. Its main thread runs them; two others listen and write."""

import ast
import builtins
import io
import linecache
import os
import queue
import signal
import sys
import threading
import time
import warnings
from contextlib import chdir, suppress
from itertools import count, groupby
from pathlib import Path
from typing import Any, Literal

from lifelab.api.board import ScriptBoard
from lifelab.api.notebook import png_of
from lifelab.api.scripts import namespace_of, run_file, traceback_of
from lifelab.core import Pattern, PatternWarning
from lifelab.editor.scripting.messages import (
    BoardState,
    CompletionRequest,
    Completions,
    Finished,
    InputLine,
    Interrupt,
    RunRequest,
    ScriptOutput,
)
from lifelab.jobs.child import Connection

# A script's output is gathered for this long, and then sent together.
_FLUSH_SECONDS = 0.05
# What goes beyond these in that time is left out, or it would swamp the window.
_MOST_LETTERS_AT_ONCE = 20_000
_MOST_MESSAGES_AT_ONCE = 200
# The side of a pattern's picture in the console.
_PICTURE_PIXELS = 96
_MOST_COMPLETIONS = 200
# On Windows no signal ends a wait on a queue, so `input` waits this long at a time.
_POLL_SECONDS = 0.05


class _WindowLink:
    """The threads that talk to the window."""

    def __init__(self, window: Connection) -> None:
        self._window = window
        self.requests: queue.SimpleQueue[RunRequest | CompletionRequest] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.send = self._outbox.put
        self.is_interrupted = False

    def start(self) -> None:
        for work in (self._listen, self._write):
            threading.Thread(target=work, daemon=True).start()

    def _listen(self) -> None:
        try:
            for message in self._window.messages():
                if isinstance(message, Interrupt):
                    self.is_interrupted = True
                    _interrupt_main_thread()
                elif isinstance(message, InputLine):
                    self.replies.put(message.text)
                else:
                    self.is_interrupted = False
                    self.requests.put(message)
        finally:
            os._exit(0)

    def _write(self) -> None:
        try:
            while True:
                waiting = [self._outbox.get()]
                if isinstance(waiting[0], ScriptOutput):
                    time.sleep(_FLUSH_SECONDS)
                waiting += [self._outbox.get() for _ in range(self._outbox.qsize())]
                for message in _joined(waiting):
                    self._window.send(message)
        finally:
            os._exit(1)


def _interrupt_main_thread() -> None:
    """Only a real signal ends a sleep. Outside Windows it must also be sent to the thread that sleeps."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _joined(messages: list[Any]) -> list[Any]:
    """With each run of one kind of text made one message."""
    joined: list[Any] = []
    for kind, run in groupby(messages, lambda each: getattr(each, "kind", None)):
        if kind not in ("text", "error"):
            joined += run
        else:
            joined.append(ScriptOutput(kind, _shortened("".join(each.content for each in run))))
    return joined[-_MOST_MESSAGES_AT_ONCE:]


def _shortened(text: str) -> str:
    if len(text) <= _MOST_LETTERS_AT_ONCE:
        return text
    half = _MOST_LETTERS_AT_ONCE // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} letters left out]\n{text[-half:]}"


class _Stream(io.TextIOBase):
    def __init__(self, link: _WindowLink, kind: Literal["text", "error"]) -> None:
        self._link, self._kind = link, kind

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._link.send(ScriptOutput(self._kind, text.encode(errors="replace").decode()))
        return len(text)


class _Host:
    def __init__(self, link: _WindowLink) -> None:
        self._link = link
        self._board = ScriptBoard(BoardState((Pattern(),)))
        self._numbers = count(1)
        self._namespace = namespace_of(self._board)
        self._is_running = False

    def interrupt(self, *_signal: object) -> None:
        if self._is_running:
            self._is_running = False
            raise KeyboardInterrupt

    def ask(self, prompt: object = "") -> str:
        self._link.send(ScriptOutput("question", str(prompt)))
        try:
            while True:
                with suppress(queue.Empty):
                    return self._link.replies.get(timeout=_POLL_SECONDS)
        except KeyboardInterrupt:
            raise SystemExit("No answer was given.") from None

    def run(self, request: RunRequest) -> Finished:
        self._board._take(request.board)
        try:
            try:
                self._is_running = True
                if self._link.is_interrupted:
                    self.interrupt()
                if request.is_file:
                    with chdir(Path(request.source).parent):
                        run_file(request.source, self._board)
                else:
                    self._run_input(request.source)
            finally:
                self._is_running = False
        except BaseException as error:
            self._link.send(ScriptOutput("error", traceback_of(error)))
            return Finished(None)
        return Finished(self._board._state())

    def _run_input(self, source: str) -> None:
        """The value of a last expression is shown, and a pattern's picture with it."""
        name = f"<input {next(self._numbers)}>"
        linecache.cache[name] = (len(source), None, f"{source}\n".splitlines(keepends=True), name)
        tree = ast.parse(source, name)
        last = tree.body[-1] if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        tree.body = tree.body[:-1] if last else tree.body
        exec(compile(tree, name, "exec"), self._namespace)
        value = eval(compile(ast.Expression(last.value), name, "eval"), self._namespace) if last else None
        sys.displayhook(value)
        if isinstance(value, Pattern) and value.population:
            self._link.send(ScriptOutput("picture", png_of(value, _PICTURE_PIXELS)))

    def complete(self, request: CompletionRequest) -> Completions:
        import jedi

        # Completing evaluates the user's properties, which may raise anything.
        with suppress(Exception):
            found = jedi.Interpreter(request.source, [self._namespace]).complete()
            typed = found[0].get_completion_prefix_length() if found else 0
            names = [each.name for each in found if typed or not each.name.startswith("_")]
            return Completions(names[:_MOST_COMPLETIONS], typed)
        return Completions([])


def serve(window: Connection) -> None:
    link = _WindowLink(window)
    host = _Host(link)
    signal.signal(signal.SIGINT, host.interrupt)
    # Not before, since an interrupt may be waiting in the pipe.
    link.start()
    sys.stdout = _Stream(link, "text")
    sys.stderr = _Stream(link, "error")
    builtins.input = host.ask
    warnings.simplefilter("always", PatternWarning)
    warnings.formatwarning = lambda message, *_where, **_line: f"Warning: {message}\n"
    while True:
        request = link.requests.get()
        link.send(host.run(request) if isinstance(request, RunRequest) else host.complete(request))
