"""The files of Mirek's Cellebration (.mcl)."""

import re
from functools import partial

from lifelab.core import quoted
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.run_lengths import lettered_states, read_runs
from lifelab.formats.segments import TextSegment, start_of

_SIGNATURE = re.compile(r"^[ \t]*#MCell", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(r"[ \t]*#([A-Za-z]*)[ \t]?(.*)")
_STRANGER = re.compile(r"[^0-9a-jA-X.$\s]|[a-j](?![A-X]|\s*$)")
_PREFIXES = b"abcdefghij"
_LETTERS = b".ABCDEFGHIJKLMNOPQRSTUVWX"
_EVERY_STATE = bytes.maketrans(_LETTERS, b"b" + b"o" * 24)
# The value of each key, and its position in the text.
_Settings = dict[str, tuple[str, int]]


def find(segment: TextSegment, position: int) -> int | None:
    return start_of(_SIGNATURE, segment, position)


def _read_lines(builder: PatternBuilder) -> tuple[_Settings, list[tuple[int, int]]]:
    """The settings, and where each line's cells begin and end. The builder is given the comments and its end."""
    segment = builder.segment
    settings: _Settings = {}
    spans = []
    for position, line in segment.lines(segment.next_line(builder.start)):
        match = _LINE.match(line)
        if line.strip() and (not match or _SIGNATURE.match(line)):
            builder.end = position
            break
        key, value = (match[1].upper(), match[2]) if match else ("", "")
        if key == "L":
            spans.append((position + len(line) - len(value), position + len(line)))
        elif key == "D":
            builder.add_comment(value)
        elif key == "RULE" and key in settings:
            settings[key] = (settings[key][0][:1000] + value.strip(), settings[key][1])
        elif key in ("GAME", "RULE", "GOLLY", "BOARD", "WRAP", "CCOLORS"):
            settings[key] = (value.strip(), position)
        elif key == "DIV" and re.match(r"#?SYSTEM\b.*\bact=1", value):
            builder.warnings.append("MCell's diversities, such as noise, change cells as it runs; they are not used")
    return settings, spans


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start, end=len(segment.text))
    settings, spans = _read_lines(builder)
    _take_rule(builder, settings)
    # In a two-state rule, MCell's colours only show how long a cell has lived.
    is_coloured = "CCOLORS" in settings and builder.last_state == 1
    for first, last in spans:
        if stranger := _STRANGER.search(segment.text, first, last):
            raise segment.error(f"unexpected {quoted(stranger[0])} among the cells", stranger.start())

    def simplified(bit: int, piece: bytes, position: int) -> bytes:
        if stray := re.search(rb"[a-j](?![A-X])", piece):
            raise segment.error(f"unexpected {quoted(stray[0].decode())} among the cells", position)
        if is_coloured:
            return piece.translate(_EVERY_STATE, _PREFIXES)
        simple, highest = lettered_states(piece, _PREFIXES, bit)
        builder.note_state(highest, position)
        return simple

    builder.cells = builder.gathered(lambda bit: read_runs(segment, spans, _PREFIXES, partial(simplified, bit)))
    grid = builder.rule.grid
    if grid.is_bounded and (bounds := builder.cells.bounds):
        left, top = grid.corner
        # Rounding up centres a pattern as MCell does.
        builder.cells = builder.cells.shifted(
            left + (grid.width + 1 - bounds.right) // 2, top + (grid.height + 1 - bounds.bottom) // 2
        )
    return builder


def _take_rule(builder: PatternBuilder, settings: _Settings) -> None:
    game, game_at = settings.get("GAME", ("Life", builder.start))
    rule, rule_at = settings.get("GOLLY") or settings.get("RULE") or ("23/3", builder.start)
    if "GOLLY" not in settings and game.lower() == "vote for life":
        if not re.fullmatch(r"[0-9]*", rule):
            raise builder.segment.error(f"a Vote rule lists totals from 0 to 9, not {quoted(rule)}", rule_at)
        # The totals count the cell itself.
        rule = f"B{rule.replace('9', '')}/S{''.join(str(int(total) - 1) for total in rule.replace('0', ''))}"
    elif "GOLLY" not in settings and game.lower() not in ("life", "generations", "larger than life"):
        raise builder.segment.error(
            f"unsupported rule family {quoted(game)}: LifeLab reads Life, Vote, Generations and Larger than Life",
            game_at,
        )
    if "BOARD" in settings and ":" not in rule:
        board, board_at = settings["BOARD"]
        size = re.fullmatch(r"([0-9]+)\s*x\s*([0-9]+)", board, re.IGNORECASE)
        if not size:
            raise builder.segment.error(f"expected a board size such as 300x200, not {quoted(board)}", board_at)
        wraps = settings.get("WRAP", ("0", 0))[0] == "1"
        rule += f":{'T' if wraps else 'P'}{size[1]},{size[2]}"
    builder.set_rule(rule, rule_at)
