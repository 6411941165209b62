"""Finding every copy of a needle on a board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.machines.template import Template
from lifelab.analysis.machines.working_part import WorkingPart
from lifelab.analysis.matching.components import find_working_part
from lifelab.analysis.matching.haystack import Haystack, check_match_count
from lifelab.analysis.matching.needle import Needle
from lifelab.analysis.objects.cycle import NO_CELLS, longer_side
from lifelab.analysis.objects.symmetry import among
from lifelab.core import (
    ANTICLOCKWISE,
    CLOCKWISE,
    FLIP_X,
    HALF_TURN,
    IDENTITY,
    TWO_STATES,
    Blocks,
    Board,
    Cell,
    Ints,
    Mask,
    Orientation,
    Pattern,
    Progress,
    QuadTree,
    Rect,
    Rule,
    StateSet,
    counted,
)
from lifelab.core.arrays import group_pairs
from lifelab.core.backend import ShownInNotebook

EXACT = "exact"
# A component that a signal is going through.
AT_WORK = "at work"
# A component whose working cells are held up by others than the needle's.
VARIANT = "variant"
CONDITIONS = EXACT, AT_WORK, VARIANT
_CONDITION_WORDS = {AT_WORK: "at work", VARIANT: "built differently"}
# A torus is searched with this much more than the needle's size beyond its seams, for a component's surroundings.
_SEAM_MARGIN_CELLS = 32
# Places are counted in 64 bits.
_COUNTABLE_AREA = Rect.centred(2**62, 2**62)

# What to do to the needle: `flip` is `Pattern.flip("x")`, and then come the degrees of `Pattern.rotate`.
ORIENTATION_NAMES = {
    IDENTITY: "identity",
    CLOCKWISE: "rot90",
    HALF_TURN: "rot180",
    ANTICLOCKWISE: "rot270",
    FLIP_X: "flip",
    FLIP_X.then(CLOCKWISE): "flip_rot90",
    FLIP_X.then(HALF_TURN): "flip_rot180",
    FLIP_X.then(ANTICLOCKWISE): "flip_rot270",
}
_ORIENTATION_WORDS = {
    "rot90": "turned 90°",
    "rot180": "turned 180°",
    "rot270": "turned 270°",
    "flip": "mirrored",
    "flip_rot90": "mirrored, turned 90°",
    "flip_rot180": "mirrored, turned 180°",
    "flip_rot270": "mirrored, turned 270°",
}


class NeedleForm(NamedTuple):
    """A needle in one phase, turned, and then moved to have the corner of its live cells at (0, 0)."""

    template: Template
    orientation: Orientation
    move: Cell
    phase: int


# Not frozen, which would double the time that it takes to list many.
@dataclass(slots=True)
class Match(ShownInNotebook):
    """One copy of a needle. `condition` is exact, or for a component also `at work` or `variant`."""

    bounds: Rect
    orientation: str
    phase: int
    condition: str
    _template: Template = field(repr=False, compare=False)
    _rule: Rule = field(repr=False, compare=False)

    @property
    def pattern(self) -> Pattern:
        """The needle's cells, where they lie."""
        board = self._template.board(searched_states(self._rule)).shifted(self.bounds.x, self.bounds.y)
        return Pattern(Pattern(rule=self._rule).wrapped(board), self._rule)

    def in_words(self) -> str:
        phrases = []
        if self.orientation in _ORIENTATION_WORDS:
            phrases.append(_ORIENTATION_WORDS[self.orientation])
        if self.phase:
            phrases.append(f"phase {self.phase}")
        if self.condition in _CONDITION_WORDS:
            phrases.append(_CONDITION_WORDS[self.condition])
        return ", ".join(phrases) or "as given"

    def as_dict(self) -> dict[str, object]:
        return {
            "bounds": list(self.bounds),
            "orientation": self.orientation,
            "phase": self.phase,
            "condition": self.condition,
        }


