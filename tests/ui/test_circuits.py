import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import lifelab
from tests.ui.driver import SHIFT

GLIDER = lifelab.load("glider")


def put(app, cell, modifiers=SHIFT):
    app.hover(cell)
    assert app.tab.view.snap
    app.click(cell, modifiers)


def title(app):
    app.settle()
    return app.window.classifier.title.text()


def test_four_snarks_and_a_glider_become_an_oscillator(app):
    app.open(GLIDER, margin=70).take("snark")
    put(app, (25, 24))
    lanes = app.window.workspace.overlay.circuit.circuit.lanes
    # The first turns the glider to one side, and the others follow it round.
    side = 1 if lanes[-1].ship.move == (1, -1) else -1
    for along, across in (25, 25), (-12, 25), (-12, 0):
        cell = along + side * across, along - side * across
        app.hover(cell)
        before_click = app.window.desk.caption_bar.caption
        put(app, cell)
    app.key("Esc")
    result = app.window.classifier.report.result
    assert result.kind == "oscillator"
    assert f"closes a loop of period {result.period}" in before_click
    assert app.pattern.population == 5 + 4 * 52
    assert app.pattern.advance(result.period) == app.pattern
    assert title(app) == "Glider loop"
    assert f"every {result.period} generations" in app.window.classifier.summary.text()


def test_two_conduits_chain_and_are_classified_as_one(app):
    app.open(lifelab.load("r64"), margin=30).take("fx77")
    put(app, (12, 24), Qt.KeyboardModifier.NoModifier)
    assert title(app) == "Herschel conduit Rx141"
    app.key("Ctrl+Z")
    assert title(app) == "Herschel conduit R64"


def test_the_panel_gives_the_figures_of_a_component_in_no_library(app):
    semi_snark = lifelab.load("CC semi-Snark")
    app.open(semi_snark | lifelab.load("block").shift(semi_snark.bounds.right + 30, 0))
    assert title(app) == "Reflector"
    assert app.window.classifier.summary.text().startswith("Turns every second glider by 90°")
    assert dict(app.window.classifier.report.rows)["Whole after"] == "2 signals"


def test_a_conduit_placed_later_can_have_been_there_from_the_start(app):
    app.open(lifelab.load("r64"), margin=30).window.workspace.run.go_to(64)
    app.take("fx77")
    put(app, (12, 24), Qt.KeyboardModifier.NoModifier)
    late = app.pattern
    app.answer("As if it had been there from the start")
    assert app.pattern == late
    assert app.frame.generation == 64
    app.menu("reset")
    assert title(app) == "Herschel conduit Rx141"
    app.key("Ctrl+Z", "Ctrl+Z")
    app.menu("reset")
    assert title(app) == "Herschel conduit R64"


def test_a_ship_that_was_always_there_started_further_back(app):
    app.open(lifelab.load("blinker").shift(-30, 0), margin=40).window.workspace.run.go_to(41)
    app.take("glider")
    app.click((0, 0))
    late = app.pattern
    app.answer("As if it had been there from the start")
    app.menu("reset")
    assert app.pattern.advance(41) == late


def test_a_recipe_is_placed_rewound_and_run(app, in_dialog):
    app.open(lifelab.load("paperclip"), margin=40).press(app.window.classifier.make)
    strip = app.window.desk.recipe_strip
    assert strip.title.text() == "A paperclip takes 3 gliders"
    app.press(strip.place)
    placed = app.pattern
    in_dialog(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return))
    app.key("Ctrl+,")
    assert app.pattern == placed.rewind(40)
    assert app.window.classifier.summary.text() == "Makes a paperclip from 3 gliders."
    app.press(app.window.classifier.go)
    assert title(app) == "Paperclip"


def test_with_no_recipe_the_lab_searches(app):
    app.open(lifelab.load("sir robin")).key("Shift+Q")
    page = app.window.lab.pages["collisions"]
    page.form.fields["tries"].setText("500")
    app.answer("Search for one")
    assert page.status.text() == "None of 500 collisions made Sir Robin"


def test_a_key_steps_through_the_alternatives_and_ctrl_turns_snapping_off(app):
    app.open(GLIDER, margin=50).take("snark")
    app.hover((25, 24))
    first = app.tab.view.snap.port.outputs[0][0].move
    app.key("E")
    assert {first, app.tab.view.snap.port.outputs[0][0].move} == {(1, -1), (-1, 1)}
    app.click((25, 24), Qt.KeyboardModifier.ControlModifier)
    assert app.pattern.population == 5 + lifelab.load("snark").population


def test_an_eater_snaps_to_a_stream_and_a_reflector_that_is_too_slow_does_not(app):
    app.open(lifelab.load("gosper glider gun"), margin=40).take("snark")
    app.hover((52, 38))
    assert not app.tab.view.snap
    app.take("eater 1")
    put(app, (52, 40), Qt.KeyboardModifier.NoModifier)
    assert lifelab.classify(app.pattern.advance(300)).period == 30


