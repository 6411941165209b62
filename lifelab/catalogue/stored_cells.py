"""The cells of thousands of stored patterns, read together. Making a `Pattern` of each takes fifty times as long."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from lifelab.analysis.matching.matches import searched_board, searched_states
from lifelab.analysis.matching.sheet import MAX_BOARDS, MAX_SIDE_CELLS, Boards, Runs
from lifelab.core import LIFE, TWO_STATES, Cell, Grid, Ints, Pattern, PatternError, Progress, Rule, StateSet
from lifelab.core.rules.families import marked_notation, parse_marked_rule
from lifelab.formats.codecs.apgcode import APGCODE, cells_of_body
from lifelab.formats.codecs.rle import PREFIXES
from lifelab.formats.run_lengths import items_of, lettered_states
from lifelab.formats.segments import TextSegment

# An RLE as LifeLab writes it. Any other text is left to the reader.
_HEAD = re.compile(
    r"(?:#CXRLE Pos=(?P<x>-?[0-9]{1,18}),(?P<y>-?[0-9]{1,18})\b.*\n)?(?:#[NOC](?: .*)?\n)*"
    r"x = [0-9]+, y = [0-9]+, rule = (?P<rule>\S+)\n"
)
_PLAIN_BODY = re.compile(r"[0-9bo$\n]*+!\n?")
_LETTERED_BODY = re.compile(r"[0-9.A-Xp-y$\n]*+!\n?")
# A pattern with more of either is searched by itself, as a quadtree.
_MAX_CHARACTERS = 1 << 20
_MAX_CELLS = 1 << 20
# A batch is full once it has cost as much as reading this much RLE. The others are what a pattern of that kind costs.
_BATCH_CHARACTERS = 1 << 20
_CHARACTERS_TO_LOAD = 4000
_CHARACTERS_TO_DECODE = 200
# NumPy is quickest on pieces whose arrays stay in the processor's cache.
_PIECE_CHARACTERS = 1 << 16


class _Setting(NamedTuple):
    """What a header's rule means: the rule on the plane, the states of the cells, and the torus if there is one."""

    rule: Rule
    states: StateSet
    torus: Grid | None


@lru_cache(maxsize=1024)
def _setting_of(notation: str) -> _Setting | None:
    """None for the name of a rule table, which only the reader can find, and for a faulty rule."""
    try:
        rule, states = parse_marked_rule(notation, None)
    except PatternError:
        return None
    if marked_notation(rule, states) != notation:
        # A table of the user's may have the name of a rule.
        return None
    return _Setting(rule.on(Grid()), states, rule.grid if rule.grid.is_plain_torus else None)


class Batch:
    """Patterns to be searched together, each on the board that its place in the batch numbers."""

    def __init__(self, load: Callable[[int], Pattern], progress: Progress) -> None:
        """`load` gives the pattern of a board whose text is of no use."""
        self._load = load
        self._progress = progress
        self.count = 0
        # The patterns that are too large for a sheet, by their boards.
        self.large: dict[int, Pattern] = {}
        # For each board on a torus: its width and height, and where its cells begin, counted from the corner.
        self._torus_sides = np.zeros((MAX_BOARDS, 2), np.int64)
        self._corners = np.zeros((MAX_BOARDS, 2), np.int64)
        # By the rule on the plane.
        self.boards: dict[Rule, Boards] = defaultdict(partial(Boards, self._torus_sides))
        self._cost = 0
        # By the rule in their header, each body with its board.
        self._bodies: dict[str, dict[int, str]] = defaultdict(dict)
        # By the rule on the plane: the cells in each of a board's planes.
        self._cells: dict[Rule, dict[int, list[Ints]]] = defaultdict(dict)

    def fill(self, texts: Iterator[str]) -> None:
        """Take as many of the texts as make a batch."""
        for text in texts:
            self._progress.check()
            if not self._add_text(self.count, text):
                self._add_pattern(self.count)
            self.count += 1
            if self._cost >= _BATCH_CHARACTERS or self.count == MAX_BOARDS:
                break
        self._read_bodies()
        for rule, cells in self._cells.items():
            boards = list(cells)
            planes = [_runs_of_cells(boards, plane) for plane in zip(*cells.values(), strict=True)]
            self._lay_out(rule, planes, may_have_seams=bool(self._torus_sides[boards].any()))

    def _add_text(self, board: int, text: str) -> bool:
        """Whether the text is of use."""
        head = _HEAD.match(text)
        if not head:
            return self._add_apgcode(board, text)
        setting = _setting_of(head["rule"])
        if not setting or len(text) > _MAX_CHARACTERS:
            return False
        start = head.end()
        if not (_PLAIN_BODY if setting.states == TWO_STATES else _LETTERED_BODY).fullmatch(text, start):
            return False
        if setting.torus and not (
            head["x"] and self._put_on_torus(board, setting.torus, (int(head["x"]), int(head["y"])))
        ):
            return False
        self._bodies[head["rule"]][board] = text[start:]
        self._cost += len(text)
        return True

    def _add_apgcode(self, board: int, text: str) -> bool:
        code = APGCODE.fullmatch(text)
        if not code or not code[3] or "_" in code[3]:
            return False
        self._cells[LIFE][board] = [cells_of_body(code[3]).reshape(-1, 2)]
        self._cost += _CHARACTERS_TO_DECODE
        return True

    def _add_pattern(self, board: int) -> None:
        pattern = self._load(board)
        box = pattern.bounds
        self._cost += _CHARACTERS_TO_LOAD + pattern.population
        if not box:
            return
        grid = pattern.rule.grid
        fits = pattern.population <= _MAX_CELLS and max(box.width, box.height) < MAX_SIDE_CELLS
        if not fits or (grid.is_plain_torus and not self._put_on_torus(board, grid, (box.x, box.y))):
            self.large[board] = pattern
            return
        planes = searched_board(pattern).shifted(-box.x, -box.y).planes
        self._cells[pattern.rule.on(Grid())][board] = [plane.cells().astype(np.int64) for plane in planes]

    def _put_on_torus(self, board: int, torus: Grid, corner: Cell) -> bool:
        """Whether the torus fits on a sheet, and holds the corner of the pattern."""
        sides = torus.width, torus.height
        offsets = [own - first if side else 0 for own, first, side in zip(corner, torus.corner, sides, strict=True)]
        if not all(0 <= offset <= side < MAX_SIDE_CELLS for offset, side in zip(offsets, sides, strict=True)):
            return False
        self._torus_sides[board] = sides
        self._corners[board] = offsets
        return True

    def _read_bodies(self) -> None:
        for notation, bodies in self._bodies.items():
            setting = _setting_of(notation)
            assert setting
            for piece in _pieces_of(bodies):
                self._progress.check()
                planes, refused = _read_piece(piece, setting)
                if planes:
                    self._lay_out(setting.rule, planes, may_have_seams=bool(setting.torus))
                for board in refused:
                    self._progress.check()
                    self._add_pattern(board)

    def _lay_out(self, rule: Rule, planes: list[Runs], may_have_seams: bool) -> None:
        if may_have_seams:
            planes = [runs.moved_by(self._corners) for runs in planes]
        self.boards[rule].add(planes, may_have_seams)


