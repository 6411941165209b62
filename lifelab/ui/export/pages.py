"""The options of each kind of export. A page adds its rows to the sheet's form, and makes a draft of them."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLayout, QLineEdit, QSpinBox, QWidget

from lifelab.core import Pattern
from lifelab.editor.exporting.choices import ExportSubject
from lifelab.editor.exporting.drafts import AnimationDraft, FigureDraft, PatternDraft
from lifelab.editor.workspace import Workspace
from lifelab.formats.writer import PACKED
from lifelab.render.animation import (
    LONGEST_FRAME_MILLISECONDS,
    LOOPS,
    MAX_FRAMES,
    SHORTEST_FRAME_MILLISECONDS,
    Animation,
    AnimationPeriod,
)
from lifelab.render.figures.figure import COLOURINGS, MAX_CAPTION_LENGTH, MAX_PHASES, FigureOptions
from lifelab.render.image import ImageStyle
from lifelab.render.themes import THEMES, theme_named
from lifelab.ui.appearance import USUAL
from lifelab.ui.controls import STRETCH, choice_box, described, label, row, spin_box

# Even a glider then comes out 1,400 pixels across, which prints sharply on a worksheet.
_LARGEST_CELL_PIXELS = 200
_USUAL_MARGIN_CELLS = 2
_MAX_MARGIN_CELLS = 1000
_MAX_GENERATIONS_APART = 10**9
_TICKS_IN_A_ROW = 3
# A spin box would otherwise be as wide as its greatest number.
_NARROW_FIELD_PIXELS = 92

Field = QCheckBox | QComboBox | QLineEdit | QSpinBox


class OptionsPage(QObject):
    """`rows` are the titles and the fields of its rows."""

    changed = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.rows: list[tuple[str, QWidget | QLayout]] = []

    def _watch(self, *fields: Field) -> None:
        for field in fields:
            if isinstance(field, QCheckBox):
                field.toggled.connect(self.changed)
            elif isinstance(field, QComboBox):
                field.currentIndexChanged.connect(self.changed)
            else:
                field.textChanged.connect(self.changed)

    def _theme_box(self) -> QComboBox:
        box = choice_box("Theme", [theme.name for theme in THEMES])
        box.setCurrentText(self._workspace.settings.theme)
        return box


class PatternPage(OptionsPage):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace)
        self.packed = _tick("Pack with g&zip")
        self.rows = [("", self.packed)]
        self._watch(self.packed)

    def draft(self, pattern: Pattern, extension: str) -> PatternDraft:
        if self.packed.isChecked():
            extension += PACKED
        return PatternDraft(pattern, extension, self._workspace.thumbnail_theme)


class PicturePage(OptionsPage):
    def __init__(self, parent: QWidget, workspace: Workspace, whole: Pattern) -> None:
        super().__init__(parent, workspace)
        self.theme = self._theme_box()
        self.colour_by = choice_box(
            "Colour by", COLOURINGS.values(), "An oscillator's rotor changes, and its stator stays alive"
        )
        self.colour_by.setEnabled(not whole.photo)
        self.caption = QLineEdit(maxLength=MAX_CAPTION_LENGTH, placeholderText="Text under the picture")
        self.cell_size = _cell_size_box()
        self.margin = described(spin_box(_USUAL_MARGIN_CELLS, 0, _MAX_MARGIN_CELLS, " cells"), "Margin")
        self.rows = [
            ("&Theme", self.theme),
            ("Colour &by", self.colour_by),
            ("", self._make_ticks(whole)),
            ("Generations", self._make_strip()),
            ("Ca&ption", self.caption),
            ("Cell size", row(self.cell_size, STRETCH, label("Margin"), self.margin)),
        ]
        self.colour_by.currentIndexChanged.connect(lambda index: self.legend.setChecked(index > 0))
        self._watch(self.theme, self.colour_by, self.caption, self.cell_size, self.margin)

    def _make_ticks(self, whole: Pattern) -> QLayout:
        board = whole.board
        settings = self._workspace.settings
        self.grid = _tick("&Grid lines", is_on=settings.grid)
        self.marks = _tick("Mar&ks", is_on=board.has_marks, is_enabled=board.has_marks)
        self.notes = _tick("Not&es", is_on=bool(board.notes), is_enabled=bool(board.notes))
        self.labels = _tick("&Object names", is_on=settings.labels and not board.photo, is_enabled=not board.photo)
        has_lanes = whole.rule.takes_marks and not whole.rule.has_b0 and not board.photo
        self.lanes = _tick("Lane&s", is_on=settings.lanes and has_lanes, is_enabled=has_lanes)
        self.legend = _tick("&Legend", is_enabled=not board.photo)
        self.transparent = _tick("T&ransparent")
        boxes = (self.grid, self.marks, self.labels, self.legend, self.notes, self.transparent, self.lanes)
        ticks = QGridLayout()
        ticks.setSpacing(USUAL)
        for index, box in enumerate(boxes):
            ticks.addWidget(box, *divmod(index, _TICKS_IN_A_ROW))
        self._watch(*boxes)
        return ticks

    def _make_strip(self) -> QLayout:
        self.phases = described(spin_box(1, 1, MAX_PHASES), "Generations", "How many stand side by side")
        self.every = described(spin_box(1, 1, _MAX_GENERATIONS_APART, " apart"), "Generations apart")
        self.every.setFixedWidth(_NARROW_FIELD_PIXELS)
        self.columns = described(spin_box(0, 0, MAX_PHASES, " in a row"), "Layout")
        self.columns.setSpecialValueText("One row")
        self.phases.valueChanged.connect(self._enable_strip)
        self._enable_strip()
        self._watch(self.phases, self.every, self.columns)
        return row(self.phases, self.every, self.columns)

    def _enable_strip(self) -> None:
        for field in (self.every, self.columns):
            field.setEnabled(self.phases.value() > 1)

    def draft(self, pattern: Pattern, extension: str, subject: ExportSubject) -> FigureDraft:
        cell_size = self.cell_size.value() or None
        grid: bool | None = self.grid.isChecked()
        if grid and not cell_size:
            # Lines are left out if the cells turn out too small for them.
            grid = None
        style = ImageStyle(
            cell_size,
            self.margin.value(),
            grid,
            theme_named(self.theme.currentText(), self._workspace.is_dark),
            self._workspace.settings.trails,
            largest_cell=_LARGEST_CELL_PIXELS,
            thickens_grid=True,
            shows=subject.part,
        )
        options = FigureOptions(
            marks=self.marks.isChecked(),
            notes=self.notes.isChecked(),
            labels=self.labels.isChecked(),
            lanes=self.lanes.isChecked(),
            colour_by=list(COLOURINGS)[self.colour_by.currentIndex()],
            legend=self.legend.isChecked(),
            caption=self.caption.text(),
            phases=self.phases.value(),
            every=self.every.value(),
            columns=self.columns.value() or None,
            transparent=self.transparent.isChecked(),
        )
        area = subject.area
        # In a strip, a selection runs on its own and may leave its box.
        if not area and options.phases == 1:
            area = subject.piece.box
        return FigureDraft(pattern, extension, style, options, area, subject.piece.ages)


class AnimationPage(OptionsPage):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace)
        self._period = AnimationPeriod()
        self._seamless_frames = self._period.frames(1)
        # The box takes more than the limit, so that the limit is explained and not just enforced.
        self.frames = spin_box(self._seamless_frames, 1, 100 * MAX_FRAMES)
        self.every = described(spin_box(1, 1, _MAX_GENERATIONS_APART), "Generations a frame")
        self.time = spin_box(Animation.milliseconds, SHORTEST_FRAME_MILLISECONDS, LONGEST_FRAME_MILLISECONDS, " ms")
        self.time.setSingleStep(10)
        self.loop = choice_box("Play", [loop.capitalize() for loop in LOOPS], "Reflect plays forwards, then backwards")
        self.cell_size = _cell_size_box()
        self.theme = self._theme_box()
        self.rows = [
            ("F&rames", self.frames),
            ("&Generations a frame", self.every),
            ("Fram&e time", self.time),
            ("&Play", self.loop),
            ("Ce&ll size", self.cell_size),
            ("&Theme", self.theme),
        ]
        self.every.valueChanged.connect(self._keep_seamless)
        self._watch(self.frames, self.every, self.time, self.loop, self.cell_size, self.theme)

    def use_period(self, period: AnimationPeriod) -> None:
        self._period = period
        self._keep_seamless()

    def _keep_seamless(self) -> None:
        """The frames are those of one period, until the user types another number."""
        is_untouched = self.frames.value() == self._seamless_frames
        self._seamless_frames = self._period.frames(self.every.value())
        if is_untouched:
            self.frames.setValue(self._seamless_frames)

    def draft(self, pattern: Pattern, extension: str, subject: ExportSubject) -> AnimationDraft:
        workspace = self._workspace
        animation = Animation(
            self.frames.value(), self.every.value(), self.time.value(), LOOPS[self.loop.currentIndex()]
        )
        style = ImageStyle(
            self.cell_size.value() or None,
            margin=0 if subject.area else _USUAL_MARGIN_CELLS,
            grid=None if workspace.settings.grid else False,
            theme=theme_named(self.theme.currentText(), workspace.is_dark),
            trails=workspace.settings.trails,
            shows=subject.part,
        )
        return AnimationDraft(
            pattern, extension, style, animation, self._period, subject.area, workspace.engine_options
        )


def _cell_size_box() -> QSpinBox:
    box = described(spin_box(0, 0, _LARGEST_CELL_PIXELS, " px"), "Cell size")
    box.setSpecialValueText("Automatic")
    return box


def _tick(text: str, is_on: bool = False, is_enabled: bool = True) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(is_on)
    box.setEnabled(is_enabled)
    return box
