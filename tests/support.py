"""What many tests share: strategies, and a plain statement of the rules to hold the engines to."""

import base64
import csv
import json
import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from typer.testing import CliRunner

import lifelab
from lifelab.cli.app import build_app
from lifelab.core import Board, QuadTree, Rule, parse_rule
from lifelab.core.cells.marks import HISTORY
from lifelab.core.rules.hensel import arrangements
from lifelab.formats.writer import write_text

places = st.tuples(*[st.sampled_from([0, -7, 21, -1000, 2**31, -(10**15), 10**30])] * 2)


def cells_of(value):
    """The cells of a tree or pattern as a set of pairs."""
    return {tuple(cell) for cell in getattr(value, "alive", value).cells().tolist()}


@st.composite
def cell_sets(draw, reach=50, side=14):
    """A few small soups scattered round the origin."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    cells = set()
    for _ in range(draw(st.sampled_from([1, 2, 3, 1, 2, 0]))):
        soup = rng.random(rng.integers(1, side, 2, endpoint=True)) < rng.uniform(0.2, 0.7)
        cells |= {tuple(cell) for cell in (np.argwhere(soup) + rng.integers(-reach, reach, 2)).tolist()}
    return cells


@st.composite
def notations(draw, b0=False):
    """A rule string of any family, without a grid."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    family = draw(st.sampled_from(["life", "", "hensel", "V", "H", "map"]))
    if family == "life" and not b0:
        return "B3/S23"
    if family == "map":
        bits = rng.random(rng.choice([512, 128, 32])) < 0.3
        bits[0] = b0
        return "MAP" + base64.b64encode(np.packbits(bits).tobytes()).decode()

    def terms(lowest):
        counts = [n for n in range(lowest, {"V": 4, "H": 6}.get(family, 8) + 1) if rng.random() < 0.4]
        if family != "hensel":
            return "".join(map(str, counts))
        return "".join(f"{n}{''.join(c for c in arrangements(n) if rng.random() < 0.5)}" for n in counts)

    return f"B{'0' if b0 else ''}{terms(1)}/S{terms(0)}{family if family in 'VH' else ''}"


def naive_step(cells, rule: Rule, generation=0):
    """One generation, cell by cell."""
    grid, table = rule.grid, rule.step_table(generation)
    (left, top), w, h = grid.corner, grid.width, grid.height
    around = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]

    def alive(x, y):
        u, v = x - left, y - top
        i = (u >= w) - (u < 0) if w else 0
        j = (v >= h) - (v < 0) if h else 0
        if i or j:
            kind = grid.surface.value
            if kind == "P":
                return False
            if kind == "S":
                edges = {(0, -1): (0, u), (-1, 0): (v, 0), (0, 1): (w - 1, u), (1, 0): (v, w - 1)}
                u, v = edges.get((i, j), (u - i, v - j))
            else:
                u = w - 1 - grid.shift_x - u if grid.flip_x and j else u + grid.shift_x * j
                v = h - 1 - grid.shift_y - v if grid.flip_y and i else v + grid.shift_y * i
        return ((u % w if w else u) + left, (v % h if h else v) + top) in cells

    if grid.is_finite and w * h < 5000:
        candidates = {(left + u, top + v) for u in range(w) for v in range(h)}
    else:
        candidates = {(x + dx, y + dy) for x, y in cells for dx, dy in around}
        candidates = {((x - left) % w + left if w else x, (y - top) % h + top if h else y) for x, y in candidates}
    return {
        (x, y)
        for x, y in candidates
        if table[sum(alive(x + dx, y + dy) << (8 - place) for place, (dx, dy) in enumerate(around))]
    }


def naive_run(cells, rule, generations, start=0):
    for generation in range(start, start + generations):
        cells = naive_step(cells, rule, generation)
    return cells


