"""What every search that is made of shards does, and what a declaration gets."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest

import lifelab
from lifelab.core import Cancelled, Progress
from lifelab.searches import registry
from lifelab.searches.catalysts.task import Catalysts
from lifelab.searches.hasslers.task import Hasslers
from lifelab.searches.ships.task import Ships
from lifelab.searches.soups.search import SoupSearch
from lifelab.searches.still_lifes.search import StillLifeList
from lifelab.searches.syntheses.workbench.collide import Collide
from tests.support import run

# Each has several shards.
SEARCHES = {
    "soups": SoupSearch(300, "shards"),
    "sample": Collide(4, count=150),
    "sweep": Collide(target="pulsar"),
    "recipe": Collide(3, make="pond", tries=4000),
    "salvo": Collide(2, "block", count=20),
    "catalysts": Catalysts(lifelab.load("herschel"), ("eater 1",), count=2, generations=20),
    "hasslers": Hasslers(lifelab.parse("3bo$2bobo$bo3bo$2b3o$2o3b2o!"), ("block",), 2, "none", generations=20),
    "ships": Ships("c/4", 7, "odd"),
    "still lifes": StillLifeList(16),
}


def last_report(search):
    return search.report(search.run_to_end()).records


@cache
def undisturbed_report(name):
    return last_report(replace(SEARCHES[name], workers=3))


@pytest.mark.parametrize("name", SEARCHES)
def test_a_cancelled_search_goes_on_from_its_checkpoint(name, home):
    search, whole = SEARCHES[name], undisturbed_report(name)
    progress = Progress()
    with pytest.raises(Cancelled):
        for reached in replace(search, workers=1).run(progress):  # noqa: B007
            if progress.fraction:
                progress.cancel()
    with closing(search.run(Progress())) as again:
        assert search.report(next(again)).records == search.report(reached).records
    assert progress.fraction < 1
    assert last_report(search) == whole
    assert [path.name for path in home.glob("searches/*") if not path.name.startswith("seen")] == []


@pytest.mark.parametrize("name", SEARCHES)
def test_one_worker_gives_the_answer_of_three_and_passes_over_a_damaged_checkpoint(name):
    search, whole = replace(SEARCHES[name], workers=1), undisturbed_report(name)
    path = search.plan(Progress()).checkpoint.path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('{"version": 1, "collisions": 7, "shards": 7, "finds": 7')
    assert last_report(search) == whole


@pytest.mark.parametrize("words", registry._SEARCHES)
def test_every_command_takes_workers_and_a_scheduler(words):
    help = run(*words.split(), "--help").stdout
    assert "--workers" in help
    assert "--scheduler" in help


def test_the_searches_have_names_of_their_own():
    names = [kind.name for kind in registry.all_searches()]
    assert len(set(names)) == len(names)


def test_a_count_may_be_written_with_an_exponent():
    assert lifelab.search(1e2, seed="a") == lifelab.search(100, seed="a")
    with pytest.raises(TypeError, match="whole number"):
        lifelab.search(1.5)
