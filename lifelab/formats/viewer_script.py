"""Notes as commands of LifeViewer's script, which stands between `[[` and `]]` in a file's comments.

Other commands set the colour and timing of the notes after them. So the comments are kept as they were read, and on
writing each note takes the place of the command that it came from.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, cycle, pairwise
from typing import NamedTuple

from lifelab.core import Board, Cell, Note, PatternError, Rect, Rule
from lifelab.core.cells.notes import ARROW, BOX, TEXT

_NUMBER = r"[+-]?(?:[0-9]{1,4200}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
# A string ends with the first word that ends in a quote.
_STRING = r'"[^\n]{0,4000}?"(?!\S)'
_TOKEN = re.compile(
    rf"(?<!\S)(?:(?P<edge>\[\[|\]\])|{_STRING}|(?P<word>LABEL|ARROW|POLYLINE)(?P<numbers>(?:\s+{_NUMBER}(?!\S)){{3,}}+)"
    rf"(?:\s+FIXED)?(?:\s+(?P<text>{_STRING}))?)",
    re.IGNORECASE,
)
_EMPTY_SCRIPT = re.compile(r"\s*\[\[\s+\]\]\s*")
# The script has no escapes. This invisible character keeps a quote from ending a string, and `\n` from a line.
_JOINER = "\u2060"
_HALF = Fraction(1, 2)


class _Command(NamedTuple):
    note: Note
    match: re.Match[str]


def _commands(text: str) -> Iterator[_Command]:
    is_inside = False
    for match in _TOKEN.finditer(text) if "[[" in text else ():
        if match["edge"]:
            is_inside = match["edge"] == "[["
        elif is_inside and match["word"] and (note := _note_of(match)):
            yield _Command(note, match)


def _note_of(match: re.Match[str]) -> Note | None:
    """The command's note; None for what stays a comment, such as a polygon that is no box."""
    *numbers, _zoom = map(Fraction, match["numbers"].split())
    word, xs, ys = match["word"].upper(), numbers[::2], numbers[1::2]
    cells = [(math.floor(x + _HALF), math.floor(y + _HALF)) for x, y in zip(xs, ys, strict=False)]
    if word == "LABEL" and len(numbers) == 2 and match["text"]:
        text = match["text"][1:-1].replace("\\n", "\n").replace("##", "#").replace(_JOINER, "")
        with suppress(PatternError):
            return Note.label(cells[0], text)
    if word == "ARROW" and len(numbers) == 4:
        return Note(ARROW, cells[0], cells[1])
    if word == "POLYLINE" and len(numbers) == 10 and _is_box(list(zip(xs, ys, strict=True))):
        return Note.box(
            Rect.spanning((math.ceil(min(xs)), math.ceil(min(ys))), (math.floor(max(xs)), math.floor(max(ys))))
        )
    return None


def _is_box(points: list[tuple[Fraction, Fraction]]) -> bool:
    is_upright = all((a[0] == b[0]) != (a[1] == b[1]) for a, b in pairwise(points))
    return is_upright and points[0] == points[-1] and len({x for x, _ in points}) == len({y for _, y in points}) == 2


def notes_origin(rule: Rule, corner: Cell) -> Cell:
    """LifeViewer counts from the body's first cell, or on a bounded grid from its middle."""
    return (0, 0) if rule.grid.is_bounded else corner


def notes_in(comments: Sequence[str], origin: Cell) -> list[Note]:
    return [command.note.shifted(*origin) for command in _commands("\n".join(comments))]


def without_strings(text: str) -> str:
    return re.sub(rf"(?<!\S){_STRING}", "", text)


def with_notes(comments: list[str], board: Board, origin: Cell) -> list[str]:
    """The comments with commands for exactly the board's notes."""
    text, unwritten = "\n".join(comments), defaultdict(list)
    for note in sorted((note.shifted(-origin[0], -origin[1]) for note in board.notes), reverse=True):
        unwritten[_shape_of(note)].append(note)
    changes, places = [], dict[Note, Note | None]()
    # Moving a board keeps the order of its notes, so those of one shape pair up in that order.
    for old, match in sorted(_commands(text), key=lambda command: command.note):
        if old not in places:
            places[old] = alike.pop() if (alike := unwritten[_shape_of(old)]) else None
        if (new := places[old]) != old:
            changes.append((match.span("numbers"), _moved(match, old, new)) if new else (_own_span(match), ""))
    pieces, position = list[str](), 0
    for (start, stop), replacement in sorted(changes):
        pieces += text[position:start], replacement
        position = stop
    lines = "".join([*pieces, text[position:]]).split("\n")
    kept = [line for line in lines if not _EMPTY_SCRIPT.fullmatch(line)] if changes else comments
    zoom = _zoom_for(board.extent)
    return kept + [f"[[ {_command_for(note, zoom)} ]]" for note in sorted(chain(*unwritten.values()))]


def _own_span(match: re.Match[str]) -> tuple[int, int]:
    """A string after an arrow or a polygon is a message of its own."""
    is_foreign = match["text"] and match["word"].upper() != "LABEL"
    return match.start(), match.start("text") if is_foreign else match.end()


def _shape_of(note: Note) -> Note:
    return note.shifted(-note.start[0], -note.start[1])


def _moved(match: re.Match[str], old: Note, new: Note) -> str:
    *numbers, zoom = match["numbers"].split()
    moves = cycle((new.start[0] - old.start[0], new.start[1] - old.start[1]))
    return (
        "".join(f" {_spelt(Fraction(number) + move)}" for number, move in zip(numbers, moves, strict=False))
        + f" {zoom}"
    )


def _spelt(number: Fraction) -> str:
    whole, part = divmod(round(abs(number) * 10**6), 10**6)
    return f"{'-' * (number < 0)}{whole}.{part:06}".rstrip("0").rstrip(".")


def _zoom_for(extent: Rect | None) -> str:
    """LifeViewer shows a note only near its own zoom, so that is the one at which the pattern fills a viewer."""
    return _spelt(Fraction(2) ** max(-4, min(4, 9 - max(extent[2:] if extent else (1,)).bit_length())))


def _command_for(note: Note, zoom: str) -> str:
    (x, y), (right, bottom) = note.start, note.end
    if note.kind == TEXT:
        text = re.sub(r'"(?= )|\\(?=n)', rf"\g<0>{_JOINER}", note.text).replace("#", "##").replace("\n", "\\n")
        return f'LABEL {x} {y} {zoom} "{text}"'
    if note.kind == BOX:
        west, north, east, south = map(_spelt, (x - _HALF, y - _HALF, right + _HALF, bottom + _HALF))
        return f"POLYLINE {west} {north} {east} {north} {east} {south} {west} {south} {west} {north} {zoom}"
    return f"ARROW {x} {y} {right} {bottom} {zoom}"
