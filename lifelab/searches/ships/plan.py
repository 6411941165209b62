"""The search for orthogonal spaceships, in rounds of shards. See `frontier` for what a round does.

The directions take turns at the rounds, so that a hard one does not keep an easy one waiting.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import msgspec
import numpy as np

from lifelab.core import Progress
from lifelab.searches.answer import Answer, out_of_time
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for
from lifelab.searches.ships import answers
from lifelab.searches.ships.courses import ShipRows, WantedShip, table_facing_north
from lifelab.searches.ships.frontier import Frontier, after_round, first_frontier, rows_of, shard_count, shard_of
from lifelab.searches.ships.shards import Searcher, Shard, ShardResult, TreeGrowth
from lifelab.searches.ships.tables import ShipProblem, kernel_rule, rows_in_order


@dataclass(frozen=True)
class ShipState:
    # One for each course.
    frontiers: tuple[Frontier, ...]
    # The course whose round it is, and what the shards of that round have given so far.
    course: int = 0
    growths: tuple[TreeGrowth, ...] = ()
    longest: ShipRows | None = None
    ship: ShipRows | None = None
    # The first ship that did not fit on the grid. Such a ship ends the search on its course.
    too_long: ShipRows | None = None
    # Set only in a checkpoint. A damaged tree could send a kernel astray, or make a false proof.
    checksum: int = 0

    @property
    def longest_rows(self) -> int:
        return len(self.longest.rows) if self.longest else 0


class ShipPlan(Plan[ShipState, Shard, ShardResult, Answer]):
    def __init__(self, wanted: WantedShip, seconds: float, progress: Progress) -> None:
        self._wanted = wanted
        self._period = wanted.speed.period
        self._seconds = seconds
        self._progress = progress
        # The longest partial ship is asked for after each shard, and seldom changes.
        self._on_plane = lru_cache(maxsize=1)(partial(answers.on_plane, wanted))
        # A whole ship is run when it is found, and asked for again at the end.
        self._on_grid = lru_cache(maxsize=1)(partial(answers.on_grid, wanted))
        # For each course and each row, the share of all rows that are tried before it.
        self._shares_before = [np.argsort(rows_in_order(each.width)) / (1 << each.width) for each in wanted.courses]
        self.work = Searcher(_problems(wanted))
        identity = wanted.rule, wanted.speed, wanted.width, wanted.symmetry
        self.checkpoint = checkpoint_for("ships", ShipState, *identity)

    def start(self) -> ShipState:
        return ShipState(tuple(first_frontier(self._period) for _ in self._wanted.courses))

    def resume(self) -> ShipState:
        stored = self.checkpoint.load()
        if stored is None or stored.checksum != _checksum(stored):
            return self.start()
        return stored

    def store(self, state: ShipState) -> None:
        super().store(replace(state, checksum=_checksum(state)))

    def shards(self, state: ShipState) -> Iterator[Shard]:
        frontier = state.frontiers[state.course]
        for index in range(len(state.growths), shard_count(frontier)):
            yield shard_of(frontier, self._period, state.course, index)

    def fold(self, state: ShipState, shard: Shard, part: ShardResult) -> ShipState:
        frontier = state.frontiers[state.course]
        if shard.course != state.course or not frontier.open_nodes:
            # A ship that is too long has ended this shard's round.
            return state
        if part.has_ship:
            return self._with_ship(state, ShipRows(state.course, rows_of(frontier, self._period, part.trail)))
        if part.trail.depth > state.longest_rows:
            state = replace(state, longest=ShipRows(state.course, rows_of(frontier, self._period, part.trail)))
        growths = (*state.growths, part.growth)
        if len(growths) < shard_count(frontier):
            return replace(state, growths=growths)
        return _next_round(state, after_round(frontier, self._wanted.speed, growths))

    def _with_ship(self, state: ShipState, ship: ShipRows) -> ShipState:
        if self._on_grid(ship):
            return replace(state, ship=ship)
        closed = replace(first_frontier(self._period), open_nodes=b"")
        return _next_round(replace(state, too_long=state.too_long or ship), closed)

    def is_finished(self, state: ShipState) -> bool:
        return state.ship is not None or not any(frontier.open_nodes for frontier in state.frontiers)

    def fraction(self, state: ShipState) -> float:
        """The share of the ships' possible front rows that have been dealt with. They are far from equally hard."""
        shares = [
            shares_before.item(frontier.front_row) if frontier.open_nodes else 1.0
            for frontier, shares_before in zip(state.frontiers, self._shares_before, strict=True)
        ]
        return float(sum(shares) / len(shares))

    def outcome(self, state: ShipState, status: RunStatus) -> Answer:
        return replace(self._answer(state, status), warning=status.warning)

    def _answer(self, state: ShipState, status: RunStatus) -> Answer:
        if state.ship and (ship := self._on_grid(state.ship)):
            return answers.found(self._wanted, ship, self._progress)
        longest = self._on_plane(state.longest) if state.longest else None
        if status.is_out_of_time:
            return out_of_time(self._seconds, longest)
        if not self.is_finished(state):
            return answers.under_way(state.longest_rows, longest)
        if state.too_long:
            return answers.too_long(self._wanted, self._on_plane(state.too_long))
        if any(frontier.is_truncated for frontier in state.frontiers):
            return answers.out_of_memory(longest)
        return answers.no_ship(self._wanted, longest)


def _problems(wanted: WantedShip) -> tuple[ShipProblem, ...]:
    return tuple(
        ShipProblem(
            rule=kernel_rule(table_facing_north(wanted.rule, course), is_mirrored=wanted.symmetry != "none"),
            speed=wanted.speed,
            width=course.width,
            symmetry=wanted.symmetry,
        )
        for course in wanted.courses
    )


def _next_round(state: ShipState, frontier: Frontier) -> ShipState:
    """With the frontier that this round has left, and the turn passed to the next course that has open nodes."""
    frontiers = list(state.frontiers)
    frontiers[state.course] = frontier
    in_turn = [*range(state.course + 1, len(frontiers)), *range(state.course + 1)]
    unfinished = [course for course in in_turn if frontiers[course].open_nodes]
    course = unfinished[0] if unfinished else state.course
    return replace(state, frontiers=tuple(frontiers), course=course, growths=())


def _checksum(state: ShipState) -> int:
    return zlib.crc32(msgspec.msgpack.encode(replace(state, checksum=0)))
