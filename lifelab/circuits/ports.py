"""The ports of a scaffold: from a signal that is on its way in, from the library, or by trying every lane."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import product
from operator import and_
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.machines.anchors import Islands
from lifelab.analysis.machines.component_search import FoundComponent, find_components
from lifelab.analysis.machines.components import Component, library_components
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, distinct
from lifelab.analysis.objects.partition import PeriodicObject
from lifelab.analysis.objects.signals import Signal, glider_kinds
from lifelab.analysis.reaction_findings import Reaction
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.passage import Passage, follow, working_round
from lifelab.analysis.reactions.reaction import reaction_of_round
from lifelab.analysis.reactions.run import Removal
from lifelab.core import IDENTITY, TURNS, Cell, Ints, Orientation, Progress, Rule

# The largest scaffold on which every lane is tried. The number of trials is about its side times its period.
_MAX_TRIED_SIDE_CELLS = 80
_MAX_TRIED_PERIOD = 30
_WORK_TO_FIND_PORTS = 3_000_000
_WORK_TO_FIND_COMPONENTS = 3_000_000
# A glider may still touch a scaffold from a lane that misses its box by this much.
_LANE_MARGIN_CELLS = 7
# Objects whose middles lie in nearby squares of this side may work together.
_NEIGHBOUR_SQUARE_CELLS = 6
_NEAREST_OBJECTS_TRIED = 3
_MAX_REMEMBERED_SCAFFOLDS = 500


class Port(NamedTuple):
    """A signal that a scaffold takes, and what comes of it."""

    input: Signal
    outputs: tuple[Removal, ...]
    # The last generation in which the input is as it would be alone.
    contact: int
    # The generation from which the scaffold is whole again.
    end: int
    # The scaffold's cells that stay alive throughout.
    stator: Ints
    # The cells that differ from the scaffold afterwards: a factory's product, or what a semi-Snark counts with.
    left_over: Ints
    # The scaffold's period.
    period: int
    reaction: Reaction

    @classmethod
    def of(cls, passages: Sequence[Passage], rule: Rule) -> Port:
        """From a round. Its reaction is that of the whole round, and all else is that of the first signal."""
        first = passages[0]
        return cls(
            input=first.inputs[0],
            outputs=first.outputs,
            contact=first.contact,
            end=first.end,
            stator=first.arena.cells_of(reduce(and_, (first.arena.bits_of(each.stator) for each in passages))),
            left_over=first.left_over,
            period=first.scaffold.period,
            reaction=reaction_of_round(passages, rule),
        )

    def placed(self, orientation: Orientation, dx: int, dy: int, delay: int) -> Port:
        """Turned about (0, 0), then moved, and that many generations later."""
        return self._replace(
            input=self.input.placed(orientation, dx, dy, delay),
            outputs=tuple(output.placed(orientation, dx, dy, delay) for output in self.outputs),
            contact=self.contact + delay,
            end=self.end + delay,
            stator=orientation.of_cells(self.stator) + np.array([dx, dy]),
            left_over=orientation.of_cells(self.left_over) + np.array([dx, dy]),
        )

    def delayed(self, generations: int) -> Port:
        """The same port for a later signal. The delay must be a multiple of the scaffold's period."""
        return self.placed(IDENTITY, 0, 0, generations)


class KnownPorts(NamedTuple):
    """The ports of the library's components on a board, and the objects that belong to none of those."""

    ports: list[Port]
    other_objects: list[PeriodicObject]


@lru_cache(maxsize=_MAX_REMEMBERED_SCAFFOLDS)
def port_of(component: Component) -> Port | None:
    return Port.of(component.passages, component.rule) if component.passages else None


def known_ports(contents: Contents, rule: Rule, progress: Progress) -> KnownPorts:
    cells = distinct(np.concatenate([contents.scaffold_at(0), contents.active]))
    if not rule.is_life or len(contents.objects) < 2:
        return KnownPorts([], contents.objects)
    budget = Budget(_WORK_TO_FIND_COMPONENTS, progress)
    found: list[FoundComponent] = []
    with suppress(OutOfBudget):
        found.extend(find_components(Islands(cells, budget), library_components(rule), budget))
    # A port has the cells that stay alive, and those of a variant are not the library's.
    found = [each for each in found if not each.is_variant]
    ports = []
    for each in _outermost(found):
        orientation, x, y, phase = each.placement
        if port := port_of(each.component):
            ports.append(port.placed(orientation, x, y, -phase))
    covered = {tuple(cell) for each in found for cell in each.cells().tolist()}
    others = [each for each in contents.objects if tuple(each.cycle.phases[0][0].tolist()) not in covered]
    return KnownPorts(ports, others)


