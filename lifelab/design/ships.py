"""Searching for spaceships. This is the Python half of `ship_kernels`."""

import math
import re
from collections.abc import Iterator

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classifier import classify
from lifelab.core import FLIP_X, Grid, Pattern, PatternError, QuadTree, Rule, counted, quoted
from lifelab.design.answer import FOUND, NONE, UNKNOWN, Answer, Solution
from lifelab.design.drawing import check_rule, table_from_the_right
from lifelab.design.minimising import confirm
from lifelab.design.options import MAX_SHIP_PERIOD, MAX_SHIP_WIDTH, SHIP_SYMMETRIES
from lifelab.engines.kernels import ship_kernels as kernels
from lifelab.engines.stepping import AT_ONCE, advanced

# These arrays take memory only as far as they are used.
_MAX_TABLE, _MAX_NODE_ROWS, _MAX_LEVELS = 600_000_000, 200_000_000, 5000
_LEVEL_SIZE, _SEEN_BITS, _CACHE_BITS = 1 << 15, 22, 20
_ROWS_PER_CALL = 20_000


def parse_speed(text: str) -> tuple[int, int]:
    """The cells and the generations of a speed such as 2c/5."""
    match = re.fullmatch(r"(\d{0,3}) ?c ?/ ?(\d{1,3}) ?(o|orthogonal)?", text.strip().lower())
    if not match:
        raise PatternError(
            f"{quoted(text)} is not an orthogonal speed such as c/4 or 2c/5; diagonal ships are not searched for"
        )
    cells, period = int(match[1] or 1), int(match[2])
    if not 0 < cells < period <= MAX_SHIP_PERIOD:
        raise PatternError(f"the speed must be below c and above 0, with a period of at most {MAX_SHIP_PERIOD}")
    return cells, period


class _RowSearch:
    def __init__(self, rule: Rule, cells: int, period: int, width: int, symmetry: str) -> None:
        self._rule, self._width, self._symmetry = rule, width, symmetry
        ties, count = math.gcd(cells, period), 1 << width
        # A row's place is period × y + cells × generation. Rows of one place go by their generations.
        places = [cells * time + time % period // (period // ties) for time in range(-3, period + 1)]
        steps, backs = np.zeros(period, np.int64), np.zeros((period, 3), np.int64)
        for time, place in enumerate(places[3:-1], 3):
            steps[place % period] = places[time + 1] - place
            backs[place % period] = [place - places[time - back] for back in (1, 2, 3)]
        self.state = np.zeros(kernels.STATE_SIZE, np.int64)
        self.state[: kernels.LEVEL] = width, period, ties, SHIP_SYMMETRIES.index(symmetry), _LEVEL_SIZE
        self.state[kernels.TABLE_END] = count + 2
        most = _MAX_NODE_ROWS // (period + 4)
        self._nodes, self._links = np.zeros((most, period), np.uint16), np.zeros((most, 2), np.int32)
        levels = np.zeros((_MAX_LEVELS, kernels.LEVEL_COLUMNS), np.int64)
        levels[:2] = (0, 1, 0, -1), (1, 1, 0, 0)
        # Sparse rows are tried first, since they lead to ships that end.
        order = np.argsort(np.bitwise_count(np.arange(count)), kind="stable").astype(np.uint16)
        self._arrays = (
            self.state, table_from_the_right(rule), np.zeros(count * count, np.uint32),
            np.zeros(min(count * count * (2 * count + 2) + 4 * count, _MAX_TABLE), np.uint16), order,
            np.zeros(3 * count, np.int32), steps, backs, np.zeros(1 << _CACHE_BITS, np.int64),
            np.zeros(1 << _SEEN_BITS, np.int64), self._nodes, self._links, levels,
            np.zeros((_MAX_LEVELS, 3 * period), np.uint16), np.zeros((_MAX_LEVELS, 2 * period), np.int64),
        )  # fmt: skip

    def work(self) -> int:
        return kernels.search_rows(*self._arrays, _ROWS_PER_CALL)

    def pattern(self) -> Pattern:
        """One phase of the rows that lead to the node which the kernel has named."""
        node, rows = int(self.state[kernels.NODE]), []
        while node:
            rows.append(int(self._nodes[node, 0]))
            node = int(self._links[node, 0])
        half = np.array(rows[::-1])[:, None] >> np.arange(self._width) & 1
        left = {"odd": half[:, :0:-1], "even": half[:, ::-1], "gutter": np.pad(half[:, ::-1], ((0, 0), (0, 1)))}
        cells = np.hstack([left.get(self._symmetry, half[:, :0]), half]).astype(np.uint8)
        return Pattern(QuadTree.from_array(cells).moved_to(0, 0), self._rule)


def ships(rule: Rule, speed: str, width: int, symmetry: str, budget: Budget) -> Iterator[Answer]:
    """Yields each longer partial result, and then the first ship that it finds."""
    check_rule(rule)
    rule, (cells, period) = rule.on(Grid()), parse_speed(speed)
    if not 1 <= width <= MAX_SHIP_WIDTH:
        raise PatternError(f"the width is from 1 to {MAX_SHIP_WIDTH}, not {width}")
    if symmetry != "none" and FLIP_X not in rule.orientations:
        raise PatternError(f"the rule {rule} has no mirror symmetry, so neither have its ships")
    search, deepest = _RowSearch(rule, cells, period, width, symmetry), 0
    speed = f"{cells if cells > 1 else ''}c/{period}"
    bounds = f"of width {width} with {'no' if symmetry == 'none' else symmetry} symmetry"
    partial = None
    while (outcome := search.work()) == kernels.GOING_ON:
        if search.state[kernels.DEEPEST] > deepest:
            deepest, partial = int(search.state[kernels.DEEPEST]), search.pattern()
            yield Answer(UNKNOWN, f"The longest partial ship so far has {counted(deepest, 'row')}", partial=partial)
        budget.check()
    if outcome == kernels.FOUND:
        ship = search.pattern()
        confirm(advanced(ship, period, AT_ONCE) == ship.shift(0, -cells), ship)
        name, size = (
            classify(ship, budget=Budget(1, budget.progress), options=AT_ONCE).name,
            counted(ship.population, "cell"),
        )
        solution = Solution.of(ship, name or size, f"by a search for {speed} ships {bounds}", f"{speed}, {size}")
        yield Answer(
            FOUND, f"Found a {speed} spaceship of {size}" + (f", known as “{name}”" if name else ""), (solution,)
        )
    elif search.state[kernels.IS_TRUNCATED]:
        yield Answer(UNKNOWN, "Nothing found before the search outgrew its memory", partial=partial)
    else:
        yield Answer(NONE, f"There is no {speed} spaceship {bounds}, of any length", partial=partial)
