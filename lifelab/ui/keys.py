"""Who gets a key: the field or list that has the focus, or the action table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

_Key = Qt.Key
ENTER = (_Key.Key_Return, _Key.Key_Enter)
_ARROWS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down)
STROKE_KEYS = {int(_Key.Key_1): "draw", int(_Key.Key_2): "erase"}


def is_text_field(widget: QWidget | None) -> bool:
    return isinstance(widget, QLineEdit | QAbstractSpinBox) or (isinstance(widget, QComboBox) and widget.isEditable())


def keeps_key(widget: QWidget | None, event: QKeyEvent) -> bool:
    """Whether the focused widget needs a key that is also a shortcut."""
    key = event.key()
    if isinstance(widget, QAbstractItemView) and event.matches(QKeySequence.StandardKey.SelectAll):
        return widget.selectionMode() == QAbstractItemView.SelectionMode.ExtendedSelection
    if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
        return False
    if is_text_field(widget):
        return not _Key.Key_F1 <= key <= _Key.Key_F12
    if isinstance(widget, QAbstractButton):
        return key in (_Key.Key_Space, *ENTER, *_ARROWS)
    if isinstance(widget, QAbstractItemView | QComboBox):
        return key in (*ENTER, *_ARROWS)
    return isinstance(widget, QAbstractSlider | QTabBar | QTextEdit) and key in _ARROWS
