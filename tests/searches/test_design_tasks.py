import threading
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.core import Cancelled, Progress, Rect, parse_rule
from lifelab.searches.catalysts.task import Catalysts
from lifelab.searches.sat.tasks import Parent, Periodic
from lifelab.searches.ships.options import parse_speed
from lifelab.searches.ships.task import Ships
from tests.support import cells_of, records, run, soup

digits = st.sets(st.sampled_from("12345678")).map(lambda chosen: "".join(sorted(chosen)))
rules = st.one_of(
    st.builds("B{}/S{}".format, digits.filter(lambda births: "1" not in births), digits),
    st.sampled_from(["B3/S23", "B2-a/S12", "B3/S2-i34q", "B2ce3aiy/S12aei3r", "B2e3-cnq/S1c23-a"]),
)
drawings = st.sets(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1)


def every_board(width, height):
    bits = np.arange(1 << width * height)[:, None] >> np.arange(width * height) & 1
    return np.pad(bits.reshape(-1, height, width).astype(np.uint8), ((0, 0), (2, 2), (2, 2)))


def stepped(boards, rule):
    index = sum(
        np.roll(boards, (1 - y, 1 - x), (1, 2)).astype(np.int16) << 8 - 3 * y - x
        for y, x in product(range(3), repeat=2)
    )
    return np.frombuffer(parse_rule(rule).step_table(0), np.uint8)[index]


@settings(max_examples=15)
@given(rules, drawings)
def test_completions_and_parents_are_those_of_brute_force(rule, cells):
    pattern = lifelab.Pattern(cells, rule)
    box = pattern.bounds.grown(1)
    boards, drawn = every_board(*box[2:]), pattern.alive.window(box.grown(2))
    later, sizes = stepped(boards, rule), boards.sum(axis=(1, 2))
    for answer, fits in (
        (lifelab.solve("complete", pattern, margin=1), ((later == boards) & (boards >= drawn)).all(axis=(1, 2))),
        (lifelab.solve("parent", pattern, margin=1, smallest=True), (later == drawn).all(axis=(1, 2))),
    ):
        expected = ("found", sizes[fits].min(), True) if fits.any() else ("none", None, False)
        assert (answer.status, answer.population, answer.minimal) == expected


@settings(max_examples=15)
@given(rules, st.integers(1, 4), st.sampled_from(["none", "mirror", "half-turn"]))
def test_oscillators_are_those_of_brute_force(rule, period, symmetry):
    first = every_board(4, 3)
    first = first[
        (first == {"none": first, "mirror": first[:, :, ::-1], "half-turn": first[:, ::-1, ::-1]}[symmetry]).all(
            axis=(1, 2)
        )
    ]
    board, fits, periods = first, first.any(axis=(1, 2)), np.zeros(len(first), int)
    for generation in range(1, period + 1):
        board = stepped(board, rule)
        fits &= board.sum(axis=(1, 2)) == board[:, 2:-2, 2:-2].sum(axis=(1, 2))
        periods[(periods == 0) & (board == first).all(axis=(1, 2))] = generation
    expected = "found" if (fits & (periods == period)).any() else "none"
    # Asking for at least one cell leaves the SAT solver to answer alone.
    for cells in 0, 1:
        assert (
            lifelab.solve("periodic", period=period, size=(4, 3), symmetry=symmetry, cells=cells, rule=rule).status
            == expected
        )


@pytest.mark.parametrize(("side", "densest"), [(7, 28), (8, 36)])
def test_the_densest_still_lifes(side, densest):
    found, none = (lifelab.solve("periodic", period=1, size=(side, side), cells=densest + more) for more in (0, 1))
    assert found.population == densest
    assert none.status == "none"


@pytest.mark.parametrize(("period", "size", "symmetry"), [(5, "10x10", "mirror"), (4, "7x7", "C1"), (3, "8x7", "none")])
def test_oscillators_have_their_full_period(period, size, symmetry):
    found = lifelab.solve("periodic", period=period, size=size, symmetry=symmetry, seconds=60).pattern
    assert lifelab.classify(found).period == period
    assert len(lifelab.classify(found).census) == 1


