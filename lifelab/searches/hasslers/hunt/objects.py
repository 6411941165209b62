"""The active objects that a hunt starts from, unless the user names them.

A hassler needs its active object to be made again, so the objects that a rule makes most often are the best. They are
counted in the first generations of small seeds, which are always the same.
"""

from collections import Counter
from typing import NamedTuple, Self

import numpy as np

from lifelab.analysis.objects.symmetry import canonical_keys
from lifelab.catalogue import library
from lifelab.core import Cell, Ints, Pattern, PatternError, Progress, QuadTree, Rule, quoted
from lifelab.engines.kernels.catalysts.layout import HEIGHT
from lifelab.formats.codecs.rle import rle_body
from lifelab.formats.writer import write_text
from lifelab.searches.catalysts.trials.boards import board_of_cells, cells_of, mask_of, small_soup
from lifelab.searches.catalysts.trials.searching import Stepper
from lifelab.searches.parameters import pattern_of

MAX_OBJECT_SIDE = 16
# These come first, under any rule in which they are active.
_NAMED = ("pi-heptomino", "r-pentomino", "b-heptomino", "herschel", "century", "stairstep hexomino")
_USUAL_COUNT = 20
_SEEDS = 3000
_SEED_SIDE = 4
_SEED_GENERATIONS = 12
_POPULATIONS = range(5, 12)
# An object is active if it takes this many different forms in a row.
_ACTIVE_GENERATIONS = 10
# Two objects count as one if they have a form in common within this many generations.
_MERGING_GENERATIONS = 16
_CANDIDATES = 600
_MIDDLE = HEIGHT // 2
# The forms of the seeds keep to this many cells on each side of the middle.
_REACH_CELLS = _SEED_SIDE + _SEED_GENERATIONS


class ActiveObject(NamedTuple):
    """Its cells have their corner at (0, 0)."""

    name: str
    cells: tuple[Cell, ...]

    @classmethod
    def of(cls, pattern: Pattern) -> Self:
        box = pattern.bounds
        if not box or max(box.width, box.height) > MAX_OBJECT_SIDE:
            name = quoted(pattern.name or "that pattern")
            raise PatternError(f"an active object is from 1 to {MAX_OBJECT_SIDE} cells across, and {name} is not")
        alive = pattern.alive.moved_to(0, 0)
        name = pattern.name or rle_body(write_text(Pattern(alive)))
        return cls(name, tuple(map(tuple, alive.cells().tolist())))


def active_object_named(text: str) -> ActiveObject:
    """The text is a line of RLE, or whatever `read_source` takes."""
    return ActiveObject.of(library.pattern_named(text) if text.endswith("!") else pattern_of(text))


def usual_objects(rule: Rule, progress: Progress) -> tuple[ActiveObject, ...]:
    stepper = Stepper(rule)
    named = [library.pattern_named(name) for name in _NAMED]
    common = (Pattern(QuadTree.from_cells(cells)) for cells in _commonest_forms(stepper, progress))
    objects = []
    seen: set[int] = set()
    for pattern in (*named, *common):
        progress.check()
        cells = pattern.alive.moved_to(0, 0).cells()
        boards = stepper.run(board_of_cells(cells + _MIDDLE), _MERGING_GENERATIONS)
        keys = [int(canonical_keys(cells_of(board)[None])[0]) for board in boards if board.any()]
        is_active = len(set(keys[:_ACTIVE_GENERATIONS])) == _ACTIVE_GENERATIONS
        if is_active and seen.isdisjoint(keys) and np.ptp(cells, axis=0).max() < MAX_OBJECT_SIDE:
            objects.append(ActiveObject.of(pattern))
            seen.update(keys)
        if len(objects) == _USUAL_COUNT:
            break
    return tuple(objects)


def _seed(number: int) -> Ints:
    return small_soup(f"seed {number}", _SEED_SIDE, _MIDDLE, _MIDDLE)


def _commonest_forms(stepper: Stepper, progress: Progress) -> list[Ints]:
    first = _MIDDLE - _REACH_CELLS
    runs = [stepper.run(_seed(number), _SEED_GENERATIONS)[1:] for number in progress.each(range(_SEEDS))]
    boards = np.concatenate(runs)[:, first : _MIDDLE + _REACH_CELLS] >> first
    populations = np.bitwise_count(boards).sum(axis=1)
    counts: Counter[int] = Counter()
    forms: dict[int, Ints] = {}
    for population in _POPULATIONS:
        _, y, x = np.nonzero(mask_of(boards[populations == population], 2 * _REACH_CELLS))
        sets = np.column_stack([x, y]).reshape(-1, population, 2)
        for key, cells in zip(canonical_keys(sets).tolist(), sets, strict=True):
            counts[key] += 1
            forms.setdefault(key, cells)
    return [forms[key] for key, _ in counts.most_common(_CANDIDATES)]
