"""The built-in table of steps, which `scripts/find_steps.py` writes.

After a header of two lines, each line is a step: the apgcodes of its product and its start, its gliders round the start
as its apgcode spells it, and its core. That is how many of the gliders make the product, while the others clear up. It
is given only for one step of each template.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lifelab.core import Ints, Pattern, PatternError, QuadTree
from lifelab.engines.kernels.steps.layout import GLIDER_PERIOD
from lifelab.formats.codecs.apgcode import cells_of_body
from lifelab.searches.collisions.fleets import NAMED_HEADINGS, glider_cells
from lifelab.searches.syntheses.step import NOTHING, Step
from lifelab.storage.atomic import atomic_file
from lifelab.storage.folders import PATTERNS

TABLE = PATTERNS / "steps.tsv"
_VERSION = 1
_HEADER = f"version\t{_VERSION}\nproduct\tstart\tgliders\tcore"
_HEADING_NAMES = {heading: name for name, heading in NAMED_HEADINGS.items()}


class TableRow(NamedTuple):
    product: str
    start: str
    fleet: Ints
    core: int | None = None

    @property
    def start_cells(self) -> Ints:
        return cells_of(self.start)

    @property
    def step(self) -> Step:
        cells = np.concatenate([self.start_cells, glider_cells(self.fleet).reshape(-1, 2)])
        return Step(self.start, self.product, len(self.fleet), Pattern(QuadTree.from_cells(cells - cells.min(axis=0))))


class StepCost(NamedTuple):
    product: str
    start: str
    cost: int


def cells_of(apgcode: str) -> Ints:
    """The cells that an apgcode spells; none for NOTHING."""
    if apgcode == NOTHING:
        return np.zeros((0, 2), np.int64)
    return cells_of_body(apgcode.partition("_")[2])


def fleet_as_text(fleet: Ints) -> str:
    """Each glider as its heading, and the x and age that it has with its middle at y = 0: `SE3,-40 NW7,-38`."""
    words = []
    for heading_x, heading_y, x, y, age in fleet.tolist():
        periods = y * heading_y
        name = _HEADING_NAMES[heading_x, heading_y]
        words.append(f"{name}{x - heading_x * periods},{age + GLIDER_PERIOD * periods}")
    return " ".join(words)


def fleet_from_text(text: str) -> Ints:
    gliders = []
    for word in text.split():
        x, age = word[2:].split(",")
        gliders.append((*NAMED_HEADINGS[word[:2]], int(x), 0, int(age)))
    return np.array(gliders)


def _row_from(line: str) -> TableRow:
    product, start, gliders, core = line.split("\t")
    return TableRow(product, start, fleet_from_text(gliders), int(core) if core else None)


@cache
def _text_of(path: Path) -> str:
    """The lines of the steps, each of which comes after a newline and ends with one."""
    text = path.read_text("utf-8")
    if not text.startswith(f"{_HEADER}\n"):
        raise PatternError(f"{path.name} is not a table of steps of version {_VERSION}")
    return text.removeprefix(_HEADER)


def _lines_of(path: Path) -> list[str]:
    return _text_of(path).splitlines()[1:]


def read_table(path: Path = TABLE) -> list[TableRow]:
    return [_row_from(line) for line in _lines_of(path)]


def template_rows() -> list[TableRow]:
    """A built-in step for each template."""
    return [_row_from(line) for line in _lines_of(TABLE) if not line.endswith("\t")]


def write_table(rows: Iterable[TableRow], path: Path) -> None:
    lines = sorted(f"{row.product}\t{row.start}\t{fleet_as_text(row.fleet)}\t{row.core or ''}" for row in rows)
    with atomic_file(path) as file:
        file.write("\n".join([_HEADER, *lines, ""]).encode())
    _text_of.cache_clear()


def built_in_costs() -> list[StepCost]:
    """All the built-in steps, without their gliders."""
    rows = (line.split("\t") for line in _lines_of(TABLE))
    return [StepCost(product, start, gliders.count(",")) for product, start, gliders, _ in rows]


def recipe_costs(steps: Iterable[StepCost]) -> dict[str, int]:
    """The fewest gliders with which those steps make each object that they lead to from nothing."""
    steps_from = defaultdict(list)
    for step in steps:
        steps_from[step.start].append(step)
    costs: dict[str, int] = {}
    waiting = [(0, NOTHING)]
    while waiting:
        cost, apgcode = heapq.heappop(waiting)
        if apgcode not in costs:
            costs[apgcode] = cost
            for step in steps_from[apgcode]:
                heapq.heappush(waiting, (cost + step.cost, step.product))
    del costs[NOTHING]
    return costs


def built_in_steps_to(apgcode: str) -> list[Step]:
    """The few built-in steps that make an object. The start of each is `NOTHING`, or has built-in steps too."""
    text = _text_of(TABLE)
    beginning = f"\n{apgcode}\t"
    steps = []
    # The lines are sorted, so those of one product are together.
    position = text.find(beginning)
    while position >= 0 and text.startswith(beginning, position):
        end = text.index("\n", position + 1)
        steps.append(_row_from(text[position + 1 : end]).step)
        position = end
    return steps
