"""Delays, which the window's event loop provides."""

from collections.abc import Callable
from functools import partial

# Has a function called, after that many seconds, in the thread that owns the workspace.
CallLater = Callable[[float, Callable[[], object]], object]


class Timer:
    """Calls back once, some seconds after it was last started."""

    def __init__(self, call_later: CallLater, seconds: float, callback: Callable[[], object]) -> None:
        self._call_later = call_later
        self._seconds = seconds
        self._callback = callback
        # Stands for the latest start. The calls that earlier starts asked for do nothing.
        self._token: object | None = None

    @property
    def is_active(self) -> bool:
        return self._token is not None

    def start(self) -> None:
        self._token = object()
        self._call_later(self._seconds, partial(self._expire, self._token))

    def stop(self) -> None:
        self._token = None

    def _expire(self, token: object) -> None:
        if token is self._token:
            self._token = None
            self._callback()
