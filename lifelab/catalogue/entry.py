"""An entry of the user's catalogue, and its form as plain data."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from lifelab.analysis.classify.classification import Classification
from lifelab.catalogue.duplicates import DuplicateKeys, keys_of
from lifelab.core import Pattern, PatternError
from lifelab.formats.reader import read_text
from lifelab.formats.writer import pattern_text


def clean_text(text: str) -> str:
    """The text without what SQLite or UTF-8 cannot hold."""
    return text.replace("\0", " ").encode(errors="replace").decode()


def tidy_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Tags are lower case, and commas separate them."""
    parts = (" ".join(clean_text(part).casefold().split()) for tag in tags for part in tag.split(","))
    return tuple(sorted(set(filter(None, parts))))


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


@dataclass(frozen=True)
class Listing:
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

    @classmethod
    def of(cls, pattern: Pattern, result: Classification, name: str, **more: Any) -> Entry:
        text, keys = pattern_text(pattern), keys_of(pattern, result)
        return cls(text, str(pattern.rule), pattern.population, result.as_dict(), keys, clean_text(name), **more)

    def pattern(self) -> Pattern:
        """The entry's pattern, under its present name, author and notes."""
        stored = read_text(self.text)[0].pattern
        comments = tuple(self.notes.splitlines())
        return Pattern(stored.board, stored.rule, stored.generation, self.name, self.author, comments)

    def as_record(self) -> dict[str, Any]:
        return asdict(self) | {"keys": self.keys._asdict()}

    @classmethod
    def from_record(cls, record: Any) -> Entry:
        """The inverse of `as_record`, for data from outside."""
        try:
            origin = record["origin"] | {"area": record["origin"]["area"] and tuple(record["origin"]["area"])}
            parts = {
                "keys": DuplicateKeys(**record["keys"]),
                "origin": Origin(**origin),
                "tags": tidy_tags(record["tags"]),
            }
            entry = cls(**record | parts | {"id": 0})
            known = entry.classification
            texts = [entry.text, entry.rule, entry.name, entry.author, entry.notes, entry.created, entry.keys.form]
            texts += [known["kind"], known["summary"], entry.origin.kind, entry.origin.detail]
            texts += [text or "" for text in (*entry.keys, known["speed"], known["apgcode"], entry.origin.start)]
            numbers = [entry.population, known["period"] or 0, entry.origin.generation or 0, *(entry.origin.area or ())]
            if all(clean_text(text) == text for text in texts) and all(type(number) is int for number in numbers):
                return entry
        except (TypeError, KeyError, AttributeError):
            pass
        raise PatternError("its record in the index is malformed")
