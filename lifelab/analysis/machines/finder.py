"""Finding all the guns and components of a board, and joining its objects into them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.known_patterns import COMPONENT
from lifelab.analysis.machines.anchors import Islands
from lifelab.analysis.machines.bare_conduits import bare_conduits
from lifelab.analysis.machines.component_search import FoundComponent, find_components
from lifelab.analysis.machines.components import Component, library_components
from lifelab.analysis.machines.gun import Gun
from lifelab.analysis.machines.guns import FoundGun, find_guns, library_guns
from lifelab.analysis.machines.nesting import wholes_among
from lifelab.analysis.objects.board_objects import GUN, BoardObject, KnownFrom, Machine, with_images
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, box_of, distinct
from lifelab.core import Cell, Pattern, QuadTree, Surface

# No machine has fewer cells, so a smaller board is spared making them ready.
_MIN_MACHINE_CELLS = 12
# How far a gun may reach over the seam of a torus, and still be found.
_OVERHANG_CELLS = 128
# A gun with this share of its islands in another is a part of that.
_MIN_SHARE_WITHIN = 0.75
_WORK_PER_CELL_OWNED = 1.5


class OwnMachines(NamedTuple):
    """The machines that are looked for besides the library's."""

    guns: Sequence[Gun] = ()
    components: Sequence[Component] = ()


NO_MACHINES = OwnMachines()


class MachineFinder:
    """Finds the machines of one board. Cells are counted from the corner of its live cells."""

    def __init__(self, pattern: Pattern, own: OwnMachines) -> None:
        self._pattern = pattern
        self._own = own
        bounds = pattern.bounds
        self._origin = (bounds.x, bounds.y) if bounds else (0, 0)
        self._library_guns: list[BoardObject] = []
        self._own_guns: list[BoardObject] = []
        self._components: list[BoardObject] = []
        self._found_components: list[FoundComponent] = []
        # Whether the work ran out before all were found.
        self.is_cut_short = False

    def find(self, budget: Budget) -> None:
        if self._pattern.population < _MIN_MACHINE_CELLS:
            return
        board = Islands(self._pattern.alive.moved_to(0, 0).cells(), budget)
        try:
            self._find_guns(board, budget)
            self._find_components(board, budget)
        except OutOfBudget:
            self.is_cut_short = True
        self._components = self._listed_components(board)

    def _find_guns(self, board: Islands, budget: Budget) -> None:
        pattern = self._pattern
        grid = pattern.rule.grid
        left, top = self._origin
        area = grid.limits(box_of(board.cells).shifted(left, top)).shifted(-left, -top)
        is_torus = grid.surface is Surface.TORUS
        if is_torus:
            board = Islands(with_images(board.cells, grid, area, _OVERHANG_CELLS), budget)

        def on_grid(guns: Sequence[Gun]) -> Iterator[FoundGun]:
            """Of a gun and its images on a torus, the one counts whose corner lies on the grid."""
            found = find_guns(board, pattern.generation, guns, budget)
            return (each for each in found if not is_torus or area.contains(each.box.x, each.box.y))

        in_library: list[FoundGun] = []
        for found in on_grid(library_guns(pattern.rule, pattern.population)):
            gun = self._gun_object(found, board, KnownFrom.LIBRARY)
            budget.spend(len(in_library))
            if whole := next((each for each in in_library if _lies_within(found, each)), None):
                index = in_library.index(whole)
                self._library_guns[index] = _with_part(self._library_guns[index], gun)
            else:
                in_library.append(found)
                self._library_guns.append(gun)
        own: list[FoundGun] = []
        for found in on_grid(self._own.guns):
            budget.spend(len(in_library) + len(own))
            # The user's gun may be one of the library's, or a variant of it. It counts only where it fits better.
            if not any(_lies_within(found, each) and each.share >= found.share for each in (*in_library, *own)):
                own.append(found)
                self._own_guns.append(self._gun_object(found, board, KnownFrom.CATALOGUE))

    def _gun_object(self, found: FoundGun, board: Islands, known_from: KnownFrom) -> BoardObject:
        cells = distinct(board.cells_of(found.islands))
        box = found.box.union(box_of(cells)).shifted(*self._origin)
        machine = Machine(GUN, found.gun.period, known_from)
        return BoardObject(self._origin, cells, name=found.gun.name, machine=machine, box=box)

    def _find_components(self, board: Islands, budget: Budget) -> None:
        for components in (library_components(self._pattern.rule), tuple(self._own.components)):
            # If the work runs out, the list keeps those that were found.
            self._found_components.extend(find_components(board, components, budget))
        # A conduit goes without its eater only in a track, which has other parts too.
        if self._pattern.rule.is_life and self._found_components:
            bare = find_components(board, bare_conduits(), budget)
            self._found_components.extend(found._replace(is_variant=True) for found in bare)

    def _listed_components(self, board: Islands) -> list[BoardObject]:
        listed = []
        for whole, parts in wholes_among(self._found_components).items():
            own_parts = tuple(self._component_object(part, board) for part in parts)
            listed.append(replace(self._component_object(whole, board), parts=own_parts))
        return listed

    @property
    def library_gun_cells(self) -> QuadTree:
        cells = np.concatenate([NO_CELLS, *(gun.cells for gun in self._library_guns)])
        return QuadTree.from_cells(cells).shifted(*self._origin)

    def with_machines(self, objects: list[BoardObject], budget: Budget) -> list[BoardObject]:
        """The machines, and those of the objects that are no part of one. The library's guns are not among them."""
        guns = self._library_guns
        if not self._components and not self._own_guns:
            return [*guns, *objects]
        budget.spend(_WORK_PER_CELL_OWNED * self._pattern.population)
        in_guns = {cell for gun in guns for cell in _cells_on_board(gun)}
        # The Herschel in a Simkin gun runs through conduits, but nobody would list those.
        components = [each for each in self._components if not in_guns.issuperset(_cells_on_board(each))]
        components, objects = _with_parts(components, objects)
        own_guns, objects = _with_parts(self._own_guns, objects)
        return [*guns, *own_guns, *components, *objects]

    def _component_object(self, found: FoundComponent, board: Islands) -> BoardObject:
        component = found.component
        period = component.scaffold.period
        cycle = Cycle(tuple(distinct(found.cells(time)) for time in range(period)), (0, 0))
        cells = distinct(board.cells_of(found.islands)) if found.is_variant else cycle.phases[0]
        apgcode = component.known.apgcode if component.known else None
        machine = Machine(COMPONENT, period, KnownFrom.LIBRARY if component.known else KnownFrom.CATALOGUE)
        box = cycle.reach.union(box_of(cells)).shifted(*self._origin) if found.is_variant else None
        return BoardObject(self._origin, cells, apgcode, cycle, component.name, machine=machine, box=box)


