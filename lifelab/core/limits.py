"""Sizes past which LifeLab refuses rather than exhaust the machine."""

from lifelab.core.errors import PatternError

MAX_TEXT_BYTES = 256 * 2**20
MAX_LISTED_CELLS = 50_000_000
MAX_ARRAY_CELLS = 1_000_000_000
MAX_PIXELS = 100_000_000
# Listed cells are held as int64 offsets, with room left for sums of two.
MAX_LISTED_SPAN = 10**18
# Python will not print an integer of over 4,300 digits; these keep every population below that.
MAX_DIGITS = 1000
# A file may hold a longer generation or position, since sums and scripts can make one.
MAX_STORED_DIGITS = 4200
MAX_TREE_LEVEL = 4096
# A running board is analysed only up to this many cells, or that would slow it down.
MAX_CELLS_ANALYSED_RUNNING = 20_000
# The workers of one search.
MAX_WORKERS = 256
# The gliders of one collision.
MAX_GLIDERS = 12
# The collisions of one sample.
MAX_SAMPLE = 100_000
# The cells of the still lifes that are enumerated. Each one more takes 2.5 times as long.
MAX_STILL_LIFE_CELLS = 22


def check_listed_cells(count: int) -> None:
    if count > MAX_LISTED_CELLS:
        raise PatternError(
            f"too many cells: the limit for a list of cells is {MAX_LISTED_CELLS:,} "
            "(the macrocell format, .mc, has no such limit)"
        )


def check_listed_span(span: int, line: int | None = None) -> None:
    if span > MAX_LISTED_SPAN:
        raise PatternError(
            "the cells lie too far apart: the limit for a list of cells is 10^18 "
            "(the macrocell format, .mc, has no such limit)"
        )


def whole_number(digits: str, line: int | None = None) -> int:
    """The value of a signed string of digits."""
    if len(digits.lstrip("+-")) > MAX_STORED_DIGITS:
        raise PatternError(f"a number of {len(digits):,} digits is past the limit of {MAX_STORED_DIGITS:,}", line)
    return int(digits)
