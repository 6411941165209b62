"""Lessons, read from TOML files. docs/lessons.md describes the format for teachers."""

import tomllib
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lifelab.analysis.classify.classification import PERIODIC
from lifelab.catalogue import library
from lifelab.core import Pattern, PatternError, Rule, parse_rule, quoted
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.formats.reader import read_text
from lifelab.storage.folders import RESOURCES, user_folder

VERSION = 1
TASKS = ("read", "cell", "predict", "collect", "sort", "grow", "collide")
_MOST_GENERATIONS = 1000


@dataclass(frozen=True)
class LessonStep:
    text: str
    task: str = "read"
    board: str = ""
    # The board's own rule, unless this gives another.
    rule: str = ""
    after: int = 0
    neighbours: bool = False
    cell: tuple[int, int] = (0, 0)
    kind: str = "still life"
    count: int = 3
    leaves: str = ""

    @cached_property
    def pattern_rule(self) -> Rule:
        return parse_rule(self.rule) if self.rule else self._stored().rule

    def pattern(self) -> Pattern:
        """Centred on the origin, at generation 0."""
        board = self._stored().board
        x, y = board.bounds.centre if board.bounds else (0, 0)
        pattern = Pattern(board.shifted(-x, -y), self.pattern_rule)
        return replace(advanced(pattern, self.after, AT_ONCE), generation=0)

    def marked_cell(self) -> tuple[int, int]:
        """The cell that the step asks about. Its `cell` counts from the top left of the board's cells."""
        _, _, width, height = self._stored().bounds or (0, 0, 0, 0)
        return self.cell[0] - width // 2, self.cell[1] - height // 2

    def _stored(self) -> Pattern:
        if known := library.named(self.board):
            return library.pattern_of(known)
        return read_text(self.board)[0].pattern if self.board else Pattern()


@dataclass(frozen=True)
class Lesson:
    """Progress is kept under `name`, that of its file."""

    name: str
    title: str
    steps: tuple[LessonStep, ...]


def teachers_folder() -> Path:
    return user_folder() / "lessons"


def read_course() -> tuple[list[Lesson], list[PatternError]]:
    """The built-in lessons and then the teacher's, and what is wrong with any that could not be read."""
    lessons = []
    errors = []
    for folder, prefix in ((RESOURCES / "lessons", ""), (teachers_folder(), "own/")):
        for path in sorted(folder.glob("*.toml")):
            try:
                lessons.append(_lesson(prefix + path.stem, tomllib.loads(path.read_text("utf-8-sig"))))
            except (OSError, ValueError, RecursionError) as error:
                errors.append(PatternError(str(error), source=str(path)))
    return lessons, errors


def _lesson(name: str, table: dict[str, Any]) -> Lesson:
    if table.get("version", VERSION) != VERSION:
        raise PatternError(f"this LifeLab reads lessons of version {VERSION}")
    title = table.get("title")
    steps = table.get("steps")
    if not isinstance(title, str) or not isinstance(steps, list) or not steps:
        raise PatternError("a lesson needs a title and at least one [[steps]]")
    return Lesson(name, title, tuple(_step(number, step) for number, step in enumerate(steps, 1)))


def _step(number: int, table: Any) -> LessonStep:
    try:
        step = _read_step(table)
        _check_step(step)
    except PatternError as error:
        raise PatternError(f"step {number}: {error.cause}") from None
    return step


def _read_step(table: Any) -> LessonStep:
    """The step of a table whose keys are all known, and whose values have the types of the defaults."""
    if not isinstance(table, dict) or "text" not in table:
        raise PatternError("it has no text")
    examples = {each.name: getattr(LessonStep(""), each.name) for each in fields(LessonStep)}
    values: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}
    for key, value in values.items():
        if key not in examples:
            raise PatternError(f"unknown key {quoted(key)}: choose from {', '.join(examples)}")
        if type(value) is not type(examples[key]) or (key == "cell" and list(map(type, value)) != [int, int]):
            raise PatternError(f"{key} should be a value like {examples[key]!r}")
    return replace(LessonStep(**values), text=" ".join(values["text"].split()))


def _check_step(step: LessonStep) -> None:
    if step.task not in TASKS:
        raise PatternError(f"unknown task {quoted(step.task)}: choose from {', '.join(TASKS)}")
    if step.kind not in PERIODIC or not 0 <= step.after <= _MOST_GENERATIONS:
        raise PatternError(f"kind is still life, oscillator or spaceship, and after is 0 to {_MOST_GENERATIONS}")
    if step.leaves not in ("", "nothing") and not ((known := library.named(step.leaves)) and known.apgcode):
        raise PatternError(f"leaves is nothing or an object of the library, not {quoted(step.leaves)}")
    if step.count < 1:
        raise PatternError("count is at least 1")
    if not step.pattern().rule.is_life and step.task in ("cell", "predict", "sort", "collide"):
        raise PatternError(f"the task {step.task} speaks of B3/S23, on any grid")
