"""Small questions about Life on a picture."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from lifelab.analysis.known_patterns import known_patterns
from lifelab.ui.controls import label, spin_box
from lifelab.ui.dialogs.forms import Form


def ask_squares(parent: QWidget) -> tuple[int, int] | None:
    form, across, side = Form(parent, "Random Colour Squares"), spin_box(8, 1, 512), spin_box(32, 1, 512, " px")
    form.add("&Squares across", across)
    form.add("&Each", side)
    return (across.value(), side.value()) if form.ask() else None


def ask_start_pattern(parent: QWidget) -> str | None:
    form, name = Form(parent, "Start from a Pattern", "Start"), QLineEdit("Max")
    completer = QCompleter([known.name for known in known_patterns()], name)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    name.setCompleter(completer)
    name.selectAll()
    form.add("&Pattern", name)
    form.add("", label("Any name from the library. It starts in the middle of every channel.", "muted", wraps=True))
    return name.text().strip(" -") if form.ask() else None
