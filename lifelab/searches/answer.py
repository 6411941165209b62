"""What a design task has found so far."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from lifelab.catalogue.entry import Origin
from lifelab.catalogue.folding import name_key
from lifelab.core import Cell, Ints, Pattern, counted
from lifelab.core.backend import ShownInNotebook
from lifelab.formats.reader import read_stored
from lifelab.formats.writer import write_text
from lifelab.searches.results import Row

FOUND = "found"
NONE = "none"
UNKNOWN = "unknown"


@dataclass(frozen=True, eq=False)
class Solution:
    """A pattern that the engine has confirmed. `origin` says how it was found."""

    rle: str
    population: int
    title: str
    origin: str
    subtitle: str = ""
    # Of catalysts: the generation by which all are whole again, and what the pattern then settles into.
    recovered: int | None = None
    census: dict[str, int] | None = None
    # Their cells.
    added: Ints | None = field(default=None, repr=False)
    # What the catalogue calls it, if the classifier's verdict would say too little.
    name: str = ""

    @classmethod
    def of(cls, pattern: Pattern, title: str, origin: str, subtitle: str = "") -> "Solution":
        return cls(write_text(pattern), pattern.population, title, origin, subtitle)

    @cached_property
    def pattern(self) -> Pattern:
        return read_stored(self.rle)

    @property
    def caption(self) -> str:
        """What is said of it on the board. A catalyst's title is that of its whole group, which the table shows."""
        if self.recovered is not None:
            return self.subtitle
        return " · ".join(filter(None, [self.title, self.subtitle]))

    @property
    def record(self) -> dict[str, object]:
        if self.recovered is None:
            return {"rle": self.rle, "population": self.population}
        return {"rle": self.rle, "recovered": self.recovered, "census": self.census}


@dataclass(frozen=True, eq=False)
class Answer(ShownInNotebook):
    """`status` is none only once that is proved, within the bounds that the summary states."""

    status: str
    summary: str
    solutions: tuple[Solution, ...] = ()
    # Whether the first is proved to have the fewest cells.
    minimal: bool = False
    # Whether the pattern is proved to have no parent of any size.
    orphan: bool = False
    # Cells that cannot all be as they are painted.
    conflict: tuple[Cell, ...] = ()
    # The longest beginning of a spaceship.
    partial: Pattern | None = field(default=None, repr=False)
    # Whether more time might find more.
    is_cut_short: bool = False
    # What has gone wrong without stopping the search.
    warning: str = ""

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        return f"<Answer: {self.summary}>"

    @property
    def patterns(self) -> list[Pattern]:
        return [solution.pattern for solution in self.solutions]

    @property
    def pattern(self) -> Pattern | None:
        return self.solutions[0].pattern if self.solutions else None

    @property
    def rle(self) -> str | None:
        return self.solutions[0].rle if self.solutions else None

    @property
    def population(self) -> int | None:
        return self.solutions[0].population if self.solutions else None

    def as_dict(self) -> dict[str, object]:
        """The keys and values that `lifelab solve --json` prints for every task."""
        return {key: getattr(self, key) for key in ("status", "rle", "population", "minimal", "conflict", "summary")}

    @cached_property
    def groups(self) -> dict[Solution, list[Solution]]:
        """By the first of each: catalysts that leave the same, and any other solution alone."""
        groups: dict[object, list[Solution]] = {}
        for each in self.solutions:
            groups.setdefault(each if each.recovered is None else each.title, []).append(each)
        return {group[0]: group for group in groups.values()}

    def rows(self, wanted: str = "") -> list[Row]:
        """A row for each group."""
        key = name_key(wanted)
        return [
            _row(first, len(group)) for first, group in self.groups.items() if not key or key in name_key(first.title)
        ]


def _row(first: Solution, count: int) -> Row:
    subtitle = counted(count, "placement") if count > 1 else first.subtitle
    origin = Origin("designed", first.origin)
    return Row(first, first.title, subtitle, (), first.record, partial(_named, first), lambda _: origin)


def _named(solution: Solution) -> Pattern:
    return replace(solution.pattern, name=solution.name) if solution.name else solution.pattern


def out_of_time(seconds: float, partial: Pattern | None = None) -> Answer:
    spent = counted(int(seconds), "second") if seconds == int(seconds) else f"{seconds:g} seconds"
    return Answer(UNKNOWN, f"Nothing found in {spent}", partial=partial, is_cut_short=True)
