"""The stops of the speed slider."""

from __future__ import annotations

# Steps a second. Beyond the frame rate, several are taken for each frame; None is as fast as it can go.
SPEEDS: tuple[int | None, ...] = (
    1,
    2,
    3,
    5,
    8,
    12,
    20,
    30,
    45,
    60,
    120,
    240,
    480,
    960,
    1920,
    7680,
    30720,
    None,
)
USUAL_SPEED = SPEEDS.index(12)
FRAME_RATE = 60
MAX_STEP_EXPONENT = 256


def speed_words(index: int) -> str:
    speed = SPEEDS[index]
    return "Max" if speed is None else f"{speed:,}/s"
