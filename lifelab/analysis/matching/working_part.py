"""The cells of a reflector, splitter or conduit that a signal meets. By these it is found, whatever holds them up."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.matching.haystack import Haystack
from lifelab.analysis.matching.template import Template
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import box_of, with_neighbours, within
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.arena import Arena
from lifelab.analysis.reactions.components import Placement, find_components
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.passage import Passage, follow
from lifelab.core import Cell, Ints, Orientation, Progress, Rect, Rule
from lifelab.core.cells.blocks import unpack

_FEWEST_CELLS, _MOST_CELLS, _WIDEST = 12, 2000, 600
# The cells round a component that are run with it, to see whether it recovers.
_ROOM = 24


@dataclass(frozen=True, eq=False)
class WorkingPart:
    """For each phase: the `idle` component, its `core` of cells beside any that change, and those of them that are
    `steady` however far a signal has got. It recovers within `duration` generations.
    """

    idle: tuple[Template, ...]
    core: tuple[Template, ...]
    steady: tuple[Template, ...]
    duration: int
    rule: Rule

    @classmethod
    def of(cls, cells: Ints, rule: Rule, progress: Progress) -> WorkingPart | None:
        """That of cells which are a component of the library, or any other together with its signal."""
        if not _FEWEST_CELLS <= len(cells) <= _MOST_CELLS or max(box_of(cells)[2:]) > _WIDEST:
            return None
        budget = Budget(progress=progress)
        parts = take_apart(cells, rule, budget)
        objects = [(apgcode, cycle, (0, 0)) for apgcode, cycle in parts.objects]
        for found in find_components(cells, objects, budget) if rule.is_life else ():
            if _is_all_of(found, cells):
                part = cls._of_passage(found.component.passage, rule)
                return part.placed(found.orientation, (found.x, found.y), found.phase)
        if parts.scaffold and len(parts.signals) == 1 and not len(parts.active):
            passage = follow(parts.scaffold, parts.signals, rule, budget)
            return cls._of_passage(passage, rule) if passage and passage.outputs else None
        return None

    @classmethod
    def _of_passage(cls, passage: Passage, rule: Rule) -> WorkingPart:
        arena, period = passage.arena, passage.scaffold.period
        near = with_neighbours(arena.cells_of(reduce(or_, passage.changes)))
        idle = tuple(map(Template.of, passage.scaffold.phases))
        core = tuple(each.where(among(each.cells, near)) for each in idle)
        touched = (
            arena.cells_of(reduce(or_, passage.changes[(phase - passage.start) % period :: period], 0))
            for phase in range(period)
        )
        steady = tuple(each.where(~among(each.cells, cells)) for each, cells in zip(core, touched, strict=True))
        return cls(idle, core, steady, len(passage.changes) + 2 * period, rule)

    def placed(self, orientation: Orientation, move: Cell, phase: int = 0) -> WorkingPart:
        """Turned, moved, and that many generations on."""
        idle, core, steady = (
            tuple(each.placed(orientation, move) for each in (*phases[phase:], *phases[:phase]))
            for phases in (self.idle, self.core, self.steady)
        )
        return WorkingPart(idle, core, steady, self.duration, self.rule)

    def find(self, haystack: Haystack, progress: Progress) -> Ints:
        """The places at which the steady cells of the first phase match, and the engine finds the rest in time."""
        places = haystack.find(self.steady[0] if len(self.steady[0].live) else self.idle[0])
        area, known = self._arena.area, dict[bytes, bool]()
        recovers: list[bool] = []
        for some in haystack.surroundings(places + area[:2], area.width // 8, area.height // 8) if len(places) else ():
            for blocks in some:
                if (key := blocks.tobytes()) not in known:
                    progress.check()
                    rows = np.packbits(unpack(blocks).swapaxes(1, 2), bitorder="little")
                    known[key] = self._recovers(int.from_bytes(rows.tobytes(), "little"))
                recovers.append(known[key])
        return places[np.array(recovers, bool)]

    @cached_property
    def _arena(self) -> Arena:
        x, y, width, height = box_of(np.concatenate([each.cells for each in self.idle])).grown(_ROOM)
        return Arena(Rect(x, y, -(-width // 8) * 8, -(-height // 8) * 8), self.rule)

    @cached_property
    def _pieces(self) -> list[list[tuple[int, int]]]:
        """For each phase, and each separate piece of the core: the bits that matter, and those that are set."""
        cells, bits_of = np.concatenate([each.cells for each in self.core]), self._arena.bits_of
        pieces = [bits_of(piece) for piece in members(cluster_labels(cells, reach=1), cells)]
        phases = [(bits_of(each.cells), bits_of(each.live)) for each in self.core]
        return [[(cared & piece, live & piece) for piece in pieces] for cared, live in phases]

    def _recovers(self, bits: int) -> bool:
        """In a dense stream the pieces may never be idle all at once, so each has its own moment for each phase."""
        waiting, inside = list(self._pieces), ~self._arena.rim & (1 << self._arena.stride * self._arena.area.height) - 1
        for time in range(self.duration):
            phase = time % len(waiting)
            waiting[phase] = [(cared, live) for cared, live in waiting[phase] if bits & cared != live]
            if not any(waiting):
                return True
            bits = self._arena.step(bits & inside)
        return False


def _is_all_of(found: Placement, cells: Ints) -> bool:
    """Whether the other cells are its signal's, or at least lie within its box, as a neighbour's corner may."""
    passage, move = found.component.passage, np.array([found.x, found.y])
    path = np.concatenate([passage.arena.cells_of(reduce(or_, passage.changes)), found.component.input.cells()])
    return bool((within(cells, box_of(found.cells())) | among(cells, found.orientation.of_cells(path) + move)).all())
