"""How the present code reads the stored formats that only the window opens."""

from dataclasses import asdict

from lifelab.editor.history.quick_save import quick_load
from lifelab.editor.history.recovery import read_recovery
from lifelab.editor.settings import SettingsFile
from lifelab.lessons.course import read_course
from lifelab.lessons.lesson_progress import LessonProgress


def settings():
    return asdict(SettingsFile().settings)


def quick_save():
    return quick_load()


def recovery(path):
    copy = read_recovery(path)
    return copy.current, copy.start, copy.title, copy.path


def teachers_lesson():
    """Its title, and its steps as dictionaries."""
    lessons, faults = read_course()
    assert not faults
    return lessons[-1].title, [asdict(step) for step in lessons[-1].steps]


def progress_in_teachers_lesson():
    """For each step, whether it is passed and what has been found."""
    lesson, progress = read_course()[0][-1], LessonProgress.load()
    return [(progress.has_passed(lesson, step), progress.found_in(lesson, step)) for step in range(len(lesson.steps))]
