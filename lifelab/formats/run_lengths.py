"""Run-length text, as in RLE and MCell, to and from blocks, a large piece at a time with NumPy."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

import numpy as np

from lifelab.core import AnyArray, Blocks, Bytes, Ints, Mask, PatternError, Progress, QuadTree, Rect
from lifelab.core.limits import MAX_LISTED_SPAN, check_listed_span
from lifelab.formats.segments import TextSegment

LINE_LENGTH = 70
_PIECE = 1 << 17
_MAX_COUNT_DIGITS = 18
# A run of this length is quicker to build as a shared tree than block by block.
_LONG_RUN = 1 << 15
_ALIVE = ord("o")
_NEXT_ROW = ord("$")
_SPACE = b" \t\n\f\v"
_LINE = re.compile(rb".{0,%d}[^0-9p-y]" % (LINE_LENGTH - 1))
_LONG_COUNT = re.compile(rf"(?:[0-9]\s*){{{_MAX_COUNT_DIGITS + 1}}}")
_POWERS = 10 ** np.arange(_MAX_COUNT_DIGITS + 1, dtype=np.int64)

# Turns a piece without white space, found at that position, into digits and the symbols b, o and $.
Simplifier = Callable[[bytes, int], bytes]
# The x, y and symbol of the live cells of some whole rows, in reading order. A 16-bit symbol may be two letters.
Band = tuple[Ints, Ints, AnyArray]


def read_runs(
    segment: TextSegment, spans: Sequence[tuple[int, int]], prefixes: bytes, simplify: Simplifier
) -> QuadTree:
    """The cells of the text in those spans. `prefixes` are letters that belong with the next one."""

    def items() -> Iterator[tuple[int, Bytes, Ints]]:
        for position, piece in _pieces(segment, spans, prefixes):
            yield position, *items_of(segment, simplify(piece, position), position)

    # The counts are added up before any cell is stored.
    first_piece = []
    for index, (position, symbols, counts) in enumerate(items()):
        segment.progress.check()
        segment.count_cells(int(np.dot(counts.astype(float), symbols == _ALIVE)), position)
        first_piece = [] if index else [(position, symbols, counts)]
    parts, long_runs = [], []
    x = y = 0
    for position, symbols, counts in first_piece or items():
        segment.reached(position)
        is_break = symbols == _NEXT_ROW
        down = counts * is_break
        across = counts - down
        if max(x + across.sum(dtype=float), y + down.sum(dtype=float)) > MAX_LISTED_SPAN:
            _check_span(segment, x, y + int(down.sum(dtype=float)), across, is_break, position)
        ends = np.cumsum(across)
        row_starts = np.concatenate([[-x], ends[is_break]])
        alive = np.flatnonzero((symbols == _ALIVE) & (counts > 0))
        row = np.cumsum(is_break, dtype=np.int32)[alive]
        row_y = np.concatenate([[y], y + np.cumsum(down[is_break])])
        lengths = counts[alive]
        runs = ends[alive] - lengths - row_starts[row], row_y[row], lengths
        if (is_long := lengths >= _LONG_RUN).any():
            long_runs += np.stack(runs, axis=1)[is_long].tolist()
            runs = runs[0][~is_long], runs[1][~is_long], lengths[~is_long]
        parts.append(Blocks.from_runs(*runs))
        x, y = int(ends[-1] - row_starts[-1]), int(row_y[-1])
    trees = [QuadTree.filled(Rect(x, y, length, 1)) for x, y, length in long_runs] + [
        QuadTree.from_blocks(Blocks.joined(parts))
    ]
    while len(trees) > 1:
        segment.progress.check()
        trees = [reduce(operator.or_, trees[index : index + 2]) for index in range(0, len(trees), 2)]
    return trees[0]


def lettered_states(piece: bytes, prefixes: bytes, bit: int) -> tuple[bytes, int]:
    """A piece in which the states that have that bit are o and the others b; and the highest state in it.

    A to X are the states from 1, each prefix adds 24 more, and any other letter but b is state 1.
    """
    data = np.frombuffer(piece, np.uint8)
    is_letter, is_first = (data >= ord("A")) & (data <= ord("X")), (data > ord("b")) | (data == ord("*"))
    steps = np.zeros(256, np.int16)
    steps[list(prefixes)] = np.arange(1, len(prefixes) + 1) * 24
    added = steps[data] * np.append(is_letter[1:], False)
    states = np.where(is_letter, data - np.int16(ord("A") - 1) + np.roll(added, 1), is_first)
    simple = np.where((states > 0) | (data == ord(".")), np.where(states >> bit & 1, _ALIVE, ord("b")), data)
    return simple[added == 0].astype(np.uint8).tobytes(), int(states.max(initial=0))


def _check_span(segment: TextSegment, x: int, y: int, across: Ints, is_break: Mask, position: int) -> None:
    widths = np.bincount(np.cumsum(is_break), weights=across)
    check_listed_span(max(x + int(widths[0]), int(widths.max()), y), segment.line_number(position))


def _pieces(segment: TextSegment, spans: Sequence[tuple[int, int]], prefixes: bytes) -> Iterator[tuple[int, bytes]]:
    """The text without white space, in pieces of whole items."""
    carried = b""
    position = 0
    for start, stop in spans:
        for position in range(start, stop, _PIECE):
            piece = carried + segment.text[position : min(position + _PIECE, stop)].encode().translate(None, _SPACE)
            whole = (piece[:-1] if piece and piece[-1] in prefixes else piece).rstrip(b"0123456789")
            carried = piece[len(whole) :]
            if len(carried) > _MAX_COUNT_DIGITS + 1:
                raise _long_count(segment, position)
            if whole:
                yield position, whole
    if carried[-1:].isalpha():
        yield position, carried
    elif carried:
        raise segment.error(f"the count {carried.decode()} has nothing after it to repeat", spans[-1][1] - 1)


def _long_count(segment: TextSegment, position: int) -> PatternError:
    found = _LONG_COUNT.search(segment.text, position, position + _PIECE)
    cause = f"a run count has too many digits: the limit is {_MAX_COUNT_DIGITS}"
    return segment.error(cause, found.start() if found else position)


def items_of(segment: TextSegment, piece: bytes, position: int) -> tuple[Bytes, Ints]:
    data = np.frombuffer(b"$" + piece, np.uint8)
    digits = data - np.uint8(ord("0"))
    places = np.flatnonzero(digits > 9)[1:]
    last_digit = digits[places - 1]
    counts = np.where(last_digit <= 9, last_digit, 1).astype(np.int64)
    longer = np.flatnonzero((last_digit <= 9) & (digits[places - 2] <= 9))
    for power in range(1, _MAX_COUNT_DIGITS + 1):
        if not len(longer):
            break
        if power == _MAX_COUNT_DIGITS:
            raise _long_count(segment, position)
        counts[longer] += digits[places[longer] - 1 - power] * _POWERS[power]
        longer = longer[digits[places[longer] - 2 - power] <= 9]
    return data[places], counts


def write_runs(bands: Iterable[Band], dead: int, population: int, progress: Progress) -> Iterator[bytes]:
    """An RLE body, in lines, that starts at the cell (0, 0). `dead` is the symbol for a gap."""
    unfinished = b""
    row = written = 0
    for x, y, symbols in bands:
        progress.report(written / population)
        *lines, unfinished = _LINE.findall(unfinished + _spell(*_band_items(x, y, symbols, dead, row)))
        yield b"".join(line + b"\n" for line in lines)
        row, written = int(y[-1]), written + len(x)
    yield b"\n".join(_LINE.findall(unfinished + b"!")) + b"\n"


def _band_items(x: Ints, y: Ints, states: AnyArray, dead: int, previous_row: int) -> tuple[AnyArray, Ints]:
    """Three items for each run: the rows before it, the gap before it, and itself. A count may be 0."""
    starts = np.flatnonzero(
        np.concatenate([[True], (x[1:] != x[:-1] + 1) | (y[1:] != y[:-1]) | (states[1:] != states[:-1])])
    )
    counts = np.empty((len(starts), 3), np.int64)
    counts[:, 0] = down = np.diff(y[starts], prepend=previous_row)
    counts[:, 2] = lengths = np.diff(starts, append=len(x))
    counts[:, 1] = first = x[starts]
    counts[1:, 1] -= (first + lengths)[:-1] * (down[1:] == 0)
    symbols = np.tile(np.array([_NEXT_ROW, dead, 0], states.dtype), len(starts))
    symbols[2::3] = states[starts]
    used = np.flatnonzero(counts)
    return symbols[used], counts.ravel()[used]


def _spell(symbols: AnyArray, counts: Ints) -> bytes:
    lengths = (counts > 1) + np.uint8(1)
    long = np.flatnonzero(counts > 9)
    lengths[long] = np.searchsorted(_POWERS, counts[long], side="right") + 1
    ends = np.cumsum(lengths, dtype=np.int64)
    text = np.empty(ends[-1], symbols.dtype)
    # An item with no count writes a stray digit on the symbol before it, so the symbols go in afterwards.
    text[ends - 2] = counts.astype(np.uint8) + ord("0")
    text[ends - 1] = symbols
    place, rest = ends[long] - 2, counts[long]
    while len(place):
        rest, digit = np.divmod(rest, 10)
        text[place] = digit + ord("0")
        place, rest = place[rest > 0] - 1, rest[rest > 0]
    return text.tobytes() if text.itemsize == 1 else text.astype(">u2").tobytes().replace(b"\0", b"")


def write_bodies(sets: Ints) -> list[str]:
    """The RLE body of each of many sets of equally many cells, which start at (0, 0). One pass writes them all."""
    count, size, _ = sets.shape
    heights = sets[..., 1].max(axis=1) + 2
    # Each set is followed by a row that holds only its ending.
    endings = np.column_stack([np.zeros(count, np.int64), heights - 1])[:, None]
    x, y = np.moveaxis(np.concatenate([sets, endings], axis=1), -1, 0)
    x, y = x.ravel(), (y + (np.cumsum(heights) - heights)[:, None]).ravel()
    symbols, order = np.tile(np.frombuffer(b"o" * size + b"!", np.uint8), count), np.lexsort((x, y))
    text = _spell(*_band_items(x[order], y[order], symbols[order], ord("b"), 0)) + b"$"
    return [b"\n".join(_LINE.findall(body + b"!")).decode() + "\n" for body in text.split(b"$!$")[:-1]]
