"""What a series of populations suggests. These are hints and observations, never proof."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.core.periods import repeats

# A rhythm is sought in the latest samples: in at most this many, and then in ever fewer, down to the least.
_MAX_WINDOW_SAMPLES = 1 << 16
_MIN_WINDOW_SAMPLES = 24
# Growth is judged by the means of this many equal stretches of the series.
_STRETCHES = 16
# How far the power of time by which it grows may be from 1, and from 2.
_LINEAR_TOLERANCE = 0.3
_QUADRATIC_TOLERANCE = 0.35


class Rhythm(NamedTuple):
    """Every `lag` samples, the population has gained the same."""

    lag: int
    gain: int


def steady_lag(populations: Sequence[int]) -> Rhythm | None:
    """The rhythm in which the latest changes repeat, if they do so three times or more."""
    changes = np.diff(populations[-_MAX_WINDOW_SAMPLES:])
    window = len(changes)
    while window >= _MIN_WINDOW_SAMPLES:
        recent = changes[-window:]
        # The last third must occur earlier; bytes make that a fast search.
        text = recent.astype(np.uint8).tobytes()
        tail = text[-(window // 3) :]
        earlier = text.rfind(tail, 0, window - 1)
        lag = window - len(tail) - earlier
        if earlier >= 0 and 3 * lag <= window and repeats(recent, lag):
            return Rhythm(lag, int(recent[-lag:].sum()))
        window = window * 3 // 4
    return None


def swelling_lag(populations: Sequence[int]) -> Rhythm | None:
    """The same as `steady_lag`, where the gain over the lag itself has that rhythm.

    So it is with a gun whose ships pulse: the more there are, the stronger the pulse.
    """
    series = np.array(populations[-_MAX_WINDOW_SAMPLES:], np.int64)
    lags = np.arange(1, len(series) // 4)
    last_gains = series[-1] - series[-1 - lags]
    gains_before = series[-1 - lags] - series[-1 - 2 * lags]
    for lag in lags[last_gains == gains_before].tolist():
        recent = series[-max(4 * lag, len(series) // 2) :]
        gains = recent[lag:] - recent[:-lag]
        if repeats(gains, lag) and gains[-lag:].mean() > 0:
            return Rhythm(lag, round(gains[-lag:].mean()))
    return None


def observed_growth(populations: Sequence[int]) -> str | None:
    """The kind of growth, `linear`, `quadratic` or `other`, if the population has kept rising throughout."""
    length = len(populations) // _STRETCHES
    if length < 1:
        return None
    means = np.array(populations[-length * _STRETCHES :], float).reshape(_STRETCHES, length).mean(axis=1)
    if not (np.diff(means[1:]) > 0).all() or means[-1] < 2 * populations[0]:
        return None
    # The population at three times, each twice as late as the one before: after 3.5, 7 and 14 stretches.
    early = means[3]
    middle = means[6:8].mean()
    late = means[12:].mean()
    power = math.log2((late - middle) / (middle - early))
    if abs(power - 1) < _LINEAR_TOLERANCE:
        return "linear"
    if abs(power - 2) < _QUADRATIC_TOLERANCE:
        return "quadratic"
    return "other"
