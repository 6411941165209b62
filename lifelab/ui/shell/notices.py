"""Messages, questions and progress, shown in place over the top of the canvas."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QToolButton, QWidget

from lifelab.editor.runtime.workers import Job
from lifelab.ui.widgets.controls import button, described, label, row

_MOST = 4
_WIDEST = 620
_GAP = 8
_QUIET_MILLISECONDS = 250
_BAR_STEPS = 1000


class Notice(QFrame):
    def __init__(self, board: Notices, text: str, role: str, choices: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(board.host)
        self._board = board
        self.setProperty("role", role)
        self.is_fleeting = role == "fault" and not choices
        self.label = label(text, wraps=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar = described(QProgressBar(), "Progress")
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(120, 10)
        self.buttons = {name: button(name, name, self._choosing(action)) for name, action in choices.items()}
        closer = described(QToolButton(), "Dismiss", "Dismiss (Esc)")
        closer.setText("×")
        closer.clicked.connect(self.dismiss)
        layout = row(self.label, self.bar, *self.buttons.values(), closer, margin=6)
        layout.setContentsMargins(12, 6, 6, 6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.bar.hide()
        closer.setVisible("Cancel" not in choices)

    def _choosing(self, action: Callable[[], object]) -> Callable[[], None]:
        def choose() -> None:
            self.dismiss()
            action()

        return choose

    def show_progress(self, fraction: float | None) -> None:
        self.bar.setRange(0, 0 if fraction is None else _BAR_STEPS)
        self.bar.setValue(int((fraction or 0) * _BAR_STEPS))
        self.bar.show()
        self._board.arrange()

    def dismiss(self) -> None:
        if self in self._board.shown:
            self._board.shown.remove(self)
            self.hide()
            self.deleteLater()
            self._board.arrange()


class Notices(QObject):
    def __init__(self, host: QWidget, canvas: QWidget) -> None:
        super().__init__(host)
        self.host, self._canvas = host, canvas
        self.shown: list[Notice] = []
        self._passing: Notice | None = None
        host.installEventFilter(self)
        canvas.installEventFilter(self)

    @property
    def texts(self) -> list[str]:
        return [notice.label.text() for notice in self.shown]

    def tell(self, text: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Goes away by itself, or when the next such message comes."""
        if self._passing:
            self._passing.dismiss()
        self._passing = notice = self.ask(text, choices or {})
        QTimer.singleShot((12_000 if choices else 2500) + 50 * len(text), notice, notice.dismiss)

    def fault(self, text: str) -> None:
        """Stays until the user edits the board, opens or saves something, or dismisses it."""
        self.ask(text, {}, "fault")

    def ask_of_board(self, text: str, choices: Mapping[str, Callable[[], object]]) -> None:
        """A question that goes away as a fault does, since it holds only for the board as it is."""
        self.ask(text, choices).is_fleeting = True

    def ask(self, text: str, choices: Mapping[str, Callable[[], object]], role: str = "notice") -> Notice:
        """Stays until it is answered or dismissed."""
        plain = [notice for notice in self.shown if not notice.buttons]
        for notice in self.shown[:]:
            if notice.label.text() == text or notice in plain[: 1 - _MOST]:
                notice.dismiss()
        notice = Notice(self, text, role, choices)
        self.shown.append(notice)
        self.arrange()
        notice.show()
        return notice

    def dismiss_plain(self) -> None:
        """Take away all that awaits no answer."""
        for notice in [notice for notice in self.shown if not notice.buttons]:
            notice.dismiss()

    def dismiss_questions(self) -> None:
        """Those about a board that is no longer in view."""
        for notice in [notice for notice in self.shown if notice.is_fleeting and notice.buttons]:
            notice.dismiss()

    def dismiss_faults(self) -> bool:
        """Take away the faults and questions about the board; False if there were none."""
        faults = [notice for notice in self.shown if notice.is_fleeting]
        for notice in faults:
            notice.dismiss()
        return bool(faults)

    def watch(self, text: str, job: Job) -> None:
        """Progress and a Cancel button, if the job does not end at once."""
        timer = QTimer(self)
        notices: list[Notice] = []

        def update() -> None:
            if job.is_over or job.progress.cancelled:
                timer.stop()
                timer.deleteLater()
                for notice in notices:
                    notice.dismiss()
                return
            if not notices:
                notices.append(self.ask(text, {"Cancel": job.cancel}))
                timer.setInterval(50)
            if notices[0] in self.shown:
                notices[0].show_progress(job.progress.fraction)

        timer.timeout.connect(update)
        timer.start(_QUIET_MILLISECONDS)

    def arrange(self) -> None:
        top = self._canvas.mapTo(self.host, QPoint()).y() + _GAP
        for notice in self.shown:
            notice.ensurePolished()
            text_width = notice.label.fontMetrics().horizontalAdvance(notice.label.text()) + 12
            wanted = text_width + notice.minimumSizeHint().width() - notice.label.minimumSizeHint().width()
            width = min(wanted, _WIDEST, self.host.width() - 24)
            height = max(notice.heightForWidth(width), notice.minimumSizeHint().height())
            notice.setGeometry((self.host.width() - width) // 2, top, width, height)
            notice.raise_()
            top += height + 6

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.arrange()
        return False
