"""The library's conduits without the eater for the glider that their Herschel sends back.

In a track, the conduit before usually stops that glider, so the eater is left out. `scripts/measure_components.py`
finds by simulation which eater that is.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import msgspec
import numpy as np

from lifelab.analysis.machines.components import MIN_COMPONENT_CELLS, Component, library_components
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.symmetry import among
from lifelab.core import LIFE, Cell, Ints
from lifelab.storage.folders import PATTERNS

_SPARE_EATERS_PATH = PATTERNS / "spare-eaters.json"


@cache
def bare_conduits() -> tuple[Component, ...]:
    """Those that are still large enough to be told from other things."""
    eaters = msgspec.json.decode(_SPARE_EATERS_PATH.read_bytes(), type=dict[str, list[Cell]])
    bare = (_without(each, np.array(eaters[each.name])) for each in library_components(LIFE) if each.name in eaters)
    return tuple(each for each in bare if each.size >= MIN_COMPONENT_CELLS and not each.needs_signal)


def store_spare_eaters(eaters: Mapping[str, Ints]) -> None:
    """By the name of the conduit, in the coordinates of its stored pattern."""
    _SPARE_EATERS_PATH.write_bytes(msgspec.json.encode({name: cells.tolist() for name, cells in eaters.items()}))


def _without(conduit: Component, eater: Ints) -> Component:
    [cells] = conduit.scaffold.phases
    steady = conduit.steady_cells
    scaffold = Cycle((cells[~among(cells, eater)],), (0, 0))
    return replace(conduit, scaffold=scaffold, steady_cells=steady[~among(steady, eater)])
