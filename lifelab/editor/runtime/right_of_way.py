"""Keeping background analysis from the interpreter for a moment, while the user waits for a picture."""

import threading
import time

# A thread that gives way waits at most this long at a time, and then works for this long. So it is never starved.
_MAX_WAIT_SECONDS = 0.06
_TURN_SECONDS = 0.002


class RightOfWay:
    """The workspace's thread claims it, and any number of workers give way."""

    def __init__(self) -> None:
        self._until = 0.0
        self._shortened = threading.Condition()
        # For each thread that has waited its longest: when its turn `ends`.
        self._turn = threading.local()

    def claim(self, seconds: float) -> None:
        """For that long from now, in place of any earlier claim."""
        with self._shortened:
            earlier = self._until
            self._until = time.monotonic() + seconds
            if self._until < earlier:
                self._shortened.notify_all()

    def give_way(self) -> None:
        now = time.monotonic()
        if now >= self._until or now < getattr(self._turn, "ends", 0):
            return
        latest = now + _MAX_WAIT_SECONDS
        with self._shortened:
            while (left := min(self._until, latest) - time.monotonic()) > 0:
                self._shortened.wait(left)
        if time.monotonic() >= latest:
            self._turn.ends = time.monotonic() + _TURN_SECONDS
