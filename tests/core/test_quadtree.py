import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifelab.core import CLOCKWISE, FLIP_X, FLIP_Y, PatternError, QuadTree, Rect, Viewport
from tests.support import cell_sets, cells_of, places

rects = st.builds(Rect, st.integers(-60, 60), st.integers(-60, 60), st.integers(1, 90), st.integers(1, 90))


@given(cell_sets(), places)
def test_a_tree_holds_its_cells(cells, place):
    cells = {(x + place[0], y + place[1]) for x, y in cells}
    tree = QuadTree.from_cells(cells)
    assert [tuple(cell) for cell in tree.cells().tolist()] == sorted(cells, key=lambda cell: cell[::-1])
    assert tree.population == len(cells)
    assert cells_of(tree.compact) == cells
    if cells:
        xs, ys = zip(*cells, strict=True)
        assert tree.bounds == Rect.spanning((min(xs), min(ys)), (max(xs), max(ys)))
    else:
        assert tree.bounds is None


@pytest.mark.parametrize("operation", [operator.or_, operator.and_, operator.sub, operator.xor])
@given(cell_sets(), cell_sets(), st.sampled_from([0, 1, 8, 64, -(10**15)]))
def test_set_operations_agree_with_python_sets(operation, a, b, distance):
    b = {(x + distance, y) for x, y in b | set(list(a)[::2])}
    result = operation(QuadTree.from_cells(a), QuadTree.from_cells(b))
    assert cells_of(result) == operation(a, b)
    assert result == QuadTree.from_cells(operation(a, b))


@given(cell_sets())
def test_flips_and_turns(cells):
    tree = QuadTree.from_cells(cells)
    assert cells_of(tree.oriented(FLIP_X)) == {(-x, y) for x, y in cells}
    assert cells_of(tree.oriented(FLIP_Y)) == {(x, -y) for x, y in cells}
    assert cells_of(tree.oriented(CLOCKWISE)) == {(-y, x) for x, y in cells}


@given(cell_sets(), rects)
def test_windows_and_crops(cells, area):
    tree = QuadTree.from_cells(cells)
    inside = {cell for cell in cells if area.contains(*cell)}
    assert {(x + area.x, y + area.y) for y, x in np.argwhere(tree.window(area)).tolist()} == inside
    assert cells_of(tree.inside(area)) == inside
    assert cells_of(tree.outside(area)) == cells - inside


@given(cell_sets(), st.integers(-9, 9), st.integers(-9, 9))
def test_anchoring_moves_the_blocks_and_not_the_cells(cells, x, y):
    tree = QuadTree.from_cells(cells).anchored(x, y)
    assert cells_of(tree) == cells
    assert not cells or ((tree.x - x) % 8, (tree.y - y) % 8) == (0, 0)


@pytest.mark.parametrize("shrink", range(8))
def test_zoomed_out_samples_give_the_density(shrink):
    cells = np.random.default_rng(shrink).random((128, 128)) < np.linspace(0, 1, 128)
    side = 128 >> shrink
    density = cells.reshape(side, -1, side, 1 << shrink).mean(axis=(1, 3))
    image = QuadTree.from_array(cells, 256, -128).draw(Viewport.covering(Rect(256, -128, 128, 128), shrink))
    assert np.array_equal(image, np.maximum(density * 255, density > 0).astype(np.uint8))


def test_a_lone_cell_shows_at_any_distance():
    assert QuadTree.from_cells([(5, 5)]).draw(Viewport(-1, -1, 3, 3, 900))[1, 1] == 1


def test_huge_sets_are_counted_and_edited_but_not_listed():
    solid = QuadTree.filled(Rect(-3, 7, 10**20, 10**19))
    holed = solid - QuadTree.from_cells([(10**15, 10**15)])
    assert holed.population == 10**39 - 1
    assert (10**15, 10**15) not in holed
    assert (10**15 + 1, 10**15) in holed
    with pytest.raises(PatternError, match="50,000,000"):
        holed.cells()
