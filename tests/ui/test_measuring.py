import re

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import lifelab
from tests.circuits.building import snark_loop
from tests.ui.driver import LEFT, NONE

GLIDER = lifelab.load("glider")


def test_the_signal_in_hand_is_pinned_where_it_shows_and_is_not_placed(app):
    block = lifelab.load("block")
    app.open(block, margin=40).window.workspace.run.go_to(7)
    app.take("glider")
    app.hover((20, 10))
    shown = app.frame.ghost.area
    empty = app.colour_at(shown.centre)
    app.key("Shift+K")
    target = app.tab.view.target
    assert target.bounds == shown
    assert target.generation == 7
    assert app.pattern == block
    assert not app.tab.view.ghost
    assert app.colour_at(tuple(target.cells[0].tolist())) != empty
    app.answer("Unpin")
    assert app.tab.view.target is None


def test_a_signal_on_the_board_is_pinned_by_pointing_or_selecting(app):
    herschel = lifelab.parse("o$obo$3o$2bo!").shift(30, 0)
    app.open(GLIDER | herschel).key("Shift+K")
    assert "2 signals" in app.notices
    app.hover(GLIDER.bounds.centre)
    app.key("Shift+K")
    assert app.tab.view.target == GLIDER
    app.select((27, -3), (36, 7))
    app.key("Shift+K")
    assert app.tab.view.target == herschel


def caption(app):
    app.settle()
    return app.window.desk.caption_bar.caption


def test_pointing_at_a_ship_gives_its_numbers(app):
    [ship] = lifelab.lanes(GLIDER.shift(7, 0))
    app.open(GLIDER.shift(7, 0)).window.workspace.run.go_to(9)
    app.hover(app.pattern.bounds.centre)
    assert f"heading south-east, lane {ship.lane}, colour {ship.colour}, timing {ship.timing}" in caption(app)


def test_a_glider_in_hand_counts_down_to_the_target(app):
    app.open(lifelab.Pattern()).take("glider")
    app.hover((0, 0))
    app.key("Shift+K")
    app.take("glider")
    app.hover((-3, 0))
    assert caption(app).endswith("Off target: 3 lanes right, 6 generations late, wrong colour")


def test_a_snapped_part_counts_down_to_the_target(app):
    app.open(GLIDER, margin=50).take("snark")
    app.hover((25, 24))
    output = app.tab.view.snap.port.outputs[0].signal
    goal = lifelab.Pattern(output.cells(300), generation=305)
    app.window.workspace.target.pin_pattern(goal)
    assert "Off target: 5 generations early" in caption(app)
    app.hover((26, 25))
    assert "Off target: 2 lanes" in caption(app)


def press_on_u_turn(app):
    """Select the two Snarks to the north-east, and take hold of them."""
    x, y = app.pattern.bounds.centre
    box = app.pattern.bounds.grown(2)
    app.key("Q")
    app.drag((box.x, y - (x - box.x)), (box.right, box.y - 20), (box.right + 20, box.y), (box.right, y + box.right - x))
    start = x + 15, y - 15
    QTest.mousePress(app.viewport, LEFT, NONE, app.at(start))
    return start


def test_a_snark_loop_is_slid_and_filled_to_period_61(app, in_dialog):
    built = snark_loop(104)
    x, y = press_on_u_turn(app.open(built))
    # The hand wanders off the diagonal, and stops when the caption names the period.
    for cells in range(1, 9):
        pointer = x - cells + 2, y + cells + 2
        app.hover(pointer)
        if re.search(r"\b61\b", caption(app)):
            break
    QTest.mouseRelease(app.viewport, LEFT, NONE, app.at(pointer))
    app.settle()
    in_dialog(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return))
    app.answer("Fill this loop…")
    assert app.window.classifier.report.result.period == 61
    assert app.pattern.advance(61) == app.pattern
    app.key("Ctrl+Z", "Ctrl+Z")
    assert app.pattern == built
