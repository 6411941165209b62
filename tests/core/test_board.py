"""Cells with states, held to a dictionary of each cell's state."""

import operator
from functools import reduce

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.core import ORIENTATIONS, SPECIES, Board, Photo, QuadTree, Rect, StateSet
from tests.strategies import fewer_examples
from tests.support import cell_sets, cells_of

MANY = StateSet(tuple(f"state {number}" for number in range(1, 7)))
orientations = st.sampled_from(ORIENTATIONS)


@st.composite
def state_maps(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return {cell: int(rng.integers(1, 7)) for cell in sorted(draw(cell_sets(reach=10)))}


def board_of(states):
    parts = (QuadTree.from_cells([cell for cell in states if states[cell] == state]) for state in range(1, 7))
    return reduce(operator.or_, (Board.painted(cells, MANY, state) for state, cells in enumerate(parts, 1)))


def states_of(board):
    return {cell: state for state in range(1, 7) for cell in cells_of(board.cells_in(state))}


@fewer_examples
@given(state_maps(), state_maps(), orientations)
def test_operations_keep_each_cells_state(first, second, way):
    a, b, area = board_of(first), board_of(second), Rect(-4, -6, 11, 9)
    assert states_of(a) == first
    assert cells_of(a) == set(first)
    assert a.counts == tuple(list(first.values()).count(state) for state in range(1, 7))
    assert states_of(a | b) == first | second
    assert states_of(a | b.alive) == dict.fromkeys(second, 1) | first
    assert states_of(a.oriented(way)) == {way.of_cell(*cell): state for cell, state in first.items()}
    assert states_of(a.inside(area)) == {cell: state for cell, state in first.items() if area.contains(*cell)}
    assert a.inside(area) | a.outside(area) == a
    assert a.toggled(b.difference_from(a)) == b


def test_equality_is_transitive():
    cells = lifelab.load("glider").alive
    boards = [Board.of(cells), Board.painted(cells, SPECIES, 1), Board.painted(cells, SPECIES, 2)]
    boards += [Board.of_photo(Photo(np.full((3, 9, 9), level, np.uint8)), cells) for level in (0, 1)]
    assert [[a == b for b in boards] for a in boards] == np.eye(len(boards), dtype=bool).tolist()


@given(orientations, orientations)
def test_orientations_agree_on_cells_arrays_and_trees_and_compose(first, second):
    tree = lifelab.load("acorn").alive.shifted(-3, 70)
    cells, both = tree.cells(), first.then(second)
    moved = {second.of_cell(*first.of_cell(*cell)) for cell in cells.tolist()}
    assert cells_of(tree.oriented(both)) == set(map(tuple, both.of_cells(cells).tolist())) == moved
    assert QuadTree.from_array(both.of_array(tree.window(tree.bounds))) == tree.oriented(both).moved_to(0, 0)
