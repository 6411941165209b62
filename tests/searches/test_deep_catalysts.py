"""The search for catalysts with pruning, with a goal, and with welds; and what it says that a result does."""

import numpy as np
import pytest

import lifelab
from lifelab.core import LIFE, Progress, parse_rule
from lifelab.core.cells.board import ENVELOPE
from lifelab.searches.catalysts import stages
from lifelab.searches.catalysts.shapes import shapes_of
from lifelab.searches.catalysts.trials.boards import board_of_cells
from lifelab.searches.catalysts.trials.boards import cells_of as cells_of_board
from lifelab.searches.catalysts.trials.learning import habits_of
from lifelab.searches.catalysts.trials.searching import Stepper
from tests.searches.parts import part_and_signal
from tests.searches.test_catalysts import FX77_LESS_AN_EATER
from tests.support import cells_of, soup

HERSCHEL = lifelab.load("herschel")
GLIDER = lifelab.load("glider")


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S125", "B2n3/S23-q", "B2/S34H"])
def test_the_window_steps_as_the_engine_does(rule):
    start = soup(20, rule=rule)
    start = start.shift(20 - start.bounds.x, 23 - start.bounds.y)
    boards = Stepper(parse_rule(rule)).run(board_of_cells(start.cells), 12)
    assert set(map(tuple, cells_of_board(boards[-1]).tolist())) == cells_of(start.advance(12))


def test_it_is_learned_that_some_cells_of_an_eater_never_change_and_that_a_block_may_vanish():
    eater = lifelab.parse("2o$obo$2bo$2b2o!")
    shapes = shapes_of([eater, lifelab.load("block")], LIFE)
    habits = habits_of([shape.mask for shape in shapes], LIFE, 0.95, Progress())
    assert 0 < np.sum(habits[0].fixed & shapes[0].mask) < eater.population
    assert not habits[-1].fixed.any()
    assert {int(np.sum(each.contacts)) for each in habits[:8]} == {int(np.sum(habits[0].contacts))}


def test_pruning_keeps_most_of_the_sets_that_work(monkeypatch):
    def working():
        solutions = lifelab.catalysts(HERSCHEL, ["block", "eater 1"], 2, 30).solutions
        return {each.rle for each in solutions}, {each.rle for each in solutions if each.works}

    every_set, all_that_work = working()
    monkeypatch.setattr(stages, "_ALWAYS_COMPLETE_SIZE", 0)
    monkeypatch.setattr(stages, "_MAX_SETS_TRIED_IN_FULL", 0)
    pruned_sets, pruned_that_work = working()
    assert pruned_sets < every_set
    assert len(pruned_that_work) >= 0.8 * len(all_that_work)


def test_a_small_task_is_not_pruned():
    assert [stage.method for stage in stages.stages_for(3, 1800, None)] == [stages.Method.EVERY_SET] * 3
    assert stages.stages_for(3, 8000, None)[-1].method is stages.Method.PRUNED


def test_six_catalysts_eat_six_gliders():
    gliders = lifelab.Pattern()
    for index in range(6):
        gliders |= GLIDER.shift(9 * index, -9 * index)
    eater = lifelab.catalysts(GLIDER, "eater 1", generations=12, want="nothing").pattern - GLIDER
    room = [(x + 9 * index, y - 9 * index) for index in range(6) for x, y in cells_of(eater)]
    answer = lifelab.catalysts(gliders.mark(room, 2), "eater 1", 6, 12, want="nothing")
    [found] = answer.solutions
    assert found.title == "Eats the 6 gliders"
    assert found.census == {"xs7_178c": 6}


def test_a_conduit_is_named_and_comes_first():
    answer = lifelab.catalysts(lifelab.parse(FX77_LESS_AN_EATER), "eater 1")
    first = answer.solutions[0]
    repeat_time = lifelab.classify(first.pattern).reaction["repeat_time"]
    assert first.title == f"Conduit Fx77, repeat time {repeat_time}"
    works = [each.works for each in answer.solutions]
    assert works == sorted(works, reverse=True)
    assert not works[-1]
    assert answer.rows("signal")[0].key is first
    assert all(row.key.gives_signal for row in answer.rows("signal"))


@pytest.mark.parametrize(
    ("name", "want"),
    [
        pytest.param("Lx86", "signal", id="its output's glider tidies up"),
        pytest.param("L156", "anything", id="its output is outside the window"),
    ],
)
def test_a_conduit_is_named_although_it_is_hard_to_tell(name, want):
    conduit, herschel = part_and_signal(name)
    eater = conduit.inside(conduit.find(lifelab.load("eater 1"))[0].bounds)
    board = ((conduit - eater) | herschel).mark(eater.cells, ENVELOPE)
    [found] = lifelab.catalysts(board, "eater 1", generations=150, want=want).solutions
    assert found.title.startswith(f"Conduit {name}, repeat time")


@pytest.mark.parametrize("is_ghost", [False, True])
def test_a_marked_output_is_the_goal(is_ghost):
    part = lifelab.parse(FX77_LESS_AN_EATER)
    whole = lifelab.catalysts(part, "eater 1", want="signal").pattern
    [match] = whole.advance(77).find(HERSCHEL)
    output = whole.advance(77).inside(match.bounds)
    assert output.population == HERSCHEL.population
    if is_ghost:
        rows = [cell[1] for cell in cells_of(output)]
        ghost = cells_of(output) - {(match.bounds.right - 1, max(rows) - 1)}
        marked = part | lifelab.Pattern(ghost)
    else:
        marked = part.mark(output.cells, 4)
    answer = lifelab.catalysts(marked, "eater 1")
    assert "each gives the marked Herschel" in answer.summary
    assert answer.solutions[0].title.startswith("Conduit Fx77")
    assert all(cells_of(output) <= cells_of(each.advance(77)) for each in answer.patterns)
    elsewhere = lifelab.catalysts(part.mark(output.shift(1, 0).cells, 4), "eater 1")
    assert elsewhere.status == "none"


def test_a_glider_that_is_marked_far_away_is_wanted_on_its_lane():
    working = lifelab.catalysts(HERSCHEL, "block", want="glider").pattern
    first_glider = max(working.advance(600).objects(), key=lambda each: abs(each.bounds.y))
    answer = lifelab.catalysts(HERSCHEL.mark(first_glider.cells, 4), "block")
    assert working.alive in [each.alive for each in answer.patterns]
    assert "each gives the marked glider" in answer.summary


def test_an_output_that_is_marked_out_of_reach_is_said_to_be_no_goal():
    answer = lifelab.catalysts(HERSCHEL.mark(HERSCHEL.shift(90, 0).cells, 4), "block")
    assert len(answer.solutions) == 21
    assert "is no goal" in answer.summary


def test_eaters_that_clash_are_welded():
    pair = GLIDER | GLIDER.rotate(180).shift(16, 16)
    welded = [each for each in lifelab.catalysts(pair, "eater 1", 2, 8, want="nothing").solutions if each.is_welded]
    assert welded
    for each in welded:
        assert each.population != pair.population + 14
        assert each.title == "Eats the 2 gliders"
        assert each.subtitle.startswith("Eater 1 + Eater 1, welded")
        assert each.pattern.advance(100).alive == (each.pattern - pair).alive
