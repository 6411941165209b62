"""Golly's macrocell format: the quadtree itself, one node on each line."""

import re
from collections.abc import Iterator

import numpy as np

from lifelab.core import AnyArray, Board, Pattern, PatternError, Progress, QuadTree, quoted
from lifelab.core.cells import nodes as tables
from lifelab.core.cells.blocks import BLOCK_LEVEL
from lifelab.core.limits import MAX_TREE_LEVEL
from lifelab.core.rules.families import marked_notation
from lifelab.formats.builder import PatternBuilder, tag_lines
from lifelab.formats.inline_tables import as_comments
from lifelab.formats.rule_files import text_to_keep
from lifelab.formats.segments import TextSegment, start_of

_SIGNATURE = re.compile(r"^[ \t]*\[M2\]", re.MULTILINE)
_BRANCH = re.compile(r"\s+".join([r"([0-9]{1,10})"] * 5))
_SPELLINGS = [f"{bits:08b}"[::-1].translate(str.maketrans("01", ".*")) for bits in range(256)]
_ROW_BITS = {row[:end]: bits for bits, row in enumerate(_SPELLINGS) for end in range(bits.bit_length(), 9)}
_ROW_TEXT = [row.rstrip(".") + "$" for row in _SPELLINGS]
_LINES_PER_PIECE = 20_000


def find(segment: TextSegment, position: int) -> int | None:
    return start_of(_SIGNATURE, segment, position)


