"""The rule browser: named rules by family, each with a sentence and a moving thumbnail."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialogButtonBox, QListView, QTabBar, QWidget

from lifelab.core.arrays import Bytes
from lifelab.core.rules.names import NAMED_RULES
from lifelab.core.rules.tables.rule_file import TableRule
from lifelab.editor.browsing.rules import RuleChoice, preview_of, rule_choices
from lifelab.editor.runtime.workers import Job
from lifelab.formats.rule_files import rule_folders
from lifelab.ui.context import Context
from lifelab.ui.controls import column, described, label, pixmap_of, plain_tip
from lifelab.ui.dialogs.forms import Form
from lifelab.ui.widgets.thumbnails import SUBTITLE, Index, ThumbnailDelegate, Thumbnails

_THUMBNAIL_PIXELS = 72
_FRAME_MILLISECONDS = 120
# An example that is opened is this many times as wide as the thumbnail's.
_EXAMPLE_SCALE = 4


class _Model(QAbstractListModel):
    """One family's rules. A worker draws each when it first comes into view."""

    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent)
        self._context = context
        self.frame = 0
        self.choices: list[RuleChoice] = []
        self.jobs: list[Job] = []
        self._previews: dict[RuleChoice, tuple[str, list[QPixmap]]] = {}

    def show_choices(self, choices: list[RuleChoice]) -> None:
        self.beginResetModel()
        self.choices = choices
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.choices)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        choice = self.choices[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            notation = NAMED_RULES.get(choice.name)
            return f"{choice.name}  ·  {notation}" if notation else choice.name
        if role == Qt.ItemDataRole.DecorationRole:
            frames = self._preview(choice)[1]
            return frames[self.frame % len(frames)] if frames else None
        if role in (SUBTITLE, Qt.ItemDataRole.ToolTipRole):
            text = self._preview(choice)[0]
            return text if role == SUBTITLE else plain_tip(text)
        return None

    def _preview(self, choice: RuleChoice) -> tuple[str, list[QPixmap]]:
        if choice not in self._previews:
            self._previews[choice] = choice.sentence, []
            workspace = self._context.workspace
            theme = self._context.workspace.thumbnail_theme

            def keep(preview: tuple[str, list[Bytes]]) -> None:
                self._previews[choice] = preview[0], [pixmap_of(each, workspace.pixel_ratio) for each in preview[1]]

            work = partial(preview_of, choice, round(_THUMBNAIL_PIXELS * workspace.pixel_ratio), theme)
            self.jobs.append(workspace.render_worker.submit(work, keep, lambda _: None))
        return self._previews[choice]


class RuleBrowser(Form):
    def __init__(self, context: Context) -> None:
        super().__init__(context.parent, "Rules", "Use This Rule")
        self._workspace = context.workspace
        self._choices = list[RuleChoice]()
        self._families: list[str] = []
        self.families = described(QTabBar(), "Families")
        self.rules = described(QListView(), "Rules")
        self.families.setExpanding(False)
        self.families.currentChanged.connect(self._show_family)
        self.model = _Model(self, context)
        self.rules.setModel(self.model)
        ThumbnailDelegate(context, self.rules, Thumbnails(context, _THUMBNAIL_PIXELS))
        self.rules.setMinimumSize(620, 410)
        self.rules.doubleClicked.connect(self.accept)
        self.example = self.buttons.addButton("Open an Example", QDialogButtonBox.ButtonRole.ActionRole)
        self.example.setToolTip("Run the rule's sample in a new tab")
        self.example.clicked.connect(self._open_example)
        self.hint = label(f"Your own .rule files are listed if they lie in {rule_folders()[0]}", "small", wraps=True)
        self.body.addLayout(column(self.families, self.rules, self.hint, spacing=4))
        timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        timer.timeout.connect(self._show_next_frame)
        timer.start()
        self.own(self._workspace.render_worker.submit(lambda _: rule_choices(), self._take_choices))
        self.finished.connect(self._finish)

    def _take_choices(self, choices: list[RuleChoice]) -> None:
        self._choices = choices
        self._families = families = list(dict.fromkeys(choice.family for choice in choices))
        for family in families:
            self.families.addTab(family)
        self.families.setCurrentIndex(families.index(self._workspace.tab.rule.family))
        self.rules.setFocus()

    def _show_family(self, index: int) -> None:
        family = self._families[index]
        name = self._workspace.tab.rule.name
        self.model.show_choices(choices := [choice for choice in self._choices if choice.family == family])
        self.rules.setCurrentIndex(
            self.model.index(next((row for row, each in enumerate(choices) if each.name == name), 0))
        )
        self.hint.setVisible(family == TableRule.family)

    def _show_next_frame(self) -> None:
        self.model.frame += 1
        self.rules.viewport().update()

    @property
    def _chosen(self) -> RuleChoice | None:
        return self.model.choices[self.rules.currentIndex().row()] if self.model.choices else None

    def _open_example(self) -> None:
        if chosen := self._chosen:
            self.reject()
            self._workspace.files.open_loaded(partial(chosen.sample, _EXAMPLE_SCALE), plays=True)

    def _finish(self, result: int) -> None:
        for job in self.model.jobs:
            job.cancel()
        if result and (chosen := self._chosen):
            self._workspace.edit.set_rule_named(chosen.name)
