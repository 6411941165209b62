"""The main window. It puts the parts together, and no part knows of it."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QMainWindow, QWidget

from lifelab.catalogue import library
from lifelab.core import Pattern
from lifelab.editor.commands.searches import SearchRequest
from lifelab.editor.errors import explain
from lifelab.editor.search_run import SearchRun
from lifelab.editor.workspace import Workspace
from lifelab.engines import warmup
from lifelab.storage.folders import RESOURCES
from lifelab.ui.appearance import Appearance
from lifelab.ui.arrangements import Arrangement
from lifelab.ui.bars.context_bar import ContextBar, Neighbours
from lifelab.ui.canvas.canvas import Canvas
from lifelab.ui.canvas.note_editor import NoteEditor
from lifelab.ui.classifier.panel import ClassifierPanel
from lifelab.ui.clipboard import paste_data
from lifelab.ui.commands.canvas_menu import show_canvas_menu
from lifelab.ui.commands.catalogue import CatalogueMenu
from lifelab.ui.commands.design import design_actions
from lifelab.ui.commands.edit import edit_actions
from lifelab.ui.commands.file import FileMenu
from lifelab.ui.commands.find import find_actions
from lifelab.ui.commands.help import help_actions
from lifelab.ui.commands.knowledge import knowledge_actions
from lifelab.ui.commands.lab import lab_actions, other_board_actions
from lifelab.ui.commands.marks import mark_actions
from lifelab.ui.commands.run import run_actions
from lifelab.ui.commands.scripts import script_actions
from lifelab.ui.commands.view import view_actions
from lifelab.ui.commands.workspaces import workspace_actions
from lifelab.ui.context import Context
from lifelab.ui.controls import column, holding
from lifelab.ui.keys import ENTER, is_text_field, keeps_key, stroke_mode_of
from lifelab.ui.lab.page import SearchPage
from lifelab.ui.lab.panel import LabPanel
from lifelab.ui.lab.search_list import SearchList
from lifelab.ui.menus import Menus
from lifelab.ui.palette.palette import Palette
from lifelab.ui.palette.suggestions import palette_search
from lifelab.ui.panels.design import DesignPanel
from lifelab.ui.panels.help import HelpPanel
from lifelab.ui.panels.lessons import LessonPanel
from lifelab.ui.panels.pattern_tabs import PatternTabs
from lifelab.ui.panels.photo import PhotoPanel
from lifelab.ui.shell.desk import Desk
from lifelab.ui.shell.docks import Docks
from lifelab.ui.shell.full_screen import FullScreenControls
from lifelab.ui.shell.kept_tabs import TabKeeper
from lifelab.ui.shell.notices import NoticeStack
from lifelab.ui.shell.pages import Pages
from lifelab.ui.shell.recovery import RecoveryKeeper
from lifelab.ui.shell.status_bar import StatusBar
from lifelab.ui.shell.toolbar import ToolBar
from lifelab.ui.shell.top_row import TopRow
from lifelab.ui.widgets.list_search import ListSearch

# Room for the title bar and borders, whose size is not known before the window is shown, and for a task bar.
_FRAME = QSize(24, 80)
_WARM_UP_DELAY_SECONDS = 0.2
# The first pattern fills the view, with room for its widest phase.
_FIRST_MARGIN_CELLS = 3
_FIRST_CLOSENESS = 2
_WELCOME = "Press Space to run this pulsar. Click to draw, drag in patterns from the library, or press F1."


class _Ending(Enum):
    """What becomes of the tabs when the window closes."""

    KEPT = auto()
    # They could not be kept, and the user has saved or given up the unsaved ones.
    SETTLED = auto()


class MainWindow(QMainWindow):
    # Carries a function from any thread to the GUI thread.
    _posted = Signal(object)

    def __init__(self, sources: Sequence[str] = ()) -> None:
        super().__init__()
        # None until the window may close.
        self._ending: _Ending | None = None
        self._is_shut_down = False
        self._was_full_screen = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self.workspace = workspace = Workspace(self._posted.emit, self._call_later)
        workspace.watch_board()
        self.appearance = Appearance(workspace)
        self.canvas = Canvas(workspace)
        self.menus = Menus(self, workspace, self.appearance)
        self.context = Context(workspace, self.appearance, self.canvas, self.menus)
        self.recovery = RecoveryKeeper(self, workspace)
        self._tab_keeper = TabKeeper(workspace, self.recovery)
        self.note_editor = NoteEditor(workspace, self.canvas)
        ListSearch(self)
        self._file_menu = FileMenu(self.context)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self._lay_out(self.context)
        neighbours = Neighbours(self.desk.caption_bar, self.status, self.desk.tab_strip, self.desk.new_tab_button)
        self.context_bar = ContextBar(self.context, self.notices.shown.values, neighbours)
        self.command_palette = Palette(self.context, palette_search(self.context, self.lessons.runner))
        self._add_actions(self.context)
        self.desk.timeline.menu_wanted.connect(
            lambda position: self.menus.popup(self, [("export_history", "Export as CSV…")], position)
        )
        self.canvas.menu_wanted.connect(lambda position: show_canvas_menu(self.context, position))
        workspace.changed.connect(self._refresh)
        workspace.tab_switched.connect(lambda: workspace.view.fill_screen(self.isFullScreen()))
        workspace.saving_settings.connect(self._note_layout)
        self.appearance.apply()
        self._open_first(sources)
        self._warmup = warmup.BackgroundWarmup(lambda: self._posted.emit(workspace.kernels_loaded.emit))
        # The window comes first; the kernels can load while the user looks at it.
        self._call_later(_WARM_UP_DELAY_SECONDS, self._warmup.start)

    def _call(self, callback: Callable[[], object]) -> None:
        if not self._is_shut_down:
            callback()

    def _call_later(self, seconds: float, callback: Callable[[], object]) -> None:
        QTimer.singleShot(round(seconds * 1000), self, lambda: self._call(callback))

    def _lay_out(self, context: Context) -> None:
        self.top_row = TopRow(context, self)
        self.toolbar = ToolBar(context, self)
        self.status = StatusBar(self.workspace)
        self.addToolBar(self.top_row)
        self.addToolBarBreak()
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.desk = Desk(context, self._file_menu.close_tab)
        self.pages = Pages(context, self.desk)
        self.docks = Docks(context, self.pages, self._make_panels(context))
        self.docks.arranged.connect(self._suit_arrangement)
        self.docks.asked.connect(self._make_room)
        self.design.task_changed.connect(self._note_task)
        self.workspace.searches.run_wanted.connect(self._show_run)
        self.workspace.searches.requested.connect(self._start_requested)
        self.setCentralWidget(holding(column(self.docks)))
        self.notices = NoticeStack(self.workspace, self, self.desk.stage, self.status.hint)
        self.full_screen_controls = FullScreenControls(context, self.desk)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1360, 840)))
        self.restoreGeometry(QByteArray.fromBase64(self.workspace.settings.geometry.encode()))

    def _make_panels(self, context: Context) -> dict[str, QWidget]:
        self.patterns = PatternTabs(context)
        self.classifier = ClassifierPanel(context)
        self.lab = LabPanel(context)
        self.search_list = SearchList(context, self.lab)
        self.lessons = LessonPanel(context)
        self.help = HelpPanel(context, palette_search(context, self.lessons.runner))
        self.design = DesignPanel(context)
        self.photo_panel = PhotoPanel(context)
        self.photo_panel.shows_cells.toggled.connect(self.desk.show_cells_beside_photo)
        self.photo_panel.hide()
        self.workspace.frame_changed.connect(self._show_classifier_or_photo)
        return {
            "Library": self.patterns,
            "Searches": self.search_list,
            "Lab": self.lab,
            "Classifier": holding(column(self.classifier, self.photo_panel)),
            "Design": self.design,
            "Lessons": self.lessons,
            "Help": self.help,
            "Timeline": self.desk.timeline,
            "Console": self.desk.console,
        }

    def _show_classifier_or_photo(self) -> None:
        has_photo = self.workspace.tab.has_photo
        self.classifier.setHidden(has_photo)
        self.photo_panel.setVisible(has_photo)

    def _suit_arrangement(self) -> None:
        self.classifier.set_brief(self.docks.is_classifier_brief)
        self.status.is_calm = self.docks.arrangement in (Arrangement.PLAY, Arrangement.LEARN)

    def _note_task(self) -> None:
        self.docks.has_open_task = self.design.open_page is not None
        self.docks.arrange()

    def _make_room(self, panel: str) -> None:
        """In a low window a task has the classifier's room."""
        if panel == "Classifier" and self.docks.is_open("Design") and not self.docks.is_open(panel):
            self.design.show_cards()

    def _show_run(self, run: SearchRun[Any]) -> None:
        self._bring_up_page(run).show_setup()

    def _start_requested(self, request: SearchRequest) -> None:
        run = self.workspace.searches.run_of(request.name)
        page = self._bring_up_page(run)
        # A design task's answer is accepted on the board, which keeps the keyboard.
        if not run.tab:
            page.go.setFocus()
        page.start_with(request.values)

    def _bring_up_page(self, run: SearchRun[Any]) -> SearchPage[Any]:
        page: SearchPage[Any]
        if run.tab:
            page = self.design.show_task(run.kind.name)
            self.docks.show_panel("Design")
        else:
            page = self.lab.show_page(run.kind.name)
            self.docks.show_panel("Lab")
        return page

    def _show_bars(self) -> None:
        shows_board = not (self.pages.is_at_home or self.workspace.catalogue.is_in_front)
        is_bare = shows_board and self.isFullScreen()
        for bar in (self.toolbar, self.status, self.desk.tab_strip):
            bar.setVisible(shows_board and not is_bare)
        for bar in (self.menuBar(), self.top_row):
            bar.setHidden(is_bare)
        view = self.workspace.tab.view
        self.desk.caption_bar.setHidden(is_bare and not (view.ghost or view.proposal))

    def _add_actions(self, context: Context) -> None:
        self.menus.add(
            self._file_menu.actions(chain(other_board_actions(context), script_actions(context, self.docks)))
        )
        self.menus.add(edit_actions(context, find_actions(self.workspace)))
        self.menus.add(mark_actions(self.workspace))
        self.menus.add(workspace_actions(context, self.docks))
        self.menus.add(view_actions(context, self.docks, self.pages, self.patterns, self.desk))
        self.menus.add(run_actions(context, self.docks))
        self.menus.add(design_actions(context, self.docks, self.design))
        self.menus.add(CatalogueMenu(context, self.patterns.catalogue, self.desk).actions())
        self.menus.add(knowledge_actions(self.workspace, self.desk))
        self.menus.add(lab_actions(context, self.docks, self.lab))
        self.menus.add(help_actions(context, self.docks, self.lessons, self.command_palette))
        self.menus.bind_keys()

    def _open_first(self, sources: Sequence[str]) -> None:
        workspace = self.workspace
        if workspace.settings_file.is_new and not sources and (sample := library.named("pulsar")):
            workspace.open_spare(Pattern(library.pattern_of(sample).board), _FIRST_MARGIN_CELLS, _FIRST_CLOSENESS)
            first = workspace.tab
            welcome = workspace.notices.ask(_WELCOME)

            def dismiss_when_used() -> None:
                is_used = first.view.ghost or first.is_modified or first.is_playing
                if is_used or workspace.tab is not first or self.docks.arrangement is not Arrangement.PLAY:
                    workspace.notices.dismiss(welcome)

            workspace.changed.connect(dismiss_when_used)
        if complaint := workspace.settings_file.complaint:
            workspace.notices.fault(complaint)
        self.pages.show_board()
        if not self._tab_keeper.bring_back(partial(self._open_sources, sources)):
            # After a crash or a full disk, or from an earlier release, only the files and names of tabs are known.
            self._open_sources(sources or workspace.settings.tabs or ())
            if not sources and workspace.settings.tabs == () and not complaint:
                self.pages.show_home()
        workspace.searches.offer_interrupted()
        self.recovery.offer()

    def _open_sources(self, sources: Sequence[str]) -> None:
        """What has just come back as a tab is not opened twice."""
        workspace = self.workspace
        for source in sources:
            names = (source, str(Path(source).absolute()))
            if tab := next((tab for tab in workspace.tabs if source and str(tab.path or tab.source) in names), None):
                workspace.switch_to(tab)
            else:
                workspace.files.open(source)

    def _refresh(self) -> None:
        tab = self.workspace.tab
        self.menus.refresh(self.pages.is_at_home)
        self._show_bars()
        # Qt takes [*] in a title for its own mark of changes.
        title = f"{tab.title[:100]}{' •' if tab.is_modified else ''} – LifeLab".replace("[*]", "[*][*]")
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if not self.canvas.has_keyboard and keeps_key(self.focusWidget(), event):
                event.accept()
                return True
            self.workspace.input.stroke_mode = stroke_mode_of(event) or self.workspace.input.stroke_mode
        elif event.type() == QEvent.Type.WindowStateChange and hasattr(self, "full_screen_controls"):
            self._follow_full_screen()
        elif event.type() == QEvent.Type.WindowDeactivate:
            self.workspace.input.stroke_mode = "toggle"
        return super().event(event)

    def _follow_full_screen(self) -> None:
        if self.isFullScreen() != self._was_full_screen:
            self._was_full_screen = self.isFullScreen()
            self.docks.put_guests_away()
            self.workspace.view.fill_screen(self.isFullScreen())
            self.workspace.changed.emit()
            self.pages.take_focus()
        self.full_screen_controls.wake()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() == Qt.Key.Key_Escape and is_text_field(focused):
            self.desk.take_focus()
        elif event.key() == Qt.Key.Key_Control:
            self.workspace.circuits.set_free(True)
        elif event.key() in ENTER and isinstance(focused, QAbstractButton):
            focused.click()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Control:
            self.workspace.circuits.set_free(False)
        # With Shift down, the release of 1 arrives as another character.
        key = stroke_mode_of(event) or (self.workspace.input.stroke_mode if event.text() else None)
        if not event.isAutoRepeat() and key == self.workspace.input.stroke_mode:
            self.workspace.input.stroke_mode = "toggle"

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paste_data(self.workspace, event.mimeData(), "The dropped text", opens_files=True)
        # A move would have the other program delete what was dragged.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _note_layout(self) -> None:
        self.workspace.settings.geometry = bytes(self.saveGeometry().toBase64().data()).decode()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._ending and self._tab_keeper.may_hold_unsaved_work:
            self._tab_keeper.put_away(partial(self._allow_closing, _Ending.KEPT), self._ask_about_unsaved_work)
            event.ignore()
        else:
            self._ending = self._ending or _Ending.KEPT
            self.shut_down()

    def _ask_about_unsaved_work(self, error: Exception) -> None:
        self.workspace.notices.fault(f"The tabs cannot be kept for the next start. {explain(error)}")
        self._file_menu.settle_unsaved(list(self.workspace.tabs), partial(self._allow_closing, _Ending.SETTLED))

    def _allow_closing(self, ending: _Ending) -> None:
        self._ending = self._ending or ending
        QTimer.singleShot(0, self, self.close)

    def abandon(self) -> None:
        """Close without questions, and keep the tabs as far as the disk allows."""
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._allow_closing(_Ending.KEPT)

    def shut_down(self) -> None:
        if self._is_shut_down:
            return
        self._is_shut_down = True
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.notices.close()
        if self._ending:
            self.workspace.remember_tabs()
        self.workspace.close()
        if self._ending is _Ending.KEPT:
            self._tab_keeper.close()
        elif not self._ending:
            self.recovery.write_unsaved()
        self.recovery.close(discards=self._ending is _Ending.SETTLED)
        self._warmup.stop()
