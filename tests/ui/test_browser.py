import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

import lifelab
from lifelab.catalogue import stored_cells
from lifelab.catalogue.browsing import CataloguePlace
from lifelab.catalogue.duplicates import DuplicateKeys
from lifelab.catalogue.sql import database
from lifelab.catalogue.store import open_catalogue
from lifelab.ui.arrangements import Arrangement
from lifelab.ui.controls import EmptyState
from tests.catalogue.test_store import add, found
from tests.ui.driver import LEFT, NONE, SHIFT, wait_until


@pytest.fixture
def browser(app):
    for name in ("glider", "pulsar", "block", "gosper glider gun"):
        add(name)
    app.key("Ctrl+K")
    return app.window.desk.browser


def names(browser):
    return [item.title for item in browser.model.items]


def go_to(app, *place):
    places = app.window.desk.browser.places
    QTest.mouseClick(
        places.viewport(), LEFT, NONE, places.visualItemRect(places.items_of[CataloguePlace(*place)]).center()
    )
    app.settle()


def right_click(app, view, point, title):
    QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text() == title)
    QTest.mouseClick(menu, LEFT, NONE, menu.actionGeometry(action).center())
    app.settle()


def typing(text):
    return lambda dialog: QTest.keyClicks(dialog.findChild(QLineEdit), text) or QTest.mouseClick(dialog.ok, LEFT)


def test_the_catalogue_takes_the_window_and_gives_it_back(app, browser):
    switches, library = app.window.top_row.switches, app.window.patterns
    assert switches[Arrangement.CATALOGUE].isChecked()
    assert not library.isVisible()
    app.key("R")
    assert not app.pattern.population
    app.press(switches[Arrangement.PLAY])
    assert not browser.isVisible()
    assert library.isVisible()
    assert app.window.canvas.hasFocus()
    app.press(switches[Arrangement.CATALOGUE])
    assert browser.isVisible()
    app.key("Ctrl+W")
    assert app.window.desk.tab_bar.count() == 1
    assert not browser.isVisible()
    assert library.isVisible()


def test_columns_sort_both_ways_and_the_choice_stays(app, browser):
    app.click_entry(2)
    app.sort_by("cells")
    assert names(browser) == ["Block", "Glider", "Gosper glider gun", "Pulsar"]
    assert [browser.model.index(3, column).data() for column in range(1, 7)] == [
        "Oscillator",
        "3",
        "",
        "48",
        "15×15",
        "42.7",
    ]
    assert browser.table.currentIndex().row() == 3
    assert browser.details.name.text() == "Pulsar"
    app.sort_by("period")
    app.sort_by("period")
    assert names(browser) == ["Gosper glider gun", "Glider", "Pulsar", "Block"]


def test_the_chosen_entry_moves(app, browser):
    app.click_entry(2)
    first = browser.details.picture.pixmap().toImage()
    wait_until(lambda: browser.details.picture.pixmap().toImage() != first)


def test_a_mistake_in_a_search_is_named_in_place(app, browser):
    app.type(browser.search, "perod>3")
    assert names(browser) == []
    assert app.notices == ""
    assert "did you mean period?" in browser.table.viewport().findChild(EmptyState).text()
    app.key("Esc", "Esc", "Ctrl+F")
    QTest.keyClicks(app.window.patterns.library.search, "colour:red")
    app.settle()
    assert "Unknown filter 'colour'" in app.window.patterns.library.empty.text()
    assert app.notices == ""


@pytest.mark.parametrize("view", [0, 1])
def test_the_menu_opens_places_and_copies(app, browser, view):
    app.press(browser.view_buttons[view])
    app.click_entry(3)
    shown = browser.views.currentWidget()
    point = shown.visualRect(browser.model.index(3, 0)).center()
    right_click(app, shown, point, "Copy as RLE")
    assert lifelab.parse(QApplication.clipboard().text()) == lifelab.load("glider")
    right_click(app, shown, point, "Place on the Board")
    app.click((1, 1))
    assert app.pattern == lifelab.load("glider")
    app.key("Ctrl+K")
    right_click(app, shown, point, "Open")
    assert app.tab.title == "Glider"
    assert not browser.isVisible()


@pytest.mark.parametrize("where", ["tab", "panel"])
def test_select_all_means_all(app, in_dialog, where):
    model = add("block").entry
    with open_catalogue() as catalogue:
        catalogue.add_all(replace(model, keys=DuplicateKeys(str(n), None, None)) for n in range(450))
    if where == "tab":
        app.key("Ctrl+K")
    else:
        app.window.patterns.setCurrentIndex(1)
        app.settle()
        app.window.patterns.catalogue.list.setFocus()
    app.key("Ctrl+A")
    in_dialog(typing("every"))
    app.key("F3")
    assert len(found("tag:every")) == 451
    app.answer("Undo")
    assert found("tag:every") == []


def test_collections_are_made_renamed_and_exported(app, browser, in_dialog, choose_file, tmp_path):
    app.click_entry(2)
    app.click_entry(3, SHIFT)
    in_dialog(typing("A & <b>"))
    app.menu("catalogue.collect")
    go_to(app, "collection", "A & <b>")
    app.sort_by("name")
    assert names(browser) == ["Glider", "Pulsar"]
    path = choose_file(tmp_path / "sheet.rle")
    app.menu("catalogue.export")
    assert lifelab.load(path).population == 53
    assert lifelab.load(path).name == "A & <b>"
    in_dialog(typing("Pair"))
    right_click(app, browser.places, QPoint(9, 9), "Rename…")
    assert browser.places.groups.collections == {"Pair": 2}
    go_to(app, "collection", "Pair")
    app.click_entry(0)
    app.menu("catalogue.uncollect")
    assert names(browser) == ["Pulsar"]


