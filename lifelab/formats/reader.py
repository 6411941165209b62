"""The one way in: files, standard input and pasted text all come through here."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from lifelab.core import Pattern, PatternError, Progress, quoted
from lifelab.core.limits import MAX_TEXT_BYTES
from lifelab.formats.decoding import decode, read_bytes, too_much_text
from lifelab.formats.registry import FORMATS, Finder, Format
from lifelab.formats.segments import TextSegment, segments_of

MAX_PATTERNS = 500
_LONG_PROSE = 2000
_WEB_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.{0,2000}?-->\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I | re.S
)


@dataclass(frozen=True)
class ReadResult:
    """A pattern, the line on which it starts, and what its reader wants the user to know."""

    pattern: Pattern
    line: int = 1
    warnings: tuple[str, ...] = ()
    # Whether the text had states beyond dead and alive, which the pattern does not keep.
    is_reduced: bool = False


def read_file(path: str | os.PathLike[str], progress: Progress | None = None) -> list[ReadResult]:
    """Every pattern in a file; at least one, or PatternError."""
    with _naming(os.fspath(path)):
        try:
            if Path(path).stat().st_size > MAX_TEXT_BYTES:
                raise too_much_text()
            stream = Path(path).open("rb")  # noqa: SIM115
        except ValueError as error:
            raise error if isinstance(error, PatternError) else PatternError("no such file") from None
        with stream:
            return read_stream(stream, os.fspath(path), progress)


def read_stream(stream: BinaryIO, name: str, progress: Progress | None = None) -> list[ReadResult]:
    progress = progress or Progress()
    with _naming(name):
        return read_text(decode(read_bytes(stream, progress), progress), progress)


def read_pasted(text: str, name: str, progress: Progress | None = None) -> list[ReadResult]:
    with _naming(name):
        return read_text(text, progress)


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except PatternError as error:
        raise PatternError(error.cause, error.line, source) from None
    except OSError as error:
        causes = {FileNotFoundError: "no such file", IsADirectoryError: "this is a folder, not a file"}
        cause = causes.get(type(error), f"cannot be read: {(error.strerror or str(error)).lower()}")
        raise PatternError(cause, source=source) from None


def read_text(text: str | bytes, progress: Progress | None = None) -> list[ReadResult]:
    """Every pattern in a text; at least one, or PatternError."""
    progress = progress or Progress()
    if len(text) > MAX_TEXT_BYTES:
        raise too_much_text()
    text = (decode(text, progress) if isinstance(text, bytes) else text).removeprefix("\ufeff")
    if not text or text.isspace():
        raise PatternError("the input is empty")
    if _WEB_PAGE.match(text[:4000]):
        raise PatternError("this is a web page, not a pattern: copy the pattern's own text, or save its file")
    segments = segments_of(text, progress)
    # Prose is searched for things that merely look like patterns only if nothing surer is found.
    found = _read_all(segments, bare_prose=False) or _read_all(segments, bare_prose=True)
    if not found:
        start = len(text) - len(text.lstrip())
        line = text[start : start + 100].splitlines()[0]
        cause = f"no pattern found: {quoted(line)} does not begin any format that LifeLab reads"
        raise PatternError(cause, text.count("\n", 0, start) + 1)
    return found


def _read_all(segments: list[TextSegment], bare_prose: bool) -> list[ReadResult]:
    found: list[ReadResult] = []
    try:
        for segment in segments:
            count = len(found)
            for bare in (False, True):
                if len(found) == count and (not bare or bare_prose or segment.is_code_block):
                    _read_segment(segment, bare, found)
    except PatternError as error:
        if not found:
            raise
        note = f"the rest of the text was not read ({error})"
        found = [replace(each, warnings=(*each.warnings, note)) for each in found]
    return found


def _read_segment(segment: TextSegment, bare: bool, found: list[ReadResult]) -> None:
    finders: dict[Format, Finder] = {
        format: finder for format in FORMATS if (finder := format.find_bare if bare else format.find)
    }
    starts: dict[Format, int] = dict.fromkeys(finders, -1)
    position = 0
    while position < len(segment.text):
        for format in [format for format, start in starts.items() if start < position]:
            start = finders[format](segment, position)
            if start is None:
                del starts[format]
            else:
                starts[format] = start
        if not starts:
            return
        format = min(starts, key=starts.__getitem__)
        if len(found) == MAX_PATTERNS:
            raise segment.error(f"the limit is {MAX_PATTERNS} patterns in one text", starts[format])
        builder = format.read(segment, starts[format])
        pattern, line = builder.pattern(), segment.line_number(builder.start)
        empty = [] if pattern.board else ["the pattern has no live cells"]
        if (
            bare
            and not segment.is_code_block
            and len(segment.text) > max(_LONG_PROSE, 10 * (builder.end - builder.start))
        ):
            builder.warnings.append(f"most of the text is no pattern; this is what line {line} looks like")
        is_reduced = builder.last_state > len(pattern.rule.states.names)
        found.append(ReadResult(pattern, line, (*builder.warnings, *empty), is_reduced))
        position = max(builder.end, builder.start + 1)


def choose(found: list[ReadResult], number: int | None, how: str) -> ReadResult:
    """The pattern of that number, from 1; without one the first, with a warning that says `how` to choose."""
    if number is not None:
        if not 1 <= number <= len(found):
            raise PatternError(f"there is no pattern {number}: the text holds {len(found)}")
        return found[number - 1]
    first = found[0]
    if len(found) == 1:
        return first
    lines = ", ".join(str(each.line) for each in found[:8]) + (", ..." if len(found) > 8 else "")
    note = f"the text holds {len(found)} patterns (at lines {lines}); this is the first, and {how} chooses another"
    return replace(first, warnings=(*first.warnings, note))
