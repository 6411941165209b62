"""What a search for catalysts is asked, and what is worked out from that before any shard."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.reactions.rewinding import contents_of
from lifelab.core import Board, Grid, Ints, Pattern, Progress, QuadTree, Rule
from lifelab.engines.kernels.catalysts.layout import Goal, Limits, Tables
from lifelab.searches.catalysts.options import (
    ANYTHING,
    COMES_BACK,
    HOLD_GENERATIONS,
    NOTHING,
    RECOVERY_GENERATIONS,
    SIGNAL,
)
from lifelab.searches.catalysts.results.checks import keys_of
from lifelab.searches.catalysts.results.effects import Parts, output_forms
from lifelab.searches.catalysts.shapes import CatalystShape
from lifelab.searches.catalysts.stages import Method, Stage
from lifelab.searches.catalysts.trials.boards import board_of, border, stepping_for
from lifelab.searches.catalysts.trials.goal import goal_of, probes_of
from lifelab.searches.catalysts.trials.learning import URGENT_GENERATIONS, habits_of
from lifelab.searches.catalysts.trials.room import room_for
from lifelab.searches.catalysts.trials.stock import stock_of
from lifelab.searches.catalysts.window import CatalystWindow
from lifelab.searches.soups.shapes import ShapeCache

# A reaction is followed for this long after the last contact: enough for a glider to cross the window.
_GENERATIONS_AFTER_CONTACT = 300
# A ship that leaves the window is wrecked at its edge, within this many cells.
_WRECK_CELLS = 4
# A smaller still life has no cell that a weld could replace.
_LEAST_CELLS_TO_WELD = 6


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


class CatalystSetup:
    """What the threads of one process share while they work on a problem. Refuses a reaction past the window."""

    def __init__(self, problem: CatalystProblem, progress: Progress) -> None:
        self.problem = problem
        self.window = window = CatalystWindow(problem.pattern, problem.surroundings, problem.last_contact, progress)
        self.plane_rule = problem.rule.on(Grid())
        self.shape_cache = ShapeCache(self.plane_rule)
        contents, (left, top) = contents_of(Pattern(window.alive, self.plane_rule), Budget(progress=progress))
        self.parts = Parts.of(contents, left - window.area.x, top - window.area.y)
        # The objects that are there already, such as the rest of a conduit.
        self.scaffold = [
            Fixture(Counter([apgcode]), [keys_of(phase) for phase in cycle.phases])
            for apgcode, cycle in self.parts.objects
        ]
        # The probes for each orientation of what must come back.
        self.comebacks: list[Ints] = []
        if problem.want == COMES_BACK and not window.goal:
            active = [signal.cells() for signal in self.parts.signals if not signal.is_ship]
            self.comebacks = probes_of(np.concatenate(active or [window.start_cells]), self.plane_rule)
        self.start = board_of(window.start)
        self._tables: dict[tuple[Method, float], Tables] = {}

    @property
    def least_welded_size(self) -> int | None:
        """The fewest catalysts that may need a weld; None if no weld is tried."""
        can_be_welded = any(len(shape.cells) >= _LEAST_CELLS_TO_WELD for shape in self.problem.shapes)
        # Many plain sets deal with an active object somehow, so a weld is worth its time only for something wanted.
        has_active_input = not all(signal.is_ship for signal in self.parts.signals)
        is_aimless = has_active_input and self.problem.want == ANYTHING and not self.window.goal
        if is_aimless or not can_be_welded or not self.window.terrain.is_open_plane:
            return None
        return 1 if self._may_alter_scaffold else 2

    @property
    def _may_alter_scaffold(self) -> bool:
        """A catalyst is welded to the pattern's own still lifes only for the sake of a signal."""
        return bool(len(self.parts.still_cells)) and (self.problem.want == SIGNAL or bool(self.window.goal))

    def tables_for(self, stage: Stage, progress: Progress) -> Tables:
        key = stage.method, stage.share
        if key not in self._tables:
            self._tables[key] = self._new_tables(stage, progress)
        return self._tables[key]

    def _new_tables(self, stage: Stage, progress: Progress) -> Tables:
        window = self.window
        last_contact = self.problem.last_contact
        masks = [shape.mask for shape in self.problem.shapes]
        is_pruned = stage.method is not Method.EVERY_SET
        habits = habits_of(masks, self.plane_rule, stage.share, progress) if is_pruned else []
        barred = window.barred
        if stage.method is Method.WELDS and self._may_alter_scaffold:
            barred = window.barred_but_for(self.parts.still_cells)
        limits = Limits(
            first_contact=last_contact,
            last_contact=last_contact,
            recovery=RECOVERY_GENERATIONS,
            hold=HOLD_GENERATIONS,
            must_last=is_pruned,
            waits_for_recovery=stage.method is Method.PRUNED,
            late_help=0,
            drops_idle=is_pruned,
            urgency=URGENT_GENERATIONS if is_pruned else 0,
            horizon=last_contact + _GENERATIONS_AFTER_CONTACT,
            allows_clashes=stage.method is Method.WELDS,
        )
        stepping = stepping_for(window.terrain.rule, window.closed, window.deadly, window.joins)
        stock = stock_of(masks, self.plane_rule, habits)
        return Tables(stepping, stock, room_for(masks, barred), limits, self._goal(stage.method))

    def _goal(self, method: Method) -> Goal:
        window = self.window
        want = self.problem.want
        cells = window.mask_of(window.goal_cells)
        if not window.terrain.is_open_plane:
            return goal_of(cells, self.comebacks)
        outputs = [probes for form in output_forms(self.plane_rule) for probes in probes_of(form, self.plane_rule)]
        ignored = border(_WRECK_CELLS) | window.mask_of(self.parts.oscillating_cells)
        goal = goal_of(cells, self.comebacks, outputs, window.mask_of(self.parts.still_cells), ignored)
        is_clean_wanted = want == SIGNAL or (want == NOTHING and method is Method.PRUNED)
        return goal._replace(needs_clean=is_clean_wanted or method is Method.WELDS)
