"""Finding the open ends of tracks, where a Herschel or the like comes out and no part is there to take it.

Such an output runs wild, which is no fault of the circuit, so the check takes it away. But an output that narrowly
misses the next part is a fault. So an end counts as open only if nothing seems meant to take what comes out there.
"""

import math
from collections.abc import Iterator
from itertools import compress

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import HERSCHEL, Signal, herschel_without_first_glider
from lifelab.analysis.reactions.arena import Arena
from lifelab.circuits.faults.board.inventory import Inventory
from lifelab.circuits.faults.board.keys import are_in, box_of_keys, cells_of, grown, keys_of, united, without
from lifelab.circuits.faults.board.placed_parts import PlacedPart, is_same_way
from lifelab.circuits.faults.board.recording import Outlet
from lifelab.core import Ints, QuadTree, Rect, Rule

# A part whose input is this near to an output was meant to take it.
_MAX_CELLS_OFF = 10
# So was one whose input is this near, if it faces the same way and is joined to nothing else.
_MAX_CELLS_OFF_IF_ALONE = 48
# An output that is left alone meets the next conduit within this time.
_GENERATIONS_TO_NEXT_PART = 40
# It stays within this distance meanwhile, and does its first harm there.
_OUTPUT_REACH_CELLS = 48
# One object in an output's way is a mere obstacle, or an eater for a stray glider. More may be an unknown conduit.
_MAX_OBSTACLES = 1


def open_outlets(inventory: Inventory, harm: Rect, budget: Budget) -> list[Outlet]:
    """`harm` is where the board first goes wrong if nothing is taken away."""
    # By their cells, since parts that overlap may have the same output.
    outlets = {}
    for part in inventory.parts:
        if not part.is_certain and not inventory.has_signal_in(part):
            continue
        for output, keys in _active_outputs(part):
            if _has_taker(output, part, inventory):
                continue
            # An output that meets something and does no harm there is being put to use.
            does_harm = harm.grown(_OUTPUT_REACH_CELLS).overlap(box_of_keys(keys))
            if _obstacle_count(output, inventory, budget) <= (_MAX_OBSTACLES if does_harm else 0):
                outlets[keys.tobytes()] = _outlet(output.kind.name, keys, inventory)
    return list(outlets.values())


def _active_outputs(part: PlacedPart) -> Iterator[tuple[Signal, Ints]]:
    """Each with the keys that are taken away."""
    for passage in part.component.passages:
        for output in passage.outputs:
            if not output.signal.is_ship:
                yield part.signal_on_board(output.signal), keys_of(part.placement.place(output.cells))


def _has_taker(output: Signal, source: PlacedPart, inventory: Inventory) -> bool:
    """Whether another part is meant to take an output, or a larger part uses it within itself."""
    source_pieces = inventory.known_pieces_of(source)
    for part in inventory.parts:
        pieces = inventory.known_pieces_of(part)
        # A part with no piece of its own is only another reading of the source.
        if pieces <= source_pieces:
            continue
        if _is_meant_for(output, part, inventory):
            return True
        if source_pieces <= pieces and _appears_within(output, source, part, inventory):
            is_output_of_both = any(is_same_way(each, output) for each in part.outputs)
            return not is_output_of_both
    return False


def _appears_within(output: Signal, source: PlacedPart, larger: PlacedPart, inventory: Inventory) -> bool:
    """Whether the output of a source lies on the way of the signal through a larger part that includes the source."""
    # A signal that is in the source, and not in the larger part, is taking another way than that part's.
    if inventory.has_signal_in(source) and not inventory.has_signal_in(larger):
        return False
    return bool(are_in(keys_of(output.cells(output.birth)), larger.working_cells).any())


def _is_meant_for(output: Signal, part: PlacedPart, inventory: Inventory) -> bool:
    """Whether a part was put there to take an output, even if it is out of place."""
    if part.input.is_ship:
        return False
    distance = math.dist(part.input.middle(), output.middle())
    if distance <= _MAX_CELLS_OFF:
        return True
    faces_same_way = part.input.kind.name == output.kind.name and part.input.orientation == output.orientation
    if not part.is_certain or not faces_same_way or distance > _MAX_CELLS_OFF_IF_ALONE:
        return False
    is_joined = any(part.feeds(other) or other.feeds(part) for other in inventory.parts)
    return not is_joined and not inventory.has_signal_in(part)


def _obstacle_count(output: Signal, inventory: Inventory, budget: Budget) -> int:
    """How many pieces it runs into that are no known part's."""
    way = _way_of(output, inventory.rule, budget)
    loose = compress(inventory.pieces, inventory.is_loose)
    return sum(bool(are_in(piece.envelope, way).any()) for piece in loose)


def _way_of(output: Signal, rule: Rule, budget: Budget) -> Ints:
    """The keys on and near the cells that it comes to, but for those of a Herschel's first glider."""
    cells = output.cells(output.birth)
    if output.kind.name == HERSCHEL:
        _, cells = herschel_without_first_glider(output)
    arena = Arena(box_of(cells).grown(_OUTPUT_REACH_CELLS), rule)
    budget.spend(_GENERATIONS_TO_NEXT_PART * arena.step_work + 2 * arena.conversion_work)
    bits = arena.bits_of(cells)
    reached = bits
    for _ in range(_GENERATIONS_TO_NEXT_PART):
        bits = arena.step(bits)
        reached |= bits
    return keys_of(arena.cells_of(arena.grown(reached, REACH)))


def _outlet(name: str, keys: Ints, inventory: Inventory) -> Outlet:
    """An output is known by its cells, and by its dead neighbours. Those that a piece may have are not compared."""
    cells = cells_of(keys)
    compared = cells_of(united([keys, without(grown(keys), inventory.envelope)]))
    box = box_of(compared)
    is_compared, is_alive = (QuadTree.from_cells(each).window(box) != 0 for each in (compared, cells))
    return Outlet(name, cells, box, is_compared, is_alive)
