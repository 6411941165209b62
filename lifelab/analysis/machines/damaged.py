"""Guessing which components a board has, though any of them may lack an object or be in the middle of its work."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.machines.anchors import Anchors, Islands, MachinePlacement
from lifelab.analysis.machines.components import MIN_COMPONENT_CELLS, Component
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.symmetry import among

# A component may lack one of its islands, or any number of them while it keeps this share of its cells.
_MIN_SHARE = 0.6
# The cells that are probed for a guess are only a sample, whose share may be off by this much.
_SAMPLING_ERROR = 0.08
_MIN_ISLANDS_PRESENT = 2
# A large island is still known when a signal has taken this share of its cells.
_MIN_LARGE_ISLAND_CELLS = 16
_MAX_SHARE_DISTURBED = 0.25
_WORK_PER_GUESS = 60
# Those of the library, and the user's of a few rules.
_INDEXES_KEPT = 4


class Likeness(NamedTuple):
    """A place where a component may be. Its islands are those of `islands_of`."""

    component: Component
    placement: MachinePlacement
    is_island_present: tuple[bool, ...]
    present_cell_count: int
    # Whether no cell is missing.
    is_whole: bool


class _Index(NamedTuple):
    """The `phase` of each placement that the anchors give is a place in the list of components and their phases."""

    phases: list[tuple[Component, int]]
    anchors: Anchors


@lru_cache(maxsize=1024)
def islands_of(scaffold: Cycle) -> list[Cycle]:
    """The parts of a scaffold that never touch, each with its own period."""
    islands = []
    for envelope in members(cluster_labels(scaffold.envelope, reach=1), scaffold.envelope):
        if scaffold.period == 1:
            islands.append(Cycle((envelope,), (0, 0)))
            continue
        phases = [phase[among(phase, envelope)] for phase in scaffold.phases]
        periods = (period for period in range(1, scaffold.period + 1) if scaffold.period % period == 0)
        period = next(each for each in periods if all(map(np.array_equal, phases, phases[each:])))
        islands.append(Cycle(tuple(phases[:period]), (0, 0)))
    return islands


def _min_share(component: Component) -> float:
    largest = max(len(island.phases[0]) for island in islands_of(component.scaffold))
    return min(_MIN_SHARE, 1 - largest / component.size) - _SAMPLING_ERROR


@lru_cache(maxsize=_INDEXES_KEPT)
def _index_of(components: tuple[Component, ...]) -> _Index:
    phases = [(component, phase) for component in components for phase in range(component.scaffold.period)]
    cells = [component.scaffold.phases[phase] for component, phase in phases]
    shares = {component: _min_share(component) for component in components}
    min_shares = [shares[component] for component, _ in phases]
    return _Index(phases, Anchors(cells, components[0].rule.orientations, min_shares))


def find_likenesses(board: Islands, components: tuple[Component, ...], budget: Budget) -> list[Likeness]:
    """Many of them overlap, since conduits have stages in common. Raises OutOfBudget."""
    components = tuple(each for each in components if each.size >= MIN_COMPONENT_CELLS)
    if not components:
        return []
    index = _index_of(components)
    likenesses = []
    for guess in index.anchors.guesses(board, budget):
        budget.spend(_WORK_PER_GUESS)
        budget.check()
        component, phase = index.phases[guess.phase]
        if likeness := _likeness(component, guess._replace(phase=phase), board):
            likenesses.append(likeness)
    return likenesses


def _likeness(component: Component, placement: MachinePlacement, board: Islands) -> Likeness | None:
    islands = [island.phases[placement.phase % island.period] for island in islands_of(component.scaffold)]
    sizes = np.array([len(island) for island in islands])
    is_alive = board.seem_to_have(placement.place(np.concatenate(islands)))
    dead_counts = np.bincount(np.repeat(np.arange(len(islands)), sizes)[~is_alive], minlength=len(islands))
    is_present = dead_counts <= np.where(sizes >= _MIN_LARGE_ISLAND_CELLS, _MAX_SHARE_DISTURBED * sizes, 0)
    present_cell_count = int((sizes - dead_counts)[is_present].sum())
    if is_present.sum() < min(_MIN_ISLANDS_PRESENT, len(islands)):
        return None
    if (~is_present).sum() > 1 and present_cell_count < _MIN_SHARE * sizes.sum():
        return None
    return Likeness(component, placement, tuple(is_present.tolist()), present_cell_count, bool(is_alive.all()))
