"""Hasslers and the hunt in the real window."""

import lifelab
from tests.support import records, run


def test_a_pair_drawn_with_a_half_turn_becomes_a_catalogued_oscillator(app):
    app.select((-10, -10), (9, 9))
    app.palette("half turn")
    app.key("Esc", "F2")
    for cell in (-4, 0), (-5, 1), (-4, 1), (-3, 1):
        app.click(cell)
    pair = app.pattern
    assert pair.population == 8

    app.key("Ctrl+2")
    app.palette("find a hassler")
    page = app.window.design.pages["hasslers"]
    app.type(page.form.fields["use"], "eater 1")
    app.type(page.form.fields["count"], "1")
    app.press(page.go)
    assert page.table.chosen.title == "Period 36: 22P36"
    assert page.table.chosen.subtitle == "22 cells (record 22) · In the library"
    assert "The smallest known oscillator of period 36 has 22 cells" in page.standing.text()

    app.press(page.accept)
    assert lifelab.classify(app.pattern).period == 36
    app.press(page.keep)
    [entry] = records(run("catalogue", "list", "--json"))
    assert entry["period"] == 36
    assert "by a search for hasslers" in run("catalogue", "show", entry["id"]).stdout
    app.hover((0, 0))
    app.key("Ctrl+Z")
    assert app.pattern == pair


def test_a_hunt_shows_its_finds_by_period(app):
    app.key("Ctrl+3")
    app.press(app.window.search_list.cards["hunt"])
    page = app.window.lab.pages["hunt"]
    for name, text in {"objects": "3o$bo!", "symmetries": "half-turn", "use": "eater 1", "count": "1"}.items():
        app.type(page.form.fields[name], text)
    app.press(page.go)
    periods = [row.record["period"] for row in page.table.rows]
    assert periods == sorted(periods)
    app.type(page.filter, "36")
    assert [row.title for row in page.table.rows] == ["Period 36: 22P36"]
