"""Whole jobs in the real window, each from an empty data folder."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QLineEdit, QPlainTextEdit, QSpinBox

import lifelab
from lifelab.core import IDENTITY
from tests.support import GOLLY_PATTERNS, cells_of, golly, golly_path, records, run
from tests.ui.driver import LEFT, NONE, wait_until
from tests.ui.exporting import close_by, save_as, turn_to

SCRIPT_GUIDE = Path(__file__).parents[2] / "docs/guides/script.md"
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
    assert app.frame.ghost.area == (-3, -4, 13, 13)
    assert app.cells == set()
    assert app.colour_at((-1, -4)) not in (app.frame.view.theme.background, app.frame.view.theme.ramp[0])
    QTest.mouseRelease(entries, LEFT, NONE, over_canvas)
    pulsar = lifelab.load("pulsar").shift(-3, -4)
    assert app.pattern == pulsar
    assert app.frame.ghost is None
    assert app.colour_at((-1, -4)) == app.frame.view.theme.ramp[0]

    app.key("Space")
    wait_until(lambda: app.tab.frame.generation >= 4)
    assert app.window.classifier.title.text() == "Pulsar"
    assert app.window.classifier.summary.text() == "An oscillator: it repeats every 3 generations."
    app.key("Space")
    now = pulsar.advance(app.frame.generation)
    assert app.window.toolbar.counters.generation.text() == f"Gen {now.generation}"
    assert app.window.toolbar.counters.population.text() == f"Pop {now.population}"

    rle = choose_file(tmp_path / "pulsar.rle")
    in_dialog(save_as("Pattern"))
    app.key("Ctrl+Shift+E")
    wait_until(rle.exists)
    assert lifelab.load(rle) == now
    if shutil.which("bgolly"):
        assert golly(rle, 0, tmp_path / "golly.mc", "HashLife") == now

    def set_up(dialog):
        turn_to(dialog, "Picture")
        dialog.picture_page.cell_size.setValue(5)
        dialog.picture_page.margin.setValue(1)
        dialog.picture_page.theme.setCurrentText("Print")
        dialog.picture_page.grid.setChecked(False)
        wait_until(lambda: dialog.preview.picture.pixmap().width() == 5 * (now.bounds.width + 2))
        close_by(dialog, dialog.ok)

    png = choose_file(tmp_path / "pulsar.png")
    in_dialog(set_up)
    app.key("Ctrl+E")
    wait_until(png.exists)
    assert np.array_equal(np.asarray(Image.open(png))[::5, ::5, 0] == 0, now.alive.window(now.bounds.grown(1)))


def test_a_newcomer_runs_a_gun_is_told_what_it_is_and_takes_a_picture(start, tmp_path, choose_file, in_dialog):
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

    png = choose_file(tmp_path / "gun.png")
    in_dialog(save_as("Picture"))
    app.press(app.window.classifier.export)
    wait_until(png.exists)
    assert lifelab.load(png) == app.pattern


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
    in_dialog(save_as("Picture"))
    app.key("Ctrl+E")
    wait_until(png.exists)
    assert Image.open(png).width > 500
    if shutil.which("bgolly"):
        assert cells_of(golly(rle, 0, tmp_path / "golly.mc", "HashLife")) == app.cells


CONDUIT_POST = """Re: almost a conduit
One catalyst is missing. Any ideas?
[code]x = 60, y = 40, rule = LifeHistory
32.A$32.3A$35.A$34.2A4.2B$34.8B$36.7B$34.9B$27.4B3.10B$26.19B$26.18B$
27.15B$26.15B$24.17B$22.21B$22.2BC21B3.2B2.2B$21.3BCBC4B.25B$22.2B3C4B
2.26B$21.5BC4B2.27B$20.10B4.25B$19.4B10.24B$18.4B12.16B.B$17.4B13.12B$
16.4B14.9B$15.4B14.11B5.2A$14.4B16.7B.B2A5.A$13.4B19.4B2.BA.A.3A$12.4B
19.B2.2B5.A.A$11.4B30.2A$10.4B$9.4B$8.4B$7.4B$6.4B$5.4B$4.4B$3.4B$2.4B
$.4B$4B$.2B![/code]"""


def test_a_designer_finishes_a_marked_conduit_from_a_forum(start, tmp_path, choose_file, in_dialog):
    app = start()
    QApplication.clipboard().setText(CONDUIT_POST)
    app.key("Ctrl+N", "Ctrl+V")
    app.click((0, 0))
    posted = app.pattern

    app.menu("design.catalysts")
    page = app.window.design.pages["catalysts"]
    page.form.fields["want"].setCurrentText("comeback")
    app.press(page.go)
    app.key("V")
    assert lifelab.classify(lifelab.Pattern((app.pattern - posted).cells)).name == "Block"
    mended = app.pattern

    app.menu("design.weld")
    app.key("V")
    assert mended.population == 32
    assert app.pattern.population == 25
    app.window.docks.show_panel("Classifier")
    app.settle()
    assert app.window.classifier.summary.text().endswith("in 116 generations; repeat time 138.")

    app.key("Ctrl+D")
    (entry,) = records(run("catalogue", "list", "kind:conduit", "--json"))
    assert entry["name"] == "Herschel conduit F116"
    assert entry["kind"] == "settles"
    assert entry["role"] == "conduit"
    assert not records(run("catalogue", "list", "-kind:conduit", "--json"))

    def with_names(dialog):
        turn_to(dialog, "Picture")
        dialog.format.setCurrentIndex(1)
        QTest.mouseClick(dialog.picture_page.labels, LEFT, NONE, QPoint(8, 8))
        close_by(dialog, dialog.ok)

    svg = choose_file(tmp_path / "conduit.svg")
    in_dialog(with_names)
    app.key("Ctrl+E")
    wait_until(svg.exists)
    assert {"Herschel", "Block"} <= {text.text for text in ElementTree.parse(svg).findall(".//{*}text")}
    assert lifelab.load(svg).marks == app.pattern.marks


def test_a_searcher_finds_a_ship_and_its_rules_and_has_it_after_a_restart(start):
    app = start()
    app.menu("design.ships")
    page = app.window.design.pages["ships"]
    app.press(page.go)
    title = page.table.rows[0].title
    app.press(page.open)
    ship = app.pattern
    assert app.tab.view.ghost is None
    assert app.tab.title == title
    assert app.tab.is_modified

    app.window.docks.show_panel("Classifier")
    details = app.window.classifier.details
    app.settle()
    app.press(details.toggle)
    assert details.texts["Speed"] == "c/4 orthogonal"
    for end in ("Smallest rule", "Largest rule"):
        rule = "".join(filter(str.isascii, details.texts[end]))
        assert rule != "B3/S23"
        assert cells_of(ship.with_rule(rule).advance(4)) == cells_of(ship.advance(4))
    app.key("Ctrl+D")
    app.window.shut_down()

    app = start()
    app.key("Ctrl+K")
    QTest.keyClicks(app.window.desk.browser.table, "c")
    QTest.keyClicks(QApplication.focusWidget(), "/4 orthogonal")
    app.settle()
    assert app.window.desk.browser.search.text() == "c/4 orthogonal"
    assert app.window.desk.browser.model.rowCount() == 1
    app.click_entry(0)
    app.key("Return")
    assert lifelab.classify(app.pattern).apgcode == lifelab.classify(ship).apgcode


def test_a_collector_lists_gollys_guns_by_period_on_a_page(start, tmp_path, choose_file, monkeypatch):
    # A part of Golly's Life folder, since the whole takes minutes.
    (folder := tmp_path / "Life").mkdir()
    for name in ("period-52-glider-gun.rle", "p59-gun-with-Snark-reflectors.rle", "vacuum-cleaner.rle", "acorn.lif"):
        shutil.copy(golly_path(name), folder)
    app = start()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    app.menu("catalogue.import_folder")
    app.answer("Browse")
    browser = app.window.desk.browser
    app.type(browser.search, "kind:gun")
    app.sort_by("period")
    assert [browser.model.index(row, 2).data() for row in range(browser.model.rowCount())] == ["52", "59", "138"]

    page = choose_file(tmp_path / "guns.html")
    app.menu("catalogue.export")
    assert re.findall(r"<h2>(.*?)</h2>", page.read_text()) == [browser.model.index(row, 0).data() for row in range(3)]


def test_a_searcher_finds_the_rarest_object_again_after_a_restart(start):
    app = start()
    page = app.window.lab.pages["soups"]
    app.key("F7")
    app.press(page.more)
    app.type(page.seed, "lifelab")
    QTest.mouseClick(page.go, LEFT)
    wait_until(lambda: not page.run.is_under_way, 200)
    app.settle()
    rarest = page.table.rows[0]
    assert page.run.table.outcome.census.soups == 100_000
    assert rarest.record["count"] == 1
    app.choose_row(page.table, rarest.title)
    app.press(page.soup)
    assert rarest.key[0] in lifelab.classify(app.pattern).census
    app.press(page.keep)
    app.window.shut_down()

    app = start()
    app.key("Ctrl+F")
    app.window.patterns.setCurrentWidget(app.window.patterns.catalogue)
    app.type(app.window.patterns.catalogue.search, "tag:soup")
    assert [item.title for item in app.window.patterns.catalogue.model.items] == [rarest.title]


def test_the_tour_of_the_manual(start):
    def open_entry(name):
        entries, point = app.window.patterns.library.list.viewport(), app.find(name)
        QTest.mouseClick(entries, LEFT, NONE, point)
        QTest.mouseDClick(entries, LEFT, NONE, point)
        app.settle()

    app = start()
    open_entry("gosper glider gun")
    app.window.workspace.run.go_to(104)
    app.take("eater 1")
    app.hover((28, 13))
    assert "reset the board" in app.window.workspace.overlay.circuit.refusal
    app.menu("reset")
    app.hover((34, 18))
    app.click((34, 18))
    assert app.window.classifier.title.text() == "Ends as an oscillator"

    app.key("Ctrl+N")
    for cell in (0, 0), (2, 1), (1, 3):
        app.click(cell)
    app.key("U", "V")
    assert app.pattern.advance(1) == app.pattern

    open_entry("r-pentomino")
    app.key("Ctrl+P")
    QTest.keyClicks(QApplication.focusWidget(), "go to 1103")
    app.settle()
    app.key("Return", "/")
    bar = app.window.desk.find_bar
    QTest.keyClicks(QApplication.focusWidget(), "block")
    app.key("Return")
    app.type(bar.replacement, "tub")
    app.key("Return")
    assert len(app.pattern.find("block")) == 0
    assert len(app.pattern.find("tub")) == 8

    app.key("Ctrl+N", "F12")
    for line in re.findall(r"```py\n(.*?)```", SCRIPT_GUIDE.read_text("utf-8"), re.DOTALL)[0].split("\n"):
        QTest.keyClicks(QApplication.focusWidget(), line.strip())
        app.key("Return")
    wait_until(lambda: not app.window.workspace.scripts.is_running)
    assert app.pattern.population == 5 * 48
    assert app.frame.camera.whole_cells.overlap(app.pattern.bounds) == app.pattern.bounds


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
    in_dialog(save_as("Animation"))
    app.key("Ctrl+M")
    wait_until(gif.exists)
    assert str(app.frame.rule) == "B3/S23:T30,30"
    assert Image.open(gif).n_frames == 120
    assert Image.open(gif).size == (480, 480)


def is_right(panel):
    return panel.feedback.property("role") == "right"


def try_each_choice(app, panel):
    for choice in panel.choices:
        if not is_right(panel):
            app.press(choice)


def click_the_cells_marked_wrong(app, panel):
    app.press(panel.act)
    for cell in app.tab.guide.rings:
        app.click(cell)
    app.press(panel.act)


def collect_from_the_library(app, panel):
    names = {"still life": ["block", "tub", "boat", "loaf"], "oscillator": ["blinker", "toad", "beacon"]}
    for name in names[panel.runner.step.kind]:
        app.key("C")
        app.take(name)
        app.click((0, 0))
        app.press(panel.act)
    app.press(panel.act)


def place_what_grows(app, panel):
    app.take("block" if panel.runner.step.board else "gosper glider gun")
    app.click((23, -1))
    app.press(panel.act)


def aim_a_glider(app, panel):
    app.take("glider")
    if app.tab.view.ghost.orientation == IDENTITY:
        app.key(">", ">")
    app.click((9, 9) if panel.runner.step.leaves == "block" else (9, 8))
    app.press(panel.act)


def only_check(app, panel):
    app.press(panel.act)


WAYS_TO_SOLVE = {
    "cell": try_each_choice,
    "sort": try_each_choice,
    "predict": click_the_cells_marked_wrong,
    "collect": collect_from_the_library,
    "grow": place_what_grows,
    "collide": aim_a_glider,
}


def solve(app, panel):
    """As a pupil might."""
    step = panel.runner.step
    if step.task != "read":
        WAYS_TO_SOLVE.get(step.task, only_check)(app, panel)
        assert is_right(panel), (step.text, panel.feedback.text())


@pytest.mark.skipif(not GALAXY, reason="Golly's patterns are not installed")
def test_the_metapixel_galaxy_runs_a_million_generations_and_one_cell_is_edited(start, in_dialog):
    def million(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "1e6")
        QTest.mouseClick(dialog.ok, LEFT)

    app = start(GALAXY)
    in_dialog(million)
    app.key("Ctrl+G")
    before = app.pattern
    assert before.generation == 10**6
    assert app.tab.camera.shrink > 3
    app.wheel(app.viewport.rect().center(), 14)
    cell = app.tab.camera.centre_cell
    app.click(cell)
    assert cells_of(app.pattern.alive ^ before.alive) == {cell}
    app.key("Ctrl+Z")
    assert app.pattern == before
    assert app.frame.generation == 10**6
