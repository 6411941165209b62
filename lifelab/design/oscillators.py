"""Searching a box for an oscillator.

Neither backtracking nor SAT always wins, so they race. Backtracking also shares its time with the more symmetric
versions of the task, which are far smaller and often hold an answer.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.analysis.words import with_article
from lifelab.core import Ints, Mask, Orientation, Pattern, PatternError, QuadTree, Rect, counted, divisors
from lifelab.design.answer import FOUND, NONE, Answer, Solution
from lifelab.design.backtracking import Backtracker
from lifelab.design.drawing import Drawing
from lifelab.design.minimising import confirm, conflicting
from lifelab.design.options import SYMMETRIES
from lifelab.design.sat.client import SolverJob
from lifelab.design.sat.formula import ALIVE, DEAD, Formula, transitions, values_of, with_rim
from lifelab.engines.stepping import AT_ONCE, advanced

_STEPS, _SMALL_VOLUME, _SECONDS_TO_BLAME = 20_000, 2000, 2
Ways = tuple[Orientation, ...]


def oscillators(drawing: Drawing, period: int, symmetry: str, fewest_cells: int, budget: Budget) -> Iterator[Answer]:
    """The drawing's live and barred cells are those of the first generation; all generations keep to its area."""
    area, ways, rule = drawing.area, SYMMETRIES[symmetry], drawing.rule
    if area.width != area.height and any(way.transposes for way in ways):
        raise PatternError(f"the symmetry {symmetry} needs a square box, not {area.width} × {area.height}")
    if not set(ways) <= set(rule.orientations):
        raise PatternError(f"the rule {rule} does not have the symmetry {symmetry}")
    noun = "still life" if period == 1 else f"oscillator of period {period:,}"
    noun += f" with at least {counted(fewest_cells, 'cell')}" if fewest_cells else ""
    where = f"{area.width} × {area.height}" + (f" with the symmetry {symmetry}" if len(ways) > 1 else "")
    where += " round the painted cells" if drawing.alive.any() or drawing.barred.any() else ""
    lags = [period // prime for prime in divisors(period)[1:] if len(divisors(prime)) == 2]
    formula = Formula()
    cells = _cells(formula, drawing, period, ways)
    if cells is None:
        blamed = drawing.places(_with_images(drawing.alive, ways) & _with_images(~drawing.alive & ~drawing.free, ways))
        yield Answer(NONE, f"The painted cells at and round {blamed[0]} do not have that symmetry", conflict=blamed)
        return
    formula.obey(np.unique(_transitions(cells), axis=0), drawing.table)
    _require_full_period(formula, cells, lags)
    first = cells[0][cells[0] != DEAD]
    found = None
    if fewest_cells <= len(first):
        with SolverJob("solve", formula, first, fewest_cells, budget) as job:
            found = _race(
                job, cells, [] if fewest_cells else _backtrackers(drawing, period, ways, lags, budget), budget
            )
    if found is None:
        yield _none(drawing, period, f"No {noun} fits in {where}", budget)
        return
    pattern = (
        drawing.pattern(found) if fewest_cells else _without_bystanders(drawing.pattern(found), drawing, period, ways)
    )
    repeats = [advanced(pattern, lag, AT_ONCE, budget.progress) == pattern for lag in (period, *lags)]
    confirm(repeats == [True, *[False] * len(lags)], pattern)
    name = classify(pattern, budget=Budget(1, budget.progress), options=AT_ONCE).name
    size = counted(pattern.population, "cell")
    solution = Solution.of(
        pattern, name or size, f"by a search for an {noun} in {where}".replace("an still", "a still"), size
    )
    yield Answer(FOUND, f"Found {with_article(name or noun.partition(' with')[0])}, of {size}", (solution,))


def _with_images(cells: Mask, ways: Ways) -> Mask:
    return np.any([way.of_array(cells) for way in ways], axis=0)


def _cells(formula: Formula, drawing: Drawing, period: int, ways: Ways) -> Ints | None:
    """The literals of each generation, which mirror images share; None if the painted cells are not symmetric."""
    numbers = np.arange(drawing.area.area).reshape(drawing.alive.shape)
    images, shared = np.unique(np.min([way.of_array(numbers) for way in ways], axis=0), return_inverse=True)
    cells = formula.new(period, len(images))[:, shared.reshape(numbers.shape)]
    alive, dead = _with_images(drawing.alive, ways), _with_images(~drawing.alive & ~drawing.free, ways)
    cells[0][alive], cells[0][dead] = ALIVE, DEAD
    # Cells that are merely outside the painted room are dead throughout.
    cells[:, _with_images(~drawing.alive & ~drawing.free & ~drawing.barred, ways)] = DEAD
    return None if (alive & dead).any() else cells


def _transitions(cells: Ints) -> Ints:
    return transitions(with_rim(cells, 2), with_rim(np.roll(cells, -1, axis=0)))


def _require_full_period(formula: Formula, cells: Ints, lags: list[int]) -> None:
    """One cell must repeat with no shorter period, so two lesser oscillators side by side do not count."""
    series = np.unique(cells.reshape(len(cells), -1), axis=1)
    is_full = formula.new(series.shape[1]) if lags else series[0]
    formula.add(is_full[None])
    for lag in lags:
        later, falls = np.roll(series, -lag, axis=0), formula.new(*series.shape)
        formula.add(np.column_stack([-falls.ravel(), series.ravel()]))
        formula.add(np.column_stack([-falls.ravel(), -later.ravel()]))
        formula.add(np.column_stack([-is_full, falls.T]))


def _backtrackers(drawing: Drawing, period: int, ways: Ways, lags: list[int], budget: Budget) -> list[Backtracker]:
    """The one for the task itself, and then those for its more symmetric versions."""
    (x, y, width, height), found = drawing.area, list[Backtracker]()
    sizes, side = [(width, height)], min(width, height)
    if len(ways) == 1 and drawing.free.all() and side > 1 and period * drawing.area.area < _SMALL_VOLUME:
        # An axis may also run between other cells, or through a square within the box.
        sizes += [(width - 1, height), (width, height - 1), (side, side), (side - 1, side - 1)]
    for (across, down), more in product(dict.fromkeys(sizes), sorted(SYMMETRIES.values(), key=len)):
        budget.check()
        is_possible = set(ways) <= set(more) <= set(drawing.rule.orientations) and (len(more) > 1 or not found)
        if is_possible and (across == down or not any(way.transposes for way in more)):
            masks = {name: getattr(drawing, name)[:down, :across] for name in ("alive", "free", "barred")}
            cells = _cells(Formula(), replace(drawing, area=Rect(x, y, across, down), **masks), period, more)
            if cells is not None:
                cells = np.pad(cells, ((0, 0), (0, height - down), (0, width - across)), constant_values=DEAD)
                found.append(Backtracker(cells.transpose(1, 2, 0), _transitions(cells), drawing.table, lags))
    return found


def _race(job: SolverJob, cells: Ints, backtrackers: list[Backtracker], budget: Budget) -> Mask | None:
    if not backtrackers:
        models = list(job)
        return values_of(cells[0], models[0][0]) if models else None
    whole, *others = backtrackers
    while not whole.is_exhausted:
        for each in others[::-1] or [whole]:
            for searcher in each, whole:
                if (found := searcher.work(_STEPS)) is not None:
                    return found
            budget.check()
        others = [each for each in others if not each.is_exhausted]
        if model := job.poll():
            return values_of(cells[0], model[0])
        if job.is_over:
            break
    return None


def _without_bystanders(pattern: Pattern, drawing: Drawing, period: int, ways: Ways) -> Pattern:
    """Less the objects of a lower period that hold no painted cell."""
    needed, kept = set(drawing.places(_with_images(drawing.alive, ways))), QuadTree()
    for thing in find_objects(pattern, horizon=max(period, 4)):
        cells = map(tuple, thing.tree.cells().tolist())
        if not thing.cycle or thing.cycle.period == period or not needed.isdisjoint(cells):
            kept |= thing.tree
    fewer = pattern.with_cells(kept)
    return fewer if kept and advanced(fewer, period, AT_ONCE) == fewer else pattern


def _none(drawing: Drawing, period: int, words: str, budget: Budget) -> Answer:
    """The painted cells are to blame if they cannot repeat at all, whatever lies round them."""
    if drawing.alive.any():
        formula = Formula()
        cells = formula.new(period, drawing.area.height + 2, drawing.area.width + 2)
        formula.obey(transitions(cells, np.roll(cells, -1, axis=0)[:, 1:-1, 1:-1]), drawing.table)
        wanted = cells[0, 1:-1, 1:-1] * (drawing.alive.astype(int) - drawing.barred)
        if (blamed := conflicting(formula, wanted, budget.at_most(_SECONDS_TO_BLAME))) is not None:
            places = drawing.places(blamed)
            return Answer(
                NONE, f"{words}: {len(places):,} of them, at and round {places[0]}, conflict", conflict=places
            )
    return Answer(NONE, words)
