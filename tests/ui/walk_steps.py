"""The steps of the random walk. Each picks from what the window has, so what is added to that is walked too."""

import time
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
)
from shiboken6 import isValid

import lifelab
from lifelab.searches.specification import Page
from lifelab.ui.lab.form import ParameterForm
from tests.ui.driver import LEFT, NONE, SHIFT

Key = Qt.Key
RIGHT = Qt.MouseButton.RightButton
CONTROL = Qt.KeyboardModifier.ControlModifier
CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QTabBar)
TEXTS = (
    *("glider", "block", "eater 1", "blinker", "snark", "bo$2bo$3o!", "xs4_33", "no such thing", ""),
    *("0", "3", "120", "-1", "c/4", "half-turn", "B36/S23", "p3", "new", "kind:gun"),
)
PARTS = ("glider", "glider", "eater 1", "snark")
ORDERS = ("go to 40", "shift 3 -2", "wrap 30x30", "9 by 9", "0x5")
PASTED = ("a = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]\nb = [(0, 0), (1, 0), (2, 0)]", "2o$obo$2bo$2b2o!", "no pattern")
LINES = (
    "board.pattern = board.pattern.advance(3)",
    "board.pattern |= lifelab.load('pulsar').shift(30, 0)",
    "board.selection = (0, 0, 9, 9)",
    "board.pattern",
    "1 / 0",
    "while True: pass",
    "input('How many? ')",
    "board.",
)
# These fields are left alone: one names a computer to connect to, and the other starts processes.
UNTOUCHED_PARAMETERS = ("scheduler", "workers")
MAX_CELLS_AIMED_AT = 5000
# How long a step waits for an answer that it would like to go on with.
PAUSE_SECONDS = 0.15
SEARCH_SECONDS = 1.0


def names_to_walk(window):
    """The keys of a walk's `done`."""
    searches = {f"search {kind.name}" for kind in window.workspace.searches.kinds}
    return {spec.id for spec in window.menus.specs} | searches


def pause_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.002)


