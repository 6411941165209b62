"""Life's four rules as pictures, for the help and the lessons."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from lifelab.core import LIFE

# Each rule's neighbourhood in reading order, and its few words.
EXAMPLES = {
    "lonely": ("100010000", "0 or 1: dies"),
    "survives": ("100011000", "2 or 3: lives"),
    "crowded": ("101010101", "4 or more: dies"),
    "born": ("010100001", "Exactly 3: born"),
}
_CELL = 14


def rule_picture(name: str, colours: dict[str, str], ratio: float) -> QPixmap:
    """A neighbourhood, and beside it what the rule makes of its middle cell."""
    cells = EXAMPLES[name][0]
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
