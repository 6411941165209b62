"""The still lifes and oscillators that a board has once a track's signals are taken away."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lifelab.analysis.objects.cycle import NO_CELLS, among_any, box_of, with_neighbours
from lifelab.analysis.objects.partition import PeriodicObject
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.passage import ROOM_CELLS
from lifelab.core import Area, Cell, Ints, Pattern, QuadTree, Rect, Rule


@dataclass(frozen=True, eq=False)
class Scaffold:
    """Objects on the open plane, of which there is at least one. They are told apart by their indices."""

    objects: tuple[PeriodicObject, ...]
    rule: Rule
    _phases: dict[int, QuadTree] = field(default_factory=dict, init=False)

    @cached_property
    def contents(self) -> Contents:
        return Contents(signals=[], objects=list(self.objects), active=NO_CELLS, ghosts=[])

    @cached_property
    def envelope(self) -> QuadTree:
        """Every cell that is ever alive."""
        return QuadTree.from_cells(self._envelope_of(range(len(self.objects))))

    @cached_property
    def box(self) -> Rect:
        return self.box_round(range(len(self.objects)))

    def at(self, generation: int) -> QuadTree:
        phase = generation % self.contents.period
        if phase not in self._phases:
            self._phases[phase] = QuadTree.from_cells(self.contents.scaffold_at(phase))
        return self._phases[phase]

    def pattern_at(self, generation: int) -> Pattern:
        return Pattern(self.at(generation), self.rule)

    def period_of(self, indices: Iterable[int]) -> int:
        return math.lcm(*(self.objects[index].cycle.period for index in indices))

    def box_round(self, indices: Iterable[int]) -> Rect:
        """The box of those objects, with room for their reactions."""
        return box_of(self._envelope_of(indices)).grown(ROOM_CELLS)

    def footprint_of(self, indices: Iterable[int]) -> QuadTree:
        """The cells of those objects in any phase, and their neighbours."""
        return QuadTree.from_cells(with_neighbours(self._envelope_of(indices)))

    def touched_by(self, trail: QuadTree) -> frozenset[int]:
        """The objects that share a neighbour with any of those cells."""
        zones = [with_neighbours(with_neighbours(each.cycle.envelope)) for each in self.objects]
        owners = np.repeat(np.arange(len(zones)), [len(zone) for zone in zones])
        return frozenset(owners[among_any(np.concatenate(zones), trail.cells())].tolist())

    def selected_by(self, area: Area) -> frozenset[int]:
        """The objects that have most of their cells of generation 0 in an area."""

        def is_selected(cells: Ints) -> bool:
            return 2 * sum(area.contains(x, y) for x, y in cells.tolist()) > len(cells)

        return frozenset(index for index, each in enumerate(self.objects) if is_selected(each.cycle.at(0)))

    def with_moved(self, indices: Collection[int], move: Cell, delay: int) -> "Scaffold":
        """With those objects moved, and that many generations later in their cycles."""
        objects = list(self.objects)
        for index in indices:
            apgcode, cycle = objects[index]
            objects[index] = PeriodicObject(apgcode, cycle.delayed(delay).moved(*move))
        return Scaffold(tuple(objects), self.rule)

    def delayed(self, generations: int) -> "Scaffold":
        return self.with_moved(range(len(self.objects)), (0, 0), generations)

    def _envelope_of(self, indices: Iterable[int]) -> Ints:
        return np.concatenate([self.objects[index].cycle.envelope for index in indices])
