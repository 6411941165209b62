"""What the clusters of a soup's ash are: each shape is run alone until it repeats, and split into its objects."""

from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.islands import split_once
from lifelab.analysis.objects.shape import Shape, array_of, shape_of
from lifelab.analysis.objects.trace import Trace
from lifelab.core import Ints, Progress, Rule
from lifelab.engines.kernels import soup_kernels as kernels

# The cache is emptied when it has this many shapes.
_MAX_CACHED_SHAPES = 200_000
# A shape that grows by this many cells across is taken not to repeat.
_MAX_SHAPE_GROWTH_CELLS = 24


class ShapeFacts(NamedTuple):
    """What a cluster does when it is alone. The period is 0 if it does not repeat."""

    marks_key: int = 0
    period: int = 0
    dx: int = 0
    dy: int = 0
    objects: tuple[str, ...] = ()
    cycle: Cycle | None = None


class ShapeCache:
    """What clusters of cells are, under one rule. Any number of threads may share it."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self._facts: dict[int, ShapeFacts] = {}
        # One phase of each single object, in every orientation.
        self._apgcodes: dict[Shape | None, str] = {}

    def study(self, key: int, cells: Ints, progress: Progress) -> ShapeFacts:
        """The facts about the cluster of those cells, whose hash is the key."""
        if known := self._facts.get(key):
            return known
        if len(self._facts) > _MAX_CACHED_SHAPES:
            self._facts = {}
            self._apgcodes = {}
        facts = ShapeFacts()
        if cycle := self._cycle_of(cells, progress):
            marks_key = kernels.marks_key(cycle.envelope)
            facts = ShapeFacts(marks_key, cycle.period, *cycle.displacement, self._objects_in(cycle), cycle)
        self._facts[key] = facts
        return facts

    def _cycle_of(self, cells: Ints, progress: Progress) -> Cycle | None:
        """Counted from the cells' corner; None if they do not come back."""
        shape = shape_of(cells)
        if not shape:
            return None
        trace = Trace(shape, self.rule)
        growth = _MAX_SHAPE_GROWTH_CELLS + max(shape.width, shape.height)
        trace.extend(kernels.LONGEST_PERIOD, growth, Budget(progress=progress))
        return trace.cycle if trace.is_periodic else None

    def _objects_in(self, cycle: Cycle) -> tuple[str, ...]:
        """The apgcodes of the objects that a cluster is made of.

        A cluster that splits may do so in several ways, so it does not take the answer of one that lies another way.
        """
        # Where the background flashes, only even phases are alike.
        for phase in cycle.phases[:: 2 if self.rule.alternates else 1]:
            if apgcode := self._apgcodes.get(shape_of(phase)):
                return (apgcode,)
        parts = split_once(cycle, self.rule)
        if len(parts) > 1:
            return tuple(apgcode for part in parts for apgcode in self._objects_in(part))
        apgcode = apgcode_of(cycle, self.rule)
        first = array_of(cycle.phases[0])
        for orientation in self.rule.orientations:
            self._apgcodes[Shape.from_array(orientation.of_array(first))] = apgcode
        return (apgcode,)
