"""Searching for catalysts: still lifes that change a reaction, and recover.

The search is cut into shares that can be worked in any order. `catalyst_threads` runs them.
"""

import threading
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.verdicts import census_words, objects_in_words, ranked
from lifelab.analysis.objects.signals import GLIDER_CODE
from lifelab.analysis.reactions.rewinding import contents_of
from lifelab.analysis.words import things_in_words
from lifelab.core import Grid, Ints, Pattern, PatternError, Progress, QuadTree, counted, quoted
from lifelab.engines.kernels import catalyst_kernels as kernels
from lifelab.engines.registry import STATE_KERNELS
from lifelab.engines.warmup import prepare_kernels
from lifelab.searches.answer import FOUND, NONE, UNKNOWN, Answer, Solution
from lifelab.searches.catalysts.checks import CatalystChecker, Checked, Ending, key_of, keys_of
from lifelab.searches.catalysts.options import COMES_BACK, FILTERS, GLIDER, MAX_CATALYSTS, MAX_CONTACT, NOTHING
from lifelab.searches.catalysts.shapes import shapes_of
from lifelab.searches.catalysts.tables import CatalystTables, CatalystTrials
from lifelab.searches.catalysts.window import CatalystWindow
from lifelab.searches.collisions.runner import CollisionRunner
from lifelab.searches.constraints.drawing import TRAIL_IGNORED, check_board
from lifelab.searches.soups.soup_runner import ShapeCache

MAX_RESULTS = 100_000
# How many first catalysts make one share, for each number of catalysts. Off the open plane, checks take much longer.
_SHARES_ON_THE_PLANE = {1: 4096, 2: 64, 3: 1}
_SHARES_ELSEWHERE = {1: 64, 2: 4, 3: 1}
_WANTED_WORDS = {GLIDER: " and gives a glider", NOTHING: " and leaves nothing", COMES_BACK: " and brings it back"}


class Share(NamedTuple):
    """The sets of `size` catalysts whose first is at one of those places."""

    size: int
    firsts: Ints


class Ranked(NamedTuple):
    """A solution, with what it is sorted by. `mess` counts what is left over or lost."""

    mess: int
    title: str
    size: int
    recovered: int
    solution: Solution


class Findings(NamedTuple):
    solutions: list[Ranked]
    # The sets that the filter left out because their end is not known.
    undecided: int
    # Whether the share held more sets than there is room for.
    is_truncated: bool


class Fixture(NamedTuple):
    """An object that is meant to stay where it is: its census, and the keys of its cells in each phase."""

    census: Counter[str]
    phases: list[list[int]]


