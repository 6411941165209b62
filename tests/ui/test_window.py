import random

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

import lifelab
from lifelab.ui.actions import ACTIONS
from tests.ui.driver import LEFT, NONE, SHIFT, wait_until


def test_no_key_has_two_meanings():
    keys = [QKeySequence(key).toString() for spec in ACTIONS for key in spec.keys]
    assert len(keys) == len(set(keys))
    assert all(keys)


def test_the_help_lists_every_key_and_pictures_the_rules(app):
    app.key("F1")
    text = app.window.help.toPlainText()
    assert app.window.help.isVisible()
    assert all(spec.title in text for spec in ACTIONS if spec.keys)
    assert app.window.help.toHtml().count("<img") == 4


def test_the_toolbar_fits_the_smallest_window_and_names_its_keys(start):
    window = start(size=(1024, 640)).window
    assert (window.width(), window.height()) == (1024, 640)
    assert window.toolbar.theme.isVisible()
    buttons = [button for button in window.toolbar.findChildren(QToolButton) if button.defaultAction()]
    assert all(button.toolTip().endswith(")") and button.accessibleName() for button in buttons)


def test_typing_in_the_search_box_is_only_typing(app):
    app.open(lifelab.load("glider")).find("c r spaceship")
    assert (app.frame.population, app.frame.is_playing) == (5, False)


def test_a_random_walk_raises_nothing_and_can_all_be_undone(app, steps=250):
    rng = random.Random(1)
    start = lifelab.load("glider")
    app.open(start)
    opens_something = {"Ctrl+N", "Ctrl+O", "Ctrl+S", "Ctrl+Shift+S", "Ctrl+I", "Ctrl+E", "Ctrl+Shift+E",
    "Ctrl+W", "Ctrl+Q",
                       "Ctrl+B", "Ctrl+G", "Ctrl+F", "Esc", "F11"}  # fmt: skip
    keys = [QKeySequence(spec.keys[0])[0] for spec in ACTIONS if spec.keys and spec.keys[0] not in opens_something]
    for _ in range(steps):
        if rng.random() < 0.7:
            key = rng.choice(keys)
            QTest.keyClick(app.window.canvas, key.key(), key.keyboardModifiers())
        else:
            x, y = app.board.camera.centre_cell
            first, last = (app.at((x + rng.randint(-9, 9), y + rng.randint(-9, 9))) for _ in range(2))
            modifiers = rng.choice([NONE, NONE, SHIFT])
            QTest.mousePress(app.viewport, LEFT, modifiers, first)
            QTest.mouseMove(app.viewport, last)
            QTest.mouseRelease(app.viewport, LEFT, modifiers, last)
        QTest.qWait(1)
    wait_until(lambda: app.board.is_current and app.window.files.worker.is_idle)
    for _ in range(steps):
        app.window.editing.undo()
    assert (app.pattern, app.frame.generation, app.frame.undo_label) == (start, 0, None)
