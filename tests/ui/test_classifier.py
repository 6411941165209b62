from PySide6.QtTest import QTest

import lifelab
from tests.ui.driver import LEFT, NONE, wait_until

blinker, block, glider = map(lifelab.load, ("blinker", "block", "glider"))


def test_the_panel_follows_each_edit(app):
    panel = app.window.classifier
    app.drag((0, 0), (2, 0))
    assert (panel.title.text(), panel.summary.text()) == ("Blinker", "Oscillator, period 2")
    app.click((3, 0))
    assert panel.summary.text() == "Becomes a beehive at generation 2"


def test_with_a_selection_it_speaks_of_the_selection_alone(app):
    app.open(lifelab.load("pentadecathlon") | blinker.shift(20, 0))
    assert app.window.classifier.summary.text() == "Oscillator, period 30"
    app.select((-2, -2), (12, 5))
    assert app.window.classifier.summary.text() == "Oscillator, period 15"
    assert "xp15_4r4z4r4" in app.window.classifier.details.toPlainText()


def test_a_button_goes_to_the_generation_at_which_it_settles(app):
    app.open(lifelab.load("r-pentomino")).press(app.window.classifier.go)
    assert (app.frame.generation, app.frame.population) == (1103, 116)
    assert [kind.title for kind in app.window.classifier.objects.model.kinds][:2] == ["8 × Block", "6 × Glider"]


def test_look_further_raises_the_budget(app):
    panel = app.open(glider | block.shift(100_000, 100_000)).window.classifier
    assert panel.summary.text().startswith("Undecided after 200,000 generations")
    app.press(panel.further)
    assert panel.summary.text().startswith("Dies at generation 399,99")


def test_choosing_a_row_highlights_its_objects_and_steps_through_them(app):
    objects = app.open(block | block.shift(90, 40) | blinker.shift(0, 30)).window.classifier.objects
    point = objects.list.visualRect(objects.model.index(0)).center()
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
    assert len(names) > 10
    assert not any(a.overlap(b) for index, a in enumerate(names) for b in names[:index])
