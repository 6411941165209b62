"""Reflectors, splitters, conduits and factories, the library's or anyone's, made ready to be found on a board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from threading import Lock

import numpy as np

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.component_facts import ComponentFacts, component_facts
from lifelab.analysis.known_patterns import COMPONENT, KnownPattern, known_patterns
from lifelab.analysis.machines.template import Template
from lifelab.analysis.machines.working_part import TemplateBits, WorkingPart, arena_round
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, box_of
from lifelab.analysis.objects.signals import Signal, common_kinds, early_signal, find_signals
from lifelab.analysis.reactions.arena import MAX_AREA, Arena
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.passage import ROOM_CELLS, Passage, scaffold_states, working_round
from lifelab.core import LIFE, Ints, Rule
from lifelab.core.progress import give_way
from lifelab.formats.codecs.apgcode import cells_of_body

# What has fewer cells than this, such as an eater, is by itself an object and no component.
MIN_COMPONENT_CELLS = 12
# The most work for following a signal through a component.
_WORK_TO_FOLLOW = 3_000_000
# The list, the labels and the lanes ask at once, and only one of their threads need make them ready.
_LIBRARY_LOCK = Lock()


@dataclass(frozen=True, eq=False)
class Component:
    """A scaffold with a name, and the cells of a signal that it takes. `known` is its entry in the library, if any."""

    name: str
    rule: Rule
    scaffold: Cycle
    signal_cells: Ints
    known: KnownPattern | None = None
    # Whether the scaffold is too small to be named without its signal, or has another name then.
    needs_signal: bool = False
    # Whether it is known to have several states, as a semi-Snark has.
    counts: bool = False
    # Any cells of its working part that are known, without running it, to stay alive.
    steady_cells: Ints = field(default_factory=NO_CELLS.copy)
    # The input, if it has been told from the other cells already.
    given_input: Signal | None = None

    @classmethod
    def of(cls, name: str, cells: Ints, rule: Rule, budget: Budget) -> Component | None:
        """None unless the cells are a scaffold of a fitting size, with signals. The first of those is its input."""
        # It is quicker to take apart without its signal, if that can be told at a glance.
        signals, is_taken = find_signals(cells, common_kinds(rule))
        contents = take_apart(cells[~is_taken] if len(signals) == 1 else cells, rule, budget)
        scaffold = contents.scaffold
        inputs = contents.signals or signals
        if not scaffold or not inputs or len(contents.active):
            return None
        if len(scaffold.phases[0]) < MIN_COMPONENT_CELLS or scaffold.reach.grown(ROOM_CELLS).area > MAX_AREA:
            return None
        return cls(name, rule, scaffold, inputs[0].cells(), given_input=inputs[0])

    @property
    def size(self) -> int:
        """The number of cells in the scaffold's first phase."""
        return len(self.scaffold.phases[0])

    @cached_property
    def input(self) -> Signal:
        if self.given_input:
            return self.given_input
        signals, is_taken = find_signals(self.signal_cells, common_kinds(self.rule))
        signal = signals[0] if is_taken.all() else early_signal(self.signal_cells, self.rule)
        assert signal
        return signal

    @cached_property
    def passages(self) -> list[Passage]:
        """The round of its input; empty if it does not work."""
        try:
            return working_round(self.scaffold, [self.input], self.rule, Budget(_WORK_TO_FOLLOW))
        except OutOfBudget:
            return []

    @cached_property
    def other_states(self) -> list[Component]:
        """Of one that counts, what it is after each signal of a round but the last."""
        states = scaffold_states(self.passages)[1:] if self.counts else []
        return [replace(self, scaffold=state, counts=False) for state in states]

    @cached_property
    def working_part(self) -> WorkingPart | None:
        return WorkingPart.of(self.passages, self.rule) if self.passages else None

    @cached_property
    def arena(self) -> Arena:
        return arena_round(self.scaffold.reach, self.rule)

    @cached_property
    def idle(self) -> list[TemplateBits]:
        """Each phase, when no signal is in it."""
        return [TemplateBits.of(Template.of(phase), self.arena) for phase in self.scaffold.phases]

    @cached_property
    def supports(self) -> list[int]:
        """For each phase, the live cells that only hold up the working part."""
        assert self.working_part
        cores = (self.arena.bits_of(template.live) for template in self.working_part.core)
        return [idle.live & ~core for idle, core in zip(self.idle, cores, strict=True)]

    @cached_property
    def with_signal(self) -> Ints:
        """The cells of the first phase, and those of the signal."""
        return np.concatenate([self.scaffold.phases[0], self.signal_cells])


def library_components(rule: Rule) -> tuple[Component, ...]:
    """None of them is run until a board seems to have it at work, or its ports are asked for."""
    with _LIBRARY_LOCK:
        return _library_components() if rule.is_life else ()


@cache
def _library_components() -> tuple[Component, ...]:
    entries = (known for known in known_patterns() if known.kind == COMPONENT)
    return tuple(_library_component(known, component_facts()[known.name]) for known in entries)


def _library_component(known: KnownPattern, facts: ComponentFacts) -> Component:
    give_way()
    cells = cells_of_body(facts.scaffold_cells)
    return Component(
        name=known.name,
        rule=LIFE,
        scaffold=cycle_of(cells, facts.period),
        signal_cells=cells_of_body(facts.signal_cells),
        known=known,
        needs_signal=facts.shares_scaffold or len(cells) < MIN_COMPONENT_CELLS,
        counts=facts.every > 1,
        steady_cells=cells_of_body(facts.steady_cells),
    )


def cycle_of(cells: Ints, period: int) -> Cycle:
    """The cycle of a scaffold of Life, whose first phase has those cells."""
    phases = [cells[np.lexsort(cells.T)]]
    if period > 1:
        arena = arena_round(box_of(cells), LIFE)
        bits = arena.bits_of(cells)
        for _ in range(period - 1):
            bits = arena.step(bits)
            phases.append(arena.cells_of(bits))
    return Cycle(tuple(phases), (0, 0))


def may_form_component(census: Mapping[str, int]) -> bool:
    """Whether those objects include all that some component of several objects is made of."""
    counts = Counter(census)
    return any(needed.keys() <= counts.keys() and needed <= counts for needed in _censuses())


@cache
def _censuses() -> list[Counter[str]]:
    return [Counter(facts.objects) for facts in component_facts().values() if len(facts.objects) > 1]
