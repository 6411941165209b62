"""The choices and limits of the search for spaceships."""

import re
from typing import NamedTuple

from lifelab.core import PatternError, quoted

SHIP_SYMMETRIES = ("none", "odd", "even", "gutter")
# In cells. The search's tables have groups for no more.
MAX_SHIP_WIDTH = 12
# In generations.
MAX_SHIP_PERIOD = 30


class Speed(NamedTuple):
    cells: int
    period: int

    def __str__(self) -> str:
        return f"{self.cells if self.cells > 1 else ''}c/{self.period}"


def parse_speed(text: str) -> Speed:
    """The cells and the generations of a speed such as 2c/5."""
    match = re.fullmatch(r"(?P<cells>\d{0,3}) ?c ?/ ?(?P<period>\d{1,3}) ?(o|orthogonal)?", text.strip().lower())
    if not match:
        raise PatternError(
            f"{quoted(text)} is not an orthogonal speed such as c/4 or 2c/5; diagonal ships are not searched for"
        )
    speed = Speed(int(match["cells"] or 1), int(match["period"]))
    if not 0 < speed.cells < speed.period <= MAX_SHIP_PERIOD:
        raise PatternError(f"the speed must be below c and above 0, with a period of at most {MAX_SHIP_PERIOD}")
    return speed
