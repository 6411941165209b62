"""The filter `pattern:`, which finds the entries that have a pattern among their cells."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from lifelab.analysis.matching.matches import find_matches
from lifelab.analysis.matching.needle import Needle, off_the_seams
from lifelab.core import Blocks, Board, Grid, Mask, Pattern, PatternError, Progress, QuadTree, Rule
from lifelab.formats.writer import write_text

# The entries that are held in memory at one time.
_ENTRIES_AT_ONCE = 2000
# An entry of more blocks is searched by itself.
_MAX_BLOCKS_OF_SMALL_ENTRY = 5000
# The RLE of a filter must fit in a search box.
_MAX_FILTER_CHARACTERS = 30_000
# Small entries are searched together, each in its own stretch of this many blocks of one board.
_PITCH = 1 << 32


def filter_for(pattern: Pattern) -> str:
    """The filter that finds those cells."""
    if not pattern.population:
        raise PatternError("the selection has no live cells")
    pattern = off_the_seams(pattern)
    rule = pattern.rule.plain if pattern.rule.is_life_like else pattern.rule
    board = pattern.without_envelope().board if pattern.board.has_marks or not rule.is_life_like else pattern.alive
    text = write_text(Pattern(Board.of(board).with_notes(()).moved_to(0, 0), rule.on(Grid())))
    header, *body = (line for line in text.partition("!")[0].splitlines() if not line.startswith("#"))
    if len(text := f"{''.join(body)}!") > _MAX_FILTER_CHARACTERS:
        raise PatternError(
            f"that is too large to search the catalogue for: the limit is {_MAX_FILTER_CHARACTERS:,} letters of RLE"
        )
    return f"pattern:{text}" if rule.is_life_like and not pattern.board.has_marks else f'pattern:"{header} {text}"'


def have_pattern(wanted: Pattern, loads: Sequence[Callable[[], Pattern]], progress: Progress) -> Mask:
    """Whether each pattern contains it. Those whose rule has other states never do."""
    needle_for = cache(partial(Needle.of, wanted, progress=progress.quiet()))
    needle_for(wanted.rule)
    has = np.zeros(len(loads), bool)
    for first in range(0, len(loads), _ENTRIES_AT_ONCE):
        sheets: dict[Rule, list[Blocks]] = defaultdict(list)
        for index, load in enumerate(loads[first : first + _ENTRIES_AT_ONCE], first):
            progress.report(index / len(loads))
            pattern = load()
            rule, tree = pattern.rule, pattern.alive
            if not (rule.is_life_like and wanted.rule.is_life_like) and rule.states != wanted.rule.states:
                continue
            is_small = tree.nodes.level < 30 and tree.block_count <= _MAX_BLOCKS_OF_SMALL_ENTRY
            if is_small and rule.is_life_like and not rule.grid.is_plain_torus:
                blocks = tree.blocks()
                sheets[rule.plain.on(Grid())].append(
                    Blocks(blocks.x + (2 * index + 1) * _PITCH // 2, blocks.y, blocks.bits)
                )
            else:
                has[index] = bool(find_matches(needle_for(rule), pattern, progress.quiet()))
        for rule, parts in sheets.items():
            sheet = Pattern(QuadTree.from_blocks(Blocks.joined(parts)), rule)
            found = find_matches(needle_for(rule), sheet, progress.quiet())
            has[(found.corners[:, 0] + found.haystack.origin[0]) // (8 * _PITCH)] = True
    return has
