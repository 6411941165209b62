"""Turning exceptions into sentences, and logging those that nobody expected."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from logging.handlers import RotatingFileHandler
from pathlib import Path

from lifelab.core import PatternError
from lifelab.storage.atomic import write_failure
from lifelab.storage.folders import user_folder

_MAX_LOG_BYTES = 1 << 20
_MAX_QUOTED_CHARACTERS = 200
_LOG_FORMAT = logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S")
_LOG_LOCK = threading.Lock()


def catch_exceptions(report: Callable[[BaseException], None]) -> None:
    sys.excepthook = lambda _kind, error, _traceback: report(error)


def sentence(text: str) -> str:
    """The text with a capital and a full stop."""
    ending = "" if text.endswith((".", "?", "…")) else "."
    return text[:1].upper() + text[1:] + ending


def explain(error: BaseException) -> str:
    """The sentence that tells a user of an error. One that nobody expected is also logged."""
    if isinstance(error, PatternError):
        return f"{error}." if error.source else sentence(str(error))
    if isinstance(error, OSError) and error.filename:
        return f"{write_failure(error)}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    cause = f"{type(error).__name__}: {str(error)[:_MAX_QUOTED_CHARACTERS]}"
    text = f"Something went wrong ({cause}). Your work is still here."
    if path := _log(error):
        text += f" The details are in {path}."
    return text


def _log(error: BaseException) -> Path | None:
    """Write an error to standard error and to the log. Gives the log's path, if that could be opened."""
    record = logging.makeLogRecord({"msg": "Unexpected error", "exc_info": (type(error), error, error.__traceback__)})
    print(_LOG_FORMAT.format(record), file=sys.stderr)
    path = user_folder() / "lifelab.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # The file is open only for a moment, so that another window can rotate it too.
        with _LOG_LOCK, closing(_open_log(path)) as log:
            log.handle(record)
    except OSError:
        return None
    return path


def _open_log(path: Path) -> logging.Handler:
    log = RotatingFileHandler(path, maxBytes=_MAX_LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace")
    log.setFormatter(_LOG_FORMAT)
    return log
