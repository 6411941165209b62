"""The three experiments, one to a tab. Each goes on while another is shown."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from lifelab.ui.lab.collisions import CollisionPage
from lifelab.ui.lab.soups import SoupPage
from lifelab.ui.lab.still_lifes import StillLifePage

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


class LabPanel(QTabWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self.soups: SoupPage = SoupPage(window)
        self.collisions: CollisionPage = CollisionPage(window)
        self.still_lifes: StillLifePage = StillLifePage(window)
        for page, title in ((self.soups, "Soups"), (self.collisions, "Collisions"), (self.still_lifes, "Still lifes")):
            self.addTab(page, title)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabBar().setAccessibleName("Experiments")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_page(self, page: SoupPage | CollisionPage | StillLifePage) -> None:
        self._window.docks.show("Lab")
        self.setCurrentWidget(page)
        page.go.setFocus()

    def sweep_selection(self) -> None:
        self.show_page(self.collisions)
        self.collisions.sweep_selection()
