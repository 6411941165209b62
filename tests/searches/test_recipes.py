"""Recipes: the cheapest path of steps, joined into one set of gliders."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.signals import common_kinds
from lifelab.catalogue.packs.registry import PACKS
from lifelab.catalogue.recipes import Product
from lifelab.core import LIFE, ORIENTATIONS, Cancelled, Progress, parse_rule
from lifelab.searches.answer import FOUND, Answer
from lifelab.searches.syntheses.recipes import finding
from lifelab.searches.syntheses.recipes.finding import recipe_for
from lifelab.searches.syntheses.recipes.flights import GLIDER_RADIUS_CELLS, Flights
from lifelab.searches.syntheses.recipes.schedule import StepFails
from lifelab.searches.syntheses.recipes.sparse_run import boards_from, cells_of, keys_of
from lifelab.searches.syntheses.step import NOTHING, Step
from lifelab.searches.syntheses.step_search.task import StepSearch
from tests import recipes as known
from tests.recipes import assert_makes, build_in, products_of, recipe_from_steps
from tests.support import naive_step, records, run, soup

GLIDER = common_kinds(LIFE)[0].signal_with(lifelab.load("glider").cells)
_distances = st.integers(-12, 12)
_gliders = st.builds(GLIDER.placed, st.sampled_from(ORIENTATIONS), _distances, _distances, st.integers(0, 3))


def disguised(pattern, orientation=5, x=31, y=-17):
    return pattern.with_cells(pattern.alive.oriented(ORIENTATIONS[orientation])).shift(x, y)


def add_to_catalogue(*patterns):
    for pattern in patterns:
        lifelab.Catalogue().add(pattern)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S2-i34q"])
def test_the_sparse_run_follows_the_rule(rule):
    cells = np.concatenate([soup(8).cells - 4, soup(8, seed=2).cells + 100_000])
    expected = set(map(tuple, cells.tolist()))
    for _, board in zip(range(12), boards_from(keys_of(cells), parse_rule(rule), Budget()), strict=False):
        assert set(map(tuple, cells_of(board).tolist())) == expected
        expected = naive_step(expected, parse_rule(rule))


def test_a_glider_stays_within_its_radius():
    for generation in range(4):
        assert np.abs(GLIDER.cells(generation) - GLIDER.middle(generation)).max() <= GLIDER_RADIUS_CELLS


@given(_gliders, _gliders)
def test_gliders_are_near_whenever_they_could_touch(first, second):
    def distance(generation):
        return np.abs(first.cells(generation)[:, None] - second.cells(generation)).max(axis=2).min()

    touches = [generation for generation in range(-70, 70) if distance(generation) <= 2]
    if touches:
        assert Flights.of([first]).come_near(Flights.of([second]), until=touches[0])
        assert first.move == second.move or Flights.of([first, second]).last_apart <= touches[0]


@settings(max_examples=8)
@given(st.data())
def test_steps_that_lie_anyhow_are_joined_and_land_on_the_goal(data):
    def anyhow(pattern):
        return disguised(pattern, data.draw(st.integers(0, 7)), data.draw(st.integers()), data.draw(_distances))

    chain = known.LONG_CHAIN[: data.draw(st.integers(2, 5))]
    steps = [replace(step, pattern=anyhow(step.pattern.rewind(data.draw(st.integers(0, 99))))) for step in chain]
    goal = anyhow(lifelab.load(chain[-1].product).advance(data.draw(st.integers(0, 1))))
    recipe = recipe_from_steps(steps, Progress(), goal)
    assert products_of(recipe) == [step.product for step in chain]
    assert_makes(recipe, goal)
    assert lifelab.classify(recipe.pattern).reaction["cost"] == len(chain) + 1


def test_a_joined_recipe_is_compact_however_far_its_steps_were_rewound():
    steps = [replace(step, pattern=step.pattern.rewind(400)) for step in known.LONG_CHAIN]
    recipe = recipe_from_steps(steps, Progress())
    lifespans = sum(lifelab.classify(step.pattern).lifespan for step in known.LONG_CHAIN)
    assert recipe.generations <= lifespans + 8 * len(steps)
    assert_makes(recipe, steps[-1].pattern.advance(1000))


def test_a_ship_is_made_so_that_it_passes_through_the_goal():
    goal = disguised(lifelab.load("glider").advance(3))
    assert_makes(recipe_from_steps([known.MAKE_BOAT, known.BOAT_TO_GLIDER], Progress(), goal), goal)


def test_gliders_that_crossed_on_their_way_in_are_refused():
    glider = lifelab.parse("bo$2bo$3o!")
    # The two are flying apart, and each then deletes a block.
    deletion = lifelab.parse("obo$b2o$bo4$5b2o$5b2o!").shift(3, 0)
    blocks = lifelab.parse("2o$2o!").shift(8, 6)
    kept = blocks.shift(0, 40)
    start = blocks | blocks.flip() | kept
    last = Step("", known.BLOCK, 2, deletion | deletion.flip() | kept)
    assert last.pattern.advance(100) == kept
    first = [Step("", "", step.cost, step.pattern) for step in lifelab.recipe(start).steps]
    with pytest.raises(StepFails, match="step 4 of the recipe has gliders that would have met something"):
        recipe_from_steps([*first, last], Progress())
    with pytest.raises(StepFails, match="step 1 of the recipe is not 2 gliders that leave an object"):
        recipe_from_steps([Step(NOTHING, "", 2, glider | glider.shift(20, 0))], Progress())


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([known.POND_TO_SHIP], "step 1 of the recipe does not start from empty space"),
        ([known.MAKE_BOAT, known.POND_TO_SHIP], "step 1 of the recipe does not make what is needed"),
        ([known.MAKE_BOAT, known.MAKE_POND], "step 1 of the recipe does not make what is needed"),
    ],
)
def test_steps_that_do_not_follow_each_other_are_refused(steps, cause):
    with pytest.raises(StepFails, match=cause):
        recipe_from_steps(steps, Progress())


def test_an_imported_step_joins_the_chain_at_once_and_a_cheaper_one_shortens_it(monkeypatch):
    build_in(monkeypatch, *known.LONG_CHAIN[:3], known.SHIP_TO_BEEHIVE)
    beehive = disguised(lifelab.load("beehive"))
    assert str(lifelab.recipe(beehive)) == "No recipe found for a beehive"
    add_to_catalogue(disguised(known.POND_TO_SHIP.pattern))
    recipe = lifelab.recipe(beehive)
    assert str(recipe) == "A beehive takes 6 gliders in 5 steps"
    assert [step.source for step in recipe.steps] == ["built-in"] * 3 + ["catalogue", "built-in"]
    assert recipe.source == "catalogue"
    assert_makes(recipe, beehive)
    add_to_catalogue(known.MAKE_POND.pattern)
    assert products_of(lifelab.recipe(beehive)) == [known.POND, known.SHIP, known.BEEHIVE]


def test_a_path_goes_through_the_pack_and_passes_over_a_step_that_does_not_work(monkeypatch, tmp_path):
    data = f"{known.POND};{known.SHIP};0;3,-40;;;;0,0,1,0,0,1\n{known.POND};{known.BEEHIVE};0;;0,-40;;;0,0,1,0,0,1\n"
    (tmp_path / "steps.txt").write_bytes(data.encode())
    ours = replace(PACKS["syntheses"], sha256=hashlib.sha256(data.encode()).hexdigest(), size_bytes=len(data))
    monkeypatch.setitem(PACKS, "syntheses", ours)
    lifelab.Packs().install("syntheses", tmp_path / "steps.txt")
    build_in(monkeypatch, known.MAKE_POND)
    add_to_catalogue(known.SHIP_TO_BEEHIVE.pattern)
    recipe = lifelab.recipe("beehive")
    assert [step.source for step in recipe.steps] == ["built-in", "syntheses", "catalogue"]
    assert_makes(recipe, lifelab.load("beehive"))


def test_templates_are_asked_for_the_start_of_an_imported_step_and_cut_from_that_step(monkeypatch):
    offered = []

    def steps_by_template(apgcode, extra_steps, _progress):
        offered.extend((step.start, step.product, step.cost) for step in extra_steps)
        return [known.BOAT_TO_BLINKER, known.BLINKER_TO_POND] if apgcode == known.POND else []

    build_in(monkeypatch, known.MAKE_BOAT)
    monkeypatch.setattr(finding, "steps_by_template", steps_by_template)
    add_to_catalogue(known.POND_TO_SHIP.pattern)
    recipe = lifelab.recipe("ship")
    assert [step.source for step in recipe.steps] == ["built-in", "templates", "templates", "catalogue"]
    assert set(offered) == {(known.POND, known.SHIP, 1)}
    assert_makes(recipe, lifelab.load("ship"))


def test_another_rule_has_only_the_catalogues_steps():
    ship = lifelab.load("ship").with_rule("B38/S23")
    add_to_catalogue(known.MAKE_POND.pattern, known.POND_TO_SHIP.pattern.with_rule("B38/S23"))
    assert lifelab.recipe(ship).cost is None
    add_to_catalogue(known.MAKE_POND.pattern.with_rule("B38/S23"))
    recipe = lifelab.recipe(ship)
    assert products_of(recipe) == [known.POND, known.SHIP]
    assert_makes(recipe, ship)


def test_a_step_may_start_from_a_constellation(monkeypatch):
    build_in(monkeypatch, known.MAKE_POND, known.MAKE_BLOCK)
    deletion = lifelab.parse("obo$b2o$bo4$5b2o$5b2o!").shift(30, -20)
    add_to_catalogue(known.POND_TO_SHIP.pattern | deletion)
    recipe = lifelab.recipe("ship")
    assert [step.cost for step in recipe.steps] == [2, 2, 2]
    assert_makes(recipe, lifelab.load("ship"))


def test_objects_are_built_in_an_order_that_works(monkeypatch):
    """Blocks stand on all four diagonals of the beehive, so that must be there first."""
    build_in(monkeypatch, *known.LONG_CHAIN, known.MAKE_BLOCK)
    wanted = lifelab.load("beehive") | lifelab.load("blinker").shift(0, 70)
    for x in (-25, 25):
        for y in (-25, 25):
            wanted |= lifelab.load("block").shift(x, y)
    recipe = lifelab.recipe(wanted.advance(1))
    assert recipe.cost == 6 + 3 + 4 * 2
    assert_makes(recipe, wanted.advance(1))


def test_an_object_with_no_room_for_its_cheapest_recipe_takes_another(monkeypatch):
    """The two gliders of a boat come head on, and here each boat is on the lanes of the other's."""
    boat = known.MAKE_BOAT.pattern.advance(100)
    wanted = boat | boat.shift(30, -30)
    build_in(monkeypatch, known.MAKE_BOAT)
    assert lifelab.recipe(wanted).cost is None
    build_in(
        monkeypatch,
        known.MAKE_BOAT,
        Step(NOTHING, known.BOAT, 3, lifelab.parse("bo$2bo$3o2$7bo$6b2o$6bobo2$b3o$bo$2bo!")),
    )
    recipe = lifelab.recipe(wanted)
    assert recipe.cost == 2 + 3
    assert_makes(recipe, wanted)


