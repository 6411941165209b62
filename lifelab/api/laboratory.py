"""The experiments."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from lifelab.api.arguments import Source, check_choice, check_texts, given, warn, whole
from lifelab.api.notebook import ResultList
from lifelab.core import Pattern
from lifelab.core.backend import ShownInNotebook
from lifelab.core.limits import MAX_SAMPLE, MAX_WORKERS
from lifelab.lab.experiments import Collide, SoupSearch, StillLifeList
from lifelab.lab.soups.generator import SYMMETRIES

if TYPE_CHECKING:
    from lifelab.lab.results import Row
    from lifelab.lab.soups.search_results import SearchResults


@dataclass(frozen=True, repr=False)
class Result(ShownInNotebook):
    """A row of an experiment. It has each of its command's JSON keys as an attribute, and a `pattern`."""

    _record: dict[str, Any]
    _load: Callable[[], Pattern] = field(compare=False)

    @property
    def pattern(self) -> Pattern:
        return self._load()

    def as_dict(self) -> dict[str, Any]:
        return dict(self._record)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._record:
            raise AttributeError(f"this result has no {name!r}")
        return self._record[name]

    def __dir__(self) -> list[str]:
        return [*self._record, "as_dict", "pattern"]

    def __repr__(self) -> str:
        return f"<Result {', '.join(f'{key}={value!r}' for key, value in self._record.items() if key != 'rle')}>"


def _results(rows: "list[Row]") -> list[Result]:
    return ResultList(Result(row.record, row.load) for row in rows)


@dataclass(frozen=True, repr=False)
class SoupCensus(ShownInNotebook):
    """What a soup search has found, under the JSON keys of `lifelab search`."""

    soups: int
    seed: str
    symmetry: str
    rule: str
    census: dict[str, int]
    samples: dict[str, list[str]]
    longest: dict[str, int]
    _results: "SearchResults" = field(compare=False)

    @property
    def objects(self) -> list[Result]:
        """A row for each kind of object, the rarest first."""
        return _results(self._results.rows())

    def soup(self, seed: str) -> Pattern:
        """The soup of a seed in `samples` or `longest`."""
        check_texts(seed=seed)
        if not (seed.startswith(self.seed) and seed[len(self.seed) :].isdecimal()):
            raise ValueError(f"the seeds of this search are {self.seed!r} with a number, unlike {seed!r}")
        return self._results.soups.pattern(self._results.soups.number_of(seed))

    def as_dict(self) -> dict[str, Any]:
        return self._results.as_dict()

    def __repr__(self) -> str:
        return f"<SoupCensus: {self._results.summary}>"

    def _repr_html_(self) -> str | None:
        return ResultList(self.objects)._repr_html_()


def _within(name: str, value: object, most: int) -> int:
    if (number := whole(name, value, 1)) > most:
        raise ValueError(f"{name} is {number}, past the limit of {most:,}")
    return number


def search(
    soups: int,
    seed: str | None = None,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    *,
    workers: int | None = None,
    scheduler: str = "",
) -> SoupCensus:
    """Run random soups to their end, and count what they leave. With the same seed, it goes on where it stopped."""
    check_texts(seed=seed or "", rule=rule, scheduler=scheduler)
    check_choice("symmetry", symmetry, SYMMETRIES)
    cores = None if workers is None else _within("workers", workers, MAX_WORKERS)
    results = SoupSearch(whole("soups", soups, 1), seed, symmetry, rule, cores, scheduler).outcome()
    warn(filter(None, [results.warning]))
    return SoupCensus(**results.as_dict(), _results=results)


def collide(
    gliders: int | None = None,
    target: Source | None = None,
    *,
    count: int = Collide.count,
    seed: str = Collide.seed,
    make: Source | None = None,
    tries: int = Collide.tries,
    product: str = "",
) -> list[Result]:
    """Collide gliders with each other or, one at a time, with a target; or find collisions that `make` a thing."""
    check_texts(seed=seed, product=product)
    gliders = None if gliders is None else whole("gliders", gliders, 1)
    if gliders is not None and (gliders == 1) != (target is not None):
        raise ValueError("a target is met by one glider, and one glider needs a target")
    if make is not None and target is not None:
        raise ValueError("a search with `make` has no target")
    aim, wanted = (None if each is None else given(each, "collide") for each in (target, make))
    experiment = Collide(
        gliders, None, _within("count", count, MAX_SAMPLE), seed, None, whole("tries", tries, 1),
        selection=(lambda: aim) if aim else None, product=(lambda: wanted) if wanted else None,
    )  # fmt: skip
    return _results(experiment.outcome().rows(product))


def enumerate(cells: int) -> list[Result]:
    """Every strict still life of that many cells, the commonest first."""
    return _results(StillLifeList(whole("cells", cells)).outcome().rows())
