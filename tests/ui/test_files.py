import json
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QListView, QMessageBox, QPlainTextEdit

import lifelab
from lifelab.core import Note, Progress
from lifelab.core.cells.notes import MAX_NOTES
from lifelab.editor.runtime.frame_builder import FrameBuilder
from tests.release.test_43b2194_stored_formats import SAMPLES as RELEASED
from tests.support import python, soup
from tests.ui.driver import LEFT, NONE, wait_until

glider = lifelab.load("glider")
Button = QMessageBox.StandardButton


def drop(app, data):
    copy = Qt.DropAction.CopyAction
    QApplication.sendEvent(app.window, QDragEnterEvent(QPoint(600, 300), copy, data, LEFT, NONE))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(600, 300), copy, data, LEFT, NONE))
    app.settle()


def test_a_file_opens_paused_fitted_and_named(start, tmp_path):
    pattern = replace(soup(300).shift(10**6, 0), name="<b>R&D</b> [*]")
    pattern.save(tmp_path / "a b é.rle")
    app = start(tmp_path / "a b é.rle")
    assert app.pattern == pattern
    assert app.frame.is_playing is False
    assert app.window.desk.tab_bar.count() == 1
    assert app.tab.camera.viewport.cells.overlap(pattern.bounds) == pattern.bounds
    assert app.window.windowHandle().title() == "<b>R&D</b> [*] – LifeLab"
    assert app.window.desk.tab_bar.tabText(0) == "<b>R&&D</b> [*]"


def test_a_bad_file_gives_name_line_and_cause_and_the_board_stays(app, tmp_path, choose_file):
    choose_file(tmp_path / "bad.rle").write_text("x = 1, y = 1\no$\no?!")
    app.click((1, 1))
    app.key("Ctrl+O")
    assert "bad.rle: line 3: unexpected '?'" in app.notices
    assert app.cells == {(1, 1)}
    assert app.window.desk.tab_bar.count() == 1


def test_name_author_and_comments_are_edited_and_saved(app, tmp_path, choose_file, in_dialog):
    def describe(dialog):
        for field, text in zip(dialog.findChildren(QLineEdit), ("Mine", "Me"), strict=True):
            QTest.keyClicks(field, text)
        dialog.findChild(QPlainTextEdit).setPlainText("one\ntwo")
        QTest.mouseClick(dialog.ok, LEFT)

    app.click((-3, 4))
    in_dialog(describe)
    choose_file(tmp_path / "mine")
    app.key("Ctrl+I", "Ctrl+S")
    saved = lifelab.load(tmp_path / "mine.rle")
    assert saved.name == "Mine"
    assert saved.author == "Me"
    assert saved.comments == ("one", "two")
    assert saved.bounds == (-3, 4, 1, 1)
    assert app.window.windowTitle() == "Mine – LifeLab"


def test_a_save_that_loses_the_rule_says_so_and_leaves_the_work_unsaved(app, tmp_path, choose_file):
    choose_file(tmp_path / "p.cells")
    app.open(glider.with_rule("HighLife")).click((9, 9))
    app.key("Ctrl+S")
    assert "cannot hold the rule" in app.notices
    assert app.tab.is_modified is True


def test_save_never_overwrites_a_file_that_held_more_than_the_pattern(app, tmp_path, choose_file):
    script = choose_file(tmp_path / "lesson.py")
    script.write_text(text := "x_init = [[1, 1, 1]]\nprint('hello')\n")
    app.key("Ctrl+O")
    choose_file(tmp_path / "copy.rle")
    app.key("N", "Ctrl+S")
    assert script.read_text() == text
    assert lifelab.load(tmp_path / "copy.rle").generation == 1


def test_dropped_files_open_and_dropped_text_is_a_ghost(app, tmp_path):
    glider.save(tmp_path / "g.mc.gz")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "g.mc.gz")])
    drop(app, data)
    assert app.pattern == glider
    assert app.window.workspace.settings.recent == (str(tmp_path / "g.mc.gz"),)
    data = QMimeData()
    data.setText("[[1, 1], [1, 1]]")
    drop(app, data)
    assert app.frame.ghost.area[2:] == (2, 2)


def test_pasting_several_patterns_offers_the_choice_and_an_empty_board_takes_the_rule(app, in_dialog):
    QApplication.clipboard().setText("x = 1, y = 1\no!\nor\nx = 3, y = 1, rule = B36/S23\n3o!")
    in_dialog(
        lambda dialog: QTest.keyClick(dialog.findChild(QListView), Qt.Key.Key_Down) or QTest.mouseClick(dialog.ok, LEFT)
    )
    app.key("Ctrl+V")
    app.click((0, 0))
    assert app.frame.population == 3
    assert str(app.frame.rule) == "B36/S23"


