"""What LifeLab is, its version, and whose work it rests on."""

import platform

import numpy as np
import PySide6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lifelab import __version__
from lifelab.storage.folders import user_folder
from lifelab.ui.appearance import WIDE
from lifelab.ui.controls import STRETCH, column, label, row
from lifelab.ui.dialogs.forms import Form

_CREDITS = (
    "John Conway invented Life in 1970, and HashLife is Bill Gosper's algorithm. The names of patterns and rules, "
    "their discoverers and their rarities are the work of the LifeWiki, Life Lexicon, Catagolue and LifeViewer "
    "communities. Soups and apgcodes follow Adam P. Goucher's apgsearch."
)


def show_about(parent: QWidget) -> None:
    form = Form(parent, "About LifeLab", "Close", can_cancel=False)
    icon = label()
    icon.setPixmap(parent.windowIcon().pixmap(72, 72))
    facts = label(
        f"Python {platform.python_version()} · Qt {PySide6.__version__} · NumPy {np.__version__}\n"
        f"Your catalogue and settings are in {user_folder()}",
        "small",
        True,
    )
    facts.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    name = column(label("LifeLab", "banner"), label(f"Version {__version__}", "muted"), spacing=0)
    summary = label("An editor and laboratory for Conway's Game of Life.", "strong")
    form.rows.addRow(
        column(row(icon, name, STRETCH, spacing=WIDE), summary, label(_CREDITS, wraps=True), facts, spacing=WIDE)
    )
    form.setMinimumWidth(460)
    form.ask()