def soup(width, height=None, seed=1, density=0.35, rule="B3/S23"):
    """Centred on the origin, as a bounded grid is."""
    height = height or width
    cells = np.random.default_rng(seed).random((height, width)) < density
    return lifelab.Pattern(QuadTree.from_array(cells, -(width // 2), -(height // 2)), parse_rule(rule))


def marked_soup(side, seed, rule="B3/S23"):
    """A centred square of all seven states."""
    states = np.random.default_rng(seed).choice(7, (side, side), p=[0.4, 0.2, 0.1, 0.08, 0.1, 0.11, 0.01])
    planes = (QuadTree.from_array(states >> bit & 1, -(side // 2), -(side // 2)) for bit in range(3))
    return lifelab.Pattern(Board(tuple(planes), HISTORY), rule)


def soup_of_states(rule, seed, size=40, density=0.4):
    """Random states, which lie across the corners of the grid if it has any."""
    rng, grid = np.random.default_rng(seed), rule.grid
    states = rng.integers(1, len(rule.states.names) + 1, (size, size))
    states = np.where(rng.random((size, size)) < 0.7, 1, states) * (rng.random((size, size)) < density)
    if grid.is_bounded:
        states = states[: grid.height or size, : grid.width or size]
        margins = [(0, max(side - size, 0)) for side in (grid.height, grid.width)]
        states = np.roll(np.pad(states, margins), -int(rng.integers(size)), axis=(0, 1))
    x, y = grid.corner if grid.is_bounded else rng.integers(-99, 99, 2).tolist()
    planes = (QuadTree.from_array(states >> bit & 1, x, y) for bit in range(rule.states.plane_count))
    return lifelab.Pattern(Board(tuple(planes), rule.states), rule)


def states_of(value):
    """The state of each cell of a board or pattern that is not 0."""
    layers = getattr(value, "board", value).layers
    return {cell: state for state, layer in enumerate(layers, 1) for cell in cells_of(layer)}


def table(name):
    """The rows of a table in tests/data."""
    with (Path(__file__).parent / "data" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def census(text):
    return {apgcode: int(count) for apgcode, count in (item.split(":") for item in text.split())}


def python(script, *arguments, **options):
    """Run a script in a process of its own."""
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, **options)


GOLLY_RULES = os.environ.get("GOLLY_RULES", "/usr/share/golly/Rules/")
needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly's bgolly is not installed")


GOLLY_PATTERNS = Path(os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"))


def golly_path(name):
    """A file or folder of Golly's collection. A test that needs one is skipped where that is not installed."""
    return next(GOLLY_PATTERNS.rglob(name), None) or pytest.skip("Golly's patterns are not installed")


def golly_pattern(name):
    return lifelab.load(golly_path(name), pick=1)


def golly(source, generations, out, algorithm="QuickLife"):
    """What Golly makes of a file, read back from the macrocell or RLE that it writes."""
    steps = ["-m", str(generations), "-i", str(generations or 1)]
    command = ["bgolly", "-a", algorithm, "-s", GOLLY_RULES, "-q", "-q", *steps, "-o", out, source]
    subprocess.run(command, check=True, capture_output=True)
    return lifelab.load(out)


MAIN = "from lifelab.__main__ import main; main()"


def run(*arguments, stdin=None):
    """A command, in this process."""
    return CliRunner().invoke(build_app(), list(map(str, arguments)), input=stdin, catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def reread(pattern, extension):
    with warnings.catch_warnings(action="ignore"):
        return lifelab.parse(write_text(pattern, extension))


# The conduit R64 with its input marked alive, its output marked dead, and some envelope.
MARKED_CONDUIT = (
    "x = 23, y = 20, rule = LifeHistory\n"
    "10.2A$10.2A5.2A$17.2A3$15.2A$15.2A$21.2A$21.2A4$.CB$.CBC3B$.3C4B$3.C4B4$14.3D$14.D$13.2D!"
)

# A rule table in which every cell takes the state of its western neighbour, and two cells under it.
DRIFT = """@RULE Drift
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
var a={0,1,2}
var b={a}
var c={a}
var d={a}
var e={a}
a,b,c,d,e,e
@COLORS
1 255 0 0
2 0 255 0
"""
DRIFTERS = "x = 3, y = 1, rule = Drift\nA.B!\n"


def loaded(engine, pattern):
    engine.load(pattern.board, pattern.rule, pattern.generation)
    return engine
