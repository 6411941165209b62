"""Designing with the circuit in mind, in the real window."""

import lifelab
from tests.searches.parts import GLIDER, clashing_snarks


def test_two_snarks_are_welded_in_one_click_and_the_glider_passes(app):
    snarks, glider = clashing_snarks()
    app.open(snarks | glider).key("Ctrl+2")
    app.press(app.window.design.cards.cards["weld"])
    page = app.window.design.pages["weld"]
    assert "the signal passes" in page.status.text()
    app.press(page.accept)
    weld = app.pattern - glider
    assert weld.advance(1) == weld
    assert lifelab.classify(app.pattern.advance(300) ^ weld).name == "Glider"
    app.key("Ctrl+Z")
    assert app.pattern == snarks | glider


def test_a_painted_region_becomes_an_eater(app):
    app.open(GLIDER).key("F2", "Shift+H", "4")
    for y in range(5):
        app.drag((0, y), (4, y))
    painted = app.pattern
    app.menu("design.catalyst")
    page = app.window.design.pages["catalyst"]
    page.form.fields["want"].setCurrentText("nothing")
    app.press(page.go)
    app.press(page.accept)
    assert app.pattern.population == 12
    assert app.pattern.advance(60).alive == (app.pattern - GLIDER).alive
    app.key("Ctrl+Z")
    assert app.pattern == painted
