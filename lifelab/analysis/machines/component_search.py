"""Finding components on a board, whole or at work.

All of them are looked for at once, so that the time hardly grows with their number.
"""

from collections.abc import Iterator
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.machines.anchors import Anchors, Islands, MachinePlacement
from lifelab.analysis.machines.components import Component
from lifelab.analysis.machines.template import Template
from lifelab.analysis.machines.working_part import TemplateBits
from lifelab.analysis.objects.symmetry import among
from lifelab.core import Ints

# A component that is at work, or is built differently, has at least this share of the usual cells.
_MIN_SHARE = 0.45
# With fewer cells than this, such a share could be chance, so the component must be whole.
_MIN_CELLS_AT_WORK = 30
# A scaffold with fewer cells is a single common object, which is not even looked for without its signal.
_MIN_CELLS_ALONE = 10
_WORK_PER_GUESS = 30
_WORK_TO_TAKE = 150
# Those of the library, and the user's of a few rules.
_INDEXES_KEPT = 4
_INDEX_LOCK = Lock()


class FoundComponent(NamedTuple):
    """A component on a board. It `is_variant` if other cells than the usual ones hold up its working part."""

    component: Component
    placement: MachinePlacement
    is_variant: bool
    # The islands of the board that have any of its cells.
    islands: frozenset[int]
    # Whether it needs its signal to be named, and lacks that. It would still take one.
    is_nameless: bool = False

    def cells(self, generation: int = 0) -> Ints:
        """Where its usual cells lie."""
        return self.placement.place(self.component.scaffold.at(self.placement.phase + generation))


class _Picture(NamedTuple):
    """Cells to look for: a component in one of its phases, or in its first with its signal."""

    component: Component
    phase: int
    has_signal: bool = False

    @property
    def cells(self) -> Ints:
        return self.component.with_signal if self.has_signal else self.component.scaffold.phases[self.phase]

    @property
    def min_share(self) -> float:
        return 1 if self.component.size < _MIN_CELLS_AT_WORK or self.component.needs_signal else _MIN_SHARE

    @property
    def required(self) -> Ints:
        """Cells that are known to be alive wherever it is found."""
        return self.cells if self.min_share == 1 else self.component.steady_cells


class _Index(NamedTuple):
    """The `phase` of each placement that the anchors give is a place in the list of pictures."""

    pictures: list[_Picture]
    anchors: Anchors


@lru_cache(maxsize=_INDEXES_KEPT)
def _index_of(components: tuple[Component, ...]) -> _Index:
    pictures = []
    for component in components:
        if component.needs_signal:
            pictures.append(_Picture(component, 0, has_signal=True))
        if component.size >= _MIN_CELLS_ALONE:
            pictures += [_Picture(component, phase) for phase in range(component.scaffold.period)]
    cells = [picture.cells for picture in pictures]
    min_shares = [picture.min_share for picture in pictures]
    required = [picture.required for picture in pictures]
    orientations = components[0].rule.orientations
    return _Index(pictures, Anchors(cells, orientations, min_shares, required if all(map(len, required)) else None))


def find_components(board: Islands, components: tuple[Component, ...], budget: Budget) -> Iterator[FoundComponent]:
    """The components on a board, the surest first. One may lie within another. Raises OutOfBudget."""
    if not components:
        return
    with _INDEX_LOCK:
        index = _index_of(components)
    # A copy is guessed once for each of its symmetries, and may be in several phases.
    places = set()
    for guess in index.anchors.guesses(board, budget):
        picture = index.pictures[guess.phase]
        place = picture.component, guess.place_box(picture.component.scaffold.reach)
        if place not in places and (found := _found(picture, guess._replace(phase=picture.phase), board, budget)):
            places.add(place)
            yield found


def _found(picture: _Picture, placement: MachinePlacement, board: Islands, budget: Budget) -> FoundComponent | None:
    """The component, in whichever of its states it is whole there, or else at work."""
    first = _Trial(picture.component, placement, board, budget)
    if found := first.whole(picture.has_signal):
        return found
    if picture.min_share == 1:
        return None
    others = [_Trial(state, placement, board, budget) for state in picture.component.other_states]
    for trial in others:
        if found := trial.whole():
            return found
    for trial in (first, *others):
        if found := trial.at_work():
            return found
    return None


class _Trial:
    """Tries whether a component is where it has been guessed to be."""

    def __init__(self, component: Component, placement: MachinePlacement, board: Islands, budget: Budget) -> None:
        budget.check()
        budget.spend(_WORK_PER_GUESS + component.arena.conversion_work)
        self._component = component
        self._placement = placement
        self._budget = budget
        self._window = board.window(placement, component.arena.area, budget)
        self._bits = component.arena.bits_of(self._window.cells)

    def whole(self, has_signal: bool = False) -> FoundComponent | None:
        component = self._component
        wanted = component.idle[self._placement.phase]
        if has_signal:
            wanted = TemplateBits.of(Template.of(component.with_signal), component.arena)
        if not wanted.matches(self._bits):
            return None
        return self._taken(is_variant=False)._replace(is_nameless=component.needs_signal and not has_signal)

    def at_work(self) -> FoundComponent | None:
        """The component, if its steady cells are there and the others come back when it is run."""
        phase = self._placement.phase
        part = self._component.working_part
        if not part or not part.recovers(self._bits, self._budget, phase):
            return None
        return self._taken(is_variant=bool(self._component.supports[phase] & ~self._bits))

    def _taken(self, is_variant: bool) -> FoundComponent:
        self._budget.spend(_WORK_TO_TAKE)
        cells, islands = self._window
        own = islands[among(cells, self._component.scaffold.phases[self._placement.phase])]
        return FoundComponent(self._component, self._placement, is_variant, frozenset(own.tolist()))
