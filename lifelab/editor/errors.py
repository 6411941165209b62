"""Turning exceptions into sentences, and logging those that nobody expected."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from lifelab.core import PatternError
from lifelab.storage.atomic import write_failure
from lifelab.storage.folders import user_folder

_MAX_LOG_BYTES = 1 << 20


def catch_exceptions(report: Callable[[BaseException], None]) -> None:
    sys.excepthook = lambda _kind, error, _traceback: report(error)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "…")) else ".")


def explain(error: BaseException) -> str:
    """The sentence that tells a user of an error. One that nobody expected is also logged."""
    if isinstance(error, PatternError):
        return f"{error}." if error.source else sentence(str(error))
    if isinstance(error, OSError) and error.filename:
        return f"{write_failure(error)}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    return f"Something went wrong ({type(error).__name__}: {str(error)[:200]}). Your work is still here.{_log(error)}"


def _log(error: BaseException) -> str:
    text = f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{''.join(traceback.format_exception(error))}\n"
    print(text, file=sys.stderr)
    path = user_folder() / "lifelab.log"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        is_full = path.exists() and path.stat().st_size > _MAX_LOG_BYTES
        with path.open("w" if is_full else "a", encoding="utf-8", errors="replace") as file:
            file.write(text)
        return f" The details are in {path}."
    return ""
