"""An entry of the user's catalogue, and its form as plain data."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import astuple

from lifelab.analysis.classify.classification import Classification
from lifelab.catalogue.duplicates import DuplicateKeys, keys_of
from lifelab.catalogue.features import Features, features_of, may_be_incomplete
from lifelab.catalogue.folding import name_key
from lifelab.core import Pattern, PatternError, Progress, quoted
from lifelab.formats.reader import read_stored
from lifelab.formats.writer import pattern_text


class DamagedEntry(PatternError):
    """An entry whose record or pattern cannot be read. `stored` is the record's bytes, if it is the record."""

    def __init__(self, cause: str, stored: bytes = b"") -> None:
        super().__init__(cause)
        self.stored = stored


def entry_label(number: int, name: str) -> str:
    """How a message names an entry. Only one that is stored has a number."""
    return f"entry {number}, {quoted(name, 60)}," if number > 0 else quoted(name, 60)


def clean_text(text: str) -> str:
    """The text without what SQLite or UTF-8 cannot hold."""
    return text.replace("\0", " ").encode(errors="replace").decode()


def tidy_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Tags are lower case, and commas separate them."""
    parts = (" ".join(clean_text(part).casefold().split()) for tag in tags for part in tag.split(","))
    return tuple(sorted(set(filter(None, parts))))


def tidy_names(names: Iterable[str]) -> tuple[str, ...]:
    """Names of collections keep their case, but do not differ by it alone."""
    tidy = filter(None, (" ".join(clean_text(name).split()) for name in names))
    return tuple(sorted({name.casefold(): name for name in tidy}.values()))


@dataclass(frozen=True)
class Origin:
    """Running `start` (pattern text; None for the entry itself) to `generation` shows the entry in `area`."""

    kind: str = "drawn"
    detail: str = ""
    start: str | None = None
    generation: int | None = None
    area: tuple[int, ...] | None = None

    def __str__(self) -> str:
        source = f"{self.kind} {self.detail}".strip()
        return f"{source}, generation {self.generation:,}" if self.generation else source


class Listing(NamedTuple):
    """What lists show of an entry."""

    id: int
    name: str
    kind: str
    period: int | None
    speed: str | None
    apgcode: str | None
    population: int
    rule: str
    tags: tuple[str, ...]
    # The population of the smallest phase, and the size of the box.
    cells: int
    width: int
    height: int
    heat: float | None
    created: str
    # What it is as a reaction, such as a conduit or a synthesis.
    role: str | None = None
    discoverer: str | None = None
    year: int | None = None


@dataclass(frozen=True)
class Entry:
    """An entry of the catalogue. `text` is the pattern as RLE or macrocell; `id` is 0 until it is stored."""

    text: str
    rule: str
    population: int
    classification: dict[str, Any]
    keys: DuplicateKeys
    name: str
    author: str = ""
    notes: str = ""
    tags: tuple[str, ...] = ()
    origin: Origin = Origin()
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    id: int = 0
    collections: tuple[str, ...] = ()
    # None in records from before version 3 of the catalogue.
    features: Features | None = None
    # True in records from before version 4, whose features were what had been found when half a second was up.
    has_timed_features: bool = False

    @classmethod
    def of(
        cls, pattern: Pattern, result: Classification, name: str, progress: Progress | None = None, **more: Any
    ) -> Entry:
        text, keys = pattern_text(pattern), keys_of(pattern, result, progress)
        verdict = result.as_dict()
        more["features"] = features_of(pattern, verdict, result, progress)
        return cls(text, str(pattern.rule), pattern.population, verdict, keys, clean_text(name), **more)

    def pattern(self) -> Pattern:
        """The entry's pattern, under its present name, author and notes."""
        try:
            stored = read_stored(self.text)
        except PatternError as error:
            raise DamagedEntry(
                f"{entry_label(self.id, self.name)} has a pattern that cannot be read: {error}"
            ) from None
        comments = tuple(self.notes.splitlines())
        return Pattern(stored.board, stored.rule, stored.generation, self.name, self.author, comments)

    @property
    def needs_survey(self) -> bool:
        """Whether its features must be worked out again before a search can rely on them."""
        return self.has_timed_features and may_be_incomplete(self.classification)

    def census(self, key: str) -> dict[str, int]:
        """The verdict's `census` or `emits`; empty if it has none."""
        return census if isinstance(census := self.classification.get(key), dict) else {}

    @property
    def role(self) -> str | None:
        """What it is as a reaction, if it is one."""
        reaction = self.classification.get("reaction")
        return clean_text(str(reaction["role"])) if isinstance(reaction, dict) and reaction.get("role") else None

    def memberships(self) -> set[tuple[str, str]]:
        """The keys and values of the filters `collection`, `contains` and `makes` that find it, and its role."""
        left = self.census("census") if self.classification.get("lifespan") else {}
        return {
            *([("role", self.role)] if self.role else []),
            *(("collection", name) for name in self.collections),
            *(("contains", name_key(clean_text(each))) for each in (self.features.objects if self.features else ())),
            *(("makes", name_key(clean_text(each))) for each in (*left, *self.census("emits"))),
        }

    def as_record(self) -> dict[str, Any]:
        return vars(self) | {"keys": self.keys._asdict(), "origin": vars(self.origin)}

    @classmethod
    def from_record(cls, record: Any, number: int = 0) -> Entry:
        """The inverse of `as_record`, for data from outside. Its id is `number`, whatever the record says."""
        try:
            stored = msgspec.convert(record, _Record)
        except (msgspec.ValidationError, UnicodeError):
            stored = None
        if not stored or not stored.has_clean_texts:
            raise PatternError("its record in the index is malformed")
        parts = {
            "classification": record["classification"],
            "keys": DuplicateKeys(*astuple(stored.keys)),
            "origin": Origin(*astuple(stored.origin)),
            "tags": tidy_tags(stored.tags),
            "collections": tidy_names(stored.collections),
            "features": stored.features,
            "has_timed_features": bool(record.get("has_timed_features", stored.features)),
            "id": number,
        }
        return cls(**record | parts)


