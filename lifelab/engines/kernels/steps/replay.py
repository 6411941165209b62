"""Running a step in full on a large board, and finding the gliders that clear its debris away.

Each glider is put on the board as it comes in over the edge. So a step that works here works from any distance.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from lifelab.core import AnyArray, Ints
from lifelab.engines.kernels.intrinsics import called, inlined, lowest_bit, without_lowest_bit
from lifelab.engines.kernels.steps.bitboards import (
    LARGE_SIDE,
    MARGIN_CELLS,
    BitBoard,
    cleared,
    grown,
    is_empty,
    load_board,
    narrowed,
    occupied_rows,
    on_rim,
    population,
    row_of,
    shifted,
    stepped,
    store_board,
    widened,
    with_cell,
)
from lifelab.engines.kernels.steps.layout import (
    AGE,
    GLIDER_CELLS,
    GLIDER_PERIOD,
    GLIDER_PHASES,
    HEADING_X,
    HEADING_Y,
    STEP,
    X,
    Y,
)
from lifelab.engines.kernels.steps.shapes import key_of, way_to_middle
from lifelab.engines.kernels.support.arguments import array_type

Steps = Annotated[AnyArray, array_type(STEP)]
# One row of those.
StepRecord = Any

NEVER = 1 << 30
# A glider is put on the board once its middle is this far from the edges behind it.
_ENTRY_CELLS = 3
# A step must have settled this long after its last glider came on the board.
_MAX_SETTLING_GENERATIONS = 480
# A glider must clear debris within this long.
_MAX_SHOT_GENERATIONS = 96
# A glider that clears debris arrives this long after all is quiet, to meet no sparks. It is even, for blinkers.
_SHOT_DELAY_GENERATIONS = 32
# One glider seldom clears more than this.
_DEBRIS_CELLS_PER_GLIDER = 9
# A cell's lane is x - y, and its depth x + y, with both axes turned along the glider's heading.
_LANE_COUNT = 2 * LARGE_SIDE
# A glider can touch cells from this many lanes below its middle to so many above, but none that is this much deeper.
_LANES_BELOW = 6
_LANES_ABOVE = 5
_CLEAR_DEPTH = 7


class Run(NamedTuple):
    """What gliders do to a start. The boards are large."""

    # Whether it came to a period of 1 or 2 without reaching the edge.
    is_settled: bool
    ash: BitBoard
    # The cells that ever differed from the start.
    active: BitBoard
    # The generation of the ash, and about that at which the start first lost a cell.
    end: int
    touched: int


class _Shot(NamedTuple):
    """A glider on a large board, with the ash that it leaves so many generations later."""

    glider: tuple[int, int, int, int, int]
    ash: BitBoard
    generations: int


@inlined
def _with_glider(board: BitBoard, glider: tuple[int, int, int, int, int]) -> BitBoard:
    heading_x, heading_y, x, y, age = glider
    laps, phase = divmod(age, GLIDER_PERIOD)
    for cell in range(GLIDER_CELLS):
        dx = heading_x * (GLIDER_PHASES[phase, cell, 0] + laps)
        dy = heading_y * (GLIDER_PHASES[phase, cell, 1] + laps)
        board = with_cell(board, x + dx, y + dy)
    return board


@inlined
def _cells_behind(heading: int, place: int) -> int:
    """How far a glider at that x or y of a small board is from the large board's edge behind it."""
    return place + MARGIN_CELLS if heading > 0 else LARGE_SIDE - 1 - MARGIN_CELLS - place


@inlined
def _entry(gliders: Ints, index: int) -> int:
    """The generation at which a glider comes on the board."""
    across = _cells_behind(gliders[index, HEADING_X], gliders[index, X])
    down = _cells_behind(gliders[index, HEADING_Y], gliders[index, Y])
    return int(GLIDER_PERIOD * (_ENTRY_CELLS - min(across, down)) - gliders[index, AGE])


@called
def next_entry(gliders: Ints, count: int, after: int) -> int:
    """The first later generation at which one of the first `count` gliders comes on the board; else NEVER."""
    soonest = NEVER
    for index in range(count):
        entry = _entry(gliders, index)
        if after < entry < soonest:
            soonest = entry
    return soonest


@called
def with_entering(board: BitBoard, gliders: Ints, count: int, generation: int) -> BitBoard:
    """The large board with the gliders that come on it at that generation."""
    for index in range(count):
        if _entry(gliders, index) == generation:
            heading_x, heading_y = int(gliders[index, HEADING_X]), int(gliders[index, HEADING_Y])
            x, y = gliders[index, X] + MARGIN_CELLS, gliders[index, Y] + MARGIN_CELLS
            board = _with_glider(board, (heading_x, heading_y, x, y, gliders[index, AGE] + generation))
    return board


@called
def replay(start: BitBoard, gliders: Ints, count: int) -> Run:
    """Send the first `count` gliders, which are at least one, at a large board."""
    board = previous = start
    active = cleared(start)
    generation = due = next_entry(gliders, count, -NEVER)
    touched = last = NEVER
    while generation < last:
        if generation == due:
            board = with_entering(board, gliders, count, generation)
            due = next_entry(gliders, count, generation)
            last = generation + _MAX_SETTLING_GENERATIONS if due == NEVER else NEVER
        following = stepped(board)
        generation += 1
        active |= following ^ start
        if not generation % GLIDER_PERIOD:
            if touched == NEVER and not is_empty(active & start):
                touched = generation - GLIDER_PERIOD
            if not is_empty(on_rim(active)):
                break
            if due == NEVER and is_empty(following ^ previous):
                return Run(True, following, active, generation, touched)
        previous, board = board, following
    return Run(False, board, active, generation, touched)


