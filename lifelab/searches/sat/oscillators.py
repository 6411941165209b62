"""Searching a box for an oscillator.

Neither backtracking nor SAT always wins, so they race. Backtracking also shares its time with the more symmetric
versions of the task, which are far smaller and often hold an answer.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import DEFAULT_WORK, Budget
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.analysis.words.names import with_article
from lifelab.core import Ints, Mask, Orientation, Pattern, PatternError, QuadTree, counted, divisors
from lifelab.engines.stepping import AT_ONCE
from lifelab.searches.answer import FOUND, NONE, Answer, Solution
from lifelab.searches.constraints.drawing import Drawing
from lifelab.searches.constraints.terrain import StepConstraint
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.backtracking import Backtracker
from lifelab.searches.sat.minimising import confirm, conflicting_cells
from lifelab.searches.sat.symmetries import SYMMETRIES
from lifelab.searches.solver.client import SolverJob
from lifelab.searches.solver.formula import ALIVE, DEAD, Formula, values_of
from lifelab.searches.solver.messages import AnySolution

# A backtracker's turn, which takes a few milliseconds.
_STEPS_PER_TURN = 20_000
# Below so many cells times generations, smaller symmetric boxes are tried too.
_SMALL_VOLUME = 2000
# Objects are told apart over at least this many generations, in which a glider repeats.
_MIN_HORIZON_GENERATIONS = 4


class _Version(NamedTuple):
    """The task with some symmetry, in a box of that size at the top left of its own."""

    symmetry: tuple[Orientation, ...]
    width: int
    height: int

    @property
    def is_possible(self) -> bool:
        return self.width == self.height or not any(orientation.transposes for orientation in self.symmetry)

    def with_images(self, cells: Mask) -> Mask:
        """Those of the cells that lie in its box, and their images under its symmetry."""
        inside = cells[: self.height, : self.width]
        return np.any([orientation.of_array(inside) for orientation in self.symmetry], axis=0)


class OscillatorSearch:
    """The drawing is a box. Its live and barred cells are those of the first generation, and all keep to its room."""

    def __init__(self, drawing: Drawing, period: int, symmetry_name: str, min_cells: int) -> None:
        box = drawing.patch.tree.bounds
        assert box
        self._drawing = drawing
        self._box = box
        self._period = period
        self._min_cells = min_cells
        self._symmetry_name = symmetry_name
        self._task = _Version(SYMMETRIES[symmetry_name], box.width, box.height)
        if not self._task.is_possible:
            raise PatternError(f"the symmetry {symmetry_name} needs a square box, not {box.width} × {box.height}")
        rule = drawing.terrain.rule
        if not set(self._task.symmetry) <= set(rule.orientations):
            raise PatternError(f"the rule {rule} does not have the symmetry {symmetry_name}")
        # Every shorter period divides one of these.
        self._lags = [period // prime for prime in divisors(period)[1:] if len(divisors(prime)) == 2]
        self._step = StepConstraint(drawing.terrain, drawing.patch, drawing.patch)
        # These masks are indexed [y, x].
        self._alive = drawing.alive.reshape(box.height, box.width)
        self._dead = ~(drawing.alive | drawing.free).reshape(box.height, box.width)
        self._always_dead = self._dead & ~drawing.barred.reshape(box.height, box.width)

    def answers(self, deadline: Deadline) -> Iterator[Answer]:
        if blamed := self._drawing.places(self._clashes(self._task).ravel()):
            words = f"The painted cells at and round {blamed[0]} do not have that symmetry"
            yield Answer(NONE, words, conflict=blamed)
        elif (found := self._first_generation(deadline)) is None:
            yield self._none(deadline)
        else:
            yield self._found(self._drawing.pattern(found), deadline)

    def _clashes(self, version: _Version) -> Mask:
        """The cells that its symmetry would have both alive and dead."""
        return version.with_images(self._alive) & version.with_images(self._dead)

    def _cells(self, formula: Formula, version: _Version) -> Ints:
        """The literals of each generation over the whole box. A cell and its images share one."""
        numbers = np.arange(version.width * version.height).reshape(version.height, version.width)
        least_images = np.min([orientation.of_array(numbers) for orientation in version.symmetry], axis=0)
        orbits, orbit_of_cell = np.unique(least_images, return_inverse=True)
        cells = formula.new(self._period, len(orbits))[:, orbit_of_cell.reshape(numbers.shape)]
        cells[0][version.with_images(self._alive)] = ALIVE
        cells[0][version.with_images(self._dead)] = DEAD
        cells[:, version.with_images(self._always_dead)] = DEAD
        whole = np.full((self._period, *self._alive.shape), DEAD)
        whole[:, : version.height, : version.width] = cells
        return whole.reshape(self._period, -1)

    def _transitions(self, cells: Ints) -> Ints:
        return np.unique(self._step.transitions(cells, np.roll(cells, -1, axis=0)), axis=0)

    def _first_generation(self, deadline: Deadline) -> Mask | None:
        formula = Formula()
        cells = self._cells(formula, self._task)
        self._drawing.terrain.obey(formula, self._transitions(cells))
        _require_full_period(formula, cells, self._lags)
        first = cells[0][cells[0] != DEAD]
        if self._min_cells > len(first):
            return None
        with SolverJob(formula, AnySolution(first.tolist(), self._min_cells), deadline) as job:
            if self._min_cells:
                # Backtracking cannot count cells, so the solver works alone.
                replies = list(job)
                return values_of(cells[0], replies[0].literals) if replies else None
            main = self._backtracker(self._task, deadline)
            others = [self._backtracker(version, deadline) for version in self._more_symmetric_versions()]
            return _race(job, cells[0], main, others, deadline)

    def _backtracker(self, version: _Version, deadline: Deadline) -> Backtracker:
        deadline.check()
        cells = self._cells(Formula(), version)
        return Backtracker(cells.T, self._transitions(cells), self._drawing.terrain.tables, self._lags)

    def _more_symmetric_versions(self) -> Iterator[_Version]:
        own_symmetry, width, height = self._task
        sizes = [(width, height)]
        side = min(width, height)
        is_small = self._period * self._box.area < _SMALL_VOLUME
        if len(own_symmetry) == 1 and self._drawing.free.all() and side > 1 and is_small:
            # An axis may also run between other cells, or through a square within the box.
            sizes += [(width - 1, height), (width, height - 1), (side, side), (side - 1, side - 1)]
        allowed = set(self._drawing.terrain.rule.orientations)
        for size, symmetry in product(dict.fromkeys(sizes), sorted(SYMMETRIES.values(), key=len)):
            version = _Version(symmetry, *size)
            is_more_symmetric = set(own_symmetry) < set(symmetry) <= allowed
            if is_more_symmetric and version.is_possible and not self._clashes(version).any():
                yield version

    def _has_full_period(self, alive: QuadTree, deadline: Deadline) -> bool:
        def is_back(generations: int) -> bool:
            return self._drawing.terrain.after(alive, generations, deadline.progress) == alive

        return bool(alive) and is_back(self._period) and not any(map(is_back, self._lags))

    def _without_bystanders(self, pattern: Pattern, deadline: Deadline) -> Pattern:
        """The pattern without the objects of a lower period that hold no painted cell."""
        needed = set(self._drawing.places(self._task.with_images(self._alive).ravel()))
        kept = QuadTree()
        for thing in find_objects(pattern, horizon=max(self._period, _MIN_HORIZON_GENERATIONS)):
            cells = map(tuple, thing.tree.cells().tolist())
            if not thing.cycle or thing.cycle.period == self._period or not needed.isdisjoint(cells):
                kept |= thing.tree
        # An object across a joined edge is listed partly off the grid.
        if kept - pattern.alive or not self._has_full_period(kept, deadline):
            return pattern
        return self._drawing.terrain.pattern(kept)

    def _found(self, pattern: Pattern, deadline: Deadline) -> Answer:
        if not self._min_cells:
            pattern = self._without_bystanders(pattern, deadline)
        confirm(self._has_full_period(pattern.alive, deadline), pattern)
        name = classify(pattern, budget=Budget(DEFAULT_WORK, deadline.progress), options=AT_ONCE).name
        size = counted(pattern.population, "cell")
        origin = f"by a search for {with_article(self._sought)} in {self._where}"
        words = f"Found {with_article(name or self._noun)}, of {size}"
        return Answer(FOUND, words, (Solution.of(pattern, name or size, origin, size),))

    def _none(self, deadline: Deadline) -> Answer:
        words = f"No {self._sought} fits in {self._where}"
        if len(self._lags) > 1:
            words += ", unless each of its cells has a shorter period"
        if self._drawing.alive.any() and (places := conflicting_cells(self._drawing, self._period, deadline)):
            words += f": {len(places):,} of the painted cells, at and round {places[0]}, conflict"
            return Answer(NONE, words, conflict=places)
        return Answer(NONE, words)

    @property
    def _noun(self) -> str:
        return "still life" if self._period == 1 else f"oscillator of period {self._period:,}"

    @property
    def _sought(self) -> str:
        if self._min_cells:
            return f"{self._noun} that starts with at least {counted(self._min_cells, 'cell')}"
        return self._noun

    @property
    def _where(self) -> str:
        drawing = self._drawing
        box = self._box
        words = f"{box.width} × {box.height}"
        if not drawing.terrain.is_open_plane:
            words = f"the {words} from ({box.x}, {box.y})"
        if len(self._task.symmetry) > 1:
            words += f" with the symmetry {self._symmetry_name}"
        if drawing.alive.any() or drawing.barred.any():
            words += " round the painted cells"
        return ", ".join([words, *drawing.limits, *drawing.conditions])


def _require_full_period(formula: Formula, cells: Ints, lags: list[int]) -> None:
    """One cell must repeat with no shorter period, so two lesser oscillators side by side do not count."""
    # Indexed [generation, cell], with each cell and its images only once.
    series = np.unique(cells, axis=1)
    # A still life needs only some live cell.
    is_full = formula.new(series.shape[1]) if lags else series[0]
    formula.add(is_full[None])
    for lag in lags:
        # A cell that does not repeat after the lag is at some time alive, and dead that much later.
        later = np.roll(series, -lag, axis=0)
        dies = formula.new(*series.shape)
        formula.add(np.column_stack([-dies.ravel(), series.ravel()]))
        formula.add(np.column_stack([-dies.ravel(), -later.ravel()]))
        formula.add(np.column_stack([-is_full, dies.T]))


def _race(job: SolverJob, first: Ints, main: Backtracker, others: list[Backtracker], deadline: Deadline) -> Mask | None:
    """The first generation of whichever solution comes first. `first` is the solver's literals for that.

    The main backtracker has every second turn. Only it or the solver can prove that there is none.
    """
    while not main.is_exhausted:
        for other in others[::-1] or [main]:
            for backtracker in (other, main):
                if (found := backtracker.work(_STEPS_PER_TURN)) is not None:
                    return found
            deadline.check()
        others = [other for other in others if not other.is_exhausted]
        if reply := job.poll():
            return values_of(first, reply.literals)
        if job.is_over:
            break
    return None
