"""Population, births and deaths over the generations, in bounded memory."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from typing import NamedTuple

MAX_SAMPLES = 2000


class Sample(NamedTuple):
    """Births and deaths are those of the step into this generation; NaN where they were not counted."""

    generation: int
    population: int
    births: float = math.nan
    deaths: float = math.nan
    # The population of each layer, where there are layers.
    counts: tuple[int, ...] = ()


class PopulationHistory:
    def __init__(self, samples: list[Sample]) -> None:
        self.samples = samples

    @property
    def reach(self) -> int:
        """The furthest generation that this future has been run to."""
        return self.samples[-1].generation

    def record(self, sample: Sample) -> None:
        """Add a sample. It replaces one of the same generation only if it says something new."""
        samples = self.samples
        index = bisect_left(samples, sample.generation, key=_generation)
        if index == len(samples) or samples[index].generation != sample.generation:
            samples.insert(index, sample)
        else:
            old = samples[index]
            has_births = not math.isnan(sample.births)
            if has_births or old.population != sample.population or old.counts != sample.counts:
                samples[index] = sample
        if len(samples) > MAX_SAMPLES:
            self._thin()

    def _thin(self) -> None:
        """Keep one sample in each of so many equal stretches, preferring those that counted births."""
        first, *inner, last = self.samples
        span = last.generation - first.generation
        chosen: dict[int, Sample] = {}
        for sample in inner:
            stretch = (sample.generation - first.generation) * (MAX_SAMPLES // 2) // span
            if stretch not in chosen or math.isnan(chosen[stretch].births):
                chosen[stretch] = sample
        self.samples = [first, *chosen.values(), last]

    def until(self, generation: int) -> PopulationHistory:
        return PopulationHistory(self.samples[: bisect_right(self.samples, generation, key=_generation)])


def _generation(sample: Sample) -> int:
    return sample.generation
