"""The main window: it holds the parts together and leaves the work to them."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.metadata import version

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QMainWindow, QSizePolicy, QSplitter, QStackedWidget, QTabWidget, QWidget

from lifelab.catalogue import library
from lifelab.catalogue.database import CatalogueDamaged
from lifelab.core import Pattern
from lifelab.editor.errors import explain, sentence
from lifelab.editor.runtime.workers import Worker
from lifelab.editor.settings import SettingsFile
from lifelab.editor.tab import Tab
from lifelab.engines import warmup
from lifelab.engines.protocol import EngineOptions
from lifelab.storage.folders import RESOURCES
from lifelab.ui.appearance import Appearance
from lifelab.ui.canvas.canvas import Canvas
from lifelab.ui.canvas.label_controller import LabelController
from lifelab.ui.commands.cataloguing import Cataloguing
from lifelab.ui.commands.editing import Editing
from lifelab.ui.commands.exporting import Exporting
from lifelab.ui.commands.files import Files
from lifelab.ui.commands.placing import Placing
from lifelab.ui.commands.running import Running
from lifelab.ui.commands.variants import Variants
from lifelab.ui.commands.viewing import Viewing
from lifelab.ui.lab.panel import LabPanel
from lifelab.ui.panels.catalogue import CataloguePanel
from lifelab.ui.panels.classifier import ClassifierPanel
from lifelab.ui.panels.help import HelpPanel
from lifelab.ui.panels.home import Home
from lifelab.ui.panels.lessons import LessonPanel
from lifelab.ui.panels.library import LibraryPanel
from lifelab.ui.panels.photo import PhotoBar, PhotoView
from lifelab.ui.panels.scoreboard import Scoreboard
from lifelab.ui.panels.timeline import Timeline
from lifelab.ui.shell.docks import Docks
from lifelab.ui.shell.menus import Menus
from lifelab.ui.shell.notices import Notice, Notices
from lifelab.ui.shell.recovery import RecoveryKeeper
from lifelab.ui.shell.status_bar import StatusBar
from lifelab.ui.shell.tab_bar import Tabs
from lifelab.ui.shell.toolbar import ToolBar
from lifelab.ui.widgets.controls import column, row
from lifelab.ui.widgets.keys import ENTER, STROKE_KEYS, is_text_field, keeps_key
from lifelab.ui.widgets.pattern_list import PatternListPanel

_WELCOME = "Press Space to run this pulsar. Click to draw, drag in patterns from the library, or press F1."


class MainWindow(QMainWindow):
    # The current board has a new frame or selection, or another board has become current.
    framed = Signal()
    kernels_loaded = Signal()
    restyled = Signal()

    def __init__(self, sources: Sequence[str] = ()) -> None:
        super().__init__()
        self._settings_file = SettingsFile()
        self.settings = self._settings_file.settings
        self.workers: list[Worker] = []
        self._may_close = self._is_shut_down = self._is_abandoned = False
        self._hidden_for_home: list[QWidget] = []
        self._welcome: Notice | None = None
        self.appearance = Appearance(self.settings.appearance)
        self.appearance.apply()
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self.artist = self.new_worker()
        self.canvas: Canvas = Canvas(self.settings)
        self.tabs: Tabs = Tabs(self)
        self.files: Files = Files(self)
        self.cataloguing: Cataloguing = Cataloguing(self)
        self.editing: Editing = Editing(self)
        self.viewing: Viewing = Viewing(self)
        self.running: Running = Running(self)
        self.exporting: Exporting = Exporting(self)
        self.variants: Variants = Variants(self)
        self.placing: Placing = Placing(self)
        self.spotting: LabelController = LabelController(self)
        self.recovery, self.menus = RecoveryKeeper(self), Menus(self)
        self._lay_out()
        self._warmup = warmup.BackgroundWarmup(self.kernels_loaded.emit)
        # A new frame names the engine that is now at work.
        self.kernels_loaded.connect(self._redraw)
        self.canvas.remarked.connect(self.report)
        self._open_first(sources)
        self.apply_appearance()
        # The window comes first; the kernels can load while the user looks at it.
        QTimer.singleShot(200, self, self._start_warmup)

    def _lay_out(self) -> None:
        self.toolbar, self.status = ToolBar(self), StatusBar(self)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.library, self.classifier, self.help = LibraryPanel(self), ClassifierPanel(self), HelpPanel(self)
        self.mine: CataloguePanel = CataloguePanel(self)
        self.lab: LabPanel = LabPanel(self)
        self.lessons: LessonPanel = LessonPanel(self)
        self.scoreboard, self.photo_bar, self.picture = Scoreboard(self), PhotoBar(self), PhotoView(self)
        self._shelves = QTabWidget()
        self._shelves.tabBar().setAccessibleName("Shelves")
        self._shelves.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for shelf, title in ((self.library, "Built in"), (self.mine, "My catalogue")):
            self._shelves.addTab(shelf, title)
        self._shelves.currentChanged.connect(lambda: self.canvas.setFocus())
        self.timeline, self.home = Timeline(self), Home(self)
        splitter, stage = QSplitter(Qt.Orientation.Vertical), QWidget()
        side_by_side = row(spacing=0)
        for part in (self.picture, self.canvas):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            side_by_side.addWidget(part, 1)
        stage.setLayout(column(self.scoreboard, self.photo_bar, side_by_side, spacing=0))
        for stretch, widget in ((1, stage), (0, self.timeline)):
            splitter.addWidget(widget)
            splitter.setStretchFactor(splitter.count() - 1, stretch)
        splitter.setChildrenCollapsible(False)
        splitter.setSizes([1000, 96])
        self._desk, self._pages = QWidget(), QStackedWidget()
        self._desk.setLayout(column(self.tabs, splitter, spacing=0))
        self._pages.addWidget(self._desk)
        self._pages.addWidget(self.home)
        self.setCentralWidget(self._pages)
        self.notices = Notices(self._pages, self.canvas)
        panels = {
            "Library": self._shelves,
            "Classifier": self.classifier,
            "Lab": self.lab,
            "Lessons": self.lessons,
            "Help": self.help,
        }
        self.docks: Docks = Docks(self, panels, self.timeline)
        self.timeline.setHidden(not self.settings.timeline)
        self.resize(self.screen().availableSize().boundedTo(QSize(1360, 840)))
        self.restoreGeometry(QByteArray.fromBase64(self.settings.geometry.encode()))
        self.docks.restore(self.settings.layout)

    def _open_first(self, sources: Sequence[str]) -> None:
        sample = library.named("pulsar") if self._settings_file.is_new and not sources else None
        self.tabs.open_spare(Pattern(library.pattern_of(sample).board) if sample else Pattern(), margin=24)
        if sample:
            self._welcome = self.notices.ask(_WELCOME, {})
        if self._settings_file.complaint:
            self.notices.fault(self._settings_file.complaint)
        for source in sources:
            self.files.open_source(source)
        self.recovery.offer()

    def _redraw(self) -> None:
        self.board.show()

    def _start_warmup(self) -> None:
        if not self._is_shut_down:
            self._warmup.start()

    @property
    def board(self) -> Tab:
        return self.tabs.board

    @property
    def engine_options(self) -> EngineOptions:
        return EngineOptions(self.settings.memory_megabytes << 20, waits_for_kernels=False)

    @property
    def is_at_home(self) -> bool:
        return self._pages.currentWidget() is self.home

    def new_worker(self) -> Worker:
        self.workers.append(Worker(self, self.report))
        return self.workers[-1]

    def report(self, news: str | BaseException) -> None:
        if isinstance(news, str):
            self.notices.tell(sentence(news))
        elif isinstance(news, CatalogueDamaged) and (backup := news.backup):
            self.notices.ask(
                explain(news), {"Restore the backup": lambda: self.cataloguing.import_path(backup)}, "fault"
            )
        else:
            self.notices.fault(explain(news))

    def switch_board(self) -> None:
        if self._welcome:
            self._welcome.dismiss()
        self.canvas.show_board(self.board)
        self.notices.dismiss_questions()
        self.classifier.objects.clear_highlights()
        self.viewing.apply(self.board)
        self.running.apply_pace(self.board)
        self.framed.emit()

    def show_frame(self, board: Tab) -> None:
        if self._welcome and (board.view.ghost or board.is_modified or board.is_playing):
            self._welcome.dismiss()
        if board is self.board:
            self.canvas.show_frame()
            self.framed.emit()
        self.refresh()

    def refresh(self) -> None:
        for part in (self.menus, self.toolbar, self.status, self.tabs, self.scoreboard):
            part.refresh()
        # Qt takes [*] in a title for its own mark of changes.
        title = f"{self.board.title[:100]}{' •' if self.board.is_modified else ''} – LifeLab".replace("[*]", "[*][*]")
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def apply_appearance(self) -> None:
        self.appearance = Appearance(self.settings.appearance)
        self.appearance.apply()
        self.restyled.emit()

    def use_tool(self, name: str) -> None:
        self.canvas.tool = name
        self.placing.drop()

    def show_home(self) -> None:
        self.notices.dismiss_plain()
        self.board.simulation.send(lambda session: session.play(False))
        self._hidden_for_home = [
            part for part in (self.toolbar, self.status, *self.docks.docks.values()) if not part.isHidden()
        ]
        # Of docks that share their place, the one raised last is in front.
        self._hidden_for_home.sort(key=lambda part: not part.visibleRegion().isEmpty())
        self.settings.layout = self.docks.layout()
        for part in self._hidden_for_home:
            part.hide()
        self._pages.setCurrentWidget(self.home)
        self.home.fill()

    def show_board(self) -> None:
        for part in self._hidden_for_home:
            part.show()
            part.raise_()
        self._hidden_for_home = []
        self._pages.setCurrentWidget(self._desk)
        self.canvas.setFocus()
        self.refresh()

    def search_library(self) -> None:
        self.docks.show("Library")
        self._shelf.search.setFocus()
        self._shelf.search.selectAll()

    @property
    def _shelf(self) -> PatternListPanel:
        return self.mine if self._shelves.currentWidget() is self.mine else self.library

    def show_shelf(self, shelf: PatternListPanel) -> None:
        self._shelves.setCurrentWidget(shelf)

    def classify_now(self) -> None:
        self.docks.show("Classifier")
        self.classifier.classify_now()

    def show_about(self) -> None:
        credit = "Names and rarities are the work of the LifeWiki, Life Lexicon and Catagolue communities."
        self.notices.ask(
            f"LifeLab {version('lifelab')}, an editor and laboratory for Conway's Game of Life. {credit}", {}
        )

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if keeps_key(self.focusWidget(), event):
                event.accept()
                return True
            if event.key() in STROKE_KEYS:
                self.canvas.stroke_mode = STROKE_KEYS[event.key()]
        elif event.type() == QEvent.Type.WindowDeactivate:
            self.canvas.stroke_mode = "toggle"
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
            self.canvas.setFocus()
        elif event.key() in ENTER and isinstance(focused, QAbstractButton):
            focused.click()
        elif event.key() == Qt.Key.Key_Down and focused is self._shelf.search:
            self._shelf.list.setFocus()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        # With Shift down, the release of 1 arrives as another character.
        key = STROKE_KEYS.get(event.key(), self.canvas.stroke_mode if event.text() else None)
        if not event.isAutoRepeat() and key == self.canvas.stroke_mode:
            self.canvas.stroke_mode = "toggle"

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take_data(event.mimeData(), "The dropped text", opens_files=True)
        # A move would have the other program delete what was dragged.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def save_settings(self) -> None:
        self.settings.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.settings.timeline = not self.timeline.isHidden()
        if not self.is_at_home:
            self.settings.layout = self.docks.layout()
        self.files.worker.submit(lambda _: self._settings_file.save(), lambda _: None, must_finish=True)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.tabs.settle_unsaved(list(self.tabs.boards), self._allow_closing)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.shut_down()

    def _allow_closing(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def abandon(self) -> None:
        """Close without questions; unsaved work is left for recovery."""
        self._is_abandoned = not self._may_close
        self._allow_closing()

    def shut_down(self) -> None:
        if self._is_shut_down:
            return
        self._is_shut_down = True
        self.save_settings()
        for timer in self.findChildren(QTimer):
            timer.stop()
        for board in self.tabs.boards:
            board.simulation.stop()
        for worker in self.workers:
            worker.stop()
        self.recovery.close(discards=self._may_close and not self._is_abandoned)
        self._warmup.stop()
