"""What the window's parts are given in place of the window."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from lifelab.editor.workspace import Workspace
from lifelab.ui.appearance import Appearance
from lifelab.ui.canvas.canvas import Canvas
from lifelab.ui.menus import Menus


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    appearance: Appearance
    canvas: Canvas
    menus: Menus

    @property
    def parent(self) -> QWidget:
        """The parent for dialogs."""
        return self.canvas.window()
