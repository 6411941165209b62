"""A fixed rectangle of the plane whose boards are Python integers, to be stepped and compared quickly."""

import numpy as np

from lifelab.analysis.objects.cycle import within
from lifelab.analysis.objects.shape import packed, stepper_for, unpacked
from lifelab.core import Ints, Rect, Rule
from lifelab.core.periods import rounded_up

# Past this area, a generation costs too much for thousands of them to be kept.
MAX_AREA = 1 << 19
# The width of the band along the edge in which cells can no longer be stepped rightly.
_RIM_CELLS = 2
# The work of a generation, and of turning cells into a bitmap or back: in any case, and for each cell of the area.
_WORK_PER_STEP = 4
_STEP_WORK_PER_CELL = 0.0012
_WORK_PER_CONVERSION = 15
_CONVERSION_WORK_PER_CELL = 0.002


class Arena:
    """Converts and steps bitmaps. Whatever keeps clear of the `rim` is stepped as it would be on the open plane."""

    def __init__(self, area: Rect, rule: Rule) -> None:
        self.area = area
        # The bits in a row, which is a whole number of bytes.
        self.stride = rounded_up(area.width, 8)
        self._step = stepper_for(rule.step_table(0))
        rim = np.ones((area.height, self.stride), np.uint8)
        rim[_RIM_CELLS:-_RIM_CELLS, _RIM_CELLS : area.width - _RIM_CELLS] = 0
        self.rim = packed(rim)
        self.step_work = _WORK_PER_STEP + _STEP_WORK_PER_CELL * area.area
        self.conversion_work = _WORK_PER_CONVERSION + _CONVERSION_WORK_PER_CELL * area.area

    def holds(self, cells: Ints) -> bool:
        return bool(within(cells, self.area).all())

    def bits_of(self, cells: Ints) -> int:
        rows = np.zeros((self.area.height, self.stride), np.uint8)
        rows[cells[:, 1] - self.area.y, cells[:, 0] - self.area.x] = 1
        return packed(rows)

    def cells_of(self, bits: int) -> Ints:
        y, x = np.nonzero(unpacked(bits, self.stride, self.area.height))
        return np.stack([x + self.area.x, y + self.area.y], axis=1)

    def step(self, bits: int) -> int:
        return self._step(bits, self.stride)

    def grown(self, bits: int, times: int = 1) -> int:
        """The cells with their neighbours."""
        for _ in range(times):
            bits |= (bits << 1) | (bits >> 1)
            bits |= (bits << self.stride) | (bits >> self.stride)
        return bits
