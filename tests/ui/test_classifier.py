import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import lifelab
from lifelab.core import Rect
from tests.ui.driver import LEFT, NONE, wait_until

blinker, block, glider = map(lifelab.load, ("blinker", "block", "glider"))


def test_the_panel_follows_each_edit(app):
    panel = app.window.classifier
    app.drag((0, 0), (2, 0))
    assert panel.title.text() == "Blinker"
    assert panel.summary.text() == "An oscillator: it repeats every 2 generations."
    app.click((3, 0))
    assert panel.summary.text() == "It settles at generation 2 into a beehive."


def test_with_a_selection_it_speaks_of_the_selection_alone(app):
    app.open(lifelab.load("pentadecathlon") | blinker.shift(20, 0))
    assert app.window.classifier.summary.text() == "All have settled, and the board repeats every 30 generations."
    app.select((-2, -2), (12, 5))
    assert app.window.classifier.summary.text() == "An oscillator: it repeats every 15 generations."
    app.press((details := app.window.classifier.details).toggle)
    app.press(details.copy)
    assert details.texts["apgcode"] == QApplication.clipboard().text() == "xp15_4r4z4r4"


def test_a_button_goes_to_the_generation_at_which_it_settles(app):
    app.open(lifelab.load("r-pentomino")).press(app.window.classifier.go)
    assert app.frame.generation == 1103
    assert app.frame.population == 116
    assert [kind.title for kind in app.window.classifier.objects.model.items][:2] == ["8 × Block", "6 × Glider"]


def test_look_further_raises_the_budget(app):
    panel = app.open(glider | block.shift(100_000, 100_000)).window.classifier
    assert panel.title.text() == "Undecided"
    assert panel.summary.text()[:25] == "After 200,000 generations"
    app.press(panel.further)
    assert panel.summary.text().startswith("The last cell goes at generation 399,99")


def test_choosing_a_row_highlights_its_objects_and_steps_through_them(app):
    objects = app.open(block | block.shift(90, 40) | blinker.shift(0, 30)).window.classifier.objects
    point = objects.list.visualRect(objects.model.index(0, 0)).center()
    QTest.mouseClick(objects.list.viewport(), LEFT, NONE, point)
    assert app.window.workspace.overlay.highlights == [(0, 0, 2, 2), (90, 40, 2, 2)]
    for centre in ((1, 1), (91, 41), (1, 1)):
        app.press(objects.next)
        assert app.tab.camera.centre_cell == centre


def test_hovering_names_the_object(app):
    app.open(glider | lifelab.load("toad").shift(10, 0)).hover((11, 0))
    wait_until(lambda: app.window.workspace.overlay.hovered)
    assert app.window.workspace.overlay.hovered[0] == "Toad: oscillator, period 2"


def test_labels_keep_up_with_a_run_and_never_overlap(app):
    app.open(lifelab.load("acorn").advance(5206), margin=0).key(*"+" * 3, "O", "]", "]", "Space")
    marks = app.window.workspace.overlay
    wait_until(lambda: marks.objects_in_view and marks.objects_in_view.pattern.generation > 5226)
    camera = app.tab.frame.camera
    names = [
        label.name_at.shifted(*camera.pixels_of(label.area)[:2])
        for label in marks.objects_in_view.labels
        if label.name_at
    ]
    titles = [label.title.partition(" ×")[0] for label in marks.objects_in_view.labels if label.name_at]
    assert len(set(titles)) == len(titles) > 5
    assert not any(
        name.overlap(camera.pixels_of(label.area)) for name in names for label in marks.objects_in_view.labels
    )
    assert not any(a.overlap(b) for index, a in enumerate(names) for b in names[:index])


def test_ash_is_a_number_of_objects_and_nothing_new(app):
    panel = app.open(lifelab.load("r-pentomino").advance(1200).inside(Rect(-60, -60, 130, 120))).window.classifier
    app.press(panel.details.toggle)
    assert panel.title.text() == "19 objects"
    assert panel.standing.text() == "19 known objects side by side"
    assert "apgcode" not in panel.details.texts
    app.press(panel.details.toggle)
    assert panel.objects.height() > panel.height() / 2


@pytest.mark.parametrize("name", ["glider", "block", "gosper glider gun", "space rake", "diehard", "acorn", "puffer 1"])
def test_the_sentence_does_not_repeat_the_heading_and_every_term_explains_itself(app, name):
    panel = app.open(lifelab.load(name)).window.classifier
    app.press(panel.details.toggle)
    assert panel.title.text().lower() not in panel.summary.text().lower()
    assert panel.note.text() == lifelab.load(name).comments[0]
    terms = [each for each in panel.details.findChildren(QLabel) if each.text() in panel.details.texts]
    assert len(terms) == len(panel.details.texts) > 0
    assert all(each.toolTip() for each in terms)


def test_every_term_of_a_reaction_explains_itself(app):
    details = app.open(lifelab.load("glider")).window.classifier.details
    app.press(details.toggle)
    reactions = [*map(lifelab.load, ["snark", "cc semi-snark", "small stable splitter"]), lifelab.recipe("tub").pattern]
    seen = set()
    for reaction in reactions:
        app.open(reaction)
        seen |= details.texts.keys()
        assert all(each.toolTip() for each in details.findChildren(QLabel) if each.text() in details.texts)
    assert {"Delay", "Whole after", "Glider 2", "Cost"} <= seen


def test_a_verdict_that_the_run_has_left_behind_is_dated_and_then_renewed(app):
    panel = app.open(lifelab.load("r-pentomino")).window.classifier
    app.key("Space")
    wait_until(lambda: panel.scope.text() == "Whole board, as it was at generation 0")
    app.window.workspace.run.set_speed(14)
    wait_until(lambda: panel.title.text() == "25 objects")
    assert app.tab.is_playing is True
    assert not panel.go.isVisible()


def test_what_was_catalogued_earlier_is_not_offered_for_adding(app):
    panel = app.open(lifelab.load("blinker")).window.classifier
    app.press(panel.add)
    app.open(lifelab.parse("o$o$o!"))
    assert panel.add.text() == "Added ✓"
    assert panel.export.property("role") == "primary"
    app.open(lifelab.parse("2o6b3o$2o!"))
    assert panel.add.text() == "Add to catalogue"
    objects = app.window.workspace.objects
    texts = {}
    for kind in objects.kinds:
        objects.choose(kind)
        app.settle()
        texts[kind.title] = panel.add.text()
    assert texts == {"1 × Block": "Add object", "1 × Blinker": "Added ✓"}


def test_an_empty_selection_is_not_offered_for_adding_or_export(app):
    panel = app.open(lifelab.load("blinker")).window.classifier
    app.select((8, 8), (12, 12))
    assert panel.add.isHidden()
    assert panel.export.isHidden()


def test_once_it_is_added_the_main_button_is_export_until_the_board_is_another(app):
    panel = app.open(lifelab.load("blinker")).window.classifier
    app.press(panel.add)
    app.key("N")
    assert panel.add.text() == "Added ✓"
    assert [each.property("role") for each in (panel.add, panel.export)] == ["", "primary"]
    app.click((9, 9))
    assert panel.add.text() == "Add to catalogue"
    assert [each.property("role") for each in (panel.add, panel.export)] == ["primary", ""]
