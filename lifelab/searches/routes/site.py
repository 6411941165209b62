"""The board on which a route is built: what is in the way, and when the signals come."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np

from lifelab.analysis.objects.cycle import NO_CELLS, box_of, distinct, within
from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.circuit import as_traced
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.clearance import TIGHT_MARGIN_CELLS, Obstacles
from lifelab.circuits.tracks.layout import Surroundings
from lifelab.core import Board, Ints, Pattern, QuadTree, Rect
from lifelab.searches.deadline import Deadline
from lifelab.searches.routes.departure import Departure

# The board is looked at this often, which is once for each cell that a glider flies.
_SCAN_STEP_GENERATIONS = GLIDER_GENERATIONS_PER_CELL
# The most cells that are looked at in all, where a look counts as at least so many. The engine judges what comes later.
_MAX_CELLS_LOOKED_AT = 8_000_000
_MIN_CELLS_PER_LOOK = 1000
# What is this far outside the board's first box has left it.
_SCENE_MARGIN_CELLS = 24


@dataclass(frozen=True, eq=False)
class Site:
    """Generations count from the board's own."""

    # The live cells and boundary cells, without the ships that were ahead of the signal.
    board: Board
    start: Removal
    surroundings: Surroundings
    # How much later than the first each signal comes to the start, from 0 on.
    delays: tuple[int, ...]
    # The delays from `steady_from` on come again and again after this long; 0 if there are no more.
    cycle: int
    steady_from: int
    # Those of the parts that the signals come through before the start.
    repeat_time: int
    period: int

    def all_delays(self) -> Iterator[int]:
        """Without end, if a gun sends the signals."""
        yield from self.delays
        repeating = [delay for delay in self.delays if delay >= self.steady_from]
        if self.cycle and repeating:
            yield from (delay + laps * self.cycle for laps in count(1) for delay in repeating)

    @property
    def gaps(self) -> list[int]:
        """Each time from one signal to the next; none if there is only one."""
        delays = zip(self.all_delays(), range(len(self.delays) + 1), strict=False)
        return [later - earlier for (earlier, _), (later, _) in pairwise(delays)]


def site_of(pattern: Pattern, departure: Departure, run: CircuitRun, deadline: Deadline) -> Site:
    """Run the board until it repeats, and take each signal away as it comes to the start."""
    ahead = np.concatenate([NO_CELLS, *(ship.cells() for ship in departure.ahead)])
    board = as_traced(pattern).board - QuadTree.from_cells(ahead)
    start = departure.start
    scene = Rect.around([board.bounds, box_of(start.cells)])
    assert scene
    scene = scene.grown(_SCENE_MARGIN_CELLS)
    run.start(board)
    run.advance_to(start.taken)
    run.take(start.cells)
    delays = [0]
    looks = [_cells_in(scene, run)]
    seen_at = {looks[0].tobytes(): 0}
    cycle = steady_from = 0
    for age in range(_SCAN_STEP_GENERATIONS, _longest_watch(len(looks[0])), _SCAN_STEP_GENERATIONS):
        deadline.check()
        run.advance_to(start.taken + age)
        cells = _cells_in(scene, run)
        if (lead := _lead_of_follower(start, cells)) is not None:
            run.take(start.signal.cells(start.taken + lead))
            delays.append(age - lead)
            cells = _cells_in(scene, run)
        looks.append(cells)
        earlier = seen_at.setdefault(cells.tobytes(), age)
        if earlier != age:
            cycle = age - earlier
            steady_from = earlier + 1
            break
    surroundings = _surroundings(looks, board.boundary.cells())
    return Site(board, start, surroundings, tuple(delays), cycle, steady_from, departure.repeat_time, departure.period)


def _longest_watch(population: int) -> int:
    return _SCAN_STEP_GENERATIONS * math.ceil(_MAX_CELLS_LOOKED_AT / max(population, _MIN_CELLS_PER_LOOK))


def _cells_in(scene: Rect, run: CircuitRun) -> Ints:
    cells = run.alive.cells()
    return cells[within(cells, scene)]


def _lead_of_follower(start: Removal, cells: Ints) -> int | None:
    """If another ship of the stream is at the start, by how many generations it is past it."""
    if not start.signal.is_ship:
        return None
    near = cells[within(cells, box_of(start.cells).grown(_SCAN_STEP_GENERATIONS))]
    leads = range(_SCAN_STEP_GENERATIONS) if len(near) else ()
    return next((lead for lead in leads if _stands_free(start.signal, start.taken + lead, near)), None)


def _stands_free(ship: Signal, generation: int, cells: Ints) -> bool:
    own = ship.cells(generation)
    return bool(among(own, cells).all() and within(cells, box_of(own).grown(1)).sum() == len(own))


def _surroundings(looks: list[Ints], boundary: Ints) -> Surroundings:
    lasting = looks[0][among(looks[0], looks[-1])] if len(looks[-1]) else NO_CELLS
    for cells in looks[1:-1]:
        lasting = lasting[among(lasting, cells)]
    fixed = Obstacles(np.concatenate([lasting, boundary]), TIGHT_MARGIN_CELLS)
    return Surroundings(fixed, busy=Obstacles(distinct(np.concatenate([*looks, boundary]))))
