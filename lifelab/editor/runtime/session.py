"""The loop that owns a document: commands go in, frames come out.

Other threads call `send`, `show`, `interrupt` and `close`, and nothing else. Commands run in order, between
generations, on the board as it then is; so an edit cannot be lost to a step that was under way.
"""

import threading
from collections import deque
from collections.abc import Callable

from lifelab.editor.history.document import Document
from lifelab.editor.runtime.frame_builder import FrameBuilder
from lifelab.editor.runtime.pacing import FRAME_SECONDS, Clock
from lifelab.editor.runtime.playback import PROGRESS_SECONDS, Message, Playback
from lifelab.editor.view.frames import Frame, View
from lifelab.editor.view.painter import Painter

Command = Callable[[Playback], object]
# Commands sent after a step wait this long for it, and then go ahead on the board as it is.
_MAX_WAIT_SECONDS = 0.25


class Session:
    """Decides, turn by turn, between taking commands, stepping and publishing a frame."""

    def __init__(
        self,
        document: Document,
        view: View,
        on_frame: Callable[[Frame], object],
        on_message: Callable[[Message], object],
        clock: Clock = Clock(),  # noqa: B008 - a tuple
    ) -> None:
        self._on_frame = on_frame
        self._on_message = on_message
        self._now = clock.now
        self._painter = Painter(view)
        self.playback = Playback(document, self._painter, clock, lambda: self._is_closing)
        self._frames = FrameBuilder(self.playback, self._painter, clock)
        self._commands: deque[Command] = deque()
        self._commands_done = 0
        self._wake = threading.Event()
        self._is_closing = False
        self._is_interrupted = False
        # Whether something has changed that the last frame does not show.
        self._is_dirty = False

    def send(self, command: Command) -> None:
        self._commands.append(command)
        self._wake.set()

    def show(self, view: View) -> None:
        """Ask for a frame of that view. Only the newest is drawn."""
        self._painter.view = view
        self._wake.set()

    def interrupt(self) -> None:
        """Stop playing and give up any seek, at once."""
        self._is_interrupted = True
        self._wake.set()

    def close(self) -> None:
        self._is_closing = True
        self._wake.set()

    def run(self) -> None:
        """Take turns until it is closed."""
        while not self._is_closing:
            self._wake.clear()
            if (pause := self.turn()) != 0:
                self._wake.wait(pause)

    def turn(self) -> float | None:
        """Do what is due; gives how long to sleep, or None for until woken."""
        playback = self.playback
        try:
            self._work()
        except Exception as error:
            playback.halt()
            playback.messages.append(error)
            self._is_dirty = True
            self._frames.shown = self._painter.view
            return PROGRESS_SECONDS
        finally:
            # A message follows the frame that it is about.
            while playback.messages:
                self._on_message(playback.messages.pop(0))
        if playback.is_moving or self._commands:
            return 0
        return playback.pacer.seconds_to_tick if playback.is_playing else None

    def _work(self) -> None:
        playback = self.playback
        frames = self._frames
        began = self._now()
        was_playing = playback.is_playing
        if self._is_interrupted or began > playback.seek.pause_by:
            self._is_interrupted = False
            self._is_dirty = True
            playback.halt()
        while self._may_take_command() and self._now() - began < PROGRESS_SECONDS:
            self._is_dirty = True
            try:
                self._commands.popleft()(playback)
            except Exception as error:
                playback.messages.append(error)
            self._commands_done += 1
        if self._painter.view.needs_ages and not frames.shown.needs_ages and not playback.is_moving:
            playback.replay_ages()
        # A run's first frame comes before its first step, so that the analysis of the standing board gives way.
        if was_playing or not playback.is_playing:
            self._is_dirty |= playback.work(self._is_wanted)
        if playback.is_moving:
            is_overdue = self._now() - max(frames.built_at, playback.seek.began) > PROGRESS_SECONDS
            is_due = is_overdue or self._is_view_waiting()
        else:
            is_due = self._is_dirty or self._painter.view is not frames.shown
        if is_due:
            self._is_dirty = False
            self._on_frame(frames.build(self._commands_done))

    def _is_wanted(self) -> bool:
        return self._is_closing or self._is_interrupted or self._may_take_command() or self._is_view_waiting()

    def _may_take_command(self) -> bool:
        playback = self.playback
        if not self._commands or playback.is_playing or not playback.is_moving:
            return bool(self._commands)
        return not playback.seek.must_arrive and self._now() - playback.seek.began > _MAX_WAIT_SECONDS

    def _is_view_waiting(self) -> bool:
        is_new = self._painter.view is not self._frames.shown and not self.playback.seek.must_arrive
        return is_new and self._now() - self._frames.built_at > FRAME_SECONDS
