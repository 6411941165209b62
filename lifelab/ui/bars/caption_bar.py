"""The strip under the board: the caption of what is in hand, proposed or pointed at, and otherwise the legend.

Both stand outside the canvas, so that they never cover cells.
"""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from lifelab.analysis.words.names import capitalised
from lifelab.editor.view.frames import Frame
from lifelab.editor.workspace import Workspace
from lifelab.render.themes import Legend, Theme, Tone
from lifelab.ui.appearance import TIGHT, USUAL, WIDE
from lifelab.ui.canvas.overlays import BORN_COLOUR, DIES_COLOUR
from lifelab.ui.canvas.shapes import tinted

# The height follows from the width alone. If it followed the text, the board would move under the pointer.
_ONE_LINE_FROM_PIXELS = 1100
_TWO_LINES_FROM_PIXELS = 450
# A caption that is too long for its lines is set smaller, down to this size.
_LEAST_POINT_SIZE = 6
_SWATCH_PIXELS = 12
_RAMP_PIXELS = 36
_TEXT_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class _Content(NamedTuple):
    theme: Theme
    caption: str
    legend: Legend


def _caption_of(workspace: Workspace, frame: Frame) -> str:
    shown = workspace.overlay
    if frame.view.proposal:
        return frame.view.proposal.caption
    if shown.slide:
        return shown.slide.caption
    if frame.ghost and frame.view.snap:
        return shown.circuit.caption(frame.generation, frame.view.pinned_target)
    if frame.ghost:
        phrases = [shown.circuit.refusal, shown.outcome, shown.circuit.remark] if shown.outcome else []
        if frame.view.ghost:
            phrases.append(capitalised(workspace.target.measurement_of_hand(frame)))
        return " · ".join(filter(None, phrases))
    if shown.hovered and not workspace.gesture:
        return " · ".join(filter(None, (shown.hovered[0], workspace.labels.remark)))
    return workspace.labels.remark


def _legend_of(frame: Frame) -> Legend:
    """The bars over a board of several states or with marks explain those."""
    if frame.theme.tone in (Tone.STATE, Tone.NUMBER):
        return []
    has_only_marks = frame.theme.tone is Tone.NOTHING and not frame.neighbours and not frame.view.trails
    if frame.pattern.board.has_marks and has_only_marks:
        return []
    entries = replace(frame.theme, mark_states=0).legend(frame.view.trails)
    if frame.neighbours:
        entries += [("○ will be born", (BORN_COLOUR,)), ("× will die", (DIES_COLOUR,))]
    return entries


class CaptionBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._content = _Content(workspace.theme, "", [])
        self.setAccessibleName("Caption")
        self._fit_height()
        for event in (workspace.changed, workspace.overlay_changed, workspace.labels.hover_changed):
            event.connect(self._refresh)

    @property
    def caption(self) -> str:
        return self._content.caption

    def _refresh(self) -> None:
        workspace = self._workspace
        if not (frame := workspace.tab.frame):
            return
        legend = _legend_of(frame) if workspace.settings.legend else []
        content = _Content(frame.theme, _caption_of(workspace, frame), legend)
        if content != self._content:
            self._content = content
            self.setAccessibleDescription(content.caption)
            self.update()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        lines = 1 + sum(self.width() < least for least in (_ONE_LINE_FROM_PIXELS, _TWO_LINES_FROM_PIXELS))
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + USUAL)

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme = self._content.theme
        # The context bar may reach a little onto the bottom edge.
        room = self.rect().adjusted(USUAL, 2, -USUAL, -TIGHT)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.background))
            painter.fillRect(0, 0, self.width(), 1, tinted(theme.ink, 0.2))
            if self.caption:
                self._draw_caption(painter, room)
            else:
                self._draw_legend(painter, room)

    def _draw_caption(self, painter: QPainter, room: QRect) -> None:
        font = self.font()
        while font.pointSizeF() > _LEAST_POINT_SIZE:
            if room.contains(QFontMetrics(font).boundingRect(room, _TEXT_FLAGS, self.caption)):
                break
            font.setPointSizeF(font.pointSizeF() - 0.5)
        painter.setFont(font)
        painter.setPen(QColor(self._content.theme.ink))
        painter.drawText(room, _TEXT_FLAGS, self.caption)

    def _legend_rows(self, width: int) -> list[Legend]:
        rows: list[Legend] = [[]]
        used = 0
        for text, colours in self._content.legend:
            needed = self._entry_width(text, colours)
            if used and used + needed - WIDE > width:
                rows.append([])
                used = 0
            rows[-1].append((text, colours))
            used += needed
        return rows

    def _entry_width(self, text: str, colours: tuple[str, ...]) -> int:
        return _swatch_width(colours) + TIGHT + self.fontMetrics().horizontalAdvance(text) + WIDE

    def _draw_legend(self, painter: QPainter, room: QRect) -> None:
        ink = self._content.theme.ink
        rows = self._legend_rows(room.width())
        line = room.height() / len(rows)
        for number, entries in enumerate(rows):
            left = room.left()
            top = room.top() + number * line
            for text, colours in entries:
                box = QRectF(left, top + (line - _SWATCH_PIXELS) // 2, _swatch_width(colours), _SWATCH_PIXELS)
                ramp = QLinearGradient(box.topLeft(), box.topRight())
                ramp.setStops([(index / max(1, len(colours) - 1), QColor(each)) for index, each in enumerate(colours)])
                painter.fillRect(box, ramp)
                painter.setPen(tinted(ink, 0.35))
                painter.drawRect(box)
                painter.setPen(tinted(ink, 0.8))
                painter.drawText(
                    QRectF(box.right() + TIGHT, top, room.width(), line), Qt.AlignmentFlag.AlignVCenter, text
                )
                left += self._entry_width(text, colours)


def _swatch_width(colours: tuple[str, ...]) -> int:
    return _SWATCH_PIXELS if len(colours) == 1 else _RAMP_PIXELS
