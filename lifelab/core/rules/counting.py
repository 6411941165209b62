"""Rules in which a cell goes by the number of its live neighbours, and dies by stages."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from lifelab.core.arrays import Bytes, Mask
from lifelab.core.cells.board import TWO_STATES, StateSet
from lifelab.core.rules.neighbourhoods import Neighbourhood

# Runs of counts, each as its least and its most.
Spans = tuple[tuple[int, int], ...]


class Counting(NamedTuple):
    """A count is the sum of the neighbourhood's weights, with the cell's own. In empty space it is 0."""

    neighbourhood: Neighbourhood
    state_count: int
    births: Spans
    survivals: Spans

    @property
    def full_count(self) -> int:
        """The count where all cells are alive."""
        return int(self.neighbourhood.weights.sum()) * (self.neighbourhood.state_weights or (0, 1))[1]

    def inverted_before(self) -> Counting:
        """Of two states: the same step for a board that holds the dead cells in place of the live ones."""
        full = self.full_count

        def mirrored(spans: Spans) -> Spans:
            return joined_spans((full - most, full - least) for least, most in spans)

        return self._replace(births=mirrored(self.survivals), survivals=mirrored(self.births))

    def inverted_after(self) -> Counting:
        """Of two states: the same step, giving the dead cells in place of the live ones."""
        terms = self.neighbourhood.weights * (self.neighbourhood.state_weights or (0, 1))[1]
        lowest, highest = int(terms[terms < 0].sum()), int(terms[terms > 0].sum())

        def others(spans: Spans) -> Spans:
            starts = [lowest, *(most + 1 for _, most in spans)]
            ends = [*(least - 1 for least, _ in spans), highest]
            return joined_spans(zip(starts, ends, strict=True))

        return self._replace(births=others(self.births), survivals=others(self.survivals))


def is_among(count: int, spans: Spans) -> bool:
    return any(least <= count <= most for least, most in spans)


def shifted_spans(spans: Spans, shift: int) -> Spans:
    return tuple((least + shift, most + shift) for least, most in spans)


def spans_of(counts: Iterable[int]) -> Spans:
    return joined_spans((count, count) for count in counts)


def joined_spans(spans: Iterable[tuple[int, int]]) -> Spans:
    """The same counts as the fewest runs, in order."""
    joined: list[tuple[int, int]] = []
    for least, most in sorted(span for span in spans if span[0] <= span[1]):
        if joined and least <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(most, joined[-1][1])
        else:
            joined.append((least, most))
    return tuple(joined)


@cache
def dying_states(count: int) -> StateSet:
    """The states of a rule that has that many: state 1 is alive, and the higher ones are dying."""
    stages = ["dying"] if count == 3 else [f"dying {stage}" for stage in range(1, count - 1)]
    return StateSet(("alive", *stages), are_numbered=True, fades=True) if stages else TWO_STATES


def aged(cells: Bytes, lives: Mask, state_count: int) -> Bytes:
    """The next states, given where the counts allow a birth or a survival."""
    older = np.where((cells == 0) | (cells == state_count - 1), 0, cells + np.uint8(1))
    return np.where(lives & (cells <= 1), 1, older).astype(np.uint8)


def dying_words(state_count: int) -> list[str]:
    if state_count <= 2:
        return []
    stages = "one generation" if state_count == 3 else f"{state_count - 2} generations"
    return [f"A cell that fails takes {stages} to fade, and counts as no neighbour meanwhile."]
