"""Completing a drawing into a still life, and welding objects into one."""

from collections.abc import Iterator
from dataclasses import replace

from lifelab.core import Ints, Mask, Pattern, PatternError, counted
from lifelab.searches.answer import FOUND, NONE, Answer, Solution
from lifelab.searches.constraints.drawing import Drawing
from lifelab.searches.constraints.terrain import StepConstraint
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.minimising import confirm, conflicting_cells, smallest
from lifelab.searches.solver.formula import Formula

ASK_FOR_MARKS = "mark the live cells that must stay: select them, and choose Mark the Selected Cells"
FACE_STAYS_DEAD = "leaving dead the cells that touch only marked ones"


def stable_cells(formula: Formula, drawing: Drawing) -> Ints:
    """Have the formula demand that the drawing is stable. Gives the literals of its cells."""
    cells = formula.cells(drawing.alive, drawing.free)
    step = StepConstraint(drawing.terrain, drawing.patch, drawing.patch)
    drawing.terrain.obey(formula, step.transitions(cells, cells))
    return cells


def confirmed_still_life(drawing: Drawing, alive: Mask) -> Pattern:
    pattern = drawing.pattern(alive)
    return confirm(drawing.terrain.after(pattern.alive, 1) == pattern.alive, pattern)


def completions(
    drawing: Drawing,
    max_solutions: int,
    deadline: Deadline,
    origin: str = "by completing a drawing",
    if_stable: str = "It is stable as it is",
) -> Iterator[Answer]:
    """Ever smaller still lifes that hold the drawing. `if_stable` is the summary if it needs no more cells."""
    formula = Formula()
    solutions: dict[bytes, Solution] = {}
    cells = stable_cells(formula, drawing)

    def solution(alive: Mask) -> Solution:
        if (key := alive.tobytes()) not in solutions:
            pattern = confirmed_still_life(drawing, alive)
            added = int((alive & drawing.free).sum())
            solutions[key] = Solution.of(pattern, counted(pattern.population, "cell"), origin, f"{added:,} added")
        return solutions[key]

    for found, is_proved in smallest(formula, cells, max_solutions, deadline):
        added = int((found[0] & drawing.free).sum())
        words = _completion_words(added, is_proved, drawing) if added else if_stable
        yield Answer(FOUND, words, tuple(map(solution, found)), is_proved)
    if not solutions:
        yield _no_completion(drawing, deadline)


def _completion_words(added: int, is_proved: bool, drawing: Drawing) -> str:
    verb = "makes" if added == 1 else "make"
    proof = f"no fewer do {drawing.bounds}" if is_proved else "fewer may do"
    return f"{counted(added, 'cell')} more {verb} it stable; {proof}"


def _no_completion(drawing: Drawing, deadline: Deadline) -> Answer:
    places = conflicting_cells(drawing, 1, deadline)
    if not places:
        return Answer(NONE, f"No still life holds these cells {drawing.bounds}")
    words = ", ".join(["No still life of any size holds these cells", *drawing.conditions])
    return Answer(NONE, f"{words}: {len(places):,} of them, at and round {places[0]}, conflict", conflict=places)


def face_of_marked(drawing: Drawing) -> Mask:
    """The dead cells that touch marked live cells and no others. A reaction meets the object in these."""
    patch = drawing.patch
    loose = drawing.alive & ~drawing.kept
    return patch.is_near(patch.where(drawing.kept), 1) & ~patch.is_near(patch.where(loose), 1) & ~drawing.alive


def welds(drawing: Drawing, max_solutions: int, deadline: Deadline) -> Iterator[Answer]:
    """Keep the marked cells, with the dead ones that touch them and no other live cell, and complete them afresh."""
    if not drawing.kept.any():
        raise PatternError(f"no signal is found to pass through these objects, so {ASK_FOR_MARKS}")
    loose = drawing.alive & ~drawing.kept
    face = face_of_marked(drawing)
    parts = replace(
        drawing,
        alive=drawing.kept,
        free=(drawing.free | loose) & ~face,
        barred=drawing.barred | face,
        conditions=(*drawing.conditions, FACE_STAYS_DEAD),
    )
    return completions(parts, max_solutions, deadline, "by welding", "The marked cells are stable alone")
