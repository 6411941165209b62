"""The panel that says what the board, or the selection, is."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QProgressBar, QWidget

from lifelab.analysis.budget import DEFAULT_GENERATIONS
from lifelab.core import counted, short_number
from lifelab.core.limits import MAX_CELLS_ANALYSED_RUNNING
from lifelab.editor.keys import with_platform_keys
from lifelab.editor.runtime.workers import Job
from lifelab.editor.view.classifier_report import ClassifierReport, examine
from lifelab.editor.view.frames import Frame
from lifelab.ui.appearance import USUAL, WIDE
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, button, column, described, label, pixmap_of, row
from lifelab.ui.panels.details import Details
from lifelab.ui.panels.objects import ObjectList

_THUMBNAIL = 72
_FURTHER = 10
_SETTLE_MILLISECONDS, _BUSY_MILLISECONDS, _RUNNING_MILLISECONDS = 60, 250, 700


class ClassifierPanel(QWidget):
    """Shows the verdict. That speaks of the board's whole future, so it stands while the board merely runs."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._workspace = context, context.workspace
        self._worker = context.workspace.new_worker()
        self._job: Job | None = None
        # The generation at which the board last stood still.
        self._paused_at = 0
        self._generations = DEFAULT_GENERATIONS
        self.report: ClassifierReport | None = None
        self._frames: list[QPixmap] = []
        self._phase = 0
        self.objects = ObjectList(context)
        self._start_soon = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._start_soon.timeout.connect(self._start)
        self._rest = QTimer(self, singleShot=True, interval=_RUNNING_MILLISECONDS)
        self._busy = QTimer(self, interval=_BUSY_MILLISECONDS)
        self._busy.timeout.connect(self._show_busy)
        self._frame_timer = QTimer(self)
        self._frame_timer.timeout.connect(self._next_phase)
        self._build()
        workspace = context.workspace
        workspace.frame_changed.connect(self._update)
        workspace.catalogue.changed.connect(self._look_again)
        workspace.kernels_loaded.connect(self._retry_if_undecided)

    def _build(self) -> None:
        self.thumbnail, self.details = described(label(), "Thumbnail"), Details()
        self.thumbnail.setFixedSize(_THUMBNAIL, _THUMBNAIL)
        self.scope, self.title, self.standing = (
            label(role="small", wraps=True),
            label(role="title", wraps=True),
            label(role="small", wraps=True),
        )
        self.summary, self.note = label(wraps=True), label(role="muted", wraps=True)
        self.go = button("", "Run the board to the generation at which it settles", self._go_to_end)
        self.further = button("Look further", "Ten times as many generations", self._look_further)
        self.add = button("Add to catalogue", "", self._workspace.catalogue.add, "primary")
        self.export = button("Export…", "Export a picture of it", self._context.menus.actions["export_picture"].trigger)
        self.make = button("How do I make this?", "Its recipe from gliders (Q)", self._workspace.recipes.look_up)
        self._workspace.overlay_changed.connect(self._name_addition)
        self.stop = button("Cancel", "Stop looking", self._give_up)
        self.bar = described(QProgressBar(), "Progress")
        self.bar.setRange(0, 0)
        self.bar.setFixedHeight(6)
        names = column(STRETCH, self.scope, self.title, self.standing, STRETCH, spacing=0)
        top, actions = row(column(self.thumbnail, STRETCH), names, spacing=WIDE), row(self.add, self.export)
        top.setStretch(1, 1)
        actions.setStretch(0, 1)
        head = column(
            top,
            self.summary,
            self.note,
            self.go,
            self.further,
            row(self.bar, self.stop),
            actions,
            self.make,
            margin=WIDE,
        )
        head.setContentsMargins(WIDE, USUAL, WIDE, USUAL)
        layout = column(head, self.objects, self.details, spacing=0)
        layout.setStretch(1, 1)
        self.details.toggle.toggled.connect(lambda is_open: layout.setStretch(2, 3 * is_open))
        self.setLayout(layout)
        self._show_message("", "")

    @property
    def is_idle(self) -> bool:
        return self._worker.is_idle and self.objects.is_idle and not self._start_soon.isActive()

    def _update(self) -> None:
        tab = self._workspace.tab
        if not (frame := tab.frame) or frame.has_photo:
            self._worker.renew(None)
            return
        self._show_scope()
        if frame.seek:
            return
        self._paused_at = self._paused_at if frame.is_playing else frame.generation
        is_heavy = frame.is_playing and frame.population > MAX_CELLS_ANALYSED_RUNNING and not tab.selection
        if self._worker.renew((tab, frame.revision, tab.area, self._workspace.is_dark, self._paused_at)):
            self._generations = DEFAULT_GENERATIONS
            self._start_soon.start()
        elif (is_heavy and not self._worker.is_idle and self._generations == DEFAULT_GENERATIONS) or (
            frame.is_playing and self._is_overtaken(frame) and self._worker.is_idle and not self._rest.isActive()
        ):
            self._start()

    def _is_overtaken(self, frame: Frame) -> bool:
        """Whether the run has gone past what the verdict foretold, or has carried other cells into the selection."""
        if not self.report or frame.generation == self.report.pattern.generation:
            return False
        lifespan = self.report.result.lifespan
        return bool(
            self._workspace.tab.selection
            or (lifespan and frame.generation >= self.report.pattern.generation + lifespan)
        )

    def _show_scope(self) -> None:
        """Say what the verdict is about and, once the board has moved on, of which generation it speaks."""
        tab, report = self._workspace.tab, self.report
        area, frame = tab.selection, tab.frame
        scope = f"Selection, {short_number(area.width, 7)} × {short_number(area.height, 7)}" if area else "Whole board"
        if report and frame and frame.generation != report.pattern.generation:
            if area or not report.result.period:
                scope += f", as it was at generation {short_number(report.pattern.generation, 9)}"
            if self._is_overtaken(frame):
                self.go.hide()
        self.scope.setText(scope)
        self._name_addition()

    def _name_addition(self) -> None:
        tab = self._workspace.tab
        what = "object" if self._workspace.overlay.chosen_object else "selection" if tab.selection else "board"
        self.add.setText("Add to catalogue" if what == "board" else f"Add {what}")
        self.add.setToolTip(with_platform_keys(f"Add the {what} to your catalogue (Ctrl+D)"))
        for each in (self.add, self.export):
            each.setVisible(bool(tab.frame and tab.frame.population))
        thing, report = self._workspace.overlay.chosen_object, self.report
        self.make.setVisible(bool(thing.cycle if thing else report and report.result.apgcode and not report.is_ash))

    def _look_again(self) -> None:
        self._worker.renew(None)
        self._update()

    def classify_now(self) -> None:
        self._start(insists=True)

    def _start(self, insists: bool = False) -> None:
        workspace = self._workspace
        frame, area, generations = workspace.tab.frame, workspace.tab.area, self._generations
        self._worker.cancel()
        if not frame or frame.has_photo:
            return
        if frame.is_playing and frame.population > MAX_CELLS_ANALYSED_RUNNING and not area and not insists:
            self._show_message("Running", "Pause, or press F6, to have this many cells classified.")
            self._show_scope()
            return
        pixels, theme = round(_THUMBNAIL * self.devicePixelRatioF()), self._context.appearance.thumbnail_theme
        pattern, options = frame.pattern, workspace.engine_options
        self._job = self._worker.submit(
            lambda progress: examine(pattern, area, generations, options, pixels, theme, progress), self._show
        )
        self._busy.start()

    def _retry_if_undecided(self) -> None:
        """The scipy engine may have run out of time where the compiled ones will not."""
        if self.report and self.report.result.kind == "undecided":
            self._start()

    def _look_further(self) -> None:
        self._generations *= _FURTHER
        self._start(insists=True)

    def _give_up(self) -> None:
        reached = int(((self._job and self._job.progress.fraction) or 0) * self._generations)
        self._worker.cancel()
        self._show_message("Undecided", f"Stopped after {counted(reached, 'generation')}.")
        self.further.show()

    def _go_to_end(self) -> None:
        if self.report and self.report.result.lifespan:
            self._workspace.run.go_to(self.report.pattern.generation + self.report.result.lifespan)

    def _show_busy(self) -> None:
        if not self._job or self._job.is_over or self._job.progress.cancelled:
            self._busy.stop()
            return
        reached = int((self._job.progress.fraction or 0) * self._generations)
        self._show_message(
            "Looking…", f"Nothing settled in the first {short_number(reached)} generations." if reached else ""
        )
        self._busy.start()
        self.bar.show()
        self.stop.show()

    def _show_message(self, title: str, summary: str) -> None:
        self._busy.stop()
        self._frame_timer.stop()
        self.report = None
        self.objects.name_source("")
        self.title.setText(title)
        self.summary.setText(summary)
        self.details.show_report(None)
        for widget in (self.standing, self.note, self.thumbnail, self.go, self.further, self.bar, self.stop, self.make):
            widget.hide()

    def _show(self, report: ClassifierReport) -> None:
        result, ratio = report.result, self.devicePixelRatioF()
        self._show_message(report.title, report.summary)
        self.report = report
        is_source = result.emits and not result.is_delayed and not self._workspace.tab.selection
        self.objects.name_source(report.title if is_source else "", result.box)
        self.standing.setText(report.standing)
        self.standing.setVisible(bool(report.standing))
        self._frames, self._phase = [pixmap_of(image, ratio) for image in report.thumbnail_frames], 0
        self.thumbnail.setPixmap(self._frames[0])
        if len(self._frames) > 1:
            self._frame_timer.start(max(60, min(400, 1200 // len(self._frames))))
        self.note.setText(report.note)
        self.note.setVisible(bool(report.note))
        self.details.show_report(report)
        self.thumbnail.setVisible(result.kind != "empty")
        self._rest.start()
        # A conduit's output runs wild, so its end is of no interest.
        if result.lifespan and not (result.reaction and result.reaction["role"] == "conduit"):
            self.go.setText(f"Go to generation {short_number(report.pattern.generation + result.lifespan, 9)}")
            self.go.show()
        self.further.setVisible(result.kind == "growing" or bool(result.generations))
        self._show_scope()

    def _next_phase(self) -> None:
        if self.isVisible():
            self._phase = (self._phase + 1) % len(self._frames)
            self.thumbnail.setPixmap(self._frames[self._phase])
