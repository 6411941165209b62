"""`species_step`, compiled."""

import numpy as np
from numba.extending import register_jitable

from lifelab.core import Ints, Words
from lifelab.engines.kernels.intrinsics import kernel
from lifelab.engines.kernels.species_step import colour_counts, neighbours_of, next_block, row_of

for _helper in (row_of, neighbours_of, colour_counts, next_block):
    register_jitable(forceinline=True, _nrt=False)(_helper)


@kernel("(uint64[:, ::1], int64[:, ::1], boolean)")
def next_blocks(words: Words, links: Ints, takes_minority: bool) -> Words:
    after = np.empty_like(words)
    for block in range(words.shape[1]):
        after[0, block], after[1, block], after[2, block] = next_block(words, links, block, takes_minority)
    return after
