"""A board seen as a circuit: its signals, the objects that they meet, and the lanes between those."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.objects.signals import LaneKey, Signal
from lifelab.analysis.reactions.contents import Contents, take_apart
from lifelab.analysis.reactions.passage import Passage, working_round
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.lanes import TRACE_STEP_GENERATIONS, Lane, Meeting, Stretch, find_meetings, stretches_of
from lifelab.circuits.tracing import MAX_TRACED_CELLS, TraceEnding, trace_lanes
from lifelab.core import Cell, Ints, Pattern, PatternError, Progress
from lifelab.core.cells.board import BOUNDARY

# Cells are compared by one 64-bit number that holds both coordinates.
_MAX_COORDINATE = 1 << 29
_WORK_TO_TAKE_APART = 600_000
# The work of a first tracing, and of the one that follows if that is cut short.
QUICK_TRACING_WORK = 1_200_000
FULL_TRACING_WORK = 12_000_000


@dataclass(frozen=True, eq=False)
class Circuit:
    """A board with its signals' future. Generations count from the board's own."""

    pattern: Pattern
    contents: Contents
    lanes: list[Lane] = field(default_factory=list)
    # How its signals go through it, if they leave it in working order.
    passage: Passage | None = None
    # The lines that all the lanes make.
    stretches: list[Stretch] = field(default_factory=list)
    meetings: list[Meeting] = field(default_factory=list)
    # Why the tracing stopped, and after how many generations.
    ending: TraceEnding = TraceEnding.SETTLED
    generations: int = 0

    @property
    def is_unfinished(self) -> bool:
        """Whether ships were still meeting things when the tracing stopped."""
        return self.ending is not TraceEnding.SETTLED

    @property
    def is_clean(self) -> bool:
        """Whether it is nothing but signals and a scaffold."""
        return not len(self.contents.active)

    @property
    def removals(self) -> list[Removal]:
        """The active objects that its conduits put out. The lanes are as they would be if these were taken away."""
        return _active_outputs(self.passage)

    @property
    def outputs(self) -> list[Signal]:
        return [removal.signal for removal in self.removals]

    @cached_property
    def cells(self) -> Ints:
        return self.pattern.cells

    @cached_property
    def blocked_cells(self) -> set[Cell]:
        """The cells on and beside its still lifes and oscillators."""
        cells = self.contents.scaffold_at(0).tolist()
        return {(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}

    @property
    def active_signals(self) -> list[Signal]:
        """The Herschels and the like that are on the board, or are yet to come out of a conduit."""
        return [signal for signal in (*self.contents.signals, *self.outputs) if not signal.is_ship]

    @cached_property
    def streams(self) -> list[list[Lane]]:
        """The lanes, with those of ships that follow each other in one list."""
        streams: dict[LaneKey, list[Lane]] = defaultdict(list)
        for lane in self.lanes:
            streams[lane.ship.lane].append(lane)
        return list(streams.values())

    def lanes_at(self, generation: int) -> list[Lane]:
        """The lanes that are not yet over. A gun's and a loop's never are, since one ship follows another."""
        if self.is_unfinished:
            return self.lanes
        age = generation - self.pattern.generation
        return [lane for lane in self.lanes if lane.last is None or lane.last + TRACE_STEP_GENERATIONS >= age]

    def stretches_at(self, generation: int) -> list[Stretch]:
        lanes = self.lanes_at(generation)
        return self.stretches if len(lanes) == len(self.lanes) else stretches_of(lanes)


def as_traced(pattern: Pattern) -> Pattern:
    """Only what decides where signals go: the live cells, and any boundary cells."""
    plain = pattern.plain
    if boundary := pattern.board.boundary:
        return plain.with_cells(plain.with_marks().board.repainted(boundary, BOUNDARY))
    return plain


def can_trace(pattern: Pattern) -> bool:
    """Whether a board is small enough, and its rule like enough to Life, to be seen as a circuit."""
    bounds = pattern.board.occupied.bounds
    if not bounds or max(-bounds.x, -bounds.y, bounds.right, bounds.bottom) >= _MAX_COORDINATE:
        return False
    if not pattern.alive or pattern.board.occupied.population > MAX_TRACED_CELLS:
        return False
    return pattern.rule.takes_marks and not pattern.rule.has_b0


def check_traceable(pattern: Pattern) -> None:
    """Raise PatternError, with the cause, unless a board with any marks or notes can be traced."""
    if not pattern.rule.takes_marks or pattern.rule.has_b0 or pattern.photo:
        raise PatternError("signals are followed only under two-state rules like Life's, without B0")
    if not pattern.alive:
        raise PatternError("the board is empty")
    if not can_trace(as_traced(pattern)):
        raise PatternError(f"signals are followed on boards of up to {MAX_TRACED_CELLS:,} cells, near the origin")


def survey(pattern: Pattern, progress: Progress) -> Circuit:
    """The board taken apart, with no lanes yet. It must be one that `can_trace` allows."""
    contents = take_apart(pattern.cells, pattern.rule, Budget(_WORK_TO_TAKE_APART, progress))
    progress.check()
    return Circuit(pattern, contents)


def with_lanes(circuit: Circuit, progress: Progress, work: int = QUICK_TRACING_WORK) -> Circuit:
    """A surveyed circuit with its conduits' outputs found and its lanes traced. Each of those may take that work."""
    pattern = circuit.pattern
    try:
        passage = _passage_through(circuit, Budget(work, progress))
        is_followed = True
    except OutOfBudget:
        passage = None
        is_followed = False
    removals = _active_outputs(passage)
    lanes, ending, generations = trace_lanes(pattern, circuit.contents, removals, Budget(work, progress))
    # A conduit that is not followed to its end would be traced into its own wreck.
    if not is_followed and work < FULL_TRACING_WORK:
        ending = TraceEnding.CUT_SHORT
    meetings = find_meetings(lanes, circuit.contents.scaffold_at(0), pattern.rule, progress)
    return Circuit(pattern, circuit.contents, lanes, passage, stretches_of(lanes), meetings, ending, generations)


def _passage_through(circuit: Circuit, budget: Budget) -> Passage | None:
    """Raises OutOfBudget."""
    contents = circuit.contents
    if not circuit.is_clean or not contents.signals or not contents.scaffold:
        return None
    passages = working_round(contents.scaffold, contents.signals, circuit.pattern.rule, budget)
    return passages[0] if passages else None


def _active_outputs(passage: Passage | None) -> list[Removal]:
    return [output for output in passage.outputs if not output.signal.is_ship] if passage else []
