"""Signals to route, and a check of a route that shares no code with the search."""

import lifelab
from lifelab.core import ORIENTATIONS, Pattern, QuadTree

GLIDER = lifelab.parse("bo$2bo$3o!")
HERSCHEL = lifelab.parse("o$obo$3o$2bo!")
# By then every part has recovered, and any stray glider has shown itself.
SETTLED = 1500


def placed(signal, x, y, orientation=0, age=0):
    cells = ORIENTATIONS[orientation].of_cells(signal.advance(age).cells)
    return Pattern(QuadTree.from_cells(cells)).shift(x, y)


def plain(pattern):
    return Pattern(pattern.alive)


def delivers(answer, start, goal):
    """Whether the goal stands there in its generation, and only the parts and obstacles remain once it is taken."""
    routed = answer.pattern
    arrived = routed.advance(answer.generation)
    if (goal.alive - arrived.alive) or (start.alive - routed.alive):
        return False
    rest = arrived.with_cells(arrived.board - goal.alive).advance(SETTLED)
    idle = routed.with_cells(routed.board - start.alive).advance(answer.generation + SETTLED)
    return rest.alive == idle.alive
