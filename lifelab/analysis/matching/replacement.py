"""Putting another pattern in the place of each match."""

from typing import NamedTuple

import numpy as np

from lifelab.analysis.alignment import Alignment, best_alignment
from lifelab.analysis.matching.heading import orientations_keeping_heading
from lifelab.analysis.matching.matches import Matches, searched_states
from lifelab.analysis.matching.needle import Needle
from lifelab.analysis.matching.template import Template
from lifelab.analysis.objects.cycle import NO_CELLS, with_neighbours
from lifelab.analysis.objects.symmetry import among
from lifelab.core import IDENTITY, Board, Ints, Mask, Pattern, PatternError, Progress, QuadTree, counted
from lifelab.core.limits import MAX_LISTED_CELLS

_FURTHEST = 10**9


class Replacement(NamedTuple):
    pattern: Pattern
    count: int  # type: ignore[assignment]
    warnings: list[str]


def replace_matches(matches: Matches, new: Pattern, progress: Progress, aligns: bool = True) -> Replacement:
    """Each match gives way to the new pattern, in its own orientation and phase.

    If it `aligns`, the new pattern is first turned and moved to differ least from the needle, among the
    orientations that keep its heading.
    """
    pattern, states = matches.pattern, searched_states(matches.pattern.rule)
    olds, news = [form.template for form in matches.forms], _new_templates(matches, new, progress, aligns)
    if len(matches) * new.population > MAX_LISTED_CELLS:
        raise PatternError(f"the replacements would have more than the limit of {MAX_LISTED_CELLS:,} cells")
    changes = [_changed_cells(old, fresh) for old, fresh in zip(olds, news, strict=True)]
    is_clear, is_apart, fits = np.zeros((3, len(matches)), bool)
    for kind, (old, fresh, changed) in enumerate(zip(olds, news, changes, strict=True)):
        near, own = with_neighbours(changed), matches.kinds == kind
        for is_empty, cells in (is_clear, near), (is_apart, with_neighbours(near)):
            is_empty[own] = matches.haystack.holds(Template(cells, old.states_at(cells)), matches.corners[own])
        fits[own] = _fits_grid(fresh, matches, matches.corners[own])
    is_possible = fits & (is_clear | (matches.conditions == 0))
    chosen = _without_overlaps(matches, changes, is_possible, progress)
    written = [fresh.where(among(fresh.cells, changed)) for fresh, changed in zip(news, changes, strict=True)]
    added = Board(
        tuple(
            matches.stamped([each.cells[each.states >> bit & 1 != 0] for each in progress.each(written)], chosen)
            for bit in range(states.plane_count)
        ),
        states,
    )
    board = (pattern.board - matches.stamped(changes, chosen)) | added
    remarks = {
        "left alone, being at work or built differently where the new pattern differs": fits & ~is_possible,
        "left alone, as the new pattern would not fit on the board": ~fits,
        "left alone, for sharing cells with another": is_possible & ~chosen,
        "changed within reach of other cells, and may have been part of something larger": chosen
        & ~is_apart
        & (matches.conditions == 0),
    }
    counts = {remark: int(which.sum()) for remark, which in remarks.items()}
    warnings = [f"{counted(n, 'match')} {'was' if n == 1 else 'were'} {remark}" for remark, n in counts.items() if n]
    return Replacement(pattern.with_cells(board), int(chosen.sum()), warnings)


def _new_templates(matches: Matches, new: Pattern, progress: Progress, aligns: bool) -> list[Template]:
    """What each form becomes."""
    if not new.population:
        return [Template.of(NO_CELLS) for _ in matches.forms]
    old, rule = matches.needle, matches.pattern.rule
    # A component comes without its signal only in place of another that was found without one.
    fresh = Needle.of(new.with_marks(False), rule, progress, is_exact=not old.working_part)
    offset = fresh.origin[0] - old.origin[0], fresh.origin[1] - old.origin[1]
    if max(map(abs, offset)) > _FURTHEST:
        if not aligns:
            raise PatternError("the new pattern lies more than 10^9 cells from the old one")
        offset = (0, 0)
    phase, fit = 0, Alignment()
    if aligns:
        target = QuadTree.from_cells(old.phases[0].live)
        ways = orientations_keeping_heading(old.pattern, fresh.pattern, progress.quiet())
        fits = [
            best_alignment(target, QuadTree.from_cells(each.live + offset), ways, progress.quiet())
            for each in progress.each(fresh.phases)
        ]
        phase, fit = max(enumerate(fits), key=lambda item: 2 * item[1].shared - len(fresh.phases[item[0]].live))
    return [
        fresh.at(phase + form.phase).placed(IDENTITY, offset).placed(fit.way, fit.move).placed(form.way, form.move)
        for form in progress.each(matches.forms)
    ]


def _fits_grid(new: Template, matches: Matches, corners: Ints) -> Mask:
    grid, fits = matches.pattern.rule.grid, np.ones(len(corners), bool)
    for axis, side in enumerate((grid.width, grid.height)):
        if side and len(new.live):
            start = corners[:, axis] + (matches.haystack.origin[axis] + new.box[axis] - grid.corner[axis])
            size = new.box[2 + axis]
            fits &= size <= side if grid.is_plain_torus else (start >= 0) & (start + size <= side)
    return fits


def _changed_cells(old: Template, new: Template) -> Ints:
    """Cells that both have stay as they are on the board, so a component that is at work goes on working."""
    both = Template.of(np.concatenate([old.live, new.live]), dead=NO_CELLS).cells
    return both[old.states_at(both) != new.states_at(both)]


def _without_overlaps(matches: Matches, changes: list[Ints], chosen: Mask, progress: Progress) -> Mask:
    """Of matches that would take away each other's cells, the first in reading order stays chosen."""
    lives = [form.template.live for form in matches.forms]
    sizes = np.array(list(map(len, lives)), np.int64)
    if matches.stamped(lives, chosen).population == sizes[matches.kinds[chosen]].sum():
        return chosen
    chosen, used, removed = chosen.copy(), set[tuple[int, ...]](), set[tuple[int, ...]]()
    losses = [live[among(live, changed)] for live, changed in zip(lives, changes, strict=True)]
    for index in progress.each(np.flatnonzero(chosen).tolist()):
        kind, corner = matches.kinds[index], matches.corners[index]
        own, lost = (set(map(tuple, (cells[kind] + corner).tolist())) for cells in (lives, losses))
        chosen[index] = own.isdisjoint(removed) and lost.isdisjoint(used)
        if chosen[index]:
            used |= own
            removed |= lost
    return chosen
