"""What a design task has found so far."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from lifelab.catalogue.entry import Origin
from lifelab.catalogue.folding import name_key
from lifelab.core import Cell, Ints, Pattern, Progress, QuadTree, counted
from lifelab.core.backend import ShownInNotebook
from lifelab.formats.reader import read_stored
from lifelab.formats.writer import write_text
from lifelab.knowledge.asking import standing_of_find
from lifelab.knowledge.standing import Standing
from lifelab.knowledge.words import label_of
from lifelab.searches.results import Row

FOUND = "found"
NONE = "none"
UNKNOWN = "unknown"
# A larger solution is a whole board rather than an object, so nobody asks whether it is known.
_MAX_CELLS_LOOKED_UP = 2000


@dataclass(frozen=True, eq=False)
class Solution:
    """A pattern that the engine has confirmed. `origin` says how it was found."""

    rle: str
    population: int
    title: str
    origin: str
    subtitle: str = ""

    @classmethod
    def of(cls, pattern: Pattern, title: str, origin: str, subtitle: str = "") -> "Solution":
        return cls(write_text(pattern), pattern.population, title, origin, subtitle)

    @cached_property
    def pattern(self) -> Pattern:
        return read_stored(self.rle)

    @property
    def caption(self) -> str:
        """What is said of it on the board."""
        return f"{self.title} · {self.subtitle}" if self.subtitle else self.title

    @property
    def record(self) -> dict[str, object]:
        return {"rle": self.rle, "population": self.population}

    def cells_added_to(self, before: QuadTree) -> Ints:
        """`before` is the live cells of its task."""
        return (self.pattern.alive - before).cells()

    def for_catalogue(self) -> Pattern:
        return self.pattern


@dataclass(frozen=True, eq=False)
class Answer(ShownInNotebook):
    """`status` is none only once that is proved, within the bounds that the summary states."""

    status: str
    summary: str
    solutions: Sequence[Solution] = ()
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
    # Whether each solution is known. Only a task that finds objects asks that, once it has ended.
    standings: Mapping[Solution, Standing] = field(default_factory=dict)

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

    @property
    def known(self) -> str | None:
        """The source that has the first solution."""
        return self._first_standing.known if self._first_standing else None

    @property
    def is_new(self) -> bool:
        return bool(self._first_standing and self._first_standing.is_new)

    @property
    def _first_standing(self) -> Standing | None:
        return self.standings.get(self.solutions[0]) if self.standings else None

    def with_standings(self, progress: Progress) -> "Answer":
        small = (each for each in self.solutions if each.population <= _MAX_CELLS_LOOKED_UP)
        return replace(self, standings={each: standing_of_find(each.pattern, progress) for each in small})

    def as_dict(self) -> dict[str, object]:
        """The keys and values that `lifelab solve --json` prints for every task."""
        keys = ("status", "rle", "population", "minimal", "conflict", "summary", "known", "is_new")
        return {key: getattr(self, key) for key in keys}

    @cached_property
    def groups(self) -> dict[Solution, list[Solution]]:
        """The solutions that share a row of the table, by the first of each."""
        groups: dict[Hashable, list[Solution]] = {}
        for solution in self.solutions:
            groups.setdefault(self.group_key(solution), []).append(solution)
        return {group[0]: group for group in groups.values()}

    def group_key(self, solution: Solution) -> Hashable:
        """Equal for the solutions of one group. As a rule, each stands alone."""
        return solution

    def rows(self, wanted: str = "") -> list[Row]:
        """A row for each group whose title has those words."""
        key = name_key(wanted)
        return [self.row_for(group) for first, group in self.groups.items() if not key or key in name_key(first.title)]

    def row_for(self, group: Sequence[Solution]) -> Row:
        first = group[0]
        origin = Origin("designed", first.origin)
        row = Row(first, first.title, first.subtitle, (), first.record, first.for_catalogue, lambda _: origin)
        if not (standing := self.standings.get(first)):
            return row
        subtitle = " · ".join(words for words in (first.subtitle, label_of(standing)) if words)
        return replace(row, subtitle=subtitle, standing=standing, rule=first.pattern.rule)


def seconds_in_words(seconds: float) -> str:
    return counted(int(seconds), "second") if seconds == int(seconds) else f"{seconds:g} seconds"


def out_of_time(seconds: float, partial: Pattern | None = None) -> Answer:
    return Answer(UNKNOWN, f"Nothing found in {seconds_in_words(seconds)}", partial=partial, is_cut_short=True)
