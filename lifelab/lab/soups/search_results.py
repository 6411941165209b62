"""A search's census as people read it: what is rare, what is new to them, and where each thing came from."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.sampled_run import SampledRun
from lifelab.analysis.classify.verdicts import ranked
from lifelab.analysis.known_patterns import name_of, rarity_of
from lifelab.analysis.objects.board_objects import find_objects, stands_clear
from lifelab.analysis.objects.measures import speed_of
from lifelab.analysis.recurrence import translation
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.library import object_of
from lifelab.catalogue.sql.database import has_catalogue
from lifelab.catalogue.store import open_catalogue
from lifelab.core import Pattern, PatternError, Progress, QuadTree, Rect, Rule, counted
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.writer import pattern_text
from lifelab.lab.results import Row
from lifelab.lab.soups import checkpoints
from lifelab.lab.soups.census import KERNELS, Census, run_soups
from lifelab.lab.soups.generator import Soups

ORDERS = ("Rarest", "Commonest", "First finds", "Spaceships", "Oscillators", "Long-lived")
_PREFIXES = {"Spaceships": ("xq", "ov_q"), "Oscillators": ("xp", "ov_p")}
# A find is rare if it is less than one in this many of the objects that soups make.
RARE = 10_000_000
_UNSPELLED = {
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
    count: int  # type: ignore[assignment]
    # How many Catagolue's census would lead one to expect; None where it has no figure.
    expected: float | None
    one_in: float
    is_new: bool


@dataclass(frozen=True)
class SearchResults:
    soups: Soups
    census: Census
    familiar: frozenset[str] = frozenset()
    rate: float = 0.0
    warning: str = ""
    catalogued: frozenset[str] = frozenset()

    @classmethod
    def of(cls, soups: Soups, census: Census) -> "SearchResults":
        """The results of a census. What is in the catalogue, or has come up in another search, is no first find."""
        own: frozenset[str] = frozenset()
        if has_catalogue():
            with suppress(PatternError, OSError), open_catalogue() as catalogue:
                own = frozenset(catalogue.apgcodes(soups.rule))
        return cls(soups, census, checkpoints.met_before(soups) | own, catalogued=own)

    @property
    def summary(self) -> str:
        pace = f", {self.rate:,.0f} a second" if self.rate >= 1 else ""
        wild = sum(count for code, count in self.census.counts.items() if code.startswith(("zz", "PATH")))
        remark = f"; {wild:,} exploded or would not settle" if wild else ""
        return f"{counted(len(self.census.counts), 'kind')} in {counted(self.census.soups, 'soup')}{pace}{remark}"

    def as_dict(self) -> dict[str, Any]:
        """The keys and values that `lifelab search --json` prints."""
        soups, census, counts = self.soups, self.census, ranked(self.census.counts)
        return {
            "soups": census.soups,
            "seed": soups.seed,
            "symmetry": soups.symmetry,
            "rule": str(soups.rule),
            "census": counts,
            "samples": {code: [soups.seed_of(number) for number in census.samples[code]] for code in counts},
            "longest": {soups.seed_of(number): lifespan for lifespan, number in census.longest},
        }

    def object_counts(self) -> list[ObjectCount]:
        """The count of each object, commonest first."""
        total, counts = self.census.counts.total(), []
        for code, count in sorted(self.census.counts.items(), key=lambda item: (-item[1], item[0])):
            listed = rarity_of(code, self.soups.rule) if self.soups.is_standard else None
            # What Catagolue's table lacks is rarer than all that it has.
            one_in = listed or (math.inf if self.soups.is_standard and _is_spelled(code) else total / count)
            counts.append(ObjectCount(code, count, listed and total / listed, one_in, code not in self.familiar))
        return counts

    def rare_rows(self) -> list[Row]:
        return [self._row(each) for each in self.object_counts() if each.one_in >= RARE and _is_spelled(each.apgcode)]

    def rows(self, wanted: str = "") -> list[Row]:
        """The rows in one of the `ORDERS`, some of which also leave out the other kinds."""
        if wanted == "Long-lived":
            return [self._long_lived_row(*pair) for pair in self.census.longest]
        counts = self.object_counts()
        counts = [each for each in counts if each.apgcode.startswith(_PREFIXES.get(wanted, ""))]
        if wanted != "Commonest":
            counts.sort(key=lambda each: (wanted == "First finds" and not each.is_new, -each.one_in, each.count))
        return [self._row(each) for each in counts]

    def _row(self, each: ObjectCount) -> Row:
        code, soups, numbers = each.apgcode, self.soups, self.census.samples[each.apgcode]
        name = name_of(code, soups.rule)
        title = name or next((words for start, words in _UNSPELLED.items() if code.startswith(start)), code)
        is_new = _is_spelled(code) and not name and code not in self.catalogued
        remarks = (
            ["New"] * is_new
            + ["Rare"] * (each.one_in >= RARE)
            + [_kind(code, soups.rule) if _is_spelled(code) else code]
        )
        record = {"apgcode": code, "name": name, "count": each.count, "expected": each.expected, "new": each.is_new}
        return Row(
            (code, soups.rule) if _is_spelled(code) else (code, soups),
            title,
            " · ".join(remarks),
            (f"{each.count:,}", _rounded(each.expected)),
            record | {"samples": [soups.seed_of(number) for number in numbers]},
            partial(object_of, code, soups.rule) if _is_spelled(code) else partial(soups.pattern, numbers[0]),
            partial(origin_in, soups, numbers[0], code),
            code,
            tuple(numbers),
        )

    def _long_lived_row(self, lifespan: int, number: int) -> Row:
        seed = self.soups.seed_of(number)
        return Row(
            (number, self.soups),
            f"About {lifespan:,} generations",
            f"soup no. {number:,}",
            (),
            {"lifespan": lifespan, "samples": [seed]},
            partial(self.soups.pattern, number),
            partial(origin_in, self.soups, number, ""),
            samples=(number,),
        )


def _is_spelled(code: str) -> bool:
    return code.startswith("x")


@lru_cache(maxsize=4096)
def _kind(code: str, rule: Rule) -> str:
    letter, number = re.findall(r"x(.)([0-9]+)", code)[0]
    if letter != "q":
        return "still life" if letter == "s" else f"period {number}"
    ship = object_of(code, rule)
    move = translation(ship.alive, advanced(ship, int(number), AT_ONCE).alive, rule.grid)
    return f"{speed_of(int(number), move or (0, 0)) or 'spaceship'}, period {number}"


def _rounded(expected: float | None) -> str:
    if expected is None:
        return "–"
    return f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}" if expected >= 0.001 else "<0.001"


def origin_in(soups: Soups, number: int, apgcode: str, progress: Progress) -> Origin:
    """The soup, and the place and generation from which the object stays. With no such object, the soup's end."""
    prepare_kernels(progress, KERNELS)
    soup, soup_outcomes = soups.pattern(number), run_soups(soups, range(number, number + 1), progress)
    end, (left, top, _, _) = int(soup_outcomes.ends[0]), soup.bounds or Rect(0, 0, 0, 0)
    run = SampledRun(soup, EngineOptions(), Budget(progress=progress))
    objects = find_objects(Pattern(run.board(end), soups.rule, end), budget=Budget(progress=progress))
    thing = next((each for each in objects if each.apgcode == apgcode), None)
    generation, area = int(soup_outcomes.lifespans[0]) or end, None
    if thing and (cycle := thing.cycle):

        def alone(moment: int) -> QuadTree:
            return QuadTree.from_cells(cycle.at(moment - end) + thing.origin)

        generation = run.first_generation(lambda moment: stands_clear(alone(moment), run.board(moment)), end)
        area = alone(generation).bounds if any(cycle.displacement) else thing.reach
    elif sources := [each for each in objects if not each.cycle]:
        area = max(sources, key=lambda each: len(each.cells)).reach
    elif ash := [each.reach for each in objects if each.kind != "spaceship"]:
        area = reduce(Rect.union, ash)
    detail = f"{soups.seed_of(number)} ({soups.symmetry})"
    return Origin("soup", detail, pattern_text(soup), generation, area and tuple(area.shifted(left, top)))
