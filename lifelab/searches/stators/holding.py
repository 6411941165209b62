"""Running a reaction among objects that clash, as if they were welded already.

The cells that the clash would change are *held*: they keep their states, whatever lies round them. A weld must then
make the rule do what the holding did.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle, box_of
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions import run as reactions
from lifelab.analysis.reactions.active_outputs import with_active_outputs
from lifelab.analysis.reactions.arena import MAX_AREA, Arena
from lifelab.analysis.reactions.passage import MAX_SIGNALS_IN_ROUND, ROOM_CELLS, has_left_product
from lifelab.core import Ints, QuadTree, Rect, Rule


class HoldingArena(Arena):
    """An arena in which some cells are held."""

    def __init__(self, area: Rect, rule: Rule, held: Ints) -> None:
        super().__init__(area, rule)
        self._held = self.bits_of(held)

    def step(self, bits: int) -> int:
        return (super().step(bits) & ~self._held) | (bits & self._held)


class HeldRound(NamedTuple):
    """The runs of signals that are sent again and again, until the scaffold is whole."""

    runner: reactions.Runner
    runs: list[reactions.ArenaRun]

    @property
    def touched(self) -> QuadTree:
        return QuadTree.from_cells(self.runner.arena.cells_of(reduce(or_, (run.touched for run in self.runs))))

    def has_alone(self, cells: Ints, generation: int) -> bool:
        """Whether just those cells differ from the scaffold in that generation of the first run."""
        index = generation - self.runner.start
        return self.runs[0].changes[index : index + 1] == [self.runner.arena.bits_of(cells)]


@dataclass(frozen=True, eq=False)
class HeldScaffold:
    """Objects as they should be in each phase. Signals are followed in and round the `box`."""

    cycle: Cycle
    rule: Rule
    box: Rect
    # Cells to hold besides those of the clash.
    also_held: QuadTree = field(default_factory=QuadTree)

    @cached_property
    def clash(self) -> Ints:
        """The cells that the rule would not take to their next phase."""
        arena = Arena(self.box.grown(ROOM_CELLS), self.rule)
        phases = [arena.bits_of(phase) for phase in self.cycle.phases]
        wrong = (arena.step(phase) ^ phases[(time + 1) % len(phases)] for time, phase in enumerate(phases))
        return arena.cells_of(reduce(or_, wrong))

    def send(self, signals: Sequence[Signal], start: int, budget: Budget) -> HeldRound | None:
        """Follow signals from a generation. None unless they leave it in working order. Raises OutOfBudget."""
        cells = np.concatenate([signal.cells(start) for signal in signals])
        area = self.box.union(box_of(cells)).grown(ROOM_CELLS)
        if area.area > MAX_AREA:
            return None
        runner = reactions.Runner(self.cycle, self.rule, start, area, budget)
        runner.arena = HoldingArena(area, self.rule, np.concatenate([self.clash, self.also_held.cells()]))
        inputs = runner.arena.bits_of(cells)
        if inputs & runner.phase(0):
            return None
        # A Herschel that comes out is born after any that went in.
        earliest = max((signal.formed for signal in signals if not signal.is_ship), default=start)
        # A scaffold that counts may make an R-pentomino on its way to the next state, and that is no output.
        runs = _round(runner, inputs, None) or _round(runner, inputs, earliest)
        if not runs and _is_factory(runner, inputs):
            runs = [runner.run(inputs)]
        return HeldRound(runner, runs) if runs else None


def _round(runner: reactions.Runner, inputs: int, outputs_after: int | None) -> list[reactions.ArenaRun]:
    """Empty if the scaffold is never whole again. Active objects born after that generation may be taken away."""
    runs: list[reactions.ArenaRun] = []
    left_over = 0
    seen = set()
    while len(runs) < MAX_SIGNALS_IN_ROUND and left_over not in seen and not left_over & inputs:
        seen.add(left_over)
        run = runner.run(inputs ^ left_over)
        is_loop = run.changes[0] in run.changes[1:]
        if outputs_after is not None and not run.is_whole and run.ending is not reactions.RunEnding.ENDLESS:
            run = with_active_outputs(runner, run, outputs_after)
        runs.append(run)
        if run.is_whole or is_loop:
            return runs
        if run.ending is not reactions.RunEnding.STILL:
            break
        left_over = run.changes[-1]
    return []


def _is_factory(runner: reactions.Runner, inputs: int) -> bool:
    """Whether the scaffold is left whole beside one new still life, as a factory is."""
    run = runner.run(inputs)
    return run.ending is reactions.RunEnding.STILL and has_left_product(runner, run)
