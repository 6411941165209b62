"""Copies of unsaved documents, which are offered after a crash."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lifelab.core import Pattern, PatternError, Progress
from lifelab.editor.history.document import Document
from lifelab.engines.stepping import AT_ONCE
from lifelab.formats.reader import read_stored
from lifelab.formats.writer import fullest_extension, write_text
from lifelab.storage.folders import user_folder
from lifelab.storage.json_store import JsonStore, NewerVersion


class DamagedCopy(PatternError):
    """A recovery file does not read back whole."""


@dataclass(frozen=True)
class _Record:
    title: str
    path: str | None
    current: str
    start: str | None
    # The `_contents` of the current board. Copies from before LifeLab 0.3 lack it.
    contents: str | None = None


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
    current = document.pattern
    start = document.start
    future = document.future_edits()
    return lambda: Recovery(future.run(AT_ONCE, Progress()) if future else current, start, title, path)


def recovery_folder() -> Path:
    return user_folder() / "recovery"


def _whole_text(pattern: Pattern) -> str:
    return write_text(pattern, fullest_extension(pattern))


def _contents(pattern: Pattern) -> str:
    """Figures by which to tell that a board has come back whole."""
    board = pattern.board
    return f"{board.occupied.population} cells, {len(board.notes)} notes, generation {pattern.generation}"


def write_recovery(recovery: Recovery, file: Path) -> None:
    start = _whole_text(recovery.start) if recovery.start.generation != recovery.current.generation else None
    path = str(recovery.path) if recovery.path else None
    _STORE.write(file, _Record(recovery.title, path, _whole_text(recovery.current), start, _contents(recovery.current)))


def read_recovery(file: Path) -> Recovery:
    """The document of a copy that reads back whole; else PatternError."""
    try:
        record = _STORE.decode(file.read_bytes())
        current = read_stored(record.current)
        start = read_stored(record.start) if record.start else current
        if record.contents not in (None, _contents(current)):
            raise PatternError(f"it should hold {record.contents}, and gives {_contents(current)}")
    except OSError as error:
        raise PatternError(f"this recovery file cannot be read: {error.strerror}", source=str(file)) from None
    except NewerVersion as error:
        raise NewerVersion(f"this recovery file cannot be read: {error.cause}", source=str(file)) from None
    except PatternError as error:
        raise DamagedCopy(f"this recovery file cannot be read: {error.cause}", source=str(file)) from None
    return Recovery(current, start, record.title, Path(record.path) if record.path else None)


def set_aside(file: Path) -> Path:
    """Move a damaged copy to where it is neither offered again nor discarded, and give its new path."""
    folder = user_folder() / "recovery-damaged"
    folder.mkdir(exist_ok=True)
    return file.replace(folder / f"{file.parent.name}-{file.name}")
