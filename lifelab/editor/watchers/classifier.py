"""Deciding when to classify the board or the selection."""

from dataclasses import replace
from functools import partial

from lifelab.analysis.budget import DEFAULT_GENERATIONS
from lifelab.analysis.findings import Emits
from lifelab.analysis.gun_boxes import gun_boxes_of
from lifelab.core import short_number
from lifelab.core.limits import MAX_CELLS_ANALYSED_RUNNING
from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.workers import Job
from lifelab.editor.state import EditorState
from lifelab.editor.view.classifier_report import ClassifierReport, examine
from lifelab.editor.view.frames import Frame
from lifelab.editor.view.verdict import Subject, Verdict, VerdictStatus

# The side of a report's thumbnails, in logical pixels.
THUMBNAIL_PIXELS = 72
_LOOK_FURTHER_FACTOR = 10
# A burst of edits, such as a stroke, is classified once, this long after the last.
_DEBOUNCE_SECONDS = 0.06
# The old verdict stands this long before "Looking…" takes its place, and progress is then shown this often.
_PROGRESS_SECONDS = 0.25
# During a run, a verdict stays at least this long, so that it can be read.
_REST_SECONDS = 0.7


class ClassifierWatcher:
    """Keeps the `verdict` of the current tab up to date. A tab keeps its verdict while another is current."""

    def __init__(self, editor: EditorState) -> None:
        self._editor = editor
        # The current tab has another verdict, or another tab has become current.
        self.changed = Event[()]()
        self._worker = editor.new_worker(gives_way=True)
        self._job: Job | None = None
        self._subject: Subject | None = None
        self._paused_at = 0
        self._max_generations = DEFAULT_GENERATIONS
        # Whether the user asked for the job under way, which then goes on however large the board grows.
        self._is_requested = False
        self._debounce = editor.new_timer(_DEBOUNCE_SECONDS, self._classify)
        self._progress_timer = editor.new_timer(_PROGRESS_SECONDS, self._show_progress)
        self._rest = editor.new_timer(_REST_SECONDS, lambda: None)

    def watch(self, catalogue_changed: Event[()]) -> None:
        self._editor.frame_changed.connect(self._update)
        self._editor.tab_switched.connect(self._switch_tab)
        self._editor.kernels_loaded.connect(self._retry_if_undecided)
        catalogue_changed.connect(self._look_again)
        self._update()

    @property
    def is_idle(self) -> bool:
        return self._worker.is_idle and not self._debounce.is_active

    @property
    def is_overtaken(self) -> bool:
        """Whether the run has gone past what the verdict foretold, or has carried other cells into the selection."""
        tab = self._editor.tab
        report = tab.verdict.report
        if not report or not tab.frame or tab.frame.generation == report.pattern.generation:
            return False
        if tab.area:
            return True
        settles_at = tab.verdict.settles_at
        return settles_at is not None and tab.frame.generation >= settles_at

    @property
    def scope(self) -> str:
        """What the verdict is about and, once the board has moved on, of which generation it speaks."""
        tab = self._editor.tab
        report = tab.verdict.report
        if box := tab.selection:
            scope = f"Selection, {short_number(box.width, 7)} × {short_number(box.height, 7)}"
        else:
            scope = "Whole board"
        has_moved_on = report and tab.frame and tab.frame.generation != report.pattern.generation
        if report and has_moved_on and (box or not report.result.period):
            scope += f", as it was at generation {short_number(report.pattern.generation, 9)}"
        return scope

    def classify_now(self) -> None:
        """Classify the board, even if it is large and running."""
        self._classify(is_requested=True)

    def look_further(self) -> None:
        self._max_generations *= _LOOK_FURTHER_FACTOR
        self._classify(is_requested=True)

    def cancel(self) -> None:
        self._debounce.stop()
        self._worker.cancel()
        self._publish(Verdict(VerdictStatus.CANCELLED, generations_run=self._generations_run()))

    def _update(self) -> None:
        tab = self._editor.tab
        frame = tab.frame
        if not frame or frame.has_photo:
            self._worker.renew(None)
            return
        if frame.seek:
            return
        if not frame.is_playing:
            self._paused_at = frame.generation
        self._subject = Subject(frame.revision, tab.area, self._paused_at, self._editor.is_dark)
        if self._worker.renew((tab, self._subject)):
            self._take_new_subject()
        elif self._worker.is_idle:
            if frame.is_playing and self.is_overtaken and not self._rest.is_active:
                self._classify()
        elif self._is_too_large(frame) and not self._is_requested:
            self._leave_unclassified()

    def _take_new_subject(self) -> None:
        verdict = self._editor.tab.verdict
        if verdict.subject == self._subject:
            self._max_generations = verdict.max_generations
            self._debounce.stop()
        else:
            self._max_generations = DEFAULT_GENERATIONS
            self._debounce.start()

    def _is_too_large(self, frame: Frame) -> bool:
        """Whether classifying would slow a run down."""
        return frame.is_playing and frame.population > MAX_CELLS_ANALYSED_RUNNING and not self._editor.tab.area

    def _leave_unclassified(self) -> None:
        self._worker.cancel()
        self._publish(Verdict(VerdictStatus.TOO_LARGE))

    def _classify(self, is_requested: bool = False) -> None:
        editor = self._editor
        frame = editor.tab.frame
        self._debounce.stop()
        if not frame or frame.has_photo:
            return
        if self._is_too_large(frame) and not is_requested:
            self._leave_unclassified()
            return
        self._is_requested = is_requested
        pixels = round(THUMBNAIL_PIXELS * editor.pixel_ratio)
        work = partial(
            examine,
            frame.pattern,
            editor.tab.area,
            self._max_generations,
            editor.engine_options,
            pixels,
            editor.thumbnail_theme,
        )
        self._job = self._worker.replace(work, partial(self._take_report, self._subject))
        self._progress_timer.start()

    def _take_report(self, subject: Subject | None, report: ClassifierReport) -> None:
        self._rest.start()
        self._publish(Verdict(VerdictStatus.FINISHED, report, subject, self._max_generations))

    def _generations_run(self) -> int:
        fraction = self._job.progress.fraction if self._job else None
        return int((fraction or 0) * self._max_generations)

    def _show_progress(self) -> None:
        if self._job and self._job.is_running:
            self._publish(Verdict(VerdictStatus.LOOKING, generations_run=self._generations_run()))
            self._progress_timer.start()

    def _publish(self, verdict: Verdict) -> None:
        self._editor.tab.verdict = verdict
        self._name_source()
        self.changed.emit()

    def _name_source(self) -> None:
        """If the whole board is a gun or a puffer, tell the labels and the list of objects its name."""
        overlay = self._editor.overlay
        tab = self._editor.tab
        report = tab.verdict.report
        overlay.source = ""
        overlay.gun_boxes = ()
        if report and report.result.emits and not report.result.is_delayed and not tab.area:
            overlay.source = _source_of(report)
            overlay.gun_boxes = gun_boxes_of(report.result)
        self._editor.overlay_changed.emit()

    def _switch_tab(self) -> None:
        self._worker.renew(None)
        self._debounce.stop()
        self._subject = None
        verdict = self._editor.tab.verdict
        self._publish(verdict if verdict.report else Verdict())

    def _look_again(self) -> None:
        """A report says whether the catalogue has the pattern, so a change to that outdates every tab's."""
        for tab in self._editor.tabs:
            tab.verdict = replace(tab.verdict, subject=None)
        self._worker.renew(None)
        self._update()

    def _retry_if_undecided(self) -> None:
        """The scipy engine may have run out of time where the compiled ones will not."""
        for tab in self._editor.tabs:
            if tab.verdict.report and tab.verdict.report.result.kind == "undecided":
                tab.verdict = replace(tab.verdict, subject=None)
                if tab is self._editor.tab:
                    self._classify()


def _source_of(report: ClassifierReport) -> str:
    """The name of the gun or puffer that the active regions belong to; empty if there are several."""
    finding = report.result.finding
    if not report.result.has_several_parts or not isinstance(finding, Emits):
        return report.title
    source, *others = finding.sources
    return "" if others else source.name or source.kind.capitalize()
