"""Proving a board periodic piece by piece, when as a whole it would take too long to come back.

Pieces that stay in place are told apart by the cells that a run touches, and moving ones by the gaps between them.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.return_watch import ReturnWatch
from lifelab.analysis.objects.apgcodes import apgcode_of, prefix_of
from lifelab.analysis.objects.board_objects import census_of, find_objects
from lifelab.analysis.objects.clusters import REACH, cluster_labels, members
from lifelab.analysis.objects.contact import Trajectory
from lifelab.analysis.objects.cycle import Cycle, box_of
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.regions import regions_of, touched_by
from lifelab.analysis.objects.shape import shape_of
from lifelab.analysis.objects.trace import Trace
from lifelab.analysis.recurrence import translation
from lifelab.core import Cell, Grid, Ints, Pattern, QuadTree, Rect, Rule, divisors
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions

# A piece this small is first traced for so long; the engine takes the others.
_TRACED_AREA, _TRACED_GENERATIONS = 1 << 14, 200
_STRIDE, _PATIENCE = 4, 48
_GAPS = (6, 24, 96)
_ANYWHERE = -(1 << 40), 1 << 41


@dataclass(frozen=True, eq=False)
class Piece:
    """Cells that repeat when left alone. `box` holds all its phases, as seen by one who moves along with it."""

    cells: Ints
    period: int
    move: Cell
    box: Rect
    cycle: Cycle | None

    @property
    def velocity(self) -> tuple[float, float]:
        return self.move[0] / self.period, self.move[1] / self.period

    @property
    def trajectory(self) -> Trajectory:
        return Trajectory.of(self.box, self.velocity)


class PieceFinder:
    def __init__(self, rule: Rule, options: EngineOptions, budget: Budget) -> None:
        self._rule, self._options, self._budget = rule, options, budget
        self._engine = AutoEngine("tiles" if options.waits_for_kernels else "auto", options)

    def in_place(self, board: QuadTree, generations: int) -> list[Piece] | None:
        """The pieces of a board that all stay where they are. A run of so many generations tells them apart."""
        cells, touched = board.cells(), touched_by(Pattern(board, self._rule), generations, self._budget, self._options)
        regions = regions_of(cells, touched)
        pieces = self._pieces(regions, _PATIENCE * generations, True) if len(regions) > 1 else None
        if slow := [piece for piece in pieces or () if piece.period > generations]:
            # These have yet to show all that they touch.
            alone = Pattern(QuadTree.from_cells(np.concatenate([piece.cells for piece in slow])), self._rule)
            more = touched_by(alone, max(piece.period for piece in slow), self._budget, self._options)
            regions = regions_of(cells, touched | more)
        return pieces if pieces and len(regions) == len(pieces) else None

    def apart(self, board: QuadTree, longest: int) -> list[Piece] | None:
        """Two or more pieces that repeat, of which no two of one velocity ever touch."""
        cells, grid, counts = board.cells(), self._rule.grid, set()
        # Round a tube, only the distance along it parts things.
        places = cells * (not grid.width, not grid.height)
        for gap in _GAPS:
            groups = members(cluster_labels(places // gap, reach=1), cells)
            if len(groups) > 1 and len(groups) not in counts:
                counts.add(len(groups))
                pieces = self._pieces(groups, longest)
                if pieces and not _touch(pieces):
                    return pieces
        return None

    def _pieces(self, parts: list[Ints], longest: int, must_stay: bool = False) -> list[Piece] | None:
        pieces = []
        # The small ones come first, since they are the quickest to fail.
        for cells in sorted(parts, key=len):
            self._budget.check()
            if not (piece := self._piece(cells, longest, must_stay)) or (must_stay and any(piece.move)):
                return None
            pieces.append(piece)
        return pieces

    def _piece(self, cells: Ints, longest: int, must_stay: bool) -> Piece | None:
        box, grid = box_of(cells), self._rule.grid
        if not grid.is_bounded and box.area <= _TRACED_AREA and (shape := shape_of(cells)):
            trace = Trace(shape, self._rule)
            trace.extend(min(longest, _TRACED_GENERATIONS), 64, self._budget)
            if trace.repeat == 0:
                cycle = trace.cycle.moved(box.x, box.y)
                return Piece(
                    cells,
                    cycle.period,
                    cycle.displacement,
                    box_of(cycle.envelope).grown(any(cycle.displacement)),
                    cycle,
                )
            if trace.has_ended:
                return None
        return self._run_alone(cells, box, longest, must_stay)

    def _run_alone(self, cells: Ints, box: Rect, longest: int, must_stay: bool) -> Piece | None:
        engine, tree, grid = self._engine, QuadTree.from_cells(cells), self._rule.grid
        watch = ReturnWatch(tree, 0)

        def has_moved_on() -> bool:
            is_alike = engine.population == len(cells) and (grid.is_bounded or (engine.bounds or box)[2:] == box[2:])
            return bool(is_alike and translation(tree, engine.snapshot().alive, grid))

        engine.load(tree, self._rule, 0)
        while engine.generation < longest and 0 < engine.population < 4 * len(cells) + 400:
            self._advance(_STRIDE)
            if watch.has_returned(engine) if must_stay else has_moved_on():
                break
        else:
            return None
        lap = engine.generation
        engine.load(tree, self._rule, 0)
        for period in divisors(lap):
            self._advance(period - engine.generation)
            move = engine.population == len(cells) and translation(tree, engine.snapshot().alive, grid)
            if move and max(map(abs, move)) <= period:
                return Piece(cells, period, move, box if must_stay else self._reach(tree, period, move), None)
        return None

    def _advance(self, generations: int) -> None:
        self._engine.advance(generations, self._budget.is_spent)
        self._budget.check()

    def _reach(self, tree: QuadTree, period: int, move: Cell) -> Rect:
        boxes, grid = [], self._rule.grid
        self._engine.load(tree, self._rule, 0)
        for time in range(0, period, _STRIDE):
            boxes.append(
                (self._engine.bounds or Rect(0, 0, 1, 1)).shifted(
                    -(move[0] * time // period), -(move[1] * time // period)
                )
            )
            self._advance(_STRIDE)
        box = (Rect.around(boxes) or Rect(0, 0, 1, 1)).grown(_STRIDE)
        # It may be anywhere round a tube.
        x, width = _ANYWHERE if grid.width else box[::2]
        y, height = _ANYWHERE if grid.height else box[1::2]
        return Rect(x, y, width, height)

    def cells_at(self, pieces: list[Piece], generation: int) -> Ints:
        """The cells of the pieces, each left alone, that many generations on or back."""
        parts = []
        for piece in pieces:
            if piece.cycle:
                parts.append(piece.cycle.at(generation))
                continue
            laps, phase = divmod(generation, piece.period)
            self._engine.load(QuadTree.from_cells(piece.cells), self._rule, 0)
            self._advance(phase)
            later = Pattern(self._engine.snapshot(), self._rule)
            parts.append(later.shift(laps * piece.move[0], laps * piece.move[1]).cells)
        return np.concatenate(parts)

    def census(self, pieces: list[Piece], budget: Budget) -> Counter[str]:
        """A piece that is too large to take apart, or for which there is no time, counts as one oversized object."""
        census: Counter[str] = Counter()
        plane = self._rule.on(Grid())
        for piece in pieces:
            cycle = piece.cycle
            if not cycle and self._rule.grid.is_bounded and not budget.is_spent():
                objects = find_objects(Pattern(QuadTree.from_cells(piece.cells), self._rule), budget=budget)
                if all(each.apgcode for each in objects):
                    census.update(census_of(objects))
                    continue
            if cycle and not budget.is_spent():
                census.update(apgcode_of(part, plane) for part in split(cycle, plane))
            else:
                census[f"ov_{prefix_of(piece.period, piece.move, len(piece.cells))}"] += 1
        return census


def _touch(pieces: list[Piece]) -> bool:
    """Whether the boxes of two of one velocity come within reach."""
    boxes = np.array([(*piece.box[:2], piece.box.right, piece.box.bottom, *piece.velocity) for piece in pieces])
    for index, (left, top, right, bottom, vx, vy) in enumerate(boxes):
        others = boxes[index + 1 :]
        is_near = (others[:, :2] < (right + REACH, bottom + REACH)) & (others[:, 2:4] > (left - REACH, top - REACH))
        if (is_near.all(axis=1) & (others[:, 4:] == (vx, vy)).all(axis=1)).any():
            return True
    return False
