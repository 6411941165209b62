"""The toolbar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QSizePolicy, QSlider, QSpinBox, QToolBar, QWidget

from lifelab.editor.keys import with_platform_keys
from lifelab.editor.runtime.pacing import MAX_STEP_EXPONENT, SPEEDS, speed_words
from lifelab.editor.tools import TOOLS
from lifelab.render.themes import THEMES
from lifelab.ui.context import Context
from lifelab.ui.controls import described, label, row
from lifelab.ui.shell.rule_box import RuleBox

# Action ids, the names of the toolbar's own controls, and None for a gap.
_LAYOUT = (
    "play", "step", "back", "reset", None, "speed", "step_size", None, *(f"tool.{name}" for name in TOOLS), None,
    "rule", "wrap", None, "random", "clear", None, "fit", "labels", "theme",
)  # fmt: skip


class ToolBar(QToolBar):
    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__("Tools", window)
        self._context, workspace = context, context.workspace
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.setIconSize(QSize(22, 22))
        self.toggleViewAction().setVisible(False)
        self.speed = described(QSlider(Qt.Orientation.Horizontal), "Speed", "Steps a second ([ slower, ] faster)")
        self.speed.setRange(0, len(SPEEDS) - 1)
        self.speed.setPageStep(1)
        self.speed.setFixedWidth(96)
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.setValue(workspace.speed)
        self.speed.valueChanged.connect(workspace.run.set_speed)
        self._speed_words = label()
        self._speed_words.setFixedWidth(self.fontMetrics().horizontalAdvance(speed_words(len(SPEEDS) - 2)) + 2)
        speed = QWidget()
        speed.setLayout(row(self.speed, self._speed_words, margin=2))
        speed.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.step_size = described(
            QSpinBox(),
            "Step size",
            with_platform_keys("Generations in one step, as a power of two (Ctrl+[ and Ctrl+])"),
        )
        self.step_size.setRange(0, MAX_STEP_EXPONENT)
        self.step_size.setPrefix("step 2^")
        self.step_size.setKeyboardTracking(False)
        self.step_size.valueChanged.connect(self._set_step_size)
        self.step_size.editingFinished.connect(self._leave_step_size)
        self.rule = RuleBox(context, window)
        self.theme = described(QComboBox(), "Theme", "The colours of the cells")
        self.theme.addItems([theme.name for theme in THEMES])
        self.theme.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.theme.textActivated.connect(lambda name: workspace.view.set("theme", name))
        controls = {"speed": speed, "step_size": self.step_size, "rule": self.rule, "theme": self.theme}
        for name in _LAYOUT:
            if name is None:
                self.addSeparator()
            elif name in controls:
                self.addWidget(controls[name])
            else:
                self.addWidget(button := context.menus.button(name))
                button.setIconSize(self.iconSize())
        workspace.changed.connect(self.refresh)

    def _set_step_size(self, exponent: int) -> None:
        self._context.workspace.run.set_step(exponent)
        # After a click on its arrows, Space should play rather than be typed.
        if self.step_size.underMouse():
            self._leave_step_size()

    def _leave_step_size(self) -> None:
        if self.step_size.hasFocus():
            self._context.canvas.setFocus()

    def refresh(self) -> None:
        workspace = self._context.workspace
        for control, value in ((self.speed, workspace.speed), (self.step_size, workspace.step_exponent)):
            if control.value() != value:
                control.blockSignals(True)
                control.setValue(value)
                control.blockSignals(False)
        self._speed_words.setText(speed_words(workspace.speed))
        self.theme.setCurrentText(workspace.settings.theme)
        self.rule.show_rule(workspace.tab.rule)
