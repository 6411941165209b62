"""The thread in which a document's session runs."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from lifelab.editor.history.document import Document
from lifelab.editor.runtime.events import Post, start_thread
from lifelab.editor.runtime.playback import Message
from lifelab.editor.runtime.session import Command, Session
from lifelab.editor.view.frames import Frame, View

Reply = TypeVar("Reply")


class Simulation:
    """Runs a session, and hands its frames and messages to the workspace's thread, which gets only the newest frame."""

    def __init__(
        self,
        document: Document,
        view: View,
        post: Post,
        on_frame: Callable[[Frame], object],
        on_message: Callable[[Message], object],
    ) -> None:
        self._post = post
        self._on_frame = on_frame
        self.session = Session(document, view, self._offer, partial(self._call, on_message))
        self.commands_sent = 0
        self._lock = threading.Lock()
        self._newest: Frame | None = None
        self._is_stopped = False
        self._thread = start_thread(self.session.run, "simulation")

    def stop(self) -> None:
        self._is_stopped = True
        self.session.close()
        self._thread.join()

    def send(self, command: Command) -> None:
        self.commands_sent += 1
        self.session.send(command)

    def ask(self, question: Callable[[Document], Reply], then: Callable[[Reply], object]) -> None:
        """Run `question` in the simulation's thread, in its turn, and `then` in the workspace's."""
        self.send(lambda playback: self._call(then, question(playback.document)))

    def _call(self, callback: Callable[[Any], object], value: object) -> None:
        """Have the workspace's thread call back, unless the tab has been closed by then."""

        def call() -> None:
            if not self._is_stopped:
                callback(value)

        self._post(call)

    def _offer(self, frame: Frame) -> None:
        with self._lock:
            was_taken = self._newest is None
            self._newest = frame
        if was_taken:
            self._call(self._take, None)

    def _take(self, _: None) -> None:
        with self._lock:
            frame = self._newest
            self._newest = None
        if frame:
            self._on_frame(frame)
