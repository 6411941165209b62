"""Whole jobs in the real window, each from an empty data folder."""

import re
import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QPlainTextEdit, QSpinBox

import lifelab
from lifelab.core import IDENTITY
from tests.support import GOLLY_PATTERNS, cells_of, golly, records, run
from tests.ui.driver import LEFT, NONE, wait_until

GALAXY = next(GOLLY_PATTERNS.rglob("metapixel-galaxy.mc.gz"), None)


def test_the_first_start_shows_a_pattern_what_it_is_and_what_to_do(start):
    app = start()
    assert app.window.classifier.summary.text() == "An oscillator: it repeats every 3 generations."
    assert "Press Space" in app.notices
    assert app.window.windowTitle() == "Untitled – LifeLab"


def test_place_run_classify_export(app, tmp_path, choose_file, in_dialog):
    entries, point = app.window.patterns.library.list.viewport(), app.find("pulsar")
    over_canvas = entries.mapFromGlobal(app.viewport.mapToGlobal(app.at((3, 2))))
    QTest.mousePress(entries, LEFT, NONE, point)
    QTest.mouseMove(entries, over_canvas)
    app.settle()
    assert (app.frame.ghost.area, app.cells) == ((-3, -4, 13, 13), set())
    assert app.colour_at((-1, -4)) not in (app.frame.view.theme.background, app.frame.view.theme.ramp[0])
    QTest.mouseRelease(entries, LEFT, NONE, over_canvas)
    pulsar = lifelab.load("pulsar").shift(-3, -4)
    assert (app.pattern, app.frame.ghost) == (pulsar, None)
    assert app.colour_at((-1, -4)) == app.frame.view.theme.ramp[0]

    app.key("Space")
    wait_until(lambda: app.tab.frame.generation >= 4)
    assert (app.window.classifier.title.text(), app.window.classifier.summary.text()) == (
        "Pulsar",
        "An oscillator: it repeats every 3 generations.",
    )
    app.key("Space")
    now = pulsar.advance(app.frame.generation)
    assert (app.window.toolbar.counters.generation.text(), app.window.toolbar.counters.population.text()) == (
        f"Gen {now.generation}",
        f"Pop {now.population}",
    )

    rle = choose_file(tmp_path / "pulsar.rle")
    app.key("Ctrl+Shift+E")
    assert lifelab.load(rle) == now
    if shutil.which("bgolly"):
        assert golly(rle, 0, tmp_path / "golly.mc", "HashLife") == now

    def set_up(dialog):
        dialog.cell_size.setValue(5)
        dialog.margin.setValue(1)
        dialog.theme.setCurrentText("Print")
        dialog.grid.setChecked(False)
        wait_until(lambda: dialog.preview.pixmap().width() == 5 * (now.bounds.width + 2))
        QTest.mouseClick(dialog.ok, LEFT)

    png = choose_file(tmp_path / "pulsar.png")
    in_dialog(set_up)
    app.key("Ctrl+E")
    wait_until(png.exists)
    assert np.array_equal(np.asarray(Image.open(png))[::5, ::5, 0] == 0, now.alive.window(now.bounds.grown(1)))


def test_a_newcomer_runs_a_gun_and_is_told_what_it_is(start):
    app = start()
    entries, point = (
        app.window.patterns.library.list.viewport(),
        app.window.patterns.library.list.visualRect(app.window.patterns.library.model.index(2, 0)).center(),
    )
    QTest.mouseClick(entries, LEFT, NONE, point)
    QTest.mouseDClick(entries, LEFT, NONE, point)
    app.settle()
    app.key("Space")
    wait_until(lambda: app.tab.frame.generation > 3 and app.window.classifier.title.text() == "Gosper glider gun")
    assert "a glider every 30 generations" in app.window.classifier.summary.text()


FORUM_POST = """Re: my first gun
> try this one
[code]x = 36, y = 9, rule = B3/S23
24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4b
obo$10bo5bo7bo$11bo3bo$12b2o![/code]
Have fun!"""


def test_a_designer_caps_a_gun_catalogues_it_and_exports_it(start, tmp_path, choose_file, in_dialog):
    app = start()
    QApplication.clipboard().setText(FORUM_POST)
    app.key("Ctrl+N", "-", "-", "-", "Ctrl+V")
    app.click((0, 0))
    app.take("eater 1")
    app.hover((20, 16))
    app.click((20, 16))
    assert app.window.classifier.title.text() == "Ends as an oscillator"
    app.press(app.window.classifier.go)
    assert app.window.classifier.summary.text().endswith("repeats every 30 generations.")

    def annotate(dialog):
        QTest.keyClicks(dialog.findChild(QPlainTextEdit), "Capped on the first try")
        QTest.mouseClick(dialog.ok, LEFT)

    app.key("Ctrl+D")
    in_dialog(annotate)
    app.answer("Edit…")
    assert [entry["period"] for entry in records(run("catalogue", "list", "capped", "--json"))] == [30]

    rle = choose_file(tmp_path / "capped gun.rle")
    app.key("Ctrl+S")
    assert lifelab.load(rle).comments == ("Capped on the first try",)
    png = choose_file(tmp_path / "capped gun.png")
    in_dialog(lambda dialog: QTest.mouseClick(dialog.ok, LEFT))
    app.key("Ctrl+E")
    wait_until(png.exists)
    assert Image.open(png).width > 500
    if shutil.which("bgolly"):
        assert cells_of(golly(rle, 0, tmp_path / "golly.mc", "HashLife")) == app.cells


