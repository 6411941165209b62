"""What would come of placing the ghost here."""

from dataclasses import dataclass

from lifelab.analysis.objects.board_objects import stands_clear
from lifelab.core import Board, Cell, Pattern, Progress, QuadTree, counted
from lifelab.editor import edits
from lifelab.editor.ghost import Ghost
from lifelab.engines.auto import AutoEngine
from lifelab.engines.stepping import AT_ONCE, advance

# An eater is not itself for a few generations of each meal, so it gets this long to recover.
_RECOVERY = 12


@dataclass(frozen=True, eq=False)
class Outcome:
    """What placing the ghost leads to. `survives` is None for a ghost that would not last even if left alone."""

    board: Board
    generations: int
    interacts: bool
    survives: bool | None
    sentence: str


class Previewer:
    """Works out outcomes, for one worker thread. It remembers the board's future while only the ghost moves."""

    def __init__(self) -> None:
        self._together, self._alone = AutoEngine(options=AT_ONCE), AutoEngine(options=AT_ONCE)
        self._undisturbed: tuple[Pattern, int, QuadTree] | None = None

    def outcome(
        self, board: Pattern, ghost: Ghost, cell: Cell, mode: str, generations: int, progress: Progress
    ) -> Outcome:
        board = board.plain

        def run(engine: AutoEngine, tree: QuadTree | None, steps: int) -> QuadTree:
            if tree is not None:
                engine.load(tree, board.rule, board.generation)
            advance(engine, steps, progress)
            return engine.snapshot().alive

        known = self._undisturbed
        if not known or known[0] is not board or known[1] != generations:
            known = self._undisturbed = board, generations, run(self._together, board.alive, generations)
        placed = ghost.at(cell).alive
        result = together = run(self._together, edits.paste(placed, mode)(board).alive, generations)
        alone = run(self._alone, edits.onto_grid(board, placed).alive, generations)
        separate = known[2] | alone
        interacts = result != separate or separate.population != known[2].population + alone.population
        survives = True if ghost.period else None
        if survives and interacts:
            for _ in range(_RECOVERY):
                if survives := stands_clear(alone, together):
                    break
                together, alone = run(self._together, None, 1), run(self._alone, None, 1)
        change = result.population - separate.population
        return Outcome(
            Board.of(result), generations, interacts, survives, _sentence(generations, interacts, survives, change)
        )


def _sentence(generations: int, interacts: bool, survives: bool | None, change: int) -> str:
    when = f"In {counted(generations, 'generation')} (teal)"
    if not interacts:
        return f"{when} it survives, and nothing has touched it" if survives else f"{when} nothing has touched it"
    effect = (
        f"{abs(change):,} {'more' if change > 0 else 'fewer'} cells on the board" if change else "the board has changed"
    )
    verdict = {True: "it survives a reaction", False: "it is destroyed", None: "it has met other cells"}[survives]
    return f"{when} {verdict}; {effect}"
