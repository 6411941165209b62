"""How soon a second signal may follow the first through a scaffold."""

from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate
from operator import and_, or_

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.reactions.passage import Passage

# The scaffold may take this much longer to recover from two signals than from one.
_EXTRA_GENERATIONS = 64


def repeat_time(passage: Passage, budget: Budget) -> int:
    """The shortest delay at which a second signal works, as it does at every longer one.

    Only multiples of the scaffold's period count.
    """
    pair = _TwoSignals(passage)
    period = passage.scaffold.period
    delay = period * bisect_left(range(0, len(passage.changes) + period, period), True, key=pair.never_meet)
    while delay > period and pair.both_work(delay - period):
        budget.check()
        delay -= period
    return delay


class _TwoSignals:
    """A passage, and the same one again after a delay. An `index` counts generations from the first one's start."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        arena = passage.arena
        # For each index, the cells within reach of what one signal changes then; and those of then or later.
        self._near = [arena.grown(change, REACH) for change in passage.changes]
        self._near_from_then_on = list(accumulate(reversed(self._near), or_))[::-1]
        # By index, the cells of the outputs that are taken away.
        self._removed: dict[int, int] = defaultdict(int)
        for output in passage.outputs:
            self._removed[output.taken - passage.start] |= arena.bits_of(output.signal.cells(output.taken))

    def never_meet(self, delay: int) -> bool:
        """Whether the two keep out of each other's reach, at this delay and at every longer one."""
        return not any(map(and_, self._passage.changes, self._near_from_then_on[delay:]))

    def both_work(self, delay: int) -> bool:
        """Whether each gives its outputs on time, and the scaffold ends whole.

        While the two keep apart, the board is the sum of what each does alone, and needs no stepping.
        """
        passage = self._passage
        length = len(passage.changes)
        # The board while it has to be stepped, and else None.
        board = None
        for index in range(delay, delay + length + _EXTRA_GENERATIONS):
            first = self._change(index)
            second = self._change(index - delay)
            expected = passage.phases[(passage.start + index) % len(passage.phases)] ^ first ^ second
            if board is None or board == expected:
                board = None
                if index >= length:
                    return True
                if not self._near[index] & second:
                    continue
                if index == delay and first & second:
                    # The second cannot even be put on the board.
                    return False
                board = expected
            due = self._removed.get(index, 0) | self._removed.get(index - delay, 0)
            if board & due != due or (board ^ due) & passage.arena.rim:
                return False
            board = passage.arena.step(board ^ due)
        return False

    def _change(self, index: int) -> int:
        changes = self._passage.changes
        return changes[index] if index < len(changes) else 0
