"""The middle of the window, which shows either the board or the home screen."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget, QWidget

from lifelab.ui.context import Context
from lifelab.ui.panels.home import Home
from lifelab.ui.shell.docks import Docks


class Pages(QStackedWidget):
    """The home screen stands alone: the bars and panels are hidden with the board, and come back with it."""

    def __init__(self, context: Context, desk: QWidget, docks: Docks, bars: Sequence[QWidget]) -> None:
        super().__init__()
        self._context, self._docks, self._parts = context, docks, (*bars, *docks.docks.values())
        self._hidden: list[QWidget] = []
        self.home = Home(context)
        self.addWidget(desk)
        self.addWidget(self.home)
        context.workspace.board_wanted.connect(self.show_board)

    @property
    def is_at_home(self) -> bool:
        return self.currentWidget() is self.home

    def show_home(self) -> None:
        workspace = self._context.workspace
        workspace.notices.dismiss_plain()
        workspace.tab.pause()
        workspace.settings.layout = self._docks.layout()
        # Of docks that share their place, the one raised last is in front.
        self._hidden = sorted(
            (part for part in self._parts if not part.isHidden()), key=lambda part: not part.visibleRegion().isEmpty()
        )
        for part in self._hidden:
            part.hide()
        self.setCurrentWidget(self.home)
        self.home.fill()

    def show_board(self) -> None:
        for part in self._hidden:
            part.show()
            part.raise_()
        self._hidden = []
        self.setCurrentIndex(0)
        self._context.canvas.setFocus()
        self._context.workspace.changed.emit()
