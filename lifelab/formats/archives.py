"""The members of a zip. Nothing is ever unpacked to disk."""

import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from lifelab.core import PatternError, Progress
from lifelab.core.limits import MAX_TEXT_BYTES
from lifelab.formats.decoding import decode, read_bytes, too_much_text, unpacked_size
from lifelab.formats.rule_files import EXTENSION, RuleFile, RuleFinder

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
# The member of an exported catalogue that describes the others.
INDEX_NAME = "lifelab-index.json"
# Scripts, rules and pages hold scraps of RLE and lists that are not meant as patterns.
_NOT_PATTERNS = (".lua", ".pl", ".js", ".rule", ".table", ".tree", ".colors", ".icons", ".xml", ".rels")
# These may be a pattern, or may only show one among their code or prose.
_SOMETIMES_PATTERNS = (".py", ".txt", ".md", ".html", ".htm", ".png", ".gif", ".svg")
_ERRORS = (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError, OSError, ValueError)


def check_name(name: str) -> None:
    """Refuse, among many files, one whose name says that it is no pattern."""
    if name.lower().endswith(_NOT_PATTERNS):
        raise PatternError("this is a script or a rule, not a pattern file")


def may_be_no_pattern(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename.lower())
    return path.suffix in _SOMETIMES_PATTERNS or path.name == "readme"


def open_zip(file: Path | BinaryIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except _ERRORS as error:
        raise PatternError(
            f"this zip cannot be read: {error}", source=str(file) if isinstance(file, Path) else None
        ) from None


def members_of(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The files, without the copies of attributes that macOS adds."""
    return [each for each in archive.infolist() if not each.is_dir() and not each.filename.startswith("__MACOSX/")]


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, progress: Progress) -> bytes:
    try:
        with archive.open(member) as stream:
            return read_bytes(stream, progress)  # type: ignore[arg-type]
    except PatternError:
        raise
    except _ERRORS as error:
        raise PatternError(f"it cannot be unpacked: {error}") from None


def check_unpacked_size(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo], progress: Progress) -> None:
    """Refuse members that together pass the limit for text, with what is gzipped within them. Nothing is kept."""
    total = sum(member.file_size for member in members)
    for member in members:
        if total > MAX_TEXT_BYTES:
            break
        # A damaged member is reported when it is read.
        with suppress(*_ERRORS), archive.open(member) as stream:
            total += unpacked_size(stream, MAX_TEXT_BYTES - total + member.file_size, progress) - member.file_size
    if total > MAX_TEXT_BYTES:
        raise too_much_text()


def with_tables_of(archive: zipfile.ZipFile, finder: RuleFinder, progress: Progress) -> RuleFinder:
    """A finder that has the zip's rule tables too, for as long as that is open."""

    def read(member: zipfile.ZipInfo) -> str:
        return decode(unpacked(archive, member, progress))

    files = (
        RuleFile(PurePosixPath(member.filename).stem, partial(read, member), member.filename)
        for member in members_of(archive)
        if member.filename.lower().endswith(EXTENSION)
    )
    return replace(finder, in_zip=tuple(files))
