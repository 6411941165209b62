"""Welding parts that clash, so that their signals pass."""

from lifelab.core import Mask
from lifelab.searches.constraints.drawing import Drawing


def round_the_clash(drawing: Drawing, clashing: Mask, margin: int) -> Mask:
    """The islands that have a clashing cell, and the dead cells within a margin of those."""
    patch = drawing.patch
    islands = patch.islands_with(clashing, drawing.alive)
    return islands | (patch.is_near(patch.where(islands), margin) & ~drawing.alive)
