"""The classifier's figures, folded away until they are wanted. Each term explains itself."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QFormLayout, QToolButton, QWidget

from lifelab.editor.view.classifier_report import ClassifierReport
from lifelab.ui.appearance import TIGHT, USUAL, WIDE
from lifelab.ui.catagolue import copy_address, open_address
from lifelab.ui.context import Context
from lifelab.ui.controls import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    described,
    holding,
    label,
    pixmap_of,
    plain_tip,
    row,
    scrolling,
)

_LEAST_HEIGHT_PIXELS = 100
_MEANINGS = {
    "apgcode": "Catagolue's name for the object, which spells its cells",
    "Found": "Who first found it, and when",
    "Record": "The community's record for this period, and the year of the list that it is from",
    "Catagolue": "The object's page on the site of the community's census",
    "Period": "The generations after which it repeats",
    "Speed": "As a fraction of c, which is one cell a generation",
    "Rarity": "How often random soups leave it, by Catagolue's census",
    "Type": "Whether the still life can be taken apart into smaller ones",
    "Cells": "The number of live cells, from the smallest phase to the largest",
    "Box": "The width and height of the smallest rectangle that holds it",
    "Symmetry": "The turns and reflections that leave it the same",
    "Mod": "The generations after which it comes back in any orientation",
    "Heat": "The average number of cells that change in a generation",
    "Rotor, stator": "The cells that change, and those that are always alive",
    "Volatility": "The share of its cells that change; strictly, those that take the full period to repeat",
    "Moves": "The cells that it travels right and down",
    "Lifespan": "The generations until it has settled",
    "Final cells": "The live cells once it has settled",
    "Ends as": "The objects that are left",
    "Made of": "The objects that it can be taken apart into",
    "Stream period": "The generations after which its stream of ships looks the same",
    "Parts": "The things on the board that never meet each other",
    "Emits": "What it sends out or leaves behind",
    "Smallest rule": "The isotropic rule with the fewest births and survivals in which it does just the same",
    "Largest rule": "The isotropic rule with the most births and survivals in which it does just the same",
    "Role": "What it does with the signals that come to it",
    "Takes": "The signals that go in",
    "Gives": "The signals that come out",
    "Makes": "The object that each signal leaves behind",
    "Whole after": "How many signals it takes until it is as it began",
    "Cost": "The number of gliders that it uses",
    "Delay": "The time that it adds to a signal's journey",
    "Lane shift": "How far to the side of the input's lane the output flies",
    "Glider": "How that output is turned, and how much later it comes",
    "Blocked gaps": "Gaps above the repeat time at which two signals collide where their lanes cross",
    "Angle": "How far the glider is turned",
    "Colour": "Whether the glider's leading cell stays on squares of one colour, were the board a chessboard",
    "Turn, delay": "Forward, right, left or back, with x if mirrored; and the time from Herschel to Herschel",
    "Repeat time": "From this gap on, a second signal is dealt with as the first was",
    "Cell periods": "How often each cell repeats, by colour",
}


class Details(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._workspace = context.workspace
        self.toggle = described(QToolButton(), "Details", "Period, speed, apgcode and other figures")
        self.toggle.setText("Details")
        self.toggle.setCheckable(True)
        self.toggle.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.toggled.connect(self._unfold)
        self._report: ClassifierReport | None = None
        self._form = QFormLayout()
        self._form.setContentsMargins(WIDE, 0, USUAL, 0)
        self._form.setVerticalSpacing(TIGHT)
        self._form.setHorizontalSpacing(WIDE)
        self._body = scrolling(self._form)
        self._body.setMinimumHeight(_LEAST_HEIGHT_PIXELS)
        self.setLayout(column(row(self.toggle, STRETCH, margin=TIGHT), self._body, spacing=0))
        # Each figure's text by its term, for as long as the details are unfolded.
        self.texts: dict[str, str] = {}
        self._unfold(False)

    def _unfold(self, is_open: bool) -> None:
        self.toggle.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self.toggle.setIconSize(QSize(10, 10))
        self._body.setVisible(is_open)
        self.show_report(self._report)

    def show_report(self, report: ClassifierReport | None) -> None:
        self._report = report
        self.toggle.setVisible(bool(report and report.rows))
        while self._form.rowCount():
            self._form.removeRow(0)
        self.texts = dict(report.rows) if report and self.toggle.isChecked() else {}
        for term, text in self.texts.items():
            self._add(term, self._code(text) if term == "apgcode" else label(text, wraps=True))
        if self.texts and report and (address := report.catagolue_address):
            self._add("Catagolue", self._links(address))
        if self.texts and report and report.period_map:
            image = label()
            key = label(wraps=True)
            image.setPixmap(pixmap_of(report.period_map[0], self.devicePixelRatioF()))
            key.setTextFormat(Qt.TextFormat.RichText)
            key.setText(
                " ".join(
                    f'<span style="color:{colour}">■</span>&nbsp;{period}'
                    for period, colour in report.period_map[1].items()
                )
            )
            self._add("Cell periods", holding(row(image, key)))

    def _add(self, term: str, value: QWidget) -> None:
        name = label(term, "muted")
        # Several outputs are numbered, as in "Glider 2".
        name.setToolTip(plain_tip(_MEANINGS.get(term.rstrip("0123456789 "), "")))
        self._form.addRow(name, value)

    def _links(self, address: str) -> QWidget:
        self.open_page = button(
            "Open", "Open its page in your browser", partial(open_address, self._workspace, address)
        )
        self.copy_address = button("Copy address", address, partial(copy_address, self._workspace, address))
        for each in (self.open_page, self.copy_address):
            each.setStyleSheet("padding: 0 6px")
        return holding(row(self.open_page, self.copy_address, STRETCH))

    def _code(self, apgcode: str) -> QWidget:
        line = ElidedLabel()
        line.setText(apgcode)
        self.copy = button("Copy", "Copy the apgcode", lambda: QApplication.clipboard().setText(apgcode))
        self.copy.setStyleSheet("padding: 0 6px")
        layout = row(line, self.copy)
        layout.setStretch(0, 1)
        return holding(layout)
