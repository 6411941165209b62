"""The toolbar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QSizePolicy, QSlider, QSpinBox, QToolBar, QWidget

from lifelab.editor.runtime.pacing import MAX_STEP_EXPONENT, SPEEDS, speed_words
from lifelab.render.themes import THEMES
from lifelab.ui.actions import TOOLBAR
from lifelab.ui.shell.rule_box import RuleBox
from lifelab.ui.widgets.controls import described, label, row

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


class ToolBar(QToolBar):
    def __init__(self, window: MainWindow) -> None:
        super().__init__("Tools", window)
        self._window = window
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.setIconSize(QSize(22, 22))
        self.toggleViewAction().setVisible(False)
        self.speed = described(QSlider(Qt.Orientation.Horizontal), "Speed", "Steps a second ([ slower, ] faster)")
        self.speed.setRange(0, len(SPEEDS) - 1)
        self.speed.setPageStep(1)
        self.speed.setFixedWidth(96)
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.setValue(window.running.speed)
        self.speed.valueChanged.connect(window.running.set_speed)
        self._speed_words = label()
        self._speed_words.setFixedWidth(self.fontMetrics().horizontalAdvance(speed_words(len(SPEEDS) - 2)) + 2)
        speed = QWidget()
        speed.setLayout(row(self.speed, self._speed_words, margin=2))
        speed.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.step_size = described(
            QSpinBox(), "Step size", "Generations in one step, as a power of two (Ctrl+[ and Ctrl+])"
        )
        self.step_size.setRange(0, MAX_STEP_EXPONENT)
        self.step_size.setPrefix("step 2^")
        self.step_size.setKeyboardTracking(False)
        self.step_size.valueChanged.connect(self._set_step_size)
        self.step_size.editingFinished.connect(self._leave_step_size)
        self.rule = RuleBox(window)
        self.theme = described(QComboBox(), "Theme", "The colours of the cells")
        self.theme.addItems([theme.name for theme in THEMES])
        self.theme.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.theme.textActivated.connect(lambda name: window.viewing.set("theme", name))
        controls = {"speed": speed, "step_size": self.step_size, "rule": self.rule, "theme": self.theme}
        for name in TOOLBAR:
            if name is None:
                self.addSeparator()
            elif name in controls:
                self.addWidget(controls[name])
            else:
                self.addAction(action := window.menus.actions[name])
                tool_button = self.widgetForAction(action)
                tool_button.setAccessibleName(action.text())
                tool_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _set_step_size(self, exponent: int) -> None:
        self._window.running.set_step_exponent(exponent)
        # After a click on its arrows, Space should play rather than be typed.
        if self.step_size.underMouse():
            self._leave_step_size()

    def _leave_step_size(self) -> None:
        if self.step_size.hasFocus():
            self._window.canvas.setFocus()

    def refresh(self) -> None:
        window = self._window
        for control, value in (
            (self.speed, window.running.speed),
            (self.step_size, window.running.step_exponent),
        ):
            if control.value() != value:
                control.blockSignals(True)
                control.setValue(value)
                control.blockSignals(False)
        self._speed_words.setText(speed_words(window.running.speed))
        self.theme.setCurrentText(window.settings.theme)
        self.rule.show_rule(window.board.rule)
