"""The ship search under rules that lack symmetries, and on bounded grids."""

import base64

import numpy as np
import pytest
from lifelab.design import row_search
from scipy import ndimage

import lifelab
from lifelab.core import LIFE, Rect, parse_rule
from lifelab.searches.ships.search import courses
from tests.searches.brute_force import World, are_equal

EASTBOUND = "MAPARIAHBIAMMAAIAAAAAAAgABACgAAAIAAAIAAgIAAgAAAACCACAAIAAAAAIAAAAAAAIAgAIAAAACAAAAAAAAAAA"
WEIGHTS = (1 << np.arange(8, -1, -1)).reshape(3, 3)
DIRECTIONS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def map_rule(table):
    return "MAP" + base64.b64encode(np.packbits(table)).decode().rstrip("=")


def mirrored(half, symmetry):
    left = {
        "none": half[..., :0],
        "odd": half[..., :0:-1],
        "even": half[..., ::-1],
        "gutter": np.pad(half[..., ::-1], ((0, 0), (0, 0), (0, 1))),
    }
    return np.concatenate([left[symmetry], half], axis=2)


def random_phases(chance, cells, period, width, symmetry):
    """Random cells for each generation of a period, and then the first again, further north."""
    half = chance.random((period, 2, width)) < 0.6
    shapes = np.pad(mirrored(half, symmetry), ((0, 0), (cells + 2, 2), (2, 2)))
    return [np.roll(shapes[time % period], -(cells * time // period), 0) for time in range(period + 1)]


def lopsided_rule(seed, *ship):
    """A random rule. Few have a small ship, so it is changed to fit random phases, if some soon fit any rule."""
    chance = np.random.default_rng(seed)
    table = (chance.random(512) < 0.1) & (np.bitwise_count(np.arange(512)) > 1)
    for _ in range(300):
        phases = np.rot90(random_phases(chance, *ship), seed, (1, 2))
        before = ndimage.correlate(phases[:-1].astype(int), WEIGHTS[None], mode="constant")
        changed = table.copy()
        changed[before] = phases[1:]
        if phases.any() and not changed[0] and (changed[before] == phases[1:]).all():
            return map_rule(changed)
    return map_rule(table)


def has_small_ship(rule, cells, period, width, symmetry):
    """Whether a ship starts three rows long and keeps to that width and symmetry, in any direction."""
    halves = np.arange(1, 1 << 3 * width)[:, None] >> np.arange(3 * width) & 1
    starts = mirrored(halves.reshape(-1, 3, width).astype(bool), symmetry)
    lane = np.pad(starts.any(axis=(0, 1)), 1)
    first = np.pad(starts, ((0, 0), (period, period), (1, 1)))
    for turns in range(4):
        world = World(lifelab.Pattern(rule=rule), Rect(0, 0, *np.rot90(first[0], turns).shape[::-1]))
        board, fits = first, np.ones(len(first), bool)
        for generation in range(1, period + 1):
            board = np.rot90(world.stepped(np.rot90(board, turns, (1, 2))), -turns, (1, 2))
            fits &= are_equal(board & lane, board)
            if symmetry != "none":
                fits &= are_equal(board, board[..., ::-1])
            if cells * generation % period == 0:
                is_back = are_equal(board, np.roll(first, -cells * generation // period, 1))
                fits &= is_back == (generation == period)
        if fits.any():
            return True
    return False


@pytest.mark.parametrize(("width", "symmetry"), [(3, "none"), (2, "odd"), (2, "even"), (3, "gutter")])
def test_no_ship_of_a_lopsided_rule_is_missed(width, symmetry):
    directions = set()
    for seed in range(12):
        cells, period = [(1, 2), (1, 3), (2, 4)][seed // 4]
        rule = lopsided_rule(seed, cells, period, width, symmetry)
        for narrower in width, width - 1:
            ship = lifelab.ships(f"{cells}c/{period}", narrower, symmetry, rule=rule).pattern
            if has_small_ship(rule, cells, period, narrower, symmetry):
                assert ship
                [direction] = [
                    (x, y) for x, y in DIRECTIONS if ship.advance(period) == ship.shift(cells * x, cells * y)
                ]
                directions.add(direction)
    assert directions == set(DIRECTIONS)


def test_a_ship_that_flies_only_east():
    ship = lifelab.ships("2c/4", 5, rule=EASTBOUND).pattern
    assert ship.advance(4) == ship.shift(2, 0)


def test_a_mirrored_ship_under_a_rule_with_no_mirror():
    table = np.frombuffer(LIFE.step_table(0), np.uint8).copy()
    table[0b110_101_101] = 1
    rule = map_rule(table)
    assert len(parse_rule(rule).orientations) == 1
    ship = lifelab.ships("c/3", 6, "even", rule=rule).pattern
    assert lifelab.classify(ship).speed == "c/3 orthogonal"


@pytest.mark.parametrize(("rule", "count"), [("B3/S23", 1), ("B2/S34H", 1), ("B3/S23:T30,20", 2), (EASTBOUND, 3)])
def test_directions_that_are_alike_are_searched_once(rule, count):
    assert len(courses(parse_rule(rule), 5, "none")) == count


@pytest.mark.parametrize(("width", "status"), [(4, "none"), (5, "found")])
def test_no_node_is_dropped_when_all_hashes_collide(monkeypatch, width, status):
    monkeypatch.setattr(row_search, "_SEEN_SLOTS", 1)
    monkeypatch.setattr(row_search, "_LOOKAHEAD_SLOTS", 1)
    assert lifelab.ships("2c/4", width).status == status


def test_a_ship_must_fit_its_grid():
    ship = lifelab.ships("2c/4", 5, rule="B3/S23:P0,5").pattern
    assert str(ship.rule) == "B3/S23:P0,5"
    assert ship.advance(40) in (ship.shift(20, 0), ship.shift(-20, 0))
    cramped = lifelab.ships("2c/4", 5, rule="B3/S23:T6,6")
    assert cramped.status == "none"
    assert "a torus of 6 × 6; the widths searched were 4 going north" in cramped.summary
