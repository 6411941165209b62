"""A hunt's finds as the user gets them: a row for each family, by period."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

from lifelab.analysis.words.names import in_sentence
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.folding import name_key
from lifelab.core import Rule, counted
from lifelab.formats.codecs.rle import rle_body
from lifelab.formats.reader import read_stored
from lifelab.knowledge.standing import Standing, Status
from lifelab.knowledge.words import label_of
from lifelab.searches.hasslers.hunt.families import Family
from lifelab.searches.hasslers.hunt.work import HuntFind
from lifelab.searches.hasslers.knowing import record_of
from lifelab.searches.results import Report, Row

# Neither the library nor a pack has it, or its rule has no collection.
_IN_NO_SOURCE = (Status.NOT_FOUND, Status.NOTHING_TO_COMPARE)
# The word by which the table is filtered to those.
_NEW = "new"


class Judged(NamedTuple):
    """A family, as the variant that stands for it: the smallest that is known, or else the smallest."""

    family: Family
    find: HuntFind
    standing: Standing

    @classmethod
    def of(cls, family: Family, standings: Mapping[str, Standing]) -> Self:
        variants = [cls(family, each, standings[each.oscillator.apgcode]) for each in family.variants]
        return min(variants, key=lambda each: (each.is_in_no_source, not each.standing.known))

    @property
    def is_in_no_source(self) -> bool:
        return self.standing.status in _IN_NO_SOURCE

    def row(self, rule: Rule) -> Row:
        find, standing = self.find, self.standing
        oscillator = find.oscillator
        title = f"Period {oscillator.period:,}"
        detail = f"from {in_sentence(find.object_name)} under the symmetry “{find.symmetry}”"
        origin = Origin("hunt", detail, find.start_rle, oscillator.generation)
        record = record_of(oscillator, standing) | {
            "is_in_no_source": self.is_in_no_source,
            "object": find.object_name,
            "symmetry": find.symmetry,
            "start": find.start_rle,
        }
        remarks = [label_of(standing), find.symmetry, " + ".join(oscillator.catalysts)]
        return Row(
            key=(self.family.key, rule),
            title=f"{title}: {standing.name}" if standing.name else title,
            subtitle=" · ".join(remark for remark in remarks if remark),
            figures=(f"{oscillator.cells:,}", f"{standing.record.smallest:,}" if standing.record else "–"),
            record=record,
            load=partial(read_stored, oscillator.rle),
            trace_origin=lambda _: origin,
            apgcode=oscillator.apgcode,
            standing=standing,
            rule=rule,
        )


@dataclass(frozen=True)
class HuntResults:
    rule: Rule
    families: Sequence[Family]
    # By apgcode, for every variant. The user's catalogue has no say in them, since the hunt itself fills that.
    standings: Mapping[str, Standing]
    # How far the sweep has got, in words.
    reach: str
    is_cut_short: bool = False
    warning: str = ""

    @cached_property
    def _judged(self) -> list[Judged]:
        judged = [Judged.of(family, self.standings) for family in self.families]
        return sorted(judged, key=lambda each: (each.family.period, each.find.oscillator.cells))

    @property
    def summary(self) -> str:
        periods = {family.period for family in self.families}
        new = sum(each.is_in_no_source for each in self._judged)
        found = counted(len(self.families), "oscillator")
        if len(periods) > 1:
            found += f" of {len(periods):,} different periods"
        if new:
            found += f", {new:,} of them unknown to LifeLab"
        return f"{found}; {self.reach}"

    def rows(self, wanted: str = "") -> list[Row]:
        """`wanted` is a period, the word `new`, or words of a title."""
        key = name_key(wanted)
        if key == _NEW:
            return [each.row(self.rule) for each in self._judged if each.is_in_no_source]
        if key.isdecimal():
            return [each.row(self.rule) for each in self._judged if str(each.family.period) == key]
        rows = [each.row(self.rule) for each in self._judged]
        return [row for row in rows if key in name_key(row.title)]

    def report(self) -> Report:
        return Report([row.record for row in self.rows()], self._lines(), self.summary)

    def _lines(self) -> Iterator[str]:
        for row in self.rows():
            cells, record = row.figures
            yield f"{row.title} · {cells} cells (record {record}) · {row.subtitle} · {rle_body(str(row.record['rle']))}"
        new = [each for each in self._judged if each.is_in_no_source]
        for heading, listed in ("Periods found", self._judged), ("Periods with a find in no source", new):
            periods = dict.fromkeys(str(each.family.period) for each in listed)
            yield f"{heading}: {', '.join(periods) or 'none'}"
