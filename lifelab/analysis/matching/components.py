"""A component as a needle: it is found by its working part, even at work or when it is built differently."""

from collections.abc import Callable

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.machines.anchors import Islands
from lifelab.analysis.machines.component_search import FoundComponent, find_components
from lifelab.analysis.machines.components import library_components
from lifelab.analysis.machines.template import Template
from lifelab.analysis.machines.working_part import WorkingPart
from lifelab.analysis.matching.haystack import Haystack
from lifelab.analysis.objects.cycle import box_of, longer_side, within
from lifelab.analysis.objects.shape import packed
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.passage import follow
from lifelab.core import Ints, Mask, Progress, Rule, Words
from lifelab.core.cells.blocks import unpack

# A pattern outside these limits is not tried as a component.
_MIN_CELLS = 12
_MAX_CELLS = 2000
_MAX_SIDE_CELLS = 600
# The most blocks of 8×8 cells that are looked up at once, which bounds the memory.
_LOOKUPS_AT_ONCE = 1 << 18


def working_part_of(cells: Ints, rule: Rule, progress: Progress) -> WorkingPart | None:
    """The working part of a component of the library, or of any other that comes with its signal; else None."""
    if not _MIN_CELLS <= len(cells) <= _MAX_CELLS or longer_side(box_of(cells)) > _MAX_SIDE_CELLS:
        return None
    budget = Budget(progress=progress)
    for found in find_components(Islands(cells, budget), library_components(rule), budget):
        if found.is_variant or found.component.needs_signal:
            continue
        part = found.component.working_part
        if part and _is_all_of(found, cells):
            orientation, x, y, phase = found.placement
            return part.placed(orientation, (x, y), phase)
    contents = take_apart(cells, rule, budget)
    if contents.scaffold and len(contents.signals) == 1 and not len(contents.active):
        passage = follow(contents.scaffold, contents.signals, rule, budget)
        if passage and passage.outputs:
            return WorkingPart.of([passage], rule)
    return None


def _is_all_of(found: FoundComponent, cells: Ints) -> bool:
    """Whether the other cells are its signal's, or at least lie within its box, as a neighbour's corner may."""
    passage = found.component.passages[0]
    path = np.concatenate([passage.arena.cells_of(passage.touched), found.component.input.cells()])
    return bool((within(cells, box_of(found.cells())) | among(cells, found.placement.place(path))).all())


def template_to_find(part: WorkingPart, phase: int = 0) -> Template:
    """Its steady cells or, if none of those is alive, the whole component at rest."""
    return part.steady[phase] if len(part.steady[phase].live) else part.idle[phase]


def find_working_part(part: WorkingPart, haystack: Haystack, progress: Progress) -> Ints:
    """The places at which the steady cells of the first phase match, and the rest comes back when it is run."""
    places = haystack.find(template_to_find(part))
    return places[recovers_at(part, haystack.windows, places, progress)] if len(places) else places


def recovers_at(part: WorkingPart, windows: Callable[[Ints, Ints], Words], places: Ints, progress: Progress) -> Mask:
    """Whether it comes back at each of those places of a board. `windows` gives the 8×8 cells from each (x, y) on."""
    area = part.arena.area
    y, x = np.mgrid[area.y : area.bottom : 8, area.x : area.right : 8]
    # Copies with the same surroundings are run only once.
    known: dict[bytes, bool] = {}
    recovers = []
    for some in np.array_split(places, len(places) * x.size // _LOOKUPS_AT_ONCE + 1):
        for blocks in windows(some[:, :1, None] + x, some[:, 1:, None] + y):
            key = blocks.tobytes()
            if key not in known:
                progress.check()
                known[key] = part.recovers(packed(unpack(blocks).swapaxes(1, 2)), Budget())
            recovers.append(known[key])
        progress.check()
    return np.array(recovers, bool)
