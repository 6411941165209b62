"""HROT's neighbourhoods and birth at 0, held to pictures, to Golly and to a plain statement of the rule."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.short_period import short_period
from lifelab.core import Pattern, Rect, parse_rule
from lifelab.core.cells.board import states_of
from lifelab.core.rules.neighbourhoods import Neighbourhood
from tests.support import cells_of, reread, soup, soup_of_states

ENGINES = ("scipy", "tiles")
# The cells that count for the one in the middle, at range 2.
PICTURES = {
    "2": "..o.. .ooo. oo.oo .ooo. ..o..",
    "B": ".o.o. o.o.o .o.o. o.o.o .o.o.",
    "D": "o.o.o .o.o. o...o .o.o. o.o.o",
    "+": "..o.. ..o.. oo.oo ..o.. ..o..",
    "X": "o...o .o.o. ..... .o.o. o...o",
    "*": "o.o.o .ooo. oo.oo .ooo. o.o.o",
    "#": ".o.o. ooooo .o.o. ooooo .o.o.",
    "H": "ooo.. oooo. oo.oo .oooo ..ooo",
    "A": "o.o.. .oo.. oo.oo ..oo. ..o.o",
    "3": "..o.. ..o.. oo... ...o. ....o",
    "@891891": "o...o ..o.. .o.o. ..o.. o...o",
    "@C00001H": "oo... ..... ..... ..... ....o",
}


def drawn(picture):
    rows = picture.split()
    return {
        (x - len(row) // 2, y - len(rows) // 2)
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark == "o"
    }


@pytest.mark.parametrize("name", ENGINES)
@pytest.mark.parametrize("code", PICTURES)
def test_one_cell_gives_birth_to_those_that_count_it(name, code):
    born = cells_of(Pattern([(0, 0)], f"R2,C2,S,B1,N{code}").advance(1, name))
    assert {(-x, -y) for x, y in born} == drawn(PICTURES[code])


@pytest.mark.parametrize("name", ENGINES)
@pytest.mark.parametrize(("x", "picture"), [(0, "ooooo oo.oo .ooo."), (-3, ".ooo. oo.oo ooooo")])
def test_triangles_point_up_and_down_in_turn(name, x, picture):
    born = Pattern([(x, 0)], "R1,C2,S,B1,NL").advance(1, name).shift(-x, 0)
    assert cells_of(born) == drawn(picture)


def test_weights_are_read_as_golly_documents_them():
    assert parse_rule("R1,C2,S,B1,NW0810080a850a081008").neighbourhood.weights.tolist() == [
        [8, 16, 8],
        [10, -5, 10],
        [8, 16, 8],
    ]
    assert parse_rule("R1,C2,S,B1,NW789F01234").neighbourhood.weights.tolist() == [[7, 0, -1], [-7, 0, 1], [2, 3, 4]]


@pytest.mark.parametrize("notation", ["R1,C2,S4,B1-2,NG", "R1,C0,M1,S5..5,B1..2,NG", "R1,C2,S4,B1-2,NW121242121"])
def test_gaussian_weights_always_take_in_the_middle_cell(notation):
    assert Pattern([(0, 0)], notation).advance(1).population == 9


@pytest.mark.parametrize("name", ENGINES)
def test_a_cross_of_range_two(name):
    pattern = lifelab.parse("x = 3, y = 3, rule = R2,C2,S2,B3,N+\nbo$3o$obo!")
    assert [pattern.advance(time, name).population for time in range(3)] == [6, 4, 4]


@pytest.mark.parametrize("name", ENGINES)
def test_birth_at_zero_shows_the_cells_that_differ_from_the_background(name):
    pattern = lifelab.parse("x = 3, y = 3, rule = R2,C0,M1,S5..9,B0..8,NM:T20,20\n3o$3o$3o!")
    assert [pattern.advance(time, name).population for time in range(4)] == [9, 0, 0, 0]


@pytest.mark.parametrize("grid", ["", ":T70,20", ":P20,20", ":T0,20"])
@pytest.mark.parametrize(("hrot", "life_like"), [("S2-3,B0,3", "B03/S23"), ("S1,4-8,B0-2,7", "B0127/S145678")])
def test_birth_at_zero_is_emulated_as_for_a_life_like_rule(grid, hrot, life_like):
    expected = soup(18, rule=life_like + grid).advance(71).alive
    for name in ENGINES:
        assert soup(18, rule=f"R1,C2,{hrot}{grid}").advance(3, name).advance(68, name).alive == expected, name


@st.composite
def hrot_rules(draw):
    """A rule as its notation, and what a plain statement needs of it: the written counts and weights of states."""
    rng, radius = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.sampled_from([1, 2, 3, 7]))
    code, state_count = draw(st.sampled_from("MNC2BD+X*#HA3LG@@WWWW")), draw(st.sampled_from([2, 2, 4]))
    area, state_weights = (2 * radius + 1) ** 2, [0, 1, 0, 0][:state_count]

    def digits(count):
        return "".join(rng.choice(list("0001112379BF"), count))

    if code == "@":
        code += digits(area // 4) + draw(st.sampled_from(["", "H", "L"]))
    elif code == "W":
        code += digits(area * draw(st.integers(1, 2)))
        if draw(st.booleans()):
            state_weights = rng.integers(0, 4, state_count).tolist()
            code += "," + "".join(map(str, state_weights))
        code += draw(st.sampled_from(["", "L"]))
    largest = Neighbourhood(radius, code).largest_count - (code[0] != "W")
    ends = np.sort(rng.integers(0, largest, (2, 2, 2), endpoint=True) // [[1], [3]])
    if draw(st.booleans()):
        ends[1, 1, 0] = 0
    survivals, births = (",".join(f"{least}-{most}" for least, most in runs) for runs in ends)
    grid = draw(st.sampled_from(["T30,32", "T66,130", "T28,30"]))
    return f"R{radius},C{state_count},S{survivals},B{births},N{code}:{grid}", ends, state_weights


def naive_true_step(cells, neighbourhood, ends, state_weights):
    """On a torus, with nothing emulated."""
    values, reach = np.array(state_weights)[cells], neighbourhood.reach
    is_flipped = np.indices(cells.shape).sum(axis=0) % 2 * neighbourhood.code.endswith("L")
    counts = np.zeros(cells.shape, int)
    for (row, column), weight in np.ndenumerate(neighbourhood.weights):
        if weight:
            dx, dy = column - reach, row - reach
            counts += weight * np.where(is_flipped, *(np.roll(values, (y, -dx), (0, 1)) for y in (dy, -dy)))
    if not neighbourhood.code.startswith("W"):
        counts -= cells == 1
    survives, is_born = (np.any([(least <= counts) & (counts <= most) for least, most in runs], 0) for runs in ends)
    lives = np.where(cells == 1, survives, is_born & (cells == 0))
    return np.where(lives, 1, np.where(cells > 0, (cells + 1) % len(state_weights), 0))


@settings(max_examples=100)
@given(hrot_rules(), st.integers(0, 999))
def test_both_engines_follow_the_plain_statement(written, seed):
    notation, ends, state_weights = written
    rule = parse_rule(notation)
    assert parse_rule(str(rule)) == rule
    start, area = soup_of_states(rule, seed, 20), Rect(*rule.grid.corner, rule.grid.width, rule.grid.height)
    true = states_of(start.board.window(area)).astype(int) ^ (rule.has_b0 and not rule.alternates)
    for _ in range(3):
        true = naive_true_step(true, rule.neighbourhood, ends, state_weights)
    for name in ENGINES:
        stored = states_of(start.advance(3, name).board.window(area))
        assert np.array_equal(stored ^ rule.has_b0, true), name


@pytest.mark.parametrize("grid", ["", ":P31,34", ":T31,33", ":T0,30"])
@pytest.mark.parametrize("notation", ["R2,C2,S6-12,B7-9,NL", "R1,C3,S2-4,B3-4,NW110201013L", "R3,C2,S5-9,B0,9-30,NH"])
def test_tiles_agrees_with_the_reference_wherever_the_cells_lie(notation, grid):
    for shift in (0, 1):
        start = soup(24, rule=notation + grid).shift(shift, 0)
        assert start.advance(40, "tiles") == start.advance(40, "scipy")


@pytest.mark.parametrize("radius", [2, 8, 63, 64])
def test_a_square_counts_every_cell_where_full_rows_follow_empty_ones(radius):
    """Only the cells whose whole square is alive survive."""
    full = (2 * radius + 1) ** 2
    start = soup(2 * radius + 70, density=1, rule=f"R{radius},C0,M1,S{full}..{full},B{full}..{full},NM")
    later = start.advance(1, "tiles")
    assert later.bounds == start.bounds.grown(-radius)
    assert later.population == 70 * 70


@pytest.mark.parametrize("grid", ["", ":T150,140", ":P150,140"])
def test_squares_are_counted_alike_while_a_soup_thins_out(grid):
    start = soup(140, density=0.45, rule="R5,C0,M1,S34..58,B34..45,NM" + grid)
    assert start.advance(60, "tiles") == start.advance(60, "scipy")


def test_tiles_counts_rightly_when_the_range_is_a_whole_number_of_chunks():
    start = soup(384, density=0.45, rule="R64,C0,M1,S7438..9984,B7488..9984,NM:T384")
    assert start.advance(1, "tiles") == start.advance(1, "scipy")


@pytest.mark.parametrize(
    ("code", "count"),
    [*((code, 8) for code in "2BD+X*#G"), ("H", 4), ("A", 4), ("3", 2), ("L", 2), ("@C00001", 1), ("@891891L", 2)],
)
def test_a_rule_keeps_the_orientations_of_its_neighbourhood(code, count):
    start = soup(12, rule=f"R2,C2,S1-3,B1-2,N{code}")
    later = start.advance(2).board
    assert len(start.rule.orientations) == count
    for orientation in start.rule.orientations:
        assert Pattern(start.board.oriented(orientation), start.rule).advance(2).board == later.oriented(orientation)


def test_a_move_of_one_triangle_is_not_a_whole_period():
    pattern = Pattern([(0, 0)], "R1,C2,S,B1,NW000100000L")
    assert lifelab.classify(pattern).period == 2
    assert short_period(pattern) == 2


@pytest.mark.parametrize("generation", [0, 1])
def test_the_classifier_minds_the_generation_under_a_flashing_background(generation):
    """The cell is the same in each generation; with its background, it has period 2."""
    blinking = replace(Pattern([(0, 0)], "R1,C2,S,B0,NW000010000"), generation=generation)
    assert lifelab.classify(blinking).period == 2
    for seed in range(4):
        start = replace(soup(4, seed=seed, rule="B0124/S1235:T8,8"), generation=generation)
        expected = lifelab.classify(start)
        found = lifelab.classify(start.with_rule("R1,C2,S1-3,5,B0-2,4:T8,8"))
        assert found.lifespan == expected.lifespan
        assert found.kind == expected.kind


@pytest.mark.parametrize("grid", ["", ":T1000", ":T3000"])
def test_one_cell_at_the_longest_range_is_classified_in_modest_memory(grid):
    tracemalloc.start()
    try:
        lifelab.classify(Pattern([(0, 0)], "R500,C0,M1,S1..9,B1..9,NM" + grid), 12)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 300 << 20


@pytest.mark.parametrize("extension", [".rle", ".mc"])
@pytest.mark.parametrize("code", ["#", "*", "+", "@" + "A5" * 55, "W" + "1F0" * 147 + ",012L"])
def test_a_file_keeps_any_neighbourhood(code, extension):
    pattern = soup_of_states(parse_rule(f"R10,C3,S2,4-6,B3,N{code}:T50,50"), 1)
    assert reread(pattern, extension) == pattern
