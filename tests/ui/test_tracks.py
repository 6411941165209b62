import pytest

import lifelab
from tests.searches.signals import GLIDER

OBSTACLE = lifelab.parse("2o$2o!").shift(30, 30)


def search(app, words, name, typed=""):
    app.palette(words)
    app.write(typed)
    app.key("Return")
    return app.window.design.pages[name]


def test_a_glider_is_routed_round_an_obstacle_to_a_pinned_target(app):
    board = GLIDER | OBSTACLE
    app.open(board, margin=130)
    app.take("glider")
    app.hover((121, 104))
    app.key("Shift+K")
    target = app.tab.view.target
    app.answer("Route a signal")
    page = app.window.design.pages["route"]
    app.type(page.form.fields["generation"], "2500")
    app.press(page.go)
    assert "generation 2,500" in page.status.text()
    assert app.pattern == board
    app.press(page.accept)
    assert not target.alive - app.pattern.advance(2500).alive
    assert not OBSTACLE.alive - app.pattern.advance(2500).alive
    app.key("Ctrl+Z")
    assert app.pattern == board


def test_a_route_without_a_target_says_how_to_pin_one(app):
    page = search(app.open(GLIDER), "route to the target", "route")
    assert "pin it" in page.status.text()


def test_a_gun_is_built_labelled_broken_by_a_click_and_the_break_found(app):
    page = search(app, "build a gun", "gun", "997")
    app.hover((0, 0))
    app.click((0, 0))
    assert lifelab.classify(app.pattern).period == 997
    titles = " ".join(label.title for label in app.window.workspace.overlay.objects_in_view.labels)
    assert all(name in titles for name in page.run.table.outcome.parts if name != "Eater 1")
    board = app.pattern
    eater = next(each for each in board.objects() if lifelab.classify(each).name == "Eater 1")
    app.click(tuple(eater.cells[3].tolist()))
    assert app.pattern.population == board.population - 1
    app.key("Shift+B")
    assert app.window.workspace.overlay.fault.overlap(eater.bounds)


def test_a_click_on_its_row_puts_a_built_pattern_back_in_hand(app):
    page = search(app, "build an oscillator", "oscillator", "3")
    app.hover((0, 0))
    app.key("Esc")
    assert not app.frame.ghost
    app.choose_row(page.table, page.table.chosen.title)
    assert app.frame.ghost


@pytest.mark.parametrize("is_selected", [True, False])
def test_the_input_of_a_part_is_pinned(app, is_selected):
    snark = lifelab.load("snark")
    scaffold = snark - next(each for each in snark.objects() if each.population == 5)
    app.open(scaffold).hover(tuple(scaffold.cells[0].tolist()))
    if is_selected:
        app.key("Ctrl+A")
    app.key("Shift+K")
    assert lifelab.classify(scaffold | app.tab.view.target).name == "Snark"


def test_a_still_life_that_takes_no_signal_is_no_target(app):
    app.open(OBSTACLE).hover((30, 30))
    app.key("Shift+K")
    assert "no still eater or part" in app.notices
