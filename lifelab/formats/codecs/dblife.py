"""David Bell's dbLife format: plaintext with run counts, after a line that moves his program's cursor."""

import re

from lifelab.core import quoted
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.run_lengths import read_runs
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_COMMAND = r"[ \t]*(?:[0-9]*[hjklyubn])*@!?[ \t]*\n"
_COMMENTS = r"(?:[ \t]*!.*\n|[ \t]*\n)*+"
_ROW = r"[0-9.Oo* \t]*+\n"
_COUNTED = r"(?:[.Oo*]*+(?:[2-9]|[1-9][0-9]+)[.Oo*])++[.Oo*]*+[ \t]*\n"
_START = re.compile(rf"{_COMMENTS}{_COMMAND}(?={_ROW})|(?=\s*!){_COMMENTS}(?:[.Oo*]*+[ \t]*\n)*+{_COUNTED}")
_LINE = re.compile(rf"[ \t]*!(?P<comment>.*)\n|{_COMMAND}|(?P<row>{_ROW})")
_LETTERS = bytes.maketrans(b".O*", b"boo")


def find(segment: TextSegment, position: int) -> int | None:
    return 0 if position == 0 and _START.match(segment.text, 0, SEARCH_RANGE) else None


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start, end=start)
    # The rows become an RLE body with the same lines, so that errors give the right one.
    body = []
    has_rows = False
    is_after_gap = False
    while line := _LINE.match(segment.text, builder.end):
        row = (line["row"] or "").strip()
        if line["comment"] is not None:
            builder.take_labelled(line["comment"])
        elif (has_rows and line["row"] is None) or row[-1:].isdigit():
            cause = f"dbLife's command {quoted(line[0].strip())} among the rows is not followed by LifeLab"
            raise segment.error(cause, builder.end)
        has_rows, is_after_gap = has_rows or bool(row), line[0].isspace()
        body.append(f"{row}$" if has_rows and line["row"] else "")
        builder.end = line.end()
        segment.progress.check()
    if builder.end < len(segment.text) and not is_after_gap:
        raise segment.error(
            f"expected a row of '.', 'O' and counts, not {quoted(segment.line(builder.end))}", builder.end
        )
    rows = TextSegment("\n".join(body), segment.first_line, True, segment.progress, segment.cell_count)
    builder.cells = read_runs(rows, [(0, len(rows.text))], b"", lambda piece, _: piece.translate(_LETTERS))
    return builder
