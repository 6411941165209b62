"""The main window. It puts the parts together, and no part knows of it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QMainWindow, QStackedWidget, QWidget

from lifelab.catalogue import library
from lifelab.core import Pattern
from lifelab.editor.workspace import Workspace
from lifelab.engines import warmup
from lifelab.storage.folders import RESOURCES
from lifelab.ui.appearance import Appearance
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
from lifelab.ui.commands.lab import lab_actions
from lifelab.ui.commands.marks import mark_actions
from lifelab.ui.commands.run import run_actions
from lifelab.ui.commands.scripts import script_actions
from lifelab.ui.commands.view import view_actions
from lifelab.ui.context import Context
from lifelab.ui.keys import ENTER, is_text_field, keeps_key, stroke_mode_of
from lifelab.ui.lab.panel import LabPanel
from lifelab.ui.menus import Menus
from lifelab.ui.panels.design import DesignPanel
from lifelab.ui.panels.help import HelpPanel
from lifelab.ui.panels.lessons import LessonPanel
from lifelab.ui.panels.pattern_tabs import PatternTabs
from lifelab.ui.panels.photo import PhotoPanel
from lifelab.ui.shell.desk import Desk
from lifelab.ui.shell.docks import Activity, Docks
from lifelab.ui.shell.full_screen import FullScreenControls
from lifelab.ui.shell.notices import NoticeStack
from lifelab.ui.shell.pages import Pages
from lifelab.ui.shell.recovery import RecoveryKeeper
from lifelab.ui.shell.status_bar import StatusBar
from lifelab.ui.shell.toolbar import ToolBar

# Room for the title bar and borders, whose size is not known before the window is shown, and for a task bar.
_FRAME = QSize(24, 80)
_WARM_UP_DELAY_SECONDS = 0.2
_WELCOME = "Press Space to run this pulsar. Click to draw, drag in patterns from the library, or press F1."


class MainWindow(QMainWindow):
    # Carries a function from any thread to the GUI thread.
    _posted = Signal(object)

    def __init__(self, sources: Sequence[str] = ()) -> None:
        super().__init__()
        self._may_close = False
        self._is_shut_down = False
        self._is_abandoned = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self.workspace = workspace = Workspace(self._posted.emit, self._call_later)
        workspace.watch_board()
        self.appearance = Appearance(workspace)
        self.canvas = Canvas(workspace)
        self.menus = Menus(self, workspace, self.appearance)
        self.context = Context(workspace, self.appearance, self.canvas, self.menus)
        self.recovery = RecoveryKeeper(self, workspace)
        self.note_editor = NoteEditor(workspace, self.canvas)
        self._file_menu = FileMenu(self.context)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self._lay_out(self.context)
        self._add_actions(self.context)
        self.desk.timeline.menu_wanted.connect(
            lambda position: self.menus.popup(self, [("export_history", "Export as CSV…")], position)
        )
        self.canvas.menu_wanted.connect(lambda position: show_canvas_menu(self.context, position))
        workspace.changed.connect(self._refresh)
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
        settings = self.workspace.settings
        self.toolbar = ToolBar(context, self)
        self.status = StatusBar(self.workspace)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.patterns = PatternTabs(context)
        self.classifier = ClassifierPanel(context)
        self.help = HelpPanel(context)
        self.lab = LabPanel(context)
        self.lessons = LessonPanel(context)
        self.desk = Desk(context, self._file_menu.close_tab)
        self.design = DesignPanel(context)
        self.photo_panel = PhotoPanel(context)
        about_board = QStackedWidget()
        about_board.addWidget(self.classifier)
        about_board.addWidget(self.photo_panel)
        self.workspace.frame_changed.connect(lambda: about_board.setCurrentIndex(self.workspace.tab.has_photo))
        self.photo_panel.shows_cells.toggled.connect(self.desk.show_cells_beside_photo)
        panels = {
            "Library": self.patterns,
            "Classifier": about_board,
            "Design": self.design,
            "Lab": self.lab,
            "Lessons": self.lessons,
            "Help": self.help,
        }
        self.docks = Docks(self, context, panels, {"Timeline": self.desk.timeline, "Console": self.desk.console})
        all_but_toolbar = (self.status, *self.docks.docks.values())
        distractions = (self.docks.docks["Library"], self.desk.timeline)
        unneeded: dict[Activity, Sequence[QWidget]] = {
            Activity.HOME: (self.toolbar, *all_but_toolbar),
            Activity.CATALOGUE: all_but_toolbar,
            Activity.FULL_SCREEN: (self.toolbar, *all_but_toolbar, self.menuBar(), *self.desk.surroundings),
            Activity.LESSON: distractions,
            Activity.PHOTO: distractions,
        }
        self.pages = Pages(context, self.desk, self.docks, unneeded)
        self.setCentralWidget(self.pages)
        self.notices = NoticeStack(self.workspace, self.pages, self.desk.stage)
        self.full_screen_controls = FullScreenControls(context, self.desk)
        self.desk.timeline.setHidden(not settings.timeline)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1360, 840)))
        self.restoreGeometry(QByteArray.fromBase64(settings.geometry.encode()))
        self.docks.restore(settings.layout)

    def _add_actions(self, context: Context) -> None:
        self.menus.add(self._file_menu.actions(script_actions(context, self.docks)))
        self.menus.add(edit_actions(context, find_actions(self.workspace)))
        self.menus.add(mark_actions(self.workspace))
        self.menus.add(view_actions(context, self.docks, self.pages, self.patterns, self.desk))
        self.menus.add(run_actions(context, self.docks))
        self.menus.add(design_actions(context, self.docks, self.design))
        self.menus.add(CatalogueMenu(context, self.patterns.catalogue, self.desk).actions())
        self.menus.add(lab_actions(context, self.docks, self.lab))
        self.menus.add(help_actions(context, self.docks, self.lessons))

    def _open_first(self, sources: Sequence[str]) -> None:
        workspace = self.workspace
        if workspace.settings_file.is_new and not sources and (sample := library.named("pulsar")):
            workspace.open_spare(Pattern(library.pattern_of(sample).board), margin=24)
            first = workspace.tab
            welcome = workspace.notices.ask(_WELCOME)

            def dismiss_when_used() -> None:
                if workspace.tab is not first or first.view.ghost or first.is_modified or first.is_playing:
                    workspace.notices.dismiss(welcome)

            workspace.frame_changed.connect(dismiss_when_used)
        if complaint := workspace.settings_file.complaint:
            workspace.notices.fault(complaint)
        for source in sources or workspace.settings.tabs or ():
            workspace.files.open(source)
        self.pages.show_board()
        if not sources and workspace.settings.tabs == () and not complaint:
            self.pages.show_home()
        self.recovery.offer()

    def _refresh(self) -> None:
        tab = self.workspace.tab
        self.menus.refresh(self.pages.is_at_home)
        self.toolbar.setEnabled(not self.workspace.catalogue.is_in_front)
        # Qt takes [*] in a title for its own mark of changes.
        title = f"{tab.title[:100]}{' •' if tab.is_modified else ''} – LifeLab".replace("[*]", "[*][*]")
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if keeps_key(self.focusWidget(), event):
                event.accept()
                return True
            self.workspace.input.stroke_mode = stroke_mode_of(event) or self.workspace.input.stroke_mode
        elif event.type() == QEvent.Type.WindowStateChange and hasattr(self, "full_screen_controls"):
            self.pages.arrange()
            self.full_screen_controls.wake()
        elif event.type() == QEvent.Type.WindowDeactivate:
            self.workspace.input.stroke_mode = "toggle"
        return super().event(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        seen = set()
        while (has_moved := super().focusNextPrevChild(forwards)) and self.docks.hides(widget := self.focusWidget()):
            if widget in seen:
                break
            seen.add(widget)
        return has_moved

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() == Qt.Key.Key_Escape and is_text_field(focused):
            self.desk.take_focus()
        elif event.key() == Qt.Key.Key_Control:
            self.workspace.circuits.set_free(True)
        elif event.key() in ENTER and isinstance(focused, QAbstractButton):
            focused.click()
        elif event.key() == Qt.Key.Key_Down and focused is self.patterns.current.search:
            self.patterns.current.list.setFocus()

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
        settings = self.workspace.settings
        settings.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        if self.pages.is_usual:
            settings.timeline = not self.desk.timeline.isHidden()
            settings.layout = self.docks.layout()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self._file_menu.settle_unsaved(list(self.workspace.tabs), self._allow_closing)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.shut_down()

    def _allow_closing(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def abandon(self) -> None:
        """Close without questions; unsaved work is left for recovery."""
        self._is_abandoned = self._is_abandoned or not self._may_close
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._allow_closing()

    def shut_down(self) -> None:
        if self._is_shut_down:
            return
        self._is_shut_down = True
        for timer in self.findChildren(QTimer):
            timer.stop()
        if self._may_close:
            self.workspace.remember_tabs()
        self.workspace.close()
        self.recovery.close(discards=self._may_close and not self._is_abandoned)
        self._warmup.stop()
