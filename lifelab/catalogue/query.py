"""What is typed into a search box, for the library and the catalogue alike."""

from __future__ import annotations

import difflib
import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from lifelab.core import PatternError, parse_rule, quoted
from lifelab.core.rules.families import NoSuchTable
from lifelab.core.rules.tables.rule_file import TABLE_NAME
from lifelab.formats.rule_files import installed_names

FILTER_HELP = "p3, p30-60, c/4 diagonal, kind:gun, -kind:still, cells<20, tag:mine, contains:eater"
# The greatest number that SQLite holds.
MOST = 2**63 - 1
NUMBER_FILTERS = ("period", "cells", "box", "heat", "year", "delay", "repeat")
TEXT_FILTERS = (
    "kind",
    "speed",
    "tag",
    "collection",
    "author",
    "discoverer",
    "rule",
    "contains",
    "makes",
    "pattern",
    "takes",
    "gives",
)
# Those that ask about a reaction.
REACTION_FILTERS = ("takes", "gives", "delay", "repeat")
WORD = "word"
_DIRECTIONS = ("orthogonal", "diagonal")
_TERM = re.compile(r'(-(?=[\w"(]))?(?:([a-z]+)(<=|>=|[<>=:])(?!//))?(?:"([^"]*)"?|(\S*))', re.IGNORECASE)
_SPACED_COMPARISON = re.compile(rf"\b(p|{'|'.join(NUMBER_FILTERS)})\s*([<>=]+)\s*", re.IGNORECASE)
_SPEED = re.compile(
    r"(?:([0-9]{0,18})c(?:/0*([1-9][0-9]{0,17}))?|\(([0-9]{1,18}),([0-9]{1,18})\)c/([0-9]{1,18}))([od]?)"
)
_NUMBER = r"[0-9]{1,18}(?:\.[0-9]+)?"
_RANGE = re.compile(rf"({_NUMBER})(?:(?:[-–]|\.\.)({_NUMBER}))?")


class Filter(NamedTuple):
    """One condition. A number must lie from `least` to `most`; the other keys have a `text`."""

    key: str
    text: str = ""
    least: float = 0
    most: float = 0
    is_negated: bool = False


