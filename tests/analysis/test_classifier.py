import hashlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.budget import Budget
from lifelab.analysis.classify import classifier
from lifelab.analysis.objects.board_objects import census_of, find_objects
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.shape import Shape, cells_of_shapes, step
from lifelab.core import Cancelled, QuadTree, parse_rule
from tests.support import cells_of, census, naive_step, notations, soup

glider, block, blinker, gun = map(lifelab.load, ("glider", "block", "blinker", "gun"))


@pytest.mark.parametrize(
    ("pattern", "summary"),
    [
        (lifelab.Pattern(), "Empty"),
        (block, "Still life"),
        (lifelab.load("pulsar"), "Oscillator, period 3"),
        (glider, "Spaceship, period 4, c/4 diagonal, heading south-east"),
        (lifelab.load("diehard"), "Dies at generation 130"),
        (lifelab.load("diehard").advance(100), "Dies at generation 130"),
        (lifelab.parse("x = 4, y = 1\n4o!"), "Becomes a beehive at generation 2"),
        (lifelab.parse("3o$bo!"), "Becomes a traffic light at generation 9"),
        (lifelab.load("r-pentomino"), "Methuselah: settles at generation 1,103 into 25 objects"),
        (gun, "Glider gun, period 30, in 36 × 9"),
        (lifelab.load("block_switch_engine"), "Becomes a puffer, period 288, c/12 diagonal, heading north-west"),
        (glider | block.shift(-30, 0), "Glider, Block: 2 objects that never meet"),
        (
            lifelab.load("pentadecathlon") | blinker.shift(200_000, 200_000),
            "Pentadecathlon, Blinker: oscillator, period 30",
        ),
        (glider.with_rule("B3/S23:T11,8"), "Spaceship, period 4, c/4 diagonal, heading south-east"),
        (glider.with_rule("B3/S23:T12+3,9"), "Spaceship, period 4, c/4 diagonal, heading south-east"),
        (glider.with_rule("B3/S23:T0,9"), "Spaceship, period 4, c/4 diagonal, heading south-east"),
        (glider.with_rule("B3/S23:P12,12"), "Becomes a block at generation 15"),
        (lifelab.parse("x = 8, y = 8, rule = B3/S23:T8,8\n8o2$8o2$8o2$8o!"), "Still life"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verdicts(pattern, summary):
    assert lifelab.classify(pattern).summary == summary


def test_a_ship_across_the_seam_keeps_its_name():
    result = lifelab.classify(glider.with_rule("B3/S23:T20,20").shift(9, 9))
    assert result.name == "Glider"
    assert result.displacement == (1, 1)
    assert result.census == {"xq4_153": 1}


def test_a_budget_that_runs_out_says_so():
    result = lifelab.classify(lifelab.load("acorn"), max_generations=1001)
    assert result.kind == "undecided"
    assert result.generations == 1001
    assert result.summary == "Undecided after 1,001 generations"


def test_ships_that_will_collide_later_have_not_settled():
    near, far = (glider | block.shift(distance, distance) for distance in (100, 1_000_000))
    assert lifelab.classify(far).kind == "undecided"
    later = lifelab.classify(far, max_generations=10**7)
    assert later.kind == "dies"
    assert later.lifespan == lifelab.classify(near).lifespan + 4 * 999_900


@pytest.mark.parametrize("distance", [0, 600])
def test_a_gun_whose_stream_is_eaten_becomes_an_oscillator(distance):
    capped = gun | lifelab.load("eater").shift(34 + distance, 20 + distance)
    result = lifelab.classify(capped)
    assert result.kind == "settles"
    assert result.summary[:32] == "Becomes an oscillator, period 30"
    assert lifelab.classify(capped.advance(result.lifespan)).period == 30
    assert lifelab.classify(capped.advance(result.lifespan - 1)).lifespan == 1


@pytest.mark.parametrize("distance", [100, 300, 1000])
def test_a_gun_that_a_ship_will_destroy_is_no_gun(distance):
    doomed = gun | glider.shift(10 - distance, -distance)
    result = lifelab.classify(doomed)
    assert result.kind == "settles"
    assert result.final_population == doomed.advance(result.lifespan).population


def test_an_explosive_rule_is_seen_to_grow():
    assert lifelab.classify(soup(20, rule="Seeds")).kind == "growing"


@pytest.mark.parametrize("name", ["pentadecathlon", "lwss", "diehard", "b-heptomino", "gun"])
def test_hash_collisions_change_nothing(name):
    pattern = lifelab.load(name)
    assert classifier.classify(pattern, hasher=lambda shape: shape.bits.bit_count() % 2) == classifier.classify(pattern)


def test_a_classification_can_be_cancelled():
    budget = Budget()
    budget.progress.cancel()
    with pytest.raises(Cancelled):
        classifier.classify(lifelab.load("acorn"), budget=budget)


@pytest.mark.parametrize(
    ("seed", "lifespan", "objects"),
    [
        ("k_test0", 335, "xp2_7:7 xs4_33:1 xs6_696:1"),
        ("k_test1", 1947, "xs4_33:30 xp2_7:25 xs6_696:9 xq4_153:6 xs5_253:3 xs7_2596:2 xs4_252:1 xs6_356:1"),
        ("k_test2", 19, "xp2_7:3 xs4_33:2 xs5_253:1"),
    ],
)
def test_catagolue_soups(seed, lifespan, objects):
    cells = np.unpackbits(np.frombuffer(hashlib.sha256(seed.encode()).digest(), np.uint8)).reshape(16, 16)
    result = lifelab.classify(lifelab.Pattern(QuadTree.from_array(cells)))
    assert result.lifespan == lifespan
    assert result.census == census(objects)


@settings(max_examples=25)
@given(
    st.sampled_from(
        [
            "B36/S23",
            "B3/S2-i34q",
            "B2/S34H",
            "B36/S125",
            "B2-a/S12",
            "B013/S23",
            "B3/S23:T12,10",
            "B3/S23:K9,8",
            "B3/S23:P14,9",
        ]
    ),
    st.integers(0, 999),
)
def test_verdicts_hold_in_other_rules_and_grids(rule, seed):
    pattern = soup(6, seed=seed, density=0.5, rule=rule)
    result = classifier.classify(pattern, 5000, Budget(1_000_000))
    if result.kind == "dies":
        assert [bool(pattern.advance(result.lifespan - back).population) for back in (1, 0)] == [True, False]
    elif result.kind == "settles":
        settled = pattern.advance(result.lifespan)
        assert settled.population == result.final_population
        assert not lifelab.classify(settled).lifespan
        assert lifelab.classify(settled.advance(60)).census == result.census
    elif result.apgcode:
        assert pattern.advance(result.period) == pattern.shift(*result.displacement)


@given(notations(), st.integers(0, 999), st.integers(1, 40))
def test_shapes_step_as_cells_do(notation, seed, width):
    pattern = soup(width, 5, seed, 0.6) | lifelab.parse("o$o!")
    shape, dx, dy = step(Shape.from_array(pattern.alive.window(pattern.bounds)), parse_rule(notation).table)
    cells = cells_of_shapes([shape])[0] + (pattern.bounds.x + dx, pattern.bounds.y + dy)
    assert set(map(tuple, cells.tolist())) == naive_step(cells_of(pattern), parse_rule(notation))


@pytest.mark.parametrize("phase", range(15))
def test_settled_objects_are_named_round_an_active_region(phase):
    names = ["pulsar", "pentadecathlon", "traffic light", "bi-block", "lwss", "beacon", "queen bee shuttle"]
    board = lifelab.load("acorn").shift(0, 90)
    for index, name in enumerate(names):
        board |= lifelab.load(name).shift(50 * index, 0)
    board = board.advance(phase)
    objects = find_objects(board)
    found = census_of([thing for thing in objects if thing.reach.y < 50])
    assert sorted(found.values()) == [1, 1, 1, 1, 1, 2, 4]
    assert [thing.reach.y > 50 for thing in objects if thing.kind == "active"].count(False) == 0
    assert any(thing.kind == "active" for thing in objects)
    assert sum(len(thing.cells) for thing in objects) == board.population


def test_a_symmetric_ship_on_a_torus_is_seen_from_its_first_generation():
    pattern = lifelab.parse("x=3,y=3,rule=B2/S34H:T4,11\nobb$obo$obo!")
    assert lifelab.classify(pattern).lifespan == 1
    assert lifelab.classify(pattern.advance(1)).kind == "spaceship"


@pytest.mark.parametrize(("grid", "stride"), [("K40*,40", 53), ("C12,12", 13), ("T9,9", 13), ("S10", 13)])
def test_a_verdict_on_a_bounded_grid_is_that_of_every_phase(grid, stride):
    settled = lifelab.parse(f"x=3,y=3,rule=B3/S23:{grid}\nbo$2bo$3o!").advance(2000)
    results = [lifelab.classify(settled.advance(generation)) for generation in range(0, 170, stride)]
    assert len({(each.kind, each.period, each.mod, str(each.census)) for each in results}) == 1


def test_a_ship_between_walls_is_not_in_the_census():
    result = lifelab.classify(lifelab.parse("x=4,y=5,rule=B35/S236:P8,6\nooob$ooob$bbob$oooo$bboo!").advance(90))
    assert result.kind == "oscillator"
    assert result.period == 9
    assert result.census == {}


@pytest.mark.parametrize("seed", range(5))
def test_boxing_ships_together_finds_the_same_first_contact(seed, monkeypatch):
    random = np.random.default_rng(seed)
    places, velocities = random.integers(0, 30_000, (600, 2)), random.choice([-0.25, 0, 0.25], (600, 2))
    things = [Trajectory(*place, *(place + 3), *velocity) for place, velocity in zip(places, velocities, strict=True)]
    pair_by_pair = first_contact(things), first_contact(things[:20])
    monkeypatch.setattr("lifelab.analysis.objects.contact._PAIRS_AT_ONCE", 16)
    assert (first_contact(things), first_contact(things[:20])) == pair_by_pair
    assert pair_by_pair[0] is not None
