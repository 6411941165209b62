"""The whole editor without a window. Menus, tests and scripts all call the operations gathered here."""

import queue
from collections.abc import Callable
from dataclasses import replace

from lifelab.catalogue.sql.database import CatalogueDamaged
from lifelab.core import Orientation
from lifelab.editor.commands.catalogue import CatalogueCommands
from lifelab.editor.commands.check import CheckCommands
from lifelab.editor.commands.circuits import CircuitCommands
from lifelab.editor.commands.design import DesignCommands
from lifelab.editor.commands.edit import EditCommands
from lifelab.editor.commands.exports import ExportCommands
from lifelab.editor.commands.files import FileCommands
from lifelab.editor.commands.find import FindCommands
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.commands.marks import MarkCommands
from lifelab.editor.commands.packs import PackCommands
from lifelab.editor.commands.photos import PhotoCommands
from lifelab.editor.commands.recipes import RecipeCommands
from lifelab.editor.commands.run import RunCommands
from lifelab.editor.commands.scripts import ScriptCommands
from lifelab.editor.commands.searches import SearchCommands
from lifelab.editor.commands.sliding import SlidingCommands
from lifelab.editor.commands.target import TargetCommands
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.errors import explain
from lifelab.editor.notices import Notice
from lifelab.editor.pointer import PointerInput
from lifelab.editor.runtime.events import Post
from lifelab.editor.runtime.timer import CallLater
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.editor.watchers.classifier import ClassifierWatcher
from lifelab.editor.watchers.labels import LabelWatcher
from lifelab.editor.watchers.objects import ObjectWatcher
from lifelab.editor.watchers.score import ScoreWatcher