def _outermost(components: list[FoundComponent]) -> Iterator[FoundComponent]:
    """Those that do not lie within a larger one, whose input and outputs are the ones that count."""
    by_island: dict[int, list[frozenset[int]]] = defaultdict(list)
    for found in sorted(components, key=lambda found: -len(found.islands)):
        if not any(found.islands < other for other in by_island[min(found.islands, default=-1)]):
            for island in found.islands:
                by_island[island].append(found.islands)
            yield found


class PortFinder:
    """Finds ports, and remembers the scaffolds whose lanes it has tried. For one thread at a time."""

    def __init__(self) -> None:
        self._tried: dict[tuple[Rule, bytes], list[Port]] = {}

    def of_pattern(self, contents: Contents, rule: Rule, progress: Progress) -> list[Port]:
        """The ports of a pattern that is a scaffold, with one signal on its way in or with none."""
        if not contents.scaffold or len(contents.active) or len(contents.signals) > 1:
            return []
        if contents.signals:
            try:
                budget = Budget(_WORK_TO_FIND_PORTS, progress)
                passages = working_round(contents.scaffold, contents.signals, rule, budget)
            except OutOfBudget:
                return []
            return [Port.of(passages, rule)] if passages else []
        known = known_ports(contents, rule, progress)
        if known.ports and not known.other_objects:
            return known.ports
        return self._by_trial(contents.objects, rule, progress)

    def near(self, objects: list[PeriodicObject], cell: Cell, rule: Rule, progress: Progress) -> list[Port]:
        """The ports of those objects that lie nearest to a cell, each alone and with its neighbours."""
        if not objects:
            return []
        middles = np.array([each.cycle.reach.centre for each in objects])
        labels = cluster_labels(middles // _NEIGHBOUR_SQUARE_CELLS)
        distances = np.abs(middles - cell).max(axis=1)
        groups: list[tuple[int, ...]] = []
        for nearest in np.argsort(distances)[:_NEAREST_OBJECTS_TRIED].tolist():
            if distances[nearest] < _MAX_TRIED_SIDE_CELLS:
                groups.append((nearest,))
                groups.append(tuple(np.flatnonzero(labels == labels[nearest]).tolist()))
        ports = []
        for group in dict.fromkeys(groups):
            ports += self._by_trial([objects[index] for index in group], rule, progress)
        return ports

    def _by_trial(self, objects: list[PeriodicObject], rule: Rule, progress: Progress) -> list[Port]:
        contents = Contents(signals=[], objects=objects, active=NO_CELLS, ghosts=[])
        if contents.period > _MAX_TRIED_PERIOD or not contents.scaffold:
            return []
        box = contents.scaffold.reach
        if max(box.width, box.height) > _MAX_TRIED_SIDE_CELLS:
            return []
        at_origin = contents.scaffold.moved(-box.x, -box.y)
        key = rule, at_origin.phases[0].tobytes()
        if key not in self._tried:
            if len(self._tried) > _MAX_REMEMBERED_SCAFFOLDS:
                self._tried.clear()
            ports: list[Port] = []
            # If the work runs out, the ports found so far are kept.
            with suppress(OutOfBudget):
                ports.extend(_try_every_lane(at_origin, rule, Budget(_WORK_TO_FIND_PORTS, progress)))
            self._tried[key] = ports
        return [port.placed(IDENTITY, box.x, box.y, 0) for port in self._tried[key]]


def _try_every_lane(scaffold: Cycle, rule: Rule, budget: Budget) -> Iterator[Port]:
    """The ports for a glider, from each direction, on each lane and in each phase of the scaffold."""
    box = scaffold.reach
    x, y = box.centre
    widest_offset = (box.width + box.height) // 2 + _LANE_MARGIN_CELLS
    offsets = range(-widest_offset, widest_offset + 1)
    # A glider takes four generations for a cell, so this starts it twice that offset away.
    arrival = 8 * widest_offset
    for kind, delay, orientation, offset in product(glider_kinds(rule), range(scaffold.period), TURNS, offsets):
        glider = Signal(kind, orientation, x + offset, y, arrival + delay)
        if passage := follow(scaffold, [glider], rule, budget, is_quick=True):
            yield Port.of([passage], rule)