@pytest.mark.parametrize("distance", [20, 5000])
def test_oscillators_apart_are_made_in_their_phases(distance):
    wanted = lifelab.load("pulsar").advance(2) | lifelab.load("toad").advance(1).shift(distance, distance // 3)
    recipe = lifelab.recipe(wanted)
    assert recipe.cost == 6
    assert recipe.generations % 6 == 0
    assert_makes(recipe, wanted)


def test_objects_that_stand_too_close_have_no_recipe(monkeypatch):
    build_in(monkeypatch, known.MAKE_POND)
    pond = lifelab.load("pond")
    assert lifelab.recipe(pond | pond.shift(5, 0)).cost is None


def test_an_object_across_the_edge_of_a_torus_has_its_recipe():
    split = lifelab.load("loaf").with_rule("B3/S23:T30,30").shift(14, 0)
    assert split.bounds.width == 30
    assert products_of(lifelab.recipe(split)) == ["xs7_2596"]


def test_cancel_holds_at_every_stage():
    class CancelledLater(Progress):
        def __init__(self, checks):
            super().__init__()
            self.checks_left = checks

        def check(self):
            self.checks_left -= 1
            if self.checks_left == 0:
                self.cancel()
            super().check()

    product = Product.of(lifelab.load("block") | lifelab.load("boat").shift(30, 0), Progress())
    unlimited = CancelledLater(0)
    assert recipe_for(product, unlimited).cost == 4
    all_checks = -unlimited.checks_left
    for checks in (*range(1, all_checks, all_checks // 8), all_checks):
        with pytest.raises(Cancelled):
            recipe_for(product, CancelledLater(checks))


def test_the_command_lists_the_steps_and_saves_the_gliders_or_a_figure(monkeypatch, tmp_path):
    build_in(monkeypatch, known.MAKE_POND, known.POND_TO_SHIP)
    ship = disguised(lifelab.load("ship"))
    ship.save(tmp_path / "ship.rle")
    [found] = records(run("recipe", tmp_path / "ship.rle", "--json", "-o", tmp_path / "gliders.rle"))
    assert found["cost"] == 3
    assert found["source"] == "built-in"
    assert [(step["cost"], step["product"]) for step in found["steps"]] == [(2, known.POND), (1, known.SHIP)]
    assert lifelab.parse(found["rle"]).advance(found["generations"]) == ship
    assert lifelab.parse(found["steps"][1]["rle"]).advance(100) == ship
    assert lifelab.load(tmp_path / "gliders.rle") == lifelab.parse(found["rle"])
    printed = run("recipe", tmp_path / "ship.rle", "-o", tmp_path / "steps.svg").stdout
    assert "Step 2        1 glider: ship (built in)" in printed
    assert ">Step 2: 1 glider<" in (tmp_path / "steps.svg").read_text()
    assert lifelab.load(tmp_path / "steps.svg") == lifelab.parse(found["rle"])


def test_the_command_writes_nothing_without_a_recipe(monkeypatch, tmp_path):
    build_in(monkeypatch)
    result = run("recipe", "block", "--json", "-o", tmp_path / "gliders.rle")
    assert result.exit_code == 0
    assert records(result)[0]["steps"] == []
    assert "no recipe was found" in result.stderr
    assert not (tmp_path / "gliders.rle").exists()
    assert run("recipe", "block", "boat", "-o", tmp_path / "gliders.rle").exit_code == 2


def test_seconds_search_for_steps_to_a_still_life_and_leave_other_recipes_as_they_are(monkeypatch):
    def find_the_step(search, _progress, _planned=None):
        assert search.seconds == 7
        assert search.workers == 1
        add_to_catalogue(known.POND_TO_SHIP.pattern)
        yield Answer(FOUND, "One new step")

    build_in(monkeypatch, *known.LONG_CHAIN[:3])
    monkeypatch.setattr(StepSearch, "run", find_the_step)
    assert lifelab.recipe("ship").cost is None
    printed = run("recipe", "ship", "--seconds", 7, "--workers", 1).stdout
    assert "A ship takes 5 gliders in 4 steps" in printed
    assert "One new step" in printed
    with pytest.warns(lifelab.PatternWarning, match="there was no search: .* makes only still lifes"):
        assert lifelab.recipe("blinker", seconds=7).cost == 3
    with pytest.raises(lifelab.PatternError, match="more than 0 seconds"):
        lifelab.recipe("ship", seconds=0)
