"""The kernel's tables of what a set of catalysts must do."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from lifelab.analysis.objects.shape import array_of
from lifelab.core import Ints, Mask, Rule
from lifelab.engines.kernels.catalysts.layout import PROBE_SIZE, Goal
from lifelab.searches.catalysts.trials.boards import NO_CELLS, board_of, grown, key_of_shape

_ALIVE_FLIP = 0
_DEAD_FLIP = -1
# So many live cells come first among a pattern's probes, and then dead ones: that mix rules out the most places.
_FIRST_LIVE_PROBES = 5


def probes_of(cells: Ints, rule: Rule) -> list[Ints]:
    """For each orientation of a pattern, a probe for each of its cells and their neighbours."""
    upright = np.pad(array_of(cells), 1).astype(bool)
    turned = [orientation.of_array(upright) for orientation in rule.orientations]
    distinct = {key_of_shape(alive): alive for alive in turned}
    return [_probes(alive) for alive in distinct.values()]


def _probes(alive: Mask) -> Ints:
    neighbours = ndimage.correlate(alive.astype(int), np.ones((3, 3), int), mode="constant")
    live = [(x, y, _ALIVE_FLIP) for y, x in np.argwhere(alive).tolist()]
    dead = [(x, y, _DEAD_FLIP) for y, x in np.argwhere(grown(alive) & ~alive).tolist()]
    dead.sort(key=lambda probe: -neighbours[probe[1], probe[0]])
    return np.array([*live[:_FIRST_LIVE_PROBES], *dead, *live[_FIRST_LIVE_PROBES:]])


def goal_of(
    cells: Mask = NO_CELLS,
    comebacks: Sequence[Ints] = (),
    outputs: Sequence[Ints] = (),
    scaffold: Mask = NO_CELLS,
    ignored: Mask = NO_CELLS,
) -> Goal:
    """`comebacks` and `outputs` are probes. Without arguments, any set of catalysts that recover will do."""
    patterns = [*comebacks, *outputs]
    probe_count = max(map(len, patterns), default=0)
    return Goal(
        seeks_period=False,
        needs_clean=False,
        has_cells=bool(cells.any()),
        cells=board_of(cells),
        zone=board_of(grown(cells)),
        comeback_count=len(comebacks),
        output_count=len(outputs),
        probe_count=probe_count,
        probes=np.array([np.resize(each, (probe_count, PROBE_SIZE)) for each in patterns], np.int64).flatten(),
        scaffold=board_of(scaffold),
        ignored=board_of(ignored),
    )
