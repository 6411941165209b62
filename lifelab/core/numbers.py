"""Counts as people type and read them."""

import math
import operator
import re
from typing import Any

from lifelab.core.errors import PatternError, quoted
from lifelab.core.limits import MAX_DIGITS

_COUNT = re.compile(r"([0-9]{1,1000})(?:(\^|\*\*|e\+?)([0-9]{1,4}))?", re.IGNORECASE)


def parse_count(text: str) -> int:
    """A whole number written as `1103`, `1,000,000`, `1e6`, `10^30` or `2**20`."""
    match = _COUNT.fullmatch(re.sub(r"[\s_]|,(?=[0-9]{3})", "", text))
    if not match:
        raise PatternError(f"{quoted(text)} is not a whole number such as 1103, 1e6 or 2^30")
    first, exponent = int(match[1]), int(match[3] or 1)
    is_power = not match[2] or match[2][0] in "^*"
    digits = math.log10(first or 1)
    if (digits * exponent if is_power else digits + exponent) >= MAX_DIGITS:
        raise PatternError(f"{quoted(text)} is past the limit of {MAX_DIGITS:,} digits")
    value: int = first**exponent if is_power else first * 10**exponent
    return value


def whole_argument(name: str, value: Any) -> int:
    """An argument that was given in Python; TypeError, with its name, unless it is a whole number."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is a whole number, not {type(value).__name__}")
    return operator.index(value)


def short_number(number: int, most_digits: int = 15) -> str:
    """The number with commas, or in the form 1.2345e+30 beyond that many digits."""
    digits = str(abs(number))
    if len(digits) <= most_digits:
        return f"{number:,}"
    return f"{'-' if number < 0 else ''}{digits[0]}.{digits[1:5]}e+{len(digits) - 1}"


def counted(count: int, noun: str) -> str:
    """Such as `1 cell` or `2,000 cells`."""
    return f"{short_number(count)} {noun if count == 1 else _plural(noun)}"


def _plural(noun: str) -> str:
    if noun.endswith("y"):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith("ch") else f"{noun}s"
