"""Handing a job to the solver's process. The solver cannot be interrupted, so a job is cancelled by killing that."""

import atexit
import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

from lifelab.core import PatternError
from lifelab.jobs.child import ChildProcess
from lifelab.searches.deadline import Deadline
from lifelab.searches.solver.formula import Formula
from lifelab.searches.solver.messages import AnySolution, ClauseBlock, Clauses, Question, Reply

# How often a job that waits for the solver looks at its deadline.
_POLL_SECONDS = 0.02
# Takes the place of the next message if the solver's process has ended.
_LOST = object()
_idle: list[ChildProcess] = []

if sys.platform != "win32":
    # A fork of this process must not talk to the same solvers.
    os.register_at_fork(after_in_child=_idle.clear)


def _take_solver() -> ChildProcess:
    """An idle solver that is still alive, or else a new one."""
    # Another thread may take the last one at any moment.
    with suppress(IndexError):
        while not (solver := _idle.pop()).is_alive:
            solver.close()
        return solver
    return ChildProcess("lifelab.searches.solver.server:serve", is_quiet=True)


def warm_up() -> None:
    """Have a process ready for the next job."""
    _idle.append(_take_solver())


@atexit.register
def _close_idle() -> None:
    while _idle:
        _idle.pop().close()


class SolverJob:
    """A question that a solver works on from now until the `with` block ends. Iterating gives its replies."""

    def __init__(self, formula: Formula, question: Question, deadline: Deadline) -> None:
        self._budget = deadline
        self.is_over = False
        blocks = [ClauseBlock(list(block.shape), block.tobytes()) for block in formula.blocks()]
        request = Clauses(blocks, formula.variables, formula.options), question
        self._solver = _take_solver()
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._converse, args=(request,), name="solver", daemon=True)
        self._thread.start()

    def _converse(self, request: object) -> None:
        self._solver.send(request)
        for reply in self._solver.messages():
            self._messages.put(reply)
            if reply is None:
                return
        self._messages.put(_LOST)

    def poll(self, seconds: float = 0) -> Reply | None:
        """The next reply, if one comes in that time."""
        try:
            message = self._messages.get(timeout=seconds)
        except queue.Empty:
            return None
        if message is _LOST:
            raise PatternError("the SAT solver has stopped without an answer; it may have run out of memory")
        self.is_over = message is None
        return message

    def __iter__(self) -> Iterator[Reply]:
        """Raises OutOfTime or Cancelled if the job must stop before its end."""
        while not self.is_over:
            if reply := self.poll(_POLL_SECONDS):
                yield reply
            elif not self.is_over:
                self._budget.check()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self.is_over:
            self._thread.join()
            _idle.append(self._solver)
        else:
            self._solver.kill()
            self._thread.join()
            self._solver.close()


def first_model(formula: Formula, deadline: Deadline) -> list[int] | None:
    """The true variables of a solution; None if there is proved to be none."""
    with SolverJob(formula, AnySolution(), deadline) as job:
        replies = list(job)
    return replies[0].literals if replies else None
