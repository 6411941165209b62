"""The one board that the S and L keys save and load."""

from pathlib import Path

from lifelab.core import Pattern, PatternError
from lifelab.formats.codecs import lifepic
from lifelab.formats.reader import read_file
from lifelab.formats.writer import fullest_extension, write_file
from lifelab.storage.folders import user_folder


def _quick_saves() -> list[Path]:
    return [path for suffix in (".mc", lifepic.EXTENSION) if (path := user_folder() / f"quicksave{suffix}").exists()]


def quick_save(pattern: Pattern) -> None:
    user_folder().mkdir(parents=True, exist_ok=True)
    write_file(pattern, path := user_folder() / f"quicksave{fullest_extension(pattern)}")
    for older in _quick_saves():
        if older != path:
            older.unlink(missing_ok=True)


def quick_load() -> Pattern:
    if not (paths := _quick_saves()):
        raise PatternError("there is no quick save yet; press S to make one")
    return read_file(max(paths, key=lambda path: path.stat().st_mtime_ns))[0].pattern
