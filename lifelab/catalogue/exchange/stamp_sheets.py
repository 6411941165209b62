"""Stamp collections: many patterns side by side on one board, taken apart or put together."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_

import numpy as np
from scipy import spatial

from lifelab.analysis.budget import DEFAULT_WORK, MAX_POPULATION, MAX_SPAN, Budget
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.analysis.objects.clusters import connected, members
from lifelab.core import Board, Grid, Ints, Note, Pattern, PatternError, Progress, QuadTree, Rect, quoted
from lifelab.core.cells.notes import MAX_NOTES

# Cells that do not repeat by themselves belong together when they are this near.
_NEAR_CELLS = 12
# The gap between a sheet's stamps is wider, so that the sheet splits into them again.
_GAP_CELLS = 24
# The cells of a sheet's width that a letter of a name is given.
_CELLS_PER_LETTER = 2
# A longer name is cut, or its stamp's slot would be too wide.
_MAX_NAME_LETTERS = 32


def stamps_of(sheet: Pattern, progress: Progress) -> list[Pattern]:
    """Each object that repeats by itself, and each group of the other cells with what is near it, in reading order."""
    if not (bounds := sheet.bounds):
        raise PatternError("it has no live cells")
    if sheet.population > MAX_POPULATION or max(bounds.width, bounds.height) > MAX_SPAN:
        raise PatternError("it is too large to take apart")
    flat = Pattern(sheet.alive.moved_to(0, 0), sheet.rule.plain.on(Grid()), sheet.generation)
    groups: list[Ints] = []
    active = [np.zeros((0, 2), np.int64)]
    for thing in find_objects(flat, budget=Budget(3 * DEFAULT_WORK, progress)):
        own = thing.cells + np.array(thing.origin)
        if thing.cycle:
            groups.append(own)
        else:
            active.append(own)
    if len(cells := np.concatenate(active)):
        # A gun's blocks are still lifes for a while, so what lies near active cells goes with them.
        near = spatial.KDTree(cells)
        is_part = [near.query(each, p=np.inf)[0].min() <= _NEAR_CELLS for each in progress.each(groups)]
        parts = [each for each, flag in zip(groups, is_part, strict=True) if flag]
        groups = [each for each, flag in zip(groups, is_part, strict=True) if not flag]
        groups += _near_groups(cells, parts)
    groups.sort(key=lambda cells: cells.min(axis=0)[::-1].tolist())
    trees = (QuadTree.from_cells(cells).shifted(*bounds[:2]) for cells in progress.each(groups))
    board = sheet.with_marks(False).board.with_notes(())
    return [Pattern(tree if board.is_plain else board & tree, sheet.rule, sheet.generation) for tree in trees]


def _near_groups(cells: Ints, parts: list[Ints]) -> list[Ints]:
    """The cells in groups, each with the parts that are nearest to it."""
    # Squares of 4 × 4 stand for their cells, which keeps the pairs few.
    squares, place = np.unique(cells >> 2, axis=0, return_inverse=True)
    tree = spatial.KDTree(squares)
    first, second = tree.query_pairs(_NEAR_CELLS >> 2, np.inf, output_type="ndarray").T
    group_of = connected(len(squares), first, second)
    labels = [group_of[place.ravel()]]
    for part in parts:
        distances, nearest = tree.query(part >> 2, p=np.inf)
        labels.append(np.full(len(part), group_of[nearest[distances.argmin()]]))
    together = np.concatenate([cells, *parts])
    return members(np.concatenate(labels), together)


def stamp_sheet(patterns: Sequence[Pattern], title: str, progress: Progress) -> Pattern:
    """The patterns in rows, in their order, each with its name as a note below it."""
    if bounded := [each for each in patterns if each.rule.grid.is_bounded]:
        others = f", as do {len(bounded) - 1:,} more" if len(bounded) > 1 else ""
        raise PatternError(
            f"{quoted(bounded[0].name)} has a bounded grid{others}, and a stamp sheet has none;"
            " choose the others, or export a .zip or .html"
        )
    rule = patterns[0].rule
    if other := next((each for each in patterns if each.rule != rule), None):
        raise PatternError(
            f"a stamp sheet has one rule, but these have {rule} and {other.rule}; search for rule:{rule}"
        )
    boards, notes = [], []
    for pattern, slot in zip(progress.each(patterns), _slots(patterns), strict=True):
        width = (pattern.board.bounds or slot).width
        boards.append(pattern.board.with_notes(()).moved_to(slot.x + (slot.width - width) // 2, slot.y))
        with suppress(PatternError):
            notes.append(Note.label((slot.centre[0], slot.bottom + 4), pattern.name[:_MAX_NAME_LETTERS]))
    return Pattern(_joined(boards).with_notes(notes if len(notes) <= MAX_NOTES else ()), rule, name=title)


def _slots(patterns: Sequence[Pattern]) -> Iterator[Rect]:
    boxes = [each.board.bounds or Rect(0, 0, 1, 1) for each in patterns]
    widths = [
        max(box.width, _CELLS_PER_LETTER * min(len(each.name), _MAX_NAME_LETTERS) - _GAP_CELLS)
        for each, box in zip(patterns, boxes, strict=True)
    ]
    room = math.isqrt(
        2 * sum((width + _GAP_CELLS) * (box.height + _GAP_CELLS) for width, box in zip(widths, boxes, strict=True))
    )
    x = y = bottom = 0
    for width, box in zip(widths, boxes, strict=True):
        if x and x + width > room:
            x, y = 0, bottom + _GAP_CELLS
        yield Rect(x, y, width, box.height)
        x, bottom = x + width + _GAP_CELLS, max(bottom, y + box.height)


def _joined(boards: list[Board]) -> Board:
    """Joined in pairs, since a union costs as much as the larger of its parts."""
    while len(boards) > 1:
        boards = [reduce(or_, boards[index : index + 2]) for index in range(0, len(boards), 2)]
    return boards[0]
