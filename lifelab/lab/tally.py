"""The census of a run of soups, and the work that makes one."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.fate import classify
from lifelab.core.progress import Progress
from lifelab.core.rule import Rule
from lifelab.engines.warmup import load_kernels
from lifelab.lab.soups import Soups, layout_of

if TYPE_CHECKING:
    from lifelab.lab.sieve import Shapes, Sifted

KERNELS = "lifelab.engines.kernels.soup_kernels"
SAMPLES, LONGEST = 10, 10
# Catagolue's thresholds for counting a soup as a whole.
_METHUSELAH, _MESSLESS, _MEGASIZED = 25_000, 500, 3000

_own = threading.local()


@dataclass(frozen=True)
class Tally:
    """Soups go by their numbers. An object's `samples` are the first that made it."""

    soups: int = 0
    census: Counter[str] = field(default_factory=Counter)
    samples: dict[str, tuple[int, ...]] = field(default_factory=dict)
    # Rough lifespans, each with its soup, longest first.
    longest: tuple[tuple[int, int], ...] = ()
    seconds: float = field(default=0.0, compare=False)

    def followed_by(self, later: "Tally") -> "Tally":
        more = {code: (*self.samples.get(code, ()), *soups)[:SAMPLES] for code, soups in later.samples.items()}
        longest = sorted([*self.longest, *later.longest], key=lambda pair: (-pair[0], pair[1]))[:LONGEST]
        soups, seconds = self.soups + later.soups, self.seconds + later.seconds
        return Tally(soups, self.census + later.census, self.samples | more, tuple(longest), seconds)


@lru_cache(maxsize=2)
def _shapes(rule: Rule) -> "Shapes":
    from lifelab.lab.sieve import Shapes

    return Shapes(rule)


def sift(soups: Soups, numbers: range, progress: Progress) -> "Sifted":
    load_kernels(KERNELS)
    from lifelab.lab.sieve import Sieve

    if getattr(_own, "rule", None) != soups.rule:
        _own.sieve, _own.rule = Sieve(_shapes(soups.rule)), soups.rule
    sieve: Sieve = _own.sieve
    return sieve.sift(soups.bits(numbers), layout_of(soups.symmetry), progress)


def tally_of(soups: Soups, numbers: range, progress: Progress | None = None) -> Tally:
    """One batch of a search, for any thread or any worker of a cluster."""
    progress, began = progress or Progress(), perf_counter()
    sifted = sift(soups, numbers, progress)
    if soups.is_standard:
        _count_remarkable(soups, numbers, sifted, progress)
    samples = {
        code: tuple(numbers[place] for place in np.unique(np.concatenate(parts))[:SAMPLES].tolist())
        for code, parts in sifted.owners.items()
    }
    places = np.argsort(-sifted.lifespans, kind="stable")[:LONGEST].tolist()
    longest = tuple((int(sifted.lifespans[place]), numbers[place]) for place in places if sifted.lifespans[place])
    return Tally(len(numbers), sifted.census(), samples, longest, perf_counter() - began)


def _count_remarkable(soups: Soups, numbers: range, sifted: "Sifted", progress: Progress) -> None:
    """The sieve's lifespans are rough, so the classifier has the last word on those near a threshold."""
    is_long = sifted.lifespans > np.where(sifted.populations, _METHUSELAH, _MESSLESS) - 100
    for place in np.flatnonzero(is_long | (sifted.populations > 0.9 * _MEGASIZED)).tolist():
        fate = classify(soups.pattern(numbers[place]), budget=Budget(progress=progress.quiet()))
        lifespan, population = fate.lifespan or 0, fate.final_population or 0
        titles = {
            f"methuselah_{lifespan // 1000}k": lifespan >= _METHUSELAH,
            f"messless_{lifespan // 100}h": fate.kind == "dies" and lifespan >= _MESSLESS,
            f"megasized_{population // 100}h": population >= _MEGASIZED,
        }
        sifted.add(tuple(title for title, is_earned in titles.items() if is_earned), np.array([place]))
