"""From a soup to a recipe."""

import os
import sys

import numpy as np
import pytest

import lifelab
from lifelab.core import ANTICLOCKWISE, FLIP_X, Cancelled, Progress
from lifelab.engines.kernels.ingredient_kernels import boards_of
from lifelab.searches.collisions.fleets import glider_cells
from lifelab.searches.collisions.gliders import contacts_of, pairs
from lifelab.searches.soups.generator import Soups
from lifelab.searches.syntheses.workbench.from_soup import index
from lifelab.searches.syntheses.workbench.from_soup.attempt import AttemptLimits
from lifelab.searches.syntheses.workbench.from_soup.task import SoupRecipe
from lifelab.searches.syntheses.workbench.from_soup.window import cells_in, timed
from tests.support import python, records, run, soup

# No collision of three gliders makes it. In its soup, a small reaction meets a still life.
STILL_LIFE = "xs15_3lk453z121"
SEED = "lifelab35738"


@pytest.fixture
def small_effort(monkeypatch):
    limits = [AttemptLimits(3, searches=8, wait=4)]
    monkeypatch.setattr("lifelab.searches.syntheses.workbench.from_soup.plan.attempt_limits", lambda: limits)


def test_the_window_runs_life_as_the_reference_engine_does():
    start = soup(14).shift(25, 25)
    boards = boards_of(timed(start.cells, 5), 5, 25)
    assert lifelab.Pattern(cells_in(boards[0])) == start
    assert lifelab.Pattern(cells_in(boards[-1])) == start.advance(20, "scipy")


@pytest.mark.skipif(sys.platform != "linux", reason="MALLOC_PERTURB_ is the GNU C library's")
def test_the_kernels_use_no_memory_that_they_have_freed():
    """With these settings, memory is filled with junk when it is freed."""
    script = """
import numpy as np
from lifelab.engines.kernels.ingredient_kernels import boards_of, frames_of
blinker = np.array([(0, 5, 5), (0, 6, 5), (0, 7, 5)])
frames, _ = frames_of(blinker[None], np.array([(0, 3)]), 44)
print(np.bitwise_count(boards_of(blinker, 0, 3)).sum(), np.bitwise_count(frames).sum())
"""
    settings = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    assert python(script, env=os.environ | settings).stdout.split() == ["12", "12"]


def test_the_index_has_every_pair_and_only_gliders_from_afar():
    stored = index.built_in_index()
    assert np.array_equal(stored.fleets[stored.costs == 2][:, :2], pairs())
    assert (contacts_of(stored.fleets[stored.costs == 3][::50], -400, 0) == 0).all()


def test_an_index_of_another_version_is_refused(tmp_path, monkeypatch):
    part = index.built_in_index().part(slice(3))
    index.write_index(part, tmp_path / "index.npz")
    assert np.array_equal(index.read_index(tmp_path / "index.npz").fleets, part.fleets)
    monkeypatch.setattr(index, "VERSION", 2)
    with pytest.raises(lifelab.PatternError, match="another version"):
        index.read_index(tmp_path / "index.npz")


@pytest.mark.parametrize("orientation", [FLIP_X, ANTICLOCKWISE])
def test_a_shape_is_found_in_any_orientation_place_and_time(orientation):
    alive = orientation.of_cells(lifelab.load("eater 1").cells) + np.array([20, -7])
    eater = lifelab.Pattern(alive)
    dead = (
        lifelab.Pattern.from_array(np.ones((16, 16), int)).shift(eater.bounds.x - 6, eater.bounds.y - 6) - eater
    ).cells
    cells = np.concatenate([alive, dead])
    matches = index.block(0).closest(cells, np.arange(len(cells)) < len(alive), generation=500, count=1)
    assert matches.costs.tolist() == [2]
    assert lifelab.Pattern(glider_cells(matches.gliders[0]).reshape(-1, 2)).advance(500) == eater


def test_a_soup_gives_gliders_from_afar_that_leave_just_the_object(small_effort):
    [record] = records(run("solve", "soup", "--seed", SEED, "--json", "--workers", 1))
    assert record["status"] == "found"
    gliders = lifelab.parse(record["rle"])
    assert gliders.population == 5 * record["cost"]
    assert sum(step["cost"] for step in record["steps"]) == record["cost"]
    assert lifelab.classify(gliders.rewind(500).advance(3000)).apgcode == STILL_LIFE
    assert sorted(each["supply"] for each in record["reaction"]["ingredients"]) == ["built", "collision"]


def test_a_failure_shows_the_reaction_in_its_place_and_what_it_lacks(small_effort):
    start = Soups("lifelab").pattern(45829).shift(100, 50)
    answer = lifelab.solve("soup", start, make="xs14_o4s079cz01", workers=1, seconds=600)
    assert answer.status == "unknown"
    assert answer.cost is None
    assert "there may be one" in answer.summary
    assert answer.reaction["obstacle"] == "missing ingredient"
    reaction = lifelab.parse(answer.reaction["rle"])
    assert not (reaction - start.advance(answer.reaction["generation"])).population
    assert any(reaction.advance(generations).find("xs14_o4s079cz01") for generations in range(12))
    [missing] = (each for each in answer.reaction["ingredients"] if each["supply"] == "missing")
    assert 0 < (lifelab.parse(missing["rle"]) & reaction).population < reaction.population


def test_a_stopped_search_goes_on_with_the_next_soup(small_effort):
    search = SoupRecipe(make="boat", seed="lifelab", numbers="4, 5", workers=1)
    progress = Progress()
    with pytest.raises(Cancelled):
        for reached in search.run(progress):  # noqa: B007
            if progress.fraction:
                progress.cancel()
    assert reached.status == "found"
    resumed = search.run(Progress())
    assert next(resumed).rle == reached.rle
    resumed.close()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seed": SEED, "make": "pulsar"}, "does not settle into an ash that has a pulsar"),
        ({"pattern": "boat"}, "from its start"),
        ({"pattern": "2o!"}, "leaves no object"),
        ({"seed": "lifelab"}, "a seed and a whole number"),
        ({"seed": "lifelab", "numbers": "1, two"}, "a seed and a whole number"),
        ({"pattern": "acorn", "seed": SEED}, "not both"),
        ({"pattern": "acorn", "rule": "B36/S23"}, "in Life"),
        ({}, "needs some live cells"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(lifelab.PatternError, match=cause):
        lifelab.solve("soup", **arguments)
