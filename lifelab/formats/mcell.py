"""The files of Mirek's Cellebration (.mcl)."""

from __future__ import annotations

import re

from lifelab.core.errors import quoted
from lifelab.core.quadtree import QuadTree
from lifelab.formats.draft import Draft
from lifelab.formats.passage import SEARCH_RANGE, Passage
from lifelab.formats.runs import read_runs

_SIGNATURE = re.compile(r"^[ \t]*#MCell", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(r"[ \t]*#([A-Za-z]*)[ \t]?(.*)")
_STRANGER = re.compile(r"[^0-9a-jA-X.$\s]|[a-j](?![A-X]|\s*$)")
_STATE = re.compile(rb"[a-j]?[A-X]")
_PREFIXES = b"abcdefghij"
_ODD_STATES = bytes.maketrans(b".ABCDEFGHIJKLMNOPQRSTUVWX", b"b" + b"ob" * 12)


def find(passage: Passage, position: int) -> int | None:
    match = _SIGNATURE.search(passage.text, position, position + SEARCH_RANGE)
    return match.start() if match else None


def read(passage: Passage, start: int) -> Draft:
    draft = Draft(passage, start, end=len(passage.text))
    settings: dict[str, tuple[str, int]] = {}
    spans = []
    for position, line in passage.lines(passage.next_line(start)):
        match = _LINE.match(line)
        if line.strip() and (not match or _SIGNATURE.match(line)):
            draft.end = position
            break
        key, value = (match[1].upper(), match[2]) if match else ("", "")
        if key == "L":
            spans.append((position + len(line) - len(value), position + len(line)))
        elif key == "D":
            draft.add_comment(value)
        elif key == "RULE" and key in settings:
            settings[key] = (settings[key][0][:1000] + value.strip(), settings[key][1])
        elif key in ("GAME", "RULE", "GOLLY", "BOARD", "WRAP"):
            settings[key] = (value.strip(), position)
    _take_rule(draft, settings)
    for first, last in spans:
        if stranger := _STRANGER.search(passage.text, first, last):
            raise passage.error(f"unexpected {quoted(stranger[0])} among the cells", stranger.start())

    def simplified(piece: bytes, position: int) -> bytes:
        for symbol in sorted(set(_STATE.findall(piece))):
            prefix = _PREFIXES.index(symbol[0]) + 1 if len(symbol) == 2 else 0
            draft.note_state(24 * prefix + symbol[-1] - ord("A") + 1, position)
        if stray := re.search(rb"[a-j](?![A-X])", piece):
            raise passage.error(f"unexpected {quoted(stray[0].decode())} among the cells", position)
        return piece.translate(_ODD_STATES, _PREFIXES)

    draft.tree = QuadTree.from_blocks(read_runs(passage, spans, _PREFIXES, simplified))
    grid = draft.rule.grid
    if grid.is_bounded and (bounds := draft.tree.bounds):
        left, top = grid.corner
        # Rounding up centres a pattern as MCell does.
        draft.tree = draft.tree.shifted(
            left + (grid.width + 1 - bounds.right) // 2, top + (grid.height + 1 - bounds.bottom) // 2
        )
    return draft


def _take_rule(draft: Draft, settings: dict[str, tuple[str, int]]) -> None:
    game, game_at = settings.get("GAME", ("Life", draft.start))
    rule, rule_at = settings.get("GOLLY") or settings.get("RULE") or ("23/3", draft.start)
    if "GOLLY" not in settings and game.lower() not in ("life", "generations"):
        raise draft.passage.error(f"unsupported rule family {quoted(game)}: LifeLab runs two-state 3×3 rules", game_at)
    if "BOARD" in settings and ":" not in rule:
        board, board_at = settings["BOARD"]
        size = re.fullmatch(r"([0-9]+)\s*x\s*([0-9]+)", board, re.IGNORECASE)
        if not size:
            raise draft.passage.error(f"expected a board size such as 300x200, not {quoted(board)}", board_at)
        wraps = settings.get("WRAP", ("0", 0))[0] == "1"
        draft.set_rule(rule, rule_at)
        rule += f":{'T' if wraps else 'P'}{size[1]},{size[2]}"
    draft.set_rule(rule, rule_at)
