"""Seeded boards that are meant to fool the classifier, and a long run that tells whether it was fooled."""

import math
from functools import cache

import numpy as np

import lifelab
from lifelab.core import ORIENTATIONS
from lifelab.formats.codecs.apgcode import period_in

SOURCES = (
    *["gosper glider gun"] * 3,
    "simkin glider gun",
    "bi-gun",
    "new gun 1",
    "period-22 glider gun",
    "period-44 mwss gun",
    "space rake",
    "backrake 1",
    "blinker puffer 1",
    "puffer 1",
    "pufferfish",
    "block-laying switch engine",
    "glider-producing switch engine",
)
SHIPS = ("glider", "glider", "lwss", "hwss", "copperhead", "loafer")
OBJECTS = ("block", "eater 1", "beehive", "blinker", "pulsar", "pentadecathlon", "figure eight")
GRIDS = ("P{0},{1}", "T{0},{1}", "T{0}+2,{1}", "K{0}*,{1}", "C{0},{1}", "S{0}", "T0,{1}", "P{0},0")
MANY_STATES = ("/2/3", "345/2/4", "12/34/3", "23/3/3", "2/2/5", "R1,C0,M0,S2..3,B3..3,NM", "R2,C0,M1,S6..9,B7..8,NM")
# Every period of common ash divides this.
ASH_PERIOD = 120
LONG_RUN = 2**24
LONG_RUN_WITHOUT_HASHLIFE = 4000


def _turned(name, random):
    pattern = lifelab.load(name).advance(int(random.integers(4)))
    return pattern.with_cells(pattern.alive.oriented(ORIENTATIONS[random.integers(8)]).moved_to(0, 0))


def _velocity(pattern):
    verdict = lifelab.classify(pattern)
    return np.array(verdict.displacement) / verdict.period


def source_with_strays(seed):
    """Half of the strays are aimed at the source or at something that it will have made; the rest lie anywhere."""
    random = np.random.default_rng(seed)
    source = _turned(SOURCES[random.integers(len(SOURCES))], random)
    board = source
    for _ in range(random.integers(1, 4)):
        kind = random.choice(["ship", "object", "source"], p=[0.5, 0.4, 0.1])
        names = {"ship": SHIPS, "object": OBJECTS, "source": SOURCES}[kind]
        stray = _turned(names[random.integers(len(names))], random)
        distance = int(random.choice([60, 200, 1000, 6000, 10**6], p=[0.3, 0.3, 0.2, 0.1, 0.1]))
        place = random.integers(-distance, distance, 2)
        if random.random() < 0.5:
            time = int(random.integers(2 * distance, 4 * distance))
            cells = source.advance(min(time, 2000)).cells
            place = cells[random.integers(len(cells))] * time // min(time, 2000) + random.integers(-8, 9, 2)
            if kind == "ship":
                place = place - (_velocity(stray) * time).astype(int)
        board |= stray.shift(*place.tolist())
    return board


def on_a_bounded_grid(seed):
    random = np.random.default_rng(seed)
    grid = GRIDS[random.integers(len(GRIDS))].format(*random.integers(44, 80, 2))
    board = lifelab.Pattern()
    for names in (("gosper glider gun", *SHIPS), SHIPS + OBJECTS):
        thing = _turned(names[random.integers(len(names))], random)
        room = 42 - np.array(thing.bounds[2:])
        board |= thing.shift(*(random.integers(0, room) - 21).tolist())
    return board.with_rule(f"B3/S23:{grid}")


def of_many_states(seed):
    """A few scribbles, near or far apart, on the plane or between edges."""
    random = np.random.default_rng(seed)
    rule = MANY_STATES[random.integers(len(MANY_STATES))]
    grid = random.choice(["", "", ":P30,26", ":T30,26"])
    spread = 8 if grid else int(random.choice([10, 40, 400]))
    corners = random.integers(-spread, spread, (random.integers(1, 4), 2))
    cells = np.concatenate([np.argwhere(random.random((4, 4)) < 0.5) + corner for corner in corners])
    return lifelab.Pattern(cells).with_rule(rule + grid)


def fault_in(verdict, board):
    """What a long run shows to be wrong with a verdict, or None."""
    if not verdict.proved:
        says_so = verdict.kind == "undecided" or "generation" in verdict.summary
        return None if says_so else "it does not say that it is only observed"
    if verdict.kind == "empty":
        return "it has cells" if board.population else None
    if verdict.kind == "dies":
        is_right = board.advance(verdict.lifespan - 1).bounds and not board.advance(verdict.lifespan).bounds
        return None if is_right else "it does not die then"
    if verdict.emits:
        return _fault_in_source(verdict, board)
    if verdict.kind == "growing":
        return _fault_in_gain(board, verdict.finding.span, LONG_RUN // 64)
    if verdict.kind == "settles":
        return _fault_in_settling(verdict, board)
    is_back = board.advance(verdict.period) == _moved(board, *verdict.displacement)
    return None if is_back else "it does not come back"


def _moved(board, dx, dy):
    grid = board.rule.grid
    if not (grid.shift_x and (dx or dy)):
        return board.shift(dx, dy)
    limits = grid.limits(board.bounds)
    x, y = (board.cells + np.array([dx - limits.x, dy - limits.y])).T
    x = (x + grid.shift_x * (y // grid.height)) % grid.width
    return lifelab.Pattern(np.column_stack([x + limits.x, y % grid.height + limits.y])).with_rule(board.rule)


@cache
def _population_range(apgcode):
    pattern = lifelab.load(apgcode)
    populations = [pattern.advance(phase).population for phase in range(period_in(apgcode))]
    return min(populations), max(populations)


def _lap(verdict, *more):
    return math.lcm(ASH_PERIOD, *(part.period for part in verdict.parts if part.period), *more)


def _fault_in_gain(board, lap, start):
    laps = 1 + LONG_RUN // lap
    first, second, last = (board.advance(start + count * lap, "hashlife").population for count in (0, 1, laps))
    return None if last - first == laps * (second - first) > 0 else "it does not go on growing so"


def _fault_in_source(verdict, board):
    lap = _lap(verdict, verdict.finding.period, *map(period_in, verdict.emits))
    steady = board.advance(verdict.steady_from)
    gain = (steady.advance(lap).population - steady.population) * verdict.period / lap
    fewest, most = sum(count * np.array(_population_range(code)) for code, count in verdict.emits.items())
    if not fewest <= gain <= most:
        return "it emits something else"
    return _fault_in_gain(steady, lap, 0)


def _fault_in_settling(verdict, board):
    settled = board.advance(verdict.lifespan)
    if settled.population != verdict.final_population:
        return "it has other cells then"
    if verdict.outcome:
        whole = verdict.outcome
        if settled.advance(whole.period) != _moved(settled, *whole.displacement):
            return "it does not repeat from then on"
        earlier = board.advance(verdict.lifespan - 1)
        return "it settles sooner" if earlier.advance(whole.period) == _moved(earlier, *whole.displacement) else None
    lap = _lap(verdict, *map(period_in, verdict.census or ()))
    has_hashlife = not board.rule.grid.is_bounded and (board.rule.is_life_like or board.rule.lookup)
    laps = 1 + (LONG_RUN if has_hashlife else LONG_RUN_WITHOUT_HASHLIFE) // lap
    return None if settled.advance(laps * lap).population == settled.population else "something happens later"
