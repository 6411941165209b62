"""All engines are held to the cell-by-cell stepper."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifelab.core import QuadTree, Rect, Viewport, parse_rule
from lifelab.engines.auto import AutoEngine
from lifelab.engines.reference import scipy_engine
from tests.support import cell_sets, cells_of, naive_run, notations, places, soup

ENGINES = ["scipy", "tiles", "hashlife", "auto"]
steps = st.lists(st.integers(0, 9), min_size=1, max_size=3)
sides = st.sampled_from([1, 2, 3, 4, 5, 8, 23, 24, 25, 27, 28, 48, 49, 51])


def check(name, cells, rule, steps, generation=0):
    engine = AutoEngine(name)
    engine.load(QuadTree.from_cells(cells), rule, generation)
    for count in steps:
        cells = naive_run(cells, rule, count, engine.generation)
        generation += count
        engine.advance(count)
        assert engine.generation == generation
        assert engine.population == len(cells)
        assert cells_of(engine.snapshot()) == cells


def soup_on(rule, seed):
    grid = rule.grid
    return cells_of(soup(grid.width or 9, grid.height or 9, seed))


@pytest.mark.parametrize("name", ENGINES)
@given(cell_sets(reach=30, side=10), places, notations(), steps)
def test_the_unbounded_plane(name, cells, place, notation, steps):
    check(name, {(x + place[0], y + place[1]) for x, y in cells}, parse_rule(notation), steps)


@pytest.mark.parametrize("name", ["scipy", "tiles"])
@given(
    notations(), st.sampled_from("PT"), sides | st.just(0), sides | st.just(0), st.integers(0, 99), st.integers(1, 9)
)
def test_planes_tori_and_tubes_of_any_size(name, notation, surface, width, height, seed, count):
    rule = parse_rule(f"{notation}:{surface}{width},{height}")
    check(name, soup_on(rule, seed), rule, [count])


@pytest.mark.parametrize("always_dense", [0, 1 << 16])
@pytest.mark.parametrize(
    "grid", ["T12+3,9", "T7,10-2", "K10*,7", "K9,8*", "K10*+1,7", "K9,8*+1", "C9,12", "S11", "P9,8"]
)
def test_every_grid_as_an_array_and_as_patches(grid, always_dense, monkeypatch):
    monkeypatch.setattr(scipy_engine, "_ALWAYS_DENSE_AREA", always_dense)
    monkeypatch.setattr(scipy_engine, "_DENSE_AREA_PER_CELL", 0)
    for notation in ("B3/S23", "B2-a/S12", "B0134/S25"):
        rule = parse_rule(f"{notation}:{grid}")
        check("auto", soup_on(rule, 3), rule, [1, 6])


@given(cell_sets(reach=10, side=6), notations(b0=True), steps, st.integers(0, 1))
def test_b0_rules(cells, notation, steps, generation):
    check("auto", cells, parse_rule(notation), steps, generation)


@pytest.mark.parametrize("notation", ["B0134/S25", "B0123478/S01234678"])
def test_b0_boards_are_the_true_cells_less_the_background(notation):
    rule = parse_rule(f"{notation}:T12,12")
    start = soup(12, rule=str(rule))
    area = Rect(-6, -6, 12, 12)
    true = start.alive.window(area) ^ (not rule.alternates)
    for generation in range(1, 6):
        around = [np.roll(true, (-dy, -dx), (0, 1)).astype(int) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        true = np.frombuffer(rule.table, np.uint8)[sum(cells << (8 - k) for k, cells in enumerate(around))] == 1
        background = not rule.alternates or generation % 2 == 1
        assert np.array_equal(start.advance(generation).alive.window(area), true ^ background)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S2-i34q", "B3/S23:T217,98", "B3/S23:P99,130"])
def test_long_runs_with_sleeping_regions_agree(rule):
    start = soup(90, rule=rule)
    able = ["tiles", "auto", *([] if ":" in rule else ["hashlife"])]
    engines = [AutoEngine(name) for name in able]
    for engine in engines:
        engine.load(start.alive, start.rule, 0)
        for count in (400, 1, 2, 3, 4, 250, 7):
            engine.advance(count)
    assert all(engine.snapshot() == start.advance(667, "scipy").board for engine in engines)


@pytest.mark.parametrize(("name", "shrink"), list(itertools.product(ENGINES, range(6))))
def test_every_engine_draws_its_own_cells(name, shrink):
    engine = AutoEngine(name)
    engine.load(soup(128).alive, soup(1).rule, 0)
    engine.advance(10)
    view = Viewport.covering(Rect(-50, -90, 100, 120), shrink)
    assert np.array_equal(engine.draw(view), engine.snapshot().alive.draw(view))
    assert engine.draw(view).any()
