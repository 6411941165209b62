"""The page that lists every still life of a size."""

from functools import partial
from typing import TYPE_CHECKING

from lifelab.core.limits import MAX_STILL_LIFE_CELLS
from lifelab.lab.still_lifes import StillLifes, enumerate_still_lifes
from lifelab.ui.lab.experiment import Experiment, Plan
from lifelab.ui.widgets.controls import column, described, fields, spin_box

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


class StillLifePage(Experiment[StillLifes]):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, "still life", (), "How many still lifes are there of this size?")
        self.cells = described(
            spin_box(10, 1, MAX_STILL_LIFE_CELLS), "Cells", "Each cell more takes three times as long"
        )
        self.filter = self.filter_field("Filter", "Filter by name or apgcode")
        self.inputs.append(self.cells)
        head = column(fields({"Cells": self.cells}, self.start), self.transport, self.status, self.filter, margin=8)
        self.setLayout(column(head, self.table, column(self.uses, margin=8), spacing=0))

    def plan(self) -> Plan[StillLifes]:
        return partial(enumerate_still_lifes, self.cells.value())
