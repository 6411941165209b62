"""Compiling kernels into the cache. That is done in other processes, which hold no lock of ours and can be killed."""

import gc
import importlib
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from statistics import fmean

from lifelab.core import Progress
from lifelab.engines.kernels.cache import is_cached, note_cached
from lifelab.jobs.child import ChildProcess, Connection
from lifelab.jobs.executors import local_cores

# Each compiler takes some 400 MB.
_MAX_COMPILERS = 4
_POLL_SECONDS = 0.05
# A wait is logged at its start, and each time that so much more is done.
_LOGGED_PERCENT = 20

# A module's lock is held while it is compiled for work that waits, so that no two threads do that at once.
_locks = defaultdict[str, threading.Lock](threading.Lock)
_shares_done: dict[str, float] = {}


def compile_now(modules: Sequence[str], progress: Progress) -> None:
    """Compile those that are not in the cache, on several cores, and tell how far that has got."""
    missing = [module for module in modules if not is_cached(module)]
    if not missing:
        return

    report = _Report(missing, progress)
    try:
        _compile(missing, progress, is_idle=False, on_poll=report.update)
        report.update()
    finally:
        progress.remark = ""


def compile_when_idle(modules: Sequence[str], progress: Progress) -> None:
    """Compile at the lowest priority, and begin no module while one is being compiled for work that waits."""
    _compile(modules, progress, is_idle=True, on_poll=lambda: None)


class _Report:
    """Tells of a wait in its progress, which the window shows, and in the log, which a command shows."""

    def __init__(self, modules: Sequence[str], progress: Progress) -> None:
        self._modules = modules
        self._progress = progress
        self._next_logged_percent = 0

    def update(self) -> None:
        shares = [1 if is_cached(module) else _shares_done.get(module, 0) for module in self._modules]
        percent = int(100 * fmean(shares))
        self._progress.remark = f"Compiling, for the first use only: {percent}%"
        if percent >= self._next_logged_percent:
            logging.getLogger(__name__).info(self._progress.remark)
            self._next_logged_percent = percent - percent % _LOGGED_PERCENT + _LOGGED_PERCENT


def _compile(modules: Sequence[str], progress: Progress, is_idle: bool, on_poll: Callable[[], None]) -> None:
    """A module that fails to compile is passed over. Whoever imports it then gets the error."""
    waiting = list(modules)
    running: list[_Compiler] = []
    with ExitStack() as compilers:
        while True:
            # The first to finish a module may be an idle compiler, or one of another program.
            waiting = [module for module in waiting if not is_cached(module)]
            for compiler in [each for each in running if each.is_over]:
                compiler.close()
                running.remove(compiler)
            if not waiting and not running:
                return
            for module in waiting.copy():
                if len(running) < min(local_cores(), _MAX_COMPILERS) and _may_begin(module, is_idle):
                    waiting.remove(module)
                    running.append(compilers.enter_context(closing(_Compiler(module, is_idle))))
            on_poll()
            progress.sleep(_POLL_SECONDS)


def _may_begin(module: str, is_idle: bool) -> bool:
    if is_idle:
        return not any(lock.locked() for lock in list(_locks.values()))
    return _locks[module].acquire(blocking=False)


class _Compiler:
    """A process that compiles one module, and a thread that hears how far it has got."""

    def __init__(self, module: str, is_idle: bool) -> None:
        self._module = module
        with ExitStack() as resources:
            if not is_idle:
                resources.callback(_locks[module].release)
            child = ChildProcess(f"{__name__}:_compile_for_parent", is_quiet=True, is_idle=is_idle)
            resources.enter_context(child)
            child.send(str(module))
            self._listener = threading.Thread(target=self._listen, args=(child,), name="compiler", daemon=True)
            self._listener.start()
            resources.callback(self._listener.join)
            resources.callback(child.kill)
            self._resources = resources.pop_all()

    def _listen(self, child: ChildProcess) -> None:
        for share in child.messages():
            _shares_done[self._module] = max(share, _shares_done.get(self._module, 0))

    @property
    def is_over(self) -> bool:
        return is_cached(self._module) or not self._listener.is_alive()

    def close(self) -> None:
        self._resources.close()


def _compile_for_parent(parent: Connection) -> None:
    """The compiling process."""
    # Numba keeps nearly all that it makes, so collecting garbage would take a fifth of the time and free little.
    gc.disable()
    from lifelab.engines.kernels.support.compiler import reporting_progress

    module = next(parent.messages())
    with reporting_progress(parent.send):
        importlib.import_module(module)
    note_cached(module)
