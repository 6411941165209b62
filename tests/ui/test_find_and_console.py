from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import lifelab
from lifelab.core import Region
from tests.support import cells_of, golly_pattern
from tests.ui.driver import SHIFT, wait_until

EATER, BLOCK = lifelab.parse("2o$obo$2bo$2b2o!"), lifelab.parse("2o$2o!")
BOARD = EATER | EATER.rotate(90).shift(30, 0) | BLOCK.shift(14, 1) | EATER.flip().shift(3, 20)


def test_every_snark_of_the_p59_gun_is_found(app):
    app.open(golly_pattern("p59-gun-with-Snark-reflectors.rle"))
    bar = app.window.desk.find_bar
    app.key("/")
    QTest.keyClicks(QApplication.focusWidget(), "snark")
    app.settle()
    assert bar.sought.offers.model().stringList()[0] == "Snark"
    bar.sought.offers.popup().hide()
    app.key("Return")
    assert bar.status.text() == "30 matches: 14 at work, 6 built differently"
    app.key("Return")
    assert bar.status.text().startswith("1 of 30")
    # The box of one that is at work finds the same, and the matches follow the run.
    app.key("Esc")
    app.tab.select(next(each for each in app.pattern.find("snark") if each.condition == "at work").bounds)
    app.key("Ctrl+Shift+F", "N")
    assert bar.status.text().startswith("30 matches")


def test_matches_are_stepped_through_selected_and_replaced(app):
    app.open(BOARD).double_click((0, 0))
    plain, bar = app.colour_at((30, 2)), app.window.desk.find_bar
    app.key("Ctrl+Shift+F")
    assert bar.status.text() == "3 matches"
    assert app.colour_at((30, 2)) != plain
    app.key("Shift+J")
    assert bar.status.text() == "3 of 3: mirrored"
    assert app.tab.camera.centre_cell == (2, 22)
    app.press(bar.select)
    app.key("Del")
    assert app.pattern == BLOCK.shift(14, 1)
    assert bar.status.text() == "No match"
    app.key("Ctrl+Z")
    app.take("beehive")
    app.press(bar.replace)
    assert len(app.pattern.find("beehive")) == 3
    assert app.pattern.population == 22
    assert app.notices == "Replaced 3 matches."
    app.key("Ctrl+Z")
    assert app.pattern == BOARD
    app.type(bar.replacement, "nosuch thing")
    app.press(bar.replace)
    assert "No object is named 'nosuch thing'" in app.notices
    assert app.pattern == BOARD
    app.type(bar.replacement, "tub")
    bar.replacement.offers.popup().hide()
    app.key("Return")
    assert app.notices == "Replaced 3 matches."
    app.key("Ctrl+Z")
    assert app.pattern == BOARD


def test_a_selection_can_be_several_objects(app):
    app.open(BOARD).double_click((0, 0))
    app.double_click((30, 0), SHIFT)
    assert isinstance(app.tab.area, Region)
    app.drag((0, 0), (0, 8))
    eaters = BOARD.crop(-9, -9, 60, 20) - BLOCK.shift(14, 1)
    assert app.pattern == (BOARD - eaters) | eaters.shift(0, 8)
    app.key("Ctrl+C")
    assert lifelab.parse(QApplication.clipboard().text()).population == 14
    app.key("X", "X", ">", "<", "Shift+Del")
    assert app.pattern == eaters.shift(0, 8)
    assert app.window.classifier.report.result.census == {"xs7_178c": 2}


def test_the_lasso_takes_what_it_encloses_at_any_zoom(app):
    app.open(BOARD).key("Shift+F4")
    app.drag((-3, -3), (8, -3), (8, 10), (33, 8), (33, 26), (-3, 26))
    app.drag((12, -1), (18, -1), (18, 5), (12, 5), modifiers=SHIFT)
    app.key("Del")
    assert app.pattern == EATER.rotate(90).shift(30, 0)
    far = 10**9
    app.open(BLOCK | BLOCK.shift(far, 0) | BLOCK.shift(0, far) | BLOCK.shift(far, far), margin=far // 2)
    app.drag((-far // 4, -far // 4), (far * 3 // 2, -far // 4), (-far // 4, far * 3 // 2))
    app.key("Del")
    assert app.cells == cells_of(BLOCK.shift(far, far))


def test_the_catalogue_is_searched_for_the_selection(app):
    catalogue = lifelab.Catalogue()
    for name, pattern in {"Has it": BOARD.rotate(270), "Lacks it": lifelab.load("pulsar")}.items():
        catalogue.add(pattern, name)
    app.open(BOARD).double_click((0, 0))
    app.menu("find.catalogue")
    browser = app.window.desk.browser
    assert browser.search.text() == "pattern:2o$obo$2bo$2b2o!"
    assert browser.entries.numbers.tolist() == [1]


def test_a_five_line_script_builds_a_pattern_that_undo_removes(app, tmp_path, monkeypatch):
    (path := tmp_path / "ring.py").write_text(
        "glider = lifelab.load('glider').shift(-20, -20)\n"
        "for turn in range(4):\n"
        "    board.place(glider.rotate(90 * turn))\n"
        "board.camera.fit()\n"
        "print('<b>', board.pattern.population)\n"
    )
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    app.key("Ctrl+Shift+R")
    console = app.window.desk.console
    assert app.pattern.population == 20
    assert app.frame.undo_label == "Script ring"
    assert "<b> 20" in console.output.toPlainText()
    app.key("Ctrl+Z")
    assert not app.cells


def test_the_console_completes_recalls_and_stops(app):
    app.key("F12")
    console, field = app.window.desk.console, app.window.desk.console.field
    QTest.keyClicks(field, "for x in 0, 9:")
    app.key("Return")
    QTest.keyClicks(field, "board.pla")
    app.key("Tab")
    QTest.keyClicks(field, "('block', x, 0)")
    app.key("Return", "Return")
    assert app.pattern.population == 8
    assert field.toPlainText() == ""
    assert app.tab.is_playing is False
    app.key("Ctrl+Z")
    assert not app.cells
    app.key("Ctrl+Shift+Z", "Up")
    assert field.toPlainText() == "for x in 0, 9:\n    board.place('block', x, 0)"
    app.key("Down")
    QTest.keyClicks(field, "while True: board.clear()")
    QTest.keyClick(field, "\r")
    wait_until(console.stop.isVisible)
    app.press(console.stop)
    assert app.pattern.population == 8
    assert "Stopped" in console.output.toPlainText()
    app.key("Esc")
    assert app.window.canvas.hasFocus()


def test_an_answer_goes_to_the_script_and_not_to_the_board(app):
    app.window.menus.actions["script.write_text"].trigger()
    wait_until(lambda: app.window.workspace.scripts.is_asking)
    QTest.keyClicks(QApplication.focusWidget(), "crs")
    app.key("Return")
    assert app.pattern.population > 50
    assert app.frame.undo_label == "Script write_text"


def test_enter_is_not_lost_while_the_console_is_busy(app, tmp_path):
    go = tmp_path / "go"
    app.key("F12")
    field = app.window.desk.console.field
    waiting = f"_ = list(iter(__import__('pathlib').Path({str(go)!r}).exists, True))"
    for line in (waiting, "x = 5", "board.place('block', x, 0)"):
        QTest.keyClicks(field, line)
        QTest.keyClick(field, "\r")
    assert field.toPlainText() == ""
    assert field.placeholderText() == "Running… 2 lines waiting"
    go.touch()
    wait_until(lambda: not app.window.workspace.scripts.is_running)
    assert app.pattern.bounds == (5, 0, 2, 2)
