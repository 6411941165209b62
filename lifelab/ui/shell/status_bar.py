"""The bar under the canvas: the pointer, the zoom, the pace, the hint for the current tool, and the theme."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QStatusBar

from lifelab.core import short_number
from lifelab.editor.workspace import Workspace
from lifelab.engines import warmup
from lifelab.render.themes import THEMES
from lifelab.ui.controls import ElidedLabel, choice_box, label


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setSizeGripEnabled(False)
        self.position = self._field("x -100, y -100")
        self.zoom = self._field("16 px/cell")
        self.rate = self._field("60 gen/s")
        self.engine = self._field("hashlife")
        self.hint = ElidedLabel("muted", Qt.AlignmentFlag.AlignRight)
        self.addPermanentWidget(self.hint, 1)
        self.theme = choice_box("Theme", [theme.name for theme in THEMES], "The colours of the cells")
        self.theme.textActivated.connect(partial(workspace.view.set, "theme"))
        self.addPermanentWidget(self.theme)
        # Whether to leave out what means nothing to a newcomer: the zoom, and an engine that was not chosen.
        self.is_calm = False
        workspace.input.moved.connect(self.refresh)
        workspace.changed.connect(self.refresh)

    def _field(self, usual: str) -> QLabel:
        field = label(role="muted")
        field.setIndent(6)
        field.setMinimumWidth(field.fontMetrics().horizontalAdvance(usual) + 18)
        self.addPermanentWidget(field)
        return field

    def refresh(self) -> None:
        workspace = self._workspace
        frame = self._workspace.tab.frame
        pointer = self._workspace.pointer
        if not frame:
            return
        camera = frame.camera
        self.theme.setCurrentText(workspace.settings.theme)
        self.position.setText(
            "x {}, y {}".format(*(short_number(value, 18) for value in pointer.cell)) if pointer else ""
        )
        cells = f"2^{camera.shrink}" if camera.shrink > 13 else f"{1 << camera.shrink:,}"
        self.zoom.setText(f"{cells} cells/px" if camera.shrink else f"{camera.sample_size} px/cell")
        if frame.rate:
            self.rate.setText(f"{short_number(round(frame.rate), 9)} gen/s")
        else:
            self.rate.setText("running" if frame.is_playing else "paused")
        self.engine.setText(frame.engine + (" (pinned)" if frame.pinned == frame.engine else ""))
        self.zoom.setHidden(self.is_calm)
        self.engine.setHidden(self.is_calm and frame.pinned != frame.engine)
        waits = "" if warmup.are_loaded() else " The faster engines are being prepared."
        self.engine.setToolTip(f"The engine at work; Run > Engine pins one.{waits}")
        self.hint.setText(self._hint_for_tool())

    def _hint_for_tool(self) -> str:
        workspace = self._workspace
        if not workspace.tab.view.ghost:
            return workspace.input.tool.hint
        key = workspace.key_names.phrase("place", " or {}")
        hint = f"Click{key} to place · Esc cancels"
        if workspace.ghost.mode != "or":
            return f"Mode {workspace.ghost.mode} · {hint}"
        return hint
