"""Finding and replacing."""

from lifelab.analysis.matching.matches import Match, Matches, find_matches
from lifelab.analysis.matching.needle import Needle
from lifelab.analysis.matching.replacement import Replacement, replace_matches
from lifelab.api.arguments import Source, given, warn
from lifelab.core import Pattern, Progress
from lifelab.core.backend import ResultList


def _matches(needle: Source, pattern: Source, exact: bool, function: str) -> Matches:
    wanted = given(needle, function)
    board = given(pattern, function)
    progress = Progress()
    return find_matches(Needle.of(wanted, board.rule, progress, exact), board, progress)


def find(needle: Source, pattern: Source, *, exact: bool = False) -> list[Match]:
    """The copies of the needle in the pattern, in any orientation and phase, in reading order."""
    return ResultList(_matches(needle, pattern, exact, "find"))


def replace(old: Source, new: Source, pattern: Source, *, align: bool = True, exact: bool = False) -> Pattern:
    """The pattern with `new` in place of each copy of `old`. Without `align`, the two are taken as they lie."""
    return replacement(old, new, pattern, align, exact).pattern


def replacement(old: Source, new: Source, pattern: Source, align: bool, exact: bool) -> Replacement:
    fresh = given(new, "replace")
    result = replace_matches(_matches(old, pattern, exact, "replace"), fresh, Progress(), align)
    warn(result.warnings)
    return result
