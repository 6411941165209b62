"""The page on which gliders meet each other, or a target."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from lifelab.catalogue.sources import read_source
from lifelab.core import PatternError
from lifelab.core.limits import MAX_GLIDERS, MAX_SAMPLE
from lifelab.lab.collisions.outcomes import Collisions, collide_gliders
from lifelab.lab.collisions.sweep import sweep
from lifelab.ui.lab.experiment import Experiment, Plan
from lifelab.ui.widgets.controls import choice_box, column, described, fields, spin_box

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

KINDS = PAIRS, SELECTION, OBJECT, FLEETS = (
    "Two gliders",
    "Glider and selection",
    "Glider and object",
    "More gliders, sampled",
)


class CollisionPage(Experiment[Collisions]):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, "collision", ("Result", "Settles"), "What happens when gliders meet?")
        self.kind = choice_box("What collides", KINDS)
        self.target = described(QLineEdit("block"), "Target", "A name from the library, or an apgcode")
        self.gliders = described(spin_box(3, 3, MAX_GLIDERS), "Gliders")
        self.count = described(spin_box(200, 1, MAX_SAMPLE), "Collisions", "How many collisions to sample")
        self.seed = described(QLineEdit("lifelab"), "Seed", "The same seed gives the same sample")
        self.product = self.filter_field("Product", "Which make a pond?")
        self._form = fields(
            {"Target": self.target, "Gliders": self.gliders, "Sample": self.count, "Seed": self.seed}, self.start
        )
        self.inputs += [self.kind, self.target, self.gliders, self.count, self.seed]
        head = column(self.kind, self._form, self.transport, self.status, self.product, margin=8)
        self.setLayout(column(head, self.table, column(self.uses, margin=8), spacing=0))
        self.kind.currentIndexChanged.connect(self._show_fields)
        self._show_fields()

    def _show_fields(self) -> None:
        for field in (self.target, self.gliders, self.count, self.seed):
            self._form.setRowVisible(field, self.kind.currentText() == (OBJECT if field is self.target else FLEETS))

    def sweep_selection(self) -> None:
        self.kind.setCurrentText(SELECTION)
        self.start()

    def plan(self) -> Plan[Collisions]:
        kind, name, board = self.kind.currentText(), self.target.text().strip(), self._window.board
        if kind == OBJECT:
            if name in ("", "-"):
                raise PatternError("name the target, such as block or eater 1")
            return lambda progress: sweep(read_source(name)[0].pattern, progress)
        if kind == SELECTION:
            if not (area := board.selection) or not board.frame:
                raise PatternError("select the target first: double-click it on the board")
            pattern = board.frame.pattern
            return lambda progress: sweep(pattern.with_cells(pattern.board.inside(area)), progress)
        gliders = 2 if kind == PAIRS else self.gliders.value()
        return partial(collide_gliders, gliders, self.count.value(), self.seed.text())
