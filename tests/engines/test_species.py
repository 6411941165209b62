from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.core import SPECIES, Board, QuadTree, parse_rule
from tests.support import cell_sets, cells_of, naive_step, places, records, reread, run

GRIDS = ["", ":T13,9", ":P17,8", ":T16,16", ":K11*,9", ":C10,12", ":S9", ":T12+3,10", ":T0,7", ":T2,1", ":T70,50"]


def coloured(colours, rule="B3/S23Minority"):
    planes = (QuadTree.from_cells([cell for cell in colours if colours[cell] + 1 & bit]) for bit in (1, 2))
    return lifelab.Pattern(Board(tuple(planes), SPECIES), parse_rule(rule))


def colours_of(pattern):
    return {cell: colour for colour, layer in enumerate(pattern.board.layers) for cell in cells_of(layer)}


@st.composite
def boards(draw, grids=GRIDS):
    rule = parse_rule(f"B3/S23{draw(st.sampled_from(['Minority', 'Majority']))}{draw(st.sampled_from(grids))}")
    (left, top), grid, rng = rule.grid.corner, rule.grid, np.random.default_rng(draw(st.integers(0, 2**32)))
    cells = {
        (left + x % grid.width if grid.width else x, top + y % grid.height if grid.height else y)
        for x, y in draw(cell_sets(reach=12))
    }
    return coloured({cell: int(rng.integers(3)) for cell in sorted(cells)}, str(rule))


def naive_colours(colours, rule):
    """The rule in the words of its definition."""
    after, (left, top) = {}, rule.grid.corner
    for x, y in naive_step(set(colours), rule):
        u, v = np.array([(x + dx - left, y + dy - top) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]).T
        u, v = rule.grid.wrap(u, v) if rule.grid.surface.value != "P" else (u, v)
        parents = [colours[cell] for cell in zip(u + left, v + top, strict=True) if cell in colours]
        pick = min if rule.birth_colour == "Minority" else max
        after[x, y] = colours[x, y] if (x, y) in colours else pick(parents, key=Counter(parents).get)
    return after


@pytest.mark.parametrize(
    ("parents", "minority", "majority"), [("AAA", 0, 0), ("ACA", 2, 0), ("BCC", 1, 2), ("CAB", 2, 2), ("BCA", 1, 1)]
)
def test_a_newborns_colour(parents, minority, majority):
    for word, colour in (("Minority", minority), ("Majority", majority)):
        row = lifelab.parse(f"x = 3, y = 1, rule = B3/S23{word}\n{parents}!")
        assert colours_of(row.advance()) == {(1, -1): colour, (1, 0): "ABC".index(parents[1]), (1, 1): colour}


@pytest.mark.parametrize("engine", ["scipy", "tiles"])
@given(boards(), st.integers(1, 30))
def test_the_engine_follows_the_definition_on_every_grid(engine, board, generations):
    colours = colours_of(board)
    for _ in range(generations):
        colours = naive_colours(colours, board.rule)
    assert colours_of(board.advance(generations, engine)) == colours


@given(boards(), st.sampled_from(list(permutations(range(3)))))
def test_ignoring_colour_gives_life_and_permuting_colours_permutes_the_result(board, order):
    def permuted(pattern):
        return coloured({cell: order[colour] for cell, colour in colours_of(pattern).items()}, str(pattern.rule))

    later = board.advance(40)
    assert cells_of(later) == cells_of(board.with_rule(f"B3/S23{board.rule.grid}").advance(40))
    assert permuted(board).advance(40) == permuted(later)


@given(boards([""]), places, st.sampled_from([".rle", ".mc"]))
def test_files_keep_the_colours(board, place, extension):
    board = board.shift(*place)
    again = reread(board, extension)
    assert again.rule == board.rule
    assert colours_of(again) == colours_of(board)


@given(boards([""]), boards([""]))
def test_moves_and_set_operations_keep_the_colours(a, b):
    first, second = colours_of(a), colours_of(b)
    assert colours_of(a | b) == first | second
    assert colours_of(a - b) == {cell: first[cell] for cell in first.keys() - second}
    assert colours_of(a & b) == {cell: first[cell] for cell in first.keys() & second}
    assert colours_of(a ^ b) == {cell: (first | second)[cell] for cell in first.keys() ^ second}
    assert colours_of(a.rotate(90).shift(3, 0)) == {(3 - y, x): colour for (x, y), colour in first.items()}


def test_what_cannot_be_three_species_is_refused(tmp_path):
    with pytest.raises(lifelab.PatternError, match="state 4"):
        lifelab.parse("x = 2, y = 1, rule = B3/S23Minority\nAD!")
    with pytest.raises(lifelab.PatternError, match="B3/S23 only"):
        parse_rule("B36/S23Minority")
    with pytest.warns(lifelab.PatternWarning, match="colours|rule"):
        lifelab.load("chaos").save(tmp_path / "chaos.cells")


def test_a_board_that_repeats_can_be_taken_any_distance():
    settled = lifelab.load("chaos").advance(2000)
    lap = next(lap for lap in range(1, 99) if settled.advance(lap) == settled)
    assert lifelab.load("chaos").advance(2000 + lap * 10**20 + 1) == settled.advance(1)


def test_a_vast_board_keeps_its_colours():
    vast = lifelab.load("gun").advance(10**9)
    assert vast.with_rule("Three species").advance(30).scores == {"red": vast.population + 5, "white": 0, "blue": 0}


def test_the_scenes():
    def kinds(name):
        return Counter(each.kind for each in find_objects(lifelab.load(name)))

    assert kinds("PvP battle") == {"spaceship": 2}
    assert kinds("Confrontation") == {"spaceship": 6, "still life": 9}
    assert kinds("Tower attack") == {"spaceship": 4, "still life": 15}
    assert min(lifelab.load("chaos").scores.values()) > 600
    assert records(run("run", "pvp battle", "-g", 100, "--json"))[0]["scores"] == {"red": 0, "white": 0, "blue": 0}
    end = lifelab.classify(lifelab.load("tower attack"))
    scores = records(run("run", "tower attack", "-g", end.lifespan, "--json"))[0]["scores"]
    assert sum(scores.values()) == end.final_population


@pytest.mark.parametrize(("name", "scores"), [("confrontation", [3, 7, 0]), ("tower attack", [3, 0, 41])])
def test_two_scenes_end_as_their_originals_and_never_reach_their_edges(name, scores):
    scene = lifelab.load(name)
    endless = scene.with_rule("Three species").advance(1000)
    assert list(endless.scores.values()) == scores
    assert endless.board == scene.advance(1000).board