@dataclass(frozen=True, eq=False)
class Matches:
    """All the copies of a needle, in reading order. The arrays have a row for each."""

    pattern: Pattern
    needle: Needle
    haystack: Haystack
    forms: list[NeedleForm]
    # Indices into `forms`.
    form_indices: Ints
    # Counted from `haystack.origin`.
    corners: Ints
    # Indices into `CONDITIONS`.
    conditions: Ints

    def __len__(self) -> int:
        return len(self.form_indices)

    def __iter__(self) -> Iterator[Match]:
        return self._listed(slice(None))

    def __getitem__(self, index: int) -> Match:
        return next(self._listed(slice(index, index + 1)))

    def _listed(self, chosen: slice) -> Iterator[Match]:
        left, top = self.haystack.origin
        rule = self.pattern.rule
        facts = self._facts_of_forms
        columns = (each[chosen].tolist() for each in (self.form_indices, *self.corners.T, self.conditions))
        for form_index, x, y, condition in zip(*columns, strict=True):
            width, height, name, phase, template = facts[form_index]
            yield Match(Rect(left + x, top + y, width, height), name, phase, CONDITIONS[condition], template, rule)

    @cached_property
    def _facts_of_forms(self) -> list[tuple[int, int, str, int, Template]]:
        """What all the matches of each form share, worked out once since there may be millions."""
        return [
            (template.box.width, template.box.height, ORIENTATION_NAMES[orientation], phase, template)
            for template, orientation, _, phase in self.forms
        ]

    @property
    def are_exact(self) -> Mask:
        return np.asarray(self.conditions == CONDITIONS.index(EXACT))

    def indices_in(self, area: Rect) -> Ints:
        """The matches whose corners lie in an area."""
        left, top = self.haystack.origin
        seen = area.shifted(-left, -top).overlap(_COUNTABLE_AREA)
        if not seen:
            return np.zeros(0, np.int64)
        first, last = np.searchsorted(self.rows, (seen.y, seen.bottom))
        x = self.corners[first:last, 0]
        return first + np.flatnonzero((x >= seen.x) & (x < seen.right))

    @cached_property
    def rows(self) -> Ints:
        return np.ascontiguousarray(self.corners[:, 1])

    @cached_property
    def summary(self) -> str:
        if not len(self):
            return "No match"
        counts = Counter(dict(zip(CONDITIONS, np.bincount(self.conditions).tolist(), strict=False)))
        inexact = [f"{counts[each]:,} {words}" for each, words in _CONDITION_WORDS.items() if counts[each]]
        total = counted(len(self), "match")
        return f"{total}: {', '.join(inexact)}" if inexact else total

    def stamped(self, cells: list[Ints], chosen: Mask | bool = True) -> QuadTree:
        """The cells that are given for each form, at each of its matches that is chosen."""
        blocks = [
            Blocks.from_cells(*own.T).repeated(self.corners[(self.form_indices == index) & chosen])
            for index, own in enumerate(cells)
        ]
        return self.pattern.wrapped(QuadTree.from_blocks(Blocks.joined(blocks), *self.haystack.origin)).alive

    @cached_property
    def cover(self) -> QuadTree:
        """The cells, alive or dead, that the matches take up."""
        return self.stamped([each.template.cells for each in self.forms])


def searched_states(rule: Rule) -> StateSet:
    """The states that a search tells apart. Colours and marks do not count."""
    return TWO_STATES if rule.is_life_like else rule.states


def searched_board(pattern: Pattern) -> Board:
    return Board.of(pattern.alive) if pattern.rule.is_life_like else pattern.board


class _Hits(NamedTuple):
    """Places at which forms match, a row for each. Two rows with equal `shapes` and `anchors` are one copy."""

    form_indices: Ints
    corners: Ints
    conditions: Ints
    shapes: Ints
    anchors: Ints


def find_matches(needle: Needle, pattern: Pattern, progress: Progress) -> Matches:
    """The copies in every phase, and in every orientation that the rule allows. On a torus they may cross the seams."""
    haystack = _haystack(pattern, needle, progress)
    part = needle.working_part
    forms: list[NeedleForm] = []
    no_numbers = np.zeros(0, np.int64)
    hits = [_Hits(no_numbers, NO_CELLS, no_numbers, no_numbers, NO_CELLS)]
    shape_numbers: dict[Hashable, int] = {}
    total = 0
    for form, corners in _places_of_forms(needle, pattern, haystack, progress):
        count = len(corners)
        total += count
        check_match_count(total)
        shape: Hashable
        if part:
            # A working part may be alike in two phases, so a copy is known by where the needle's origin lies.
            shape = form.orientation
            anchors = corners + form.move
            conditions = _conditions(part, form, corners, haystack)
        else:
            # Marks can make two forms of the same live cells.
            shape = form.template.where(form.template.states != 0).key
            anchors = corners
            conditions = np.full(count, CONDITIONS.index(EXACT))
        shape_number = shape_numbers.setdefault(shape, len(shape_numbers))
        hits.append(_Hits(np.full(count, len(forms)), corners, conditions, np.full(count, shape_number), anchors))
        forms.append(form)
    found = _Hits(*map(np.concatenate, zip(*hits, strict=True)))
    kept = _best_of_each_copy(found)
    return Matches(
        pattern, needle, haystack, forms, found.form_indices[kept], found.corners[kept], found.conditions[kept]
    )


