"""The tables of `shaping_kernels` that stay put: the cells round the region, the rule, and the stages."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import REACH
from lifelab.core import AnyArray, Indices, Ints, Mask, PatternError, QuadTree, Rect
from lifelab.engines.kernels.shaping import layout
from lifelab.engines.kernels.shaping.layout import CELLS_AROUND, CENTRE_BIT, NEIGHBOURHOODS
from lifelab.searches.constraints.drawing import patch_round
from lifelab.searches.deadline import Deadline
from lifelab.searches.shaping.problem import ShapeProblem

# The room that a reaction has round the board's cells and marks.
ROOM_CELLS = 20
_ALL_NEIGHBOURHOODS = np.arange(NEIGHBOURHOODS)
_BIT_VALUES = 1 << np.arange(CELLS_AROUND)
# By bit and neighbourhood: whether that cell is alive in it.
_HAS_BIT = _BIT_VALUES[:, None] & _ALL_NEIGHBOURHOODS != 0
# The sum of a generation's keys stays within 64 bits.
_KEY_LIMIT = 1 << 44


def as_words(sets: Mask) -> Ints:
    """Rows of a flag for each neighbourhood, as the kernel's bits."""
    return np.packbits(sets, axis=-1, bitorder="little").view(np.int64).ravel()


@lru_cache(maxsize=8)
def _sets_for(tables: tuple[bytes, ...]) -> Mask:
    """The rows of the kernel's `sets`."""
    sets = [_HAS_BIT, np.eye(NEIGHBOURHOODS, dtype=bool)]
    for table in tables:
        next_states = np.frombuffer(table, np.uint8)[_ALL_NEIGHBOURHOODS[:, None] ^ _ALL_NEIGHBOURHOODS]
        sets.append(next_states != _HAS_BIT[CENTRE_BIT])
    return np.concatenate(sets)


class _Stages(NamedTuple):
    """The kernel's `stages`, `starts` and `undisturbed`."""

    table: AnyArray
    starts: Ints
    undisturbed: Ints


