"""What would come of placing the ghost, or dropping the selection, here. `outcome_words` then names it."""

from dataclasses import dataclass
from typing import NamedTuple

from lifelab.core import Board, Cell, Grid, Pattern, Progress, QuadTree, Rect
from lifelab.core.cells.board import BOUNDARY
from lifelab.core.cells.marks import with_marks
from lifelab.editor import edits
from lifelab.editor.ghost import Ghost
from lifelab.editor.selection import FloatingSelection
from lifelab.engines.auto import AutoEngine
from lifelab.engines.stepping import AT_ONCE, advance, reached

# An outcome is right for this many more generations round the ghost, which naming it needs.
SPARE_GENERATIONS = 16
# Of a board with more cells, only the part that the ghost can affect is run.
_MAX_CELLS_RUN_WHOLE = 10_000
# That part follows the ghost in steps of this size, so that most moves need not run it undisturbed again.
_STEP_CELLS = 64


@dataclass(frozen=True, eq=False)
class Outcome:
    """What placing some cells leads to after so many generations."""

    ghost: Ghost
    generations: int
    # The board with them. It may lack what lies beyond their reach.
    together: Pattern
    # They alone, on an empty board.
    alone: Pattern
    # The cells of `together` that would not be there without them.
    changes: Board
    interacts: bool
    # Under a Life-like rule, how many fewer cells there are than if nothing had met; else, how many have changed.
    count: int


class _Undisturbed(NamedTuple):
    """The part of a board that is run, and what it becomes with nothing placed. `key` is all that they depend on."""

    key: object
    start: Pattern
    end: Board


class _Lifted(NamedTuple):
    """A board without the selection that is being dragged, that selection's cells, and the same as a ghost."""

    key: object
    rest: Pattern
    part: Board
    ghost: Ghost


class Previewer:
    """Works out outcomes, for one worker thread. It remembers the board's future while only the placed cells move."""

    def __init__(self) -> None:
        self._board_engine = AutoEngine(options=AT_ONCE)
        self._ghost_engine = AutoEngine(options=AT_ONCE)
        self._undisturbed: _Undisturbed | None = None
        self._lifted: _Lifted | None = None

    def outcome_of_move(
        self, board: Pattern, selection: FloatingSelection, move: Cell, generations: int, progress: Progress
    ) -> Outcome:
        key = board.board, board.rule, board.generation, selection, selection.area
        if not self._lifted or self._lifted.key != key:
            under, part = selection.split(board)
            self._lifted = _Lifted(key, board.with_cells(under), part, _ghost_of(part, board))
        _, rest, part, ghost = self._lifted
        if part.boundary:
            rest = rest.with_cells(rest.board | (part & part.boundary).shifted(*move))
        x, y = part.alive.bounds.centre if part.alive.bounds else (0, 0)
        return self.outcome(rest, ghost, (x + move[0], y + move[1]), "or", generations, progress)

    def outcome(
        self, board: Pattern, ghost: Ghost, cell: Cell, mode: str, generations: int, progress: Progress
    ) -> Outcome:
        """Compares three runs: of the board, of the ghost, and of the two together."""
        placed = ghost.at(cell)
        is_life_like = board.rule.is_life_like
        # Of all marks, only boundary cells change what the live cells do.
        own_walls = placed.boundary if is_life_like else QuadTree()
        area = _area_in_reach(board, placed, generations)
        walls = (board.board.boundary.inside(area) if area else board.board.boundary) | own_walls

        def run(engine: AutoEngine, start: Pattern) -> Pattern:
            engine.load(_with_walls(start.board, walls), start.rule, start.generation)
            advance(engine, generations, progress)
            return reached(start, engine)

        key = board, board.generation, area, walls, generations
        if not self._undisturbed or self._undisturbed.key != key:
            start = (board.plain if is_life_like else board.with_notes(())).inside(area)
            self._undisturbed = _Undisturbed(key, start, run(self._board_engine, start).board)
        _, start, without = self._undisturbed
        placed = Board.of(placed.alive) if is_life_like else placed.with_notes(())
        together = run(self._board_engine, edits.paste(placed, mode)(start))
        alone = run(self._ghost_engine, start.with_cells(edits.onto_grid(start, placed)))
        compare = _compare_live_cells if is_life_like else _compare_states
        return Outcome(ghost, generations, together, alone, *compare(together.board, alone.board, without))


def _ghost_of(part: Board, board: Pattern) -> Ghost:
    if board.rule.is_life_like:
        lifted = Pattern(part.alive, board.rule.plain.on(Grid()))
    else:
        lifted = Pattern(part, board.rule.on(Grid()))
    return Ghost.of(lifted, lifted.rule)


def _with_walls(cells: Board, walls: QuadTree) -> Board:
    return with_marks(cells).repainted(walls - cells.alive, BOUNDARY) if walls else cells


def _area_in_reach(board: Pattern, placed: Board, generations: int) -> Rect | None:
    """The part of a large board that has a say in any cell that the placed ones can change; None for all of it."""
    if board.population <= _MAX_CELLS_RUN_WHOLE or not placed.bounds or not board.bounds:
        return None
    area = placed.bounds.grown(2 * (generations + SPARE_GENERATIONS) * board.rule.reach).in_whole_steps(_STEP_CELLS)
    used = area.overlap(board.bounds)
    is_worth_it = not used or 2 * used.area < board.bounds.area
    return area if is_worth_it and board.rule.grid.holds(area) else None


def _compare_live_cells(together: Board, alone: Board, without: Board) -> tuple[Board, bool, int]:
    """The `changes`, `interacts` and `count` of an outcome."""
    changes = together.alive - without.alive
    cells_lost = without.alive.population + alone.alive.population - together.alive.population
    # With no cell lost, the runs have kept apart just if the new cells are the ghost's own.
    return Board.of(changes), cells_lost != 0 or changes != alone.alive, cells_lost


def _compare_states(together: Board, alone: Board, without: Board) -> tuple[Board, bool, int]:
    changed = together.toggled(without).alive
    interacts = bool(without.alive & alone.alive) or together != without | alone
    return together & changed, interacts, changed.population
