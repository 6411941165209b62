"""The controls that float over the board in full screen, and fade when the mouse rests."""

from PySide6.QtCore import QEvent, QObject, QPropertyAnimation, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGraphicsOpacityEffect, QSizePolicy, QWidget

from lifelab.ui.appearance import USUAL, WIDE
from lifelab.ui.context import Context
from lifelab.ui.controls import ElidedLabel, button, row
from lifelab.ui.shell.toolbar import Counters, SpeedControl, play_button

_REST_MILLISECONDS = 2500
_FADE_MILLISECONDS = 500
_TITLE_PIXELS = 150


class FullScreenControls(QFrame):
    def __init__(self, context: Context, host: QWidget) -> None:
        super().__init__(host)
        self._host = host
        menus = context.menus
        self.setProperty("role", "notice")
        buttons = [menus.button(name) for name in ("reset", "back", "step", "fit", "full_screen")]
        for each in buttons:
            each.setIconSize(QSize(22, 22))
        self._canvas = context.canvas
        self.speed = SpeedControl(context.workspace)
        counters = Counters(context.workspace)
        self._workspace = context.workspace
        self.title = ElidedLabel("strong", Qt.AlignmentFlag.AlignRight)
        # Next must stay under the pointer, whatever the title.
        self.title.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.title.setFixedWidth(_TITLE_PIXELS)
        self.next_tab = button("Next", "Go to the next tab", menus.actions["next_tab"].trigger)
        tabs = row(self.title, self.next_tab)
        self.setLayout(row(play_button(menus), *buttons[:3], counters, self.speed, tabs, *buttons[3:], margin=USUAL))
        context.workspace.tab_switched.connect(self.wake)
        self.opacity = QGraphicsOpacityEffect(self)
        self.setGraphicsEffect(self.opacity)
        self._fade = QPropertyAnimation(self.opacity, b"opacity", self)
        self._fade.setDuration(_FADE_MILLISECONDS)
        self._fade.setEndValue(0.0)
        self._fade.finished.connect(self.hide)
        self.rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self.rest.timeout.connect(self._fade_unless_used)
        context.canvas.viewport().installEventFilter(self)
        context.canvas.installEventFilter(self)
        for name in ("faster", "slower"):
            menus.actions[name].triggered.connect(self.wake)
        self.hide()

    def _fade_unless_used(self) -> None:
        if self.underMouse() or self.isAncestorOf(self.window().focusWidget() or self._canvas):
            self.rest.start()
        else:
            self._fade.start()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        is_tab_key = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
        if is_tab_key or event.type() in (QEvent.Type.MouseMove, QEvent.Type.Resize, QEvent.Type.TouchBegin):
            self.wake()
        return False

    def _show_tab(self) -> None:
        """The bar of tabs is hidden, so this says which of several is in front."""
        self.title.setText(self._workspace.tab.title)
        for part in (self.title, self.next_tab):
            part.setVisible(len(self._workspace.tabs) > 1)

    def wake(self) -> None:
        """Show the controls for a while, if the window fills the screen."""
        self.setVisible(self.window().isFullScreen())
        if self.isVisible():
            self._show_tab()
            self._fade.stop()
            self.opacity.setOpacity(1)
            self.adjustSize()
            self.move((self._host.width() - self.width()) // 2, self._host.height() - self.height() - WIDE)
            self.raise_()
            self.rest.start()
