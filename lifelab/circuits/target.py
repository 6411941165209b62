"""The target: a signal as it must stand in some generation."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.circuit import check_traceable, survey
from lifelab.circuits.fitting import port_starting_near
from lifelab.circuits.measuring import are_alike, numbers_of
from lifelab.circuits.ports import Port, PortFinder, known_ports
from lifelab.core import Cell, Grid, Pattern, PatternError, Progress, QuadTree, Rule

_WORK_TO_FIND_SIGNAL = 1_000_000
# A cell belongs to a part if it is this near to one that stays alive there. A Snark's block is not such a one.
_MAX_PART_DISTANCE_CELLS = 8


class Miss(NamedTuple):
    """How a signal differs from the target. For a hit, all is 0 or False."""

    # Whether it has another heading, or is turned or mirrored. Then only its colour is compared.
    is_turned: bool = False
    # A ship's, to the left of the target as that flies.
    lanes_left: int = 0
    # Those of a Herschel or the like.
    cells_right: int = 0
    cells_down: int = 0
    generations_early: int = 0
    has_wrong_colour: bool = False

    @property
    def size(self) -> tuple[int, int, int]:
        """It puts the nearer miss first."""
        distance = abs(self.lanes_left) + abs(self.cells_right) + abs(self.cells_down)
        return self.is_turned, distance, abs(self.generations_early)


class Target(NamedTuple):
    """A signal's cells in their place and generation. The generations of `signal` count from the pattern's."""

    pattern: Pattern
    signal: Signal

    @classmethod
    def of(cls, signal: Signal, rule: Rule, generation: int) -> "Target":
        """A signal whose generation 0 is that generation of the board."""
        cells = QuadTree.from_cells(signal.cells())
        return cls(Pattern(cells, rule.plain.on(Grid()), generation, name=signal.kind.name), signal)

    @property
    def generation(self) -> int:
        return self.pattern.generation

    def at_generation(self, generation: int) -> "Target":
        """The same cells, wanted in another generation."""
        return Target.of(self.signal, self.pattern.rule, generation)

    def nearest_miss(self, signals: Iterable[Signal], generation: int) -> Miss | None:
        """That of the nearest signal of the target's kind, if any. Their generation 0 is that one of the board."""
        kind = self.signal.in_usual_form.kind
        measure = self._miss_of_ship if self.signal.is_ship else self._miss_of_active
        alike = [each for each in signals if (each.kind.apgcode, each.kind.name) == (kind.apgcode, kind.name)]
        return min((measure(each, generation) for each in alike), key=lambda miss: miss.size, default=None)

    def _miss_of_ship(self, ship: Signal, generation: int) -> Miss:
        own = numbers_of(ship, generation)
        wanted = numbers_of(self.signal, self.generation)
        has_wrong_colour = own.colour != wanted.colour
        if ship.move != self.signal.move or not are_alike(ship, self.signal):
            return Miss(is_turned=True, has_wrong_colour=has_wrong_colour)
        early = own.timing - wanted.timing
        return Miss(lanes_left=own.lane - wanted.lane, generations_early=early, has_wrong_colour=has_wrong_colour)

    def _miss_of_active(self, signal: Signal, generation: int) -> Miss:
        own = signal.in_usual_form.normalised
        wanted = self.signal.in_usual_form.normalised
        if own.orientation != wanted.orientation:
            return Miss(is_turned=True)
        early = self.generation + wanted.birth - generation - own.birth
        return Miss(cells_right=own.x - wanted.x, cells_down=own.y - wanted.y, generations_early=early)


def input_target(board: Pattern, cell: Cell, progress: Progress) -> Target:
    """A signal that is just about to enter the eater or the part at that cell."""
    check_traceable(board)
    plain = board.plain
    known = known_ports(survey(plain, progress).contents, plain.rule, progress)
    ports = [*known.ports, *PortFinder().near(known.other_objects, cell, plain.rule, progress)]

    def distance(port: Port) -> int:
        return int(np.abs(port.stator - cell).max(axis=1).min(initial=_MAX_PART_DISTANCE_CELLS + 1))

    # A periodic part takes a signal only in some generations, which a target cannot say.
    near = [port for port in ports if port.period == 1 and distance(port) <= _MAX_PART_DISTANCE_CELLS]
    if not near or not (port := port_starting_near(min(near, key=distance), cell)):
        raise PatternError("there is no signal to be the target, and no still eater or part that would take one")
    return Target.of(port.input, board.rule, board.generation)


def target_in(pattern: Pattern, progress: Progress, may_be_input: bool = False) -> Target:
    """The one signal of a pattern, whatever else that holds. Of a part with no signal, it `may_be_input`."""
    signals = []
    if pattern.alive:
        check_traceable(pattern)
        signals = take_apart(pattern.cells, pattern.rule, Budget(_WORK_TO_FIND_SIGNAL, progress)).signals
    progress.check()
    if not signals and may_be_input and pattern.bounds:
        return input_target(pattern, pattern.bounds.centre, progress)
    if not signals:
        raise PatternError("there is no signal to be the target: no ship, and no Herschel or the like")
    if len(signals) > 1:
        raise PatternError(f"there are {len(signals):,} signals, and only one can be the target")
    return Target.of(signals[0], pattern.rule, pattern.generation)
