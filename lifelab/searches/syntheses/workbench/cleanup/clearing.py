"""A whole clean-up: first the ships that leave, and then the objects that stand."""

import math

from lifelab.analysis.objects.cycle import Cycle
from lifelab.core import LIFE, Progress
from lifelab.searches.collisions.aiming import random_salvos
from lifelab.searches.collisions.collider import collider_for
from lifelab.searches.syntheses.workbench.cleanup.shots import Shot, aim_at, has_ships, mess_of, shots_to_clear
from lifelab.searches.syntheses.workbench.cleanup.timing import Timetable
from lifelab.searches.syntheses.workbench.scene import SettledScene, is_part_of

# Of the shots that stop a ship, this many are tried. The best may come from a side on which something is in the way.
_MAX_SHOTS_AT_SHIP = 12


def without_ships(timetable: Timetable, kept: SettledScene, progress: Progress) -> Timetable | None:
    """With a glider that stops each ship which is not kept; None if one cannot be stopped."""
    for ship in timetable.scene.ships:
        if any(is_part_of(own, ship) for own in kept.ships):
            continue
        if not (stopped := _without_ship(timetable, ship, progress)):
            return None
        timetable = stopped
    return timetable


def _without_ship(timetable: Timetable, ship: Cycle, progress: Progress) -> Timetable | None:
    for shot in _shots_at(ship, progress):
        if stopped := timetable.with_shot_at_ship(ship, shot, progress):
            return stopped
    return None


def _shots_at(ship: Cycle, progress: Progress) -> list[Shot]:
    """Single gliders that leave nothing that moves, and as little else as can be."""
    aim = aim_at(ship)
    salvos = next(random_salvos(aim, 1, "", progress))
    ashes = collider_for(LIFE).runner.settle(aim.with_salvos(salvos), progress, is_exact=False)
    hits = [(gliders, ash) for gliders, ash in zip(salvos, ashes, strict=True) if ash and not has_ships(ash)]
    hits.sort(key=lambda hit: mess_of(hit[1]))
    scenes = ((gliders, SettledScene.of(ash), ash.end) for gliders, ash in hits[:_MAX_SHOTS_AT_SHIP])
    return [Shot(gliders, scene.standing, end) for gliders, scene, end in scenes if scene]


def without_objects(timetable: Timetable, kept: SettledScene, width: int, progress: Progress) -> Timetable | None:
    """With gliders that remove all that stands and is not kept; None if none are found. `width` is the beam's."""
    shots = shots_to_clear(timetable.scene.standing, kept.standing, width, progress)
    if shots is None:
        return None
    # A shot must keep its phase toward what it meets, and leave what the later ones meet in theirs.
    period = math.lcm(timetable.scene.standing.period, *(shot.leaves.period for shot in shots))
    for shot in shots:
        if not (timed := timetable.with_shot(shot, period, progress)):
            return None
        timetable = timed
    return timetable


def cleaned_up(timetable: Timetable, kept: SettledScene, width: int, progress: Progress) -> Timetable | None:
    """With gliders that leave exactly what is kept; None if none are found."""
    if not (stopped := without_ships(timetable, kept, progress)):
        return None
    cleared = without_objects(stopped, kept, width, progress)
    return cleared if cleared and kept.holds(cleared.scene) else None
