"""What simulation shows of a part that a track needs to know: its signals, its timing, and the room that it takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.cycle import Cycle, distinct
from lifelab.analysis.objects.signals import GLIDER, HERSCHEL, Signal, common_kinds
from lifelab.analysis.reactions.passage import Passage, follow, follow_round
from lifelab.analysis.reactions.repeat_time import spacing_of
from lifelab.analysis.reactions.run import Removal
from lifelab.core import Ints, Rule

EATER_CELLS = 7
# A Herschel's first glider has come free by this age.
_FIRST_GLIDER_FREE_GENERATIONS = 30


@dataclass(frozen=True, eq=False)
class MeasuredPart:
    """A part, in the place and at the time in which it was drawn."""

    name: str
    scaffold: Cycle
    # Every cell that the scaffold or the reaction ever covers. Ships in free flight do not count.
    footprint: Ints
    # In its usual form.
    input: Signal
    # The input as it can be put on the board: a ship as it touches the part, and an active object as it begins.
    entry: Ints
    entry_generation: int
    outputs: tuple[Removal, ...]
    # The generation from which it is whole again.
    end: int
    # Every gap from this one up works, if it is a multiple of the scaffold's period.
    repeat_time: int
    # How many signals go in for one to come out.
    every: int = 1
    # The same part without its eater for the glider that a Herschel sends back, which is then its last output.
    bare: MeasuredPart | None = None

    @property
    def population(self) -> int:
        return min(map(len, self.scaffold.phases))

    @property
    def is_dependent(self) -> bool:
        """Whether it acts on its input before that has formed, and so can only follow another conduit."""
        return not self.input.is_ship and self.entry_generation < self.input.birth


def measure(name: str, scaffold: Cycle, signal: Signal, rule: Rule, budget: Budget) -> MeasuredPart | None:
    """None unless it takes one of the common signals again and again, and gives only such signals."""
    passages = follow_round(scaffold, [signal], rule, budget)
    part = _measured(name, passages, rule, budget)
    if part and signal.kind.name == HERSCHEL and scaffold.period == 1:
        return replace(part, bare=_without_eater(part, signal, rule, budget))
    return part


def steady_repeat_time(passages: Sequence[Passage], rule: Rule, budget: Budget) -> int | None:
    """The repeat time, raised above any blocked gaps."""
    spacing = spacing_of(passages, rule, budget)
    if spacing.blocked_gaps:
        _, last_blocked = spacing.blocked_gaps[-1]
        return last_blocked + passages[0].scaffold.period
    return spacing.repeat_time


def _measured(name: str, passages: list[Passage], rule: Rule, budget: Budget) -> MeasuredPart | None:
    if not passages or not passages[-1].is_whole:
        return None
    first = passages[0]
    [signal] = first.inputs
    outputs = tuple(output for passage in passages for output in passage.outputs)
    signals = [signal, *(output.signal for output in outputs)]
    if not all(each.in_usual_form.kind in common_kinds(rule) for each in signals):
        return None
    repeat_time = steady_repeat_time(passages, rule, budget)
    if not repeat_time:
        return None
    entry_generation = first.contact if signal.is_ship else signal.birth
    return MeasuredPart(
        name=name,
        scaffold=first.scaffold,
        footprint=distinct(np.concatenate([first.scaffold.envelope, *map(_reaction_cells, passages)])),
        input=signal.in_usual_form,
        entry=signal.cells(entry_generation),
        entry_generation=entry_generation,
        outputs=outputs,
        end=max(passage.end for passage in passages),
        repeat_time=repeat_time,
        every=len(passages),
    )


def _reaction_cells(passage: Passage) -> Ints:
    """The cells that change, apart from those of ships that are on their way in or out."""
    arena = passage.arena
    first = passage.contact if passage.inputs[0].is_ship else passage.start
    ships = [output for output in passage.outputs if output.signal.is_ship]
    changed = 0
    for time in range(first, min(passage.end, passage.last_generation) + 1):
        change = passage.changes[time - passage.start]
        for ship in ships:
            if ship.since < time <= ship.taken:
                change &= ~arena.bits_of(ship.signal.cells(time))
        changed |= change
    return arena.cells_of(changed)


def _without_eater(part: MeasuredPart, herschel: Signal, rule: Rule, budget: Budget) -> MeasuredPart | None:
    cells = part.scaffold.phases[0]
    islands = cluster_labels(cells, reach=1)
    known = [output.signal.identity for output in part.outputs]
    for island in np.flatnonzero(np.bincount(islands) == EATER_CELLS):
        rest = cells[islands != island]
        passage = follow(Cycle((rest,), (0, 0)), [herschel], rule, budget) if len(rest) else None
        if not passage or len(passage.outputs) != len(known) + 1:
            continue
        outputs = {output.signal.identity: output for output in passage.outputs}
        freed, *others = (output for identity, output in outputs.items() if identity not in known)
        is_first_glider = freed.since <= herschel.formed + _FIRST_GLIDER_FREE_GENERATIONS
        if not others and freed.signal.kind.name == GLIDER and is_first_glider:
            bare = _measured(part.name, [passage], rule, budget)
            return bare and replace(bare, outputs=(*(outputs[identity] for identity in known), freed))
    return None
