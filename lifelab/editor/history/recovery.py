"""Copies of unsaved documents, which are offered after a crash."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lifelab.core import Pattern, PatternError, Progress
from lifelab.editor.history.document import Document
from lifelab.engines.stepping import AT_ONCE
from lifelab.formats.reader import read_text
from lifelab.formats.writer import fullest_extension, write_text
from lifelab.storage.folders import user_folder
from lifelab.storage.json_store import JsonStore


@dataclass(frozen=True)
class _Record:
    title: str
    path: str | None
    current: str
    start: str | None


_STORE = JsonStore(_Record)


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
    start = _whole_text(recovery.start) if recovery.start.generation != recovery.current.generation else None
    path = str(recovery.path) if recovery.path else None
    _STORE.write(file, _Record(recovery.title, path, _whole_text(recovery.current), start))


def read_recovery(file: Path) -> Recovery:
    try:
        record = _STORE.decode(file.read_bytes())
        current = read_text(record.current)[0].pattern
        start = read_text(record.start)[0].pattern if record.start else current
    except (OSError, PatternError) as error:
        cause = error.cause if isinstance(error, PatternError) else "it is damaged"
        raise PatternError(f"this recovery file cannot be read: {cause}", source=str(file)) from None
    return Recovery(current, start, record.title, Path(record.path) if record.path else None)
