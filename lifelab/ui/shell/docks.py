"""The panels round the canvas: where they sit, and showing and hiding them."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from lifelab.ui.context import Context

_LAYOUT_VERSION = 1
_LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
_RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
# The widths of the left and the right side, in logical pixels: the least, and those in a wide window.
_NARROW = [215, 280]
_WIDE = [240, 330]
_WIDE_WINDOW_PIXELS = 1200
_LESSON_WIDTH_PIXELS = 400


class Activity(Enum):
    """What the window is being used for, which decides the parts that it shows."""

    USUAL = auto()
    HOME = auto()
    CATALOGUE = auto()
    FULL_SCREEN = auto()
    LESSON = auto()
    PHOTO = auto()


class Docks(QObject):
    """The first panel is docked on the left, and the others share the right as tabs."""

    def __init__(
        self, window: QMainWindow, context: Context, panels: Mapping[str, QWidget], others: Mapping[str, QWidget]
    ) -> None:
        super().__init__(window)
        self._window = window
        self._context = context
        context.workspace.panel_wanted.connect(self.show)
        self.docks = {
            name: self._dock(name, panel, min(place, 1)) for place, (name, panel) in enumerate(panels.items())
        }
        self._parts: dict[str, QWidget] = {**self.docks, **others}
        # During a lesson, the width that the right side had before it.
        self._usual_width = 0
        self._retitle = QTimer(self, singleShot=True)
        self._retitle.timeout.connect(self._show_titles)
        window.setTabPosition(_LEFT | _RIGHT, QTabWidget.TabPosition.North)
        for dock in self.docks.values():
            dock.visibilityChanged.connect(lambda: self._retitle.start())

    def _dock(self, name: str, panel: QWidget, side: int) -> QDockWidget:
        dock = QDockWidget(name, self._window)
        features = QDockWidget.DockWidgetFeature
        dock.setObjectName(name)
        dock.setFeatures(features.DockWidgetClosable | features.DockWidgetMovable)
        dock.setAllowedAreas(_LEFT | _RIGHT)
        panel.setMinimumWidth(_NARROW[side])
        dock.setWidget(panel)
        self._window.addDockWidget((_LEFT, _RIGHT)[side], dock)
        return dock

    def restore(self, layout: str) -> None:
        """A panel that the layout does not know joins the tabs on the right."""
        window = self._window
        state = QByteArray.fromBase64(layout.encode())
        left, first, *others = self.docks.values()
        is_restored = window.restoreState(state, _LAYOUT_VERSION)
        for dock in others:
            if not is_restored or dock.objectName().encode("utf-16-be") not in bytes(state.data()):
                window.tabifyDockWidget(first, dock)
                dock.setHidden(dock.objectName() == "Help")
                first.raise_()
        if not is_restored:
            window.resizeDocks(
                [left, first], _WIDE if window.width() > _WIDE_WINDOW_PIXELS else _NARROW, Qt.Orientation.Horizontal
            )

    def suit(self, activity: Activity) -> None:
        """Widen the right side for a lesson's large type, and bring up a photograph's controls."""
        classifier = self.docks["Classifier"]
        classifier.setWindowTitle("Picture" if activity is Activity.PHOTO else "Classifier")
        if activity is Activity.PHOTO:
            classifier.show()
            classifier.raise_()
        if activity is Activity.LESSON:
            self._usual_width = self._usual_width or self.docks["Lessons"].width()
            self._set_right_width(max(_LESSON_WIDTH_PIXELS, self._window.width() // 3))
        elif self._usual_width:
            self._set_right_width(self._usual_width)
            self._usual_width = 0

    def _set_right_width(self, width: int) -> None:
        self._window.resizeDocks([self.docks["Lessons"]], [width], Qt.Orientation.Horizontal)

    def layout(self) -> str:
        return bytes(self._window.saveState(_LAYOUT_VERSION).toBase64().data()).decode()

    def _show_titles(self) -> None:
        """A tab says what a title bar would."""
        for dock in self.docks.values():
            has_tab = any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))
            if has_tab != bool(old := dock.titleBarWidget()):
                dock.setTitleBarWidget(QWidget() if has_tab else None)  # type: ignore[arg-type]
                if old:
                    old.deleteLater()
        for bar in self._tab_bars():
            bar.setAccessibleName("Panels")
            bar.setDrawBase(False)
        if self.hides(self._window.focusWidget()):
            self._context.canvas.setFocus()

    def _tab_bars(self) -> Iterable[QTabBar]:
        return self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)

    def is_front_tab(self, part: QWidget) -> bool:
        """The tab bars know this even before the window is shown."""
        return any(bar.tabText(bar.currentIndex()) == part.windowTitle() for bar in self._tab_bars())

    def hides(self, widget: QWidget | None) -> bool:
        """Qt counts as shown a panel behind another's tab, and the tabs of hidden panels; it only moves them away."""
        while widget and widget.parentWidget() is not self._window:
            widget = widget.parentWidget()
        return widget is not None and not widget.isWindow() and widget.geometry().right() < 0

    def is_open(self, name: str) -> bool:
        return not self._parts[name].isHidden()

    def show(self, name: str) -> None:
        self._context.workspace.board_wanted.emit()
        self._parts[name].show()
        self._parts[name].raise_()

    def toggle(self, name: str) -> None:
        if self._parts[name].isHidden() or self._parts[name].visibleRegion().isEmpty():
            self.show(name)
            if self._parts[name].focusProxy():
                self._parts[name].setFocus()
        else:
            self._parts[name].hide()
            self._context.canvas.setFocus()
