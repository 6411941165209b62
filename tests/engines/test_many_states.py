"""The compiled engines for many states, held to the scipy engine; and that to published patterns."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.core import Board, Pattern, QuadTree, Rect, parse_rule
from lifelab.core.cells.board import states_of
from lifelab.core.rules.families import on_grid
from lifelab.core.rules.tables import tree_builder
from lifelab.core.rules.tables.rule_file import parse_rule_file
from lifelab.core.rules.transition_list import TransitionList
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import engine_for
from tests.support import soup_of_states

GRIDS = [
    "",
    "",
    "",
    "T13,9",
    "P70,8",
    "T64,128",
    "K67*,9",
    "C10,72",
    "S65",
    "T12+3,70",
    "T0,7",
    "T2,1",
    "P0,9",
    "T900,700",
]
seeds = st.integers(0, 2**32)


def digits(least=0, most=8):
    return st.sets(st.integers(least, most), max_size=4).map(lambda counts: "".join(map(str, sorted(counts))))


generations_rules = st.one_of(
    st.builds("{}/{}/{}".format, digits(), digits(2), st.sampled_from([3, 4, 9, 256])),
    st.sampled_from(["2-a3/2a3-i/5", "12/2/4V", "34/2/3H", "B3/S23Minority", "B3/S23Majority", "WireWorld"]),
).map(parse_rule)


@st.composite
def table_texts(draw, symmetries="none"):
    rng, count = np.random.default_rng(draw(seeds)), draw(st.integers(2, 5))
    name, size = draw(st.sampled_from([("Moore", 8), ("vonNeumann", 4), ("hexagonal", 6), ("oneDimensional", 2)]))
    every = ",".join(map(str, range(count)))
    lines = ["0," * (size + 1) + "0"]
    for _ in range(12):
        terms = [f"{{{every}}}" if rng.random() < 0.6 else str(rng.integers(count)) for _ in range(size + 1)]
        lines.append(",".join([*terms, str(rng.integers(count))]))
    return f"@RULE Random\n@TABLE\nn_states:{count}\nneighborhood:{name}\nsymmetries:{symmetries}\n" + "\n".join(lines)


@st.composite
def wide_rules(draw):
    radius, shape = draw(st.sampled_from([1, 2, 3, 5, 9, 33, 64, 70])), draw(st.sampled_from("MNC"))
    size = 2 * radius * (radius + 1)
    ends = [sorted(draw(st.lists(st.integers(least, size // 2), min_size=2, max_size=2))) for least in (0, 1)]
    counts = [f"{least}-{most}" + draw(st.sampled_from(["", f",{size - 1}"])) for least, most in ends]
    grid = draw(st.sampled_from(["", "", f":T{2 * radius + 3},{2 * radius}", ":T256,150", ":P140,300", ":T0,140"]))
    return parse_rule(f"R{radius},C{draw(st.sampled_from([0, 3, 200]))},S{counts[0]},B{counts[1]},N{shape}{grid}")


@given(generations_rules | table_texts().map(parse_rule_file), st.sampled_from(GRIDS), seeds, st.integers(1, 140))
def test_tiles_and_hashlife_agree_with_the_reference(rule, grid, seed, generations):
    start = soup_of_states(on_grid(rule, grid or None), seed, 24)
    expected = start.advance(generations, "scipy")
    for name in ("tiles", "auto") if grid else ("tiles", "hashlife", "auto"):
        assert start.advance(generations, name) == expected


@settings(max_examples=20)
@given(table_texts() | table_texts("permute"), seeds)
def test_a_list_of_transitions_runs_as_its_tree_does(text, seed):
    with mock.patch.object(tree_builder, "_MAX_STEPS", -1):
        listed = parse_rule_file.__wrapped__(text)
    assert isinstance(listed.lookup, TransitionList)
    start = soup_of_states(parse_rule_file(text), seed, 16)
    expected = start.advance(5, "tiles").board
    for name in ("scipy", "tiles", "hashlife"):
        assert Pattern(start.board, listed).advance(5, name).board == expected, name


def test_a_table_of_96_states_whose_tree_is_too_large_runs():
    rng, count = np.random.default_rng(1), 96
    transitions = [
        (rng.choice(9, 2, replace=False), rng.integers(1, count, 2), rng.integers(count)) for _ in range(200)
    ]
    lines = [f"var any{place}={{{','.join(map(str, range(count)))}}}" for place in range(9)]
    for places, states, result in transitions:
        wanted = dict(zip(places, states, strict=True))
        lines.append(",".join([*(str(wanted.get(place, f"any{place}")) for place in range(9)), str(result)]))
    rule = parse_rule_file("@RULE Wide\n@TABLE\nn_states:96\nneighborhood:Moore\nsymmetries:none\n" + "\n".join(lines))
    cells = rng.integers(1, count, (40, 40))
    around = [(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
    seen = np.stack([np.roll(cells, (-dy, -dx), (0, 1)) for dx, dy in around])
    expected = cells
    for places, states, result in reversed(transitions):
        expected = np.where((seen[places] == states[:, None, None]).all(axis=0), result, expected)
    planes = tuple(QuadTree.from_array(cells >> bit & 1, 0, 0) for bit in range(7))
    for name in ("scipy", "tiles", "hashlife"):
        later = Pattern(Board(planes, rule.states), rule).advance(1, name).board
        assert np.array_equal(states_of(later.window(Rect(1, 1, 38, 38))), expected[1:-1, 1:-1]), name
    assert np.count_nonzero(expected != cells) > 10


@given(wide_rules(), seeds, st.integers(1, 30))
def test_tiles_agrees_with_the_reference_at_any_range(rule, seed, generations):
    start, generations = soup_of_states(rule, seed, 30 + 2 * rule.reach), min(generations, 150 // rule.reach)
    assert start.advance(generations, "tiles") == start.advance(generations, "scipy")


@pytest.mark.parametrize("name", ["scipy", "tiles"])
@pytest.mark.parametrize(("shape", "cells"), [("M", 1001**2), ("N", 2 * 500 * 501 + 1), ("C", 786_997)])
def test_one_cell_gives_birth_to_its_whole_neighbourhood_at_the_longest_range(name, shape, cells):
    assert Pattern([(0, 0)], f"R500,C0,M1,S1..1,B1..1,N{shape}").advance(1, name).population == cells


@pytest.mark.parametrize("name", ["scipy", "tiles"])
def test_birth_in_empty_space_fills_a_finite_grid_if_there_are_three_states(name):
    empty = Pattern(rule="R2,C3,M0,S1..2,B0..0,NM:T300,200")
    assert [empty.advance(time, name).population for time in (1, 3, 130)] == [60_000, 0, 60_000]


@pytest.mark.parametrize("notation", ["R1,C0,M0,S2..3,B3..3,NM", "1,3,3,3,4", "R1,C2,S2-3,B3"])
def test_life_as_larger_than_life(notation):
    assert lifelab.load("r-pentomino").with_rule(notation).advance(1103).population == 116


@pytest.mark.parametrize("name", ["tiles", "hashlife", "scipy"])
def test_an_engine_that_is_stopped_at_every_chance_ends_the_same(name):
    start = soup_of_states(
        parse_rule("345/2/4" + ":T1500,1500" * (name != "hashlife")), 1, 1500 if name == "tiles" else 200
    )
    engine = engine_for(start, None, name)
    while engine.generation < 9:
        engine.advance(9 - engine.generation, lambda: True)
        assert engine.population == engine.snapshot().alive.population
    assert engine.snapshot() == start.advance(9, "tiles").board


def test_tiles_keeps_to_its_memory_and_auto_goes_on_with_hashlife():
    start, options = lifelab.parse("x = 2, y = 2, rule = /2/3\n2A$2A!"), EngineOptions(memory_budget=2**19)
    with pytest.raises(lifelab.PatternError, match="too large for the tiles engine"):
        engine_for(start, options, "tiles").advance(1000)
    (engine := engine_for(start, options)).advance(1000)
    assert engine.snapshot() == start.advance(1000, "tiles").board


def test_three_species_have_hashlife():
    glider = lifelab.load("glider").with_rule("B3/S23Majority")
    assert glider.advance(4 * 10**15) == glider.shift(10**15, 10**15)