def test_a_search_is_saved_and_forgotten(app, browser, in_dialog):
    app.type(browser.search, "period>3")
    in_dialog(typing("Slow"))
    app.menu("catalogue.save_search")
    browser.search.clear()
    go_to(app, "search", "Slow")
    assert names(browser) == ["Gosper glider gun", "Glider"]
    right_click(app, browser.places, QPoint(9, 9), "Forget This Search")
    assert browser.places.place == CataloguePlace()
    assert len(names(browser)) == 4


def test_the_library_is_browsed_the_same_way(app, browser):
    go_to(app, "library")
    app.type(browser.search, "kind:gun p30-46")
    app.sort_by("period")
    app.click_entry(0)
    assert names(browser)[0] == "Gosper glider gun"
    assert not app.window.menus.actions["catalogue.delete"].isEnabled()
    app.key("Return")
    assert app.pattern == lifelab.load("gosper glider gun")


def test_an_import_is_finished_in_the_background(app, tmp_path, monkeypatch):
    (folder := tmp_path / "Slow ones").mkdir()
    lifelab.load("rabbits").save(folder / "rabbits.rle")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    app.menu("catalogue.import_folder")
    app.answer("Browse")
    browser = app.window.desk.browser
    assert browser.places.place.name == "Slow ones"
    assert browser.model.index(0, 1).data() == "Settles"


def test_the_catalogue_leaves_a_small_window_its_size(start):
    app = start(size=(1024, 640))
    app.menu("catalogue.browse_library")
    app.click_entry(0)
    app.key("Ctrl+Tab")
    assert app.window.width() == 1024


def test_a_sheet_is_split(app, browser):
    add(lifelab.load("toad") | lifelab.load("beacon").shift(20, 0), "Sheet")
    wait_until(lambda: len(names(browser)) == 5)
    app.click_entry(0)
    app.menu("catalogue.split")
    assert found("collection:sheet") == ["Beacon", "Toad"]


def test_an_entry_and_a_tab_are_compared_by_one_clock(app, browser, in_dialog):
    seen = []

    def work(dialog):
        for step in (None, dialog.step, dialog.overlays, dialog.aligns):
            if step:
                QTest.mouseClick(step, LEFT, NONE, QPoint(6, step.height() // 2))
            app.settle()
            seen.append((dialog.clock.text(), dialog.summary.text(), len(dialog.view.frame.images)))
        QTest.keyClick(dialog, Qt.Key.Key_Escape)

    app.open(lifelab.load("glider").rotate(90).shift(40, 0) | lifelab.load("block").shift(60, 9)).key("Ctrl+K")
    app.click_entry(3)
    in_dialog(work)
    app.menu("catalogue.compare")
    fitted = "5 cells in both, 0 only in the first, 4 only in the second"
    assert seen == [
        ("Generation 0", fitted, 2),
        ("Generation 1", fitted, 2),
        ("Generation 1", fitted, 1),
        ("Generation 0", "0 cells in both, 5 only in the first, 9 only in the second", 1),
    ]


def test_a_damaged_entry_is_named_in_place_of_its_details(app, browser):
    with database.connected() as connection:
        connection.execute("UPDATE records SET json = 'ruined' WHERE id = 3")
    app.click_entry(0)
    app.click_entry(1)
    assert browser.details.hint.text() == "Entry 3, 'Block', has a damaged record."
    assert not browser.details.name.isVisible()


@pytest.fixture
def slow_search(browser, monkeypatch):
    """A search reads one entry at a time, and each only once the test has released this."""
    permits = threading.Semaphore(0)
    fill = stored_cells.Batch.fill

    def fill_when_permitted(batch, texts):
        assert permits.acquire(timeout=120)
        fill(batch, texts)

    monkeypatch.setattr(stored_cells, "_BATCH_CHARACTERS", 1)
    monkeypatch.setattr(stored_cells.Batch, "fill", fill_when_permitted)
    browser.search.setText("pattern:block")
    permits.release()
    wait_until(lambda: names(browser) == ["Gosper glider gun"])
    yield permits
    permits.release(4)


def test_a_slow_search_shows_its_matches_as_they_come_and_keeps_the_choice(app, browser, slow_search):
    assert "1 entry so far" in browser.status.text()
    browser.table.selectRow(0)
    slow_search.release(3)
    app.settle()
    assert names(browser) == ["Gosper glider gun", "Block"]
    assert browser.selection.numbers == [4]
    assert browser.status.text() == "2 entries"
    assert not browser.stop_search.isVisible()


def test_a_slow_search_is_stopped_and_keeps_what_it_has_found(app, browser, slow_search):
    QTest.mouseClick(browser.stop_search, LEFT)
    slow_search.release()
    app.settle()
    assert names(browser) == ["Gosper glider gun"]
    assert browser.status.text() == "1 entry when the search was stopped"
    assert not browser.stop_search.isVisible()
