"""Marked boards, held to Golly's LifeHistory and to a plain statement of its rule."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.boundary import deadly_cells
from lifelab.analysis.neighbours import CellChange, cell_changes
from lifelab.core import Rect, parse_rule
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.registry import ENGINE_NAMES, engines_for
from lifelab.engines.stepping import engine_for
from tests.support import cells_of, golly, marked_soup, naive_step, needs_golly, notations, states_of

GRIDS = ["", "", ":T31,50", ":P26,27", ":T0,25", ":K25*,26", ":S25", ":T30+3,26", ":P2000,2000", ":C2000,2000"]


def spreading_rule(rule):
    """The rule that gives birth beside any cell, in the neighbourhood that the other's spelling names."""
    suffix = {25: "H", 9: "V", 89: ""}[len(rule.notation)] if "MAP" in rule.notation else rule.notation[-1]
    return parse_rule({"H": "B123456/S0123456H", "V": "B1234/S01234V"}.get(suffix, "B12345678/S012345678")).on(
        rule.grid
    )


def naive_marked_step(states, rule, generation):
    alive = {cell for cell, state in states.items() if state % 2}
    walls = {cell for cell, state in states.items() if state == 6}
    deadly = naive_step(walls, spreading_rule(rule))
    lives = naive_step(alive, rule, generation) - (alive & deadly)
    after = {cell: {1: 2, 3: 4, 5: 4}.get(state, state) for cell, state in states.items()}
    return after | {cell: {0: 1, 2: 1, 4: 3}.get(states.get(cell, 0), states.get(cell)) for cell in lives}


@settings(max_examples=40)
@given(
    notations() | notations(b0=True),
    st.sampled_from(GRIDS),
    st.integers(0, 999),
    st.lists(st.integers(1, 9), min_size=1, max_size=3),
)
def test_every_engine_follows_the_plain_statement(notation, grid, seed, steps):
    pattern = marked_soup(24, seed, notation + grid)
    expected = states_of(pattern)
    for generation in range(sum(steps)):
        expected = naive_marked_step(expected, pattern.rule, generation)
    for name in ENGINE_NAMES:
        if name == "auto" or engines_for(pattern.board, pattern.rule, name)[0].can_run(pattern.board, pattern.rule):
            engine = engine_for(pattern, name=name)
            for step in steps:
                engine.advance(step)
            assert states_of(engine.snapshot()) == expected, name


@pytest.mark.parametrize("name", ENGINE_NAMES)
def test_a_boundary_cell_spares_its_diagonal_under_a_von_neumann_rule(name):
    pattern = lifelab.parse("x = 3, y = 2, rule = B2/S013VHistory\nF$.2A!")
    assert pattern.advance(1, name).board == pattern.board


@pytest.mark.parametrize(
    ("notation", "spared"),
    [
        ("B/S012345678", set()),
        ("B/S0123456H", {(2, 0), (0, 2)}),
        ("B/S01234V", {(0, 0), (2, 0), (0, 2), (2, 2)}),
        ("MAP" + "AP8A/wD/" * 2 + "AP8A/w", {(2, 0), (0, 2)}),
        ("MAPDw8PDw", {(0, 0), (2, 0), (0, 2), (2, 2)}),
    ],
)
def test_the_engines_and_the_analysis_agree_on_the_cells_that_a_boundary_cell_kills(notation, spared):
    pattern = lifelab.parse(f"x = 3, y = 3, rule = {notation}History\n3A$AFA$3A!")
    for name in ENGINE_NAMES:
        assert cells_of(pattern.advance(1, name)) == spared
    assert cells_of(pattern.alive - deadly_cells(pattern)) == spared
    counts, changes = cell_changes(pattern, Rect(0, 0, 3, 3))
    assert counts[1, 1] == 8 - len(spared)
    assert np.count_nonzero(changes == CellChange.SURVIVES) == len(spared)


def test_rules_with_one_table_and_two_neighbourhoods_differ():
    assert parse_rule("B/S01234V") != parse_rule("B/S012345678")


@needs_golly
@pytest.mark.parametrize("grid", ["", ":T70,64", ":P64,64", ":K64*,64", ":S64", ":C64,64"])
@pytest.mark.parametrize("extension", [".rle", ".mc"])
def test_random_boards_of_all_seven_states_evolve_as_in_golly(tmp_path, grid, extension):
    for seed, generations in enumerate((1, 37, 150 if grid else 1500)):
        pattern = marked_soup(64, seed, "B3/S23" + grid)
        pattern.save(source := tmp_path / f"in{extension}")
        expected = golly(source, generations, tmp_path / "out.mc", "RuleLoader").board
        for name in ("auto", "scipy", "tiles", "hashlife")[: 1 if grid else 4]:
            if name != "scipy" or generations < 100:
                assert pattern.advance(generations, name).board == expected, (name, generations)


def test_the_envelope_of_a_long_jump_has_no_holes():
    glider = lifelab.load("glider").with_marks()
    first, second = (glider.advance(generations, "scipy").marks[2] for generations in (40, 44))
    assert glider.advance(40 + 4 * 10**15).marks == {1: 5, 2: first + (second - first) * 10**15}


def test_a_round_that_is_paused_or_shared_by_threads_keeps_the_marks():
    pattern = marked_soup(3300, 1)
    engine = engine_for(pattern, EngineOptions(threads=2), "tiles")
    engine.advance(8, lambda: True)
    assert engine.snapshot() == pattern.advance(engine.generation, "tiles").board
    engine.advance(11 - engine.generation)
    middle = Rect(-30, -30, 60, 60)
    assert engine.snapshot().inside(middle) == pattern.inside(middle.grown(11)).advance(11, "scipy").board.inside(
        middle
    )


def test_notes_stay_where_they_are_during_a_run():
    pattern = lifelab.load("glider").with_text(0, -2, "start")
    assert pattern.advance(400).notes == pattern.notes != ()
