"""Small questions about Life on a picture."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from lifelab.analysis.known_patterns import known_patterns
from lifelab.ui.controls import label, spin_box
from lifelab.ui.dialogs.forms import Form


def ask_squares(parent: QWidget) -> tuple[int, int] | None:
    form = Form(parent, "Random Colour Squares")
    across = spin_box(8, 1, 512)
    side = spin_box(32, 1, 512, " px")
    form.add("&Squares across", across)
    form.add("&Each", side)
    return (across.value(), side.value()) if form.ask() else None


def ask_start_pattern(parent: QWidget) -> str | None:
    form = Form(parent, "Start from a Pattern", "Start")
    name = QLineEdit("Max")
    completer = QCompleter([known.name for known in known_patterns()], name)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    name.setCompleter(completer)
    name.selectAll()
    form.add("&Pattern", name)
    form.add("", label("Any name from the library. It starts in the middle of every channel.", "muted", wraps=True))
    return name.text().strip(" -") if form.ask() else None
