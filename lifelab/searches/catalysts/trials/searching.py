"""Calling the kernel on a portion of a search, with a look at Cancel between calls."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifelab.core import Ints, Progress, Rule
from lifelab.engines.kernels import catalyst_kernels as kernels
from lifelab.engines.kernels.catalysts import layout
from lifelab.engines.kernels.catalysts.layout import HEIGHT, MAX_DEPTH, Proposals, Scratch, Tables
from lifelab.searches.catalysts.trials.boards import stepping_for, zero_rows

# The kernel returns after this many steps of Life, some hundredths of a second, so that it can be cancelled.
# Each return may wait for the interpreter while another thread holds it, so it should be no sooner.
_QUICK_WORK_PER_CALL = 3_000_000
# A step takes longer under any other rule, and among obstacles.
_SLOW_WORK_PER_CALL = 500_000
_PROPOSALS_PER_BATCH = 1024
# From this size of set on, one place for the first catalyst may hold too much for one portion.
_LEAST_SIZE_DEALT_BY_SECOND = 4
# Into how many parts a pruned search is dealt, by the size of its sets. A part then takes from a moment to a minute.
MAX_PARTS = {1: 1, 2: 1, 3: 32, 4: 256, 5: 2048, 6: 16_384}
_NO_PART = -1


class Portion(NamedTuple):
    """A share of the sets of one size. The places of an early catalyst are dealt out among the parts, like cards."""

    set_size: int
    part: int = 0
    parts: int = 1


def _empty_scratch(generations: int, corner_rows: int) -> Scratch:
    # A run has from no catalyst to MAX_DEPTH.
    depths = MAX_DEPTH + 1
    moments = depths * generations
    return Scratch(
        cursor=np.zeros(1, layout.Cursor),
        levels=np.zeros(depths, layout.Level),
        placed=np.zeros(MAX_DEPTH, layout.Place),
        boards=zero_rows(moments * HEIGHT),
        recoveries=zero_rows(moments * MAX_DEPTH),
        last_whole=zero_rows(moments * MAX_DEPTH),
        planes=zero_rows(depths * layout.PLANES_PER_DEPTH * HEIGHT),
        corners=zero_rows(2 * depths * corner_rows),
        spare_boards=zero_rows(layout.SPARE_BOARDS * HEIGHT),
        padded=zero_rows(layout.PADDED_ROWS),
    )


class Trials:
    """For one thread. Its `tables` may be changed for others with the same shapes and the same horizon."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._scratch = _empty_scratch(
            tables.limits.horizon + 1, tables.stock.shape_count * (tables.stock.stamp_rows + HEIGHT)
        )
        self._cursor = layout.Cursor.from_buffer(self._scratch.cursor.data)

    @property
    def dealt(self) -> int:
        """How many places the last search has dealt out."""
        return self._cursor.dealt

    def count_places(self, start: Ints, set_size: int, progress: Progress) -> int:
        """How many places there are to deal out, for the sets of that size."""
        for _ in self.proposals(start, Portion(set_size, _NO_PART), progress):
            pass
        return self.dealt

    def proposals(self, start: Ints, portion: Portion, progress: Progress) -> Iterator[Proposals]:
        """Batches of the sets that work in the window. `start` is the board of generation 0."""
        cursor = self._cursor
        cursor.set_size, cursor.part, cursor.parts = portion
        cursor.dealt_number = int(portion.set_size >= _LEAST_SIZE_DEALT_BY_SECOND)
        stepping = self.tables.stepping
        is_quick = stepping.is_life and not stepping.has_obstacles
        work = _QUICK_WORK_PER_CALL if is_quick else _SLOW_WORK_PER_CALL
        kernels.start_search(self.tables, self._scratch, start)
        while cursor.depth >= 0:
            batch = Proposals(
                facts=np.empty(_PROPOSALS_PER_BATCH, layout.Proposal),
                places=np.empty((_PROPOSALS_PER_BATCH, portion.set_size), layout.Place),
                recovered=np.empty((_PROPOSALS_PER_BATCH, portion.set_size), np.int64),
            )
            cursor.found = 0
            progress.check()
            while not kernels.try_sets(self.tables, self._scratch, batch, work):
                progress.check()
            if cursor.found:
                yield Proposals(*(array[: cursor.found] for array in batch))

    def traces(self, proposals: Proposals, rows: int) -> Ints:
        """For the batch of single catalysts that has just been proposed: see `trace_recoveries`."""
        traces = np.zeros((len(proposals.facts), self.tables.limits.recovery + 2, rows), np.int64)
        kernels.trace_recoveries(self.tables, self._scratch, proposals, traces)
        return traces


class Stepper:
    """Runs boards of the window on the open plane."""

    def __init__(self, rule: Rule) -> None:
        self._stepping = stepping_for(rule)

    def run(self, start: Ints, generations: int) -> Ints:
        """The boards from a start to that generation, indexed [generation, y]."""
        boards = np.empty((generations + 1, HEIGHT), np.int64)
        boards[0] = start[:HEIGHT]
        kernels.run_boards(self._stepping, boards)
        return boards
