"""Following signals through a scaffold, until that is whole again and the outputs have left or been taken away."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_, or_

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.cycle import Cycle, box_of, longer_side, within
from lifelab.analysis.objects.signals import GLIDER, HERSCHEL, Signal
from lifelab.analysis.reactions.active_outputs import with_active_outputs, without_stopped_herschel
from lifelab.analysis.reactions.arena import MAX_AREA, Arena
from lifelab.analysis.reactions.run import MAX_GENERATIONS, ArenaRun, Removal, RunEnding, Runner, acts_as_catalyst
from lifelab.core import Ints, Rect, Rule

# The room round the scaffold that a reaction may use.
ROOM_CELLS = 24
# How far outside the scaffold a ship starts.
_APPROACH_CELLS = 4
# The longest reaction that a quick look follows.
_MAX_QUICK_GENERATIONS = 600
# A scaffold that counts signals is whole again after at most this many, and meanwhile differs in at most so many cells.
MAX_SIGNALS_IN_ROUND = 16
_MAX_CELLS_BETWEEN_SIGNALS = 48


@dataclass(frozen=True, eq=False)
class Passage:
    """Signals going through a scaffold. Its `changes` are the cells that differ from the scaffold left alone."""

    scaffold: Cycle
    inputs: tuple[Signal, ...]
    # The active objects, then the uncommon ships, then the gliders, each in the order in which they appear.
    outputs: tuple[Removal, ...]
    arena: Arena
    # The generation of the first of the `changes`.
    start: int
    changes: list[int]
    # The last generation in which the inputs are as they would be alone.
    contact: int
    ending: RunEnding
    # Whether it leaves one new thing beside a scaffold that is whole.
    leaves_product: bool
    # Whether, though the scaffold is not left whole, a part of it was disturbed and recovered.
    is_partly_working: bool

    @property
    def is_whole(self) -> bool:
        return self.ending is RunEnding.WHOLE

    @property
    def last_generation(self) -> int:
        return self.start + len(self.changes) - 1

    @property
    def last_board(self) -> Ints:
        """The cells of the last generation. If it has settled, no output is among them."""
        return self.arena.cells_of(self.changes[-1] ^ self.phases[self.last_generation % self.scaffold.period])

    @property
    def left_over(self) -> Ints:
        """The cells that differ from the scaffold at the end: a product, or the change to a counter's next state."""
        return self.arena.cells_of(self.changes[-1])

    @cached_property
    def phases(self) -> list[int]:
        """The scaffold's phases as bitmaps."""
        return [self.arena.bits_of(phase) for phase in self.scaffold.phases]

    @cached_property
    def end(self) -> int:
        """The generation from which nothing is left but the scaffold and ships."""
        ships = [output for output in self.outputs if output.signal.is_ship]
        for index in range(len(self.changes) - 1, 0, -1):
            time = self.start + index
            flying = sum(len(ship.signal.cells(time)) for ship in ships if ship.since <= time <= ship.taken)
            if self.changes[index].bit_count() != flying:
                return time + 1
        return self.contact

    @cached_property
    def touched(self) -> int:
        """The cells that differ from the scaffold at some time."""
        return reduce(or_, self.changes)

    def touched_in_phase(self, phase: int) -> int:
        """The cells that differ from the scaffold at some time when that is in this phase."""
        period = self.scaffold.period
        return reduce(or_, self.changes[(phase - self.start) % period :: period], 0)

    @cached_property
    def stator(self) -> Ints:
        """The cells that stay alive throughout."""
        return self.arena.cells_of(reduce(and_, self.phases) & ~self.touched)


def follow(
    scaffold: Cycle,
    inputs: Sequence[Signal],
    rule: Rule,
    budget: Budget,
    is_quick: bool = False,
    output_by: int | None = None,
) -> Passage | None:
    """None if the scaffold is not left whole, or is never touched. Generation 0 is that of the cycle's first phase.

    A look that `is_quick` finds only short reactions whose outputs are ships. It saves work to know the generation
    `output_by` which an active output has appeared.
    """
    passages = _Follower(scaffold, tuple(inputs), rule, budget, is_quick, max_signals=1, output_by=output_by).passages()
    return passages[0] if passages and passages[0].is_whole else None


def follow_round(scaffold: Cycle, inputs: Sequence[Signal], rule: Rule, budget: Budget) -> list[Passage]:
    """A round: the passages of a signal that is sent again and again, until the scaffold is whole.

    A Snark's round has one passage, and a semi-Snark's two. Each is timed as if it were the first. If the scaffold is
    never whole again, there is only the first passage, and if it is never touched, none.
    """
    max_signals = MAX_SIGNALS_IN_ROUND if len(inputs) == 1 else 1
    return _Follower(scaffold, tuple(inputs), rule, budget, is_quick=False, max_signals=max_signals).passages()


