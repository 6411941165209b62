"""Ways to break a circuit, and an oracle that knows the intact one."""

from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

import lifelab
from lifelab.analysis.machines.components import library_components
from lifelab.analysis.machines.damaged import islands_of
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import with_neighbours
from lifelab.analysis.objects.signals import common_kinds, find_signals
from lifelab.circuits.fitting import fits_to_signal
from lifelab.circuits.parts import library_part
from lifelab.core import LIFE, TURNS
from tests.circuits.building import pattern_of as pattern_of_array

# A wreck has lost its first objects by then, and a passage is long over.
LATER_GENERATIONS = 1500


def pattern_of(cells):
    return pattern_of_array(np.asarray(cells))


class Track(NamedTuple):
    """A signal, and the parts that it goes through."""

    signal: lifelab.Pattern
    parts: list[lifelab.Pattern]

    @property
    def board(self):
        return reduce(or_, self.parts, self.signal)

    def moved(self, index, dx, dy):
        """The board with one part out of place."""
        return (self.board - self.parts[index]) | self.parts[index].shift(dx, dy)


def track(names, flight=100, approach=None):
    """The first part lies as it is stored. A glider flies about `flight` generations to each, or `approach` to that."""
    port = library_part(names[0]).ports[0]
    start = port.contact - (approach or flight) if port.input.is_ship else port.input.birth
    signal = pattern_of(port.input.cells(start))
    parts = [pattern_of(library_part(names[0]).scaffold.at(start))]
    for name in names[1:]:
        output, since, *_ = port.outputs[0]
        if output.is_ship:
            fit = next(fits_to_signal(library_part(name), output, TURNS))
            fit = fit.slid((since + flight - fit.port.contact) // output.period)
        else:
            fit = next(fits_to_signal(library_part(name), output))
        parts.append(pattern_of(fit.cells()))
        port = fit.port
    return Track(signal, parts)


def component_named(name):
    return next(each for each in library_components(LIFE) if each.name == name)


def objects_of(component):
    return [island.phases[0] for island in islands_of(component.scaffold)]


def blocks_of(pattern):
    islands = members(cluster_labels(pattern.cells, reach=1), pattern.cells)
    return [cells for cells in islands if len(cells) == 4 and (np.ptp(cells, axis=0) == 1).all()]


def edits_of(pattern, objects, random):
    """By name, the cells to toggle: an object removed, one of its cells deleted, and a cell added beside one."""
    cells = np.concatenate(objects)
    beside = (pattern_of(with_neighbours(cells)) - pattern).cells
    return {
        "object removed": random.choice(objects),
        "cell deleted": [random.choice(cells)],
        "cell added": [random.choice(beside)],
    }


def without_ships(pattern):
    if not pattern.population:
        return pattern
    _, is_ship = find_signals(pattern.cells, (kind for kind in common_kinds(LIFE) if kind.apgcode))
    return pattern_of(pattern.cells[~is_ship])


def ending(component, pattern):
    """What is left in the end, if the intact component's outputs are taken away; None if the main one does not come."""
    outputs = component.passages[0].outputs
    if (
        outputs
        and pattern_of(outputs[0].signal.cells(outputs[0].since)).alive - pattern.advance(outputs[0].since).alive
    ):
        return None
    for output in sorted((each for each in outputs if not each.signal.is_ship), key=lambda each: each.taken):
        pattern = pattern.advance(output.taken - pattern.generation) - pattern_of(output.cells)
    later = LATER_GENERATIONS * component.scaffold.period
    return without_ships(pattern.advance(later - pattern.generation))


def still_works(component, toggled):
    """Whether the edited component gives its output, and ends as the intact one does but for the edit."""
    intact = pattern_of(component.with_signal)
    expected = ending(component, intact)
    end = ending(component, intact ^ pattern_of(toggled))
    return end is not None and end.alive in (expected.alive, (expected ^ pattern_of(toggled)).alive)


def distance_to(bounds, cells):
    """How many cells lie between a box and the nearest of some cells."""
    cells = np.asarray(cells)
    across = np.maximum(bounds.x - cells[:, 0], cells[:, 0] - bounds.right + 1)
    down = np.maximum(bounds.y - cells[:, 1], cells[:, 1] - bounds.bottom + 1)
    return int(np.maximum(across, down).clip(min=0).min())
