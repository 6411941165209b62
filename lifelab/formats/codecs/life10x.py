"""Life 1.05 (blocks of rows), Life 1.06 (a cell on each line), and the XLife files from which they came."""

import re
from collections.abc import Iterator

import numpy as np

from lifelab.core import Pattern, Progress, quoted
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.rows import CellCollector
from lifelab.formats.segments import SEARCH_RANGE, TextSegment, start_of

_SIGNATURE = re.compile(r"^[ \t]*#Life[ \t]*1\.0[2-6]", re.MULTILINE | re.IGNORECASE)
# XLife wrote the same blocks and coordinates with no signature.
_UNSIGNED = re.compile(
    r"^(?:#.*\n){0,200}?(?:#P[ \t0-9+-]*\n(?:#.*\n){0,200}[.*]+[ \t]*\n"
    r"|#[AR][ \t0-9+-]*\n(?:#.*\n){0,200}[ \t0-9+-]+\n"
    r"|#I[ \t]+\S+(?:[ \t]+[+-]?[0-9]+)+[ \t]*\n)",
    re.MULTILINE,
)
_ROW = re.compile(r"[.*Oo]+")
_BITS = str.maketrans("*Oo", "111")
_PAIRS = re.compile(r"(?:[ \t]*+[+-]?[0-9]{1,18}+[ \t]++[+-]?[0-9]{1,18}+[ \t]*+\n){1,20000}+")
_PAIR = re.compile(r"([+-]?[0-9]+)[\s,]+([+-]?[0-9]+)")


def find(segment: TextSegment, position: int) -> int | None:
    return start_of(_SIGNATURE, segment, position)


def find_bare(segment: TextSegment, position: int) -> int | None:
    return start_of(_UNSIGNED, segment, position, SEARCH_RANGE // 16)


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start)
    text = segment.text
    cells = CellCollector(segment)
    position = segment.next_line(start) if _SIGNATURE.match(text, start) else start
    x = y = 0
    offset = 0, 0
    after_gap = False
    while position < len(text) and not _SIGNATURE.match(text, position):
        if offset == (0, 0) and (pairs := _PAIRS.match(text, position)):
            cells.add_pairs(pairs[0].split(), position)
            position, after_gap = pairs.end(), False
            continue
        line = segment.line(position).strip()
        if _ROW.fullmatch(line):
            cells.add_row(line.translate(_BITS), x, y, position)
            y += 1
        elif re.match(r"#P(?![A-Za-z])", line):
            x, y = _pair(builder, line[2:].strip() or "0 0", position)
        elif line in ("#A", "#R") or (line.startswith("#R") and _PAIR.fullmatch(line[2:].strip())):
            offset = _pair(builder, line[2:].strip() or "0 0", position)
        elif line.startswith("#"):
            if line != "#N":
                builder.take_directive(line, position)
        elif after_gap and re.search(r"[A-Za-z]{2}", line):
            break
        elif line:
            across, down = _pair(builder, line, position)
            cells.add_row("1", offset[0] + across, offset[1] + down, position)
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
    corner = np.array([tree.x, tree.y], object if max(abs(tree.x), abs(tree.y)) >> 60 else np.int64)
    for x, y in tree.blocks().bands():
        progress.report(written / tree.population)
        written += len(x)
        yield b"%d %d\n" * len(x) % tuple((np.stack([x, y], axis=1) + corner).ravel().tolist())
