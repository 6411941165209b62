"""Which of many small boards have a needle on them, at a cost that hardly grows with the number of its forms.

Each form is anchored at the live cell whose 3×3 neighbourhood is the rarest on the boards. The cells that have such a
neighbourhood are the candidates. A glance at a few more live cells rules out most of them, and the tiles of all the
forms are then looked up at the rest together.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lifelab.analysis.machines.template import Template
from lifelab.analysis.machines.working_part import WorkingPart
from lifelab.analysis.matching.components import recovers_at, template_to_find
from lifelab.analysis.matching.haystack import TILE_LOOKUPS_AT_ONCE, tiles_of
from lifelab.analysis.matching.matches import forms_of, seam_margin, searched_states
from lifelab.analysis.matching.needle import Needle
from lifelab.analysis.matching.sheet import CLEAR_STEP_CELLS, NEIGHBOURS, Boards, Sheet, boards_at, on_own_board
from lifelab.core import Ints, Mask, Progress, Rule

# The live cells of a form among which its anchor is chosen.
_ANCHOR_CHOICES = 48
# By how many places in that list each cell that is glanced at comes after the anchor.
_GLANCES = (24, 12, 36, 6)
# More candidates than this are checked before any more are listed, which bounds the memory.
_CANDIDATES_AT_ONCE = 1 << 15


class Sieve:
    """A needle made ready for boards of one rule. It passes those on which `find_matches` would find it."""

    def __init__(self, needle: Needle, rule: Rule, progress: Progress) -> None:
        self._needle = needle
        self._seam_margin = seam_margin(needle)
        self._progress = progress
        self._forms = list(forms_of(needle, rule, progress))
        self._placed_parts: dict[int, WorkingPart] = {}
        templates = [form.template for form in self._forms]
        if part := needle.working_part:
            templates = [template_to_find(part, form.phase).placed(form.orientation, form.move) for form in self._forms]
        self._tiles = _Tiles(templates, searched_states(rule).plane_count, progress)
        self._anchors = _Anchors(templates, progress)

    def passed_by(self, boards: Boards) -> Mask:
        """Whether each board has a match."""
        sheet = boards.sheet(self._seam_margin)
        anchors, neighbourhoods, glances = self._anchors.rarest_on(sheet)
        has_match = np.zeros(len(boards.torus_sides), bool)
        for candidates in self._candidates(sheet, neighbourhoods):
            forms, cells = _after_glances(sheet, *candidates, glances)
            numbers = boards_at(cells)
            corners = on_own_board(cells) - anchors[forms]
            sides = boards.torus_sides[numbers]
            is_on_grid = ((sides == 0) | (corners >= 0) & (corners < sides)).all(axis=1)
            tried = np.flatnonzero(is_on_grid & ~has_match[numbers])
            found = tried[self._tiles.fit(sheet, forms[tried], cells[tried], anchors)]
            if self._needle.working_part:
                self._mark_recovering(sheet, forms[found], cells[found] - anchors[forms[found]], has_match)
            else:
                has_match[numbers[found]] = True
        return has_match

    def _candidates(self, sheet: Sheet, neighbourhoods: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For some forms at a time: the cells that may be their anchors, and the form of each."""
        cells_with = cache(sheet.cells_with)
        parts = []
        count = 0
        for index, (cared, wanted) in enumerate(neighbourhoods.tolist()):
            self._progress.check()
            parts.append(cells_with(cared, wanted))
            count += len(parts[-1])
            if count > _CANDIDATES_AT_ONCE or index == len(neighbourhoods) - 1:
                forms = np.arange(index + 1 - len(parts), index + 1)
                yield np.repeat(forms, list(map(len, parts))), np.concatenate(parts)
                parts = []
                count = 0

    def _mark_recovering(self, sheet: Sheet, forms: Ints, corners: Ints, has_match: Mask) -> None:
        """Mark the boards on which the working part, in those forms and places, comes back when it is run."""
        boards = boards_at(corners)
        for index in np.unique(forms).tolist():
            tried = np.flatnonzero((forms == index) & ~has_match[boards])
            if len(tried):
                recovers = recovers_at(self._part_of(index), sheet.windows, corners[tried], self._progress)
                has_match[boards[tried[recovers]]] = True

    def _part_of(self, index: int) -> WorkingPart:
        if index not in self._placed_parts:
            assert self._needle.working_part
            form = self._forms[index]
            self._placed_parts[index] = self._needle.working_part.placed(form.orientation, form.move, form.phase)
        return self._placed_parts[index]


