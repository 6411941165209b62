"""Notes as commands of LifeViewer's script, which stands between `[[` and `]]` in a file's comments.

A command's coordinates are the board's own: LifeViewer moves the cells by an RLE's position, and not the notes.

Other commands set the colour and timing of the notes after them. So the comments are kept as they were read, and on
writing each note takes the place of the command that it came from. The other notes get a line each, at the end.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, cycle, pairwise
from typing import NamedTuple

from lifelab.core import Note, Pattern, PatternError, Rect
from lifelab.core.cells.notes import ARROW, BOX, TEXT

# LifeViewer refuses a pattern that has cells further than this from the origin.
VIEWER_REACH_CELLS = 4000
_NUMBER = r"[+-]?(?:[0-9]{1,4200}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
# A string ends with the first word that ends in a quote.
_STRING = r'"[^\n]{0,4000}?"(?!\S)'
_TOKEN = re.compile(
    rf"(?<!\S)(?:(?P<edge>\[\[|\]\])|{_STRING}|(?P<word>LABEL|ARROW|POLYLINE)(?P<numbers>(?:\s+{_NUMBER}(?!\S)){{3,}}+)"
    rf"(?:\s+FIXED)?(?:\s+(?P<text>{_STRING}))?|(?P<changer>PASTE|RANDOMIZE2?|KILLGLIDERS)(?!\S))",
    re.IGNORECASE,
)
_EMPTY_SCRIPT = re.compile(r"\s*\[\[\s+\]\]\s*")
# The script has no escapes that hold. This invisible character keeps a quote from ending a string, `\n` from ending a
# line, and `#G` from becoming the generation.
_JOINER = "\u2060"
_NEEDS_JOINER = re.compile(r'"(?= )|\\(?=n)|#')
_HALF = Fraction(1, 2)
# LifeViewer's default size is about 2^9 pixels across.
_VIEWER_SIZE_BITS = 9
# Zooms run from 2^-4 to 2^4 pixels a cell.
_MAX_ZOOM_BITS = 4


class _Command(NamedTuple):
    note: Note
    match: re.Match[str]


def _tokens(text: str) -> Iterator[re.Match[str]]:
    """The commands that concern LifeLab, and the strings, that stand within a script."""
    is_inside = False
    for match in _TOKEN.finditer(text) if "[[" in text else ():
        if match["edge"]:
            is_inside = match["edge"] == "[["
        elif is_inside:
            yield match


def _commands(text: str) -> Iterator[_Command]:
    for match in _tokens(text):
        if match["word"] and (note := _note_of(match)):
            yield _Command(note, match)


def _note_of(match: re.Match[str]) -> Note | None:
    """The command's note; None for what stays a comment, such as a polygon that is no box."""
    *numbers, _zoom = map(Fraction, match["numbers"].split())
    word = match["word"].upper()
    xs, ys = numbers[::2], numbers[1::2]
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


def is_beyond_viewer(pattern: Pattern) -> bool:
    """Whether LifeViewer would refuse the pattern for its place alone."""
    bounds = pattern.board.bounds
    if not bounds or max(bounds.width, bounds.height) > VIEWER_REACH_CELLS or pattern.rule.grid.is_bounded:
        return False
    return max(-bounds.x, -bounds.y, bounds.right, bounds.bottom) > VIEWER_REACH_CELLS


def notes_in(comments: Sequence[str]) -> list[Note]:
    return [command.note for command in _commands("\n".join(comments))]


def command_that_changes_cells(comments: Sequence[str]) -> str | None:
    return next((token["changer"].upper() for token in _tokens("\n".join(comments)) if token["changer"]), None)


def without_own_lines(pattern: Pattern) -> tuple[str, ...]:
    """The comments, less the lines at their end that only give a note, as `with_notes` would add them again."""
    # Version 0.2 took the zoom from the extent of the notes.
    zooms = {_zoom_for(pattern), zoom_to_fit(pattern.board.extent)}
    comments = list(pattern.comments)
    while comments and is_own_line(comments[-1], zooms):
        comments.pop()
    return tuple(comments)


def is_own_line(comment: str, zooms: Iterable[str]) -> bool:
    """Whether a comment is just what LifeLab writes for a note, at one of those zooms."""
    # Version 0.2 wrote "#" as "##".
    line = comment.replace("##", f"#{_JOINER}")
    return any(line == _line_for(note, zoom) for note in notes_in([comment])[:1] for zoom in zooms)


def with_notes(comments: list[str], pattern: Pattern) -> list[str]:
    """The comments with commands for exactly the pattern's notes."""
    text = "\n".join(comments)
    commands = sorted(_commands(text), key=lambda command: command.note)
    # For the note of each command, the note that takes its place, if one does.
    places: dict[Note, Note | None] = {old: old for old, _ in commands if old in pattern.board.notes}
    unwritten = defaultdict(list)
    for note in sorted(pattern.board.notes - places.keys(), reverse=True):
        unwritten[_shape_of(note)].append(note)
    changes = []
    # Moving a board keeps the order of its notes, so those of one shape pair up in that order.
    for old, match in commands:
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
    zoom = _zoom_for(pattern)
    return kept + [_line_for(note, zoom) for note in sorted(chain(*unwritten.values()))]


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
    sign = "-" if number < 0 else ""
    return f"{sign}{whole}.{part:06}".rstrip("0").rstrip(".")


def _zoom_for(pattern: Pattern) -> str:
    """LifeViewer shows a note only within a factor of 4 of its zoom. It opens fitted to the grid, else to the cells."""
    shown = pattern.board.bounds or pattern.board.extent
    if shown and pattern.rule.grid.is_bounded:
        grid = pattern.rule.grid
        shown = Rect.centred(grid.width or shown.width, grid.height or shown.height)
    return zoom_to_fit(shown)


def zoom_to_fit(area: Rect | None) -> str:
    """The power of two at which an area fills a viewer."""
    side = max(area.width, area.height) if area else 1
    bits = _VIEWER_SIZE_BITS - side.bit_length()
    return _spelt(Fraction(2) ** max(-_MAX_ZOOM_BITS, min(_MAX_ZOOM_BITS, bits)))


def _line_for(note: Note, zoom: str) -> str:
    (x, y), (right, bottom) = note.start, note.end
    if note.kind == TEXT:
        text = _NEEDS_JOINER.sub(rf"\g<0>{_JOINER}", note.text).replace("\n", "\\n")
        return f'[[ LABEL {x} {y} {zoom} "{text}" ]]'
    if note.kind == BOX:
        west, north, east, south = map(_spelt, (x - _HALF, y - _HALF, right + _HALF, bottom + _HALF))
        return f"[[ POLYLINE {west} {north} {east} {north} {east} {south} {west} {south} {west} {north} {zoom} ]]"
    return f"[[ ARROW {x} {y} {right} {bottom} {zoom} ]]"
