"""Python and NumPy nested lists. They are matched as text and never evaluated."""

import re
from collections.abc import Iterator

from lifelab.core import Pattern, Progress, quoted
from lifelab.formats.builder import PatternBuilder, labelled_lines
from lifelab.formats.codecs.table import bits_of, warn_if_ragged
from lifelab.formats.rows import CellCollector, spelled_rows
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_GAP = r"(?:\n\.\.\.|\s|#.*+)*+"
_START = re.compile(
    rf"#.*|(\[){_GAP}\[(?=\s*(?:[\[\]\-+'\"0-9]|True|False|true|false))|(\(\s*\(\s*[01]\s*,)|(\[\s*\(\s*[01]\s*,)"
)
_ROW = re.compile(rf"{_GAP},?{_GAP}(?:(?:np\.|numpy\.)?array\()?([\[(])([^\[\]()]*+)([\[\]()]?)")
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
    position, y = start + 1, 0
    while not (close := _CLOSE.match(text, position)):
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
        position, y = row.end(), y + 1
    if text[close.end() : close.end() + 20].lstrip(" ").startswith(("*", "+")):
        raise segment.error("the list is followed by arithmetic, which LifeLab does not evaluate", close.end())
    warn_if_ragged(builder, widths)
    builder.cells, builder.end = cells.tree(), close.end()
    return builder


def _read_comments(builder: PatternBuilder) -> None:
    segment = builder.segment
    first = stop = segment.line_start(builder.start)
    while first and segment.text.startswith("#", segment.line_start(first - 1)):
        first = segment.line_start(first - 1)
    for _, line in segment.lines(first, stop):
        builder.take_labelled(line[1:].removeprefix(" "))


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    yield f"{labelled_lines(pattern, '# ')}cells = [\n".encode()
    rows = spelled_rows(pattern.alive, pattern.bounds, b"01", 3, progress) if pattern.bounds else [b"0"]
    yield from (b"    [" + row.replace(b"0", b"0, ").replace(b"1", b"1, ")[:-2] + b"],\n" for row in rows)
    yield b"]\n"
