"""Names as they stand in sentences."""

from collections.abc import Mapping
from functools import lru_cache

from lifelab.core import counted

# Proper nouns, with which some objects' names begin.
_PROPER = ("Herschel", "Snark", "Gosper", "Simkin", "Schick", "Canada", "Sir")


@lru_cache(maxsize=4096)
def in_sentence(name: str) -> str:
    """A name as it stands within a sentence: `beehive`, but `Kok's galaxy`."""
    first = name.split()[0]
    is_common = first.replace("-", "").isalpha() and first[1:].islower() and first not in _PROPER and first[1:2] != "-"
    return name[0].lower() + name[1:] if is_common else name


def with_article(name: str) -> str:
    name = in_sentence(name)
    return (
        name
        if "'" in name.split()[0] or name.startswith("Sir ")
        else f"{'an' if name[0].lower() in 'aeiou' or name[:2] == 'R-' else 'a'} {name}"
    )


def things_in_words(counts: Mapping[str, int]) -> str:
    """Such as `a block` or `2 gliders and a beehive`."""

    def words(name: str, count: int) -> str:
        if count == 1:
            return with_article(name)
        is_noun = name[-1].isalpha() and name[-1] not in "sxh"
        return counted(count, in_sentence(name)) if is_noun else f"{count:,} × {in_sentence(name)}"

    *first, last = [words(*item) for item in counts.items()] or [""]
    return f"{', '.join(first)} and {last}" if first else last
