"""Where compiled kernels are kept. This module does not import Numba."""

from __future__ import annotations

import hashlib
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from lifelab.storage.folders import cache_folders


@cache
def cache_folder() -> Path | None:
    """A writable folder named after the kernels' sources, or None if there is none.

    Numba notices a change only in a kernel's own file, not in the files whose code it inlines.
    """
    package = Path(__file__).parent
    digest = hashlib.sha256(f"{package} {sys.version} {version('numba')}".encode())
    for source in [*sorted(package.glob("*.py")), package.parent / "circuit.py"]:
        digest.update(source.read_bytes())
    for parent in cache_folders():
        folder = parent / f"kernels-{digest.hexdigest()[:16]}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None
