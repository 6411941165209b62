"""A pattern being worked on: its engine, its timeline and its undo history. One thread owns it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from time import perf_counter
from typing import NamedTuple

from lifelab.core import Board, Pattern, PatternError, Progress, Rule
from lifelab.editor.history.events import Checkpoints, EditEvent, Replay
from lifelab.editor.history.population_history import PopulationHistory, Sample
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions, Stop, never
from lifelab.engines.registry import require

Change = Callable[[Pattern], Pattern]
# Going back costs at most about this much stepping, until checkpoints have to be thinned.
_SECONDS_BETWEEN_CHECKPOINTS = 0.1
# Taking checkpoints may cost at most this share of the time spent stepping.
_CHECKPOINT_TIME_SHARE = 0.05
# A checkpoint that lies fewer generations ahead than this is not worth looking for.
_MIN_SKIP_GENERATIONS = 64
_BYTES_PER_CELL = 40


class Description(NamedTuple):
    """A pattern's name, author and comments."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()

    @classmethod
    def of(cls, pattern: Pattern) -> Description:
        return cls(pattern.name, pattern.author, pattern.comments)


@dataclass(frozen=True)
class _Place:
    """All that undo puts back. `head` is the last event of this future, which may lie ahead."""

    head: EditEvent
    generation: int
    description: Description
    log: PopulationHistory
    reach: int


class StepKind(Enum):
    """What Undo would take back."""

    EDIT = auto()
    STROKE = auto()
    # A change of the board's size or edges.
    BOARD = auto()
    # Running from the first generation. It is the last thing to undo, and has no place on the undo stack.
    RUN = auto()


@dataclass(frozen=True)
class _Step:
    """An entry of the undo or the redo stack, with the place to which it leads."""

    label: str
    place: _Place
    gesture: object = None
    kind: StepKind = StepKind.EDIT


