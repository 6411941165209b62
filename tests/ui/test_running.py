import math
import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QSpinBox

import lifelab
from lifelab.core import QuadTree, Rect
from lifelab.editor.history.document import Document
from lifelab.editor.runtime import playback
from lifelab.render.themes import THEMES
from tests.support import soup
from tests.ui.driver import LEFT, NONE, wait_until

glider, acorn = lifelab.load("glider"), lifelab.load("acorn")


def go_to(app, in_dialog, text, waits=True):
    in_dialog(
        lambda dialog: (
            QTest.keyClicks(dialog.focusWidget(), text) or QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
        )
    )
    QTest.keyClick(app.window.canvas, Qt.Key.Key_G, Qt.KeyboardModifier.ControlModifier)
    app.window.activateWindow()
    if waits:
        app.settle()


def test_step_back_and_reset(app):
    app.open(acorn).key("N", "N", "N", "B")
    assert app.frame.generation == 2
    assert app.pattern == acorn.advance(2)
    app.key(*["Ctrl+]"] * 5, "N", "N", "Backspace")
    assert app.pattern == acorn.advance(34)
    app.key("Ctrl+R")
    assert app.frame.generation == 0
    assert app.pattern == acorn
    app.key("Ctrl+Z")
    assert app.frame.generation == 34
    assert app.pattern == acorn.advance(34)


@pytest.mark.parametrize("faster", [4, 14])
def test_it_pauses_at_the_generation_when_every_cell_has_died(app, faster):
    app.open(lifelab.load("diehard").advance(100)).key(*"]" * faster, "Return")
    wait_until(lambda: "died" in app.notices)
    assert app.frame.generation == 130
    assert app.frame.is_playing is False


def test_the_brackets_move_the_speed_slider_from_one_a_second_to_max(app):
    app.key(*"[" * 8)
    assert app.window.toolbar.speed.value() == 0
    assert app.window.workspace.settings.speed == 1
    assert app.window.menus.actions["faster"].autoRepeat()
    app.open(glider).key(*"]" * 20, "Space")
    wait_until(lambda: app.tab.frame.generation > 100_000)


def test_go_to_a_far_generation(app, in_dialog):
    go_to(app.open(lifelab.load("gun")), in_dialog, "10^30")
    assert app.frame.generation == 10**30
    assert app.window.status.engine.text() == "hashlife"
    app.key("F")
    assert app.frame.image.any()
    go_to(app, in_dialog, "-1")
    assert app.frame.generation == 10**30 - 1


def test_a_long_seek_shows_progress_and_can_be_cancelled(app, in_dialog):
    start = soup(30, rule="Seeds:T500,500")
    app.window.workspace.open(Document(start))
    wait_until(lambda: app.tab.frame)
    go_to(app, in_dialog, "1e12", waits=False)
    wait_until(lambda: any("Going to" in text for text in app.window.workspace.notices.texts))
    QTest.mouseClick([*app.window.notices.shown.values()][-1].buttons["Cancel"], LEFT)
    wait_until(lambda: not app.tab.frame.seek)
    assert 0 < app.tab.frame.generation < 10**12


def test_the_plot_is_a_scrubber_and_counts_births_and_deaths(app):
    app.open(acorn).key(*"N" * 20)
    plot, before, after = app.window.desk.timeline, acorn.advance(6), acorn.advance(7)
    assert app.frame.samples[7][:4] == (7, after.population, (after - before).population, (before - after).population)
    wait_until(lambda: plot._reach == 20)
    points = [plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, 1))) for x in (15, 7, 45)]
    QTest.mousePress(plot.viewport(), LEFT, NONE, points[0])
    QTest.mouseMove(plot.viewport(), points[1])
    assert app.pattern == after
    QTest.mouseMove(plot.viewport(), points[2])
    QTest.mouseRelease(plot.viewport(), LEFT, NONE, points[2])
    assert app.frame.generation == 20


def test_the_rule_box_explains_as_one_types_and_takes_no_shortcuts(app):
    box = app.open(glider).window.toolbar.rule
    box.setFocus()
    box.lineEdit().selectAll()
    QTest.keyClicks(box, "b39/s23")
    app.settle()
    assert "9 neighbours" in box.meaning.text()
    app.key("Return")
    box.lineEdit().selectAll()
    QTest.keyClicks(box, "just friends")
    app.settle()
    assert "born with 2 (not arranged as a)" in box.meaning.text()
    assert app.pattern == glider
    assert app.frame.is_playing is False
    app.key("Return")
    assert str(app.frame.rule) == "B2-a/S12"
    assert box.currentText() == "Just Friends"
    assert app.frame.is_playing is False
    app.key("Ctrl+Z")
    assert box.currentText() == "Conway's Life"


