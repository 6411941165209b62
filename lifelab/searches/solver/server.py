"""The solver's process. It imports nothing heavy of LifeLab's, so that it starts at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pysat.card import CardEnc, EncType, ITotalizer
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from pysat.solvers import Solver

from lifelab.jobs.child import Connection

_CADICAL = "cadical195"
# The variables that are true, and whether no solution has fewer of those that count.
Model = tuple[list[int], bool]


class Problem(NamedTuple):
    """Each block is the shape and the bytes of an array of clauses. `options` are CaDiCaL's."""

    blocks: list[tuple[list[int], bytes]]
    variables: int
    options: dict[str, int]


def _true(model: list[int], problem: Problem) -> list[int]:
    return [literal for literal in model[: problem.variables] if literal > 0]


def _loaded(solver: Any, problem: Problem) -> Any:
    solver.configure({"phase": 0, **problem.options})
    for shape, data in problem.blocks:
        solver.append_formula(memoryview(data).cast("i", shape).tolist())
    return solver


def solve(problem: Problem, counted: list[int], at_least: int) -> Iterator[Model]:
    """One solution, in which at least so many of the counted literals hold."""
    with _loaded(Solver(_CADICAL), problem) as solver:
        if at_least:
            counter = CardEnc.atleast(counted, at_least, problem.variables, encoding=EncType.totalizer)
            solver.append_formula(counter.clauses)
        if solver.solve():
            yield _true(solver.get_model(), problem), False


def fewest(problem: Problem, counted: list[int], most: int) -> Iterator[Model]:
    """Any solution; then up to `most` proved ones, the smallest first, of which none contains an earlier one."""
    formula = WCNF()
    formula.extend([[-variable] for variable in counted], [1] * len(counted))
    formula.nv = problem.variables
    with RC2(formula, _CADICAL, exhaust=True, minz=True) as optimiser:
        if not _loaded(optimiser.oracle, problem).solve():
            return
        yield _true(optimiser.oracle.get_model(), problem), False
        for _ in range(most):
            if (model := optimiser.compute()) is None:
                return
            yield (true := _true(model, problem)), True
            if not (chosen := set(counted).intersection(true)):
                return
            optimiser.add_clause([-variable for variable in chosen])


def fewer(problem: Problem, counted: list[int], known: list[int]) -> Iterator[Model]:
    """Ever smaller solutions than a known one. This is slower to prove than `fewest`, but has something to show."""
    size = len(set(counted).intersection(known))
    with ITotalizer(counted, size, problem.variables) as counter, _loaded(Solver(_CADICAL), problem) as solver:
        solver.append_formula(counter.cnf.clauses)
        while size and solver.solve([-counter.rhs[size - 1]]):
            known = _true(solver.get_model(), problem)
            size = len(set(counted).intersection(known))
            yield known, False
        yield known, True


def conflict(problem: Problem, counted: list[int], _unused: object) -> Iterator[Model]:
    """Some of the counted literals that cannot all hold, none of them to spare; nothing if all can."""
    with _loaded(Solver(_CADICAL), problem) as solver:
        if solver.solve(counted):
            return
        core = solver.get_core() or []
        yield core, False
        for literal in core[:]:
            if literal in core and not solver.solve([other for other in core if other != literal]):
                core = solver.get_core() or []
        yield core, True


def serve(parent: Connection) -> None:
    """Answer each job with its models, and then with None."""
    methods = {method.__name__: method for method in (solve, fewest, fewer, conflict)}
    for name, problem, *arguments in parent.messages():
        for model in methods[name](Problem(*problem), *arguments):
            parent.send(model)
        parent.send(None)
