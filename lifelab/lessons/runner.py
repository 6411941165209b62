"""Takes a pupil through the course, in a workspace. The lesson panel only shows it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lifelab.core import Pattern, PatternError, Progress, Rect
from lifelab.editor.history.events import Replay
from lifelab.editor.keys import with_platform_keys
from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.pacing import SPEEDS
from lifelab.editor.runtime.playback import Playback
from lifelab.editor.tab import Guide, Tab
from lifelab.editor.workspace import Workspace
from lifelab.lessons.checks import CHOICES, Choice, Feedback, PupilAnswer, check, progress_words
from lifelab.lessons.course import Lesson, LessonStep, read_course
from lifelab.lessons.lesson_progress import LessonProgress

# A lesson's board is fitted this many times closer than others, for a projector.
_CLOSENESS = 2
# Tasks that leave the pupil free to build, and the cells of room that each gives round its board.
_ROOM_TO_WORK = {"collect": 14, "grow": 13, "collide": 16}
_TASKS_WITH_LIBRARY = ("grow", "collide")
_FASTEST_START = SPEEDS.index(30)
_FINISHED = "You have finished the course. Well done!"
_LAST_STEP = "That was the last step. The lessons without a tick in the list have steps left to do."


class _Place(NamedTuple):
    """The lesson and the step to which a board belongs, and the cells that are marked on it."""

    lesson: int
    step: int
    guide: Guide


class LessonRunner:
    """The lessons have a tab of their own, which each step sets up as one edit. Undo takes the step back with it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._worker = workspace.new_worker()
        self._checker = workspace.new_worker()
        self.changed = Event[()]()
        self.course: list[Lesson] = []
        self.progress = LessonProgress()
        # The lesson, and the step within it, counted from 0.
        self.index = self.position = 0
        self.feedback = Feedback(False, "")
        # Whether the feedback is a verdict on an answer, and not mere advice.
        self.is_judged = False
        # The tab whose board was last judged.
        self._feedback_tab: Tab | None = None
        self.has_begun = self._has_asked = False
        self._tab: Tab | None = None
        # The step, and the pupil's work, of each board that the tab has had, by the board's name.
        self._places: dict[str, _Place] = {}
        self._work: dict[str, Replay] = {}
        workspace.frame_changed.connect(self._follow_undo)
        workspace.tab_switched.connect(self._follow_tab)

    @property
    def lesson(self) -> Lesson:
        return self.course[self.index]

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.position]

    @property
    def is_elsewhere(self) -> bool:
        """Whether the step needs its own board, and another tab is in view."""
        return self.has_begun and self._workspace.tab is not self._tab and self.step.task not in _ROOM_TO_WORK

    @property
    def has_feedback(self) -> bool:
        """A verdict on an answer holds only for the tab on which that was given."""
        if not (self.has_begun and self.feedback.words) or self.is_elsewhere:
            return False
        return not self.is_judged or self._workspace.tab is self._feedback_tab

    def _follow_tab(self) -> None:
        if self.has_begun:
            self.changed.emit()

    @property
    def _is_finished(self) -> bool:
        return all(self.progress.first_open_step(each) is None for each in self.course)

    def load(self) -> None:
        """Read the course and the pupil's progress, once."""
        if not self._has_asked:
            self._has_asked = True
            self._worker.submit(lambda _: (*read_course(), LessonProgress.load()), self._take_course, must_finish=True)

    def _take_course(self, loaded: tuple[list[Lesson], list[PatternError], LessonProgress]) -> None:
        self.course, errors, self.progress = loaded
        for error in errors:
            self._workspace.report(error)
        steps = enumerate(map(self.progress.first_open_step, self.course))
        self._enter(*next(((index, step) for index, step in steps if step is not None), (0, 0)))

    def begin(self, if_under_way: Callable[[], object] = lambda: None) -> None:
        """Bring up the lesson's tab, or set it up."""
        self._workspace.panel_wanted.emit("Lessons")
        self.load()

        def show() -> None:
            if self._show_tab():
                if_under_way()
            else:
                self.go(self.index, self.position)

        self._worker.then(show)

    def open_lesson(self, name: str) -> None:
        """Bring up the lesson of that name, at its first step that is not passed."""
        self._workspace.panel_wanted.emit("Lessons")
        self.load()

        def show() -> None:
            names = [lesson.name for lesson in self.course]
            if name in names:
                self.choose_lesson(names.index(name))

        self._worker.then(show)

    def forget_progress(self) -> None:
        def erase() -> None:
            self._has_asked = self.has_begun = False
            self._worker.submit(lambda _: LessonProgress.erase(), must_finish=True)
            self.begin()

        self._workspace.notices.ask("All lessons will count as not yet done.", {"Start the course afresh": erase})

    def _show_tab(self) -> bool:
        if not self.has_begun or self._tab not in self._workspace.tabs:
            return False
        self._workspace.switch_to(self._tab)
        return True

    def _follow_undo(self) -> None:
        tab = self._workspace.tab
        if tab is self._tab and tab.frame and tab.is_current and self.has_begun and self._worker.is_idle:
            place = self._places.get(tab.frame.description.name)
            if place and (place.lesson != self.index or place.step != self.position):
                tab.guide = place.guide
                self._enter(place.lesson, place.step)
                tab.show(shows_neighbours=self.step.neighbours)
            elif (
                tab.frame.generation > tab.frame.first_generation
                and self.step.task == "cell"
                and not self.progress.has_passed(self.lesson, self.position)
            ):
                # The question is about this very generation, in which the marked cell must stay as it is.
                tab.send(partial(Playback.go_to, generation=tab.frame.first_generation))
                self._say("Answer first. Then N shows whether you were right.")

    def move(self, direction: int) -> None:
        """Go to the next step, or with -1 to the one before."""
        if direction > 0 and self.step.task == "read":
            self._note(self.lesson, self.position, Feedback(True, ""))
        if 0 <= self.position + direction < len(self.lesson.steps):
            self.go(self.index, self.position + direction)
        elif 0 <= (index := self.index + direction) < len(self.course):
            self.go(index, 0 if direction > 0 else len(self.course[index].steps) - 1)
        else:
            self._say(_FINISHED if self._is_finished else _LAST_STEP, self._is_finished)

    def choose_lesson(self, index: int) -> None:
        self.go(index, self.progress.first_open_step(self.course[index]) or 0)

    def go(self, index: int, position: int, afresh: bool = False) -> None:
        """Set up a step's board, with the work that the pupil did on it unless it is to start `afresh`."""
        self.has_begun = True
        self._enter(index, position)
        step = self.step
        name = f"Lesson {index + 1}, step {position + 1}"

        def build() -> tuple[Pattern, Guide, Rect]:
            pattern = replace(step.pattern(), name=name)
            dots = tuple((x, y) for x, y in pattern.cells.tolist()) if step.task == "predict" else ()
            area = (pattern.bounds or Rect(0, 0, 1, 1)).grown(_ROOM_TO_WORK.get(step.task, 4))
            rings = (step.marked_cell(),) if step.task == "cell" else ()
            guide = Guide(name, dots, rings, needs_library=step.task in _TASKS_WITH_LIBRARY)
            return pattern, guide, pattern.rule.grid.limits(area)

        self._worker.replace(lambda _: build(), lambda built: self._set_up(*built, afresh or step.task in CHOICES))

    def _set_up(self, pattern: Pattern, guide: Guide, area: Rect, afresh: bool) -> None:
        workspace = self._workspace
        work = self._work
        options = self._workspace.engine_options

        def exchange(playback: Playback) -> None:
            playback.play(False)
            document = playback.document
            if document.is_modified:
                work[document.description.name] = document.last_edit()
            document.edit("Set up the lesson", lambda _: pattern, restarts=True)
            document.mark_saved(document.version)
            if (made := work.pop(pattern.name, None)) and not afresh:
                document.edit("Bring back my work", lambda _: made.run(options, Progress()), restarts=True)

        if self._show_tab():
            workspace.tab.send(exchange)
        else:
            self._places = {}
            self._work = {}
            self._tab = workspace.open(pattern)
        tab = workspace.tab
        self._places[pattern.name] = _Place(self.index, self.position, guide)
        workspace.run.set_speed(min(workspace.speed, _FASTEST_START))
        workspace.run.set_step(0)
        workspace.use_tool("draw")
        tab.select(None)
        tab.guide = guide
        tab.path = None
        tab.look(tab.camera.fitted(area, _CLOSENESS * workspace.pixel_ratio))
        tab.area_to_fit = area
        tab.closeness = _CLOSENESS
        tab.show(shows_neighbours=self.step.neighbours)
        workspace.board_wanted.emit()
        self.changed.emit()

    def _enter(self, index: int, position: int) -> None:
        self.index = index
        self.position = position
        found = self.progress.found_in(self.lesson, position)
        self._say(progress_words(self.step, found) if self.step.task == "collect" else "")

    def _say(self, words: str, is_right: bool = False, is_judged: bool = False) -> None:
        self.is_judged = is_judged
        self.feedback = Feedback(is_right, with_platform_keys(words))
        self.changed.emit()

    def answer(self, choice: Choice | None = None) -> None:
        """Check a choice, or the board. A task that leaves the pupil free is checked on whichever board is in view."""
        workspace = self._workspace
        lesson = self.lesson
        position = self.position
        step = self.step
        if not (self.has_begun and step.task in _ROOM_TO_WORK) and not self._is_set_up():
            had_begun = self.has_begun
            self.go(self.index, position)
            if had_begun:
                self._say("The board has been put back for this step. Look at it again, and then answer.")
            return
        tab = workspace.tab
        options = workspace.engine_options
        found = self.progress.found_in(lesson, position)

        is_playing = tab.is_playing

        def judge(board_and_last_edit: tuple[Pattern, Replay]) -> None:
            board, last_edit = board_and_last_edit

            def work(progress: Progress) -> Feedback:
                answer = PupilAnswer(board, last_edit.run(options, progress), choice, found, is_playing)
                return check(step, answer, progress)

            workspace.notices.watch("Checking…", self._checker.submit(work, show))

        def show(feedback: Feedback) -> None:
            self._note(lesson, position, feedback)
            if step is not self.step:
                return
            self._feedback_tab = tab
            self._say(
                feedback.words + (f"\n\n{_FINISHED}" if feedback.is_right and self._is_finished else ""),
                feedback.is_right,
                True,
            )
            if step.task == "predict":
                tab.guide = tab.guide._replace(rings=feedback.wrong_cells, is_numbered=True)
            tab.show(shows_neighbours=tab.view.shows_neighbours or (feedback.is_right and step.task == "cell"))

        tab.ask(lambda document: (document.pattern, document.last_edit()), judge)

    def _is_set_up(self) -> bool:
        """Whether the step's board is in view. A question about one cell needs it unchanged."""
        frame = self._workspace.tab.frame if self._show_tab() else None
        if not frame or frame.description.name != self._workspace.tab.guide.board_name:
            return False
        return self.step.task != "cell" or not (frame.generation or frame.is_modified)

    def _note(self, lesson: Lesson, position: int, feedback: Feedback) -> None:
        progress = self.progress.noting(lesson, position, feedback.is_right, feedback.found)
        if progress != self.progress:
            self.progress = progress
            self._worker.submit(lambda _: progress.save(), must_finish=True)
