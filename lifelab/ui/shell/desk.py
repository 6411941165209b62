"""The tabs and the canvas, with whatever stands beside it and the timeline; or else the catalogue."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from lifelab.catalogue.browsing import CataloguePlace
from lifelab.editor.tab import Tab
from lifelab.ui.appearance import TIGHT
from lifelab.ui.bars.caption_bar import CaptionBar
from lifelab.ui.bars.find_bar import FindBar
from lifelab.ui.bars.marks_bar import MarksBar
from lifelab.ui.bars.recipe_strip import RecipeStrip
from lifelab.ui.bars.scoreboard import Scoreboard
from lifelab.ui.bars.states_bar import StatesBar
from lifelab.ui.browser.browser import Browser
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, column, holding, row
from lifelab.ui.panels.console import Console
from lifelab.ui.panels.photo import PhotoView
from lifelab.ui.panels.timeline import Timeline
from lifelab.ui.shell.tab_bar import TabBar


class Desk(QWidget):
    def __init__(self, context: Context, close_tab: Callable[[Tab], object]) -> None:
        super().__init__()
        self._workspace = context.workspace
        self._canvas = context.canvas
        menus = context.menus
        self.tab_bar = TabBar(self._workspace, close_tab)
        self.timeline = Timeline(context)
        self.scoreboard = Scoreboard(self._workspace)
        self.photo_view = PhotoView(self._workspace)
        self.marks_bar = MarksBar(context)
        self._shows_cells = True
        self.states_bar = StatesBar(self._workspace)
        self.caption_bar = CaptionBar(self._workspace)
        self.find_bar = FindBar(context)
        self.recipe_strip = RecipeStrip(context)
        self.console = Console(context)
        self.new_tab_button = new = menus.button("new")
        new.setIconSize(QSize(18, 18))
        tabs = holding(row(self.tab_bar, new, STRETCH, spacing=1))
        tabs.setContentsMargins(0, 0, TIGHT, 0)
        self.tab_strip = tabs
        side_by_side = row(spacing=1)
        for part in (self.photo_view, self._canvas):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            side_by_side.addWidget(part, 1)
        self.stage = holding(side_by_side)
        splitter = QSplitter(Qt.Orientation.Vertical)
        # The recipe comes first, so that it stays under the pointer as its steps are opened in tabs.
        bars = self.recipe_strip, self.scoreboard, self.marks_bar, self.states_bar, self.find_bar
        splitter.addWidget(holding(column(*bars, self.stage, self.caption_bar, spacing=0)))
        splitter.addWidget(self.timeline)
        splitter.addWidget(self.console)
        splitter.setStretchFactor(0, 1)
        splitter.setChildrenCollapsible(False)
        splitter.setSizes([1000, 96, 190])
        self._context = context
        self._pages = QStackedWidget()
        self._pages.addWidget(splitter)
        self.setLayout(column(tabs, self._pages, spacing=0))
        self._workspace.catalogue.tab_wanted.connect(self._show_browser)
        self._workspace.board_wanted.connect(lambda: self._show_page(splitter))
        self._workspace.frame_changed.connect(self._arrange)

    @cached_property
    def browser(self) -> Browser:
        """The catalogue, which is built when it is first needed."""
        self._pages.addWidget(browser := Browser(self._context))
        return browser

    def _show_browser(self, place: CataloguePlace | None, search: str) -> None:
        if place:
            self.browser.search.setText(search)
            self.browser.places.go_to(place)
        self._show_page(self.browser)

    def _show_page(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        # A hidden page would still lend the window its least size.
        for other in map(self._pages.widget, range(self._pages.count())):
            policy = QSizePolicy.Policy.Preferred if other is page else QSizePolicy.Policy.Ignored
            other.setSizePolicy(policy, policy)

    def take_focus(self) -> None:
        (self.browser if self._workspace.catalogue.is_in_front else self._canvas).setFocus()

    def show_cells_beside_photo(self, shows: bool) -> None:
        self._shows_cells = self.photo_view.is_beside_cells = shows
        self._arrange()

    def _arrange(self) -> None:
        has_photo = self._workspace.tab.has_photo
        self.photo_view.setVisible(has_photo)
        self.photo_view.setFocusPolicy(Qt.FocusPolicy.NoFocus if self._shows_cells else Qt.FocusPolicy.StrongFocus)
        self._canvas.make_way_for(self.photo_view if has_photo and not self._shows_cells else None)
        self.photo_view.update()
