"""The census of a run of soups, and the work that makes one."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classifier import classify
from lifelab.core import Ints, Progress, Rule
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import load_kernels
from lifelab.searches.soups.generator import Soups, layout_of

if TYPE_CHECKING:
    from lifelab.searches.soups.shapes import ShapeCache
    from lifelab.searches.soups.soup_runner import SoupOutcomes

# The soups that are kept for each object, and for the list of the longest-lived.
_SAMPLES_KEPT = 10
_LONGEST_KEPT = 10
# Catagolue's thresholds for counting a soup as a whole: for a long life, a long life that leaves nothing, and much ash.
_METHUSELAH_GENERATIONS = 25_000
_MESSLESS_GENERATIONS = 500
_MEGASIZED_CELLS = 3000
# The runner's figures are rough, so a soup that comes this close to a threshold is classified.
_LIFESPAN_MARGIN_GENERATIONS = 100
_NEARLY_MEGASIZED_CELLS = 2700

# Each thread keeps a runner, and the rule that it is for.
_this_thread = threading.local()


@dataclass(frozen=True)
class Census:
    """Soups go by their numbers. An object's `samples` are the first that made it."""

    soups: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    samples: dict[str, tuple[int, ...]] = field(default_factory=dict)
    # Rough lifespans, each with its soup, longest first.
    longest: tuple[tuple[int, int], ...] = ()
    seconds: float = field(default=0.0, compare=False)

    def followed_by(self, later: "Census") -> "Census":
        more = {code: (*self.samples.get(code, ()), *soups)[:_SAMPLES_KEPT] for code, soups in later.samples.items()}
        longest = sorted([*self.longest, *later.longest], key=_longest_first)[:_LONGEST_KEPT]
        return Census(
            soups=self.soups + later.soups,
            counts=self.counts + later.counts,
            samples=self.samples | more,
            longest=tuple(longest),
            seconds=self.seconds + later.seconds,
        )


def _longest_first(entry: tuple[int, int]) -> tuple[int, int]:
    lifespan, soup = entry
    return -lifespan, soup


@lru_cache(maxsize=2)
def _shapes(rule: Rule) -> "ShapeCache":
    from lifelab.searches.soups.shapes import ShapeCache

    return ShapeCache(rule)


def run_soups(soups: Soups, numbers: range, progress: Progress) -> "SoupOutcomes":
    load_kernels(Kernels.SOUPS)
    from lifelab.searches.soups.soup_runner import SoupRunner

    if getattr(_this_thread, "rule", None) != soups.rule:
        _this_thread.runner = SoupRunner(_shapes(soups.rule))
        _this_thread.rule = soups.rule
    runner: SoupRunner = _this_thread.runner
    return runner.run_soups(soups.bits(numbers), layout_of(soups.symmetry), progress)


def census_of_soups(soups: Soups, numbers: range, progress: Progress | None = None) -> Census:
    """The census of one batch of a search. Any thread, or any worker of a cluster, may take it."""
    progress = progress or Progress()
    began = perf_counter()
    outcomes = run_soups(soups, numbers, progress)
    if soups.is_standard:
        _count_remarkable(soups, numbers, outcomes, progress)
    samples = {code: _first_soups(numbers, parts) for code, parts in outcomes.owners.items()}
    places = np.argsort(-outcomes.lifespans, kind="stable")[:_LONGEST_KEPT].tolist()
    longest = tuple((int(outcomes.lifespans[place]), numbers[place]) for place in places if outcomes.lifespans[place])
    return Census(len(numbers), outcomes.census(), samples, longest, perf_counter() - began)


def _first_soups(numbers: range, owners: list[Ints]) -> tuple[int, ...]:
    places = np.flatnonzero(np.bincount(np.concatenate(owners)))[:_SAMPLES_KEPT]
    return tuple(numbers[place] for place in places.tolist())


def _count_remarkable(soups: Soups, numbers: range, outcomes: "SoupOutcomes", progress: Progress) -> None:
    """The soup runner's lifespans are rough, so the classifier has the last word on those near a threshold."""
    thresholds = np.where(outcomes.populations, _METHUSELAH_GENERATIONS, _MESSLESS_GENERATIONS)
    is_long = outcomes.lifespans > thresholds - _LIFESPAN_MARGIN_GENERATIONS
    is_large = outcomes.populations > _NEARLY_MEGASIZED_CELLS
    for place in np.flatnonzero(is_long | is_large).tolist():
        verdict = classify(soups.pattern(numbers[place]), budget=Budget(progress=progress.quiet()))
        lifespan = verdict.lifespan or 0
        population = verdict.final_population or 0
        titles = []
        if lifespan >= _METHUSELAH_GENERATIONS:
            titles.append(f"methuselah_{lifespan // 1000}k")
        if verdict.kind == "dies" and lifespan >= _MESSLESS_GENERATIONS:
            titles.append(f"messless_{lifespan // 100}h")
        if population >= _MEGASIZED_CELLS:
            titles.append(f"megasized_{population // 100}h")
        outcomes.add(tuple(titles), np.array([place]))
