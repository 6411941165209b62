"""Generations, Larger than Life and rule tables in the window."""

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import lifelab
from lifelab.core import parse_rule
from tests.support import DRIFT, DRIFTERS, states_of
from tests.ui.driver import LEFT, NONE, wait_until

SHIP = "x = 2, y = 2, rule = /2/3\n2A$2B!"


def choose_state(app, state):
    bar = app.window.desk.states_bar
    QTest.mouseClick(bar.viewport(), LEFT, NONE, bar.visualItemRect(bar.item(state - 1)).center())


def test_a_wire_is_drawn_from_the_palette_run_and_undone(app):
    app.open(lifelab.Pattern(rule="WireWorld"))
    choose_state(app, 3)
    app.drag((0, 0), (5, 0))
    choose_state(app, 1)
    app.click((0, 0))
    assert [app.colour_at((x, 0)) for x in (0, 1)] == ["#a0e2ff", "#b46a28"]
    app.window.workspace.run.go_to(2)
    app.settle()
    assert [states_of(app.pattern)[x, 0] for x in range(6)] == [3, 2, 1, 3, 3, 3]
    while app.frame.undo_label:
        app.key("Ctrl+Z")
    assert not app.pattern.population


def test_the_selection_and_the_ghost_keep_states(app):
    app.open(lifelab.parse(SHIP))
    app.key("Ctrl+A", "Y")
    assert states_of(app.pattern) == {(0, 0): 2, (1, 0): 2, (0, 1): 1, (1, 1): 1}
    app.key("Ctrl+C", "Esc", "Ctrl+V")
    app.hover((10, 10))
    app.click((10, 10))
    assert app.pattern.states == {1: 4, 2: 4}


def test_the_verdict_and_what_needs_two_states(app):
    app.open(lifelab.parse(SHIP))
    assert app.window.classifier.summary.text() == "It moves 1 cell north every generation."
    assert not app.window.menus.actions["marks"].isEnabled()
    app.key("U")
    assert "two-state rule" in app.window.design.pages["complete"].status.text()


def test_a_rule_is_chosen_in_the_browser_and_undone(app, in_dialog):
    def choose(browser):
        wait_until(browser.families.count)
        names = [browser.families.tabText(index) for index in range(browser.families.count())]
        QTest.mouseClick(browser.families, LEFT, NONE, browser.families.tabRect(names.index("Generations")).center())
        point = browser.rules.visualRect(browser.model.index(1)).center()
        QTest.mouseClick(browser.rules.viewport(), LEFT, NONE, point)
        pictures = []

        def has_moved():
            if (picture := browser.rules.grab().toImage()) not in pictures:
                pictures.append(picture)
            return len(pictures) > 8

        wait_until(has_moved)
        QTest.mouseClick(browser.ok, LEFT)

    app.open(glider := lifelab.load("glider"))
    in_dialog(choose)
    box = app.window.toolbar.rule
    QTest.mouseClick(box, LEFT, NONE, QPoint(box.width() - 8, box.height() // 2))
    app.settle()
    assert app.pattern.rule == parse_rule("345/2/4")
    assert app.pattern.states == {1: 5}
    assert app.window.desk.states_bar.count() == 3
    app.key("Ctrl+Z")
    assert app.pattern == glider
    assert not app.window.desk.states_bar.isVisible()


def test_a_pasted_table_is_kept_through_a_change_of_grid_and_a_save(app, choose_file, tmp_path):
    app.open(lifelab.parse(DRIFTERS + DRIFT))
    app.type(app.window.toolbar.rule.lineEdit(), "Drift:T20")
    app.key("Return")
    choose_file(path := tmp_path / "ships.rle")
    app.key("Ctrl+S")
    assert lifelab.load(path).advance(20) == app.pattern
    assert str(app.pattern.rule) == "Drift:T20,20"


def test_an_animation_has_the_tables_colours(tmp_path):
    lifelab.parse(DRIFTERS + DRIFT).save(path := tmp_path / "ships.gif", frames=3, grid=False)
    with Image.open(path) as image:
        assert image.n_frames == 3
        assert {(255, 0, 0), (0, 255, 0)} <= {colour for _, colour in image.convert("RGB").getcolors()}


@pytest.mark.parametrize("rule", ["/2/3", "R2,C0,M1,S5..9,B6..8,NM", "WireWorld"])
def test_no_view_that_was_left_on_and_no_ghost_raises_a_fault(app, rule):
    for spec in app.window.menus.specs:
        if spec.menu == "View" and spec.is_checked and not spec.is_checked() and spec.id != "full_screen":
            app.menu(spec.id)
    app.open(lifelab.parse(SHIP).with_rule(rule))
    app.key("Ctrl+A", "Ctrl+C", "Esc", "Ctrl+V")
    app.hover((4, 1))
    app.key("N")
    assert not [text for text in app.notices if "two-state" in text]
