"""Catalysts among boundary cells and on bounded grids, and what is said to be left."""

from itertools import product

import numpy as np
import pytest

import lifelab
from lifelab.core import Rect
from tests.searches.brute_force import World, are_equal, with_boundary
from tests.support import cells_of

FX77_LESS_AN_EATER = "o$3o$3bo$2b2o11b2o$15b2o6$bo$bobo$b3o$3bo!"


def blocks_by_brute_force(pattern, world, room, last_contact):
    """The corners of the blocks that are touched in time, and soon whole for ten generations, having had an effect."""
    start = world.cells(pattern.alive)
    allowed = world.box(room) & ~world.grown(start, 2) & ~world.deadly
    corners = product(range(room.x, room.right - 1), range(room.y, room.bottom - 1))
    places = {corner: world.box(Rect(*corner, 2, 2)) for corner in corners}
    places = {corner: cells for corner, cells in places.items() if allowed[cells].all()}
    blocks = np.array(list(places.values()))
    around = np.any(world.neighbours(blocks), axis=0)
    boards, alone, differs, is_whole = blocks | start, start[None], [], []
    for _ in range(last_contact + 31):
        differs.append(~are_equal(boards, alone | blocks) | (alone & blocks).any(axis=(1, 2)))
        is_whole.append(are_equal(boards & around, blocks))
        boards, alone = world.stepped(boards), world.stepped(alone)
    found = set()
    for corner, changed, whole in zip(places, np.transpose(differs), np.transpose(is_whole), strict=True):
        contact = changed.argmax()
        times = [time for time in range(contact, contact + 21) if whole[time : time + 10].all()]
        if 0 < contact <= last_contact and times and changed[times[0]]:
            found.add(corner)
    return found


@pytest.mark.parametrize(
    ("grid", "boundary"),
    [
        ("", [(x, -3) for x in range(-6, 7)]),
        (":P14,13", []),
        (":P14,13", [(-4, -2)]),
        (":T15,15", []),
        (":K14*,13", []),
        (":S14", []),
    ],
)
def test_blocks_are_those_of_brute_force(grid, boundary):
    pattern = with_boundary(lifelab.load("r-pentomino").shift(-1, -1).with_rule("B3/S23" + grid), boundary)
    world = World(pattern, None if grid else Rect(-22, -22, 44, 44))
    room = world.area.grown(-1 if grid[:2] in (":T", ":K", ":S") else 0) if grid else Rect(-12, -12, 24, 24)
    expected = blocks_by_brute_force(pattern, world, room, 25)
    solutions = lifelab.catalysts(pattern, "block", generations=25).solutions
    assert expected
    assert {(each.pattern - pattern).bounds[:2] for each in solutions} == expected
    assert all(each.pattern.board.boundary == pattern.board.boundary for each in solutions)


def test_eaters_beside_a_boundary_cell():
    board = lifelab.parse("x = 12, y = 12, rule = LifeHistory\n.A$2.A$3A3$5.7B$5.7B$5.7B$5.7B$5.7B$5.7B$F4.7B!")
    assert len(lifelab.catalysts(board, "eater 1", want="nothing").solutions) == 7


def test_eaters_across_the_seam_of_a_torus():
    glider = lifelab.load("glider")
    moved = glider.with_rule("B3/S23:T200,100").shift(98, 45)
    plane, torus = (lifelab.catalysts(each, "eater 1", generations=12, want="nothing") for each in (glider, moved))
    expected = {frozenset(cells_of(each.with_rule(moved.rule).shift(98, 45))) for each in plane.patterns}
    assert {frozenset(cells_of(each)) for each in torus.patterns} == expected


def test_other_kinds_do_not_change_what_an_eater_leaves():
    def titles(*kinds):
        answer = lifelab.catalysts(lifelab.parse(FX77_LESS_AN_EATER), kinds, want="comeback")
        return {each.rle: each.title for each in answer.solutions if each.subtitle.startswith("Eater 1")}

    alone = titles("eater 1")
    assert alone
    assert titles("eater 1", "eater 2") == alone
    assert titles("block", "boat", "tub", "eater 2", "eater 1", "beehive", "loaf", "ship", "pond", "snake") == alone


def test_a_catalyst_lasts_only_if_it_stays_in_its_place():
    herschel = lifelab.load("herschel")
    for each in lifelab.catalysts(herschel, "block").solutions:
        lasts = cells_of(each.pattern - herschel) <= cells_of(each.pattern.advance(10_000))
        assert each.find.fate.loses_catalyst != lasts
        assert each.works or ("a catalyst is lost later" not in each.title) == lasts


def test_a_catalyst_of_two_objects_is_not_left_over():
    pair = lifelab.load("eater 1") | lifelab.load("block").shift(6, 6)
    assert lifelab.catalysts("glider", pair, generations=12, want="nothing").solutions[0].title == "Eats the glider"


def test_none_states_its_bounds():
    summary = lifelab.catalysts("glider", "tub", generations=4, want="comeback").summary
    assert "first touched by generation 4 and whole again within 20" in summary
    assert "only the 63 × 64 cells" in summary
