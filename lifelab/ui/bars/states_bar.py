"""The bar over a board of numbered states: their legend, from which the brush takes its state."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QFrame, QListView, QListWidget, QListWidgetItem

from lifelab.editor.tools import BRUSH_KEYS
from lifelab.editor.workspace import Workspace
from lifelab.render.themes import Theme, Tone
from lifelab.ui.appearance import TIGHT
from lifelab.ui.controls import plain_tip, swatch

# With more states than this, the bar shows only their numbers.
_MOST_NAMED = 12
_MOST_ROWS = 3
# A space as wide as a digit.
_DIGIT_SPACE = "\u2007"


class StatesBar(QListWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: Theme | None = None
        self.setAccessibleName("The brush's state")
        self.setProperty("role", "bar")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setIconSize(QSize(13, 13))
        self.setSpacing(TIGHT // 2)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self._choose)
        self.clicked.connect(lambda index: self._choose(index.row()))
        self.hide()
        workspace.changed.connect(self._refresh)

    def _choose(self, row: int) -> None:
        self._workspace.use_brush(row + 1)
        self._workspace.changed.emit()

    def _refresh(self) -> None:
        tab = self._workspace.tab
        theme = tab.frame.theme if tab.frame and tab.frame.theme.tone is Tone.NUMBER else None
        self.setVisible(bool(theme) and not self.window().isFullScreen())
        with QSignalBlocker(self):
            if theme and theme != self._shown:
                self._shown = theme
                self._list(theme)
            self.setCurrentRow(min(tab.brush, self.count()) - 1)

    def _list(self, theme: Theme) -> None:
        self.clear()
        # Many numbers line up in columns.
        self.setUniformItemSizes(len(theme.names) > _MOST_NAMED)
        for state, (name, colour) in enumerate(zip(theme.names, theme.ramp, strict=True), 1):
            has_own_name = name != f"state {state}"
            if has_own_name and len(theme.names) <= _MOST_NAMED:
                text = name[0].upper() + name[1:]
            else:
                text = str(state).ljust(len(str(len(theme.names))), _DIGIT_SPACE)
            icon = QIcon(swatch(colour))
            # A list tints the icon of its chosen item, unless that has a picture of its own.
            icon.addPixmap(swatch(colour), QIcon.Mode.Selected)
            item = QListWidgetItem(icon, text, self)
            key = f", or press {BRUSH_KEYS[state - 1]}," if state <= len(BRUSH_KEYS) else ""
            title = f"State {state}: {name}" if has_own_name else f"State {state}"
            item.setToolTip(plain_tip(f"{title}. Click{key} to paint it."))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if self.count():
            self.doItemsLayout()
            first, last = (self.visualItemRect(self.item(row)) for row in (0, self.count() - 1))
            pitch = first.height() + self.spacing()
            self.setFixedHeight(
                min(last.bottom() + 1 - first.top() + self.spacing(), _MOST_ROWS * pitch) + self.spacing() + 1
            )