class ShapeScene:
    """Its arrays have an entry for each cell of the patch, and a last one for whatever lies outside."""

    def __init__(self, problem: ShapeProblem, deadline: Deadline) -> None:
        self.problem = problem
        parts = (problem.fixtures, problem.region, problem.goal.output, *problem.stages)
        box = Rect.around(part.bounds for part in parts)
        assert box
        self.patch = patch = patch_round(box, ROOM_CELLS, problem.terrain.rule.grid)
        outside = len(patch)
        # The first cell of a neighbourhood is the highest bit of a step table's index.
        around = patch.indices(patch.neighbourhoods)[:, ::-1]
        self.around = np.vstack([np.where(around < 0, outside, around), np.full(CELLS_AROUND, outside)])
        self.is_fixture = self.mask_of(problem.fixtures)
        self._given = self.neighbourhoods_in(self.is_fixture)
        self._table_starts = NEIGHBOURHOODS * np.append(problem.terrain.kinds_of(patch), 0)
        self._tables = np.frombuffer(b"".join(problem.terrain.tables), np.uint8).copy()
        self._keys = np.random.default_rng(0).integers(1, _KEY_LIMIT, outside + 1)
        self.is_free, domains = self._free_cells_and_domains()
        self.is_open = self.is_free[self.around].any(axis=1)
        self.domains = as_words(domains)
        self.arrays = self._arrays(deadline)

    def mask_of(self, cells: QuadTree) -> Mask:
        return np.append(self.patch.is_in(cells), False)

    def neighbourhoods_in(self, cells: Mask) -> Indices:
        """For each cell, the bits of the nine at and round it that are among those."""
        return _small(cells[self.around] @ _BIT_VALUES)

    def _free_cells_and_domains(self) -> tuple[Mask, Mask]:
        """Without the cells of the region that are plainly dead, such as some beside a fixture."""
        is_free = self.mask_of(self.problem.region)
        near = np.flatnonzero(is_free[self.around].any(axis=1))
        around = self.around[near]
        is_stable = ~_sets_for(self.problem.terrain.tables)[layout.CHANGING + self._table_starts[near]]
        while True:
            fixed_bits = ~is_free[around] @ _BIT_VALUES
            possible = is_stable & (_ALL_NEIGHBOURHOODS & fixed_bits[:, None] == self._given[near, None])
            is_dead = is_free[around] & ~(possible @ _HAS_BIT.T)
            if not is_dead.any():
                break
            is_free[around[is_dead]] = False
        domains = np.zeros((len(is_free), NEIGHBOURHOODS), bool)
        domains[near] = possible
        return is_free, domains

    def _flags(self) -> Ints:
        patch = self.patch
        output = self.problem.goal.output
        is_output = self.mask_of(output)
        is_rim = np.append(patch.is_near(patch.grown().tree - patch.tree, 1), False)
        flags = layout.OPEN * self.is_open + layout.FIXTURE * self.is_fixture + layout.RIM * is_rim
        is_beside_output = is_output[self.around].any(axis=1) & ~is_output
        return np.asarray(flags + layout.OUTPUT * is_output + layout.BESIDE_OUTPUT * is_beside_output)

    def _undisturbed(self, start: Ints, deadline: Deadline) -> Iterator[Ints]:
        """The changed cells of each generation, if the region stays empty."""
        changed = start
        while True:
            deadline.check()
            yield changed
            changed = self._next_changed(changed)

    def _next_changed(self, changed: Ints) -> Ints:
        board = self.is_fixture.copy()
        board[changed] ^= True
        cells = np.unique(self.around[changed])
        next_states = self._tables[self._table_starts[cells] + board[self.around[cells]] @ _BIT_VALUES]
        return np.asarray(cells[next_states != self.is_fixture[cells]])

    def _last_time_in_reach(self, start: Ints, deadline: Deadline) -> int:
        """The last generation from which a stage could first meet the new still life in the next."""
        last_contact = self.problem.goal.last_contact
        is_near = np.append(self.patch.is_near(self.problem.region, REACH), False)
        run = islice(self._undisturbed(start, deadline), last_contact)
        times = [time for time, changed in enumerate(run) if is_near[changed].any()]
        if not times:
            x, y = self.patch.tree.cells()[start[0]].tolist()
            raise PatternError(f"what starts at ({x}, {y}) is not at the painted region by generation {last_contact:,}")
        return times[-1]

    def _stages(self, deadline: Deadline) -> _Stages:
        goal = self.problem.goal
        starts = [np.flatnonzero(self.mask_of(start)) for start in self.problem.stages]
        table = np.zeros(len(starts), layout.Stage)
        table["end_start"] = np.cumsum([len(start) for start in starts])
        table["first_start"][1:] = table["end_start"][:-1]
        table["last_contact"] = [self._last_time_in_reach(start, deadline) + 1 for start in starts]
        table["has_limits"] = True
        if len(starts) > 1:
            # Ships that have each been dealt with alone take as long together as they need.
            table["has_limits"][-1] = False
            table["first_end"][-1] = table["last_contact"].max() + goal.recovery
        table["horizon"] = table["last_contact"] + goal.recovery + goal.settling
        checksums: list[int] = []
        for stage, start in zip(table, starts, strict=True):
            stage["first_checksum"] = len(checksums)
            run = islice(self._undisturbed(start, deadline), int(stage["horizon"]) + goal.duration + 1)
            checksums += [int(self._keys[changed].sum()) for changed in run]
        return _Stages(table, np.concatenate(starts), np.array(checksums, np.int64))

    def _arrays(self, deadline: Deadline) -> layout.Scene:
        stages = self._stages(deadline)
        cell_count = len(self.around)
        # Nothing watches the cell that stands for the outside, since it comes last and is cut off.
        by_watched = np.argsort(self.around.ravel(), kind="stable")
        watchers, watcher_bits = np.divmod(by_watched, CELLS_AROUND)
        return layout.Scene(
            cell_count=cell_count,
            flags=self._flags().astype(np.uint8),
            around=_small(self.around.ravel()),
            watchers=_small(watchers),
            watcher_bits=_small(watcher_bits),
            watcher_starts=_small(np.searchsorted(self.around.ravel()[by_watched], np.arange(cell_count))),
            given=self._given,
            table_starts=_small(self._table_starts),
            tables=self._tables,
            sets=as_words(_sets_for(self.problem.terrain.tables)),
            open_count=int(self.is_open.sum()),
            open_cells=_small(np.flatnonzero(self.is_open)),
            stage_count=len(stages.table),
            stages=stages.table,
            starts=_small(stages.starts),
            keys=self._keys,
            undisturbed=stages.undisturbed,
        )


def _small(numbers: Ints) -> Indices:
    return numbers.astype(np.int32)