def test_an_oscillator_keeps_the_painted_cells():
    painted = lifelab.Pattern([(10, 10), (11, 10), (10, 11)]).mark([(11, 11)])
    found = lifelab.solve("periodic", painted, period=2, size="6x6").pattern
    assert cells_of(painted) <= cells_of(found) - {(11, 11)} == cells_of(found)
    lopsided = lifelab.solve("periodic", painted, period=2, size="6x6", symmetry="mirror")
    assert lopsided.status == "none"
    assert (11, 11) in lopsided.conflict


def test_alternatives_grow_and_none_contains_an_earlier_one():
    answer = lifelab.solve("complete", lifelab.parse("2o$obo$2bo!").shift(40, -7))
    sets = [cells_of(pattern) for pattern in answer.patterns]
    assert [len(cells) for cells in sets] == sorted(map(len, sets))
    assert len(sets) == 12
    assert not any(earlier <= later for index, earlier in enumerate(sets) for later in sets[index + 1 :])
    assert all((40, -7) in cells for cells in sets)


def test_marks_say_which_cells_are_dead_and_which_free():
    corner = lifelab.Pattern([(0, 0), (1, 0), (0, 1)])
    assert lifelab.solve("complete", corner).population == 4
    assert lifelab.solve("complete", corner.mark([(1, 1)])).population == 5
    assert cells_of(lifelab.solve("complete", corner.mark([(2, 1), (1, 2)], 2)).pattern) - cells_of(corner) == {
        (2, 1),
        (1, 2),
    }
    cramped = lifelab.solve("complete", corner.mark([(5, 5)], 2))
    assert cramped.status == "none"
    assert cramped.conflict == ()
    assert "painted free" in cramped.summary


def test_only_the_cells_that_conflict_are_blamed():
    answer = lifelab.solve("complete", lifelab.parse("bo$3o6b2o$bo7b2o!"))
    assert answer.status == "none"
    assert set(answer.conflict) == {(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)}


def test_the_envelope_of_a_run_is_no_constraint_but_a_painted_one_is():
    conduit = lifelab.load("fx77")
    eater = conduit.inside(Rect(0, 0, 4, 4))
    trail = set().union(*(cells_of(conduit.advance(generation)) for generation in range(77))) - cells_of(conduit)
    posted = (conduit - eater).mark(sorted(trail), 2)
    found = lifelab.catalysts(posted, use=["eater 1"])
    assert conduit.alive in [each.pattern.alive for each in found.solutions]
    assert "sets no bounds" in found.summary

    painted = (conduit - eater).mark(sorted(cells_of(eater)), 2)
    assert [each.pattern.alive for each in lifelab.catalysts(painted, use=["eater 1"]).solutions] == [conduit.alive]


def test_a_weld_keeps_both_working_ends():
    eater = lifelab.load("eater 1")
    # The head, and the dead cells under it that a glider's meal needs.
    hook = eater.inside(Rect(0, 0, 3, 3)) | lifelab.Pattern([(0, 2), (1, 2), (1, 3), (0, 3)])
    both, hooks = (each | each.rotate(180).shift(6, 6) for each in (eater, hook))
    assert both.advance(1) != both
    weld = lifelab.solve("weld", both.mark(hooks)).pattern
    assert weld.advance(1) == weld == weld | (hooks & both)
    assert lifelab.classify(weld | lifelab.load("glider").shift(-7, -7)).reaction["role"] == "eater"
    with pytest.raises(lifelab.PatternError, match="mark the live cells"):
        lifelab.solve("weld", both)


def test_a_stator_shrinks_round_the_same_rotor():
    beacon = lifelab.load("beacon")
    answer = lifelab.solve("stator", beacon | lifelab.load("boat").shift(7, 0))
    assert answer.pattern == beacon
    assert answer.minimal is True
    smaller = lifelab.solve("stator", "snark", seconds=600).pattern
    assert smaller.population == 54
    assert lifelab.classify(smaller).reaction == lifelab.classify("snark").reaction
    assert lifelab.classify(lifelab.solve("stator", "fx77", margin=1).pattern).reaction["delay"] == 77


