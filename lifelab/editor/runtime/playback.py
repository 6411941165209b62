"""Moving a document in time: playing, stepping, undoing and going to a generation."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from lifelab.core import PatternError, short_number
from lifelab.editor.history.document import Document
from lifelab.editor.runtime.births_deaths import BirthsDeaths
from lifelab.editor.runtime.pacing import FRAME_SECONDS, SPEEDS, Clock, Pacer
from lifelab.editor.view.painter import Painter
from lifelab.engines.protocol import Stop

# A sentence for the user, or what has gone wrong.
News = str | Exception
# Long work shows a frame this often.
PROGRESS_SECONDS = 0.1
# Ages are exact for steps of up to this many generations, and this far back after a move in time.
_EXACT_AGES = 32
_AGE_SECONDS = 0.2
_LONGEST_PLOTTED, _MOST_CELLS_PLOTTED = 100_000, 20_000
_OUTGROWN = (
    "the pattern has grown to {} cells, and has been paused before it fills the memory. "
    "Playing again lets it double; Reset takes it back"
)


@dataclass
class Journey:
    """The way to the document's goal: when and from which generation it began."""

    began: float
    first: int
    # Whether later commands wait for it, as they must for an undo.
    must_arrive: bool = False
    # A pause lets the step under way finish, if it does so by this time.
    pause_by: float = math.inf


class Playback:
    """What a session's commands work on. Only the session's thread may use it."""

    def __init__(self, document: Document, painter: Painter, clock: Clock, is_closing: Stop) -> None:
        self.document, self._painter, self._clock, self._is_closing = document, painter, clock, is_closing
        self.pacer, self._births_deaths = Pacer(clock), BirthsDeaths(clock)
        self.is_playing = False
        self.news: list[News] = []
        self._set_out()
        self._allow_growth()

    @property
    def is_moving(self) -> bool:
        return self.document.generation < self.document.goal

    @property
    def _population(self) -> int:
        return self.document.log.samples[-1].population

    def play(self, playing: bool) -> None:
        if playing and not self.document.engine.population and not self.document.has_future_edits:
            self.news.append("The board is empty: draw some cells, or place a pattern from the library")
            return
        if self.is_playing and not playing:
            self.journey.pause_by = self._clock.now() + FRAME_SECONDS * 3
        if playing:
            self._births_deaths.start_run(self._population)
        self.is_playing = playing
        self._allow_growth()
        self.pacer.restart()

    def set_pace(self, speed: int, step_exponent: int) -> None:
        if self.is_playing and step_exponent != self.pacer.step_exponent:
            self.document.goal = self.document.generation
        self.pacer.set_pace(speed, step_exponent)

    def step(self, direction: int) -> None:
        self.go_to(self.document.goal + (direction << self.pacer.step_exponent))

    def go_to(self, generation: int) -> None:
        self.play(False)
        self.travel(lambda document: document.aim(generation), must_arrive=generation < self.document.generation)

    def travel(self, move: Callable[[Document], None], must_arrive: bool = True) -> None:
        """Make a move in time, such as undo."""
        if self.is_playing:
            self.halt()
        revision = self.document.revision
        move(self.document)
        if self.document.revision != revision:
            self.replay_ages()
        self._set_out(must_arrive)

    def replay_ages(self) -> None:
        """Find the cells' ages again, by going over the last generations before the goal."""
        self._painter.forget()
        document, goal = self.document, self.document.goal
        if self._painter.view.needs_ages and document.generation > goal - _EXACT_AGES:
            document.aim(goal - _EXACT_AGES)
            document.aim(goal)
        self._set_out(must_arrive=True)

    def halt(self) -> None:
        """Stop playing, and give up any journey."""
        self.is_playing, self.journey.must_arrive, self.journey.pause_by = False, False, math.inf
        self.document.goal = self.document.generation

    def _set_out(self, must_arrive: bool = False) -> None:
        self.journey = Journey(self._clock.now(), self.document.generation, must_arrive)

    def _allow_growth(self) -> None:
        self._most_cells = max(self.document.most_cells, 2 * self._population)

    def work(self, is_wanted: Stop) -> bool:
        """Step for a moment, or until the thread `is_wanted` for something else; False if no step was due."""
        document, clock = self.document, self._clock
        if self.is_playing and not self.is_moving and not self.pacer.seconds_to_tick:
            document.aim(document.generation + self.pacer.begin_tick())
            self._set_out()
        if not self.is_moving:
            return False
        journey, first, revision = self.journey, document.generation, document.revision
        deadline = min(clock.now() + PROGRESS_SECONDS, journey.pause_by)
        sample = self._births_deaths.count(document) if first == journey.first and not journey.must_arrive else None
        began, work = clock.worked(), self._work_with_ages if self._painter.view.needs_ages else self._work_for_the_plot

        def is_frame_due() -> bool:
            return self.is_playing and document.generation > journey.first and clock.now() > self.pacer.frame_due

        work(lambda: is_wanted() or clock.now() > deadline or is_frame_due())
        if is_frame_due():
            document.goal = document.generation
        self.pacer.stepping_time += clock.worked() - began
        if sample and document.generation > first and document.revision == revision:
            document.log.record(sample)
        is_new = document.generation == document.log.reach and not journey.must_arrive
        if self._population > self._most_cells and is_new and document.engine.name != "hashlife":
            self.halt()
            self.news.append(PatternError(_OUTGROWN.format(short_number(self._population))))
        elif self.is_playing and not self.is_moving:
            self.pacer.end_tick(journey.first, document.generation)
            if not self._population and not document.engine.population and not document.has_future_edits:
                self._stop_at_death()
        return True

    def _work_for_the_plot(self, stop: Stop) -> None:
        """A short journey into new generations is made in stages, each of which gives the timeline a point."""
        document, span = self.document, self.document.goal - self.journey.first
        is_cheap = span <= _LONGEST_PLOTTED and (
            self._population <= _MOST_CELLS_PLOTTED or bool(document.engine.scores)
        )
        is_staged = is_cheap and not self.is_playing and document.goal > document.log.reach
        stage = 4 << (span // 1000).bit_length() if is_staged else None
        document.work(stop, stage)
        while stage and self.is_moving and not stop():
            document.work(stop, stage)

    def _work_with_ages(self, stop: Stop) -> None:
        """The painter watches every generation near the goal; in a fast run, only the last."""
        document, viewport = self.document, self._painter.view.camera.viewport
        samples = (document.goal - self.journey.first) * max(viewport.width * viewport.height, 10**5)
        is_quick = not self.is_playing or (SPEEDS[self.pacer.speed] and samples < 10**6)
        is_late = self._clock.now() - self.journey.began > _AGE_SECONDS
        far = document.goal - document.generation - (_EXACT_AGES if is_quick and not is_late else 1)
        if far > 0:
            document.work(stop, far)
        while self.is_moving and not stop():
            self._painter.observe(document, viewport)
            document.work(stop, 1)

    def _stop_at_death(self) -> None:
        """A big step may have overshot; halving finds the generation at which the last cell died."""
        document = self.document
        alive, dead = self.journey.first, document.generation
        while dead - alive > 1 and not self._is_closing():
            document.aim((alive + dead) // 2)
            document.work(self._is_closing)
            alive, dead = (document.generation, dead) if document.engine.population else (alive, document.generation)
        document.aim(dead)
        document.work(self._is_closing)
        document.log = document.log.until(dead)
        self.halt()
        self.news.append(f"Every cell has died, at generation {dead:,}")
