"""Putting signals into a loop of parts, and running the result to see that it is what was ordered."""

from collections.abc import Sequence

from lifelab.analysis.objects.clusters import clusters_with
from lifelab.analysis.objects.cycle import longer_side, within
from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal, find_signals
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.pieces import Piece, cells_of
from lifelab.circuits.tracks.sketch import FlightTotal, Sketch
from lifelab.circuits.tracks.track import Track
from lifelab.core import QuadTree, Rect, divisors

# The phase with the fewest cells is chosen among so many.
_MAX_PHASES_COMPARED = 300


def loop_sketch(pieces: Sequence[Piece], lap: int | None) -> Sketch:
    """For pieces with flights of no length, the first of which takes a glider. Without a `lap`, any will do."""
    start = pieces[0].input
    end = pieces[-1].output
    generations = None if lap is None else start.birth + lap - end.birth
    return Sketch(start, tuple(pieces), FlightTotal(start.x - end.x, start.y - end.y, generations), is_loop=True)


def fill(track: Track, gap: int, signals: int, run: CircuitRun) -> None:
    """Start the loop with so many signals at that gap, and run it until the last has been through every part."""
    first = track.pieces[0]
    start = first.entry_generation
    run.start(QuadTree.from_cells(cells_of(track.all_pieces, start)), start)
    for signal in range(signals):
        run.advance_to(start + signal * gap)
        run.add(first.entry)
    run.advance_to(track.end + signals * gap)


def without_leavers(cells: QuadTree, box: Rect) -> QuadTree:
    """A gun's cells, without the gliders that have begun to leave its box."""
    listed = cells.cells()
    return cells - QuadTree.from_cells(clusters_with(listed, ~within(listed, box)))


def least_phase(cells: QuadTree, period: int, run: CircuitRun) -> QuadTree:
    """The one with the fewest cells, or for a long period the fewest of its first phases."""
    run.start(cells)
    populations = []
    for generation in range(min(period, _MAX_PHASES_COMPARED)):
        run.advance_to(generation)
        populations.append(run.population)
    run.start(cells)
    run.advance_to(populations.index(min(populations)))
    return run.alive


def has_period(cells: QuadTree, period: int, run: CircuitRun) -> bool:
    """Whether it comes back after that long, and no sooner."""
    run.start(cells)
    for generation in divisors(period):
        run.advance_to(generation)
        if run.alive == cells:
            return generation == period
    return False


def is_gun(cells: QuadTree, period: int, output: Signal, run: CircuitRun) -> bool:
    """Whether each period adds one glider on that lane and changes nothing else, until the first is well away."""
    periods = 2 + GLIDER_GENERATIONS_PER_CELL * longer_side(cells.bounds) // period
    run.start(cells)
    for count in (1, periods):
        run.advance_to(count * period)
        later = run.alive
        added = later - cells
        if cells - later or added.population != count * len(output.cells()):
            return False
        gliders, _ = find_signals(added.cells(), [output.kind])
        if [glider.lane for glider in gliders] != [output.lane] * count:
            return False
    return True
