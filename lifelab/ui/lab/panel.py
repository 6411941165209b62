"""The middle of the Discover workspace: a page for each search that does not work on the board."""

from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from lifelab.searches.specification import Page
from lifelab.ui.context import Context
from lifelab.ui.lab.census_page import CensusPage
from lifelab.ui.lab.page import LazyPages, SearchPage
from lifelab.ui.lab.recipe_page import RecipePage

_PAGES: dict[Page, type[SearchPage[Any]]] = {Page.TABLE: SearchPage, Page.CENSUS: CensusPage, Page.RECIPE: RecipePage}
_LEAST_WIDTH_PIXELS = 320


class LabPanel(QStackedWidget):
    """`pages` has them by the names of their searches."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.kinds = [kind for kind in context.workspace.searches.kinds if kind.page in _PAGES]
        self.pages = LazyPages(self._make_page)
        self.setMinimumWidth(_LEAST_WIDTH_PIXELS)

    def _make_page(self, name: str) -> SearchPage[Any]:
        run = self._context.workspace.searches.run_of(name)
        page = _PAGES[run.kind.page](self._context, run)
        self.addWidget(page)
        return page

    def show_page(self, name: str) -> SearchPage[Any]:
        self.setCurrentWidget(self.pages[name])
        return self.pages[name]

    def showEvent(self, _event: QShowEvent) -> None:
        if not self.count():
            self.show_page(self.kinds[0].name)
