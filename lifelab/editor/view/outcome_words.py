"""The caption of the outcome preview. Naming a reaction takes longer than running it, so it follows the picture."""

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.board_objects import census_of, find_objects, stands_clear
from lifelab.analysis.words.objects import objects_in_words
from lifelab.core import Progress, counted
from lifelab.editor.view.preview import Outcome
from lifelab.engines.auto import AutoEngine
from lifelab.engines.stepping import AT_ONCE, advance

# An eater is not itself for a few generations of each meal, so it gets this long to recover. See `SPARE_GENERATIONS`.
_RECOVERY_GENERATIONS = 12
# What a reaction leaves is named only within these limits, since the user is waiting for it.
_MOST_CELLS_NAMED = 400
_WORK_TO_NAME = 80_000
_LONGEST_PERIOD_NAMED = 31
_WIDEST_SPAN_NAMED_CELLS = 2**40
# The objects to which the changed cells belong may reach this far beyond them.
_MARGIN_CELLS = 8


def needs_naming(outcome: Outcome) -> bool:
    """Whether there is more to say than its `first_caption`. Only the objects of a Life-like rule have names."""
    return outcome.interacts and outcome.together.rule.is_life_like


def first_caption(outcome: Outcome) -> str:
    """What can be said at once."""
    if not outcome.interacts:
        return _caption("Touches nothing", outcome)
    if needs_naming(outcome):
        return _caption("Reacts", outcome)
    return _caption(f"Reacts, and changes {counted(outcome.count, 'cell')}", outcome)


def _caption(words: str, outcome: Outcome) -> str:
    return f"{words} · {counted(outcome.generations, 'generation')} on"


class ReactionNamer:
    """Gives the caption of an outcome that `needs_naming`, for one worker thread."""

    def __init__(self) -> None:
        self._together = AutoEngine(options=AT_ONCE)
        self._alone = AutoEngine(options=AT_ONCE)

    def caption(self, outcome: Outcome, progress: Progress) -> str:
        if not (outcome.ghost.period and self._recovers(outcome, progress)):
            words = _remains(outcome, progress)
        elif outcome.count > 0:
            words = f"Survives a reaction, and takes {counted(outcome.count, 'cell')} off the board"
        else:
            words = "Survives a reaction"
        return _caption(words, outcome)

    def _recovers(self, outcome: Outcome, progress: Progress) -> bool:
        """Whether the ghost is soon found whole and clear of other cells."""
        together, alone = outcome.together, outcome.alone
        if alone.bounds and not alone.rule.grid.is_bounded:
            # Nothing further away can come near it in that time.
            together = together.inside(alone.bounds.grown(2 * _RECOVERY_GENERATIONS + 1))
        for engine, start in ((self._together, together), (self._alone, alone)):
            engine.load(start.board, start.rule, start.generation)
        for _ in range(_RECOVERY_GENERATIONS):
            if stands_clear(self._alone.snapshot().alive, self._together.snapshot().alive):
                return True
            advance(self._together, 1, progress)
            advance(self._alone, 1, progress)
        return False


def _remains(outcome: Outcome, progress: Progress) -> str:
    """Words for the objects to which the changed cells belong."""
    changes = outcome.changes.alive
    if not (box := changes.bounds):
        return "Leaves nothing"
    near = outcome.together.plain.inside(box.grown(_MARGIN_CELLS))
    if near.population <= _MOST_CELLS_NAMED and max(box.width, box.height) < _WIDEST_SPAN_NAMED_CELLS:
        objects = find_objects(near, None, Budget(_WORK_TO_NAME, progress), _LONGEST_PERIOD_NAMED)
        cells = set(map(tuple, changes.cells().tolist()))
        new = [each for each in objects if not cells.isdisjoint(map(tuple, (each.cells + each.origin).tolist()))]
        if new and all(each.cycle for each in new):
            return f"Leaves {objects_in_words(census_of(new), near.rule)}"
    return f"Reacts, and leaves {counted(changes.population, 'cell')} of debris"
