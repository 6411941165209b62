"""Completing a drawing into a still life, and welding objects into one."""

from collections.abc import Iterator
from dataclasses import replace

from lifelab.analysis.budget import Budget
from lifelab.core import Ints, Mask, Pattern, PatternError, counted
from lifelab.design.answer import FOUND, NONE, Answer, Solution
from lifelab.design.drawing import Drawing, grown
from lifelab.design.minimising import confirm, conflicting, smallest
from lifelab.design.sat.formula import Formula, transitions, with_rim
from lifelab.engines.stepping import AT_ONCE, advanced

_SECONDS_TO_BLAME = 2


def stable_cells(formula: Formula, drawing: Drawing) -> Ints:
    cells = formula.cells(drawing.alive, drawing.free)
    formula.obey(transitions(with_rim(cells, 2), with_rim(cells)), drawing.table)
    return cells


def confirmed_still_life(drawing: Drawing, alive: Mask) -> Pattern:
    pattern = drawing.pattern(alive)
    return confirm(advanced(pattern, 1, AT_ONCE) == pattern, pattern)


def completions(
    drawing: Drawing, most: int, budget: Budget, origin: str = "by completing a drawing"
) -> Iterator[Answer]:
    formula, solutions = Formula(), dict[bytes, Solution]()
    cells = stable_cells(formula, drawing)

    def solution(alive: Mask) -> Solution:
        if (key := alive.tobytes()) not in solutions:
            pattern, added = confirmed_still_life(drawing, alive), int((alive & drawing.free).sum())
            solutions[key] = Solution.of(pattern, counted(pattern.population, "cell"), origin, f"{added:,} added")
        return solutions[key]

    for found, is_proved in smallest(formula, cells, most, budget):
        added = int((found[0] & drawing.free).sum())
        words = f"{counted(added, 'cell')} more {'makes' if added == 1 else 'make'} it stable"
        words += f"; no fewer do {drawing.bounds}" if is_proved else "; fewer may do"
        yield Answer(FOUND, words if added else "It is stable as it is", tuple(map(solution, found)), is_proved)
    if not solutions:
        yield _no_completion(drawing, budget)


def _no_completion(drawing: Drawing, budget: Budget) -> Answer:
    """The painted cells are to blame if they cannot be stable whatever lies round the area."""
    formula = Formula()
    cells = formula.new(drawing.area.height + 4, drawing.area.width + 4)
    formula.obey(transitions(cells, cells[1:-1, 1:-1]), drawing.table)
    wanted = cells[2:-2, 2:-2] * (drawing.alive.astype(int) - drawing.barred)
    blamed = conflicting(formula, wanted, budget.at_most(_SECONDS_TO_BLAME))
    if blamed is None:
        return Answer(NONE, f"No still life holds these cells {drawing.bounds}")
    places = drawing.places(blamed)
    words = f"No still life of any size holds these cells: {len(places):,} of them, at and round {places[0]}, conflict"
    return Answer(NONE, words, conflict=places)


def welds(drawing: Drawing, most: int, budget: Budget) -> Iterator[Answer]:
    """Keep the marked cells, with the dead ones that touch them and no other live cell, and complete them afresh."""
    if not drawing.kept.any():
        raise PatternError(
            "mark the live cells that must stay: select them, and choose Edit > Marks > Mark the Selection"
        )
    loose = drawing.alive & ~drawing.kept
    face = grown(drawing.kept) & ~grown(loose) & ~drawing.alive
    parts = replace(drawing, alive=drawing.kept, free=(drawing.free | loose) & ~face, barred=drawing.barred | face)
    for answer in completions(parts, most, budget, "by welding"):
        yield replace(
            answer, summary=answer.summary.replace("It is stable as it is", "The marked cells are stable alone")
        )