def has_match(needle: Needle, pattern: Pattern, progress: Progress) -> bool:
    """Whether `find_matches` would find any."""
    return any(_places_of_forms(needle, pattern, _haystack(pattern, needle, progress), progress))


def _places_of_forms(
    needle: Needle, pattern: Pattern, haystack: Haystack, progress: Progress
) -> Iterator[tuple[NeedleForm, Ints]]:
    """Each form that is on the board, with the corners of its copies."""
    for form in forms_of(needle, pattern.rule, progress):
        if part := needle.working_part:
            corners = find_working_part(part.placed(form.orientation, form.move, form.phase), haystack, progress)
        else:
            corners = haystack.find(form.template)
        corners = corners[_is_on_grid(corners, pattern, haystack.origin)]
        if len(corners):
            yield form, corners


def _conditions(part: WorkingPart, form: NeedleForm, corners: Ints, haystack: Haystack) -> Ints:
    """The index into `CONDITIONS` of a component at each of the corners where it has been found."""
    core = part.core[form.phase].placed(form.orientation, form.move)
    template = form.template
    supports = template.where((template.states != 0) & ~among(template.cells, core.cells))
    conditions = np.full(len(corners), CONDITIONS.index(EXACT))
    conditions[~haystack.holds(core, corners)] = CONDITIONS.index(AT_WORK)
    conditions[~haystack.holds(supports, corners)] = CONDITIONS.index(VARIANT)
    return conditions


def _best_of_each_copy(hits: _Hits) -> Ints:
    """For each copy, the index of its first hit in the best condition. They come in reading order."""
    *_, anchor_numbers = group_pairs(hits.anchors[:, 1], hits.anchors[:, 0])
    *_, copies = group_pairs(anchor_numbers, hits.shapes)
    best_first = np.argsort(hits.conditions, kind="stable")
    _, firsts = np.unique(copies[best_first], return_index=True)
    kept = best_first[firsts]
    return kept[np.lexsort(hits.corners[kept].T)]


def forms_of(needle: Needle, rule: Rule, progress: Progress) -> Iterator[NeedleForm]:
    """The needle's distinct forms. Of those that are alike, the earliest phase and the least turn is kept."""
    orientations = [orientation for orientation in ORIENTATION_NAMES if orientation in rule.orientations]
    seen = set()
    for phase, template in enumerate(progress.each(needle.phases)):
        if not len(template.live):
            continue
        for orientation in orientations:
            progress.check()
            x, y = (-orientation.of_cells(template.live).min(axis=0)).tolist()
            turned = template.placed(orientation, (x, y))
            if turned.key not in seen:
                seen.add(turned.key)
                yield NeedleForm(turned, orientation, (x, y), phase)


def seam_margin(needle: Needle) -> int:
    """How many cells beyond its seams a torus is searched."""
    return max(longer_side(each.box) for each in needle.phases if len(each.live)) + _SEAM_MARGIN_CELLS


def _haystack(pattern: Pattern, needle: Needle, progress: Progress) -> Haystack:
    """The board made ready to be searched. A torus is repeated a little way beyond its seams."""
    board = searched_board(pattern)
    grid = pattern.rule.grid
    if grid.is_plain_torus and board.bounds:
        near = grid.limits(board.bounds).grown(seam_margin(needle))
        for dx, dy in (grid.width, 0), (0, grid.height):
            board = (board | board.shifted(dx, dy) | board.shifted(-dx, -dy)).inside(near)
    return Haystack(board.planes, board.alive, progress)


def _is_on_grid(places: Ints, pattern: Pattern, origin: Cell) -> Mask:
    grid = pattern.rule.grid
    is_on = np.ones(len(places), bool)
    for axis, side in enumerate((grid.width, grid.height)):
        if side:
            offsets = places[:, axis] + (origin[axis] - grid.corner[axis])
            is_on &= (offsets >= 0) & (offsets < side)
    return is_on
