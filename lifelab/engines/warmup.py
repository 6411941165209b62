"""Getting the compiled kernels ready, either at once or without holding anything up."""

import importlib
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from lifelab.core import Cancelled, Progress
from lifelab.engines.kernels.cache import cache_folder
from lifelab.jobs.child import ChildProcess, Connection

# Nearly every use needs these; any other kernels are `extra`, and are compiled when they are first needed.
_ENGINES = ("lifelab.engines.binary.tiles", "lifelab.engines.binary.hashlife")
# How often the wait for the compiling process looks for its end.
_POLL_SECONDS = 0.05
_loaded: set[str] = set()
_running: list["BackgroundWarmup"] = []


def kernels_loaded(*extra: str) -> bool:
    return _loaded.issuperset((*_ENGINES, *extra))


def _marker(module: str) -> Path | None:
    folder = cache_folder()
    return folder / f"{module}.complete" if folder else None


def kernels_cached(*extra: str) -> bool:
    return all((marker := _marker(module)) and marker.exists() for module in (*_ENGINES, *extra))


def load_kernels(*extra: str) -> None:
    """Import Numba, the engines and any `extra` modules: a second from the cache, some fifteen the first time."""
    for module in (*_ENGINES, *extra):
        if module not in _loaded:
            importlib.import_module(module)
            if marker := _marker(module):
                with suppress(OSError):
                    marker.touch()
            _loaded.add(module)


def prepare_kernels(progress: Progress, *extra: str) -> None:
    """Load kernels, compiling them in another process, where that holds no lock of ours and can be cancelled."""
    if not kernels_loaded(*extra) and cache_folder() and not kernels_cached(*extra):
        progress.remark = "Compiling, for the first use only…"
        with ChildProcess(f"{__name__}:_compile", is_quiet=True) as compiler:
            compiler.send(extra)
            while compiler.is_alive:
                progress.sleep(_POLL_SECONDS)
        progress.remark = ""
    progress.check()
    load_kernels(*extra)


def wait_for_kernels(progress: Progress, *extra: str) -> None:
    """Like `prepare_kernels`, but leaves the work to the window if there is one: a second compiler would slow that."""
    while not kernels_loaded(*extra) and prepare_in_background(*extra):
        progress.sleep(_POLL_SECONDS)
    if not kernels_loaded(*extra):
        prepare_kernels(progress, *extra)


def _compile(parent: Connection) -> None:
    """The compiling process. What it loads is left in the cache."""
    load_kernels(*next(parent.messages()))


def prepare_in_background(*extra: str) -> bool:
    """Ask the window's warm-up for those kernels. False if there is no window."""
    # One slice reads the list once, though the window may close meanwhile.
    first = _running[:1]
    if first:
        first[0].request(extra)
    return bool(first)


class BackgroundWarmup:
    """A thread that prepares the engines' kernels while the window is in use, and then any that are requested."""

    def __init__(self, on_loaded: Callable[[], object]) -> None:
        self._on_loaded = on_loaded
        self._progress = Progress()
        self._requested: set[tuple[str, ...]] = set()
        self._queue = SimpleQueue[tuple[str, ...] | None]()
        self._thread = threading.Thread(target=self._run, name="warm-up", daemon=True)
        self.request(())

    def request(self, extra: tuple[str, ...]) -> None:
        if extra not in self._requested:
            self._requested.add(extra)
            self._queue.put(extra)

    def start(self) -> None:
        _running.append(self)
        self._thread.start()

    def stop(self) -> None:
        with suppress(ValueError):
            _running.remove(self)
        self._progress.cancel()
        self._queue.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        try:
            while (extra := self._queue.get()) is not None:
                prepare_kernels(self._progress, *extra)
                self._on_loaded()
        except Cancelled:
            pass
        except Exception:
            logging.getLogger(__name__).exception("The compiled engines could not be loaded")
