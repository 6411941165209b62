"""What a series of populations suggests. These are hints and observations, never proof."""

import math
from collections.abc import Sequence

import numpy as np

from lifelab.core.periods import repeats

_SHORTEST_WINDOW = 24
_PARTS = 16


def steady_lag(populations: Sequence[int]) -> tuple[int, int] | None:
    """The lag, in samples, at which the latest changes repeat three times or more, and the gain over it."""
    changes = np.diff(populations[-(1 << 16) :])
    window = len(changes)
    while window >= _SHORTEST_WINDOW:
        recent = changes[-window:]
        # The last third must occur earlier; bytes make that a fast search.
        text = recent.astype(np.uint8).tobytes()
        tail = text[-(window // 3) :]
        earlier = text.rfind(tail, 0, window - 1)
        lag = window - len(tail) - earlier
        if earlier >= 0 and 3 * lag <= window and repeats(recent, lag):
            return lag, int(recent[-lag:].sum())
        window = window * 3 // 4
    return None


def observed_growth(populations: Sequence[int]) -> str | None:
    """The kind of growth, `linear`, `quadratic` or `other`, if the population has kept rising throughout."""
    part = len(populations) // _PARTS
    if part < 1:
        return None
    means = np.array(populations[-part * _PARTS :], float).reshape(_PARTS, part).mean(axis=1)
    if not (np.diff(means[1:]) > 0).all() or means[-1] < 2 * populations[0]:
        return None
    # Gains over two like stretches of time, the second twice as late and as long as the first.
    early, middle, late = means[3], means[6:8].mean(), means[12:].mean()
    power = math.log2((late - middle) / (middle - early))
    return "linear" if abs(power - 1) < 0.3 else "quadratic" if abs(power - 2) < 0.35 else "other"


def swelling_lag(populations: Sequence[int]) -> tuple[int, int] | None:
    """The same as `steady_lag`, where the gain over the lag itself has that rhythm.

    So it is with a gun whose ships pulse: the more there are, the stronger the pulse.
    """
    series = np.array(populations[-(1 << 16) :], np.int64)
    lags = np.arange(1, len(series) // 4)
    for lag in lags[series[-1] - 2 * series[-1 - lags] + series[-1 - 2 * lags] == 0].tolist():
        recent = series[-max(4 * lag, len(series) // 2) :]
        if repeats(gains := recent[lag:] - recent[:-lag], lag) and gains[-lag:].mean() > 0:
            return lag, round(gains[-lag:].mean())
    return None
