"""The loop that owns a document: commands go in, frames come out.

Other threads call `send`, `show`, `interrupt` and `close`, and nothing else. Commands run in order, between
generations, on the board as it then is; so an edit cannot be lost to a step that was under way.
"""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Callable
from time import perf_counter, thread_time

from lifelab.core import Pattern, PatternError, short_number
from lifelab.editor.history.births_deaths import BirthsDeaths
from lifelab.editor.history.document import Document
from lifelab.editor.history.population_history import Sample
from lifelab.editor.runtime.pacing import FRAME_RATE, SPEEDS, USUAL_SPEED
from lifelab.editor.view.frames import Frame, Painter, View, ghost_layer, layer_of

Command = Callable[["Session"], object]

_FRAME_SECONDS = 1 / FRAME_RATE
_PROGRESS_SECONDS = 0.1
# Commands sent after a step wait this long for it, and then go ahead on the board as it is.
_PATIENCE = 0.25
# At full speed; without a cap HashLife would double the generation with every frame.
_MAX_STEPS_PER_FRAME = 1 << 16
# Ages are exact for steps of up to this many generations, and this far back after a move in time.
_EXACT_AGES = 32
_AGE_SECONDS = 0.2
_OUTGROWN = (
    "the pattern has grown to {} cells, and has been paused before it fills the memory. "
    "Playing again lets it double; Reset takes it back"
)
_LONGEST_PLOTTED, _MOST_CELLS_PLOTTED = 100_000, 20_000


