"""Running a route: on its board, and alone with signals as close as its repeat time allows."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from lifelab.analysis.budget import OutOfBudget
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import early_signal
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.passage import follow
from lifelab.analysis.reactions.repeat_time import shortest_gap_in_flight
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.measured import steady_repeat_time
from lifelab.circuits.tracks.pieces import Piece, cells_of, period_of, scaffold_of
from lifelab.circuits.tracks.track import Track
from lifelab.core import Board, Ints, QuadTree
from lifelab.core.periods import rounded_up
from lifelab.searches.routes.problem import RouteProblem

# So many signals are sent through, if there are as many. The middle one has another on either side.
_SIGNALS_TRIED = 3
# A run goes on this long after the last part is done.
_SETTLING_GENERATIONS = 60
_WORK_PER_CHAIN = 20_000_000


class _Change(NamedTuple):
    generation: int
    cells: Ints
    is_added: bool = False


def works_on_board(track: Track, generation: int, problem: RouteProblem) -> bool:
    """Whether the goal appears in that generation, and all else ends as it would have without the signal."""
    site = problem.site
    start = site.start
    added = QuadTree.from_cells(cells_of(track.all_pieces, 0))
    if added & site.board.occupied or not _is_on_grid(track, problem) or not _has_left(track, generation, problem):
        return False
    routed = list(islice(site.all_delays(), _SIGNALS_TRIED))
    end = _end_of(track, generation) + routed[-1]
    delays = takewhile(lambda delay: start.taken + delay <= end, site.all_delays())
    stopped = [_Change(start.taken + delay, start.cells) for delay in delays]
    arrivals = [_Change(generation + delay, problem.goal.cells()) for delay in routed]
    found = _end_with(problem.run, site.board | added, 0, [*stopped[len(routed) :], *arrivals], end)
    if found is None:
        return False
    without_route = _end_with(problem.run, site.board, 0, stopped, end)
    return without_route is not None and found == without_route | QuadTree.from_cells(cells_of(track.all_pieces, end))


def repeat_time_of(track: Track, generation: int, problem: RouteProblem) -> int | None:
    """That of the slowest stretch between two flights; None unless the engine bears it out."""
    if not track.pieces:
        return shortest_gap_in_flight(problem.goal, problem.run.rule, problem.deadline.budget())
    times = [_repeat_time_of_chain(chain, track.eaters, problem) for chain in _chains_of(track.pieces)]
    if None in times:
        return None
    repeat_time = rounded_up(max(filter(None, times)), period_of(track.pieces))
    return repeat_time if _works_at_gap(track, generation, repeat_time, problem) else None


def _is_on_grid(track: Track, problem: RouteProblem) -> bool:
    return all(problem.run.rule.grid.holds(box_of(piece.footprint)) for piece in track.all_pieces)


def _has_left(track: Track, generation: int, problem: RouteProblem) -> bool:
    """Whether the signal has come free of the last part by then."""
    return generation >= (track.pieces[-1].removal.since if track.pieces else problem.site.start.since)


def _end_of(track: Track, generation: int) -> int:
    return max(generation, track.end) + _SETTLING_GENERATIONS


def _end_with(
    run: CircuitRun, board: Board | QuadTree, start: int, changes: list[_Change], end: int
) -> QuadTree | None:
    """The live cells at the end of a run with those changes; None if some that were to be taken away were not there."""
    run.start(board, start)
    for change in sorted(changes, key=lambda change: change.generation):
        run.advance_to(change.generation)
        if change.is_added:
            run.add(change.cells)
        elif not run.take(change.cells):
            return None
    run.advance_to(end)
    return run.alive


def _chains_of(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The runs of pieces that have no flight between them."""
    chain = []
    for piece in pieces:
        chain.append(piece)
        if piece.output.is_ship or piece is pieces[-1]:
            yield chain
            chain = []


def _repeat_time_of_chain(chain: list[Piece], eaters: Sequence[Piece], problem: RouteProblem) -> int | None:
    rule = problem.run.rule
    first = chain[0]
    if len(chain) == 1:
        return first.part.repeat_time
    strays = {stray.lane for piece in chain for stray in piece.strays}
    pieces = [*chain, *(eater for eater in eaters if eater.input.lane in strays)]
    # Its input is followed from generation 0.
    delay = -first.entry_generation
    scaffold = scaffold_of([piece.moved(0, 0, delay) for piece in pieces])
    signal = early_signal(first.entry, rule) if first.part.is_dependent else first.input.moved(0, 0, delay)
    assert signal
    budget = problem.deadline.budget(_WORK_PER_CHAIN)
    try:
        passage = follow(scaffold, [signal], rule, budget)
        return steady_repeat_time([passage], rule, budget) if passage else None
    except OutOfBudget:
        return None


def _works_at_gap(track: Track, generation: int, gap: int, problem: RouteProblem) -> bool:
    """Whether signals at that gap all get through the parts alone, and leave them standing."""
    first = track.pieces[0]
    delays = range(0, _SIGNALS_TRIED * gap, gap)
    entries = [_Change(first.entry_generation + delay, first.entry, is_added=True) for delay in delays]
    arrivals = [_Change(generation + delay, problem.goal.cells()) for delay in delays]
    start = first.entry_generation
    end = _end_of(track, generation) + delays[-1]
    found = _end_with(
        problem.run, QuadTree.from_cells(cells_of(track.all_pieces, start)), start, entries + arrivals, end
    )
    return bool(found and among(cells_of(track.all_pieces, end), found.cells()).all())
