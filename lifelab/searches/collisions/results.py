"""What comes of it when gliders meet."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from lifelab.analysis.words.names import in_sentence
from lifelab.catalogue import library
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.folding import name_key
from lifelab.core import Pattern, Progress, counted
from lifelab.formats.codecs.rle import rle_body
from lifelab.formats.reader import read_stored
from lifelab.searches.results import Report, Row

# What can become of a target.
SURVIVES = "survives"
MOVES = "moves"
DESTROYED = "is destroyed cleanly"
CHANGES = "becomes something else"
OUTCOMES = (SURVIVES, MOVES, DESTROYED, CHANGES)
# A search for a product stops at this many finds.
MAX_FINDS = 200
_MAX_NAME_CHARACTERS = 80


class GliderCourse(NamedTuple):
    """How a sweep's glider comes at its target."""

    lane: int
    heading: str
    phase: int


class Growth(NamedTuple):
    """The verdict on a collision that the classifier had to finish, such as one that goes on making things."""

    kind: str
    period: int | None
    speed: str | None


@dataclass(frozen=True)
class Collision:
    """A collision and its result. `product` names what is left; `outcome` is what became of any target."""

    rle: str
    approach: str
    product: str
    # These three are None if it does not settle.
    census: dict[str, int] | None
    lifespan: int | None
    population: int | None
    outcome: str | None = None
    course: GliderCourse | None = None
    growth: Growth | None = None

    def pattern(self) -> Pattern:
        return replace(read_stored(self.rle), name=f"Collision: {in_sentence(self.product)[:_MAX_NAME_CHARACTERS]}")

    @cached_property
    def row(self) -> Row:
        record: dict[str, object] = {
            "rle": self.rle,
            "lifespan": self.lifespan,
            "census": self.census,
            "product": self.product,
            "outcome": self.outcome,
            "approach": self.approach,
        }
        if self.course:
            record |= self.course._asdict()
        return Row(
            key=self.rle,
            title=f"Target {self.outcome}" if self.outcome in (SURVIVES, DESTROYED) else self.product,
            subtitle=f"{self.product} · {self.approach}" if self.outcome == SURVIVES else self.approach,
            figures=(f"{self.lifespan:,}" if self.lifespan else "–",),
            record=record,
            load=self.pattern,
            trace_origin=self._origin,
        )

    def _origin(self, _progress: Progress) -> Origin:
        return Origin("collision", f"({self.approach})")


def _filter_for(wanted: str) -> Callable[[Collision], bool]:
    """An object's name must match whole, so that a boat is not a long boat; other words match anywhere."""
    # The user may type a question, such as "a pond?".
    wanted = re.sub(r"(?i)^\s*an?\s+|\?", "", wanted)
    known = library.named(wanted)
    if known and known.apgcode:
        return lambda each: known.apgcode in (each.census or ()) or known.name == each.product
    if key := name_key(wanted):
        return lambda each: any(
            key in name_key(text) for text in (each.product, each.outcome or "", *(each.census or ()))
        )
    return lambda _: True


def finds_in_words(finds: int, tries: int) -> str:
    """Such as `3 of 1,000 collisions`."""
    count = f"{finds:,}" if finds else "None"
    if finds == MAX_FINDS:
        count += " or more"
    return f"{count} of {counted(tries, 'collision')}"


@dataclass(frozen=True)
class Collisions:
    collisions: tuple[Collision, ...] = ()
    warning: str = ""
    # What to say of them, if not how many they are.
    remark: str = ""

    @property
    def summary(self) -> str:
        if self.remark:
            return self.remark
        words = counted(len(self.collisions), "collision")
        counts = Counter(each.outcome for each in self.collisions)
        if fates := [f"{outcome} in {counts[outcome]:,}" for outcome in OUTCOMES if outcome in counts]:
            words += f": the target {', '.join(fates)}"
        return words

    def rows(self, wanted: str = "") -> list[Row]:
        """The collisions that make what is `wanted`, by outcome and then by product, the smallest first."""

        def order(each: Collision) -> tuple[int, float, str, int]:
            size = each.population or float("inf")
            return OUTCOMES.index(each.outcome or SURVIVES), size, each.product, each.lifespan or 0

        return [each.row for each in sorted(filter(_filter_for(wanted), self.collisions), key=order)]

    def report(self, wanted: str) -> Report:
        rows = self.rows(wanted)
        width = max((len(row.title) for row in rows), default=0)
        lines = (
            f"{row.title:<{width}} {row.subtitle:<14} {row.figures[0]:>6}  {rle_body(str(row.key))}" for row in rows
        )
        summary = f"{self.summary}; {len(rows):,} shown" if wanted else self.summary
        return Report([row.record for row in rows], lines, summary)
