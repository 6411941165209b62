"""Drawing the shapes of `render.shapes` with Qt."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from lifelab.render.shapes import PLATE_OPACITY, Line, Shape, TextShape


def tinted(colour: str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint


def draw_shapes(painter: QPainter, shapes: Iterable[Shape], pixel_ratio: float) -> None:
    """The shapes are in device pixels."""
    painter.save()
    painter.scale(1 / pixel_ratio, 1 / pixel_ratio)
    for shape in shapes:
        if isinstance(shape, TextShape):
            _draw_text(painter, shape)
        else:
            _draw_line(painter, shape)
    painter.restore()


def _draw_line(painter: QPainter, line: Line) -> None:
    colour = tinted(line.colour, line.opacity)
    points = [QPointF(*point) for point in line.points]
    # Smoothing would only blur a rectangle.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(points) != 5)
    if line.is_filled:
        style = Qt.PenStyle.NoPen
    elif line.is_dashed:
        style = Qt.PenStyle.DashLine
    else:
        style = Qt.PenStyle.SolidLine
    painter.setPen(QPen(colour, round(line.width), style, j=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(colour if line.is_filled else Qt.BrushStyle.NoBrush)
    if points[0] == points[-1]:
        painter.drawPolygon(points[:-1])
    else:
        painter.drawPolyline(points)


def _draw_text(painter: QPainter, text: TextShape) -> None:
    font = painter.font()
    font.setPixelSize(round(text.size))
    painter.setFont(font)
    width = QFontMetricsF(font).horizontalAdvance(text.text)
    if text.plate:
        painter.fillRect(QRectF(*text.box(width)), tinted(text.plate, PLATE_OPACITY))
    painter.setPen(QColor(text.colour))
    painter.drawText(QPointF(round(text.x - width / 2), round(text.baseline)), text.text)
