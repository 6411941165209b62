"""The plot of population, births and deaths, which is also the scrubber."""

import math
from fractions import Fraction

import numpy as np
import pyqtgraph
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QMouseEvent

from lifelab.core import CHANNELS, SPECIES
from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.pacing import MAX_FLOAT_COUNT
from lifelab.editor.view.frames import Frame
from lifelab.ui.context import Context
from lifelab.ui.controls import compact_number
from lifelab.ui.widgets.plots import LINE_STYLES, LegendKey, StillPlot

# The colour of each curve; those without a "#" are the window's. Births and deaths are blue and orange, which
# an eye that confuses red and green can tell apart.
_COLOURS = {
    "population": "accent", "births": "#0891b2", "deaths": "#d97706", "red": "#e5303f", "white": "muted",
    "blue": "#3b76f6", "green": "#16a34a", "alpha": "muted", "brightness": "accent",
}  # fmt: skip
_PLAIN_SERIES = ("population", "births", "deaths")
_MOST_CURVES = 4
_SHORTEST_SPAN_GENERATIONS = 50
_REDRAW_MILLISECONDS = 30
_REDRAW_MILLISECONDS_RUNNING = 200
_MOST_POINTS = 500
# No line is drawn over a stretch in which nothing was counted, if that is more than this share of the plot.
_LONGEST_GAP_SHARE = 0.2
_PIXELS_PER_TICK = {"left": 17, "bottom": 80}


class _CountAxis(pyqtgraph.AxisItem):  # type: ignore[misc]
    """Values are offsets from `start`, in units of `unit`, so that generations of any size fit a float."""

    start = 0
    unit = 1

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        least = max(1.0, (high - low) * _PIXELS_PER_TICK[self.orientation] / max(pixels, 1))
        power = 10.0 ** math.floor(math.log10(least))
        return [(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least), 0)]

    def tickStrings(self, values: list[float], _scale: float, _spacing: float) -> list[str]:
        return [self._tick_text(int(value)) if value == int(value) else "" for value in values]

    def _tick_text(self, offset: int) -> str:
        return compact_number(self.start + offset * self.unit, most_digits=6, decimals=4, keeps_zeros=False)


def _series_of(frame: Frame) -> tuple[str, ...]:
    """The names of the curves."""
    if photo := frame.pattern.photo:
        return CHANNELS[photo.settings.channels]
    return SPECIES.names if frame.counts else _PLAIN_SERIES


class Timeline(StillPlot):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, "Timeline", {side: _CountAxis(side, maxTickLength=4) for side in ("left", "bottom")}, 66
        )
        self.menu_wanted = Event[QPoint]()
        self._first = self._reach = 0
        self._drawn: object = None
        self._wanted: int | None = None
        context.menus.give_tip(self, "Drag to go to an earlier generation, or step back", "back")
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setMinimumHeight(70)
        self.curves = [pyqtgraph.PlotCurveItem(skipFiniteCheck=True) for _ in range(_MOST_CURVES)]
        self.series: tuple[str, ...] = _PLAIN_SERIES
        self._marker = pyqtgraph.InfiniteLine()
        for item in (*reversed(self.curves), self._marker):
            self.addItem(item)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._redraw)
        self._workspace.frame_changed.connect(self._take_frame)

    def apply_colours(self, colours: dict[str, str]) -> None:
        super().apply_colours(colours)
        keys = [
            LegendKey(name, colours.get(_COLOURS[name], _COLOURS[name]), style)
            for name, style in zip(self.series, LINE_STYLES, strict=False)
        ]
        for curve, key in zip(self.curves, keys, strict=False):
            curve.setPen(key.colour, style=key.style)
        self._marker.setPen(colours["text"], width=2)
        self.show_legend(keys)

    def _take_frame(self) -> None:
        self._send_wanted()
        if not self._rest.isActive():
            self._redraw()

    def _redraw(self) -> None:
        frame = self._workspace.tab.frame
        if not frame:
            return
        last = frame.samples[-1]
        key = (self._workspace.tab, frame.revision, frame.generation, last.generation, last.population)
        if key == self._drawn:
            return
        self._drawn = key
        samples = frame.samples
        self._first = frame.first_generation
        self._reach = max(samples[-1].generation, frame.generation)
        unit = self._axes["bottom"].unit = max(1, 10 ** (len(str(self._reach - self._first)) - 12))
        self._axes["bottom"].start = self._first
        self._axes["bottom"].picture = None
        self._axes["bottom"].update()
        series = _series_of(frame)
        if series != self.series:
            self.series = series
            self.apply_colours(self._context.appearance.colours)
        # An odd stride keeps both phases of the commonest oscillations in the picture.
        samples = samples[:: len(samples) // _MOST_POINTS | 1] + samples[-1:]
        times = np.array([(sample.generation - self._first) / unit for sample in samples], float)
        table = np.full((len(samples), _MOST_CURVES), np.nan)
        for values, sample in zip(table, samples, strict=True):
            counts = (
                sample.counts
                if frame.counts
                else (min(sample.population, MAX_FLOAT_COUNT), sample.births, sample.deaths)
            )
            values[: len(counts)] = counts
        for curve, values in zip(self.curves, table.T, strict=True):
            known = np.flatnonzero(~np.isnan(values))
            is_gap = (np.diff(known) > 1) & (np.diff(times[known]) > _LONGEST_GAP_SHARE * times[-1])
            curve.setData(times[known], values[known], connect=np.append(~is_gap, False)[: len(known)])
        top = np.nanmax(table, initial=1.0)
        self._marker.setValue((frame.generation - self._first) / unit)
        span = max((self._reach - self._first) / unit, _SHORTEST_SPAN_GENERATIONS)
        self.setRange(xRange=(-0.004 * span, 1.004 * span), yRange=(0, top * 1.08), padding=0)
        self._rest.start(_REDRAW_MILLISECONDS_RUNNING if frame.is_playing else _REDRAW_MILLISECONDS)

    def _scrub(self, event: QMouseEvent) -> None:
        offset = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint())).x()
        self._wanted = max(
            self._first, min(self._first + round(Fraction(offset) * self._axes["bottom"].unit), self._reach)
        )
        self._send_wanted()

    def _send_wanted(self) -> None:
        """One request at a time, so that a fast drag does not queue up a seek for each pixel."""
        if self._wanted is not None and self._workspace.tab.is_current:
            generation = self._wanted
            self._wanted = None
            self._workspace.run.go_to(generation)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._scrub(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._scrub(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()
