"""Hypothesis strategies for whole patterns, and for text that is made of our formats' own syntax."""

from dataclasses import replace

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from lifelab.core import Board, Note, Pattern, QuadTree, Rect
from lifelab.core.rules.families import parse_marked_rule
from lifelab.core.rules.tables.rule_file import parse_rule_file
from lifelab.formats.viewer_script import command_that_changes_cells, notes_in
from tests.support import DRIFT, notations, places

SYNTAX = [
    "! @RULE x", "] @RULE x", "@RULE Drift", "@TABLE", "@COLORS", "#T @RULE x", "#T ", "#N ", "#O ", "#C ",
    "#R B36/S23", "#G 7", "#P 1 1", "#FRAME", "#CXRLE Pos=4,4", "Notes=absolute", "x = 3, y = 3", ", rule = B2/S",
    "3o$o!", "!", "$", "[M2]", "4 1 0 0 0", ".*$", "#Life 1.06", "#MCell", "Name: n", "Author: a", "Rule: B3/S23",
    "Rule: B36/S23", "Rule = B36/S23", "rule: HighLife", "B36/S23", "!Name:", ".O.", "OOO", "2k2h@!", "[[", "]]",
    "\"", "LABEL 1 2 3", "ARROW 1 2", "\\n", "\\", "##", "#G", "[code]", "[/code]", "```", "~~~", "\"\"\"", "</pre>",
    "<svg>", "<html>", "&lt;", ">", "> ", "[[0,1],[1,1]]", "cells = [", "# rows", "{\"rule\": \"B2/S\"}", "xq4_153",
    "xs4_33/b2s", "#LifeLab picture 1", "LifeLab figure 1", "max-gen 60", "#S max-live 4", ">7 0//3 0/>xs4_33",
    "P1 1 1 ", "BM", "MZ", "PK", "=1+1", "'", ";", ",", "%", "{0}", "../", "é", "Ж", "漢", "🙂", "…", "\u2212", " ",
    " ", " ", "  ", "\n", "\n", "\r\n", "\t", "\u00a0", "\u2060", "\u200b", "\ufeff", "\u2028", "\u0085",
]  # fmt: skip
RULES = [
    *("B3/S23", "B36/S23", "B3/S23:T40,30", "B3/S23:P31,33", "B3/S23:K30*,30", "B3/S23:S30", "B3/S23:T0,30", "W22"),
    *("LifeHistory", "LifeSuper", "B36/S23History:T30,30", "B3/S23Majority", "/2/3", "345/2/256", "WireWorld"),
    *("R3,C5,M1,S9..20,B9..14,NC", "R2,C0,M0,S5..9,B6..8,NM"),
]
_LONGEST_NOTE = 500
_PIECES = st.lists(st.sampled_from(SYNTAX) | st.text(st.characters(categories="LNPS"), max_size=3), max_size=7)
# Comments are cut into lines of 2,000 characters.
_PADDINGS = st.sampled_from([0] * 12 + [1990, 1996, 1997, 1998, 3993])

# For a test whose examples are dear. It follows the profile, so that the long one still runs hundreds.
fewer_examples = settings(max_examples=settings().max_examples // 3)


@st.composite
def awkward_text(draw, lines=True):
    """Text of any length up to a few lines of a file. Without `lines`, it has no line breaks."""
    text = "w" * draw(_PADDINGS) + "".join(draw(_PIECES))
    return text if lines else " ".join(text.splitlines())


@st.composite
def _rules(draw):
    """A rule and the states of its boards. Tables of one name differ, and have awkward names for their states."""
    kind = draw(st.sampled_from(["listed", "listed", "random", "table"]))
    if kind == "table":
        name = draw(st.sampled_from(["Drift", "Snake", "WireWorld"]))
        transition = draw(st.sampled_from(["a,b,c,d,e,e", "a,b,c,d,e,b"]))
        state_name = draw(awkward_text(lines=False))[-40:]
        text = DRIFT.replace("Drift", name).replace("a,b,c,d,e,e", transition) + f"@NAMES\n1 {state_name}\n"
        rule = parse_rule_file(text)
        return rule, rule.states
    return parse_marked_rule(draw(st.sampled_from(RULES) if kind == "listed" else notations(b0=draw(st.booleans()))))


@st.composite
def _notes(draw):
    cell = st.tuples(st.integers(-99, 99), st.integers(-99, 99))
    start, end = draw(cell), draw(cell)
    text = draw(awkward_text())[-_LONGEST_NOTE + 1 :] + "z"
    return draw(
        st.sampled_from([Note.label(start, text), Note("arrow", start, end), Note.box(Rect.spanning(start, end))])
    )


@st.composite
def patterns(draw):
    """A small board in any states, rule and place, with a name, an author, comments and notes."""
    rule, states = draw(_rules())
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    density = draw(st.sampled_from([0.4, 0.4, 0.4, 1, 0]))
    size = rng.integers(1, 9, 2)
    cells = rng.integers(1, len(states.names) + 1, size) * (rng.random(size) < density)
    planes = tuple(QuadTree.from_array(cells >> bit & 1, -4, -3) for bit in range(states.plane_count))
    board = Board(planes, states, notes=frozenset(draw(st.lists(_notes(), max_size=3))))
    pattern = Pattern(board if rule.grid.is_bounded else board.shifted(*draw(places)), rule)
    comments = tuple(line.rstrip() for line in draw(st.lists(awkward_text(lines=False), max_size=3)))
    # A whole command in a comment is a note, not a comment.
    if notes_in(comments) or command_that_changes_cells(comments):
        comments = ()
    name, author = (draw(awkward_text(lines=False)).strip() for _ in range(2))
    generation = draw(st.sampled_from([0, 0, 1, 1103, 10**40]))
    return replace(pattern, generation=generation, name=name, author=author, comments=comments)
