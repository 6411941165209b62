"""Naming what a collision leaves."""

from functools import cache

from lifelab.analysis.budget import DEFAULT_WORK, Budget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.known_patterns import known_patterns, name_of
from lifelab.analysis.objects.apgcodes import apgcode_of, prefix_of
from lifelab.analysis.words.objects import census_words
from lifelab.catalogue.recipes import Product
from lifelab.core import Ints, Pattern, Progress, Rule
from lifelab.engines.stepping import ONE_OF_MANY
from lifelab.formats.codecs import apgcode
from lifelab.searches.collisions.runner import Ash

NOTHING = "Nothing"
# A longer list of products is cut short.
MAX_KINDS_NAMED = 5
# The cells of the largest group that is looked up as a whole, and how far apart its clusters may lie.
_MAX_GROUP_CELLS = 40
_MAX_GROUP_SPREAD_CELLS = 24
# The classifier follows a collision no further.
_MAX_GENERATIONS = 40_000


def classify_collision(pattern: Pattern, progress: Progress) -> Classification:
    progress.check()
    return classify(pattern, _MAX_GENERATIONS, Budget(DEFAULT_WORK, progress.quiet(pauses=False)), ONE_OF_MANY)


def is_only(product: Product, ash: Ash | None) -> bool:
    """Whether the ash is that product and nothing else."""
    if not ash or ash.census != product.census:
        return False
    cycle = ash.cycle
    return bool(cycle and apgcode_of(cycle, product.rule) == product.apgcode)


class ProductNamer:
    """Some groups have a name as a whole, as four blinkers do. It remembers the answers that it has given."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        # By the ash's arrangement, and by its census.
        self._names: dict[object, str | None] = {}
        self._words: dict[object, str] = {}

    def name(self, ash: Ash) -> str:
        if not ash.census:
            return NOTHING
        if ash.census.total() == 1:
            [only] = ash.census
            name = name_of(only, self._rule)
        else:
            name = self._name_as_whole(ash)
        return name or self._list_of_objects(ash)

    def _list_of_objects(self, ash: Ash) -> str:
        key = frozenset(ash.census.items())
        if key not in self._words:
            self._words[key] = census_words(ash.census, self._rule, MAX_KINDS_NAMED)
        return self._words[key]

    def _name_as_whole(self, ash: Ash) -> str | None:
        if ash.population > _MAX_GROUP_CELLS or not self._rule.is_life:
            return None
        cycles, xs, ys = zip(*ash.clusters, strict=True)
        spread = max(max(xs) - min(xs), max(ys) - min(ys))
        if len({cycle.velocity for cycle in cycles}) > 1 or spread > _MAX_GROUP_SPREAD_CELLS:
            return None
        key = ash.arrangement
        if key not in self._names:
            self._names[key] = self._look_up(ash)
        return self._names[key]

    def _look_up(self, ash: Ash) -> str | None:
        cycle = ash.cycle
        if not cycle:
            return None
        # An apgcode is costly to make, so the sizes are compared first.
        sizes = _library_sizes(prefix_of(cycle.period, cycle.displacement, ash.population))
        if sizes.isdisjoint(map(_size_of, cycle.phases)):
            return None
        return name_of(apgcode_of(cycle, self._rule), self._rule)


def _size_of(cells: Ints) -> tuple[int, ...]:
    """The number of cells, and the shorter and the longer span of their box."""
    xs, ys = zip(*cells.tolist(), strict=True)
    return len(cells), *sorted((max(xs) - min(xs), max(ys) - min(ys)))


@cache
def _library_sizes(prefix: str) -> set[tuple[int, ...]]:
    """The population and box of the library's small objects of one kind. Most ash has none of them, and no name."""
    codes = (known.apgcode for known in known_patterns() if known.apgcode and known.apgcode.startswith(f"x{prefix}_"))
    return {
        _size_of(apgcode.decode(code).cells()) for code in codes if apgcode.count_cells(code) <= 2 * _MAX_GROUP_CELLS
    }
