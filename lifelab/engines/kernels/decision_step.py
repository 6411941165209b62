"""Looking cells up in a rule's decision tree or list of transitions, for tiles and for HashLife's leaves."""

from typing import Any

from numba import types
from numba.core import cgutils

from lifelab.engines.kernels.intrinsics import (
    I32,
    Pointer,
    as_bytes,
    called,
    count_bits,
    inlined,
    lowest_bit,
    offset,
    operation,
)
from lifelab.engines.kernels.support.bounds import pointer_type

# A program is a rule as an array of numbers: `multistate.programs` writes it. These are the entries of its head.
METHOD = 0
# The range of the neighbourhood, in cells.
REACH = 1
STATES = 2
# Whether odd and even generations have different programs.
ALTERNATES = 3
# For the methods that look up: the number of cells asked about.
CELLS = 4
# For a list of transitions: the 32-bit words that have a bit for each, and whether neighbours may come in any order.
WORDS = 5
PERMUTES = 6
# For the methods that count: the number of runs of counts for birth and for survival, of tables of sums, and of edges.
BIRTHS = 7
SURVIVALS = 8
SLANTS = 9
EDGES = 10
# Where these parts of the program start; 0 for one that it lacks.
STATE_WEIGHTS = 11
SHAPE = 12
ODD_SHAPE = 13
# The length of the head.
HEAD = 14

# The methods, and what follows the head of their programs.
# A decision tree: the root, the offsets of its cells in the window, and the nodes, which lead to places in the program.
LOOK_UP = 0
# The same, for Life in colours: counts decide who lives, and survivors keep their state.
LOOK_UP_BIRTHS = 1
# A list of transitions: the offsets of its cells, then `TransitionList.accepts`, and then each one's next state.
MATCH = 2
# Counts of the 3 × 3 square: the first count and the length less one of each run of births, and then of survivals.
COUNT_NINE = 3
# Counts of any shape: the same runs, the slant of each table of sums, any weights of the states, and one shape or two.
# A shape has the number of its plain edges and of its weighted ones, and then those edges.
# An edge is an offset to add and one to take, and then any weight.
SUM_EDGES = 4
# Counts of a square whose range is up to MAX_SLIDING_REACH: the same runs.
SLIDE_SQUARE = 5

# The cells in two rows of such a square differ by no more than a signed byte holds.
MAX_SLIDING_REACH = 63
# A tree asks about one of these numbers of cells, so that its loops are unrolled.
FEW_TREE_CELLS = 5
ALL_TREE_CELLS = 9
# Four leaves side by side are this many cells across.
LEAVES_SIDE = 8
_SUBSETS_OF_NEIGHBOURS = 1 << 8


@inlined
def look_up(program: Pointer, cell: Pointer) -> int:
    """A cell's next state."""
    node: int = program[HEAD]
    for index in range(FEW_TREE_CELLS):
        node = program[node + cell[program[HEAD + 1 + index]]]
    if program[CELLS] > FEW_TREE_CELLS:
        for index in range(FEW_TREE_CELLS, ALL_TREE_CELLS):
            node = program[node + cell[program[HEAD + 1 + index]]]
    return node


@operation(pointer_type(types.int32))
def _word_for_each_subset(builder: Any) -> Any:
    return cgutils.alloca_once(builder, I32, size=_SUBSETS_OF_NEIGHBOURS)


@inlined
def _accepting(program: Pointer, place: int, state: int, word: int) -> int:
    """A bit for each of a word's transitions that accepts that state in that place."""
    accepts = offset(program, HEAD + program[CELLS])
    bits: int = accepts[(place * program[STATES] + state) * program[WORDS] + word]
    return bits


@inlined
def _fitting_in_order(program: Pointer, cell: Pointer, word: int, fitting: int) -> int:
    """Those of the `fitting` transitions that accept each neighbour in its own place."""
    for place in range(1, program[CELLS]):
        fitting &= _accepting(program, place, cell[program[HEAD + place]], word)
        if not fitting:
            break
    return fitting


@inlined
def _fitting_in_any_order(program: Pointer, cell: Pointer, word: int, fitting: int) -> int:
    """`filled` has, for each subset of the places, the transitions in which the first neighbours can fill it."""
    count = program[CELLS] - 1
    filled = _word_for_each_subset()
    everything = (1 << count) - 1
    for subset in range(everything + 1):
        filled[subset] = 0
    filled[0] = fitting
    for subset in range(everything):
        if filled[subset]:
            state = cell[program[HEAD + 1 + count_bits(subset)]]
            for place in range(count):
                if not (subset >> place) & 1:
                    filled[subset | 1 << place] |= filled[subset] & _accepting(program, place + 1, state, word)
    return int(filled[everything])


@called
def match(program: Pointer, cell: Pointer) -> int:
    """A cell's next state by the first transition that fits. If none does, it stays."""
    next_states = offset(program, HEAD + program[CELLS] * (1 + program[STATES] * program[WORDS]))
    state = int(cell[0])
    for word in range(program[WORDS]):
        fitting = _accepting(program, 0, state, word)
        if not fitting:
            continue
        if program[PERMUTES]:
            fitting = _fitting_in_any_order(program, cell, word, fitting)
        else:
            fitting = _fitting_in_order(program, cell, word, fitting)
        if fitting:
            return int(next_states[32 * word + lowest_bit(fitting)])
    return state


@inlined
def _next_state(program: Pointer, cell: Pointer, is_list: bool) -> int:
    return match(program, cell) if is_list else look_up(program, cell)


@called
def step_byte_leaves(
    pool: Pointer, quad: Pointer, generations: int, program: Pointer, leaf: Pointer, scratch: Pointer
) -> None:
    """Write to `leaf` the middle of four leaves of 4×4 bytes, up to two generations on."""
    for quadrant in range(4):
        for row in range(4):
            scratch[8 * (quadrant >> 1) + 2 * row + (quadrant & 1)] = pool[8 * quad[quadrant] + row]
    cells = as_bytes(scratch)
    out = as_bytes(leaf)
    is_list = program[METHOD] == MATCH
    if generations == 2:
        between = offset(cells, LEAVES_SIDE * LEAVES_SIDE)
        for y in range(1, 7):
            for x in range(1, 7):
                between[LEAVES_SIDE * y + x] = _next_state(program, offset(cells, LEAVES_SIDE * y + x), is_list)
        cells = between
    for y in range(4):
        for x in range(4):
            cell = offset(cells, LEAVES_SIDE * (y + 2) + x + 2)
            out[4 * y + x] = _next_state(program, cell, is_list) if generations else cell[0]
    leaf[4] = leaf[5] = leaf[6] = leaf[7] = 0
