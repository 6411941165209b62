"""The panel that shows the lessons."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QWidget

from lifelab.editor.keys import with_platform_keys
from lifelab.lessons.checks import CHOICES
from lifelab.lessons.runner import LessonRunner
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, button, choice_box, column, label, row, set_role


class LessonPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.runner = runner = LessonRunner(context.workspace)
        self.chooser = choice_box("Lesson", ())
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.activated.connect(runner.choose_lesson)
        self.heading, self.text, self.feedback = label(role="muted"), label(wraps=True), label(wraps=True)
        most = max(map(len, CHOICES.values()))
        self.choices = [button("", "Choose this answer", partial(self._choose, index)) for index in range(most)]
        self.act = button("Begin", "", runner.answer)
        self.back = button("Back", "The step before", lambda: runner.move(-1))
        self.again = button(
            "Start again", "Set up the board for this step", lambda: runner.go(runner.index, runner.position, True)
        )
        self.next = button("Next", with_platform_keys("The next step (Ctrl+Right)"), lambda: runner.move(1))
        page, scroller = QWidget(), QScrollArea()
        page.setLayout(
            column(self.heading, self.text, *self.choices, self.act, self.feedback, STRETCH, margin=10, spacing=8)
        )
        scroller.setWidget(page)
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        steps = row(self.back, self.again, self.next, margin=8, spacing=4)
        self.setLayout(column(column(self.chooser, margin=8), scroller, steps, spacing=0))
        self.setEnabled(False)
        runner.changed.connect(self._refresh)

    def paintEvent(self, _event: QPaintEvent) -> None:
        # A dock behind another's tab counts as shown, but is not painted.
        self.runner.load()

    @property
    def is_under_way(self) -> bool:
        return self.runner.has_begun and not self.visibleRegion().isEmpty()

    def begin(self) -> None:
        """Show the panel and set up the board; in a lesson that is under way, give the keyboard to its buttons."""
        first = next(each for each in (*self.choices, self.act, self.next) if not each.isHidden())
        self.runner.begin(first.setFocus if self.is_under_way else lambda: None)

    def _choose(self, index: int) -> None:
        self.runner.answer(self.choices[index].text())

    def _refresh(self) -> None:
        runner, step, has_begun = self.runner, self.runner.step, self.runner.has_begun
        self.setEnabled(True)
        self.chooser.clear()
        for number, lesson in enumerate(runner.course, 1):
            self.chooser.addItem(f"{number}. {lesson.title}{' ✓' * (runner.progress.first_open_step(lesson) is None)}")
        self.chooser.setCurrentIndex(runner.index)
        is_done = runner.progress.has_passed(runner.lesson, runner.position)
        self.heading.setText(f"Step {runner.position + 1} of {len(runner.lesson.steps)}{' ✓' * is_done}")
        self.text.setText(step.text)
        choices = CHOICES.get(step.task, ()) if has_begun else ()
        for index, each in enumerate(self.choices):
            each.setText(choices[index] if index < len(choices) else "")
            each.setVisible(index < len(choices))
        self.act.setText("Check" if has_begun else "Begin")
        self.act.setToolTip(
            with_platform_keys("Check the board (Ctrl+Enter)") if has_begun else "Set up the board for this step"
        )
        self.act.setVisible(not has_begun or not (choices or step.task == "read"))
        self.back.setEnabled(bool(runner.position or runner.index))
        self.feedback.setText(runner.feedback.words)
        set_role(self.feedback, "right" if runner.feedback.is_right else "")
        set_role(self.next, "suggested" if has_begun and (is_done or step.task == "read") else "")
