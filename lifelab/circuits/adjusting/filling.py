"""Filling a loop with evenly spaced signals."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.circuits.adjusting.finding import FoundLoop, find_tracks, loop_on_board
from lifelab.circuits.adjusting.gates import MIN_GAP_GENERATIONS, TracedBoard
from lifelab.circuits.adjusting.loops import (
    RunningLoop,
    can_follow,
    evenly_spaced,
    lap_of,
    restless_cells,
    running_loop,
)
from lifelab.circuits.adjusting.running import Gate
from lifelab.circuits.circuit import as_traced
from lifelab.circuits.tracing import TraceEnding
from lifelab.core import Area, Pattern, PatternError, Progress, counted, divisors
from lifelab.engines.warmup import wait_for_kernels

# The work that one step of sliding or filling may take.
_MAX_WORK = 40_000_000
# More signals than this are not offered, since each choice is run; but they may be asked for, up to the second limit.
MAX_SIGNALS_OFFERED = 100
MAX_SIGNALS = 1000


class NoLoop(PatternError):
    """No signal goes round a loop."""


class Filling(NamedTuple):
    """A board whose loop has evenly spaced signals."""

    found: FoundLoop

    @property
    def pattern(self) -> Pattern:
        return self.found.pattern

    @property
    def loop(self) -> RunningLoop:
        return self.found.loop

    @property
    def signals(self) -> int:
        return len(self.loop.times)

    @property
    def period(self) -> int:
        """The gap between the signals; with a semi-Snark or the like, a multiple of that."""
        return self.loop.period


@contextmanager
def limited_work(progress: Progress) -> Iterator[Budget]:
    try:
        yield Budget(_MAX_WORK, progress)
    except OutOfBudget:
        raise PatternError("the circuit is too large to follow: the limit of work was reached") from None


def find_loop(pattern: Pattern, progress: Progress, area: Area | None = None) -> FoundLoop:
    """A loop that signals go round on the board; if an area is given, one that passes through it."""
    with limited_work(progress) as budget:
        board = TracedBoard.of(pattern, budget)
        if board.traced.ending is not TraceEnding.SETTLED:
            wait_for_kernels(progress)
            found = _loop_through(board.ship_gates(area), board, budget)
            if found := found or _loop_through(board.active_gates(area, budget), board, budget):
                return found
    where = "in the selection" if area else "on the board"
    raise NoLoop(f"no signal was found that goes round a loop {where} for ever, and can be taken out of it")


def _loop_through(gates: list[Gate], board: TracedBoard, budget: Budget) -> FoundLoop | None:
    tracks = find_tracks(board, gates, budget, must_be_loop=True)
    tracks.sort(key=lambda found: restless_cells(found.track, budget))
    return next((loop for found in tracks if (loop := loop_on_board(found, board, budget))), None)


def fillings_of(found: FoundLoop, progress: Progress) -> list[Filling]:
    """Every filling that works, with the fewest signals first. There is at least one."""
    track = found.loop.track
    lap = lap_of(track)
    counts = [count for count in divisors(lap // track.period) if count <= MAX_SIGNALS_OFFERED]
    tried = (_filling(found, count, progress) for count in progress.each(counts))
    if not (fillings := [filling for filling in tried if filling]):
        raise PatternError("the loop does not keep working among the other things on the board")
    return fillings


def filled(found: FoundLoop, signals: int, progress: Progress) -> Filling:
    """Raises PatternError, with the reason, if that many do not work."""
    track = found.loop.track
    lap = lap_of(track)
    if not 1 <= signals <= MAX_SIGNALS:
        raise PatternError(f"a loop is filled with 1 to {MAX_SIGNALS:,} signals, not {signals:,}")
    if lap % signals:
        raise PatternError(f"{counted(signals, 'signal')} cannot be evenly spaced in a lap of {lap:,} generations")
    apart = f"{counted(signals, 'signal')} would be {counted(lap // signals, 'generation')} apart"
    if lap // signals % track.period:
        raise PatternError(f"{apart}, which is out of step with parts of period {track.period:,}")
    if not (filling := _filling(found, signals, progress)):
        raise PatternError(f"{apart}, and the loop breaks when that is run")
    return filling


def filled_to_period(found: FoundLoop, period: int, progress: Progress) -> Filling | None:
    track = found.loop.track
    lap = lap_of(track)
    for gap in gaps_for(period, len(track.states)):
        if lap % gap == 0 and gap % track.period == 0 and lap // gap <= MAX_SIGNALS:
            filling = _filling(found, lap // gap, progress)
            if filling and filling.period == period:
                return filling
    return None


def gaps_for(period: int, round_length: int) -> list[int]:
    """The gaps between signals that may give a period, if the parts are whole again after that many signals."""
    return [period // factor for factor in divisors(round_length) if period % factor == 0]


def _filling(found: FoundLoop, signals: int, progress: Progress) -> Filling | None:
    track = found.loop.track
    gap = lap_of(track) // signals
    with limited_work(progress) as budget:
        if gap < MIN_GAP_GENERATIONS or (signals > 1 and not can_follow(track, gap, budget)):
            return None
        if not (loop := running_loop(track, evenly_spaced(track, signals, found.loop.times[-1]), budget)):
            return None
        alive = found.pattern.on_grid(loop.cells ^ found.other_cells).alive
        pattern = found.pattern.with_cells(found.pattern.board.with_alive(alive))
        if not loop.runs_in(as_traced(pattern), budget):
            return None
        return Filling(FoundLoop(pattern, loop, found.other_cells))
