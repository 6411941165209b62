"""The table of rule families, and reading a rule string of any of them."""

import re
from functools import lru_cache

from lifelab.core.cells.board import StateSet
from lifelab.core.cells.marks import HISTORY, SUPER
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.life_like import LifeLikeRule
from lifelab.core.rules.names import notation_of
from lifelab.core.rules.rule import Rule
from lifelab.core.rules.species import SpeciesRule

# A family's `parse` gives None for a text that is not in its notation.
FAMILIES = (SpeciesRule, LifeLikeRule)
_MAX_LENGTH = 400
_MARKED_RULE = re.compile(r"(.+?)(History|Super)\s*(:.*)?", re.IGNORECASE)
# Real families that LifeLab does not run, by the look of their rules in lower case and without spaces.
_UNSUPPORTED = {
    r"[bs0-9][^/]*/[^/]*/[cg]?[0-9]+[hv]?|/[^/]*/[cg]?[0-9]+[hv]?|g[0-9]+b.*s.*": "a Generations rule",
    r"r[0-9]+,c[0-9].*|[0-9]+(,[0-9]+){4}|r[0-9]+b[0-9]+t[0-9]+s.*": "a Larger than Life rule",
    r"w[0-9]+": "a one-dimensional rule",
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


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Rule:
    """The rule of a string such as `B36/S23`, `HighLife` or `23/3:T30,20`; else PatternError."""
    written, colon, suffix = notation_of(text).partition(":")
    if len(written) > _MAX_LENGTH:
        raise PatternError(f"invalid rule {quoted(written)}: it is {len(written):,} characters long")
    notation = notation_of(written).strip()
    try:
        rule = next(filter(None, (family.parse(notation) for family in FAMILIES)), None)
    except PatternError as error:
        raise PatternError(_unsupported(written.strip(), notation) or error.cause) from None
    if not rule:
        raise PatternError(_unsupported(written.strip() if colon else text.strip(), notation) or _why_unknown(notation))
    return rule.on(Grid.parse("".join(suffix.split()))) if colon else rule


def parse_marked_rule(text: str) -> tuple[Rule, StateSet]:
    """The same for a string that may ask for marks, as `LifeHistory` does; with the states that its cells can have."""
    if not (marked := _MARKED_RULE.fullmatch(text.strip()[:500])):
        return (rule := parse_rule(text)), rule.states
    rule = parse_rule(marked[1] + (marked[3] or ""))
    if not rule.takes_marks:
        raise PatternError(f"unsupported rule {quoted(text)}: only a two-state rule takes marks")
    return rule, HISTORY if marked[2].lower() == "history" else SUPER


def marked_notation(rule: Rule, states: StateSet) -> str:
    """The inverse of `parse_marked_rule`. Golly 3 knows Life with marks only as `LifeHistory`."""
    return f"{'Life' if rule.is_life else rule.notation}{states.marks}{rule.grid}" if states.marks else str(rule)


def _unsupported(text: str, notation: str) -> str | None:
    lower = "".join(notation.split()).lower()
    family = next((name for form, name in _UNSUPPORTED.items() if re.fullmatch(form, lower)), None)
    return family and f"unsupported rule {quoted(text)}: it is {family}, and LifeLab runs two-state 3×3 rules"


def _why_unknown(text: str) -> str:
    if not text:
        return "the rule is empty; Life is B3/S23"
    if re.fullmatch(r"[a-z][a-z][^/]*|[a-z][^/0-9]*", "".join(text.split()).lower()):
        return f"unsupported rule {quoted(text)}: it is not a known name, and LifeLab runs no rule tables"
    return f"invalid rule {quoted(text)}: expected births and survivals, such as B3/S23"
