"""The figures of a glider's way through a reflector: its angle, colour, delay and lane shift.

They are worked out with the board turned so that the input heads south-east.
"""

from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, GLIDER_LEADING_CELL, Point, Signal
from lifelab.analysis.reaction_findings import DELAY_MODULUS, GliderPath
from lifelab.core import TURNS, Cell

_SOUTH_EAST = (1, 1)
_NORTH_EAST = (1, -1)
_SOUTH_WEST = (-1, 1)
_NORTH_WEST = (-1, -1)
_ANGLES = {_SOUTH_EAST: 0, _NORTH_EAST: 90, _SOUTH_WEST: 90, _NORTH_WEST: 180}
# What published remainders allow for each turn, in generations. It makes the Snark's 0 either way round.
_TURN_ALLOWANCES = {_SOUTH_EAST: 0, _NORTH_EAST: 2, _NORTH_WEST: 4, _SOUTH_WEST: 6}


def glider_path(before: Signal, after: Signal, contact: int) -> GliderPath:
    """The path from one glider to another. The first meets the reflector at the generation `contact`."""
    turn = next(turn for turn in TURNS if turn.of_cell(*before.move) == _SOUTH_EAST)
    before = before.placed(turn, 0, 0).normalised
    after = after.placed(turn, 0, 0).normalised
    is_parallel = after.move in (_SOUTH_EAST, _NORTH_WEST)
    # The time lost is measured where the lanes cross, or else abreast of the first contact.
    turning_time = contact if is_parallel else _time_abreast(before, after.middle())
    time_lost = round(_time_abreast(after, before.middle(turning_time)) - turning_time)
    return GliderPath(
        angle=_ANGLES[after.move],
        colour="preserving" if _colour(before) == _colour(after) else "changing",
        delay=_nearest_with_remainder(time_lost, _published_remainder(before, after)),
        lane_shift=round(_lane(after) - _lane(before)) if is_parallel else None,
    )


def _time_abreast(glider: Signal, point: Point) -> float:
    """When a glider passes a point. Rounding keeps that the same wherever on its lane the glider starts."""
    return round(glider.time_of_passing(point), 3)


def _published_remainder(before: Signal, after: Signal) -> int:
    """The delay modulo 8 as engineers count it, which goes by the column of the leading cell."""
    columns = _leading_cell(after)[0] - _leading_cell(before)[0]
    change = after.birth - before.birth + GLIDER_GENERATIONS_PER_CELL * columns
    return (change - _TURN_ALLOWANCES[after.move]) % DELAY_MODULUS


def _nearest_with_remainder(number: int, remainder: int) -> int:
    half = DELAY_MODULUS // 2
    return number + half - (number + half - remainder) % DELAY_MODULUS


def _leading_cell(glider: Signal) -> Cell:
    """Where it is at the glider's `birth`, which is in the phase that is a turned, not mirrored, `3o$2bo$bo!`."""
    x, y = glider.orientation.of_cell(*GLIDER_LEADING_CELL)
    return glider.x + x, glider.y + y


def _colour(glider: Signal) -> int:
    """Which colour of a chessboard its leading cell is on."""
    return sum(_leading_cell(glider)) % 2


def _lane(glider: Signal) -> float:
    """The diagonal that the glider's middle follows, which unlike the leading cell's is the same flying either way."""
    x, y = glider.middle()
    return x - y
