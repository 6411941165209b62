"""Fitting the templates of known steps to other objects, forwards from a start or backwards from a product.

A step's template is the cells that take part in it. Where another object has the same cells there, the same gliders
may change it in the same way, and a replay tells whether they do. Each template has an anchor, which is one of its
live cells. The index goes by the 3 × 3 cells round the anchor, and a test of the 8 × 8 round it sifts out the rest.
"""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import called, inlined, kernel, lowest_bit, without_lowest_bit
from lifelab.engines.kernels.steps.bitboards import (
    CORNER_SIDE,
    BitBoard,
    cleared,
    corner_bits,
    grown,
    is_empty,
    load_board,
    occupied_rows,
    on_rim,
    population,
    row_of,
    shifted,
    stepped,
    store_board,
    with_cell,
)
from lifelab.engines.kernels.steps.finds import Finds, keep_step
from lifelab.engines.kernels.steps.layout import MAX_GLIDERS, UNKNOWN_COST
from lifelab.engines.kernels.steps.replay import StepRecord, Steps, fill_in, has_made, make_clean, run_core
from lifelab.engines.kernels.steps.shapes import (
    ORIENTATION_COUNT,
    Known,
    cost_in,
    cost_to_beat,
    first_cell,
    key_of,
    oriented,
)
from lifelab.engines.kernels.support.arguments import Int64Array, UInt32Array2D, array_type

BUCKET_COUNT = 512
# The bucket of a step that has no template, as when it starts from nothing.
NO_BUCKET = BUCKET_COUNT
# The x and y of the anchor within its 8 × 8 window.
_ANCHOR_PLACE = 3
# An anchor is at most this far from the cells that change.
_MAX_ANCHOR_DISTANCE_CELLS = 3
# A template that is fitted may take this many gliders more than it had, to clear its debris from another side.
_MAX_EXTRA_CLEANERS = 1

ANCHOR = np.dtype(
    [
        # The cells of the window that matter, and those of them that are alive.
        ("mask", np.int64),
        ("cells", np.int64),
        ("step", np.int32),
        ("bucket", np.int16),
        ("x", np.int8),
        ("y", np.int8),
    ]
)
Anchors = Annotated[AnyArray, array_type(ANCHOR)]


class Templates(NamedTuple):
    steps: Steps
    # In order of their buckets, with where each bucket starts.
    anchors: Anchors
    bucket_starts: Int64Array
    is_backward: bool
    # Whether all neighbours of the active cells must be as in the example. That misses a few fits, and is much quicker.
    is_strict: bool


class Demand(NamedTuple):
    """Which of the steps that fit are of use."""

    known: Known
    # If so, a step forwards must make its product cheaper, and a step backwards must have a start that can be made.
    needs_gain: bool
    # The most that a whole recipe may cost.
    max_total: int


@inlined
def _window_at(board: BitBoard, x: int, y: int) -> int:
    return int(corner_bits(shifted(board, _ANCHOR_PLACE - x, _ANCHOR_PLACE - y)))


@inlined
def _bucket_of(window: int) -> int:
    square = window >> (_ANCHOR_PLACE - 1) * (CORNER_SIDE + 1)
    return square & 7 | (square >> CORNER_SIDE & 7) << 3 | (square >> 2 * CORNER_SIDE & 7) << 6


@inlined
def _cells_that_matter(step: StepRecord, is_strict: bool) -> BitBoard:
    active = load_board(step.active)
    if is_strict:
        return grown(active)
    return active | grown(load_board(step.start) ^ load_board(step.product))


@kernel
def anchors_of(steps: Steps, is_backward: bool, is_strict: bool) -> AnyArray:
    anchors = np.zeros(len(steps), ANCHOR)
    for index in range(len(steps)):
        step, anchor = steps[index], anchors[index]
        start, product = load_board(step.start), load_board(step.product)
        given = product if is_backward else start
        near = start ^ product
        for _ in range(_MAX_ANCHOR_DISTANCE_CELLS):
            if is_empty(near & given):
                near = grown(near)
        anchor.step = index
        anchor.bucket = NO_BUCKET
        if is_empty(start) or is_empty(near & given):
            continue
        x, y = first_cell(near & given)
        mask = _cells_that_matter(step, is_strict) | grown(with_cell(cleared(given), x, y))
        anchor.x = x
        anchor.y = y
        anchor.mask = _window_at(mask, x, y)
        anchor.cells = _window_at(mask & given, x, y)
        anchor.bucket = _bucket_of(anchor.cells)
    return anchors


@inlined
def _allowance(demand: Demand, is_backward: bool, other: BitBoard, key: int) -> int:
    """The most that a step to or from the other object may cost, together with its own object's cost."""
    cost = cost_to_beat(demand.known, other, key)
    if not cost:
        return 0
    if not demand.needs_gain:
        return demand.max_total
    return demand.max_total - cost if is_backward else min(demand.max_total, cost - 1)


@called
def _fit(templates: Templates, example: StepRecord, given: BitBoard, spent: int, demand: Demand, finds: Finds) -> None:
    """Try a template on an object that has been moved into its place. `spent` is the object's own cost."""
    start, product = load_board(example.start), load_board(example.product)
    differences = given ^ (product if templates.is_backward else start)
    if not is_empty(differences & _cells_that_matter(example, templates.is_strict)):
        return
    other = given ^ start ^ product
    if is_empty(other) or not is_empty((other ^ stepped(other)) | on_rim(other | given)):
        return
    key = key_of(other)
    allowance = min(
        _allowance(demand, templates.is_backward, other, key), cost_in(finds.reached, key, UNKNOWN_COST) - 1
    )
    if spent + example.cost > allowance:
        return
    finds.steps[finds.tally.steps] = example
    step = finds.steps[finds.tally.steps]
    store_board(step.start, other if templates.is_backward else given)
    store_board(step.product, given if templates.is_backward else other)
    run = run_core(step)
    finds.tally.trials += 1
    if not has_made(run, load_board(step.product)):
        return
    max_cost = min(allowance - spent, example.cost + _MAX_EXTRA_CLEANERS, MAX_GLIDERS)
    if make_clean(step, run, max_cost, demand.needs_gain) and fill_in(step, run):
        keep_step(finds, key, spent + step.cost)


@called
def _fit_at(templates: Templates, shape: BitBoard, x: int, y: int, spent: int, demand: Demand, finds: Finds) -> None:
    """Try the templates whose anchors can lie on one cell of a shape."""
    window = _window_at(shape, x, y)
    bucket = _bucket_of(window)
    for index in range(templates.bucket_starts[bucket], templates.bucket_starts[bucket + 1]):
        anchor = templates.anchors[index]
        if window & anchor.mask == anchor.cells:
            given = shifted(shape, anchor.x - x, anchor.y - y)
            if population(given) == population(shape):
                _fit(templates, templates.steps[anchor.step], given, spent, demand, finds)


@kernel
def fit_templates(
    templates: Templates, objects: UInt32Array2D, costs: Int64Array, demand: Demand, finds: Finds
) -> None:
    """Find the steps from each of some objects, or to each. An object's cost is added to that of its steps."""
    for index in range(len(objects)):
        for orientation in range(ORIENTATION_COUNT):
            shape = oriented(load_board(objects[index]), orientation)
            rows = occupied_rows(shape)
            while rows:
                y = lowest_bit(rows)
                rows = without_lowest_bit(rows)
                bits = row_of(shape, y)
                while bits:
                    _fit_at(templates, shape, lowest_bit(bits), y, costs[index], demand, finds)
                    bits = without_lowest_bit(bits)
