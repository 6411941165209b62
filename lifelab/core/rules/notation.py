"""Rule strings: B/S with or without Hensel letters, the V and H suffixes, and MAP."""

from __future__ import annotations

import base64
import re

from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.hensel import ALL_NEIGHBOURS, CENTRE, NEIGHBOUR_BITS, arrangements

NAMED_RULES = {
    "Conway's Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Seeds": "B2/S",
    "2x2": "B36/S125",
    "Morley": "B368/S245",
    "Maze": "B3/S12345",
    "Replicator": "B1357/S1357",
    "DryLife": "B37/S23",
    "Diamoeba": "B35678/S5678",
    "Life without Death": "B3/S012345678",
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
    "Three species": "B3/S23Minority",
    "Three species, majority": "B3/S23Majority",
}
_ALIASES = {"Life": "B3/S23", "Conway": "B3/S23", "Move": "B368/S245", "DayNight": "B3678/S34678"}

_COUNTED = {
    "": ALL_NEIGHBOURS,
    "H": ALL_NEIGHBOURS - NEIGHBOUR_BITS["NE"] - NEIGHBOUR_BITS["SW"],
    "V": sum(NEIGHBOUR_BITS[name] for name in ("N", "E", "S", "W")),
}
_MAP_SUFFIXES = {86: "", 22: "H", 6: "V"}
_TERMS = r"(?:[0-9]-?[ac-gi-ruwt-z]*)*"
_FORMS = [
    re.compile(form.format(b=f"(?P<birth>{_TERMS})", s=f"(?P<survival>{_TERMS})"))
    for form in (
        "b{b}(?:[/_]?s{s})?",
        "s{s}(?:[/_]?b{b})?",
        "b{b}[/_]{s}",
        "s{s}[/_]{b}",
        "{s}[/_]b?{b}",
        "{b}[/_]s{s}",
    )
]
_MAX_LENGTH = 400


def _name_key(name: str) -> str:
    return re.sub(r"[\s'’_-]", "", name.lower().replace("&", "and"))


_BY_NAME = {_name_key(name): notation for name, notation in (NAMED_RULES | _ALIASES).items()}


def parse_with_species(text: str) -> tuple[bytes, str, str]:
    """As `parse_notation`, and Minority or Majority if the text ends in one of those."""
    text = _BY_NAME.get(_name_key(text), text)
    species = next((word for word in ("Minority", "Majority") if text.strip().lower().endswith(word.lower())), "")
    table, canonical = parse_notation(text.strip()[: -len(species)] if species else text)
    if species and canonical != "B3/S23":
        raise PatternError(f"unsupported rule {quoted(text)}: three species live by B3/S23 only")
    return table, canonical, species


def parse_notation(text: str) -> tuple[bytes, str]:
    """The 512 next states and the canonical spelling of a rule given without its grid."""
    if len(text) > _MAX_LENGTH:
        raise PatternError(f"invalid rule {quoted(text)}: it is {len(text):,} characters long")
    compact = "".join(text.split())
    if compact[:3].upper() == "MAP":
        return _parse_map(compact[3:].rstrip("="))
    lower = compact.lower()
    suffix = lower[-1:].upper() if lower.endswith(("h", "v")) else ""
    for form in _FORMS:
        if match := form.fullmatch(lower[: len(lower) - len(suffix)]):
            try:
                birth = _parse_terms(match["birth"], suffix)
                survival = _parse_terms(match["survival"] or "", suffix)
            except PatternError as error:
                raise PatternError(f"invalid rule {quoted(text)}: {error.cause}") from None
            counted = _COUNTED[suffix]
            table = bytes(index & counted in (survival if index & CENTRE else birth) for index in range(512))
            return table, f"B{_spell(birth, suffix)}/S{_spell(survival, suffix)}{suffix}"
    if match := re.fullmatch(r"([^/]*/[^/]*)/[cg]?2([hv]?)", lower):
        return parse_notation(match[1] + match[2])
    raise PatternError(_why_refused(text.strip(), lower))


def _parse_terms(terms: str | None, suffix: str) -> set[int]:
    """The neighbour bits of every arrangement that one side of a rule names."""
    counted = _COUNTED[suffix]
    chosen: set[int] = set()
    for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", terms or ""):
        count = int(digit)
        if count > counted.bit_count():
            raise PatternError(f"a cell cannot have {count} neighbours, only up to {counted.bit_count()}")
        if letters and suffix:
            raise PatternError(f"letters after a count cannot be combined with {suffix}")
        if minus and not letters:
            raise PatternError(f"'{count}-' needs the letters to leave out")
        known = arrangements(count)
        if unknown := [letter for letter in letters if letter not in known]:
            takes = f"the letters {''.join(known)}" if known else "no letters"
            raise PatternError(f"the count {count} takes {takes}, not '{unknown[0]}'")
        named = {bits for letter in letters for bits in known[letter]}
        chosen |= _with_count(count, counted) - named if minus or not letters else named
    return chosen


def _with_count(count: int, counted: int) -> set[int]:
    return {bits for bits in range(512) if bits & counted == bits and bits.bit_count() == count}


def _spell(chosen: set[int], suffix: str) -> str:
    counted = _COUNTED[suffix]
    terms = []
    for count in range(counted.bit_count() + 1):
        every = _with_count(count, counted)
        if every <= chosen:
            terms.append(str(count))
        elif every & chosen:
            kept = "".join(letter for letter, group in arrangements(count).items() if group <= chosen)
            dropped = "".join(letter for letter in arrangements(count) if letter not in kept)
            terms.append(f"{count}{min(kept, '-' + dropped, key=len)}")
    return "".join(terms)


def _parse_map(code: str) -> tuple[bytes, str]:
    if len(code) not in _MAP_SUFFIXES or not re.fullmatch(r"[A-Za-z0-9+/]*", code):
        raise PatternError(f"invalid rule {quoted('MAP' + code)}: MAP takes 86, 22 or 6 characters of base64")
    data = base64.b64decode(code + "==")
    relevant = _COUNTED[_MAP_SUFFIXES[len(code)]] | CENTRE
    entries = [index for index in range(512) if index & relevant == index]
    states = {index: data[place // 8] >> (7 - place % 8) & 1 for place, index in enumerate(entries)}
    table = bytes(states[index & relevant] for index in range(512))
    return table, "MAP" + base64.b64encode(data).decode().rstrip("=")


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
