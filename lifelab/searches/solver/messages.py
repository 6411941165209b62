"""What goes to the solver's process, and what comes back. That process imports nothing heavy, so nor does this."""

from collections.abc import Sequence
from typing import NamedTuple


class ClauseBlock(NamedTuple):
    """Clauses of one length, as the shape and the bytes of an array of 32-bit literals."""

    shape: list[int]
    data: bytes


class Clauses(NamedTuple):
    """A formula. `options` are CaDiCaL's."""

    blocks: list[ClauseBlock]
    variables: int
    options: dict[str, int]


class AnySolution(NamedTuple):
    """Asks for one solution, in which at least so many of the counted literals hold."""

    counted: Sequence[int] = ()
    at_least: int = 0


class Fewest(NamedTuple):
    """Asks for any solution, and then for up to `max_solutions` that are proved to have the fewest counted variables.

    The smallest comes first, and none contains an earlier one.
    """

    counted: list[int]
    max_solutions: int


class Fewer(NamedTuple):
    """Asks for ever smaller solutions than a known one. This proves later than `Fewest`, but has something to show."""

    counted: list[int]
    known: list[int]


class SoonFewer(NamedTuple):
    """Asks for ever smaller solutions, until the solver has met so many dead ends in all."""

    counted: list[int]
    max_dead_ends: int


class Conflict(NamedTuple):
    """Asks for some of the assumed literals that cannot all hold, and then for such a set with few to spare."""

    assumed: list[int]


Question = AnySolution | Fewest | Fewer | SoonFewer | Conflict


class Reply(NamedTuple):
    """The true variables of a solution, or the literals of a conflict; and whether they are proved minimal."""

    literals: list[int]
    is_proved: bool = False
