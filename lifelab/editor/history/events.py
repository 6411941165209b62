"""A document's past: a chain of edits, from which any generation can be worked out again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from lifelab.core import Board, Pattern, Progress, Rule
from lifelab.engines.births import GenerationCount, check_history_length, generation_counts
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced

_MAX_CHECKPOINTS = 600
_MAX_CHECKPOINT_NODES = 12_000_000


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class EditEvent:
    """An edit at `generation`: `cells` were toggled, or if `is_whole` became the board, under `rule`.

    Events never change, so futures that branch share their common past, and undoing is choosing another.
    """

    parent: EditEvent | None
    generation: int
    cells: Board
    rule: Rule
    is_whole: bool = False
    # An event that changes only marks or notes shares this with its parent.
    live_cells_token: object = field(default_factory=object)

    def lineage(self) -> Iterator[EditEvent]:
        """This event and all before it, latest first."""
        event: EditEvent | None = self
        while event:
            yield event
            event = event.parent

    def in_force_at(self, generation: int) -> EditEvent:
        return next(event for event in self.lineage() if event.generation <= generation or not event.parent)

    def applied_to(self, board: Board) -> Board:
        return self.cells if self.is_whole else board.toggled(self.cells)


class TimelineCheckpoint(NamedTuple):
    """The board at a generation, when `event` is the last edit that it has had."""

    event: EditEvent
    generation: int
    board: Board


class Checkpoints:
    """Boards that save replaying from the start. When they take too much memory, older ones are thinned."""

    def __init__(self, max_nodes: int = _MAX_CHECKPOINT_NODES) -> None:
        self._boards: dict[tuple[EditEvent, int], Board] = {}
        self._max_nodes = max_nodes
        self.nodes = 0

    def keep(self, event: EditEvent, generation: int, board: Board) -> None:
        if (event, generation) in self._boards:
            return
        self._boards[event, generation] = board
        self.nodes += board.weight
        while len(self._boards) > _MAX_CHECKPOINTS or (self.nodes > self._max_nodes and len(self._boards) > 2):
            keys = list(self._boards)
            # Every second one of the oldest three quarters goes. The very first stays.
            for key in keys[1 : max(2, len(keys) * 3 // 4) : 2]:
                self.nodes -= self._boards.pop(key).weight

    def nearest(self, head: EditEvent, generation: int) -> TimelineCheckpoint:
        """The latest known board, on the way to `head`, that is not past that generation."""
        known: dict[EditEvent, list[int]] = {}
        for event, kept in self._boards:
            known.setdefault(event, []).append(kept)
        for event in head.in_force_at(generation).lineage():
            if usable := [kept for kept in known.get(event, ()) if kept <= generation]:
                return TimelineCheckpoint(event, max(usable), self._boards[event, max(usable)])
            if event.is_whole:
                return TimelineCheckpoint(event, event.generation, event.cells)
            generation = event.generation
        raise AssertionError("every chain of events starts with a whole board")


@dataclass(frozen=True)
class Replay:
    """A known board and the events that follow it. Any thread may run them."""

    board: Pattern
    events: list[EditEvent]
    is_edited: bool

    def run(self, options: EngineOptions, progress: Progress) -> Pattern:
        pattern = self.board
        for event in self.events:
            pattern = advanced(pattern, event.generation - pattern.generation, options, progress)
            pattern = replace(pattern, board=event.applied_to(pattern.board), rule=event.rule)
        return pattern

    def counts(self, last: int, options: EngineOptions, progress: Progress) -> Iterator[GenerationCount]:
        """The counts of each generation up to `last`. An edit changes the population, but is no birth or death."""
        check_history_length(last - self.board.generation)
        pattern = self.board
        # Each row is held back until the edits of its generation have been counted in.
        held = GenerationCount(pattern.generation, 0)
        for event in (*self.events, None):
            held = held._replace(population=pattern.population)
            span = (event.generation if event else last) - pattern.generation
            for row in islice(generation_counts(pattern, span, progress, options), 1, None):
                yield held
                held = row
            if event:
                pattern = replace(self, board=pattern, events=[event]).run(options, progress)
        yield held
