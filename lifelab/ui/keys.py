"""Who gets a key: the field or list that has the focus, or the action table."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

from lifelab.editor.keys import is_mac

_Key = Qt.Key
ENTER = (_Key.Key_Return, _Key.Key_Enter)
_ARROWS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down)
_STROKE_KEYS = {int(_Key.Key_1): "draw", int(_Key.Key_2): "erase"}
# The system's codes for the places of those keys, which on a French keyboard type & and é.
_STROKE_PLACES = {"win32": {2: "draw", 3: "erase"}, "darwin": {18: "draw", 19: "erase"}}
_X11_STROKE_PLACES = {10: "draw", 11: "erase"}


def stroke_mode_of(event: QKeyEvent) -> str | None:
    """What strokes do while that key is held, if it is 1 or 2 by its symbol or its place."""
    place = event.nativeVirtualKey() if is_mac() else event.nativeScanCode()
    return _STROKE_KEYS.get(event.key()) or _STROKE_PLACES.get(sys.platform, _X11_STROKE_PLACES).get(place)


def is_text_field(widget: QWidget | None) -> bool:
    return isinstance(widget, QLineEdit | QAbstractSpinBox) or (isinstance(widget, QComboBox) and widget.isEditable())


def keeps_key(widget: QWidget | None, event: QKeyEvent) -> bool:
    """Whether the focused widget needs a key that is also a shortcut."""
    key = event.key()
    if isinstance(widget, QAbstractItemView) and event.matches(QKeySequence.StandardKey.SelectAll):
        return widget.selectionMode() == QAbstractItemView.SelectionMode.ExtendedSelection
    if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
        return False
    if is_text_field(widget) or isinstance(widget, QPlainTextEdit):
        return not _Key.Key_F1 <= key <= _Key.Key_F12
    if isinstance(widget, QAbstractButton):
        return key in (_Key.Key_Space, *ENTER, *_ARROWS)
    if isinstance(widget, QAbstractItemView | QComboBox):
        return key in (*ENTER, *_ARROWS)
    return isinstance(widget, QAbstractSlider | QTabBar | QTextEdit) and key in _ARROWS
