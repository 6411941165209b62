"""The output that a board marks, which a search for catalysts takes for its goal."""

from lifelab.analysis.objects.signals import GHOST, HERSCHEL, Signal, common_kinds, find_signals
from lifelab.core import Pattern, QuadTree
from lifelab.core.cells.board import MARKED_DEAD

# More marked cells than this are a region to keep clear, and hold no signal.
_MAX_MARKED_CELLS = 1000


def marked_output(pattern: Pattern) -> Signal | None:
    """A signal drawn in marked dead cells, or the Herschel that a ghost stands for. An active object comes first."""
    marked = pattern.board.cells_in(MARKED_DEAD) if pattern.board.has_marks else QuadTree()
    signals = _signals_in(marked, pattern) if marked.population <= _MAX_MARKED_CELLS else []
    ghosts = [each for each in _signals_in(pattern.alive, pattern) if each.kind.name == GHOST]
    # A ghost that is all there is must be meant as the reaction.
    signals += [ghost for ghost in ghosts if len(ghost.cells()) < pattern.population]
    outputs = [_herschel_of(each, pattern) if each.kind.name == GHOST else each for each in signals]
    return min(outputs, key=lambda each: each.is_ship, default=None)


def _signals_in(cells: QuadTree, pattern: Pattern) -> list[Signal]:
    if not (box := cells.bounds):
        return []
    signals, _ = find_signals(cells.moved_to(0, 0).cells(), common_kinds(pattern.rule))
    # What a ghost dies through is too easily met by chance.
    return [each.moved(box.x, box.y) for each in signals if each.kind.name != GHOST or each.birth == 0]


def _herschel_of(ghost: Signal, pattern: Pattern) -> Signal:
    [herschel] = (kind for kind in common_kinds(pattern.rule) if kind.name == HERSCHEL)
    return ghost._replace(kind=herschel)
