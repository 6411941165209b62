"""The library's components do what is stored and published of them, and are named wherever they are seen.

What needs a run is tested on a sample. `scripts/bench library` runs every component.
"""

import csv
import random
from collections import Counter
from pathlib import Path

import pytest

import lifelab
from lifelab.analysis.budget import Budget
from lifelab.analysis.component_facts import component_facts
from lifelab.analysis.known_patterns import component_rows, known_patterns, name_of
from lifelab.analysis.machines import components
from lifelab.analysis.machines.anchors import Islands
from lifelab.analysis.machines.component_search import find_components
from lifelab.analysis.machines.measuring import component_texts, measure_component
from lifelab.analysis.machines.survey import survey_objects
from lifelab.catalogue.library import named
from lifelab.core import LIFE
from tests.analysis.test_components import stream
from tests.analysis.test_reactions import turned
from tests.support import soup

FACTS = component_facts()
with (Path(__file__).parents[1] / "data" / "published-components.tsv").open(encoding="utf-8") as table:
    PUBLISHED = list(csv.DictReader(table, delimiter="\t"))
# Their published repeat times allow for a neighbouring conduit, or for another way of taking the output away.
OTHER_REPEAT_TIMES = {"F166", "F176", "Fx158", "R284", "Rx162", "L156-2", "L198", "Lx156", "Lx195", "Bx106", "BRx46B"}
SAMPLE = random.Random("components").sample([row["name"] for row in PUBLISHED], 8)
# One of each role and input, stable and periodic, that counts or does not.
ONE_OF_EACH_KIND = {(each.role, each.input, each.period > 1, each.every > 1): each.name for each in FACTS.values()}


def machines_on(pattern):
    return [each for each in survey_objects(pattern, Budget(), 16).objects if each.machine]


def names_on(pattern):
    return [each.name for each in machines_on(pattern)]


def is_listed_alone(name):
    """In an orientation that varies through the library."""
    return names_on(turned(lifelab.load(name), list(FACTS).index(name) % 8)) == [name]


@pytest.mark.parametrize("name", sorted({*SAMPLE, *ONE_OF_EACH_KIND.values()}))
def test_the_stored_facts_are_those_that_simulation_gives(name):
    """If this fails after a change that was meant, run scripts/measure_components.py."""
    assert measure_component(name, component_texts()[name]) == FACTS[name]._replace(shares_scaffold=False)


def test_each_component_has_stored_facts():
    assert list(component_texts()) == list(FACTS)


def test_every_row_is_an_entry_with_a_sentence_and_has_published_figures():
    assert [row.name for row in component_rows()] == [row["name"] for row in PUBLISHED]
    assert {known.name for known in known_patterns() if known.kind == "component"} == set(FACTS)
    assert lifelab.load("f171").author == "Brice Due, 2006"
    assert lifelab.load("f171").comments == (
        "Sends a Herschel straight on in 171 generations, and lets out a glider. The next signal can follow after 227"
        " generations. It needs the glider that its output sends back, to tidy up. From Golly's Herschel collection.",
    )


def test_the_figures_are_the_published_ones():
    for row in PUBLISHED:
        facts = FACTS[row["name"]]
        assert facts.input == row["input"], row
        assert named(facts.main_output) is named(name_of(row["output"], LIFE) or row["output"]), row
        assert named(facts.main_output) or facts.main_output == row["output"], row
        assert facts.period == int(row["period"]), row
        assert (facts.turn or "") == row["turn"], row
        if row["delay"]:
            assert facts.delay == int(row["delay"]), row
        if row["angle"]:
            assert facts.angle == int(row["angle"]), row
            assert facts.colour == row["colour"], row
            assert facts.delay % 8 == int(row["remainder"]), row
        if row["repeat_time"] and facts.name not in OTHER_REPEAT_TIMES:
            assert facts.repeat_time == int(row["repeat_time"]), row


def test_no_two_components_are_the_same_thing():
    uses = Counter((key, facts.input) for facts in FACTS.values() for key in facts.scaffold_keys)
    assert max(uses.values()) == 1
    assert [facts.name for facts in FACTS.values() if facts.shares_scaffold] == ["BF20H", "RF48H"]


def test_each_is_listed_as_one_component_in_any_orientation():
    # The stride is odd, so that all eight orientations come up.
    for name in [*list(FACTS)[::9], *ONE_OF_EACH_KIND.values()]:
        assert is_listed_alone(name), name


@pytest.mark.parametrize("name", [*SAMPLE, "F166", "BF20H", "RF48H", "H-to-boat", "G-to-LWSS (book)"])
def test_the_classifier_gives_the_name(name):
    result = lifelab.classify(turned(lifelab.load(name), len(name) % 8))
    assert result.name == name
    assert name in result.summary.partition(":")[0]
    assert result.reaction["repeat_time"] == FACTS[name].repeat_time


@pytest.mark.parametrize("name", ["F166", "B245", "H-to-loaf", "Trombone slide", "Phase changer CP1", "Tremi-Snark"])
def test_one_at_work_keeps_its_name(name):
    pattern = lifelab.load(name)
    for generation in range(10, 130, 23):
        assert names_on(pattern.advance(generation)) == [name], generation


@pytest.mark.parametrize("count", [1, 2, 3])
def test_one_that_counts_has_its_name_in_every_state(count):
    board = stream(lifelab.load("quadri-snark"), [400] * count).advance(400 * count - 100)
    assert names_on(board) == ["Quadri-Snark"]
    result = lifelab.classify(board.inside(lifelab.load("quadri-snark").bounds.grown(40)))
    assert result.name == "Quadri-Snark"
    assert result.reaction["every"] == 4


def test_one_within_another_is_a_part_of_that():
    [slide] = machines_on(lifelab.load("trombone slide"))
    assert [part.name for part in slide.parts if part.machine] == ["Snark"] * 4


def test_a_scaffold_that_is_something_else_too_keeps_that_name_without_its_signal():
    loaf, bouncer = (lifelab.parts(name)[0].scaffold for name in ("RF48H", "BF20H"))
    assert lifelab.classify(loaf).name == "Loaf"
    assert names_on(loaf | lifelab.load("pulsar").shift(50, 0)) == []
    assert names_on(bouncer) == ["p8 bouncer"]
    assert names_on(lifelab.parts("RF28B")[0].scaffold | lifelab.load("pulsar").shift(50, 0)) == []


def test_none_is_run_to_search_a_board_of_ash_or_of_idle_components():
    library = components._library_components.__wrapped__()
    board = soup(150, 150, 3).advance(2000) | lifelab.parts("Syringe with F166")[0].scaffold.shift(900, 0)
    found = find_components(Islands(board.cells, Budget()), library, Budget())
    assert next(found).component.name == "Syringe with F166"
    assert not [each.name for each in library if "passages" in vars(each)]
