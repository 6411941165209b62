"""The panel that shows the lessons, in type that a projector can carry."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QProgressBar, QToolButton, QWidget

from lifelab.editor.keys import with_platform_keys
from lifelab.lessons.checks import CHOICES
from lifelab.lessons.runner import LessonRunner
from lifelab.ui.appearance import TIGHT, USUAL, WIDE
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, button, column, described, holding, label, menu_text, row, scrolling, set_role
from lifelab.ui.widgets.rule_pictures import EXAMPLES, rule_picture

_INVITATION = "Short lessons, from the four rules to aiming gliders. Choose one above, or press Begin."


class LessonPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.runner = runner = LessonRunner(context.workspace)
        self.chooser = described(QListWidget(), "Lessons")
        self.chooser.setObjectName("course")
        self.chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.chooser.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.chooser.clicked.connect(self._choose_lesson)
        self.chooser.activated.connect(self._choose_lesson)
        self.heading = described(QToolButton(), "All lessons", "Show or hide the list of lessons")
        self.heading.setCheckable(True)
        self.heading.setChecked(True)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.toggled.connect(self.chooser.setVisible)
        self.steps, self.bar = label(role="muted"), described(QProgressBar(textVisible=False), "Steps passed")
        self.bar.setFixedHeight(6)
        self.text, self.feedback = label(wraps=True), label(wraps=True)
        most = max(map(len, CHOICES.values()))
        self.choices = [button("", "Choose this answer", partial(self._choose, index)) for index in range(most)]
        self.act = button("Begin", "", runner.answer, "primary")
        self.feedback.setMargin(USUAL)
        for each in (self.text, self.feedback, *self.choices, self.act):
            each.setProperty("isLarge", True)
            each.style().unpolish(each)
            each.style().polish(each)
        self.back = button("Back", "The step before", lambda: runner.move(-1))
        self.again = button(
            "Start again", "Set up the board for this step", lambda: runner.go(runner.index, runner.position, True)
        )
        self.next = button("Next", with_platform_keys("The next step (Ctrl+Right)"), lambda: runner.move(1))
        self._pictures, pictures = {name: label() for name in EXAMPLES}, QGridLayout()
        for index, (name, picture) in enumerate(self._pictures.items()):
            pictures.addLayout(row(picture, label(EXAMPLES[name][1], "small", wraps=True)), *divmod(index, 2))
        self.rules, self._moves = (
            holding(pictures),
            holding(row(self.back, self.again, self.next, margin=USUAL, spacing=TIGHT)),
        )
        self._page = scrolling(
            column(self.text, self.feedback, *self.choices, self.act, STRETCH, margin=WIDE, spacing=USUAL)
        )
        head = column(row(self.heading, STRETCH, self.steps), self.bar, self.chooser, margin=USUAL, spacing=TIGHT)
        layout = column(head, self._page, self.rules, self._moves, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setEnabled(False)
        self._had_begun = False
        runner.changed.connect(self._refresh)
        context.appearance.changed.connect(self._draw_pictures)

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

    def _choose_lesson(self, index: QModelIndex) -> None:
        self.heading.setChecked(False)
        self.runner.choose_lesson(index.row())

    def _choose(self, index: int) -> None:
        self.runner.answer(self.choices[index].text())

    def _draw_pictures(self) -> None:
        self.heading.setIcon(self._context.appearance.icon("format-list-checks"))
        for name, picture in self._pictures.items():
            picture.setPixmap(rule_picture(name, self._context.appearance.colours, self.devicePixelRatioF()))

    def _show_progress(self) -> None:
        runner, icon = self.runner, self._context.appearance.icon
        passed = [
            sum(runner.progress.has_passed(each, step) for step in range(len(each.steps))) for each in runner.course
        ]
        self.chooser.clear()
        for number, (lesson, count) in enumerate(zip(runner.course, passed, strict=True), 1):
            is_done = count == len(lesson.steps)
            mark = (
                icon("check-circle", "right")
                if is_done
                else icon(
                    f"circle-slice-{8 * count // len(lesson.steps) or 1}" if count else "circle-outline", "accent"
                )
            )
            QListWidgetItem(mark, f"{number}. {lesson.title} · {count} of {len(lesson.steps)}", self.chooser)
        self.chooser.setCurrentRow(runner.index)
        self.chooser.setFixedHeight(self.chooser.sizeHintForRow(0) * min(self.chooser.count(), 8) + TIGHT)
        self.heading.setText(
            menu_text(f"{runner.index + 1}. {runner.lesson.title[:24]}") if runner.has_begun else "The course"
        )
        self.bar.setRange(0, len(runner.lesson.steps))
        self.bar.setValue(passed[runner.index])

    def _refresh(self) -> None:
        runner, step, has_begun = self.runner, self.runner.step, self.runner.has_begun
        self.setEnabled(True)
        self._show_progress()
        if has_begun != self._had_begun:
            self._had_begun = has_begun
            self.heading.setChecked(not has_begun)
        is_done = runner.progress.has_passed(runner.lesson, runner.position)
        self.steps.setText(
            f"Step {runner.position + 1} of {len(runner.lesson.steps)}{' ✓' * is_done}" if has_begun else ""
        )
        is_returning = bool(runner.progress.passed)
        resume = f"Welcome back. You had got to step {runner.position + 1} of “{runner.lesson.title}”."
        self.text.setText(step.text if has_begun else resume if is_returning else _INVITATION)
        choices = CHOICES.get(step.task, ()) if has_begun else ()
        for index, each in enumerate(self.choices):
            each.setText(choices[index] if index < len(choices) else "")
            each.setVisible(index < len(choices))
        self.act.setText("Check" if has_begun else "Continue" if is_returning else "Begin")
        self.act.setToolTip(with_platform_keys("Check the board (Ctrl+Enter)") if has_begun else "Set up the board")
        self.act.setVisible(not has_begun or not (choices or step.task == "read"))
        self.back.setEnabled(bool(runner.position or runner.index))
        self._moves.setVisible(has_begun)
        self.bar.setVisible(has_begun)
        self.rules.setVisible(
            has_begun and (step.task in ("cell", "predict") or (step.neighbours and runner.position > 0))
        )
        self.feedback.setText(runner.feedback.words)
        self.feedback.setVisible(has_begun and bool(runner.feedback.words))
        set_role(self.feedback, "right" if runner.feedback.is_right else "wrong" if runner.is_judged else "advice")
        set_role(self.next, "primary" if is_done or step.task == "read" else "")
        set_role(self.act, "" if is_done and has_begun else "primary")
        self._page.verticalScrollBar().setValue(0)
        if runner.is_judged:
            QTimer.singleShot(0, self, lambda: self._page.ensureWidgetVisible(self.feedback))
