"""Bringing many objects and steps at once into the form that the other kernels take."""

import numpy as np

from lifelab.core import AnyArray, Ints, Mask
from lifelab.engines.kernels.intrinsics import inlined, kernel, lowest_bit, without_lowest_bit
from lifelab.engines.kernels.steps.bitboards import grown, is_empty, load_board, narrowed, stepped, store_board, widened
from lifelab.engines.kernels.steps.layout import SIDE
from lifelab.engines.kernels.steps.replay import Steps, fill_in, replay, run_core
from lifelab.engines.kernels.steps.shapes import CostTable, key_of, set_cost
from lifelab.engines.kernels.support.arguments import Int64Array, UInt8Array, UInt32Array2D

# An apgcode spells strips of this many rows, and its `y` stands for at least this many empty columns.
_STRIP_ROWS = 5
_SHORTEST_COUNTED_GAP = 4


@kernel
def complete_steps(steps: Steps) -> Mask:
    """Fill in steps that have only a start and gliders. Gives which turn one still life into another on a board."""
    is_valid = np.zeros(len(steps), np.bool_)
    for index in range(len(steps)):
        step = steps[index]
        start = widened(load_board(step.start))
        run = replay(start, step.gliders, step.cost)
        product = narrowed(run.ash)
        is_still = is_empty((start ^ stepped(start)) | (run.ash ^ widened(stepped(product))))
        if run.is_settled and is_still and not is_empty(product):
            store_board(step.product, product)
            is_valid[index] = fill_in(step, run_core(step))
    return is_valid


@kernel
def template_keys(steps: Steps) -> Ints:
    """A number for each step that is the same for those with one template, wherever it lies."""
    keys = np.zeros(len(steps), np.int64)
    for index in range(len(steps)):
        step = steps[index]
        start = load_board(step.start)
        changed = start ^ load_board(step.product)
        active = load_board(step.active) & grown(grown(grown(changed)))
        keys[index] = key_of(changed) + 3 * key_of(active) + 5 * key_of(start & grown(active)) + step.cost
    return keys


@inlined
def _draw_column(rows: AnyArray, x: int, top: int, bits: int) -> None:
    while bits:
        y = top + lowest_bit(bits)
        bits = without_lowest_bit(bits)
        if max(x, y) < SIDE:
            rows[y] |= 1 << x
        else:
            rows[SIDE - 1] = 1


@kernel
def spell_boards(text: UInt8Array, boards: UInt32Array2D) -> None:
    """Draw the bodies of apgcodes, each followed by a newline, at the top left. One too large gets a last row."""
    index = x = top = 0
    is_gap_length = False
    for letter in text:
        digit = letter - ord("0") if letter <= ord("9") else letter - ord("a") + 10
        if letter == ord("\n"):
            index += 1
            x = top = 0
        elif is_gap_length:
            x += _SHORTEST_COUNTED_GAP + digit
        elif letter == ord("z"):
            x = 0
            top += _STRIP_ROWS
        elif letter in (ord("w"), ord("x")):
            x += 2 + letter - ord("w")
        elif letter != ord("y"):
            _draw_column(boards[index], x, top, digit)
            x += 1
        is_gap_length = letter == ord("y") and not is_gap_length


@kernel
def keys_of(objects: UInt32Array2D) -> Ints:
    keys = np.zeros(len(objects), np.int64)
    for index in range(len(objects)):
        keys[index] = key_of(load_board(objects[index]))
    return keys


@kernel
def set_costs(table: CostTable, keys: Int64Array, costs: Int64Array) -> None:
    for index in range(len(keys)):
        set_cost(table, keys[index], costs[index])
