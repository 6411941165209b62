"""Life 1.05 (blocks of rows) and Life 1.06 (a cell on each line)."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from lifelab.core.errors import quoted
from lifelab.core.limits import check_listed_span
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.formats.draft import Draft
from lifelab.formats.passage import SEARCH_RANGE, Passage
from lifelab.formats.rows import CellCollector

_SIGNATURE = re.compile(r"^[ \t]*#Life[ \t]*1\.0[56]", re.MULTILINE | re.IGNORECASE)
# XLife wrote the same blocks with no signature.
_UNSIGNED = re.compile(r"^(?:#.*\n){0,200}?#P[ \t0-9+-]*\n[.*]+[ \t]*\n", re.MULTILINE)
_ROW = re.compile(r"[.*Oo]+")
_BITS = str.maketrans("*Oo", "111")
_PAIRS = re.compile(r"(?:[ \t]*+[+-]?[0-9]{1,18}+[ \t]++[+-]?[0-9]{1,18}+[ \t]*+\n){1,20000}+")
_PAIR = re.compile(r"([+-]?[0-9]+)[\s,]+([+-]?[0-9]+)")


def find(passage: Passage, position: int) -> int | None:
    match = _SIGNATURE.search(passage.text, position, position + SEARCH_RANGE)
    return match.start() if match else None


def find_bare(passage: Passage, position: int) -> int | None:
    match = _UNSIGNED.search(passage.text, position, position + SEARCH_RANGE // 16)
    return match.start() if match else None


def read(passage: Passage, start: int) -> Draft:
    draft = Draft(passage, start)
    text = passage.text
    cells = CellCollector(passage)
    position = passage.next_line(start) if _SIGNATURE.match(text, start) else start
    x = y = 0
    after_gap = False
    while position < len(text) and not _SIGNATURE.match(text, position):
        if pairs := _PAIRS.match(text, position):
            numbers = np.array(pairs[0].split(), np.int64)
            cells.add_cells(numbers[0::2], numbers[1::2], position)
            position, after_gap = pairs.end(), False
            continue
        line = passage.line(position).strip()
        if _ROW.fullmatch(line):
            cells.add_row(line.translate(_BITS), x, y, position)
            y += 1
        elif re.match(r"#P(?![A-Za-z])", line):
            x, y = _pair(draft, line[2:].strip() or "0 0", position)
        elif re.match(r"#R\s", line):
            draft.set_rule(line[2:], position)
        elif line.startswith("#"):
            if line != "#N":
                draft.take_tag(line)
        elif after_gap and re.search(r"[A-Za-z]{2}", line):
            break
        elif line:
            cells.add_row("1", *_pair(draft, line, position), position)
        position, after_gap = passage.next_line(position), not line
    draft.tree, draft.end = cells.tree(), position
    return draft


def _pair(draft: Draft, text: str, position: int) -> tuple[int, int]:
    match = _PAIR.fullmatch(text)
    if not match:
        raise draft.passage.error(f"expected x and y, or a row of '.' and '*', not {quoted(text)}", position)
    return draft.number(match[1], position), draft.number(match[2], position)


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    yield b"#Life 1.06\n"
    tree, written = pattern.tree, 0
    if bounds := tree.bounds:
        check_listed_span(max(-bounds.x, -bounds.y, bounds.right, bounds.bottom) + 1)
    for x, y in tree.blocks().bands():
        progress.report(written / tree.population)
        written += len(x)
        yield b"%d %d\n" * len(x) % tuple(np.stack([x + tree.x, y + tree.y], axis=1).ravel().tolist())
