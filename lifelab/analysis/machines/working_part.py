"""The cells of a reflector, splitter or conduit that a signal meets. By these it is found, whatever holds them up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.machines.template import Template
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import box_of, with_neighbours
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.arena import Arena
from lifelab.analysis.reactions.passage import ROOM_CELLS, Passage
from lifelab.core import Cell, Orientation, Rect, Rule
from lifelab.core.periods import rounded_up

# The work of seeing whether a piece is idle, as a share of that of a generation.
_STEPS_PER_PIECE = 0.1


class TemplateBits(NamedTuple):
    """A template as bitmaps: the cells that matter, and those of them that live."""

    cared: int
    live: int

    @classmethod
    def of(cls, template: Template, arena: Arena) -> TemplateBits:
        return cls(arena.bits_of(template.cells), arena.bits_of(template.live))

    def matches(self, bits: int) -> bool:
        return bits & self.cared == self.live


@dataclass(frozen=True, eq=False)
class WorkingPart:
    """A component made ready to be looked for. The tuples have a template for each phase."""

    # The whole component, when no signal is in it.
    idle: tuple[Template, ...]
    # Its cells on or beside any that a signal changes.
    core: tuple[Template, ...]
    # The cells of the core that are the same however far a signal has got.
    steady: tuple[Template, ...]
    # It recovers within this many generations.
    duration: int
    rule: Rule

    @classmethod
    def of(cls, passages: Sequence[Passage], rule: Rule) -> WorkingPart:
        """From the passages of a round, which share their scaffold and their arena."""
        arena = passages[0].arena
        scaffold = passages[0].scaffold
        near = with_neighbours(arena.cells_of(reduce(or_, (passage.touched for passage in passages))))
        idle = tuple(map(Template.of, scaffold.phases))
        core = tuple(each.where(among(each.cells, near)) for each in idle)
        steady = []
        for phase, template in enumerate(core):
            touched = reduce(or_, (passage.touched_in_phase(phase) for passage in passages))
            steady.append(template.where(~among(template.cells, arena.cells_of(touched))))
        duration = max(len(passage.changes) for passage in passages) + 2 * scaffold.period
        return cls(idle, core, tuple(steady), duration, rule)

    def placed(self, orientation: Orientation, move: Cell, phase: int = 0) -> WorkingPart:
        """Turned, moved, and that many generations on."""

        def place(phases: tuple[Template, ...]) -> tuple[Template, ...]:
            return tuple(each.placed(orientation, move) for each in (*phases[phase:], *phases[:phase]))

        return WorkingPart(place(self.idle), place(self.core), place(self.steady), self.duration, self.rule)

    @cached_property
    def arena(self) -> Arena:
        return arena_round(box_of(np.concatenate([each.live for each in self.idle])), self.rule)

    @cached_property
    def _pieces(self) -> list[list[TemplateBits]]:
        """For each phase, the separate pieces of the core."""
        bits_of = self.arena.bits_of
        cells = np.concatenate([each.cells for each in self.core])
        islands = [bits_of(island) for island in members(cluster_labels(cells, reach=1), cells)]
        pieces = []
        for template in self.core:
            cared = bits_of(template.cells)
            live = bits_of(template.live)
            pieces.append([TemplateBits(cared & island, live & island) for island in islands])
        return pieces

    @cached_property
    def _steady_bits(self) -> list[TemplateBits]:
        return [TemplateBits.of(template, self.arena) for template in self.steady]

    def recovers(self, bits: int, budget: Budget, phase: int = 0) -> bool:
        """Whether, in a run from that bitmap and phase, each piece is idle at some time in each phase.

        In a dense stream they may never be idle all at once. The steady cells must be right for the first period,
        since an oscillator of another period would also show every phase at some time.
        """
        arena = self.arena
        inside = inside_rim(arena)
        waiting = list(self._pieces)
        for time in range(phase, phase + self.duration):
            now = time % len(waiting)
            budget.spend(arena.step_work * (1 + _STEPS_PER_PIECE * len(waiting[now])))
            if time < phase + len(waiting) and not self._steady_bits[now].matches(bits):
                return False
            waiting[now] = [piece for piece in waiting[now] if not piece.matches(bits)]
            if not any(waiting):
                return True
            bits = arena.step(bits & inside)
        return False


def arena_round(box: Rect, rule: Rule) -> Arena:
    """The arena of a component with that box: it has room round it, and is of whole blocks of 8×8 cells."""
    area = box.grown(ROOM_CELLS)
    return Arena(Rect(area.x, area.y, rounded_up(area.width, 8), rounded_up(area.height, 8)), rule)


def inside_rim(arena: Arena) -> int:
    """The cells of an arena that are stepped rightly."""
    return ((1 << (arena.stride * arena.area.height)) - 1) & ~arena.rim
