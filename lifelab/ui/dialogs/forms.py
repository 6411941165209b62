"""Small dialogs that ask for a few values."""

from functools import partial

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)

from lifelab.core import Cell, Grid, PatternError, Rect, Surface, short_number
from lifelab.core.rules.grid import MAX_SIDE
from lifelab.editor.commands.run import generation_meant
from lifelab.editor.errors import sentence
from lifelab.editor.history.document import Description
from lifelab.editor.runtime.workers import Job
from lifelab.ui.controls import STRETCH, column, described, label, row, spin_box

_Buttons = QDialogButtonBox.StandardButton
# A spin box holds 32 bits. The palette takes any number.
_MAX_SHIFT_CELLS = 1_000_000_000
_LEAST_WIDTH_PIXELS = 352


def _cancel_all(jobs: list[Job], *_signal: object) -> None:
    for job in jobs:
        job.cancel()


class Form(QDialog):
    """A dialog of labelled fields, with OK and Cancel."""

    def __init__(self, parent: QWidget, title: str, verb: str = "OK", can_cancel: bool = True) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._jobs: list[Job] = []
        self.destroyed.connect(partial(_cancel_all, self._jobs))
        self.rows = QFormLayout()
        self.buttons = buttons = QDialogButtonBox(_Buttons.Ok | _Buttons.Cancel if can_cancel else _Buttons.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.ok = buttons.button(_Buttons.Ok)
        self.ok.setText(verb)
        self.body = column(self.rows, margin=14, spacing=12)
        # A minimum width would take the place of the layout's, and let Qt clip a wide form on a small screen.
        self.body.addStrut(_LEAST_WIDTH_PIXELS)
        self.setLayout(self.body)

    def add(self, name: str, field: QWidget | QLayout) -> None:
        if isinstance(field, QWidget) and name and not field.accessibleName():
            described(field, name.replace("&", ""))
        self.rows.addRow(name, field)

    def setVisible(self, visible: bool) -> None:
        # Added last, the buttons come last for the Tab key, and the first field has the focus.
        if visible and self.buttons.parent() is not self:
            self.body.addWidget(self.buttons)
            self.ok.setDefault(True)
            if not self.focusWidget():
                self.focusNextChild()
        super().setVisible(visible)

    def own(self, *job: Job) -> None:
        """The form's one job, or none: an earlier one is cancelled, and so is this when the form goes."""
        _cancel_all(self._jobs)
        self._jobs[:] = job

    def ask(self) -> bool:
        """The fields can be read until control returns to the event loop."""
        is_accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return is_accepted


def ask_generation(
    parent: QWidget, current: int, first: int, title: str = "Go to Generation", verb: str = "Go"
) -> int | None:
    form = Form(parent, title, verb)
    field = QLineEdit()
    meaning = label(role="muted", wraps=True)
    field.setPlaceholderText("1103, 1e6, 2^30, +100 or -100")
    form.add("&Generation", field)
    form.add("", meaning)

    def target() -> int:
        return generation_meant(field.text(), current, first)

    def check() -> None:
        try:
            meaning.setText(f"From {short_number(current)} to {short_number(target())}.")
            form.ok.setEnabled(True)
        except PatternError as error:
            meaning.setText(sentence(error.cause) if field.text() else f"Now at {short_number(current)}.")
            form.ok.setEnabled(False)

    field.textChanged.connect(check)
    check()
    return target() if form.ask() else None


def ask_rewind(parent: QWidget) -> int | None:
    form = Form(parent, "Rewind All Ships", "Rewind")
    generations = spin_box(40, 1, 1_000_000_000)
    form.add("&Generations", generations)
    form.add("", label("Each ship goes back along its lane, unless it would have met something.", "muted", wraps=True))
    generations.selectAll()
    return generations.value() if form.ask() else None


def ask_shift(parent: QWidget) -> Cell | None:
    form = Form(parent, "Shift By", "Shift")
    across = spin_box(0, -_MAX_SHIFT_CELLS, _MAX_SHIFT_CELLS, " cells to the right")
    down = spin_box(0, -_MAX_SHIFT_CELLS, _MAX_SHIFT_CELLS, " cells down")
    form.add("d&x", across)
    form.add("d&y", down)
    form.add("", label("A negative number goes left, or up.", "muted"))
    across.selectAll()
    return (across.value(), down.value()) if form.ask() else None


def ask_description(parent: QWidget, description: Description) -> Description | None:
    form = Form(parent, "Name and Comments")
    name = QLineEdit(description.name)
    author = QLineEdit(description.author)
    comments = QPlainTextEdit()
    comments.setPlainText("\n".join(description.comments))
    comments.setTabChangesFocus(True)
    comments.setMinimumWidth(440)
    for title, field in (("&Name", name), ("&Author", author), ("&Comments", comments)):
        form.add(title, field)
    if not form.ask():
        return None
    return Description(name.text().strip(), author.text().strip(), tuple(comments.toPlainText().rstrip().splitlines()))


def ask_board_size(parent: QWidget, grid: Grid, in_view: Rect) -> tuple[Grid, Rect | None] | None:
    """The grid, and the area that is to become the board if it was fitted to the window."""
    form = Form(parent, "Board Size")
    unbounded = QRadioButton("&Endless")
    sized = QRadioButton("&Size")
    fitted = QRadioButton(f"&Fit to the window ({short_number(in_view.width)} × {short_number(in_view.height)})")
    fitted.setEnabled(max(in_view.width, in_view.height) <= MAX_SIDE)
    width, height = (
        described(spin_box(size or 100, 1, MAX_SIDE), name)
        for size, name in ((grid.width, "Width"), (grid.height, "Height"))
    )
    wraps = QCheckBox("&Wrap edges")
    wraps.setChecked(grid.surface is not Surface.PLANE)
    unbounded.toggled.connect(wraps.setDisabled)
    for box in (width, height):
        box.textChanged.connect(lambda: sized.setChecked(True))
    form.rows.addRow(column(unbounded, fitted, row(sized, width, label("×"), height, STRETCH), wraps, spacing=10))
    (sized if grid.is_bounded else unbounded).setChecked(True)
    width.setFocus()
    width.selectAll()
    if not form.ask():
        return None
    if unbounded.isChecked():
        return Grid(), None
    surface = Surface.TORUS if wraps.isChecked() else Surface.PLANE
    if fitted.isChecked():
        return Grid(surface, in_view.width, in_view.height), in_view
    return Grid(surface, width.value(), height.value()), None
