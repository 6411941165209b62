"""Running searches in the editor, without a window."""

import threading

import pytest

import lifelab
from lifelab.core import Rect
from lifelab.editor.search_run import Phase
from lifelab.searches.soups.census import census_of_soups
from lifelab.searches.soups.generator import Soups
from tests.support import soup


def finished(workspace, name, values, mode=None):
    run = workspace.searches.runs[name]
    run.start(values, mode)
    workspace.wait()
    return run


def test_a_search_runs_to_its_end_and_its_table_is_filtered(workspace):
    run = finished(workspace, "collisions", {})
    assert run.phase is Phase.ENDED
    assert run.status == "71 collisions"
    run.want("pond")
    workspace.wait()
    assert run.status == "71 collisions; 5 shown"
    assert len(run.table.rows) == 5


def test_pausing_and_cancelling_keep_the_results_and_the_search_goes_on_from_them(workspace):
    run, phases = workspace.searches.runs["soups"], []

    def stop_at_the_first_results():
        if run.table and run.table.rows and run.phase is Phase.RUNNING and not phases:
            for step in (run.toggle_pause, run.toggle_pause, run.toggle_pause, run.cancel):
                step()
                phases.append(run.phase)

    run.table_changed.connect(stop_at_the_first_results)
    finished(workspace, "soups", {"soups": 10**9, "seed": "editor"})
    assert phases == [Phase.PAUSED, Phase.RUNNING, Phase.PAUSED, Phase.STOPPING]
    assert run.phase is Phase.STOPPED
    assert run.status.startswith("Stopped. ")
    wanted = run.table.outcome.census.soups + 1
    finished(workspace, "soups", {"soups": wanted, "seed": "editor"})
    assert run.table.outcome.census == census_of_soups(Soups("editor"), range(wanted))


def test_a_task_takes_the_selection(workspace):
    workspace.open(lifelab.parse("2o8b3o$o!"))
    workspace.wait()
    workspace.tab.select(Rect(0, 0, 2, 2))
    assert finished(workspace, "complete", {}).table.outcome.pattern == lifelab.load("block")


def test_a_mode_that_needs_a_selection_says_so(workspace):
    (mode,) = [mode for mode in workspace.searches.runs["collisions"].kind.modes if mode.name == "sweep"]
    run = finished(workspace, "collisions", {}, mode)
    assert run.phase is Phase.READY
    assert run.status.startswith("Select the target first")


@pytest.mark.parametrize("values", [{"cells": 23}, {"cells": 0}])
def test_a_refusal_is_the_status(workspace, values):
    assert "cannot be listed" in finished(workspace, "still_lifes", values).status


def test_looking_further_gives_the_same_task_more_time(workspace):
    workspace.open(soup(40))
    workspace.wait()
    run = finished(workspace, "parent", {"generations": 5, "seconds": 1e-9})
    assert run.can_look_further
    workspace.open(lifelab.load("block"))
    run.look_further()
    workspace.wait()
    assert run.table.search.seconds == pytest.approx(1e-8)
    assert run.table.search.pattern == soup(40)


def test_a_search_shows_results_though_the_last_ones_table_was_still_being_made(workspace):
    run = finished(workspace, "collisions", {})
    is_making = threading.Event()
    may_finish = threading.Event()
    phases = []

    def slow_digest(_outcome):
        is_making.set()
        may_finish.wait()

    def stop_at_the_first_table():
        if run.table:
            phases.append(run.phase)
            run.cancel()

    run.digest = slow_digest
    run.want("pond")
    is_making.wait()
    run.table_changed.connect(stop_at_the_first_table)
    take_newest = run._take_newest
    run._take_newest = lambda: (take_newest(), may_finish.set())
    run.start({"make": "paperclip", "tries": 10**9})
    workspace.wait()
    assert phases[0] is Phase.RUNNING
