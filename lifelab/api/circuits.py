"""Measuring ships, sliding parts and filling loops."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any

from lifelab.analysis.words.names import capitalised
from lifelab.api.arguments import Source, given, whole
from lifelab.circuits.adjusting.aiming import find_any_slider, slid_by, slid_to_delay, slid_to_period
from lifelab.circuits.adjusting.filling import Filling, filled, filled_to_period, fillings_of, find_loop
from lifelab.circuits.adjusting.loops import RunningLoop
from lifelab.circuits.adjusting.sliders import find_slider
from lifelab.circuits.measuring import numbers_of, ships_on
from lifelab.circuits.target import Target, target_in
from lifelab.circuits.words import countdown_words, fillings_words, loop_words, numbers_words, slide_words
from lifelab.core import Area, Cell, Pattern, PatternError, Progress, QuadTree, Rect
from lifelab.core.backend import ResultList, ShownInNotebook
from lifelab.core.cells.region import area_of

Box = Sequence[int]


@dataclass(frozen=True)
class MeasuredShip:
    """A ship of a board. `miss` says how it misses the target, if one of its kind was given."""

    name: str
    bounds: Rect
    heading: str
    lane: int
    colour: int | None
    timing: int
    miss: dict[str, Any] | None = field(repr=False)
    summary: str = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "summary"} | {"bounds": list(self.bounds)}


@dataclass(frozen=True)
class AdjustedCircuit(ShownInNotebook):
    """A board after a slide or a filling. The figures of a loop are None for an open track."""

    summary: str
    pattern: Pattern = field(repr=False)
    move: Cell
    delay: int | None
    lane_shift: int
    lap: int | None
    signals: int | None
    period: int | None
    # The `signals` and `period` of each filling that works.
    fillings: list[dict[str, int]] = field(repr=False)

    @property
    def rle(self) -> str:
        return self.pattern.to_rle()

    def as_dict(self) -> dict[str, Any]:
        values = {key: value for key, value in vars(self).items() if key != "pattern"}
        return values | {"move": list(self.move), "rle": self.rle}


def lanes(pattern: Source, *, target: Source | None = None) -> list[MeasuredShip]:
    """The ships of a pattern in reading order, each with its heading, lane, colour and timing."""
    goal = None if target is None else given(target, "lanes")
    return measured_ships(given(pattern, "lanes"), goal, Progress())


def slide(
    pattern: Source,
    parts: Box | Sequence[Box] | None = None,
    *,
    by: int | None = None,
    delay: int | None = None,
    period: int | None = None,
) -> AdjustedCircuit:
    """Slide the parts in a box (x, y, width, height), or in several: `by` cells, to add a `delay`, or to a `period`."""
    by = None if by is None else whole("by", by)
    delay = None if delay is None else whole("delay", delay)
    period = None if period is None else whole("period", period, least=1)
    return slid_circuit(given(pattern, "slide"), _boxes("parts", parts), by, delay, period, Progress())


def fill(
    pattern: Source, signals: int | None = None, *, period: int | None = None, within: Box | None = None
) -> AdjustedCircuit:
    """Space that many signals evenly round a loop, or as many as give the `period`; by default, the most that work."""
    signals = None if signals is None else whole("signals", signals, least=1)
    period = None if period is None else whole("period", period, least=1)
    return filled_circuit(given(pattern, "fill"), signals, period, _boxes("within", within), Progress())


def measured_ships(pattern: Pattern, goal: Pattern | None, progress: Progress) -> list[MeasuredShip]:
    target: Target | None = None if goal is None else target_in(goal, progress)
    ships = ResultList[MeasuredShip]()
    for ship, bounds in ships_on(pattern, progress):
        numbers = numbers_of(ship, pattern.generation)
        miss = target.nearest_miss([ship], pattern.generation) if target else None
        phrases = [f"{ship.kind.name}, {numbers_words(numbers)}", countdown_words([ship], pattern.generation, target)]
        summary = ". ".join(filter(None, phrases))
        ships.append(MeasuredShip(ship.kind.name, bounds, *numbers, miss._asdict() if miss else None, summary))
    return ships


def slid_circuit(
    pattern: Pattern, boxes: list[Rect], by: int | None, delay: int | None, period: int | None, progress: Progress
) -> AdjustedCircuit:
    if [by, delay, period].count(None) != 2:
        raise PatternError("a slide needs just one of these: the cells to go by, a delay, or a period")
    area = _area_of(boxes, pattern)
    slider = find_slider(pattern, area, progress) if area else find_any_slider(pattern, progress)
    if by is not None:
        result = slid_by(slider, by, progress)
    elif delay is not None:
        result = slid_to_delay(slider, delay, progress)
    else:
        assert period is not None
        result = slid_to_period(slider, period, progress)
    summary = f"Slid by ({result.move[0]:,}, {result.move[1]:,}): {slide_words(result)}"
    figures = result.move, result.delay, result.lane_shift
    if not result.loop:
        return AdjustedCircuit(summary, result.pattern, *figures, lap=None, signals=None, period=None, fillings=[])
    return _with_loop(summary, result.pattern, figures, result.loop.loop, fillings_of(result.loop, progress))


def filled_circuit(
    pattern: Pattern, signals: int | None, period: int | None, boxes: list[Rect], progress: Progress
) -> AdjustedCircuit:
    if signals is not None and period is not None:
        raise PatternError("a loop is filled with a number of signals or to a period, not both")
    found = find_loop(pattern, progress, _area_of(boxes, pattern))
    fillings = fillings_of(found, progress)
    if signals is not None:
        filling = filled(found, signals, progress)
    elif period is None:
        filling = fillings[-1]
    elif exact := filled_to_period(found, period, progress):
        filling = exact
    else:
        periods = ", ".join(f"{each.period:,}" for each in fillings)
        raise PatternError(f"no filling gives period {period:,}: slide the loop first, or choose from {periods}")
    return _with_loop(capitalised(loop_words(filling.loop)), filling.pattern, ((0, 0), 0, 0), filling.loop, fillings)


def _with_loop(
    summary: str, pattern: Pattern, figures: tuple[Cell, int | None, int], loop: RunningLoop, fillings: list[Filling]
) -> AdjustedCircuit:
    return AdjustedCircuit(
        "; ".join(filter(None, (summary, fillings_words(fillings, loop)))),
        pattern,
        *figures,
        lap=loop.track.lap,
        signals=len(loop.times),
        period=loop.period,
        fillings=[{"signals": each.signals, "period": each.period} for each in fillings],
    )


def _boxes(name: str, value: Any) -> list[Rect]:
    if value is None:
        return []
    try:
        listed = [value] if hasattr(value[0], "__index__") else value
        return [Rect(*(whole(name, number) for number in box)) for box in listed]
    except (TypeError, IndexError):
        raise TypeError(f"{name} is a box (x, y, width, height) of whole numbers, or a list of boxes") from None


def _area_of(boxes: list[Rect], pattern: Pattern) -> Area | None:
    if not boxes:
        return None
    if any(box.width < 1 or box.height < 1 for box in boxes):
        raise PatternError("a box is at least one cell each way")
    extent = pattern.board.extent
    on_board = [QuadTree.filled(part) for box in boxes if extent and (part := box.overlap(extent))]
    if not on_board:
        raise PatternError("no box lies on the pattern")
    return area_of(reduce(or_, on_board))
