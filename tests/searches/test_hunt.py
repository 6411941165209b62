"""The hunt for hasslers: its starts, its finds, the catalogue, and going on later."""

import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import lifelab
from lifelab.analysis.objects.symmetry import canonical_form
from lifelab.catalogue.store import open_catalogue
from lifelab.core import LIFE, ORIENTATIONS, Progress
from lifelab.formats.reader import read_stored
from lifelab.searches.hasslers.hunt import starts as starts_module
from lifelab.searches.hasslers.hunt.objects import active_object_named, usual_objects
from lifelab.searches.hasslers.hunt.search import Hunt
from lifelab.searches.hasslers.hunt.starts import Starts
from tests.support import records, run

T_TETROMINO = "3o$bo!"
SMALL_HUNT = Hunt(objects=T_TETROMINO, symmetries="half-turn", use=("eater 1",), count=1, workers=1)
# Written by SMALL_HUNT at its end.
SAMPLE = Path(__file__).parents[1] / "data" / "hunt-1.json"


@pytest.fixture
def near_starts(monkeypatch):
    monkeypatch.setattr(starts_module, "_RADIUS_CELLS", 4)


@pytest.mark.parametrize("name", ["half-turn", "quarter-turn", "two-mirrors", "two-diagonals"])
def test_the_starts_are_every_placement(near_starts, name):
    active = active_object_named("r-pentomino")
    starts = Starts([active], [name], LIFE)
    listed = [starts[index] for index in range(len(starts))]
    expected = set()
    for symmetry, orientation in product({each.symmetry for each in listed}, ORIENTATIONS):
        about_its_middle = orientation.of_cells(np.array(active.cells) - 1)
        for x, y in product(range(28, 36), repeat=2):
            cells = symmetry.images(map(tuple, (about_its_middle + np.array([x, y])).tolist()))
            expected.add(canonical_form([np.array(list(cells))]))
    forms = [canonical_form([each.cells]) for each in listed]
    assert expected <= set(forms)
    # Copies that overlap may make one pattern in two ways.
    assert len(set(forms)) > 0.9 * len(forms)


def test_a_hunt_finds_a_known_hassler_and_does_not_catalogue_it():
    [found] = [each for each in lifelab.hunt("B3/S23", [T_TETROMINO], "C2", "eater 1", 1) if each.period == 36]
    assert found.name == "22P36"
    assert not found.is_in_no_source
    assert lifelab.parse(found.start).advance(found.generation).alive == found.pattern.alive
    assert not records(run("catalogue", "list", "period:36", "--json"))


def test_what_is_in_no_source_is_catalogued_with_its_origin():
    results = replace(SMALL_HUNT, rule="B3/S238").run_to_end()
    [row] = results.rows("40")
    assert row.key in [each.key for each in results.rows("new")]
    [listing] = records(run("catalogue", "list", "period:40", "--json"))
    with open_catalogue() as catalogue:
        entry = catalogue.get(listing["id"])
    assert entry.tags == ("hassler",)
    assert str(entry.origin).startswith(f"hunt from {T_TETROMINO} under the symmetry “half-turn”")
    assert lifelab.classify(read_stored(entry.origin.start).advance(entry.origin.generation)).apgcode == row.apgcode


def test_a_hunt_goes_on_with_more_catalysts_and_keeps_its_finds():
    finished = SMALL_HUNT.run_to_end()
    assert list(Hunt.stopped()) == []
    deeper = replace(SMALL_HUNT, count=2).plan(Progress())
    state = deeper.resume()
    assert state.families == finished.families
    assert next(iter(deeper.shards(state))).portion.set_size == 2


def test_a_checkpoint_of_the_first_version_is_resumed():
    plan = SMALL_HUNT.plan(Progress())
    plan.checkpoint.path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLE, plan.checkpoint.path)
    assert plan.is_finished(plan.resume())
    printed = run("hunt", "--objects", T_TETROMINO, "--symmetries", "C2", "--use", "eater 1", "--count", 1).stdout
    assert "Period 36: 22P36 · 22 cells (record 22)" in printed


def test_the_usual_objects_of_life_include_the_forerunners_of_its_commonest_constellations():
    objects = usual_objects(LIFE, Progress())
    censuses = [lifelab.classify(lifelab.Pattern(each.cells)).census for each in objects[6:10]]
    assert len(objects) == 20
    assert {"xp2_7": 4} in censuses
    assert {"xs6_696": 4} in censuses


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rule": "B3/S23:T30,30"}, "open plane"),
        ({"rule": "B03/S23"}, "without B0"),
        ({"rule": "B2/S34H", "symmetries": "C4"}, "does not have the symmetry"),
        ({"objects": "gosper glider gun"}, "from 1 to 16 cells across"),
        ({"seconds": 0}, "more than 0 seconds"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(lifelab.PatternError, match=cause):
        lifelab.hunt(**options)