class _NodeList:
    """The nodes read so far. Squares of up to 8x8 are bitmaps; larger ones are rows of their level's table."""

    def __init__(self, builder: PatternBuilder, bit: int) -> None:
        self.builder, self._bit = builder, bit
        self.levels = [0]
        self.values = [0]
        self.used = bytearray(1)
        self.leaves = [0]
        self.tables: dict[int, list[int]] = {}

    def add_leaf(self, line: str, position: int) -> None:
        rows = line.removesuffix("$").split("$", 8)
        try:
            self._add_bitmap(
                BLOCK_LEVEL, int.from_bytes(bytes([_ROW_BITS[row] for row in rows]), "little") * (self._bit == 0)
            )
        except KeyError:
            rows = []
        if not 0 < len(rows) <= 8:
            raise self.builder.segment.error(f"{quoted(line)} is not an 8×8 square of '.', '*' and '$'", position)

    def add_branch(self, level: int, children: list[int], position: int) -> None:
        error = self.builder.segment.error
        if not 0 < level <= MAX_TREE_LEVEL:
            raise error(f"a node's level is from 1 to the limit of {MAX_TREE_LEVEL}, not {level}", position)
        if level == 1:
            for state in children:
                self.builder.note_state(state, position)
            parts = [state >> self._bit & 1 for state in children]
        else:
            for child in filter(None, children):
                if child >= len(self.levels):
                    raise error(f"the macrocell refers to an undefined node, number {child}", position)
                if self.levels[child] != level - 1:
                    raise error(f"node {child} is of level {self.levels[child]}, not {level - 1}", position)
                self.used[child] = 1
            parts = [self.values[child] for child in children]
        if level <= BLOCK_LEVEL:
            half = 1 << level - 1
            self._add_bitmap(level, parts[0] | parts[1] << half | parts[2] << 8 * half | parts[3] << 9 * half)
        else:
            table = self.tables.setdefault(level, [0, 0, 0, 0])
            self._add(level, len(table) // 4)
            table += parts

    def _add_bitmap(self, level: int, bits: int) -> None:
        if level == BLOCK_LEVEL:
            self.leaves.append(bits)
        self._add(level, len(self.leaves) - 1 if level == BLOCK_LEVEL else bits)

    def _add(self, level: int, value: int) -> None:
        self.levels.append(level)
        self.values.append(value)
        self.used.append(0)

    def tree(self) -> QuadTree:
        level, root = self.levels[-1], self.values[-1]
        if not level:
            return QuadTree()
        leaves, root = (self.leaves, root) if level >= BLOCK_LEVEL else ([0, root], 1)
        levels = [np.array(self.tables.get(k, [0] * 4), np.int32).reshape(-1, 4) for k in range(4, level + 1)]
        half = 1 << level - 1
        return QuadTree.from_nodes(tables.tidied(np.array(leaves, np.uint64), levels, root), -half, 1 - half)


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder = PatternBuilder(segment, start, end=len(segment.text))
    first = _read_plane(builder, 0)
    builder.cells = builder.gathered(lambda bit: _read_plane(PatternBuilder(segment, start), bit) if bit else first)
    return builder


def _read_plane(builder: PatternBuilder, bit: int) -> QuadTree:
    segment = builder.segment
    start = builder.start
    nodes = _NodeList(builder, bit)
    has_frames = after_gap = False
    last_node = start
    for count, (position, line) in enumerate(segment.lines(segment.next_line(start))):
        line = line.strip()
        if count % _LINES_PER_PIECE == 0:
            segment.reached(position)
        if line.startswith((".", "*", "$")):
            nodes.add_leaf(line, position)
            last_node = position
        elif branch := _BRANCH.fullmatch(line):
            level, *children = map(int, branch.groups())
            nodes.add_branch(level, children, position)
            last_node = position
        elif line.startswith("#FRAME"):
            has_frames = True
        elif line.startswith("#"):
            _take_directive(builder, line, position)
        elif line.startswith("[M2]") or (after_gap and line[:1].isalpha()):
            builder.end = position
            break
        elif line:
            raise segment.error(f"expected a macrocell node, not {quoted(line)}", position)
        after_gap = not line
    _check_root(nodes, has_frames, last_node)
    return nodes.tree()


def _take_directive(builder: PatternBuilder, line: str, position: int) -> None:
    if re.match(r"#G(\s|[0-9])", line):
        builder.set_generation(line[2:].strip(), position)
    else:
        builder.take_directive(line, position)


def _check_root(nodes: _NodeList, has_frames: bool, position: int) -> None:
    """The last node must hold all the others, unless the file has a root for each frame of a timeline."""
    if has_frames:
        nodes.builder.warnings.append("the file holds a Golly timeline; only one of its frames was read")
    elif 0 in nodes.used[1:-1]:
        cause = "the macrocell is truncated: it ends before a node that holds all the others"
        raise nodes.builder.segment.error(cause, position)


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    generation = f"#G {pattern.generation}\n" if pattern.generation else ""
    board = pattern.board
    rule = marked_notation(pattern.rule, board.states)
    yield f"[M2] (LifeLab)\n#R {rule}\n{generation}{tag_lines(pattern)}".encode()
    if rule_file := text_to_keep(pattern.rule):
        yield as_comments(rule_file).encode(errors="replace")
    if not (bounds := board.bounds):
        return
    reach = max(-bounds.x, bounds.right, 1 - bounds.y, bounds.bottom - 1, 8)
    level = (reach - 1).bit_length() + 1
    if level > MAX_TREE_LEVEL:
        raise PatternError(f"the pattern lies past the limit of 2^{MAX_TREE_LEVEL - 1} cells from the origin")
    half = 1 << level - 1
    if not board.photo and not (board.is_plain and pattern.rule.is_life_like):
        yield from _multistate_nodes(board, level)
        return
    nodes = tables.shared(pattern.alive.framed(-half, 1 - half, level))
    written = 0
    for first in range(1, len(nodes.leaves), _LINES_PER_PIECE):
        progress.report(first / nodes.size)
        leaves = (bits.to_bytes(8, "little").rstrip(b"\0") for bits in nodes.leaves[first:][:_LINES_PER_PIECE].tolist())
        yield "".join("".join([_ROW_TEXT[row] for row in rows]) + "\n" for rows in leaves).encode()
    below = len(nodes.leaves) - 1
    for k, table in enumerate(nodes.levels, BLOCK_LEVEL + 1):
        for first in range(1, len(table), _LINES_PER_PIECE):
            progress.report((written + below + first) / nodes.size)
            yield _node_lines(k, table[first : first + _LINES_PER_PIECE], written)
        written, below = written + below, len(table) - 1


def _multistate_nodes(board: Board, level: int) -> Iterator[bytes]:
    """Golly's form for several states, in which the smallest nodes are 2×2 cells."""
    half = 1 << level - 1
    squares, levels = board.state_tables(-half, 1 - half, level)
    for side in (4, 2):
        parts = squares.reshape(-1, 2, side, 2, side).swapaxes(2, 3).reshape(-1, side * side)
        distinct, place = np.unique(np.ascontiguousarray(parts).view(f"V{side * side}"), return_inverse=True)
        squares = distinct.view(np.uint8).reshape(len(distinct), -1)
        levels.insert(0, place.reshape(-1, 4).astype(np.int32))
    written = below = 0
    all_rows: list[AnyArray] = [squares, *levels]
    for k, rows in enumerate(all_rows, 1):
        yield _node_lines(k, rows[1:], written)
        written, below = written + below, len(rows) - 1


def _node_lines(level: int, rows: AnyArray, first: int) -> bytes:
    """`first` is the number of the nodes written before those of the level below."""
    numbers = np.where(rows > 0, rows.astype(np.int64) + first, 0).ravel().tolist()
    return (b"%d " % level + b"%d %d %d %d\n") * len(rows) % tuple(numbers)