def component_names_in(pattern: Pattern) -> set[str]:
    """The names of the library's components on a small board, even of those that lie within others."""
    budget = Budget()
    found = find_components(Islands(pattern.cells, budget), library_components(pattern.rule), budget)
    return {each.component.name for each in found if not each.is_variant and not each.is_nameless}


def _cells_on_board(thing: BoardObject) -> list[Cell]:
    left, top = thing.origin
    return [(left + x, top + y) for x, y in thing.cells.tolist()]


def _lies_within(gun: FoundGun, other: FoundGun) -> bool:
    """Whether most of its islands are the other's too. Two guns side by side may share a block."""
    return len(gun.islands & other.islands) >= _MIN_SHARE_WITHIN * len(gun.islands)


def _with_part(whole: BoardObject, part: BoardObject) -> BoardObject:
    return replace(whole, parts=(*whole.parts, part))


def _with_parts(machines: list[BoardObject], objects: list[BoardObject]) -> tuple[list[BoardObject], list[BoardObject]]:
    """The machines, each with the objects that consist of its cells; and the other objects."""
    owners = {cell: machine for machine in machines for cell in _cells_on_board(machine)}
    owned: dict[BoardObject | None, list[BoardObject]] = defaultdict(list)
    for thing in objects:
        cell_owners = [owners.get(cell) for cell in _cells_on_board(thing)]
        owned[cell_owners[0] if all(cell_owners) else None].append(thing)
    return [replace(machine, parts=(*owned[machine], *machine.parts)) for machine in machines], owned[None]
