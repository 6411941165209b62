"""The console: what scripts have printed, and a field for Python with history and completion.

Qt's ready-made consoles run code, or at least completion, in the window's own process. This one only shows and asks.
"""

import codeop
import warnings
from collections import deque

from PySide6.QtCore import QEvent, QStringListModel, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QImage,
    QKeyEvent,
    QKeySequence,
    QShowEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit, QWidget

from lifelab.core import counted
from lifelab.editor.scripting.messages import Completions, ScriptOutput
from lifelab.editor.workspace import Workspace
from lifelab.ui.appearance import TIGHT
from lifelab.ui.context import Context
from lifelab.ui.controls import button, column, described, row
from lifelab.ui.keys import ENTER

_WELCOME = (
    'This is Python, with board, catalogue and lifelab. Try board.place("glider", 0, 0)\n'
    "Tab completes, Up recalls, and Shift+Enter starts a new line.\n"
)
_COLOURS = {"input": "accent", "error": "error", "remark": "muted"}
_MOST_LINES = 3000
_LONGEST_LINE_CHARACTERS = 4000
_MOST_INPUT_LINES = 6
_INDENT = "    "
# Stop appears only for a script that takes longer than this.
_QUIET_MILLISECONDS = 300
# This many outputs are kept, to be written again when the window's colours change.
_MOST_REWRITTEN = 200
_HISTORY_KEYS = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
_End = QTextCursor.MoveOperation.End


def _is_unfinished(source: str) -> bool:
    """A block goes on until an empty line. What cannot be mended by more lines is run, to show its error."""
    last = source.rpartition("\n")[2]
    with warnings.catch_warnings(action="ignore"):
        try:
            is_open = codeop.compile_command(f"{source}\n", symbol="exec") is None
            return is_open or (last[:1].isspace() and bool(last.strip()))
        except (SyntaxError, ValueError, OverflowError):
            return False


class CodeField(QPlainTextEdit):
    """It grows with its lines."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._scripts = workspace.scripts
        self._settings = workspace.settings
        # How far back in the history the text is, and what had been typed before going there.
        self._back = 0
        self._draft = ""
        # How many letters before the cursor a completion replaces.
        self._typed = 0
        self._names = QStringListModel(self)
        self.offers = QCompleter(self._names, self)
        self.offers.setWidget(self)
        self.offers.activated.connect(self._insert_name)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.blockCountChanged.connect(self.fit)

    def fit(self, *_lines: object) -> None:
        self.setFixedHeight(min(self.blockCount(), _MOST_INPUT_LINES) * self.fontMetrics().lineSpacing() + 14)

    @property
    def _before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selection().toPlainText()

    def event(self, event: QEvent) -> bool:
        """While it is empty, Undo and Redo are the board's."""
        is_offered = event.type() == QEvent.Type.ShortcutOverride and self.document().isEmpty()
        if is_offered and isinstance(event, QKeyEvent) and any(map(event.matches, _HISTORY_KEYS)):
            event.ignore()
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        line = self.textCursor().blockNumber()
        popup = self.offers.popup()
        assert popup
        if popup.isVisible() and key in (*ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            event.ignore()
            return
        popup.hide()
        if key in ENTER:
            self._enter(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key == Qt.Key.Key_Tab:
            self._complete()
        elif key == Qt.Key.Key_Up and line == 0:
            self._recall(1)
        elif key == Qt.Key.Key_Down and line == self.blockCount() - 1:
            self._recall(-1)
        elif event.matches(QKeySequence.StandardKey.Copy) and not self.textCursor().hasSelection():
            self._scripts.stop()
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_Backtab):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _enter(self, is_new_line: bool) -> None:
        source = self.toPlainText()
        line = self._before_cursor.rpartition("\n")[2]
        if not self._scripts.is_asking and (is_new_line or (_is_unfinished(source) and not self._back)):
            indent = line[: len(line) - len(line.lstrip())]
            if line.rstrip().endswith(":"):
                indent += _INDENT
            self.insertPlainText(f"\n{indent}")
        else:
            self._back = 0
            self.clear()
            self._scripts.enter(source.rstrip())

    def _recall(self, steps: int) -> None:
        history = self._settings.console
        if 0 <= self._back + steps <= len(history):
            self._draft = self._draft if self._back else self.toPlainText()
            self._back += steps
            self.setPlainText(history[-self._back] if self._back else self._draft)
            self.moveCursor(_End)

    def _complete(self) -> None:
        source = self._before_cursor
        if source.rpartition("\n")[2].strip():
            self._scripts.complete(source, lambda found: self._offer(found) if source == self._before_cursor else None)
        else:
            self.insertPlainText(_INDENT)

    def _offer(self, found: Completions) -> None:
        self._typed = found.typed
        popup = self.offers.popup()
        if len(found.names) == 1:
            self._insert_name(found.names[0])
        elif found.names and popup and self.hasFocus():
            self._names.setStringList(found.names)
            place = self.cursorRect()
            place.setWidth(popup.sizeHintForColumn(0) + 30)
            self.offers.complete(place)
            popup.setCurrentIndex(self.offers.completionModel().index(0, 0))

    def _insert_name(self, name: str) -> None:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Left, QTextCursor.MoveMode.KeepAnchor, self._typed)
        cursor.insertText(name)


