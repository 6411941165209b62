"""A clean-up as shards: the whole search, each time with a wider beam."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lifelab.analysis.objects.cycle import box_of, distinct
from lifelab.core import Cell, Pattern, PatternError, Progress, QuadTree, counted
from lifelab.formats.writer import pattern_text
from lifelab.searches.answer import FOUND, UNKNOWN, Answer, Solution, out_of_time
from lifelab.searches.collisions import COLLISION_KERNELS
from lifelab.searches.collisions.fleets import glider_cells
from lifelab.searches.collisions.runner import Ash
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for
from lifelab.searches.syntheses.workbench.cleanup.clearing import cleaned_up
from lifelab.searches.syntheses.workbench.cleanup.timing import Timetable
from lifelab.searches.syntheses.workbench.scene import (
    EMPTY_SCENE,
    MAX_SIDE_CELLS,
    SettledScene,
    ash_of,
    check_small_life_pattern,
    settled,
)

MAX_OBJECTS = 300
_WIDTHS = (1, 4, 16)
# A beam's work grows as its width times the square of the number of objects. No later one takes more than this.
_MAX_BEAM_WORK = 1200


@dataclass(frozen=True, eq=False)
class CleanupAnswer(Answer):
    # The number of gliders, and a generation by which only what is kept is left.
    cost: int | None = None
    generations: int | None = None


@dataclass(frozen=True)
class Cleaning:
    """The gliders of a clean-up, as rows of numbers, and a generation by which they have done their work."""

    gliders: tuple[tuple[int, ...], ...]
    generations: int


@dataclass(frozen=True)
class Cleaned:
    shards: int = 0
    best: Cleaning | None = None


class CleanupPlan(Plan[Cleaned, int, Cleaning | None, Answer]):
    """A shard is the width of a beam. The seconds are only for the answer's words."""

    kernels = COLLISION_KERNELS

    def __init__(self, pattern: Pattern, keep: Pattern, seconds: float, progress: Progress) -> None:
        check_small_life_pattern(pattern, "a clean-up")
        assert pattern.bounds
        self._pattern = pattern
        self._corner = pattern.bounds.x, pattern.bounds.y
        self._seconds = seconds
        cells = pattern.alive.moved_to(0, 0).cells()
        ash, scene = settled(cells, "the pattern", progress)
        kept, self._remark = _kept_part(keep, self._corner, ash, scene, progress)
        self._debris_count = _count_debris(ash, kept, progress)
        if self._debris_count > MAX_OBJECTS:
            raise PatternError(f"the debris, {self._debris_count:,} objects, is past the limit of {MAX_OBJECTS}")
        self._widths = [width for width in _WIDTHS if width == 1 or width * self._debris_count**2 <= _MAX_BEAM_WORK]
        self.work = partial(_cleaning, Timetable.of(cells, scene, ash.lifespan, progress), kept)
        identity = pattern_text(pattern.plain), distinct(kept.at(0)).tolist()
        self.checkpoint = checkpoint_for("cleanup", Cleaned, *identity)

    def start(self) -> Cleaned:
        return Cleaned()

    def shards(self, state: Cleaned) -> list[int]:
        return self._widths[state.shards :]

    def fold(self, state: Cleaned, shard: int, part: Cleaning | None) -> Cleaned:
        is_better = part and (not state.best or len(part.gliders) < len(state.best.gliders))
        return Cleaned(state.shards + 1, part if is_better else state.best)

    def is_finished(self, state: Cleaned) -> bool:
        cannot_be_bettered = state.best is not None and len(state.best.gliders) <= 1
        return cannot_be_bettered or state.shards == len(self._widths)

    def fraction(self, state: Cleaned) -> float:
        return sum(self._widths[: state.shards]) / sum(self._widths)

    def outcome(self, state: Cleaned, status: RunStatus) -> Answer:
        if state.best:
            return self._found(state.best, status)
        if status.is_out_of_time:
            summary = out_of_time(self._seconds).summary
        elif self.is_finished(state):
            summary = "No clean-up found, though there may be one"
        else:
            summary = "Nothing found so far"
        return CleanupAnswer(UNKNOWN, summary, is_cut_short=status.is_out_of_time, warning=status.warning)

    def _found(self, cleaning: Cleaning, status: RunStatus) -> Answer:
        cost = len(cleaning.gliders)
        title = counted(cost, "glider")
        summary = "There is nothing to remove"
        pattern = self._pattern.plain
        if cost:
            verb = "removes" if cost == 1 else "remove"
            summary = f"{title} {verb} {counted(self._debris_count, 'object')}"
            gliders = QuadTree.from_cells(glider_cells(np.array(cleaning.gliders)).reshape(-1, 2))
            pattern = Pattern(pattern.alive | gliders.shifted(*self._corner))
        subtitle = f"done within {counted(cleaning.generations, 'generation')}"
        return CleanupAnswer(
            FOUND,
            summary + self._remark,
            [Solution.of(pattern, title, "by cleaning up with gliders", subtitle)],
            is_cut_short=status.is_out_of_time,
            warning=status.warning,
            cost=cost,
            generations=cleaning.generations,
        )


def _cleaning(timetable: Timetable, kept: SettledScene, width: int, progress: Progress) -> Cleaning | None:
    cleaned = cleaned_up(timetable, kept, width, progress)
    return Cleaning(tuple(map(tuple, cleaned.gliders.tolist())), cleaned.end) if cleaned else None


def _kept_part(
    keep: Pattern, corner: Cell, ash: Ash, scene: SettledScene, progress: Progress
) -> tuple[SettledScene, str]:
    """What is kept, counted from the pattern's corner; and what to say of it, if it had to be looked for."""
    if not keep.bounds:
        return EMPTY_SCENE, ""
    check_small_life_pattern(Pattern(keep.alive), "what is kept in a clean-up")
    own_ash, own_scene = settled(keep.alive.moved_to(0, 0).cells(), "what is to be kept", progress)
    if own_ash.lifespan or not own_ash.census:
        raise PatternError("what is to be kept must be whole still lifes, oscillators or spaceships")
    dx, dy = keep.bounds.x - corner[0], keep.bounds.y - corner[1]
    if max(abs(dx), abs(dy)) <= MAX_SIDE_CELLS:
        in_place = own_scene.moved(dx, dy)
        if scene.holds(in_place):
            return in_place, ""
    copies = {distinct(copy.at(ash.end)).tobytes(): copy for copy in scene.copies_of(own_scene, ash.end, progress)}
    if not copies:
        raise PatternError("what is to be kept is not among what the pattern leaves")
    first = next(iter(copies.values()))
    box = box_of(first.at(ash.lifespan)).shifted(*corner)
    if len(copies) == 1:
        return first, f"; what is kept was found at ({box.x}, {box.y})"
    return first, f"; of {len(copies):,} copies of what is kept, that at ({box.x}, {box.y}) stays"


def _count_debris(ash: Ash, kept: SettledScene, progress: Progress) -> int:
    cells = kept.at(ash.end)
    kept_ash = ash_of(cells, progress) if len(cells) else None
    return ash.census.total() - (kept_ash.census.total() if kept_ash else 0)
