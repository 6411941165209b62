"""The tools for making a synthesis, in the real window."""

import lifelab
from lifelab.searches.syntheses.workbench.from_soup.attempt import AttemptLimits

BOAT = lifelab.parse("2o$obo$bo!")
BOARD = BOAT | lifelab.parse("2o$2o!").shift(9, 7)


def test_a_clean_up_spares_the_selection_and_is_one_undo_step(app):
    app.open(BOARD).select((-1, -1), (3, 3))
    app.menu("design.cleanup")
    assert app.pattern == BOARD
    app.press(app.window.design.pages["cleanup"].accept)
    assert app.pattern.population == BOARD.population + 5
    assert app.pattern.advance(300) == BOAT
    app.key("Ctrl+Z")
    assert app.pattern == BOARD


def test_several_gliders_are_sent_at_the_selection(app):
    page = app.window.lab.pages["collisions"]
    page.form.fill({"gliders": 2, "count": 5, "workers": 1})
    app.open(BOARD).select((-1, -1), (3, 3))
    app.menu("lab.salvo")
    assert [row.load().population for row in page.table.rows] == [BOAT.population + 10] * 5


def test_the_birth_of_a_find_leads_to_its_recipe(app, monkeypatch):
    limits = [AttemptLimits(2, searches=6, wait=4)]
    monkeypatch.setattr("lifelab.searches.syntheses.workbench.from_soup.plan.attempt_limits", lambda: limits)
    census = app.window.lab.pages["soups"]
    app.key("F7")
    census.start_with({"soups": 2, "seed": "k_test", "workers": 1})
    app.settle()
    app.choose_row(census.table, "Tub")
    app.press(census.where)
    app.answer("Make it from gliders")
    page = app.window.lab.currentWidget()
    assert "from the reaction in k_test" in page.status.text()
    app.press(page.steps)
    assert app.window.desk.recipe_strip.isVisible()
    assert lifelab.classify(app.window.workspace.recipes.shown.pattern).census == {"xs4_252": 1}
