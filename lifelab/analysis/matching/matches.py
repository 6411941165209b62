"""Finding every copy of a needle on a board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.matching.haystack import Haystack, check_match_count
from lifelab.analysis.matching.needle import Needle
from lifelab.analysis.matching.template import Template
from lifelab.analysis.objects.symmetry import among
from lifelab.core import (
    FLIP_X,
    TURNS,
    TWO_STATES,
    Blocks,
    Board,
    Cell,
    Ints,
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

# What to do to the needle: `flip` is `Pattern.flip("x")`, and then come the degrees of `Pattern.rotate`.
ORIENTATION_NAMES = {
    first.then(turn): "_".join(filter(None, (flip, f"rot{90 * quarters}" * bool(quarters)))) or "identity"
    for first, flip in ((TURNS[0], ""), (FLIP_X, "flip"))
    for quarters, turn in enumerate(TURNS)
}
AT_WORK, VARIANT = "at work", "variant"
CONDITIONS = "exact", AT_WORK, VARIANT
_REMARKS = {AT_WORK: "at work", VARIANT: "built differently"}


class Form(NamedTuple):
    """A needle in one phase, turned, and then moved to have the corner of its live cells at (0, 0)."""

    template: Template
    way: Orientation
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
    _source: tuple[Template, Rule] = field(repr=False, compare=False)

    @property
    def pattern(self) -> Pattern:
        """The needle's cells, where they lie."""
        template, rule = self._source
        return Pattern(
            Pattern(rule=rule).wrapped(template.board(searched_states(rule)).shifted(*self.bounds[:2])), rule
        )

    def in_words(self) -> str:
        mirrored, _, degrees = self.orientation.removeprefix("identity").partition("rot")
        parts = [
            "mirrored" * bool(mirrored),
            degrees and f"turned {degrees}°",
            f"phase {self.phase}" * bool(self.phase),
        ]
        return ", ".join(filter(None, [*parts, _REMARKS.get(self.condition)])) or "as given"

    def as_dict(self) -> dict[str, object]:
        return {
            "bounds": list(self.bounds),
            "orientation": self.orientation,
            "phase": self.phase,
            "condition": self.condition,
        }


@dataclass(frozen=True, eq=False)
class Matches:
    """In reading order, each match has one of the `forms` at a corner counted from `haystack.origin`."""

    pattern: Pattern
    needle: Needle
    haystack: Haystack
    forms: list[Form]
    kinds: Ints
    corners: Ints
    # Indices into `CONDITIONS`.
    conditions: Ints

    def __len__(self) -> int:
        return len(self.kinds)

    def __iter__(self) -> Iterator[Match]:
        return self._listed(slice(None))

    def __getitem__(self, index: int) -> Match:
        return next(self._listed(slice(index, index + 1)))

    def _listed(self, chosen: slice) -> Iterator[Match]:
        (left, top), facts = self.haystack.origin, self._facts
        columns = (each[chosen].tolist() for each in (self.kinds, *self.corners.T, self.conditions))
        for kind, x, y, condition in zip(*columns, strict=True):
            width, height, name, phase, source = facts[kind]
            yield Match(Rect(left + x, top + y, width, height), name, phase, CONDITIONS[condition], source)

    @cached_property
    def _facts(self) -> list[tuple[int, int, str, int, tuple[Template, Rule]]]:
        return [
            (template.box.width, template.box.height, ORIENTATION_NAMES[way], phase, (template, self.pattern.rule))
            for template, way, _, phase in self.forms
        ]

    def indices_in(self, area: Rect) -> Ints:
        """The matches whose corners lie in an area."""
        seen = area.shifted(*(-each for each in self.haystack.origin)).overlap(Rect.centred(2**62, 2**62))
        if not seen:
            return self.kinds[:0]
        first, last = np.searchsorted(self.rows, (seen.y, seen.bottom))
        x = self.corners[first:last, 0]
        return first + np.flatnonzero((x >= seen.x) & (x < seen.right))

    @cached_property
    def rows(self) -> Ints:
        return np.ascontiguousarray(self.corners[:, 1])

    @cached_property
    def summary(self) -> str:
        counts = Counter(dict(zip(CONDITIONS, np.bincount(self.conditions).tolist(), strict=False)))
        others = [f"{counts[condition]:,} {words}" for condition, words in _REMARKS.items() if counts[condition]]
        return (counted(len(self), "match") if len(self) else "No match") + (f": {', '.join(others)}" if others else "")

    def stamped(self, cells: list[Ints], chosen: np.ndarray | bool = True) -> QuadTree:
        """The cells that are given for each form, at each of its matches that is chosen."""
        parts = [
            Blocks.from_cells(*own.T).repeated(self.corners[(self.kinds == kind) & chosen])
            for kind, own in enumerate(cells)
        ]
        return self.pattern.wrapped(QuadTree.from_blocks(Blocks.joined(parts), *self.haystack.origin)).alive

    @cached_property
    def cover(self) -> QuadTree:
        """The cells, alive or dead, that the matches take up."""
        return self.stamped([each.template.cells for each in self.forms])