def test_an_ancestor_leads_to_the_pattern():
    pattern = soup(12).advance(3).shift(100, 5)
    assert lifelab.solve("parent", pattern, generations=2).pattern.advance(2) == pattern


def test_no_parent_in_the_margin_does_not_make_an_orphan():
    answer = lifelab.solve("parent", lifelab.parse("3o!"), margin=0)
    assert answer.status == "none"
    assert answer.orphan is False


def test_a_garden_of_eden_is_proved():
    # Nicolay Beluchenko's Flower of Eden, of 2009.
    flower = "b3o2b2o$b2obobob3o$b3o2b5o$obobobobobo$4obobobo$4b3o$bobobob4o$obobobobobo$5o2b3o$3obobob2o$3b2o2b3o!"
    answer = lifelab.solve("parent", lifelab.parse(flower), seconds=60)
    assert answer.status == "none"
    assert answer.orphan is True


@pytest.mark.parametrize(
    ("speed", "width", "symmetry", "status"),
    [
        ("c/3", 6, "even", "found"), ("c/4", 7, "odd", "found"), ("c/4", 6, "odd", "none"), ("2c/5", 7, "odd", "none"),
        ("2c/5", 8, "odd", "found"), ("2c/4", 5, "none", "found"), ("2c/4", 4, "none", "none"),
        ("2c/4", 6, "gutter", "found"),
    ],
)  # fmt: skip
def test_ships_by_qfinds_answers(speed, width, symmetry, status):
    answer = lifelab.ships(speed, width, symmetry)
    assert answer.status == status
    if answer.pattern:
        cells, period = parse_speed(speed)
        result = lifelab.classify(answer.pattern)
        assert result.period == period
        assert result.displacement == (0, -cells)