class Session:
    def __init__(
        self,
        document: Document,
        on_frame: Callable[[Frame], None],
        on_event: Callable[[str | Exception], None],
    ) -> None:
        self.document = document
        self.speed, self.step_exponent = USUAL_SPEED, 0
        self.is_playing = False
        self._on_frame, self._on_event = on_frame, on_event
        self._commands: deque[Command] = deque()
        self._wake = threading.Event()
        self._view = self._shown = View()
        self._camera = self._view.camera
        self._is_closing = self._is_interrupted = self._is_dirty = False
        self._commands_done = 0
        self._painter, self._births_deaths = Painter(), BirthsDeaths()
        self._pattern, self._pattern_due = document.pattern, 0.0
        self._set_out(must_arrive=False)
        self._next_tick = self._last_frame = self._painting_time = self._stepping_time = 0.0
        self._steps_per_frame = 1
        self._allow_growth()
        self._counted: Sample | None = None
        self._recent: deque[tuple[float, int]] = deque(maxlen=FRAME_RATE)

    def send(self, command: Command) -> None:
        self._commands.append(command)
        self._wake.set()

    def show(self, view: View) -> None:
        """Only the newest view is drawn."""
        self._view = view
        self._wake.set()

    def interrupt(self) -> None:
        """Stop playing and give up any journey, at once."""
        self._is_interrupted = True
        self._wake.set()

    def close(self) -> None:
        self._is_closing = True
        self._wake.set()

    def run(self) -> None:
        while not self._is_closing:
            self._wake.clear()
            try:
                pause = self._turn()
            except Exception as error:
                self._halt()
                self._shown = self._view
                self._on_event(error)
                pause = _PROGRESS_SECONDS
            if pause != 0:
                self._wake.wait(pause)

    # What follows runs in the session's own thread.

    def play(self, playing: bool) -> None:
        if playing and not self.document.engine.population and not self.document.has_future_edits:
            self._on_event("The board is empty: draw some cells, or place a pattern from the library")
            return
        if self.is_playing and not playing:
            self._pause_by = perf_counter() + _FRAME_SECONDS * 3
        self.is_playing = playing
        self._allow_growth()
        self._next_tick = perf_counter()
        self._recent.clear()

    def _allow_growth(self) -> None:
        self._most_cells = max(self.document.most_cells, 2 * self.document.log.samples[-1].population)

    def set_pace(self, speed: int, step_exponent: int) -> None:
        if self.is_playing and step_exponent != self.step_exponent:
            self.document.goal = self.document.generation
        self.speed, self.step_exponent = speed, step_exponent
        self._next_tick = min(self._next_tick, perf_counter() + 1 / (SPEEDS[speed] or FRAME_RATE))
        self._recent.clear()

    def retract(self, gesture: object) -> None:
        self.travel(lambda document: document.retract(gesture))

    def step(self, direction: int) -> None:
        self.play(False)
        self.go_to(self.document.goal + (direction << self.step_exponent))

    def go_to(self, generation: int) -> None:
        self.play(False)
        self.travel(lambda document: document.aim(generation), must_arrive=generation < self.document.generation)

    def travel(self, move: Callable[[Document], None], must_arrive: bool = True) -> None:
        """Make a move in time, such as undo. If it `must_arrive`, later commands wait until it has."""
        if self.is_playing:
            self._halt()
        revision = self.document.revision
        move(self.document)
        if self.document.revision != revision:
            self._restart_ages()
        self._set_out(must_arrive)

    def _set_out(self, must_arrive: bool) -> None:
        self._set_out_at, self._set_out_from = perf_counter(), self.document.generation
        self._must_arrive = must_arrive
        # A pause lets the step under way finish, if it does so by this time.
        self._pause_by = math.inf

    def _restart_ages(self) -> None:
        """Ages are found again by replaying the last generations before the goal."""
        self._painter.forget()
        document, goal = self.document, self.document.goal
        if self._view.needs_ages and document.generation > goal - _EXACT_AGES:
            document.aim(goal - _EXACT_AGES)
            document.aim(goal)

    def _halt(self) -> None:
        self.is_playing = self._must_arrive = False
        self.document.goal = self.document.generation
        self._is_dirty = True

    @property
    def _is_travelling(self) -> bool:
        return self.document.generation < self.document.goal

    def _may_take_command(self) -> bool:
        if not self._commands:
            return False
        if self.is_playing or not self._is_travelling:
            return True
        return not self._must_arrive and perf_counter() - self._set_out_at > _PATIENCE

    def _is_view_waiting(self) -> bool:
        return (
            self._view is not self._shown
            and not self._must_arrive
            and perf_counter() - self._last_frame > _FRAME_SECONDS
        )

    def _turn(self) -> float | None:
        """Do what is due; gives how long to sleep, or None for until woken."""
        if self._is_interrupted or perf_counter() > self._pause_by:
            self._is_interrupted, self._pause_by = False, math.inf
            self._halt()
        began = perf_counter()
        while self._may_take_command() and perf_counter() - began < _PROGRESS_SECONDS:
            self._is_dirty = True
            try:
                self._commands.popleft()(self)
            except Exception as error:
                self._on_event(error)
            self._commands_done += 1
        if self._view.needs_ages and not self._shown.needs_ages and not self._is_travelling:
            self._restart_ages()
            self._set_out(must_arrive=True)
        if self.is_playing and not self._is_travelling and perf_counter() >= self._next_tick:
            self._begin_tick()
        if self._is_travelling:
            self._work()
        is_overdue = perf_counter() - max(self._last_frame, self._set_out_at) > _PROGRESS_SECONDS
        if (
            (is_overdue or self._is_view_waiting())
            if self._is_travelling
            else (self._is_dirty or self._view is not self._shown)
        ):
            self._publish()
        if self._is_travelling or self._commands:
            return 0
        return max(0.0, self._next_tick - perf_counter()) if self.is_playing else None

    def _begin_tick(self) -> None:
        speed = SPEEDS[self.speed]
        steps = self._steps_per_frame
        if speed is not None:
            # Where frames come late, each takes more steps, so that the speed is still the one chosen.
            late = speed * (self._painting_time + self._stepping_time)
            steps = min(max(1, speed // FRAME_RATE, round(late)), steps)
        interval = 1 / min(speed or FRAME_RATE, FRAME_RATE)
        self._next_tick = max(self._next_tick + interval, perf_counter() + interval / 4)
        self._stepping_time = 0.0
        self.document.aim(self.document.generation + (steps << self.step_exponent))
        self._set_out(must_arrive=False)

    def _work(self) -> None:
        document = self.document
        deadline = min(perf_counter() + _PROGRESS_SECONDS, self._pause_by)
        first, revision = document.generation, document.revision

        def stop() -> bool:
            is_wanted = self._is_closing or self._is_interrupted or self._may_take_command() or self._is_view_waiting()
            return is_wanted or perf_counter() > deadline

        if first == self._set_out_from and not self._must_arrive:
            self._counted = self._births_deaths.count(document)
        began = thread_time()
        if self._view.needs_ages:
            self._work_with_ages(stop)
        else:
            self._work_for_the_plot(stop)
        self._stepping_time += thread_time() - began
        if self._counted and document.generation > first and document.revision == revision:
            document.log.record(self._counted)
        self._counted = None
        self._is_dirty = True
        population = document.log.samples[-1].population
        is_new = document.generation == document.log.reach and not self._must_arrive
        if population > self._most_cells and is_new and document.engine.name != "hashlife":
            self._halt()
            self._on_event(PatternError(_OUTGROWN.format(short_number(population))))
        elif self.is_playing and not self._is_travelling:
            self._end_tick()

    def _work_for_the_plot(self, stop: Callable[[], bool]) -> None:
        """A short journey into new generations is made in stages, each of which gives the timeline a point."""
        document = self.document
        span, population = document.goal - self._set_out_from, document.log.samples[-1].population
        is_cheap = span <= _LONGEST_PLOTTED and (population <= _MOST_CELLS_PLOTTED or not document.engine.is_plain)
        is_staged = is_cheap and not self.is_playing and document.goal > document.log.reach
        stage = 4 << (span // 1000).bit_length() if is_staged else None
        document.work(stop, stage)
        while stage and self._is_travelling and not stop():
            document.work(stop, stage)

    def _work_with_ages(self, stop: Callable[[], bool]) -> None:
        """Watch every generation near the goal; in a fast run, only the last."""
        document, viewport = self.document, self._view.camera.viewport
        is_gentle = (
            SPEEDS[self.speed]
            and (document.goal - self._set_out_from) * max(viewport.width * viewport.height, 10**5) < 10**6
        )
        is_quick = not self.is_playing or is_gentle
        is_late = perf_counter() - self._set_out_at > _AGE_SECONDS
        far = document.goal - document.generation - (_EXACT_AGES if is_quick and not is_late else 1)
        if far > 0:
            document.work(stop, far)
        while self._is_travelling and not stop():
            self._painter.observe(document, viewport)
            document.work(stop, 1)

    def _end_tick(self) -> None:
        document, now = self.document, perf_counter()
        self._recent.append((now, document.generation))
        # Stepping gets what painting leaves of a frame, or as much as it takes. Waiting does not count.
        spent, room = self._stepping_time, max(_FRAME_SECONDS - self._painting_time, self._painting_time)
        if spent < room / 2 and document.generation - self._set_out_from >= self._steps_per_frame << self.step_exponent:
            self._steps_per_frame = min(2 * self._steps_per_frame, _MAX_STEPS_PER_FRAME)
        elif spent > room * 1.1:
            self._steps_per_frame = max(1, self._steps_per_frame // 2)
        if not document.log.samples[-1].population and not document.engine.population and not document.has_future_edits:
            self._stop_at_death()

    def _stop_at_death(self) -> None:
        """A big step may have overshot; halving finds the generation at which the last cell died."""
        document = self.document
        alive, dead = self._set_out_from, document.generation
        while dead - alive > 1 and not self._is_closing:
            document.aim((alive + dead) // 2)
            document.work(lambda: self._is_closing)
            alive, dead = (document.generation, dead) if document.engine.population else (alive, document.generation)
        document.aim(dead)
        document.work(lambda: self._is_closing)
        document.log = document.log.until(dead)
        self._halt()
        self._on_event(f"Every cell has died, at generation {dead:,}")

    def _rate(self) -> float | None:
        if not self.is_playing or len(self._recent) < 2:
            return None
        (first_time, first), (last_time, last) = self._recent[0], self._recent[-1]
        return min(last - first, 10**300) / (last_time - first_time)

    def _current_pattern(self) -> Pattern:
        """A snapshot for the classifier and its kin; in a run, only as often as costs little."""
        began = perf_counter()
        is_resting = not (self.is_playing or self._is_travelling)
        if began >= self._pattern_due or is_resting or not self.document.engine.is_plain:
            pattern, old = self.document.pattern, self._pattern
            is_same = pattern.board is old.board and pattern.generation == old.generation and pattern.rule == old.rule
            if not is_same or (old.name, old.author, old.comments) != self.document.description:
                self._pattern = pattern
            self._pattern_due = began + 15 * (perf_counter() - began)
        return self._pattern

    def _publish(self) -> None:
        began, used = perf_counter(), thread_time()
        document, view = self.document, self._view
        if view.camera is not self._shown.camera or not view.follows:
            self._camera = view.camera
        self._shown, self._is_dirty = view, False
        if view.follows and (bounds := document.engine.bounds):
            self._camera = self._camera.following(bounds)
        camera = self._camera
        painting = self._painter.board(document, camera, view)
        is_long = self._is_travelling and began - self._set_out_at > _PROGRESS_SECONDS
        share = (document.generation - self._set_out_from) / max(1, document.goal - self._set_out_from)
        frame = Frame(
            camera=camera,
            view=view,
            **painting._asdict(),
            ghost=ghost_layer(document, view, camera.viewport),
            outcome=layer_of(view.outcome, camera.viewport, view.theme),
            generation=document.generation,
            population=document.engine.population,
            counts=document.engine.counts,
            rule=document.rule,
            description=document.description,
            engine=document.engine.name,
            pinned=document.engine.pinned,
            is_playing=self.is_playing,
            rate=self._rate(),
            is_moving=self._is_travelling,
            journey=(document.goal, share) if is_long and not self.is_playing else None,
            revision=document.revision,
            version=document.version,
            is_modified=document.is_modified,
            undo_label=document.undo_label,
            redo_label=document.redo_label,
            samples=list(document.log.samples),
            pattern=self._current_pattern(),
            commands_done=self._commands_done,
        )
        self._last_frame = perf_counter()
        self._painting_time = thread_time() - used
        self._on_frame(frame)
