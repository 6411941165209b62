"""The strip of a recipe's steps, in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import lifelab
from lifelab.searches.syntheses.table import built_in_steps_to
from tests import recipes as known
from tests.recipes import built_in_products
from tests.support import cells_of, golly, needs_golly
from tests.ui.driver import LEFT, NONE, wait_until
from tests.ui.exporting import save_as


def still_life_of_several_steps():
    """The first of 14 cells that no built-in step makes from empty space."""
    apgcodes = sorted(apgcode for apgcode in built_in_products() if apgcode.startswith("xs14_"))
    return next(lifelab.load(apgcode) for apgcode in apgcodes if all(step.start for step in built_in_steps_to(apgcode)))


@pytest.fixture
def strip(app):
    return app.window.desk.recipe_strip


def click_step(app, strip, step):
    index = strip.steps.model().index(step, 0)
    strip.steps.scrollTo(index)
    QTest.mouseClick(strip.steps.viewport(), LEFT, NONE, strip.steps.visualRect(index).center())
    app.settle()


def choose_from_menu(app, strip, text):
    QTest.mouseClick(strip.export, LEFT)
    app.choose_from_menu(text)


@needs_golly
def test_a_drawn_still_life_is_watched_placed_exported_and_made_by_golly(app, strip, in_dialog, choose_file, tmp_path):
    wanted = still_life_of_several_steps().rotate(90).shift(3, -2)
    assert wanted.population == 14
    for cell in cells_of(wanted):
        app.click(cell)
    app.key("Shift+Q")
    recipe = app.window.workspace.recipes.shown.recipe
    assert len(recipe.steps) > 1
    assert strip.title.text().endswith(f"takes {recipe.cost} gliders in {len(recipe.steps)} steps")
    app.window.workspace.run.set_speed(14)
    for number, step in enumerate(recipe.steps):
        click_step(app, strip, number)
        assert app.tab.title == f"Step {number + 1} of {len(recipe.steps)}"
        assert [index.row() for index in strip.steps.selectedIndexes()] == [number]
        wait_until(lambda step=step: app.tab.pattern == step.product_pattern)
    app.press(strip.place)
    assert app.pattern.population == 5 * recipe.cost
    assert app.pattern.advance(recipe.generations) == wanted
    app.key("Ctrl+Z")
    assert app.pattern == wanted
    exported = choose_file(tmp_path / "recipe.rle")
    in_dialog(save_as("Pattern"))
    choose_from_menu(app, strip, "Export the Gliders…")
    wait_until(exported.exists)
    golly(exported, recipe.generations, tmp_path / "made.rle")
    assert lifelab.load(tmp_path / "made.rle").alive.moved_to(0, 0) == wanted.alive.moved_to(0, 0)


def test_the_strip_works_by_keys_saves_a_figure_and_closes(app, strip, monkeypatch, choose_file, tmp_path):
    known.build_in(monkeypatch, *known.LONG_CHAIN)
    app.open(lifelab.load("beehive")).key("Shift+Q")
    assert strip.title.text() == "A beehive takes 6 gliders in 5 steps"
    assert [item.title for item in strip.steps.model().items] == ["2 gliders", *["1 glider"] * 4]
    strip.steps.setFocus(Qt.FocusReason.TabFocusReason)
    app.key("Right", "Return")
    assert app.tab.title == "Step 2 of 5"
    app.press(strip.watch)
    assert app.tab.title == "Beehive from 6 gliders"
    assert not strip.steps.selectedIndexes()
    choose_file(tmp_path / "steps")
    choose_from_menu(app, strip, "Export a Figure of the Steps…")
    assert app.notices == f"Saved {tmp_path / 'steps.png'}"
    assert lifelab.load(tmp_path / "steps.png") == app.tab.first
    app.press(strip.close_button)
    assert not strip.isVisible()