@settings(max_examples=25)
@given(rules, st.sampled_from([(1, 2), (1, 3), (2, 3), (2, 4)]))
def test_the_ship_search_misses_nothing_that_brute_force_finds(rule, speed):
    cells, period = speed
    first = np.pad(every_board(4, 3), ((0, 0), (3, 3), (0, 0)))
    board, fits = first, first.any(axis=(1, 2))
    for generation in range(1, period + 1):
        board = stepped(board, rule)
        fits &= board.sum(axis=(1, 2)) == board[:, :, 2:-2].sum(axis=(1, 2))
        fits &= (board == np.roll(first, -cells * generation // period, 1)).all(axis=(1, 2)) == (generation == period)
    status = lifelab.ships(f"{cells}c/{period}", 4, rule=rule).status
    assert status == "found" if fits.any() else status in ("found", "none")


@pytest.mark.parametrize(
    ("name", "catalyst", "count"),
    [
        ("herschel", "block", 21),
        ("herschel", "eater 1", 80),
        ("r-pentomino", "block", 25),
        ("r-pentomino", "eater 1", 57),
    ],
)
def test_the_published_counts_of_catalysts(name, catalyst, count):
    pattern = lifelab.load(name).rotate(90).shift(-500, 31)
    solutions = lifelab.catalysts(pattern, catalyst).solutions
    assert len({each.rle for each in solutions}) == len(solutions) == count
    for each in solutions[::9]:
        added, board = each.pattern - pattern, each.pattern.advance(each.recovered)
        assert board & added == added
        assert board != pattern.advance(each.recovered) | added
        assert each.census == lifelab.classify(each.pattern).census


def test_pairs_include_those_in_which_one_lets_the_other_recover():
    herschel = lifelab.load("herschel")
    solutions = lifelab.catalysts(herschel, ["block", "eater 1"], 2, 24).solutions
    singles = [cells_of(each.pattern) for each in solutions if " + " not in each.subtitle]
    pairs = [cells_of(each.pattern) for each in solutions if " + " in each.subtitle]
    assert {any(single < pair for single in singles) for pair in pairs} == {True, False}
    assert len(set(map(frozenset, pairs))) == len(pairs)
    assert len(lifelab.catalysts(herschel, ["block", "eater 1"], 2, 24, workers=1).solutions) == len(solutions)


def test_filters_and_other_rules():
    glider = lifelab.load("glider")
    eaten = lifelab.catalysts(glider, "eater 1", generations=12, want="nothing").solutions
    assert eaten
    assert all(each.census == {"xs7_178c": 1} for each in eaten)
    assert all(each.census["xq4_153"] for each in lifelab.catalysts("herschel", "block", want="glider").solutions)
    back = lifelab.catalysts("herschel", "block", 2, 50, want="comeback").solutions
    assert 0 < len(back) < len(lifelab.catalysts("herschel", "block", 2, 50).solutions)
    pedestrian = glider.with_rule("B38/S23")
    assert len(lifelab.catalysts(pedestrian, "eater 1", generations=12, want="nothing").solutions) == len(eaten)


def test_a_catalyst_from_the_catalogue():
    run("catalogue", "add", "eater 1", "--name", "My hook")
    assert "My hook" in lifelab.catalysts("glider", "my hook", generations=12).solutions[0].subtitle


SLOW = [
    Parent(soup(30), 6, seconds=600),
    Periodic(period=19, size="12x12", seconds=600),
    Ships("3c/7", 10, "even"),
    Catalysts(count=3, pattern=lifelab.load("herschel")),
]


@pytest.mark.parametrize("task", SLOW, ids=lambda task: type(task).__name__)
def test_a_long_search_can_be_cancelled(task):
    progress = Progress()
    timer = threading.Timer(0.5, progress.cancel)
    timer.start()
    with pytest.raises(Cancelled):
        task.run_to_end(progress)


def test_out_of_time_is_unknown_and_never_none():
    answer = lifelab.ships("3c/7", 10, "even", seconds=0.2)
    assert answer.status == "unknown"
    assert answer.summary == "Nothing found in 0.2 seconds"
    assert answer.pattern is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "parent", "gun", "--margin", 5000], "past the limit of 40,000"),
        (["solve", "periodic", "--period", 30, "--size", "90x90"], "90 × 90 cells over 30 generations"),
        (["solve", "periodic", "--period", 2, "--size", "6"], "not a size"),
        (["solve", "periodic", "--period", 2, "--size", "6x5", "--symmetry", "diagonal"], "square box"),
        (["solve", "stator", "block"], "no rotor"),
        (["solve", "complete", "confrontation"], "two-state"),
        (["ships", "--speed", "c/4 diagonal", "--width", 4], "orthogonal"),
        (["ships", "--speed", "c/4", "--width", 40], "from 1 to 12"),
        (["catalysts", "herschel", "--use", "blinker"], "not a still life"),
    ],
)
def test_refusals(arguments, cause):
    result = run(*arguments)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_the_commands(tmp_path):
    lifelab.Pattern([(7, 7), (8, 7), (7, 8)]).save(drawing := tmp_path / "in.rle")
    [found] = records(run("solve", "complete", drawing, "-o", tmp_path / "out.rle", "--catalogue", "--json"))
    assert found["status"] == "found"
    assert found["population"] == 4
    assert found["minimal"] is True
    assert lifelab.load(tmp_path / "out.rle").bounds == (7, 7, 2, 2)
    assert "by completing a drawing" in run("catalogue", "show", 1).stdout
    [parent] = records(run("solve", "parent", drawing, "--json"))
    assert parent["orphan"] is False
    assert cells_of(lifelab.parse(parent["rle"]).advance(1)) == {(7, 7), (8, 7), (7, 8)}
    [none] = records(run("solve", "periodic", "--period", 3, "--size", "5x5", "--json"))
    [ship] = records(run("ships", "--speed", "2c/4", "--width", 5, "--symmetry", "none", "--json"))
    assert none["status"] == "none"
    assert none["rle"] is None
    assert ship["status"] == "found"
    both = records(
        run("catalysts", "herschel", "--use", "block", "eater 1", "--count", 1, "--generations", 60, "--json")
    )
    assert len(both) == 101
    assert set(both[0]) == {"rle", "recovered", "census", "title", "works", "gives_signal", "reaction", "is_welded"}
