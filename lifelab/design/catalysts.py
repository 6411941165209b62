"""Searching for catalysts: still lifes that change a reaction, and recover."""

import os
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from time import monotonic

import numpy as np

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.analysis.classify.verdicts import census_words, objects_in_words, ranked
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.signals import GLIDER_CODE
from lifelab.analysis.reactions.rewinding import parts_of
from lifelab.analysis.words import things_in_words
from lifelab.catalogue import library
from lifelab.catalogue.folding import name_key
from lifelab.catalogue.query import Query
from lifelab.catalogue.sources import read_source
from lifelab.catalogue.sql.database import has_catalogue
from lifelab.catalogue.store import open_catalogue
from lifelab.core import Ints, Mask, Pattern, PatternError, Progress, QuadTree, Rect, counted, quoted
from lifelab.design.answer import FOUND, NONE, Answer, Solution
from lifelab.design.catalyst_tables import CatalystTables, CatalystTrials
from lifelab.design.drawing import NO_LIVE_CELLS, TRAIL_IGNORED, Drawing, check_rule, grown, runs_into_its_envelope
from lifelab.design.options import COMES_BACK, FILTERS, GLIDER, MAX_CATALYSTS, MAX_CONTACT, NOTHING
from lifelab.engines.kernels import catalyst_kernels as kernels
from lifelab.engines.stepping import AT_ONCE, advanced, phases_of
from lifelab.formats.codecs.rle import write_many
from lifelab.lab.collisions.runner import CollisionRunner
from lifelab.lab.soups.soup_runner import ShapeCache

MAX_RESULTS, MAX_SHAPES = 100_000, 400
# How many first catalysts make one share of the work, for each number of catalysts.
_SHARES = {1: 4096, 2: 64, 3: 1}
_POLL_SECONDS, _SECONDS_BETWEEN_ANSWERS, _BATCH = 0.02, 0.5, 256
_RIM = 3
# A solution, with what it is sorted by.
Ranked = tuple[tuple[int, ...], Solution]


