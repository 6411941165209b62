"""The filter `pattern:`, which finds the entries that have a pattern among their cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from lifelab.analysis.matching.matches import has_match
from lifelab.analysis.matching.needle import Needle, off_the_seams
from lifelab.analysis.matching.sheet import MAX_BOARDS
from lifelab.analysis.matching.sieve import Sieve
from lifelab.catalogue.stored_cells import Batch
from lifelab.core import Board, Grid, Mask, Pattern, PatternError, Progress, Rule
from lifelab.formats.writer import write_text

# The RLE of a filter must fit in a search box.
_MAX_FILTER_CHARACTERS = 30_000


class CellSource(NamedTuple):
    """Where the cells of numbered entries come from."""

    # The text that each is stored as. One that is empty, or no RLE of LifeLab's own nor an apgcode, is not used.
    texts: Callable[[list[int]], Iterable[str]]
    pattern: Callable[[int], Pattern]


def filter_for(pattern: Pattern) -> str:
    """The filter that finds those cells."""
    if not pattern.population:
        raise PatternError("the selection has no live cells")
    pattern = off_the_seams(pattern)
    rule = pattern.rule.plain if pattern.rule.is_life_like else pattern.rule
    needs_header = pattern.board.has_marks or not rule.is_life_like
    board = pattern.without_envelope().board if needs_header else Board.of(pattern.alive)
    text = write_text(Pattern(board.with_notes(()).moved_to(0, 0), rule.on(Grid())))
    header, *lines = (line for line in text.partition("!")[0].splitlines() if not line.startswith("#"))
    body = f"{''.join(lines)}!"
    if len(body) > _MAX_FILTER_CHARACTERS:
        raise PatternError(
            f"that is too large to search the catalogue for: the limit is {_MAX_FILTER_CHARACTERS:,} letters of RLE"
        )
    return f'pattern:"{header} {body}"' if needs_header else f"pattern:{body}"


class PatternFilter:
    """One `pattern:` of a query. The pattern is made ready for each rule that it meets."""

    def __init__(self, wanted: Pattern, is_negated: bool, progress: Progress) -> None:
        self._wanted_rule = wanted.rule
        self._is_negated = is_negated
        self._progress = progress.quiet()
        self._needle_for = cache(partial(Needle.of, wanted, progress=self._progress))
        self._sieve_for = cache(lambda rule: Sieve(self._needle_for(rule), rule, self._progress))
        # This refuses a pattern that cannot be looked for, even if there are no entries.
        self._needle_for(wanted.rule.on(Grid()))

    def passed_by(self, batch: Batch) -> Mask:
        has = np.zeros(MAX_BOARDS, bool)
        for rule, boards in batch.boards.items():
            if self._can_be_in(rule):
                has |= self._sieve_for(rule).passed_by(boards)
        for board, pattern in batch.large.items():
            if self._can_be_in(pattern.rule):
                has[board] = has_match(self._needle_for(pattern.rule.on(Grid())), pattern, self._progress)
        return has[: batch.count] != self._is_negated

    def _can_be_in(self, rule: Rule) -> bool:
        """A pattern whose rule has other states never contains it."""
        return (rule.is_life_like and self._wanted_rule.is_life_like) or rule.states == self._wanted_rule.states


def passing(
    filters: Sequence[PatternFilter], source: CellSource, numbers: list[int], progress: Progress
) -> Iterator[Mask]:
    """Whether each of those entries passes all the filters, for some of them at a time."""
    texts = iter(source.texts(numbers))
    done = 0
    while done < len(numbers):
        progress.report(done / len(numbers))
        batch = Batch(partial(_pattern_at, source, numbers[done : done + MAX_BOARDS]), progress)
        batch.fill(texts)
        yield np.logical_and.reduce([each.passed_by(batch) for each in filters])
        done += batch.count


def _pattern_at(source: CellSource, numbers: list[int], place: int) -> Pattern:
    return source.pattern(numbers[place])
