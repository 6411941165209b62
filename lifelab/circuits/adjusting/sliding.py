"""Sliding a group of parts along the lane that leads into it.

A slide is counted in steps. A step is the least move after which the periodic parts are in step with the signal again;
with still lifes alone, it is as far as the ship goes in its period. Positive steps go the way that the ship flies.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.adjusting.filling import limited_work
from lifelab.circuits.adjusting.finding import FoundLoop
from lifelab.circuits.adjusting.gates import CLEAR_GENERATIONS, Entrance
from lifelab.circuits.adjusting.loops import lap_of, respaced, running_loop
from lifelab.circuits.adjusting.open_tracks import running_track
from lifelab.circuits.adjusting.running import GateRun
from lifelab.circuits.adjusting.track import FollowedTrack, follow_signal
from lifelab.circuits.circuit import as_traced
from lifelab.circuits.lanes import Lane
from lifelab.circuits.measuring import numbers_of
from lifelab.core import Area, Cell, Pattern, PatternError, Progress, QuadTree

# No slide is longer than this.
MAX_SLIDE_CELLS = 100_000
# A slide lengthens at most this many lanes of a track.
_MAX_LANES_CHANGED = 8
# An open track is watched for this long after its last signal has come out.
_AFTERMATH_GENERATIONS = 120
_IN_THE_WAY = "the circuit does not work there, as a part or a lane runs into something"
_TOO_CLOSE = "the circuit does not work there, as its signals come too close to each other"


class DoesNotWork(PatternError):
    """The engine has run a slide, and the circuit broke."""


class OpenTraffic(NamedTuple):
    """The signals on an open track. Toggling the `other_cells` in the track with those signals gives the board."""

    # When each signal that is past the gate passed it.
    times: tuple[int, ...]
    # The last flight that a signal makes.
    output: Lane
    other_cells: QuadTree
    # Whether the track is only the selected parts, and its output goes on to others that must be met as before.
    is_cut_short: bool = False


class Slide(NamedTuple):
    """A board after a slide, as the engine has run it."""

    pattern: Pattern
    move: Cell
    # How much longer a signal takes; None if it comes out on another lane.
    delay: int | None
    # How many lanes further to its left it comes out.
    lane_shift: int = 0
    loop: FoundLoop | None = None
    # The ships of an open track, on their last flight.
    outputs: tuple[Signal, ...] = ()


class MovedTrack(NamedTuple):
    """A track with its group moved, and what that does to one signal."""

    track: FollowedTrack
    delay: int | None
    lane_shift: int = 0
    output: Lane | None = None


@dataclass(frozen=True, eq=False)
class Slider:
    """The selected parts of a track, ready to be slid."""

    pattern: Pattern
    area: Area
    entrance: Entrance
    track: FollowedTrack
    traffic: FoundLoop | OpenTraffic
    # A step, in periods of the ship, and the delay that it adds.
    periods_per_step: int = 1
    delay_per_step: int | None = None

    @cached_property
    def group(self) -> frozenset[int]:
        return self.track.scaffold.selected_by(self.area)

    @property
    def cells_per_step(self) -> int:
        return max(map(abs, self.move_of(1)))

    def move_of(self, steps: int) -> Cell:
        dx, dy = self.track.gate.signal.move
        return dx * steps * self.periods_per_step, dy * steps * self.periods_per_step

    def steps_towards(self, move: Cell) -> int:
        """The slide that comes nearest to a move."""
        dx, dy = self.move_of(1)
        return round((move[0] * dx + move[1] * dy) / (dx * dx + dy * dy))

    def slid(self, steps: int, progress: Progress) -> Slide:
        """Raises DoesNotWork, with the reason, unless the circuit works there."""
        if abs(steps) * self.cells_per_step > MAX_SLIDE_CELLS:
            raise PatternError(f"a slide is at most {MAX_SLIDE_CELLS:,} cells long")
        with limited_work(progress) as budget:
            if not (moved := self.moved_track(steps, budget)):
                raise DoesNotWork(_IN_THE_WAY)
            if isinstance(self.traffic, FoundLoop):
                return self._slid_loop(self.traffic, moved, steps, budget)
            return self._slid_open_track(self.traffic, moved, steps, budget)

    def moved_track(self, steps: int, budget: Budget) -> MovedTrack | None:
        """None unless one signal gets through after the slide, by way of all the parts that it used before."""
        old = self.track
        # The ship gets to the group so much later, and so the group's periodic parts must be as much later.
        lateness = steps * self.periods_per_step * old.gate.signal.period
        scaffold = old.scaffold.with_moved(self.group, self.move_of(steps), lateness)
        if scaffold.at(0).population != len(scaffold.contents.scaffold_at(0)):
            return None
        gate = old.gate.moved_back(max(CLEAR_GENERATIONS - self.entrance.flight - lateness, 0))
        track = follow_signal(scaffold, gate, old.duration + _MAX_LANES_CHANGED * abs(lateness), budget)
        if not isinstance(track, FollowedTrack) or not old.parts <= track.parts or bool(track.lap) != bool(old.lap):
            return None
        if isinstance(self.traffic, FoundLoop):
            return MovedTrack(track, lap_of(track) - lap_of(old))
        return self._with_output(track, self.traffic, budget)

    def _with_output(self, track: FollowedTrack, traffic: OpenTraffic, budget: Budget) -> MovedTrack | None:
        old = traffic.output.ship
        flights = [flight for flight in track.flights(budget)[1:] if flight.ship.move == old.move]
        on_old_lane = [flight for flight in flights if flight.ship.lane == old.lane]
        if not flights or (traffic.is_cut_short and not on_old_lane):
            return None
        output = (on_old_lane or flights)[-1]
        before = numbers_of(old, self.track.gate.generation)
        after = numbers_of(output.ship, track.gate.generation)
        delay = before.timing - after.timing if on_old_lane else None
        return MovedTrack(track, delay, after.lane - before.lane, output)

    def _slid_loop(self, found: FoundLoop, moved: MovedTrack, steps: int, budget: Budget) -> Slide:
        times = respaced(self._at_gate_of(moved.track, found.loop.times), lap_of(self.track), moved.track)
        if not (loop := running_loop(moved.track, times, budget)):
            raise DoesNotWork(_TOO_CLOSE)
        pattern = self._board_with(loop.cells ^ found.other_cells, steps)
        if not loop.runs_in(as_traced(pattern), budget):
            raise DoesNotWork(_IN_THE_WAY)
        return Slide(pattern, self.move_of(steps), moved.delay, loop=FoundLoop(pattern, loop, found.other_cells))

    def _slid_open_track(self, traffic: OpenTraffic, moved: MovedTrack, steps: int, budget: Budget) -> Slide:
        output = moved.output
        assert output
        until = self.entrance.last_start + output.first + _AFTERMATH_GENERATIONS
        arrivals = GateRun(as_traced(self.pattern), 0, self.track.gate, budget).drain(until + self.entrance.flight)
        times = self._at_gate_of(moved.track, (*traffic.times, *(time for time in arrivals if time > 0)))
        if not (running := running_track(moved.track, times, output, until, budget)):
            raise DoesNotWork(_TOO_CLOSE)
        pattern = self._board_with(running.cells ^ traffic.other_cells, steps)
        if not running.runs_in(as_traced(pattern), budget):
            raise DoesNotWork(_IN_THE_WAY)
        outputs = tuple(output.ship.moved(0, 0, time) for time in times)
        return Slide(pattern, self.move_of(steps), moved.delay, moved.lane_shift, outputs=outputs)

    def _at_gate_of(self, track: FollowedTrack, times: tuple[int, ...]) -> tuple[int, ...]:
        """The times at a gate that may have been moved back to make way for the group."""
        return tuple(time + track.gate.generation - self.track.gate.generation for time in times)

    def _board_with(self, cells: QuadTree, steps: int) -> Pattern:
        """The board with those live cells. The marks and notes in the selection go along with it."""
        board = self.pattern.board
        moved = board.outside(self.area) | self.pattern.on_grid(board.inside(self.area).shifted(*self.move_of(steps)))
        return self.pattern.with_cells(moved.with_alive(self.pattern.on_grid(cells).alive))
