"""The help panel: the four rules in pictures, the mouse, and the keys from the action table."""

import html
from itertools import groupby
from string import Template
from typing import Any

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QShowEvent
from PySide6.QtWidgets import QTextBrowser

from lifelab.core import LIFE
from lifelab.storage.folders import RESOURCES
from lifelab.ui.context import Context

# Neighbourhoods in reading order.
_EXAMPLES = {"lonely": "100010000", "survives": "100011000", "crowded": "101010101", "born": "010100001"}
_CELL = 14
_KEY_ROW = '<tr><td width="40%"><b>{}</b></td><td>{}</td></tr>'


class HelpPanel(QTextBrowser):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.setAccessibleName("Help")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.document().setDocumentMargin(10)
        context.appearance.changed.connect(self.fill)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.document().isEmpty():
            self.fill()

    def fill(self) -> None:
        self.clear()
        if not self.isVisible():
            return
        tables = []
        for menu, specs in groupby(
            (spec for spec in self._context.menus.specs if spec.keys), lambda spec: spec.menu.partition("/")[0]
        ):
            rows = (_KEY_ROW.format(html.escape(spec.keys_in_words), html.escape(spec.title)) for spec in specs)
            tables.append(f'<h4>{menu}</h4><table width="100%" cellspacing="0" cellpadding="2">{"".join(rows)}</table>')
        self.setHtml(Template((RESOURCES / "help.html").read_text("utf-8")).substitute(keys="".join(tables)))

    def loadResource(self, _kind: int, name: QUrl | str) -> Any:
        """A neighbourhood, and beside it what the rule makes of its middle cell."""
        cells = _EXAMPLES[QUrl(name).path()]
        colours, ratio = self._context.appearance.colours, self.devicePixelRatioF()
        pixmap = QPixmap(round((6 * _CELL + 4) * ratio), round((3 * _CELL + 4) * ratio))
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        squares = [(index % 3, index // 3, state == "1") for index, state in enumerate(cells)]
        with QPainter(pixmap) as painter:
            for x, y, is_alive in [*squares, (5, 1, bool(LIFE.table[int(cells, 2)]))]:
                painter.setPen(QColor(colours["line"]))
                painter.setBrush(QColor(colours["accent" if is_alive else "base"]))
                painter.drawRect(2 + x * _CELL, 2 + y * _CELL, _CELL, _CELL)
            painter.setPen(QColor(colours["text"]))
            painter.drawText(QRectF(2 + 3 * _CELL, 2, 2 * _CELL, 3 * _CELL), Qt.AlignmentFlag.AlignCenter, "→")
            painter.setPen(QPen(QColor("#ea580c"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for x in (1, 5):
                painter.drawRect(2 + x * _CELL, 2 + _CELL, _CELL, _CELL)
        return pixmap