def searched_states(rule: Rule) -> StateSet:
    """Colours and marks do not count."""
    return TWO_STATES if rule.is_life_like else rule.states


def find_matches(needle: Needle, pattern: Pattern, progress: Progress) -> Matches:
    """The copies in every phase, and in every orientation that the rule allows. On a torus they may cross the seams."""
    haystack, part = _haystack(pattern, needle, progress), needle.working_part
    forms, found, total = list[Form](), [np.zeros((0, 7), np.int64)], 0
    shapes: dict[object, int] = {}
    for form in _forms(needle, pattern.rule, progress):
        template = form.template
        places = (
            part.placed(form.way, form.move, form.phase).find(haystack, progress) if part else haystack.find(template)
        )
        places = places[_is_on_grid(places, pattern, haystack.origin)]
        if not len(places):
            continue
        check_match_count(total := total + len(places))
        conditions = np.zeros(len(places), np.int64)
        if part:
            core = part.core[form.phase].placed(form.way, form.move)
            stator = template.where((template.states != 0) & ~among(template.cells, core.cells))
            conditions = np.where(haystack.holds(stator, places), ~haystack.holds(core, places), 2)
        # Marks can make two forms of the same live cells, and a working part may be alike in two phases.
        key, anchors = (form.way, places + form.move) if part else (template.where(template.states != 0).key, places)
        shape = np.full((len(places), 2), (len(forms), shapes.setdefault(key, len(shapes))))
        found.append(np.column_stack([places, conditions, shape, anchors]))
        forms.append(form)
    x, y, conditions, kinds, shape, anchor_x, anchor_y = np.concatenate(found).T
    best_first = np.argsort(conditions, kind="stable")
    copies = group_pairs(group_pairs(anchor_y, anchor_x)[2], shape)[2]
    kept = best_first[np.unique(copies[best_first], return_index=True)[1]]
    kept = kept[np.lexsort((x[kept], y[kept]))]
    return Matches(
        pattern, needle, haystack, forms, kinds[kept], np.stack([x[kept], y[kept]], axis=1), conditions[kept]
    )


def _forms(needle: Needle, rule: Rule, progress: Progress) -> Iterator[Form]:
    """The distinct ones. Of those that are alike, the earliest phase and the least turn is kept."""
    seen, ways = set(), [way for way in ORIENTATION_NAMES if way in rule.orientations]
    for phase, template in enumerate(progress.each(needle.phases)):
        for way in ways if len(template.live) else ():
            progress.check()
            x, y = (-way.of_cells(template.live).min(axis=0)).tolist()
            if (turned := template.placed(way, (x, y))).key not in seen:
                seen.add(turned.key)
                yield Form(turned, way, (x, y), phase)


def _haystack(pattern: Pattern, needle: Needle, progress: Progress) -> Haystack:
    board, grid = Board.of(pattern.alive) if pattern.rule.is_life_like else pattern.board, pattern.rule.grid
    if grid.is_plain_torus and board.bounds:
        margin = max(max(each.box[2:]) for each in needle.phases if len(each.live)) + 32
        near = grid.limits(board.bounds).grown(margin)
        for dx, dy in (grid.width, 0), (0, grid.height):
            board = (board | board.shifted(dx, dy) | board.shifted(-dx, -dy)).inside(near)
    return Haystack(board.planes, board.alive, progress)


def _is_on_grid(places: Ints, pattern: Pattern, origin: Cell) -> np.ndarray:
    is_on, grid = np.ones(len(places), bool), pattern.rule.grid
    for axis, side in enumerate((grid.width, grid.height)):
        if side:
            offsets = places[:, axis] + (origin[axis] - grid.corner[axis])
            is_on &= (offsets >= 0) & (offsets < side)
    return is_on