def test_a_slow_load_shows_progress_and_can_be_cancelled(app, tmp_path, choose_file, monkeypatch):
    report = Progress.report

    def report_and_stall(progress, fraction):
        if fraction > 0.01:
            progress.pause(True)
        report(progress, fraction)

    monkeypatch.setattr(Progress, "report", report_and_stall)
    choose_file(tmp_path / "big.lif").write_text("#Life 1.05\n" + "*\n" * 1_000_000)
    QTest.keyClick(app.window.canvas, Qt.Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: any(notice.bar.value() > 0 for notice in app.window.notices.shown.values()))
    app.answer("Cancel")
    assert app.window.desk.tab_bar.count() == 1
    assert app.cells == set()


def test_the_quick_save_comes_back_after_a_restart(app, start):
    app.open(glider).key("N", "S", "C", "L")
    assert app.pattern == glider.advance()
    assert app.frame.generation == 1
    again = start()
    again.key("L")
    assert again.pattern == glider.advance()


def test_an_earlier_quick_save_is_chosen_from_a_list(app, in_dialog):
    def choose_the_second(dialog):
        choices = dialog.findChild(QListView)
        QTest.keyClick(choices, Qt.Key.Key_Down)
        QTest.keyClick(choices, Qt.Key.Key_Return)

    app.open(glider).key("S", "C", "S")
    in_dialog(choose_the_second)
    app.menu("earlier_quick_saves")
    assert app.pattern == glider


def left_behind(home, text):
    (file := home / "recovery/window/copy.json").parent.mkdir(parents=True)
    file.write_text(text)


def test_a_copy_with_a_tables_heading_in_a_note_is_restored(start, home):
    left_behind(home, (RELEASED / "home/recovery/window/rule-in-note.json").read_text())
    app = start()
    app.answer("Restore")
    assert app.pattern.population == 5
    assert app.pattern.notes[0].text == "Look! @RULE x"


def test_a_copy_that_does_not_read_back_is_kept_and_reported(start, home):
    text = '{"version": 1, "title": "A", "path": null, "start": null, "current": "[M2]\\n#T @RULE x\\n4 9 0 0 0\\n"}'
    left_behind(home, text)
    app = start()
    app.answer("Restore")
    (kept,) = (home / "recovery-damaged").iterdir()
    assert kept.read_text() == text
    assert str(kept) in app.notices


def test_a_far_board_is_copied_at_the_origin_and_saved_in_its_place(app, tmp_path, choose_file):
    app.open(far := glider.shift(5000, 0)).key("Ctrl+C")
    assert lifelab.parse(QApplication.clipboard().text()).bounds == (0, 0, 3, 3)
    path = choose_file(tmp_path / "far.rle")
    app.key("Ctrl+S")
    assert lifelab.load(path) == far
    assert "LifeViewer opens only" in app.notices
    assert not app.frame.is_modified


def test_placing_stops_at_the_limit_of_notes(app):
    app.open(glider.with_notes(Note("arrow", (x, 9), (x, 9)) for x in range(MAX_NOTES)))
    QApplication.clipboard().setText(glider.with_text(0, 0, "one more").to_rle())
    app.key("Ctrl+V")
    app.click((5, 0))
    assert "too many notes" in app.notices.lower()
    assert len(app.pattern.notes) == MAX_NOTES


def test_p_saves_the_frame_under_a_fresh_name_and_says_where(app, home):
    app.open(glider).key("P", "P")
    pictures = list((home / "pictures").iterdir())
    assert len(pictures) == 2
    assert str(home / "pictures") in app.notices
    assert Image.open(pictures[0]).width >= app.viewport.width()


def test_tabs_keep_their_own_boards(app):
    app.click((1, 1))
    app.key("Ctrl+N")
    app.click((2, 2))
    app.key("Ctrl+PgUp")
    assert app.cells == {(1, 1)}
    app.key("Ctrl+Z", "Ctrl+W")
    assert app.cells == {(2, 2)}
    assert app.window.desk.tab_bar.count() == 1


@pytest.mark.parametrize(
    ("answer", "closes", "saves"),
    [(Button.Cancel, False, False), (Button.Discard, True, False), (Button.Save, True, True)],
)
def test_closing_a_tab_asks_about_unsaved_work(app, tmp_path, choose_file, in_dialog, answer, closes, saves):
    path = choose_file(tmp_path / "work.rle")
    app.click((1, 1))
    in_dialog(lambda box: QTest.mouseClick(box.button(answer), LEFT))
    tab = app.tab
    app.key("Ctrl+W")
    assert (tab not in app.window.workspace.tabs) is closes
    assert path.exists() == saves


