"""The list of the objects on the board or in the selection."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt
from PySide6.QtWidgets import QListView, QSizePolicy, QToolButton, QWidget

from lifelab.core import QuadTree
from lifelab.editor.view.object_kinds import Kind
from lifelab.editor.workspace import Workspace
from lifelab.ui.appearance import TIGHT, USUAL, WIDE
from lifelab.ui.context import Context
from lifelab.ui.controls import column, described, label, plain_tip, row, set_role
from lifelab.ui.widgets.thumbnails import SUBTITLE, Index, ThumbnailDelegate, Thumbnails

_THUMBNAIL_PIXELS = 32
_MIN_HEIGHT_PIXELS = 60


class _Model(QAbstractListModel):
    def __init__(self, parent: QWidget, thumbnails: Thumbnails, workspace: Workspace) -> None:
        super().__init__(parent)
        self.kinds: list[Kind] = []
        self._thumbnails, self._workspace = thumbnails, workspace

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.kinds)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        kind = self.kinds[index.row()]
        if role == Qt.ItemDataRole.DecorationRole:
            cells = kind.example.cells
            return self._thumbnails.get(kind.apgcode or cells[:50].tobytes(), lambda: QuadTree.from_cells(cells))
        source = self._workspace.overlay.source
        texts = {
            Qt.ItemDataRole.DisplayRole: kind.title,
            SUBTITLE: f"{source}: working parts" if source and not kind.key else kind.subtitle,
            Qt.ItemDataRole.ToolTipRole: plain_tip(
                f"{(kind.apgcode or kind.title)[:60]}\nClick to highlight them; click again for the next."
            ),
        }
        return texts.get(Qt.ItemDataRole(role)) if role in texts else None


class ObjectList(QWidget):
    """Shows the workspace's `objects`."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._objects = context.workspace.objects
        thumbnails = Thumbnails(context, _THUMBNAIL_PIXELS)
        self.model = _Model(self, thumbnails, context.workspace)
        self.heading = label(role="strong", wraps=True)
        self.list = QListView()
        self.list.setAccessibleName("Objects")
        self.list.setModel(self.model)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        ThumbnailDelegate(context, self.list, thumbnails)
        self.list.clicked.connect(self._choose)
        self.list.activated.connect(self._choose_by_key)
        # Under a heading that wraps, Qt would never make the list shorter than it prefers to be.
        self.list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.list.setMinimumHeight(_MIN_HEIGHT_PIXELS)
        self.previous = self._step_button("Previous object", Qt.ArrowType.LeftArrow, -1)
        self.next = self._step_button("Next object", Qt.ArrowType.RightArrow, 1)
        header = row(self.heading, self.previous, self.next, spacing=0)
        header.setStretch(0, 1)
        header.setContentsMargins(WIDE, TIGHT, USUAL, 2)
        layout = column(header, self.list, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._objects.listed.connect(self._show_kinds)
        self._objects.changed.connect(self._show_choice)
        context.workspace.classifier.changed.connect(self.list.viewport().update)
        self._show_choice()

    def _step_button(self, name: str, arrow: Qt.ArrowType, direction: int) -> QToolButton:
        step = described(QToolButton(), name)
        step.setArrowType(arrow)
        step.clicked.connect(lambda: self._objects.step(direction))
        return step

    def _show_kinds(self) -> None:
        kinds = self._objects.kinds
        scrolled = self.list.verticalScrollBar().value()
        self.model.beginResetModel()
        self.model.kinds = kinds
        self.model.endResetModel()
        for place, kind in enumerate(kinds):
            if kind is self._objects.chosen:
                self.list.setCurrentIndex(self.model.index(place, 0))
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)

    def _show_choice(self) -> None:
        objects = self._objects
        self.list.setEnabled(not objects.is_stale)
        set_role(self.heading, "strong" if objects.kinds else "muted")
        self.heading.setText(objects.heading)
        if not objects.chosen:
            self.list.clearSelection()
        for step in (self.previous, self.next):
            step.setVisible(objects.chosen is not None)

    def _choose(self, index: QModelIndex) -> None:
        self._objects.choose(self._objects.kinds[index.row()])

    def _choose_by_key(self, index: QModelIndex) -> None:
        """A click may activate a row too, but leaves the focus with the canvas."""
        if self.list.hasFocus():
            self._choose(index)
