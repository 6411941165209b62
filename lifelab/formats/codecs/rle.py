"""Run-length encoding, the format of nearly every pattern on the web."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from lifelab.core import TWO_STATES, Board, Cell, Ints, Pattern, PatternError, Progress, QuadTree, Rule, quoted
from lifelab.core.rules.families import marked_notation
from lifelab.formats import note_origin
from lifelab.formats.builder import PatternBuilder, tag_lines
from lifelab.formats.inline_tables import as_comments
from lifelab.formats.rule_files import text_to_keep
from lifelab.formats.run_lengths import Band, lettered_states, read_runs, write_bodies, write_runs
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_SIZE = r"[xX][ \t]{0,9}=[ \t]{0,9}(-?[0-9]+)[ \t]{0,9}[,;]?[ \t]{0,9}[yY][ \t]{0,9}=[ \t]{0,9}(-?[0-9]+)"
_HEADER = re.compile(_SIZE)
_RULE_KEY = re.compile(r"[ \t]*[,;]?(?:\s*(?:rule[ \t]*[=:]|r[ \t]*=)[ \t]*(?:\n(?=[^\n$!]*/))?)?", re.IGNORECASE)
_HEADER_GOES_ON = re.compile(r"[ \t,;]*(?i:rule)\s*[=:]|\s+[0-9bo.AB]*(?:\$|[oA]!)")
_LOOSE_RULE = re.compile(r"\brule\s*[=:]\s*(.+?)\s*(?:,\s*[xy]\s*[=:].*)?$", re.IGNORECASE)
_OTHER_FORMAT = re.compile(r"^[ \t]*(?:#Life 1|#MCell|\[M2\]|!Name:)", re.MULTILINE)
_SIGNATURE = re.compile(r"\n[ \t]*\n\s*(?![bo\s]*\Z)[A-Za-z. \n]*\Z")
_HEADER_WITH_RULE = re.compile(r"rule\s*[=:]|\br\s*=", re.IGNORECASE)
_OTHER_KEY = re.compile(r"[ \t]*[,; \t][ \t]*(?!r(?:ule)?\b)([a-z]{1,12})[ \t]*=[ \t]*([+-]?\w+)", re.IGNORECASE)
_BODY_WORD = re.compile(r"[0-9A-Xbop-y.$]+(?:!.*)?|!.*")
_NOT_TWO_STATE = re.compile(r"[^0-9bop-zABO.$* \t\n\f\v]")
_NOT_MULTI_STATE = re.compile(r"[^0-9bop-yA-X.$ \t\n\f\v]")
PREFIXES = b"pqrstuvwxy"
_TWO_STATES = bytes.maketrans(b".BO*z" + PREFIXES, b"bb" + b"o" * 13)
# The one or two letters of each state.
_SYMBOLS = np.array(
    [ord("."), *(prefix << 8 | ord("A") + step for prefix in (0, *PREFIXES) for step in range(24))], np.uint16
)
_UNMARKED_POSITION = re.compile(r"#CXRLE Pos=-?[0-9]+,-?[0-9]+(?: Gen=[0-9]+)?")
_OWN_HEADER = re.compile(r"x = [0-9]+, y = [0-9]+, rule = ")
# In a table after the cells, the reader would take these for markup or for the next pattern, or would tidy them.
_UNSAFE_IN_TABLE = re.compile(r"""[^\t\n -~]|[`~<>\[\]\\]|\"\"\"|[xX]\s*=\s*[0-9]+\s*[,;]?\s*[yY]""")
_CELLS_PER_BAND = 1 << 20
_BARE_WORD = re.compile(r"(?<![^\s`'\"(:\[{,;=])(?=[0-9boAB.$]*[oA])[0-9boAB.$]*+(?:!|(?=\s))|(?<![^\n])[0-9BO$]*+!")
_LINE_END = re.compile(r"[ \t]*\n")
_BARE_LINE = re.compile(r"[ \t]*[0-9boAB.$]+[ \t]*\n")


def find(segment: TextSegment, position: int) -> int | None:
    """Find the next header that does not stand in a comment."""
    text = segment.text
    while match := _HEADER.search(text, position):
        before = text[segment.line_start(match.start()) : match.start()].strip()
        # Within a sentence, "x = 3, y = 4" counts only if a rule or cells follow it directly.
        if not before.startswith(("#", "!")) and (not before or _HEADER_GOES_ON.match(text, match.end())):
            return match.start()
        position = segment.next_line(match.end())
    return None


def find_bare(segment: TextSegment, position: int) -> int | None:
    """Find the start of the next body without a header."""
    text = segment.text
    for match in _BARE_WORD.finditer(text, position, position + SEARCH_RANGE):
        start = max(text.rfind("\n", position, match.start()) + 1, position)
        before = text[start : match.start()].strip()
        alone = not before and bool(_LINE_END.match(text, match.end()))
        is_word = re.fullmatch(r"[bo]{0,4}!?", match[0]) and not (
            alone and segment.is_blank(0, start) and segment.is_blank(match.end(), len(text))
        )
        if before.startswith(("#", "!")) or is_word or not ("$" in match[0] or (alone and match[0][-1] == "!")):
            continue
        if before and not _BARE_LINE.fullmatch(before + "\n"):
            start = match.start()
        while start > position and text[start - 1] == "\n" and _BARE_LINE.match(text, segment.line_start(start - 1)):
            start = segment.line_start(start - 1)
        return max(start, position)
    return None


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start)
    # In a list of bodies on one line, only the first has the lines above to itself.
    is_first = "!" not in segment.text[max(0, start - 40) : start].rpartition("\n")[2]
    corner = _read_tags(builder, _tags_start(segment, start), segment.line_start(start)) if is_first else None
    header = _HEADER.match(segment.text, start)
    if header:
        width, height = builder.number(header[1], start), builder.number(header[2], start)
        _take_loose_rule(builder, segment.text[segment.line_start(start) : start], start)
        keys: dict[str, str] = {}
        body = _read_keys(builder, _read_rule(builder, _read_keys(builder, header.end(), keys)), keys)
        if not corner and keys.keys() & {"h", "v"}:
            corner = builder.number(keys.get("h", "0"), start), builder.number(keys.get("v", "0"), start)
    else:
        width = height = 0
        body = start
        earlier = segment.text[segment.line_start(max(start - 2, 0)) : start] if is_first else ""
        if earlier.count("$") > 1 and "#" not in earlier and "!" not in earlier:
            raise segment.error(f"unexpected characters in the RLE {quoted(earlier.strip())}", start - 1)
        _take_loose_rule(builder, earlier, start - 1)
    spans, is_closed = _find_body(builder, body)
    if is_closed:
        # Some programs leave a count before the "!".
        first, last = spans[-1]
        tail = segment.text[max(first, last - 30) : last]
        spans[-1] = first, last - len(tail) + len(tail.rstrip("0123456789 \t\n"))
    if not is_closed and not any(segment.text[first:last].strip() for first, last in spans):
        raise segment.error("the RLE header has no cells after it", start)
    board = builder.gathered(lambda bit: read_runs(segment, spans, PREFIXES, partial(_simplified, builder, bit)))
    if not is_closed and (not board.bounds or board.bounds.bottom < height):
        builder.warnings.append("the RLE has no closing '!' and fewer rows than its header says; it may be cut short")
    corner = corner or _default_corner(builder, board.alive or board.occupied, width, height)
    builder.cells = board.shifted(*corner)
    if _could_count_notes_from(corner, builder, board, width, height):
        builder.doubtful_corner = corner
    if is_closed:
        _read_afterword(builder, has_header=header is not None)
    return builder