@pytest.mark.parametrize("name", ["p8 bouncer", "eater 2"])
def test_a_glider_in_hand_snaps_to_an_input(app, name):
    stored = lifelab.load(name)
    board = stored.advance(400).inside(stored.bounds.grown(3)).rotate(90)
    app.open(lifelab.Pattern(board.cells.tolist()), margin=40).take("glider")
    app.hover(board.bounds.centre)
    port = app.window.workspace.overlay.circuit.inputs[0]
    x, y = map(round, port.input.middle(port.contact - 90))
    put(app, (x + 2, y), Qt.KeyboardModifier.NoModifier)
    assert app.window.classifier.report.result.reaction["role"] in ("reflector", "eater")


def test_lanes_lead_through_reflectors_and_show_meetings(app):
    app.open(lifelab.load("snark") | lifelab.recipe("block").pattern.rewind(80).shift(-90, 0)).key("K")
    circuit = app.window.workspace.overlay.circuit.circuit
    assert sorted(lane.last is None for lane in circuit.lanes) == [False, False, False, True]
    [meeting] = circuit.meetings
    block = app.pattern.advance(200).inside(lifelab.core.Rect(-130, -40, 80, 80)).bounds
    assert abs(meeting.x - block.x) + abs(meeting.y - block.y) < 8
    app.key("K")
    assert not app.window.workspace.overlay.circuit.circuit


def test_retiming_moves_only_the_selected_ships(app):
    others = lifelab.load("blinker").shift(6, 0) | GLIDER.shift(0, 20)
    app.open(GLIDER | others).select((-2, -2), (10, 5))
    app.key(*[","] * 5)
    assert app.pattern == GLIDER.rewind(5) | others
    app.key(".", "Ctrl+Z", "Ctrl+Z")
    assert app.pattern == GLIDER.rewind(4) | others
    app.key("Esc")
    app.select((5, -3), (12, 5))
    app.key(",")
    assert "no whole spaceship" in app.notices


def test_retiming_never_pushes_ships_into_each_other(app):
    app.open(lifelab.recipe("block").pattern).key("Ctrl+A", *["."] * 16)
    assert "would meet each other" in app.notices
    assert app.pattern.advance(100).population == 4


def test_the_caption_says_that_lanes_are_partial(app, monkeypatch):
    monkeypatch.setattr("lifelab.circuits.circuit.with_lanes.__defaults__", (10_000,))
    monkeypatch.setattr("lifelab.editor.view.circuits.FULL_TRACING_WORK", 50_000)
    app.open(lifelab.load("space rake")).key("K")
    bar = app.window.desk.caption_bar
    assert "Lanes are partial: they are traced for" in bar.caption
    app.key("K")
    assert "Lanes" not in bar.caption


def listed(app):
    app.settle()
    return [item.title for item in app.window.patterns.library.model.items]


def test_design_lists_parts_by_what_goes_in_and_comes_out(app):
    library = app.window.patterns.library
    app.open(GLIDER)
    assert not library.part_filters.isVisible()
    app.key("Ctrl+2")
    assert listed(app) == [part.name for part in lifelab.parts()]
    assert library.model.items[0].subtitle == "Glider → glider"
    for box, choice in (library.part_filters.takes, "B"), (library.part_filters.gives, "pi"):
        box.setFocus()
        for _ in range(box.findText(choice)):
            QTest.keyClick(box, Qt.Key.Key_Down)
    assert listed(app) == ["BF22P"]
    app.key("Ctrl+1")
    assert listed(app)[0] == "Glider"


def test_the_list_of_parts_that_fit_follows_the_selection(app):
    library = app.window.patterns.library
    gliders = GLIDER | GLIDER.rewind(30)
    app.open(gliders | lifelab.parse("o$obo$3o$2bo!").shift(20, 0)).key("Ctrl+2")
    app.press(library.part_filters.fits)
    assert listed(app) == []
    assert library.empty.text().startswith("Select a glider")
    app.select((-12, -12), (5, 5))
    assert set(listed(app)) == {"p5 bouncer", "p6 bouncer", "p15 bouncer"}
    assert library.remark.text() == "3 parts for 2 gliders, 30 apart"
    app.select((17, -3), (26, 7))
    assert "F117" in listed(app)
    assert "F166" not in listed(app)


def test_the_shadow_of_an_output_can_be_selected_as_a_signal(app):
    app.open(lifelab.load("r64"), margin=30).key("Ctrl+2", "K")
    app.press(app.window.patterns.library.part_filters.fits)
    [herschel] = app.window.workspace.overlay.circuit.circuit.outputs
    x, y = map(round, herschel.middle())
    app.select((x - 2, y - 2), (x + 2, y + 2))
    assert "F166" in listed(app)
