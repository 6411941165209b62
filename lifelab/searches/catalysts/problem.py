"""What a search for catalysts is asked, and what is worked out from that before any shard."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.reactions.rewinding import contents_of
from lifelab.core import Board, Grid, Ints, Pattern, Progress, QuadTree, Rule
from lifelab.searches.catalysts.checks import keys_of
from lifelab.searches.catalysts.options import COMES_BACK
from lifelab.searches.catalysts.shapes import CatalystShape
from lifelab.searches.catalysts.tables import CatalystTrials, barred_corners, tables_for
from lifelab.searches.catalysts.window import CatalystWindow
from lifelab.searches.soups.soup_runner import ShapeCache


@dataclass(frozen=True)
class CatalystProblem:
    """All that a worker needs. It has a board rather than a pattern, since patterns are equal whatever their marks."""

    board: Board
    rule: Rule
    # The live cells that catalysts keep clear of.
    surroundings: QuadTree | None
    shapes: tuple[CatalystShape, ...]
    last_contact: int
    want: str

    @property
    def pattern(self) -> Pattern:
        return Pattern(self.board, self.rule)


class Fixture(NamedTuple):
    """An object that is meant to stay where it is: its census, and the keys of its cells in each phase."""

    census: Counter[str]
    phases: list[list[int]]


class Setup:
    """What the threads of one process share while they work on a problem."""

    def __init__(self, problem: CatalystProblem, progress: Progress) -> None:
        self.problem = problem
        self.window = window = CatalystWindow(problem.pattern, problem.surroundings, problem.last_contact, progress)
        self.plane_rule = problem.rule.on(Grid())
        self.shape_cache = ShapeCache(self.plane_rule)
        contents, (left, top) = contents_of(Pattern(window.alive, self.plane_rule), Budget(progress=progress))
        corner = left - window.area.x, top - window.area.y
        # The objects that are there already, such as the rest of a conduit.
        self.scaffold = [
            Fixture(Counter([apgcode]), [keys_of(phase + corner) for phase in cycle.phases])
            for apgcode, cycle in contents.objects
        ]
        comeback: Ints | None = None
        if problem.want == COMES_BACK:
            signals = [signal.cells() for signal in contents.signals if not signal.is_ship]
            active = np.concatenate([contents.active, *signals])
            comeback = active if len(active) else window.start_cells
        masks = [shape.mask for shape in problem.shapes]
        self.tables = tables_for(masks, window, problem.last_contact, comeback)
        self._barred = barred_corners(masks, window)

    def new_trials(self) -> CatalystTrials:
        return CatalystTrials(self.tables, self.window.start, self._barred)


# A setup lasts as long as a plan or a worker's thread holds it.
_setups: WeakValueDictionary[CatalystProblem, Setup] = WeakValueDictionary()


def setup_for(problem: CatalystProblem, progress: Progress) -> Setup:
    """Raises PatternError if the reaction does not fit the window."""
    setup = _setups.get(problem)
    if setup is None:
        setup = _setups[problem] = Setup(problem, progress)
    return setup