def _could_count_notes_from(corner: Cell, builder: PatternBuilder, board: Board, width: int, height: int) -> bool:
    """Whether the RLE is laid out as LifeLab writes them, but lacks the marker of where its notes count from."""
    if corner == (0, 0) or builder.rule.grid.is_bounded or board.bounds != (0, 0, width, height):
        return False
    segment = builder.segment
    first_tag = segment.line(_tags_start(segment, builder.start)).strip()
    return bool(_UNMARKED_POSITION.fullmatch(first_tag) and _OWN_HEADER.match(segment.text, builder.start))


def _take_loose_rule(builder: PatternBuilder, text: str, position: int) -> None:
    """A header that is out of order or incomplete still gives its rule."""
    if not text.lstrip().startswith("#") and (loose := _LOOSE_RULE.search(text[-600:].strip(" ,\t\n"))):
        builder.set_rule(loose[1], position)


def _tags_start(segment: TextSegment, header: int, earliest: int = 0) -> int:
    """Where the `#` lines above a header begin."""
    first = position = segment.line_start(header)
    while position > earliest:
        position = segment.line_start(position - 1)
        line = segment.line(position).strip()
        if line.startswith("#") and position >= earliest:
            first = position
        elif line:
            break
    return first


def _read_tags(builder: PatternBuilder, position: int, stop: int) -> tuple[int, int] | None:
    """Take the `#` lines in that range, and give the corner if they name one."""
    corner = None
    while position < stop:
        line = builder.segment.line(position).strip()
        if line.startswith("#CXRLE"):
            if match := re.search(r"Pos\s*=\s*([^,\s]*)\s*(?:,\s*(\S*))?", line):
                corner = builder.number(match[1], position), builder.number(match[2] or "", position)
            if match := re.search(r"Gen\s*=\s*(\S*)", line):
                builder.set_generation(match[1], position)
        elif match := re.fullmatch(r"#[PR]\s*([+-]?[0-9]+)[\s,]+([+-]?[0-9]+)", line):
            corner = corner or (builder.number(match[1], position), builder.number(match[2], position))
        elif line:
            _read_directive(builder, line, position)
        position = builder.segment.next_line(position)
    return corner


