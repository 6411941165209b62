"""Python and NumPy nested lists. They are matched as text and never evaluated."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lifelab.core.errors import quoted
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.formats.draft import Draft, labelled_lines
from lifelab.formats.passage import SEARCH_RANGE, Passage
from lifelab.formats.rows import CellCollector, spelled_rows
from lifelab.formats.table import bits_of, warn_if_ragged

_GAP = r"(?:\n\.\.\.|\s|#.*+)*+"
_START = re.compile(
    rf"#.*|(\[){_GAP}\[(?=\s*(?:[\[\]\-+'\"0-9]|True|False|true|false))|(\(\s*\(\s*[01]\s*,)|(\[\s*\(\s*[01]\s*,)"
)
_ROW = re.compile(rf"{_GAP},?{_GAP}(?:(?:np\.|numpy\.)?array\()?([\[(])([^\[\]()]*+)([\[\]()]?)")
_CLOSE = re.compile(rf"{_GAP},?{_GAP}[\])]")


def find_bare(passage: Passage, position: int) -> int | None:
    matches = _START.finditer(passage.text, position, position + SEARCH_RANGE)
    return next((match.start() for match in matches if match.lastindex), None)


def read(passage: Passage, start: int) -> Draft:
    draft = Draft(passage, start)
    _read_comments(draft)
    text = passage.text
    cells = CellCollector(passage)
    widths: dict[int, int] = {}
    position, y = start + 1, 0
    while not (close := _CLOSE.match(text, position)):
        row = _ROW.match(text, position)
        if not row or not row[3]:
            rest = text[position : position + 200].lstrip(", \t\n")
            if row or not rest:
                raise passage.error("the list is truncated: a closing bracket is missing", len(text) - 1)
            raise passage.error(
                f"expected a row of 0 and 1, not {quoted(rest.partition(chr(10))[0])}",
                text.index(rest, position),
            )
        if row[3] in "[(":
            raise passage.error("the list is nested too deeply: expected rows of 0 and 1", row.start(3))
        values = re.sub(r"#.*", "", row[2]).replace(",", " ")
        if "..." in values:
            raise passage.error("NumPy left out part of this array ('...'); print it with .tolist()", row.start(2))
        bits = bits_of(values.split(), passage, row.start(2))
        cells.add_row(bits, 0, y, row.start(2))
        widths.setdefault(len(bits), row.start(2))
        position, y = row.end(), y + 1
    if text[close.end() : close.end() + 20].lstrip(" ").startswith(("*", "+")):
        raise passage.error("the list is followed by arithmetic, which LifeLab does not evaluate", close.end())
    warn_if_ragged(draft, widths)
    draft.tree, draft.end = cells.tree(), close.end()
    return draft


def _read_comments(draft: Draft) -> None:
    passage = draft.passage
    first = stop = passage.line_start(draft.start)
    while first and passage.text.startswith("#", passage.line_start(first - 1)):
        first = passage.line_start(first - 1)
    for _, line in passage.lines(first, stop):
        draft.take_labelled(line[1:].removeprefix(" "))


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    yield f"{labelled_lines(pattern, '# ')}cells = [\n".encode()
    rows = spelled_rows(pattern.tree, pattern.bounds, b"01", 3, progress) if pattern.bounds else [b"0"]
    yield from (b"    [" + row.replace(b"0", b"0, ").replace(b"1", b"1, ")[:-2] + b"],\n" for row in rows)
    yield b"]\n"
