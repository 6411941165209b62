"""The steps of the syntheses pack, as rows like those of the built-in table."""

import numpy as np

from lifelab.catalogue.packs.contents import SynthesisStep
from lifelab.catalogue.packs.registry import PACKS, SYNTHESES
from lifelab.catalogue.packs.store import open_pack, status_of
from lifelab.searches.collisions.fleets import NAMED_HEADINGS
from lifelab.searches.syntheses.step import NOTHING, Step
from lifelab.searches.syntheses.table import TableRow

# The order of the headings in a step of the pack.
_PACK_HEADINGS = [NAMED_HEADINGS[name] for name in ("NE", "SE", "SW", "NW")]


def has_pack() -> bool:
    return status_of(PACKS[SYNTHESES]).is_installed


def pack_rows() -> list[TableRow]:
    with open_pack(PACKS[SYNTHESES]) as pack:
        return [_row_of(step) for step in pack.all_steps()]


def pack_steps_to(apgcode: str) -> list[Step]:
    with open_pack(PACKS[SYNTHESES]) as pack:
        return [_row_of(step).step for step in pack.steps_to(apgcode)]


def _row_of(step: SynthesisStep) -> TableRow:
    """The pack's standard glider has its leading corner at (0, 0), which is a cell ahead of its middle."""
    gliders = [
        (heading_x, heading_y, dx - heading_x, -heading_y, age)
        for (heading_x, heading_y), of_heading in zip(_PACK_HEADINGS, step.gliders, strict=True)
        for dx, age in of_heading
    ]
    return TableRow(step.product, step.start or NOTHING, np.array(gliders))
