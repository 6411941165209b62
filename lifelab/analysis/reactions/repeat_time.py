"""How soon a second signal may follow the first through a scaffold."""

from bisect import bisect_left
from itertools import accumulate
from operator import or_

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.reactions.passage import Passage

# The scaffold may take this much longer to recover from two signals than from one.
_GRACE = 64


def repeat_time(passage: Passage, budget: Budget) -> int:
    """The least gap from which on every one works, of those that the scaffold's period allows."""
    arena, changes, period = passage.arena, passage.changes, passage.scaffold.period
    near = [arena.grown(change, REACH) for change in changes]
    still_to_come = list(accumulate(reversed(near), or_))[::-1]
    taken: dict[int, int] = {}
    for signal, _, time in passage.outputs:
        taken[time - passage.start] = taken.get(time - passage.start, 0) | arena.bits_of(signal.cells(time))

    def never_meet(gap: int) -> bool:
        return not any(map(int.__and__, changes, still_to_come[gap:]))

    def at(sequence: list[int], index: int) -> int:
        return sequence[index] if index < len(sequence) else 0

    def works(gap: int) -> bool:
        """While the two keep apart, the board is the sum of what each does alone, and needs no stepping."""
        board = None
        for index in range(gap, gap + len(changes) + _GRACE):
            first, second = at(changes, index), at(changes, index - gap)
            expected = passage.phases[(passage.start + index) % period] ^ first ^ second
            if board is None or board == expected:
                board = None
                if index >= len(changes):
                    return True
                if not near[index] & second:
                    continue
                if first & second and index == gap:
                    return False
                board = expected
            due = taken.get(index, 0) | taken.get(index - gap, 0)
            if board & due != due or (board ^ due) & arena.rim:
                return False
            board = arena.step(board ^ due)
        return False

    gap = period * bisect_left(range(0, len(changes) + period, period), True, key=never_meet)
    while gap > period and works(gap - period):
        budget.check()
        gap -= period
    return gap
