"""The panels round the board: where they stand in each arrangement, and showing and hiding them."""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakSet

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from lifelab.editor.runtime.events import Event
from lifelab.editor.tab import Tab
from lifelab.ui.arrangements import HOMES, PANELS, Arrangement, Situation, hidden_in_dock_state, panels_in
from lifelab.ui.context import Context
from lifelab.ui.controls import column, holding
from lifelab.ui.shell.pages import Pages


class _Width(NamedTuple):
    """That of a side column, until the user drags it: in logical pixels, or a share of the window if that is more."""

    least: int
    share: float


_LEFT_WIDTH = _Width(215, 0.14)
_RIGHT_WIDTH = _Width(280, 0.22)
# A lesson is in large type.
_LESSON_WIDTH = _Width(400, 0.33)
# In Discover the board stands beside the results.
_SIDE_BOARD_WIDTH = _Width(340, 0.33)
# With less height than this, two panels above each other would both be cramped.
_LOW_PIXELS = 660
# With this much, the classifier has room for its list of objects even above another panel.
_TALL_PIXELS = 820
# The shares of the right side's height that the classifier and the panel under it get.
_CLASSIFIER_STRETCH = 2
_PANEL_STRETCH = 3
_LEFT_PANELS = ("Library", "Searches")
_RIGHT_PANELS = ("Classifier", "Design", "Lessons", "Help")
# The panels whose being put away is remembered for each arrangement.
_CLOSABLE = ("Library", "Classifier")
# The panels that stay when another tab comes to the front.
_LASTING = frozenset({"Console", "Help"})


