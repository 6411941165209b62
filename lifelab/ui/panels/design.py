"""The Design panel: a card for each task, and its page, whose answers show on the board and stay with its tab."""

from functools import cached_property
from typing import cast
from weakref import WeakKeyDictionary, WeakSet

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QToolButton, QWidget

from lifelab.core import Bytes
from lifelab.editor.runtime.events import Event
from lifelab.editor.search_run import FURTHER_FACTOR, SearchRun, Table
from lifelab.editor.tab import Tab
from lifelab.render.thumbnail import thumbnail_frames
from lifelab.searches.answer import Answer, Solution
from lifelab.searches.parameters import Size
from lifelab.searches.specification import Page
from lifelab.searches.task import Task
from lifelab.ui.appearance import TIGHT, USUAL
from lifelab.ui.context import Context
from lifelab.ui.controls import (
    STRETCH,
    button,
    column,
    described,
    focus_first_in,
    holding,
    label,
    pixmap_of,
    row,
    set_role,
)
from lifelab.ui.lab.page import LazyPages, SearchPage
from lifelab.ui.lab.task_cards import TaskCards

_PARTIAL_PIXELS = 200


class DesignPage(SearchPage[Answer]):
    def __init__(self, context: Context, run: SearchRun[Answer]) -> None:
        super().__init__(context, run)
        # The solution that was last put on the board, and the size of its group then.
        self._proposed: Solution | None = None
        self._proposed_group_size = 0
        self._runs_seen = WeakSet([run])
        run.digest = self._picture_of_partial
        self.title.hide()
        self.export.hide()
        self.table.holds_originals = True
        self.table.selectionModel().selectionChanged.connect(self._propose_if_new)
        self.table.pressed.connect(self._propose_again)
        context.workspace.changed.connect(self._follow_board)
        self._follow_board()

    def show_run(self, run: SearchRun[Answer]) -> None:
        """Show the task as it stands on another tab."""
        if run is self.run:
            return
        if run not in self._runs_seen:
            self._runs_seen.add(run)
            run.digest = self._picture_of_partial
            self.listen_to(run)
        self.run = run
        # The answer that was chosen there stays off the board until it is asked for again.
        self._proposed = run.chosen_key if isinstance(run.chosen_key, Solution) else None
        with QSignalBlocker(self.filter):
            self.filter.setText(run.wanted)
        self.table.show_rows([], {})
        self.show_setup()
        self.show_table()
        self.show_state()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._choose_row()

    def lay_out(self) -> None:
        self.further = button(
            "Look further", f"Search for {FURTHER_FACTOR} times as long", lambda: self.run.look_further()
        )
        self.accept = button("Accept", "", self._workspace.accept, "primary")
        self._context.menus.give_tip(self.accept, "Make the change that the board shows", "place")
        first_uses = row(self.accept, self.export_one, spacing=TIGHT)
        first_uses.setStretchFactor(self.accept, 1)
        self.uses.insertLayout(0, first_uses)
        self.partial = described(label(), "Longest partial ship")
        self.partial.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._partial_box = holding(column(label("The longest partial ship", "small"), self.partial, STRETCH))
        self.lay_out_round(self.form, column(self.further, self._partial_box, self.filter, self.export))

    def _picture_of_partial(self, answer: Answer) -> Bytes | None:
        """A worker calls this."""
        if not answer.partial:
            return None
        pixels = round(_PARTIAL_PIXELS * self._workspace.pixel_ratio)
        return thumbnail_frames([answer.partial.board], (0, 0), pixels, self._context.appearance.thumbnail_theme)[0]

    def show_table(self) -> None:
        super().show_table()
        table = self.run.table
        if table and table.digest is not None:
            self.partial.setPixmap(pixmap_of(table.digest, self._workspace.pixel_ratio))
        else:
            self.partial.clear()
        if table and table.outcome.conflict and isinstance(table.search, Task) and self._is_of_current_tab:
            self._workspace.design.blame(table.search, table.outcome)
        else:
            self._choose_row()

    @property
    def _is_of_current_tab(self) -> bool:
        return self.run.tab is self._workspace.tab

    def _choose_row(self) -> None:
        """Keep to the group that was chosen, or else take the first; and keep the board up to date with it."""
        table = self.run.table
        if not (table and table.rows and self._is_of_current_tab):
            return
        if not self.table.chosen and self.isVisible():
            self.table.setCurrentIndex(self.table.index_of(self._place_of_chosen_group(table)))
        elif self.table.chosen and self._workspace.design.is_proposing and self._has_group_grown():
            self._propose()

    def _place_of_chosen_group(self, table: Table[Answer]) -> int:
        """A group goes by its best solution, and the search may have found a better one."""
        chosen = self.run.chosen_key
        if not isinstance(chosen, Solution):
            return 0
        key_of = table.outcome.group_key
        places = (place for best, place in table.places.items() if key_of(cast(Solution, best)) == key_of(chosen))
        return next(places, 0)

    def _has_group_grown(self) -> bool:
        """Whether the search has found alternatives to the solution on the board since that was put there."""
        if not (self._proposed and self.run.table):
            return False
        return len(self.run.table.outcome.groups.get(self._proposed, ())) > self._proposed_group_size

    def _propose_if_new(self) -> None:
        if self.table.chosen and self.table.chosen.key is not self._proposed:
            self._propose()

    def _propose_again(self) -> None:
        """A click on the chosen row brings back an answer that has been dismissed from the board or the hand."""
        if not self._workspace.design.is_proposing and not self._workspace.ghost.ghost:
            self._propose()

    def _propose(self) -> None:
        chosen, table = self.table.chosen, self.run.table
        if not self._is_of_current_tab:
            return
        if chosen and table and isinstance(table.search, Task) and isinstance(chosen.key, Solution):
            group = table.outcome.groups[chosen.key]
            self._proposed = self.run.chosen_key = chosen.key
            self._proposed_group_size = len(group)
            self._workspace.design.propose(table.search, group)

    def _follow_board(self) -> None:
        proposal = self._workspace.design.proposal
        self.accept.setVisible(bool(proposal and proposal.changes and not proposal.is_suggestion))
        selection = self._workspace.tab.selection
        for name, parameter in self.form.parameters.items():
            if isinstance(parameter, Size):
                self.form.fields[name].setEnabled(not selection)
                if selection:
                    self.form.fill({name: f"{selection.width}x{selection.height}"})

    def show_state(self) -> None:
        super().show_state()
        answer = self.run.table.outcome if self.run.table else None
        self.further.setVisible(self.run.can_look_further)
        self.filter.setVisible(bool(self.run.kind.filter_hint and answer and answer.solutions))
        set_role(self.go, "" if self.table.rows else "primary")
        self._partial_box.setVisible(bool(answer and answer.partial))
        has_table = bool(self.table.rows or self.filter.text())
        if self.table.hasFocus() and not has_table:
            # Qt would pass the focus on to the toolbar, where Space presses a button.
            self.setFocus()
        self.table.setVisible(has_table)


