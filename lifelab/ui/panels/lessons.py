"""The panel that takes a pupil through the lessons."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QWidget

from lifelab.core import Pattern, PatternError, Progress, Rect
from lifelab.editor.history.document import Document
from lifelab.editor.history.events import Replay
from lifelab.editor.runtime.pacing import SPEEDS
from lifelab.editor.runtime.session import Session
from lifelab.editor.tab import Guide, Tab
from lifelab.lessons.checks import CHOICES, Answer, Feedback, check, progress_words
from lifelab.lessons.course import Lesson, Step, read_course
from lifelab.lessons.lesson_progress import LessonProgress
from lifelab.ui.widgets.controls import STRETCH, button, choice_box, column, label, row, set_role

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

_CLOSENESS = 2
_ROOM_TO_WORK = {"collect": 14, "grow": 13, "collide": 16}
_FASTEST_START = SPEEDS.index(30)
_FINISHED = "You have finished the course. Well done!"
_LAST_STEP = "That was the last step. The lessons without a tick, in the list above, have steps left to do."


class LessonPanel(QWidget):
    """The lessons have a tab of their own, which each step sets up as one edit. Undo takes the panel back with it."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._worker, self._checker = window, window.new_worker(), window.new_worker()
        self.course: list[Lesson] = []
        self.card, self.position = LessonProgress(), 0
        self._board: Tab | None = None
        self._has_begun = self._has_asked = False
        # By the names of the boards that the tab has had: their steps, and what the pupil had made of them.
        self._places: dict[str, tuple[int, int, Guide]] = {}
        self._work: dict[str, Replay] = {}
        self.chooser = choice_box("Lesson", ())
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.activated.connect(lambda: self._go(self.card.first_open_step(self.lesson) or 0))
        self.heading, self.text, self.feedback = label(role="muted"), label(wraps=True), label(wraps=True)
        self.choices = [
            button("", "Choose this answer", partial(self._choose, index))
            for index in range(max(map(len, CHOICES.values())))
        ]
        self.act = button("Begin", "", partial(self._check, ""))
        self.back = button("Back", "The step before", lambda: self._move(-1))
        self.again = button("Start again", "Set up the board for this step", lambda: self._go(self.position, True))
        self.next = button("Next", "The next step (Ctrl+Right)", lambda: self._move(1))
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
        window.framed.connect(self._follow_board)

    @property
    def lesson(self) -> Lesson:
        return self.course[self.chooser.currentIndex()]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.position]

    def paintEvent(self, _event: QPaintEvent) -> None:
        # A dock behind another's tab counts as shown, but is not painted.
        self.load()

    def load(self) -> None:
        if not self._has_asked:
            self._has_asked = True
            self._worker.submit(lambda _: (*read_course(), LessonProgress.load()), self._take_course, must_finish=True)

    def _take_course(self, loaded: tuple[list[Lesson], list[PatternError], LessonProgress]) -> None:
        self.course, faults, self.card = loaded
        for fault in faults:
            self._window.report(fault)
        self.chooser.clear()
        self.chooser.addItems([lesson.title for lesson in self.course])
        open_steps = [self.card.first_open_step(lesson) for lesson in self.course]
        self.chooser.setCurrentIndex(next((index for index, step in enumerate(open_steps) if step is not None), 0))
        self.position = open_steps[self.chooser.currentIndex()] or 0
        self.setEnabled(True)
        self._show_step()

    @property
    def is_under_way(self) -> bool:
        return self._has_begun and not self.visibleRegion().isEmpty()

    def begin(self) -> None:
        """Show the panel and set up the board; in a lesson that is under way, give the keyboard to its buttons."""
        was_under_way = self.is_under_way

        def go_on(_: None) -> None:
            if not self._show_board():
                self._go(self.position)
            elif was_under_way:
                next(each for each in (*self.choices, self.act, self.next) if not each.isHidden()).setFocus()

        self._window.docks.show("Lessons")
        self.load()
        self._worker.submit(lambda _: None, go_on)

    def forget_progress(self) -> None:
        def erase() -> None:
            self._has_asked = self._has_begun = False
            self._worker.submit(lambda _: LessonProgress.erase(), lambda _: None, must_finish=True)
            self.begin()

        self._window.notices.ask("All lessons will count as not yet done.", {"Start the course afresh": erase})

    def _show_board(self) -> bool:
        tabs = self._window.tabs
        if not self._has_begun or self._board not in tabs.boards:
            return False
        tabs.setCurrentIndex(tabs.boards.index(self._board))
        return True

    @property
    def _is_finished(self) -> bool:
        return all(self.card.first_open_step(each) is None for each in self.course)

    def _follow_board(self) -> None:
        board = self._window.board
        if board is self._board and board.frame and board.is_current and self._has_begun and self._worker.is_idle:
            place = self._places.get(board.frame.description.name)
            if place and place[:2] != (self.chooser.currentIndex(), self.position):
                index, self.position, board.guide = place
                self.chooser.setCurrentIndex(index)
                self._show_step()
                board.show(shows_neighbours=self.step.neighbours)

    def _move(self, direction: int) -> None:
        if direction > 0 and self.step.task == "read":
            self._note(self.lesson, self.position, Feedback(True, ""))
        position = self.position + direction
        if not 0 <= position < len(self.lesson.steps):
            if not 0 <= (index := self.chooser.currentIndex() + direction) < len(self.course):
                self._say(_FINISHED if self._is_finished else _LAST_STEP, "right" if self._is_finished else "")
                return
            self.chooser.setCurrentIndex(index)
            position = 0 if direction > 0 else len(self.lesson.steps) - 1
        self._go(position)

    def _go(self, position: int, afresh: bool = False) -> None:
        self.position, self._has_begun = position, True
        self._show_step()
        step, name = self.step, f"Lesson {self.chooser.currentIndex() + 1}, step {position + 1}"

        def build() -> tuple[Pattern, Guide, Rect]:
            pattern = replace(step.pattern(), name=name)
            dots = tuple((x, y) for x, y in pattern.cells.tolist()) if step.task == "predict" else ()
            area = (pattern.bounds or Rect(0, 0, 1, 1)).grown(_ROOM_TO_WORK.get(step.task, 4))
            rings = (step.marked_cell(),) if step.task == "cell" else ()
            return pattern, Guide(name, dots, rings), pattern.rule.grid.limits(area)

        self._worker.replace(lambda _: build(), lambda built: self._set_up(*built, afresh or step.task in CHOICES))

    def _set_up(self, pattern: Pattern, guide: Guide, area: Rect, afresh: bool) -> None:
        window, work, options = self._window, self._work, self._window.engine_options

        def exchange(session: Session) -> None:
            session.play(False)
            document = session.document
            if document.is_modified:
                work[document.description.name] = document.last_edit()
            document.edit("Set up the lesson", lambda _: pattern, restarts=True)
            document.mark_saved(document.version)
            if (made := work.pop(pattern.name, None)) and not afresh:
                document.edit("Bring back my work", lambda _: made.run(options, Progress()), restarts=True)

        if self._show_board():
            window.board.simulation.send(exchange)
        else:
            self._places, self._work = {}, {}
            self._board = window.tabs.open(Document(pattern, options=options))
        board = window.board
        self._places[pattern.name] = self.chooser.currentIndex(), self.position, guide
        window.running.set_speed(min(window.running.speed, _FASTEST_START))
        window.running.set_step_exponent(0)
        window.use_tool("draw")
        board.select(None)
        board.guide, board.path = guide, None
        board.look(board.camera.fitted(area, _CLOSENESS * window.devicePixelRatioF()))
        board.area_to_fit, board.closeness = area, _CLOSENESS
        board.show(shows_neighbours=self.step.neighbours)
        window.show_board()

    def _show_step(self) -> None:
        lesson, step = self.lesson, self.step
        self.text.setText(step.text)
        choices = CHOICES.get(step.task, ()) if self._has_begun else ()
        for index, each in enumerate(self.choices):
            each.setText(choices[index] if index < len(choices) else "")
            each.setVisible(index < len(choices))
        self.act.setText("Check" if self._has_begun else "Begin")
        self.act.setToolTip("Check the board (Ctrl+Enter)" if self._has_begun else "Set up the board for this step")
        self.act.setVisible(not self._has_begun or not (choices or step.task == "read"))
        self.back.setEnabled(bool(self.position or self.chooser.currentIndex()))
        self._say(
            progress_words(step, self.card.found_in(lesson, self.position)) if step.task == "collect" else "", "muted"
        )

    def _say(self, words: str, role: str) -> None:
        self.feedback.setText(words)
        set_role(self.feedback, role)
        for index, lesson in enumerate(self.course):
            tick = " ✓" if self.card.first_open_step(lesson) is None else ""
            self.chooser.setItemText(index, f"{index + 1}. {lesson.title}{tick}")
        is_done = self.card.has_passed(self.lesson, self.position)
        self.heading.setText(f"Step {self.position + 1} of {len(self.lesson.steps)}{' ✓' if is_done else ''}")
        set_role(self.next, "suggested" if self._has_begun and (is_done or self.step.task == "read") else "")

    def _choose(self, index: int) -> None:
        self._check(self.choices[index].text())

    def _check(self, choice: str) -> None:
        """A task that leaves the pupil free is checked on whichever board is in view."""
        window, lesson, position, step = self._window, self.lesson, self.position, self.step
        if not (self._has_begun and step.task in _ROOM_TO_WORK) and not self._is_set_up():
            had_begun = self._has_begun
            self._go(position)
            if had_begun:
                self._say("The board has been put back for this step. Look at it again, and then answer.", "")
            return
        board, options, found = window.board, window.engine_options, self.card.found_in(lesson, position)

        def judge(state: tuple[Pattern, Replay]) -> None:
            def work(progress: Progress) -> Feedback:
                return check(step, Answer(state[0], state[1].run(options, progress), choice, found), progress)

            window.notices.watch("Checking…", self._checker.submit(work, show))

        def show(verdict: Feedback) -> None:
            self._note(lesson, position, verdict)
            if step is not self.step:
                return
            words = verdict.words + (f"\n\n{_FINISHED}" if verdict.is_right and self._is_finished else "")
            self._say(words, "right" if verdict.is_right else "")
            if step.task == "predict":
                board.guide = board.guide._replace(rings=verdict.wrong_cells, is_numbered=True)
            board.show(shows_neighbours=board.view.shows_neighbours or (verdict.is_right and step.task == "cell"))

        board.simulation.ask(lambda document: (document.pattern, document.last_edit()), judge)

    def _is_set_up(self) -> bool:
        """A question about one cell needs the very board that it was asked of."""
        frame = self._window.board.frame if self._show_board() else None
        if not frame or frame.description.name != self._window.board.guide.board_name:
            return False
        return self.step.task != "cell" or not (frame.generation or frame.is_modified)

    def _note(self, lesson: Lesson, position: int, verdict: Feedback) -> None:
        card = self.card.noting(lesson, position, verdict.is_right, verdict.found)
        if card != self.card:
            self.card = card
            self._worker.submit(lambda _: card.save(), lambda _: None, must_finish=True)
