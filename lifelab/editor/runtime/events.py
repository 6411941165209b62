"""How the model tells its views of changes, and how other threads reach the model's."""

from collections.abc import Callable
from typing import Generic, TypeVarTuple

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
