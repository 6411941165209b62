"""The strip over the board that shows a recipe: what each step makes, and how many gliders that takes."""

from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QListView, QSizePolicy, QStyle, QStyledItemDelegate, QToolButton, QWidget

from lifelab.analysis.words.names import capitalised
from lifelab.core import Pattern, counted
from lifelab.editor.commands.recipes import ShownRecipe
from lifelab.searches.syntheses.recipes.recipe import RecipeStep
from lifelab.ui.appearance import TIGHT
from lifelab.ui.context import Context
from lifelab.ui.controls import ElidedLabel, button, column, described, label, row
from lifelab.ui.export.steps import export_steps
from lifelab.ui.keys import ENTER
from lifelab.ui.menus import MenuEntry
from lifelab.ui.widgets.pattern_model import Item, PatternModel
from lifelab.ui.widgets.thumbnails import SUBTITLE, Index, Thumbnails

_PICTURE_PIXELS = 56
_ICON_PIXELS = 18
_CORNER_PIXELS = 5
_ARROW_HEAD_PIXELS = 4
# The room for a step's arrow and its two lines of text is as wide as this text.
_WIDEST_LABEL = "88 gliders"
# The scroll bar has room under the steps even while it is hidden, so that the board never moves.
_SCROLL_BAR_PIXELS = 10
_NARROW_PIXELS = 480


def _product_of(step: RecipeStep) -> Pattern:
    return step.product_pattern


def _item(shown: ShownRecipe, index: int) -> Item:
    step = shown.recipe.steps[index]
    cost = counted(step.cost, "glider")
    tip = f"Step {index + 1}: {step.product_name}, with {cost} ({step.source.words}). Click to watch it."
    return Item((shown, index), cost, capitalised(step.product_name), partial(_product_of, step), tip)


class _StepDelegate(QStyledItemDelegate):
    """An arrow, with the cost over it and the product's name under it, that points at the product's picture."""

    def __init__(self, context: Context, view: QListView) -> None:
        super().__init__(view)
        self._appearance = context.appearance

    def sizeHint(self, option: Any, _index: Index) -> QSize:
        arrow_width = option.fontMetrics.horizontalAdvance(_WIDEST_LABEL)
        return QSize(arrow_width + _PICTURE_PIXELS + 4 * TIGHT, _PICTURE_PIXELS + 2 * TIGHT)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours = self._appearance.colours
        box: QRect = option.rect
        painter.save()
        self._paint_ground(painter, box, option.state)
        picture = QRect(box.right() - TIGHT - _PICTURE_PIXELS, box.y() + TIGHT, _PICTURE_PIXELS, _PICTURE_PIXELS)
        if pixmap := index.data(Qt.ItemDataRole.DecorationRole):
            painter.drawPixmap(picture, pixmap)
        painter.setPen(QColor(colours["border"]))
        painter.drawRect(picture.adjusted(0, 0, -1, -1))
        left = box.x() + TIGHT
        width = picture.x() - TIGHT - left
        middle = picture.center().y() + 1
        self._paint_arrow(painter, QPointF(left + TIGHT, middle), QPointF(left + width - TIGHT, middle))
        line = option.fontMetrics.height()
        lines = (middle - TIGHT - line, Qt.ItemDataRole.DisplayRole, "text"), (middle + TIGHT, SUBTITLE, "muted")
        for top, role, colour in lines:
            text = option.fontMetrics.elidedText(index.data(role), Qt.TextElideMode.ElideRight, width)
            painter.setPen(QColor(colours[colour]))
            painter.drawText(QRect(left, top, width, line), Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()

    def _paint_ground(self, painter: QPainter, box: QRect, state: QStyle.StateFlag) -> None:
        colours = self._appearance.colours
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(colours["accent"]))
        if state & QStyle.StateFlag.State_Selected:
            painter.setBrush(QColor(colours["tint"]))
        elif state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(QColor(colours["hover"]))
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), _CORNER_PIXELS, _CORNER_PIXELS)
        painter.restore()

    def _paint_arrow(self, painter: QPainter, tail: QPointF, tip: QPointF) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(self._appearance.colours["accent"]), 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(tail, tip)
        for side in (-1, 1):
            painter.drawLine(tip, tip + QPointF(-_ARROW_HEAD_PIXELS, side * _ARROW_HEAD_PIXELS))
        painter.restore()


