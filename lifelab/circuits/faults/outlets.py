"""Finding the open ends of tracks, where a Herschel or the like comes out and no part is there to take it."""

import math
from collections.abc import Iterator

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import HERSCHEL, Signal, herschel_without_first_glider
from lifelab.analysis.reactions.arena import Arena
from lifelab.circuits.faults.keys import are_in, box_of_keys, cells_of, grown, keys_of, united, without
from lifelab.circuits.faults.layout import Layout
from lifelab.circuits.faults.placed_parts import PlacedPart, is_same_way
from lifelab.circuits.faults.recording import Outlet
from lifelab.core import Ints, Rect, Rule

# A part whose input is this near to an output was meant to take it.
_MAX_CELLS_OFF = 10
_MAX_CELLS_OFF_IF_ALONE = 48
# An output that is left alone for this long would meet the next conduit, and stays within that distance.
_GENERATIONS_TO_NEXT_PART = 40
_ROOM_CELLS = 48
# One object in an output's way is a mere obstacle, or an eater for a stray glider. More may be an unknown conduit.
_MAX_OBSTACLES = 1


def open_outlets(layout: Layout, harm: Rect, budget: Budget) -> list[Outlet]:
    """`harm` is where the board first goes wrong if nothing is taken away."""
    outlets = {}
    under_way = {arrival.part for arrival in layout.under_way}
    for part in layout.parts:
        if not part.is_certain and part not in under_way:
            continue
        for signal, cells in _active_outputs(part):
            # An output that does no harm near by is put to use by whatever is in its way.
            is_harmful = harm.grown(_ROOM_CELLS).overlap(box_of_keys(cells))
            max_obstacles = _MAX_OBSTACLES if is_harmful else 0
            if not _is_taken(signal, part, layout) and _obstacle_count(signal, layout, budget) <= max_obstacles:
                outlets[cells.tobytes()] = _outlet(signal.kind.name, cells, layout)
    return list(outlets.values())


def _active_outputs(part: PlacedPart) -> Iterator[tuple[Signal, Ints]]:
    """Each with the keys that are taken away."""
    for passage in part.component.passages:
        for output in passage.outputs:
            if not output.signal.is_ship:
                yield part.signal_on_board(output.signal), keys_of(part.placement.place(output.cells))


def _is_taken(output: Signal, source: PlacedPart, layout: Layout) -> bool:
    """Whether another part is meant to take it, or the source is only the first stage of a larger one."""
    own = layout.known_pieces_of(source)
    under_way = {arrival.part for arrival in layout.under_way}
    for part in layout.parts:
        present = layout.known_pieces_of(part)
        if present <= own:
            continue
        if _is_meant_for(output, part, layout):
            return True
        is_bypassed = source in under_way and part not in under_way
        if own <= present and not is_bypassed and are_in(keys_of(output.cells(output.birth)), part.working_cells).any():
            return not any(is_same_way(each, output) for each in part.outputs)
    return False


def _is_meant_for(output: Signal, part: PlacedPart, layout: Layout) -> bool:
    """Whether a part's input is near an output; or further off, if it faces that way and is joined to nothing else."""
    if part.input.is_ship:
        return False
    distance = math.dist(part.input.middle(), output.middle())
    if distance <= _MAX_CELLS_OFF:
        return True
    is_alike = part.input.kind.name == output.kind.name and part.input.orientation == output.orientation
    if not part.is_certain or not is_alike or distance > _MAX_CELLS_OFF_IF_ALONE:
        return False
    has_signal = any(arrival.part is part for arrival in layout.under_way)
    return not has_signal and not any(part.feeds(other) or other.feeds(part) for other in layout.parts)


def _obstacle_count(output: Signal, layout: Layout, budget: Budget) -> int:
    """How many pieces it runs into that are no known part's."""
    way = _way_of(output, layout.rule, budget)
    loose = (piece for piece, is_loose in zip(layout.pieces, layout.is_loose, strict=True) if is_loose)
    return sum(bool(are_in(piece.envelope, way).any()) for piece in loose)


def _way_of(output: Signal, rule: Rule, budget: Budget) -> Ints:
    """The keys on and near the cells that it comes to, but for those of a Herschel's first glider."""
    cells = output.cells(output.birth)
    if output.kind.name == HERSCHEL:
        _, cells = herschel_without_first_glider(output)
    arena = Arena(box_of(cells).grown(_ROOM_CELLS), rule)
    budget.spend(_GENERATIONS_TO_NEXT_PART * arena.step_work + 2 * arena.conversion_work)
    bits = arena.bits_of(cells)
    reached = bits
    for _ in range(_GENERATIONS_TO_NEXT_PART):
        bits = arena.step(bits)
        reached |= bits
    return keys_of(arena.cells_of(arena.grown(reached, REACH)))


def _outlet(name: str, keys: Ints, layout: Layout) -> Outlet:
    cared = cells_of(united([keys, without(grown(keys), layout.envelope)]))
    box = box_of(cared)

    def drawn(cells: Ints) -> np.ndarray:
        picture = np.zeros((box.height, box.width), bool)
        picture[cells[:, 1] - box.y, cells[:, 0] - box.x] = True
        return picture

    return Outlet(name, cells_of(keys), box, drawn(cared), drawn(cells_of(keys)))
