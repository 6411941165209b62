"""Searching for orthogonal spaceships, in each direction that the rule and the grid tell apart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classifier import classify
from lifelab.core import (
    TURNS,
    Bytes,
    Cell,
    Grid,
    Orientation,
    Pattern,
    PatternError,
    QuadTree,
    Rect,
    Rule,
    Surface,
    counted,
    quoted,
)
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.searches.answer import FOUND, NONE, UNKNOWN, Answer, Solution
from lifelab.searches.constraints.drawing import check_rule
from lifelab.searches.sat.minimising import confirm
from lifelab.searches.ships.options import MAX_SHIP_PERIOD, MAX_SHIP_WIDTH
from lifelab.searches.ships.row_search import RowSearch, Speed

_NORTH = (0, -1)
_DIRECTION_NAMES = {_NORTH: "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}
# The empty cells that keep a ship from touching itself across a joined edge.
_SEAM_GAP_CELLS = 2
_SECONDS_TO_NAME = 1


class Course(NamedTuple):
    """A direction to search, as the turn that takes north to it; and the width that the grid has room for."""

    turn: Orientation
    width: int

    @property
    def direction(self) -> Cell:
        return self.turn.of_cell(*_NORTH)


def parse_speed(text: str) -> Speed:
    """The cells and the generations of a speed such as 2c/5."""
    match = re.fullmatch(r"(\d{0,3}) ?c ?/ ?(\d{1,3}) ?(o|orthogonal)?", text.strip().lower())
    if not match:
        raise PatternError(
            f"{quoted(text)} is not an orthogonal speed such as c/4 or 2c/5; diagonal ships are not searched for"
        )
    cells, period = int(match[1] or 1), int(match[2])
    if not 0 < cells < period <= MAX_SHIP_PERIOD:
        raise PatternError(f"the speed must be below c and above 0, with a period of at most {MAX_SHIP_PERIOD}")
    return Speed(cells, period)


def courses(rule: Rule, width: int, symmetry: str) -> list[Course]:
    """One of each set of directions that are alike under the rule and on its grid."""
    grid = rule.grid
    symmetries = [each for each in rule.orientations if grid.width == grid.height or not each.transposes]
    found: list[Course] = []
    covered: set[Cell] = set()
    for turn in TURNS:
        side = grid.height if turn.transposes else grid.width
        course = Course(turn, min(width, _widest(side, grid, symmetry)))
        if course.direction not in covered and course.width > 0:
            found.append(course)
            covered.update(each.of_cell(*course.direction) for each in symmetries)
    return found


def _widest(side: int, grid: Grid, symmetry: str) -> int:
    """The greatest width of a search whose ships fit across that side of the grid."""
    if not side:
        return MAX_SHIP_WIDTH
    room = side if grid.surface is Surface.PLANE else side - _SEAM_GAP_CELLS
    return {"none": room, "odd": (room + 1) // 2, "even": room // 2, "gutter": (room - 1) // 2}[symmetry]


def _table_facing_north(rule: Rule, course: Course) -> Bytes:
    """The step table under which a ship flies north if, turned to the course, it flies that way under the rule."""
    table = np.frombuffer(rule.step_table(0), np.uint8).reshape((2,) * 9)
    return table.transpose(course.turn.inverse.of_array(np.arange(9).reshape(3, 3)).ravel())


def ships(rule: Rule, speed_text: str, width: int, symmetry: str, budget: Budget) -> Iterator[Answer]:
    """Yields each longer partial result, and then the first ship that it finds."""
    check_rule(rule)
    speed = parse_speed(speed_text)
    if not 1 <= width <= MAX_SHIP_WIDTH:
        raise PatternError(f"the width is from 1 to {MAX_SHIP_WIDTH}, not {width}")
    if not (wanted := courses(rule, width, symmetry)):
        raise PatternError(f"{rule.grid.describe()} has no room for such a ship")
    searches = {
        course: RowSearch(_table_facing_north(rule, course), speed, course.width, symmetry, len(wanted))
        for course in wanted
    }
    bounds = f"of width {width} with {'no' if symmetry == 'none' else symmetry} symmetry"
    deepest, partial = 0, None
    # The directions take turns, so that a hard one does not keep an easy one waiting.
    while unfinished := [course for course in wanted if not searches[course].is_over]:
        for course in unfinished:
            search = searches[course]
            search.work()
            if search.has_ship:
                if ship := _on_grid(search.cells(), course, speed, rule):
                    yield _found(ship, speed, bounds, budget)
                    return
            elif search.depth > deepest and not search.is_over:
                deepest = search.depth
                partial = _on_plane(search.cells(), course, rule)
                yield Answer(UNKNOWN, f"The longest partial ship so far has {counted(deepest, 'row')}", partial=partial)
        if not all(search.is_over for search in searches.values()):
            budget.check()
    if too_long := [course for course in wanted if searches[course].has_ship]:
        words = f"The {speed} spaceship that was found is too long for {rule.grid.describe()}; a shorter one may exist"
        yield Answer(UNKNOWN, words, partial=_on_plane(searches[too_long[0]].cells(), too_long[0], rule))
    elif any(search.is_truncated for search in searches.values()):
        yield Answer(UNKNOWN, "Nothing found before the search outgrew its memory", partial=partial)
    else:
        words = f"There is no orthogonal {speed} spaceship, of any length, whose phases all keep to width {width}"
        if symmetry != "none":
            words += f" with {symmetry} symmetry"
        yield Answer(NONE, words + _grid_remark(rule.grid, wanted), partial=partial)


def _on_plane(northward: QuadTree, course: Course, rule: Rule) -> Pattern:
    return Pattern(northward.oriented(course.turn).moved_to(0, 0), rule.on(Grid()))


def _on_grid(northward: QuadTree, course: Course, speed: Speed, rule: Rule) -> Pattern | None:
    """The ship, in a place on the rule's grid where the engine sees it fly for a period; None if there is none."""
    ship = _on_plane(northward, course, rule)
    dx, dy = (speed.cells * step for step in course.direction)
    phases = [advanced(ship, generation, AT_ONCE) for generation in range(speed.period + 1)]
    confirm(phases[-1] == ship.shift(dx, dy), ship)
    if not rule.grid.is_bounded:
        return ship
    path = Rect.around(phase.bounds for phase in phases)
    assert path
    middle = Rect.centred(path.width, path.height)
    if not rule.grid.holds(middle):
        return None
    cells = ship.alive.shifted(middle.x - path.x, middle.y - path.y)
    placed = Pattern(cells, rule)
    return placed if advanced(placed, speed.period, AT_ONCE).alive == cells.shifted(dx, dy) else None


def _found(ship: Pattern, speed: Speed, bounds: str, budget: Budget) -> Answer:
    alone = ship.with_rule(ship.rule.on(Grid()))
    name = classify(alone, budget=Budget(_SECONDS_TO_NAME, budget.progress), options=AT_ONCE).name
    size = counted(ship.population, "cell")
    solution = Solution.of(ship, name or size, f"by a search for {speed} ships {bounds}", f"{speed}, {size}")
    words = f"Found a {speed} spaceship of {size}"
    if name:
        words += f", known as “{name}”"
    return Answer(FOUND, words, (solution,))


def _grid_remark(grid: Grid, searched: list[Course]) -> str:
    if not grid.is_bounded:
        return ""
    widths = ", ".join(f"{course.width} going {_DIRECTION_NAMES[course.direction]}" for course in searched)
    return f" and that flies clear of the edges of {grid.describe()}; the widths searched were {widths}"
