"""One glider against a target, from each side, on every lane that hits and at every phase. Mirror images count once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.objects.board_objects import stands_clear
from lifelab.analysis.objects.measures import heading_of
from lifelab.analysis.recurrence import translation
from lifelab.core import Grid, Ints, Pattern, Progress, QuadTree
from lifelab.engines.stepping import ONE_OF_MANY, advanced, phases_of
from lifelab.formats.writer import write_text
from lifelab.searches.collisions import COLLISION_KERNELS
from lifelab.searches.collisions.collider import collider_for
from lifelab.searches.collisions.fleets import glider_cells
from lifelab.searches.collisions.products import classify_collision
from lifelab.searches.collisions.results import (
    CHANGES,
    DESTROYED,
    MOVES,
    SURVIVES,
    Collision,
    Collisions,
    GliderCourse,
    Growth,
)
from lifelab.searches.collisions.runner import Ash
from lifelab.searches.collisions.target import CollisionTarget, checked_target, with_each
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for

_GLIDERS_PER_SHARD = 64


class Volley(NamedTuple):
    """A shard: some gliders, and the target in the phase at which they set out."""

    target: Pattern
    phase: int
    gliders: Ints
    # How many phases are done once this shard is, as a fraction if it is not the last of its phase.
    phases_done: float


class Alone(NamedTuple):
    """What the target does by itself."""

    growth: Growth
    census: dict[str, int] | None
    lifespan: int
    emits: bool

    @classmethod
    def of(cls, verdict: Classification) -> "Alone":
        growth = Growth(verdict.kind, verdict.period, verdict.speed)
        return cls(growth, verdict.census, verdict.lifespan or 0, bool(verdict.emits))

    @property
    def period(self) -> int:
        return self.growth.period or 1

    @property
    def dies(self) -> bool:
        return self.growth.kind == "dies"

    @property
    def comes_to_rest(self) -> bool:
        """The compiled loop is for such targets; the classifier takes the others' collisions one by one."""
        return self.census is not None or self.dies


@dataclass(frozen=True)
class Swept:
    phases_done: float = 0
    collisions: tuple[Collision, ...] = ()


class SweepPlan(Plan[Swept, Volley, list[Collision], Collisions]):
    kernels = COLLISION_KERNELS
    needs_processes = True

    def __init__(self, pattern: Pattern, progress: Progress) -> None:
        pattern = checked_target(pattern, progress)
        verdict = classify_collision(pattern, progress)
        alone = Alone.of(verdict)
        self._target = CollisionTarget(pattern, verdict, progress)
        self._shard_size = _GLIDERS_PER_SHARD if alone.comes_to_rest else 1
        self.work = partial(_collide, alone)
        self.checkpoint = checkpoint_for("sweep", Swept, write_text(pattern), self._shard_size)

    def start(self) -> Swept:
        return Swept()

    def shards(self, state: Swept) -> Iterator[Volley]:
        # The phases that are done are gone through again, since later ones leave out the images of their gliders.
        for phase in range(self._target.period):
            hits = self._target.new_hits(phase)
            target = replace(self._target.at(phase), generation=0)
            starts = range(0, max(len(hits), 1), self._shard_size)
            for number, start in enumerate(starts, 1):
                phases_done = phase + number / len(starts)
                if phases_done > state.phases_done:
                    yield Volley(target, phase, hits[start : start + self._shard_size], phases_done)

    def fold(self, state: Swept, shard: Volley, part: list[Collision]) -> Swept:
        return Swept(shard.phases_done, (*state.collisions, *part))

    def is_finished(self, state: Swept) -> bool:
        return state.phases_done >= self._target.period

    def fraction(self, state: Swept) -> float:
        return state.phases_done / self._target.period

    def outcome(self, state: Swept, status: RunStatus) -> Collisions:
        return Collisions(state.collisions, status.warning)


def _collide(alone: Alone, volley: Volley, progress: Progress) -> list[Collision]:
    collider = collider_for(volley.target.rule)
    patterns = with_each(volley.target, glider_cells(volley.gliders))
    ashes = collider.runner.settle(patterns, progress) if alone.comes_to_rest else [None] * len(patterns)
    collisions = []
    for (across, down, x, y, _), cells, ash in zip(volley.gliders.tolist(), patterns, ashes, strict=True):
        course = GliderCourse(lane=across * x - down * y, heading=heading_of((across, down)), phase=volley.phase)
        phase_words = f", phase {course.phase}" if alone.period > 1 else ""
        approach = f"lane {course.lane}{phase_words}, heading {course.heading}"
        rle = write_text(volley.target.with_cells(QuadTree.from_cells(cells)))
        collision = replace(collider.described(rle, approach, ash, progress), course=course)
        collisions.append(with_outcome(collision, ash, volley.target, alone, progress))
    return collisions


def with_outcome(collision: Collision, ash: Ash | None, target: Pattern, alone: Alone, progress: Progress) -> Collision:
    """The collision with what became of the target."""
    if collision.census == {}:
        remark = "; the target also dies alone" if alone.dies else ""
        return replace(collision, outcome=DESTROYED, product=collision.product + remark)
    if alone.emits or not collision.census:
        goes_on_as_before = alone.emits and collision.growth == alone.growth
        return replace(collision, outcome=SURVIVES if goes_on_as_before else CHANGES)
    if any(collision.census.get(apgcode, 0) < count for apgcode, count in (alone.census or {}).items()):
        return replace(collision, outcome=CHANGES)

    def at_end(pattern: Pattern) -> Pattern:
        return advanced(pattern, end, ONE_OF_MANY, progress, "tiles")

    end = max(collision.lifespan or 0, alone.lifespan)
    board = QuadTree.from_cells(ash.cells(end)) if ash else at_end(collision.pattern()).alive
    undisturbed = islice(phases_of(at_end(target), ONE_OF_MANY, progress, name="tiles"), alone.period)
    phases = [each.alive for each in undisturbed]
    # An oscillator survives in any phase, but a ship in another phase is in another place.
    if any(stands_clear(phase, board) for phase in (phases[:1] if alone.growth.speed else phases)):
        return replace(collision, outcome=SURVIVES)
    for phase in phases:
        if move := translation(phase, board, Grid()):
            return replace(collision, outcome=MOVES, product=f"Target moves by {move}")
    return replace(collision, outcome=CHANGES)
