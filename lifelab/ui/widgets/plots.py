"""What the plots share."""

from typing import Any

import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QLabel

from lifelab.ui.context import Context

ORANGE = "#ea580c"


class StillPlot(pyqtgraph.PlotWidget):  # type: ignore[misc]
    """A plot that does not pan or zoom, has a legend along its top, and follows the window's colours."""

    def __init__(self, context: Context, name: str, axes: dict[str, Any], indent: int) -> None:
        super().__init__(axisItems=axes, enableMenu=False)
        self._context = context
        self._workspace = context.workspace
        self._axes = axes
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getPlotItem().setContentsMargins(0, 18, 12, 0)
        axes["left"].setWidth(indent)
        self._legend = QLabel(self)
        self._legend.move(indent + 6, 1)
        context.appearance.changed.connect(lambda: self.apply_colours(context.appearance.colours))

    def apply_colours(self, colours: dict[str, str]) -> None:
        self.setBackground(colours["window"])
        for axis in self._axes.values():
            axis.setPen(colours["line"])
            axis.setTextPen(colours["muted"])

    def show_legend(self, colours: dict[str, str]) -> None:
        muted = self._context.appearance.colours["muted"]
        keys = (f'<span style="color:{colour}">━</span> {name}' for name, colour in colours.items())
        self._legend.setText(f'<small style="color:{muted}">{" &nbsp; ".join(keys)}</small>')
        self._legend.adjustSize()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