class Docks(QSplitter):
    """Four columns: the left side, the results of searches, the board, and the right side.

    `panels` has each panel by its name. The timeline and the console have their places already, under the board.
    """

    def __init__(self, context: Context, pages: Pages, panels: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._workspace = workspace = context.workspace
        self._settings = workspace.settings
        self._pages = pages
        self.panels = panels
        # Other panels are in view, or they have another height.
        self.arranged = Event[()]()
        # The panel of that name is about to be shown, because it has been asked for.
        self.asked = Event[str]()
        # Whether the Design panel shows a task, which needs more room than the cards.
        self.has_open_task = False
        self._asked_for = frozenset[str]()
        self._shown = frozenset[str]()
        self._last_state: object = None
        self._tabs_run = WeakSet[Tab]()
        self._left = holding(column(*(panels[name] for name in _LEFT_PANELS)))
        self._board_column = column(pages, spacing=0)
        self._board_column.setStretchFactor(pages, 1)
        self._board = holding(self._board_column)
        self._right_column = column(spacing=0)
        for name in _RIGHT_PANELS:
            self._right_column.addWidget(panels[name], _PANEL_STRETCH)
        self._right = holding(self._right_column)
        for part in (self._left, panels["Lab"], self._board, self._right):
            self.addWidget(part)
        self._left.setMinimumWidth(_LEFT_WIDTH.least)
        self._right.setMinimumWidth(_RIGHT_WIDTH.least)
        self.setChildrenCollapsible(False)
        self._take_over_old_layout()
        self.splitterMoved.connect(self._note_widths)
        workspace.panel_wanted.connect(self.show_panel)
        workspace.tab_switched.connect(self._follow_tab)
        workspace.changed.connect(self.arrange)

    def _take_over_old_layout(self) -> None:
        settings = self._settings
        if settings.hidden_panels is None:
            names = hidden_in_dock_state(settings.layout, _CLOSABLE) if settings.layout else []
            settings.hidden_panels = tuple(f"{Arrangement.PLAY.value}/{name}" for name in names)

    @property
    def arrangement(self) -> Arrangement:
        if self._workspace.catalogue.is_in_front:
            return Arrangement.CATALOGUE
        return Arrangement(self._settings.workspace)

    @property
    def is_classifier_brief(self) -> bool:
        """Whether the classifier has to share its column, and so to leave out its list of objects."""
        if self._is_classifier_under_board:
            return True
        return "Design" in self._shown and self.height() < _TALL_PIXELS

    @property
    def _is_classifier_under_board(self) -> bool:
        return self.arrangement in (Arrangement.DISCOVER, Arrangement.LEARN)

    def switch_to(self, arrangement: Arrangement) -> None:
        if arrangement is Arrangement.CATALOGUE:
            self._workspace.catalogue.browse()
        else:
            self._choose(arrangement)
            self._asked_for &= {"Console"}
            self._workspace.board_wanted.emit()

    def _choose(self, arrangement: Arrangement) -> None:
        if self._settings.workspace != arrangement.value:
            self._settings.workspace = arrangement.value
            self._asked_for &= {"Console"}

    def _follow_tab(self) -> None:
        tab = self._workspace.tab
        self._asked_for &= _LASTING
        if tab.guide.board_name:
            self._choose(Arrangement.LEARN)
        elif tab.first.photo and self._is_classifier_under_board:
            # A photograph's controls take the classifier's place, and need a whole column.
            self._choose(Arrangement.PLAY)

    def is_open(self, name: str) -> bool:
        return name in self._shown

    def show_panel(self, name: str) -> None:
        """Bring a panel into view, with the arrangement that it belongs to."""
        self._workspace.board_wanted.emit()
        if name in HOMES:
            self._choose(HOMES[name])
        if name in _RIGHT_PANELS:
            self._asked_for -= {"Help"}
        self._asked_for |= {name}
        self._remember(name, is_hidden=False)
        self.asked.emit(name)
        self._workspace.changed.emit()

    def toggle(self, name: str) -> None:
        if not self.is_open(name):
            self.show_panel(name)
            if self.panels[name].focusProxy():
                self.panels[name].setFocus()
        else:
            self._asked_for -= {name}
            self._remember(name, is_hidden=True)
            self._workspace.board_wanted.emit()

    def _remember(self, name: str, is_hidden: bool) -> None:
        settings = self._settings
        if name == "Timeline":
            settings.timeline = not is_hidden
        elif name in _CLOSABLE and name in PANELS[self.arrangement]:
            key = self._key(name)
            others = tuple(each for each in settings.hidden_panels or () if each != key)
            settings.hidden_panels = (*others, key) if is_hidden else others

    def _key(self, name: str) -> str:
        """What the settings call a panel or a column of the present arrangement."""
        return f"{self.arrangement.value}/{name}"

    def _situation(self) -> Situation:
        workspace = self._workspace
        tab = workspace.tab
        # The board must not change its size under a stroke, nor again when Reset empties the plot.
        if tab.frame and tab.frame.samples[-1].generation > tab.frame.first_generation and not workspace.gesture:
            self._tabs_run.add(tab)
        hidden = {name for name in _CLOSABLE if self._key(name) in (self._settings.hidden_panels or ())}
        if not self._settings.timeline:
            hidden.add("Timeline")
        return Situation(
            self.arrangement,
            hidden=frozenset(hidden),
            asked_for=self._asked_for,
            is_full_screen=self.window().isFullScreen(),
            is_low=self.height() < _LOW_PIXELS,
            has_photo=bool(tab.first.photo or tab.has_photo),
            has_run=tab in self._tabs_run,
            is_lesson_without_library=bool(tab.guide.board_name) and not tab.guide.needs_library,
            has_open_task=self.has_open_task,
        )

    def put_guests_away(self) -> None:
        """Hide the panels that show only because they were asked for."""
        self._asked_for = frozenset()

    def arrange(self) -> None:
        is_board_hidden = self._pages.is_at_home or self._workspace.catalogue.is_in_front
        shown = frozenset[str]() if is_board_hidden else panels_in(self._situation())
        state = (shown, self.arrangement, self.height() < _TALL_PIXELS)
        if state == self._last_state:
            return
        self._last_state = state
        self._shown = shown
        self._place_classifier()
        focused = self.window().focusWidget()
        for name, panel in self.panels.items():
            if name not in shown and focused and panel.isAncestorOf(focused):
                self._pages.take_focus()
            # Panels are hidden before others are shown, or the window would widen to hold both.
            if name not in shown:
                panel.hide()
        self._left.setVisible(not shown.isdisjoint(_LEFT_PANELS))
        self._right.setVisible(any(self.panels[name].parent() is self._right for name in shown))
        for name in shown:
            self.panels[name].show()
        self.arranged.emit()
        self._share_width()

    def _place_classifier(self) -> None:
        classifier = self.panels["Classifier"]
        if not self._is_classifier_under_board and classifier.parent() is not self._right:
            self._right_column.insertWidget(0, classifier)
        elif self._is_classifier_under_board and classifier.parent() is not self._board:
            self._board_column.addWidget(classifier)
        self._right_column.setStretchFactor(classifier, 0 if self.is_classifier_brief else _CLASSIFIER_STRETCH)

    def _side_columns(self) -> dict[str, tuple[QWidget, _Width]]:
        """The columns in view that have a width of their own. The remaining one takes the rest."""
        columns: dict[str, tuple[QWidget, _Width]] = {
            "left": (self._left, _LEFT_WIDTH),
            "right": (self._right, _LESSON_WIDTH if "Lessons" in self._shown else _RIGHT_WIDTH),
        }
        if "Lab" in self._shown:
            columns["board"] = (self._board, _SIDE_BOARD_WIDTH)
        return {name: (part, width) for name, (part, width) in columns.items() if not part.isHidden()}

    def _share_width(self) -> None:
        widths = [0] * self.count()
        for name, (part, usual) in self._side_columns().items():
            own = self._settings.column_widths.get(self._key(name))
            widths[self.indexOf(part)] = own or max(usual.least, round(usual.share * self.width()))
        middle = self.panels["Lab"] if "Lab" in self._shown else self._board
        handles = self.handleWidth() * len(self._side_columns())
        widths[self.indexOf(middle)] = max(1, self.width() - handles - sum(widths))
        self.setSizes(widths)

    def _note_widths(self) -> None:
        widths = {self._key(name): part.width() for name, (part, _) in self._side_columns().items()}
        self._settings.column_widths = self._settings.column_widths | widths

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()
        self._share_width()
