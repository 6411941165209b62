"""The one way in: files, standard input and pasted text all come through here."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

from lifelab.core import Pattern, PatternError, Progress, counted, quoted
from lifelab.core.limits import MAX_TEXT_BYTES, check_listed_cells
from lifelab.formats import archives, context, embedded, list_names, rule_files
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.decoding import decode, read_bytes, read_failure, too_much_text, without_gzip
from lifelab.formats.registry import FORMATS, Format
from lifelab.formats.rule_files import RuleFinder
from lifelab.formats.segments import CellCount, TextSegment, segments_of

MAX_PATTERNS = 1_000_000
_PICTURE = re.compile(rb"\x89PNG|GIF8[79]a|\s*P[14]\s+(?:#.*\s+)*[0-9]+\s+(?:#.*\s+)*[0-9]+\s")
# A file's kind is told from its first so many characters.
_HEAD_CHARACTERS = 4000
_LONG_PROSE_CHARACTERS = 2000
_WEB_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.{0,2000}?-->\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I | re.S
)


@dataclass(frozen=True)
class ReadResult:
    """A pattern, where it starts, and what its reader wants the user to know."""

    make: Callable[[], Pattern]
    line: int = 1
    warnings: tuple[str, ...] = ()
    # Whether the source had more in it than the pattern keeps, as a zip or a picture has.
    is_reduced: bool = False
    # The file that it is from, within a zip.
    member: str = ""
    # The text just before it, if that may hold its name.
    lead_in: str = ""

    @cached_property
    def pattern(self) -> Pattern:
        return self.make()

    @property
    def place(self) -> str:
        if not self.member:
            return f"line {self.line}"
        return f"{self.member}, line {self.line}" if self.line > 1 else self.member


class ReadResults(list[ReadResult]):
    """The patterns of one source, and why each other part of it that looked like one was passed over."""

    def __init__(self, found: Iterable[ReadResult] = ()) -> None:
        super().__init__(found)
        self.skipped: list[PatternError] = []

    @property
    def count_with_skipped(self) -> int:
        return len(self) + len(self.skipped)

    def with_omissions(self, chosen: ReadResult) -> ReadResult:
        """One of the patterns, with a warning of whatever was passed over."""
        if not self.skipped:
            return chosen
        more = f"; and {counted(len(self.skipped) - 1, 'other part')}" if len(self.skipped) > 1 else ""
        return replace(chosen, warnings=(*chosen.warnings, f"part of the text was not read ({self.skipped[0]}{more})"))


def read_file(path: str | os.PathLike[str], progress: Progress | None = None) -> ReadResults:
    """Every pattern in a file; at least one, or PatternError."""
    with _naming(os.fspath(path)):
        try:
            if Path(path).stat().st_size > MAX_TEXT_BYTES:
                raise too_much_text()
            stream = Path(path).open("rb")  # noqa: SIM115
        except ValueError as error:
            raise error if isinstance(error, PatternError) else PatternError("no such file") from None
        with stream:
            return read_stream(stream, os.fspath(path), progress, RuleFinder(Path(path).absolute().parent))


def read_stream(
    stream: BinaryIO, name: str, progress: Progress | None = None, tables: RuleFinder | None = None
) -> ReadResults:
    progress = progress or Progress()
    with _naming(name):
        return read_text(read_bytes(stream, progress), progress, tables)


def read_pasted(text: str | bytes, name: str, progress: Progress | None = None) -> ReadResults:
    with _naming(name):
        return read_text(text, progress)


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except PatternError as error:
        raise PatternError(error.cause, error.line, source) from None
    except OSError as error:
        raise PatternError(read_failure(error), source=source) from None


def read_text(text: str | bytes, progress: Progress | None = None, tables: RuleFinder | None = None) -> ReadResults:
    """Every pattern in a text, or in the bytes of any file; at least one, or PatternError."""
    progress, tables = progress or Progress(), tables or RuleFinder()
    if len(text) > MAX_TEXT_BYTES:
        raise too_much_text()
    if isinstance(text, bytes) and text.startswith(archives.SIGNATURES):
        return _read_zip(text, progress, tables)
    return _read_one_file(text, progress, CellCount(), tables)


def read_stored(text: str) -> Pattern:
    """The pattern of a text that LifeLab wrote and kept itself, as in the catalogue or a recovery file."""
    found = read_text(text, tables=RuleFinder(is_for_stored_text=True))
    if found.skipped:
        raise found.skipped[0]
    if len(found) > 1 or found[0].is_reduced:
        raise PatternError("its text is not that of one whole pattern")
    return found[0].pattern


def _read_zip(data: bytes, progress: Progress, tables: RuleFinder) -> ReadResults:
    found, cell_count = ReadResults(), CellCount()
    with archives.open_zip(io.BytesIO(data)) as archive:
        members = sorted(archives.members_of(archive), key=archives.may_be_no_pattern)
        archives.check_unpacked_size(archive, members, progress)
        tables = archives.with_tables_of(archive, tables, progress)
        for done, member in enumerate(members):
            if member.filename.lower().endswith(rule_files.EXTENSION) or member.filename == archives.INDEX_NAME:
                continue
            progress.report(done / len(members))
            try:
                archives.check_name(member.filename)
                data = archives.unpacked(archive, member, progress)
                own = _read_one_file(data, progress.quiet(), cell_count, tables.for_member(member.filename))
            except PatternError as error:
                own = ReadResults()
                own.skipped.append(error)
            found += [replace(each, member=member.filename, is_reduced=True) for each in own]
            found.skipped += [PatternError(each.cause, each.line, member.filename) for each in own.skipped]
        has_only_scraps = all(archives.may_be_no_pattern(archive.getinfo(each.member)) for each in found)
        if has_only_scraps and not any(each.pattern.rule.notation in _names_in(tables) for each in found):
            found[:0] = _empty_boards(tables, found.skipped)
    if not found:
        # A script or a rule says less about why than the pattern that needs it.
        causes = sorted(found.skipped, key=lambda error: "rule '" not in error.cause)
        raise PatternError(f"the zip holds no pattern that LifeLab reads{f' ({causes[0]})' if causes else ''}")
    return found


def _names_in(tables: RuleFinder) -> list[str]:
    return [file.name for file in tables.in_zip]


def _empty_boards(tables: RuleFinder, skipped: list[PatternError]) -> Iterator[ReadResult]:
    """A board for each rule of a zip that has no pattern for it."""
    for file in tables.in_zip:
        try:
            yield replace(_empty_board(file.name, tables.for_member(file.place)), member=file.place)
        except PatternError as error:
            skipped.append(error)


def _empty_board(name: str, tables: RuleFinder) -> ReadResult:
    warnings = ["this is a rule table with no pattern"]
    empty = Pattern(rule=replace(tables, warnings=warnings).find(name))
    return ReadResult(lambda: empty, 1, tuple(warnings), is_reduced=True)


def _read_one_file(data: str | bytes, progress: Progress, cell_count: CellCount, tables: RuleFinder) -> ReadResults:
    data = without_gzip(data, progress) if isinstance(data, bytes) else data
    text = data if isinstance(data, str) or _PICTURE.match(data[:_HEAD_CHARACTERS]) else decode(data)
    text = text.removeprefix("\ufeff") if isinstance(text, str) else text
    if isinstance(text, bytes) or _PICTURE.match(text[:_HEAD_CHARACTERS].encode(errors="replace")):
        # Imported here, since Pillow takes time to load that text need not wait.
        from lifelab.formats.pictures import read_picture, text_in_png

        if isinstance(text, bytes) and (held := text_in_png(text)):
            return _read_held(held, progress, cell_count)
        picture, warnings = read_picture(text if isinstance(text, bytes) else text.encode(errors="replace"))
        cell_count.cells += picture.population
        check_listed_cells(cell_count.cells)
        return ReadResults([ReadResult(lambda: picture, 1, tuple(warnings), is_reduced=True)])
    if not text or text.isspace():
        raise PatternError("the input is empty")
    if embedded.SVG_START.match(text[:_HEAD_CHARACTERS]):
        return _read_held(embedded.text_in_svg(text, progress), progress, cell_count)
    if _WEB_PAGE.match(text[:_HEAD_CHARACTERS]):
        raise PatternError("this is a web page, not a pattern: copy the pattern's own text, or save its file")
    segments = segments_of(text, progress, cell_count, tables)
    # Prose is searched for things that merely look like patterns only if nothing surer is found.
    for bare_prose in (False, True):
        found = _read_segments(segments, bare_prose)
        if found:
            return _named_by_text(found, progress)
        if found.skipped:
            raise found.skipped[0]
    if names := segments[0].tables.names:
        finder = replace(tables, in_text=segments[0].tables.for_pattern(names[0], 1))
        return ReadResults([_empty_board(names[0], finder)])
    start = len(text) - len(text.lstrip())
    line = text[start : start + 100].splitlines()[0]
    cause = f"no pattern found: {quoted(line)} does not begin any format that LifeLab reads"
    raise PatternError(cause, text.count("\n", 0, start) + 1)


def _named_by_text(found: ReadResults, progress: Progress) -> ReadResults:
    """Several patterns need names to be told apart, so those that have none take what the text calls them."""
    if len(found) > 1:
        for place, name in enumerate(list_names.names_in([each.lead_in for each in found], progress)):
            if name:
                found[place] = replace(found[place], make=partial(_with_name, found[place].make, name))
    return found


def _with_name(make: Callable[[], Pattern], name: str) -> Pattern:
    pattern = make()
    return pattern if pattern.name else replace(pattern, name=name)


def _read_held(text: str, progress: Progress, cell_count: CellCount) -> ReadResults:
    """The pattern that a picture holds."""
    cell_count.count_text(len(text))
    finder = RuleFinder(is_for_stored_text=True)
    found = _read_segments(segments_of(text, progress, cell_count, finder), bare_prose=False)
    if not found:
        raise PatternError("the pattern in this picture is damaged")
    return ReadResults([replace(found[0], is_reduced=True)])


def _read_segments(segments: list[TextSegment], bare_prose: bool) -> ReadResults:
    """A bare pattern has no signature. It is sought only where there is no other: in code, and if asked, in prose."""
    found = ReadResults()
    # The end of the segment before, if that held no pattern, since it may give the rule or the name of the next.
    earlier = ""
    for segment in segments:
        count_before = found.count_with_skipped
        _read_segment(segment, found, earlier, bare=False)
        if found.count_with_skipped == count_before and (bare_prose or segment.is_code_block):
            _read_segment(segment, found, earlier, bare=True)
        earlier = segment.text[-context.REACH :] if found.count_with_skipped == count_before else ""
    return found


class _PatternStarts:
    """Where patterns begin in a segment. A format is sought again only once its last find has been passed."""

    def __init__(self, segment: TextSegment, bare: bool) -> None:
        self._segment = segment
        self._finders = {format: finder for format in FORMATS if (finder := format.find_bare if bare else format.find)}
        self._starts = dict.fromkeys(self._finders, -1)

    def first_from(self, position: int) -> tuple[Format, int] | None:
        self._segment.progress.check()
        passed = [format for format, start in self._starts.items() if start < position]
        for format in passed:
            start = self._finders[format](self._segment, position)
            if start is None:
                del self._starts[format]
            else:
                self._starts[format] = start
        return min(self._starts.items(), key=itemgetter(1), default=None)


def _read_segment(segment: TextSegment, found: ReadResults, earlier: str, bare: bool) -> None:
    starts = _PatternStarts(segment, bare)
    builders: list[PatternBuilder] = []
    position = 0
    while position < len(segment.text) and (first := starts.first_from(position)):
        format, start = first
        if found.count_with_skipped + len(builders) >= MAX_PATTERNS:
            found.skipped.append(segment.error(f"the limit is {MAX_PATTERNS:,} patterns in one text", start))
            break
        is_bare_block = bare and format.is_multiline
        try:
            builder = format.read(segment, start)
        except PatternError as error:
            if not found.skipped or str(found.skipped[-1]) != str(error):
                rest = "; nor is the rest" if is_bare_block and (found or builders) else ""
                found.skipped.append(PatternError(error.cause + rest, error.line))
            # With no signature to go by, what is left of a broken pattern would be taken for the next.
            if is_bare_block:
                break
            position = start + 1 if bare else segment.next_line(start)
        else:
            if is_bare_block:
                builder.lead_in = _lead_in(segment, position, start, earlier)
            builders.append(builder)
            position = max(builder.end, start + 1)
    _add_results(builders, segment, bare, found, earlier)


def _lead_in(segment: TextSegment, last_end: int, start: int, earlier: str) -> str:
    """The end of the text between two patterns. For a segment's first, it reaches back into the `earlier` text."""
    reach = list_names.LEAD_IN_CHARACTERS
    own = segment.text[max(last_end, start - reach) : start]
    return own if last_end else (earlier + own)[-reach:]


