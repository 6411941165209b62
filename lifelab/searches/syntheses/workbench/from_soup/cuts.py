"""The ways to cut a soup's history short, into ingredients that may be made; the most promising come first."""

import heapq
from collections.abc import Callable, Sequence
from itertools import count, islice, takewhile
from typing import NamedTuple

from lifelab.searches.syntheses.workbench.from_soup.ancestry import Ancestry, ReactionPiece, timed_cells_of
from lifelab.searches.syntheses.workbench.from_soup.ingredients import Ingredient, ingredients_of
from lifelab.searches.syntheses.workbench.from_soup.window import NO_TIMED_CELLS, ProductGoal

# The history is followed back until it has more pieces than this, and a cut has at most so many active ones.
_MAX_PIECES = 9
_MAX_ACTIVE = 4
# A missing ingredient is followed back on its own for so many generations, or until it has more pieces than this.
_MAX_GENERATIONS_RETRACED = 40
_MAX_PIECES_RETRACED = 4
# A cut's difficulty counts the cells of its active ingredients, up to a limit for each, since only the front of a large
# one may matter. These count as so many cells more.
_MAX_CELLS_COUNTED = 40
_CELLS_PER_ACTIVE = 15
_CELLS_PER_BUILT = 4


class Cut(NamedTuple):
    """Ingredients that meet the goal, and the pieces of one generation that they stem from."""

    built: Sequence[Ingredient]
    active: Sequence[Ingredient]
    reaction: Sequence[ReactionPiece]

    @property
    def is_retraced(self) -> bool:
        """Whether some ingredients are ancestors of the reaction's pieces, and not those themselves."""
        return any(each.piece not in self.reaction for each in (*self.built, *self.active))

    @property
    def difficulty(self) -> int:
        sizes = (min(len(each.last_alone.cells), _MAX_CELLS_COUNTED) for each in self.active)
        return sum(sizes) + _CELLS_PER_ACTIVE * len(self.active) + _CELLS_PER_BUILT * len(self.built)


class Cuts:
    """A queue of cuts, to which those that fail add more. `has_recipe` says which objects can be built beforehand."""

    def __init__(self, ancestry: Ancestry, goal: ProductGoal, birth: int, has_recipe: Callable[[str], bool]) -> None:
        self._ancestry = ancestry
        self._goal = goal
        self._has_recipe = has_recipe
        self._queue: list[tuple[int, int, Cut]] = []
        self._arrivals = count()
        self._seen: set[object] = set()
        self._retraced: set[object] = set()
        newborn = [ReactionPiece(goal.cells, goal.generation)]
        history = list(takewhile(lambda pieces: len(pieces) <= _MAX_PIECES, ancestry.reactions(newborn)))
        # Every lone piece turns into the object by itself, so the smallest from before the birth does for them all.
        lone = [pieces for pieces in history if len(pieces) == 1 and pieces[0].generation < birth]
        smallest = min(lone, key=lambda pieces: len(pieces[0].cells), default=newborn)
        self._add(smallest, smallest)
        for pieces in history:
            if len(pieces) > 1:
                self._add(pieces, pieces)

    def pop(self) -> Cut | None:
        return heapq.heappop(self._queue)[-1] if self._queue else None

    def retrace(self, cut: Cut, missing: Sequence[Ingredient]) -> None:
        """Add the cuts that have the ancestors of the latest missing ingredients, and the others as they are."""
        latest = max(each.piece.generation for each in missing)
        traced = [each for each in missing if each.piece.generation == latest]
        key = frozenset(each.key for each in traced)
        if len(traced) == len(cut.active) or key in self._retraced:
            return
        self._retraced.add(key)
        others = [each.piece for each in (*cut.built, *cut.active) if each not in traced]
        history = islice(self._ancestry.reactions([each.piece for each in traced], others), _MAX_GENERATIONS_RETRACED)
        for pieces in takewhile(lambda pieces: len(pieces) <= _MAX_PIECES_RETRACED, history):
            self._add(self._needed([*others, *pieces]), cut.reaction)

    def make_in_time(self, cut: Cut) -> None:
        """Add the cuts in which one of the objects is not built beforehand, but comes from a collision just in time."""
        for chosen in cut.built:
            self._push(Cut([each for each in cut.built if each is not chosen], [*cut.active, chosen], cut.reaction))

    def _needed(self, pieces: list[ReactionPiece]) -> list[ReactionPiece]:
        """An ancestor of one piece may make another too, which then need not be added."""
        for piece in list(pieces):
            rest = [each for each in pieces if each is not piece]
            if self._goal.is_met(NO_TIMED_CELLS, timed_cells_of(rest)[None]).all():
                pieces = rest
        return pieces

    def _add(self, pieces: Sequence[ReactionPiece], reaction: Sequence[ReactionPiece]) -> None:
        ingredients = ingredients_of(pieces, self._goal)
        if all(len(each.last_alone.cells) for each in ingredients):
            built = [each for each in ingredients if each.apgcode and self._has_recipe(each.apgcode)]
            self._push(Cut(built, [each for each in ingredients if each not in built], reaction))

    def _push(self, cut: Cut) -> None:
        if not 0 < len(cut.active) <= _MAX_ACTIVE:
            return
        key = frozenset(each.key for each in cut.built), frozenset(each.key for each in cut.active)
        if key not in self._seen:
            self._seen.add(key)
            heapq.heappush(self._queue, (cut.difficulty, next(self._arrivals), cut))