class _RecordVerdict(msgspec.Struct):
    """The keys that the catalogue relies on. A verdict has many more."""

    kind: str
    summary: str
    period: int | None
    speed: str | None
    apgcode: str | None


class _RecordKeys(msgspec.Struct, forbid_unknown_fields=True):
    form: str
    cycle: str | None
    family: str | None


class _RecordOrigin(msgspec.Struct, forbid_unknown_fields=True):
    kind: str = Origin.kind
    detail: str = ""
    start: str | None = None
    generation: int | None = None
    area: tuple[int, ...] | None = None


class _Record(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """What the record of an `Entry` must look like, whichever release wrote it."""

    text: str
    rule: str
    population: int
    classification: _RecordVerdict
    keys: _RecordKeys
    name: str
    author: str = ""
    notes: str = ""
    tags: tuple[str, ...]
    origin: _RecordOrigin
    created: str = ""
    id: object = 0
    collections: tuple[str, ...] = ()
    features: Features | None = None
    has_timed_features: object = False

    @property
    def has_clean_texts(self) -> bool:
        verdict = self.classification
        own = [self.text, self.rule, self.name, self.author, self.notes, self.created, *astuple(self.keys)]
        of_verdict = [verdict.kind, verdict.summary, verdict.speed, verdict.apgcode]
        of_origin = [self.origin.kind, self.origin.detail, self.origin.start]
        joined = "".join(filter(None, [*own, *of_verdict, *of_origin]))
        return clean_text(joined) == joined


_RECORD_DECODER = msgspec.json.Decoder(_Record)


def text_in_record(data: bytes) -> str:
    """The `text` of a record in JSON. It is empty if `Entry.from_record` might refuse the record."""
    try:
        # msgspec does not check that what it skips is UTF-8, and it lets a NUL through.
        return "" if rb"\u0000" in data else _RECORD_DECODER.decode(data.decode()).text
    except (ValueError, RecursionError):
        return ""
