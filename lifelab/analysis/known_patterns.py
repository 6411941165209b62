"""The index of the built-in patterns: what people call them, and how often random soups make them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from lifelab.analysis.component_facts import component_facts
from lifelab.analysis.records import OSCILLATOR_RECORD_YEAR, PeriodRecords, all_records
from lifelab.analysis.rule_range import evolves_alike
from lifelab.core import LIFE, Rule
from lifelab.formats.codecs.apgcode import decode, kind_in, period_in
from lifelab.storage.folders import PATTERNS, RESOURCES

# An entry that is stored with a signal on its way in. Its apgcode is that of the rest.
COMPONENT = "component"
# The folders of `patterns/`, in the order in which the library shows them, and the kind that each holds.
KINDS = {
    "spaceships": "spaceship",
    "oscillators": "oscillator",
    "guns": "gun",
    "still-lifes": "still life",
    "components": COMPONENT,
    "methuselahs": "methuselah",
    "diehards": "diehard",
    "puffers": "puffer",
    "rakes": "rake",
    "spacefillers": "spacefiller",
    "scenes": "scene",
}
_FIELD = re.compile(r"#C (?P<key>aliases|apgcode|period|role|speed): (?P<value>.*)")


@dataclass(frozen=True)
class KnownPattern:
    """A classic has a file. The others are rows of tables, and their `rle` or else their apgcodes give the cells."""

    name: str
    kind: str
    period: int | None
    apgcode: str | None
    speed: str | None
    credit: str
    aliases: tuple[str, ...] = ()
    note: str = ""
    path: Path | None = None
    rle: str | None = None
    # What a component does, such as conduit or reflector.
    role: str | None = None
    # Whether it is in the library only as the smallest oscillator of its period.
    is_only_a_record: bool = False


class ComponentRow(NamedTuple):
    """A row of `components.tsv`. Its `source` is where the component is published."""

    name: str
    credit: str
    source: str
    rle: str


def _rows(path: Path) -> list[list[str]]:
    """The rows of a table, without its heading."""
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def _classic(path: Path, kind: str) -> KnownPattern:
    """The entry of an RLE file, from its comment lines."""
    fields = {}
    texts = defaultdict(list)
    for line in path.read_text("utf-8").splitlines():
        if match := _FIELD.fullmatch(line):
            fields[match["key"]] = match["value"]
        elif line.startswith("#"):
            tag, _, text = line.partition(" ")
            texts[tag].append(text)
    period = None
    if "apgcode" in fields:
        period = period_in(fields["apgcode"])
    elif "period" in fields:
        period = int(fields["period"])
    return KnownPattern(
        name=" ".join(texts["#N"]),
        kind=kind,
        period=period,
        apgcode=fields.get("apgcode"),
        speed=fields.get("speed"),
        credit=" ".join(texts["#O"]),
        aliases=tuple(fields["aliases"].split(", ")) if "aliases" in fields else (),
        note=" ".join(texts["#C"]),
        path=path,
        role=fields.get("role"),
    )


def component_rows() -> list[ComponentRow]:
    return [ComponentRow(*row) for row in _rows(PATTERNS / "components.tsv")]


def _listed_components() -> list[KnownPattern]:
    """The entries of the rows that have been measured."""
    return [
        KnownPattern(
            name=row.name,
            kind=COMPONENT,
            period=facts.period,
            apgcode=facts.apgcode,
            speed=None,
            credit=row.credit,
            note=f"{facts.sentence} From {row.source}.",
            rle=row.rle,
            role=facts.role,
        )
        for row in component_rows()
        if (facts := component_facts().get(row.name))
    ]


def _listed(row: list[str]) -> KnownPattern:
    """The entry of a row of `objects.tsv`."""
    name, apgcode, speed, *credits = row
    credit = ", ".join(each for each in credits if each)
    return KnownPattern(name, kind_in(apgcode), period_in(apgcode), apgcode, speed or None, credit)


def _as_record_holder(known: KnownPattern, records: PeriodRecords) -> KnownPattern:
    """The entry, which now also answers to a name such as `smallest p43`."""
    note = (
        f"With {records.oscillator_cells} cells in its smallest phase, this was the smallest oscillator "
        f"of period {records.period} known in {OSCILLATOR_RECORD_YEAR}."
    )
    return replace(known, aliases=(*known.aliases, f"smallest p{records.period}"), note=known.note or note)


def _only_a_record(apgcode: str, records: PeriodRecords) -> KnownPattern:
    """The entry of a record's holder that has no other name than the usual: 70P43 has 70 cells and period 43."""
    name = f"{records.oscillator_cells}P{records.period}"
    return KnownPattern(name, "oscillator", records.period, apgcode, None, "", is_only_a_record=True)


def _with_record_holders(entries: list[KnownPattern]) -> list[KnownPattern]:
    held = {each.holder.apgcode: each for each in all_records().values() if each.holder and each.period > 1}
    named = {known.apgcode for known in entries}
    entries = entries + [_only_a_record(code, records) for code, records in held.items() if code not in named]
    return [_as_record_holder(known, held[known.apgcode]) if known.apgcode in held else known for known in entries]


@cache
def known_patterns() -> tuple[KnownPattern, ...]:
    classics = [
        _classic(path, kind) for folder, kind in KINDS.items() for path in sorted((PATTERNS / folder).glob("*.rle"))
    ]
    objects = map(_listed, _rows(PATTERNS / "objects.tsv"))
    return (*_with_record_holders([*classics, *objects]), *_listed_components())


@cache
def _by_apgcode() -> dict[str, KnownPattern]:
    return {known.apgcode: known for known in known_patterns() if known.apgcode}


@cache
def _rarities() -> dict[str, float]:
    return {apgcode: float(one_in) for apgcode, one_in in _rows(RESOURCES / "rarity.tsv")}


def commonest_objects() -> list[str]:
    """The apgcodes of those that random soups leave most often in Life, the commonest first."""
    return list(_rarities())


def look_up(apgcode: str | None, rule: Rule) -> KnownPattern | None:
    """In another rule than Life, an object has its name if it evolves there just as it does in Life."""
    known = _by_apgcode().get(apgcode or "")
    if not known or rule.is_life:
        return known
    return known if rule.is_life_like and _works_in(known, rule.plain) else None


@lru_cache(maxsize=4096)
def _works_in(known: KnownPattern, rule: Rule) -> bool:
    cells = decode(known.apgcode or "").cells()
    return known.kind != COMPONENT and evolves_alike(cells, known.period or 1, LIFE, rule)


def name_of(apgcode: str | None, rule: Rule) -> str | None:
    known = look_up(apgcode, rule)
    return known.name if known else None


def rarity_of(apgcode: str | None, rule: Rule) -> float | None:
    """The number of objects that random soups leave for each one of this kind."""
    return _rarities().get(apgcode or "") if rule.is_life else None
