"""Plaintext (.cells), and pictures of cells typed in its manner."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from lifelab.core import Pattern, PatternError, Progress, quoted
from lifelab.formats.builder import PatternBuilder, labelled_lines
from lifelab.formats.rows import CellCollector, spelled_rows
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

ALIVE = "Oo*Xx#@█■●⬛"
DEAD = "._·□○⬜-"
BITS = str.maketrans(ALIVE + DEAD, "1" * len(ALIVE) + "0" * len(DEAD))
_STRANGER = re.compile(f"[^ \t{ALIVE}{DEAD}]")
_PICTURE = re.compile(rf"^(?:[ \t]*[{ALIVE}{DEAD}][ \t{ALIVE}{DEAD}]*+(?:\n|\Z))++", re.MULTILINE)
_NAME = re.compile(r"^[ \t]*!Name:", re.MULTILINE | re.IGNORECASE)
# Markdown's pictures also start with "!".
_OPENING_COMMENT = re.compile(r"\s*(?=!(?!\[.*\]\())")
_COMMENTS = re.compile(r"(?:#(?: .*)?\n)+")
_DIVIDER = re.compile(r"\s*(?:\*{3,}|#{3,})\s*")
_SAMPLED_ROWS = 200


def find(segment: TextSegment, position: int) -> int | None:
    if position == 0 and (match := _OPENING_COMMENT.match(segment.text)):
        return segment.line_start(match.end())
    match = _NAME.search(segment.text, position, position + SEARCH_RANGE)
    return match.start() if match else None


def find_bare(segment: TextSegment, position: int) -> int | None:
    """Find the start of the next picture. A lone row of stars or dashes in prose is none."""
    for match in _PICTURE.finditer(segment.text, position, position + SEARCH_RANGE):
        picture = match[0].strip()
        # Tabs between the cells make it a spreadsheet, and a hash before each line a script's comments.
        if re.search(r"\S\t", match[0]) or _COMMENTS.fullmatch(match[0]):
            continue
        bits = picture.translate(BITS)
        is_alone = segment.is_blank(0, match.start()) and segment.is_blank(match.end(), match.end() + 200)
        if is_alone and "\n" in picture and "." in picture:
            return match.start()
        if "1" in bits and (is_alone or "\n" in picture or (len(picture) > 1 and "0" in bits and " " not in bits)):
            return match.start()
        if "1" in bits and _PICTURE.match(segment.text, segment.next_line(match.end())):
            return match.start()
    return None


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start, end=len(segment.text))
    if start:
        _refuse_near_miss(segment, segment.line_start(start - 1))
    layout = _RowLayout.of(segment, start)
    has_comments = segment.line(start).lstrip().startswith("!")
    cells = CellCollector(segment)
    y, is_after_gap = 0, False
    for position, line in segment.lines(start):
        row, _, comment = line.partition("!")
        if "!" in line and not row.strip():
            if y and _NAME.match(line):
                builder.end = position
                break
            _take_comment(builder, comment, position)
        elif _STRANGER.search(row):
            goes_on = bool(_PICTURE.match(segment.text, segment.next_line(position)))
            _refuse_near_miss(segment, position, is_certain=not y or (not is_after_gap and (has_comments or goes_on)))
            builder.end = position
            break
        elif row.strip() and layout.is_divider(row):
            if y:
                builder.end = segment.next_line(position)
                break
        elif row.strip() or y:
            cells.add_row(row.replace("\t", " ")[layout.indent :: layout.spacing].translate(BITS), 0, y, position)
            y += 1
        is_after_gap = not line.strip()
    if not y:
        raise segment.error("there are '!' comments but no rows of cells", start)
    builder.cells = cells.tree()
    return builder


def _take_comment(builder: PatternBuilder, text: str, position: int) -> None:
    # A rule that cannot be used stays a comment, and is warned of with the rest of the pattern's context.
    with suppress(PatternError):
        if match := re.match(r"rule:(.*)", text, re.IGNORECASE):
            return builder.set_rule(match[1], position)
    return builder.take_labelled(text.rstrip())


def refuse_two_live_marks(marks: set[str], segment: TextSegment, position: int) -> None:
    """Refuse rows such as `XOX`, in which one of the marks must be meant as dead."""
    live = sorted(marks - {" "})
    if len(live) > 1 and not marks & set(DEAD + "0"):
        cause = f"the picture has both '{live[0]}' and '{live[1]}' but no dead cells; write those as '.'"
        raise segment.error(cause, position)


class _RowLayout(NamedTuple):
    """The rows' common indent, the columns from one cell to the next, and the live marks among dead ones."""

    indent: int = 0
    spacing: int = 1
    marks: frozenset[str] = frozenset()

    @classmethod
    def of(cls, segment: TextSegment, start: int) -> _RowLayout:
        lines = segment.lines(start, min(start + SEARCH_RANGE, len(segment.text)))
        sample = (line.partition("!")[0].replace("\t", " ").rstrip() for _, line in islice(lines, _SAMPLED_ROWS))
        rows = [row for row in takewhile(lambda row: not _STRANGER.search(row), sample) if row]
        mixed = [row for row in rows if "0" in row.translate(BITS)]
        if not mixed:
            refuse_two_live_marks(set("".join(rows).upper()), segment, start)
            # With no mark for a dead cell, every space is one.
            return cls()
        layout = cls(marks=frozenset("".join(mixed)) & frozenset(ALIVE))
        rows = [row for row in rows if not layout.is_divider(row)]
        indent = min(len(row) - len(row.lstrip()) for row in rows)
        columns = (column for row in rows for column, mark in enumerate(row[indent : indent + 200]) if mark != " ")
        return layout._replace(indent=indent, spacing=math.gcd(*columns) or 1)

    def is_divider(self, row: str) -> bool:
        """A line of stars or hashes beside a picture that marks its cells otherwise."""
        return bool(self.marks) and row.strip()[0] not in self.marks and bool(_DIVIDER.fullmatch(row))


def _refuse_near_miss(segment: TextSegment, position: int, is_certain: bool = False) -> None:
    """A line beside the picture that is mostly cells, or begins or ends with some, is a row with a mistake."""
    line = segment.line(position)[:10_000].strip()
    strangers, words = _STRANGER.findall(line), line.split()
    if not strangers or line.startswith("!"):
        return
    has_row = any(
        len(word) > 1 and not _STRANGER.search(word) and "1" in word.translate(BITS) and word[0] not in "#*"
        for word in (words[0], words[-1])
    )
    if is_certain or has_row or 2 * len(strangers) <= len("".join(words)):
        raise segment.error(f"unexpected {quoted(strangers[0])} in a row of cells: '.' is dead and 'O' alive", position)


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    # Without a comment first, Golly would read the rows by other rules.
    yield (labelled_lines(pattern, "!") or "!Name:\n").encode()
    rows = spelled_rows(pattern.alive, pattern.bounds, b".O", 1, progress) if pattern.bounds else [b"."]
    yield from (row + b"\n" for row in rows)
