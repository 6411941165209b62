"""One glider against a target, on every lane and at every phase."""

from bisect import bisect_left
from collections.abc import Generator
from dataclasses import replace
from functools import reduce
from itertools import islice, product

from lifelab.analysis.classify.recurrence import translation
from lifelab.analysis.objects.board_objects import stands_clear
from lifelab.analysis.objects.measures import heading_of
from lifelab.analysis.objects.symmetry import canonical_form
from lifelab.core import Grid, Pattern, PatternError, Progress, QuadTree, Rect
from lifelab.engines.stepping import phases_of
from lifelab.engines.warmup import prepare_kernels
from lifelab.lab.collisions.gliders import Glider, arrivals
from lifelab.lab.collisions.outcomes import (
    CHANGES,
    DESTROYED,
    MOVES,
    OPTIONS,
    SURVIVES,
    Collision,
    Collisions,
    after,
    classify_collision,
    collide,
)

MAX_TARGET_SIDE, MAX_PERIOD = 400, 5000


def sweep(target: Pattern, progress: Progress) -> Generator[Collisions, None, None]:
    """Send a glider at the target from each side, on each lane that hits. Mirror images count once."""
    if not target.bounds:
        raise PatternError("the target has no live cells")
    if target.board.boundary:
        raise PatternError("a sweep cannot tell what happens among boundary cells; erase them from the target")
    if max(target.bounds[2:]) > MAX_TARGET_SIDE:
        raise PatternError(f"the target is past the limit of {MAX_TARGET_SIDE} cells across")
    target, probe = Pattern(target.alive.moved_to(0, 0), target.rule.plain.on(Grid())), Glider((1, 1), 0, 0)
    prepare_kernels(progress)
    flight = (after(target.with_cells(probe.tree()), time, progress) == probe.tree(time) for time in range(1, 5))
    if target.rule.has_b0 or not all(flight):
        raise PatternError(f"the glider does not fly under the rule {target.rule}")
    attempts, found = _Sweep(target, progress), []
    for phase in range(attempts.period):
        gliders = attempts.gliders(phase)
        for done, glider in enumerate(gliders):
            progress.report((phase + done / len(gliders)) / attempts.period)
            if collision := attempts.attempt(phase, glider):
                found.append(collision)
                yield Collisions(tuple(found))
    progress.report(1)
    yield Collisions(tuple(found))


class _Sweep:
    def __init__(self, target: Pattern, progress: Progress) -> None:
        self._progress, self._own = progress, classify_collision(target, progress)
        self.period, self._move = self._own.period or 1, self._own.displacement or (0, 0)
        if self.period > MAX_PERIOD:
            raise PatternError(f"the target's period, {self.period:,}, is past the limit of {MAX_PERIOD:,}")
        self._phases = self._period_from(target)
        dx, dy = self._move
        boxes = (
            box.shifted(-(dx * time // self.period), -(dy * time // self.period))
            for time, phase in enumerate(self._phases)
            if (box := phase.bounds)
        )
        self._zone = reduce(Rect.union, boxes).grown(4)
        self._seen: set[bytes] = set()

    def _period_from(self, first: Pattern) -> list[Pattern]:
        phases = islice(phases_of(first, OPTIONS, self._progress, name="tiles"), self.period)
        return [first.with_cells(phase.board) for phase in phases]

    def gliders(self, phase: int) -> list[Glider]:
        coming = arrivals(self._zone, self._move, self.period, phase, self._progress)
        # What never repeats is met by gliders of four timings.
        return [glider.later(-delay) for glider, delay in product(coming, range(1 if self._own.period else 4))]

    def attempt(self, phase: int, glider: Glider) -> Collision | None:
        """None for a miss, or for the image of an earlier collision."""
        target, (across, down) = self._phases[phase], glider.heading
        start = target.with_cells(target.alive | glider.tree())
        before = self._before_contact(target, start, glider)
        if not before or (form := canonical_form([before.cells()])) in self._seen:
            return None
        self._seen.add(form)
        timing = f", phase {phase}" if self.period > 1 else ""
        approach = f"lane {across * glider.x - down * glider.y}{timing}, heading {heading_of(glider.heading)}"
        return self._judged(target, collide(start, approach, self._progress))

    def _before_contact(self, target: Pattern, start: Pattern, glider: Glider) -> QuadTree | None:
        """The last board on which the two have not met; None if they still have not when the glider has passed."""

        def have_met(generation: int) -> bool:
            alone, together = (after(each, generation, self._progress) for each in (target, start))
            return together.population != alone.population + 5 or together != alone | glider.tree(generation)

        closing = max(abs(way / 4 - move / self.period) for way, move in zip(glider.heading, self._move, strict=True))
        if not closing or not have_met(passed := int((max(self._zone[2:]) + 8) / closing)):
            return None
        return after(start, bisect_left(range(passed), True, key=have_met) - 1, self._progress)

    def _judged(self, target: Pattern, collision: Collision) -> Collision:
        own, result = self._own, collision.result
        if result.kind == "dies":
            remark = "; the target also dies alone" if own.kind == "dies" else ""
            return replace(collision, outcome=DESTROYED, product=collision.product + remark)
        if own.emits or not result.census:
            is_same = bool(own.emits) and (result.kind, result.period, result.speed) == (
                own.kind,
                own.period,
                own.speed,
            )
            return replace(collision, outcome=SURVIVES if is_same else CHANGES)
        end = max(result.lifespan or 0, own.lifespan or 0)
        board = after(collision.pattern, end, self._progress)
        futures = [each.alive for each in self._period_from(target.with_cells(after(target, end, self._progress)))]
        if any(stands_clear(future, board) for future in (futures[:1] if own.speed else futures)):
            return replace(collision, outcome=SURVIVES)
        if move := next(filter(None, (translation(future, board, Grid()) for future in futures)), None):
            return replace(collision, outcome=MOVES, product=f"Target moves by {move}")
        return replace(collision, outcome=CHANGES)
