from PySide6.QtTest import QTest

import lifelab
from lifelab.searches.sat.tasks import Parent
from tests.support import cells_of, soup
from tests.ui.driver import LEFT, NONE, wait_until

HOOK = lifelab.parse("2o$obo$2bo!")


def page_of(app, kind):
    return app.window.design.pages[kind]


def test_a_completion_shows_on_the_board_and_is_one_undo_step(app):
    app.open(HOOK).key("U")
    page = page_of(app, "complete")
    assert app.pattern == HOOK
    assert len(page.table.rows) == 12
    [cell] = cells_of(page.run.table.outcome.pattern - HOOK)
    assert app.colour_at(cell) not in (app.frame.theme.background, app.colour_at((0, 0)))
    app.choose_row(page.table, "7 cells")
    app.settle()
    app.press(page.accept)
    assert app.pattern.population == 7
    assert app.pattern.advance(1) == app.pattern
    app.press(page.keep)
    assert "Added" in app.notices
    app.key("Ctrl+Z")
    assert app.pattern == HOOK


def test_a_click_brings_back_a_dismissed_answer(app):
    app.open(HOOK).key("U", "Esc")
    assert not app.tab.view.proposal
    table = page_of(app, "complete").table
    app.choose_row(table, table.chosen.title)
    app.settle()
    assert app.tab.view.proposal


def test_an_answer_keeps_clear_of_what_lies_round_the_selection_and_goes_with_an_edit(app):
    board = HOOK | lifelab.load("block").shift(1, 5)
    app.open(board).select((-1, -1), (3, 3))
    app.key("U")
    assert all(
        (each | board).advance(1) == each | board for each in page_of(app, "complete").run.table.outcome.patterns
    )
    app.key("F2")
    app.click((9, 9))
    assert not app.tab.view.proposal


def test_cells_are_suggested_after_each_stroke(app):
    app.key("Shift+U")
    app.drag((0, 0), (1, 0))
    app.click((0, 1))
    assert cells_of(app.tab.view.proposal.added) == {(1, 1)}
    app.key("V")
    assert app.pattern == lifelab.load("block")
    assert app.tab.view.proposal is None
    app.click((8, 0))
    app.key("Esc")
    assert not app.tab.view.proposal


def test_conflicting_cells_are_pointed_out(app):
    app.open(lifelab.parse("bo$3o6b2o$bo7b2o!")).key("U")
    assert "conflict" in page_of(app, "complete").status.text()
    assert app.colour_at((1, 1)) != app.colour_at((9, 1))


def test_no_conflict_is_pointed_out_once_its_cells_have_gone(app):
    app.open(lifelab.parse("bo$3o6b2o$bo7b2o!")).key("U", "C")
    page_of(app, "complete").run.table_changed.emit()
    app.settle()
    assert app.tab.view.proposal is None


def test_a_parent_takes_the_place_of_the_pattern(app):
    app.open(pulsar := lifelab.load("pulsar")).menu("design.parent")
    app.key("V")
    assert app.pattern != pulsar == app.pattern.advance(1)


def test_catalysts_are_grouped_and_a_key_steps_through_a_group(app):
    app.open(glider := lifelab.load("glider")).menu("design.catalysts")
    page = page_of(app, "catalysts")
    app.press(page.go)
    assert page.table.rows[0].title == "Eats the glider"
    first = app.tab.view.proposal
    assert page.table.rows[0].load().name.startswith("Glider with ")
    app.window.patterns.library.search.setFocus()
    QTest.mouseClick(page.table.viewport(), LEFT, NONE, page.table.visualRect(page.table.index_of(0)).center())
    assert page.table.hasFocus()
    app.hover((0, 0))
    assert app.window.canvas.hasFocus()
    app.key("E")
    assert first.added != app.tab.view.proposal.added
    assert not app.tab.view.proposal.added - first.others
    app.key("V")
    assert app.pattern.advance(200) == app.pattern - glider


def test_the_answer_on_the_board_keeps_up_with_its_group(app, monkeypatch):
    monkeypatch.setattr("lifelab.editor.search_run._MIN_TABLE_SECONDS", 0)
    app.open(lifelab.load("herschel")).menu("design.catalysts")
    page = page_of(app, "catalysts")
    app.press(page.go)
    group = page.run.table.outcome.groups[page.table.chosen.key]
    assert len(group) > 1
    assert f"1 of {len(group)} with" in app.tab.view.proposal.caption


def test_a_completion_within_a_conduit_keeps_clear_of_its_envelope(app):
    conduit = lifelab.load("fx77")
    trail = set().union(*(cells_of(conduit.advance(generation)) for generation in range(77))) - cells_of(conduit)
    tail = lifelab.Pattern([(18, 22), (19, 22)])
    app.open((conduit - tail).mark(sorted(trail), 2)).select((15, 18), (20, 23))
    app.key("U", "V")
    assert lifelab.classify(app.pattern).reaction["turn"] == "Fx"


def test_the_focus_stays_in_the_panel_when_a_search_starts(app):
    app.menu("design.ships")
    page = page_of(app, "ships")
    app.type(page.form.fields["speed"], "c/3")
    for _ in range(2):
        page.form.fields["speed"].setFocus()
        app.press(page.go)
        assert not app.window.toolbar.isAncestorOf(app.window.focusWidget())


def test_a_ship_comes_to_hand(app):
    app.menu("design.ships")
    app.press(page_of(app, "ships").go)
    app.click((0, 0))
    assert app.window.classifier.report.result.speed == "c/4 orthogonal"


def test_a_ship_search_shows_its_partial_and_pauses(app):
    app.menu("design.ships")
    page = page_of(app, "ships")
    page.form.fields["speed"].setText("3c/7")
    page.form.fields["width"].setValue(9)
    page.go.click()
    wait_until(page.partial.isVisible)
    page.go.click()
    assert page.go.text() == "Go on"
    assert page.status.text().startswith("Paused.")
    page.go.click()
    app.press(page.stop)
    assert page.status.text().startswith("Stopped. The longest partial ship")


def test_the_selection_is_the_box_of_an_oscillator(app):
    app.menu("design.periodic")
    app.select((2, 2), (9, 8))
    app.press(page_of(app, "periodic").go)
    app.key("V")
    assert lifelab.classify(app.pattern).period == 3
    assert app.tab.selection.overlap(app.pattern.bounds) == app.pattern.bounds


def test_look_further_and_closing_in_the_middle_of_a_search(app, monkeypatch):
    monkeypatch.setitem(Parent.__init__.__kwdefaults__, "seconds", 0.3)
    app.open(soup(40)).window.design.show_task("parent").form.fields["generations"].setValue(5)
    app.menu("design.parent")
    page = page_of(app, "parent")
    assert page.status.text() == "Nothing found in 0.3 seconds"
    page.further.click()
    assert page.run.is_under_way


def test_the_main_button_has_room_for_each_of_its_words(app):
    go = app.window.design.show_task("complete").go
    go.setText("A much longer word")
    assert go.minimumWidth() > go.fontMetrics().horizontalAdvance(go.text())
