"""The library's reflectors, splitters and conduits, and finding them among the objects of a board."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.known_patterns import COMPONENT, KnownPattern, known_patterns
from lifelab.analysis.objects.board_objects import BoardObject, find_objects
from lifelab.analysis.objects.cycle import Cycle, distinct
from lifelab.analysis.objects.partition import Partitioner
from lifelab.analysis.objects.signals import Signal, common_kinds, find_signals
from lifelab.analysis.objects.symmetry import form_of
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.passage import Passage, follow
from lifelab.core import LIFE, ORIENTATIONS, Cell, Ints, Mask, Orientation, Pattern, Rect
from lifelab.formats.reader import read_text

# A component that is at work lacks some of its cells. A small one could then be chance, and must be whole.
_FEWEST_CELLS_AT_WORK, _LEAST_SHARE = 30, 0.6
# Each is looked for round this many of its largest objects, since some of those may be at work.
_ANCHORS = 3
_MAX_SPAN, _SECONDS = 1 << 30, 2


@dataclass(frozen=True, eq=False)
class Component:
    """An entry of the library, taken apart."""

    known: KnownPattern
    scaffold: Cycle
    objects: list[tuple[str, Cycle]]
    input: Signal

    @cached_property
    def passage(self) -> Passage:
        passage = follow(self.scaffold, [self.input], LIFE, Budget())
        assert passage
        return passage


class Placement(NamedTuple):
    """A component that is turned, then moved by (x, y), and is now in that phase."""

    component: Component
    orientation: Orientation
    x: int
    y: int
    phase: int

    def cells(self, generation: int = 0) -> Ints:
        return self.orientation.of_cells(self.component.scaffold.at(self.phase + generation)) + np.array(
            [self.x, self.y]
        )


@cache
def components() -> list[Component]:
    found = []
    for known in known_patterns():
        if known.kind == COMPONENT and known.path:
            cells = read_text(known.path.read_text("utf-8"))[0].pattern.cells
            signals, is_taken = find_signals(cells, common_kinds(LIFE))
            parts = take_apart(cells[~is_taken] if len(signals) == 1 else cells, LIFE, Budget())
            assert parts.scaffold
            found.append(Component(known, parts.scaffold, parts.objects, (parts.signals or signals)[0]))
    return found


def may_form_component(census: Mapping[str, int]) -> bool:
    """Whether those objects include all that some component of several objects is made of."""
    return any(needed <= Counter(census) for needed in _censuses())


@cache
def _censuses() -> list[Counter[str]]:
    return [Counter(code for code, _ in each.objects) for each in components() if len(each.objects) > 1]


@cache
def _anchors() -> dict[str, dict[bytes, list[Placement]]]:
    """By an object's apgcode and form: the placements that have that object with its corner at (0, 0)."""
    anchors: dict[str, dict[bytes, list[Placement]]] = defaultdict(lambda: defaultdict(list))
    for component in components():
        for apgcode, cycle in sorted(component.objects, key=lambda item: -len(item[1].phases[0]))[:_ANCHORS]:
            for orientation in ORIENTATIONS:
                for phase, cells in enumerate(map(orientation.of_cells, cycle.phases)):
                    x, y = (-cells.min(axis=0)).tolist()
                    phases = range(phase, component.scaffold.period, cycle.period)
                    anchors[apgcode][form_of(cells)] += [
                        Placement(component, orientation, x, y, each) for each in phases
                    ]
    return dict(anchors)


