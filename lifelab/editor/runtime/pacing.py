"""The speeds of a run, and how many generations each frame takes to keep to them."""

import math
from collections import deque
from collections.abc import Callable
from time import perf_counter, thread_time
from typing import NamedTuple

# Steps a second. Beyond the frame rate, several are taken for each frame; None is as fast as it can go.
SPEEDS = (1, 2, 3, 5, 8, 12, 20, 30, 45, 60, 120, 240, 480, 960, 1920, 7680, 30720, None)
USUAL_SPEED = SPEEDS.index(12)
FRAME_RATE = 60
FRAME_SECONDS = 1 / FRAME_RATE
# At full speed, frames come a little faster than a screen shows them, since a busy window drops a few.
_FULL_SPEED_FRAME_RATE = 64
MAX_STEP_EXPONENT = 256
# Without a cap, HashLife at full speed would double the generation with every frame.
_MAX_STEPS_PER_FRAME = 1 << 16
# Counts are cut to this before they become floats, which would overflow.
MAX_FLOAT_COUNT = 10**300


def speed_words(index: int) -> str:
    speed = SPEEDS[index]
    return "Full speed" if speed is None else f"{speed:,} a second"


def step_words(exponent: int) -> str:
    if exponent < 30:
        return f"{1 << exponent:,} at a time"
    return f"About 10^{round(exponent * math.log10(2))} at a time"


class Clock(NamedTuple):
    """Seconds as they pass, and the seconds that the calling thread has spent working."""

    now: Callable[[], float] = perf_counter
    worked: Callable[[], float] = thread_time


class Pacer:
    """Divides a run into ticks, each of which is some steps and a frame."""

    def __init__(self, clock: Clock) -> None:
        self._now = clock.now
        # An index of `SPEEDS`. A step is 2 ** step_exponent generations.
        self.speed = USUAL_SPEED
        self.step_exponent = 0
        # The seconds of work of the last frame, and of the steps of this tick.
        self.painting_time = 0.0
        self.stepping_time = 0.0
        self._next_tick = 0.0
        self._tick_began = 0.0
        self._steps_per_frame = 1
        # The time and the generation at which each of the latest ticks ended.
        self._recent: deque[tuple[float, int]] = deque(maxlen=FRAME_RATE)

    def restart(self) -> None:
        self._next_tick = self._now()
        self._recent.clear()

    def set_pace(self, speed: int, step_exponent: int) -> None:
        self.speed = speed
        self.step_exponent = step_exponent
        self._next_tick = min(self._next_tick, self._now() + 1 / (SPEEDS[speed] or FRAME_RATE))
        self._recent.clear()

    @property
    def seconds_to_tick(self) -> float:
        return max(0.0, self._next_tick - self._now())

    def begin_tick(self) -> int:
        """Start a tick, and give the generations that it is to take."""
        speed = SPEEDS[self.speed]
        steps = self._steps_per_frame
        if speed is not None:
            # Where frames come late, each takes more steps, so that the speed is still the one chosen.
            late = speed * (self.painting_time + self.stepping_time)
            steps = min(max(1, speed // FRAME_RATE, round(late)), steps)
        interval = 1 / (min(speed, FRAME_RATE) if speed else _FULL_SPEED_FRAME_RATE)
        # A burst of frames to make up for a late one would not be seen, and would keep the window from its input.
        shortest_gap = interval / 4 if speed else interval / 2
        self._next_tick = max(self._next_tick + interval, self._now() + shortest_gap)
        self.stepping_time = 0.0
        self._tick_began = self._now()
        return steps << self.step_exponent

    @property
    def frame_due(self) -> float:
        """The time at which a tick at full speed must stop stepping for its frame to be on time. Others never must."""
        if SPEEDS[self.speed] or self.step_exponent:
            return math.inf
        return max(self._next_tick - self.painting_time, self._tick_began + self.painting_time)

    def end_tick(self, first: int, generation: int) -> None:
        """Adapt the length of a tick to the time that this one took, from `first` to `generation`."""
        self._recent.append((self._now(), generation))
        # Stepping gets what painting leaves of a frame, or as much as it takes. Waiting does not count.
        room = max(FRAME_SECONDS - self.painting_time, self.painting_time)
        if self.stepping_time < room / 2 and generation - first >= self._steps_per_frame << self.step_exponent:
            self._steps_per_frame = min(2 * self._steps_per_frame, _MAX_STEPS_PER_FRAME)
        elif self.stepping_time > room * 1.1:
            self._steps_per_frame = max(1, self._steps_per_frame // 2)

    @property
    def rate(self) -> float | None:
        """The generations a second of the latest ticks."""
        if len(self._recent) < 2:
            return None
        first_time, first = self._recent[0]
        last_time, last = self._recent[-1]
        return min(last - first, MAX_FLOAT_COUNT) / (last_time - first_time)
