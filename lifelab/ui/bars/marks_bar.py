"""The bar over a board with marks: their legend, from which the brush takes its state."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from lifelab.core.cells.marks import HISTORY
from lifelab.editor.tools import BRUSH_KEYS
from lifelab.ui.appearance import TIGHT
from lifelab.ui.context import Context
from lifelab.ui.controls import column, described, swatch

_MEANINGS = (
    "A live cell. When it dies, it joins the envelope",
    "A dead cell that has been alive",
    "A live cell that keeps its mark when it dies, as for an input",
    "A dead cell that keeps its mark when it is born, as for an output",
    "A cell that has been alive since the start. When it dies, it is marked",
    "A cell that is never born, and kills the live cells that touch it",
)


class MarksBar(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._workspace = context.workspace
        self._colours = tuple[str, ...]()
        self.states = [
            self._state_button(state, *words)
            for state, words in enumerate(zip(HISTORY.names, _MEANINGS, strict=True), 1)
        ]
        self.clear = context.menus.button("marks.clear_envelope")
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self.setLayout(column(self._grid, margin=TIGHT, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._columns = 0
        self.hide()
        self._workspace.changed.connect(self._refresh)

    def _state_button(self, state: int, name: str, meaning: str) -> QToolButton:
        choice = described(
            QToolButton(), name.capitalize(), f"{meaning}. Click, or press {BRUSH_KEYS[state - 1]}, to paint it."
        )
        choice.setText(name.capitalize())
        choice.setIconSize(QSize(13, 13))
        choice.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        choice.setCheckable(True)
        choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        choice.clicked.connect(partial(self._choose, state))
        return choice

    def _choose(self, state: int, *_checked: object) -> None:
        self._workspace.use_brush(state)
        self._workspace.changed.emit()

    def _refresh(self) -> None:
        tab = self._workspace.tab
        self.setVisible(tab.has_marks and not self.window().isFullScreen())
        if not tab.has_marks:
            return
        if (colours := tab.view.theme.mark_colours) != self._colours:
            self._colours = colours
            for choice, colour in zip(self.states, colours, strict=False):
                choice.setIcon(swatch(colour))
            self._arrange()
        for state, choice in enumerate(self.states, 1):
            choice.setChecked(state == tab.brush)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The buttons take a second row where one is too short."""
        needed = sum(each.sizeHint().width() + 2 for each in (*self.states, self.clear)) + 2 * TIGHT
        if (columns := 6 if needed <= self.width() else 3) != self._columns:
            self._columns = columns
            for index, choice in enumerate(self.states):
                self._grid.addWidget(choice, *divmod(index, columns))
            self._grid.addWidget(self.clear, 0, 7)
            self._grid.setColumnStretch(6, 1)
