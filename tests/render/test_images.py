import io

import numpy as np
import pytest
from PIL import Image

import lifelab
from lifelab.core import Grid, Viewport
from lifelab.render.ages import Ages
from lifelab.render.palette import colour_table, paint
from lifelab.render.themes import THEMES, rgb, theme_named


def test_a_picture_shows_exactly_the_cells(tmp_path):
    lifelab.load("glider").save(tmp_path / "g.png", cell_size=10, margin=1, grid=False, theme="print")
    image = np.asarray(Image.open(tmp_path / "g.png"))
    cells = np.pad([[0, 1, 0], [0, 0, 1], [1, 1, 1]], 1)
    assert np.array_equal(image[..., 0], 255 - 255 * np.kron(cells, np.ones((10, 10))))


def test_grid_lines_keep_the_size(tmp_path):
    lifelab.load("block").save(tmp_path / "b.png", cell_size=5, margin=0, grid=True, theme="print")
    assert (np.asarray(Image.open(tmp_path / "b.png"))[2, :, 0] == 0).tolist() == [0, 1, 1, 1, 1, 0, 1, 1, 1, 0]


def test_a_huge_pattern_shrinks_to_fit_unless_a_size_is_asked_for(tmp_path):
    huge = lifelab.load("gun").advance(10**12)
    assert 200 < max(Image.open(io.BytesIO(huge._repr_png_())).size) <= 602
    with pytest.raises(lifelab.PatternError, match="100 megapixels"):
        huge.save(tmp_path / "huge.png", cell_size=1)


@pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.name)
def test_a_lone_cell_stands_out_at_any_zoom(theme):
    image = paint(np.array([[0, 1, 255]], np.uint8), None, Viewport(0, 0, 3, 1, 9), theme, Grid())
    dead, faint, full = colour_table(theme)[image[0]].astype(int)
    assert tuple(dead) == rgb(theme.background)
    assert 100 < np.abs(faint - dead).sum() < np.abs(full - dead).sum()


def colours_after(pattern, generations, theme, trails=False):
    ages, view = Ages(), Viewport(-2, -2, 30, 8)
    for generation in range(generations + 1):
        board = pattern.advance(generation, "tiles").alive
        ages.observe(board.draw, view, min(generation, 1), first_age=1)
    image = colour_table(theme)[paint(board.draw(view), None, view, theme, Grid(), ages.states(view), trails)]
    return lambda x, y: "#" + image[y + 2, x + 2].tobytes().hex()


def test_the_changes_theme_tells_the_four_fates_apart():
    colour = colours_after(lifelab.load("blinker"), 1, theme_named("changes"))
    assert [colour(1, 0), colour(1, 1), colour(0, 0), colour(5, 5)] == ["#000000", "#9b1111", "#ddc8f7", "#ffffff"]


def test_the_heatmap_warms_with_age():
    theme = theme_named("heatmap")
    colour = colours_after(lifelab.load("blinker"), 100, theme)
    assert colour(0, 0) == theme.ramp[0]
    assert colour(1, 0) == theme.ramp[-1]


def test_trails_show_where_life_has_been():
    theme = theme_named("matrix")
    colour = colours_after(lifelab.load("lwss"), 30, theme, trails=True)
    assert colour(3, 2) != theme.background == colour(27, 2)
