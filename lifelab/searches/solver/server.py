"""The solver's process. It imports nothing heavy of LifeLab's, so that it starts at once."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from pysat.card import CardEnc, EncType, ITotalizer
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from pysat.solvers import Solver

from lifelab.jobs.child import Connection
from lifelab.searches.solver.messages import AnySolution, Clauses, Conflict, Fewer, Fewest, Reply, SoonFewer

_CADICAL = "cadical195"
# Most cells of an answer are dead, so the solver tries each variable as false first.
_DEFAULT_OPTIONS = {"phase": 0}
# The alternatives after the first get this much work in all, which is about a second's.
_PROPAGATIONS_FOR_ALTERNATIVES = 5_000_000
# Pointing out a conflict is only a help, so each attempt at it gives up after this many of the solver's dead ends.
_DEAD_ENDS_TO_BLAME = 10_000


class _OutOfWork(Exception):
    pass


class _Optimiser(RC2):  # type: ignore[misc]
    """Finds the solution that costs least. Once it is rationed, it raises _OutOfWork when the ration is spent."""

    _max_propagations = math.inf

    def ration(self, propagations: int) -> None:
        """A ration is never raised."""
        self._max_propagations = min(self._max_propagations, self._propagations() + propagations)

    def _propagations(self) -> int:
        return int(self.oracle.accum_stats()["propagations"])

    def process_core(self) -> None:
        if self._propagations() > self._max_propagations:
            raise _OutOfWork
        super().process_core()


def _true_variables(model: list[int], clauses: Clauses) -> list[int]:
    """Without the helper variables that were added here."""
    return [literal for literal in model[: clauses.variables] if literal > 0]


def _loaded(solver: Any, clauses: Clauses) -> Any:
    solver.configure(_DEFAULT_OPTIONS | clauses.options)
    for block in clauses.blocks:
        solver.append_formula(memoryview(block.data).cast("i", block.shape).tolist())
    return solver


def _any_solution(clauses: Clauses, question: AnySolution) -> Iterator[Reply]:
    with _loaded(Solver(_CADICAL), clauses) as solver:
        if question.at_least:
            counter = CardEnc.atleast(
                question.counted, question.at_least, clauses.variables, encoding=EncType.totalizer
            )
            solver.append_formula(counter.clauses)
        if solver.solve():
            yield Reply(_true_variables(solver.get_model(), clauses))


def _fewest(clauses: Clauses, question: Fewest) -> Iterator[Reply]:
    # Each counted variable that is true costs 1.
    costs = WCNF()
    costs.extend([[-variable] for variable in question.counted], [1] * len(question.counted))
    costs.nv = clauses.variables
    with _Optimiser(costs, _CADICAL, exhaust=True, minz=True) as optimiser, suppress(_OutOfWork):
        if not _loaded(optimiser.oracle, clauses).solve():
            return
        yield Reply(_true_variables(optimiser.oracle.get_model(), clauses))
        for _ in range(question.max_solutions):
            model = optimiser.compute()
            if model is None:
                return
            solution = _true_variables(model, clauses)
            yield Reply(solution, is_proved=True)
            chosen = set(question.counted).intersection(solution)
            if not chosen:
                return
            optimiser.add_clause([-variable for variable in chosen])
            optimiser.ration(_PROPAGATIONS_FOR_ALTERNATIVES)


def _fewer(clauses: Clauses, question: Fewer) -> Iterator[Reply]:
    counted = set(question.counted)
    best = question.known
    size = len(counted.intersection(best))
    with ITotalizer(question.counted, size, clauses.variables) as counter, _loaded(Solver(_CADICAL), clauses) as solver:
        solver.append_formula(counter.cnf.clauses)
        # The literal `rhs[n]` holds if more than n of the counted variables do.
        while size and solver.solve([-counter.rhs[size - 1]]):
            best = _true_variables(solver.get_model(), clauses)
            size = len(counted.intersection(best))
            yield Reply(best)
        yield Reply(best, is_proved=True)


def _soon_fewer(clauses: Clauses, question: SoonFewer) -> Iterator[Reply]:
    counted = set(question.counted)
    with _loaded(Solver(_CADICAL), clauses) as solver, ITotalizer(question.counted, 1, clauses.variables) as counter:
        fewer: list[int] = []
        while (dead_ends_left := question.max_dead_ends - solver.accum_stats()["conflicts"]) > 0:
            solver.conf_budget(dead_ends_left)
            if not solver.solve_limited(fewer):
                return
            solution = _true_variables(solver.get_model(), clauses)
            yield Reply(solution)
            if not (size := len(counted.intersection(solution))):
                return
            if not fewer:
                counter.increase(size)
                solver.append_formula(counter.cnf.clauses)
            fewer = [-counter.rhs[size - 1]]


def _is_soon_refuted(solver: Any, assumed: list[int]) -> bool:
    solver.conf_budget(_DEAD_ENDS_TO_BLAME)
    return solver.solve_limited(assumed) is False


def _conflict(clauses: Clauses, question: Conflict) -> Iterator[Reply]:
    with _loaded(Solver(_CADICAL), clauses) as solver:
        if not _is_soon_refuted(solver, question.assumed):
            return
        first_core = core = solver.get_core() or []
        yield Reply(core)
        for literal in first_core:
            if literal in core and _is_soon_refuted(solver, [other for other in core if other != literal]):
                core = solver.get_core() or []
        yield Reply(core)


_METHODS: dict[type, Callable[[Clauses, Any], Iterator[Reply]]] = {
    AnySolution: _any_solution,
    Fewest: _fewest,
    Fewer: _fewer,
    SoonFewer: _soon_fewer,
    Conflict: _conflict,
}


def serve(parent: Connection) -> None:
    """Answer each question with its replies, and then with None. One that has no answer gets only the None."""
    for clauses, question in parent.messages():
        for reply in _METHODS[type(question)](clauses, question):
            parent.send(reply)
        parent.send(None)
