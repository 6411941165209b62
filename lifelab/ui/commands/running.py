"""Moving in time, and the choice of speed and engine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lifelab.core import short_number
from lifelab.editor import edits
from lifelab.editor.runtime.pacing import MAX_STEP_EXPONENT, SPEEDS
from lifelab.editor.runtime.session import Session
from lifelab.editor.tab import Tab
from lifelab.ui.dialogs.forms import ask_generation
from lifelab.ui.shell.notices import Notice

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


class Running:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.speed: int = SPEEDS.index(window.settings.speed or None)
        self.step_exponent: int = 0
        self._journey: Notice | None = None
        window.framed.connect(self._show_journey)

    def play_or_pause(self) -> None:
        board = self._window.board
        if board.frame and board.frame.journey:
            board.simulation.session.interrupt()
        else:
            board.simulation.send(lambda session: session.play(not session.is_playing))

    def step(self, direction: int) -> None:
        self._window.board.simulation.send(lambda session: session.step(direction))

    def reset(self) -> None:
        self._window.board.simulation.send(lambda session: session.travel(edits.reset))

    def go_to(self, generation: int) -> None:
        self._window.board.simulation.send(lambda session: session.go_to(generation))

    def choose_generation(self) -> None:
        frame = self._window.board.frame
        if (
            frame
            and (generation := ask_generation(self._window, frame.generation, frame.samples[0].generation)) is not None
        ):
            self.go_to(generation)

    def set_speed(self, index: int) -> None:
        self.speed = max(0, min(index, len(SPEEDS) - 1))
        self._window.settings.speed = SPEEDS[self.speed] or 0
        self.apply_pace(self._window.board)

    def set_step_exponent(self, exponent: int) -> None:
        self.step_exponent = max(0, min(exponent, MAX_STEP_EXPONENT))
        self.apply_pace(self._window.board)

    def apply_pace(self, board: Tab) -> None:
        speed, exponent = self.speed, self.step_exponent
        board.simulation.send(lambda session: session.set_pace(speed, exponent))
        self._window.refresh()

    def pin_engine(self, name: str) -> None:
        self._window.board.simulation.send(lambda session: session.document.use_engine(name))

    def apply_memory_budget(self) -> None:
        options = self._window.engine_options

        def renew(session: Session) -> None:
            session.document.use_engine(session.document.engine.pinned, options)

        for board in self._window.tabs.boards:
            board.simulation.send(renew)

    def _show_journey(self) -> None:
        board, notices = self._window.board, self._window.notices
        journey = board.frame.journey if board.frame else None
        if not journey:
            if self._journey:
                self._journey.dismiss()
            self._journey = None
            return
        text = f"Going to generation {short_number(journey[0])}…"
        if self._journey not in notices.shown:
            self._journey = notices.ask(text, {"Cancel": board.simulation.session.interrupt})
        assert self._journey
        self._journey.label.setText(text)
        self._journey.show_progress(journey[1] or None)
