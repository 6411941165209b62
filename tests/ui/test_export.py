import gzip
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import lifelab
from lifelab.core import FLIP_X, Rect
from lifelab.editor.commands import exports
from lifelab.editor.exporting.drafts import FigureDraft
from lifelab.render.image import PHOTO_PARTS
from tests.ui.driver import LEFT, wait_until
from tests.ui.exporting import turn_to

GLIDER = lifelab.parse("bo$2bo$3o!")
BLOCK = lifelab.parse("2o$2o!")


@pytest.fixture
def save_in(monkeypatch, tmp_path):
    """A folder, in which the file dialog takes the name that it is offered."""
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda _parent, _title, name, _filter: (str(tmp_path / Path(name).name), "")
    )
    return tmp_path


def opened(app, action="export"):
    app.menu(action)
    return QApplication.activeModalWidget()


def subjects(sheet):
    return [sheet.subject.itemText(place) for place in range(sheet.subject.count())]


def test_two_clicks_export_a_named_rle(app, save_in):
    app.open(GLIDER.flip())
    app.press(app.window.classifier.export)
    sheet = QApplication.activeModalWidget()
    shown = sheet.preview.text.toPlainText()
    app.press(sheet.ok)
    assert "#N Glider\n#O Richard K. Guy, 1969\n" in shown
    assert (save_in / "Glider.rle").read_text() == shown
    assert lifelab.load(save_in / "Glider.rle") == GLIDER.flip()
    assert app.tab.path is None


def test_the_keyboard_alone_names_and_saves_a_picture_and_the_sheet_then_opens_there(app, save_in):
    app.open(GLIDER).key("Ctrl+E")
    sheet = QApplication.activeModalWidget()
    sheet.activateWindow()
    wait_until(sheet.isActiveWindow)
    QTest.keyClicks(QApplication.focusWidget(), "Mine")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    app.settle()
    assert lifelab.load(save_in / "Mine.png").name == "Mine"
    assert opened(app).kind.value == "Picture"


def test_save_waits_for_the_name(app, save_in, monkeypatch):
    may_go_on = threading.Event()
    describe = exports.with_known_description
    monkeypatch.setattr(exports, "with_known_description", lambda *given: may_go_on.wait() and describe(*given))
    app.open(GLIDER).window.menus.actions["export"].trigger()
    wait_until(QApplication.activeModalWidget)
    QTest.mouseClick(QApplication.activeModalWidget().ok, LEFT)
    may_go_on.set()
    app.settle()
    assert lifelab.load(save_in / "Glider.rle").name == "Glider"


def test_cancel_stops_a_preview(app, monkeypatch):
    has_started = threading.Event()

    def endless(_draft, _size, progress):
        has_started.set()
        while True:
            progress.check()

    monkeypatch.setattr(FigureDraft, "preview", endless)
    sheet = opened(app.open(GLIDER))
    turn_to(sheet, "Picture")
    wait_until(has_started.is_set)
    QTest.keyClick(sheet, Qt.Key.Key_Escape)
    assert app.notices == ""
    assert QApplication.activeModalWidget() is None


def test_asking_twice_opens_one_sheet(app):
    app.open(GLIDER).window.menus.actions["export"].trigger()
    opened(app).reject()
    assert QApplication.activeModalWidget() is None


def test_the_sheet_stays_if_no_file_is_chosen(app, choose_file):
    choose_file("")
    sheet = opened(app.open(GLIDER))
    app.press(sheet.ok)
    assert sheet.isVisible()


def test_a_selection_has_its_own_name_and_the_board_its_own(app, save_in):
    app.open(replace(GLIDER | BLOCK.shift(10, 0), name="Pair")).tab.select(Rect(9, -1, 4, 4))
    sheet = opened(app)
    assert subjects(sheet) == ["The selection", "The board"]
    assert sheet.words.name.text() == "Block"
    sheet.subject.setCurrentIndex(1)
    assert sheet.words.name.text() == "Pair"
    sheet.subject.setCurrentIndex(0)
    app.press(sheet.ok)
    assert lifelab.load(save_in / "Block.rle") == BLOCK.shift(10, 0)


def test_the_pattern_in_hand_is_copied_as_it_is_turned(app):
    app.take("glider")
    app.window.workspace.turn(FLIP_X)
    sheet = opened(app)
    assert sheet.subject.currentText() == "The pattern in hand"
    app.press(sheet.copy)
    copied = lifelab.parse(QApplication.clipboard().text())
    assert copied == lifelab.load("glider").flip().shift(2, 0)
    assert copied.name == "Glider"


