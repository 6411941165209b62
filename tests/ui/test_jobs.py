"""The jobs of a teacher, an engineer, a discoverer and a builder, each from the very first start."""

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

import lifelab
from lifelab.editor.search_run import Phase
from tests import recipes as known
from tests.ui.driver import LEFT, wait_until
from tests.ui.exporting import close_by, save_as

WORKSHEET = """# Worksheet 3: what becomes of each?
glider = [[0, 1, 0],
          [0, 0, 1],
          [1, 1, 1]]

toad = [[0, 1, 1, 1],
        [1, 1, 1, 0]]

r_pentomino = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]
"""


def open_all(dialog):
    [button] = (each for each in dialog.findChildren(QPushButton) if "All in Tabs" in each.text())
    QTest.mouseClick(button, LEFT)


def test_a_teacher_runs_a_worksheet_in_full_screen_and_exports_a_picture(start, in_dialog, choose_file, tmp_path):
    app = start()
    controls = app.window.full_screen_controls
    app.palette("wrap 30x30")
    QApplication.clipboard().setText(WORKSHEET)
    in_dialog(open_all)
    app.key("Ctrl+V")
    assert [tab.title for tab in app.window.workspace.tabs] == ["glider", "toad", "r pentomino"]

    app.key("F11")
    for title, cells in ("glider", 5), ("toad", 6), ("r pentomino", 5):
        assert controls.title.text() == title
        assert not controls.title.geometry().intersects(controls.next_tab.geometry())
        assert app.pattern.population == cells
        assert str(app.frame.rule) == "B3/S23:T30,30"
        assert 30 <= app.tab.camera.whole_cells.height < 40
        app.key("Space")
        wait_until(lambda: app.tab.frame.generation > 0)
        app.key("Ctrl+Tab")

    picture = choose_file(tmp_path / "handout.png")
    in_dialog(save_as("Picture"))
    app.key("Ctrl+E")
    wait_until(picture.exists)
    assert Image.open(picture).width > 1000
    assert lifelab.load(picture) == app.pattern


def test_an_engineer_routes_a_gun_into_an_eater_finds_a_break_and_posts_it(start):
    app = start()
    app.palette("build a gun")
    app.write("120")
    assert app.window.design.open_page.go.text() == "Build"
    app.key("Return")
    app.hover((0, 0))
    app.click((0, 0))
    gun = app.pattern
    assert lifelab.classify(gun).stream_period == 120

    app.wheel(app.viewport.rect().center(), -6)
    app.take("eater 1")
    app.hover((55, -30))
    app.click((55, -30))
    before = app.pattern
    app.hover((55, -30))
    app.drag((55, -30), button=Qt.MouseButton.RightButton)
    app.choose_from_menu("Route a Signal into This")
    app.settle()
    app.key("V")
    working = app.pattern
    app.key("Shift+B")
    assert "Works: it repeats every 120 generations" in app.notices

    eater = next(each for each in (working - before).objects() if each.population == 7)
    app.click(tuple(eater.cells[3].tolist()))
    app.key("Shift+B")
    assert "of the Snark" in app.notices
    assert app.window.workspace.overlay.fault.overlap(eater.bounds)

    app.key("Ctrl+Z")
    app.palette("forum post")
    post = QApplication.clipboard().text()
    assert post.startswith("[code]")
    assert lifelab.parse(post) == working


def test_a_discoverer_resumes_a_hunt_and_exports_a_find_by_name(start, in_dialog, choose_file, tmp_path):
    def has_period_36():
        return any(row.record["period"] == 36 for row in page.table.rows)

    def name_it(sheet):
        QTest.keyClicks(sheet.focusWidget(), "Twin tees")
        close_by(sheet, sheet.ok)

    app = start()
    app.palette("hunt for hasslers")
    page = app.window.lab.currentWidget()
    for name, text in {"objects": "3o$bo!", "symmetries": "half-turn", "use": "eater 1", "count": "6"}.items():
        app.type(page.form.fields[name], text)
    QTest.mouseClick(page.go, LEFT)
    wait_until(has_period_36)
    QTest.keyClick(app.window.canvas, Qt.Key.Key_Q, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: not app.window.isVisible())

    app = start()
    [offer] = app.window.notices.shown.values()
    QTest.mouseClick(offer.buttons["Go on"], LEFT)
    page = app.window.lab.pages["hunt"]
    wait_until(has_period_36)
    assert page.isVisible()
    assert page.run.phase is Phase.RUNNING
    assert page.form.fields["objects"].text() == "3o$bo!"
    app.press(page.stop)
    assert page.go.text() == "Go on"

    app.type(page.filter, "36")
    app.choose_row(page.table, "Period 36: 22P36")
    assert page.standing.text().startswith("In the library as “22P36”")
    exported = choose_file(tmp_path / "find.rle")
    in_dialog(name_it)
    app.press(page.export_one)
    wait_until(exported.exists)
    assert lifelab.load(exported).name == "Twin tees"
    assert lifelab.classify(exported).period == 36


def find_in_soups(app, soups, seed):
    """Run a soup search, and choose its rarest still life."""
    app.key("Ctrl+3")
    page = app.window.lab.currentWidget()
    app.press(page.more)
    app.type(page.count, soups)
    app.type(page.seed, seed)
    app.press(page.go)
    rarest = next(row for row in page.table.rows if row.apgcode.startswith("xs"))
    app.choose_row(page.table, rarest.title)
    app.settle()
    return page, rarest


def makes(figure, row):
    return lifelab.classify(lifelab.load(figure)).census == {row.apgcode: 1}


def test_a_builder_exports_the_known_recipe_of_a_rare_still_life(start, choose_file, tmp_path):
    app = start()
    page, rarest = find_in_soups(app, "300", "lifelab")
    assert rarest.record["count"] == 1
    app.press(page.recipe)
    assert "takes" in app.notices
    figure = choose_file(tmp_path / "steps.png")
    app.press(app.window.desk.recipe_strip.export)
    app.choose_from_menu("Export a Figure of the Steps…")
    app.settle()
    assert makes(figure, rarest)


def test_a_builder_gets_from_the_soups_a_recipe_that_is_not_known(start, choose_file, tmp_path, monkeypatch):
    known.build_in(monkeypatch)
    app = start()
    page, _ = find_in_soups(app, "2", "k_test")
    app.choose_row(page.table, "Tub")
    tub = page.table.chosen
    app.press(page.recipe)
    figure = choose_file(tmp_path / "steps.png")
    app.press(app.window.lab.currentWidget().figure)
    assert makes(figure, tub)
