"""What a route is asked to do, and what it has to do it with."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.clearance import Obstacles
from lifelab.circuits.tracks.joints import Joints
from lifelab.circuits.tracks.kit import Kit
from lifelab.circuits.tracks.layout import Surroundings
from lifelab.circuits.tracks.pieces import anchor_after, anchor_before
from lifelab.searches.deadline import Deadline
from lifelab.searches.routes.site import Site


@dataclass(frozen=True, eq=False)
class RouteProblem:
    """Generations count from the board's own."""

    site: Site
    # The signal as it must stand, described as if that were in generation 0.
    goal: Signal
    # When it must stand so; None if any time will do.
    generation: int | None
    # The route must be ready for another signal after this long.
    repeat_time: int | None
    kit: Kit
    run: CircuitRun
    joints: Joints
    deadline: Deadline

    @property
    def is_timed(self) -> bool:
        return self.generation is not None

    @cached_property
    def start_anchor(self) -> Signal:
        return anchor_before(self.site.start.signal, self.site.start.since)

    @cached_property
    def goal_anchor(self) -> Signal:
        """If any time will do, it is as for generation 0."""
        return anchor_after(self.goal, 0).moved(0, 0, self.generation or 0)

    def generation_of(self, arrived: Signal) -> int:
        """When a signal that has come to the goal's anchor stands as the goal does."""
        return arrived.birth - anchor_after(self.goal, 0).birth

    @cached_property
    def surroundings(self) -> Surroundings:
        """Those of the site; and a Herschel or the like needs room at the goal for its first generations."""
        surroundings = self.site.surroundings
        if self.goal.is_ship:
            return surroundings
        return surroundings._replace(busy=Obstacles(np.concatenate([surroundings.busy.cells, self.goal_room.cells])))

    @cached_property
    def goal_room(self) -> Obstacles:
        goal = self.goal
        return Obstacles(np.concatenate([goal.cells(goal.birth + age) for age in range(goal.period)]))
