"""The bar beside a selection or a pattern in hand, and moving a selection by exact amounts."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

import lifelab
from lifelab.core import CLOCKWISE, FLIP_X, Rect
from tests.ui.driver import LEFT, NONE, SHIFT, wait_until
from tests.ui.exporting import save_as

DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
glider = lifelab.load("glider")


def shape_of(board):
    return board.moved_to(0, 0)


def box_of_cells(app, area):
    x, y, width, height = app.frame.camera.pixels_of(area)
    seen = QRect(x, y, width, height) & app.viewport.rect()
    return seen.translated(app.viewport.mapTo(app.window, QPoint()))


def click_on_screen(app, widget):
    """The click goes to whatever lies on top at that place."""
    place = widget.mapTo(app.window, widget.rect().center())
    QTest.mouseMove(app.window.windowHandle(), place)
    QTest.mouseClick(app.window.windowHandle(), LEFT, NONE, place)
    app.settle()


def tasks_offered(app):
    app.press(app.window.context_bar.design)
    menu = QApplication.activePopupWidget()
    titles = [action.text().partition("\t")[0] for action in menu.actions()]
    menu.close()
    return titles


def test_it_comes_and_goes_with_the_selection_and_the_tab_strip_has_no_icons(app):
    bar = app.open(glider).window.context_bar
    assert bar.isHidden()
    app.key("Ctrl+A")
    assert 0 < bar.y() - box_of_cells(app, app.tab.selection).bottom() < 12
    app.menu("home")
    assert bar.isHidden()
    app.key("Esc")
    assert bar.isVisible()
    app.key("Esc")
    assert bar.isHidden()
    buttons = app.window.desk.tab_strip.findChildren(QToolButton)
    assert [each.accessibleName() for each in buttons if each.defaultAction()] == ["New"]


def test_it_is_whole_and_never_covers_the_selected_cells(start):
    app = start(size=(1024, 640)).open(glider)
    bar = app.window.context_bar
    x, y, width, height = app.frame.camera.whole_cells
    for area in (
        Rect(x, y, 3, 3),
        Rect(x + width - 3, y + height - 3, 3, 3),
        Rect(x - 5, y + 4, width + 10, height),
        Rect(x + 4, y - 5, 2, height + 10),
        Rect(x - 5, y - 5, width + 10, height + 10),
    ):
        app.tab.select(area)
        app.settle()
        assert bar.isVisible()
        assert not bar.geometry().intersects(box_of_cells(app, area))
        assert app.window.rect().contains(bar.geometry())
        assert bar.sizeHint().width() <= bar.width() <= app.viewport.width()


def test_its_buttons_act_on_the_selection(app):
    buttons = app.open(glider).window.context_bar.buttons
    app.key("Ctrl+A")
    for name in ("turn.x", "turn.>"):
        click_on_screen(app, buttons[name])
    turned = app.pattern
    assert shape_of(turned.board) == shape_of(glider.board.oriented(FLIP_X).oriented(CLOCKWISE))
    click_on_screen(app, buttons["phase.next"])
    assert app.pattern.alive == turned.advance(1).alive
    click_on_screen(app, buttons["find"])
    assert len(app.window.workspace.find.matches) == 1
    assert app.window.canvas.hasFocus()


def test_its_buttons_act_on_the_pattern_in_hand(app):
    bar = app.open(lifelab.load("block")).window.context_bar
    app.take("glider")
    place = bar.geometry()
    app.hover((8, -6))
    assert bar.geometry() == place
    for name in ("turn.x", "copy", "catalogue.add"):
        click_on_screen(app, bar.buttons[name])
    assert not bar.geometry().intersects(box_of_cells(app, app.frame.ghost.area))
    assert lifelab.parse(QApplication.clipboard().text()).board == shape_of(glider.board.oriented(FLIP_X))
    assert [entry.name for entry in lifelab.Catalogue()] == ["Glider"]
    click_on_screen(app, bar.buttons["put_away"])
    assert app.tab.view.ghost is None
    assert app.frame.population == 4


def test_a_glider_is_placed_mirrored_and_exported_by_the_mouse_alone(start, tmp_path, choose_file, in_dialog):
    app = start(size=(1024, 640))
    buttons = app.window.context_bar.buttons
    library = app.window.patterns.library.list
    click_on_screen(app, app.window.desk.tab_strip.findChild(QToolButton, options=DIRECT))
    QTest.mouseClick(library.viewport(), LEFT, NONE, library.visualRect(library.model().index(0, 0)).center())
    app.settle()
    app.click((0, 0))
    app.double_click((0, 1))
    click_on_screen(app, buttons["turn.x"])
    path = choose_file(tmp_path / "mirrored.rle")
    in_dialog(save_as("Pattern"))
    click_on_screen(app, buttons["export"])
    wait_until(path.exists)
    assert lifelab.load(path).name == "Glider"
    assert shape_of(lifelab.load(path).board) == shape_of(glider.board.oriented(FLIP_X))


def test_tab_leads_from_the_board_along_it(app):
    bar = app.open(glider).window.context_bar
    app.key("Ctrl+A", "Tab", "Tab", "Tab", "Space")
    assert bar.buttons["turn.x"].hasFocus()
    assert shape_of(app.pattern.board) == shape_of(glider.board.oriented(FLIP_X))
    app.key("Esc")
    assert app.window.canvas.hasFocus()


def test_it_offers_the_design_tasks_that_fit(app):
    app.open(lifelab.parse("2o8b3o$2o8bo!"))
    app.tab.select(Rect(0, 0, 2, 2))
    for_still_life = tasks_offered(app)
    app.tab.select(Rect(10, 0, 3, 2))
    for_drawing = tasks_offered(app)
    app.tab.select(Rect(0, 5, 6, 6))
    assert tasks_offered(app) == ["Find an Oscillator"]
    assert {"How Do I Make This?", "Find a Parent", "Sweep a Glider at the Selection"} <= set(for_still_life)
    assert set(for_drawing) - set(for_still_life) == {
        "Complete a Still Life",
        "Shrink a Stator",
        "Find Catalysts",
        "Shape a Catalyst",
        "Find a Hassler",
    }
    assert "How Do I Make This?" not in for_drawing
    assert "Find a Spaceship" not in for_drawing + for_still_life
    app.open(glider).key("Ctrl+A")
    assert tasks_offered(app)[:6] == [
        "Route to the Target",
        "Find a Parent",
        "Find Catalysts",
        "Shape a Catalyst",
        "Clean Up All Else",
        "How Do I Make This?",
    ]
    app.take("block")
    assert tasks_offered(app) == ["How Do I Make This?", "Catalogue Entries That Contain This"]


def test_a_drag_shows_dx_and_dy_and_shift_locks_it(app):
    readout = app.open(glider).window.context_bar.readout
    app.key("M", "Ctrl+A")
    QTest.mousePress(app.viewport, LEFT, NONE, app.at((1, 1)))
    QTest.mouseMove(app.viewport, app.at((8, -1)))
    app.settle()
    assert readout.isVisible()
    assert readout.text() == "dx +7, dy -2"
    assert not readout.geometry().intersects(box_of_cells(app, app.tab.selection.shifted(7, -2)))
    QTest.keyPress(app.window.canvas, Qt.Key.Key_Shift)
    assert readout.text() == "dx +7, dy 0"
    QTest.keyRelease(app.window.canvas, Qt.Key.Key_Shift)
    assert readout.text() == "dx +7, dy -2"
    QTest.mouseRelease(app.viewport, LEFT, NONE, app.at((8, -1)))
    assert app.pattern == glider.shift(7, -2)
    assert readout.isHidden()
    app.drag((8, -1), (4, 5), modifiers=SHIFT)
    assert app.pattern == glider.shift(2, 3)


def test_a_selection_is_shifted_by_typed_numbers(app, in_dialog):
    def type_numbers(dialog):
        dialog.activateWindow()
        wait_until(dialog.isActiveWindow)
        for character in "120\t-45\r":
            QTest.keyClick(dialog.windowHandle(), character)

    app.open(glider).key("Ctrl+A")
    in_dialog(type_numbers)
    app.press(app.window.context_bar.buttons["shift_by"])
    assert app.pattern == glider.shift(120, -45)
    app.palette("shift 10^30 0")
    assert app.pattern == glider.shift(120 + 10**30, -45)
    app.key("Ctrl+Z", "Ctrl+Z")
    assert app.pattern == glider


def test_it_covers_no_cells_of_a_running_board(app):
    bar = app.open(glider).window.context_bar
    app.key("Ctrl+A", "Space")
    assert bar.isHidden()
    app.key("Space")
    assert bar.isVisible()


def test_for_a_pattern_in_hand_it_covers_neither_the_status_bar_nor_the_board_nor_the_tabs(app):
    window = app.open(glider).window
    app.take("block")
    for other in window.status, window.canvas, window.desk.caption_bar, window.desk.tab_bar:
        assert not window.context_bar.geometry().intersects(QRect(other.mapTo(window, QPoint()), other.size()))


def test_the_bar_follows_the_board_to_another_workspace_from_under_the_pointer(app):
    bar = app.open(glider).window.context_bar
    app.key("Ctrl+A")
    click_on_screen(app, bar.buttons["turn.>"])
    assert bar.underMouse()
    app.key("Ctrl+3")
    assert bar.x() >= app.viewport.mapTo(app.window, QPoint()).x()
