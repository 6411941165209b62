"""Works the real window with mouse and key events, in terms of cells."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lifelab.ui.browser.views import COLUMNS
from lifelab.ui.window import MainWindow
from tests.support import cells_of

LEFT, NONE, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def wait_until(condition, seconds=120):
    """The time limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        QApplication.processEvents()
        # Sleeping, unlike QTest.qWait, lets the workers have the interpreter.
        time.sleep(0.001)


class Driver:
    def __init__(self, sources=(), size=(1200, 760)):
        self.window = MainWindow(sources)
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        wait_until(self.window.isActiveWindow)
        self.viewport = self.window.canvas.viewport()
        self.settle()

    @property
    def tab(self):
        return self.window.workspace.tab

    @property
    def frame(self):
        self.settle()
        return self.tab.frame

    @property
    def pattern(self):
        return self.frame.pattern

    @property
    def cells(self):
        return cells_of(self.pattern)

    @property
    def notices(self):
        self.settle()
        return " ".join(self.window.workspace.notices.texts)

    def settle(self):
        """Wait until nothing is under way; while it plays, until the commands have been taken."""
        window, calm = self.window, 0

        def is_calm():
            nonlocal calm
            if self.tab.is_playing:
                is_idle = self.tab.is_current and window.workspace.file_worker.is_idle
            else:
                is_idle = (
                    all(tab.is_current for tab in window.workspace.tabs)
                    and self.tab.is_settled
                    and window.workspace.classifier.is_idle
                    and all(w.is_idle for w in window.workspace.workers)
                )
            calm = calm + 1 if is_idle else 0
            return calm > 3

        wait_until(is_calm)

    def open(self, pattern, margin=20):
        self.window.workspace.open(pattern, margin=margin)
        self.settle()
        return self

    def key(self, *names):
        for name in names:
            # Without a window manager, nothing hands the focus back after a dialog.
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)
            combination = QKeySequence(name)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
            if not QApplication.activeModalWidget():
                self.settle()

    def write(self, text):
        """Type as a keyboard does: each key goes to whatever has the focus by then."""
        for character in text:
            QTest.keyClick(self.window.windowHandle(), character)
        self.settle()

    def palette(self, text, key="Return"):
        self.key("Ctrl+P")
        self.write(text)
        self.key(key)

    def at(self, cell):
        camera = self.tab.camera
        x, y = camera.pixel_of(*cell)
        # The camera counts device pixels, and events count logical ones.
        return QPoint(x + camera.sample_size // 2, y + camera.sample_size // 2) / self.viewport.devicePixelRatioF()

    def hover(self, cell):
        QTest.mouseMove(self.viewport, self.at(cell) + QPoint(1, 0))
        QTest.mouseMove(self.viewport, self.at(cell))
        self.settle()

    def click(self, cell, modifiers=NONE):
        self.drag(cell, modifiers=modifiers)

    def drag(self, *path, modifiers=NONE, button=LEFT):
        points = [self.at(cell) for cell in path]
        QTest.mouseMove(self.viewport, points[0])
        QTest.mousePress(self.viewport, button, modifiers, points[0])
        for point in points[1:]:
            QTest.mouseMove(self.viewport, point)
        QTest.mouseRelease(self.viewport, button, modifiers, points[-1])
        self.settle()

    def double_click(self, cell, modifiers=NONE):
        QTest.mouseClick(self.viewport, LEFT, modifiers, self.at(cell))
        QTest.mouseDClick(self.viewport, LEFT, modifiers, self.at(cell))
        QTest.mouseRelease(self.viewport, LEFT, modifiers, self.at(cell))
        self.settle()

    def wheel(self, point, notches):
        self.turn_wheel(point, notches)
        self.settle()

    def turn_wheel(self, point, notches):
        position = QPointF(point)
        event = QWheelEvent(
            position, self.viewport.mapToGlobal(position), QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton,
            NONE, Qt.ScrollPhase.NoScrollPhase, False,
        )  # fmt: skip
        QApplication.sendEvent(self.viewport, event)

    def select(self, first, last):
        self.key("F4")
        self.drag(first, last)

    def find(self, text):
        """Search the library, and give the point of the first entry."""
        self.key("Ctrl+F")
        QTest.keyClicks(self.window.patterns.library.search, text)
        # `settle` does not wait for the library while the board plays.
        wait_until(lambda: self.window.patterns.library.searcher.is_idle)
        self.settle()
        entries = self.window.patterns.library.list
        return entries.visualRect(entries.model().index(0, 0)).center()

    def take(self, text):
        point = self.find(text)
        QTest.mouseClick(self.window.patterns.library.list.viewport(), LEFT, NONE, point)
        self.settle()
        # The board gets the keyboard when the pointer arrives on it.
        self.hover(self.tab.view.cell)

    def type(self, field, text):
        QTest.mouseClick(field, LEFT)
        field.setFocus()
        self.key("Ctrl+A")
        QTest.keyClicks(field, text)
        self.settle()

    def choose_row(self, table, title):
        index = table.index_of([row.title for row in table.rows].index(title))
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), LEFT, NONE, point := table.visualRect(index).center())
        return point

    def sort_by(self, column, modifiers=NONE):
        header = self.window.desk.browser.table.horizontalHeader()
        place = [each.sort for each in COLUMNS].index(column)
        point = QPoint(header.sectionViewportPosition(place) + header.sectionSize(place) // 2, 8)
        QTest.mouseClick(header.viewport(), LEFT, modifiers, point)
        self.settle()

    def click_entry(self, row, modifiers=NONE):
        """Click a row of the catalogue's table, or a tile of its gallery."""
        view = self.window.desk.browser.views.currentWidget()
        QTest.mouseClick(view.viewport(), LEFT, modifiers, view.visualRect(view.model().index(row, 0)).center())
        self.settle()

    def press(self, button):
        QTest.mouseClick(button, LEFT)
        self.settle()

    def answer(self, choice):
        self.press(
            next(notice.buttons[choice] for notice in self.window.notices.shown.values() if choice in notice.buttons)
        )

    def choose_from_menu(self, text):
        """Click an item of the menu that has popped up."""
        menu = QApplication.activePopupWidget()
        [action] = (action for action in menu.actions() if action.text() == text)
        QTest.mouseClick(menu, LEFT, NONE, menu.actionGeometry(action).center())

    def menu(self, action):
        self.window.menus.actions[action].trigger()
        self.settle()

    def colour_at(self, cell):
        self.settle()
        return self.viewport.grab().toImage().pixelColor(self.at(cell)).name()

    def close(self):
        self.window.shut_down()
        # The offscreen clipboard would free a copied image after Python has ended, and crash.
        QApplication.clipboard().clear()
        self.window.hide()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
