"""The figures of one gun, puffer or rake, given its cells and its streams."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import OutOfBudget
from lifelab.analysis.classify.growth.gun_box import gun_box
from lifelab.analysis.classify.growth.model import GrowthModel
from lifelab.analysis.classify.growth.streams import Stream, stream_period, times
from lifelab.analysis.classify.sampled_run import SampledRun
from lifelab.analysis.classify.watch import Watch
from lifelab.analysis.findings import BoardPart
from lifelab.analysis.known_guns import gun_named
from lifelab.analysis.objects.apgcodes import is_spaceship_code, ranked
from lifelab.analysis.objects.clusters import clusters_with
from lifelab.analysis.objects.cycle import box_of, longer_side, within
from lifelab.core import Cell, Ints, Pattern, QuadTree, divisors

# The most cells of a source's streams that are listed to find its period.
_MAX_STREAM_CELLS = 200_000
# A gun with more cells than this in its stream of small ships is cut down to the gun and a margin.
_MAX_CELLS_WITH_STREAM = 5000
_GUN_MARGIN_CELLS = 32
_SMALL_SHIP_PERIOD = 4


class Body(NamedTuple):
    """Some cells of a model's step 0 that make one move, with the streams that they emit."""

    cells: Ints
    move: Cell
    streams: list[Stream]

    def at(self, step: int) -> Ints:
        """Its cells and its streams at a step, without the rest of the board."""
        lines = (stream.line.cells(step) for stream in self.streams)
        return np.concatenate([self.cells + times(self.move, step), *lines])


def pattern_of(cells: Ints, model: GrowthModel, watch: Watch) -> Pattern:
    """The span is even wherever that matters, so any step has the parity of the first."""
    return Pattern(QuadTree.from_cells(cells), watch.rule, watch.run.start + model.start)


def source_part(source: Body, model: GrowthModel, watch: Watch) -> BoardPart:
    census = sum((stream.census for stream in source.streams), Counter[str]())
    periods = _periods_in_span(source, model, watch)
    period = model.span // periods
    emits = {apgcode: count // periods for apgcode, count in ranked(census).items()}
    if not any(source.move):
        return _with_gun_details(BoardPart("gun", period, emits=emits), period, source, model, watch)
    kind = "rake" if all(map(is_spaceship_code, census)) else "puffer"
    return BoardPart(kind, period, move=(source.move[0] // periods, source.move[1] // periods), emits=emits)


def _periods_in_span(source: Body, model: GrowthModel, watch: Watch) -> int:
    """How often in a span the source's box holds the same cells."""
    # In a period, whole objects are added, and whatever moves does so by whole cells.
    counts = [count for stream in source.streams for count in stream.census.values()]
    consumers = [distance for stream in source.streams if stream.is_consumed for distance in stream.far_move]
    candidates = divisors(math.gcd(model.span, *source.move, *counts, *consumers))[1:]
    if not candidates:
        return 1
    # The streams should be long enough to reach out of the box.
    wanted_step = 2 + longer_side(box_of(source.cells)) // min(stream.line.spacing for stream in source.streams)
    step = min(wanted_step, 2 + _MAX_STREAM_CELLS // sum(len(stream.line.unit) for stream in source.streams))
    alone = source.at(step)
    run = SampledRun(pattern_of(alone, model, watch), watch.options, watch.budget)
    # A run counts from the corner of its own pattern.
    own = QuadTree.from_cells(source.cells + times(source.move, step) - alone.min(axis=0))
    box = own.bounds
    assert box
    for count in reversed(candidates):
        period = model.span // count
        move = source.move[0] // count, source.move[1] // count
        later = run.board(period).shifted(*times(move, -1)).inside(box)
        is_back = later == run.board(0).inside(box) if step == wanted_step else not own - later
        if is_back and watch.rule.allows_repeat(period, move):
            return count
    return 1


def _with_gun_details(gun: BoardPart, period: int, source: Body, model: GrowthModel, watch: Watch) -> BoardPart:
    """The gun with the period of its stream, its name and its box."""
    gun = replace(gun, stream_period=stream_period(source.streams, watch, model.start, model.span, period))
    ships = frozenset(ship for stream in source.streams for ship in stream.ships)
    alone = source.at(1)
    has_small_ships = all(ship.period <= _SMALL_SHIP_PERIOD for ship in ships)
    if has_small_ships and len(alone) - len(source.cells) > _MAX_CELLS_WITH_STREAM:
        alone = clusters_with(alone, within(alone, box_of(source.cells).grown(_GUN_MARGIN_CELLS)))
    pattern = pattern_of(alone, model, watch)
    if known := gun_named(pattern, period, watch.budget):
        gun = replace(gun, name=known.name)
    with suppress(OutOfBudget):
        box = gun_box(SampledRun(pattern, watch.options, watch.budget), period, ships)
        if box and (given := watch.pattern.bounds):
            left, top = alone.min(axis=0).tolist()
            gun = replace(gun, box=box.shifted(left + given.x, top + given.y))
    return gun
