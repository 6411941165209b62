"""Tables of 0 and 1, as spreadsheets, pandas and NumPy save them."""

import re
from itertools import islice, takewhile

from lifelab.core import quoted
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.rows import CellCollector
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_VALUE = re.compile(r"[+]?([01])(?:[.,]0*)?(?:e[+-]?0+)?|(true|[xo*])|(false|[.-])|", re.IGNORECASE)
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?(?:e[+-][0-9]+)?|true|false|[01x]+)"
_ROW = re.compile(rf"[ \t,;\"']*+(?:{_NUMBER}(?:[ \t,;\"']++|$))++", re.IGNORECASE)
_MARKED_ROW = re.compile(r'(?=.*[,;\t])(?=.*[xo*])(?:[ "]*[xo*.-]?[ "]*(?:[,;\t]|$))++', re.IGNORECASE)
_EMPTY_ROW = re.compile(r"[ \t\"]*[,;\t][ \t,;\"]*")
_SIZE = re.compile(r"[ \t]*([1-9][0-9]{0,8})[ \t,;x×]+([1-9][0-9]{0,8})[ \t,;]*\n(?=[^\n]*[01x.*o])", re.IGNORECASE)
_MAX_ROW_SAMPLE = 20_000


def bits_of(values: list[str], segment: TextSegment, position: int) -> str:
    """One `0` or `1` for each value. An empty value is dead, as in a spreadsheet."""
    bits = {}
    for value in dict.fromkeys(values):
        match = _VALUE.fullmatch(value.strip(" \t\"'"))
        if not match:
            raise segment.error(f"a cell is 0 or 1, not {quoted(value.strip())}", position)
        bits[value] = match[1] or ("1" if match[2] else "0")
    return "".join(map(bits.__getitem__, values))


def warn_if_ragged(builder: PatternBuilder, widths: dict[int, int]) -> None:
    """Warn if rows differ in length. `widths` gives where each length first occurs, in order."""
    if len(widths) > 1:
        (usual, _), (other, position), *_ = widths.items()
        line = builder.segment.line_number(position)
        builder.warnings.append(f"line {line}: this row has {other} cells and the first {usual}; short rows end dead")


def warn_if_pairs(builder: PatternBuilder, rows: list[str]) -> None:
    """Warn if the first five rows could be a list of cells: each has two values, and none comes twice."""
    if rows and {len(row) for row in rows} == {2} and len(set(rows)) == len(rows):
        builder.warnings.append(
            "these pairs of 0 and 1 could be coordinates or a table; they are read as the rows of a table. "
            "For coordinates, put them under a line 'x,y', or in braces"
        )


