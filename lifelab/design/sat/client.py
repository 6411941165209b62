"""Handing a job to the solver's process. The solver cannot be interrupted, so a job is cancelled by killing that."""

import atexit
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.core import Ints, PatternError
from lifelab.design.sat.formula import Formula

Model = tuple[list[int], bool]
_POLL_SECONDS, _GRACE_SECONDS, _LONGEST_SECONDS = 0.02, 600, 10**6
_LOST = object()
_idle: list["subprocess.Popen[bytes]"] = []


def _start() -> "subprocess.Popen[bytes]":
    script = f"import runpy, sys; sys.path[:] = {sys.path!r}; runpy.run_path(sys.argv[1], run_name='__main__')"
    command, pipe = [sys.executable, "-c", script, str(Path(__file__).with_name("server.py"))], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


def warm_up() -> None:
    """Have a process ready for the next job."""
    if not _idle:
        _idle.append(_start())


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


class SolverJob:
    """One of the methods of `server`, at work from now until the `with` block ends. Iterating gives its models."""

    def __init__(self, method: str, formula: Formula, counted: Ints, argument: object, budget: Budget) -> None:
        self._budget, self.is_over = budget, False
        blocks = [(list(block.shape), block.tobytes()) for block in formula.blocks()]
        seconds = min(max(budget.seconds_left, 0) + _GRACE_SECONDS, _LONGEST_SECONDS)
        request = method, seconds, (blocks, formula.variables, formula.options), counted.tolist(), argument
        try:
            self._process = _idle.pop()
        except IndexError:
            self._process = _start()
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._converse, args=(request,), name="solver", daemon=True)
        self._thread.start()

    def _converse(self, request: object) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin
        assert stdout
        try:
            pickle.dump(request, stdin)
            stdin.flush()
            while (model := pickle.load(stdout)) is not None:
                self._messages.put(model)
            self._messages.put(None)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._messages.put(_LOST)

    def poll(self, seconds: float = 0) -> Model | None:
        """The next model, if one comes in that time."""
        try:
            message = self._messages.get(timeout=seconds)
        except queue.Empty:
            return None
        if message is _LOST:
            raise PatternError("the SAT solver has stopped without an answer; it may have run out of memory")
        self.is_over = message is None
        return message

    def __iter__(self) -> Iterator[Model]:
        """Raises OutOfTime or Cancelled if the job must stop before its end."""
        while not self.is_over:
            if model := self.poll(_POLL_SECONDS):
                yield model
            elif not self.is_over:
                self._budget.check()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if not self.is_over:
            self._process.kill()
        self._thread.join()
        if self.is_over:
            _idle.append(self._process)
        else:
            _end(self._process)


def first_model(formula: Formula, budget: Budget) -> list[int] | None:
    """The true variables of a solution; None if there is proved to be none."""
    with SolverJob("solve", formula, np.zeros(0, np.int64), 0, budget) as job:
        models = list(job)
    return models[0][0] if models else None
