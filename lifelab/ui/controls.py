"""Small helpers for building widgets in which users' text stays text."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from lifelab.core import Bytes

Widget = TypeVar("Widget", bound=QWidget)
STRETCH = None
# In characters.
_LONGEST_UNWRAPPED_TIP = 70
# Both sides together, with the border.
_BUTTON_PADDING_PIXELS = 24


def application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def label(text: str = "", role: str = "", wraps: bool = False) -> QLabel:
    """A label of plain text. Its `role` picks a rule of the style sheet."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wraps)
    return widget


class _Button(QPushButton):
    """It can be squeezed to its text, but no further, whatever text it is given later."""

    def setText(self, text: str) -> None:
        super().setText(text)
        font = self.font()
        if self.property("role") == "primary":
            font.setBold(True)
        self.setMinimumWidth(QFontMetrics(font).horizontalAdvance(text) + _BUTTON_PADDING_PIXELS)


def button(text: str, tip: str, action: Callable[[], object], role: str = "") -> QPushButton:
    """A click on it leaves the keyboard with the canvas."""
    widget = _Button()
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setToolTip(plain_tip(tip))
    widget.setProperty("role", role)
    widget.setText(text)
    widget.clicked.connect(lambda: action())
    return widget


def spin_box(value: int, least: int, most: int, suffix: str = "") -> QSpinBox:
    box = QSpinBox()
    box.setRange(least, most)
    box.setValue(value)
    box.setSuffix(suffix)
    return box


def choice_box(name: str, options: Iterable[str], tip: str = "") -> QComboBox:
    box = described(QComboBox(), name, tip)
    box.addItems(list(options))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    return box


def fields(named: Mapping[str, QWidget], on_enter: Callable[[], object] | None = None) -> QFormLayout:
    """A form of those fields, in which Enter calls `on_enter`."""
    form = QFormLayout()
    for name, field in named.items():
        form.addRow(name, field)
        # A spin box has a line of its own inside.
        line = field if isinstance(field, QLineEdit) else field.findChild(QLineEdit)
        if on_enter and line:
            line.returnPressed.connect(on_enter)
    return form


def set_role(widget: QWidget, role: str) -> None:
    """A style sheet does not notice a changed property by itself."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def described(widget: Widget, name: str, tip: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip or name))
    return widget


def plain_tip(text: str) -> str:
    """Qt takes a tooltip that looks like HTML for HTML, and wraps no other."""
    if "<" not in text and "&" not in text and len(text) <= _LONGEST_UNWRAPPED_TIP:
        return text
    lines = map(html.escape, text.split("\n"))
    return f"<qt>{'<br>'.join(lines)}</qt>"


def menu_text(text: str) -> str:
    """Menus, tabs and buttons take `&` for a mnemonic."""
    return text.replace("&", "&&")


def compact_number(number: int, most_digits: int, decimals: int, keeps_zeros: bool) -> str:
    """A count with commas or, beyond that many digits, in the form 1.23e30."""
    digits = str(abs(number))
    if len(digits) <= most_digits:
        return f"{number:,}"
    sign = "-" if number < 0 else ""
    fraction = digits[1 : 1 + decimals]
    if not keeps_zeros:
        fraction = fraction.rstrip("0")
    mantissa = f"{digits[0]}.{fraction}" if fraction else digits[0]
    return f"{sign}{mantissa}e{len(digits) - 1}"


def _filled(layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def letter_width(widget: QWidget) -> int:
    """The mean width of a letter of its font. Qt's `averageCharWidth` can be twice that."""
    sample = "the quick brown fox jumps over the lazy dog"
    return round(widget.fontMetrics().horizontalAdvance(sample) / len(sample))


def holding(layout: QLayout) -> QWidget:
    """A widget round a layout, so that all of it can be shown or hidden."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(holding(layout))
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def focus_first_in(panel: QWidget) -> None:
    """Give the keyboard to the topmost control of a panel."""
    controls = [
        each
        for each in panel.findChildren(QWidget)
        if each.isVisible() and each.isEnabled() and each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    ]
    if controls:
        first = min(controls, key=lambda each: each.mapTo(panel, each.rect().topLeft()).y())
        first.setFocus(Qt.FocusReason.TabFocusReason)


def pixmap_of(colours: Bytes, pixel_ratio: float) -> QPixmap:
    """The pixmap of an array of RGB in device pixels."""
    height, width, _ = colours.shape
    data = colours.tobytes()
    pixmap = QPixmap.fromImage(QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888))
    pixmap.setDevicePixelRatio(pixel_ratio)
    return pixmap


def swatch(colour: str) -> QPixmap:
    pixmap = QPixmap(28, 28)
    pixmap.fill(QColor("#77778c"))
    with QPainter(pixmap) as painter:
        painter.fillRect(2, 2, 24, 24, QColor(colour))
    return pixmap


class ElidedLabel(QLabel):
    """One line that gives way to its neighbours, and ends in an ellipsis when it must."""

    def __init__(self, role: str = "", alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setAlignment(alignment | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() - 4)
        with QPainter(self) as painter:
            painter.drawText(self.rect().adjusted(0, 0, -4, 0), self.alignment(), text)


class EmptyState(QLabel):
    """A sentence that stands in an item view for as long as that has no rows."""

    def __init__(self, view: QAbstractItemView) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "muted")
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        view.viewport().setLayout(column(self, STRETCH, margin=20))
        view.model().modelReset.connect(lambda: self.setVisible(not view.model().rowCount()))
