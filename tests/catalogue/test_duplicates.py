"""Two patterns are duplicates only where a shift, turn or mirror is a symmetry of the rule and its grid."""

import shutil
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

import lifelab
from lifelab.catalogue.forms import form_key
from lifelab.catalogue.sql import database
from lifelab.core import ORIENTATIONS, parse_rule
from tests.support import cells_of, naive_step, records, run

DATA = Path(__file__).parents[1] / "data"
MIDDLE = lifelab.parse("#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23:P20,20\nb2o$2o$bo!")
CORNER = MIDDLE.shift(-10, -10)
# No turn or mirror leaves this as it is, and under B2/S12 it soon reaches every edge.
LOPSIDED = lifelab.parse("3o$o$2b2o!")
SUPER = LOPSIDED.with_rule("LifeSuper")
TRIANGULAR = "R1,C0,M0,S2..3,B4..5,NL"


def populations(pattern, generations=10):
    cells, counts = cells_of(pattern), []
    for generation in range(pattern.generation, pattern.generation + generations):
        cells = naive_step(cells, pattern.rule, generation)
        counts.append(len(cells))
    return tuple(counts)


def placements(rule):
    """The lopsided pattern in every orientation, and at every place on the grid."""
    (left, top), width, height = rule.grid.corner, rule.grid.width, rule.grid.height
    for way, x, y in product(ORIENTATIONS, range(width), range(height)):
        board = LOPSIDED.board.oriented(way).moved_to(left + x, top + y)
        if rule.grid.holds(board.bounds):
            yield lifelab.Pattern(board, rule)


@pytest.mark.parametrize(
    ("grid", "largest_class"),
    [
        ("P6,6", 8),
        ("P6,5", 4),
        ("T5,5", 48),
        ("T6,5", 36),
        ("T6+1,5", 18),
        ("T5,6+2", 18),
        ("K6*,5", 12),
        ("K5,6*", 12),
        ("K6*+1,5", 6),
        ("K5,6*+1", 6),
        ("C6,6", 8),
        ("C6,5", 4),
        ("S6", 4),
    ],
)
def test_patterns_of_one_form_evolve_alike(grid, largest_class):
    histories = defaultdict(list)
    for pattern in placements(parse_rule(f"B2/S12:{grid}")):
        histories[form_key(pattern)].append(populations(pattern, 5))
    assert [set(alike) for alike in histories.values() if len(set(alike)) > 1] == []
    assert max(map(len, histories.values())) == largest_class


def walled(pattern, cell):
    return pattern.mark([cell], 6)


def on(rule, source=LOPSIDED):
    return (lifelab.load(source) if isinstance(source, str) else source).with_rule(rule)


DIFFERENT = {
    "middle and corner": (MIDDLE, CORNER),
    "across a strip": (on("B3/S23:P0,20"), on("B3/S23:P0,20").shift(0, 5)),
    "turned on an oblong torus": (on("B3/S23:T30,12"), on("B3/S23:T30,12").rotate(90)),
    "boundary cells on a plane": (walled(MIDDLE, (5, 5)), walled(MIDDLE, (5, 5)).shift(-10, -10)),
    "another boundary cell": (walled(LOPSIDED, (5, 5)), walled(LOPSIDED, (5, 6))),
    "many states on a plane": (on("/2/3:P20,20"), on("/2/3:P20,20").shift(-10, -10)),
    "three species on a plane": (on("B3/S23Majority:P20,20"), on("B3/S23Majority:P20,20").shift(-10, -10)),
    "mirrored under a hexagonal rule": (on("B2/S34H"), on("B2/S34H").flip()),
    "moved by one triangle": (on(TRIANGULAR), on(TRIANGULAR).shift(1, 0)),
    "LifeSuper's states beside a boundary": (walled(SUPER, (5, 5)), walled(SUPER, (5, 5)).mark([(4, 4)], 8)),
    "odd and even under B0": (on("B03/S23"), replace(on("B03/S23"), generation=1)),
}
SAME = {
    "mirrored on a plane": (CORNER, CORNER.flip().rotate(90)),
    "along a strip": (on("B3/S23:P0,20"), on("B3/S23:P0,20").shift(10**20, 0).flip("y")),
    "across the seams of a torus": (on("B3/S23:T30,12"), on("B3/S23:T30,12").shift(13, 5)),
    "an oscillator clear of the edges": (
        on("B3/S23:P20,20", "toad"),
        on("B3/S23:P20,20", "toad").shift(3, 1).advance(1),
    ),
    "a glider on a Klein bottle": (on("B3/S23:K12*,12", "glider"), on("B3/S23:K12*,12", "glider").advance(41)),
    "moved by two triangles and mirrored": (on(TRIANGULAR), on(TRIANGULAR).shift(1, 1).flip()),
    "boundary cells turned": (walled(LOPSIDED, (5, 5)), walled(LOPSIDED, (5, 5)).rotate(90).shift(7, 7)),
    "three species with a note": (on("B3/S23Majority"), on("B3/S23Majority").with_text(0, -5, "mine")),
}


