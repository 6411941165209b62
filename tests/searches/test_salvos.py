"""Several gliders at a target."""

import numpy as np
import pytest

import lifelab
from lifelab.core import ORIENTATIONS, PatternError
from lifelab.searches.collisions.fleets import HEADINGS, glider_cells, oriented
from tests.support import records, run


@pytest.mark.parametrize(("target", "gliders"), [("block", 2), ("pentadecathlon", 3), ("lwss", 2)])
def test_a_sample_has_the_target_and_gliders_that_could_have_come_from_afar(target, gliders):
    found = lifelab.collide(gliders, target, count=12, workers=1)
    assert len({each.rle for each in found}) == 12
    for each in found:
        start = each.pattern
        assert start.population == lifelab.load(target).population + 5 * gliders
        assert start.rewind(600).advance(600) == start


def test_a_sample_says_what_each_makes_and_follows_its_seed():
    first, again, other = (lifelab.collide(2, "beehive", count=8, seed=seed, workers=1) for seed in "aab")
    assert first == again != other
    for each in first:
        assert (lifelab.classify(each.pattern).census or {}) == each.census


def test_a_search_lists_the_salvos_that_leave_just_the_product():
    arguments = "--target block --gliders 2 --make boat --tries 600 --workers 1 --json"
    found = records(run("collide", *arguments.split()))
    assert found
    for each in found:
        verdict = lifelab.classify(lifelab.parse(each["rle"]))
        assert verdict.census == {"xs5_253": 1}
        assert verdict.reaction["cost"] == 2


def test_a_search_ends_when_no_new_salvos_come():
    result = run("collide", "--target", "block", "--gliders", 1, "--make", "pulsar", "--workers", 1)
    assert "collisions turned the target into a pulsar" in result.stdout
    assert result.stdout.startswith("None of")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"gliders": 13, "target": "block"}, "limit of 12"),
        ({"gliders": 2, "target": lifelab.load("block").with_rule("B36/S23")}, "more need Life"),
        ({"target": "gosper glider gun", "make": "boat"}, "a target that settles"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(PatternError, match=cause):
        lifelab.collide(**arguments)


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_turned_glider_has_the_turned_cells(orientation):
    gliders = np.array([(*heading, 3, -5, age) for heading in HEADINGS for age in range(-3, 4)])
    turned_cells = orientation.of_cells(glider_cells(gliders))
    for cells, wanted in zip(glider_cells(oriented(gliders, orientation)), turned_cells, strict=True):
        assert sorted(cells.tolist()) == sorted(wanted.tolist())
