"""Choosing how many signals a loop is to hold."""

from PySide6.QtWidgets import QListWidget, QWidget

from lifelab.circuits.adjusting.filling import Filling
from lifelab.circuits.words import signal_count_words
from lifelab.ui.controls import described, label
from lifelab.ui.dialogs.forms import Form


def choose_filling(parent: QWidget, fillings: list[Filling]) -> Filling | None:
    """The one with the most signals comes first."""
    fillings = fillings[::-1]
    form = Form(parent, "Fill This Loop", "Fill")
    choices = described(QListWidget(), "Periods")
    for filling in fillings:
        choices.addItem(f"Period {filling.period:,}, with {signal_count_words(filling.loop, filling.signals)}")
    choices.setCurrentRow(0)
    choices.doubleClicked.connect(form.accept)
    lap = fillings[0].loop.track.lap
    advice = f"A lap takes {lap:,} generations. For a period that is not listed, slide a U-turn of the loop first."
    form.rows.addRow(label(advice, "muted", wraps=True))
    form.rows.addRow(choices)
    return fillings[choices.currentRow()] if form.ask() else None
