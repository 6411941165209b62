import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.core import ANTICLOCKWISE, CLOCKWISE, FLIP_X, FLIP_Y, LIFE, Rect, Symmetry
from lifelab.editor import edits
from lifelab.editor.ghost import Ghost
from lifelab.editor.selection import FloatingSelection
from lifelab.editor.strokes import SYMMETRIES, line, turned_area, turned_in_place
from lifelab.editor.view.camera import Camera
from tests.support import cells_of, soup

WAYS = {"x": FLIP_X, "y": FLIP_Y, ">": CLOCKWISE, "<": ANTICLOCKWISE}
small = st.integers(-50, 50)
areas = st.builds(Rect, small, small, st.integers(1, 12), st.integers(1, 12))


@given(small, small, small, small)
def test_a_line_has_no_gaps(x, y, end_x, end_y):
    cells = line((x, y), (end_x, end_y))
    assert cells[0] == (x, y)
    assert cells[-1] == (end_x, end_y)
    assert all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1 for a, b in itertools.pairwise(cells))


@given(areas, st.sampled_from(["xx", "yy", "><", ">>>>", "<<xy"]))
def test_turns_that_add_up_to_nothing_change_nothing(area, turns):
    start = tree = edits.random_fill(area, 0.5, seed=1)(lifelab.Pattern()).board
    for turn in map(WAYS.get, turns):
        tree, area = turned_in_place(tree, area, turn), turned_area(area, turn)
        assert tree.inside(area) == tree
    assert tree == start


@given(st.text("xy<>", max_size=6))
def test_a_ghost_turns_as_a_selection_does(turns):
    pattern = lifelab.load("eater")
    ghost, tree, area = Ghost.of(pattern, LIFE), pattern.board, pattern.bounds
    for turn in map(WAYS.get, turns):
        ghost, tree, area = ghost.turned(turn), turned_in_place(tree, area, turn), turned_area(area, turn)
    assert ghost.board.moved_to(0, 0) == tree.moved_to(0, 0)


@pytest.mark.parametrize("name", SYMMETRIES)
@pytest.mark.parametrize("side", [200, 201])
def test_symmetric_soups_are_symmetric_and_as_dense(name, side):
    area = Rect(3, -8, side, side)
    cells = cells_of(edits.random_fill(area, 0.3, SYMMETRIES[name], seed=1)(lifelab.Pattern()))
    assert Symmetry.about(SYMMETRIES[name], area).images(cells) == cells
    assert len(cells) / area.area == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(("mode", "rle"), [("or", "4o!"), ("xor", "b3o!"), ("copy", "ob2o!"), ("and", "o2bo!")])
def test_paste_modes(mode, rle):
    board, pasted = lifelab.parse("x=4,y=1\n2obo!"), lifelab.parse("x=3,y=1\nobo!")
    assert edits.paste(pasted.alive, mode)(board) == lifelab.parse(f"x=4,y=1\n{rle}")


def test_what_is_placed_over_the_edge_of_a_torus_wraps():
    board, glider = lifelab.Pattern().with_rule("B3/S23:T10,10"), lifelab.load("glider")
    assert edits.paste(glider.alive.shifted(4, 4))(board) == glider.with_rule(board.rule).shift(4, 4)


def test_advancing_one_side_of_a_selection():
    left, right, area = lifelab.load("blinker"), lifelab.load("toad").shift(20, 0), Rect(-2, -2, 8, 8)
    assert FloatingSelection(area).advanced(True, left | right) == left.advance() | right
    assert FloatingSelection(area).advanced(False, left | right) == left | right.advance()


@given(st.sampled_from([0, 10**15, -(10**30)]), st.integers(0, 799), st.integers(0, 599), st.integers(-6, 6))
def test_zoom_keeps_the_cell_under_the_cursor_at_any_distance(distance, x, y, levels):
    camera = Camera().centred_on(Rect(distance, distance, 1, 1))
    assert camera.centre_cell == (distance, distance)
    assert camera.zoomed(levels, (x, y)).cell_at(x, y) == camera.cell_at(x, y)


@given(st.integers(1, 10**20), st.integers(1, 10**4))
def test_fit_shows_everything_and_wastes_little(width, height):
    area = Rect(-17, 10**9, width, height)
    camera = Camera().fitted(area)
    assert camera.viewport.cells.overlap(area) == area
    assert camera.sample_size == 24 or max(width * camera.scale / 776, height * camera.scale / 576) >= 0.5


def test_a_soup_too_large_is_refused():
    with pytest.raises(lifelab.PatternError, match="past the limit"):
        edits.random_fill(Rect(0, 0, 10**9, 10**9), 0.3)(soup(3))