def find_components(cells: Ints, objects: list[tuple[str, Cycle, Cell]], budget: Budget) -> Iterator[Placement]:
    """The components among the cells of a board in Life, given its objects and how far each is moved."""
    if len(objects) < 2 or np.abs(cells).max() >= _MAX_SPAN:
        return
    keys = np.sort(cells @ (1, 4 * _MAX_SPAN))

    def are_alive(wanted: Ints) -> Mask:
        sought = wanted @ (1, 4 * _MAX_SPAN)
        return np.asarray(keys[np.searchsorted(keys, sought).clip(max=len(keys) - 1)] == sought)

    moves: dict[tuple[str, Cycle], list[Cell]] = defaultdict(list)
    for apgcode, cycle, move in objects:
        if apgcode in _anchors():
            moves[apgcode, cycle].append(move)
    seen = set()
    for (apgcode, cycle), alike in moves.items():
        corners = np.array(alike) + cycle.phases[0].min(axis=0)
        for placement in _anchors()[apgcode].get(form_of(cycle.phases[0]), ()):
            if budget.is_spent():
                return
            component = placement.component
            if len(cells) < _LEAST_SHARE * len(component.scaffold.phases[placement.phase]):
                continue
            own = placement.cells()
            may_work = len(own) >= _FEWEST_CELLS_AT_WORK
            likely = corners if may_work else corners[are_alive(corners[:, None] + own[[0, -1]]).all(axis=1)]
            shares = are_alive(likely[:, None] + own).mean(axis=1)
            for index in np.flatnonzero(shares >= (_LEAST_SHARE if may_work else 1)):
                x, y = likely[index].tolist()
                found = placement._replace(x=placement.x + x, y=placement.y + y)
                is_there = shares[index] == 1 or are_alive(_untouched_cells(found)).all()
                if is_there and (key := (component, found.orientation, found.x, found.y)) not in seen:
                    seen.add(key)
                    yield found


def _untouched_cells(found: Placement) -> Ints:
    """The cells that are alive in this phase however far a signal has got."""
    passage, period = found.component.passage, found.component.scaffold.period
    touched = reduce(or_, passage.changes[(found.phase - passage.start) % period :: period])
    untouched = passage.arena.cells_of(passage.phases[found.phase] & ~touched)
    return found.orientation.of_cells(untouched) + np.array([found.x, found.y])


def with_components(objects: list[BoardObject], pattern: Pattern, budget: Budget) -> list[BoardObject]:
    """The objects, with those that make up a component of the library joined into it."""
    if not pattern.rule.is_life or not pattern.bounds or max(pattern.bounds[2:]) >= _MAX_SPAN:
        return objects
    left, top = pattern.bounds[:2]
    resting = [
        (thing.apgcode, thing.cycle, (thing.origin[0] - left, thing.origin[1] - top))
        for thing in objects
        if thing.apgcode and thing.cycle and thing.kind != "spaceship"
    ]
    found = list(find_components(pattern.alive.moved_to(0, 0).cells(), resting, budget))
    owners = {(left + x, top + y): each for each in found for x, y in each.cells().tolist()}
    parts: dict[Placement | None, list[BoardObject]] = defaultdict(list)
    for thing in objects if found else ():
        own = [owners.get((thing.origin[0] + x, thing.origin[1] + y)) for x, y in thing.cells.tolist()]
        parts[own[0] if all(own) else None].append(thing)

    def joined(each: Placement) -> BoardObject:
        cycle = Cycle(tuple(distinct(each.cells(time)) for time in range(each.component.scaffold.period)), (0, 0))
        return BoardObject((left, top), cycle.phases[0], each.component.known.apgcode, cycle, parts=tuple(parts[each]))

    return [*map(joined, found), *parts[None]] if found else objects


def named_objects(
    pattern: Pattern, partitioner: Partitioner | None, budget: Budget, horizon: int, gun: tuple[str, Rect] | None = None
) -> list[BoardObject]:
    """The objects as a person would list them: a Snark is one, and so is a `gun` whose name and box are given.

    The library's components within a gun are still listed by themselves.
    """
    objects = with_components(
        find_objects(pattern, partitioner, budget, horizon), pattern, Budget(_SECONDS, budget.progress)
    )
    if not gun:
        return objects
    name, box = gun
    parts = [thing for thing in objects if thing.kind != "spaceship" and box.overlap(thing.reach) and not thing.parts]
    if not parts:
        return objects
    taken = set(parts)
    cells = np.concatenate(
        [thing.cells + np.array([thing.origin[0] - box.x, thing.origin[1] - box.y]) for thing in parts]
    )
    return [BoardObject(box[:2], cells, name=name), *(thing for thing in objects if thing not in taken)]
