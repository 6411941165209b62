"""The kernel's tables for a search for hasslers."""

from collections.abc import Sequence
from typing import NamedTuple

from lifelab.core import Mask, Progress, Rule, Symmetry
from lifelab.engines.kernels.catalysts.layout import Goal, Limits, Room, Stock, Tables
from lifelab.searches.catalysts.options import RECOVERY_GENERATIONS
from lifelab.searches.catalysts.shapes import CatalystShape
from lifelab.searches.catalysts.trials.boards import NO_CELLS, border, stepping_for
from lifelab.searches.catalysts.trials.goal import goal_of
from lifelab.searches.catalysts.trials.learning import URGENT_GENERATIONS, habits_of
from lifelab.searches.catalysts.trials.room import room_for
from lifelab.searches.catalysts.trials.stock import stock_of

# A run that has not repeated by this generation is given up. It is twice the latest contact that can be asked for.
HORIZON_GENERATIONS = 1000
# A reaction that reaches these outermost rows and columns has left the window.
FORBIDDEN = border(2)
# No catalyst has a cell this near to the window's edge.
EDGE_CELLS = 3
# A lenient search lets a further catalyst be touched for this long after another's unusual damage.
_LATE_HELP_GENERATIONS = 7


class Pruning(NamedTuple):
    """What a catalyst is allowed."""

    # The share of its recoveries that are allowed for; None for any contact and any damage.
    share: float | None
    # Whether it is given time to recover from unusual damage, as a block that vanishes and is made again needs.
    waits_for_recovery: bool = True
    # Whether it may need a later catalyst for that, or to be of any use at all. That takes some ten times as long.
    is_lenient: bool = False


class HasslerTables:
    """Makes the tables for some catalysts, and keeps what they have in common. Threads may share it."""

    def __init__(self, shapes: Sequence[CatalystShape], rule: Rule, first_contact: int, last_contact: int) -> None:
        self._masks = [shape.mask for shape in shapes]
        self._rule = rule
        self._first_contact = min(first_contact, last_contact)
        self._last_contact = last_contact
        self._stepping = stepping_for(rule)
        self._stocks: dict[float | None, Stock] = {}

    def room(self, symmetry: Symmetry, barred: Mask = NO_CELLS) -> Room:
        return room_for(self._masks, barred | border(EDGE_CELLS), symmetry, FORBIDDEN)

    def tables(self, pruning: Pruning, room: Room, goal: Goal, progress: Progress) -> Tables:
        share = pruning.share
        if share not in self._stocks:
            habits = habits_of(self._masks, self._rule, share, progress) if share else []
            self._stocks[share] = stock_of(self._masks, self._rule, habits)
        limits = Limits(
            first_contact=self._first_contact,
            last_contact=self._last_contact,
            recovery=RECOVERY_GENERATIONS,
            hold=0,
            must_last=True,
            waits_for_recovery=pruning.waits_for_recovery,
            late_help=_LATE_HELP_GENERATIONS if pruning.is_lenient else 0,
            drops_idle=bool(share) and not pruning.is_lenient,
            urgency=URGENT_GENERATIONS if share else 0,
            horizon=HORIZON_GENERATIONS,
            allows_clashes=False,
        )
        return Tables(self._stepping, self._stocks[share], room, limits, goal)


def periodic_goal(start: Mask = NO_CELLS) -> Goal:
    """With a start, the sets that bring it back only once are proposed too."""
    return goal_of(start, scaffold=start)._replace(seeks_period=True)