@pytest.mark.parametrize(("name", "panels"), [("play", ["Classifier"]), ("design", ["Classifier", "Design"])])
def test_the_workspace_is_there_again_after_the_home_screen(app, start, name, panels):
    app.menu(f"workspace.{name}")
    app.window.close()
    app = start()
    app.press(app.window.pages.home.cards["New"])
    assert [name for name, panel in app.window.docks.panels.items() if panel.isVisible()] == ["Library", *panels]


def test_a_tab_that_closes_during_the_question_is_not_saved(app, tmp_path, choose_file, in_dialog):
    def close_then_save(box):
        app.window.workspace.close_tab(closing)
        QTest.mouseClick(box.button(Button.Save), LEFT)

    path, closing = choose_file(tmp_path / "work.rle"), app.tab
    app.click((1, 1))
    in_dialog(close_then_save)
    app.key("Ctrl+W")
    assert closing not in app.window.workspace.tabs
    assert app.tab is not closing
    assert not path.exists()


def test_settings_and_layout_persist(app, start):
    app.menu("theme.neon")
    app.menu("panel.library")
    app.key("]", "G")
    app.window.close()
    again = start().window
    again.pages.show_board()
    assert again.workspace.settings.theme == "Neon"
    assert again.workspace.settings.speed == 20
    assert again.workspace.settings.grid is False
    assert not again.docks.is_open("Library")


def test_a_damaged_settings_file_does_not_stop_the_start(start, home):
    home.mkdir()
    (home / "settings.json").write_text("{{{")
    assert "started with its defaults" in start().notices


def test_an_unexpected_exception_is_shown_and_logged_and_the_document_lives_on(app, home):
    app.tab.edit("Break", lambda pattern: 1 / 0)
    assert "ZeroDivisionError" in app.notices
    assert "Traceback" in (home / "lifelab.log").read_text()
    (home / "lifelab.log").unlink()
    app.click((1, 1))
    assert app.cells == {(1, 1)}


PROGRAM = """
import sys
import time
from PySide6.QtCore import QTimer
from lifelab.editor import edits
from lifelab.ui.launch import start
app, window = start(["acorn"])
def work():
    if window.workspace.tab.title == "Acorn":
        timer.stop()
        {work}
timer = QTimer(interval=20)
timer.timeout.connect(work)
timer.start()
sys.exit(app.exec())
"""


def test_the_process_ends_cleanly_with_a_notice_still_showing(home):
    work = "window.workspace.notices.fault('Too wide'); app.exit()"
    assert python(PROGRAM.format(work=work)).returncode == 0


def test_unsaved_work_is_offered_after_the_process_is_killed(start, home):
    work = "window.workspace.tab.edit('Draw', edits.stroke({(50, 50)}, 'draw')); window.workspace.run.go_to(9)"
    with subprocess.Popen([sys.executable, "-c", PROGRAM.format(work=work)]) as process:
        try:
            wait_until(
                lambda: any(
                    "#G 9" in json.loads(file.read_text())["current"] for file in home.glob("recovery/*/*.json")
                )
            )
            assert "did not close" not in start().notices
        finally:
            process.kill()
    app = start()
    app.answer("Restore")
    acorn = lifelab.load("acorn")
    assert app.pattern == acorn.advance(9)
    assert app.tab.is_modified is True
    app.key("Ctrl+R")
    assert app.pattern == acorn | lifelab.parse("o!").shift(50, 50)


def test_closing_in_the_middle_of_a_run_exits_cleanly():
    work = (
        "workspace = window.workspace; workspace.run.set_speed(99); workspace.run.play_or_pause(); "
        "workspace.frame_changed.connect(lambda: workspace.tab.frame and workspace.tab.frame.generation > 100 "
        "and QTimer.singleShot(0, window.close))"
    )
    result = subprocess.run(
        [sys.executable, "-c", PROGRAM.format(work=work)], capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0
    assert "Traceback" not in result.stderr


def test_a_tab_with_slow_frames_can_be_closed_while_it_is_behind(app, monkeypatch):
    tab, build = app.open(lifelab.load("glider")).tab, FrameBuilder.build
    monkeypatch.setattr(FrameBuilder, "build", lambda *arguments: time.sleep(0.05) or build(*arguments))
    tab.pause()
    app.window.menus.actions["close"].trigger()
    wait_until(lambda: tab not in app.window.workspace.tabs)
