"""Getting the compiled kernels ready, either at once or without holding anything up."""

import importlib
import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue

from lifelab.core import Cancelled, Progress
from lifelab.engines.compiling import compile_now, compile_when_idle
from lifelab.engines.kernels.cache import cache_folder, is_cached
from lifelab.engines.kernels.modules import ENGINE_KERNELS, Kernels

# How long an engine without kernels may stand in, before they are loaded or compiled. Most work that lasts so long
# lasts much longer.
_SECONDS_TO_LOAD = 0.1
_SECONDS_TO_COMPILE = 8.0
# How often the wait for the window's warm-up looks for its end.
_POLL_SECONDS = 0.02

_loaded: set[str] = set()
_running: list["BackgroundWarmup"] = []
_stand_in_seconds = 0.0


def are_loaded(modules: Sequence[str] = ENGINE_KERNELS) -> bool:
    return _loaded.issuperset(modules)


def note_stand_in(seconds: float) -> None:
    """Count time that an engine has worked in place of one whose kernels are not loaded."""
    global _stand_in_seconds
    _stand_in_seconds += seconds


def is_worth_waiting_for(modules: Sequence[str], seconds_ahead: float = 0) -> bool:
    """Whether getting those kernels is quicker than all that stand-ins have done, with what lies ahead of one."""
    seconds_for_kernels = _SECONDS_TO_LOAD if all(map(is_cached, modules)) else _SECONDS_TO_COMPILE
    return _stand_in_seconds + seconds_ahead > seconds_for_kernels


def load(modules: Sequence[str], progress: Progress) -> None:
    """Import just those modules. Where there is a cache, what it lacks is first compiled into it."""
    missing = [module for module in modules if module not in _loaded]
    if missing and cache_folder():
        compile_now(missing, progress)
    for module in missing:
        progress.check()
        importlib.import_module(module)
        _loaded.add(module)


def prepare_kernels(progress: Progress, *extra: str) -> None:
    """Load the `extra` modules of a search, and those of the engines, which it must not wait for later."""
    load((*extra, *ENGINE_KERNELS), progress)
    progress.check()


def load_kernels(*extra: str) -> None:
    """`prepare_kernels`, for a caller that cannot be cancelled."""
    if not are_loaded((*extra, *ENGINE_KERNELS)):
        prepare_kernels(Progress(), *extra)


def wait_for_kernels(progress: Progress, modules: Sequence[str] = ENGINE_KERNELS) -> None:
    """Like `load`, but leaves the work to the window if there is one, so that a cancel does not undo it."""
    while not are_loaded(modules) and prepare_in_background(modules):
        progress.sleep(_POLL_SECONDS)
    load(modules, progress)


def prepare_in_background(modules: Sequence[str]) -> bool:
    """Ask the window's warm-up for those kernels. False if there is no window."""
    # One slice reads the list once, though the window may close meanwhile.
    first = _running[:1]
    if first:
        first[0].request(tuple(modules))
    return bool(first)


class BackgroundWarmup:
    """Loads the engines' kernels while the window is in use, and then any that are requested.

    Once the engines are there, all other kernels are compiled in time that nothing else wants.
    """

    def __init__(self, on_loaded: Callable[[], object]) -> None:
        self._on_loaded = on_loaded
        self._progress = Progress()
        self._requested: set[tuple[str, ...]] = set()
        self._queue = SimpleQueue[tuple[str, ...] | None]()
        self._loader = threading.Thread(target=self._load_requests, name="warm-up", daemon=True)
        self._idle_compiler = threading.Thread(target=self._compile_the_rest, name="idle compiling", daemon=True)

    def request(self, modules: tuple[str, ...]) -> None:
        if modules not in self._requested:
            self._requested.add(modules)
            self._queue.put(modules)

    def start(self) -> None:
        _running.append(self)
        self._loader.start()

    def stop(self) -> None:
        self._progress.cancel()
        self._queue.put(None)
        for thread in (self._loader, self._idle_compiler):
            if thread.is_alive():
                thread.join()

    def _load_requests(self) -> None:
        try:
            # Analysis would import this at its first need, and for that long could not give way to the pointer.
            from scipy import ndimage  # noqa: F401

            load(ENGINE_KERNELS, self._progress)
            self._on_loaded()
            if cache_folder():
                self._idle_compiler.start()
            while (modules := self._queue.get()) is not None:
                load(modules, self._progress)
                self._on_loaded()
        except Cancelled:
            pass
        except Exception:
            logging.getLogger(__name__).exception("The compiled engines could not be loaded")
        finally:
            _running.remove(self)

    def _compile_the_rest(self) -> None:
        with suppress(Cancelled):
            compile_when_idle(list(Kernels), self._progress)
