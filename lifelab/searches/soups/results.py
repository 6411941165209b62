"""A soup search's census as people read it: what is rare, and what is new to them."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from lifelab.analysis.known_patterns import rarity_of
from lifelab.analysis.objects.apgcodes import ranked
from lifelab.analysis.objects.measures import speed_of
from lifelab.analysis.recurrence import translation
from lifelab.catalogue.library import object_of
from lifelab.catalogue.sql.database import has_catalogue
from lifelab.catalogue.store import open_catalogue
from lifelab.core import Pattern, PatternError, Rule, counted
from lifelab.core.backend import ResultList, ShownInNotebook
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.knowledge.asking import standings_of
from lifelab.knowledge.standing import LIBRARY, Standing
from lifelab.knowledge.words import label_of
from lifelab.searches.results import Report, Row, ScriptResult, script_results
from lifelab.searches.soups import stored
from lifelab.searches.soups.census import Census
from lifelab.searches.soups.generator import Soups
from lifelab.searches.soups.origin import origin_in

RAREST = "Rarest"
COMMONEST = "Commonest"
FIRST_FINDS = "First finds"
SPACESHIPS = "Spaceships"
OSCILLATORS = "Oscillators"
LONG_LIVED = "Long-lived"
ORDERS = (RAREST, COMMONEST, FIRST_FINDS, SPACESHIPS, OSCILLATORS, LONG_LIVED)
# A find is rare if it is less than one in this many of the objects that soups make.
RARE_ONE_IN = 10_000_000
# The orders that show only some kinds, by how their apgcodes start.
_PREFIXES = {SPACESHIPS: ("xq", "ov_q"), OSCILLATORS: ("xp", "ov_p")}
# Catagolue's codes that spell no cells, by how they start.
_TITLES = {
    "yl": "Grows for ever",
    "ov_": "Very large object",
    "zz_EXPLOSIVE": "Explodes",
    "zz_": "Grows irregularly",
    "PATHOLOGICAL": "Does not settle",
    "methuselah": "Methuselah",
    "messless": "Vanishes late",
    "megasized": "Leaves very much",
}


class ObjectCount(NamedTuple):
    apgcode: str
    occurrences: int
    # How many Catagolue's census would lead one to expect; None where it has no figure.
    expected: float | None
    one_in: float
    is_first_find: bool


@dataclass(frozen=True)
class SoupResults:
    soups: Soups
    census: Census
    # The names of the objects in the user's catalogue, by apgcode.
    own_names: Mapping[str, str] = field(default_factory=dict)
    # The apgcodes that are in the user's catalogue, or that other searches have shown.
    familiar: frozenset[str] = frozenset()
    # Soups a second.
    rate: float = 0.0
    warning: str = ""

    @classmethod
    def of(cls, series: Soups, census: Census) -> "SoupResults":
        """The results of a census. What is in the catalogue, or has come up in another search, is no first find."""
        catalogued: frozenset[str] = frozenset()
        own_names = {}
        if has_catalogue():
            with suppress(PatternError, OSError), open_catalogue() as catalogue:
                catalogued = frozenset(catalogue.apgcodes(series.rule))
                own_names = catalogue.names_of(catalogued, series.rule)
        return cls(series, census, own_names, familiar=stored.met_before(series) | catalogued)

    @property
    def summary(self) -> str:
        words = f"{counted(len(self.census.counts), 'kind')} in {counted(self.census.soups, 'soup')}"
        if self.rate >= 1:
            words += f", {self.rate:,.0f} a second"
        if unsettled := sum(count for code, count in self.census.counts.items() if code.startswith(("zz", "PATH"))):
            words += f"; {unsettled:,} exploded or would not settle"
        return words

    def as_dict(self) -> dict[str, Any]:
        """The keys and values that `lifelab search --json` prints."""
        series, census = self.soups, self.census
        counts = ranked(census.counts)
        standings = standings_of(list(filter(spells_cells, counts)), series.rule, self.own_names)
        return {
            "soups": census.soups,
            "seed": series.seed,
            "symmetry": series.symmetry,
            "rule": str(series.rule),
            "census": counts,
            "samples": {code: [series.seed_of(number) for number in census.samples[code]] for code in counts},
            "longest": {series.seed_of(number): lifespan for lifespan, number in census.longest},
            "known": {code: standings[code].known for code in counts if code in standings},
            "new_objects": [code for code in counts if code in standings and standings[code].is_new],
        }

    def report(self) -> Report:
        return Report([self.as_dict()], self._lines())

    def _lines(self) -> Iterator[str]:
        """The rarest come last, where a terminal leaves them in view."""
        yield f"{'Count':>12} {'Expected':>12}  {'Object':<30} {'First soup':<22} Notes"
        for row in reversed(self.rows()):
            count, expected = row.figures
            first_soup = self.soups.seed_of(row.samples[0])
            yield f"{count:>12} {expected:>12}  {row.title:<30} {first_soup:<22} {row.subtitle}"
        for lifespan, number in self.census.longest[:1]:
            yield f"Longest-lived: soup no. {number:,}, about {lifespan:,} generations"
        yield f"{self.summary} (seed {self.soups.seed})"

    def for_scripts(self) -> "SoupCensus":
        return SoupCensus(**self.as_dict(), _results=self)

    def object_counts(self) -> list[ObjectCount]:
        """The count of each object, commonest first."""
        total = self.census.counts.total()
        ordered = sorted(self.census.counts.items(), key=lambda item: (-item[1], item[0]))
        return [self._object_count(code, count, total) for code, count in ordered]

    def _object_count(self, code: str, count: int, total: int) -> ObjectCount:
        is_first_find = code not in self.familiar
        if self.soups.is_standard and (one_in := rarity_of(code, self.soups.rule)):
            return ObjectCount(code, count, total / one_in, one_in, is_first_find)
        if self.soups.is_standard and spells_cells(code):
            # What Catagolue's table lacks is rarer than all that it has.
            return ObjectCount(code, count, None, math.inf, is_first_find)
        return ObjectCount(code, count, None, total / count, is_first_find)

    def rare_rows(self) -> list[Row]:
        rare = [each for each in self.object_counts() if each.one_in >= RARE_ONE_IN and spells_cells(each.apgcode)]
        return self._rows(rare)

    def rows(self, wanted: str = "") -> list[Row]:
        """The rows in one of the `ORDERS`, some of which also leave out the other kinds."""
        if wanted == LONG_LIVED:
            return [self._long_lived_row(lifespan, number) for lifespan, number in self.census.longest]
        counts = [each for each in self.object_counts() if each.apgcode.startswith(_PREFIXES.get(wanted, ""))]
        if wanted != COMMONEST:
            counts.sort(key=lambda each: (-each.one_in, each.occurrences))
        if wanted == FIRST_FINDS:
            counts.sort(key=lambda each: not each.is_first_find)
        return self._rows(counts)

    def _rows(self, counts: list[ObjectCount]) -> list[Row]:
        codes = [each.apgcode for each in counts if spells_cells(each.apgcode)]
        standings = standings_of(codes, self.soups.rule, self.own_names)
        return [self._row(each, standings.get(each.apgcode)) for each in counts]

    def _row(self, each: ObjectCount, standing: Standing | None) -> Row:
        code, series = each.apgcode, self.soups
        numbers = self.census.samples[code]
        name = standing.name if standing else None
        remarks = []
        is_named_by_library = standing and standing.known == LIBRARY and name
        if standing and not is_named_by_library and (label := label_of(standing)):
            remarks.append(label)
        if each.one_in >= RARE_ONE_IN:
            remarks.append("Rare")
        remarks.append(_kind_in_words(code, series.rule) if spells_cells(code) else code)
        record: dict[str, object] = {
            "apgcode": code,
            "name": name,
            "count": each.occurrences,
            "expected": each.expected,
            "new": each.is_first_find,
            "known": standing.known if standing else None,
            "is_new": bool(standing and standing.is_new),
            "samples": [series.seed_of(number) for number in numbers],
        }
        return Row(
            key=(code, series.rule) if spells_cells(code) else (code, series),
            title=name or next((title for start, title in _TITLES.items() if code.startswith(start)), code),
            subtitle=" · ".join(remarks),
            figures=(f"{each.occurrences:,}", _rounded(each.expected)),
            record=record,
            load=partial(object_of, code, series.rule) if spells_cells(code) else partial(series.pattern, numbers[0]),
            trace_origin=partial(origin_in, series, numbers[0], code),
            apgcode=code,
            samples=tuple(numbers),
            standing=standing,
            rule=series.rule,
        )

    def _long_lived_row(self, lifespan: int, number: int) -> Row:
        return Row(
            key=(number, self.soups),
            title=f"About {lifespan:,} generations",
            subtitle=f"soup no. {number:,}",
            figures=(),
            record={"lifespan": lifespan, "samples": [self.soups.seed_of(number)]},
            load=partial(self.soups.pattern, number),
            trace_origin=partial(origin_in, self.soups, number, ""),
            samples=(number,),
        )


@dataclass(frozen=True, repr=False)
class SoupCensus(ShownInNotebook):
    """What a script gets of a soup search, under the JSON keys of `lifelab search`."""

    soups: int
    seed: str
    symmetry: str
    rule: str
    census: dict[str, int]
    samples: dict[str, list[str]]
    longest: dict[str, int]
    known: dict[str, str | None]
    new_objects: list[str]
    _results: SoupResults = field(compare=False)

    @property
    def objects(self) -> list[ScriptResult]:
        """A row for each kind of object, the rarest first."""
        return script_results(self._results.rows())

    def soup(self, seed: str) -> Pattern:
        """The soup of a seed in `samples` or `longest`."""
        if not isinstance(seed, str):
            raise TypeError(f"seed is a string, not {type(seed).__name__}")
        number = seed.removeprefix(self.seed)
        if not seed.startswith(self.seed) or not number.isdecimal():
            raise ValueError(f"the seeds of this search are {self.seed!r} with a number, unlike {seed!r}")
        return self._results.soups.pattern(int(number))

    def as_dict(self) -> dict[str, Any]:
        return self._results.as_dict()

    def __repr__(self) -> str:
        return f"<SoupCensus: {self._results.summary}>"

    def _repr_html_(self) -> str | None:
        return ResultList(self.objects)._repr_html_()


def spells_cells(code: str) -> bool:
    return code.startswith("x")


@lru_cache(maxsize=4096)
def _kind_in_words(code: str, rule: Rule) -> str:
    letter, period = re.findall(r"x(.)([0-9]+)", code)[0]
    if letter == "s":
        return "still life"
    if letter == "p":
        return f"period {period}"
    ship = object_of(code, rule)
    move = translation(ship.alive, advanced(ship, int(period), AT_ONCE).alive, rule.grid)
    return f"{speed_of(int(period), move or (0, 0)) or 'spaceship'}, period {period}"


def _rounded(expected: float | None) -> str:
    if expected is None:
        return "–"
    if expected >= 10:
        return f"{expected:,.0f}"
    return f"{expected:.2g}" if expected >= 0.001 else "<0.001"
