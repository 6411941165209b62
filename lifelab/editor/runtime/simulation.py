"""The thread in which a document's session runs."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from lifelab.editor.history.document import Document
from lifelab.editor.runtime.session import Command, Session
from lifelab.editor.view.frames import Frame

Answer = TypeVar("Answer")


class Simulation(QThread):
    """Frames that the GUI thread has not got round to are dropped in favour of the newest."""

    framed = Signal(object)
    # A sentence or an exception.
    reported = Signal(object)
    _frame_waits = Signal()
    _answered = Signal(object)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.session = Session(document, self._offer, self.reported.emit)
        self.commands_sent = 0
        self._lock = threading.Lock()
        self._newest: Frame | None = None
        self._is_stopped = False
        self._frame_waits.connect(self._take)
        self._answered.connect(self._deliver)

    def run(self) -> None:
        self.session.run()

    def stop(self) -> None:
        self._is_stopped = True
        self.session.close()
        self.wait()

    def send(self, command: Command) -> None:
        self.commands_sent += 1
        self.session.send(command)

    def ask(self, question: Callable[[Document], Answer], then: Callable[[Answer], object]) -> None:
        """`question` runs in the simulation's thread, in its turn, and `then` in the GUI thread."""
        self.send(lambda session: self._answered.emit((then, question(session.document))))

    def _deliver(self, answer: tuple[Callable[[Any], object], Any]) -> None:
        if not self._is_stopped:
            answer[0](answer[1])

    def _offer(self, frame: Frame) -> None:
        with self._lock:
            was_taken, self._newest = self._newest is None, frame
        if was_taken:
            self._frame_waits.emit()

    def _take(self) -> None:
        with self._lock:
            frame, self._newest = self._newest, None
        if frame and not self._is_stopped:
            self.framed.emit(frame)
