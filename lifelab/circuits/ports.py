"""The inputs of a scaffold: from a signal that is on its way in, from the library, or by trying every lane."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle
from lifelab.analysis.objects.signals import GLIDER_CODE, Signal, common_kinds
from lifelab.analysis.reactions.components import find_components
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.passage import Passage, follow
from lifelab.analysis.reactions.reaction import describe_reaction, reaction_of
from lifelab.core import IDENTITY, TURNS, Cell, Ints, Orientation, Progress, Rule

# What the trial of every lane takes on: a scaffold's side and period, and seconds.
_WIDEST, _LONGEST_PERIOD, _SECONDS = 80, 30, 3.0
# Objects this close may work together.
_TEAM_CELLS = 6
_NEAREST_TEAMS, _MOST_REMEMBERED = 3, 500


class Port(NamedTuple):
    """A way through a scaffold. The input is itself until generation `contact`, and all is over by `end`."""

    input: Signal
    # Each with the generation at which it has its shape.
    outputs: tuple[tuple[Signal, int], ...]
    contact: int
    end: int
    stator: Ints
    period: int
    deed: str

    @classmethod
    def of(cls, passage: Passage) -> Port:
        outputs = tuple((signal, since) for signal, since, _ in passage.outputs)
        figures = passage.contact, passage.end, passage.stator, passage.scaffold.period
        return cls(passage.inputs[0], outputs, *figures, describe_reaction(reaction_of(passage)))

    def placed(self, orientation: Orientation, dx: int, dy: int, delay: int) -> Port:
        """Turned about (0, 0), then moved, and that many generations later."""
        return self._replace(
            input=self.input.placed(orientation, dx, dy, delay),
            outputs=tuple((signal.placed(orientation, dx, dy, delay), since + delay) for signal, since in self.outputs),
            contact=self.contact + delay,
            end=self.end + delay,
            stator=orientation.of_cells(self.stator) + np.array([dx, dy]),
        )


class PortFinder:
    """For one thread at a time. It remembers the scaffolds whose lanes it has tried."""

    def __init__(self) -> None:
        self._tried: dict[object, list[Port]] = {}

    def of_component(self, parts: Contents, rule: Rule, progress: Progress) -> list[Port]:
        """The ports of something in hand."""
        if not parts.scaffold or len(parts.active) or len(parts.signals) > 1:
            return []
        if parts.signals:
            with suppress(OutOfTime):
                passage = follow(parts.scaffold, parts.signals, rule, Budget(_SECONDS, progress))
                return [Port.of(passage)] if passage else []
            return []
        ports, others = known_ports(parts, rule, progress)
        return ports if ports and not others else self._by_trial(parts.objects, rule, progress)

    def near(self, objects: list[tuple[str, Cycle]], cell: Cell, rule: Rule, progress: Progress) -> list[Port]:
        """The ports of those objects that lie nearest to a cell, each alone and with its neighbours."""
        if not objects:
            return []
        middles = np.array([cycle.reach.centre for _, cycle in objects])
        labels = cluster_labels(middles // _TEAM_CELLS)
        distances = np.abs(middles - cell).max(axis=1)
        nearest = [index for index in np.argsort(distances)[:_NEAREST_TEAMS].tolist() if distances[index] < _WIDEST]
        teams = dict.fromkeys(
            team for index in nearest for team in ((index,), tuple(np.flatnonzero(labels == labels[index])))
        )
        return [port for team in teams for port in self._by_trial([objects[index] for index in team], rule, progress)]

    def _by_trial(self, objects: list[tuple[str, Cycle]], rule: Rule, progress: Progress) -> list[Port]:
        parts = Contents([], objects, NO_CELLS, [])
        if parts.period > _LONGEST_PERIOD or not (scaffold := parts.scaffold) or max(scaffold.reach[2:]) > _WIDEST:
            return []
        x, y = scaffold.reach[:2]
        scaffold = scaffold.moved(-x, -y)
        if (key := (rule, scaffold.phases[0].tobytes())) not in self._tried:
            if len(self._tried) > _MOST_REMEMBERED:
                self._tried.clear()
            ports: list[Port] = []
            with suppress(OutOfTime):
                ports += _ports_on_lanes(scaffold, rule, Budget(_SECONDS, progress))
            self._tried[key] = ports
        return [port.placed(IDENTITY, x, y, 0) for port in self._tried[key]]


def _ports_on_lanes(scaffold: Cycle, rule: Rule, budget: Budget) -> Iterator[Port]:
    box = scaffold.reach
    half = (box.width + box.height) // 2 + 7
    for kind in (kind for kind in common_kinds(rule) if kind.apgcode == GLIDER_CODE):
        for delay, orientation, lane in product(range(scaffold.period), TURNS, range(-half, half + 1)):
            glider = Signal(kind, orientation, box.centre[0] + lane, box.centre[1], 8 * half + delay)
            if passage := follow(scaffold, [glider], rule, budget, is_quick=True):
                yield Port.of(passage)


def known_ports(parts: Contents, rule: Rule, progress: Progress) -> tuple[list[Port], list[tuple[str, Cycle]]]:
    """The ports of the library's components among some objects, and the objects that are part of none."""
    objects = [(apgcode, cycle, (0, 0)) for apgcode, cycle in parts.objects]
    cells = np.concatenate([parts.scaffold_at(0), parts.active])
    found = list(find_components(cells, objects, Budget(_SECONDS, progress))) if rule.is_life else []
    covered = {tuple(cell) for each in found for cell in each.cells().tolist()}
    ports = [Port.of(each.component.passage).placed(each.orientation, each.x, each.y, -each.phase) for each in found]
    return ports, [each for each in parts.objects if tuple(each[1].phases[0][0].tolist()) not in covered]