def test_a_searcher_finds_the_rarest_object_again_after_a_restart(start):
    app = start()
    page = app.window.lab.soups
    app.key("F7")
    app.press(page.more)
    app.type(page.seed, "lifelab")
    QTest.mouseClick(page.go, LEFT)
    wait_until(lambda: page.is_idle, 200)
    rarest = page.table.rows[0]
    assert (page.results.census.soups, rarest.record["count"]) == (100_000, 1)
    app.choose_row(page.table, rarest.title)
    app.press(page.soup)
    assert rarest.key[0] in lifelab.classify(app.pattern).census
    app.press(page.keep)
    app.window.shut_down()

    app = start()
    app.window.patterns.setCurrentWidget(app.window.patterns.catalogue)
    app.type(app.window.patterns.catalogue.search, "tag:soup")
    assert [item.title for item in app.window.patterns.catalogue.model.items] == [rarest.title]


def test_a_teacher_goes_through_the_lessons_and_films_a_list(start, tmp_path, choose_file, in_dialog):
    app = start()
    app.key("Esc")
    app.press(app.window.pages.home.cards["Lessons"])
    panel = app.window.lessons
    for _ in range(sum(len(lesson.steps) for lesson in panel.runner.course)):
        solve(app, panel)
        app.press(panel.next)
    app.window.abandon()
    wait_until(lambda: not app.window.isVisible())

    app = start()
    app.key("Shift+F1")
    chooser = app.window.lessons.chooser
    assert [bool(re.search(r" (\d+) of \1$", chooser.item(index).text())) for index in range(chooser.count())] == [
        True
    ] * 7

    def wrap(dialog):
        for box in dialog.findChildren(QSpinBox):
            box.setValue(30)
        dialog.findChild(QCheckBox).setChecked(True)
        QTest.mouseClick(dialog.ok, LEFT)

    QApplication.clipboard().setText("glider = [[0, 1, 0],\n          [0, 0, 1],\n          [1, 1, 1]]")
    in_dialog(wrap)
    app.key("Ctrl+N", "Ctrl+B", "Ctrl+V", "V", "Space")
    wait_until(lambda: app.tab.frame.generation > 1)
    gif = choose_file(tmp_path / "glider.gif")
    in_dialog(lambda dialog: QTest.mouseClick(dialog.ok, LEFT))
    app.key("Ctrl+M")
    wait_until(gif.exists)
    assert (str(app.frame.rule), Image.open(gif).n_frames, Image.open(gif).size) == ("B3/S23:T30,30", 120, (480, 480))


def solve(app, panel):
    """As a pupil might: by trying the answers in turn, by clicking the cells marked wrong, or from the library."""
    step, is_right = panel.runner.step, lambda: panel.feedback.property("role") == "right"
    if step.task in ("cell", "sort"):
        for choice in panel.choices:
            if not is_right():
                app.press(choice)
    elif step.task == "predict":
        app.press(panel.act)
        for cell in app.tab.guide.rings:
            app.click(cell)
    elif step.task == "collect":
        for name in {"still life": ["block", "tub", "boat", "loaf"], "oscillator": ["blinker", "toad", "beacon"]}[
            step.kind
        ]:
            app.key("C")
            app.take(name)
            app.click((0, 0))
            app.press(panel.act)
    elif step.task == "grow":
        app.take("block" if step.board else "gosper glider gun")
        app.click((23, -1))
    elif step.task == "collide":
        app.take("glider")
        if app.tab.view.ghost.orientation == IDENTITY:
            app.key(">", ">")
        app.click((9, 9) if step.leaves == "block" else (9, 8))
    if step.task not in ("read", "cell", "sort"):
        app.press(panel.act)
    assert is_right() or step.task == "read", (step.text, panel.feedback.text())


@pytest.mark.skipif(not GALAXY, reason="Golly's patterns are not installed")
def test_the_metapixel_galaxy_runs_a_million_generations_and_one_cell_is_edited(start, in_dialog):
    def million(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "1e6")
        QTest.mouseClick(dialog.ok, LEFT)

    app = start(GALAXY)
    in_dialog(million)
    app.key("Ctrl+G")
    before = app.pattern
    assert (before.generation, app.tab.camera.shrink > 3) == (10**6, True)
    app.wheel(app.viewport.rect().center(), 14)
    cell = app.tab.camera.centre_cell
    app.click(cell)
    assert cells_of(app.pattern.alive ^ before.alive) == {cell}
    app.key("Ctrl+Z")
    assert (app.pattern, app.frame.generation) == (before, 10**6)
