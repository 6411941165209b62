"""Plaintext (.cells), and pictures of cells typed in its manner."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from lifelab.core.errors import quoted
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.formats.draft import Draft, labelled_lines
from lifelab.formats.passage import SEARCH_RANGE, Passage
from lifelab.formats.rows import CellCollector, spelled_rows

_ALIVE = "Oo*Xx#@█■●⬛"
_DEAD = "._·□○⬜-"
_BITS = str.maketrans(_ALIVE + _DEAD, "1" * len(_ALIVE) + "0" * len(_DEAD))
_STRANGER = re.compile(f"[^ \t{_ALIVE}{_DEAD}]")
_PICTURE = re.compile(rf"^(?:[ \t]*[{_ALIVE}{_DEAD}][ \t{_ALIVE}{_DEAD}]*+(?:\n|\Z))++", re.MULTILINE)
_NAME = re.compile(r"^[ \t]*!Name:", re.MULTILINE | re.IGNORECASE)
_OPENING_COMMENT = re.compile(r"\s*(?=!)")
_SAMPLED_ROWS = 200


def find(passage: Passage, position: int) -> int | None:
    if position == 0 and (match := _OPENING_COMMENT.match(passage.text)):
        return passage.line_start(match.end())
    match = _NAME.search(passage.text, position, position + SEARCH_RANGE)
    return match.start() if match else None


def find_bare(passage: Passage, position: int) -> int | None:
    """Where the next picture starts. A lone row of stars or dashes in prose is none."""
    for match in _PICTURE.finditer(passage.text, position, position + SEARCH_RANGE):
        picture = match[0].strip()
        bits = picture.translate(_BITS)
        is_alone = not passage.text[: match.start()].strip() and not passage.text[match.end() :][:200].strip()
        if "1" in bits and (is_alone or "\n" in picture or (len(picture) > 1 and "0" in bits and " " not in bits)):
            return match.start()
        if "1" in bits and _PICTURE.match(passage.text, passage.next_line(match.end())):
            return match.start()
    return None


def read(passage: Passage, start: int) -> Draft:
    draft = Draft(passage, start, end=len(passage.text))
    if start:
        _refuse_near_miss(passage, passage.line_start(start - 1))
    indent, is_spaced = _layout(passage, start)
    cells = CellCollector(passage)
    y = 0
    for position, line in passage.lines(start):
        stripped = line.strip()
        if stripped.startswith("!"):
            if y and _NAME.match(line):
                draft.end = position
                break
            draft.take_labelled(stripped[1:])
        elif _STRANGER.search(line):
            _refuse_near_miss(passage, position, is_first_row=y == 0)
            draft.end = position
            break
        elif stripped or y:
            row = line.replace("\t", " ")[indent:]
            cells.add_row((row[::2] if is_spaced else row).translate(_BITS), 0, y, position)
            y += 1
    if not y:
        raise passage.error("there are '!' comments but no rows of cells", start)
    draft.tree = cells.tree()
    return draft


def _layout(passage: Passage, start: int) -> tuple[int, bool]:
    """The rows' common indent, and whether a space follows each cell."""
    lines = (
        line.replace("\t", " ").rstrip()
        for _, line in passage.lines(start, min(start + SEARCH_RANGE, len(passage.text)))
    )
    rows = [line for line in islice(lines, _SAMPLED_ROWS) if line and not _STRANGER.search(line)]
    if not any("0" in row.translate(_BITS) for row in rows):
        # With no mark for a dead cell, every space is one.
        return 0, False
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    return indent, all(not row[indent + 1 :: 2].strip() for row in rows)


def _refuse_near_miss(passage: Passage, position: int, is_first_row: bool = False) -> None:
    """A line beside the picture that is mostly cells is a row with a mistake in it, not prose."""
    line = passage.line(position)[:10_000].strip()
    strangers = _STRANGER.findall(line)
    marks = len("".join(line.split()))
    if strangers and not line.startswith("!") and (is_first_row or 2 * len(strangers) <= marks):
        raise passage.error(f"unexpected {quoted(strangers[0])} in a row of cells: '.' is dead and 'O' alive", position)


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    # Without a comment first, Golly would read the rows by other rules.
    yield (labelled_lines(pattern, "!") or "!Name:\n").encode()
    rows = spelled_rows(pattern.tree, pattern.bounds, b".O", 1, progress) if pattern.bounds else [b"."]
    yield from (row + b"\n" for row in rows)
