"""Names as they stand in sentences."""

import re
from collections.abc import Mapping
from functools import lru_cache

from lifelab.core import counted

# Proper nouns, with which some objects' names begin.
_PROPER = (
    *("Herschel", "Snark", "Canada", "Sir", "New"),
    *("Callahan", "Gosper", "Schick", "Scorbie", "Silver", "Simeks", "Simkin"),
)
# First words, as in `Sir Robin` and `four eaters hassling four bookends`.
_TAKE_NO_ARTICLE = ("Sir", "two", "three", "four", "six", "eight")
# The start of a name that is spoken with a vowel first.
_VOWEL_SOUND = re.compile(
    r"""
    (?i: (?! uni(?!nt|d) | u[bcrst][aeiou] | eu | ewe | one\b ) [aeiou] | hono | hour | heir )
    | [FHLMNRSX] (?! [a-wyz] )  # A letter that is spelt out: LWSS, R-pentomino, Fx77.
    | x[spq][0-9]  # An apgcode.
    | 8 | 1[18] (?! [0-9] )
    """,
    re.VERBOSE,
)
# A name that does not end in its noun, or whose plural is not made with a mere s.
_NO_PLAIN_PLURAL = re.compile(r"[^a-z]$|[sxzh]$|[^aeiou]y$|[0-9_]\w*$| (?:and|at|in|of|on|with) ")


@lru_cache(maxsize=4096)
def in_sentence(name: str) -> str:
    """A name as it stands within a sentence: `beehive`, but `Kok's galaxy`."""
    first = name.split()[0]
    is_plain_word = first.replace("-", "").isalpha() and first[1:].islower()
    # Such as `R-pentomino`.
    begins_with_letter_name = first[1:2] == "-"
    if is_plain_word and not begins_with_letter_name and first not in _PROPER:
        return name[0].lower() + name[1:]
    return name


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def with_article(name: str) -> str:
    """Such as `a block` or `an R-pentomino`; but `Kok's galaxy` and `Sir Robin` take none."""
    name = in_sentence(name)
    if "'" in name.split()[0] or name.split()[0] in _TAKE_NO_ARTICLE:
        return name
    return f"an {name}" if _VOWEL_SOUND.match(name) else f"a {name}"


def things_in_words(counts: Mapping[str, int]) -> str:
    """Such as `a block` or `2 gliders and a beehive`."""
    phrases = [_count_in_words(name, count) for name, count in counts.items()]
    if len(phrases) < 2:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}"


def _count_in_words(name: str, count: int) -> str:
    if count == 1:
        return with_article(name)
    name = in_sentence(name)
    if _NO_PLAIN_PLURAL.search(name):
        return f"{count:,} × {name}"
    if name.endswith("loaf"):
        return f"{count:,} {name.removesuffix('f')}ves"
    return counted(count, name)
