"""The bar that offers what can be done with the selection or the pattern in hand."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from lifelab.core import Rect
from lifelab.editor.view.bar_place import EDGE_GAP_PIXELS, place_at_end_of_strip, place_beside, place_under_board
from lifelab.searches.specification import ChosenCells
from lifelab.ui.context import Context
from lifelab.ui.controls import described, label, menu_text, row
from lifelab.ui.menus import MenuEntry

_Style = Qt.ToolButtonStyle
_ICON_SIZE = QSize(16, 16)
_NO_TASKS = "No design task fits this"


class _Button(NamedTuple):
    action: str
    # One without a word has only its icon, and is the opposite of its neighbour.
    word: str = ""
    style: _Style = _Style.ToolButtonTextOnly
    starts_group: bool = False


_BUTTONS = (
    _Button("turn.>", "Turn", _Style.ToolButtonTextBesideIcon),
    _Button("turn.<"),
    _Button("turn.x", "Flip", _Style.ToolButtonTextBesideIcon, starts_group=True),
    _Button("turn.y"),
    _Button("phase.previous", starts_group=True),
    _Button("phase.next", "Phase", _Style.ToolButtonTextBesideIcon),
    _Button("shift_by", "Shift", starts_group=True),
    _Button("copy", "Copy"),
    _Button("find", "Find"),
    _Button("catalogue.add", "Catalogue"),
    _Button("export", "Export"),
)
# On a narrow board the words give way to icons, in this order.
_SPARED_WORDS = ("Shift", "Find", "Phase", "Copy", "Catalogue", "Turn", "Flip", "Export")


class Neighbours(NamedTuple):
    """The parts of the window round the board, by which the bar finds its place."""

    caption_bar: QWidget
    status_bar: QWidget
    tab_strip: QWidget
    # The last thing that the strip holds; to its right there is room.
    new_tab_button: QWidget


class ContextBar(QFrame):
    """It stands beside a selection, and never on it. For a pattern in hand it waits under or over the board.

    It could not be reached if it followed that, since the pattern follows the pointer. While a selection is dragged,
    `readout` takes its place. Both keep clear of the widgets that `others` gives.
    """

    def __init__(self, context: Context, others: Callable[[], Iterable[QWidget]], neighbours: Neighbours) -> None:
        super().__init__(context.parent)
        self._context = context
        self._workspace = workspace = context.workspace
        self._others = others
        self._neighbours = neighbours
        # The room and the kind of subject that the words were last fitted to.
        self._fitted_to: tuple[int, bool] | None = None
        # Where the board was when the bar last found a place beside a selection.
        self._board_box: Rect | None = None
        self.setObjectName("context_bar")
        self.setAccessibleName("Selection or pattern in hand")
        self.buttons: dict[str, QToolButton] = {}
        self.design = self._plain_button("Design", "The design tasks that fit it")
        self.design.setText("Design ▾")
        self.design.clicked.connect(self._ask_for_tasks)
        in_order = [*map(self._action_button, _BUTTONS), self.design, self._action_button(_Button("put_away"))]
        self._row = row(*in_order, spacing=0, margin=1)
        self.setLayout(self._row)
        tab_order: list[QWidget] = [context.canvas, *in_order]
        for first, second in pairwise(tab_order):
            self.setTabOrder(first, second)
        self.readout = label(role="readout")
        self.readout.setParent(context.parent)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.hide()
        for event in (workspace.changed, workspace.overlay_changed):
            event.connect(self._refresh)
        for notice_event in (workspace.notices.added, workspace.notices.removed):
            notice_event.connect(lambda _: self._refresh())

    def _plain_button(self, name: str, tip: str = "") -> QToolButton:
        button = described(QToolButton(self), name, tip)
        button.setIconSize(_ICON_SIZE)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.pressed.connect(self._give_keyboard_to_board)
        return button

    @property
    def _has_keyboard(self) -> bool:
        return self.isAncestorOf(self.window().focusWidget() or self.window())

    def _give_keyboard_to_board(self) -> None:
        """After a click, since the keyboard may still be in the list from which the pattern was taken."""
        if not self._has_keyboard:
            self._context.canvas.setFocus()

    def _action_button(self, declared: _Button) -> QToolButton:
        """It has a shorter word than its action, which is therefore not its default action."""
        action = self._context.menus.actions[declared.action]
        button = self.buttons[declared.action] = self._plain_button(declared.word)
        button.setText(declared.word)
        button.setProperty("startsGroup", declared.starts_group)

        def follow_action() -> None:
            button.setIcon(action.icon())
            button.setToolTip(action.toolTip())
            button.setAccessibleName(action.text())

        action.changed.connect(follow_action)
        button.clicked.connect(action.trigger)
        return button

    def _ask_for_tasks(self) -> None:
        self._workspace.edit.examine(self._offer_tasks)

    def _offer_tasks(self, chosen: ChosenCells) -> None:
        menus = self._context.menus
        tasks = [spec for spec in menus.specs if spec.fits and spec.fits(chosen) and spec.is_enabled()]
        tasks.sort(key=lambda spec: not spec.menu.startswith("Design"))
        entries: list[MenuEntry] = [
            (spec.id, f"{menu_text(spec.title)}\t{menus.keys_in_words(spec.id)}") for spec in tasks
        ]
        if not self.isVisible():
            return
        menu = menus.popup(self, entries, self.design.mapToGlobal(self.design.rect().bottomLeft()))
        if not tasks:
            menu.addAction(_NO_TASKS).setEnabled(False)

    def _refresh(self) -> None:
        gesture = self._workspace.gesture
        readout = gesture.readout if gesture else ""
        if readout:
            self.readout.setText(readout)
        self._put(self.readout, self._place_beside_selection(self.readout) if readout else None)
        place = None if readout else self._place()
        if not place and self._has_keyboard:
            self._context.canvas.setFocus()
        self._put(self, place)

    def _put(self, widget: QWidget, place: Rect | None) -> None:
        if place:
            widget.setGeometry(QRect(*place))
        widget.setVisible(place is not None)

    def _place(self) -> Rect | None:
        tab = self._workspace.tab
        canvas = self._context.canvas
        # On a running board, cells would pass under a bar that stood beside the selection.
        is_wanted = tab.view.ghost or (tab.selection and not tab.is_playing)
        if not is_wanted or not canvas.isVisible():
            return None
        if tab.view.ghost:
            return self._place_for_hand()
        self._fit_words(canvas.width() - 2 * EDGE_GAP_PIXELS, is_in_hand=False)
        return self._place_beside_selection(self)

    def _place_for_hand(self) -> Rect:
        """Under the caption if the timeline or the like gives room there, and else beside the tabs."""
        neighbours = self._neighbours
        board = self._box_of(self._context.canvas)
        with_caption = board._replace(height=board.height + neighbours.caption_bar.height())
        room = self._room()
        is_under = with_caption.bottom + self.sizeHint().height() <= room.bottom or not neighbours.tab_strip.isVisible()
        width = board.width if is_under else board.right - self._box_of(neighbours.new_tab_button).right
        self._fit_words(width - 2 * EDGE_GAP_PIXELS, is_in_hand=True)
        size = self.sizeHint().width(), self.sizeHint().height()
        if is_under:
            return place_under_board(size, with_caption, room)
        return place_at_end_of_strip(size, self._box_of(neighbours.tab_strip))

    def _place_beside_selection(self, widget: QWidget) -> Rect | None:
        canvas = self._context.canvas
        if not (cells := canvas.selection_box()):
            return None
        board = self._box_of(canvas)
        cells = cells.shifted(board.x, board.y)
        present = self._box_of(widget)
        has_board_moved = board != self._board_box
        self._board_box = board
        if widget.isVisible() and widget.underMouse() and not present.overlap(cells) and not has_board_moved:
            # The next click is likely to be on the same button.
            return present
        others = [self._box_of(other) for other in self._others() if other.isVisible()]
        if self._workspace.tab.view.proposal:
            others.append(self._box_of(self._neighbours.caption_bar))
        size = widget.sizeHint()
        return place_beside(cells, (size.width(), size.height()), board, self._room(), others)

    def _room(self) -> Rect:
        """The window without its status bar."""
        window = self._box_of(self.window())
        status_bar = self._neighbours.status_bar
        return window._replace(height=self._box_of(status_bar).y) if status_bar.isVisible() else window

    def _box_of(self, widget: QWidget) -> Rect:
        corner = widget.mapTo(self.window(), QPoint())
        return Rect(corner.x(), corner.y(), widget.width(), widget.height())

    def _fit_words(self, room: int, is_in_hand: bool) -> None:
        if self._fitted_to == (room, is_in_hand):
            return
        self._fitted_to = (room, is_in_hand)
        self.buttons["put_away"].setVisible(is_in_hand)
        self.buttons["shift_by"].setVisible(not is_in_hand)
        worded = {each.word: self.buttons[each.action] for each in _BUTTONS if each.word}
        for each in _BUTTONS:
            self.buttons[each.action].setToolButtonStyle(each.style if each.word else _Style.ToolButtonIconOnly)
        for word in _SPARED_WORDS:
            self._row.invalidate()
            if self.sizeHint().width() > room:
                worded[word].setToolButtonStyle(_Style.ToolButtonIconOnly)

    def enterEvent(self, _event: QEnterEvent) -> None:
        self._workspace.ghost.rest_at_bottom()
