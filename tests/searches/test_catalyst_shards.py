"""The search for catalysts as shards: its checkpoint, its limits and its Cancel."""

import pickle
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import lifelab
from lifelab.core import Cancelled, Progress, QuadTree
from lifelab.searches.catalysts import plan as plan_module
from lifelab.searches.catalysts.stages import Method, Stage
from lifelab.searches.catalysts.task import Catalysts
from lifelab.searches.catalysts.work import CatalystShard

HERSCHEL = lifelab.load("herschel")
SEARCH = Catalysts(HERSCHEL, ("block", "eater 1"), count=2, generations=16, workers=1)
# Written by SEARCH after its third shard.
SAMPLE = Path(__file__).parents[1] / "data" / "catalysts-2.json"
SHARDS_IN_SAMPLE = 3


def described(answer):
    return [(each.title, each.subtitle, each.record) for each in answer.solutions]


def checkpoint_path(search):
    return search.plan(Progress()).checkpoint.path


@pytest.fixture
def searched(monkeypatch):
    """The shards that have been folded. A search's clock goes on by a second with each, and only then."""
    shards = []
    fold = plan_module.CatalystPlan.fold

    def noting_fold(plan, state, shard, part):
        shards.append(shard)
        return fold(plan, state, shard, part)

    monkeypatch.setattr(plan_module.CatalystPlan, "fold", noting_fold)
    monkeypatch.setattr("lifelab.searches.runner.perf_counter", lambda: float(len(shards)))
    return shards


@pytest.mark.parametrize("grid", ["", ":P16,16"])
def test_look_further_goes_on_from_the_checkpoint(searched, grid):
    search = replace(SEARCH, pattern=HERSCHEL.with_rule("B3/S23" + grid), seconds=10_000)
    if grid:
        search = replace(search, count=1)
    whole = search.run_to_end()
    all_shards = searched[:]
    searched.clear()

    first = search.with_time_limit(len(all_shards) - 1.5).run_to_end()
    assert searched == all_shards[:-1]
    assert search.is_cut_short(first)
    assert first.status == "found"
    assert f"in the {len(searched) / len(all_shards):.0%} of the search that there was time for" in first.summary

    further = search.run_to_end()
    assert searched == all_shards
    assert not search.is_cut_short(further)
    assert further.summary == whole.summary
    assert described(further) == described(whole)


def test_a_search_that_runs_out_of_time_with_nothing_is_unknown(searched):
    answer = replace(SEARCH, want="comeback", generations=8, seconds=0.5).run_to_end()
    assert answer.status == "unknown"
    assert answer.is_cut_short
    assert answer.summary.startswith("Nothing found in 0.5 seconds, in the ")


def test_a_checkpoint_of_the_second_version_is_resumed(searched):
    whole = SEARCH.run_to_end()
    all_shards = searched[:]
    searched.clear()
    path = checkpoint_path(SEARCH)
    assert path.name == "catalysts-2ae10222ab29935c.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLE, path)
    assert described(SEARCH.run_to_end()) == described(whole)
    assert searched == all_shards[SHARDS_IN_SAMPLE:]


def test_a_checkpoint_of_the_first_version_is_passed_over():
    """Its shards were others, and its finds do not say what they do."""
    earlier = checkpoint_path(SEARCH).with_name("catalysts-ad8fd197243a2e96.json")
    earlier.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLE.with_name("catalysts-1.json"), earlier)
    assert SEARCH.plan(Progress()).resume().shards == 0


def test_a_checkpoint_belongs_to_all_that_the_answer_depends_on():
    changes = [
        {},
        {"pattern": HERSCHEL.rotate(90)},
        {"pattern": HERSCHEL.with_rule("B38/S23")},
        {"pattern": HERSCHEL.with_rule("B3/S23:T40,40")},
        {"pattern": lifelab.parse("x = 9, y = 4, rule = LifeHistory\nA$3A$A.A$2.A5.F!")},
        {"pattern": lifelab.parse("x = 9, y = 4, rule = LifeHistory\nA$3A$A.A$2.A5.D!")},
        {"surroundings": QuadTree.from_cells([(8, 8)])},
        {"use": ("eater 1", "block")},
        {"count": 3},
        {"generations": 17},
        {"want": "glider"},
    ]
    assert len({checkpoint_path(replace(SEARCH, **change)) for change in changes}) == len(changes)
    assert checkpoint_path(replace(SEARCH, workers=2, seconds=1)) == checkpoint_path(SEARCH)


def test_marks_count_although_a_search_of_the_same_cells_is_under_way():
    plain = Catalysts(lifelab.parse("bo$2bo$3o!"), ("eater 1",), generations=12)
    painted = replace(plain, pattern=lifelab.parse("x = 7, y = 7, rule = LifeHistory\n.A$2.A$3A4$6.B!"))
    with closing(plain.run(Progress())) as answers:
        assert any(answer.solutions for answer in answers)
        assert painted.run_to_end().status == "none"


def test_a_shard_gives_the_same_whatever_was_searched_before():
    plan = SEARCH.plan(Progress())
    work, shards = pickle.loads(pickle.dumps((plan.work, plan.shards(plan.start()))))
    forwards = [work(shard, Progress()) for shard in shards]
    backwards = [work(shard, Progress()) for shard in reversed(shards)]
    assert any(part.finds for part in forwards[1:])
    assert forwards == backwards[::-1]


def test_cancel_acts_within_a_shard():
    class CancelledSoon(Progress):
        checks = 0

        def check(self):
            self.checks += 1
            if self.checks == 3:
                raise Cancelled

    plan = Catalysts(HERSCHEL, count=3).plan(Progress())
    quick = CatalystShard(Stage(1, Method.EVERY_SET), 0, 16)
    expected = plan.work(quick, Progress())
    # This shard would take an hour.
    with pytest.raises(Cancelled):
        plan.work(CatalystShard(Stage(3, Method.EVERY_SET)), CancelledSoon())
    assert plan.work(quick, Progress()) == expected


def test_the_search_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr(plan_module, "MAX_RESULTS", 5)
    answer = SEARCH.run_to_end()
    assert len(answer.solutions) == 5
    assert "stopped at its limit" in answer.summary
    assert not answer.is_cut_short


def test_an_answer_stays_as_it_was_while_the_search_goes_on():
    answers = list(SEARCH.run(Progress()))
    early = next(answer for answer in answers if answer.solutions)
    assert early.summary.startswith(f"{len(list(early.solutions))} placements")
    assert early.summary.endswith("so far")
    assert set(early.solutions) < set(answers[-1].solutions)


def test_a_checkpoint_that_cannot_be_written_is_a_warning(searched, home):
    home.mkdir(exist_ok=True)
    (home / "searches").touch()
    answer = SEARCH.with_time_limit(1.5).run_to_end()
    assert answer.solutions
    assert "progress is not being kept" in answer.warning
