"""The Python half of `catalyst_kernels`: its tables, and the arrays that it works in."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from lifelab.analysis.objects.shape import array_of
from lifelab.core import Ints, Mask, Progress, Rule
from lifelab.engines.kernels import catalyst_kernels as kernels
from lifelab.engines.kernels.catalyst_kernels import HEIGHT, MAX_DEPTH, WORD_BITS, Proposals, Scratch, Tables
from lifelab.searches.catalysts.window import CatalystWindow

# The bit of each cell in the kernel's neighbourhoods: the top row is highest, and in a row the right cell.
_NEIGHBOURHOOD_BITS = (1 << np.arange(9)).reshape(3, 3)[::-1]
# The kernel returns after this many trials, some hundredths of a second, so that it can be cancelled.
# Each return may wait for the interpreter while another thread holds it, so it should be no sooner.
_QUICK_TRIALS_PER_CALL = 150_000
# A trial takes far longer under any rule but Life's, and where edges are joined.
_SLOW_TRIALS_PER_CALL = 1000


def tables_for(shapes: Sequence[Mask], window: CatalystWindow, last_contact: int, comeback: Ints | None) -> Tables:
    """The `shapes` have an empty rim. `comeback` is the cells that must appear again, if any must."""
    rule = window.terrain.rule
    next_states = _next_states(rule)
    masks, entries = _masks_and_entries(shapes)
    touching = _touching(next_states, masks)
    joins = window.joins
    return Tables(
        last_contact=last_contact,
        is_life=rule.is_life,
        wants_comeback=comeback is not None,
        has_obstacles=bool(window.closed.any() or window.deadly.any()),
        shape_count=len(shapes),
        tallest=max(map(len, shapes)),
        mask_count=len(masks),
        mask_words=touching.shape[1],
        join_count=len(joins),
        rule=next_states,
        shapes=np.array([_shape_row(shape) for shape in shapes]),
        touching=touching,
        entries=np.concatenate(entries),
        entry_starts=np.cumsum([0, *map(len, entries)]),
        wanted=np.zeros((0, 0, 0), np.int64) if comeback is None else _wanted(comeback, rule),
        # The kernel reads one row past the window.
        closed=np.append(_words(window.closed), 0),
        deadly=_words(window.deadly),
        joins=joins,
    )


def barred_corners(shapes: Sequence[Mask], window: CatalystWindow) -> Ints:
    """For each shape, the rows of the corners at which it would have a barred cell, or stick out of the window."""
    corners = []
    for shape in shapes:
        boxes = np.lib.stride_tricks.sliding_window_view(window.barred, shape.shape)
        height, width = boxes.shape[:2]
        is_barred = np.ones(window.barred.shape, bool)
        is_barred[:height, :width] = (boxes & shape).any(axis=(2, 3))
        corners.append(_words(is_barred))
    return np.array(corners)


def _words(cells: Mask) -> Ints:
    """Each row as a number, the leftmost cell lowest."""
    return (cells.astype(np.int64) << np.arange(cells.shape[-1])).sum(axis=-1)


def _grown(cells: Mask) -> Mask:
    return ndimage.maximum_filter(cells, 3, mode="constant")


def _next_states(rule: Rule) -> Ints:
    """The rule's step table, with the cells of each row of a neighbourhood in the kernel's order."""
    table = np.frombuffer(rule.step_table(0), np.uint8).reshape((2,) * 9)
    return table.transpose(2, 1, 0, 5, 4, 3, 8, 7, 6).ravel().astype(np.int64)


def _shape_row(shape: Mask) -> Ints:
    height, width = shape.shape
    row = np.zeros(kernels.SHAPE_SIZE, np.int64)
    row[kernels.SHAPE_WIDTH] = width
    row[kernels.SHAPE_HEIGHT] = height
    row[kernels.CELLS : kernels.CELLS + height] = _words(shape)
    row[kernels.AROUND : kernels.AROUND + height] = _words(_grown(shape))
    return row


def _masks_and_entries(shapes: Sequence[Mask]) -> tuple[Ints, list[Ints]]:
    """All the masks that the shapes have, and each shape's rows of `Tables.entries`."""
    numbers: dict[int, int] = {}
    entries = []
    for shape in shapes:
        masks = ndimage.correlate(shape.astype(int), _NEIGHBOURHOOD_BITS, mode="constant")
        rows = [(numbers.setdefault(int(masks[y, x]), len(numbers)), x, y) for y, x in np.argwhere(masks).tolist()]
        entries.append(np.array(rows))
    return np.array(list(numbers)), entries


