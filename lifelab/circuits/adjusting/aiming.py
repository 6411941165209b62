"""Sliding to order: by a distance, to a delay or to a period, and with parts that LifeLab chooses."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.cycle import with_neighbours
from lifelab.circuits.adjusting.filling import filled_to_period, gaps_for, limited_work
from lifelab.circuits.adjusting.finding import FoundLoop
from lifelab.circuits.adjusting.gates import TracedBoard
from lifelab.circuits.adjusting.loops import lap_of
from lifelab.circuits.adjusting.sliders import NoSlider, find_slider
from lifelab.circuits.adjusting.sliding import MAX_SLIDE_CELLS, DoesNotWork, Slide, Slider
from lifelab.circuits.lanes import Lane, Stretch, stretches_of
from lifelab.circuits.signals import without_ships
from lifelab.core import Area, Cell, Ints, Pattern, PatternError, Progress, QuadTree, counted
from lifelab.core.cells.region import area_of

# A board is cut in two at no more than this many places, in search of parts that slide.
_MAX_CUTS = 6
# The parts to one side of a cut are selected with this much round them.
_SELECTION_MARGIN_CELLS = 4
# A ship is seen to set out up to this long after it does, and its flight is seen to end as much too soon.
_OVERSHOOT_GENERATIONS = 12
# Of the slides that would give a period, this many of the shortest are run each way.
_MAX_SLIDES_TRIED = 3


class _Cut(NamedTuple):
    """The line on which a cell's dot product with `direction` is `place`. It lies in a `gap` of that measure."""

    gap: int
    direction: Cell
    place: float


def find_any_slider(pattern: Pattern, progress: Progress) -> Slider:
    """Parts that change a delay when they slide: all that lie to one side of a gap that ships cross both ways."""
    with limited_work(progress) as budget:
        board = TracedBoard.of(pattern, budget)
    for area in _sides_of_cuts(board):
        with suppress(NoSlider):
            slider = find_slider(pattern, area, progress)
            if slider.delay_per_step:
                return slider
    raise PatternError("no parts were found that change a delay when they slide: say which parts are meant")


def _sides_of_cuts(board: TracedBoard) -> Iterator[Area]:
    cells = without_ships(board.plain.alive, board.plain.rule).cells()
    # A part that is at work may lack some of its cells just now.
    with_room = cells
    for _ in range(_SELECTION_MARGIN_CELLS):
        with_room = with_neighbours(with_room)
    for cut in sorted(_cuts(cells, board.traced.lanes), reverse=True)[:_MAX_CUTS]:
        is_beyond = with_room @ cut.direction > cut.place
        for side in with_room[is_beyond], with_room[~is_beyond]:
            area = area_of(QuadTree.from_cells(side))
            assert area
            yield area


def _cuts(cells: Ints, lanes: list[Lane]) -> Iterator[_Cut]:
    """Those through the gaps between the cells that ships cross at right angles, and both ways."""
    stretches = [each for each in stretches_of(lanes) if math.isfinite(each.last)]
    for direction in sorted({max(each.ship.move, _opposite(each.ship.move)) for each in stretches}):
        for before, after in pairwise(np.unique(cells @ direction).tolist()):
            cut = _Cut(after - before, direction, (before + after) / 2)
            crossing = {each.ship.move for each in stretches if _crosses(each, cut)}
            if cut.gap > 1 and {direction, _opposite(direction)} <= crossing:
                yield cut


def _crosses(stretch: Stretch, cut: _Cut) -> bool:
    times = stretch.first - _OVERSHOOT_GENERATIONS, stretch.last + _OVERSHOOT_GENERATIONS
    ends = [np.dot(stretch.ship.middle(time), cut.direction) for time in times]
    return bool(min(ends) < cut.place < max(ends))


def _opposite(move: Cell) -> Cell:
    return -move[0], -move[1]


def slid_by(slider: Slider, cells: int, progress: Progress) -> Slide:
    """That many cells the way that the ship flies into the parts, or back if it is negative."""
    steps, rest = divmod(cells, slider.cells_per_step)
    if rest:
        raise PatternError(f"these parts work only at every {counted(slider.cells_per_step, 'cell')} along their lane")
    return slider.slid(steps, progress)


def slid_to_delay(slider: Slider, delay: int, progress: Progress) -> Slide:
    """So that a signal takes that many generations longer."""
    per_step = _delay_per_step(slider)
    steps, rest = divmod(delay, per_step)
    if rest:
        raise PatternError(f"these parts change the delay by multiples of {abs(per_step):,}, and {delay:,} is none")
    return slider.slid(steps, progress)


def slid_to_period(slider: Slider, period: int, progress: Progress) -> Slide:
    """The shortest slide after which the loop can be filled to that period, and the loop so filled."""
    found = slider.traffic
    if not isinstance(found, FoundLoop):
        raise PatternError("the parts are on no loop, so sliding them gives a delay and no period")
    # With one signal, the loop works at every size on the way.
    emptied = replace(slider, traffic=replace(found, loop=found.loop._replace(times=found.loop.times[-1:])))
    for steps in _steps_for(slider, period):
        with suppress(DoesNotWork):
            slide = emptied.slid(steps, progress)
            assert slide.loop
            if filling := filled_to_period(slide.loop, period, progress):
                return slide._replace(pattern=filling.pattern, loop=filling.found)
    raise PatternError(f"no slide of these parts was found that gives a working loop of period {period:,}")


def _steps_for(slider: Slider, period: int) -> list[int]:
    """The shortest slides after which the lap is a multiple of a gap that may give the period."""
    lap = lap_of(slider.track)
    per_step = _delay_per_step(slider)
    most = MAX_SLIDE_CELLS // slider.cells_per_step
    chosen: set[int] = set()
    for gap in gaps_for(period, len(slider.track.states)):
        for tried in range(most + 1), range(-1, -most - 1, -1):
            laps = ((steps, lap + steps * per_step) for steps in tried)
            chosen.update(islice((steps for steps, new in laps if new > 0 and new % gap == 0), _MAX_SLIDES_TRIED))
    return sorted(chosen, key=lambda steps: (abs(steps), steps))


def _delay_per_step(slider: Slider) -> int:
    if not slider.delay_per_step:
        raise PatternError("sliding these parts does not change a delay: select a U-turn")
    return slider.delay_per_step
