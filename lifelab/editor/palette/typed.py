"""Texts that are orders in themselves: `go to 1103`, `shift 3 -2`, `wrap 30x30`, an apgcode, RLE or a rule."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from lifelab.catalogue import library
from lifelab.core import LIFE, Grid, PatternError, Progress, Surface, counted, parse_count, short_number
from lifelab.core.rules.grid import MAX_SIDE
from lifelab.editor.commands.edit import rule_for_board
from lifelab.editor.commands.run import generation_meant
from lifelab.editor.errors import sentence
from lifelab.editor.palette.sources import take_in_hand, use_rule
from lifelab.editor.palette.suggestion import Suggestion, SuggestionKind
from lifelab.editor.workspace import Workspace
from lifelab.formats.codecs.apgcode import APGCODE

_GO_TO = re.compile(
    r"(?:(?:go|jump|skip|run)\s*(?:to)?\s*)?(?:gen(?:eration)?\s*)?(?P<generation>[+-]?\s*[0-9][0-9,_e^*\s]*)",
    re.IGNORECASE,
)
_SHIFT = re.compile(
    r"(?:shift|move|nudge)(?:\s+the)?(?:\s+selection)?(?:\s+by)?\s+"
    r"(?P<dx>[+-]?[0-9][0-9e^]*)(?:\s*,\s*|\s+)(?P<dy>[+-]?[0-9][0-9e^]*)",
    re.IGNORECASE,
)
_BOARD_WORDS = r"(?:\s*(?:an?|board|grid|size|of|with|edges|hard|wrap|wraps|wrapping|wrapped|torus)\b)*\s*"
_BOARD = re.compile(
    rf"{_BOARD_WORDS}(?P<width>[0-9]{{1,12}})\s*(?:x|×|by)\s*(?P<height>[0-9]{{1,12}}){_BOARD_WORDS}", re.IGNORECASE
)
_LINE_OF_RLE = re.compile(r"[0-9bo$\s]*o[0-9bo$\s]*!")
_RULE_WORDS = re.compile(r"(?:(?:set|use|change)\s+)?(?:the\s+)?rule\s+(?:to\s+)?", re.IGNORECASE)
# What is surely meant as a rule, so that a mistake in it is worth pointing out.
_RULE_STRING = re.compile(r"[bs][0-9][^\s/]*/\S*|r[0-9]+,\S+", re.IGNORECASE)
# What may be a rule in another notation, or with a grid.
_MAY_BE_RULE = re.compile(r"\S*[0-9/:]\S*")


def typed_orders(workspace: Workspace, text: str, _progress: Progress) -> Iterator[Suggestion]:
    """What the text asks for, if anything. A worker calls this, and reads only the tab's immutable frame."""
    rule_text = text[words.end() :] if (words := _RULE_WORDS.match(text)) else text
    if match := _GO_TO.fullmatch(text):
        yield _checked(text, "Go to a generation", partial(_go_to, workspace, text, match["generation"]))
    elif match := _SHIFT.fullmatch(text):
        yield _checked(text, "Shift the selection", partial(_shift, workspace, text, match["dx"], match["dy"]))
    elif match := _BOARD.fullmatch(text):
        for surface in _surfaces_meant(text.lower()):
            make = partial(_board, workspace, text, surface, int(match["width"]), int(match["height"]))
            yield _checked(text, "Give the board a size", make)
    elif APGCODE.fullmatch(text) or _LINE_OF_RLE.fullmatch(text):
        yield _checked(text, "Take a pattern in hand", partial(_pattern, workspace, text))
    elif _MAY_BE_RULE.fullmatch(rule_text):
        suggestion = _checked(text, "Use a rule", partial(_rule, workspace, text, rule_text))
        if not suggestion.obstacle or _RULE_STRING.fullmatch(rule_text):
            yield suggestion


def _checked(text: str, title: str, make: Callable[[], Suggestion]) -> Suggestion:
    """The suggestion, or one of that title that says what is wrong."""
    try:
        return make()
    except PatternError as error:
        return Suggestion(SuggestionKind.TYPED, text, title, "", lambda: None, obstacle=sentence(error.cause))


def _go_to(workspace: Workspace, text: str, number: str) -> Suggestion:
    tab = workspace.tab
    frame = tab.frame
    now = frame.generation if frame else tab.first.generation
    first = frame.first_generation if frame else now
    generation = generation_meant(number, now, first)

    def run() -> None:
        workspace.board_wanted.emit()
        workspace.run.go_to(generation)

    title = f"Go to generation {short_number(generation)}"
    return Suggestion(SuggestionKind.TYPED, text, title, f"From {short_number(now)}", run)


def _signed(number: str) -> int:
    size = parse_count(number.lstrip("+-"))
    return -size if number.startswith("-") else size


def _shift(workspace: Workspace, text: str, across: str, down: str) -> Suggestion:
    dx = _signed(across)
    dy = _signed(down)
    if not (workspace.tab.selection or workspace.tab.view.ghost):
        raise PatternError("needs a selection or a pattern in hand")

    def run() -> None:
        workspace.board_wanted.emit()
        workspace.nudge(dx, dy)

    title = f"Shift by dx {short_number(dx)}, dy {short_number(dy)}"
    return Suggestion(SuggestionKind.TYPED, text, title, "To the right and down; minus is left and up", run)


def _surfaces_meant(text: str) -> list[Surface]:
    if "hard" in text:
        return [Surface.PLANE]
    if "wrap" in text or "torus" in text:
        return [Surface.TORUS]
    return [Surface.TORUS, Surface.PLANE]


def _board(workspace: Workspace, text: str, surface: Surface, width: int, height: int) -> Suggestion:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise PatternError(f"a board is from 1 to {MAX_SIDE:,} cells across")

    def run() -> None:
        workspace.board_wanted.emit()
        workspace.edit.set_grid(Grid(surface, width, height))

    edges = "wrapping edges" if surface is Surface.TORUS else "hard edges"
    title = f"Make the board {width:,} × {height:,}, with {edges}"
    return Suggestion(SuggestionKind.TYPED, f"{width}x{height} {edges}", title, "Board size", run)


def _pattern(workspace: Workspace, text: str) -> Suggestion:
    pattern = library.object_of(text, LIFE) if APGCODE.fullmatch(text) else library.pattern_named(text)
    detail = f"Pattern · {counted(pattern.population, 'cell')}"
    run = partial(take_in_hand, workspace, lambda: pattern)
    return Suggestion(SuggestionKind.TYPED, text, pattern.name or text, detail, run, load=lambda: pattern)


def _rule(workspace: Workspace, text: str, rule_text: str) -> Suggestion:
    rule, _ = rule_for_board(rule_text, workspace.tab.rule)
    plain = rule.on(Grid())
    title = f"Use the rule {rule}"
    run = partial(use_rule, workspace, rule_text)
    return Suggestion(SuggestionKind.TYPED, text, title, plain.name or plain.describe(), run)
