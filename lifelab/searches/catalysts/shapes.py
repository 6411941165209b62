"""The still lifes that a search for catalysts tries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.shape import array_of
from lifelab.analysis.words.names import things_in_words
from lifelab.catalogue import library
from lifelab.catalogue.folding import name_key
from lifelab.catalogue.query import Query
from lifelab.catalogue.sources import read_source
from lifelab.catalogue.sql.database import has_catalogue
from lifelab.catalogue.store import open_catalogue
from lifelab.core import ORIENTATIONS, Cell, Grid, Ints, Mask, Pattern, PatternError, QuadTree, Rule, quoted
from lifelab.engines.kernels.catalysts.layout import MAX_SIDE
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.searches.catalysts.finds import Placement

MAX_SHAPES = 400
# The kernel holds a shape together with its rim.
_MAX_CELLS_ACROSS = MAX_SIDE - 2
# A batch of this many is run or written soon enough for Cancel.
_SETS_PER_BATCH = 256


class CatalystShape(NamedTuple):
    """A still life in one orientation. Its `cells` are counted from the corner of an empty rim round it."""

    name: str
    cells: tuple[Cell, ...]

    @property
    def mask(self) -> Mask:
        """Indexed [y, x], with the rim."""
        return np.pad(array_of(np.array(self.cells) - 1), 1).astype(bool)


def still_life_named(name: str) -> Pattern:
    """The name is one in the user's catalogue, or whatever `read_source` takes."""
    if not library.named(name) and has_catalogue():
        with open_catalogue() as catalogue:
            for listing in catalogue.search(Query.of_words(name)):
                if name_key(listing.name) == name_key(name):
                    return catalogue.get(listing.id).pattern()
    pattern = read_source(name)[0].pattern
    return pattern if pattern.name else replace(pattern, name=name)


def shapes_for(chosen: Sequence[Pattern | str], usual: Sequence[str], rule: Rule) -> tuple[CatalystShape, ...]:
    """The shapes of the `chosen` patterns or names. If there are none, of those `usual` ones that the rule has."""
    if chosen:
        named = [each for each in chosen if isinstance(each, Pattern) or each.strip()]
        return shapes_of(
            [each if isinstance(each, Pattern) else still_life_named(each.strip()) for each in named], rule
        )
    still_lifes = [each for each in map(library.pattern_named, usual) if _stable_orientations(each, rule)]
    if not still_lifes:
        raise PatternError(f"none of {', '.join(usual)} is a still life under the rule {rule.on(Grid())}; name others")
    return shapes_of(still_lifes, rule)


def kinds_in_words(shapes: Sequence[CatalystShape]) -> str:
    """Such as `a block or an eater 1`."""
    return " or ".join(things_in_words({name: 1}) for name in dict.fromkeys(shape.name for shape in shapes))


def shapes_of(still_lifes: Sequence[Pattern], rule: Rule) -> tuple[CatalystShape, ...]:
    """Each still life in every orientation in which it is stable, whether or not the rule has that symmetry."""
    names: dict[tuple[Cell, ...], str] = {}
    for each in still_lifes:
        name = each.name or "still life"
        if not each.bounds or max(each.bounds.width, each.bounds.height) > _MAX_CELLS_ACROSS:
            raise PatternError(f"a catalyst is from 1 to {_MAX_CELLS_ACROSS} cells across, and {quoted(name)} is not")
        stable = _stable_orientations(each, rule)
        if not stable:
            raise PatternError(f"{quoted(name)} is not a still life under the rule {rule.on(Grid())}")
        for cells in stable:
            names.setdefault(cells, name)
    if not 0 < len(names) <= MAX_SHAPES:
        raise PatternError(f"name at least one catalyst, and no more than have {MAX_SHAPES} orientations in all")
    return tuple(CatalystShape(name, cells) for cells, name in names.items())


def _stable_orientations(still_life: Pattern, rule: Rule) -> list[tuple[Cell, ...]]:
    assert still_life.bounds
    upright = np.pad(still_life.alive.window(still_life.bounds), 1)
    masks = [orientation.of_array(upright) for orientation in ORIENTATIONS]
    distinct = {tuple((x, y) for y, x in np.argwhere(mask).tolist()): mask for mask in masks}
    return [cells for cells, mask in distinct.items() if _is_stable(mask, rule)]


def _is_stable(mask: Mask, rule: Rule) -> bool:
    alone = Pattern(QuadTree.from_array(mask.astype(np.uint8)), rule.on(Grid()))
    return advanced(alone, 1, AT_ONCE) == alone


class Batch(NamedTuple):
    """Sets of catalysts that have equally many cells, as arrays whose last axis is x and y."""

    # The place of each among the sets that were given.
    indices: list[int]
    # Indexed [set, catalyst, cell]. The cells of a smaller shape are repeated to fill its row.
    catalysts: Ints
    # Indexed [set, cell]: the reaction's cells, and then those of the catalysts.
    patterns: Ints


class ShapeCells:
    """Gives the cells of placed shapes, counted from the window's corner."""

    def __init__(self, shapes: Sequence[CatalystShape]) -> None:
        self._shapes = shapes
        self._populations = np.array([len(shape.cells) for shape in shapes])
        self._padded = np.array([np.resize(shape.cells, (self._populations.max(), 2)) for shape in shapes])

    def tree_of(self, placements: Sequence[Placement]) -> QuadTree:
        cells = [(x + left, y + top) for shape, left, top in placements for x, y in self._shapes[shape].cells]
        return QuadTree.from_cells(cells)

    def batches(self, shapes: Ints, corners: Ints, reaction: Ints) -> Iterator[Batch]:
        """For code that takes many patterns of one population. `shapes` and `corners` are indexed [set, catalyst]."""
        populations = self._populations[shapes].sum(axis=1)
        for population in np.unique(populations):
            alike = np.flatnonzero(populations == population)
            for first in range(0, len(alike), _SETS_PER_BATCH):
                indices = alike[first : first + _SETS_PER_BATCH]
                catalysts = self._padded[shapes[indices]] + corners[indices][:, :, None]
                is_no_repeat = np.arange(catalysts.shape[2]) < self._populations[shapes[indices]][:, :, None]
                added = catalysts[is_no_repeat].reshape(len(indices), population, 2)
                reactions = np.broadcast_to(reaction, (len(indices), *reaction.shape))
                yield Batch(indices.tolist(), catalysts, np.concatenate([reactions, added], axis=1))
