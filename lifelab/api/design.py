"""The design tasks."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from lifelab.api.arguments import Source, check_choice, given, whole
from lifelab.core import Pattern
from lifelab.design.tasks import Catalysts, Complete, Parent, Periodic, Ships, Stator, Task, Weld

if TYPE_CHECKING:
    from lifelab.design.answer import Answer

_TASKS: dict[str, type[Task]] = {kind.__name__.lower(): kind for kind in (Complete, Weld, Stator, Parent, Periodic)}


def solve(
    task: str, pattern: Source | None = None, *, rule: str | None = None, seconds: float = 10, **options: Any
) -> "Answer":
    """Do a task of `lifelab solve`: complete, weld, stator, parent or periodic. The options are that command's."""
    check_choice("the task", task, _TASKS)
    kind, start = _TASKS[task], Pattern() if pattern is None else given(pattern, "solve")
    if unknown := options.keys() - kind.parameters():
        raise TypeError(f"the task {task} takes {', '.join(kind.parameters())}, not {', '.join(sorted(unknown))}")
    if isinstance(size := options.get("size"), tuple | list):
        options["size"] = "x".join(map(str, size))
    for name, parameter in kind.parameters().items():
        if name in options and parameter.span:
            options[name] = whole(name, options[name])
    return kind(**options, pattern=start if rule is None else start.with_rule(rule), seconds=seconds).outcome()


def ships(speed: str, width: int, symmetry: str = "none", *, rule: str = "B3/S23", seconds: float = 120) -> "Answer":
    """Search for an orthogonal spaceship. `width` counts one half of a symmetric ship."""
    return Ships(str(speed), whole("width", width), symmetry, pattern=Pattern(rule=rule), seconds=seconds).outcome()


def catalysts(
    pattern: Source,
    use: Iterable[Source] | Source = (),
    count: int = 1,
    generations: int = 60,
    *,
    want: str = "anything",
    workers: int | None = None,
    seconds: float = 60,
) -> "Answer":
    """Try up to `count` still lifes in every place round a reaction."""
    from lifelab.design.catalyst_shapes import still_lifes_named

    sources = [use] if isinstance(use, Pattern | str | os.PathLike) else use
    still_lifes = [
        still_lifes_named([each]) if isinstance(each, str) else [given(each, "catalysts")] for each in sources
    ]
    task = Catalysts(
        count=whole("count", count), generations=whole("generations", generations), want=want,
        workers=workers,
        still_lifes=tuple(each for some in still_lifes for each in some), pattern=given(pattern, "catalysts"),
        seconds=seconds,
    )  # fmt: skip
    return task.outcome()