@pytest.mark.parametrize("case", DIFFERENT)
def test_what_no_symmetry_joins_is_two_entries(case):
    first, second = DIFFERENT[case]
    assert form_key(first) != form_key(second)


@pytest.mark.parametrize("case", SAME)
def test_what_a_symmetry_joins_is_one_entry(case):
    catalogue = lifelab.Catalogue()
    assert [catalogue.add(pattern).id for pattern in SAME[case]] == [1, 1]


def test_the_middle_and_the_corner_of_a_plane_keep_their_own_verdicts():
    catalogue = lifelab.Catalogue()
    assert catalogue.add(MIDDLE).kind == "settles"
    assert catalogue.add(CORNER).kind == "dies"


def test_an_oscillator_whose_sparks_an_edge_cuts_off_is_another_entry():
    free = lifelab.load("pentadecathlon").rotate(90).with_rule("B3/S23:P40,40")
    against_the_edge = free.shift(-18 - free.bounds.x, 0)
    assert against_the_edge.advance(15) == against_the_edge
    assert populations(against_the_edge, 15) != populations(free, 15)
    assert [lifelab.Catalogue().add(pattern).id for pattern in (free, against_the_edge)] == [1, 2]


@pytest.mark.parametrize("route", ["opened", "home/catalogue.sqlite", "files/catalogue.zip"])
def test_the_keys_that_the_second_release_stored_are_corrected(route, home, tmp_path):
    release = DATA.parent / "release/43b2194"
    catalogue = lifelab.Catalogue()
    if route == "opened":
        home.mkdir()
        shutil.copy(release / "home/catalogue.sqlite", database.catalogue_path())
    else:
        catalogue.import_(shutil.copy(release / route, tmp_path))
    assert catalogue.add(MIDDLE.flip()).name == "plane"
    assert catalogue.add(CORNER).kind == "dies"


def test_a_duplicate_gains_what_it_is_added_with():
    run("catalogue", "add", "glider", "--tag", "old", "--notes", "First")
    again = ("catalogue", "add", "xq4_153", "--tag", "new", "--notes", "Second", "--collection", "Ships")
    assert "Its name, notes, tags and collections now have" in run(*again, "--name", "Mine").stdout
    assert "It keeps its name; the other is in its notes" in run(*again, "--name", "Yours").stdout
    (entry,) = records(run("catalogue", "show", 1, "--json"))
    assert entry["name"] == "Mine"
    assert entry["notes"] == "First\nSecond\nAlso named: Yours"
    assert entry["tags"] == ["new", "old"]
    assert entry["collections"] == ["Ships"]
    assert run(*again, "--name", "Yours").stdout == "xq4_153: You have this already, as “Mine”. (id 1)\n"
