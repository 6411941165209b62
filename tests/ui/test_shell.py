"""The bars, the layouts, notices, and leaving and coming back."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lifelab
from lifelab.core import Grid, Surface
from lifelab.editor import notices
from lifelab.ui.window import MainWindow
from tests.ui.driver import LEFT, NONE, wait_until

glider = lifelab.load("glider")


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:P1024,1024", "B3/S23Minority:T50,32"])
def test_the_whole_toolbar_fits_the_smallest_window(start, rule):
    app = start(size=(1024, 640)).open(glider.with_rule(rule))
    assert app.window.toolbar.board.isVisible()
    assert app.window.width() == 1024


def test_the_board_control_changes_the_edges_and_a_typed_rule_keeps_them(app):
    bar = app.open(glider.with_rule("B3/S23:T50,32")).window.toolbar
    assert bar.rule.currentText() == "Conway's Life"
    assert bar.board.text().split() == ["50", "×", "32", "wraps"]
    app.menu("board.hard")
    app.type(bar.rule, "B36/S23")
    app.key("Return")
    assert str(app.frame.rule) == "B36/S23:P50,32"
    assert [each.isChecked() for each in bar.board.menu().actions()[:3]] == [False, False, True]


def test_turning_wrapping_off_offers_hard_edges_of_the_same_size(app):
    app.open(glider).key("W")
    torus = app.frame.rule.grid
    app.key("W")
    app.answer(f"Hard edges, {torus.width} × {torus.height}")
    assert app.frame.rule.grid == Grid(Surface.PLANE, torus.width, torus.height)


def test_a_right_click_brings_up_a_menu_and_a_right_drag_does_not(app):
    app.open(glider).drag((0, 0), (5, 5), button=Qt.MouseButton.RightButton)
    assert QApplication.activePopupWidget() is None
    app.drag((0, 0), button=Qt.MouseButton.RightButton)
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, NONE, menu.actionGeometry(menu.actions()[0]).center())
    app.settle()
    assert lifelab.parse(QApplication.clipboard().text()) == glider


def test_notices_stay_with_their_tab_and_show_one_at_a_time(app, tmp_path):
    (tmp_path / "cut.rle").write_text("x = 3, y = 9\nbo$2bo$3o")
    app.window.workspace.files.open(tmp_path / "cut.rle")
    app.settle()
    app.key("Ctrl+C")
    assert len(app.window.notices.shown) == 2
    assert sum(view.isVisible() for view in app.window.notices.shown.values()) == 1
    app.key("Ctrl+N")
    assert not any(view.isVisible() for view in app.window.notices.shown.values())
    app.key("Ctrl+Tab")
    assert "cut short" in app.notices


def test_a_passing_message_goes_by_itself(app, monkeypatch):
    monkeypatch.setattr(notices, "_SECONDS_SHOWN", 0)
    app.window.workspace.notices.tell("Hi")
    assert app.window.notices.shown
    wait_until(lambda: not app.window.notices.shown)


def test_full_screen_shows_the_board_alone_with_controls_that_fade(app):
    window, controls = app.window, app.window.full_screen_controls
    controls.rest.setInterval(10)
    app.open(glider).key("N", "F11")
    assert window.canvas.size() == window.size()
    # They stay while the mouse is on them, and it may be wherever an earlier test has left it.
    app.hover((0, 0))
    wait_until(controls.isHidden)
    controls.rest.setInterval(3_600_000)
    app.hover((1, 1))
    assert controls.isVisible()
    app.key("Esc")
    assert all(part.isVisible() for part in (window.toolbar, window.patterns, window.classifier, window.desk.timeline))


def test_a_photograph_takes_the_room_and_its_controls_the_panel(app):
    app.menu("photo.sample")
    window = app.window
    assert not window.patterns.isVisible()
    assert window.photo_panel.isVisible()
    assert abs(window.desk.photo_view.width() - window.canvas.width()) <= 1
    for size in (1024, 640), (1280, 760):
        window.resize(*size)
        app.key("F")
        camera = app.frame.camera
        shown = camera.pixels_of(app.frame.rule.grid.limits(camera.viewport.cells))
        assert 0 <= min(camera.width - shown.width, camera.height - shown.height) <= 4


def test_a_new_search_shows_its_best_match_or_says_that_there_is_none(app):
    library = app.window.patterns.library
    library.list.scrollToBottom()
    assert library.list.viewport().rect().contains(app.find("e"))
    app.find("nonesuch")
    assert library.empty.isVisible()


def test_with_no_tabs_to_bring_back_it_starts_at_home(app, start):
    app.window.close()
    assert start().window.pages.is_at_home


def test_the_first_window_leaves_room_for_its_frame(qtbot):
    window = MainWindow()
    room = window.screen().availableSize()
    window.shut_down()
    assert window.height() <= room.height() - 40


def test_exclusive_choices_have_radio_marks_and_no_two_actions_share_an_icon(app):
    actions, icons = app.window.menus.actions, [spec.icon for spec in app.window.menus.specs if spec.icon]
    assert all(actions[name].actionGroup() for name in ("theme.neon", "tool.pan", "engine.auto", "board.hard"))
    assert actions["grid"].actionGroup() is None
    assert len(set(icons)) == len(icons)


def test_full_screen_fits_a_bounded_board_and_has_the_speed(app):
    app.open(glider.with_rule("B3/S23:T16,12")).key("-", "-", "Left", "F11")
    camera = app.frame.camera
    board = camera.pixels_of(app.frame.rule.grid.limits(camera.viewport.cells))
    assert min(board.x, board.y) >= 0
    assert max(board.width / camera.width, board.height / camera.height) > 0.75
    speed = app.window.workspace.speed
    slider = app.window.full_screen_controls.speed.slider
    while not slider.hasFocus():
        app.key("Tab")
    app.key("Right")
    assert app.window.workspace.speed == speed + 1
    app.key("F11")
    assert app.frame.camera.sample_size == 24
    assert app.window.canvas.hasFocus()


def test_births_and_deaths_differ_in_style_and_in_more_than_red_and_green(app):
    population, births, deaths = (curve.opts["pen"] for curve in app.window.desk.timeline.curves[:3])
    assert len({population.style(), births.style(), deaths.style()}) == 3
    assert births.color().blue() - deaths.color().blue() > 128


@pytest.mark.parametrize("workspace_key", ["Ctrl+1", "Ctrl+3"])
def test_a_notice_covers_no_cells(app, workspace_key):
    app.key(workspace_key)
    app.window.workspace.notices.tell("Something happened, and there is much to say of it. " * 3, {"Undo": print})
    [notice] = app.window.notices.shown.values()
    assert notice.y() >= app.viewport.mapTo(app.window, app.viewport.rect().bottomLeft()).y()
    assert app.window.rect().contains(notice.geometry())