def test_a_pinned_engine_is_named_and_refuses_what_it_cannot_run(app):
    app.open(glider).menu("engine.hashlife")
    app.key("N", "W")
    assert app.window.status.engine.text() == "hashlife (pinned)"
    assert "hashlife engine cannot run bounded grids" in app.notices
    assert not app.window.menus.actions["wrap"].isChecked()


def test_wrap_edges_fits_a_torus_to_the_window_and_back(app):
    view = app.open(glider).tab.camera.whole_cells
    app.key("W")
    assert str(app.frame.rule) == f"B3/S23:T{view.width},{view.height}"
    assert app.frame.population == 5
    app.key("W")
    assert str(app.frame.rule) == "B3/S23"


def test_a_smaller_board_asks_before_it_cuts_cells_off(app, in_dialog):
    def ten_by_ten(dialog):
        for box in dialog.findChildren(QSpinBox):
            box.setValue(10)
        dialog.findChild(QCheckBox).setChecked(True)
        QTest.mouseClick(dialog.ok, LEFT)

    start = soup(20)
    in_dialog(ten_by_ten)
    app.open(start).key("Ctrl+B")
    kept = start.alive.inside(Rect(-5, -5, 10, 10))
    assert f"{start.population - kept.population} of the live cells would be cut off" in app.notices
    assert app.pattern == start
    app.answer("Cut off")
    assert app.pattern.alive == kept
    assert str(app.frame.rule) == "B3/S23:T10,10"
    assert app.colour_at((-7, 0)) != app.frame.view.theme.background


def test_the_question_about_cutting_does_not_follow_to_another_tab(app):
    app.open(glider | glider.shift(500, 0)).key(*"+" * 6, "W")
    assert "would be cut off" in app.notices
    app.key("Ctrl+N")
    assert "would be cut off" not in app.notices


def test_the_wheel_zooms_at_the_cursor_and_every_way_of_panning(app):
    point = app.at((9, -7))
    app.wheel(point, 3)
    assert app.tab.camera.sample_size == 32
    assert app.tab.camera.cell_at(point.x(), point.y()) == (9, -7)
    for button, tool in ((Qt.MouseButton.RightButton, "F2"), (Qt.MouseButton.MiddleButton, "F2"), (LEFT, "F5")):
        app.key(tool)
        x, y = app.tab.camera.centre_cell
        app.drag((x, y), (x + 2, y - 1), button=button)
        assert app.tab.camera.centre_cell == (x - 2, y + 1)
    app.key("Right")
    assert app.tab.camera.centre_cell[0] > x - 2
    assert app.cells == set()


def test_follow_mode_keeps_a_ship_in_view(app):
    app.open(glider).key("T", *["Ctrl+]"] * 10, "N")
    assert app.frame.camera.viewport.cells.contains(257, 257)


def test_follow_mode_loses_no_zoom_while_a_frame_is_late(app):
    app.open(glider, margin=100).key("T")
    level, release = app.frame.camera.level, threading.Event()
    app.tab.simulation.send(lambda _: release.wait(120))
    for key in "++T":
        QTest.keyClick(app.window.canvas, key)
    release.set()
    app.settle()
    assert app.frame.camera.level == level + 2


def test_a_macrocell_of_ten_to_the_eleven_cells_runs_is_edited_and_saved(app, tmp_path, choose_file):
    field = lifelab.load("blinker").shift(2, 3).alive
    for k in range(3, 21):
        field |= field.shifted(1 << k, 0)
        field = (field | field.shifted(0, 1 << k)).compact
    lifelab.Pattern(field).save(choose_file(tmp_path / "field.mc"))
    app.key("Ctrl+O", "N", "N", *"+" * 22)
    x, y = (value // 8 * 8 for value in app.tab.camera.centre_cell)
    app.click((x, y))
    app.key("Ctrl+S")
    saved = lifelab.load(tmp_path / "field.mc")
    assert saved.population == 3 * 4**18 + 1
    assert saved.generation == 2
    assert saved.alive == field | QuadTree.from_cells([(x, y)])


def test_every_theme_colours_the_canvas(app):
    app.open(lifelab.load("block")).key("G")
    for theme in THEMES:
        app.menu(f"theme.{theme.name.lower()}")
        assert app.colour_at((0, 0)) != app.colour_at((5, 5)) == theme.background


def test_ages_count_generations_and_survive_going_back(app, monkeypatch):
    # A step that is slow to come gives up exact ages.
    monkeypatch.setattr(playback, "_MAX_AGE_SECONDS", math.inf)
    app.open(lifelab.load("blinker")).key(*["Ctrl+]"] * 3, "N", "N")
    app.menu("theme.changes")
    for _ in range(2):
        assert [app.colour_at(cell) for cell in ((1, 0), (0, 0), (1, 1))] == ["#000000", "#9b1111", "#ddc8f7"]
        assert (app.frame.ages.states % 128).max() == app.frame.generation + 1
        app.key("B")
