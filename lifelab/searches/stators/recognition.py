"""The reflectors and conduits of a board, the library's or the user's, even where they lie over each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.machines.anchors import Islands, MachinePlacement
from lifelab.analysis.machines.component_search import find_components
from lifelab.analysis.machines.components import Component, library_components
from lifelab.analysis.machines.nesting import wholes_among
from lifelab.analysis.objects.cycle import Cycle, box_of, with_neighbours
from lifelab.analysis.objects.shape import packed
from lifelab.analysis.objects.signals import Signal
from lifelab.catalogue.machines import catalogued_machines
from lifelab.core import Ints, QuadTree, Rule

# A scaffold with fewer cells, such as a lone eater, is too easily met by chance.
_MIN_PART_CELLS = 12
_WORK_PER_PICTURE = 60


@dataclass(frozen=True, eq=False)
class RecognisedPart:
    """A component on the board. It `is_variant` if other cells than the usual ones hold it up."""

    component: Component
    placement: MachinePlacement
    is_variant: bool
    # Its live cells on the board.
    cells: QuadTree

    @property
    def input(self) -> Signal:
        orientation, x, y, phase = self.placement
        return self.component.input.placed(orientation, x, y, -phase)

    @property
    def contact(self) -> int:
        """The last generation in which its input is as it would be alone."""
        return self.component.passages[0].contact - self.placement.phase

    @cached_property
    def cycle(self) -> Cycle:
        """Its usual cells, from the board's generation on."""
        scaffold = self.component.scaffold
        phases = (scaffold.at(self.placement.phase + time) for time in range(scaffold.period))
        return Cycle(tuple(map(self.placement.place, phases)), (0, 0))

    @cached_property
    def touched(self) -> QuadTree:
        """The cells that its signals change."""
        passages = self.component.passages
        bits = reduce(or_, (passage.touched for passage in passages))
        return QuadTree.from_cells(self.placement.place(passages[0].arena.cells_of(bits)))

    @cached_property
    def working_cells(self) -> QuadTree:
        """Changed cells by which to tell that a signal has gone through it: its own, or else those beside them."""
        own = self.touched & QuadTree.from_cells(self.cycle.envelope)
        return own or self.touched & QuadTree.from_cells(with_neighbours(self.cycle.envelope))


def recognise_parts(cells: Ints, rule: Rule, may_overlap: bool, budget: Budget) -> list[RecognisedPart]:
    """The parts among cells that are in reading order, but for those within larger ones. Raises OutOfBudget."""
    if len(cells) < _MIN_PART_CELLS:
        return []
    users = tuple(catalogued_machines(rule, budget.without_limit()).machines.components)
    board = Islands(cells, budget)
    parts: list[RecognisedPart] = []
    for components in (library_components(rule), users):
        found = list(find_components(board, components, budget))
        places = [(each.component, each.placement) for each in found if not each.is_variant]
        if may_overlap:
            places += _places_with_all_cells(cells, components, budget)
        for component, placement in dict.fromkeys(places):
            own = QuadTree.from_cells(placement.place(component.scaffold.at(placement.phase)))
            parts.append(RecognisedPart(component, placement, is_variant=False, cells=own))
        for each in wholes_among(found):
            if each.is_variant:
                own = QuadTree.from_cells(board.cells_of(each.islands))
                parts.append(RecognisedPart(each.component, each.placement, is_variant=True, cells=own))
    parts = [part for part in parts if part.component.size >= _MIN_PART_CELLS]
    return [part for part in parts if not _is_within_another(part, parts) and part.component.passages]


def _is_within_another(part: RecognisedPart, parts: Sequence[RecognisedPart]) -> bool:
    """Whether its cells are among those of a part that is not a variant. One scaffold may take several signals."""
    usual = QuadTree.from_cells(part.cycle.phases[0]) & part.cells
    for other in parts:
        is_larger = other.cells.population > usual.population
        if not other.is_variant and (is_larger or part.is_variant) and not usual - other.cells:
            return True
    return False


def _places_with_all_cells(
    cells: Ints, components: Sequence[Component], budget: Budget
) -> Iterator[tuple[Component, MachinePlacement]]:
    """The places at which all cells of a component are alive, whatever else lies on or beside them."""
    box = box_of(cells)
    # A row has room for a component that starts at its last cell, so that none runs on into the next row.
    stride = 2 * box.width
    rows = np.zeros((box.height, stride), np.uint8)
    rows[cells[:, 1] - box.y, cells[:, 0] - box.x] = 1
    board = packed(rows)
    for component in components:
        budget.check()
        for phase, picture in enumerate(component.scaffold.phases):
            if not _MIN_PART_CELLS <= len(picture) <= len(cells):
                continue
            for orientation in component.rule.orientations:
                budget.spend(_WORK_PER_PICTURE)
                turned = orientation.of_cells(picture)
                own = box_of(turned)
                if own.width > box.width:
                    continue
                for corner in _corners_with(board, ((turned - (own.x, own.y)) @ (1, stride)).tolist()):
                    y, x = divmod(corner, stride)
                    yield component, MachinePlacement(orientation, box.x + x - own.x, box.y + y - own.y, phase)


def _corners_with(board: int, offsets: list[int]) -> list[int]:
    """The bits of a bitmap from which a bit is set at each of the offsets."""
    corners = -1
    for offset in offsets:
        corners &= board >> offset
        if not corners:
            return []
    return [bit for bit in range(corners.bit_length()) if corners >> bit & 1]