class Document:
    """Moving in time has two parts: `aim`, `undo` and `redo` set `goal`, and `work` steps towards it."""

    def __init__(self, pattern: Pattern, engine: str = "auto", options: EngineOptions | None = None) -> None:
        self._options = options or EngineOptions()
        self.engine = AutoEngine(engine, self._options)
        self.engine.load(pattern.board, pattern.rule, pattern.generation)
        # The last event of the present future, and the last that the board has had.
        self._head = self._applied = _start_with(pattern)
        # The events between those two, latest first.
        self._upcoming: list[EditEvent] = []
        self._checkpoints = Checkpoints()
        self._seconds_since_checkpoint = 0.0
        self._seconds_for_checkpoint = 0.0
        self.description = Description.of(pattern)
        self.log = PopulationHistory([self._sample()])
        self.goal = pattern.generation
        # Changes whenever the board does other than by stepping.
        self.revision = 0
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._origin = self._place()
        self._saved: object = self.version
        # The name, author and comments that came with the pattern, until the user makes them their own.
        self._inherited: Description | None = self.description if any(self.description) else None

    @property
    def generation(self) -> int:
        return self.engine.generation

    @property
    def rule(self) -> Rule:
        return self._applied.rule

    @property
    def pattern(self) -> Pattern:
        return Pattern(self.engine.snapshot(), self.rule, self.generation, *self.description)

    @property
    def is_misnamed(self) -> bool:
        """Whether the live cells have been edited, so that the description may speak of another pattern."""
        is_edited = self._applied.live_cells_token is not self._origin.head.live_cells_token
        return self.description == self._inherited and is_edited

    @property
    def own_pattern(self) -> Pattern:
        """The pattern to pass on to others: without its description if it `is_misnamed`."""
        return replace(self.pattern, **Description()._asdict()) if self.is_misnamed else self.pattern

    def claim_description(self) -> None:
        self._inherited = None

    @property
    def most_cells(self) -> int:
        """About how many chaotic cells the memory budget holds, with their copies for the timeline."""
        return self._options.memory_budget // _BYTES_PER_CELL

    @property
    def first_generation(self) -> int:
        return self.log.samples[0].generation

    @property
    def start(self) -> Pattern:
        """What Reset goes back to."""
        return self._replay_of(self._head.in_force_at(self.first_generation)).run(self._options, Progress())

    def last_edit(self) -> Replay:
        """A replay of the board just after the last edit so far; only running separates that from the present."""
        return self._replay_of(self._applied)

    def _replay_of(self, event: EditEvent) -> Replay:
        earlier, generation, board = self._checkpoints.nearest(event, event.generation)
        known = Pattern(board, earlier.rule, generation, *self.description)
        return Replay(known, _since(earlier, event)[::-1], is_edited=event is not self._origin.head)

    def whole_timeline(self) -> tuple[Replay, int]:
        """A replay from the first generation through every edit, and the furthest generation reached."""
        first = self._head.in_force_at(self.first_generation)
        return Replay(self.start, _since(first, self._head)[::-1], True), max(self.log.reach, self.generation)

    @property
    def has_future_edits(self) -> bool:
        return bool(self._upcoming)

    @property
    def has_only_run(self) -> bool:
        """Whether nothing has been edited after the first generation."""
        return self._head.in_force_at(self.first_generation) is self._head

    @property
    def version(self) -> tuple[EditEvent, Description]:
        """What the user has made of it. Running alone does not change this."""
        return self._head, self.description

    @property
    def is_modified(self) -> bool:
        return self.version != self._saved

    @property
    def is_untouched(self) -> bool:
        return not self._undo and not self._redo

    @property
    def has_only_changed_board(self) -> bool:
        """Whether no edit, done or undone, has changed more than the board's size and edges."""
        return all(step.kind is StepKind.BOARD for step in (*self._undo, *self._redo))

    @property
    def shown_version(self) -> tuple[EditEvent, Description]:
        """What a file of the present board holds: not the edits that lie ahead on the timeline."""
        return self._applied, self.description

    def future_edits(self) -> Replay | None:
        """A replay of the board after the last edit, if that lies ahead."""
        return self._replay_of(self._head) if self._upcoming else None

    def mark_saved(self, version: object) -> None:
        self._saved = version

    def use_engine(self, name: str, options: EngineOptions | None = None) -> None:
        engine = AutoEngine(name, options or self._options)
        engine.load(self.engine.snapshot(), self.rule, self.generation)
        self.engine = engine
        self._options = options or self._options

    def edit(
        self, label: str, change: Change, gesture: object = None, restarts: bool = False, kind: StepKind = StepKind.EDIT
    ) -> None:
        """Apply a change to the board as it is now. Edits with the same `gesture` are undone as one.

        If it `restarts`, the changed pattern begins a new timeline, at whatever generation it has.
        """
        before = self.pattern
        after = change(before)
        toggled = after.board.difference_from(before.board)
        description = Description.of(after)
        has_same_cells = toggled is not None and not toggled
        is_same_board = has_same_cells and after.rule == before.rule and after.generation == before.generation
        if is_same_board and description == self.description:
            return
        require(self.engine.pinned, after.board, after.rule)
        self._remember(label, gesture, kind)
        self.description = description
        if is_same_board:
            return
        self._checkpoints.keep(self._applied, self.generation, before.board)
        if restarts:
            self._head = _start_with(after)
            self.log = PopulationHistory([])
            self.goal = after.generation
        else:
            self._head = _event_after(self._applied, self.generation, toggled, after)
            may_be_annotation = after.board.has_marks or before.board.has_marks or (toggled and toggled.notes)
            # Patterns are equal if their live cells are, whatever their marks and notes.
            if may_be_annotation and after == before:
                self._head = replace(self._head, live_cells_token=self._applied.live_cells_token)
            self.log = self.log.until(self.generation)
        self._upcoming = []
        self._load(self._head, after.generation, after.board)
        self._checkpoints.keep(self._head, after.generation, after.board)
        self.log.record(self._sample())

    def take_stages(self, label: str, generation: int, stages: Sequence[Pattern], restarts: bool) -> None:
        """As one undo step, have each pattern be the board from its own generation on. They follow on `generation`.

        If it `restarts`, the first begins a new timeline instead.
        """
        if not stages:
            return
        last = stages[-1]
        if len(stages) == 1 and not restarts and last.generation == generation == self.generation:
            self.edit(label, lambda _: last)
            return
        require(self.engine.pinned, last.board, last.rule)
        self._remember(label)
        head = self._head.in_force_at(generation)
        log = self.log.until(generation)
        for stage in stages:
            if restarts and stage is stages[0]:
                head = _start_with(stage)
                log = PopulationHistory([])
            else:
                head = EditEvent(head, stage.generation, stage.board, stage.rule, is_whole=True)
            log.record(Sample(stage.generation, stage.population, counts=stage.board.scores))
        self._go(_Place(head, last.generation, Description.of(last), log, last.generation))

    def resume_at(self, pattern: Pattern, has_only_run: bool = False) -> None:
        """Put a later state of the starting pattern on the timeline, when the edits between are none or not known."""
        if has_only_run:
            self._checkpoints.keep(self._head, pattern.generation, pattern.board)
        else:
            self._head = EditEvent(self._head, pattern.generation, pattern.board, pattern.rule, is_whole=True)
        self._load(self._head, pattern.generation, pattern.board)
        self.log.record(self._sample())
        self.goal = pattern.generation
        self._origin = self._place()

    def count_as_edited(self, has_other_cells: bool) -> None:
        """Have it known that edits, which are no longer on record, led from what was opened to this board."""
        token = object() if has_other_cells else self._head.live_cells_token
        self._origin = replace(self._origin, head=replace(self._head, live_cells_token=token))

    def backdate(self, label: str, version: object, change: Change) -> None:
        """Make that change to the first generation in place of the last edit, which led to `version`."""
        first = self.first_generation
        earlier = self._head.parent
        if version != self.version or not earlier:
            raise PatternError("the board has been changed since; undo back to that point, or place it again")
        start = earlier.in_force_at(first)
        between = _since(start, earlier)
        before = self._replay_of(start).run(self._options, Progress())
        if any(event.is_whole for event in between):
            raise PatternError(
                "the board was replaced after its first generation, so nothing can be there from the start"
            )
        after = change(before)
        head = _event_after(start, first, after.board.difference_from(before.board), after)
        for event in reversed(between):
            head = replace(event, parent=head, live_cells_token=object())
        self._remember(label)
        log = PopulationHistory([Sample(first, after.population, counts=after.board.scores)])
        self._go(_Place(head, self.generation, self.description, log, first))

    def reset(self) -> None:
        """Back to the first generation, without the edits made after it."""
        first = self.first_generation
        head = self._head.in_force_at(first)
        if self.generation != first or head is not self._head:
            self._remember("Reset")
            self._go(_Place(head, first, self.description, self.log, first))

    @property
    def undo_label(self) -> str | None:
        if self._undo:
            return self._undo[-1].label
        return "Run" if self.generation != self._origin.generation else None

    @property
    def was_just_drawn(self) -> bool:
        """Whether the last edit was a stroke of the brush."""
        return bool(self._undo) and self._undo[-1].kind is StepKind.STROKE

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def undo(self) -> None:
        """Back to the moment before the last edit; when none is left, to the very start."""
        if self._undo:
            step = self._undo.pop()
        elif label := self.undo_label:
            step = _Step(label, replace(self._place(), generation=self._origin.generation), kind=StepKind.RUN)
        else:
            return
        self._redo.append(_Step(step.label, self._place(), kind=step.kind))
        self._go(step.place)

    def redo(self) -> None:
        if self._redo:
            step = self._redo.pop()
            if step.kind is not StepKind.RUN:
                self._undo.append(_Step(step.label, self._place(), kind=step.kind))
            self._go(step.place)

    def retract(self, gesture: object) -> None:
        """Take back a gesture as if it had never been, if it is the last thing done."""
        if self._undo and self._undo[-1].gesture is gesture:
            generation = self.generation
            self._go(self._undo.pop().place)
            self.aim(generation)

    def _place(self) -> _Place:
        return _Place(self._head, self.generation, self.description, self.log, self.log.reach)

    def _remember(self, label: str, gesture: object = None, kind: StepKind = StepKind.EDIT) -> None:
        """Put the present place on the undo stack, unless this edit continues the gesture that is on top."""
        if gesture is None or not self._undo or self._undo[-1].gesture is not gesture:
            self._undo.append(_Step(label, self._place(), gesture, kind))
        self._redo.clear()

    def _go(self, place: _Place) -> None:
        self.description = place.description
        self.log = place.log.until(place.reach)
        self._head = place.head
        undone = self._applied
        if undone.parent is place.head and undone.generation == self.generation and not undone.is_whole:
            # Toggling the same cells again gives the board before the edit, which saves a replay.
            self._checkpoints.keep(place.head, self.generation, undone.applied_to(self.engine.snapshot()))
        self._rewind(place.generation)

    def aim(self, generation: int) -> None:
        """Make that generation the goal, or the first if it is earlier."""
        generation = max(generation, self.first_generation)
        if generation < self.generation or self._has_checkpoint_towards(generation):
            self._rewind(generation)
        self.goal = generation

    def _has_checkpoint_towards(self, generation: int) -> bool:
        """Whether an earlier run has left a checkpoint between the present generation and that later one."""
        if generation <= self.generation + _MIN_SKIP_GENERATIONS or self.generation >= self.log.reach:
            return False
        return self._checkpoints.nearest(self._head, generation).generation > self.generation

    def _rewind(self, generation: int) -> None:
        event, known_generation, board = self._checkpoints.nearest(self._head, generation)
        self._upcoming = _since(event, self._head)
        self._load(event, known_generation, board)
        self._replay_due_edits()
        self.goal = generation

    def _load(self, event: EditEvent, generation: int, board: Board) -> None:
        try:
            require(self.engine.pinned, board, event.rule)
        except ValueError:
            # The past must open even if the engine that was pinned since cannot run it.
            self.engine = AutoEngine("auto", self._options)
        self.engine.load(board, event.rule, generation)
        self._applied = event
        self._seconds_since_checkpoint = 0.0
        self.revision += 1

    def _replay_due_edits(self) -> None:
        while self._upcoming and self._upcoming[-1].generation == self.generation:
            event = self._upcoming.pop()
            self._load(event, event.generation, event.applied_to(self.engine.snapshot()))

    def work(self, stop: Stop = never, most: int | None = None) -> None:
        """Step towards the goal, by `most` generations at most, replaying the edits on the way."""
        target = self.goal if most is None else min(self.goal, self.generation + most)
        while self.generation < target:
            next_stop = min(target, self._upcoming[-1].generation) if self._upcoming else target
            began = perf_counter()
            self.engine.advance(next_stop - self.generation, stop)
            self._seconds_since_checkpoint += perf_counter() - began
            self._replay_due_edits()
            self._keep_checkpoint_if_due()
            if stop():
                break
        self.log.record(self._sample())

    def _keep_checkpoint_if_due(self) -> None:
        interval = max(_SECONDS_BETWEEN_CHECKPOINTS, self._seconds_for_checkpoint / _CHECKPOINT_TIME_SHARE)
        if self._seconds_since_checkpoint > interval:
            began = perf_counter()
            self._checkpoints.keep(self._applied, self.generation, self.engine.snapshot())
            self._seconds_since_checkpoint = 0.0
            self._seconds_for_checkpoint = perf_counter() - began

    def _sample(self) -> Sample:
        return Sample(self.generation, self.engine.population, counts=self.engine.scores)


def _start_with(pattern: Pattern) -> EditEvent:
    return EditEvent(None, pattern.generation, pattern.board, pattern.rule, is_whole=True)


def _event_after(parent: EditEvent, generation: int, toggled: Board | None, result: Pattern) -> EditEvent:
    """The event of an edit: the cells that it `toggled` or, where that cannot be said, the whole of its `result`."""
    if toggled is None:
        return EditEvent(parent, generation, result.board, result.rule, is_whole=True)
    return EditEvent(parent, generation, toggled, result.rule)


def _since(earlier: EditEvent, later: EditEvent) -> list[EditEvent]:
    """The events after `earlier` up to `later`, latest first."""
    events = []
    for event in later.lineage():
        if event is earlier:
            break
        events.append(event)
    return events


def measured(pattern: Pattern) -> Pattern:
    """Population and bounds are kept once known, so a worker that asks spares the GUI thread the work."""
    _ = pattern.population, pattern.bounds, pattern.board.bounds
    return pattern
