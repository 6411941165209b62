"""Choosing the smallest gun of a period: a loop of the table, a longer one, or a multiple of a shorter gun."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.signals import glider_of
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.layout import Layouts
from lifelab.circuits.tracks.measured import MeasuredPart
from lifelab.circuits.tracks.pieces import is_glider, period_of
from lifelab.circuits.tracks.sketch import DETOUR_GENERATIONS_PER_CELL
from lifelab.circuits.tracks.track import Track
from lifelab.core import Rule
from lifelab.searches.building.built import Built
from lifelab.searches.building.gun_table import MAX_TABLED_PERIOD, gun_loops
from lifelab.searches.building.guns import GunDesign, design_of_known, guns_of_loop
from lifelab.searches.building.known import known_guns_of_period
from lifelab.searches.building.loops import loop_sketch
from lifelab.searches.deadline import Deadline
from lifelab.searches.track_parts import keeps_up, track_parts

# For a longer period, so many loops of the table are stretched. Of the layouts drawn for each, the smallest are kept.
_LOOPS_STRETCHED = 8
_LAYOUTS_DRAWN = 1500
_LAYOUTS_KEPT = 3
# A multiplier is tried in the first so many places where it has room.
_MULTIPLIER_PLACES = 16


class _Confirmed(NamedTuple):
    design: GunDesign
    built: Built


class GunDesigner:
    def __init__(self, rule: Rule, deadline: Deadline) -> None:
        self._loops = gun_loops() if rule.is_life else {}
        self._multipliers = [part for part in track_parts(rule, deadline) if _is_multiplier(part)]
        self._run = CircuitRun.for_trials(rule, deadline.budget())
        self._deadline = deadline
        self._smallest: dict[int, _Confirmed | None] = {}
        self._sources: dict[int, list[GunDesign]] = {}

    def smallest(self, period: int) -> Built | None:
        """The smallest that can be built from parts."""
        confirmed = self._confirmed(period)
        return confirmed.built if confirmed else None

    def _confirmed(self, period: int) -> _Confirmed | None:
        if period not in self._smallest:
            designs = list(self._multiples(period))
            if loop := self._loops.get(period):
                designs += guns_of_loop(loop.track, period, loop.signals)
            confirmed = self._smallest_that_works(designs)
            # A stretched loop is larger than any multiple.
            if period > MAX_TABLED_PERIOD and not confirmed:
                designs = [each for track in self._stretched_loops(period) for each in guns_of_loop(track, period, 1)]
                confirmed = self._smallest_that_works(designs)
            self._smallest[period] = confirmed
        return self._smallest[period]

    def _smallest_that_works(self, designs: list[GunDesign]) -> _Confirmed | None:
        for design in sorted(designs, key=lambda design: design.box.area):
            self._deadline.check()
            if built := design.built(self._run):
                return _Confirmed(design, built)
        return None

    def _stretched_loops(self, period: int) -> Iterator[Track]:
        """Loops of the table that have a U-turn, laid out anew with one signal and a lap of that period."""
        random = np.random.default_rng(0)
        laps = {loop.period * loop.signals: loop for loop in self._loops.values()}
        alike = (laps[lap] for lap in sorted(laps, reverse=True) if (period - lap) % DETOUR_GENERATIONS_PER_CELL == 0)
        sketches = (loop_sketch(list(loop.pieces()), period) for loop in alike)
        fitting = (sketch for sketch in sketches if sketch.can_be_flown and period % period_of(sketch.pieces) == 0)
        for sketch in islice(fitting, _LOOPS_STRETCHED):
            self._deadline.check()
            layouts = Layouts.drawn(sketch, _LAYOUTS_DRAWN, random).without_clashes()
            yield from map(layouts.track, np.argsort(layouts.areas, kind="stable")[:_LAYOUTS_KEPT])

    def _multiples(self, period: int) -> Iterator[GunDesign]:
        for part in self._multipliers:
            shorter, remainder = divmod(period, part.every)
            if not remainder and keeps_up(part, shorter):
                for source in self._sources_of(shorter):
                    yield from islice(source.multiplied(part), _MULTIPLIER_PLACES)

    def _sources_of(self, period: int) -> list[GunDesign]:
        """The smallest gun of that period that can be built, and the smallest that is known."""
        if period not in self._sources:
            confirmed = self._confirmed(period)
            sources = [confirmed.design] if confirmed else []
            rule = self._run.rule
            known = [gun for gun in known_guns_of_period(period, rule, self._deadline) if not gun.true_period]
            if known and (glider := glider_of(rule)):
                smallest = min(known, key=lambda gun: gun.size)
                sources.extend(filter(None, [design_of_known(smallest, period, glider, self._run)]))
            self._sources[period] = sources
        return self._sources[period]


def _is_multiplier(part: MeasuredPart) -> bool:
    signals = [part.input, *(output.signal for output in part.outputs)]
    return part.every > 1 and len(part.outputs) == 1 and all(map(is_glider, signals))
