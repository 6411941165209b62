"""Proving a board periodic piece by piece, when as a whole it would take too long to come back.

Pieces that stay in place are told apart by the cells that a run touches, and moving ones by the gaps between them.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.counted_engine import CountedEngine
from lifelab.analysis.objects.apgcodes import apgcode_of, prefix_of
from lifelab.analysis.objects.board_objects import census_of, find_objects
from lifelab.analysis.objects.clusters import REACH, Gaps, gap_labels, members
from lifelab.analysis.objects.contact import Trajectory
from lifelab.analysis.objects.cycle import Cycle, box_moving_along, box_of
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.regions import regions_of, touched_by
from lifelab.analysis.objects.shape import shape_of
from lifelab.analysis.objects.trace import USUAL_GROWTH_CELLS, Trace
from lifelab.analysis.recurrence import BoardComparer, find_cycle, translation
from lifelab.core import Board, Cell, Grid, Ints, Pattern, QuadTree, Rect, Rule
from lifelab.engines.protocol import EngineOptions

# A piece whose box is this small is first traced for so long; the engine takes the others.
_MAX_TRACED_AREA = 1 << 14
_TRACED_GENERATIONS = 200
# The engine's board is looked at only this often.
_COMPARE_STEP_GENERATIONS = 4
# A piece that stays in place may take this many times as long to come back as the run that told the pieces apart.
_MAX_PERIOD_PER_RUN = 48
# A piece is given up once it has grown to so many times its cells, and so many more.
_MAX_GROWTH_FACTOR = 4
_MAX_GROWTH_CELLS = 400
# A box that reaches this far to each side covers any tube.
_ROUND_A_TUBE_CELLS = 1 << 40
_WORK_TO_NAME = 500
_WORK_PER_CELL_NAMED = 1


@dataclass(frozen=True, eq=False)
class PeriodicPiece:
    """Cells that repeat when left alone. `box` holds all its phases, as seen by one who moves along with it."""

    cells: Ints
    period: int
    move: Cell
    box: Rect
    # Its phases, if it was small enough to be traced.
    cycle: Cycle | None

    @property
    def velocity(self) -> tuple[float, float]:
        return self.move[0] / self.period, self.move[1] / self.period

    @property
    def trajectory(self) -> Trajectory:
        return Trajectory.of(self.box, self.velocity)


class PieceFinder:
    def __init__(self, rule: Rule, options: EngineOptions, budget: Budget) -> None:
        self._rule = rule
        self._options = options
        self._budget = budget
        self._engine = CountedEngine(Pattern(rule=rule), budget, options)

    def in_place(self, board: QuadTree, generations: int) -> list[PeriodicPiece] | None:
        """The pieces of a board that all stay where they are. A run of so many generations tells them apart."""
        cells = board.cells()
        touched = touched_by(Pattern(board, self._rule), generations, self._budget, self._options)
        self._budget.spend(touched.population)
        regions = regions_of(cells, touched)
        if len(regions) < 2:
            return None
        pieces = self._pieces(regions, _MAX_PERIOD_PER_RUN * generations, must_stay=True)
        if not pieces:
            return None
        if slow := [piece for piece in pieces if piece.period > generations]:
            # These have yet to show all that they touch.
            alone = Pattern(QuadTree.from_cells(np.concatenate([piece.cells for piece in slow])), self._rule)
            more = touched_by(alone, max(piece.period for piece in slow), self._budget, self._options)
            regions = regions_of(cells, touched | more)
        return pieces if len(regions) == len(pieces) else None

    def apart(self, board: QuadTree, max_period: int) -> list[PeriodicPiece] | None:
        """Two or more pieces that repeat, of which no two of one velocity ever touch."""
        cells = board.cells()
        grid = self._rule.grid
        # On a tube, only the distance along it parts things.
        places = np.where([grid.width, grid.height], 0, cells)
        counts_tried = set()
        for gap in Gaps.BETWEEN_PIECES:
            groups = members(gap_labels(places, gap), cells)
            if len(groups) > 1 and len(groups) not in counts_tried:
                counts_tried.add(len(groups))
                pieces = self._pieces(groups, max_period, must_stay=False)
                if pieces and not _any_touch(pieces):
                    return pieces
        return None

    def _pieces(self, groups: list[Ints], max_period: int, must_stay: bool) -> list[PeriodicPiece] | None:
        """A piece for each group of cells; None unless they all repeat."""
        pieces = []
        # The small ones come first, since they are the quickest to fail.
        for cells in sorted(groups, key=len):
            self._budget.check()
            piece = self._piece(cells, max_period, must_stay)
            if not piece or (must_stay and any(piece.move)):
                return None
            pieces.append(piece)
        return pieces

    def _piece(self, cells: Ints, max_period: int, must_stay: bool) -> PeriodicPiece | None:
        box = box_of(cells)
        if not self._rule.grid.is_bounded and box.area <= _MAX_TRACED_AREA and (shape := shape_of(cells)):
            trace = Trace(shape, self._rule)
            trace.extend(min(max_period, _TRACED_GENERATIONS), USUAL_GROWTH_CELLS, self._budget)
            if trace.is_periodic:
                return _piece_of_cycle(cells, trace.cycle.moved(box.x, box.y))
            if trace.has_ended:
                return None
        return self._run_alone(cells, box, max_period, must_stay)

    def _run_alone(self, cells: Ints, box: Rect, max_period: int, must_stay: bool) -> PeriodicPiece | None:
        engine = self._engine
        grid = self._rule.grid
        tree = QuadTree.from_cells(cells)
        comparer = BoardComparer(tree)
        max_population = _MAX_GROWTH_FACTOR * len(cells) + _MAX_GROWTH_CELLS

        def spans() -> Iterator[int]:
            while engine.generation < max_period and 0 < engine.population < max_population:
                yield engine.generation + _COMPARE_STEP_GENERATIONS

        def move_after(span: int) -> Cell | None:
            if span < engine.generation:
                engine.load(Board.of(tree), 0)
            self._engine.advance(span - engine.generation)
            if must_stay:
                return (0, 0) if comparer.is_in(engine) else None
            # The population and the size are quick to compare, and spare most generations a snapshot.
            if engine.population != len(cells):
                return None
            if not grid.is_bounded and (now := engine.bounds) and (now.width, now.height) != (box.width, box.height):
                return None
            return translation(tree, engine.snapshot().alive, grid)

        engine.load(Board.of(tree), 0)
        found = find_cycle(move_after, spans(), self._rule)
        if not found:
            return None
        reach = box if must_stay else self._reach(tree, found.period, found.move)
        return PeriodicPiece(cells, found.period, found.move, reach, cycle=None)

    def _reach(self, tree: QuadTree, period: int, move: Cell) -> Rect:
        """A box that holds all the phases, as seen by one who moves along with them."""
        self._engine.load(Board.of(tree), 0)
        boxes = []
        for time in range(0, period, _COMPARE_STEP_GENERATIONS):
            boxes.append((time, self._engine.bounds))
            self._engine.advance(_COMPARE_STEP_GENERATIONS)
        # Between two looks it can spread by a cell in each generation.
        box = (box_moving_along(boxes, move, period) or Rect(0, 0, 1, 1)).grown(_COMPARE_STEP_GENERATIONS)
        if self._rule.grid.width:
            box = box._replace(x=-_ROUND_A_TUBE_CELLS, width=2 * _ROUND_A_TUBE_CELLS)
        if self._rule.grid.height:
            box = box._replace(y=-_ROUND_A_TUBE_CELLS, height=2 * _ROUND_A_TUBE_CELLS)
        return box

    def cells_at(self, pieces: list[PeriodicPiece], generation: int) -> Ints:
        """The cells of the pieces, each left alone, that many generations on or back."""
        return np.concatenate([self._piece_at(piece, generation) for piece in pieces])

    def _piece_at(self, piece: PeriodicPiece, generation: int) -> Ints:
        if piece.cycle:
            return piece.cycle.at(generation)
        periods, phase = divmod(generation, piece.period)
        self._engine.load(Board.of(QuadTree.from_cells(piece.cells)), 0)
        self._engine.advance(phase)
        later = Pattern(self._engine.snapshot(), self._rule)
        return later.shift(periods * piece.move[0], periods * piece.move[1]).cells

    def census(self, pieces: list[PeriodicPiece], budget: Budget) -> Counter[str]:
        """A piece that is too large to take apart, or for which there is no budget, counts as one oversized object."""
        census: Counter[str] = Counter()
        for piece in pieces:
            own = None if budget.is_spent() else self._census_of(piece, budget)
            if own is None:
                own = {f"ov_{prefix_of(piece.period, piece.move, len(piece.cells))}": 1}
            census.update(own)
        return census

    def _census_of(self, piece: PeriodicPiece, budget: Budget) -> dict[str, int] | None:
        if piece.cycle:
            budget.spend(_WORK_TO_NAME + _WORK_PER_CELL_NAMED * len(piece.cells) * piece.period)
            plane = self._rule.on(Grid())
            return Counter(apgcode_of(cycle, plane) for cycle in split(piece.cycle, plane))
        if self._rule.grid.is_bounded:
            objects = find_objects(Pattern(QuadTree.from_cells(piece.cells), self._rule), budget=budget)
            if all(each.apgcode for each in objects):
                return census_of(objects)
        return None


def _piece_of_cycle(cells: Ints, cycle: Cycle) -> PeriodicPiece:
    box = box_of(cycle.envelope)
    if any(cycle.displacement):
        # An envelope rounds its drift down, which is up to a cell behind the steady motion.
        box = box.grown(1)
    return PeriodicPiece(cells, cycle.period, cycle.displacement, box, cycle)


def _any_touch(pieces: list[PeriodicPiece]) -> bool:
    """Whether the boxes of two pieces of one velocity come within reach."""
    starts = np.array([(piece.box.x, piece.box.y) for piece in pieces])
    ends = np.array([(piece.box.right, piece.box.bottom) for piece in pieces])
    velocities = np.array([piece.velocity for piece in pieces])
    for index in range(len(pieces)):
        later = slice(index + 1, None)
        is_near = (starts[later] < ends[index] + REACH) & (ends[later] > starts[index] - REACH)
        if (is_near & (velocities[later] == velocities[index])).all(axis=1).any():
            return True
    return False