class Workspace(EditorState):
    """The editor's state with its commands, which are grouped by subject.

    Operations return at once. With no `post` from an event loop, `wait` takes in their results;
    and with no `call_later`, every delay is over at once.
    """

    def __init__(self, post: Post | None = None, call_later: CallLater | None = None) -> None:
        self._mailbox: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        super().__init__(post or self._mailbox.put, call_later or self._call_soon)
        self.view = ViewCommands(self)
        self.run = RunCommands(self)
        self.edit = EditCommands(self, self.view)
        self.photos = PhotoCommands(self)
        self.marks = MarkCommands(self)
        self.circuits = CircuitCommands(self)
        self.check = CheckCommands(self, self.view)
        self.ghost = GhostCommands(self, self.edit, self.view, self.circuits)
        self.design = DesignCommands(self, self.ghost, self.view)
        self.sliding = SlidingCommands(self, self.circuits)
        self.input = PointerInput(self, self.ghost, self.sliding)
        self.files = FileCommands(self, self.ghost, self.photos, self.view)
        self.exports = ExportCommands(self, self.files)
        self.catalogue = CatalogueCommands(self, self.ghost, self.view)
        self.packs = PackCommands(self, self.catalogue)
        self.searches = SearchCommands(self, self.post, self.catalogue)
        self.target = TargetCommands(self, self.ghost, self.searches)
        self.recipes = RecipeCommands(self, self.ghost, self.view, self.exports, self.searches)
        self.find = FindCommands(self, self.ghost, self.view, self.catalogue)
        self.scripts = ScriptCommands(self, self.post, self.view)
        self.classifier = ClassifierWatcher(self)
        self.objects = ObjectWatcher(self, self.view)
        self.labels = LabelWatcher(self)
        self.score = ScoreWatcher(self)

    def _call_soon(self, _seconds: float, callback: Callable[[], object]) -> None:
        self.post(callback)

    def watch_board(self) -> None:
        """From now on, keep the verdict, the objects, the labels and the final score up to date."""
        self.classifier.watch(self.catalogue.changed)
        self.objects.watch(self.classifier.changed, self.catalogue.changed)
        self.labels.watch(self.input.moved, self.catalogue.changed)
        self.score.watch()

    def report(self, message: str | BaseException, owner: Tab | None = None) -> None:
        if isinstance(message, CatalogueDamaged) and (backup := message.backup):
            choices = {"Restore the backup": lambda: self.catalogue.import_path(backup)}
            self.notices.show(Notice(explain(message), choices, is_fault=True))
        else:
            super().report(message, owner)

    def use_tool(self, name: str) -> None:
        self.tool = name
        self.ghost.drop()

    def use_brush(self, state: int) -> None:
        """Paint and place in that state from now on."""
        self.tab.brush = state
        ghost = self.tab.view.ghost
        is_numbered = self.tab.rule.states.are_numbered
        # A pattern whose own states make it work is not repainted.
        if ghost and (ghost.state or not is_numbered):
            ghost = replace(ghost, state=state)
        self.tab.show(ghost=ghost)
        if (self.tab.has_marks or is_numbered) and not ghost:
            self.tool = "draw"

    def turn(self, orientation: Orientation) -> None:
        """Flip or rotate the ghost if there is one, else the selection."""
        if self.tab.view.ghost:
            self.ghost.turn(orientation)
        else:
            self.edit.turn(orientation)

    def nudge(self, dx: int, dy: int) -> None:
        """Move the ghost if there is one, else the selection."""
        if self.tab.view.ghost:
            self.ghost.nudge(dx, dy)
        else:
            self.edit.nudge(dx, dy)

    def accept(self) -> None:
        """Place the ghost if there is one, else the proposal."""
        if self.tab.view.ghost:
            self.ghost.place()
        else:
            self.design.accept()

    def next_alternative(self) -> None:
        """Show the next place to which the ghost may snap if there is a ghost, else the next proposal."""
        if self.tab.view.ghost:
            self.circuits.next_alternative()
        else:
            self.design.next_alternative()

    def step_phase(self, generations: int) -> None:
        """Change the phase of the ghost if there is one, else the timing of the selected ships."""
        if self.tab.view.ghost:
            self.ghost.step_phase(generations)
        else:
            self.circuits.retime(generations)

    def escape(self) -> bool:
        """Leave the innermost mode; False if there is none."""
        tab = self.tab
        if self.scripts.is_running:
            self.scripts.stop()
        elif tab.view.ghost:
            self.ghost.drop()
        elif tab.view.proposal:
            self.design.dismiss()
        elif self.gesture:
            self.abandon_gesture()
        elif tab.frame and tab.frame.seek:
            tab.interrupt()
        elif self.notices.has_faults:
            self.notices.dismiss_faults()
        elif tab.selection:
            tab.select(None)
        elif self.find.is_open:
            self.find.close()
        elif self.objects.chosen:
            self.objects.clear_choice()
        else:
            return False
        return True

    @property
    def is_idle(self) -> bool:
        """Whether every operation so far has had its effect, and the current frame shows it."""
        is_current = all(tab.is_current for tab in self.tabs) and (self.tab.is_settled or self.tab.is_playing)
        return is_current and all(worker.is_idle for worker in self.workers)

    def wait(self, seconds: float = 60) -> None:
        """Take in results until it `is_idle`; raises `queue.Empty` if nothing comes for that long."""
        while not (self.is_idle and self._mailbox.empty()):
            self._mailbox.get(timeout=seconds)()

    def remember_tabs(self) -> None:
        """Note the tabs that have a file or a name, for a start that finds no copies of the tabs."""
        tabs = sorted(self.tabs, key=lambda tab: tab is self.tab)
        sources = [str(tab.path or tab.source) for tab in tabs if tab.path or tab.source]
        self.settings.tabs = tuple(dict.fromkeys(sources))

    def close(self) -> None:
        """Save the settings, finish what must be finished, and end every thread."""
        self.searches.remember_running()
        self.save_settings()
        for tab in self.tabs:
            tab.simulation.stop()
        for worker in self.workers:
            worker.stop()
        self.scripts.close()
