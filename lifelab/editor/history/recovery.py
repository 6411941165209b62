"""Boards that LifeLab keeps for the user: recovery copies, the quick save, and pictures of frames."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lifelab.core import Pattern, PatternError, Progress
from lifelab.editor.history.document import Document
from lifelab.engines.stepping import AT_ONCE
from lifelab.formats.reader import read_text
from lifelab.formats.writer import fullest_extension, write_text
from lifelab.storage.atomic import atomic_file
from lifelab.storage.folders import user_folder

RECOVERY_VERSION = 1


@dataclass(frozen=True)
class Recovery:
    """An unsaved document: the board as it was, what Reset went back to, and its file if it had one."""

    current: Pattern
    start: Pattern
    title: str
    path: Path | None


def recovery_of(document: Document, title: str, path: Path | None) -> Callable[[], Recovery]:
    """A function for any thread. If edits lie ahead on the timeline, the board is the one after them."""
    current, start, future = document.pattern, document.start, document.future_edits()
    return lambda: Recovery(future.run(AT_ONCE, Progress()) if future else current, start, title, path)


def recovery_folder() -> Path:
    return user_folder() / "recovery"


def _whole_text(pattern: Pattern) -> str:
    return write_text(pattern, fullest_extension(pattern))


def write_recovery(recovery: Recovery, file: Path) -> None:
    has_run = recovery.start.generation != recovery.current.generation
    record = {
        "version": RECOVERY_VERSION,
        "title": recovery.title,
        "path": recovery.path and str(recovery.path),
        "current": _whole_text(recovery.current),
        "start": _whole_text(recovery.start) if has_run else None,
    }
    file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(file) as stream:
        stream.write(json.dumps(record).encode())


def read_recovery(file: Path) -> Recovery:
    try:
        record = json.loads(file.read_bytes())
        if record["version"] > RECOVERY_VERSION:
            raise PatternError("it was written by a newer LifeLab")
        current = read_text(record["current"])[0].pattern
        start = read_text(record["start"])[0].pattern if record["start"] else current
        return Recovery(current, start, str(record["title"]), Path(record["path"]) if record["path"] else None)
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = error.cause if isinstance(error, PatternError) else "it is damaged"
        raise PatternError(f"this recovery file cannot be read: {cause}", source=str(file)) from None
