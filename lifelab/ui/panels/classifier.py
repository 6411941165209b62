"""The panel that says what the board, or the selection, is."""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap, QTextOption
from PySide6.QtWidgets import QProgressBar, QSplitter, QTextBrowser, QWidget

from lifelab.analysis.budget import DEFAULT_GENERATIONS
from lifelab.analysis.classify.verdicts import undecided, with_article
from lifelab.core import counted, short_number
from lifelab.editor.runtime.workers import Job
from lifelab.editor.view.classifier_report import ClassifierReport, examine
from lifelab.ui.panels.objects import ObjectList
from lifelab.ui.widgets.controls import STRETCH, button, column, described, label, pixmap_of, row

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

_PICTURE = 96
_FURTHER = 10
_SETTLE_MILLISECONDS, _BUSY_MILLISECONDS, _RUNNING_MILLISECONDS = 60, 250, 600
# A larger board is left alone while it runs, so that the run has the processor.
_MAX_CELLS_RUNNING = 20_000


class ClassifierPanel(QWidget):
    """A verdict speaks of the board's whole future, so it stands while the board merely runs."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self._worker = window.new_worker()
        self._job: Job | None = None
        self._subject: object = None
        self._listed: object = None
        self._generations = DEFAULT_GENERATIONS
        self.findings: ClassifierReport | None = None
        self._frames: list[QPixmap] = []
        self._phase = 0
        self.objects = ObjectList(window)
        self._start_soon = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._start_soon.timeout.connect(self._start)
        self._list_again = QTimer(self, singleShot=True, interval=_RUNNING_MILLISECONDS)
        self._list_again.timeout.connect(self.update_subject)
        self._busy = QTimer(self, interval=_BUSY_MILLISECONDS)
        self._busy.timeout.connect(self._show_busy)
        self._frame_timer = QTimer(self)
        self._frame_timer.timeout.connect(self._next_phase)
        self._build()
        window.framed.connect(self.update_subject)
        window.cataloguing.changed.connect(self._look_again)
        window.kernels_loaded.connect(self._retry_if_undecided)

    def _build(self) -> None:
        self.picture, self.map = (
            described(label(), "Thumbnail"),
            described(label(), "Period map", "The period of each cell"),
        )
        for picture in (self.picture, self.map):
            picture.setFixedSize(_PICTURE, _PICTURE)
        self.scope, self.title, self.summary = (
            label(role="muted"),
            label(role="title", wraps=True),
            label(wraps=True),
        )
        self.go = button("", "Run the board to the generation at which it settles", self._go_to_end)
        self.further = button("Look further", "Ten times as many generations", self._look_further)
        self.standing = label(role="muted", wraps=True)
        self.add = button("Add to catalogue", "Add it to your catalogue (Ctrl+D)", self._window.cataloguing.add)
        self.objects.choice_changed.connect(self._name_addition)
        self.stop = button("Cancel", "Stop looking", self._give_up)
        self.bar = described(QProgressBar(), "Progress")
        self.bar.setRange(0, 0)
        self.bar.setFixedHeight(8)
        self.details = QTextBrowser()
        self.details.setAccessibleName("Measures")
        self.details.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.details.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.details.document().setDocumentMargin(8)
        self.details.setMinimumHeight(40)
        head = column(
            self.scope,
            row(self.picture, self.map, STRETCH),
            self.title,
            self.summary,
            self.standing,
            self.go,
            self.further,
            row(self.bar, self.stop),
            margin=10,
            spacing=4,
        )
        head.setContentsMargins(10, 4, 10, 0)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self.details)
        splitter.addWidget(self.objects)
        splitter.setChildrenCollapsible(False)
        splitter.setSizes([600, 400])
        layout = column(head, splitter, column(self.add, margin=8), spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._show_message("", "")

    @property
    def is_idle(self) -> bool:
        return self._worker.is_idle and self.objects.is_idle and not self._start_soon.isActive()

    def update_subject(self) -> None:
        board = self._window.board
        frame = board.frame
        if not frame or frame.journey:
            return
        if frame.treatment:
            self._show_picture()
            return
        self._show_board_parts(True)
        is_running = frame.is_playing
        scene = (board, frame.revision, board.selection, self._window.appearance.is_dark)
        subject = (scene, None if is_running else frame.generation)
        is_same_scene = isinstance(self._subject, tuple) and self._subject[0] == scene
        is_heavy = is_running and frame.population > _MAX_CELLS_RUNNING
        if not (is_running and is_same_scene) and subject != self._subject:
            self._subject, self._generations = subject, DEFAULT_GENERATIONS
            self._worker.cancel()
            self._start_soon.start()
        elif is_heavy and not self._worker.is_idle and self._generations == DEFAULT_GENERATIONS and not board.selection:
            self._start()
        listed = (scene, frame.pattern.generation, is_running)
        # In a run the quick surveys finish, or there would be none; the thorough one of the paused board gives way.
        was_running = isinstance(self._listed, tuple) and self._listed[2]
        is_too_soon = is_running and was_running and (self._list_again.isActive() or not self.objects.is_idle)
        if listed != self._listed and not is_too_soon:
            self._listed = listed
            self.objects.partition(frame.pattern, board.selection, is_running)
            self._list_again.start()

    def _show_picture(self) -> None:
        if self._subject != "picture":
            self._subject = self._listed = "picture"
            self._worker.cancel()
            self._start()

    def _show_board_parts(self, shown: bool) -> None:
        for part in (self.picture, self.objects, self.add):
            part.setVisible(shown)

    def _name_addition(self) -> None:
        window = self._window
        what = (
            "object"
            if self.objects.chosen_object
            else "selection"
            if window.tabs.boards and window.board.selection
            else "board"
        )
        self.add.setText(f"Add the {what} to my catalogue")

    def _look_again(self) -> None:
        self._subject = self._listed = None
        self.update_subject()

    def classify_now(self) -> None:
        self._start(insists=True)

    def _start(self, insists: bool = False) -> None:
        window = self._window
        frame, area, generations = window.board.frame, window.board.selection, self._generations
        self._worker.cancel()
        if not frame:
            return
        if frame.treatment:
            self.scope.clear()
            self._show_board_parts(False)
            self._show_message(
                "Life on a picture",
                "Each channel is a board of its own. The Lab menu turns the picture into a pattern.",
            )
            return
        self.scope.setText(
            f"Selection, {short_number(area.width, 7)} × {short_number(area.height, 7)}" if area else "Whole board"
        )
        if frame.is_playing and frame.population > _MAX_CELLS_RUNNING and not area and not insists:
            self._show_message("Running", "Pause, or press F6, to have this many cells classified.")
            return
        pixels, theme = round(_PICTURE * self.devicePixelRatioF()), window.appearance.thumbnail_theme
        pattern, options = frame.pattern, window.engine_options
        self._job = self._worker.submit(
            lambda progress: examine(pattern, area, generations, options, pixels, theme, progress), self._show
        )
        self._busy.start()

    def _retry_if_undecided(self) -> None:
        """The scipy engine may have run out of time where the compiled ones will not."""
        if self.findings and self.findings.result.kind == "undecided":
            self._start()

    def _look_further(self) -> None:
        self._generations *= _FURTHER
        self._start(insists=True)

    def _give_up(self) -> None:
        reached = int(((self._job and self._job.progress.fraction) or 0) * self._generations)
        self._worker.cancel()
        self._show_message("Undecided", undecided(reached).summary)
        self.further.show()

    def _go_to_end(self) -> None:
        if self.findings and self.findings.result.lifespan:
            self._window.running.go_to(self.findings.pattern.generation + self.findings.result.lifespan)

    def _show_busy(self) -> None:
        if not self._job or self._job.is_over or self._job.progress.cancelled:
            self._busy.stop()
            return
        reached = int((self._job.progress.fraction or 0) * self._generations)
        self._show_message(
            "Looking…",
            f"Nothing settled in the first {short_number(reached)} generations." if reached else "",
        )
        self._busy.start()
        self.bar.show()
        self.stop.show()

    def _show_message(self, title: str, summary: str) -> None:
        self._busy.stop()
        self._frame_timer.stop()
        self.findings = None
        self.objects.name_source("")
        self.title.setText(title)
        self.summary.setText(summary)
        self.standing.hide()
        self.details.clear()
        self.picture.clear()
        for widget in (self.map, self.go, self.further, self.bar, self.stop):
            widget.hide()

    def _show(self, findings: ClassifierReport) -> None:
        result, ratio = findings.result, self.devicePixelRatioF()
        is_methuselah = result.summary.startswith("Methuselah")
        parts = sum((result.census or {}).values()) if result.period or result.lifespan == 0 else 0
        becomes = re.match(r"Becomes an? (oscillator|spaceship|still life)", result.summary)
        title = (
            findings.name
            or (becomes and f"Ends as {with_article(becomes[1])}")
            or ("Methuselah" if is_methuselah else counted(parts, "object") if parts > 1 else result.kind.capitalize())
        )
        summary = (
            "There are no live cells here." if result.kind == "empty" else result.summary.replace("Undecided: it", "It")
        )
        self._show_message(title, summary if summary != title else "")
        self.findings = findings
        is_source = result.emits and not result.summary.startswith("Becomes") and not self._window.board.selection
        self.objects.name_source(title if is_source else "")
        self._window.spotting.update()
        self.standing.setText(findings.standing)
        self.standing.setVisible(bool(findings.standing))
        self._frames, self._phase = [pixmap_of(image, ratio) for image in findings.thumbnail_frames], 0
        self.picture.setPixmap(self._frames[0])
        if len(self._frames) > 1:
            self._frame_timer.start(max(60, min(400, 1200 // len(self._frames))))
        rows = [(name, html.escape(value).replace(" × ", "&nbsp;×&nbsp;")) for name, value in findings.rows]
        if findings.period_map:
            image, key = findings.period_map
            self.map.setPixmap(pixmap_of(image, ratio))
            self.map.show()
            swatches = (f'<span style="color:{colour}">■</span>&nbsp;{period}' for period, colour in key.items())
            rows.insert(0, ("Cell periods", " &nbsp;".join(swatches)))
        muted = self._window.appearance.colours["muted"]
        cells = (
            f'<tr><td style="color:{muted}; white-space:pre">{name} &nbsp;</td><td>{value}</td></tr>'
            for name, value in rows
        )
        self.details.setHtml(f'<table cellspacing="0" cellpadding="1">{"".join(cells)}</table>')
        if result.lifespan:
            self.go.setText(f"Go to generation {short_number(findings.pattern.generation + result.lifespan, 9)}")
            self.go.show()
        self.further.setVisible(result.kind == "growing" or bool(result.generations))

    def _next_phase(self) -> None:
        if self.isVisible():
            self._phase = (self._phase + 1) % len(self._frames)
            self.picture.setPixmap(self._frames[self._phase])
