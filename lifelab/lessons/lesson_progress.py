"""How far the pupil has got, as one JSON file."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from lifelab.lessons.course import Lesson
from lifelab.storage.atomic import atomic_file
from lifelab.storage.folders import user_folder

VERSION = 1
_DAMAGE = (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError)


def _path() -> Path:
    return user_folder() / "lesson-progress.json"


def _key(lesson: Lesson, step: int) -> str:
    return f"{lesson.name}#{step + 1}"


@dataclass(frozen=True)
class LessonProgress:
    """Steps go by their lesson's name and their number."""

    passed: frozenset[str] = frozenset()
    finds: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def load(cls) -> "LessonProgress":
        with suppress(*_DAMAGE):
            record = json.loads(_path().read_bytes())
            finds = {step: tuple(map(str, codes)) for step, codes in record["found"].items()}
            return cls(frozenset(map(str, record["passed"])), finds)
        return cls()

    def save(self) -> None:
        """What another window has stored meanwhile is kept, and a newer LifeLab's file is left as it is."""
        with suppress(*_DAMAGE):
            if json.loads(_path().read_bytes())["version"] > VERSION:
                return
        stored = self.load()
        found = {step: [*dict.fromkeys(stored.finds.get(step, ()) + codes)] for step, codes in self.finds.items()}
        record = {"version": VERSION, "passed": sorted(self.passed | stored.passed), "found": {**stored.finds, **found}}
        _path().parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(_path()) as file:
            file.write(json.dumps(record, indent=1).encode())

    @staticmethod
    def erase() -> None:
        _path().unlink(missing_ok=True)

    def has_passed(self, lesson: Lesson, step: int) -> bool:
        return _key(lesson, step) in self.passed

    def first_open_step(self, lesson: Lesson) -> int | None:
        return next((step for step in range(len(lesson.steps)) if not self.has_passed(lesson, step)), None)

    def found(self, lesson: Lesson, step: int) -> tuple[str, ...]:
        return self.finds.get(_key(lesson, step), ())

    def noting(self, lesson: Lesson, step: int, has_passed: bool, found: tuple[str, ...] = ()) -> "LessonProgress":
        key = _key(lesson, step)
        passed = self.passed | {key} if has_passed else self.passed
        return replace(self, passed=passed, finds={**self.finds, key: found} if found else self.finds)
