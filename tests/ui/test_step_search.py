"""The search for new steps, in the real window."""

import lifelab
from tests.searches.test_step_search import LONG_BOAT, small_table  # noqa: F401 - a fixture


def test_the_card_finds_a_recipe_whose_gliders_take_the_place_of_the_still_life(app, small_table):  # noqa: F811 - the fixture
    wanted = lifelab.load(LONG_BOAT)
    app.open(wanted).key("Ctrl+2")
    app.press(app.window.design.cards.cards["steps"])
    page = app.window.design.pages["steps"]
    assert "1 new step went into your catalogue" in page.status.text()
    app.press(page.accept)
    recipe = lifelab.recipe(wanted)
    assert recipe.source == "catalogue"
    assert app.pattern.population == 5 * recipe.cost
    assert app.pattern.advance(recipe.generations) == wanted
    app.key("Ctrl+Z")
    assert app.pattern == wanted
