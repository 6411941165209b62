"""The searches among boundary cells and on bounded grids, and what their answers claim."""

import random

import numpy as np
import pytest

import lifelab
from lifelab.core import QuadTree, Rect
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.suggestions import cells_to_add
from lifelab.searches.sat.tasks import Complete, Parent, Periodic
from lifelab.searches.stators.tasks import Stator
from tests.searches.brute_force import AROUND, World, are_equal, fewest, with_boundary
from tests.support import cells_of

GRIDS = ["", ":P4,3", ":T4,3", ":T4+1,3", ":K4*,3", ":K4,3*", ":C4,3", ":S3", ":T7,6", ":K6*,7", ":S6", ":T1,5"]
RULES = ["B3/S23", "B2-a/S12", "B36/S125", "B2/S34H", "B2/S013V"]
CORNER = lifelab.Pattern([(0, 0), (1, 0), (0, 1)])


def seeded_board(seed, grid):
    """One or two live cells in a corner of the grid, often with a boundary cell near; and its world."""
    chance, empty = random.Random(f"{seed}{grid}"), lifelab.Pattern(rule=RULES[seed % len(RULES)] + grid)
    grid_cells = empty.rule.grid.limits(Rect(0, 0, 3, 3))
    near = sorted(map(tuple, QuadTree.filled(Rect(*grid_cells[:2], 3, 3)).inside(grid_cells).cells().tolist()))
    alive = chance.sample(near[:2], chance.randint(1, 2))
    boundary = chance.sample([cell for cell in near if cell not in alive], chance.randint(not grid, 1))
    pattern = with_boundary(lifelab.Pattern(alive, empty.rule), boundary)
    return pattern, World(pattern, None if grid else Rect(-5, -5, 12, 12))


def with_neighbours(pattern):
    return {(x + dx, y + dy) for x, y in cells_of(pattern) for dx, dy in AROUND}


def assert_smallest(answer, boards):
    assert answer.status == ("found" if len(boards) else "none")
    assert answer.population == fewest(boards)
    assert answer.minimal == bool(len(boards))


@pytest.mark.parametrize("grid", GRIDS)
def test_completions_and_ancestors_are_those_of_brute_force(grid):
    for seed in range(5):
        pattern, world = seeded_board(seed, grid)
        boards, drawn = world.every_board(world.grown(world.box(pattern.bounds), 1)), world.cells(pattern.alive)
        is_complete = are_equal(world.stepped(boards), boards) & are_equal(boards & drawn, drawn)
        assert_smallest(Complete(pattern, 1, alternatives=1).run_to_end(), boards[is_complete])
        generations = 1 + seed % 3
        answer = Parent(pattern, generations, 1, smallest=True, alternatives=1).run_to_end()
        assert_smallest(answer, boards[are_equal(world.stepped(boards, generations), drawn)])
        if answer.pattern:
            assert answer.pattern.advance(generations) == pattern


@pytest.mark.parametrize("generations", [2, 3])
@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12"])
def test_the_generations_between_may_leave_the_margin(rule, generations):
    box = Rect(0, 0, 4, 3)
    world = World(lifelab.Pattern(rule=rule), box.grown(generations))
    boards = world.every_board(world.box(box))
    later = world.stepped(boards, generations)
    chance = np.random.default_rng(generations)
    candidates = [*chance.permutation(later)[:2000], *chance.permutation(boards)[:10]]
    inner = [cells[generations:-generations, generations:-generations] for cells in candidates]
    fills_box = [
        cells.sum() == own.sum() and own[[0, -1]].any(axis=1).all() and own[:, [0, -1]].any(axis=0).all()
        for cells, own in zip(candidates, inner, strict=True)
    ]
    chosen = np.flatnonzero(fills_box)
    for index in [*chosen[:4], *chosen[-2:]]:
        pattern = lifelab.Pattern.from_array(inner[index], rule)
        ancestors = boards[are_equal(later, candidates[index])]
        assert_smallest(lifelab.solve("parent", pattern, margin=0, generations=generations, smallest=True), ancestors)
        assert bool(lifelab.solve("parent", pattern, margin=0, generations=generations).pattern) == bool(len(ancestors))


def test_known_grandparents():
    assert lifelab.solve("parent", "blinker", generations=2, margin=0).pattern == lifelab.load("blinker")
    answer = lifelab.solve("parent", lifelab.parse("3o$o2bo$2obo$2bo!"), generations=2, margin=0, smallest=True)
    assert answer.population == 6
    assert answer.minimal


