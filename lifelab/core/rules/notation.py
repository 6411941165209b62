"""Rule strings: B/S with or without Hensel letters, the V and H suffixes, MAP, and Wolfram's numbers."""

import base64
import re
from collections.abc import Iterable
from functools import cache

from lifelab.core.cells.orientation import Cell
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.hensel import ALL_NEIGHBOURS, BIT_OF_CELL, CENTRE, NEIGHBOUR_BITS, arrangements

_COUNTED = {
    "": ALL_NEIGHBOURS,
    "H": ALL_NEIGHBOURS - NEIGHBOUR_BITS["NE"] - NEIGHBOUR_BITS["SW"],
    "V": sum(NEIGHBOUR_BITS[name] for name in ("N", "E", "S", "W")),
}
# By a MAP's length, the cells of its index from the highest bit down. The hexagonal order is the one that Golly runs.
_MAP_CELLS = {86: "NW N NE W C E SW S SE", 22: "S SE W C E NW N", 6: "N W C E S"}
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


def parse_notation(text: str) -> tuple[bytes, str] | None:
    """The 512 next states and the canonical spelling of a rule without its grid; None if it is of another family."""
    compact = "".join(text.split())
    if compact[:3].upper() == "MAP":
        return _parse_map(compact[3:].rstrip("="))
    lower = compact.lower()
    if re.fullmatch("w[0-9]{1,9}", lower):
        return _parse_wolfram(int(lower[1:]))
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
    return None


def neighbours_of(notation: str) -> tuple[Cell, ...]:
    """The neighbourhood that a canonical spelling names, by its suffix or by the length of its MAP."""
    if notation.startswith("MAP"):
        counted = sum(NEIGHBOUR_BITS.get(name, 0) for name in _MAP_CELLS[len(notation) - 3].split())
    else:
        counted = _COUNTED.get(notation[-1], ALL_NEIGHBOURS)
    return tuple(cell for cell, bit in BIT_OF_CELL.items() if counted & bit)


def notation_of(table: Iterable[object]) -> str:
    """The notation of an isotropic rule, given for each neighbourhood whether its cell lives next."""
    alive = [index for index, state in enumerate(table) if state]
    births, survivals = ({index & ~CENTRE for index in alive if index & CENTRE == own} for own in (0, CENTRE))
    return f"B{_spell(births, '')}/S{_spell(survivals, '')}"


def _parse_terms(terms: str | None, suffix: str) -> set[int]:
    """The neighbour bits of every arrangement that one side of a rule names."""
    counted = _COUNTED[suffix]
    chosen: set[int] = set()
    for digit, minus, letters, following in re.findall(r"([0-9])(-?)([a-z]*)(?=([0-9]?))", terms or ""):
        count = int(digit)
        if count > counted.bit_count():
            raise PatternError(f"a cell cannot have {count} neighbours, only up to {counted.bit_count()}")
        if letters and suffix:
            raise PatternError(f"letters after a count cannot be combined with {suffix}")
        # Golly passes over the dash of "2-3". Only where a range would mean the same is that safe.
        if minus and not letters and following != str(count + 1):
            advice = f"; write out every count from {count} to {following}" if following else ""
            raise PatternError(f"'{count}-' needs the letters to leave out{advice}")
        known = arrangements(count)
        if unknown := [letter for letter in letters if letter not in known]:
            takes = f"the letters {''.join(known)}" if known else "no letters"
            raise PatternError(f"the count {count} takes {takes}, not '{unknown[0]}'")
        named = {bits for letter in letters for bits in known[letter]}
        chosen |= _with_count(count, counted) - named if minus or not letters else named
    return chosen


@cache
def _with_count(count: int, counted: int) -> frozenset[int]:
    return frozenset(bits for bits in range(512) if bits & counted == bits and bits.bit_count() == count)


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
    if len(code) not in _MAP_CELLS or not re.fullmatch(r"[A-Za-z0-9+/]*", code):
        raise PatternError(f"invalid rule {quoted('MAP' + code)}: MAP takes 86, 22 or 6 characters of base64")
    data = base64.b64decode(code + "==")
    bits = [NEIGHBOUR_BITS.get(name, CENTRE) for name in reversed(_MAP_CELLS[len(code)].split())]
    places = (sum(bool(index & bit) << power for power, bit in enumerate(bits)) for index in range(512))
    table = bytes(data[place // 8] >> (7 - place % 8) & 1 for place in places)
    return table, "MAP" + base64.b64encode(data).decode().rstrip("=")


def _parse_wolfram(number: int) -> tuple[bytes, str]:
    """A one-dimensional rule draws its history downwards: the three cells above decide a birth, and nothing dies."""
    if number % 2 or number > 254:
        raise PatternError(f"invalid rule 'W{number}': a one-dimensional rule has an even number from 0 to 254")
    return bytes(bool(index & CENTRE or number >> (index >> 6) & 1) for index in range(512)), f"W{number}"
