"""The solver's tasks, the wait to cancel a search, and the suggestions."""

import os
import statistics
import sys
import tempfile
import threading
import time
from contextlib import suppress
from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lifelab
from lifelab.analysis.known_patterns import known_patterns
from lifelab.core import Cancelled, Progress
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import load_kernels
from lifelab.searches.catalysts.task import Catalysts
from lifelab.searches.sat.tasks import Parent, Periodic
from lifelab.searches.ships.task import Ships
from tests.benchmarks.measuring import heading, row, seconds
from tests.support import soup
from tests.ui.driver import Driver, wait_until


def timed(task):
    answers = []
    return seconds(lambda: answers.append(task.run_to_end())), answers[0]


def suggestion_times():
    """From the release that ends a stroke to the frame with the suggestion. Each drawing is most of a still life."""
    application = QApplication.instance() or QApplication([])
    app = Driver()
    times = []
    app.key("Shift+U")
    names = [known.name for known in known_patterns() if known.kind == "still life" and known.apgcode[2:4] >= "17"]
    for pattern in [each for each in map(lifelab.load, names) if 17 <= each.population <= 45][::3]:
        *cells, last = pattern.cells[: min(30, 2 * pattern.population // 3)].tolist()
        app.open(lifelab.Pattern(cells), margin=6).hover(last)
        QTest.mousePress(app.viewport, Qt.MouseButton.LeftButton, pos=app.at(last))
        app.settle()
        began = time.perf_counter()
        QTest.mouseRelease(app.viewport, Qt.MouseButton.LeftButton, pos=app.at(last))
        if (drawn := app.tab.frame.pattern).advance(1) != drawn:
            wait_until(lambda: app.tab.frame.view.proposal)
            times.append(1000 * (time.perf_counter() - began))
    app.close()
    application.processEvents()
    return f"{len(times)} drawings: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"


def wait_to_cancel(task):
    progress = Progress()
    cancelled_at = []

    def cancel():
        cancelled_at.append(time.perf_counter())
        progress.cancel()

    threading.Timer(1.5, cancel).start()
    with suppress(Cancelled):
        task.run_to_end(progress)
    return time.perf_counter() - cancelled_at[0]


def print_rows():
    times = [timed(Parent(pattern=soup(40, seed=seed).advance(3)))[0] for seed in range(10)]
    row(
        "A parent of a 40×40 soup's third generation, ten soups",
        f"median {statistics.median(times):.1f} s, worst {max(times):.1f} s",
    )
    for period, size, symmetry in (3, "6x6", "none"), (5, "10x10", "mirror"), (4, "7x7", "none"):
        taken, answer = timed(Periodic(period=period, size=size, symmetry=symmetry))
        row(f"Period {period} in {size}, symmetry {symmetry}", f"{answer.status}, {taken:.2f} s")
    slow = (
        Parent(soup(30), 6),
        Periodic(period=19, size="12x12"),
        Ships("3c/7", 10, "even"),
        Catalysts(lifelab.load("herschel"), count=3),
    )
    row("The longest wait to cancel, of four long searches", f"{1000 * max(map(wait_to_cancel, slow)):.0f} ms")
    sys.setswitchinterval(0.0005)
    row("A suggestion after a stroke", suggestion_times())


def main():
    load_kernels(*Kernels)
    heading("Task", "Figure")
    # The cancelled searches leave checkpoints, and the window its settings.
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, LIFELAB_HOME=home):
        print_rows()
