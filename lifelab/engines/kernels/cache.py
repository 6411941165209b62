"""Where compiled kernels are kept. This module does not import Numba."""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from itertools import takewhile
from pathlib import Path

from lifelab.storage.folders import cache_folders

# With this set, kernels are compiled so that an access outside an array raises IndexError. They are then much slower.
CHECKS_BOUNDS = bool(os.environ.get("LIFELAB_CHECK_BOUNDS"))

# Kernels that have not been loaded for a month belong to a version that is gone.
_SECONDS_KEPT = 30 * 24 * 3600
_PROCESSOR_KEYS = ("model", "flags", "Features", "CPU part")


@cache
def cache_folder() -> Path | None:
    """A writable folder named after the kernels' sources, their checks and the processor; None if there is none.

    Numba notices a change only in a kernel's own file, not in the files whose code it inlines.
    """
    from importlib.metadata import version

    package = Path(__file__).parent
    digest = hashlib.sha256(f"{package} {sys.version} {version('numba')} {_processor()} {CHECKS_BOUNDS}".encode())
    for source in sorted(package.rglob("*.py")):
        digest.update(source.read_bytes())
    for parent in cache_folders():
        folder = parent / f"kernels-{digest.hexdigest()[:16]}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            os.utime(folder)
            _remove_unused(parent)
            return folder
    return None


def is_cached(module: str) -> bool:
    """Whether all kernels of that module are in the cache."""
    folder = cache_folder()
    return folder is not None and (folder / f"{module}.complete").exists()


def note_cached(module: str) -> None:
    if folder := cache_folder():
        (folder / f"{module}.complete").touch()


def _remove_unused(parent: Path) -> None:
    """Remove the kernels of versions that have not been run for a long time."""
    for folder in parent.glob("kernels-" + "[0-9a-f]" * 16):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _SECONDS_KEPT:
                shutil.rmtree(folder)


def _processor() -> str:
    """What the compiled code depends on: Numba compiles for this very model of processor."""
    lines = [platform.machine(), *(os.environ.get(name, "") for name in ("PROCESSOR_IDENTIFIER", "NUMBA_CPU_NAME"))]
    try:
        with Path("/proc/cpuinfo").open(encoding="utf-8") as file:
            first = takewhile(str.strip, file)
            return "".join([*lines, *(line for line in first if line.startswith(_PROCESSOR_KEYS))])
    except OSError:
        return "".join([*lines, platform.node()])
