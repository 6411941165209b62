"""How far the pupil has got, as one JSON file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lifelab.lessons.course import Lesson
from lifelab.storage.folders import user_folder
from lifelab.storage.json_store import JsonStore


def _path() -> Path:
    return user_folder() / "lesson-progress.json"


def _key(lesson: Lesson, step: int) -> str:
    return f"{lesson.name}#{step + 1}"


@dataclass(frozen=True)
class LessonProgress:
    """Steps go by their lesson's name and their number."""

    passed: frozenset[str] = frozenset()
    found: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @staticmethod
    def load() -> "LessonProgress":
        return _STORE.read(_path()) or LessonProgress()

    def save(self) -> None:
        """Store it, together with what another window has stored meanwhile."""
        stored = self.load()
        found = {step: tuple(dict.fromkeys(stored.found.get(step, ()) + codes)) for step, codes in self.found.items()}
        _STORE.write(_path(), LessonProgress(self.passed | stored.passed, {**stored.found, **found}))

    @staticmethod
    def erase() -> None:
        _path().unlink(missing_ok=True)

    def has_passed(self, lesson: Lesson, step: int) -> bool:
        return _key(lesson, step) in self.passed

    def first_open_step(self, lesson: Lesson) -> int | None:
        return next((step for step in range(len(lesson.steps)) if not self.has_passed(lesson, step)), None)

    def found_in(self, lesson: Lesson, step: int) -> tuple[str, ...]:
        return self.found.get(_key(lesson, step), ())

    def noting(self, lesson: Lesson, step: int, has_passed: bool, found: tuple[str, ...] = ()) -> "LessonProgress":
        """The progress after an answer to that step."""
        key = _key(lesson, step)
        passed = self.passed | {key} if has_passed else self.passed
        return LessonProgress(passed, {**self.found, key: found} if found else self.found)


_STORE = JsonStore(LessonProgress)
