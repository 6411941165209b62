"""A ship's heading, lane, colour and timing.

The board is first turned about (0, 0) so that the ship heads south-east, or east. Take a glider in the phase that is a
turned, not mirrored, `3o$2bo$bo!`, with its leading cell at (x, y) in generation t. Its lane is x - y, its colour is
the lane's parity, and its timing is 2(x + y) - t. None of them changes in flight.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.measures import heading_of
from lifelab.analysis.objects.signals import GLIDER_CODE, GLIDER_LEADING_CELL, Signal, SignalKind
from lifelab.analysis.objects.symmetry import form_of
from lifelab.analysis.reactions.rewinding import contents_of
from lifelab.core import TURNS, Cell, Orientation, Pattern, PatternError, Progress, Rect

_WORK_TO_FIND_SHIPS = 20_000_000


class ShipNumbers(NamedTuple):
    """What tells one ship from another of its kind. Two gliders with the same numbers are the same glider."""

    # Such as "south-east".
    heading: str
    # It grows towards the ship's left.
    lane: int
    # 0 or 1; None for any ship but a glider.
    colour: int | None
    # A ship whose timing is greater by 1 passes each place one generation earlier.
    timing: int


class PlacedShip(NamedTuple):
    ship: Signal
    bounds: Rect


class _Mark(NamedTuple):
    """The cell by which a ship is measured, at that age, and the form that the ship has then."""

    cell: Cell
    age: int
    form: bytes = b""


def numbers_of(ship: Signal, generation: int = 0) -> ShipNumbers:
    """The numbers of a ship whose generation 0 is that generation of the board."""
    is_glider = ship.kind.apgcode == GLIDER_CODE
    turn = _turn_to_south_east(ship.move)
    turned = ship.placed(turn, 0, 0)
    if is_glider:
        turned = _unmirrored(turned)
        mark = _Mark(turned.orientation.of_cell(*GLIDER_LEADING_CELL), 0)
    else:
        mark = _mark_of(turned.kind, turned.orientation)
    x = turned.x + mark.cell[0]
    y = turned.y + mark.cell[1]
    dx, dy = turned.move
    lane = (x * dy - y * dx) // math.gcd(dx, dy)
    time_from_origin = ship.period * (x * dx + y * dy) // (dx * dx + dy * dy)
    timing = time_from_origin - (generation + turned.birth + mark.age)
    return ShipNumbers(heading_of(ship.move), lane, lane % 2 if is_glider else None, timing)


def are_alike(ship: Signal, other: Signal) -> bool:
    """Whether two ships go through the same forms. Not every ship is its own mirror image."""
    return _mark_of(ship.kind, ship.orientation).form == _mark_of(other.kind, other.orientation).form


def _turn_to_south_east(move: Cell) -> Orientation:
    """The turn after which a move goes east, south-east, or anywhere else short of south."""
    return next(turn for turn in TURNS if turn.of_cell(*move)[0] > 0 and turn.of_cell(*move)[1] >= 0)


def _unmirrored(glider: Signal) -> Signal:
    """The same glider, described by a turn. It is normalised at the origin, since it may be too far out for arrays."""
    return glider._replace(x=0, y=0).normalised.moved(glider.x, glider.y)


@lru_cache(maxsize=256)
def _mark_of(kind: SignalKind, orientation: Orientation) -> _Mark:
    """The foremost cell of the phase that has the fewest cells. Ties are settled by the phase's form, and by lane."""
    dx, dy = orientation.of_cell(*kind.cycle.displacement)
    phases = [orientation.of_cells(phase) for phase in kind.cycle.phases]
    age = min(range(len(phases)), key=lambda age: (len(phases[age]), form_of(phases[age])))
    x, y = max(phases[age].tolist(), key=lambda cell: (cell[0] * dx + cell[1] * dy, cell[0] * dy - cell[1] * dx))
    return _Mark((x, y), age, form_of(phases[age]))


def ships_on(pattern: Pattern, progress: Progress) -> list[PlacedShip]:
    """The ships of a board, in reading order."""
    budget = Budget(_WORK_TO_FIND_SHIPS, progress)
    contents, (left, top) = contents_of(pattern, budget)
    progress.check()
    if budget.is_spent() and len(contents.active):
        raise PatternError("the board is too busy for all its ships to be found; choose a part of it")
    ships = [signal for signal in contents.signals if signal.is_ship]
    placed = (PlacedShip(ship.moved(left, top), box_of(ship.cells()).shifted(left, top)) for ship in ships)
    return sorted(placed, key=lambda each: (each.bounds.y, each.bounds.x))
