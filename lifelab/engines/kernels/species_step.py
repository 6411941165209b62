"""One generation of three species, for a block of 8×8 cells, in operations on whole words.

It imports no Numba. `species_kernels` compiles it for one block at a time; until that is loaded, NumPy runs the same
lines on an array of all the blocks. `words` has a row for each colour, and `links` one for each of `SIDES`.
"""

from typing import Any

import numpy as np

from lifelab.core import Ints, Words

SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))
_NORTH, _WEST, _EAST, _SOUTH = range(4)
_FIRST_COLUMN, _LAST_COLUMN = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_NOBODY = np.uint64(0)


def row_of(words: Words, links: Ints, block: Any) -> Any:
    """The block as seen from the cells to its east, as it is, and as seen from the west."""
    own = words[block]
    west = own << 1 & ~_FIRST_COLUMN | words[links[_WEST][block]] >> 7 & _FIRST_COLUMN
    return west, own, own >> 1 & ~_LAST_COLUMN | words[links[_EAST][block]] << 7 & _LAST_COLUMN


def neighbours_of(words: Words, links: Ints, block: Any) -> Any:
    """A word of one colour for each of a cell's eight neighbours, in reading order."""
    west, own, east = row_of(words, links, block)
    a, b, c = row_of(words, links, links[_NORTH][block])
    d, e, f = row_of(words, links, links[_SOUTH][block])
    above = west << 8 | a >> 56, own << 8 | b >> 56, east << 8 | c >> 56
    return (*above, west, east, west >> 8 | d << 56, own >> 8 | e << 56, east >> 8 | f << 56)


def colour_counts(colour: Any, one: Any, other: Any) -> Any:
    """Masks of where a colour is an odd number of the neighbours, two or more of them, and the first."""
    odd = twice = first = seen = _NOBODY
    for index in range(8):
        first = first | colour[index] & ~seen
        seen = seen | colour[index] | one[index] | other[index]
        odd, twice = odd ^ colour[index], twice | odd & colour[index]
    return odd, twice, first


def next_block(words: Words, links: Ints, block: Any, takes_minority: bool) -> Any:
    red, white = neighbours_of(words[0], links, block), neighbours_of(words[1], links, block)
    blue = neighbours_of(words[2], links, block)
    one = two = three = four = _NOBODY
    for index in range(8):
        alive = red[index] | white[index] | blue[index]
        one, two, three, four = one | alive, two | one & alive, three | two & alive, four | three & alive
    own, stays = (words[0][block], words[1][block], words[2][block]), two & ~four
    is_born = stays & three & ~(own[0] | own[1] | own[2])
    reds, whites, blues = (
        colour_counts(red, white, blue),
        colour_counts(white, red, blue),
        colour_counts(blue, red, white),
    )
    # Of three parents, the colour that occurs an odd number of times is the minority, unless all three do.
    is_tie = reds[0] & whites[0]
    by_order, by_count, measure = is_born & is_tie, is_born & ~is_tie, 0 if takes_minority else 1
    return (
        own[0] & stays | by_order & reds[2] | by_count & reds[measure],
        own[1] & stays | by_order & whites[2] | by_count & whites[measure],
        own[2] & stays | by_order & blues[2] | by_count & blues[measure],
    )
