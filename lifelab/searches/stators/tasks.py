"""The declarations of the weld and the stator."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.tasks import Margin, StillLifeTask
from lifelab.searches.specification import ChosenCells
from lifelab.searches.task import OneShardTask

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer


@dataclass(frozen=True)
class Weld(StillLifeTask):
    """Find one still life that has the marked cells of two objects that lie over each other."""

    name = "weld"
    title = "Weld objects"
    question = (
        "Lay two objects over each other, mark the cells that must stay, and get one still life that has them. "
        "A conduit or reflector that works needs no marks."
    )
    menu_title = "Weld Objects"
    words = "merge, join, fuse"
    blurb = "Join two objects that overlap into one still life."
    picture = ("oo...", "o.+..", "..+..", "..+.o", "...oo")

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.sat.still_lifes import welds
        from lifelab.searches.stators.runs import is_working_component
        from lifelab.searches.stators.shrinking import StatorSearch

        if self.pattern.population and is_working_component(self.pattern, deadline):
            return StatorSearch.of(self.pattern, self.margin, self.surroundings, deadline).answers(
                self.alternatives, deadline
            )
        return welds(self.drawing(), self.alternatives, deadline)


@dataclass(frozen=True)
class Stator(OneShardTask):
    """Find the fewest steady cells that hold up an oscillator, or a catalyst with its reaction."""

    name = "stator"
    title = "Shrink a stator"
    question = "Get the fewest steady cells that hold up an oscillator, or a catalyst with its reaction."
    menu_title = "Shrink a Stator"
    words = "minimise, reduce, optimise, make it smaller"
    blurb = "Hold an oscillator up with fewer steady cells."
    picture = ("++....++", "+.+..+.+", "..+oo+..", "+.+..+.+", "++....++")
    starts_from_menu = True
    finds_objects = True

    margin: Margin = 3

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        return super().fits(chosen) and chosen.period != 1 and not chosen.is_ship

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.stators.shrinking import StatorSearch

        return StatorSearch.of(self.pattern, self.margin, self.surroundings, deadline).answers(
            self.alternatives, deadline
        )
