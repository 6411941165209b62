"""Searching a box for an oscillator.

Neither backtracking nor SAT always wins, so they race. Backtracking also shares its time with the more symmetric
versions of the task, which are far smaller and often hold an answer.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.analysis.words import with_article
from lifelab.core import Ints, Mask, Orientation, Pattern, PatternError, QuadTree, counted, divisors
from lifelab.engines.stepping import AT_ONCE
from lifelab.searches.answer import FOUND, NONE, Answer, Solution
from lifelab.searches.constraints.drawing import Drawing
from lifelab.searches.constraints.terrain import Step
from lifelab.searches.sat.backtracking import Backtracker
from lifelab.searches.sat.minimising import confirm, conflicting_cells
from lifelab.searches.sat.symmetries import SYMMETRIES
from lifelab.searches.solver.client import SolverJob
from lifelab.searches.solver.formula import ALIVE, DEAD, Formula, values_of

# A backtracker's turn, which takes a few milliseconds.
_STEPS = 20_000
# Below so many cells times generations, smaller symmetric boxes are tried too.
_SMALL_VOLUME = 2000
_SECONDS_TO_NAME = 1
Ways = tuple[Orientation, ...]


class OscillatorSearch:
    """The drawing is a box. Its live and barred cells are those of the first generation, and all keep to its room."""

    def __init__(self, drawing: Drawing, period: int, symmetry: str, fewest_cells: int) -> None:
        box, rule = drawing.patch.tree.bounds, drawing.terrain.rule
        assert box
        self._drawing, self._box, self._period, self._fewest_cells = drawing, box, period, fewest_cells
        self._symmetry, self._ways = symmetry, SYMMETRIES[symmetry]
        if box.width != box.height and any(way.transposes for way in self._ways):
            raise PatternError(f"the symmetry {symmetry} needs a square box, not {box.width} × {box.height}")
        if not set(self._ways) <= set(rule.orientations):
            raise PatternError(f"the rule {rule} does not have the symmetry {symmetry}")
        # Every shorter period divides one of these.
        self._lags = [period // prime for prime in divisors(period)[1:] if len(divisors(prime)) == 2]
        self._step = Step(drawing.terrain, drawing.patch, drawing.patch)
        # These masks are indexed [y, x].
        self._alive = drawing.alive.reshape(box.height, box.width)
        self._dead = ~(drawing.alive | drawing.free).reshape(box.height, box.width)
        self._always_dead = self._dead & ~drawing.barred.reshape(box.height, box.width)

    def answers(self, budget: Budget) -> Iterator[Answer]:
        clashes = _with_images(self._alive, self._ways) & _with_images(self._dead, self._ways)
        if blamed := self._drawing.places(clashes.ravel()):
            words = f"The painted cells at and round {blamed[0]} do not have that symmetry"
            yield Answer(NONE, words, conflict=blamed)
        elif (found := self._first_generation(budget)) is None:
            yield self._none(budget)
        else:
            yield self._found(self._drawing.pattern(found), budget)

    def _cells(self, formula: Formula, ways: Ways, width: int, height: int) -> Ints:
        """The literals of each generation, which mirror images share, for a box of that size in the top left."""
        numbers = np.arange(width * height).reshape(height, width)
        images, shared = np.unique(np.min([way.of_array(numbers) for way in ways], axis=0), return_inverse=True)
        cells = formula.new(self._period, len(images))[:, shared.reshape(numbers.shape)]
        cells[0][_with_images(self._alive[:height, :width], ways)] = ALIVE
        cells[0][_with_images(self._dead[:height, :width], ways)] = DEAD
        cells[:, _with_images(self._always_dead[:height, :width], ways)] = DEAD
        whole = np.full((self._period, *self._alive.shape), DEAD)
        whole[:, :height, :width] = cells
        return whole.reshape(self._period, -1)

    def _transitions(self, cells: Ints) -> Ints:
        return np.unique(self._step.transitions(cells, np.roll(cells, -1, axis=0)), axis=0)

    def _first_generation(self, budget: Budget) -> Mask | None:
        formula = Formula()
        cells = self._cells(formula, self._ways, self._box.width, self._box.height)
        self._drawing.terrain.obey(formula, self._transitions(cells))
        _require_full_period(formula, cells, self._lags)
        first = cells[0][cells[0] != DEAD]
        if self._fewest_cells > len(first):
            return None
        with SolverJob("solve", formula, first, self._fewest_cells, budget) as job:
            # Backtracking cannot count cells.
            return _race(job, cells, [] if self._fewest_cells else self._backtrackers(budget), budget)

    def _backtrackers(self, budget: Budget) -> list[Backtracker]:
        """The one for the task itself, and then those for its more symmetric versions."""
        terrain, (width, height) = self._drawing.terrain, self._box[2:]
        sizes, side = [(width, height)], min(width, height)
        is_small = self._period * self._box.area < _SMALL_VOLUME
        if len(self._ways) == 1 and self._drawing.free.all() and side > 1 and is_small:
            # An axis may also run between other cells, or through a square within the box.
            sizes += [(width - 1, height), (width, height - 1), (side, side), (side - 1, side - 1)]
        versions = [(self._ways, width, height)]
        for (across, down), ways in product(dict.fromkeys(sizes), sorted(SYMMETRIES.values(), key=len)):
            is_more_symmetric = set(self._ways) < set(ways) <= set(terrain.rule.orientations)
            fits_shape = across == down or not any(way.transposes for way in ways)
            if is_more_symmetric and fits_shape:
                alive, dead = (_with_images(mask[:down, :across], ways) for mask in (self._alive, self._dead))
                if not (alive & dead).any():
                    versions.append((ways, across, down))
        backtrackers = []
        for version in versions:
            budget.check()
            cells = self._cells(Formula(), *version)
            backtrackers.append(Backtracker(cells.T, self._transitions(cells), terrain.tables, self._lags))
        return backtrackers

    def _has_full_period(self, alive: QuadTree, budget: Budget) -> bool:
        def is_back(generations: int) -> bool:
            return self._drawing.terrain.after(alive, generations, budget.progress) == alive

        return bool(alive) and is_back(self._period) and not any(map(is_back, self._lags))

    def _without_bystanders(self, pattern: Pattern, budget: Budget) -> Pattern:
        """Less the objects of a lower period that hold no painted cell."""
        needed = set(self._drawing.places(_with_images(self._alive, self._ways).ravel()))
        kept = QuadTree()
        for thing in find_objects(pattern, horizon=max(self._period, 4)):
            cells = map(tuple, thing.tree.cells().tolist())
            if not thing.cycle or thing.cycle.period == self._period or not needed.isdisjoint(cells):
                kept |= thing.tree
        # An object across a joined edge is listed partly off the grid.
        if kept - pattern.alive or not self._has_full_period(kept, budget):
            return pattern
        return self._drawing.terrain.pattern(kept)

    def _found(self, pattern: Pattern, budget: Budget) -> Answer:
        if not self._fewest_cells:
            pattern = self._without_bystanders(pattern, budget)
        confirm(self._has_full_period(pattern.alive, budget), pattern)
        name = classify(pattern, budget=Budget(_SECONDS_TO_NAME, budget.progress), options=AT_ONCE).name
        size = counted(pattern.population, "cell")
        origin = f"by a search for {with_article(self._sought)} in {self._where}"
        words = f"Found {with_article(name or self._noun)}, of {size}"
        return Answer(FOUND, words, (Solution.of(pattern, name or size, origin, size),))

    def _none(self, budget: Budget) -> Answer:
        words = f"No {self._sought} fits in {self._where}"
        if len(self._lags) > 1:
            words += ", unless each of its cells has a shorter period"
        if self._drawing.alive.any() and (places := conflicting_cells(self._drawing, self._period, budget)):
            words += f": {len(places):,} of the painted cells, at and round {places[0]}, conflict"
            return Answer(NONE, words, conflict=places)
        return Answer(NONE, words)

    @property
    def _noun(self) -> str:
        return "still life" if self._period == 1 else f"oscillator of period {self._period:,}"

    @property
    def _sought(self) -> str:
        if self._fewest_cells:
            return f"{self._noun} that starts with at least {counted(self._fewest_cells, 'cell')}"
        return self._noun

    @property
    def _where(self) -> str:
        drawing, box = self._drawing, self._box
        words = f"{box.width} × {box.height}"
        if not drawing.terrain.is_open_plane:
            words = f"the {words} from ({box.x}, {box.y})"
        if len(self._ways) > 1:
            words += f" with the symmetry {self._symmetry}"
        if drawing.alive.any() or drawing.barred.any():
            words += " round the painted cells"
        return ", ".join([words, *drawing.limits, *drawing.conditions])


def _with_images(cells: Mask, ways: Ways) -> Mask:
    return np.any([way.of_array(cells) for way in ways], axis=0)


def _require_full_period(formula: Formula, cells: Ints, lags: list[int]) -> None:
    """One cell must repeat with no shorter period, so two lesser oscillators side by side do not count."""
    series = np.unique(cells, axis=1)
    is_full = formula.new(series.shape[1]) if lags else series[0]
    formula.add(is_full[None])
    for lag in lags:
        later, falls = np.roll(series, -lag, axis=0), formula.new(*series.shape)
        formula.add(np.column_stack([-falls.ravel(), series.ravel()]))
        formula.add(np.column_stack([-falls.ravel(), -later.ravel()]))
        formula.add(np.column_stack([-is_full, falls.T]))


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
