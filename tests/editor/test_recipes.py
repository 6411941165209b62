"""Watching and placing a recipe, without the window."""

import pytest

import lifelab
from lifelab.core import Progress
from lifelab.searches.answer import FOUND, Answer, Solution
from lifelab.searches.syntheses.step_search.task import StepSearch
from tests import recipes as known
from tests.recipes import recipe_from_steps


def look_up(workspace, wanted, rest=None):
    tab = workspace.open(wanted | rest if rest else wanted)
    tab.select(wanted.bounds)
    workspace.wait()
    workspace.recipes.look_up()
    workspace.wait()
    return workspace.recipes.shown.recipe


def place(workspace):
    workspace.recipes.place()
    workspace.wait()
    return workspace.tab.pattern


@pytest.mark.parametrize("generations", [0, 7])
@pytest.mark.parametrize("name", ["loaf", "pulsar", "lwss"])
def test_placed_gliders_make_the_object_as_it_stands_by_then(workspace, name, generations):
    wanted = lifelab.load(name).rotate(90).advance(1).shift(10**12, -9)
    rest = lifelab.load("toad").shift(10**12 + 90, 0)
    look_up(workspace, wanted, rest)
    workspace.run.go_to(wanted.generation + generations)
    workspace.wait()
    before = workspace.tab.pattern
    placed = place(workspace)
    ready = int(workspace.notices.texts[-1].removesuffix(".").split()[-1])
    assert placed.advance(ready - before.generation) == wanted.advance(generations) | rest.advance(ready - 1)
    workspace.edit.undo()
    workspace.wait()
    assert workspace.tab.pattern == before


def test_gliders_that_would_hit_something_are_placed_only_on_request(workspace):
    loaf = lifelab.load("loaf")
    in_the_way = lifelab.load("block").shift(*lifelab.recipe(loaf).pattern.cells[0].tolist())
    recipe = look_up(workspace, loaf, in_the_way)
    assert place(workspace) == loaf | in_the_way
    [notice] = workspace.notices.shown
    assert notice.text == "Not placed: something else on the board is in the gliders' way."
    workspace.notices.answer(notice, "Place anyway")
    workspace.wait()
    assert workspace.tab.pattern == recipe.pattern | in_the_way


def test_gliders_that_do_not_fit_the_board_are_refused(workspace):
    loaf = lifelab.load("loaf").with_rule("B3/S23:T10,10")
    look_up(workspace, loaf)
    assert place(workspace) == loaf
    assert "would start outside the board" in workspace.notices.texts[-1]


def test_the_gliders_come_in_hand_if_the_object_is_not_on_the_board(workspace):
    recipe = look_up(workspace, lifelab.load("loaf"))
    workspace.tab.edit("Clear", lambda pattern: pattern - pattern)
    assert not place(workspace).population
    assert workspace.ghost.ghost.source == recipe.pattern


def test_a_recipe_shows_with_its_own_tab_and_those_that_watch_it(workspace):
    home = workspace.tab
    recipe = recipe_from_steps(known.LONG_CHAIN, Progress())
    workspace.recipes.show(recipe)
    for step in (0, 3):
        workspace.recipes.watch(step)
        workspace.tab.pause()
        workspace.wait()
        assert workspace.tab.first == recipe.steps[step].pattern
        assert workspace.recipes.watched_step == step
    assert [tab.title for tab in workspace.tabs] == [home.title, "Step 4 of 5"]
    workspace.new_tab()
    assert workspace.recipes.shown is None
    workspace.switch_to(workspace.tabs[1])
    workspace.recipes.close()
    workspace.switch_to(home)
    assert workspace.recipes.shown is None


def test_search_for_one_looks_for_steps_to_that_object_and_then_shows_the_recipe(workspace, monkeypatch):
    def find_the_step(search, _progress, _planned):
        assert search.pattern == ship
        lifelab.Catalogue().add(known.POND_TO_SHIP.pattern)
        yield Answer(FOUND, "Found", [Solution.of(lifelab.recipe(ship).pattern, "A ship", "by a search")])

    known.build_in(monkeypatch, known.MAKE_POND)
    monkeypatch.setattr(StepSearch, "run", find_the_step)
    ship = lifelab.load("ship").shift(7, 3)
    workspace.open(ship | lifelab.load("block").shift(7, 40)).select(ship.bounds)
    workspace.wait()
    workspace.recipes.look_up()
    workspace.wait()
    [notice] = workspace.notices.shown
    assert notice.text == "No recipe found for a ship, though there may be one."
    workspace.tab.select(None)
    workspace.notices.answer(notice, "Search for one")
    workspace.wait()
    assert known.products_of(workspace.recipes.shown.recipe) == [known.POND, known.SHIP]
