"""The Preferences dialog."""

from PySide6.QtWidgets import QWidget

from lifelab.editor.settings import MAX_PREVIEW_GENERATIONS, Settings
from lifelab.ui.controls import spin_box
from lifelab.ui.dialogs.forms import Form


def edit_preferences(parent: QWidget, settings: Settings) -> bool:
    form = Form(parent, "Preferences")
    boxes = {
        "soup_percent": ("&Random soup", spin_box(settings.soup_percent, 1, 100, " % alive")),
        "preview_generations": (
            "&Outcome preview",
            spin_box(settings.preview_generations, 1, MAX_PREVIEW_GENERATIONS, " generations on"),
        ),
        "memory_megabytes": ("&Memory for each tab", spin_box(settings.memory_megabytes, 16, 1_000_000, " MB")),
    }
    for title, box in boxes.values():
        form.add(title, box)
    if not form.ask():
        return False
    for name, (_, box) in boxes.items():
        setattr(settings, name, box.value())
    return True
