"""For Life on a picture: the bar of its settings, and the picture beside the cells."""

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSlider, QWidget

from lifelab.core import CHANNELS, DIRECTIONS, Treatment
from lifelab.editor.commands.photos import LEAP
from lifelab.editor.workspace import Workspace
from lifelab.engines.multistate.effects import EFFECTS
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, button, choice_box, column, described, label, plain_tip, row

_MARGIN = 6


class PhotoBar(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._workspace, photos = context.workspace, context.workspace.photos
        self._wanted_threshold: int | None = None
        self._gesture = object()
        self.effect = choice_box("Effect", EFFECTS)
        self.direction = choice_box("Direction", DIRECTIONS, "Where the new value comes from")
        self.rate = described(QDoubleSpinBox(), "r", "Above 3.57 the values turn chaotic")
        self.rate.setRange(0, 4)
        self.rate.setSingleStep(0.05)
        self.rate.setPrefix("r = ")
        self.rate.setKeyboardTracking(False)
        self.channels = choice_box("Channels", CHANNELS, "Which channels are boards of Life")
        self.threshold = described(QSlider(Qt.Orientation.Horizontal), "Threshold", "Cells start alive below it")
        self.threshold.setRange(0, 255)
        self.threshold.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.level, self.invert = label(), described(QCheckBox("Invert"), "Invert", "Cells start alive from it up")
        self.level.setMinimumWidth(self.fontMetrics().horizontalAdvance("255"))
        self.invert.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.start = button(
            "Start from…", "Start the cells as a pattern of the library", context.menus.actions["photo.start"].trigger
        )
        self.leap = button(f"Jump {LEAP:,}", f"Go {LEAP:,} generations on", photos.leap)
        effect = row(label("Effect"), self.effect, self.direction, self.rate, STRETCH, self.channels, self.leap)
        cells = row(label("Threshold"), self.threshold, self.level, self.invert, self.start)
        self.setLayout(column(effect, cells, margin=6, spacing=4))
        self.effect.textActivated.connect(lambda name: photos.treat(effect=name))
        self.direction.textActivated.connect(lambda name: photos.treat(direction=name))
        self.rate.valueChanged.connect(lambda rate: photos.treat(rate=rate))
        self.channels.textActivated.connect(lambda name: photos.reseed(channels=name))
        self.invert.clicked.connect(lambda: photos.reseed(is_inverted=self.invert.isChecked()))
        self.threshold.valueChanged.connect(self._want_threshold)
        self.threshold.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.hide()
        context.workspace.frame_changed.connect(self.refresh)

    def _want_threshold(self, threshold: int) -> None:
        self._wanted_threshold = threshold
        self.refresh()

    def refresh(self) -> None:
        """Show the tab's settings, or send the next threshold: one at a time, so that a drag queues no work."""
        tab = self._workspace.tab
        treatment = tab.frame.treatment if tab.frame else None
        self.setVisible(treatment is not None)
        if not treatment:
            self._wanted_threshold = None
        elif tab.is_current and self._wanted_threshold is not None:
            threshold, self._wanted_threshold = self._wanted_threshold, None
            self._workspace.photos.reseed(threshold=threshold, gesture=self._gesture)
        elif tab.is_current:
            self._show(treatment)
        self.level.setNum(self.threshold.value())

    def _show(self, treatment: Treatment) -> None:
        for box, text in (
            (self.effect, treatment.effect),
            (self.direction, treatment.direction),
            (self.channels, treatment.channels),
        ):
            box.setCurrentText(text)
        self.invert.setChecked(treatment.is_inverted)
        with QSignalBlocker(self.threshold), QSignalBlocker(self.rate):
            self.threshold.setValue(int(treatment.threshold))
            if self.rate.value() != treatment.rate:
                self.rate.setValue(treatment.rate)
        if effect := EFFECTS.get(treatment.effect):
            self.effect.setToolTip(plain_tip(effect.meaning))
            self.direction.setVisible(effect.setting == "direction")
            self.rate.setVisible(effect.setting == "rate")


class PhotoView(QWidget):
    """Shows the part of the photograph whose cells are in view, so zooming the canvas zooms it too."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setAccessibleName("Picture")
        self.setMinimumWidth(120)
        self.hide()
        workspace.frame_changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.setVisible(self._workspace.tab.has_photo)
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        frame = self._workspace.tab.frame
        if not frame or frame.photo is None:
            return
        height, width, depth = frame.photo.shape
        form = QImage.Format.Format_RGBA8888 if depth == 4 else QImage.Format.Format_RGB888
        room = QSizeF(self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN)
        box = QRectF(QPointF(), QSizeF(width, height).scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, box.width() < 2 * width)
            painter.drawImage(box, QImage(frame.photo.data, width, height, depth * width, form))