class Console(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._scripts = context.workspace.scripts
        self._written = deque[ScriptOutput](maxlen=_MOST_REWRITTEN)
        self.output = QTextEdit(readOnly=True)
        self.field = described(CodeField(context.workspace), "Python")
        self.output.setAccessibleName("Console output")
        self.output.setObjectName("console")
        self.output.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.output.document().setMaximumBlockCount(_MOST_LINES)
        self.output.setMinimumHeight(40)
        for part in (self.output, self.field):
            part.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.stop = button("Stop", "Stop the script, and leave the board as it was (Esc)", self._scripts.stop)
        tools = (context.menus.button(name) for name in ("script.run", "console"))
        self.setLayout(column(self.output, row(self.field, self.stop, *tools, margin=TIGHT, spacing=2), spacing=0))
        self.setFocusProxy(self.field)
        self._slow = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._slow.timeout.connect(self.stop.show)
        self._scripts.written.connect(self._write)
        context.workspace.changed.connect(self._refresh)
        context.appearance.changed.connect(self._rewrite)
        self.hide()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.field.fit()
        if self.output.document().isEmpty():
            self._scripts.prepare()
            self._write(ScriptOutput("remark", _WELCOME))

    def _refresh(self) -> None:
        scripts = self._scripts
        if (hint := self._hint()) != self.field.placeholderText():
            self.field.setPlaceholderText(hint)
            self.field.viewport().update()
        if not scripts.is_running:
            self._slow.stop()
            self.stop.hide()
        elif not self._slow.isActive() and self.stop.isHidden():
            self._slow.start()

    def _hint(self) -> str:
        scripts = self._scripts
        if scripts.is_asking:
            return "Your answer"
        if scripts.lines_waiting:
            return f"Running… {counted(scripts.lines_waiting, 'line')} waiting"
        return "Running…" if scripts.is_running else ">>>"

    def _rewrite(self) -> None:
        """In the colours of another appearance."""
        written = self._written
        self._written = deque(maxlen=_MOST_REWRITTEN)
        self.output.clear()
        for output in written:
            self._write(output)

    def _write(self, output: ScriptOutput) -> None:
        cursor = QTextCursor(self.output.document())
        kind, content = output
        cursor.movePosition(_End)
        if cursor.positionInBlock() > (_LONGEST_LINE_CHARACTERS if kind == "text" else 0):
            cursor.insertBlock()
        if isinstance(content, bytes):
            cursor.insertImage(QImage.fromData(content))
            cursor.insertBlock()
        else:
            text = ">>> " + content.replace("\n", "\n... ") + "\n" if kind == "input" else content
            style = QTextCharFormat()
            style.setForeground(QColor(self._context.appearance.colours[_COLOURS.get(kind, "text")]))
            cursor.insertText(text, style)
        self._written.append(output)
        if kind == "question" and self._scripts.is_asking:
            self.field.setFocus()
        self.output.setTextCursor(cursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            if self._scripts.is_running:
                self._scripts.stop()
            else:
                self._context.canvas.setFocus()
        else:
            super().keyPressEvent(event)
