"""Lists of live cells: an x and a y on each line, or pairs in the brackets of Python or JSON."""

import re
from decimal import Decimal

from lifelab.core import quoted
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.rows import CellCollector
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_N = r'"?[+-]?[0-9]++(?:\.[0-9]*+[eE]\+[0-9]{1,2}|\.0*+)?"?'
_HEADING = r'(?i:[ \t"]*(?:(?P<y_first>y|row)|x|col(?:umn)?)[ \t,;"]++(?:[xy]|row|col(?:umn)?)[ \t,;"]*\n)'
_LINE = rf'[ \t,;]*+{_N}[ \t,;"]++{_N}[ \t,;"]*+\n'
_PAIR = rf"""[(\[{{]\s*+(?:["']?x["']?\s*[:=]\s*)?{_N}[\s,;]++(?:["']?y["']?\s*[:=]\s*)?{_N}[\s,]*+[)\]}}]"""
_GAP = r"(?:[\s,]|#.*+)*+"
_START = re.compile(
    rf"^(?:(?P<heading>{_HEADING})|(?={_LINE}))(?P<lines>)|#.*|(?P<open>[(\[{{]){_GAP}(?={_PAIR})|^[ \t]*(?={_PAIR})",
    re.MULTILINE,
)
_LINES = re.compile(rf"(?:\s*{_LINE}){{1,20000}}+")
_PAIRS = re.compile(rf"(?:{_PAIR}{_GAP}){{1,20000}}+")
_NUMBERS = re.compile(r"#.*|([+-]?[0-9]+(?:\.[0-9]*[eE]\+[0-9]+)?)(?:\.0*)?")
_GOES_ON = re.compile(r'[ \t"(\[{+-]*[0-9]')
# A line with a mistake: it has two fields, of which one is a number.
_NEAR_MISS = re.compile(rf"[^\n,;\t#]*[,;\t] *{_N} *\n")


def _numbers(text: str) -> list[str]:
    """The numbers outside comments. NumPy saves even whole ones with an exponent."""
    numbers = list(filter(None, _NUMBERS.findall(text)))
    return [f"{Decimal(each).normalize():f}" for each in numbers] if "e+" in text.lower() else numbers


def find_bare(segment: TextSegment, position: int) -> int | None:
    """Find the next list of pairs that cannot be a table: it has a heading, braces, or numbers other than 0 and 1."""
    text, limit = segment.text, position + SEARCH_RANGE
    while start := _START.search(text, position, limit):
        run = (
            None
            if start[0].startswith("#")
            else (_PAIRS if start["lines"] is None else _LINES).match(text, start.end())
        )
        position = max(run.end() if run else start.end(), start.start() + 1)
        if start["heading"]:
            return start.start()
        if not run:
            continue
        numbers = _numbers(run[0])
        # One pair alone, or the size of a grid of two columns, is no list of cells.
        is_sized = set(numbers[2:]) <= {"0", "1"} and sorted(numbers[:2]) == sorted(["2", str(len(numbers) // 2 - 1)])
        is_named = start["heading"] or "{" in text[start.start() : run.end()]
        is_list = len(numbers) > 2 or start["open"] or start["heading"]
        if is_list and (is_named or (not set(numbers) <= {"0", "1"} and not is_sized)):
            return start.start()
    return None


def read(segment: TextSegment, start: int) -> PatternBuilder:
    text = segment.text
    cells = CellCollector(segment)
    opening = _START.match(text, start)
    assert opening
    builder = PatternBuilder(segment, start, opening.end())
    runs = _PAIRS if opening["lines"] is None else _LINES
    if runs is _LINES and start:
        above = segment.line_start(start - 1)
        if _NEAR_MISS.match(text, above):
            raise segment.error(f"expected a cell's x and y, not {quoted(segment.line(above))}", above)
    while run := runs.match(text, builder.end):
        numbers = _numbers(run[0])
        if fraction := next((each for each in numbers if "." in each), None):
            raise segment.error(f"a cell's x and y are whole numbers, not {quoted(fraction)}", builder.end)
        if opening["y_first"]:
            numbers[::2], numbers[1::2] = numbers[1::2], numbers[::2]
        if builder.end == opening.end() and runs is _LINES and not opening["heading"]:
            _warn_if_sized(builder, numbers)
        cells.add_pairs(numbers, builder.end)
        builder.end = run.end()
    if opening["open"] and builder.end == len(text):
        raise segment.error("the list is truncated: a closing bracket is missing", len(text) - 1)
    if (
        text[builder.end] not in ")]}"
        if opening["open"]
        else _GOES_ON.match(text, builder.end) or _NEAR_MISS.match(text, builder.end) or builder.end == opening.end()
    ):
        raise segment.error(f"expected a cell's x and y, not {quoted(segment.line(builder.end))}", builder.end)
    builder.cells = cells.tree()
    return builder


def _warn_if_sized(builder: PatternBuilder, numbers: list[str]) -> None:
    (width, height), *cells = zip(map(float, numbers[::2]), map(float, numbers[1::2]), strict=True)
    if len(cells) > 2 and all(0 <= x < width and 0 <= y < height for x, y in cells):
        builder.warnings.append(
            f"the first pair, {numbers[0]} {numbers[1]}, could be the board's size; it is read as a cell"
        )
