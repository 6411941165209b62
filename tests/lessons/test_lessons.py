import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.neighbours import CellChange, cell_changes
from lifelab.core import Progress, Rect
from lifelab.lessons.checks import CHOICES, PupilAnswer, check
from lifelab.lessons.course import LessonStep, read_course, teachers_folder
from lifelab.lessons.lesson_progress import LessonProgress
from tests.support import cells_of, soup


def verdict(step, board=None, **more):
    board = step.pattern() if board is None else board
    return check(step, PupilAnswer(board, board, **more), Progress())


def right_choices(lesson):
    steps = [step for step in read_course()[0][lesson].steps if step.task in CHOICES]
    return [[choice for choice in CHOICES[step.task] if verdict(step, choice=choice).is_right] for step in steps]


def test_the_quizzes_cover_every_rule_and_every_fate():
    lonely, survives, crowded, born, _ = CHOICES["cell"]
    dies, settles, lasts, glider = CHOICES["sort"]
    assert read_course()[1] == []
    assert right_choices(0) == [[lonely], [crowded], [born], [survives]]
    assert right_choices(4) == [[dies], [lasts], [glider], [settles], [lasts], [glider], [dies], [lasts]]


@given(st.sampled_from(["", ":T7,6", ":P7,6", ":K7*,6", ":T7+2,6", ":T0,6"]), st.integers(0, 999))
def test_the_fates_shown_are_what_then_happens(grid, seed):
    board, area = soup(7, 6, seed, rule=f"B3/S23{grid}"), Rect(-3, -3, 7, 6)
    _, fates = cell_changes(board, area)
    assert (fates >= CellChange.IS_BORN).tolist() == board.advance().alive.window(area).tolist()
    assert (fates % 2 == 1).tolist() == board.alive.window(area).tolist()


def test_a_wrong_prediction_is_marked_and_explained():
    step = LessonStep("", "predict", "3o!")
    wrong = verdict(step, lifelab.parse("bo$2o!").shift(-1, -1))
    assert wrong.wrong_cells == ((-1, 0), (0, 1))
    assert "1. It is alive and has 1 live neighbour, so it dies of loneliness." in wrong.words
    assert "2. It is dead and has 3 live neighbours, so it is born." in wrong.words
    assert verdict(step, lifelab.parse("o$o$o!").shift(0, -1)).is_right
    assert not verdict(step, lifelab.parse("3o!").shift(-1, 0).advance()).is_right


def test_only_different_objects_of_the_kind_count():
    step, boat = LessonStep("", "collect", count=3), lifelab.load("boat")
    first = verdict(step, boat | boat.rotate(90).shift(9, 0) | lifelab.load("blinker").shift(0, 9))
    assert first.is_right is False
    assert first.found == ("xs5_253",)
    assert verdict(step, lifelab.load("tub") | lifelab.load("pond").shift(9, 0), found=first.found).is_right


@pytest.mark.parametrize(("name", "grows"), [("gun", True), ("space rake", True), ("acorn", False), ("glider", False)])
def test_growing_for_ever(name, grows):
    assert verdict(LessonStep("", "grow"), lifelab.load(name)).is_right == grows
    assert not verdict(LessonStep("", "grow"), lifelab.load(name).with_rule("B2/S")).is_right


@pytest.mark.parametrize(
    ("board", "leaves", "words", "is_right"),
    [
        ("bo$2bo$3o3b3o$6bo$7bo!", "nothing", "leave nothing", True),
        ("bo$2bo$3o3b3o$6bo$7bo!", "block", "To leave a block", False),
        ("6bo$5bo$5b3o$bo$2bo$3o!", "block", "1 × block", True),
        ("bo9bo$2bo9bo$3o7b3o!", "", "miss", False),
        ("bo$2bo$3o3$5b2o$5b2o!", "", "nothing else", False),
    ],
)
def test_aiming_gliders(board, leaves, words, is_right):
    result = verdict(LessonStep("", "collide", leaves=leaves), lifelab.parse(board))
    assert result.is_right == is_right
    assert words in result.words


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('text = "Hello"\nboard = "glider"\nafter = 4', None),
        ('text = "a"\ntask = "dance"', "step 1: unknown task"),
        ('text = "a"\nbord = "3o!"', "unknown key 'bord'"),
        ('text = "a"\ncell = [1]', "cell should be"),
        ('text = "a"\nboard = "gilder"', "no pattern found"),
        ("text = ", "line 3"),
    ],
)
def test_a_teachers_lesson_is_added_or_its_fault_named(step, cause):
    teachers_folder().mkdir(parents=True)
    (teachers_folder() / "mine.toml").write_text(f'title = "Mine"\n[[steps]]\n{step}\n')
    lessons, faults = read_course()
    if cause:
        assert len(lessons) == 7
        assert "mine.toml" in str(faults[0])
        assert cause in str(faults[0])
    else:
        assert lessons[7].title == "Mine"
        assert len(cells_of(lessons[7].steps[0].pattern())) == 5


def test_the_first_format_of_progress_opens_and_two_windows_both_count(home):
    home.mkdir()
    shutil.copy(Path(__file__).parent.parent / "data/lesson-progress-1.json", home / "lesson-progress.json")
    rules, _, still, *_ = read_course()[0]
    one, other = LessonProgress.load(), LessonProgress.load()
    assert one.first_open_step(rules) == 2
    assert one.found_in(still, 1) == ("xs4_33",)
    one.noting(rules, 2, True).save()
    other.noting(still, 1, False, ("xs4_252",)).save()
    assert LessonProgress.load().first_open_step(rules) == 3
    assert LessonProgress.load().found_in(still, 1) == ("xs4_33", "xs4_252")


def test_a_board_keeps_its_own_rule_unless_the_step_gives_another():
    board = "x = 3, y = 1, rule = B36/S23\n3o!"
    assert [str(LessonStep("t", board=board, rule=rule).pattern().rule) for rule in ("", "Seeds")] == [
        "B36/S23",
        "B2/S",
    ]


def test_a_running_board_is_not_told_to_press_space():
    busy = lifelab.load("r-pentomino")
    assert ["Space" in verdict(LessonStep("t", "collect"), busy, is_running=runs).words for runs in (False, True)] == [
        True,
        False,
    ]
