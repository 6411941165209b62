from lifelab.lessons.checks import CHOICES
from lifelab.lessons.runner import LessonRunner


def started(workspace):
    runner = LessonRunner(workspace)
    runner.begin()
    workspace.wait()
    return runner


def test_undo_takes_the_step_back_with_the_board(workspace):
    runner = started(workspace)
    runner.move(1)
    workspace.wait()
    assert runner.position == 1
    assert workspace.tab.title == "Lesson 1, step 2"
    workspace.edit.undo()
    workspace.wait()
    assert runner.position == 0
    assert workspace.tab.title == "Lesson 1, step 1"


def test_only_one_choice_passes_and_the_next_start_goes_on_after_it(workspace):
    runner = started(workspace)
    while runner.step.task != "cell":
        runner.move(1)
    verdicts = []
    for choice in CHOICES["cell"]:
        workspace.wait()
        runner.answer(choice)
        workspace.wait()
        verdicts.append(runner.feedback.is_right)
    assert verdicts.count(True) == 1
    assert started(workspace).position == runner.position + 1
