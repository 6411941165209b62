import lifelab
from tests.searches.signals import GLIDER

OBSTACLE = lifelab.parse("2o$2o!").shift(30, 30)


def search(app, words, name, **fields):
    app.palette(words)
    page = app.window.design.pages[name]
    for field, text in fields.items():
        app.type(page.form.fields[field], text)
    app.press(page.go)
    return page


def test_a_glider_is_routed_round_an_obstacle_to_a_pinned_target(app):
    board = GLIDER | OBSTACLE
    app.open(board, margin=130)
    app.take("glider")
    app.hover((121, 104))
    app.key("Shift+K")
    target = app.tab.view.target
    page = search(app, "route to the target", "route", generation="2500")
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


def test_a_gun_is_built_placed_and_labelled(app):
    page = search(app, "build a gun", "gun", period="997")
    app.hover((0, 0))
    app.click((0, 0))
    assert lifelab.classify(app.pattern).period == 997
    titles = " ".join(label.title for label in app.window.workspace.overlay.objects_in_view.labels)
    assert all(name in titles for name in page.run.table.outcome.parts if name != "Eater 1")