def _read_directive(builder: PatternBuilder, line: str, position: int) -> None:
    try:
        builder.take_directive(line, position)
    except PatternError:
        # Beside a header with a rule, an "#R" line that names none is only a remark.
        if line[1] not in "Rr" or not _HEADER_WITH_RULE.search(
            builder.segment.text, builder.start, builder.start + 200
        ):
            raise
        builder.take_tag(line)


def _read_keys(builder: PatternBuilder, position: int, keys: dict[str, str]) -> int:
    """Gather the header's keys other than the rule, and give the place after them."""
    while key := _OTHER_KEY.match(builder.segment.text, position):
        keys[name := key[1].lower()], position = key[2], key.end()
        if name in ("gen", "generation"):
            builder.set_generation(key[2], position)
        elif name not in ("h", "v"):
            builder.warnings.append(f"the header's {quoted(key[0].strip(' ,;'))} is not used")
    return position


def _read_rule(builder: PatternBuilder, position: int) -> int:
    """Take the header's rule, if it has one, and give the place where the body starts."""
    key = _RULE_KEY.match(builder.segment.text, position)
    assert key
    if not key[0].strip(" \t,;"):
        return key.end()
    line = builder.segment.text[key.end() : key.end() + 600].partition("\n")[0]
    line = line[: other.start()] if (other := _OTHER_KEY.search(line)) else line
    # A rule may hold spaces and the body may follow on its line, so the longest reading that works wins.
    words = list(re.finditer(r"\S+", line))
    for count in range(min(len(words), 8), 0, -1):
        end = words[count - 1].end()
        if count == len(words) or (_BODY_WORD.fullmatch(words[count][0]) and re.search("[$!o]", line[end:])):
            try:
                builder.set_rule(line[:end].rstrip(",;"), key.end())
            except PatternError:
                continue
            return key.end() + end
    if words:
        builder.set_rule(re.sub(r"\s\S*[$!].*", "", line), key.end())
    return key.end()


def _find_body(builder: PatternBuilder, position: int) -> tuple[list[tuple[int, int]], bool]:
    """The spans of the body, between any comment lines, and whether a `!` closes it."""
    segment = builder.segment
    text = segment.text
    stranger = _NOT_TWO_STATE if builder.last_state == 1 else _NOT_MULTI_STATE
    spans: list[tuple[int, int]] = []
    while True:
        stop = segment.first(stranger, position)
        if stop == len(text) and (signature := _SIGNATURE.search(text, max(position, stop - 100))):
            # A name under a body with no "!" can consist of letters that are also cells.
            builder.end = stop
            return [*spans, (position, signature.start())], False
        if text[stop : stop + 1] in ("!", ""):
            builder.end = min(stop + 1, len(text))
            return [*spans, (position, stop)], stop < len(text)
        line_start = segment.line_start(stop)
        line = segment.line(line_start).strip()
        if line_start >= position and _ends_open_body(segment, line_start, line):
            builder.end = line_start
            return [*spans, (position, line_start)], False
        if line_start < position or not line.startswith("#"):
            if "A" <= text[stop] <= "X":
                builder.note_state(ord(text[stop]) - ord("A") + 1, stop)
            raise segment.error(f"unexpected {quoted(text[stop])} among the RLE's cells", stop)
        if line_start > position:
            spans.append((position, line_start))
        position = segment.next_line(stop)
        _read_tags(builder, line_start, position)


def _ends_open_body(segment: TextSegment, start: int, line: str) -> bool:
    """Whether a body that has had no `!` is over: the next pattern or a paragraph of prose begins."""
    if line.startswith("#"):
        following = re.compile(r"(?:[ \t]*(?:#.*)?\n){0,200}[ \t]*").match(segment.text, start)
        return bool(following and _HEADER.match(segment.text, following.end()))
    after_gap = not segment.line(segment.line_start(start - 1)).strip()
    return bool(_HEADER.match(line)) or (after_gap and " " in line and "$" not in line)


def _simplified(builder: PatternBuilder, bit: int, piece: bytes, position: int) -> bytes:
    # Under a two-state rule, B and O with no A about are b and o in capitals.
    if builder.last_state == 1 and b"A" not in piece:
        return piece.translate(_TWO_STATES)
    simple, highest = lettered_states(piece, PREFIXES, bit)
    if highest > builder.last_state:
        symbol = int(_SYMBOLS[highest]).to_bytes(2).lstrip(b"\0").decode()
        builder.note_state(highest, max(position, builder.segment.text.find(symbol, position)))
    return simple


