"""The tables and arrays that `catalyst_kernels` works with."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from lifelab.analysis.objects.shape import array_of
from lifelab.core import Ints, Mask
from lifelab.engines.kernels import catalyst_kernels as kernels
from lifelab.searches.catalysts.window import CatalystWindow

# The kernel has the cells of a row from the right.
_WEIGHTS = (1 << np.arange(9)).reshape(3, 3)[::-1]


def _words(cells: Mask) -> Ints:
    """Each row as a number, the leftmost cell lowest."""
    return (cells.astype(np.int64) << np.arange(cells.shape[-1])).sum(axis=-1)


def _grown(cells: Mask) -> Mask:
    return ndimage.maximum_filter(cells, 3, mode="constant")


class CatalystTables:
    """What all threads share. `shapes` have an empty rim.

    `comeback` is the cells that must appear again, if any must.
    """

    def __init__(
        self, shapes: Sequence[Mask], window: CatalystWindow, last_contact: int, comeback: Ints | None
    ) -> None:
        rule, start = window.terrain.rule, window.start
        table = np.frombuffer(rule.step_table(0), np.uint8).reshape((2,) * 9)
        table = table.transpose(2, 1, 0, 5, 4, 3, 8, 7, 6).ravel()
        rows, entries = np.zeros((len(shapes), kernels.SHAPE_SIZE), np.int64), list[Ints]()
        numbers: dict[int, int] = {}
        self.barred = np.zeros((len(shapes), kernels.HEIGHT), np.int64)
        for number, cells in enumerate(shapes):
            height, width = cells.shape
            rows[number, :2] = width, height
            rows[number, kernels.CELLS :][:height], rows[number, kernels.AROUND :][:height] = (
                _words(cells),
                _words(_grown(cells)),
            )
            masks = ndimage.correlate(cells.astype(int), _WEIGHTS, mode="constant")
            places = np.argwhere(masks).tolist()
            entries.append(np.array([(numbers.setdefault(int(masks[y, x]), len(numbers)), x, y) for y, x in places]))
            is_barred = np.ones(start.shape, bool)
            windows = np.lib.stride_tricks.sliding_window_view(window.barred, cells.shape)
            is_barred[: len(windows), : windows.shape[1]] = (windows & cells).any(axis=(2, 3))
            self.barred[number] = _words(is_barred)
        around, own = np.arange(512)[:, None], np.array(list(numbers))
        changes = (around & own != 0) | (table[around | own] != table[around] | table[own])
        differing = np.packbits(np.pad(changes, ((0, 0), (0, -len(own) % 64))), axis=1, bitorder="little").view("<i8")
        self.settings = np.zeros(kernels.SETTINGS_SIZE, np.int64)
        self.settings[kernels.LAST_CONTACT] = last_contact
        self.settings[kernels.IS_LIFE] = rule.is_life
        self.settings[kernels.WANTS_COMEBACK] = comeback is not None
        self.settings[kernels.HAS_OBSTACLES] = window.closed.any() or window.deadly.any()
        sought = np.argwhere(start)[:, ::-1] if comeback is None else comeback
        self.start, pattern = _words(start), np.pad(array_of(sought), 1).astype(bool)
        # For each orientation of what must come back: rows of x, y and state.
        self.wanted = np.array([_cells_and_neighbours(way.of_array(pattern)) for way in rule.orientations])
        self.mask_count = 64 * differing.shape[1]
        # The kernel reads one row past the window.
        closed = np.append(_words(window.closed), 0)
        self.shared = (
            self.settings, table.astype(np.int64), rows, differing.astype(np.int64),
            np.cumsum([0, *map(len, entries)]), np.concatenate(entries),
            self.wanted, closed, _words(window.deadly), window.joins,
        )  # fmt: skip


def _cells_and_neighbours(cells: Mask) -> list[tuple[int, int, int]]:
    return [
        (x, y, state)
        for state, part in ((1, cells), (0, _grown(cells) & ~cells))
        for y, x in np.argwhere(part).tolist()
    ]


class CatalystTrials:
    """For one thread. `places` is the number of those at which a first catalyst is touched."""

    def __init__(self, tables: CatalystTables) -> None:
        depths, (shapes, height) = kernels.MAX_DEPTH + 1, tables.barred.shape
        length = int(tables.settings[kernels.LAST_CONTACT]) + kernels.COMEBACK + 1
        boards, tried = (
            np.zeros((depths, length, kernels.BOARD), np.int64),
            np.zeros((depths + 1, shapes, height), np.int64),
        )
        boards[0, 0, kernels.PAD : -kernels.PAD], tried[0] = tables.start, tables.barred
        masks = tables.mask_count
        placed, statuses, overlays, scratch, maps, handled, listed, places = (
            np.zeros(size, np.int64)
            for size in (
                (kernels.MAX_DEPTH, kernels.PLACED_SIZE), (depths, length, kernels.MAX_DEPTH), (depths, height),
                2 * kernels.BOARD + 8 + 4 * depths, kernels.TALL * masks, height * masks,
                (shapes, height), (depths, shapes * height * 64),
            )
        )  # fmt: skip
        working = placed, boards, statuses, overlays, scratch, maps, tried, handled, listed, places
        self._arrays = *tables.shared, *working
        self.places = kernels.try_catalysts(*self._arrays, 0, np.zeros(0, np.int64), np.zeros((0, 1, 1), np.int64))

    def run(self, count: int, firsts: Ints, most: int) -> Ints:
        """Up to `most` sets that work, as rows of the kernel's `placed`."""
        results = np.empty((most, count, kernels.PLACED_SIZE), np.int64)
        return results[: kernels.try_catalysts(*self._arrays, count, firsts, results)].copy()
