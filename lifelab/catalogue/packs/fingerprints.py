"""Numbers that are the same for an oscillator, or for its rotor, in any place, orientation and phase.

They are much quicker to work out than an apgcode. Packs store them, so a change here needs a new version of the format.
"""

from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.trace import Trace
from lifelab.core import ORIENTATIONS, Ints, Mask, Pattern, Words, group_pairs
from lifelab.formats.codecs.apgcode import decode, period_in

# No oscillator of a longer period has a fingerprint.
LONGEST_PERIOD_TRACED = 1500
# An odd number whose bits look random, as in SplitMix64.
_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)


class Fingerprints(NamedTuple):
    whole: int
    # That of the cells that change. Two oscillators that share it differ only in their stators.
    rotor: int


def cycle_of(apgcode: str) -> Cycle | None:
    """The cycle in Life of the cells that a code spells, if they come back soon enough."""
    length = min(period_in(apgcode), LONGEST_PERIOD_TRACED)
    trace = Trace.of(Pattern(decode(apgcode)), length, Budget())
    return trace.cycle if trace and trace.is_periodic else None


def fingerprints_of(cycle: Cycle) -> Fingerprints:
    """Those of a cycle that stays in place."""
    cells = np.concatenate(cycle.phases)
    y, x, places = group_pairs(cells[:, 1], cells[:, 0])
    envelope = np.stack([x, y], axis=1)
    is_rotor = np.bincount(places) < cycle.period
    hashes = np.concatenate([_cell_hashes(envelope, np.ones_like(is_rotor)), _cell_hashes(envelope, is_rotor)])
    starts = np.cumsum([0, *map(len, cycle.phases[:-1])])
    # The sum over the cells of each phase, and then over the phases, so that the order of neither matters.
    sums = _mixed(np.add.reduceat(hashes.take(places, axis=1), starts, axis=1)).sum(axis=1)
    # SQLite's integers are signed.
    whole, rotor = sums.view(np.int64).reshape(2, -1).min(axis=1).tolist()
    return Fingerprints(whole, rotor)


def _cell_hashes(envelope: Ints, is_counted: Mask) -> Words:
    """Indexed [orientation, cell]: a hash of each cell's place among the counted ones, and 0 for the others."""
    hashes = np.zeros((len(ORIENTATIONS), len(envelope)), np.uint64)
    if is_counted.any():
        turned = np.stack([orientation.of_cells(envelope[is_counted]) for orientation in ORIENTATIONS])
        places = (turned - turned.min(axis=1, keepdims=True)) @ (1, 1 << 32)
        hashes[:, is_counted] = _mixed((places + 1).astype(np.uint64))
    return hashes


def _mixed(numbers: Words) -> Words:
    for _ in range(3):
        numbers = numbers * _MULTIPLIER
        numbers = numbers ^ (numbers >> np.uint64(29))
    return numbers
