"""The list of the objects on the board or in the selection."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QListView, QSizePolicy, QToolButton, QWidget

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.partition import Partitioner
from lifelab.analysis.reactions.components import named_objects
from lifelab.core import Progress, QuadTree, Rect, counted
from lifelab.core.limits import MAX_CELLS_ANALYSED_RUNNING
from lifelab.editor.view.object_kinds import Kind, kinds_of
from lifelab.editor.workspace import Workspace
from lifelab.ui.appearance import TIGHT, USUAL, WIDE
from lifelab.ui.context import Context
from lifelab.ui.controls import column, described, label, plain_tip, row, set_role
from lifelab.ui.widgets.thumbnails import SUBTITLE, Index, ThumbnailDelegate, Thumbnails

_THUMBNAIL, _LEAST_HEIGHT = 32, 60
_MAX_CELLS_PAUSED = 400_000
_PATIENCE_MILLISECONDS, _RUNNING_MILLISECONDS = 400, 600
_MAX_HIGHLIGHTS = 3000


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
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._workspace = context, context.workspace
        self._worker = context.workspace.new_worker()
        self._partitioner: Partitioner | None = None
        self._chosen: Kind | None = None
        self._position = -1
        self._summary = ""
        thumbnails = Thumbnails(context, _THUMBNAIL)
        self.model = _Model(self, thumbnails, context.workspace)
        self.heading = label(role="strong", wraps=True)
        self._stale = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._stale.timeout.connect(self._show_stale)
        self.list = QListView()
        self.list.setAccessibleName("Objects")
        self.list.setModel(self.model)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        ThumbnailDelegate(context, self.list, thumbnails)
        self.list.clicked.connect(self._choose)
        self.list.activated.connect(lambda index: self._choose(index) if self.list.hasFocus() else None)
        self.previous, self.next = (self._stepper(*spec) for spec in (("Previous object", -1), ("Next object", 1)))
        header = row(self.heading, self.previous, self.next, spacing=0)
        header.setStretch(0, 1)
        header.setContentsMargins(WIDE, TIGHT, USUAL, 2)
        # Under a heading that wraps, Qt would never make the list shorter than it prefers to be.
        self.list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.list.setMinimumHeight(_LEAST_HEIGHT)
        layout = column(header, self.list, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._rest = QTimer(self, singleShot=True, interval=_RUNNING_MILLISECONDS)
        self._rest.timeout.connect(self._update)
        self._workspace.frame_changed.connect(self._update)
        self._workspace.catalogue.changed.connect(self._look_again)
        for event in (self._workspace.tab_switched, self._workspace.highlights_dismissed):
            event.connect(self._clear_highlights)
        self._highlight()

    @property
    def is_idle(self) -> bool:
        return self._worker.is_idle

    def _stepper(self, name: str, direction: int) -> QToolButton:
        stepper = described(QToolButton(), name)
        stepper.setArrowType(Qt.ArrowType.RightArrow if direction > 0 else Qt.ArrowType.LeftArrow)
        stepper.clicked.connect(lambda: self._step(direction))
        return stepper

    def _look_again(self) -> None:
        self._worker.renew(None)
        self._update()

    def _update(self) -> None:
        tab = self._workspace.tab
        if not (frame := tab.frame) or frame.seek or frame.has_photo or (frame.is_playing and self._rest.isActive()):
            return
        pattern, area, is_running, gun = frame.pattern, tab.area, frame.is_playing, self._workspace.overlay.gun
        if not self._worker.renew(
            (tab, frame.revision, area, pattern.generation, is_running, gun), tab if is_running else None
        ):
            return

        def work(progress: Progress) -> list[Kind] | None:
            if not pattern.rule.is_life_like:
                return None
            part = pattern.inside(area)
            is_vast = part.bounds and max(part.bounds[2:]) > 2**50
            if is_vast or part.population > (MAX_CELLS_ANALYSED_RUNNING if is_running else _MAX_CELLS_PAUSED):
                return None
            if not self._partitioner or self._partitioner.rule != part.rule:
                self._partitioner = Partitioner(part.rule)
            budget, horizon = (Budget(0.1, progress), 31) if is_running else (Budget(3, progress), 600)
            return kinds_of(named_objects(part, self._partitioner, budget, horizon, gun), part, gun)

        self._stale.start()
        self._rest.start(_RUNNING_MILLISECONDS if is_running else 0)
        excuse = f"Too many cells to list: {'pause or ' * is_running}select a part"
        if not pattern.rule.is_life_like:
            excuse = (
                "Objects are listed and labelled only under two-state rules like Life's. Select one to classify it."
            )
        self._worker.replace(work, lambda kinds: self._show(kinds, excuse))

    def _show(self, kinds: list[Kind] | None, excuse: str) -> None:
        self._stale.stop()
        self.list.setEnabled(True)
        scrolled = self.list.verticalScrollBar().value()
        self.model.beginResetModel()
        self.model.kinds = kinds or []
        self.model.endResetModel()
        has_active = any(not kind.key for kind in self.model.kinds)
        count = sum(len(kind.areas) for kind in self.model.kinds if kind.key)
        self._summary = (
            excuse
            if kinds is None
            else ""
            if not kinds
            else counted(count, "object") + " so far"
            if has_active and count
            else "On the board"
            if has_active or count == 1
            else counted(len(kinds), "kind") + " of object"
        )
        chosen = self._chosen
        self._chosen = next((kind for kind in self.model.kinds if chosen and kind.key == chosen.key), None)
        if self._chosen:
            self._position = min(self._position, len(self._chosen.areas) - 1)
            self.list.setCurrentIndex(self.model.index(self.model.kinds.index(self._chosen)))
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)
        self._highlight()

    def name_source(self, name: str, box: Rect | None = None) -> None:
        """The gun or puffer whose working parts the active regions are, if there is one; and a gun's box."""
        self._workspace.overlay.source, self._workspace.overlay.gun = name, (name, box) if name and box else None
        self._update()
        self._workspace.overlay_changed.emit()
        self.list.viewport().update()

    def _show_stale(self) -> None:
        self.heading.setText("Counting…")
        self.list.setEnabled(False)

    def _choose(self, index: QModelIndex) -> None:
        kind = self.model.kinds[index.row()]
        if kind is self._chosen:
            self._step(1)
        else:
            self._chosen, self._position = kind, -1
            self._highlight()

    def _step(self, direction: int) -> None:
        if self._chosen:
            self._position = (max(self._position, 0 if direction < 0 else -1) + direction) % len(self._chosen.areas)
            area, tab = self._chosen.areas[self._position], self._workspace.tab
            camera = tab.camera
            tab.look(camera.centred_on(area) if camera.scale >= 3 else self._workspace.view.fitted(area.grown(30)))
            self._highlight()

    def _clear_highlights(self) -> None:
        self._chosen = None
        self.list.clearSelection()
        self._highlight()

    def _highlight(self) -> None:
        overlay, chosen = self._workspace.overlay, self._chosen
        overlay.chosen_object = chosen.things[max(self._position, 0)] if chosen else None
        overlay.current = current = chosen.areas[self._position] if chosen and self._position >= 0 else None
        others = [area for area in chosen.areas[:_MAX_HIGHLIGHTS] if area != current] if chosen else []
        overlay.highlights = [*others, current] if current else others
        set_role(self.heading, "strong" if self.model.kinds else "muted")
        self.heading.setText(
            f"{self._summary} · {self._position + 1:,} of {len(chosen.areas):,}"
            if chosen and current
            else self._summary
        )
        self._workspace.overlay_changed.emit()
        for stepper in (self.previous, self.next):
            stepper.setVisible(chosen is not None)
