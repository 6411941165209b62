"""The one question about several tabs with unsaved work."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from lifelab.editor.tab import Tab
from lifelab.ui.controls import described, label, plain_tip
from lifelab.ui.dialogs.forms import Form


def ask_which_to_save(parent: QWidget, tabs: list[Tab]) -> list[Tab] | None:
    """The tabs to save before closing; None if the user calls it off."""
    form = Form(parent, "Unsaved Work", "Save Ticked")
    choices = described(QListWidget(), "Unsaved tabs")
    items = [QListWidgetItem(tab.title[:80], choices) for tab in tabs]
    for item, tab in zip(items, tabs, strict=True):
        item.setCheckState(Qt.CheckState.Checked)
        item.setToolTip(plain_tip(str(tab.path or "Not yet saved anywhere")))

    def discard_all() -> None:
        for item in items:
            item.setCheckState(Qt.CheckState.Unchecked)
        form.accept()

    form.buttons.addButton("Discard All", QDialogButtonBox.ButtonRole.DestructiveRole).clicked.connect(discard_all)
    form.rows.addRow(label(f"{len(tabs)} tabs have unsaved changes. Those without a tick will lose them.", wraps=True))
    form.rows.addRow(choices)
    if not form.ask():
        return None
    return [tab for item, tab in zip(items, tabs, strict=True) if item.checkState() == Qt.CheckState.Checked]
