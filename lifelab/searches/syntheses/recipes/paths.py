"""The cheapest path of steps from empty space to an object."""

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count

from lifelab.searches.syntheses.recipes.joining import StepToJoin
from lifelab.searches.syntheses.recipes.recipe import StepSource
from lifelab.searches.syntheses.step import NOTHING, Step


@dataclass(frozen=True, eq=False)
class Link:
    """A way to an object from the apgcode `start`: one step, or all those that build a constellation."""

    start: str
    steps: tuple[StepToJoin, ...]

    @classmethod
    def of(cls, step: Step, source: StepSource) -> "Link":
        return cls(step.start, (StepToJoin(step.pattern, step.cost, source),))

    @property
    def cost(self) -> int:
        return sum(step.cost for step in self.steps)


# Gives the links to an apgcode.
LinksTo = Callable[[str], Iterable[Link]]


def cheapest_path(apgcode: str, links_to: LinksTo) -> list[Link] | None:
    """The links from empty space on. Of paths with equally few gliders, it is one with the fewest steps.

    This is Dijkstra's search, backwards from the object, so it asks only about objects from which that can be made.
    """
    # The order of arrival settles ties, so that the link that is listed first wins.
    arrivals = count()
    waiting: list[tuple[int, int, int, str, list[Link]]] = [(0, 0, next(arrivals), apgcode, [])]
    reached = set()
    while waiting:
        cost, step_count, _, start, path = heapq.heappop(waiting)
        if start == NOTHING:
            return path
        if start in reached:
            continue
        reached.add(start)
        for link in links_to(start):
            rank = cost + link.cost, step_count + len(link.steps), next(arrivals)
            heapq.heappush(waiting, (*rank, link.start, [link, *path]))
    return None
