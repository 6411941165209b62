"""What is typed into a search box, for the library and the catalogue alike."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

SORTS = ("name", "size", "period", "rarity")
FILTER_HELP = "p3, c/4, kind:gun, cells<20, tag:mine"
_TERM = re.compile(r'(\w+:)"([^"]*)"?|\S+')
_SPEED = re.compile(r"(?:[0-9]*|\([0-9]+,[0-9]+\))c/[0-9]+")
_CELLS = re.compile(r"cells(<=|>=|<|>|=|:)([0-9]{1,18})")
MOST_CELLS = 2**63 - 1


@dataclass
class Query:
    """Everything in it must hold. Kinds match by their beginning, so `kind:still` is enough."""

    words: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    period: int | None = None
    speed: str | None = None
    cells: range = range(MOST_CELLS + 1)

    @classmethod
    def parse(cls, text: str) -> Query:
        query = cls()
        for match in _TERM.finditer(re.sub(r"(?i)\bcells\s*([<>=]+)\s*", r"cells\1", text)):
            query._take((match[1] + match[2] if match[1] else match[0]).casefold())
        return query

    def _take(self, term: str) -> None:
        key, colon, value = term.partition(":")
        if re.fullmatch(r"p[0-9]{1,18}", term):
            self.period = int(term[1:])
        elif _SPEED.fullmatch(term):
            self.speed = term
        elif match := _CELLS.fullmatch(term):
            count, (start, stop) = int(match[2]), (self.cells.start, self.cells.stop)
            low = {">": count + 1, "<": 0, "<=": 0}.get(match[1], count)
            high = {"<": count, ">": stop, ">=": stop}.get(match[1], count + 1)
            self.cells = range(max(start, low), min(stop, high))
        elif colon and key == "kind":
            self.kinds.append(re.sub(r"[-_]", " ", value))
        elif colon and key == "tag":
            self.tags += [value] if value else []
        else:
            self.words.append(term)
