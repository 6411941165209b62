"""Where does it break? Checking the board as a circuit, and showing the answer."""

from functools import partial
from typing import NamedTuple

from lifelab.catalogue.checking import check_with_own_parts
from lifelab.circuits.faults.report import CheckReport
from lifelab.core import Progress, Rect
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.history.events import Replay
from lifelab.editor.notices import Notice
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab

GO_TO_JUST_BEFORE = "Go to just before"


class _Subject(NamedTuple):
    """A tab's board between two edits. Running it, or going back in time, does not change this."""

    tab: Tab
    version: object


class CheckCommands:
    """One answer is shown at a time, in a notice. The place is marked for as long as that is up."""

    def __init__(self, editor: EditorState, view: ViewCommands) -> None:
        self._editor = editor
        self._view = view
        self._worker = editor.new_worker()
        self._subject: _Subject | None = None
        self._notice: Notice | None = None
        self._place: Rect | None = None
        editor.frame_changed.connect(self._drop_if_edited)
        editor.tab_switched.connect(self._mark_place)
        editor.tab_closed.connect(self._drop_if_closed)
        editor.notices.removed.connect(self._forget_notice)

    def start(self) -> None:
        """Check the board from its last edit, so that a break is found even after the user has watched it happen."""
        tab = self._editor.tab
        tab.ask(lambda document: (document.version, document.last_edit()), lambda asked: self._begin(tab, *asked))

    def _begin(self, tab: Tab, version: object, replay: Replay) -> None:
        self._drop()
        self._subject = _Subject(tab, version)
        options = self._editor.engine_options

        def work(progress: Progress) -> CheckReport:
            return check_with_own_parts(replay.run(options, progress), progress)

        self._editor.notices.watch("Following the signals…", self._worker.submit(work, partial(self._take, tab)))

    def _take(self, tab: Tab, report: CheckReport) -> None:
        self._show(tab, report)
        if report.bounds and tab is self._editor.tab:
            self._view.bring_into_view(report.bounds)

    def _show(self, tab: Tab, report: CheckReport) -> None:
        choices = {GO_TO_JUST_BEFORE: partial(self._go_to_just_before, tab, report)} if report.bounds else {}
        self._notice = self._editor.notices.show(Notice(f"{report}.", choices, is_fleeting=True, owner=tab))
        self._place = report.bounds
        self._mark_place()

    def _go_to_just_before(self, tab: Tab, report: CheckReport) -> None:
        """The answer stays up, so that the user can step through the break and come back to it."""
        generation = report.just_before
        assert generation is not None
        tab.send(lambda playback: playback.go_to(generation))
        self._take(tab, report)
        self._editor.board_wanted.emit()

    def _mark_place(self) -> None:
        is_current = self._subject and self._subject.tab is self._editor.tab
        self._editor.overlay.fault = self._place if is_current else None
        self._editor.overlay_changed.emit()

    def _forget_notice(self, notice: Notice) -> None:
        if notice is self._notice:
            self._notice = None
            self._place = None
            self._mark_place()

    def _drop_if_edited(self) -> None:
        if not self._subject:
            return
        tab, version = self._subject
        if tab.is_current and tab.frame and tab.frame.version != version:
            self._drop()

    def _drop_if_closed(self, tab: Tab) -> None:
        if self._subject and self._subject.tab is tab:
            self._drop()

    def _drop(self) -> None:
        self._worker.cancel()
        self._subject = None
        self._editor.notices.dismiss(self._notice)
