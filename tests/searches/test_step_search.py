"""Fitting templates, and the searches for new steps. Most tests have a built-in table of only four steps."""

from contextlib import closing
from pathlib import Path

import pytest

import lifelab
from lifelab.catalogue.packs.contents import SynthesisStep
from lifelab.core import FLIP_X, FLIP_Y, HALF_TURN, IDENTITY, Cancelled, PatternError, Progress
from lifelab.searches.runner import run_plan
from lifelab.searches.syntheses import pack_steps, table
from lifelab.searches.syntheses.step_search import plan as step_search_plan
from lifelab.searches.syntheses.step_search.task import StepSearch
from lifelab.searches.syntheses.steps import known_steps
from lifelab.searches.syntheses.steps.boards import boards_of
from lifelab.searches.syntheses.steps.fitting import confirmed_steps_to
from lifelab.searches.syntheses.steps.records import confirmed, records_of
from lifelab.searches.syntheses.steps.survey.plan import SurveyPlan
from lifelab.searches.syntheses.steps.survey.publishing import rows_for_table
from lifelab.searches.syntheses.steps.templates import steps_by_template
from lifelab.searches.syntheses.steps.trials import shards, waves

BUILT_IN_TABLE = table.TABLE
# It makes the block, the boat, the ship and the pond, each from nothing.
SMALL_TABLE = Path(__file__).parents[1] / "data/steps-1.tsv"
BLOCK = "xs4_33"
BOAT = "xs5_253"
LONG_BOAT = "xs7_25ac"
LONG_SHIP = "xs8_35ac"
SHIP = "xs6_356"
VERY_LONG_BARGE = "xs22_y2g8ka52z0g8ka521z121"


@pytest.fixture
def small_table(monkeypatch):
    monkeypatch.setattr(table, "TABLE", SMALL_TABLE)
    known_steps._known_steps.cache_clear()
    yield
    known_steps._known_steps.cache_clear()


@pytest.fixture
def short_shards(monkeypatch):
    monkeypatch.setattr(shards, "_WAVES", 2)
    monkeypatch.setattr(waves, "_TRIALS_PER_BACKGROUND", 300)


def assert_works(step):
    assert lifelab.classify(step.pattern.rewind(100).advance(2000)).apgcode == step.product


def chains_found(apgcodes, extra_steps=()):
    """The chains by templates to those objects that have one. Each is checked."""
    chains = {apgcode: steps_by_template(apgcode, extra_steps, Progress()) for apgcode in apgcodes}
    for apgcode, chain in chains.items():
        assert [step.product for step in chain] == [*(step.start for step in chain[1:]), apgcode][: len(chain)]
        for step in chain:
            assert_works(step)
    return [chain for chain in chains.values() if chain]


def test_the_built_in_templates_make_a_still_life_that_the_table_lacks():
    assert table.built_in_steps_to(VERY_LONG_BARGE) == []
    assert len(chains_found([VERY_LONG_BARGE])) == 1


def test_templates_are_cut_from_the_extra_steps(small_table):
    small_ones = tuple(f"xs{cells}_" for cells in range(4, 13))
    extra_steps = [row.step for row in table.read_table(BUILT_IN_TABLE) if row.product.startswith(small_ones)]
    wanted = [each.apgcode for each in lifelab.enumerate(13)][:20]
    assert chains_found(wanted) == []
    assert len(chains_found(wanted, extra_steps)) >= 5


def test_a_step_of_the_pack_has_its_gliders_where_the_packs_format_puts_them():
    packed = SynthesisStep(BLOCK, BOAT, (((3, -40),), ((1, -61), (9, -70)), ((-4, -47),), ((0, -82),)), (), 0)
    north_west = lifelab.parse("3o$o$bo!").alive.moved_to(0, 0)
    expected = lifelab.parse("2o$2o!").alive.moved_to(0, 0)
    for orientation, gliders in zip((FLIP_X, HALF_TURN, FLIP_Y, IDENTITY), packed.gliders, strict=True):
        for dx, age in gliders:
            expected |= lifelab.Pattern(north_west.oriented(orientation).shifted(dx, 0)).rewind(-age).alive
    assert pack_steps._row_of(packed).step.pattern.alive == expected.moved_to(0, 0)