def _is_row(line: str) -> bool:
    sample = line if len(line) < _MAX_ROW_SAMPLE else line[: _MAX_ROW_SAMPLE // 2].rstrip("0123456789.e+-") or "0"
    return bool(_ROW.fullmatch(sample) or _MARKED_ROW.fullmatch(sample))


def _is_near_miss(line: str) -> bool:
    """Whether a line has enough of 0 and 1 to be a row with a mistake rather than prose."""
    line = line[:_MAX_ROW_SAMPLE].strip()
    values = re.split(r"[ \t,;\"]+", line)
    values = list(values[0]) if len(values) == 1 else values
    cells = sum(value in ("0", "1") for value in values)
    is_split = len(re.findall(r"[,;\t]", line)) >= len(values) - 1 > 1 and cells > 0
    return (is_split or 2 * cells >= len(values) > 1) and not re.search(r"[\[(=]", line)


def find_bare(segment: TextSegment, position: int) -> int | None:
    """Find the start of the next table: two rows together, or one that is all there is."""
    stop = min(segment.next_line(position + SEARCH_RANGE), len(segment.text))
    previous, has_row = None, False
    for start, line in segment.lines(position, segment.next_line(stop)):
        is_row = _is_row(line) and bool(re.search("[01xo*]|true|false", line, re.IGNORECASE))
        if previous is not None and (is_row or (has_row and _is_near_miss(line))):
            return previous
        if (
            is_row
            and len(line.strip()) > 1
            and segment.is_blank(0, start)
            and segment.is_blank(start + len(line), stop)
        ):
            return start
        if line.strip() and not _EMPTY_ROW.fullmatch(line):
            first = start if previous is None else previous
            previous, has_row = first if is_row or _is_near_miss(line) else None, is_row
    return None


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start, end=len(segment.text))
    size, start = _size_and_start(segment, start)
    sample = segment.line(start) + segment.line(segment.next_line(start))
    separator = next((mark for mark in ";\t," if mark in sample.strip(" ")), None)
    cells = CellCollector(segment)
    widths: dict[int, int] = {}
    has_header, has_index = _margins(segment, start, separator)
    y = 0
    gap = None
    rows = []
    for position, line in segment.lines(start):
        if not line.strip(" "):
            gap = gap or position
            continue
        if not (_is_row(line) or _EMPTY_ROW.fullmatch(line) or _is_near_miss(line)):
            builder.end = position
            break
        values = _split(line, separator)
        if position == start and has_header:
            continue
        bits = bits_of(values[has_index:], segment, position)
        if gap and y:
            if len(bits) not in widths:
                builder.end = position
                break
            if not builder.warnings:
                builder.warnings.append(f"line {segment.line_number(gap)}: empty lines within the table were skipped")
        cells.add_row(bits, 0, y, position)
        widths.setdefault(len(bits), position)
        rows += [bits] if y < 5 and len(_split(line, separator or " ")) > 1 else []
        y, gap = y + 1, None
    warn_if_ragged(builder, widths)
    _warn_if_other_size(builder, size, max(widths, default=0), y)
    builder.cells = cells.tree()
    if not (size or has_header or has_index):
        warn_if_pairs(builder, rows)
    return builder


def _size_and_start(segment: TextSegment, start: int) -> tuple[tuple[int, int] | None, int]:
    """Any size that is given on the first line or the one above it, and where the rows begin."""
    if size := _size_at(segment, start):
        return size, segment.next_line(start)
    if start:
        return _size_at(segment, segment.line_start(start - 1)), start
    return None, start


def _warn_if_other_size(builder: PatternBuilder, size: tuple[int, int] | None, width: int, height: int) -> None:
    if size and sorted(size) != sorted([width, height]):
        builder.warnings.append(f"the size is given as {size[0]} × {size[1]}, but the table is {width} × {height}")


def _size_at(segment: TextSegment, position: int) -> tuple[int, int] | None:
    """The width and height on that line, in either order, unless it is a row of two live cells."""
    size = _SIZE.match(segment.text, position)
    return (int(size[1]), int(size[2])) if size and (size[1], size[2]) != ("1", "1") else None


def _split(line: str, separator: str | None) -> list[str]:
    values = line.split(separator)
    return list(values[0].strip('"')) if separator is None and len(values) == 1 and "." not in line else values


def _counts_up(values: list[str]) -> bool:
    names = [value.strip('" ') for value in values]
    return bool(names) and any(names == [str(n) for n in range(first, first + len(names))] for first in (0, 1))


def _margins(segment: TextSegment, start: int, separator: str | None) -> tuple[bool, bool]:
    """Whether the first row numbers the columns, and the first column the rows, as pandas and R write them."""
    lines = takewhile(_is_row, (line for _, line in islice(segment.lines(start), 5)))
    rows = [_split(line[:_MAX_ROW_SAMPLE], separator)[:100] for line in lines]
    if not rows:
        return False, False
    above = _split(segment.line(segment.line_start(start - 1))[:_MAX_ROW_SAMPLE], separator) if start else []
    has_corner = not rows[0][0].strip('" ')
    numbers = rows[0][has_corner:]
    # Two numbers could be cells too, unless the rows below are also numbered.
    is_numbered_below = len(rows) > 2 and _counts_up([row[0] for row in rows[1:]])
    has_header = _counts_up(numbers) and (len(numbers) > 2 or (has_corner and is_numbered_below))
    has_named_corner = len(above) == len(rows[0]) > 1 and not above[0].strip('" ') and all(above[1:])
    labels = [row[0] for row in rows[has_header:]]
    return has_header, _counts_up(labels) and (len(labels) > 2 or has_named_corner or (has_header and has_corner))