def working_round(scaffold: Cycle, inputs: Sequence[Signal], rule: Rule, budget: Budget) -> list[Passage]:
    """The round, if it leaves the scaffold whole, or whole beside a product that is still. Otherwise it is empty."""
    passages = follow_round(scaffold, inputs, rule, budget)
    if not passages:
        return []
    last = passages[-1]
    return passages if last.is_whole or (last.leaves_product and last.ending is RunEnding.STILL) else []


def scaffold_states(passages: Sequence[Passage]) -> list[Cycle]:
    """The scaffold as each signal of a round finds it."""
    states = [passages[0].scaffold]
    for passage in passages[:-1]:
        phases = (passage.arena.cells_of(phase ^ passage.changes[-1]) for phase in passage.phases)
        states.append(Cycle(tuple(phases), (0, 0)))
    return states


def arrival(signal: Signal, box: Rect) -> int | None:
    """The generation at which a ship comes near a box, or at which an active object began; None if it misses."""
    if not signal.is_ship:
        return signal.birth
    zone = box.grown(_APPROACH_CELLS + longer_side(signal.kind.cycle.reach))
    limits = (zone.x, zone.right), (zone.y, zone.bottom)
    enters = -math.inf
    leaves = math.inf
    for place, speed, (low, high) in zip(signal.middle(), signal.velocity, limits, strict=True):
        if speed:
            times = (low - place) / speed, (high - place) / speed
            enters = max(enters, min(times))
            leaves = min(leaves, max(times))
        elif not low <= place <= high:
            return None
    return math.floor(enters) if max(enters, 0) <= leaves else None


@dataclass(frozen=True, eq=False)
class _Follower:
    """Chooses an arena for some inputs, and follows them in it."""

    scaffold: Cycle
    inputs: tuple[Signal, ...]
    rule: Rule
    budget: Budget
    is_quick: bool
    max_signals: int
    output_by: int | None = None

    def passages(self) -> list[Passage]:
        box = self.scaffold.reach
        passages = self._passages_near(box)
        if passages and _may_lack_room(passages[-1]):
            box = box.grown(ROOM_CELLS)
            passages = self._passages_near(box) or passages
        if not passages or not passages[-1].is_whole:
            return passages
        # A second signal may meet an output where the lanes cross, so the arena must hold those places too.
        wider = reduce(Rect.union, (place for passage in passages for place in _crossings(passage)), box)
        if wider == box:
            return passages
        again = self._passages_near(wider)
        return again if again and again[-1].is_whole else passages

    def _passages_near(self, box: Rect) -> list[Passage]:
        max_length = _MAX_QUICK_GENERATIONS if self.is_quick else MAX_GENERATIONS
        for start in self._starts(box):
            cells = np.concatenate([signal.cells(start) for signal in self.inputs])
            area = box.union(box_of(cells)).grown(ROOM_CELLS)
            if area.area > MAX_AREA:
                break
            runner = Runner(self.scaffold, self.rule, start, area, self.budget, max_length)
            inputs = runner.arena.bits_of(cells)
            contact = runner.contact(inputs)
            if contact is None:
                break
            # A contact before generation 0 did not happen, so the signal cannot have come from that far back.
            if contact >= 0:
                return self._round(runner, inputs, contact)
        return []

    def _starts(self, box: Rect) -> list[int]:
        """The generations from which to try following the inputs.

        A lone signal starts as far back as it can have come from, so that a second one would meet all that it could.
        """
        if len(self.inputs) != 1:
            return [0]
        earliest = arrival(self.inputs[0], box)
        if earliest is None:
            return []
        return [earliest, 0] if earliest < 0 else [earliest]

    def _round(self, runner: Runner, inputs: int, contact: int) -> list[Passage]:
        """A scaffold that counts may make an R-pentomino on its way to the next state, and that is no output."""
        if self.max_signals > 1 and self.inputs[0].is_ship:
            passages = self._round_of(runner, inputs, contact, seeks_active_outputs=False)
            if passages and passages[-1].is_whole:
                return passages
        return self._round_of(runner, inputs, contact, seeks_active_outputs=True)

    def _round_of(self, runner: Runner, inputs: int, contact: int, seeks_active_outputs: bool) -> list[Passage]:
        passages: list[Passage] = []
        # What the earlier signals have left, as a change.
        left_over = 0
        seen = set()
        while len(passages) < self.max_signals and left_over not in seen and not left_over & inputs:
            seen.add(left_over)
            passage = self._passage(runner, inputs ^ left_over, contact, seeks_active_outputs)
            if not passage:
                break
            passages.append(passage)
            if passage.is_whole:
                return passages
            left_over = passage.changes[-1]
            # A second Herschel may well clear a factory's product away, but that makes no counter of it.
            if passage.leaves_product and not self.inputs[0].is_ship:
                break
            if passage.ending is not RunEnding.STILL or left_over.bit_count() > _MAX_CELLS_BETWEEN_SIGNALS:
                break
        return passages[:1]

    def _passage(self, runner: Runner, first_change: int, contact: int, seeks_active_outputs: bool) -> Passage | None:
        """None if the outputs would run into each other."""
        run = runner.run(first_change)
        if self.is_quick and not run.is_whole:
            return None
        leaves_product = has_left_product(runner, run)
        # An active input may turn into the output by itself, before it has met anything.
        earliest = max((signal.formed for signal in self.inputs if not signal.is_ship), default=contact)
        if leaves_product:
            run = without_stopped_herschel(runner, run, earliest) or run
        elif seeks_active_outputs and not run.is_whole and run.ending is not RunEnding.ENDLESS:
            run = with_active_outputs(runner, run, earliest, self.output_by)
        outputs = [removal._replace(since=_since(removal, runner, run)) for removal in run.removals]
        if run.ending.is_settled and _ships_meet(outputs):
            return None
        outputs.sort(key=lambda output: (output.signal.is_ship, output.signal.kind.name == GLIDER, output.since))
        return Passage(
            scaffold=self.scaffold,
            inputs=self.inputs,
            outputs=tuple(outputs),
            arena=runner.arena,
            start=runner.start,
            changes=run.changes,
            contact=contact,
            ending=run.ending,
            leaves_product=leaves_product and not run.is_whole,
            is_partly_working=not run.is_whole and any(acts_as_catalyst(each, run.changes) for each in runner.islands),
        )


