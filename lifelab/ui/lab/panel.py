"""The Lab panel: a tab for each search that does not work on the board."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from lifelab.searches.specification import Page
from lifelab.ui.context import Context
from lifelab.ui.lab.census_page import CensusPage
from lifelab.ui.lab.page import SearchPage

_PAGES: dict[Page, type[SearchPage[Any]]] = {Page.TABLE: SearchPage, Page.CENSUS: CensusPage}


class LabPanel(QTabWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        runs = context.workspace.searches.runs
        self.pages = {
            name: _PAGES[run.kind.page](context, run) for name, run in runs.items() if run.kind.page in _PAGES
        }
        for page in self.pages.values():
            self.addTab(page, page.run.kind.title)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabBar().setAccessibleName("Experiments")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
