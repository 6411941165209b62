"""Finding the shots that clear standing debris: a beam search, in which each shot comes once the last has settled."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.apgcodes import is_spaceship_code
from lifelab.analysis.objects.cycle import Cycle, box_of, distinct
from lifelab.analysis.objects.symmetry import among
from lifelab.core import LIFE, Ints, Progress
from lifelab.searches.collisions.aiming import ZONE_MARGIN_CELLS, Aim, random_salvos
from lifelab.searches.collisions.collider import collider_for
from lifelab.searches.collisions.fleets import HEADINGS, later
from lifelab.searches.collisions.runner import Ash
from lifelab.searches.syntheses.workbench.scene import SettledScene, is_part_of

# The lanes on which a glider can touch a cell, counted from the cell's own.
_TOUCHING_LANES = np.arange(-5, 7)
# A glider starts this far, in x + y, before the first cell that is within so many lanes of its own.
_LEAD_CELLS = 12
_LANES_IN_THE_WAY = 7
# Of a longer period, only this many phases are shot at.
_MAX_TIMINGS = 30
# Of more single gliders, a sample is tried. It has fewer when that would take more than so many cells in all.
_MAX_SHOTS = 1500
_MIN_SHOTS = 200
_MAX_CELLS_OF_SHOTS = 60_000
# This many cells are as hard to remove as one more object.
_CELLS_PER_OBJECT = 20
# A search that has not got nearer for so many gliders also tries pairs of them, and after so many gives up.
_STALLS_BEFORE_PAIRS = 2
_MAX_STALLS = 6


class Shot(NamedTuple):
    """Gliders that are about to strike in generation 0. By the generation `end`, only what they leave is there."""

    gliders: Ints
    leaves: Cycle
    end: int


@dataclass(frozen=True, eq=False)
class _Position:
    standing: Cycle
    shots: tuple[Shot, ...] = ()


class _Trial(NamedTuple):
    """A shot that has been run, at a position."""

    position: _Position
    gliders: Ints
    ash: Ash


def mess_of(ash: Ash) -> float:
    """Roughly how many gliders it would take to remove it all."""
    return ash.census.total() + ash.population / _CELLS_PER_OBJECT


def has_ships(ash: Ash) -> bool:
    return any(map(is_spaceship_code, ash.census))


def aim_at(cycle: Cycle) -> Aim:
    return Aim(cycle.at(0), box_of(cycle.envelope).grown(ZONE_MARGIN_CELLS), cycle.period, cycle.displacement)


def shots_to_clear(standing: Cycle, kept: Cycle, width: int, progress: Progress) -> tuple[Shot, ...] | None:
    """Shots that leave only what is kept; None if none are found. It follows the `width` best positions at a time."""
    beam = [_Position(standing)]
    seen = {_key_of(standing)}
    trials_by_cost: dict[int, list[_Trial]] = defaultdict(list)
    least_mess = math.inf
    stalls = 0
    cost = 0
    while stalls <= _MAX_STALLS:
        for position in beam:
            if not len(_debris_of(position.standing, kept)):
                return position.shots
        for position in beam:
            for trial in _trials_at(position, kept, stalls >= _STALLS_BEFORE_PAIRS, cost, progress):
                trials_by_cost[cost + len(trial.gliders)].append(trial)
        cost += 1
        following, mess = _best_positions(trials_by_cost.pop(cost, []), kept, width * (1 + stalls), seen, progress)
        stalls = 0 if mess < least_mess else stalls + 1
        least_mess = min(mess, least_mess)
        # Where no single glider leads anywhere new, the same positions stay, and are soon tried with pairs.
        beam = following or beam
    return None


def _key_of(standing: Cycle) -> bytes:
    return distinct(standing.at(0)).tobytes()


def _debris_of(standing: Cycle, kept: Cycle) -> Ints:
    cells = standing.at(0)
    return cells[~among(cells, kept.at(0))]


def _trials_at(position: _Position, kept: Cycle, tries_pairs: bool, seed: int, progress: Progress) -> Iterator[_Trial]:
    """Those that settle, and send no ship away."""
    aim = aim_at(position.standing)
    debris = _debris_of(position.standing, kept)
    batches = [_sample_of(_single_gliders(position.standing, debris), len(aim.cells), seed)]
    if tries_pairs:
        batches.append(next(random_salvos(aim, 2, str(seed), progress, debris)))
    for salvos in batches:
        ashes = collider_for(LIFE).runner.settle(aim.with_salvos(salvos), progress, is_exact=False)
        for gliders, ash in zip(salvos, ashes, strict=True):
            if ash and not has_ships(ash):
                yield _Trial(position, gliders, ash)


def _single_gliders(standing: Cycle, debris: Ints) -> Ints:
    """As salvos of one, the gliders from each side, on every lane that touches the debris, at every timing."""
    gliders = []
    for heading in HEADINGS:
        # These count as if the glider headed south-east.
        x, y = (standing.envelope * heading).T
        debris_x, debris_y = (debris * heading).T
        lanes = np.unique((debris_x - debris_y)[:, None] + _TOUCHING_LANES)
        is_in_the_way = np.abs(x - y - lanes[:, None]) <= _LANES_IN_THE_WAY
        starts = np.where(is_in_the_way, x + y, (x + y).max()).min(axis=1) - _LEAD_CELLS
        start_y = (starts - lanes) // 2
        middles = np.column_stack([start_y + lanes, start_y]) * heading
        gliders.append(np.column_stack([np.broadcast_to(heading, middles.shape), middles, np.zeros_like(lanes)]))
    salvos = np.concatenate(gliders)[:, None]
    return np.concatenate([later(salvos, -delay) for delay in range(min(standing.period, _MAX_TIMINGS))])


def _sample_of(salvos: Ints, population: int, seed: int) -> Ints:
    size = np.clip(_MAX_CELLS_OF_SHOTS // population, _MIN_SHOTS, _MAX_SHOTS)
    order = np.argsort(np.random.PCG64(seed).random_raw(len(salvos)))
    return salvos[np.sort(order[:size])]


def _best_positions(
    trials: list[_Trial], kept: Cycle, width: int, seen: set[bytes], progress: Progress
) -> tuple[list[_Position], float]:
    """The new positions with the least mess that still have what is kept, and the mess of the first."""
    best: list[_Position] = []
    least_mess = math.inf
    kept_cells = kept.at(0)
    for trial in sorted(trials, key=lambda trial: (mess_of(trial.ash), trial.ash.lifespan)):
        progress.check()
        if len(kept_cells) and not among(kept_cells, trial.ash.cells(0)).all():
            continue
        scene = SettledScene.of(trial.ash)
        if not scene or (key := _key_of(scene.standing)) in seen or not is_part_of(kept, scene.standing):
            continue
        seen.add(key)
        least_mess = min(least_mess, mess_of(trial.ash))
        shot = Shot(trial.gliders, scene.standing, trial.ash.end)
        best.append(_Position(scene.standing, (*trial.position.shots, shot)))
        if len(best) == width:
            break
    return best, least_mess