def _default_corner(builder: PatternBuilder, tree: QuadTree, width: int, height: int) -> tuple[int, int]:
    """Where Golly puts a body that names no position; centred, if Golly would lose cells there."""
    grid = builder.rule.grid
    if not grid.is_bounded or not tree.bounds:
        return 0, 0
    fits = 0 < width <= (grid.width or width) and 0 < height <= (grid.height or height)
    corner = (-(width // 2), -(height // 2)) if fits else grid.corner
    if grid.holds(tree.bounds.shifted(*corner)):
        return corner
    x, y = tree.bounds.centre
    return -x, -y


def _read_afterword(builder: PatternBuilder, has_header: bool) -> None:
    """What follows the `!` is comment, up to the next pattern."""
    segment = builder.segment
    if (
        not has_header
        and (bare := find_bare(segment, builder.end)) is not None
        and segment.text.find("\n", builder.end, bare) < 0
    ):
        return
    following = find(segment, builder.end) if has_header else None
    stop = len(segment.text) if following is None else max(builder.end, _tags_start(segment, following, builder.end))
    if not has_header and bare is not None:
        stop = max(builder.end, _tags_start(segment, bare, builder.end))
    if other := _OTHER_FORMAT.search(segment.text, builder.end, stop):
        stop = other.start()
    for line in segment.text[builder.end : stop].strip().split("\n", 100_000):
        if line.startswith("#"):
            builder.take_tag(line)
        elif line.strip("'\",;)]} "):
            builder.add_comment(line)
    builder.end = stop if has_header else min(stop, segment.next_line(builder.end - 1))


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    board = pattern.board
    x, y, width, height = board.bounds or (0, 0, 0, 0)
    head = _position(x, y, pattern.rule, pattern.generation, has_notes=bool(board.notes))
    header = _header(width, height, marked_notation(pattern.rule, board.states))
    table = text_to_keep(pattern.rule)
    commented_table = as_comments(table) if _UNSAFE_IN_TABLE.search(table) else ""
    yield f"{head}{tag_lines(pattern)}{commented_table}{header}".encode(errors="replace")
    tree = pattern.alive
    if not board.is_plain and not board.photo:
        yield from write_runs(
            _multistate_bands(board.moved_to(0, 0), progress), ord("."), board.occupied.population, progress
        )
    else:
        bands = (
            (u + (tree.x - x), v + (tree.y - y), np.full(len(u), ord("o"), np.uint8)) for u, v in tree.blocks().bands()
        )
        yield from write_runs(bands, ord("b"), pattern.population, progress)
    if table and not commented_table:
        yield f"\n{table}".encode()


def write_many(sets: Ints, rule: Rule, keeps_places: bool = False) -> list[str]:
    """What `write` gives for each of many small patterns of one population, only sooner."""
    corners, notation = sets.min(axis=1), marked_notation(rule, TWO_STATES)
    sets = sets - corners[:, None]
    boxes = np.column_stack([corners * keeps_places, sets.max(axis=1) + 1]).tolist()
    return [
        _position(x, y, rule) + _header(width, height, notation) + body
        for (x, y, width, height), body in zip(boxes, write_bodies(sets), strict=True)
    ]


def rle_body(rle: str) -> str:
    """The cells of an RLE that LifeLab has written, on one line."""
    return "".join(line for line in rle.splitlines() if not line.startswith(("#", "x")))


def _position(x: int, y: int, rule: Rule, generation: int = 0, has_notes: bool = False) -> str:
    """Golly obeys this line only at the very top."""
    if not (x or y or rule.grid.is_bounded or generation):
        return ""
    words = [f"#CXRLE Pos={x},{y}"]
    if generation:
        words.append(f"Gen={generation}")
    if has_notes:
        words.append(note_origin.MARKER)
    return " ".join(words) + "\n"


def _header(width: int, height: int, rule: str) -> str:
    return f"x = {width}, y = {height}, rule = {rule}\n"


def _multistate_bands(board: Board, progress: Progress) -> Iterator[Band]:
    """The rows are halved until each part is small enough to list."""
    bounds = board.bounds
    if bounds and bounds.height > 1 and board.occupied.population > _CELLS_PER_BAND:
        progress.check()
        upper = bounds._replace(height=bounds.height // 2)
        yield from _multistate_bands(board.inside(upper), progress)
        yield from _multistate_bands(board.outside(upper), progress)
    elif bounds:
        cells, states = board.listed()
        yield cells[:, 0] + bounds.x, cells[:, 1] + bounds.y, _SYMBOLS[states]
