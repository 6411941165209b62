"""Timing the gliders of a clean-up, each as early as the engine finds that it can come."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle, box_of
from lifelab.analysis.objects.signals import generations_to_cross
from lifelab.analysis.reactions.rewinding import contents_of
from lifelab.core import Ints, Pattern, Progress, QuadTree
from lifelab.core.periods import rounded_up
from lifelab.engines.stepping import ONE_OF_MANY, advanced
from lifelab.searches.collisions.fleets import MIDDLE, NO_GLIDERS, glider_cells, later
from lifelab.searches.syntheses.workbench.cleanup.shots import Shot
from lifelab.searches.syntheses.workbench.scene import SettledScene, together

# A shot that cannot come with the last one waits this long, and then twice as long each time.
_FIRST_WAIT_GENERATIONS = 32
# A larger pattern is not taken apart further than this work allows; the rest counts as having no past.
_WORK_TO_TAKE_APART = 20_000_000


@dataclass(frozen=True, eq=False)
class Timetable:
    """A pattern with the gliders so far. The engine has confirmed that it is the `scene` in the generation `end`."""

    cells: Ints
    # The parts of the pattern whose past is known, which the gliders must not have met on their way in.
    past: SettledScene
    scene: SettledScene
    end: int
    # The generation from which the pattern alone has settled, and the one at which the last shot set out.
    first_start: int
    last_start: int
    gliders: Ints

    @classmethod
    def of(cls, cells: Ints, scene: SettledScene, lifespan: int, progress: Progress) -> "Timetable":
        """Without gliders. The scene is what the cells have settled into after their lifespan."""
        past = scene if lifespan == 0 else _known_past(cells, progress)
        # Ships that have left an ash were not always there.
        if past.ships and not _came_from_afar(past, NO_GLIDERS, progress):
            past = SettledScene(past.standing)
        return cls(cells, past, scene, lifespan, lifespan, lifespan, NO_GLIDERS)

    @property
    def all_cells(self) -> Ints:
        return np.concatenate([self.cells, glider_cells(self.gliders).reshape(-1, 2)])

    def with_shot(self, shot: Shot, period: int, progress: Progress) -> "Timetable | None":
        """With a shot at the standing objects, which may be put off by multiples of that period."""
        for start in self._starts(period):
            scene = SettledScene(shot.leaves, self.scene.ships)
            if timed := self._with_gliders(shot.gliders, start, shot.end, scene, progress):
                return timed
        return None

    def with_shot_at_ship(self, ship: Cycle, shot: Shot, progress: Progress) -> "Timetable | None":
        """With a shot at one of the ships, which strikes further along its way if it is put off."""
        others = tuple(each for each in self.scene.ships if each is not ship)
        for start in self._starts(math.lcm(ship.period, shot.leaves.period)):
            dx, dy = np.multiply(ship.displacement, start // ship.period).tolist()
            gliders = shot.gliders.copy()
            gliders[:, MIDDLE] += (dx, dy)
            scene = SettledScene(together(self.scene.standing, shot.leaves.moved(dx, dy)), others)
            if timed := self._with_gliders(gliders, start, shot.end, scene, progress):
                return timed
        return None

    def _starts(self, period: int) -> Iterator[int]:
        """Ever later generations, up to one at which a glider that sets out has been clear of all else until then."""
        box = box_of(np.concatenate([self.cells, self.scene.standing.at(0)]))
        surely_clear = self.end + generations_to_cross(box)
        starts = [self.first_start, self.last_start]
        wait = _FIRST_WAIT_GENERATIONS
        while starts[-1] < surely_clear:
            starts.append(self.last_start + wait)
            wait *= 2
        yield from sorted({rounded_up(start, period) for start in starts})

    def _with_gliders(
        self, gliders: Ints, start: int, duration: int, scene: SettledScene, progress: Progress
    ) -> "Timetable | None":
        """With gliders that stand as given in the generation `start`, if they then leave that scene."""
        timed = replace(
            self,
            scene=scene,
            end=max(self.end, start + duration),
            last_start=max(self.last_start, start),
            gliders=np.concatenate([self.gliders, later(gliders[None], -start)[0]]),
        )
        leaves_scene = _runs_into(timed.all_cells, timed.end, scene.at(timed.end), progress)
        return timed if leaves_scene and _came_from_afar(self.past, timed.gliders, progress) else None


def _known_past(cells: Ints, progress: Progress) -> SettledScene:
    contents, (left, top) = contents_of(Pattern(QuadTree.from_cells(cells)), Budget(_WORK_TO_TAKE_APART, progress))
    standing = contents.scaffold or together()
    ships = tuple(signal.cycle.moved(left, top) for signal in contents.signals if signal.is_ship)
    return SettledScene(standing.moved(left, top), ships)


def _came_from_afar(past: SettledScene, gliders: Ints, progress: Progress) -> bool:
    """Whether those objects, ships and gliders can have left each other alone for all time before generation 0."""

    def cells_at(generation: int) -> Ints:
        return np.concatenate([past.at(generation), glider_cells(gliders, generation).reshape(-1, 2)])

    now = cells_at(0)
    generations = generations_to_cross(box_of(now))
    return _runs_into(cells_at(-generations), generations, now, progress)


def _runs_into(cells: Ints, generations: int, wanted: Ints, progress: Progress) -> bool:
    end = advanced(Pattern(QuadTree.from_cells(cells)), generations, ONE_OF_MANY, progress)
    return end.alive == QuadTree.from_cells(wanted)
