"""Catagolue's apgcodes, such as xq4_153 for the glider."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from lifelab.core import ORIENTATIONS, AnyArray, Board, Cell, Ints, PatternError, QuadTree, Rule, StateSet, quoted
from lifelab.formats import catagolue_rules
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.segments import SEARCH_RANGE, TextSegment

# A code of several states has a layer for each bit, joined by "_".
APGCODE = re.compile(r"x([spq])([0-9]{1,9})_([0-9a-z]+(?:_[0-9a-z]+)*+)|(?:yl[0-9]+|ov|zz)_\w+")
_IN_TEXT = re.compile(rf"(?<!\w)(?:{APGCODE.pattern})(?!\w)(?:/(?!x[spq][0-9]+_)(?P<rule>\w[\w-]*))?")
_COMMENT_OR_CODE = re.compile(rf"(?<!\S)#.*|{_IN_TEXT.pattern}")
_NOT_A_COMMENT = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
# By the first letter of a prefix.
_KINDS = {"s": "still life", "p": "oscillator", "q": "spaceship"}
_ADDRESS = "object/"
# A digit spells a column of a strip that is this many rows high.
_STRIP = 5
# For `bytes.translate`: the digit of each value.
_DIGIT_OF_BYTE = _DIGITS.encode().ljust(256)
# The spellings of runs of empty columns, by length.
_GAPS = ("", "0", "w", "x", *(f"y{digit}" for digit in _DIGITS))
_GAP_LENGTHS = {spelling: length for length, spelling in enumerate(_GAPS)}
_ZEROS = re.compile("00+")
# Generations of 256 states takes ten.
_MAX_LAYERS = 10
_MAX_LENGTH = 1_000_000


def find_bare(segment: TextSegment, position: int) -> int | None:
    """Find the next code. One in a comment only describes another pattern, unless the text is all comments."""
    matches = _COMMENT_OR_CODE if _NOT_A_COMMENT.search(segment.text) else _IN_TEXT
    found = matches.finditer(segment.text, position, position + SEARCH_RANGE)
    return next((match.start() for match in found if match[0][0] != "#"), None)


def read(segment: TextSegment, start: int) -> PatternBuilder:
    match = _IN_TEXT.match(segment.text, start)
    if not match:
        raise segment.error("the apgcode is malformed", start)
    builder = PatternBuilder(segment, start, match.end())
    # A Catagolue address gives the rule after the code.
    is_address = segment.text.endswith(_ADDRESS, 0, start)
    if match["rule"] and (is_address or catagolue_rules.LOOKS_LIKE_A_RULE.match(match["rule"])):
        builder.set_rule(catagolue_rules.rule_string(match["rule"]), start)
    try:
        code = checked(match[0].partition("/")[0])
        if code.count("_") > 1 or builder.rule.states.fades:
            builder.cells = _decode_states(code, builder.rule)
        else:
            builder.deferred = partial(decode, code)
    except PatternError as error:
        raise segment.error(error.cause, start) from None
    return builder


def _decode_states(code: str, rule: Rule) -> Board:
    if not rule.states.are_numbered:
        raise PatternError(
            f"the apgcode {quoted(code)} has several states; give it with its rule, as its Catagolue address does"
        )
    layers = [_decode_layer(layer) for layer in code.split("_")[1:]]
    if len(layers) > _MAX_LAYERS:
        raise PatternError(f"the apgcode {quoted(code)} has more than {_MAX_LAYERS} layers")
    values = Counter[Cell]()
    for bit, layer in enumerate(layers):
        values.update(dict.fromkeys(layer, 1 << bit))
    states = {cell: _state_of(value, rule.states) for cell, value in values.items()}
    if not all(1 <= state <= len(rule.states.names) for state in states.values()):
        raise PatternError(f"the apgcode {quoted(code)} has states that the rule {rule} lacks")
    bits = range(rule.states.plane_count)
    planes = (QuadTree.from_cells([cell for cell, state in states.items() if state >> bit & 1]) for bit in bits)
    return Board(tuple(planes), rule.states)


def _state_of(value: int, states: StateSet) -> int:
    """Under Generations, layer 0 has the live cells, layer 1 the dying, and the rest count the steps left to those."""
    if not states.fades or value == 1:
        return value
    is_dying = value & 3 == 2
    state = len(states.names) - (value >> 2)
    return state if is_dying and state > 1 else 0


def checked(code: str) -> str:
    """The code, if it spells out a pattern; else PatternError."""
    match = APGCODE.fullmatch(code)
    if not match or not match[3]:
        raise PatternError(f"the apgcode {quoted(code)} does not spell out its cells; only xs, xp and xq codes do")
    if len(code) > _MAX_LENGTH:
        raise PatternError(f"the apgcode is past the limit of {_MAX_LENGTH:,} characters")
    if any(re.sub("y.", "", layer).endswith("y") for layer in match[3].split("_")):
        raise PatternError(f"the apgcode {quoted(code)} is truncated: 'y' needs a count after it")
    if match[1] == "s" and "_" not in match[3] and int(match[2]) != count_cells(code):
        raise PatternError(f"the apgcode {quoted(code)} promises {match[2]} cells but spells {count_cells(code)}")
    return code


def decode(code: str) -> QuadTree:
    """The cells of a code of two states."""
    if checked(code).count("_") > 1:
        raise PatternError(f"the apgcode {quoted(code)} has several states")
    return QuadTree.from_cells(cells_of_body(code.partition("_")[2]))


def _decode_layer(layer: str) -> list[Cell]:
    cells = []
    x = top = 0
    for item in re.findall(r"y.|.", layer):
        if item == "z":
            x, top = 0, top + _STRIP
        elif item in _GAP_LENGTHS:
            x += _GAP_LENGTHS[item]
        else:
            cells += [(x, top + row) for row in range(_STRIP) if _DIGITS.index(item) >> row & 1]
            x += 1
    return cells


def cells_of_body(body: str) -> Ints:
    """The cells that the part after the underscore spells."""
    return np.array(_decode_layer(body), np.int64)


def count_cells(code: str) -> int:
    """The cells that a valid code spells, without laying them out."""
    return sum(_DIGITS.index(letter).bit_count() for letter in re.sub("y.|[wxz]", "", code.partition("_")[2]))


def size_of(code: str) -> tuple[int, int]:
    """The width and height of the cells that a valid code of two states spells."""
    xs, ys = zip(*_decode_layer(code.partition("_")[2]), strict=True)
    return max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


def period_in(apgcode: str) -> int:
    prefix = _prefix_in(apgcode)
    return 1 if prefix[0] == "s" else int(prefix[1:])


def kind_in(apgcode: str) -> str:
    return _KINDS[_prefix_in(apgcode)[0]]


def _prefix_in(apgcode: str) -> str:
    return apgcode.removeprefix("ov_").removeprefix("x").partition("_")[0]


def least_body(arrays: Sequence[AnyArray]) -> str:
    """The part after the underscore: the shortest and then first spelling of arrays that are cropped to their cells."""
    height, width = max(len(each) for each in arrays), max(each.shape[1] for each in arrays)
    padded = np.zeros((len(arrays), height + -height % _STRIP, width), np.uint8)
    for place, cells in zip(padded, arrays, strict=True):
        place[: len(cells), : cells.shape[1]] = cells
    return _least_spelling(sum((padded[:, row::_STRIP] << row for row in range(1, _STRIP)), padded[:, ::_STRIP]))


def least_bodies(shapes: Ints) -> list[str]:
    """The same for many small shapes in all eight orientations. They have equally many cells, [shape, cell, x or y]."""
    cells = np.stack([orientation.of_cells(shapes) for orientation in ORIENTATIONS], axis=1)
    x, y = np.moveaxis(cells - cells.min(axis=2, keepdims=True), -1, 0)
    strips = np.zeros((*x.shape[:2], y.max(initial=0) // _STRIP + 1, x.max(initial=0) + 1), np.uint8)
    shape, orientation, _ = np.indices(x.shape, sparse=True)
    np.add.at(strips, (shape, orientation, y // _STRIP, x), (1 << y % _STRIP).astype(np.uint8))
    return list(map(_least_spelling, strips))


def _least_spelling(strips: AnyArray) -> str:
    """Of some arrays, each given as rows of the digits of its strips."""
    bodies = {tuple(strip.tobytes().translate(_DIGIT_OF_BYTE).decode() for strip in each) for each in strips}
    spelled = (_ZEROS.sub(_spell_gap, "z".join(strip.rstrip("0") for strip in body).rstrip("z")) for body in bodies)
    return min(spelled, key=lambda body: (len(body), body))


def _spell_gap(zeros: re.Match[str]) -> str:
    longest_gaps, rest = divmod(len(zeros[0]), len(_GAPS) - 1)
    return _GAPS[-1] * longest_gaps + _GAPS[rest]
