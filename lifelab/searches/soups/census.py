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
from lifelab.core import Progress, Rule
from lifelab.engines.warmup import load_kernels
from lifelab.searches.soups.generator import Soups, layout_of

if TYPE_CHECKING:
    from lifelab.searches.soups.soup_runner import ShapeCache, SoupOutcomes

KERNELS = "lifelab.engines.kernels.soup_kernels"
SAMPLES, LONGEST = 10, 10
# Catagolue's thresholds for counting a soup as a whole.
_METHUSELAH, _MESSLESS, _MEGASIZED = 25_000, 500, 3000

_own = threading.local()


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
        more = {code: (*self.samples.get(code, ()), *soups)[:SAMPLES] for code, soups in later.samples.items()}
        longest = sorted([*self.longest, *later.longest], key=lambda pair: (-pair[0], pair[1]))[:LONGEST]
        soups, seconds = self.soups + later.soups, self.seconds + later.seconds
        return Census(soups, self.counts + later.counts, self.samples | more, tuple(longest), seconds)


@lru_cache(maxsize=2)
def _shapes(rule: Rule) -> "ShapeCache":
    from lifelab.searches.soups.soup_runner import ShapeCache

    return ShapeCache(rule)


def run_soups(soups: Soups, numbers: range, progress: Progress) -> "SoupOutcomes":
    load_kernels(KERNELS)
    from lifelab.searches.soups.soup_runner import SoupRunner

    if getattr(_own, "rule", None) != soups.rule:
        _own.runner, _own.rule = SoupRunner(_shapes(soups.rule)), soups.rule
    runner: SoupRunner = _own.runner
    return runner.run_soups(soups.bits(numbers), layout_of(soups.symmetry), progress)


def census_of_soups(soups: Soups, numbers: range, progress: Progress | None = None) -> Census:
    """The census of one batch of a search. Any thread, or any worker of a cluster, may take it."""
    progress, began = progress or Progress(), perf_counter()
    soup_outcomes = run_soups(soups, numbers, progress)
    if soups.is_standard:
        _count_remarkable(soups, numbers, soup_outcomes, progress)
    samples = {
        code: tuple(numbers[place] for place in np.unique(np.concatenate(parts))[:SAMPLES].tolist())
        for code, parts in soup_outcomes.owners.items()
    }
    places = np.argsort(-soup_outcomes.lifespans, kind="stable")[:LONGEST].tolist()
    longest = tuple(
        (int(soup_outcomes.lifespans[place]), numbers[place]) for place in places if soup_outcomes.lifespans[place]
    )
    return Census(len(numbers), soup_outcomes.census(), samples, longest, perf_counter() - began)


def _count_remarkable(soups: Soups, numbers: range, soup_outcomes: "SoupOutcomes", progress: Progress) -> None:
    """The soup runner's lifespans are rough, so the classifier has the last word on those near a threshold."""
    is_long = soup_outcomes.lifespans > np.where(soup_outcomes.populations, _METHUSELAH, _MESSLESS) - 100
    for place in np.flatnonzero(is_long | (soup_outcomes.populations > 0.9 * _MEGASIZED)).tolist():
        verdict = classify(soups.pattern(numbers[place]), budget=Budget(progress=progress.quiet()))
        lifespan, population = verdict.lifespan or 0, verdict.final_population or 0
        titles = {
            f"methuselah_{lifespan // 1000}k": lifespan >= _METHUSELAH,
            f"messless_{lifespan // 100}h": verdict.kind == "dies" and lifespan >= _MESSLESS,
            f"megasized_{population // 100}h": population >= _MEGASIZED,
        }
        soup_outcomes.add(tuple(title for title, is_earned in titles.items() if is_earned), np.array([place]))
