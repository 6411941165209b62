"""Finding what a pattern could have come from, or proving that it is a Garden of Eden."""

from collections.abc import Iterator
from dataclasses import replace

from lifelab.analysis.budget import Budget
from lifelab.core import Mask, Pattern, PatternError, QuadTree, counted
from lifelab.design.answer import FOUND, NONE, Answer, Solution
from lifelab.design.drawing import Drawing
from lifelab.design.minimising import confirm, smallest
from lifelab.design.sat.client import first_model
from lifelab.design.sat.formula import Formula, known, transitions, values_of, with_rim
from lifelab.engines.stepping import AT_ONCE, advanced

# Most patterns have parents, and CaDiCaL finds one several times sooner if it does not work toward a refutation.
_OPTIONS = {"stabilizeonly": 1, "rephase": 0, "elim": 0, "subsume": 0, "probe": 0, "vivify": 0}


def parents(
    pattern: Pattern, margin: int, avoid: QuadTree | None, generations: int, most: int | None, budget: Budget
) -> Iterator[Answer]:
    """Any one parent; or, given `most`, up to that many of the smallest."""
    if generations < 1:
        raise PatternError(f"a parent is at least 1 generation back, not {generations}")
    drawing, formula = Drawing.of(pattern, margin, avoid, generations=generations), Formula(_OPTIONS)
    room = drawing.free | drawing.alive
    ancestor = board = formula.cells(drawing.alive & ~room, room)
    for left in reversed(range(generations)):
        later = formula.cells(drawing.alive & ~room, room) if left else known(drawing.alive)
        formula.obey(transitions(with_rim(board, 2), with_rim(later)), drawing.table)
        board = later
    noun = "parent" if generations == 1 else f"ancestor {generations:,} generations back"
    origin = f"as {'a' if generations == 1 else 'an'} {noun} of {pattern.name or 'a drawing'}"

    def solution(alive: Mask) -> Solution:
        found = drawing.pattern(alive)
        confirm(advanced(found, generations, AT_ONCE, budget.progress).alive == pattern.alive, found)
        return Solution.of(found, counted(found.population, "cell"), origin)

    def answer(found: list[Mask], is_proved: bool) -> Answer:
        words = f"{'A' if generations == 1 else 'An'} {noun} has {counted(int(found[0].sum()), 'cell')}"
        words += f"; none {drawing.bounds} has fewer" if is_proved else "; one may have fewer" if most else ""
        return Answer(FOUND, words, tuple(map(solution, found)), is_proved)

    last = None
    if most:
        for found, is_proved in smallest(formula, ancestor, most, budget):
            yield (last := answer(found, is_proved))
    elif (model := first_model(formula, budget)) is not None:
        yield (last := answer([values_of(ancestor, model)], False))
    if not last:
        yield from _no_parent(drawing, noun, budget)


def _no_parent(drawing: Drawing, noun: str, budget: Budget) -> Iterator[Answer]:
    """It is an orphan if even the cells in and round its area cannot come about, whatever happens further out."""
    none = Answer(NONE, f"It has no {noun} {drawing.bounds}, though it may have a larger one")
    yield replace(none, is_cut_short=True)
    # The edges of a bounded board may give births that the plane would not.
    if not drawing.rule.grid.is_bounded:
        formula, child = Formula(), with_rim(known(drawing.alive))
        formula.obey(transitions(formula.new(len(child) + 2, len(child[0]) + 2), child), drawing.table)
        if first_model(formula, budget) is None:
            none = Answer(NONE, "It is a Garden of Eden: it has no parent of any size", orphan=True)
    yield none
