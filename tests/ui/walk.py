"""A seeded random walk over every action, search, control and gesture. `walk_steps.py` has its steps."""

import faulthandler
import os
import random
import sys
import time
from unittest import mock

from PySide6.QtCore import QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import lifelab
from lifelab.core import parse_rule
from lifelab.editor.history.document import Document
from tests.support import soup_of_states
from tests.ui.driver import wait_until
from tests.ui.walk_steps import LINES, Steps

# Circuits and still lifes give the design tasks something to work on.
STARTS = ("glider", "gun", "r-pentomino", "pvp battle", "chaos", "pulsar", "snark", "p67 snark loop", "r64", "mango")
RULES = ("345/2/4", "R2,C3,M1,S5..9,B6..8,NC", "WireWorld")
FILES = ("a.rle", "b.mc", "c.cells", "d.gif", "e.png", "f.csv", "g.zip", "h.lifepic", "i.svg")
# A walk soon wears its board down, so it gets a new one this often.
STEPS_PER_BOARD = 50
TIMEOUT_SECONDS = 90


class Walk:
    """`done` counts the actions and the searches that have been used. Walks that share it prefer the unused ones."""

    def __init__(self, app, folder, seed, done):
        self.window = app.window
        self.folder = folder
        self.rng = random.Random(seed)
        self.steps = Steps(app, self.rng, done)

    def go(self, count, tries_everything=False):
        """Take so many random steps. Afterwards each tab is undone, must be as it began, and is closed."""
        steps = [self.steps.take_one] * count
        if tries_everything:
            steps += self.steps.each_once()
            self.rng.shuffle(steps)
        answerer = QTimer(interval=5)
        answerer.timeout.connect(self.steps.answer)
        answerer.start()
        dialogs = {
            "getSaveFileName": lambda *_: (str(self.folder / self.rng.choice(FILES)), ""),
            "getOpenFileName": self._file_to_open,
            "getOpenFileNames": lambda *_: ([str(self.folder / self.rng.choice(FILES))], ""),
            "getExistingDirectory": lambda *_: str(self.folder),
        }
        try:
            with (
                mock.patch.multiple(QFileDialog, **dialogs),
                mock.patch.object(QDesktopServices, "openUrl"),
                mock.patch.object(self.window, "close"),
                mock.patch.dict(os.environ, LIFELAB_PACKS_MIRROR="nowhere:"),
            ):
                for number, step in enumerate(steps):
                    if number % STEPS_PER_BOARD == 0:
                        self._open_board()
                    step()
                    # In bursts, so that steps also come before the window has caught up with the last.
                    if self.rng.random() < 0.3:
                        QApplication.processEvents()
                        time.sleep(0.002)
                self._calm_down()
        finally:
            answerer.stop()
        for tab in list(self.window.workspace.tabs):
            self._undo_all(tab)

    def _file_to_open(self, _parent, _title, _folder, filters):
        if "*.py" not in filters:
            return str(self.folder / self.rng.choice(FILES)), ""
        (script := self.folder / "script.py").write_text(self.rng.choice(LINES))
        return str(script), ""

    def _open_board(self):
        start = self.rng.choice(STARTS + RULES)
        pattern = soup_of_states(parse_rule(start), seed=1, size=12) if start in RULES else lifelab.load(start)
        workspace = self.window.workspace
        # Searches that went on unseen would take all the time.
        for run in workspace.searches.under_way:
            run.cancel()
        workspace.open(Document(pattern, options=workspace.engine_options), margin=9)

    def _calm_down(self):
        window = self.window

        def is_calm():
            if window.workspace.scripts.is_running:
                window.workspace.scripts.stop()
                return False
            for worker in window.workspace.workers:
                worker.cancel()
            for tab in window.workspace.tabs:
                if not tab.is_current or tab.is_playing or tab.frame.is_moving:
                    tab.simulation.session.interrupt()
                    return False
            return not QApplication.activeModalWidget() and all(worker.is_idle for worker in window.workspace.workers)

        try:
            wait_until(is_calm, TIMEOUT_SECONDS)
            # The question about a closing tab comes from a timer, once the tab has caught up.
            QTest.qWait(50)
            wait_until(is_calm, TIMEOUT_SECONDS)
        except AssertionError as error:
            faulthandler.dump_traceback(sys.__stderr__)
            error.add_note(f"a script runs: {window.workspace.scripts.is_running}; {QApplication.activeModalWidget()}")
            error.add_note(f"jobs: {[job.work for worker in window.workspace.workers for job in worker._open]}")
            for tab in window.workspace.tabs:
                error.add_note(f"{tab.title}: current {tab.is_current}, {tab.is_playing=}, {tab.frame.is_moving=}")
            error.add_note(f"notices: {window.workspace.notices.texts}")
            raise
        window.workspace.run.set_step(0)
        window.workspace.settings.preview_generations = 200
        for notice in list(window.notices.shown):
            window.workspace.notices.dismiss(notice)

    def _undo_all(self, tab):
        wait_until(lambda: tab.is_current and not tab.frame.is_moving, TIMEOUT_SECONDS)
        while tab.frame.undo_label:
            tab.simulation.send(lambda session: session.travel(Document.undo))
            wait_until(lambda: tab.is_current and not tab.frame.is_moving, TIMEOUT_SECONDS)
        now, first = tab.frame.pattern, tab.first
        assert now == first
        assert now.board == first.board
        assert now.generation == first.generation
        assert now.name == first.name
        self.window.workspace.close_tab(tab)
