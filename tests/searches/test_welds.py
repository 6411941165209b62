"""Welds and stators that keep what their parts do."""

import lifelab
from lifelab.core import Progress
from lifelab.searches.stators.catalysts import reaction_as_if_welded, weld_catalysts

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
