"""Naming what a collision leaves."""

from functools import cache

from lifelab.analysis.budget import DEFAULT_SECONDS, Budget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.classify.verdicts import census_words
from lifelab.analysis.known_patterns import known_patterns, name_of
from lifelab.analysis.objects.apgcodes import apgcode_of, prefix_of
from lifelab.core import Ints, Pattern, Progress, Rule
from lifelab.engines.stepping import ONE_OF_MANY
from lifelab.formats.codecs import apgcode
from lifelab.searches.collisions.runner import Ash

NOTHING = "Nothing"
MAX_KINDS_NAMED = 5
# The cells of the largest group that is looked up as a whole, and how far apart its clusters may lie.
_MOST_CELLS_NAMED = 40
_WIDEST_NAMED = 24
_MAX_GENERATIONS = 40_000


def classify_collision(pattern: Pattern, progress: Progress) -> Classification:
    progress.check()
    return classify(pattern, _MAX_GENERATIONS, Budget(DEFAULT_SECONDS, progress.quiet(pauses=False)), ONE_OF_MANY)


class ProductNamer:
    """Some groups have a name as a whole, as four blinkers do. It remembers the answers that it has given."""

    def __init__(self, rule: Rule) -> None:
        self._rule, self._names = rule, dict[object, str | None]()
        self._words: dict[object, str] = {}

    def name(self, ash: Ash) -> str:
        if not ash.census:
            return NOTHING
        if ash.census.total() == 1:
            name = name_of(next(iter(ash.census)), self._rule)
        else:
            name = self._name_as_whole(ash) if ash.population <= _MOST_CELLS_NAMED and self._rule.is_life else None
        if not name and (key := frozenset(ash.census.items())) not in self._words:
            self._words[key] = census_words(ash.census, self._rule, MAX_KINDS_NAMED)
        return name or self._words[key]

    def _name_as_whole(self, ash: Ash) -> str | None:
        cycles, xs, ys = zip(*ash.clusters, strict=True)
        if len({cycle.velocity for cycle in cycles}) > 1 or max(max(xs) - min(xs), max(ys) - min(ys)) > _WIDEST_NAMED:
            return None
        if (key := ash.arrangement) not in self._names:
            cycle = ash.cycle
            prefix = cycle and prefix_of(cycle.period, cycle.displacement, ash.population)
            is_likely = cycle and not _library_sizes(prefix).isdisjoint(map(_size_of, cycle.phases))
            self._names[key] = name_of(apgcode_of(cycle, self._rule), self._rule) if cycle and is_likely else None
        return self._names[key]


def _size_of(cells: Ints) -> tuple[int, ...]:
    xs, ys = zip(*cells.tolist(), strict=True)
    return len(cells), *sorted((max(xs) - min(xs), max(ys) - min(ys)))


@cache
def _library_sizes(prefix: str) -> set[tuple[int, ...]]:
    """The population and box of the library's small objects of one kind. Most ash has none of them, and no name."""
    codes = (known.apgcode for known in known_patterns() if known.apgcode and known.apgcode.startswith(f"x{prefix}_"))
    return {
        _size_of(apgcode.decode(code).cells()) for code in codes if apgcode.count_cells(code) <= 2 * _MOST_CELLS_NAMED
    }
