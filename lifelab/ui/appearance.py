"""The window's light and dark looks, and its icons."""

from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from lifelab.editor.runtime.events import Event
from lifelab.editor.workspace import Workspace
from lifelab.render.themes import Theme
from lifelab.storage.folders import RESOURCES

# The scale of spaces, in logical pixels.
TIGHT = 4
USUAL = 8
WIDE = 12
_LIGHT = {
    "window": "#f3f3f8", "base": "#ffffff", "text": "#1c1b2e", "muted": "#62627a", "line": "#d6d6e3",
    "hover": "#e6e6f1", "tint": "#dcdcfa", "accent": "#4f46e5", "error": "#c02626", "on_accent": "#ffffff",
    "right": "#146c36", "right_tint": "#d9f5e2", "wrong": "#8a3b00", "wrong_tint": "#ffead2", "border": "#bfbfd4",
    "primary": "#4f46e5", "primary_hover": "#4338ca", "disabled": "#9a9aae",
}  # fmt: skip
_DARK = {
    "window": "#1e1e2e", "base": "#2a2a3f", "text": "#e9e9f4", "muted": "#a3a3bd", "line": "#3a3a54",
    "hover": "#30304a", "tint": "#3b3b78", "accent": "#9aa2ff", "error": "#ff8a8a", "on_accent": "#14142b",
    "right": "#8df0b0", "right_tint": "#17402b", "wrong": "#ffd39e", "wrong_tint": "#4a3016", "border": "#50506f",
    "primary": "#5b54f0", "primary_hover": "#6f69f7", "disabled": "#74748c",
}  # fmt: skip
# The sizes of type, as multiples of the system's own.
_TYPE = {"small": 0.88, "large": 1.45, "title": 1.55, "banner": 2.9}
_ROLES = {
    "Window": "window", "Base": "base", "AlternateBase": "window", "Button": "base", "ToolTipBase": "base",
    "WindowText": "text", "Text": "text", "ButtonText": "text", "ToolTipText": "text", "PlaceholderText": "muted",
    "Highlight": "accent", "Accent": "accent", "Link": "accent", "HighlightedText": "on_accent", "Mid": "line",
}  # fmt: skip


class Appearance:
    """Keeps the application's palette and style sheet as the settings choose them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.colours = _LIGHT
        self.changed = Event[()]()
        self.apply()

    def apply(self) -> None:
        workspace = self._workspace
        choice = self._workspace.settings.appearance
        is_system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        workspace.is_dark = choice == "Dark" or (choice == "System" and is_system_dark)
        workspace.tab.show(theme=workspace.theme)
        self.colours = _DARK if workspace.is_dark else _LIGHT
        self._style_application()
        self.changed.emit()

    def _style_application(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        sheet = Template((RESOURCES / "style.qss").read_text("utf-8")).safe_substitute(self.colours | self._sizes(app))
        if app.styleSheet() == sheet:
            return
        palette = QPalette(QColor(self.colours["base"]), QColor(self.colours["window"]))
        for role, name in _ROLES.items():
            palette.setColor(QPalette.ColorRole[role], QColor(self.colours[name]))
            if name == "text":
                palette.setColor(
                    QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(self.colours["disabled"])
                )
        if not app.styleSheet():
            app.setStyle("Fusion")
        app.setPalette(palette)
        app.setStyleSheet(sheet)

    def _sizes(self, app: QApplication) -> dict[str, str]:
        spaces = {
            "tight": f"{TIGHT}px",
            "usual": f"{USUAL}px",
            "corner": "5px",
            "icons": (RESOURCES / "icons").as_posix(),
        }
        return spaces | {name: f"{app.font().pointSizeF() * factor:.1f}pt" for name, factor in _TYPE.items()}

    @property
    def thumbnail_theme(self) -> Theme:
        return self._workspace.thumbnail_theme

    def icon(self, name: str, colour: str = "text") -> QIcon:
        icon: QIcon = qtawesome.icon(
            f"mdi6.{name}", color=self.colours.get(colour, colour), color_disabled=self.colours["disabled"]
        )
        return icon
