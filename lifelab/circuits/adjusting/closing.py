"""The period of a loop that a part would close."""

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.reactions.passage import ROOM_CELLS
from lifelab.circuits.adjusting.gates import CLEAR_GENERATIONS
from lifelab.circuits.adjusting.running import Gate, GateRun
from lifelab.circuits.ports import Port
from lifelab.core import Pattern, Progress, QuadTree

_WORK_TO_FIND_PERIOD = 1_000_000
# The rest of a loop may take this much longer than the way that is known, from the signal's start to the next part.
_UNKNOWN_WAY_GENERATIONS = 1000
# A loop with so many signals, or with parts that count so many, still repeats before the run is given up.
_MAX_ARRIVALS = 64


def period_of_loop(board: Pattern, port: Port, flight: int, progress: Progress) -> int | None:
    """The period of a board if signals keep coming to a port of it, whose output has that long a flight.

    Ships that leave do not count, so it is also a gun's period.
    """
    signal = port.input
    gate = Gate.passed_by(signal, port.contact - CLEAR_GENERATIONS if signal.is_ship else signal.birth)
    assert board.bounds
    box = board.bounds.grown(ROOM_CELLS)
    longest_lap = port.end + flight + _UNKNOWN_WAY_GENERATIONS
    run = GateRun(board, 0, gate, Budget(_WORK_TO_FIND_PERIOD, progress))
    seen: dict[QuadTree, int] = {}
    try:
        while len(seen) < _MAX_ARRIVALS and (arrival := run.next_arrival(run.generation + longest_lap)) is not None:
            # A ship is seen at any age, and the boards must be compared at the same.
            run.advance_to(arrival + gate.look_every)
            earlier = seen.setdefault(run.alive.inside(box), arrival)
            if earlier != arrival:
                return arrival - earlier
    except OutOfBudget:
        return None
    return None
