"""The three experiments, one to a tab. Each goes on while another is shown."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from lifelab.lab.experiments import Collide, StillLifeList
from lifelab.ui.context import Context
from lifelab.ui.lab.page import ExperimentPage
from lifelab.ui.lab.soups import SoupPage


class LabPanel(QTabWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.soups = SoupPage(context)
        self.collisions = ExperimentPage(context, Collide, "Which make a pond?")
        self.still_lifes = ExperimentPage(context, StillLifeList, "Filter by name or apgcode")
        for page, title in ((self.soups, "Soups"), (self.collisions, "Collisions"), (self.still_lifes, "Still lifes")):
            self.addTab(page, title)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabBar().setAccessibleName("Experiments")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
