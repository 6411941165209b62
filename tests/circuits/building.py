"""What the tests of circuits build with."""

from functools import cache, reduce
from operator import or_

import numpy as np

import lifelab
from lifelab.circuits.circuit import as_traced, survey, with_lanes
from lifelab.circuits.fitting import fits_to_signal
from lifelab.circuits.parts import part_of
from lifelab.circuits.ports import PortFinder
from lifelab.circuits.target import target_in
from lifelab.core import LIFE, TURNS, Progress, QuadTree
from lifelab.core.cells.region import area_of

GLIDER = lifelab.load("glider")
BLOCK = lifelab.load("block")


def traced(pattern):
    return with_lanes(survey(as_traced(pattern), Progress()), Progress())


@cache
def part_named(name):
    return part_of(survey(lifelab.load(name), Progress()).contents, LIFE, PortFinder(), Progress())


def pattern_of(cells):
    return lifelab.Pattern(cells.tolist())


def without_signal(name):
    """A component of the library, as it is when no signal has come."""
    return pattern_of(part_named(name).scaffold.at(0))


def herschel_loop(names=("R64",)):
    """Conduits that make a quarter turn, four times over, with one Herschel going round them."""
    signal = part_named(names[0]).ports[0].input
    loop = pattern_of(signal.cells(signal.birth))
    for name in names * 4:
        fit = next(fits_to_signal(part_named(name), signal))
        loop |= pattern_of(fit.cells())
        signal = fit.port.outputs[0].signal
    return loop


def snark_loop(flight):
    """Four Snarks with one glider going round them, which flies about that many generations from each to the next."""
    part = part_named("snark")
    fit = next(fits_to_signal(part, part.ports[0].input, TURNS))
    loop = pattern_of(fit.port.input.cells(fit.port.contact - 20))
    for _ in range(4):
        loop |= pattern_of(fit.cells())
        glider, since, *_ = fit.port.outputs[0]
        fit = next(fits_to_signal(part, glider, TURNS))
        fit = fit.slid((since + flight - fit.port.contact) // glider.period)
    return loop


def reflectors(glider, names, flight, since=0, mirrored=()):
    """Fits of those parts in a row for a glider. It is turned one way, but at the indices that are `mirrored`."""
    fits = []
    for index, name in enumerate(names):
        side = -1 if index in mirrored else 1
        fit = next(fit for fit in fits_to_signal(part_named(name), glider) if _side_turned_to(fit) == side)
        fits.append(fit.slid((since + flight - fit.port.contact) // glider.period))
        glider, since, *_ = fits[-1].port.outputs[0]
    return fits


def _side_turned_to(fit):
    dx, dy = fit.port.input.move
    new_dx, new_dy = fit.port.outputs[0].signal.move
    return 1 if dx * new_dy > dy * new_dx else -1


def signal_in(pattern):
    return target_in(pattern, Progress()).signal


def scaffold_of(fits):
    return pattern_of(np.concatenate([fit.cells() for fit in fits]))


def area_round(fits):
    """What a user would select to get those parts."""
    boxes = (QuadTree.filled(fit.scaffold.reach.grown(1)) for fit in fits)
    return area_of(reduce(or_, boxes))


def loop_of(name, flight):
    """The fits of four reflectors that make a loop, and its glider."""
    glider = signal_in(GLIDER)
    fits = reflectors(glider, [name] * 4, flight)
    port = fits[0].port
    return fits, pattern_of(port.input.cells(port.contact - 24 - (port.contact - 24) % port.period))


def boxes_of(fits):
    return [fit.scaffold.reach.grown(1) for fit in fits]


def trombone(names=("snark",) * 4, flight=140):
    """The second and third make a U-turn, which the first and last put into a straight lane."""
    return reflectors(signal_in(GLIDER), names, flight, mirrored=(0, 3))


def built_slid(source, fits, move, lateness=0):
    """The circuit as it would have been built with its U-turn moved."""
    u_turn = pattern_of(np.concatenate([fit.cells(-lateness) for fit in fits[1:3]]))
    return source | scaffold_of([fits[0], *fits[3:]]) | u_turn.shift(*move)
