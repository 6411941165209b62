"""Plaintext (.cells), and pictures of cells typed in its manner."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from lifelab.core import Pattern, PatternError, Progress, quoted
from lifelab.formats.builder import PatternBuilder, labelled_lines
from lifelab.formats.rows import CellCollector, spelled_rows
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_ALIVE = "Oo*Xx#@█■●⬛"
_DEAD = "._·□○⬜-"
_BITS = str.maketrans(_ALIVE + _DEAD, "1" * len(_ALIVE) + "0" * len(_DEAD))
_STRANGER = re.compile(f"[^ \t{_ALIVE}{_DEAD}]")
_PICTURE = re.compile(rf"^(?:[ \t]*[{_ALIVE}{_DEAD}][ \t{_ALIVE}{_DEAD}]*+(?:\n|\Z))++", re.MULTILINE)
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
        bits = picture.translate(_BITS)
        is_alone = not segment.text[: match.start()].strip() and not segment.text[match.end() :][:200].strip()
        if "1" in bits and (is_alone or "\n" in picture or (len(picture) > 1 and "0" in bits and " " not in bits)):
            return match.start()
        if "1" in bits and _PICTURE.match(segment.text, segment.next_line(match.end())):
            return match.start()
    return None


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start, end=len(segment.text))
    if start:
        _refuse_near_miss(segment, segment.line_start(start - 1))
    layout = _Layout.of(segment, start)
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
            cells.add_row(row.replace("\t", " ")[layout.indent :: layout.spacing].translate(_BITS), 0, y, position)
            y += 1
        is_after_gap = not line.strip()
    if not y:
        raise segment.error("there are '!' comments but no rows of cells", start)
    builder.cells = cells.tree()
    return builder


def _take_comment(builder: PatternBuilder, text: str, position: int) -> None:
    if match := re.match(r"rule:(.*)", text, re.IGNORECASE):
        try:
            builder.set_rule(match[1], position)
            return
        except PatternError:
            builder.warnings.append(f"the comment {quoted(text)} names no rule that LifeLab runs; it is read as B3/S23")
    builder.take_labelled(text.rstrip())


class _Layout(NamedTuple):
    """The rows' common indent, the columns from one cell to the next, and the live marks among dead ones."""

    indent: int = 0
    spacing: int = 1
    marks: frozenset[str] = frozenset()

    @classmethod
    def of(cls, segment: TextSegment, start: int) -> _Layout:
        lines = segment.lines(start, min(start + SEARCH_RANGE, len(segment.text)))
        sample = (line.partition("!")[0].replace("\t", " ").rstrip() for _, line in islice(lines, _SAMPLED_ROWS))
        rows = [row for row in takewhile(lambda row: not _STRANGER.search(row), sample) if row]
        mixed = [row for row in rows if "0" in row.translate(_BITS)]
        if not mixed:
            if len(marks := sorted(set("".join(rows).upper()) - {" "})) > 1:
                cause = f"the picture has both '{marks[0]}' and '{marks[1]}' but no dead cells; write those as '.'"
                raise segment.error(cause, start)
            # With no mark for a dead cell, every space is one.
            return cls()
        layout = cls(marks=frozenset("".join(mixed)) & frozenset(_ALIVE))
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
        len(word) > 1 and not _STRANGER.search(word) and "1" in word.translate(_BITS) and word[0] not in "#*"
        for word in (words[0], words[-1])
    )
    if is_certain or has_row or 2 * len(strangers) <= len("".join(words)):
        raise segment.error(f"unexpected {quoted(strangers[0])} in a row of cells: '.' is dead and 'O' alive", position)


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    # Without a comment first, Golly would read the rows by other rules.
    yield (labelled_lines(pattern, "!") or "!Name:\n").encode()
    rows = spelled_rows(pattern.alive, pattern.bounds, b".O", 1, progress) if pattern.bounds else [b"."]
    yield from (row + b"\n" for row in rows)
