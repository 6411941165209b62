"""The table of rule families, and reading a rule string of any of them."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Protocol

from lifelab.core.backend import backend
from lifelab.core.cells.board import StateSet
from lifelab.core.cells.marks import HISTORY, SUPER
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.generations import GenerationsRule
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.larger_than_life import LargerThanLifeRule
from lifelab.core.rules.life_like import LifeLikeRule
from lifelab.core.rules.names import notation_of
from lifelab.core.rules.rule import Rule
from lifelab.core.rules.species import SpeciesRule

# A family's `parse` gives None for a text that is not in its notation. Rule tables go by name instead.
FAMILIES = (SpeciesRule, LargerThanLifeRule, GenerationsRule, LifeLikeRule)
_MAX_LENGTH = 400
# Larger than Life may spell out a weight for each neighbour: two digits each, up to a range of 50.
_MAX_LENGTH_WITH_RANGE = 25_000
_MARKED_RULE = re.compile(r"(.+?)(History|Super)\s*(:.*)?", re.IGNORECASE)
# Real families that LifeLab does not run, by the look of their rules in lower case and without spaces.
_UNSUPPORTED = {
    r"jvn29|nobili32|hutton32": "one of the von Neumann rules that are built into Golly",
    r"r[0-9]+b[0-9a-f]+s[0-9a-f]+z?": "a rule in Catagolue's hexadecimal notation",
    r"[bs]?[0-9xyz]*/?[bs]?[0-9xyz]*l[eviox]?": "a rule on a triangular grid",
    r"[bs0-9/omp-]*[omp][bs0-9/omp-]*h": "a hexagonal rule with letters",
    r"[bs0-9/]*ht": "a hexagonal tripod rule",
    r"m(s,d)?[0-9]+([,;][0-9]+){15}": "a Margolus rule",
    r"2pca4,.*": "a partitioned rule",
    r"3d[0-9].*": "a three-dimensional rule",
    r"[bs0-9][^|]*\|.+": "an alternating rule",
    r"b[^/]*/s[^/]*(/[fkld][0-9]*)+": "a rule with further kinds of transition",
    r"[bs0-9].*/.*(investigator|extended)": "a rule with further states",
}


class NoSuchTable(PatternError):
    """No file gives a rule of that name. The cause says where it was looked for."""


class TableFinder(Protocol):
    def __call__(self, name: str, only_users: bool = False) -> Rule:
        """The rule table of a name, or `NoSuchTable`. With `only_users`, it must be one that the user has supplied."""


def installed_table(name: str, only_users: bool = False) -> Rule:
    """The `TableFinder` that looks in the folders of rule files."""
    return backend().installed_table(name, only_users)


def parse_rule(text: str, find_table: TableFinder | None = installed_table) -> Rule:
    """The rule of a string such as `B36/S23`, `HighLife`, `23/3:T30,20` or `WireWorld`; else PatternError."""
    name, colon, suffix = text.strip().partition(":")
    # A table of the user's goes before a name that LifeLab knows and Golly does not, such as Snake.
    if find_table and notation_of(name) != name and name.lower() != "life":
        with suppress(NoSuchTable):
            return on_grid(find_table(name, only_users=True), suffix if colon else None)
    written, colon, suffix = notation_of(text).partition(":")
    has_range = re.match(r"\s*r[0-9]+,", written, re.IGNORECASE)
    if len(written) > (_MAX_LENGTH_WITH_RANGE if has_range else _MAX_LENGTH):
        raise PatternError(f"invalid rule {quoted(written)}: it is {len(written):,} characters long")
    notation = notation_of(written).strip()
    shown = written.strip() if colon else text.strip()
    fault = None
    try:
        rule = _parse_notation(notation)
    except PatternError as error:
        rule = None
        fault = error.cause
    try:
        # Tables are often named after a notation that only other programs read, so one is looked for in any case.
        rule = rule or (find_table or _no_table)(notation)
    except NoSuchTable as error:
        raise NoSuchTable(
            _unsupported(shown, notation) or fault or _why_unknown(shown, notation, error.cause)
        ) from None
    return on_grid(rule, suffix if colon else None)


def on_grid(rule: Rule, suffix: str | None) -> Rule:
    """The rule on the grid of a suffix such as `T30,20`; with none, on the unbounded plane."""
    rule = rule if suffix is None else rule.on(Grid.parse("".join(suffix.split())))
    if rule.grid_fault:
        raise PatternError(rule.grid_fault)
    return rule


@lru_cache(maxsize=256)
def _parse_notation(notation: str) -> Rule | None:
    for family in FAMILIES:
        if rule := family.parse(notation):
            return rule
    return None


def _no_table(name: str, only_users: bool = False) -> Rule:
    raise NoSuchTable("it is not a known name")


def parse_marked_rule(text: str, find_table: TableFinder | None = installed_table) -> tuple[Rule, StateSet]:
    """The same for a string that may ask for marks, as `LifeHistory` does; with the states that its cells can have."""
    if marked := _MARKED_RULE.fullmatch(text.strip()[:500]):
        with suppress(NoSuchTable):
            if (rule := parse_rule(marked[1] + (marked[3] or ""), None)).takes_marks:
                return rule, HISTORY if marked[2].lower() == "history" else SUPER
            raise PatternError(f"unsupported rule {quoted(text)}: only a two-state rule like Life's takes marks")
    rule = parse_rule(text, find_table)
    return rule, rule.states


def marked_notation(rule: Rule, states: StateSet) -> str:
    """The inverse of `parse_marked_rule`. Golly 3 knows Life with marks only as `LifeHistory`."""
    return f"{'Life' if rule.is_life else rule.notation}{states.marks}{rule.grid}" if states.marks else str(rule)


def _unsupported(text: str, notation: str) -> str | None:
    lower = "".join(notation.split()).lower()
    family = next((name for form, name in _UNSUPPORTED.items() if re.fullmatch(form, lower)), None)
    return family and f"unsupported rule {quoted(text)}: it is {family}, which LifeLab does not run"


def _why_unknown(text: str, notation: str, where: str) -> str:
    if not notation:
        return "the rule is empty; Life is B3/S23"
    if re.fullmatch(r"[a-z][a-z][^/]*|[a-z][^/0-9]*", "".join(notation.split()).lower()):
        return f"unsupported rule {quoted(text)}: {where}"
    if re.match(r"r[0-9]+,", notation.lower()):
        return f"invalid rule {quoted(text)}: Larger than Life is written as R5,C0,M1,S34..58,B34..45,NM"
    return f"invalid rule {quoted(text)}: expected births and survivals, such as B3/S23"
