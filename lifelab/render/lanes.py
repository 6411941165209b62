"""The shapes of lanes, outputs, meetings and the target, for the canvas and for figures."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.circuit import Circuit
from lifelab.circuits.lanes import Meeting
from lifelab.circuits.ports import Port
from lifelab.circuits.snapping import Snap
from lifelab.circuits.target import Target
from lifelab.core import Ints, Rect, short_number
from lifelab.render.shapes import Line, Point, Shape, TextShape, arrow, corners
from lifelab.render.themes import Theme

_MEETING_COLOUR = "#e5484d"
_TARGET_COLOUR = "#d9730d"
# The ring round the target has at least this radius, so that it shows from afar.
_TARGET_RING_PIXELS = 9
# In logical pixels: the gap between a lane's arrowheads, and the length of an input's lane.
_ARROW_GAP_PIXELS = 110
_INPUT_LANE_PIXELS = 260
# The size of the words under a shadow, in logical pixels.
LABEL_PIXELS = 12
# The room that a label is taken to need, in logical pixels.
_LABEL_WIDTH_PIXELS = 110
_LINE_HEIGHT_PIXELS = 16
# A lane that ends is drawn on for this long, so that it reaches what it hits.
_OVERSHOOT_GENERATIONS = 4


class PixelGrid(NamedTuple):
    """A picture of that many pixels. The corner of the cell (x, y) is at (x * scale - left, y * scale - top)."""

    scale: float
    left: int
    top: int
    width: int
    height: int

    def pixels_of(self, area: Rect) -> tuple[float, float, float, float]:
        """The x, y, width and height."""
        scale = self.scale
        return area.x * scale - self.left, area.y * scale - self.top, area.width * scale, area.height * scale


class LaneShapes:
    """Gives shapes in device pixels. `unit` is the size of a logical one."""

    def __init__(self, grid: PixelGrid, theme: Theme, unit: float) -> None:
        self._grid = grid
        self._theme = theme
        self._unit = unit
        self._scale = grid.scale
        self._labels: list[Point] = []

    def of_inputs(self, ports: Iterable[Port]) -> Iterator[Shape]:
        """The lanes on which those ports take ships."""
        for port in ports:
            if port.input.is_ship:
                length = _INPUT_LANE_PIXELS * self._unit / self._scale / math.hypot(*port.input.velocity)
                first = port.contact - length
                yield from self._lane(port.input, first, port.contact, self._theme.ink, 0.4, is_dashed=True)

    def of_target(self, target: Target, generation: int) -> Iterator[Shape]:
        """Its shadow in a ring, with its generation if that lies ahead, and for a ship the lane that leads there."""
        signal = target.signal
        if signal.is_ship:
            yield from self._lane(signal, -math.inf, 0, _TARGET_COLOUR, 0.7, is_dashed=True)
        cells = signal.cells()
        yield from self._shadow(cells, _TARGET_COLOUR, 0.6)
        left, top, width, height = self._grid.pixels_of(box_of(cells))
        x, y = left + width / 2, top + height / 2
        radius = max(_TARGET_RING_PIXELS * self._unit, math.hypot(width, height) / 2 + self._scale / 2)
        yield from self._ring((x, y), radius, _TARGET_COLOUR)
        # The words keep clear of the part that a ship is about to enter.
        is_heading_down = signal.is_ship and signal.move[1] > 0
        top = y - radius - 2 * LABEL_PIXELS * self._unit if is_heading_down else y + radius
        words = f"Target, generation {short_number(target.generation)}" if target.generation > generation else "Target"
        yield self._label(x, top, words)

    def of_circuit(self, circuit: Circuit, meetings: Iterable[Meeting], generation: int) -> Iterator[Shape]:
        ink = self._theme.ink
        for ship, first, last in circuit.stretches_at(generation):
            yield from self._lane(ship, first, last + _OVERSHOOT_GENERATIONS, ink, 0.4)
        for output in circuit.outputs:
            yield from self._output(output, circuit.pattern.generation, ink)
        for x, y, when in meetings:
            if circuit.is_unfinished or circuit.pattern.generation + when >= generation:
                yield from self._ring(self._pixel((x, y)), max(3 * self._unit, 2.5 * self._scale), _MEETING_COLOUR)

    def of_snap(self, snap: Snap) -> Iterator[Shape]:
        accent = self._theme.accent
        for signal, since, *_ in snap.port.outputs:
            if signal.is_ship:
                flight = snap.connection.flight if snap.connection and len(snap.port.outputs) == 1 else math.inf
                yield from self._lane(signal, since, since + flight, accent, 0.8, is_dashed=True)
            else:
                yield from self._output(signal, snap.generation, accent)

    def _pixel(self, place: Point) -> Point:
        """The pixel of a place in cells, where whole numbers are the middles of cells."""
        return (place[0] + 0.5) * self._scale - self._grid.left, (place[1] + 0.5) * self._scale - self._grid.top

    def _lane(
        self, ship: Signal, first: float, last: float, colour: str, opacity: float, is_dashed: bool = False
    ) -> Iterator[Shape]:
        origin = self._pixel(ship.middle())
        unit = self._unit
        speeds = [speed * self._scale for speed in ship.velocity]
        # Arrowheads are counted from an end of the lane, so that they stay in place when the view moves.
        anchor = first if math.isfinite(first) else last
        for start, speed, side in zip(origin, speeds, (self._grid.width, self._grid.height), strict=True):
            if speed:
                low, high = sorted((-start / speed, (side - start) / speed))
                first, last = max(first, low), min(last, high)
            elif not 0 <= start <= side:
                return
        if first >= last:
            return

        def at(time: float) -> Point:
            return origin[0] + time * speeds[0], origin[1] + time * speeds[1]

        yield Line((at(first), at(last)), colour, 1.2 * unit, opacity, is_dashed)
        gap = _ARROW_GAP_PIXELS * unit / math.hypot(*speeds)
        for index in range(math.ceil((first - anchor) / gap - 0.5), math.floor((last - anchor) / gap - 0.5) + 1):
            time = anchor + (index + 0.5) * gap
            for head in arrow(at(time - gap / 100), at(time), colour, unit, 8 * unit):
                yield head._replace(opacity=opacity + 0.15)

    def _output(self, signal: Signal, generation: int, colour: str) -> Iterator[Shape]:
        cells = signal.cells(signal.birth)
        left, top, width, height = self._grid.pixels_of(box_of(cells))
        if not self._is_near((left + width / 2, top + height / 2), max(width, height)):
            return
        yield from self._shadow(cells, colour, 0.22)
        words = f"{signal.kind.name} at {short_number(generation + signal.birth)}"
        yield self._label(left + width / 2, top + height, words)

    def _shadow(self, cells: Ints, colour: str, opacity: float) -> Iterator[Shape]:
        for x, y in cells.tolist():
            yield Line(corners(*self._grid.pixels_of(Rect(x, y, 1, 1))), colour, opacity=opacity, is_filled=True)

    def _label(self, x: float, top: float, words: str) -> TextShape:
        """Words under a point, and under any others that are there."""
        unit = self._unit
        y = top + LABEL_PIXELS * unit
        width, height = _LABEL_WIDTH_PIXELS * unit, _LINE_HEIGHT_PIXELS * unit
        while any(abs(x - other_x) < width and abs(y - other_y) < height for other_x, other_y in self._labels):
            y += height
        self._labels.append((x, y))
        return TextShape(x, y, words, LABEL_PIXELS * unit, self._theme.ink, self._theme.background)

    def _ring(self, middle: Point, radius: float, colour: str) -> Iterator[Shape]:
        x, y = middle
        if self._is_near(middle, radius):
            turns = [math.tau * index / 24 for index in range(25)]
            points = tuple((x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns)
            yield Line(points, colour, 2 * self._unit)

    def _is_near(self, point: Point, margin: float) -> bool:
        """Whether a pixel lies in the picture, or within that margin of it."""
        return -margin < point[0] < self._grid.width + margin and -margin < point[1] < self._grid.height + margin
