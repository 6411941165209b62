"""A sweep's target as it runs when it is left alone, and the gliders that hit it."""

from itertools import islice

import numpy as np
from scipy import ndimage

from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.objects.cycle import box_moving_along, box_of
from lifelab.analysis.objects.symmetry import canonical_keys
from lifelab.core import Grid, Ints, Mask, Pattern, PatternError, Progress, QuadTree, Rect
from lifelab.engines.kernels.steps.layout import AGE, GLIDER_PERIOD
from lifelab.engines.stepping import ONE_OF_MANY, phases_of
from lifelab.searches.collisions.aiming import ZONE_MARGIN_CELLS, Aim
from lifelab.searches.collisions.fleets import HEADING, glider_cells
from lifelab.searches.collisions.gliders import arrivals, first_seen

MAX_TARGET_SIDE_CELLS = 400
MAX_TARGET_PERIOD = 5000
# A glider's box, with all that can affect the cells beside it in one generation.
_PATCH_CELLS = 7
_NEIGHBOURHOOD_BITS = (256 >> np.arange(9)).reshape(1, 3, 3)


def checked_target(pattern: Pattern, progress: Progress) -> Pattern:
    """The live cells at the origin of the open plane; PatternError if no glider can be swept against them."""
    if not pattern.bounds:
        raise PatternError("the target has no live cells")
    if pattern.board.boundary:
        raise PatternError("a sweep cannot tell what happens among boundary cells; erase them from the target")
    if max(pattern.bounds.width, pattern.bounds.height) > MAX_TARGET_SIDE_CELLS:
        raise PatternError(f"the target is past the limit of {MAX_TARGET_SIDE_CELLS} cells across")
    target = Pattern(pattern.alive.moved_to(0, 0), pattern.rule.plain.on(Grid()))
    in_life = [QuadTree.from_cells(glider_cells(np.array([1, 1, 0, 0, age]))) for age in range(GLIDER_PERIOD + 1)]
    in_rule = phases_of(target.with_cells(in_life[0]), ONE_OF_MANY, progress, name="tiles")
    if target.rule.has_b0 or any(cells != phase.alive for cells, phase in zip(in_life, in_rule, strict=False)):
        raise PatternError(f"the glider does not fly under the rule {target.rule}")
    return target


def with_each(target: Pattern, gliders: Ints) -> Ints:
    """For the cells of each glider, those cells and the target's."""
    cells = target.cells
    return np.concatenate([np.broadcast_to(cells, (len(gliders), *cells.shape)), gliders], axis=1)


class CollisionTarget:
    def __init__(self, pattern: Pattern, verdict: Classification, progress: Progress) -> None:
        self.period = verdict.period or 1
        if self.period > MAX_TARGET_PERIOD:
            raise PatternError(f"the target's period, {self.period:,}, is past the limit of {MAX_TARGET_PERIOD:,}")
        self._repeats = bool(verdict.period)
        self._move = verdict.displacement or (0, 0)
        self._step_table = np.frombuffer(pattern.rule.step_table(0), np.uint8)
        self._progress = progress
        self._future = phases_of(pattern, ONE_OF_MANY, progress, name="tiles")
        self._generations: list[Pattern] = []
        self._zone = self._find_zone()
        # The collisions so far, up to symmetry.
        self._seen: set[int] = set()

    def at(self, generation: int) -> Pattern:
        self._generations += islice(self._future, max(0, generation + 1 - len(self._generations)))
        return self._generations[generation]

    @property
    def aim(self) -> Aim:
        return Aim(self.at(0).cells, self._zone, self.period, self._move)

    def _find_zone(self) -> Rect:
        """The box that holds all its phases as it moves along, with a margin."""
        boxes = ((generation, self.at(generation).bounds) for generation in range(self.period))
        zone = box_moving_along(boxes, self._move, self.period)
        assert zone
        return zone.grown(ZONE_MARGIN_CELLS)

    def new_hits(self, phase: int) -> Ints:
        """The gliders that meet the target from that phase on, but for the images of those of earlier calls."""
        gliders = arrivals(self._zone, self._move, self.period, phase)
        if not self._repeats:
            # What never repeats is met by gliders of four timings.
            gliders = np.repeat(gliders, GLIDER_PERIOD, axis=0)
            gliders[:, AGE] -= np.arange(len(gliders)) % GLIDER_PERIOD
        keys = self._keys_at_contact(gliders, phase)
        hits = sorted(keys)
        return gliders[hits][first_seen((keys[index] for index in hits), self._seen)]

    def _keys_at_contact(self, gliders: Ints, phase: int) -> dict[int, int]:
        """For the index of each glider that hits, a key of the board just before it does."""
        velocities = gliders[:, HEADING] / GLIDER_PERIOD
        closing_speeds = np.abs(velocities - np.array(self._move) / self.period).max(axis=1)
        distance = max(self._zone.width, self._zone.height) + 2 * ZONE_MARGIN_CELLS
        # By these generations, each has crossed the zone. One that keeps pace with it never does.
        passed_at = np.where(closing_speeds, distance // np.maximum(closing_speeds, 1e-9), 0)
        keys: dict[int, int] = {}
        flying = np.arange(len(gliders))
        for time in range(int(passed_at.max(initial=0))):
            self._progress.check()
            flying = flying[passed_at[flying] > time]
            have_met = self._interact(gliders[flying], phase, time)
            if have_met.any():
                boards = with_each(self.at(phase + time), glider_cells(gliders[flying[have_met]], time))
                keys.update(zip(flying[have_met].tolist(), canonical_keys(boards).tolist(), strict=True))
                flying = flying[~have_met]
        return keys

    def _interact(self, gliders: Ints, phase: int, time: int) -> Mask:
        """For each glider, whether the next generation is other than if it and the target were alone."""
        answers = np.zeros(len(gliders), bool)
        now = self.at(phase + time)
        if not len(gliders) or not now.bounds:
            return answers
        cells = glider_cells(gliders, time)
        corners = cells.min(axis=1) - _PATCH_CELLS // 2 + 1
        if not (overlap := now.bounds.grown(_PATCH_CELLS).overlap(box_of(corners).grown(_PATCH_CELLS))):
            return answers
        area = overlap.grown(_PATCH_CELLS)
        patches_now, patches_next = (
            np.lib.stride_tricks.sliding_window_view(board.alive.window(area), (_PATCH_CELLS, _PATCH_CELLS))
            for board in (now, self.at(phase + time + 1))
        )
        x, y = (corners - (area.x, area.y)).T
        is_inside = (x >= 0) & (y >= 0) & (x <= area.width - _PATCH_CELLS) & (y <= area.height - _PATCH_CELLS)
        near = np.flatnonzero(is_inside)
        near = near[patches_now[y[near], x[near]].any(axis=(1, 2))]
        together = _with_gliders(patches_now[y[near], x[near]], cells[near] - corners[near, None])
        apart = _with_gliders(
            patches_next[y[near], x[near]], glider_cells(gliders[near], time + 1) - corners[near, None]
        )
        stepped = self._step_table[ndimage.correlate(together.clip(max=1), _NEIGHBOURHOOD_BITS)]
        answers[near] = (stepped != apart)[:, 1:-1, 1:-1].any(axis=(1, 2))
        return answers


def _with_gliders(patches: Mask, cells: Ints) -> Ints:
    """Each patch with its glider's cells added, so that a cell which both have counts two."""
    sums = patches.astype(np.int16)
    x, y = np.moveaxis(cells, -1, 0)
    sums[np.arange(len(sums))[:, None], y, x] += 1
    return sums.astype(np.int64)
