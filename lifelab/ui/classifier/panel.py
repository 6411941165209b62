"""The panel that says what the board, or the selection, is."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QProgressBar, QWidget

from lifelab.core import short_number
from lifelab.editor.view.classifier_report import ClassifierReport
from lifelab.editor.view.verdict import VerdictStatus
from lifelab.editor.watchers.classifier import THUMBNAIL_PIXELS
from lifelab.ui.appearance import USUAL, WIDE
from lifelab.ui.classifier.details import Details
from lifelab.ui.classifier.objects import ObjectList
from lifelab.ui.classifier.offer import PackOffer
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, button, column, described, label, pixmap_of, row, set_role

# The thumbnail goes through a period in about this time, as far as the limits of one phase allow.
_PERIOD_MILLISECONDS = 1200
_MIN_PHASE_MILLISECONDS = 60
_MAX_PHASE_MILLISECONDS = 400


class ClassifierPanel(QWidget):
    """Shows the current tab's verdict."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._workspace = workspace = context.workspace
        self._phases: list[QPixmap] = []
        self._phase = 0
        self._is_brief = False
        self._phase_timer = QTimer(self)
        self._phase_timer.timeout.connect(self._show_next_phase)
        self.objects = ObjectList(context)
        self.details = Details(context)
        self.offer = PackOffer(workspace)
        self._make_labels()
        self._make_buttons(context)
        self._lay_out()
        workspace.classifier.changed.connect(self._show_verdict)
        workspace.frame_changed.connect(self._show_scope)
        workspace.objects.changed.connect(self._show_actions)
        workspace.changed.connect(self._show_actions)
        self._show_verdict()

    def _make_labels(self) -> None:
        self.thumbnail = described(label(), "Thumbnail")
        self.thumbnail.setFixedSize(THUMBNAIL_PIXELS, THUMBNAIL_PIXELS)
        self.scope = label(role="small", wraps=True)
        self.title = label(role="title", wraps=True)
        self.standing = label(role="small", wraps=True)
        self.summary = label(wraps=True)
        self.record = label(wraps=True)
        self.note = label(role="muted", wraps=True)
        self.bar = described(QProgressBar(), "Progress")
        self.bar.setRange(0, 0)
        self.bar.setFixedHeight(6)

    def _make_buttons(self, context: Context) -> None:
        workspace = self._workspace
        self.go = button("", "Run the board to the generation at which it settles", self._go_to_end)
        self.check = button("Where does it break?", "Find the first damage to a circuit", workspace.check.start)
        self.further = button("Look further", "Ten times as many generations", workspace.classifier.look_further)
        self.add = button("Add to catalogue", "", workspace.catalogue.add, "primary")
        self.export = button("Export…", "As RLE, a picture or an animation", context.menus.actions["export"].trigger)
        self.make = button("How do I make this?", "Its recipe from gliders", workspace.recipes.look_up)
        self.stop = button("Cancel", "Stop looking", workspace.classifier.cancel)

    def _lay_out(self) -> None:
        names = column(STRETCH, self.scope, self.title, self.standing, STRETCH, spacing=0)
        top = row(column(self.thumbnail, STRETCH), names, spacing=WIDE)
        top.setStretch(1, 1)
        progress = row(self.bar, self.stop)
        actions = row(self.add, self.export)
        actions.setStretch(0, 1)
        words = self.summary, self.record, self.note, self.offer
        head = column(top, *words, self.check, self.go, self.further, progress, actions, self.make)
        head.setContentsMargins(WIDE, USUAL, WIDE, USUAL)
        layout = column(head, self.objects, self.details, spacing=0)
        layout.setStretch(1, 1)
        self.details.toggle.toggled.connect(lambda is_open: layout.setStretch(2, 3 if is_open else 0))
        self.setLayout(layout)

    def set_brief(self, is_brief: bool) -> None:
        """In brief it leaves out the objects, the library's note and the recipe."""
        self._is_brief = is_brief
        self.objects.setHidden(is_brief)
        self._show_verdict()

    @property
    def report(self) -> ClassifierReport | None:
        return self._workspace.tab.verdict.report

    def _show_verdict(self) -> None:
        verdict = self._workspace.tab.verdict
        report = verdict.report
        self.title.setText(verdict.title)
        self.summary.setText(verdict.summary)
        self.standing.setText(report.standing_line if report else "")
        self.note.setText(report.note if report and not self._is_brief else "")
        self.record.setText(report.record_line if report else "")
        self.offer.show_report(report)
        for line in (self.standing, self.record, self.note):
            line.setVisible(bool(line.text()))
        self.bar.setVisible(verdict.status is VerdictStatus.LOOKING)
        self.stop.setVisible(verdict.status is VerdictStatus.LOOKING)
        self.check.setVisible(bool(report and report.may_be_broken_circuit))
        self.further.setVisible(verdict.can_look_further)
        self.go.setText(f"Go to generation {short_number(verdict.settles_at or 0, 9)}")
        self.details.show_report(report)
        self._show_thumbnail(report)
        self._show_scope()
        self._show_actions()

    def _show_scope(self) -> None:
        """Show what changes as the board runs on."""
        classifier = self._workspace.classifier
        self.scope.setText(classifier.scope)
        self.go.setVisible(bool(self.report and self.report.has_end_to_show) and not classifier.is_overtaken)

    def _show_actions(self) -> None:
        """The buttons act on the object that is chosen in the list, else the selection, else the board."""
        tab = self._workspace.tab
        chosen = self._workspace.overlay.chosen_object
        if chosen:
            text = "Add object"
            target = "object"
        elif tab.selection:
            text = "Add selection"
            target = "selection"
        else:
            text = "Add to catalogue"
            target = "board"
        is_added = self._workspace.catalogue.is_added or self._is_catalogued()
        self.add.setText("Added ✓" if is_added else text)
        set_role(self.add, "" if is_added else "primary")
        set_role(self.export, "primary" if is_added else "")
        self.add.setToolTip(self._workspace.key_names.tip(f"Add the {target} to your catalogue", "catalogue.add"))
        is_empty = self.report and self.report.result.kind == "empty" and not chosen
        for each in (self.add, self.export):
            each.setVisible(bool(tab.frame and tab.frame.population) and not is_empty)
        if self._is_brief:
            self.make.hide()
        elif chosen:
            self.make.setVisible(bool(chosen.cycle))
        else:
            self.make.setVisible(bool(self.report and self.report.result.apgcode and not self.report.is_ash))

    def _is_catalogued(self) -> bool:
        """Whether the catalogue has what the buttons act on, however it got there."""
        if kind := self._workspace.objects.chosen:
            return kind.is_catalogued
        return bool(self.report and self.report.standing.own_name)

    def _go_to_end(self) -> None:
        if (generation := self._workspace.tab.verdict.settles_at) is not None:
            self._workspace.run.go_to(generation)

    def _show_thumbnail(self, report: ClassifierReport | None) -> None:
        self._phase_timer.stop()
        self.thumbnail.setVisible(report is not None and report.result.kind != "empty")
        if not report:
            return
        self._phases = [pixmap_of(image, self._workspace.pixel_ratio) for image in report.thumbnail_frames]
        self._phase = 0
        self.thumbnail.setPixmap(self._phases[0])
        if len(self._phases) > 1:
            interval = _PERIOD_MILLISECONDS // len(self._phases)
            self._phase_timer.start(max(_MIN_PHASE_MILLISECONDS, min(interval, _MAX_PHASE_MILLISECONDS)))

    def _show_next_phase(self) -> None:
        if self.isVisible():
            self._phase = (self._phase + 1) % len(self._phases)
            self.thumbnail.setPixmap(self._phases[self._phase])
