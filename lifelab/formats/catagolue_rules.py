"""The rule in a Catagolue address, such as `b36s23` or `r5b34t45s34t58`, as a rule string."""

import re

_STATES = r"(?:g(?P<states>[0-9]{1,3}))?"
_LARGER_THAN_LIFE = re.compile(
    rf"{_STATES}r(?P<range>[0-9])b(?P<b0>[0-9]+)t(?P<b1>[0-9]+)s(?P<s0>[0-9]+)t(?P<s1>[0-9]+)"
)
_HEXADECIMAL = re.compile(rf"{_STATES}r(?P<range>[2-5])b(?P<births>[0-9a-f]+)s(?P<survivals>[0-9a-f]+)(?P<zero>z?)")
# What a rule looks like that follows a code outside an address.
LOOKS_LIKE_A_RULE = re.compile(r"(?:g[0-9]+)?(?:b[0-9s]|r[0-9]b)|x(?![spq][0-9]+_)\w", re.IGNORECASE)


def rule_string(word: str) -> str:
    """Catagolue writes other rules as LifeLab reads them, and puts an `x` before the name of a table."""
    if rule := _LARGER_THAN_LIFE.fullmatch(word):
        survivals, births = f"{rule['s0']}..{rule['s1']}", f"{rule['b0']}..{rule['b1']}"
        return f"R{rule['range']},C{rule['states'] or 0},M1,S{survivals},B{births},NM"
    if rule := _HEXADECIMAL.fullmatch(word):
        survivals = ",".join(["0"] * len(rule["zero"]) + _counts(rule["survivals"]))
        return f"R{rule['range']},C{rule['states'] or 0},S{survivals},B{','.join(_counts(rule['births']))}"
    return word.removeprefix("x")


def _counts(digits: str) -> list[str]:
    """The lowest bit stands for one neighbour."""
    bits = int(digits, 16)
    return [str(bit + 1) for bit in range(bits.bit_length()) if bits >> bit & 1]
