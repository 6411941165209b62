"""How the model tells its views of changes, and how other threads reach the model's."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVarTuple

from lifelab.core import PatternError

Arguments = TypeVarTuple("Arguments")
# Has a function called in the thread that owns the workspace. Any thread may use it.
Post = Callable[[Callable[[], object]], object]


class Event(Generic[*Arguments]):
    """Calls its listeners, in the order in which they connected."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[*Arguments], object]] = []

    def connect(self, listener: Callable[[*Arguments], object]) -> None:
        self._listeners.append(listener)

    def emit(self, *arguments: *Arguments) -> None:
        for listener in self._listeners:
            listener(*arguments)


def start_thread(work: Callable[[], object], name: str) -> threading.Thread:
    thread = threading.Thread(target=work, name=name, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        raise PatternError(
            "the system will not start another thread: close some tabs or programs, and try again"
        ) from None
    return thread
