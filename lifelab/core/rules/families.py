"""The table of rule families, and reading a rule string of any of them."""

import re
from functools import lru_cache

from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.life_like import LifeLikeRule
from lifelab.core.rules.names import notation_of
from lifelab.core.rules.rule import Rule
from lifelab.core.rules.species import SpeciesRule

# A family's `parse` gives None for a text that is not in its notation.
FAMILIES = (SpeciesRule, LifeLikeRule)
_MAX_LENGTH = 400


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Rule:
    """The rule of a string such as `B36/S23`, `HighLife` or `23/3:T30,20`; else PatternError."""
    notation, colon, suffix = text.partition(":")
    if len(notation) > _MAX_LENGTH:
        raise PatternError(f"invalid rule {quoted(notation)}: it is {len(notation):,} characters long")
    notation = notation_of(notation).strip()
    for family in FAMILIES:
        if rule := family.parse(notation):
            return rule.on(Grid.parse("".join(suffix.split()))) if colon else rule
    raise PatternError(_why_refused(notation, "".join(notation.split()).lower()))


def _why_refused(text: str, lower: str) -> str:
    if not lower:
        return "the rule is empty; Life is B3/S23"
    families = {
        r"[bs0-9][^/]*/[^/]*/[cg]?[0-9]+[hv]?|/[^/]*/[cg]?[0-9]+[hv]?|g[0-9]+b.*s.*": "a Generations rule",
        r"r[0-9]+,c[0-9].*|[0-9]+(,[0-9]+){4}": "a Larger than Life rule",
        r"w[0-9]+": "a one-dimensional rule",
    }
    for form, family in families.items():
        if re.fullmatch(form, lower):
            return f"unsupported rule {quoted(text)}: it is {family}, and LifeLab runs two-state 3×3 rules"
    if re.fullmatch(r"[a-z][a-z][^/]*|[a-z][^/0-9]*", lower):
        return f"unsupported rule {quoted(text)}: it is not a known name, and LifeLab runs no rule tables"
    return f"invalid rule {quoted(text)}: expected births and survivals, such as B3/S23"
