"""Loops of reflectors, in which gliders follow each other at a given gap."""

import math
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from lifelab.analysis.objects.signals import GLIDER_CELLS, glider_of
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.courses import CourseSearch, Span
from lifelab.circuits.tracks.kit import Kit
from lifelab.circuits.tracks.layout import Layouts
from lifelab.circuits.tracks.pieces import is_glider
from lifelab.core import Pattern
from lifelab.searches.building.built import BUILT, Built
from lifelab.searches.building.loops import fill, has_period, least_phase, loop_sketch
from lifelab.searches.deadline import Deadline
from lifelab.searches.track_parts import keeps_up, track_parts

# Eight gliders give a loop of Snarks any period. A short period needs more, for the loop to be long enough.
_MAX_GLIDERS = 16
# The limits of the search: its steps, the layouts drawn for each order of parts, and those of them that are run.
_MAX_STEPS = 40_000
_LAYOUTS_PER_COURSE = 600
_TRIALS_PER_COURSE = 2


def smallest_loop(period: int, run: CircuitRun, deadline: Deadline, max_cells: float = math.inf) -> Built | None:
    """None if none is found with fewer than `max_cells`."""
    return next(_loops(period, run, deadline, max_cells), None)


def _loops(period: int, run: CircuitRun, deadline: Deadline, max_cells: float) -> Iterator[Built]:
    kit = Kit(part for part in track_parts(run.rule, deadline) if keeps_up(part, period) and len(part.outputs) == 1)
    glider = glider_of(run.rule)
    reflectors = [piece for piece in kit.pieces_after(glider) if is_glider(piece.output)] if glider else []
    # A loop's mirror image is no other loop, so each part comes first in one orientation only.
    firsts = {piece.part: piece for piece in reflectors}.values()
    choices = list(product(firsts, range(1, _MAX_GLIDERS + 1)))
    spans = [
        Span(first.output, first.input.moved(0, 0, gliders * period), first.cost + gliders * GLIDER_CELLS)
        for first, gliders in choices
    ]
    random = np.random.default_rng(0)
    for course in CourseSearch(kit, spans, is_timed=True).courses(_MAX_STEPS, deadline.budget()):
        if course.cost >= max_cells:
            return
        first, gliders = choices[course.span]
        sketch = loop_sketch([first, *course.reflectors], gliders * period)
        layouts = Layouts.drawn(sketch, _LAYOUTS_PER_COURSE, random).without_clashes()
        for row in islice(np.argsort(layouts.areas, kind="stable"), _TRIALS_PER_COURSE):
            track = layouts.track(row)
            fill(track, period, gliders, run)
            cells = least_phase(run.alive, period, run)
            if has_period(cells, period, run):
                yield Built(Pattern(cells, run.rule), track.names, BUILT)
