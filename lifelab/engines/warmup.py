"""Getting the compiled kernels ready, either at once or without holding anything up."""

from __future__ import annotations

import importlib
import logging
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lifelab.engines.kernels.cache import cache_folder

_MODULES = ("lifelab.engines.tiles", "lifelab.engines.hashlife")
_loaded = threading.Event()


def kernels_loaded() -> bool:
    return _loaded.is_set()


def _marker() -> Path | None:
    folder = cache_folder()
    return folder / "complete" if folder else None


def kernels_cached() -> bool:
    marker = _marker()
    return marker is not None and marker.exists()


def load_kernels() -> None:
    """Import Numba and the kernels: under a second from the cache, some twenty the first time."""
    if not kernels_loaded():
        for module in _MODULES:
            importlib.import_module(module)
        if marker := _marker():
            with suppress(OSError):
                marker.touch()
        _loaded.set()


class BackgroundWarmup:
    """Compiles in another process, where it holds no lock of ours and can be stopped, and then loads."""

    def __init__(self, on_loaded: Callable[[], object]) -> None:
        self._on_loaded = on_loaded
        self._lock = threading.Lock()
        self._stopped = False
        self._compiler: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._run, name="warm-up", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._compiler:
                self._compiler.kill()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        try:
            if _marker() and not kernels_cached():
                self._compile()
            if not self._stopped:
                load_kernels()
                self._on_loaded()
        except Exception:
            logging.getLogger(__name__).exception("The compiled engines could not be loaded")

    def _compile(self) -> None:
        script = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import load_kernels; load_kernels()"
        with self._lock:
            if self._stopped:
                return
            self._compiler = subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.DEVNULL)
        self._compiler.wait()
