"""Welds and stators that keep what their parts do."""

import pytest

import lifelab
from lifelab.core import CLOCKWISE, Orientation, Progress
from lifelab.searches.deadline import Deadline
from lifelab.searches.stators.catalysts import reaction_as_if_welded, weld_catalysts
from lifelab.searches.stators.signal_paths import signal_paths
from lifelab.searches.stators.tasks import Stator, Weld
from tests.searches.parts import clashing_snarks, part_and_signal

EATER = lifelab.load("eater 1")
MEAL = lifelab.load("glider").shift(-7, -7)


def with_opposite(pattern, dx, dy):
    """The pattern, and its image under the half turn that moves the eater by that much."""
    return pattern | lifelab.Pattern([(dx + 3 - x, dy + 3 - y) for x, y in pattern.cells.tolist()])


def welded_eaters(dx, dy):
    eaters = with_opposite(EATER, dx, dy)
    reaction = reaction_as_if_welded(eaters, with_opposite(MEAL, dx, dy).alive, 40)
    weld = weld_catalysts(eaters, reaction, Progress())
    return None if weld is None else eaters.with_cells(weld)


def test_catalysts_that_clash_are_welded_round_their_reaction():
    clashing = with_opposite(EATER, 3, 3)
    assert clashing.advance(1) != clashing
    weld = welded_eaters(3, 3)
    assert weld.advance(1) == weld
    assert (weld | with_opposite(MEAL, 3, 3)).advance(40) == weld


def test_catalysts_that_do_not_clash_stay_as_they_are():
    assert welded_eaters(9, 9) == with_opposite(EATER, 9, 9)


def test_no_weld_carries_out_a_reaction_that_breaks_the_rule():
    assert weld_catalysts(EATER, [(EATER | MEAL).alive, EATER.alive], Progress()) is None


def best(task, pattern, **options):
    return task(pattern, alternatives=1, **options).run_to_end().pattern


def reaction_of(pattern):
    return lifelab.classify(pattern).reaction


def test_every_weld_of_two_snarks_lets_the_glider_through():
    snarks, glider = clashing_snarks()
    answer = lifelab.solve("weld", snarks | glider)
    assert len(answer.patterns) == 12
    assert answer.minimal is True
    for board in answer.patterns:
        weld = board - glider
        assert weld.advance(1) == weld
        assert (board.advance(300) ^ weld).population == 5
    assert reaction_of(answer.pattern)["angle"] == 180


def test_a_closed_loop_is_welded_where_its_glider_goes_round():
    snarks, glider = clashing_snarks()
    opposite = lifelab.Pattern([(3 - x, 71 - y) for x, y in snarks.cells.tolist()])
    loop = best(Weld, snarks | opposite | glider)
    assert (loop - glider).advance(1) == loop - glider
    assert loop.advance(400).alive == loop.alive


def test_a_weld_alters_only_the_objects_that_clash():
    snarks, _ = clashing_snarks()
    far_from_the_clash = snarks.crop(0, 0, 40, 15) | snarks.crop(25, 0, 15, 30)
    assert not (far_from_the_clash - best(Weld, snarks)).population


@pytest.mark.parametrize(
    ("name", "orientation", "move"),
    [
        pytest.param("Snark", CLOCKWISE, (0, -2), id="over each other"),
        pytest.param("p4 bumper", Orientation(True, 1, 1), (-11, -20), id="with an oscillator"),
        pytest.param("Snark", Orientation(False, -1, 1), (27, 23), id="in the signal's way"),
    ],
)
def test_recognised_parts_are_welded_without_their_signals(name, orientation, move):
    snark, glider = part_and_signal("Snark")
    other, its_glider = part_and_signal(name, orientation, move)
    weld = best(Weld, snark | other)
    assert weld.advance(4) == weld
    assert ((weld | glider).advance(240) ^ weld).population == 5
    assert ((weld | its_glider).advance(240) ^ weld).population == 5


def test_parts_that_nobody_knows_are_welded_round_the_signals_on_the_board():
    meals = with_opposite(MEAL, 3, 3)
    board = (with_opposite(EATER, 3, 3) | meals).with_rule("B38/S23").shift(10**20, 0)
    welded = best(Weld, board)
    assert welded.advance(60) == welded - meals.with_rule("B38/S23").shift(10**20, 0)


def test_the_users_own_parts_are_recognised():
    snarks, glider = (each.with_rule("B3/S238") for each in clashing_snarks())
    with pytest.raises(lifelab.PatternError, match="no signal is found"):
        best(Weld, snarks)
    lifelab.Catalogue().add(lifelab.load("snark").with_rule("B3/S238"), name="Mine")
    weld = best(Weld, snarks)
    assert ((weld | glider).advance(300) ^ weld).population == 5


def test_marks_are_kept_as_well_as_the_signal():
    meals = with_opposite(MEAL, 3, 3)
    block = lifelab.parse("2o$2o!").shift(9, -4)
    weld = best(Weld, (with_opposite(EATER, 3, 3) | block | meals).mark(block)) - meals
    assert weld & block == block
    assert (weld | meals).advance(60) == weld


def test_an_object_that_no_signal_meets_is_not_welded_away():
    snark, _ = part_and_signal("Snark")
    with pytest.raises(lifelab.PatternError, match="no signal meets the object at"):
        best(Weld, snark | lifelab.parse("2o$2o!").shift(18, 3))


def test_a_weld_on_a_torus_is_one_of_the_real_board():
    snarks, glider = (each.shift(-20, -15).with_rule("B3/S23:T60,60") for each in clashing_snarks())
    weld = best(Weld, snarks)
    assert ((weld | glider).advance(160) ^ weld).population == 5


@pytest.mark.parametrize("name", ["p4 bumper", "Fx77", "CC semi-Snark"])
def test_the_stator_of_a_part_without_its_signal_still_takes_it(name):
    part, signal = part_and_signal(name)
    boat = lifelab.load("boat").shift(60, 0)
    smaller = best(Stator, part | boat, margin=1)
    assert smaller & boat == boat
    assert reaction_of(smaller | signal)["outputs"] == reaction_of(part | signal)["outputs"]
    assert reaction_of(smaller | signal)["every"] == reaction_of(part | signal)["every"]


def test_the_parts_of_a_loop_are_sent_no_signals_of_their_own(monkeypatch):
    sent = []
    monkeypatch.setattr("lifelab.searches.stators.holding.HeldScaffold.send", lambda *arguments: sent.append(arguments))
    assert signal_paths(lifelab.load("p49 bumper loop"), 3, Deadline()) is None
    assert not sent