def test_a_history_that_cannot_be_followed_proves_nothing():
    answer = lifelab.solve("parent", "blinker", generations=41, margin=0)
    assert answer.status == "unknown"
    assert "past the limit" in answer.summary
    assert not lifelab.solve("parent", "blinker", generations=40, margin=0, smallest=True).minimal


def test_an_orphan_is_one_on_its_own_board():
    full = lifelab.Pattern([(-1, -1), (0, -1), (-1, 0)], "B3/S23:T2,2")
    answer = lifelab.solve("parent", full)
    assert answer.orphan
    assert answer.summary.endswith("on a torus of 2 × 2")


@pytest.mark.parametrize("grid", GRIDS[:8])
def test_oscillators_are_those_of_brute_force(grid):
    for seed in range(3):
        pattern, world = seeded_board(seed, grid)
        box, period = world.area if grid else Rect(0, 0, 4, 3), 1 + seed
        board = first = world.every_board(world.box(box))[1:]
        fits = np.ones(len(first), bool)
        for generation in range(1, period + 1):
            board = world.stepped(board)
            fits &= are_equal(board & world.box(box), board) & (are_equal(board, first) == (generation == period))
        # Asking for at least one cell leaves the SAT solver to answer alone.
        for cells in 0, 1:
            answer = Periodic(
                period=period, size="", cells=cells, box=box, pattern=pattern - pattern.plain
            ).run_to_end()
            assert answer.status == ("found" if fits.any() else "none")


def test_a_completion_keeps_away_from_a_boundary_cell():
    board = lifelab.parse("x = 4, y = 3, rule = LifeHistory\n2A$A$2.F!")
    answer = lifelab.solve("complete", board)
    assert answer.pattern.board.boundary == board.board.boundary
    assert answer.pattern.advance(1) == answer.pattern
    assert answer.population > 4
    assert answer.summary.endswith("within a margin of 5, among its boundary cells")


def test_a_live_cell_beside_a_boundary_cell_is_blamed():
    answer = lifelab.solve("complete", with_boundary(lifelab.load("block"), [(2, 2)]))
    assert answer.conflict == ((1, 1),)


def test_a_weld_keeps_away_from_a_boundary_cell():
    board = with_boundary(CORNER.mark(CORNER) | lifelab.Pattern([(1, 1), (1, -1), (-1, 1), (-1, -1)]), [(2, 2)])
    weld = lifelab.solve("weld", board).pattern
    assert weld.advance(1) == weld
    assert cells_of(CORNER) < cells_of(weld)


def test_suggestions_heed_boundary_cells_and_cross_seams():
    board = with_boundary(CORNER, [(2, 2)])
    whole = board.with_cells(board.board | cells_to_add(board, (0, 0), Deadline()))
    assert whole.advance(1) == whole
    across = CORNER.with_rule("B3/S23:T1000,1000").shift(499, 499)
    assert cells_to_add(across, (499, 499), Deadline()).cells().tolist() == [[-500, -500]]


def test_a_stator_holds_a_rotor_that_crosses_a_seam():
    beacon = lifelab.load("beacon")
    both, alone = (
        each.with_rule("B3/S23:T20,20").shift(8, 8) for each in (beacon | lifelab.load("boat").shift(7, 0), beacon)
    )
    answer = lifelab.solve("stator", both)
    assert answer.pattern == alone
    assert answer.minimal


def test_a_smaller_stator_keeps_away_from_boundary_cells():
    snark = lifelab.load("snark")
    added = Stator(pattern=snark, alternatives=1).run_to_end().pattern - snark
    board = with_boundary(snark, sorted(with_neighbours(added) - with_neighbours(snark)))
    found = Stator(pattern=board, alternatives=1).run_to_end().pattern
    assert found.board.boundary
    assert found.advance(200).alive ^ board.advance(200).alive == found.alive ^ board.alive


def test_the_selection_has_the_boundary_cells_round_it(workspace):
    workspace.tab.edit("Draw", lambda _: with_boundary(CORNER, [(2, 2)]))
    workspace.tab.select(Rect(0, 0, 2, 2))
    workspace.wait()
    workspace.searches.run_of("complete").start({})
    workspace.wait()
    assert workspace.searches.run_of("complete").table.outcome.population > 4


def test_none_names_the_cells_that_were_painted_free():
    answer = lifelab.solve("periodic", lifelab.Pattern().mark([(0, 0), (1, 0)], 2), period=2, size="6x6")
    assert answer.status == "none"
    assert "painted free" in answer.summary


def test_none_says_that_one_cell_must_have_the_period():
    assert "each of its cells has a shorter period" in lifelab.solve("periodic", period=6, size="3x3").summary
