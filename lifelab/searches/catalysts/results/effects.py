"""What a set of catalysts does to the signals of a pattern, as the classifier tells it of a conduit or a reflector."""

from contextlib import suppress
from typing import NamedTuple, Self

import numpy as np

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle
from lifelab.analysis.objects.partition import PeriodicObject
from lifelab.analysis.objects.signals import HERSCHEL, Signal, SignalKind, active_kinds, herschel_without_first_glider
from lifelab.analysis.reaction_findings import Reaction
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.passage import follow
from lifelab.analysis.reactions.reaction import reaction_of
from lifelab.analysis.reactions.repeat_time import spacing_of
from lifelab.core import IDENTITY, Ints, Progress, Rule

# What the active cells are called that are no known signal.
_UNNAMED = "Reaction"
# For one set. The standard conduits take less than half of it.
_WORK_TO_FOLLOW = 1_500_000
# An active output is looked for at these ages, since it may first appear in another form.
_OUTPUT_AGES = (1, 4)


def output_forms(rule: Rule) -> list[Ints]:
    """The cells that the next conduit may take away. A Herschel may first leave its glider behind, to tidy up."""
    forms = []
    for kind in active_kinds(rule):
        forms += [kind.cycle.phases[age] for age in _OUTPUT_AGES]
        if kind.name == HERSCHEL:
            forms.append(herschel_without_first_glider(Signal(kind, IDENTITY, 0, 0, 0))[1])
    return forms


class Parts(NamedTuple):
    """A pattern's signals and its objects, counted from the window's corner. Any other active cells are one signal."""

    signals: list[Signal]
    objects: list[PeriodicObject]

    @classmethod
    def of(cls, contents: Contents, dx: int, dy: int) -> Self:
        signals = list(contents.signals)
        if len(contents.active):
            signals.append(Signal(SignalKind(_UNNAMED, Cycle((contents.active,), (0, 0))), IDENTITY, 0, 0, 0))
        objects = [PeriodicObject(apgcode, cycle.moved(dx, dy)) for apgcode, cycle in contents.objects]
        return cls([signal.moved(dx, dy) for signal in signals], objects)

    @property
    def still_cells(self) -> Ints:
        return np.concatenate([NO_CELLS, *(cycle.envelope for _, cycle in self.objects if cycle.period == 1)])

    @property
    def oscillating_cells(self) -> Ints:
        return np.concatenate([NO_CELLS, *(cycle.envelope for _, cycle in self.objects if cycle.period > 1)])

    def reaction_among(
        self, still_cells: Ints, output_by: int | None, rule: Rule, progress: Progress
    ) -> Reaction | None:
        """What the signals do among its oscillators and those still cells; None unless they leave all of that whole."""
        objects = [each for each in self.objects if each.cycle.period > 1]
        objects.append(PeriodicObject("", Cycle((still_cells,), (0, 0))))
        scaffold = Contents(self.signals, objects, NO_CELLS, []).scaffold
        if not scaffold or not self.signals:
            return None
        budget = Budget(_WORK_TO_FOLLOW, progress)
        reaction = None
        with suppress(OutOfBudget):
            if passage := follow(scaffold, self.signals, rule, budget, output_by=output_by):
                reaction = reaction_of(passage)
                if len(self.signals) == 1 and self.signals[0].kind.name != _UNNAMED:
                    reaction["repeat_time"] = spacing_of([passage], rule, budget).repeat_time
        progress.check()
        return reaction