def _runs_of_cells(boards: list[int], cells: Sequence[Ints]) -> Runs:
    x, y = np.concatenate(cells).T
    return Runs(np.repeat(boards, list(map(len, cells))), x, y, np.ones_like(x))


def _pieces_of(bodies: dict[int, str]) -> Iterator[dict[int, str]]:
    piece = {}
    size = 0
    for board, body in bodies.items():
        piece[board] = body
        size += len(body)
        if size >= _PIECE_CHARACTERS:
            yield piece
            piece = {}
            size = 0
    if piece:
        yield piece


def _read_piece(bodies: dict[int, str], setting: _Setting) -> tuple[list[Runs], list[int]]:
    """The planes that a search looks at, and the boards that have been left out of them."""
    boards = np.array(list(bodies))
    text = "".join(bodies.values()).encode().replace(b"\n", b"")
    planes = []
    refused = set()
    try:
        for plain in _plain_texts(text, setting.states):
            runs, too_large = _runs_in(plain, boards)
            planes.append(runs)
            refused.update(too_large.tolist())
    except PatternError:
        return [], list(bodies)
    if refused:
        planes = [runs.where(~np.isin(runs.boards, list(refused))) for runs in planes]
    if searched_states(setting.rule).plane_count == 1:
        planes = [Runs.joined(planes)]
    return planes, sorted(refused)


def _plain_texts(text: bytes, states: StateSet) -> Iterator[bytes]:
    """For each plane that has live cells, the bodies with `o` for its cells and `b` for all others."""
    if states == TWO_STATES:
        yield text
        return
    for bit in range(1 if states.marks else states.plane_count):
        plain, highest = lettered_states(text, PREFIXES, bit)
        if highest > len(states.names):
            raise PatternError("a cell has a state that its rule lacks")
        yield plain


def _runs_in(bodies: bytes, boards: Ints) -> tuple[Runs, Ints]:
    """The live runs of plain bodies that each end in `!`, and the boards that do not fit on a sheet."""
    symbols, counts = items_of(TextSegment(""), bodies, 0)
    np.minimum(counts, MAX_SIDE_CELLS, out=counts)
    # A row ends in `$` or `!`, which come before the letters.
    is_row_end = symbols < ord("b")
    row_ends = np.flatnonzero(is_row_end)
    alive = np.flatnonzero((symbols == ord("o")) & (counts > 0))
    row_of_run = np.cumsum(is_row_end, dtype=np.int32)[alive]

    is_last_row = symbols[row_ends] == ord("!")
    body_of_row = np.cumsum(is_last_row) - is_last_row
    steps_down = counts[row_ends]
    tops = np.cumsum(steps_down) - steps_down
    tops -= tops[np.concatenate([[0], np.flatnonzero(is_last_row)[:-1] + 1])][body_of_row]

    ends = np.cumsum(counts)
    row_starts = np.concatenate([[0], ends[row_ends]])
    lengths = counts[alive]
    runs = Runs(
        boards[body_of_row][row_of_run], ends[alive] - lengths - row_starts[row_of_run], tops[row_of_run], lengths
    )

    widths = np.diff(row_starts) - steps_down
    too_wide = boards[body_of_row[np.maximum(widths, tops) >= MAX_SIDE_CELLS]]
    too_full = np.flatnonzero(np.bincount(runs.boards, lengths) > _MAX_CELLS)
    return runs, np.concatenate([too_wide, too_full])