class Steps:
    def __init__(self, app, rng, done):
        self.app = app
        self.window = app.window
        self.workspace = app.window.workspace
        self.rng = rng
        self.done = done
        self.screen = QTest.createTouchDevice()

    def take_one(self):
        weights = {
            self.act: 40,
            self.gesture: 20,
            self.use_control: 16,
            self.catch_up: 5,
            self.use_canvas_menu: 3,
            self.drag_selection: 3,
            self.carry_from_list: 3,
            self.answer_notice: 3,
            self.search: 3,
            self.use_palette: 3,
            self.hold_part: 2,
            self.browse: 1,
            self.touch: 1,
            self.paste: 1,
        }
        self.rng.choices(list(weights), list(weights.values()))[0]()

    def catch_up(self):
        pause_until(lambda: self.workspace.is_idle, PAUSE_SECONDS)

    def act(self):
        """Half of the time it is one that can be done now, and has been done least."""
        actions = self.window.menus.actions
        names = [spec.id for spec in self.window.menus.specs]
        name = self.rng.choice(names)
        if self.rng.random() < 0.5:
            name = self._least_done([each for each in names if actions[each].isEnabled()])
        self.trigger(name)

    def trigger(self, name):
        actions = self.window.menus.actions
        self.done[name] += actions[name].isEnabled()
        shortcut = actions[name].shortcut()
        if not shortcut.isEmpty() and self.rng.random() < 0.5:
            self.window.activateWindow()
            QTest.keyClick(self.window.canvas, shortcut[0].key(), shortcut[0].keyboardModifiers())
        else:
            actions[name].trigger()

    def _least_done(self, names):
        return min(self.rng.sample(names, len(names)), key=self.done.__getitem__)

    def each_once(self):
        """Steps that try every action and every search, in any order."""
        actions = [partial(self.trigger, spec.id) for spec in self.window.menus.specs]
        searches = [partial(self.search, seconds=0) for _ in self.workspace.searches.kinds]
        return self.rng.sample(actions + searches, len(actions + searches))

    def search(self, seconds=SEARCH_SECONDS):
        """Start the search that has been used least from its page, and use what it gives in that time."""
        kinds = {f"search {kind.name}": kind for kind in self.workspace.searches.kinds}
        key = self._least_done(list(kinds))
        self.done[key] += 1
        kind = kinds[key]
        self.workspace.searches.show_page(kind.name)
        page = (self.window.design if kind.page is Page.ANSWER else self.window.lab).pages[kind.name]
        QApplication.processEvents()
        for _ in range(self.rng.randrange(2)):
            self.use_control(page)
        QTest.mouseClick(page.go, LEFT)
        pause_until(lambda: page.table.rows or not page.run.is_under_way, seconds)
        self.catch_up()
        if page.table.rows:
            self._use(page.table)
        for _ in range(self.rng.randrange(4)):
            self.use_control(page)
        if self.rng.random() < 0.7:
            page.run.cancel()

    def use_palette(self):
        palette = self.window.command_palette
        if not palette.isVisible():
            palette.toggle()
        palette.box.field.setText(self.rng.choice([self.rng.choice(self.window.menus.specs).title, *ORDERS, *TEXTS]))
        QTest.keyClick(palette.box.field, Key.Key_Return, self.rng.choice([NONE, SHIFT]))
        pause_until(palette.isHidden, PAUSE_SECONDS)
        if palette.isVisible():
            QTest.keyClick(palette.box.field, Key.Key_Escape)

    def browse(self):
        """Most actions of the catalogue need an entry that is chosen."""
        for name in "catalogue.add", "workspace.catalogue":
            self.window.menus.actions[name].trigger()
            self.catch_up()
        self._click_row(self.window.desk.browser.views.currentWidget())
        self.catch_up()
        for _ in range(4):
            self.act()

    def paste(self):
        QApplication.clipboard().setText(self.rng.choice(PASTED))
        self.window.menus.actions["paste"].trigger()

    def answer_notice(self):
        buttons = [each for view in self.window.notices.shown.values() for each in view.buttons.values()]
        if buttons := [each for each in buttons if each.isVisible()]:
            QTest.mouseClick(self.rng.choice(buttons), LEFT)

    def _point_in(self, widget):
        return QPoint(self.rng.randrange(max(widget.width(), 1)), self.rng.randrange(max(widget.height(), 1)))

    def _point_on_cells(self):
        """On a live cell if there is one in view."""
        viewport = self.app.viewport
        tab = self.workspace.tab
        seen = tab.pattern.inside(tab.camera.whole_cells)
        if not 0 < seen.population <= MAX_CELLS_AIMED_AT or max(map(abs, seen.bounds)) >= 2**31:
            return self._point_in(viewport)
        return self.app.at(self.rng.choice(seen.cells.tolist()))

    def gesture(self):
        widget = self.rng.choice([self.app.viewport] * 5 + [self.window.desk.timeline.viewport()])
        if not widget.isVisible():
            return
        is_aimed = widget is self.app.viewport and self.rng.random() < 0.5
        first = self._point_on_cells() if is_aimed else self._point_in(widget)
        button = self.rng.choice([LEFT] * 6 + [RIGHT, Qt.MouseButton.MiddleButton])
        modifiers = self.rng.choice([NONE, NONE, NONE, SHIFT, CONTROL])
        kind = self.rng.random()
        if kind < 0.1:
            self.app.turn_wheel(first, self.rng.choice([-2, -1, 1, 2]))
        elif kind < 0.2:
            QTest.mouseMove(widget, first)
            self.catch_up()
        elif kind < 0.35:
            self._double_click(widget, first, modifiers)
        elif kind < 0.55:
            QTest.mouseClick(widget, button, modifiers, first)
        else:
            self._drag(widget, first, button, modifiers)

    def _double_click(self, widget, point, modifiers=NONE):
        QTest.mouseClick(widget, LEFT, modifiers, point)
        QTest.mouseDClick(widget, LEFT, modifiers, point)
        QTest.mouseRelease(widget, LEFT, modifiers, point)

    def _drag(self, widget, first, button=LEFT, modifiers=NONE, last=None):
        """With a bend, so that a lasso encloses something; and perhaps with an action or a wait on the way."""
        last = last or self._point_in(widget)
        QTest.mousePress(widget, button, modifiers, first)
        QTest.mouseMove(widget, self._point_in(widget))
        QTest.mouseMove(widget, last)
        self.rng.choice([self.act, self.catch_up, lambda: None, lambda: None])()
        if isValid(widget):
            QTest.mouseRelease(widget, button, modifiers, last)

    def drag_selection(self):
        """Select an object and move it, which slides a part of a circuit."""
        if self.app.viewport.isVisible():
            self.window.menus.actions["tool.select"].trigger()
            point = self._point_on_cells()
            self._double_click(self.app.viewport, point)
            self.catch_up()
            self._drag(self.app.viewport, point)

    def hold_part(self):
        """Snapping needs a part or a signal in hand near the cells, and a route needs a target."""
        self.workspace.ghost.take(lifelab.load(self.rng.choice(PARTS)))
        QTest.mouseMove(self.app.viewport, self._point_on_cells())
        self.catch_up()
        self.trigger(self.rng.choice(["target.pin", "snap.next", "place"]))
        self.catch_up()
        self.act()

    def use_canvas_menu(self):
        if self.app.viewport.isVisible():
            point = self._point_on_cells()
            QTest.mouseMove(self.app.viewport, point)
            self.catch_up()
            QTest.mouseClick(self.app.viewport, RIGHT, NONE, point)
            self.answer()
            QApplication.processEvents()

    def carry_from_list(self):
        if views := self._in_view(self.window, QAbstractItemView):
            source = self.rng.choice(views).viewport()
            over_board = source.mapFromGlobal(self.app.viewport.mapToGlobal(self._point_on_cells()))
            self._drag(source, self._point_in(source), last=over_board)

    def touch(self):
        """One finger draws, and two pinch."""
        viewport = self.app.viewport
        fingers = range(self.rng.choice([1, 2]))
        for stage in ("press", "move", "move", "release") if viewport.isVisible() else ():
            sequence = QTest.touchEvent(viewport, self.screen, False)
            for finger in fingers:
                getattr(sequence, stage)(finger, self._point_in(viewport), viewport)
            sequence.commit()

    def _in_view(self, within, kind):
        forms = self.window.findChildren(ParameterForm)
        untouched = [form.fields[name] for form in forms for name in UNTOUCHED_PARAMETERS if name in form.fields]
        return [
            each
            for each in within.findChildren(kind)
            if each.isVisible() and not each.visibleRegion().isEmpty()
            # The line inside a spin box is worked by way of the box.
            if each not in untouched and not isinstance(each.parent(), QAbstractSpinBox)
        ]

    def use_control(self, within=None):
        """Half of the time it is a button, and otherwise of any kind alike."""
        groups = [widgets for kind in CONTROLS if (widgets := self._in_view(within or self.window, kind))]
        if groups:
            self._use(self.rng.choice(self.rng.choice([groups[0], self.rng.choice(groups)])))

    def _use(self, widget):
        if isinstance(widget, QComboBox | QAbstractSpinBox):
            QTest.keyClick(widget, self.rng.choice([Key.Key_Up, Key.Key_Down]))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, self.rng.choice(LINES if widget is self.window.desk.console.field else TEXTS))
            if isValid(widget):
                QTest.keyClick(widget, self.rng.choice([Key.Key_Return] * 4 + [Key.Key_Tab, Key.Key_Up]))
        elif isinstance(widget, QAbstractItemView):
            self._click_row(widget)
        else:
            QTest.mouseClick(widget, LEFT, NONE, self._point_in(widget))

    def _click_row(self, view):
        viewport = view.viewport()
        point = self._point_in(viewport)
        if not view.indexAt(point).isValid():
            point = view.visualRect(view.model().index(0, 0)).center()
        kind = self.rng.random()
        if kind < 0.2:
            self._double_click(viewport, point)
        elif kind < 0.35:
            QTest.mouseClick(viewport, RIGHT, NONE, point)
            view.customContextMenuRequested.emit(point)
        else:
            QTest.mouseClick(viewport, LEFT, NONE, point)

    def answer(self):
        """Deal with a menu or a dialog. That comes later, since it may open another, which a timer must answer."""
        if popup := QApplication.activePopupWidget():
            actions = [each for each in popup.actions() if each.isEnabled()] if isinstance(popup, QMenu) else []
            if actions:
                # The last entries are those for what is under the pointer.
                action = self.rng.choice(actions + actions[-4:])
                QTimer.singleShot(0, action, action.trigger)
            QTimer.singleShot(0, popup, popup.close)
        elif dialog := QApplication.activeModalWidget():
            QTimer.singleShot(0, dialog, lambda: dialog is QApplication.activeModalWidget() and self._work_on(dialog))

    def _work_on(self, dialog):
        kind = self.rng.random()
        if isinstance(dialog, QMessageBox):
            self.rng.choice(dialog.buttons()).click()
        elif kind < 0.7:
            self.use_control(dialog)
        elif kind < 0.9 and dialog.ok.isEnabled():
            dialog.accept()
        else:
            dialog.reject()
