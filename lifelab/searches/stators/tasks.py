"""The declarations of the weld and the stator."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lifelab.core import PatternError
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.tasks import Margin, StillLifeTask
from lifelab.searches.specification import ChosenCells
from lifelab.searches.task import OneShardTask

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer

# A smaller still life is hardly ever a reflector or a conduit with a stator to shrink.
_MIN_STILL_PART_CELLS = 20


@dataclass(frozen=True)
class Weld(StillLifeTask):
    """Join objects that lie over each other, keeping their signal's passage and any marked cells."""

    name = "weld"
    title = "Weld objects"
    question = (
        "Lay two parts over each other, and get one still life through which their signal passes. "
        "Of objects that carry no signal, first mark the cells that must stay."
    )
    menu_title = "Weld Objects"
    words = "merge, join, fuse"
    blurb = "Join two objects that overlap into one still life."
    picture = ("oo...", "o.+..", "..+..", "..+.o", "...oo")

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.sat.still_lifes import ASK_FOR_MARKS, welds
        from lifelab.searches.stators.runs import is_working_component
        from lifelab.searches.stators.shrinking import StatorSearch
        from lifelab.searches.stators.signal_paths import signal_paths
        from lifelab.searches.stators.welding import SignalSearch

        paths = signal_paths(self.pattern, self.margin, deadline)
        if paths and not paths.has_marks and (box := paths.clashing_bystanders.bounds):
            raise PatternError(f"no signal meets the object at {box.centre}, so {ASK_FOR_MARKS}")
        if paths and (paths.clash or paths.has_idle_parts):
            search = SignalSearch(paths, self.margin, self.surroundings, deadline)
            if paths.clash:
                return search.welds(self.alternatives, deadline)
            return search.stators(self.alternatives, deadline)
        if self.pattern.population and is_working_component(self.pattern, deadline):
            shrinking = StatorSearch.of(self.pattern, self.margin, self.surroundings, deadline)
            return shrinking.answers(self.alternatives, deadline)
        return welds(self.drawing(), self.alternatives, deadline)


@dataclass(frozen=True)
class Stator(OneShardTask):
    """Find the fewest steady cells that hold up an oscillator, a known part, or a catalyst with its reaction."""

    name = "stator"
    title = "Shrink a stator"
    question = "Get the fewest steady cells that hold up an oscillator, a known part, or a catalyst with its reaction."
    menu_title = "Shrink a Stator"
    words = "minimise, reduce, optimise, make it smaller"
    blurb = "Hold an oscillator up with fewer steady cells."
    picture = ("++....++", "+.+..+.+", "..+oo+..", "+.+..+.+", "++....++")
    starts_from_menu = True
    finds_objects = True

    margin: Margin = 3

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        return (
            super().fits(chosen)
            and not chosen.is_ship
            and (chosen.period != 1 or chosen.population >= _MIN_STILL_PART_CELLS)
        )

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.stators.shrinking import StatorSearch
        from lifelab.searches.stators.signal_paths import signal_paths
        from lifelab.searches.stators.welding import SignalSearch

        paths = signal_paths(self.pattern, self.margin, deadline)
        # Cells that change and that no signal meets may be a gun, which only the board's own run can show.
        if paths and (paths.clash or paths.has_idle_parts) and not paths.clashing_bystanders:
            return SignalSearch(paths, self.margin, self.surroundings, deadline).stators(self.alternatives, deadline)
        shrinking = StatorSearch.of(self.pattern, self.margin, self.surroundings, deadline)
        return shrinking.answers(self.alternatives, deadline)
