"""The box in which a rule is typed or picked. It says what the text means as it is typed."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from lifelab.core import Grid, PatternError, Rule
from lifelab.core.rules.families import parse_marked_rule
from lifelab.core.rules.names import NAMED_RULES
from lifelab.editor.errors import sentence
from lifelab.ui.context import Context
from lifelab.ui.controls import column, label, plain_tip, set_role

_NOTE_WIDTH = 340


class RuleBox(QComboBox):
    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__()
        self._context, self._workspace, self._window = context, context.workspace, window
        self._shown: Rule | None = None
        self.setAccessibleName("Rule")
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Conway's Life") + 44)
        self.addItems(list(NAMED_RULES))
        self.setMaxVisibleItems(len(NAMED_RULES))
        self.view().setMinimumWidth(self.fontMetrics().horizontalAdvance(max(NAMED_RULES, key=len)) + 30)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.meaning = label(wraps=True)
        self._note = QFrame(window)
        self._note.setLayout(column(self.meaning, margin=8))
        self._note.hide()
        self.editTextChanged.connect(self._explain)
        self.activated.connect(lambda index: self._apply(self.itemText(index)))

    def show_rule(self, rule: Rule) -> None:
        text = rule.name or str(rule.on(Grid()))
        if not self.hasFocus() and (rule != self._shown or self.currentText() != text):
            self._shown = rule
            self.setEditText(text)
            self.setToolTip(plain_tip(f"{rule}\n{rule.describe()}\nType a rule or a name, and press Enter."))
            if field := self.lineEdit():
                field.setCursorPosition(0)

    def _parsed(self, text: str) -> Rule:
        """The rule of a text, which keeps the board's grid unless it gives one."""
        rule = parse_marked_rule(text)[0]
        return rule.on(self._workspace.tab.rule.grid) if ":" not in text else rule

    def _explain(self) -> None:
        if not self.hasFocus():
            return
        try:
            rule = self._parsed(self.currentText())
            text, role = f"{rule}\n{rule.describe()}" if len(str(rule)) < 40 else rule.describe(), "notice"
        except PatternError as error:
            text, role = sentence(error.cause), "fault"
        self.meaning.setText(text)
        set_role(self._note, role)
        corner = self.mapTo(self._window, QPoint(0, self.height() + 4))
        left = min(corner.x(), self._window.width() - _NOTE_WIDTH - 4)
        self._note.setGeometry(left, corner.y(), _NOTE_WIDTH, self._note.heightForWidth(_NOTE_WIDTH))
        self._note.show()
        self._note.raise_()

    def _apply(self, text: str) -> None:
        try:
            rule = self._parsed(text)
        except PatternError:
            return
        self._context.canvas.setFocus()
        self._workspace.edit.set_rule(rule, adds_marks=bool(parse_marked_rule(text)[1].marks))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._apply(self.currentText())
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._explain()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._note.hide()
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.show_rule(self._workspace.tab.rule)
