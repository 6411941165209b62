"""One glider against a target, on every lane and at every phase."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np
from scipy import ndimage

from lifelab.analysis.objects.board_objects import stands_clear
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.measures import heading_of
from lifelab.analysis.objects.symmetry import canonical_keys
from lifelab.analysis.recurrence import translation
from lifelab.core import Grid, Ints, Mask, Pattern, PatternError, Progress, QuadTree, Rect
from lifelab.engines.stepping import ONE_OF_MANY, advanced, phases_of
from lifelab.formats.writer import write_text
from lifelab.lab.collisions.gliders import AGE, arrivals, cells_of
from lifelab.lab.collisions.outcomes import CHANGES, DESTROYED, MOVES, SURVIVES, Collision, Collisions
from lifelab.lab.collisions.products import ProductNamer, classify_collision
from lifelab.lab.collisions.runner import Ash, CollisionRunner

MAX_TARGET_SIDE, MAX_PERIOD = 400, 5000
_BATCH = 64
# A glider's box, with all that can affect the cells beside it in one generation.
_PATCH = 7


def sweep(target: Pattern, progress: Progress) -> Generator[Collisions, None, None]:
    """Send a glider at the target from each side, on each lane that hits. Mirror images count once."""
    if not target.bounds:
        raise PatternError("the target has no live cells")
    if target.board.boundary:
        raise PatternError("a sweep cannot tell what happens among boundary cells; erase them from the target")
    if max(target.bounds[2:]) > MAX_TARGET_SIDE:
        raise PatternError(f"the target is past the limit of {MAX_TARGET_SIDE} cells across")
    target = Pattern(target.alive.moved_to(0, 0), target.rule.plain.on(Grid()))
    probe = [QuadTree.from_cells(cells_of(np.array([1, 1, 0, 0, age]))) for age in range(5)]
    flight = phases_of(target.with_cells(probe[0]), ONE_OF_MANY, progress, name="tiles")
    if target.rule.has_b0 or any(own != phase.alive for own, phase in zip(probe, flight, strict=False)):
        raise PatternError(f"the glider does not fly under the rule {target.rule}")
    attempts, found = _Sweep(target, progress), list[Collision]()
    for phase in range(attempts.period):
        gliders = attempts.hits(phase)
        for done in range(0, len(gliders), attempts.batch):
            progress.report((phase + done / len(gliders)) / attempts.period)
            found += attempts.collide(phase, gliders[done : done + attempts.batch])
            yield Collisions(tuple(found))
    progress.report(1)
    yield Collisions(tuple(found))


def _with_each(target: Pattern, gliders: Ints) -> Ints:
    cells = target.cells
    return np.concatenate([np.broadcast_to(cells, (len(gliders), *cells.shape)), gliders], axis=1)


class _Sweep:
    def __init__(self, target: Pattern, progress: Progress) -> None:
        self._progress, self._rule, self._own = progress, target.rule, classify_collision(target, progress)
        self.period, self._move = self._own.period or 1, self._own.displacement or (0, 0)
        if self.period > MAX_PERIOD:
            raise PatternError(f"the target's period, {self.period:,}, is past the limit of {MAX_PERIOD:,}")
        self._future, self._boards = phases_of(target, ONE_OF_MANY, progress, name="tiles"), list[Pattern]()
        dx, dy = self._move
        boxes = (
            box.shifted(-(dx * time // self.period), -(dy * time // self.period))
            for time in range(self.period)
            if (box := self._target(time).bounds)
        )
        self._zone = reduce(Rect.union, boxes).grown(4)
        self._seen: set[int] = set()
        # The compiled loop is for what comes to rest; the classifier takes the others one by one.
        self._settles = self._own.census is not None or self._own.kind == "dies"
        self.batch = _BATCH if self._settles else 1
        self._runner, self._namer = CollisionRunner(target.rule), ProductNamer(target.rule)

    def _target(self, generation: int) -> Pattern:
        self._boards += islice(self._future, max(0, generation + 1 - len(self._boards)))
        return self._boards[generation]

    def hits(self, phase: int) -> Ints:
        """The gliders that meet the target from that phase on, but for the images of earlier ones."""
        gliders = arrivals(self._zone, self._move, self.period, phase)
        if not self._own.period:
            # What never repeats is met by gliders of four timings.
            gliders = np.repeat(gliders, 4, axis=0)
            gliders[:, AGE] -= np.arange(len(gliders)) % 4
        closing = np.abs(gliders[:, :2] / 4 - np.array(self._move) / self.period).max(axis=1)
        passed = np.where(closing, (max(self._zone[2:]) + 8) // np.maximum(closing, 1e-9), 0)
        keys, waiting = dict[int, int](), np.arange(len(gliders))
        for time in range(int(passed.max(initial=0))):
            self._progress.check()
            waiting = waiting[passed[waiting] > time]
            have_met = self._interact(gliders[waiting], phase, time)
            if have_met.any():
                boards = _with_each(self._target(phase + time), cells_of(gliders[waiting[have_met]], time))
                keys.update(zip(waiting[have_met].tolist(), canonical_keys(boards).tolist(), strict=True))
                waiting = waiting[~have_met]
        fresh = []
        for index, key in sorted(keys.items()):
            fresh += [] if key in self._seen else [index]
            self._seen.add(key)
        return gliders[fresh]

    def _interact(self, gliders: Ints, phase: int, time: int) -> Mask:
        """For each glider, whether the next generation is other than if it and the target were alone."""
        answers, now = np.zeros(len(gliders), bool), self._target(phase + time)
        cells = cells_of(gliders, time)
        corners = cells.min(axis=1) - _PATCH // 2 + 1
        area = len(gliders) and now.bounds and now.bounds.grown(_PATCH).overlap(box_of(corners).grown(_PATCH))
        if not area:
            return answers
        area = area.grown(_PATCH)
        patches = [
            np.lib.stride_tricks.sliding_window_view(board.alive.window(area), (_PATCH, _PATCH))
            for board in (now, self._target(phase + time + 1))
        ]
        x, y = (corners - area[:2]).T
        near = np.flatnonzero((x >= 0) & (y >= 0) & (x <= area.width - _PATCH) & (y <= area.height - _PATCH))
        near = near[patches[0][y[near], x[near]].any(axis=(1, 2))]
        together, apart = (each[y[near], x[near]].astype(np.int16) for each in patches)
        for patch, own in ((together, cells[near]), (apart, cells_of(gliders[near], time + 1))):
            u, v = np.moveaxis(own - corners[near, None], -1, 0)
            patch[np.arange(len(near))[:, None], v, u] += 1
        weights = (256 >> np.arange(9)).reshape(1, 3, 3)
        stepped = np.frombuffer(self._rule.step_table(0), np.uint8)[ndimage.correlate(together.clip(max=1), weights)]
        answers[near] = (stepped != apart)[:, 1:-1, 1:-1].any(axis=(1, 2))
        return answers

    def collide(self, phase: int, gliders: Ints) -> Iterator[Collision]:
        target = replace(self._target(phase), generation=0)
        patterns = _with_each(target, cells_of(gliders))
        ashes = self._runner.settle(patterns, self._progress) if self._settles else [None] * len(patterns)
        for (across, down, x, y, _), cells, ash in zip(gliders.tolist(), patterns, ashes, strict=True):
            lane, heading = across * x - down * y, heading_of((across, down))
            approach = f"lane {lane}{f', phase {phase}' if self.period > 1 else ''}, heading {heading}"
            rle = write_text(target.with_cells(QuadTree.from_cells(cells)))
            collision = (
                Collision.of_ash(rle, approach, self._namer.name(ash), ash)
                if ash
                else Collision.classified(rle, approach, self._progress)
            )
            yield self._judged(
                target, replace(collision, course={"lane": lane, "heading": heading, "phase": phase}), ash
            )

    def _judged(self, target: Pattern, collision: Collision, ash: Ash | None) -> Collision:
        own = self._own
        if collision.census == {}:
            remark = "; the target also dies alone" if own.kind == "dies" else ""
            return replace(collision, outcome=DESTROYED, product=collision.product + remark)
        if own.emits or not collision.census:
            is_same = own.emits and collision.source == (own.kind, own.period, own.speed)
            return replace(collision, outcome=SURVIVES if is_same else CHANGES)
        if any(collision.census.get(apgcode, 0) < count for apgcode, count in (own.census or {}).items()):
            return replace(collision, outcome=CHANGES)
        end = max(collision.lifespan or 0, own.lifespan or 0)
        board = QuadTree.from_cells(ash.cells(end)) if ash else self._after(collision.pattern(), end).alive
        later = phases_of(self._after(target, end), ONE_OF_MANY, self._progress, name="tiles")
        futures = [each.alive for each in islice(later, self.period)]
        if any(stands_clear(future, board) for future in (futures[:1] if own.speed else futures)):
            return replace(collision, outcome=SURVIVES)
        if move := next(filter(None, (translation(future, board, Grid()) for future in futures)), None):
            return replace(collision, outcome=MOVES, product=f"Target moves by {move}")
        return replace(collision, outcome=CHANGES)

    def _after(self, pattern: Pattern, generations: int) -> Pattern:
        return advanced(pattern, generations, ONE_OF_MANY, self._progress, "tiles")
