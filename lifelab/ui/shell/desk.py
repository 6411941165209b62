"""The board's page: the tabs, the canvas with whatever stands beside it, and the timeline."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from lifelab.editor.tab import Tab
from lifelab.ui.appearance import TIGHT
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, column, holding, row
from lifelab.ui.panels.marks_bar import MarksBar
from lifelab.ui.panels.photo import PhotoView
from lifelab.ui.panels.scoreboard import Scoreboard
from lifelab.ui.panels.timeline import Timeline
from lifelab.ui.shell.tab_bar import TabBar


class Desk(QWidget):
    def __init__(self, context: Context, close_tab: Callable[[Tab], object]) -> None:
        super().__init__()
        self._workspace, self._canvas, menus = context.workspace, context.canvas, context.menus
        self.tab_bar, self.timeline = TabBar(self._workspace, close_tab), Timeline(context)
        self.scoreboard, self.photo_view = Scoreboard(self._workspace), PhotoView(self._workspace)
        self.marks_bar, self._shows_cells = MarksBar(context), True
        new, *buttons = (menus.button(name) for name in ("new", "random", "clear", "fit", "marks", "lanes", "labels"))
        for each in (new, *buttons):
            each.setIconSize(QSize(18, 18))
        tabs = holding(row(self.tab_bar, new, STRETCH, *buttons, spacing=1))
        tabs.setContentsMargins(0, 0, TIGHT, 0)
        # The parts that full screen does without.
        self.surroundings = (tabs, self.timeline)
        side_by_side = row(spacing=1)
        for part in (self.photo_view, self._canvas):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            side_by_side.addWidget(part, 1)
        self.stage, splitter = holding(side_by_side), QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(holding(column(self.scoreboard, self.marks_bar, self.stage, spacing=0)))
        splitter.addWidget(self.timeline)
        splitter.setStretchFactor(0, 1)
        splitter.setChildrenCollapsible(False)
        splitter.setSizes([1000, 96])
        self.setLayout(column(tabs, splitter, spacing=0))
        self._workspace.frame_changed.connect(self._arrange)

    def show_cells_beside_photo(self, shows: bool) -> None:
        self._shows_cells = self.photo_view.is_beside_cells = shows
        self._arrange()

    def _arrange(self) -> None:
        has_photo = self._workspace.tab.has_photo
        self.photo_view.setVisible(has_photo)
        self._canvas.setVisible(self._shows_cells or not has_photo)
        self.photo_view.update()