@pytest.mark.parametrize("apgcode", [BLOCK, "xp2_7", "xs8_33yz33"])
def test_templates_give_nothing_for_what_cannot_be_cheaper_or_is_no_small_still_life(small_table, apgcode):
    assert steps_by_template(apgcode, [], Progress()) == []


def test_the_search_finds_a_step_and_keeps_it_for_recipes(small_table):
    assert lifelab.recipe(LONG_SHIP).cost is None
    answer = lifelab.solve("steps", LONG_SHIP, workers=1)
    recipe = lifelab.recipe(LONG_SHIP)
    assert answer.status == "found"
    assert answer.summary == f"{recipe}; 1 new step went into your catalogue"
    assert recipe.source == "catalogue"
    assert answer.pattern.advance(recipe.generations) == lifelab.load(LONG_SHIP)


def test_the_search_gives_one_answer_on_any_number_of_cores(small_table, short_shards, monkeypatch, tmp_path):
    alone = lifelab.solve("steps", LONG_BOAT, workers=1)
    monkeypatch.setenv("LIFELAB_HOME", str(tmp_path / "other"))
    assert lifelab.solve("steps", LONG_BOAT, workers=2).rle == alone.rle


def test_a_step_that_the_engine_refuses_is_not_kept(small_table, short_shards, monkeypatch):
    refused = []

    def refuse_at_first(*arguments):
        if refused:
            return confirmed_steps_to(*arguments)
        refused.append(lifelab.recipe(LONG_BOAT).cost)
        return []

    monkeypatch.setattr(step_search_plan, "confirmed_steps_to", refuse_at_first)
    assert lifelab.solve("steps", LONG_BOAT, workers=1).status == "found"
    assert refused == [None]


def test_a_search_that_runs_out_of_time_does_not_say_that_there_is_no_recipe(small_table):
    answer = lifelab.solve("steps", BLOCK, seconds=0.01, workers=1)
    assert answer.status == "unknown"
    assert answer.summary == "No recipe of fewer than 2 gliders found in 0.01 seconds"


def test_a_cancelled_search_goes_on_from_its_checkpoint(small_table, short_shards):
    search = StepSearch(lifelab.load("xs12_358m96"), workers=1)
    progress = Progress()
    summaries = []
    with pytest.raises(Cancelled):
        for answer in search.run(progress):
            summaries.append(answer.summary)
            if answer.summary != summaries[0]:
                progress.cancel()
    with closing(search.run(Progress())) as answers:
        assert next(answers).summary == summaries[-1]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (lifelab.load("blinker"), "makes only still lifes, and a blinker is not one"),
        (lifelab.load("block").with_rule("B36/S23"), "runs in Life, not in"),
        (lifelab.load("xs8_33yz33"), "has a limit of 28 cells across"),
        (lifelab.load("diehard"), "none of them"),
    ],
)
def test_the_search_says_why_it_cannot_make_something(pattern, cause):
    with pytest.raises(PatternError, match=cause):
        lifelab.solve("steps", pattern)


def test_two_rounds_of_the_survey_give_a_larger_table_that_works(short_shards):
    present = table.read_table(SMALL_TABLE)
    plan = SurveyPlan(boards_of([LONG_BOAT, LONG_SHIP]), records_of(present))
    with closing(run_plan(plan, Progress(), workers=1)) as outcomes:
        outcome = next(each for each in outcomes if each.stock.round == 2)
    rows = rows_for_table(outcome.stock, present, Progress())
    costs = table.recipe_costs(table.StepCost(row.product, row.start, len(row.fleet)) for row in rows)
    assert {LONG_BOAT, LONG_SHIP, SHIP} <= costs.keys()
    assert len(costs) == len(rows)
    assert all(confirmed(rows, Progress()))
