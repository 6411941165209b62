"""Where does it break, in the window."""

import threading

from lifelab.editor.commands.check import GO_TO_JUST_BEFORE
from tests.circuits.breaking import component_named, objects_of, pattern_of, track


def test_a_break_is_offered_marked_and_gone_to(app):
    route = track(["Snark"], flight=200)
    block = next(cells for cells in objects_of(component_named("Snark")) if len(cells) == 4 and cells[0][1] > 5)
    panel = app.window.classifier
    app.open(route.board)
    assert not panel.check.isVisible()
    app.key("Shift+B")
    assert "Works" in app.notices

    overlay = app.open(route.board - pattern_of(block)).window.workspace.overlay
    app.press(panel.check)
    assert "the Snark lacks a block" in app.notices
    assert overlay.fault == pattern_of(block).bounds

    app.answer(GO_TO_JUST_BEFORE)
    assert 180 < app.frame.generation < 220
    assert overlay.fault

    app.click((-20, 20))
    assert overlay.fault is None
    assert "Snark" not in app.notices


def test_a_break_that_has_been_watched_is_still_found(workspace):
    route = track(["Snark"], flight=200)
    workspace.open(route.board | route.signal.rewind(30))
    workspace.run.go_to(2000)
    workspace.wait()
    workspace.check.start()
    workspace.wait()
    assert "30 generations apart" in workspace.notices.texts[0]


def test_a_cancelled_check_says_nothing(workspace, monkeypatch):
    is_running = threading.Event()

    def endless(_pattern, progress):
        is_running.set()
        while True:
            progress.sleep(0.01)

    monkeypatch.setattr("lifelab.editor.commands.check.check_with_own_parts", endless)
    workspace.notices.job_started.connect(lambda _text, job: is_running.wait() and job.cancel())
    workspace.open(track(["Snark"]).board)
    workspace.check.start()
    workspace.wait()
    assert workspace.notices.texts == []
