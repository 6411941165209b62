"""The apgcode: one name for all phases, places and orientations of a periodic object."""

from functools import lru_cache

import numpy as np

from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.shape import array_of
from lifelab.core import Rule
from lifelab.core.cells.orientation import Orientation
from lifelab.formats.codecs.apgcode import least_body

# Catagolue passes over a phase beyond either of these.
_LARGEST_BOX = 40_000
_LONGEST_BODY = 1280


def apgcode_of(cycle: Cycle, rule: Rule, generation: int = 0) -> str:
    """The apgcode of a cycle that starts at `generation`. Where the background flashes, only even phases count."""
    phases = cycle.phases[generation % 2 :: 2] if rule.alternates else cycle.phases
    arrays = (array_of(phase) for phase in phases if np.prod(np.ptp(phase, axis=0) + 3.0) <= _LARGEST_BOX)
    bodies = (_least_body(np.packbits(array).tobytes(), *array.shape, rule.orientations) for array in arrays)
    _, body = min(bodies, default=(0, ""))
    prefix = prefix_of(cycle.period, cycle.displacement, len(phases[0]))
    return f"x{prefix}_{body}" if body and len(body) <= _LONGEST_BODY else f"ov_{prefix}"


@lru_cache(maxsize=8192)
def _least_body(bits: bytes, height: int, width: int, orientations: tuple[Orientation, ...]) -> tuple[int, str]:
    """The length and text of a phase's first spelling. It is cached because boards are made of the same few objects."""
    array = np.unpackbits(np.frombuffer(bits, np.uint8), count=height * width).reshape(height, width)
    return len(body := least_body([orientation.of_array(array) for orientation in orientations])), body


def prefix_of(period: int, displacement: tuple[int, int], population: int) -> str:
    return f"q{period}" if any(displacement) else f"p{period}" if period > 1 else f"s{population}"
