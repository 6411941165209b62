"""Hasslers from a pattern: the known ones are found, and what is listed is true."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import lifelab
from lifelab.core import HALF_TURN, IDENTITY, Progress, Rect, Symmetry
from lifelab.searches.hasslers.symmetries import symmetry_for
from lifelab.searches.hasslers.task import Hasslers
from tests.support import cells_of, records, run

P36 = "7b3o$8bo$bo$3o!"
P31 = "b2obo2bob2o$o2bo4bo2bo$bobo4bobo$2bo6bo6$2bo6bo$bobo4bobo$o2bo4bo2bo$b2obo2bob2o!"
P58 = "8b3o$7bo3bo$7b2ob2o16$2ob2o$o3bo$b3o!"
# Two of its eaters are first touched at the cell between them, which neither alone would notice.
P32 = "2o$2obo$4bo$bo$2bob2o$4b2o4$9bo$9bo$9bobobo$11b2ob2o$9bobobo$9bo$9bo4$4b2o$2bob2o$bo$4bo$2obo$2o!"
# One of its blocks vanishes, and is made again only if another is touched meanwhile.
P16 = "3b2o$3b2o$2bobo7b2o$2b2o8bob2o$13b3o7$3o$2obo8b2o$2b2o7bobo$11b2o$11b2o!"
# With blocks, it has period 11 under B2n3/S23-q.
BAR = "3o$3o$3o$3o!"
QUEEN_BEE = "3bo$2bobo$bo3bo$2b3o$2o3b2o!"
# Written by the search of `test_a_checkpoint_of_the_first_version_is_resumed` after its second shard.
SAMPLE = Path(__file__).parents[1] / "data" / "hasslers-1.json"


def first_run(search):
    """Gives the plan, and the state after each of its shards."""
    plan = search.plan(Progress())
    states = [plan.start()]
    for shard in plan.shards(states[0]):
        states.append(plan.fold(states[-1], shard, plan.work(shard, Progress())))
        if plan.is_finished(states[-1]):
            break
    return plan, states


@pytest.mark.parametrize(("rle", "name", "period", "cells"), [(P36, "22P36", 36, 22), (P31, "48P31", 31, 48)])
def test_a_known_hassler_is_found_in_place(rle, name, period, cells):
    start = lifelab.parse(rle).rotate(90).shift(-700, 45)
    [found] = lifelab.hasslers(start, ["block", "eater 1"], 1)
    assert found.period == period
    assert found.name == name
    assert found.apgcode == lifelab.classify(found.pattern).apgcode
    assert found.known == "library"
    assert not found.is_new
    assert found.cells == cells
    assert found.record_cells == cells
    assert cells_of(start) < cells_of(found.pattern)
    assert found.pattern.advance(period).alive == found.pattern.alive


def test_three_catalysts_are_found_by_the_pruned_search():
    answer = lifelab.hasslers(lifelab.parse(P58), ["block", "eater 1"], 3, first=12, generations=52)
    assert answer.solutions[0].name == "p58 pi-heptomino hassler"
    assert sorted(answer.solutions[0].catalysts) == ["Block", "Eater 1", "Eater 1"]


def test_a_catalyst_may_be_touched_only_together_with_its_mirror_image():
    answer = lifelab.hasslers(lifelab.parse(P32), "eater 1", 2, first=24, generations=24)
    assert 32 in [each.period for each in answer]


def test_the_search_turns_lenient_only_while_it_has_no_oscillator():
    def lenient_shards(search):
        plan, states = first_run(search)
        assert states[-1].oscillators
        return [shard for shard in plan.shards(states[0])[: states[-1].shards] if shard.stage.pruning.is_lenient]

    assert lenient_shards(Hasslers(lifelab.parse(P16), ("block",), 3, generations=12))
    assert not lenient_shards(Hasslers(lifelab.parse(P36), ("eater 1",), 3, generations=12))


def test_variants_share_a_row_and_have_no_spare_catalyst():
    answer = lifelab.hasslers(lifelab.parse(QUEEN_BEE), "block", 3, "none", generations=30)
    [row] = [row for row in answer.rows() if row.title.startswith("Period 30")]
    assert "2 variants" in row.subtitle
    assert {each.name for each in answer if each.period == 30} == {"Cis-queen bee shuttle", "Trans-queen bee shuttle"}


def test_near_misses_come_back_once_and_are_listed_apart():
    start = lifelab.parse(QUEEN_BEE)
    answer = lifelab.hasslers(start, "block", 1, "none", generations=30)
    assert answer.status == "none"
    assert "1 near miss" in answer.summary
    [miss] = answer.near_misses
    assert cells_of(start) < cells_of(miss.pattern.advance(miss.generation))
    assert miss.pattern.advance(miss.generation).population == miss.population + miss.debris
    assert [row.title for row in answer.rows()] == ["Near miss: back once, at 30"]


def test_the_row_of_a_near_miss_gives_way_to_the_first_oscillator():
    answers = list(Hasslers(lifelab.parse(QUEEN_BEE), ("block",), 2, "none", generations=30).run(Progress()))
    early = next(answer for answer in answers if answer.near_misses)
    assert not early.solutions
    assert early.rows()[0].key not in answers[-1].groups


def test_a_chosen_symmetry_copies_the_pattern_about_a_centre():
    answer = lifelab.hasslers(lifelab.parse("bo$3o!").shift(0, 2), "eater 1", 1, "C2", centre="4.5,1.5")
    assert answer.solutions[0].name == "22P36"
    assert "copies the pattern" in answer.summary


def test_a_chosen_symmetry_lies_about_the_pattern_if_it_has_it_and_else_about_the_selection():
    selection = Rect(-5, -5, 30, 30)
    half_turn = (IDENTITY, HALF_TURN)
    assert symmetry_for(lifelab.parse(P31), "half-turn", "", selection) == Symmetry(half_turn, 11, 12)
    assert symmetry_for(lifelab.parse("bo$3o!"), "half-turn", "", selection) == Symmetry(half_turn, 19, 19)


def test_catalysts_keep_off_marked_dead_cells_and_so_do_their_copies():
    start = lifelab.parse(P36)
    [found] = lifelab.hasslers(start, "eater 1", 1)
    lowest = max(cells_of(found.pattern), key=lambda cell: cell[1])
    assert lifelab.hasslers(start.mark([lowest], 4), "eater 1", 1).status == "none"


@pytest.mark.parametrize(("rule", "rle"), [("B3/S238", P36), ("B2n3/S23-q", BAR)])
def test_other_rules(rule, rle):
    answer = lifelab.hasslers(lifelab.parse(rle), ["block", "eater 1"], 1, generations=30, rule=rule)
    assert answer.solutions
    for each in answer:
        assert str(each.pattern.rule) == rule
        assert lifelab.classify(each.pattern).period == each.period


def test_the_command(tmp_path):
    lifelab.parse(P36).save(path := tmp_path / "pair.rle")
    [found] = records(run("hasslers", path, "--use", "block", "eater 1", "--count", 1, "--catalogue", "--json"))
    assert found.keys() >= {"period", "population", "apgcode", "rle", "is_new"}
    assert found["period"] == 36
    assert "by a search for hasslers" in run("catalogue", "show", 1).stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"count": 7}, "from 1 to 6"),
        ({"symmetry": "spiral"}, "unknown symmetry"),
        ({"symmetry": "C2", "centre": "1,0.3"}, "whole or half cells"),
        ({"symmetry": "C4", "centre": "1,0.5"}, "middle or the corner"),
        ({"symmetry": "C2", "centre": "90,0"}, "past the limit of 56"),
        ({"rule": "B3/S23:T30,30"}, "open plane"),
        ({"rule": "B3/S4"}, "none of block, eater 1, boat, tub is a still life"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(lifelab.PatternError, match=cause):
        lifelab.hasslers(lifelab.parse(P36), **options)


def test_a_checkpoint_of_the_first_version_is_resumed():
    search = Hasslers(lifelab.parse(QUEEN_BEE), ("block",), 2, "none", generations=30)
    plan, states = first_run(search)
    plan.checkpoint.path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLE, plan.checkpoint.path)
    assert states[2].oscillators
    assert plan.resume() == states[2]
    assert replace(search, symmetry="own").plan(Progress()).resume() == plan.start()