def _add_results(
    builders: list[PatternBuilder], segment: TextSegment, bare: bool, found: ReadResults, earlier: str
) -> None:
    """Give each pattern of a segment what the text round it says, and add it to `found`."""
    for index, builder in enumerate(builders):
        # The text between two patterns belongs to the second, and what opens the segment concerns them all.
        first = builders[index - 1].end if index else 0
        last = builder.end + context.REACH if builder is builders[-1] else builder.end
        above = segment.text[max(first, builder.start - context.REACH) : builder.start]
        below = segment.text[builder.end : last]
        opening = segment.text[: min(builders[0].start, context.REACH)] if index else ""
        try:
            context.take_context(builder, f"{above}\n{below}", f"{earlier}\n{opening}")
            found.append(_result(builder, is_doubtful=bare and not segment.is_code_block and len(builders) < 10))
        except PatternError as error:
            found.skipped.append(error)


def _result(builder: PatternBuilder, is_doubtful: bool) -> ReadResult:
    line = builder.segment.line_number(builder.start)
    # Cells that are not deferred are laid out now, so that a fault in them is found while the text is read.
    pattern = None if builder.deferred else builder.pattern()
    if pattern is not None and not pattern.board.bounds:
        builder.warnings.append("the pattern has no live cells")
    if is_doubtful and len(builder.segment.text) > max(_LONG_PROSE_CHARACTERS, 10 * (builder.end - builder.start)):
        builder.warnings.append(f"most of the text is no pattern; this is what line {line} looks like")
    make = builder.pattern if pattern is None else lambda: pattern
    return ReadResult(make, line, tuple(builder.warnings), lead_in=builder.lead_in)


def choose(found: ReadResults, number: int | None, how: str) -> ReadResult:
    """The pattern of that number, from 1; without one the first, with a warning that says `how` to choose."""
    if number is not None and not 1 <= number <= len(found):
        raise PatternError(f"there is no pattern {number}: the text holds {len(found)}")
    chosen = found.with_omissions(found[(number or 1) - 1])
    if number or len(found) == 1:
        return chosen
    places = [each.member or str(each.line) for each in found[:8]]
    if len(found) > len(places):
        places.append("...")
    source, preposition = ("zip", "in") if chosen.member else ("text", "at lines")
    where = f"{preposition} {', '.join(places)}"
    note = f"the {source} holds {len(found)} patterns ({where}); this is the first, and {how} chooses another"
    return replace(chosen, warnings=(*chosen.warnings, note))
