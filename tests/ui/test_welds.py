"""Designing with the circuit in mind, in the real window."""

import lifelab
from tests.searches.parts import clashing_snarks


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
