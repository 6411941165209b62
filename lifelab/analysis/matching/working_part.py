"""The cells of a reflector, splitter or conduit that a signal meets. By these it is found, whatever holds them up."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.matching.haystack import Haystack
from lifelab.analysis.matching.template import Template
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import box_of, longer_side, with_neighbours, within
from lifelab.analysis.objects.shape import packed
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.arena import Arena
from lifelab.analysis.reactions.components import ComponentPlacement, find_components
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.passage import ROOM_CELLS, Passage, follow
from lifelab.core import Cell, Ints, Orientation, Progress, Rect, Rule
from lifelab.core.cells.blocks import unpack

# A pattern outside these limits is not tried as a component.
_MIN_CELLS = 12
_MAX_CELLS = 2000
_MAX_SIDE_CELLS = 600


class _Piece(NamedTuple):
    """A separate piece of a core in one phase, as bitmaps: the cells that matter, and those of them that live."""

    cared: int
    live: int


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
    def of(cls, cells: Ints, rule: Rule, progress: Progress) -> WorkingPart | None:
        """The working part of a component of the library, or of any other that comes with its signal; else None."""
        if not _MIN_CELLS <= len(cells) <= _MAX_CELLS or longer_side(box_of(cells)) > _MAX_SIDE_CELLS:
            return None
        budget = Budget(progress=progress)
        contents = take_apart(cells, rule, budget)
        if rule.is_life:
            objects = [(apgcode, cycle, (0, 0)) for apgcode, cycle in contents.objects]
            for found in find_components(cells, objects, budget):
                if _is_all_of(found, cells):
                    part = cls._of_passage(found.component.passage, rule)
                    return part.placed(found.orientation, (found.x, found.y), found.phase)
        if contents.scaffold and len(contents.signals) == 1 and not len(contents.active):
            passage = follow(contents.scaffold, contents.signals, rule, budget)
            if passage and passage.outputs:
                return cls._of_passage(passage, rule)
        return None

    @classmethod
    def _of_passage(cls, passage: Passage, rule: Rule) -> WorkingPart:
        arena = passage.arena
        near = with_neighbours(arena.cells_of(passage.touched))
        idle = tuple(map(Template.of, passage.scaffold.phases))
        core = tuple(each.where(among(each.cells, near)) for each in idle)
        steady = tuple(
            each.where(~among(each.cells, arena.cells_of(passage.touched_in_phase(phase))))
            for phase, each in enumerate(core)
        )
        return cls(idle, core, steady, len(passage.changes) + 2 * passage.scaffold.period, rule)

    def placed(self, orientation: Orientation, move: Cell, phase: int = 0) -> WorkingPart:
        """Turned, moved, and that many generations on."""

        def place(phases: tuple[Template, ...]) -> tuple[Template, ...]:
            return tuple(each.placed(orientation, move) for each in (*phases[phase:], *phases[:phase]))

        return WorkingPart(place(self.idle), place(self.core), place(self.steady), self.duration, self.rule)

    def find(self, haystack: Haystack, progress: Progress) -> Ints:
        """The places at which the steady cells of the first phase match, and the rest comes back when it is run."""
        places = haystack.find(self.steady[0] if len(self.steady[0].live) else self.idle[0])
        if not len(places):
            return places
        area = self._arena.area
        # Copies with the same surroundings are run only once.
        known: dict[bytes, bool] = {}
        recovers = []
        for batch in haystack.surroundings(places + np.array([area.x, area.y]), area.width // 8, area.height // 8):
            for blocks in batch:
                key = blocks.tobytes()
                if key not in known:
                    progress.check()
                    known[key] = self._recovers(packed(unpack(blocks).swapaxes(1, 2)))
                recovers.append(known[key])
        return places[np.array(recovers, bool)]

    @cached_property
    def _arena(self) -> Arena:
        """The component with room round it, in whole blocks of 8×8 cells."""
        box = box_of(np.concatenate([each.cells for each in self.idle])).grown(ROOM_CELLS)
        return Arena(Rect(box.x, box.y, 8 * math.ceil(box.width / 8), 8 * math.ceil(box.height / 8)), self.rule)

    @cached_property
    def _pieces(self) -> list[list[_Piece]]:
        """For each phase, the separate pieces of the core."""
        bits_of = self._arena.bits_of
        cells = np.concatenate([each.cells for each in self.core])
        islands = [bits_of(island) for island in members(cluster_labels(cells, reach=1), cells)]
        pieces = []
        for template in self.core:
            cared = bits_of(template.cells)
            live = bits_of(template.live)
            pieces.append([_Piece(cared & island, live & island) for island in islands])
        return pieces

    def _recovers(self, bits: int) -> bool:
        """Whether, in a run from that bitmap, each piece is idle at some time in each phase.

        In a dense stream they may never be idle all at once.
        """
        arena = self._arena
        inside_rim = ((1 << (arena.stride * arena.area.height)) - 1) & ~arena.rim
        waiting = list(self._pieces)
        for time in range(self.duration):
            phase = time % len(waiting)
            waiting[phase] = [piece for piece in waiting[phase] if bits & piece.cared != piece.live]
            if not any(waiting):
                return True
            bits = arena.step(bits & inside_rim)
        return False


def _is_all_of(found: ComponentPlacement, cells: Ints) -> bool:
    """Whether the other cells are its signal's, or at least lie within its box, as a neighbour's corner may."""
    passage = found.component.passage
    path = np.concatenate([passage.arena.cells_of(passage.touched), found.component.input.cells()])
    return bool((within(cells, box_of(found.cells())) | among(cells, found.place(path))).all())