@called
def _least_depths(cells: BitBoard, heading_x: int, heading_y: int) -> Ints:
    """For each lane of a heading, the depth of the first cell that a glider on it can touch; else NEVER."""
    depths = np.full(2 * _LANE_COUNT + 2 * _LANES_BELOW, NEVER)
    rows = occupied_rows(cells)
    while rows:
        y = lowest_bit(rows)
        rows = without_lowest_bit(rows)
        bits = row_of(cells, y)
        while bits:
            x = lowest_bit(bits)
            bits = without_lowest_bit(bits)
            lane = _LANE_COUNT + heading_x * x - heading_y * y
            for near in range(max(0, lane - _LANES_ABOVE), lane + _LANES_BELOW + 1):
                depths[near] = min(depths[near], heading_x * x + heading_y * y)
    return depths


@called
def _shoot(ash: BitBoard, product: BitBoard, glider: tuple[int, int, int, int, int]) -> _Shot:
    """What a glider leaves. If it harms the product or does not settle, that is given as the ash as it was."""
    board = _with_glider(ash, glider)
    for generations in range(GLIDER_PERIOD, _MAX_SHOT_GENERATIONS, GLIDER_PERIOD):
        halfway = stepped(stepped(board))
        board = stepped(stepped(halfway))
        if not is_empty((product & ~board) | on_rim(board)):
            break
        if is_empty(board ^ halfway):
            return _Shot(glider, board, generations)
    return _Shot(glider, ash, 0)


@called
def _best_shot(ash: BitBoard, product: BitBoard) -> _Shot:
    """The glider that leaves the least debris. If none lessens it, the shot takes 0 generations."""
    best = _Shot((0, 0, 0, 0, 0), ash, 0)
    phases = 1 if is_empty(ash ^ stepped(ash)) else 2
    for heading in range(4):
        heading_x, heading_y = 1 - 2 * (heading & 1), 1 - (heading & 2)
        depths = _least_depths(ash, heading_x, heading_y)
        debris_depths = _least_depths(ash & ~product, heading_x, heading_y)
        for index in range(len(depths)):
            if debris_depths[index] == NEVER:
                continue
            lane = index - _LANE_COUNT
            along_y = (depths[index] - _CLEAR_DEPTH - lane) // 2
            for phase in range(phases):
                glider = (heading_x, heading_y, heading_x * (along_y + lane), heading_y * along_y, -phase)
                shot = _shoot(ash, product, glider)
                if population(shot.ash) < population(best.ash):
                    best = shot
                if is_empty(best.ash ^ product):
                    return best
    return best


@inlined
def gliders_to_clear(debris: BitBoard) -> int:
    """A hopeful guess."""
    return int((population(debris) + _DEBRIS_CELLS_PER_GLIDER - 1) // _DEBRIS_CELLS_PER_GLIDER)


@called
def _leaves_alone(step: StepRecord, product: BitBoard) -> bool:
    run = replay(widened(load_board(step.start)), step.gliders, step.cost)
    return run.is_settled and is_empty(run.ash ^ product)


@called
def _add_cleaners(step: StepRecord, run: Run, product: BitBoard, max_cost: int) -> bool:
    """Follow the core with gliders that leave the product alone, if that can be done within the cost."""
    step.cost = step.core
    ash, generation = run.ash, run.end
    while not is_empty(ash ^ product):
        if step.cost + gliders_to_clear(ash ^ product) > max_cost:
            return False
        shot = _best_shot(ash, product)
        if not shot.generations:
            return False
        generation += _SHOT_DELAY_GENERATIONS
        heading_x, heading_y, x, y, age = shot.glider
        step.gliders[step.cost, HEADING_X] = heading_x
        step.gliders[step.cost, HEADING_Y] = heading_y
        step.gliders[step.cost, X] = x - MARGIN_CELLS
        step.gliders[step.cost, Y] = y - MARGIN_CELLS
        step.gliders[step.cost, AGE] = age - generation
        step.cost += 1
        ash = shot.ash
        generation += shot.generations
    return step.cost == step.core or _leaves_alone(step, product)


@inlined
def run_core(step: StepRecord) -> Run:
    return replay(widened(load_board(step.start)), step.gliders, step.core)


@inlined
def has_made(run: Run, product: BitBoard) -> bool:
    """Whether a run leaves the product of a small board, with nothing touching it."""
    wanted = widened(product)
    return run.is_settled and is_empty((run.ash & grown(wanted)) ^ wanted)


@called
def make_clean(step: StepRecord, run: Run, max_cost: int, may_search: bool) -> bool:
    """Whether a step whose core has made the product leaves nothing else, with its own cleaners or with new ones."""
    product = widened(load_board(step.product))
    if is_empty(run.ash ^ product):
        step.cost = step.core
        return step.cost <= max_cost
    if step.core < step.cost <= max_cost and _leaves_alone(step, product):
        return True
    return may_search and _add_cleaners(step, run, product, max_cost)


@called
def fill_in(step: StepRecord, run: Run) -> bool:
    """Centre a step in space and time, and set its keys and active cells. False if its product then does not fit."""
    start, product = load_board(step.start), load_board(step.product)
    dx, dy = way_to_middle(product if is_empty(start) else start)
    centred_product = shifted(product, dx, dy)
    store_board(step.start, shifted(start, dx, dy))
    store_board(step.product, centred_product)
    store_board(step.active, shifted(narrowed(run.active), dx, dy))
    for index in range(step.cost):
        step.gliders[index, X] += dx
        step.gliders[index, Y] += dy
        step.gliders[index, AGE] += 0 if run.touched == NEVER else run.touched
    step.start_key = key_of(start)
    step.product_key = key_of(product)
    return bool(population(centred_product) == population(product))