class DesignPanel(QWidget):
    """Shows the cards, or the task that is open on the current tab. `pages` has the pages by the tasks' names."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._workspace = context.workspace
        self.kinds = [kind for kind in context.workspace.searches.kinds if kind.page is Page.ANSWER]
        self.pages = LazyPages(self._make_page)
        self.open_page: DesignPage | None = None
        # A task's page has taken the place of the cards or of another page, or the cards are back.
        self.task_changed = Event[()]()
        self._open_tasks = WeakKeyDictionary[Tab, str]()
        self._stack = QStackedWidget()
        self.back = described(QToolButton(), "All tasks", "Back to the cards of all tasks")
        self.back.setText("All tasks")
        self.back.setArrowType(Qt.ArrowType.LeftArrow)
        self.back.setIconSize(QSize(10, 10))
        self.back.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.back.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.back.clicked.connect(self.show_cards)
        self.title = label(role="strong")
        self._head = holding(row(self.title, STRETCH, self.back))
        self._head.setContentsMargins(USUAL, TIGHT, TIGHT, 0)
        self.setLayout(column(label(role="line"), self._head, self._stack, spacing=0))
        self._head.hide()
        self._workspace.tab_switched.connect(self._follow_tab)

    @cached_property
    def cards(self) -> TaskCards:
        """They are made when they are first shown."""
        self._stack.addWidget(cards := TaskCards(self._context, self.kinds))
        return cards

    def _make_page(self, name: str) -> DesignPage:
        self._stack.addWidget(page := DesignPage(self._context, self._workspace.searches.run_of(name)))
        return page

    def showEvent(self, _event: QShowEvent) -> None:
        if not self.open_page:
            self._show(self.cards)

    def show_task(self, name: str) -> DesignPage:
        self._open_tasks[self._workspace.tab] = name
        self._follow_tab()
        return self.pages[name]

    def show_cards(self) -> None:
        """A task that is under way goes on."""
        self._open_tasks.pop(self._workspace.tab, None)
        self._follow_tab()

    def _follow_tab(self) -> None:
        name = self._open_tasks.get(self._workspace.tab)
        self.open_page = page = self.pages[name] if name else None
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        if page:
            page.show_run(self._workspace.searches.run_of(page.run.kind.name))
            self.title.setText(page.run.kind.title)
            self._show(page)
        elif self.isVisible():
            self._show(self.cards)
        self._head.setVisible(page is not None)
        if had_focus and page:
            page.go.setFocus()
        elif had_focus:
            focus_first_in(self)
        self.task_changed.emit()

    def _show(self, shown: QWidget) -> None:
        self._stack.setCurrentWidget(shown)
        # A hidden page would still lend the panel its least size.
        for other in map(self._stack.widget, range(self._stack.count())):
            policy = QSizePolicy.Policy.Preferred if other is shown else QSizePolicy.Policy.Ignored
            other.setSizePolicy(policy, policy)