class _StepList(QListView):
    """One row, which the wheel moves sideways. A click or Enter watches a step, and only that selects it."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._recipes = context.workspace.recipes
        self.setAccessibleName("Steps of the recipe")
        self.setProperty("role", "steps")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_PICTURE_PIXELS + 2 * TIGHT + _SCROLL_BAR_PIXELS)
        self.setItemDelegate(_StepDelegate(context, self))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._watch)

    def _watch(self, index: QModelIndex) -> None:
        if index.isValid():
            self._recipes.watch(index.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._watch(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.horizontalScrollBar(), event)


class RecipeStrip(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._recipes = recipes = context.workspace.recipes
        self._shown: ShownRecipe | None = None
        self._watched: int | None = None
        self.title = ElidedLabel("strong")
        self.watch = button("Watch", "Play the whole recipe in a new tab", recipes.watch)
        self.place = button("Place", "Put the gliders where they will make the object", recipes.place, "primary")
        self.take = self._tool("Take the gliders in hand, to place them elsewhere", "stamper")
        self.take.clicked.connect(recipes.take)
        self.export = self._tool("Export the gliders, or a figure of the steps", "export")
        self.export.clicked.connect(self._offer_exports)
        self.close_button = self._tool("Close the recipe", "close")
        self.close_button.clicked.connect(recipes.close)
        thumbnails = Thumbnails(context, _PICTURE_PIXELS)
        self._model = PatternModel(self, thumbnails)
        self.steps = _StepList(context)
        self.steps.setModel(self._model)
        thumbnails.drawn.connect(self.steps.viewport().update)
        head = row(self.title, self.watch, self.place, self.take, self.export, self.close_button, spacing=TIGHT)
        head.setStretch(0, 1)
        head.setContentsMargins(TIGHT, 0, 0, 0)
        body = column(head, self.steps, spacing=TIGHT)
        body.setContentsMargins(TIGHT, TIGHT, TIGHT, 0)
        self.setLayout(column(body, label(role="line"), spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        context.workspace.changed.connect(self._refresh)
        self.hide()

    def _tool(self, name: str, icon: str) -> QToolButton:
        appearance = self._context.appearance
        tool = described(QToolButton(), name)
        tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tool.setIconSize(QSize(_ICON_PIXELS, _ICON_PIXELS))
        appearance.changed.connect(lambda: tool.setIcon(appearance.icon(icon)))
        return tool

    def _refresh(self) -> None:
        shown = self._recipes.shown
        if shown is not self._shown:
            self._shown = shown
            self._watched = None
            self._model.show([_item(shown, index) for index in range(len(shown.recipe.steps))] if shown else [])
            self._show_title()
            self.setVisible(shown is not None)
        if self._recipes.watched_step != self._watched:
            self._watched = self._recipes.watched_step
            self._mark_watched()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._show_title()

    def _show_title(self) -> None:
        """A narrow strip has room only for the cost."""
        if self._shown:
            recipe = self._shown.recipe
            is_narrow = self.width() < _NARROW_PIXELS
            self.title.setText(counted(recipe.cost or 0, "glider") if is_narrow else str(recipe))

    def _mark_watched(self) -> None:
        selection = self.steps.selectionModel()
        if self._watched is None:
            selection.clearSelection()
        else:
            selection.setCurrentIndex(self._model.index(self._watched, 0), selection.SelectionFlag.ClearAndSelect)

    def _offer_exports(self) -> None:
        entries: list[MenuEntry] = [
            (self._recipes.export_gliders, "Export the Gliders…"),
            (self._export_figure, "Export a Figure of the Steps…"),
        ]
        under_button = self.export.mapToGlobal(QPoint(0, self.export.height()))
        self._context.menus.popup(self._context.parent, entries, under_button)

    def _export_figure(self) -> None:
        if self._shown:
            export_steps(self._context, self._shown.recipe)
