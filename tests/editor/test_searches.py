"""Running searches in the editor, without a window."""

import shutil
import threading
from contextlib import closing
from pathlib import Path

import pytest

import lifelab
from lifelab.core import Progress, Rect
from lifelab.editor.search_run import Phase, SearchRun
from lifelab.editor.workspace import Workspace
from lifelab.searches.catalysts.task import Catalysts
from lifelab.searches.registry import all_searches
from lifelab.searches.soups.census import census_of_soups
from lifelab.searches.soups.generator import Soups
from tests.support import soup


def finished(workspace, name, values, mode=None):
    run = workspace.searches.run_of(name)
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
    run, phases = workspace.searches.run_of("soups"), []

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
    (mode,) = [mode for mode in workspace.searches.run_of("collisions").kind.modes if mode.name == "sweep"]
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


LONG_SEARCHES = {
    "soups": ({"soups": 10**9, "seed": "again"}, "Soups: 1,000,000,000 soups, seed again"),
    "sample": ({"gliders": 4, "count": 50_000}, "Collisions: 4 gliders"),
    "sweep": ({"target": lifelab.load("gosper glider gun").shift(5, 7)}, "Collisions: a glider and Gosper glider gun"),
    "recipe": ({"make": "paperclip", "tries": 10**9}, "Collisions: making paperclip"),
    "still_lifes": ({"cells": 20}, "Still lifes: 20 cells"),
    "catalysts": ({"count": 3, "use": ("block", lifelab.load("tub"))}, "Find catalysts: 7 cells, at most 3"),
    "hasslers": ({"count": 4, "use": ("block",)}, "Find a hassler: 7 cells, at most 4"),
    "hunt": ({"objects": "herschel", "use": ("block",)}, "Hassler hunt: B3/S23, herschel"),
    "ships": ({"speed": "3c/7", "width": 9}, "Find a spaceship: 3c/7, width 9"),
}


def stop_once_it_has_moved(workspace, run):
    """Gives the entries that were listed just before."""
    listed = []

    def stop():
        if run.is_under_way and run.fraction is not None:
            listed.extend(workspace.searches.listed)
            run.cancel()

    run.table_changed.connect(stop)
    workspace.wait()
    return listed


@pytest.mark.parametrize("case", LONG_SEARCHES)
def test_every_search_with_a_checkpoint_is_listed_and_goes_on_after_a_restart(workspace, case):
    values, title = LONG_SEARCHES[case]
    name = "collisions" if title.startswith("Collisions") else case
    workspace.open(lifelab.Pattern(lifelab.load("herschel").cells) | lifelab.load("block").shift(12, 12))
    workspace.wait()
    workspace.tab.select(Rect(-1, -1, 6, 6))
    run = workspace.searches.run_of(name)
    run.start(values | {"workers": 1})
    [running] = stop_once_it_has_moved(workspace, run)
    assert running.title == title
    assert running.state.startswith("Running")

    with closing(Workspace()) as later:
        later.searches.look_for_stopped()
        later.wait()
        [stopped] = later.searches.listed
        assert stopped.title == title
        assert stopped.state.startswith("Stopped")
        search = stopped.stopped.load()
        assert search.plan(Progress()).checkpoint.path == run.checkpoint
        later.searches.run_wanted.connect(SearchRun.cancel)
        later.searches.take_up(stopped)
        later.wait()
        assert later.searches.run_of(name).search == search
        assert (later.tab.pattern == workspace.tab.pattern) is (name in ("catalysts", "hasslers"))


def test_a_search_that_ends_or_is_forgotten_leaves_the_list_and_no_file(workspace, home):
    finished(workspace, "still_lifes", {"cells": 8})
    run = workspace.searches.run_of("still_lifes")
    run.start({"cells": 20, "workers": 1})
    stop_once_it_has_moved(workspace, run)
    [stopped] = workspace.searches.listed
    workspace.searches.forget(stopped)
    workspace.notices.answer(workspace.notices.shown[-1], "Forget it")
    workspace.wait()
    assert workspace.searches.listed == []
    assert list(home.glob("search*/*")) == []


def test_closing_a_tab_stops_its_task_which_can_then_go_on(workspace):
    tab = workspace.tab
    run = workspace.searches.run_of("ships")
    run.table_changed.connect(lambda: run.fraction is not None and workspace.close_tab(tab))
    run.start({"speed": "3c/7", "width": 9, "workers": 1})
    workspace.wait()
    assert [each.state[:7] for each in workspace.searches.listed] == ["Stopped"]


def test_a_bookmark_of_version_1_sets_its_search_up(home):
    (home / "search-bookmarks").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "data/bookmark-1.json", home / "search-bookmarks")
    [stopped] = Catalysts.stopped()
    search = stopped.load()
    assert search.pattern == lifelab.load("herschel")
    assert search.use == ("block", lifelab.load("tub"))
    assert search.count == 3


@pytest.mark.parametrize("kind", all_searches())
def test_every_search_has_a_sentence_and_a_picture_for_its_card(kind):
    assert kind.blurb.endswith(".")
    assert {"o", "+"} & set("".join(kind.picture))
    assert set("".join(kind.picture)) <= set("o+.")