class CatalystSearch:
    def __init__(
        self,
        pattern: Pattern,
        still_lifes: Sequence[Pattern],
        avoid: QuadTree | None,
        last_contact: int,
        want: str,
        budget: Budget,
    ) -> None:
        check_board(pattern)
        if want not in FILTERS:
            raise PatternError(f"unknown filter {quoted(want)}: choose from {', '.join(FILTERS)}")
        if not 1 <= last_contact <= MAX_CONTACT:
            raise PatternError(f"the last contact is at a generation from 1 to {MAX_CONTACT}, not {last_contact}")
        self._want, self._last_contact, self._rule = want, last_contact, pattern.rule.on(Grid())
        self._subject = pattern.name or "Reaction"
        self._shapes = shapes_of(still_lifes, self._rule)
        self._window = window = CatalystWindow(pattern, avoid, last_contact, budget.progress)
        if window.terrain.boundary:
            budget.excuse(partial(prepare_kernels, budget.progress, STATE_KERNELS))
        parts, (left, top) = contents_of(Pattern(window.alive, self._rule), budget.without_deadline())
        corner = left - window.area.x, top - window.area.y
        # The objects that are there already, such as the rest of a conduit.
        self._scaffold = [
            Fixture(Counter([apgcode]), [keys_of(phase + corner) for phase in cycle.phases])
            for apgcode, cycle in parts.objects
        ]
        comeback = None
        if want == COMES_BACK:
            active = np.concatenate([parts.active, *(each.cells() for each in parts.signals if not each.is_ship)])
            comeback = active if len(active) else np.argwhere(window.start)[:, ::-1]
        self._tables = CatalystTables([shape.mask for shape in self._shapes], window, last_contact, comeback)
        self._shape_cache = ShapeCache(self._rule)
        self._catalysts = self._shapes_as_fixtures(budget.progress)
        self._own = threading.local()
        self._title = cache(self._title_of)

    def _shapes_as_fixtures(self, progress: Progress) -> list[Fixture]:
        """A catalyst is counted as the ash is, so one such as the bi-block is several objects."""
        runner, fixtures = CollisionRunner(self._rule, self._shape_cache), []
        for shape in self._shapes:
            [ash] = runner.settle(shape.cells[None], progress, is_exact=False)
            fixtures.append(Fixture(ash.census if ash else Counter(), [keys_of(shape.cells)]))
        return fixtures

    def _tools(self) -> tuple[CatalystTrials, CatalystChecker]:
        """Those of the calling thread."""
        if not hasattr(self._own, "trials"):
            runner = CollisionRunner(self._rule, self._shape_cache)
            self._own.checker = CatalystChecker(self._window, self._shapes, self._tables.wanted, runner)
            self._own.trials = CatalystTrials(self._tables)
        return self._own.trials, self._own.checker

    def shares(self, most: int) -> list[Share]:
        """All sets of up to that many catalysts, the smaller first."""
        if not 1 <= most <= MAX_CATALYSTS:
            raise PatternError(f"from 1 to {MAX_CATALYSTS} catalysts can be tried at once, not {most}")
        trials, _ = self._tools()
        lengths = _SHARES_ON_THE_PLANE if self._window.terrain.is_open_plane else _SHARES_ELSEWHERE
        return [
            Share(size, np.arange(first, min(first + lengths[size], trials.places)))
            for size in range(1, most + 1)
            for first in range(0, trials.places, lengths[size])
        ]

    def work(self, share: Share, progress: Progress) -> Findings:
        progress.check()
        trials, checker = self._tools()
        results = trials.run(share.size, share.firsts, MAX_RESULTS)
        solutions, undecided = [], 0
        for checked in checker.checked(results, progress):
            if not checked.ending and self._want in (GLIDER, NOTHING):
                undecided += 1
            elif solution := self._judged(checked):
                solutions.append(solution)
        return Findings(solutions, undecided, len(results) == MAX_RESULTS)

    def stop(self) -> None:
        """Have the kernel return at once, in every thread."""
        self._tables.settings[kernels.MUST_STOP] = 1

    def _judged(self, checked: Checked) -> Ranked | None:
        """None if what it leaves is not what is wanted."""
        rows, ending = checked.rows, checked.ending
        title, mess = "Not seen to settle", MAX_RESULTS
        if ending:
            left = ending.census.copy()
            lost_catalysts = sum(
                not _take_out(self._catalysts[row[kernels.SHAPE]], key_of(row[kernels.X], row[kernels.Y]), ending, left)
                for row in rows
            )
            lost_objects = sum(not _take_out(fixture, 0, ending, left) for fixture in self._scaffold)
            left = +left
            if self._want == GLIDER and not left[GLIDER_CODE]:
                return None
            if self._want == NOTHING and (left or lost_catalysts):
                return None
            title = self._title(frozenset(left.items()), bool(lost_catalysts), lost_objects)
            mess = left.total() + 2 * (lost_objects + bool(lost_catalysts))
        recovered = max(row[kernels.RECOVERED] for row in rows)
        names = " + ".join(self._shapes[row[kernels.SHAPE]].name for row in rows)
        solution = Solution(
            rle=checked.rle,
            population=self._window.alive.population + len(checked.added),
            title=title,
            origin="by a search for catalysts",
            subtitle=f"{names}, whole at {recovered}",
            recovered=recovered,
            census=ranked(ending.census) if ending else None,
            added=checked.added,
            name=f"{self._subject} with {names}",
        )
        return Ranked(mess, title, len(rows), recovered, solution)

    def _title_of(self, left: frozenset[tuple[str, int]], loses_catalyst: bool, lost_objects: int) -> str:
        words = census_words(dict(left), self._rule, 4) if len(left) > 3 else objects_in_words(dict(left), self._rule)
        words = words or "nothing"
        if lost_objects:
            words += f"; {counted(lost_objects, 'object')} of the pattern lost"
        if loses_catalyst:
            words += "; a catalyst is lost later"
        return words[0].upper() + words[1:]

    def found(self, solutions: list[Ranked], remark: str = "") -> Answer:
        """The answer with those solutions. The remark says how far the search has got."""
        ordered = sorted(solutions, key=lambda each: (each.mess, each.title, each.size, each.recovered))
        outcomes = counted(len({each.title for each in solutions}), "outcome")
        words = f"{counted(len(solutions), 'placement')} with {outcomes}{remark}"
        if self._window.seam_remark:
            words += f", {self._window.seam_remark}"
        if self._window.outgrown_at:
            words += f"; the reaction outgrows the search's window at generation {self._window.outgrown_at}"
        if self._window.has_trail:
            words += TRAIL_IGNORED
        return Answer(FOUND, words, tuple(each.solution for each in ordered))

    def nothing_found(self, most: int, undecided: int) -> Answer:
        """The answer once all shares have been worked in vain."""
        if undecided:
            return Answer(UNKNOWN, f"Nothing found, but the end of {counted(undecided, 'placement')} is not known")
        kinds = " or ".join(things_in_words({name: 1}) for name in dict.fromkeys(shape.name for shape in self._shapes))
        phrases = [
            f"No set of up to {most} works{_WANTED_WORDS.get(self._want, '')}",
            f"with {kinds}",
            f"first touched by generation {self._last_contact} and whole again within {kernels.RECOVERY}",
            *self._window.conditions,
        ]
        return Answer(NONE, ", ".join(phrases))


def _take_out(fixture: Fixture, corner: int, ending: Ending, left: Counter[str]) -> bool:
    """If the fixture is still in its place, take it off the census of what is `left`. One elsewhere is another."""
    is_in_place = any(all(corner + key in ending.keys for key in phase) for phase in fixture.phases)
    if not is_in_place or any(left[apgcode] < count for apgcode, count in fixture.census.items()):
        return False
    left.subtract(fixture.census)
    return True