def _touching(next_states: Ints, masks: Ints) -> Ints:
    neighbourhoods = np.arange(len(next_states))[:, None]
    overlap = (neighbourhoods & masks) != 0
    interact = next_states[neighbourhoods | masks] != (next_states[neighbourhoods] | next_states[masks])
    in_whole_words = np.pad(overlap | interact, ((0, 0), (0, -len(masks) % WORD_BITS)))
    return np.packbits(in_whole_words, axis=1, bitorder="little").view("<i8").astype(np.int64)


def _wanted(cells: Ints, rule: Rule) -> Ints:
    upright = np.pad(array_of(cells), 1).astype(bool)
    wanted = []
    for orientation in rule.orientations:
        alive = orientation.of_array(upright)
        # The live cells come first, since they rule out most places.
        rows = [(x, y, 1) for y, x in np.argwhere(alive).tolist()]
        rows += [(x, y, 0) for y, x in np.argwhere(_grown(alive) & ~alive).tolist()]
        wanted.append(rows)
    return np.array(wanted)


def _empty_scratch(tables: Tables) -> Scratch:
    # A run has from no catalyst to MAX_DEPTH.
    depths = MAX_DEPTH + 1
    generations = tables.last_contact + kernels.COMEBACK_GENERATIONS + 1
    places = tables.shape_count * HEIGHT * WORD_BITS
    return Scratch(
        places_per_depth=places,
        generations_per_depth=generations,
        cursor=kernels.Cursor(),
        levels=np.zeros(MAX_DEPTH, kernels.Level),
        places=np.zeros((MAX_DEPTH, places), kernels.Place),
        placed=np.zeros(MAX_DEPTH, kernels.Place),
        boards=np.zeros((depths, generations, kernels.BOARD_ROWS), np.int64),
        statuses=np.zeros((depths, generations, MAX_DEPTH), np.int64),
        overlays=np.zeros((depths, HEIGHT), np.int64),
        tried=np.zeros((depths, tables.shape_count, HEIGHT), np.int64),
        spare_boards=np.zeros((2, kernels.BOARD_ROWS), np.int64),
        handled=np.zeros((HEIGHT, WORD_BITS, tables.mask_words), np.int64),
        maps=np.zeros((tables.mask_count, kernels.MAP_ROWS), np.int64),
        touched=np.zeros(kernels.VECTOR_ROWS, np.int64),
        listed=np.zeros((tables.shape_count, HEIGHT), np.int64),
    )


class CatalystTrials:
    """For one thread. `place_count` is the number of places at which the reaction touches a first catalyst."""

    def __init__(self, tables: Tables, start: Mask, barred: Ints) -> None:
        self._tables = tables
        self._scratch = _empty_scratch(tables)
        self._scratch.boards[0, 0, kernels.VECTOR_ROWS : -kernels.VECTOR_ROWS] = _words(start)
        self._scratch.tried[0] = barred
        is_quick = tables.is_life and not tables.join_count
        self._trials_per_call = _QUICK_TRIALS_PER_CALL if is_quick else _SLOW_TRIALS_PER_CALL
        self.place_count = kernels.list_first_places(tables, self._scratch)

    def propose(self, set_size: int, first_places: range, limit: int, progress: Progress) -> Proposals:
        """Up to `limit` sets that work in the window, and whose first catalyst is at one of those places."""
        proposals = Proposals(
            places=np.empty((limit, set_size), kernels.Place),
            recovered=np.empty((limit, set_size), np.int64),
            back_at=np.empty(limit, np.int64),
        )
        kernels.start_sets(self._tables, self._scratch, first_places.start, first_places.stop)
        while not kernels.try_sets(self._tables, self._scratch, proposals, self._trials_per_call):
            progress.check()
        found = self._scratch.cursor.found
        return Proposals(*(array[:found] for array in proposals))
