"""Temporary files beside the files that they will replace, and clearing away those of a process that was killed.

Each `.lifelab-X.tmp` has a `.lifelab-X.lock`, which its maker holds. The system lets go of that when the maker ends,
so a temporary file whose lock is free or missing has been abandoned. The lock is a file of its own because SQLite
locks the files that it writes, and because Windows does not rename a file that is open.
"""

import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

# SQLite keeps a journal beside a database while it writes that. Users' folders may still hold the `.backup-` files
# that earlier releases left of the catalogue.
_TEMPORARY_NAME = re.compile(r"\.(lifelab|backup)-[0-9a-f]{12}\.(lock|tmp|tmp-journal)")
# The folder that was last written in, and its time of change just afterwards.
_last_write: tuple[Path, int] | None = None


@contextmanager
def temporary_path(folder: Path) -> Iterator[Path]:
    """An unused name in that folder. A file of that name is removed when the block ends."""
    global _last_write
    # Listing the folder for each of many files in a row would take quadratic time.
    if _last_write != (folder, folder.stat().st_mtime_ns):
        remove_abandoned(folder)
    lock = _new_lock(folder)
    path = Path(lock.name).with_suffix(".tmp")
    try:
        yield path
    finally:
        with suppress(OSError):
            path.unlink()
        lock.close()
        with suppress(OSError):
            Path(lock.name).unlink(missing_ok=True)
            _last_write = folder, folder.stat().st_mtime_ns


def remove_abandoned(folder: Path) -> None:
    """Remove the temporary files that killed processes have left in that folder, as far as that is allowed."""
    try:
        names = os.listdir(folder)  # noqa: PTH208 - a Path for each name would take ten times as long
    except OSError:
        return
    for name in filter(_TEMPORARY_NAME.fullmatch, names):
        path = folder / name
        with suppress(OSError):
            _remove_free_lock(path.with_suffix(".lock"))
            path.unlink()


def _new_lock(folder: Path) -> BinaryIO:
    while True:
        # The name is short, so that it fits wherever that of the file to be replaced does.
        path = folder / f".lifelab-{secrets.token_hex(6)}.lock"
        lock = path.open("xb")
        if sys.platform != "win32":
            # Where a disk has no locks, saving works all the same, and nothing is taken for abandoned.
            with suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_EX)
        # Another process may have removed the lock in the moment before it was held.
        if path.exists():
            return lock
        lock.close()


def _remove_free_lock(path: Path) -> None:
    """Raises OSError if the lock is held. On Windows, a file is held for as long as it is open."""
    with suppress(FileNotFoundError):
        if sys.platform == "win32":
            path.unlink()
        else:
            with path.open("r+b") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                path.unlink()
