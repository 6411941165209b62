"""Where and when a soup makes an object."""

from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.sampled_run import SampledRun
from lifelab.analysis.objects.board_objects import stands_clear
from lifelab.analysis.objects.cycle import Cycle, box_of
from lifelab.core import Cell, Ints, Pattern, Progress, QuadTree
from lifelab.engines.stepping import ONE_OF_MANY
from lifelab.searches.syntheses.workbench.from_soup.window import CENTRE, ProductGoal
from lifelab.searches.syntheses.workbench.scene import SettledScene, ash_of


class Birth(NamedTuple):
    """An object that stays from a generation on. It and the `soup` count from the corner of the soup's box."""

    soup: Ints
    product: Cycle
    generation: int

    @property
    def corner(self) -> Cell:
        """That of the window which has the newborn object in its middle."""
        x, y = (np.array(box_of(self.product.at(self.generation)).centre) - CENTRE).tolist()
        return x, y

    @property
    def product_in_window(self) -> Cycle:
        left, top = self.corner
        return self.product.moved(-left, -top)

    def goal(self, wait: int) -> ProductGoal:
        """The object, in the window, so many generations after its birth."""
        return ProductGoal(self.product_in_window.at(self.generation + wait), self.generation + wait)


def birth_in(soup: Ints, wanted: SettledScene, progress: Progress) -> Birth | None:
    """None unless the soup settles, and leaves the wanted object. Its cells count from the corner of their box."""
    ash = ash_of(soup, progress)
    if not ash or not (scene := SettledScene.of(ash)):
        return None
    copy = next(scene.copies_of(wanted, ash.end, progress), None)
    if not copy:
        return None
    product = copy.ships[0] if copy.ships else copy.standing
    run = SampledRun(Pattern(soup), ONE_OF_MANY, Budget(progress=progress))

    def has_product(generation: int) -> bool:
        return stands_clear(QuadTree.from_cells(product.at(generation)), run.board(generation))

    return Birth(soup, product, run.first_generation(has_product, ash.end))
