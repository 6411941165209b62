"""LifeSuper's further states, held to a plain statement of what Golly does with them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.neighbours import CellChange, cell_changes
from lifelab.core import Board, Pattern, Progress, QuadTree, Rect
from lifelab.core.cells.marks import SUPER
from lifelab.engines.births import generation_counts
from lifelab.engines.registry import ENGINE_NAMES, engines_for
from lifelab.engines.stepping import engine_for
from tests.support import cells_of, marked_soup, naive_step, notations, states_of

TRAILLESS = set(range(13, 26, 2))


def newborn(own, parents):
    if own in (4, 6, 8):
        return {4: 3, 6: 6, 8: 7}[own]
    for kind in (9, 11):
        if parents in ({kind}, {kind, 7}):
            return kind
    for kind in TRAILLESS:
        if parents in ({kind}, {kind, 3}):
            return kind
    return 13 if parents and parents <= TRAILLESS | {7} else 1


def next_state(own, around, lives):
    parents = {state for state in around if state % 2}
    if 6 in around and (own in (7, 8) or own >= 13):
        return 0
    if own % 2:
        return own if lives and 6 not in around else {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}.get(own, 0)
    if lives:
        return newborn(own, parents)
    changes = {
        14: 0,
        16: 14 if parents or 14 in around else 16,
        18: 22 if 22 in around else 18,
        20: 18 if 18 in around else 20,
        22: 20 if 20 in around else 22,
        24: 18 if parents or around & {14, 18} else 24,
    }
    return changes.get(own, own)


def naive_super_step(states, rule, generation):
    """On the plane or a torus."""
    (left, top), width, height = rule.grid.corner, rule.grid.width, rule.grid.height

    def state_at(x, y):
        return states.get(((x - left) % width + left, (y - top) % height + top) if width else (x, y), 0)

    lives = naive_step({cell for cell, state in states.items() if state % 2}, rule, generation)
    after = {}
    for x, y in lives | set(states):
        around = {state_at(x + dx, y + dy) for dx, dy in rule.neighbours}
        after[x, y] = next_state(state_at(x, y), around, (x, y) in lives)
    return {cell: state for cell, state in after.items() if state}


def super_soup(seed, rule):
    """A few states are common in each, so that parents often agree."""
    rng = np.random.default_rng(seed)
    states = rng.choice(26, (18, 18), p=rng.dirichlet([4, *[0.3] * 25]))
    return Pattern(Board(tuple(QuadTree.from_array(states >> bit & 1, -9, -9) for bit in range(5)), SUPER), rule)


@settings(max_examples=10)
@given(notations() | notations(b0=True), st.sampled_from(["", "", ":T18,19"]), st.integers(0, 999))
def test_every_engine_follows_the_plain_statement(notation, grid, first_seed):
    for seed in range(first_seed, first_seed + 3):
        pattern = super_soup(seed, notation + grid)
        expected = states_of(pattern)
        for generation in range(5):
            expected = naive_super_step(expected, pattern.rule, generation)
        for name in ENGINE_NAMES:
            if name == "auto" or engines_for(pattern.board, pattern.rule, name)[0].can_run(pattern.board, pattern.rule):
                engine = engine_for(pattern, name=name)
                engine.advance(1)
                engine.advance(4)
                assert engine.population == sum(state % 2 for state in expected.values()), name
                assert states_of(engine.snapshot()) == expected, name


@pytest.mark.parametrize("grid", [":P18,18", ":K18*,20", ":S18", ":C70,18", ":T0,18"])
def test_tiles_agrees_with_the_reference_on_every_grid(grid):
    pattern = super_soup(3, "B3/S23" + grid)
    assert pattern.advance(30, "tiles").board == pattern.advance(30, "scipy").board


@pytest.mark.parametrize("name", ENGINE_NAMES)
def test_a_glider_in_state_13_leaves_no_trail(name):
    glider = lifelab.parse("x = 3, y = 3, rule = LifeSuper\n.M$2.M$3M!")
    assert glider.advance(40, name).board == glider.board.shifted(10, 10)


def test_a_long_jump_keeps_the_colour_of_a_trail():
    glider = lifelab.parse("x = 3, y = 3, rule = LifeSuper\n.I$2.I$3I!")
    trail = lifelab.load("glider").with_marks().advance(4 * 10**12).marks[2]
    assert glider.advance(4 * 10**12).marks == {9: 5, 10: trail}


def test_a_board_in_the_first_seven_states_runs_as_lifehistory_and_stays_lifesuper():
    history = marked_soup(20, 1, "B3/S23:K20*,20")
    widened = Pattern(history.board.in_states(SUPER), history.rule)
    assert widened.advance(20).board == history.advance(20).board.in_states(SUPER)
    assert list(generation_counts(widened, 3, Progress())) == list(generation_counts(history, 3, Progress()))


def test_a_label_beside_a_boundary_cell_is_erased_rather_than_born():
    pattern = lifelab.parse("x = 3, y = 3, rule = LifeSuper\n3A$.P$.F!")
    assert cells_of(pattern.advance(1)) == {(1, -1), (1, 0)}
    assert cell_changes(pattern, Rect(1, 1, 1, 1))[1][0, 0] == CellChange.STAYS_DEAD