@dataclass(frozen=True)
class Query:
    """Every filter must hold."""

    filters: tuple[Filter, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Query:
        """Raises PatternError for a filter that is unknown, or whose value cannot be read."""
        filters: list[Filter] = []
        for match in _TERM.finditer(_SPACED_COMPARISON.sub(r"\1\2", text)):
            key, value = (match[2] or "").casefold(), match[4] or match[5] or ""
            if not key and value.casefold() in _DIRECTIONS and filters and filters[-1].key == "speed":
                filters[-1] = filters[-1]._replace(text=f"{filters[-1].text.split()[0]} {value.casefold()}")
            elif found := _filter(key, match[3], value) if key else _word(value, is_quoted=match[4] is not None):
                filters.append(found._replace(is_negated=bool(match[1])))
        return cls(tuple(filters))

    @classmethod
    def of_words(cls, text: str) -> Query:
        """A search for those words, whatever they look like."""
        return cls(tuple(Filter(WORD, word.casefold()) for word in text.split()))

    @property
    def words(self) -> list[str]:
        return [each.text for each in self.filters if each.key == WORD and not each.is_negated]

    @property
    def patterns(self) -> list[Filter]:
        return [each for each in self.filters if each.key == "pattern"]

    def without(self, key: str) -> Query:
        return replace(self, filters=tuple(each for each in self.filters if each.key != key))

    def __and__(self, other: Query) -> Query:
        return replace(self, filters=self.filters + other.filters)


def _word(word: str, is_quoted: bool) -> Filter | None:
    word = word.casefold()
    if not is_quoted and word[:1] == "p" and _RANGE.fullmatch(word[1:]):
        return _number_filter("period", ":", word[1:])
    if not is_quoted and "/" in word and _SPEED.fullmatch(word):
        return _speed_filter(word)
    return Filter(WORD, word) if word else None


def _filter(key: str, sign: str, value: str) -> Filter | None:
    """None for a filter whose value is yet to be typed."""
    key = "period" if key == "p" else key
    if key not in NUMBER_FILTERS + TEXT_FILTERS:
        if value:
            raise _unknown(key, sign + value)
        return Filter(WORD, key)
    if not value:
        return None
    if key in NUMBER_FILTERS:
        return _number_filter(key, sign, value)
    if sign not in ":=":
        raise PatternError(f"{key} is not a number, so it takes a colon: {key}:{value[:40]}")
    if key == "pattern":
        return Filter(key, value)
    if key == "rule":
        return Filter(key, _rule_text(value))
    value = " ".join(value.casefold().split())
    if key == "speed":
        return _speed_filter(value)
    if key == "kind":
        value = re.sub("[-_]", " ", value)
    return Filter(key, value)


def _unknown(key: str, rest: str) -> PatternError:
    known = NUMBER_FILTERS + TEXT_FILTERS
    close = difflib.get_close_matches(key[:40], known, n=1)
    advice = f"did you mean {close[0]}?" if close else f"the filters are {', '.join(known)}."
    return PatternError(f'unknown filter {quoted(key)}: {advice} To search for the text, type "{(key + rest)[:40]}"')


def _number_filter(key: str, sign: str, value: str) -> Filter:
    if not (match := _RANGE.fullmatch(value.replace(",", ""))) or (match[2] and sign not in ":="):
        raise PatternError(f"{key} takes a number or a range, as in {key}<20 or {key}:10-20, not {quoted(value)}")
    first, last = (float(text) if "." in text else int(text) for text in (match[1], match[2] or match[1]))
    if first > last:
        raise PatternError(f"the range {quoted(value)} of {key} runs backwards")
    # The nearest values on either side. Only heat has fractions.
    if key == "heat":
        below, above = math.nextafter(first, -1), math.nextafter(first, MOST)
    else:
        below, above = math.ceil(first) - 1, math.floor(first) + 1
    ends = {"<": (0, below), "<=": (0, first), ">": (above, MOST), ">=": (first, MOST)}.get(sign, (first, last))
    return Filter(key, "", *ends)


def _speed_filter(text: str) -> Filter:
    """The speed in lowest terms, as the classifier writes it."""
    speed, _, direction = text.partition(" ")
    if not (match := _SPEED.fullmatch(speed)) or direction not in ("", *_DIRECTIONS):
        raise PatternError(f"a speed is written as c/4, 2c/5 or (2,1)c/6, not {quoted(text)}")
    if match[5]:
        return Filter("speed", f"({max(int(match[3]), int(match[4]))},{min(int(match[3]), int(match[4]))})c/{match[5]}")
    cells, generations = Fraction(int(match[1] or 1), int(match[2] or 1)).as_integer_ratio()
    direction = direction or {"o": "orthogonal", "d": "diagonal"}.get(match[6], "")
    numerator = "c" if cells == 1 else f"{cells}c"
    fraction = numerator if generations == 1 else f"{numerator}/{generations}"
    return Filter("speed", f"{fraction} {direction}".strip())


def velocity_of(speed: str | None) -> float | None:
    """The cells a generation along the faster axis, for a speed as the classifier writes it."""
    if not (match := _SPEED.match(speed or "")):
        return None
    return int(match[1] or match[3] or 1) / (int(match[2] or match[5] or 1) or 1)


def _rule_text(value: str) -> str:
    """An entry has its own rule table, so a name that is no faulty notation need not be that of any file."""
    try:
        return str(parse_rule(value, None))
    except NoSuchTable as error:
        name = value.partition(":")[0]
        installed = next((own for own in installed_names() if own.lower() == name.lower()), None)
        if not installed and (error.cause.startswith("invalid") or not TABLE_NAME.fullmatch(name)):
            raise
        return (installed or name) + value[len(name) :]