def _may_lack_room(passage: Passage) -> bool:
    """Whether a Herschel comes out so near the rim that its first glider, which might tidy up, cannot be seen."""
    if not passage.is_partly_working:
        return False
    roomy = passage.arena.area.grown(-ROOM_CELLS)
    herschels = [output for output in passage.outputs if output.signal.kind.name == HERSCHEL]
    return any(not within(output.cells, roomy).all() for output in herschels)


def has_left_product(runner: Runner, run: ArenaRun) -> bool:
    """Whether a run ends with the scaffold whole, and with one cluster of new cells that does not touch it."""
    if run.is_whole or not run.ending.is_settled:
        return False
    left_over = run.changes[-1]
    if runner.arena.grown(left_over) & runner.phase(len(run.changes) - 1):
        return False
    return not cluster_labels(runner.arena.cells_of(left_over)).any()


def _since(output: Removal, runner: Runner, run: ArenaRun) -> int:
    """The generation from which an output has had its own shape, with nothing touching it."""
    since = output.since
    arena = runner.arena
    while output.signal.is_ship and since > runner.start:
        runner.budget.spend(arena.conversion_work)
        cells = arena.bits_of(output.signal.cells(since - 1))
        if run.changes[since - 1 - runner.start] & arena.grown(cells) != cells:
            break
        since -= 1
    return since


def _crossings(passage: Passage) -> Iterator[Rect]:
    """The places where an output crosses the lane on which the input came."""
    in_x, in_y = passage.inputs[0].middle(passage.start)
    in_vx, in_vy = passage.inputs[0].velocity
    for output in passage.outputs:
        x, y = output.signal.middle(output.since)
        vx, vy = output.signal.velocity
        cross_product = vx * in_vy - vy * in_vx
        if not cross_product:
            continue
        # How long after it appears the output gets there, and how long before the start the input was there.
        later = ((in_x - x) * in_vy - (in_y - y) * in_vx) / cross_product
        earlier = ((x - in_x) * vy - (y - in_y) * vx) / cross_product
        if later > 0 and earlier > 0:
            yield Rect(round(x + later * vx), round(y + later * vy), 1, 1)


def _ships_meet(outputs: list[Removal]) -> bool:
    """Whether two of the ships would run into each other after the last output is taken."""
    if not outputs:
        return False
    time = outputs[-1].taken
    ships = [output.signal for output in outputs if output.signal.is_ship]
    return first_contact([Trajectory.of(box_of(ship.cells(time)), ship.velocity) for ship in ships]) is not None
