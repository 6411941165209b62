"""Python and NumPy lists of rows, each a list or a string. They are matched as text and never evaluated."""

import re
from collections.abc import Iterator

from lifelab.core import Pattern, Progress, quoted
from lifelab.formats.builder import PatternBuilder, labelled_lines
from lifelab.formats.codecs.plaintext import ALIVE, BITS, DEAD, refuse_two_live_marks
from lifelab.formats.codecs.table import bits_of, warn_if_pairs, warn_if_ragged
from lifelab.formats.rows import CellCollector, spelled_rows
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_GAP = r"(?:\n\.\.\.|\s|#.*+)*+"
_STRING = rf"""['"][ 01{ALIVE}{DEAD}]*+['"]"""
_START = re.compile(
    rf"#.*|(\[){_GAP}\[(?=\s*(?:[\[\]\-+'\"0-9]|True|False|true|false))|(\(\s*\(\s*[01]\s*,)|(\[\s*\(\s*[01]\s*,)"
    rf"|([\[(]){_GAP}{_STRING}{_GAP},{_GAP}{_STRING}|(\[)\s*{_STRING}(?<=.{{2}}[01{ALIVE}{DEAD}]['\"])\s*,?\s*\]"
)
_ROW = re.compile(rf"{_GAP},?{_GAP}(?:(?:np\.|numpy\.)?array\()?([\[(])([^\[\]()]*+)([\[\]()]?)")
_STRING_ROW = re.compile(rf"""{_GAP},?{_GAP}['"]([^'"\n]*)['"]""")
# The writer says this of a list that has two columns, which could otherwise be coordinates.
_ROWS = "[  # rows"
_CLOSE = re.compile(rf"{_GAP},?{_GAP}[\])]")


def find_bare(segment: TextSegment, position: int) -> int | None:
    matches = _START.finditer(segment.text, position, position + SEARCH_RANGE)
    return next((match.start() for match in matches if match.lastindex), None)


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start)
    _read_comments(builder)
    text = segment.text
    cells = CellCollector(segment)
    widths: dict[int, int] = {}
    marks: set[str] = set()
    position = start + 1
    y = 0
    rows = []
    while not (close := _CLOSE.match(text, position)):
        if string := _STRING_ROW.match(text, position):
            bits = string[1].translate(BITS).replace(" ", "0")
            if stranger := re.search("[^01]", bits):
                raise segment.error(f"unexpected {quoted(stranger[0])} in a row of cells", string.start(1))
            cells.add_row(bits, 0, y, string.start(1))
            marks.update(string[1].upper())
            position, y = string.end(), y + 1
            continue
        row = _ROW.match(text, position)
        if not row or not row[3]:
            rest = text[position : position + 200].lstrip(", \t\n")
            if row or not rest:
                raise segment.error("the list is truncated: a closing bracket is missing", len(text) - 1)
            raise segment.error(
                f"expected a row of 0 and 1, not {quoted(rest.partition(chr(10))[0])}", text.index(rest, position)
            )
        if row[3] in "[(":
            raise segment.error("the list is nested too deeply: expected rows of 0 and 1", row.start(3))
        values = re.sub(r"#.*", "", row[2]).replace(",", " ")
        if "..." in values:
            raise segment.error("NumPy left out part of this array ('...'); print it with .tolist()", row.start(2))
        bits = bits_of(values.split(), segment, row.start(2))
        cells.add_row(bits, 0, y, row.start(2))
        widths.setdefault(len(bits), row.start(2))
        rows += [bits] if y < 5 and set(values) <= set("01 \t\n") else []
        position, y = row.end(), y + 1
    if text[close.end() : close.end() + 20].lstrip(" ").startswith(("*", "+")):
        raise segment.error("the list is followed by arithmetic, which LifeLab does not evaluate", close.end())
    refuse_two_live_marks(marks, segment, start)
    warn_if_ragged(builder, widths)
    warn_if_pairs(builder, [] if text.startswith(_ROWS, start) else rows)
    builder.cells, builder.end = cells.tree(), close.end()
    return builder


def _read_comments(builder: PatternBuilder) -> None:
    segment = builder.segment
    first = stop = segment.line_start(builder.start)
    while first and segment.text.startswith("#", segment.line_start(first - 1)):
        first = segment.line_start(first - 1)
    builder.start = first if first < stop else builder.start
    for _, line in segment.lines(first, stop):
        builder.take_labelled(line[1:].removeprefix(" "))


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    opening = _ROWS if pattern.bounds and pattern.bounds.width == 2 else "["
    yield f"{labelled_lines(pattern, '# ')}cells = {opening}\n".encode()
    rows = spelled_rows(pattern.alive, pattern.bounds, b"01", 3, progress) if pattern.bounds else [b"0"]
    yield from (b"    [" + row.replace(b"0", b"0, ").replace(b"1", b"1, ")[:-2] + b"],\n" for row in rows)
    yield b"]\n"
