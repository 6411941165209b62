"""The five workspaces, and what belongs to each tab."""

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lifelab
from lifelab.searches.registry import all_searches
from lifelab.searches.specification import Page
from lifelab.ui.appearance import TIGHT
from lifelab.ui.arrangements import Arrangement
from tests.ui.driver import LEFT, NONE, wait_until

HOOK = lifelab.parse("2o$obo$2bo!")


def panels_of(app):
    return {name for name, panel in app.window.docks.panels.items() if panel.isVisible()}


def test_each_workspace_has_its_panels_fits_the_smallest_window_and_runs_the_board(start):
    app = start(size=(1024, 640))
    expected = {
        Arrangement.DESIGN: {"Library", "Classifier", "Design", "Timeline"},
        Arrangement.DISCOVER: {"Searches", "Lab", "Timeline"},
        Arrangement.LEARN: {"Library", "Lessons"},
        Arrangement.PLAY: {"Library", "Classifier", "Timeline"},
    }
    for generation, (arrangement, panels) in enumerate(expected.items(), 1):
        app.press(app.window.top_row.switches[arrangement])
        app.key("N")
        assert app.frame.generation == generation
        assert panels_of(app) == panels
        assert [each for each, switch in app.window.top_row.switches.items() if switch.isChecked()] == [arrangement]
        for key in ("F1", "F1", "Ctrl+F", "Esc"):
            app.key(key)
            assert app.window.size().toTuple() == (1024, 640)


def test_the_first_minute_is_calm(start):
    app = start(size=(1024, 640))
    camera = app.frame.camera
    assert not app.window.status.engine.isVisible()
    assert panels_of(app) == {"Library", "Classifier"}
    assert camera.pixels_of(app.pattern.bounds).height > camera.height / 2
    app.key("N", "Ctrl+R")
    assert "Timeline" in panels_of(app)
    app.key("Ctrl+N")
    assert "Timeline" not in panels_of(app)


def test_a_panel_stays_away_and_a_column_keeps_its_width_in_that_workspace_alone(start):
    app = start("glider")
    docks = app.window.docks
    app.menu("panel.library")
    docks.moveSplitter(docks.width() - 400, 3)
    width = app.window.classifier.width()
    app.key("Ctrl+2")
    assert "Library" in panels_of(app)
    assert app.window.classifier.width() < width
    app.key("Ctrl+1")
    app.window.close()
    app = start()
    assert panels_of(app) == {"Classifier"}
    assert app.window.classifier.width() == width


def test_a_card_starts_its_task_by_keyboard_and_the_answers_stay_with_their_tab(app):
    design = app.window.design
    first = app.open(HOOK).tab
    app.key("Ctrl+2", "Ctrl+2")
    assert list(design.cards.cards) == [kind.name for kind in all_searches() if kind.page is Page.ANSWER]
    assert QApplication.focusWidget() is design.cards.cards["complete"]
    app.key("Space")
    page = design.pages["complete"]
    app.choose_row(page.table, "7 cells")
    app.open(lifelab.parse("2o$o!"))
    assert design.cards.isVisible()
    assert app.tab.view.proposal is None
    app.press(design.cards.cards["complete"])
    assert page.table.rows[0].title == "4 cells"
    app.window.workspace.switch_to(first)
    app.settle()
    assert page.table.chosen.title == "7 cells"
    app.press(design.back)
    assert design.cards.isVisible()


def test_a_found_ship_does_not_follow_to_another_tab_or_arrive_there(app):
    first = app.tab
    app.menu("design.ships")
    page = app.window.design.pages["ships"]
    page.go.click()
    app.window.workspace.open(HOOK)
    app.settle()
    assert app.tab.view.ghost is None
    app.window.workspace.switch_to(first)
    app.settle()
    assert app.tab.view.ghost
    app.window.workspace.cycle_tabs(1)
    assert app.tab.view.ghost is None


@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
def test_discover_gives_the_most_room_to_results_and_shows_the_chosen_one(start, size):
    app = start(size=size)
    app.key("F8", "Space")
    table = app.window.lab.pages["collisions"].table
    assert app.window.lab.width() == max(app.window.docks.sizes())
    QTest.mouseClick(table.viewport(), LEFT, NONE, table.visualRect(table.index_of(0)).center())
    assert app.pattern == table.rows[0].load()
    table.setFocus()
    app.key("Down", "Down")
    assert app.pattern == table.rows[2].load()
    assert table.hasFocus()
    assert [tab.is_preview for tab in app.window.workspace.tabs] == [True]


def test_a_stopped_task_goes_on_from_discover_after_a_restart(app, start):
    run = app.window.workspace.searches.run_of("ships")
    run.start({"speed": "3c/7", "width": 9, "workers": 1})
    wait_until(lambda: run.fraction is not None)
    assert app.window.top_row.switches[Arrangement.DISCOVER].text() == "Discover (1)"
    app.window.close()
    wait_until(lambda: not app.window.isVisible())

    app = start()
    app.key("Ctrl+3")
    listed = app.window.search_list.list
    assert listed.item(0).text().startswith("Find a spaceship\n3c/7, width 9\nStopped")
    listed.setFocus()
    app.key("Home")
    QTest.mouseClick(app.window.search_list.go_on, LEFT)
    wait_until(app.window.design.isVisible)
    page = app.window.design.open_page
    assert page.run.is_under_way
    assert page.run.checkpoint == run.checkpoint
    assert page.form.fields["speed"].text() == "3c/7"


def test_captions_stand_under_the_board_which_keeps_its_size(start):
    app = start(size=(1024, 640)).open(lifelab.load("block"), margin=9)
    bar, canvas = app.window.desk.caption_bar, app.window.canvas
    size = canvas.size()
    app.hover((0, 0))
    assert bar.caption.startswith("Block")
    app.take("glider")
    app.hover((6, 6))
    assert bar.caption
    assert canvas.size() == size
    box = QRect(bar.mapTo(app.window, QPoint()), bar.size())
    assert box.top() > canvas.mapTo(app.window, canvas.rect().bottomLeft()).y()
    board = QRect(canvas.mapTo(app.window, QPoint()), canvas.size())
    assert not app.window.context_bar.geometry().intersects(board.united(box).adjusted(0, TIGHT, 0, -TIGHT))


def test_the_cards_that_fit_come_first(app):
    def fitting():
        return [card.kind.name for card in app.window.design.cards.fitting]

    app.key("Ctrl+2")
    assert fitting() == ["oscillator", "gun", "ships", "periodic"]
    app.open(HOOK)
    assert fitting()[0] == "complete"
    app.open(lifelab.load("block"))
    assert fitting() == ["weld", "parent", "cleanup"]
    app.open(lifelab.load("glider"))
    assert fitting() == ["route", "parent", "catalysts", "catalyst", "cleanup"]


def test_a_menu_item_for_the_board_works_from_the_catalogue_and_its_key_does_not(app):
    app.click((0, 0))
    app.key("Ctrl+4", "Ctrl+Z", "Space")
    assert app.window.docks.arrangement is Arrangement.CATALOGUE
    assert app.cells == {(0, 0)}
    app.menu("undo")
    assert app.window.docks.arrangement is Arrangement.PLAY
    assert app.cells == set()
