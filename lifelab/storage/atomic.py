"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lifelab.storage.temporary import temporary_path

# Windows' "access denied" and "sharing violation": one or the other comes of replacing a file that is open.
_IN_USE_ERRORS = (5, 32)
# Virus scanners, indexers and cloud folders open a file for a moment, so replacing it is tried again for two seconds.
_REPLACE_RETRIES = 20
_RETRY_SECONDS = 0.1


def is_device_name(name: str) -> bool:
    """Whether Windows takes a file of that name, whatever its extension, for a device."""
    return bool(re.match(r"(?i)(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(\.|$)", name))


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an exception."""
    target = Path(os.path.realpath(path))
    try:
        if sys.platform == "win32" and is_device_name(Path(path).name):
            raise OSError(errno.EINVAL, "Windows keeps that name for a device")
        if target.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        with temporary_path(target.parent) as temporary:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, temporary)
            replace_file(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def replace_file(source: Path, target: Path) -> None:
    """Move a file into the place of another, waiting a little if Windows says that either is in use."""
    for attempt in range(1 + _REPLACE_RETRIES):
        if attempt:
            time.sleep(_RETRY_SECONDS)
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE_ERRORS:
                raise
    cause = "Access is denied; if another program has the file open, close it there, or save under another name"
    raise PermissionError(errno.EACCES, cause, os.fspath(target))


def check_folder(path: str | os.PathLike[str] | None) -> None:
    """Fail now as `atomic_file` would fail after the work, if the file has no folder to go in."""
    if path is not None and not Path(os.path.realpath(path)).parent.exists():
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))


def write_failure(error: OSError) -> str:
    """One line for the user about an error from `atomic_file`."""
    cause = "its folder does not exist" if error.errno == errno.ENOENT else (error.strerror or str(error)).lower()
    return f"{error.filename}: cannot be written: {cause}"