def test_a_forum_post_has_the_typed_author_and_pastes_back(app):
    sheet = opened(app.open(GLIDER))
    sheet.words.author.selectAll()
    QTest.keyClicks(sheet.words.author, "Me")
    turn_to(sheet, "Animation")
    app.press(sheet.copy_post)
    post = "[code]\n#N Glider\n#O Me\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n[/code]\n"
    assert QApplication.clipboard().text() == post
    assert app.notices == "Copied as a forum post."


def test_a_forum_post_needs_no_sheet(app):
    app.open(BLOCK).menu("copy_forum_post")
    assert QApplication.clipboard().text().startswith("[code]\n#N Block\n")


def test_a_picture_is_copied_as_an_image(app):
    app.press(opened(app.open(GLIDER), "export_picture").copy)
    assert lifelab.parse(bytes(QApplication.clipboard().mimeData().data("image/png").data())) == GLIDER


def test_the_preview_says_what_a_format_loses_and_the_file_may_be_packed(app, save_in):
    sheet = opened(app.open(GLIDER))
    sheet.format.setCurrentText("Life 1.06 (.lif)")
    sheet.pattern_page.packed.setChecked(True)
    app.settle()
    assert "cannot hold the name" in sheet.preview.remark.text()
    app.press(sheet.ok)
    assert gzip.decompress((save_in / "Glider.lif.gz").read_bytes()).startswith(b"#Life 1.06")


def test_a_name_with_a_dot_gets_the_extension(app, choose_file, tmp_path):
    choose_file(tmp_path / "gun v1.2")
    app.press(opened(app.open(GLIDER)).ok)
    assert lifelab.load(tmp_path / "gun v1.2.rle") == GLIDER


def test_an_edited_board_passes_on_its_old_description_only_if_asked(app, save_in):
    app.open(lifelab.parse("#N Snark\n#O Someone\n#C Notes\n2o$2o!")).click((5, 5))
    sheet = opened(app)
    assert "#" not in sheet.preview.text.toPlainText()
    app.press(sheet.words.reuse)
    assert not sheet.words.reuse.isVisible()
    app.press(sheet.ok)
    assert (save_in / "Snark.rle").read_text().startswith("#N Snark\n#O Someone\n#C Notes\n")


def test_an_animation_defaults_to_one_period_and_too_many_frames_are_refused(app, save_in):
    sheet = opened(app.open(lifelab.load("pentadecathlon")), "export_animation")
    page = sheet.animation_page
    assert page.frames.value() == 15
    assert "without a seam" in sheet.preview.remark.text()
    first = sheet.preview.picture.pixmap().toImage()
    wait_until(lambda: sheet.preview.picture.pixmap().toImage() != first)
    page.frames.setValue(20_000)
    assert not sheet.ok.isEnabled()
    assert "limit" in sheet.preview.remark.text()
    page.frames.setValue(15)
    page.every.setValue(3)
    app.press(sheet.ok)
    assert "Saved 5 frames" in app.notices
    assert Image.open(save_in / "Pentadecathlon.gif").n_frames == 5


def test_a_selected_ship_is_animated_on_its_own_or_seen_through_the_selection(app):
    app.open(GLIDER | lifelab.load("pulsar").shift(-40, 0)).tab.select(Rect(-1, -1, 5, 5))
    sheet = opened(app, "export_animation")
    assert subjects(sheet) == ["The selection", "The board", "The view", "The board, within the selection"]
    assert sheet.animation_page.frames.value() == 4
    assert "follows the ship" in sheet.preview.remark.text()
    sheet.subject.setCurrentIndex(3)
    app.settle()
    assert "80 × 80 pixels" in sheet.preview.remark.text()


def test_a_photograph_opens_as_a_picture_and_has_its_own_format(app):
    app.menu("photo.sample")
    sheet = opened(app)
    assert subjects(sheet) == list(PHOTO_PARTS.values())
    turn_to(sheet, "Pattern")
    assert sheet.format.currentData() == ".lifepic"


def test_the_sheet_goes_by_the_board_even_if_the_frame_is_behind(app):
    app.menu("photo.sample")
    app.tab.edit("Replace", lambda _: GLIDER, restarts=True)
    assert subjects(opened(app, "export_picture")) == ["The board", "The view"]


def test_the_sheet_keeps_one_size_that_fits_a_small_screen(app):
    sheet = opened(app.open(GLIDER))
    sizes = set()
    for kind in ("Pattern", "Picture", "Animation"):
        turn_to(sheet, kind)
        app.settle()
        sizes.add(sheet.size().toTuple())
    ((width, height),) = sizes
    assert width <= 1024
    assert height <= 600


def test_the_sheet_shows_its_whole_preview_on_a_small_screen(app, in_dialog):
    seen = []
    in_dialog(lambda sheet: seen.append((sheet.preview.geometry().right(), sheet.width())))
    app.open(lifelab.load("glider")).key("Ctrl+E")
    wait_until(lambda: seen)
    [(right, width)] = seen
    assert right < width
