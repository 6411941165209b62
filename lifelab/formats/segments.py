"""Text made ready for the format readers: split at forum tags and fences, with its line numbers kept."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lifelab.core import PatternError, Progress
from lifelab.core.limits import MAX_TEXT_BYTES, check_listed_cells
from lifelab.formats.decoding import too_much_text
from lifelab.formats.inline_tables import InlineTables, take_tables
from lifelab.formats.rule_files import RuleFinder

_WRAPPERS = re.compile(
    r"\[/?(?:code|quote|rle|viewer|spoiler|pre)(?:=[^\]\n]{0,80})?\]|</?(?:pre|code)>"
    r"|(?:```|~~~)[`~]*(?:[ \t]*(?![0-9box_-]*\s)[\w+-]{1,20}(?=[ \t]*\n))?|\"\"\"",
    re.IGNORECASE,
)
_WRAPPER_HINTS = ("```", "~~~", "[/", "</", "[code", "[CODE", '"""')
_SPACES = {0xA0: " ", 0x2007: " ", 0x2009: " ", 0x202F: " ", 0x3000: " ", 0x2212: "-", 0x2026: "..."}
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x200C, 0x200D, 0x200E, 0x200F, 0x2060, 0xFEFF])
_ODD_CHARACTER = re.compile("[" + "".join(map(chr, _SPACES | _INVISIBLE)) + "]")
_COMMENT = re.compile(r"[ \t]*(?:#[A-Za-z ]|!(?!\[/|```|</))")
# A step of a synthesis can start with ">" too, and is no quotation.
_QUOTE_MARKS = re.compile(r"^[ \t]*>(?![-+0-9 /]*/[^>\n]*>)[ \t>]*", re.MULTILINE)
_INK = re.compile(r"\S")
# Golly misreads very long lines, so a comment is written in lines of this length, each with a backslash after it.
LONGEST_COMMENT_LINE = 2000
_CONTINUED = re.compile(rf"^(?:[#!].{{{LONGEST_COMMENT_LINE - 1}}}\\\n)+[#!]..", re.MULTILINE)
_MAX_SEGMENTS = 10_000
_PIECE = 1 << 18
# How far past the last pattern a format with no signature is looked for.
SEARCH_RANGE = 1 << 20


@dataclass
class CellCount:
    """What has been read so far in one input, all of whose patterns share the limits."""

    cells: int = 0
    # Pictures hold their patterns packed, so a zip's own sizes do not show these.
    held_characters: int = 0

    def count_text(self, characters: int) -> None:
        self.held_characters += characters
        if self.held_characters > MAX_TEXT_BYTES:
            raise too_much_text()


@dataclass
class TextSegment:
    """A stretch of the input that ends in a line break."""

    text: str
    first_line: int = 1
    is_code_block: bool = False
    progress: Progress = field(default_factory=Progress)
    cell_count: CellCount = field(default_factory=CellCount)
    finder: RuleFinder = field(default_factory=RuleFinder)
    tables: InlineTables = field(default_factory=InlineTables)
    # A position and its count of line breaks, so that numbering many patterns stays linear.
    _counted: tuple[int, int] = (0, 0)

    @property
    def is_stored(self) -> bool:
        """Whether the text is known to be LifeLab's own, as that of a catalogue entry or a figure is."""
        return self.finder.is_for_stored_text

    def line_number(self, position: int) -> int:
        known, breaks = self._counted
        breaks += self.text.count("\n", known, position) - self.text.count("\n", position, known)
        self._counted = position, breaks
        return self.first_line + breaks

    def is_blank(self, start: int, stop: int) -> bool:
        return not _INK.search(self.text, start, stop)

    def line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def next_line(self, position: int) -> int:
        """Where the line after the one at `position` starts."""
        return self.text.find("\n", position) + 1 or len(self.text)

    def line(self, position: int) -> str:
        """The rest of the line at `position`, without its break."""
        return self.text[position : self.next_line(position)].removesuffix("\n")

    def error(self, cause: str, position: int) -> PatternError:
        return PatternError(cause, self.line_number(position))

    def count_cells(self, count: int, position: int) -> None:
        self.cell_count.cells += count
        try:
            check_listed_cells(self.cell_count.cells)
        except PatternError as error:
            raise self.error(error.cause, position) from None

    def reached(self, position: int) -> None:
        self.progress.report(position / len(self.text))

    def pieces(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        """That range cut at line ends into ranges short enough to leave other threads their turn."""
        while start < stop:
            self.progress.check()
            end = min(self.next_line(start + _PIECE), stop)
            yield start, end
            start = end

    def first(self, expression: re.Pattern[str], start: int) -> int:
        """Where an expression that stays within a line next matches, else the end of the text."""
        for first, last in self.pieces(start, len(self.text)):
            if match := expression.search(self.text, first, last):
                return match.start()
        return len(self.text)

    def lines(self, start: int, stop: int | None = None) -> Iterator[tuple[int, str]]:
        """Each line from there on, with its position."""
        for position, end in self.pieces(start, len(self.text) if stop is None else stop):
            for line in self.text[position:end].removesuffix("\n").split("\n"):
                yield position, line
                position += len(line) + 1


def segments_of(text: str, progress: Progress, cell_count: CellCount, finder: RuleFinder) -> list[TextSegment]:
    """The parts of a text in which patterns are looked for."""
    text, tables = take_tables(_normalised(text))
    segments: list[TextSegment] = []
    start = 0
    line = 1
    inside = False

    def add(stop: int) -> None:
        part = text[start:stop]
        if part and not part.isspace():
            part = part if part.endswith("\n") else part + "\n"
            segments.append(TextSegment(part, line, inside, progress, cell_count, finder, tables))

    wrappers = _WRAPPERS.finditer(text) if any(hint in text for hint in _WRAPPER_HINTS) else ()
    for count, wrapper in enumerate(wrappers):
        if count == _MAX_SEGMENTS:
            break
        if _COMMENT.match(text, max(start, text.rfind("\n", start, wrapper.start()) + 1)):
            continue
        add(wrapper.start())
        line += text.count("\n", start, wrapper.end())
        start = wrapper.end()
        mark = wrapper[0].lower()
        inside = not inside if mark[0] in '`~"' else mark[1] != "/" and not mark.startswith(("[quote", "[spoiler"))
    add(len(text))
    return segments or [TextSegment("\n", finder=finder, tables=tables)]


def _normalised(text: str) -> str:
    if "\r" in text:
        # A doubled CR comes from writing CRLF through a Windows text file.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\\\n" in text:
        text = _CONTINUED.sub(lambda lines: re.sub(r"\\\n...", "", lines[0]), text)
    if not text.isascii() and _ODD_CHARACTER.search(text):
        table = _SPACES | _INVISIBLE
        text = "\n".join(line if _COMMENT.match(line) else line.translate(table) for line in text.split("\n"))
    if text.startswith(">") or "\n>" in text:
        text = _QUOTE_MARKS.sub("", text)
    return text


def start_of(signature: re.Pattern[str], segment: TextSegment, position: int, reach: int = SEARCH_RANGE) -> int | None:
    match = signature.search(segment.text, position, position + reach)
    return match.start() if match else None
