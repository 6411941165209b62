"""Messages, questions and progress, shown one at a time in the place of the status bar's hint. They cover no cells."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QToolButton, QWidget

from lifelab.core import short_number
from lifelab.editor.notices import Notice, Notices
from lifelab.editor.runtime.workers import Job
from lifelab.editor.workspace import Workspace
from lifelab.ui.appearance import TIGHT, WIDE
from lifelab.ui.controls import button, described, label, row

_GAP_PIXELS = 4
_QUIET_MILLISECONDS = 250
_BAR_STEPS = 1000


class NoticeView(QFrame):
    def __init__(self, host: QWidget, notices: Notices, notice: Notice) -> None:
        super().__init__(host)
        self.setProperty("role", "fault" if notice.is_fault else "notice")
        self.label = label(notice.text, wraps=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.others = label(role="small")
        self.others.setToolTip("Further notices, which show when this one has gone")
        self.bar = described(QProgressBar(), "Progress")
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(120, 6)
        self.buttons = {name: button(name, name, partial(notices.answer, notice, name)) for name in notice.choices}
        closer = described(QToolButton(), "Dismiss", "Dismiss (Esc)")
        closer.setText("×")
        closer.clicked.connect(lambda: notices.dismiss(notice))
        layout = row(self.label, self.others, self.bar, *self.buttons.values(), closer)
        layout.setContentsMargins(WIDE, 1, TIGHT, 1)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.bar.hide()
        closer.setVisible(notice.has_close_button)
        if notice.seconds:
            QTimer.singleShot(round(1000 * notice.seconds), self, closer.click)


class NoticeStack(QObject):
    """Shows the workspace's notices, and the progress of its long jobs and seeks."""

    def __init__(self, workspace: Workspace, host: QWidget, canvas: QWidget, hint: QWidget) -> None:
        super().__init__(host)
        self._workspace = workspace
        self._notices = workspace.notices
        self._host = host
        self._canvas = canvas
        self._hint = hint
        self.shown: dict[Notice, NoticeView] = {}
        self._seek: Notice | None = None
        self._watched = (host, canvas, hint)
        for watched in self._watched:
            watched.installEventFilter(self)
        self._notices.added.connect(self._add)
        self._notices.removed.connect(self._remove)
        self._notices.job_started.connect(self._watch)
        workspace.frame_changed.connect(self._show_seek)
        workspace.tab_switched.connect(self.arrange)

    def _add(self, notice: Notice) -> None:
        self.shown[notice] = NoticeView(self._host, self._notices, notice)
        self.arrange()

    def _remove(self, notice: Notice) -> None:
        view = self.shown.pop(notice)
        view.hide()
        view.deleteLater()
        self.arrange()

    def _show_progress(self, notice: Notice, fraction: float | None) -> None:
        if view := self.shown.get(notice):
            view.label.setText(notice.text)
            view.bar.setRange(0, 0 if fraction is None else _BAR_STEPS)
            view.bar.setValue(int((fraction or 0) * _BAR_STEPS))
            view.bar.show()
            self.arrange()

    def _watch(self, text: str, job: Job) -> None:
        timer = QTimer(self)
        notice = Notice(text, {"Cancel": job.cancel}, has_close_button=False)

        def update() -> None:
            if not job.is_running:
                timer.stop()
                timer.deleteLater()
                self._notices.dismiss(notice)
            elif timer.interval() == _QUIET_MILLISECONDS:
                self._notices.show(notice)
                timer.setInterval(50)
            self._show_progress(notice, job.progress.fraction)

        timer.timeout.connect(update)
        timer.start(_QUIET_MILLISECONDS)

    def _show_seek(self) -> None:
        tab = self._workspace.tab
        if not (seek := tab.frame and tab.frame.seek):
            self._notices.dismiss(self._seek)
            return
        if not self._seek or self._seek not in self.shown:
            self._seek = self._notices.show(Notice("", {"Cancel": tab.interrupt}, has_close_button=False))
        self._seek.text = f"Going to generation {short_number(seek.goal)}…"
        self._show_progress(self._seek, seek.share_done or None)

    def arrange(self) -> None:
        """Show the newest notice, or before it the newest error."""
        waiting = sorted(self._notices.shown, key=lambda notice: notice.is_fault)
        front = self.shown.get(waiting[-1]) if waiting else None
        for view in self.shown.values():
            view.setVisible(view is front)
        if not front:
            return
        front.others.setText(f"+{len(waiting) - 1}" if len(waiting) > 1 else "")
        front.ensurePolished()
        text_width = front.label.fontMetrics().horizontalAdvance(front.label.text()) + WIDE
        buttons_width = front.minimumSizeHint().width() - front.label.minimumSizeHint().width()
        host = self._host
        width = min(text_width + buttons_width, host.width() - 2 * _GAP_PIXELS)
        left = (host.width() - width) // 2
        if self._hint.isVisible():
            width = max(width, self._hint.width())
            left = self._hint.mapTo(host, QPoint(self._hint.width(), 0)).x() - width
        height = max(front.heightForWidth(width), front.minimumSizeHint().height())
        top = host.height() - height
        # In full screen the controls are along the bottom edge.
        if host.isFullScreen() and self._canvas.isVisible():
            top = _GAP_PIXELS
        front.setGeometry(max(left, _GAP_PIXELS), top, width, height)
        front.raise_()

    def close(self) -> None:
        """Stop following the window, which sends events even while it is being destroyed."""
        for watched in self._watched:
            watched.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide):
            self.arrange()
        return False