def _after_glances(sheet: Sheet, forms: Ints, cells: Ints, glances: Ints) -> tuple[Ints, Ints]:
    """Those of the candidates that seem to have the cells that are glanced at."""
    x, y = cells.T
    for steps_x, steps_y in glances:
        left = np.flatnonzero(sheet.seems_occupied(x + steps_x[forms], y + steps_y[forms]))
        forms, x, y = forms[left], x[left], y[left]
    return forms, np.stack([x, y], axis=1)


class _Choice(NamedTuple):
    """How each form is looked for on one sheet."""

    anchors: Ints
    # The cared and the wanted bits of each anchor's neighbourhood.
    neighbourhoods: Ints
    # The steps from the anchors to other live cells, indexed [glance, x or y, form].
    glances: Ints


class _Anchors:
    """The live cells at which each form may be anchored, with what it wants of their neighbourhoods."""

    def __init__(self, templates: Sequence[Template], progress: Progress) -> None:
        cells = []
        neighbourhoods = []
        for template in progress.each(templates):
            live = template.live[np.arange(_ANCHOR_CHOICES) * len(template.live) // _ANCHOR_CHOICES]
            around = (live[:, None] + NEIGHBOURS).reshape(-1, 2)
            # A cell that must be dead has the state 1 here, and one that must be occupied 2.
            states = Template(template.cells, (template.states != 0) + np.uint8(1)).states_at(around).reshape(-1, 8)
            cells.append(live)
            neighbourhoods.append(np.packbits([states > 0, states > 1], axis=2, bitorder="little")[..., 0].T)
        self._cells = np.array(cells)
        # The distinct pairs of cared and wanted bits, and which of them each cell has.
        codes, places = np.unique(np.array(neighbourhoods, np.int64) @ (256, 1), return_inverse=True)
        self._neighbourhoods = np.stack(np.divmod(codes, 256), axis=1)
        self._places = places.reshape(len(templates), _ANCHOR_CHOICES)
        cared, wanted = self._neighbourhoods.T
        self._allows = np.arange(256) & cared[:, None] == wanted[:, None]

    def rarest_on(self, sheet: Sheet) -> _Choice:
        counts = self._allows @ sheet.neighbourhood_counts()
        # All forms break ties alike, so that few neighbourhoods have to be looked for.
        ranks = np.argsort(np.argsort(counts))
        forms = np.arange(len(self._cells))
        rarest = ranks[self._places].argmin(axis=1)
        anchors = self._cells[forms, rarest]
        glances = [(self._cells[forms, (rarest + later) % _ANCHOR_CHOICES] - anchors).T for later in _GLANCES]
        return _Choice(anchors, self._neighbourhoods[self._places[forms, rarest]], np.array(glances))


class _Tiles:
    """The tiles of all the forms, end to end."""

    def __init__(self, templates: Sequence[Template], planes: int, progress: Progress) -> None:
        self._progress = progress
        by_form = [tiles_of(template, planes) for template in progress.each(templates)]
        self._counts = np.array(list(map(len, by_form)))
        self._starts = np.cumsum(self._counts) - self._counts
        tiles = [tile for own in by_form for tile in own]
        self._planes = np.array([tile.plane for tile in tiles])
        self._corners = np.array([(tile.x, tile.y) for tile in tiles])
        self._cared = np.array([tile.cared for tile in tiles], np.uint64)
        self._wanted = np.array([tile.wanted for tile in tiles], np.uint64)

    def fit(self, sheet: Sheet, forms: Ints, cells: Ints, anchors: Ints) -> Mask:
        """Whether all the tiles of each of those forms fit, when its anchor is on that cell of the sheet."""
        fits = np.ones(len(forms), bool)
        left = np.arange(len(forms))
        done = 0
        while len(left):
            self._progress.check()
            own = forms[left, None]
            counts = self._counts[own]
            # Most candidates fail at the first tiles, so the fewer are left, the more tiles are tried at once.
            count = min(max(1, TILE_LOOKUPS_AT_ONCE // len(left)), int(counts.max()) - done)
            tiles = self._starts[own] + np.minimum(np.arange(done, done + count), counts - 1)
            steps = np.clip(self._corners[tiles] - anchors[own], -CLEAR_STEP_CELLS, CLEAR_STEP_CELLS)
            places = cells[left, None] + steps
            seen = sheet.windows(places[..., 0], places[..., 1], self._planes[tiles])
            fits[left] = (seen & self._cared[tiles] == self._wanted[tiles]).all(axis=1)
            done += count
            left = left[fits[left] & (counts[:, 0] > done)]
        return fits
