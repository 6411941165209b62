"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def is_device_name(name: str) -> bool:
    """Whether Windows takes a file of that name, whatever its extension, for a device."""
    return bool(re.match(r"(?i)(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(\.|$)", name))


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an exception."""
    target = Path(os.path.realpath(path))
    # The name is short, so that it fits wherever the target's does.
    temporary = target.with_name(f".lifelab-{secrets.token_hex(6)}.tmp")
    try:
        if sys.platform == "win32" and is_device_name(Path(path).name):
            raise OSError(errno.EINVAL, "Windows keeps that name for a device")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def check_folder(path: str | os.PathLike[str] | None) -> None:
    """Fail now as `atomic_file` would fail after the work, if the file has no folder to go in."""
    if path is not None and not Path(os.path.realpath(path)).parent.exists():
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))


def write_failure(error: OSError) -> str:
    """One line for the user about an error from `atomic_file`."""
    cause = "its folder does not exist" if error.errno == errno.ENOENT else (error.strerror or str(error)).lower()
    return f"{error.filename}: cannot be written: {cause}"