def still_lifes_named(names: Iterable[str]) -> tuple[Pattern, ...]:
    """Each is a name in the user's catalogue, or whatever `read_source` takes."""

    def load(name: str) -> Pattern:
        if not library.named(name) and has_catalogue():
            with open_catalogue() as catalogue:
                for listing in catalogue.search(Query.of_words(name)):
                    if name_key(listing.name) == name_key(name):
                        return catalogue.get(listing.id).pattern()
        pattern = read_source(name)[0].pattern
        return pattern if pattern.name else replace(pattern, name=name)

    return tuple(load(name.strip()) for name in names if name.strip())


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
        check_rule(pattern.rule)
        if want not in FILTERS:
            raise PatternError(f"unknown filter {quoted(want)}: choose from {', '.join(FILTERS)}")
        if not 1 <= last_contact <= MAX_CONTACT:
            raise PatternError(f"the last contact is at a generation from 1 to {MAX_CONTACT}, not {last_contact}")
        if pattern.rule.grid.is_bounded or pattern.board.boundary:
            raise PatternError("catalysts are searched for on an endless board without boundary cells")
        self._pattern, self._want, self._rule = Pattern(pattern.alive, pattern.rule), want, pattern.rule
        self._subject = pattern.name or "Reaction"
        self._shapes, self._names = self._oriented(still_lifes)
        self._window, self._outgrown_at = self._window_for(last_contact)
        self._has_trail = runs_into_its_envelope(pattern)
        marked = pattern.without_envelope() if self._has_trail else pattern
        drawing = Drawing.of(marked.inside(self._window), 0, avoid, self._window)
        parts, _ = parts_of(self._pattern, budget.without_deadline())
        # The objects that are there already, such as the rest of a conduit.
        self._scaffold = Counter(apgcode for apgcode, _ in parts.objects)
        active = np.concatenate([parts.active, *(each.cells() for each in parts.signals if not each.is_ship)])
        self._tables = CatalystTables(
            self._shapes,
            self._rule,
            drawing.alive,
            grown(drawing.alive, 2) | ~drawing.free,
            last_contact,
            (active if len(active) else self._start) if want == COMES_BACK else None,
        )
        kinds = things_in_words(dict.fromkeys(self._names, 1)).replace(" and ", " or ")
        self._words = f"{kinds}, first touched by generation {last_contact}"
        self._own, self._shape_cache = threading.local(), ShapeCache(self._rule)
        self._title = cache(self._title_of)

    def _oriented(self, still_lifes: Sequence[Pattern]) -> tuple[list[Mask], list[str]]:
        shapes: dict[tuple[object, ...], tuple[Mask, str]] = {}
        for each in still_lifes:
            alone, name = Pattern(each.alive, self._rule), each.name or "still life"
            if not alone.bounds or max(alone.bounds[2:]) > kernels.MAX_SIDE - 2:
                raise PatternError(
                    f"a catalyst is from 1 to {kernels.MAX_SIDE - 2} cells across, and {quoted(name)} is not"
                )
            if advanced(alone, 1, AT_ONCE) != alone:
                raise PatternError(f"{quoted(name)} is not a still life under the rule {self._rule}")
            for way in self._rule.orientations:
                cells = np.pad(way.of_array(alone.alive.window(alone.bounds)), 1).astype(bool)
                shapes.setdefault((cells.shape, cells.tobytes()), (cells, name))
        if not 0 < len(shapes) <= MAX_SHAPES:
            raise PatternError(f"name at least one catalyst, and no more than have {MAX_SHAPES} orientations in all")
        return [cells for cells, _ in shapes.values()], [name for _, name in shapes.values()]

    def _window_for(self, last_contact: int) -> tuple[Rect, int | None]:
        """The window that holds the reaction for longest, and the generation at which that leaves it."""
        if not (area := self._pattern.bounds):
            raise PatternError(NO_LIVE_CELLS)
        room, outgrown_at = (kernels.WIDTH - 2 * _RIM, kernels.HEIGHT - 2 * _RIM), None
        if area.width > room[0] or area.height > room[1] or max(abs(area.x), abs(area.y)) >> 60:
            raise PatternError(
                f"the reaction, {area.width:,} × {area.height:,}, is past the limit of {room[0]} × {room[1]}, "
                "or too far out; select a part"
            )
        for generation, phase in enumerate(islice(phases_of(self._pattern, AT_ONCE, Progress()), last_contact + 1)):
            wider = area.union(phase.bounds or area)
            if wider.width > room[0] or wider.height > room[1]:
                outgrown_at = generation
                break
            area = wider
        x, y = area.x - (kernels.WIDTH - area.width) // 2, area.y - (kernels.HEIGHT - area.height) // 2
        return Rect(x, y, kernels.WIDTH, kernels.HEIGHT), outgrown_at

    def run(self, most: int, workers: int | None, budget: Budget) -> Iterator[Answer]:
        if not 1 <= most <= MAX_CATALYSTS:
            raise PatternError(f"from 1 to {MAX_CATALYSTS} catalysts can be tried at once, not {most}")
        places, found, shown = self._trials().places, list[Ranked](), monotonic()
        shares = [
            (count, np.arange(first, min(first + _SHARES[count], places)))
            for count in range(1, most + 1)
            for first in range(0, places, _SHARES[count])
        ]
        part = budget.progress.quiet()
        with ThreadPoolExecutor(workers or os.cpu_count(), "catalysts") as pool:
            try:
                for done, job in enumerate([pool.submit(self._work, *share, part) for share in shares], 1):
                    while not wait([job], _POLL_SECONDS).done:
                        budget.check()
                    found += job.result()
                    budget.progress.fraction = done / len(shares)
                    if len(found) >= MAX_RESULTS:
                        yield self._answer(found[:MAX_RESULTS], "; the search stopped at that limit")
                        return
                    budget.check()
                    if found and monotonic() - shown > _SECONDS_BETWEEN_ANSWERS + len(found) / 50_000:
                        yield self._answer(found, " so far")
                        shown = monotonic()
            except OutOfTime:
                if found:
                    yield self._answer(
                        found, f", in the {done / len(shares):.0%} of the search that there was time for"
                    )
                raise
            finally:
                part.cancel()
                self._tables.settings[kernels.MUST_STOP] = 1
                pool.shutdown(cancel_futures=True)
        yield (
            self._answer(found, "")
            if found
            else Answer(NONE, f"No set of up to {most} works{self._where}, with {self._words}")
        )

    @property
    def _where(self) -> str:
        """The bounds of the search, where they matter."""
        wanted = {GLIDER: " and gives a glider", NOTHING: " and leaves nothing", COMES_BACK: " and brings it back"}
        window = f" within {kernels.WIDTH} × {kernels.HEIGHT} cells" if self._outgrown_at else ""
        return wanted.get(self._want, "") + window

    def _answer(self, found: list[Ranked], remark: str) -> Answer:
        solutions = tuple(
            solution for _, solution in sorted(found, key=lambda each: (each[0][0], each[1].title, each[0]))
        )
        outcomes = counted(len({each.title for each in solutions}), "outcome")
        window = (
            f"; the reaction outgrows the search's window at generation {self._outgrown_at}"
            if self._outgrown_at
            else ""
        )
        trail = TRAIL_IGNORED * self._has_trail
        return Answer(
            FOUND, f"{counted(len(solutions), 'placement')} with {outcomes}{remark}{window}{trail}", solutions
        )

    def _trials(self) -> CatalystTrials:
        if not hasattr(self._own, "trials"):
            self._own.trials, self._own.runner = (
                CatalystTrials(self._tables),
                CollisionRunner(self._rule, self._shape_cache),
            )
        return self._own.trials

    def _work(self, count: int, firsts: Ints, progress: Progress) -> list[Ranked]:
        """The solutions of one share, each with what it is sorted by."""
        progress.check()
        results, found = self._trials().run(count, firsts, MAX_RESULTS), list[Ranked]()
        sizes = np.array([cells.sum() for cells in self._shapes])[results[..., kernels.SHAPE]]
        for size in np.unique(sizes.sum(axis=1)):
            alike = results[sizes.sum(axis=1) == size]
            for start in range(0, len(alike), _BATCH):
                found += self._confirmed(alike[start : start + _BATCH], progress)
        return found

    def _confirmed(self, results: Ints, progress: Progress) -> Iterator[Ranked]:
        """Run sets of one population on the open plane: to see each catalyst whole, and then to the end."""
        runner: CollisionRunner = self._own.runner
        cells, is_own = self._cells
        shapes, start = results[..., kernels.SHAPE], self._start
        things = cells[shapes] + results[..., None, kernels.X : kernels.Y + 1]
        added = things[is_own[shapes]].reshape(len(results), -1, 2)
        patterns = np.concatenate([np.broadcast_to(start, (len(results), *start.shape)), added], axis=1)
        are_whole = runner.stand_clear(patterns, results[..., kernels.RECOVERED], things)
        corner = np.array(self._window[:2])
        rles = write_many(patterns + corner, self._rule, keeps_places=True)
        for index, ash in enumerate(runner.settle(patterns, progress, is_exact=False)):
            rows = results[index].tolist()
            if not are_whole[index].all() or not self._has_effect(patterns[index], things[index], rows):
                continue
            own = Counter(self._apgcodes[row[kernels.SHAPE]] for row in rows)
            left = ash.census - own - self._scaffold if ash else None
            if (self._want == GLIDER and not (left and left[GLIDER_CODE])) or (
                self._want == NOTHING and (not ash or left or not ash.census >= own)
            ):
                continue
            recovered, names = (
                max(row[kernels.RECOVERED] for row in rows),
                " + ".join(self._names[row[kernels.SHAPE]] for row in rows),
            )
            title, rank = "Does not settle", MAX_RESULTS
            if ash and left is not None:
                lost, do_last = (self._scaffold - (ash.census - own)).total(), ash.census >= own
                title = self._title(frozenset(left.items()), do_last, lost)
                rank = left.total() + 2 * (lost + (not do_last))
            words = title, "by a search for catalysts", f"{names}, whole at {recovered}"
            census = ranked(ash.census) if ash else None
            name = f"{self._subject} with {names}"
            solution = Solution(rles[index], patterns.shape[1], *words, recovered, census, added[index] + corner, name)
            yield (rank, len(rows), recovered), solution

    @cached_property
    def _start(self) -> Ints:
        return self._pattern.alive.shifted(-self._window.x, -self._window.y).cells()

    @cached_property
    def _cells(self) -> tuple[Ints, Mask]:
        """Each shape's cells, repeated up to one length; and which are not repeats."""
        own = [np.argwhere(shape)[:, ::-1] for shape in self._shapes]
        longest = max(map(len, own))
        return np.array([np.resize(each, (longest, 2)) for each in own]), np.arange(longest) < [
            [len(each)] for each in own
        ]

    @cached_property
    def _apgcodes(self) -> list[str]:
        return [apgcode_of(Cycle((cells,), (0, 0)), self._rule) for cells in self._cells[0]]

    def _has_effect(self, cells: Ints, things: Ints, rows: list[list[int]]) -> bool:
        """Once the reaction has outgrown the window, a catalyst may have met only what the window's edge made."""
        for thing, row in zip(things, rows, strict=True):
            if self._outgrown_at and row[kernels.RECOVERED] >= self._outgrown_at:
                whole, own = Pattern(QuadTree.from_cells(cells), self._rule), QuadTree.from_cells(thing)
                together, apart = (
                    advanced(each, row[kernels.RECOVERED], AT_ONCE).alive
                    for each in (whole, whole.with_cells(whole.alive - own))
                )
                if together == apart | own:
                    return False
        return True

    def _title_of(self, left: frozenset[tuple[str, int]], do_last: bool, lost: int) -> str:
        words = census_words(dict(left), self._rule, 4) if len(left) > 3 else objects_in_words(dict(left), self._rule)
        words = (words or "nothing") + (f"; {counted(lost, 'object')} of the pattern lost" if lost else "")
        return words[0].upper() + words[1:] + ("" if do_last else "; a catalyst is lost later")
