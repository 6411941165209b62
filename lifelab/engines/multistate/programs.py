"""A rule as the numbers that the kernels for many states read, so that a new rule needs no compiling."""

from functools import lru_cache

import numpy as np

from lifelab.core.arrays import Indices
from lifelab.core.cells.board import StateSet
from lifelab.core.rules.counting import Counting
from lifelab.core.rules.decision_tree import DecisionTree
from lifelab.core.rules.neighbourhoods import MOORE, Neighbourhood
from lifelab.core.rules.rule import Lookup, Rule
from lifelab.core.rules.super_states import lookup_for
from lifelab.core.rules.transition_list import TransitionList
from lifelab.engines.kernels import decision_step as layout
from lifelab.engines.kernels.vectors.chunks import CHUNK
from lifelab.engines.multistate.edges import Edge, edges_of


def window_margin(reach: int) -> int:
    """The cells to either side of a tile in the window: whole chunks, and more than the reach, as the sums need."""
    return (reach // CHUNK + 1) * CHUNK


def window_stride(side: int, reach: int) -> int:
    """The cells in a row of the window."""
    return side + 2 * window_margin(reach)


def program_for(rule: Rule, states: StateSet, generation: int, side: int, is_corner_odd: bool) -> Indices:
    """The program that steps tiles of that side from that generation. A triangular grid needs their corners' parity."""
    stride = window_stride(side, rule.reach)
    if counting := rule.counting(generation):
        program = _counting_program(counting, stride, side + 2 * rule.reach + 2, is_corner_odd)
    else:
        lookup = lookup_for(rule, states, generation)
        assert lookup
        is_life_in_colours = rule.is_life and not states.marks
        program = lookup_program(lookup, stride, layout.LOOK_UP_BIRTHS if is_life_in_colours else layout.LOOK_UP)
    if rule.alternates:
        program = program.copy()
        program[layout.ALTERNATES] = 1
    return program


def _head(entries: dict[int, int]) -> list[int]:
    return [entries.get(place, 0) for place in range(layout.HEAD)]


@lru_cache(maxsize=8)
def lookup_program(lookup: Lookup, stride: int, tree_method: int = layout.LOOK_UP) -> Indices:
    if isinstance(lookup, TransitionList):
        return _list_program(lookup, stride)
    return _tree_program(lookup, stride, tree_method)


def _tree_program(tree: DecisionTree, stride: int, method: int) -> Indices:
    """The kernels ask about five cells or nine, so a tree with fewer first asks idle questions."""
    count = layout.FEW_TREE_CELLS if len(tree.cells) <= layout.FEW_TREE_CELLS else layout.ALL_TREE_CELLS
    states = tree.state_count
    idle = np.arange(len(tree.nodes) - 1, len(tree.nodes) - 1 + count - len(tree.cells), dtype=np.int32)
    nodes = np.concatenate([tree.nodes, np.repeat(idle[:, None], states, axis=1)])
    start = layout.HEAD + 1 + count
    program = nodes.copy()
    # From the root down, the number of a node is replaced by its place in the program. The last level has states.
    rows = np.array([len(nodes) - 1])
    for _ in range(count - 1):
        program[rows] = start + nodes[rows] * states
        rows = np.unique(nodes[rows])
    head = _head({layout.METHOD: method, layout.REACH: 1, layout.CELLS: count})
    places = [0] * len(idle) + [dy * stride + dx for dx, dy in tree.cells]
    return np.concatenate([[*head, start + (len(nodes) - 1) * states, *places], program.ravel()], dtype=np.int32)


def _list_program(transitions: TransitionList, stride: int) -> Indices:
    head = {
        layout.METHOD: layout.MATCH,
        layout.REACH: 1,
        layout.STATES: transitions.state_count,
        layout.CELLS: len(transitions.cells),
        layout.WORDS: transitions.accepts.shape[2],
        layout.PERMUTES: int(transitions.permutes),
    }
    places = [dy * stride + dx for dx, dy in transitions.cells]
    accepts = transitions.accepts.view(np.int32).ravel()
    return np.concatenate([_head(head), places, accepts, transitions.results], dtype=np.int32)


def _counting_method(neighbourhood: Neighbourhood) -> int:
    if neighbourhood == MOORE:
        return layout.COUNT_NINE
    if neighbourhood.code == MOORE.code and neighbourhood.reach <= layout.MAX_SLIDING_REACH:
        return layout.SLIDE_SQUARE
    return layout.SUM_EDGES


def _counting_program(counting: Counting, stride: int, rows: int, is_corner_odd: bool) -> Indices:
    neighbourhood = counting.neighbourhood
    head = {
        layout.METHOD: _counting_method(neighbourhood),
        layout.REACH: neighbourhood.reach,
        layout.STATES: counting.state_count,
        layout.BIRTHS: len(counting.births),
        layout.SURVIVALS: len(counting.survivals),
    }
    body = [each for least, most in (*counting.births, *counting.survivals) for each in (least, most - least)]
    if head[layout.METHOD] != layout.SUM_EDGES:
        return np.array([*_head(head), *body], np.int32)
    shapes = [edges_of(neighbourhood, is_flipped=False)]
    if neighbourhood.is_triangular:
        shapes.insert(0 if is_corner_odd else 1, edges_of(neighbourhood, is_flipped=True))
    slants = sorted({edge.slant for edges in shapes for edge in edges})
    head[layout.SLANTS] = len(slants)
    head[layout.EDGES] = sum(map(len, shapes))
    body += slants
    if neighbourhood.state_weights:
        head[layout.STATE_WEIGHTS] = layout.HEAD + len(body)
        body += neighbourhood.state_weights
    for entry, edges in zip((layout.SHAPE, layout.ODD_SHAPE), shapes, strict=False):
        head[entry] = layout.HEAD + len(body)
        body += _shape_numbers(edges, slants, stride, rows)
    return np.array([*_head(head), *body], np.int32)


def _shape_numbers(edges: list[Edge], slants: list[int], stride: int, rows: int) -> list[int]:
    """Each edge is the difference of two entries in the table of its slant: at its end, and just before its start."""
    plain: list[int] = []
    weighted: list[int] = []
    for dx, dy, slant, length, weight in edges:
        start = (slants.index(slant) * rows + dy) * stride + dx
        before, end = start - (stride + slant), start + (length - 1) * (stride + slant)
        if abs(weight) == 1:
            plain += [end, before] if weight > 0 else [before, end]
        else:
            weighted += [end, before, weight]
    # The kernel starts its counts from a plain edge, so there must be one, though it add nothing.
    plain = plain or [0, 0]
    return [len(plain) // 2, len(weighted) // 3, *plain, *weighted]
