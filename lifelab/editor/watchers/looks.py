"""A quick look at the board, which longer ones follow while it leaves something open."""

from collections.abc import Callable
from functools import partial
from typing import Generic, Protocol, TypeVar

from lifelab.core import Progress
from lifelab.editor.state import EditorState
from lifelab.editor.view.effort import Effort, ObjectsFound

# What a look has found is shown only if the next takes longer than this, so that nothing flickers.
_HOLD_SECONDS = 0.2


class _Look(Protocol):
    @property
    def found(self) -> ObjectsFound: ...


Look = TypeVar("Look", bound=_Look)


class Looks(Generic[Look]):
    """Runs looks in a worker of its own. Of a paused board it shows each in turn, up to the last that is needed."""

    def __init__(self, editor: EditorState) -> None:
        self._worker = editor.new_worker(gives_way=True)
        self._hold = editor.new_timer(_HOLD_SECONDS, self._show_held)
        self._held: Callable[[], object] | None = None

    def renew(self, key: object, series: object = None) -> bool:
        """Whether the look for `key` has yet to be started; if so, the last is cancelled. See `Worker.renew`."""
        is_new = self._worker.renew(key, series)
        if is_new:
            self._drop_held()
        return is_new

    def start(self, look: Callable[[Effort, Progress], Look], is_running: bool, show: Callable[[Look], object]) -> None:
        effort = Effort.RUNNING if is_running else Effort.QUICK
        self._worker.submit(partial(look, effort), partial(self._take, look, show))

    def stop(self) -> None:
        """Give up the look that is under way. It is not started again until the key changes."""
        self._worker.cancel()
        self._show_held()

    def _take(self, look: Callable[[Effort, Progress], Look], show: Callable[[Look], object], result: Look) -> None:
        if effort := result.found.next_effort:
            self._held = partial(show, result)
            self._hold.start()
            self._worker.submit(partial(look, effort), partial(self._take, look, show))
        else:
            self._drop_held()
            show(result)

    def _show_held(self) -> None:
        show = self._held
        self._drop_held()
        if show:
            show()

    def _drop_held(self) -> None:
        self._held = None
        self._hold.stop()
