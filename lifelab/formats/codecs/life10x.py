"""Life 1.05 (blocks of rows) and Life 1.06 (a cell on each line)."""

import re
from collections.abc import Iterator

import numpy as np

from lifelab.core import Pattern, Progress, quoted
from lifelab.core.limits import check_listed_span
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.rows import CellCollector
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_SIGNATURE = re.compile(r"^[ \t]*#Life[ \t]*1\.0[56]", re.MULTILINE | re.IGNORECASE)
# XLife wrote the same blocks with no signature.
_UNSIGNED = re.compile(r"^(?:#.*\n){0,200}?#P[ \t0-9+-]*\n[.*]+[ \t]*\n", re.MULTILINE)
_ROW = re.compile(r"[.*Oo]+")
_BITS = str.maketrans("*Oo", "111")
_PAIRS = re.compile(r"(?:[ \t]*+[+-]?[0-9]{1,18}+[ \t]++[+-]?[0-9]{1,18}+[ \t]*+\n){1,20000}+")
_PAIR = re.compile(r"([+-]?[0-9]+)[\s,]+([+-]?[0-9]+)")


def find(segment: TextSegment, position: int) -> int | None:
    match = _SIGNATURE.search(segment.text, position, position + SEARCH_RANGE)
    return match.start() if match else None


def find_bare(segment: TextSegment, position: int) -> int | None:
    match = _UNSIGNED.search(segment.text, position, position + SEARCH_RANGE // 16)
    return match.start() if match else None


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start)
    text = segment.text
    cells = CellCollector(segment)
    position = segment.next_line(start) if _SIGNATURE.match(text, start) else start
    x = y = 0
    after_gap = False
    while position < len(text) and not _SIGNATURE.match(text, position):
        if pairs := _PAIRS.match(text, position):
            numbers = np.array(pairs[0].split(), np.int64)
            cells.add_cells(numbers[0::2], numbers[1::2], position)
            position, after_gap = pairs.end(), False
            continue
        line = segment.line(position).strip()
        if _ROW.fullmatch(line):
            cells.add_row(line.translate(_BITS), x, y, position)
            y += 1
        elif re.match(r"#P(?![A-Za-z])", line):
            x, y = _pair(builder, line[2:].strip() or "0 0", position)
        elif re.match(r"#R\s", line):
            builder.set_rule(line[2:], position)
        elif line.startswith("#"):
            if line != "#N":
                builder.take_tag(line)
        elif after_gap and re.search(r"[A-Za-z]{2}", line):
            break
        elif line:
            cells.add_row("1", *_pair(builder, line, position), position)
        position, after_gap = segment.next_line(position), not line
    builder.cells, builder.end = cells.tree(), position
    return builder


def _pair(builder: PatternBuilder, text: str, position: int) -> tuple[int, int]:
    match = _PAIR.fullmatch(text)
    if not match:
        raise builder.segment.error(f"expected x and y, or a row of '.' and '*', not {quoted(text)}", position)
    return builder.number(match[1], position), builder.number(match[2], position)


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    yield b"#Life 1.06\n"
    tree, written = pattern.alive, 0
    if bounds := tree.bounds:
        check_listed_span(max(-bounds.x, -bounds.y, bounds.right, bounds.bottom) + 1)
    for x, y in tree.blocks().bands():
        progress.report(written / tree.population)
        written += len(x)
        yield b"%d %d\n" * len(x) % tuple(np.stack([x + tree.x, y + tree.y], axis=1).ravel().tolist())
