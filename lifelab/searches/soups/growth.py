"""The census of a soup that grows for ever, and Catagolue's codes for such growth."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.population_series import steady_lag
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.partition import Partitioner
from lifelab.core import Pattern, Progress, QuadTree, divisors
from lifelab.core.periods import repeats, repeats_from
from lifelab.engines.stepping import ONE_OF_MANY, advance, advanced, engine_for

EXPLOSIVE = "zz_EXPLOSIVE"
LINEAR = "zz_LINEAR"
REPLICATOR = "zz_REPLICATOR"
UNSETTLED = "PATHOLOGICAL"
# The code for each kind of growth that has no rhythm.
IRREGULAR = {"linear": LINEAR, "quadratic": "zz_QUADRATIC", "other": REPLICATOR}

# Time for a source to draw clear of the ash in which it was born.
_DEPARTURE_GENERATIONS = 1500
# The board is followed for this long to tell its active parts from those that repeat.
_HORIZON_GENERATIONS = 64
# Active cells are put in squares of this side, and squares that are near each other are one source.
_SOURCE_SQUARE_CELLS = 24
# Whatever lies this close to a source is part of it.
_SOURCE_MARGIN_CELLS = 32
# A source is watched in spells of four of its laps, but of at least this long, and for no longer than this in all.
_SHORTEST_SPELL_GENERATIONS = 1200
_LONGEST_WATCH_GENERATIONS = 12_000


class UnsettledEnding(NamedTuple):
    """How a soup ends that the fast runner could not finish."""

    census: Counter[str]
    generation: int


def _growing_lag(populations: Sequence[int]) -> int | None:
    """The lag, in entries of the series, over which it has come to gain the same each time; None if it does not."""
    steady = steady_lag(populations)
    if not steady:
        return None
    lag, gain = steady
    return lag if gain > 0 else None


def linear_code(populations: Sequence[int]) -> str | None:
    """The `yl` code, from the population of every generation, if that has come to grow in a rhythm."""
    growing_lag = _growing_lag(populations)
    if not growing_lag:
        return None
    series = np.array(populations[-3 * growing_lag - 1 :], np.int64)

    period = next(lag for lag in divisors(growing_lag) if repeats(series[lag:] - series[:-lag], lag))
    gains = series[period:] - series[:-period]
    least = next(lag for lag in divisors(period) if repeats(gains, lag))
    steps = (series[least:] - series[:-least])[:period].tolist()
    moments = f"{sum(step**2 for step in steps)}#{sum(step**3 for step in steps)}"
    return f"yl{period}_{least}_{sum(steps)}_{hashlib.md5(moments.encode(), usedforsecurity=False).hexdigest()}"


def steady_ending(start: Pattern, populations: list[int], interval: int, progress: Progress) -> UnsettledEnding | None:
    """The ending of a soup whose population, sampled at that interval, has grown steadily for half its life.

    Each source counts once. What it has made counts as far as it had got soon after the rhythm began.
    """
    lag = _growing_lag(populations)
    if not lag:
        return None
    began = max(repeats_from(np.diff(populations), lag), 1)
    if 2 * began > len(populations):
        return None
    generation = began * interval + _DEPARTURE_GENERATIONS
    later = advanced(start, generation, ONE_OF_MANY, progress)
    partition = Partitioner(start.rule).partition(
        later.cells, generation, _HORIZON_GENERATIONS, Budget(progress=progress)
    )
    if not partition.active:
        return None

    active = np.concatenate([group.cells for group in partition.active])
    groups = [*partition.repeating, *partition.active]
    census = Counter[str]()
    for source in members(cluster_labels(active // _SOURCE_SQUARE_CELLS), active):
        area = box_of(source).grown(_SOURCE_MARGIN_CELLS)
        own = [group for group in groups if area.contains(*group.corner)]
        groups = [group for group in groups if not area.contains(*group.corner)]
        if own:
            tree = QuadTree.from_cells(np.concatenate([group.cells for group in own]))
            census[_watch(Pattern(tree, start.rule, generation), lag * interval, progress)] += 1
    census.update(apgcode for group in groups if group.periodic for apgcode, _ in group.periodic.objects)
    return UnsettledEnding(census, generation)


def _watch(source: Pattern, lag: int, progress: Progress) -> str:
    """The code of a source that is left alone."""
    engine = engine_for(source, ONE_OF_MANY, "scipy" if source.rule.has_b0 else "tiles")
    populations: list[int] = []
    while len(populations) < _LONGEST_WATCH_GENERATIONS:
        for _ in range(min(max(4 * lag, _SHORTEST_SPELL_GENERATIONS), _LONGEST_WATCH_GENERATIONS)):
            advance(engine, 1, progress)
            populations.append(engine.population)
        if code := linear_code(populations):
            return code
        if steady_lag(populations):
            return UNSETTLED
    return LINEAR
