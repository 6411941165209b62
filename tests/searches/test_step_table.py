"""The built-in table of steps. The benchmark `steps` replays all of it."""

import random
from pathlib import Path

import pytest

import lifelab
from lifelab.analysis.known_patterns import commonest_objects
from lifelab.core import PatternError, Progress
from lifelab.searches.syntheses.step import NOTHING
from lifelab.searches.syntheses.steps.records import confirmed
from lifelab.searches.syntheses.table import (
    TABLE,
    built_in_costs,
    built_in_steps_to,
    cells_of,
    read_table,
    recipe_costs,
    write_table,
)
from tests.recipes import built_in_products

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def costs():
    return recipe_costs(built_in_costs())


def strict_still_lifes(cells):
    return [each.apgcode for each in lifelab.enumerate(cells)]


def test_every_step_leads_on_from_nothing(costs):
    assert set(built_in_products()) == set(costs)


def test_a_sample_of_steps_come_from_afar_and_leave_their_products_alone():
    rows = [row for row in read_table() if row.product.startswith("xs")]
    assert all(confirmed(random.Random(1).sample(rows, 200), Progress()))


def test_the_classifier_names_the_products_of_a_sample_of_steps():
    for apgcode in random.Random(2).sample(built_in_products(), 10):
        [step] = built_in_steps_to(apgcode)
        assert lifelab.classify(step.pattern).outcome.apgcode == apgcode
        assert step.pattern.population == len(cells_of(step.start)) + 5 * step.cost


def test_the_small_still_lifes_and_the_commonest_objects_can_be_made(costs):
    assert {apgcode for cells in range(4, 12) for apgcode in strict_still_lifes(cells)} <= costs.keys()
    assert len(costs.keys() & strict_still_lifes(12)) >= 0.95 * 121
    assert len(costs.keys() & commonest_objects()[:100]) >= 98


def test_no_recipe_is_dearer_than_in_an_earlier_release(costs):
    for line in (DATA / "recipe-costs-43b2194.tsv").read_text().splitlines():
        apgcode, cost = line.split()
        assert costs[apgcode] <= int(cost)


@pytest.mark.parametrize("apgcode", ["xs4_3", "xs99_1", NOTHING, "product"])
def test_only_a_whole_apgcode_has_steps(apgcode):
    assert built_in_steps_to(apgcode) == []


def test_a_table_of_version_1_is_read_and_written_again(tmp_path):
    rows = read_table(DATA / "steps-1.tsv")
    write_table(rows, tmp_path / "again.tsv")
    assert confirmed(rows, Progress()) == [True] * 4
    assert (tmp_path / "again.tsv").read_text() == (DATA / "steps-1.tsv").read_text()


def test_a_table_of_another_version_is_refused(tmp_path):
    (tmp_path / "later.tsv").write_text(TABLE.read_text()[:500].replace("version\t1", "version\t2"))
    with pytest.raises(PatternError, match="not a table of steps of version 1"):
        read_table(tmp_path / "later.tsv")
