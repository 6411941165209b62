"""What a search for hasslers is asked, and what is worked out from that before any shard."""

from dataclasses import dataclass
from typing import NamedTuple

from lifelab.core import Board, Pattern, PatternError, Progress, QuadTree, Rect, Rule, Symmetry
from lifelab.engines.kernels.catalysts.layout import HEIGHT, WIDTH, Tables
from lifelab.searches.catalysts.shapes import CatalystShape
from lifelab.searches.catalysts.trials.boards import board_of
from lifelab.searches.constraints.drawing import Drawing, envelope_of, runs_into_its_envelope
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.hasslers.options import MAX_START_SIDE
from lifelab.searches.hasslers.tables import EDGE_CELLS, HasslerTables, Pruning, periodic_goal


class Stage(NamedTuple):
    set_size: int
    pruning: Pruning


_USUAL = Pruning(0.95)
_LENIENT = Pruning(0.95, is_lenient=True)
# The quick stages come first. Larger sets are far more, so their catalysts are allowed less.
_STAGES = (
    Stage(1, Pruning(None)),
    Stage(2, Pruning(1.0)),
    Stage(3, Pruning(0.97)),
    Stage(4, _USUAL),
    Stage(2, Pruning(None)),
    Stage(3, _LENIENT),
    Stage(5, _USUAL),
    Stage(4, _LENIENT),
    Stage(6, _USUAL),
    Stage(5, _LENIENT),
    Stage(6, _LENIENT),
)


def stages_for(max_size: int) -> list[Stage]:
    return [stage for stage in _STAGES if stage.set_size <= max_size]


@dataclass(frozen=True)
class HasslerProblem:
    """All that a worker needs. It has a board rather than a pattern, since patterns are equal whatever their marks."""

    board: Board
    rule: Rule
    # The live cells that catalysts keep clear of.
    surroundings: QuadTree | None
    shapes: tuple[CatalystShape, ...]
    symmetry: Symmetry
    first_contact: int
    last_contact: int


class HasslerSetup:
    """The window, whose middle is the symmetry's. The threads of one process share it."""

    def __init__(self, problem: HasslerProblem) -> None:
        pattern = Pattern(problem.board, problem.rule)
        if runs_into_its_envelope(pattern):
            pattern = pattern.without_envelope()
        moves, x, y = problem.symmetry
        self.area = Rect(x // 2 - WIDTH // 2, y // 2 - WIDTH // 2, WIDTH, HEIGHT)
        self.symmetry = Symmetry(moves, x - 2 * self.area.x, y - 2 * self.area.y)
        cells = pattern.alive.shifted(-self.area.x, -self.area.y)
        inside = Rect(0, 0, WIDTH, HEIGHT).grown(-EDGE_CELLS)
        if not cells.outside(inside):
            cells = QuadTree.from_cells(self.symmetry.images(map(tuple, cells.cells().tolist())))
        if cells.outside(inside):
            raise PatternError(f"with its copies, the pattern is past the limit of {MAX_START_SIDE} × {MAX_START_SIDE}")
        self.start_cells = cells.window(Rect(0, 0, WIDTH, HEIGHT)).astype(bool)
        self.start = board_of(self.start_cells)
        self.is_copied = cells.population > pattern.population
        patch = Patch.of(QuadTree.filled(self.area), pattern.rule.grid)
        drawing = Drawing.over(patch, pattern, problem.surroundings, envelope_of(pattern))
        self.barred = ~patch.where(drawing.free).tree.window(self.area).astype(bool)
        # Phrases that say where catalysts are tried.
        self.conditions = drawing.limits + drawing.conditions
        self._tables = HasslerTables(problem.shapes, problem.rule, problem.first_contact, problem.last_contact)
        self._room = self._tables.room(self.symmetry, self.barred)
        self._goal = periodic_goal(self.start_cells)

    def tables_for(self, stage: Stage, progress: Progress) -> Tables:
        return self._tables.tables(stage.pruning, self._room, self._goal, progress)
