"""What a pattern has settled into: the objects that stand, and the ships that leave."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, distinct, longer_side, with_neighbours
from lifelab.analysis.objects.symmetry import among
from lifelab.core import LIFE, ORIENTATIONS, Ints, Orientation, Pattern, PatternError, Progress
from lifelab.searches.collisions.collider import collider_for
from lifelab.searches.collisions.runner import Ash

# The longest period of all the standing objects together.
MAX_PERIOD = 1000
# The workbench takes no larger pattern.
MAX_CELLS = 5000
MAX_SIDE_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class SettledScene:
    """Each cycle is as it would be in generation 0 if it had always been there."""

    standing: Cycle
    ships: tuple[Cycle, ...] = ()

    @classmethod
    def of(cls, ash: Ash) -> "SettledScene | None":
        """None if its objects take too long to repeat together."""
        cycles = [cycle.delayed(ash.end).moved(x, y) for cycle, x, y in ash.clusters]
        standing = [cycle for cycle in cycles if not any(cycle.displacement)]
        if math.lcm(*(cycle.period for cycle in standing)) > MAX_PERIOD:
            return None
        return cls(together(*standing), tuple(cycle for cycle in cycles if any(cycle.displacement)))

    @classmethod
    def of_cycle(cls, cycle: Cycle) -> "SettledScene":
        return cls(together(), (cycle,)) if any(cycle.displacement) else cls(cycle)

    @property
    def period(self) -> int:
        return math.lcm(self.standing.period, *(ship.period for ship in self.ships))

    def at(self, generation: int) -> Ints:
        return np.concatenate([cycle.at(generation) for cycle in (self.standing, *self.ships)])

    def moved(self, dx: int, dy: int) -> "SettledScene":
        return SettledScene(self.standing.moved(dx, dy), tuple(ship.moved(dx, dy) for ship in self.ships))

    def holds(self, part: "SettledScene") -> bool:
        """Whether all the objects and ships of the other are among its own, in the same places and phases."""
        has_ships = all(any(is_part_of(ship, own) for own in self.ships) for ship in part.ships)
        return has_ships and is_part_of(part.standing, self.standing)

    def copies_of(self, part: "SettledScene", generation: int, progress: Progress) -> Iterator["SettledScene"]:
        """The other scene in every place, orientation and phase in which this holds it. One may come several times.

        From that generation on, nothing in this scene touches anything else.
        """
        cells = distinct(self.at(generation))
        for orientation in ORIENTATIONS:
            for phase in range(part.period):
                progress.check()
                for dx, dy in _moves_into(orientation.of_cells(part.at(phase)), cells).tolist():
                    copy = part._placed(orientation, generation - phase).moved(dx, dy)
                    if self.holds(copy):
                        yield copy

    def _placed(self, orientation: Orientation, delay: int) -> "SettledScene":
        standing, *ships = (cycle.placed(orientation, 0, 0, delay) for cycle in (self.standing, *self.ships))
        return SettledScene(standing, tuple(ships))


EMPTY_SCENE = SettledScene(Cycle((NO_CELLS,), (0, 0)))


def ash_of(cells: Ints, progress: Progress) -> Ash | None:
    """What some cells settle into in Life; None if they do not."""
    [ash] = collider_for(LIFE).runner.settle(cells[None], progress)
    return ash


def check_small_life_pattern(pattern: Pattern, purpose: str) -> None:
    if not pattern.rule.steps_like(LIFE) or pattern.rule.grid.is_bounded or pattern.photo:
        raise PatternError(f"{purpose} is for patterns in Life on the endless plane, unlike this one ({pattern.rule})")
    if pattern.board.boundary:
        raise PatternError(f"{purpose} cannot tell what happens among boundary cells; erase them")
    if not pattern.population:
        raise PatternError(f"{purpose} needs some live cells, and there are none")
    if pattern.population > MAX_CELLS or longer_side(pattern.bounds) > MAX_SIDE_CELLS:
        raise PatternError(f"{purpose} has a limit of {MAX_CELLS:,} cells, and of {MAX_SIDE_CELLS:,} across")


def settled(cells: Ints, noun: str, progress: Progress) -> tuple[Ash, SettledScene]:
    """Raises PatternError, which names the cells by that noun, if they do not settle."""
    if not (ash := ash_of(cells, progress)):
        raise PatternError(f"{noun} does not settle into still lifes, oscillators and spaceships")
    if not (scene := SettledScene.of(ash)):
        raise PatternError(f"the oscillators of {noun} together have a period past the limit of {MAX_PERIOD:,}")
    return ash, scene


def together(*cycles: Cycle) -> Cycle:
    """Objects that stand, as one."""
    period = math.lcm(*(cycle.period for cycle in cycles))
    phases = ([cycle.phases[generation % cycle.period] for cycle in cycles] for generation in range(period))
    return Cycle(tuple(np.concatenate([NO_CELLS, *parts]) for parts in phases), (0, 0))


def is_part_of(part: Cycle, whole: Cycle) -> bool:
    """Whether its cells are always among those of the whole, and touch none of the others."""
    if part.velocity != whole.velocity:
        return False
    for generation in range(math.lcm(part.period, whole.period)):
        own, every = part.at(generation), whole.at(generation)
        if not len(own):
            return True
        if not among(own, every).all() or among(every, with_neighbours(own)).sum() != len(own):
            return False
    return True


def _moves_into(cells: Ints, others: Ints) -> Ints:
    """The shifts that put all the cells among the others."""
    moves: Ints = others - cells[0]
    for cell in cells[1:]:
        if not len(moves):
            break
        moves = moves[among(moves + cell, others)]
    return moves
