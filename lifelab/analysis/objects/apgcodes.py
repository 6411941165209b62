"""The apgcode: one name for all phases, places and orientations of a periodic object."""

from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np

from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.shape import array_of
from lifelab.core import Rule
from lifelab.core.cells.orientation import Orientation
from lifelab.formats.codecs.apgcode import least_body

# Catagolue passes over a phase whose box, with a margin of a cell, has a larger area, or whose code is longer.
_MAX_BOX_AREA = 40_000
_MAX_BODY_LETTERS = 1280


def apgcode_of(cycle: Cycle, rule: Rule, generation: int = 0, check: Callable[[], object] = lambda: None) -> str:
    """The apgcode of a cycle that starts at `generation`. Where the background flashes, only even phases count.

    `check` is called for each phase, and may raise.
    """
    phases = cycle.phases[generation % 2 :: 2] if rule.alternates else cycle.phases
    arrays = (array_of(phase) for phase in phases if np.prod(np.ptp(phase, axis=0) + 3.0) <= _MAX_BOX_AREA)
    bodies = []
    for array in arrays:
        check()
        bodies.append(_least_body(np.packbits(array).tobytes(), *array.shape, rule.orientations))
    body = min(bodies, key=lambda body: (len(body), body), default="")
    prefix = prefix_of(cycle.period, cycle.displacement, len(phases[0]))
    if not body or len(body) > _MAX_BODY_LETTERS:
        return f"ov_{prefix}"
    return f"x{prefix}_{body}"


@lru_cache(maxsize=8192)
def _least_body(bits: bytes, height: int, width: int, orientations: tuple[Orientation, ...]) -> str:
    """A phase's first spelling. It is cached because boards are made of the same few objects."""
    array = np.unpackbits(np.frombuffer(bits, np.uint8), count=height * width).reshape(height, width)
    return least_body([orientation.of_array(array) for orientation in orientations])


def prefix_of(period: int, displacement: tuple[int, int], population: int) -> str:
    """What an apgcode says before its cells: `q4` for a ship, `p2` for an oscillator, or `s6` for a still life."""
    if any(displacement):
        return f"q{period}"
    if period > 1:
        return f"p{period}"
    return f"s{population}"


def is_spaceship_code(apgcode: str) -> bool:
    return apgcode.startswith(("xq", "ov_q"))


def ranked(census: Mapping[str, int]) -> dict[str, int]:
    """The census with the commonest first."""
    return dict(sorted(census.items(), key=lambda item: (-item[1], item[0])))
