"""The still lifes that a search for catalysts tries."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifelab.catalogue import library
from lifelab.catalogue.folding import name_key
from lifelab.catalogue.query import Query
from lifelab.catalogue.sources import read_source
from lifelab.catalogue.sql.database import has_catalogue
from lifelab.catalogue.store import open_catalogue
from lifelab.core import ORIENTATIONS, Grid, Ints, Mask, Pattern, PatternError, QuadTree, Rule, quoted
from lifelab.engines.kernels.catalyst_kernels import MAX_SIDE
from lifelab.engines.stepping import AT_ONCE, advanced

MAX_SHAPES = 400


class Shape(NamedTuple):
    """A still life in one orientation. Its `mask` has an empty rim, from whose corner its `cells` are counted."""

    name: str
    mask: Mask
    cells: Ints


def still_lifes_named(names: Iterable[str]) -> tuple[Pattern, ...]:
    """Each is a name in the user's catalogue, or whatever `read_source` takes."""

    def load(name: str) -> Pattern:
        if not library.named(name) and has_catalogue():
            with open_catalogue() as catalogue:
                for listing in catalogue.search(Query.of_words(name)):
                    if name_key(listing.name) == name_key(name):
                        return catalogue.get(listing.id).pattern()
        pattern = read_source(name)[0].pattern
        return pattern if pattern.name else replace(pattern, name=name)

    return tuple(load(name.strip()) for name in names if name.strip())


def shapes_of(still_lifes: Sequence[Pattern], rule: Rule) -> list[Shape]:
    """Each still life in every orientation in which it is stable, whether or not the rule has that symmetry."""
    shapes: dict[tuple[object, ...], Shape] = {}
    for each in still_lifes:
        name = each.name or "still life"
        if not each.bounds or max(each.bounds[2:]) > MAX_SIDE - 2:
            raise PatternError(f"a catalyst is from 1 to {MAX_SIDE - 2} cells across, and {quoted(name)} is not")
        upright = np.pad(each.alive.window(each.bounds), 1)
        stable = [mask for way in ORIENTATIONS if _is_stable(mask := way.of_array(upright), rule)]
        if not stable:
            raise PatternError(f"{quoted(name)} is not a still life under the rule {rule.on(Grid())}")
        for mask in stable:
            shapes.setdefault((mask.shape, mask.tobytes()), Shape(name, mask, np.argwhere(mask)[:, ::-1]))
    if not 0 < len(shapes) <= MAX_SHAPES:
        raise PatternError(f"name at least one catalyst, and no more than have {MAX_SHAPES} orientations in all")
    return list(shapes.values())


def _is_stable(mask: Mask, rule: Rule) -> bool:
    alone = Pattern(QuadTree.from_array(mask.astype(np.uint8)), rule.on(Grid()))
    return advanced(alone, 1, AT_ONCE) == alone
