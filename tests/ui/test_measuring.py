import lifelab

GLIDER = lifelab.load("glider")


def test_the_signal_in_hand_is_pinned_where_it_shows_and_is_not_placed(app):
    block = lifelab.load("block")
    app.open(block, margin=40).window.workspace.run.go_to(7)
    app.take("glider")
    app.hover((20, 10))
    shown = app.frame.ghost.area
    empty = app.colour_at(shown.centre)
    app.key("Shift+K")
    target = app.tab.view.target
    assert target.bounds == shown
    assert target.generation == 7
    assert app.pattern == block
    assert not app.tab.view.ghost
    assert app.colour_at(tuple(target.cells[0].tolist())) != empty
    app.answer("Unpin")
    assert app.tab.view.target is None


def test_a_signal_on_the_board_is_pinned_by_pointing_or_selecting(app):
    herschel = lifelab.parse("o$obo$3o$2bo!").shift(30, 0)
    app.open(GLIDER | herschel).key("Shift+K")
    assert "2 signals" in app.notices
    app.hover(GLIDER.bounds.centre)
    app.key("Shift+K")
    assert app.tab.view.target == GLIDER
    app.select((27, -3), (36, 7))
    app.key("Shift+K")
    assert app.tab.view.target == herschel
