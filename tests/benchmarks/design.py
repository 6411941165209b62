"""The design tasks, on the workloads for which CatForce has been timed."""

import os
import statistics
import sys
import tempfile
import threading
import time
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lifelab
from lifelab.analysis.known_patterns import known_patterns
from lifelab.core import Cancelled, Progress
from lifelab.engines.warmup import load_kernels
from lifelab.searches.catalysts.task import Catalysts
from lifelab.searches.sat.tasks import Parent, Periodic
from lifelab.searches.ships.task import Ships
from tests.benchmarks.measuring import heading, one_core, row, seconds
from tests.support import soup
from tests.ui.driver import Driver, wait_until


def timed(task):
    answers = []
    return seconds(lambda: answers.append(task.outcome())), answers[0]


def suggestion_times():
    """From the release that ends a stroke to the frame with the suggestion. Each drawing is most of a still life."""
    application, app, times = QApplication.instance() or QApplication([]), Driver(), []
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
    progress, cancelled = Progress(), []
    threading.Timer(1.5, lambda: (cancelled.append(time.perf_counter()), progress.cancel())).start()
    with suppress(Cancelled):
        task.outcome(progress)
    return time.perf_counter() - cancelled[0]


def main():
    load_kernels(
        *(f"lifelab.engines.kernels.{name}_kernels" for name in ("collision", "catalyst", "ship", "backtracking"))
    )
    with one_core():
        catalysts = Catalysts(count=2, pattern=lifelab.load("herschel"))
        alone, answer = timed(Catalysts(count=2, workers=1, pattern=catalysts.pattern))
    heading("Task", "Figure")
    both = timed(catalysts)[0]
    row(
        "A Herschel with up to two of four catalysts; CatForce takes 21 s",
        f"{answer}: {alone:.1f} s on one core, {both:.1f} s on two",
    )
    times = [timed(Parent(pattern=soup(40, seed=seed).advance(3)))[0] for seed in range(10)]
    row(
        "A parent of a 40×40 soup's third generation, ten soups",
        f"median {statistics.median(times):.1f} s, worst {max(times):.1f} s",
    )
    for arguments in (3, "6x6", "none"), (5, "10x10", "mirror"), (4, "7x7", "none"):
        taken, answer = timed(Periodic(**dict(zip(("period", "size", "symmetry"), arguments, strict=True))))
        row("Period {} in {}, symmetry {}".format(*arguments), f"{answer.status}, {taken:.2f} s")
    slow = (
        Parent(soup(30), 6),
        Periodic(period=19, size="12x12"),
        Ships("3c/7", 10, "even"),
        Catalysts(count=3, pattern=catalysts.pattern),
    )
    row("The longest wait to cancel, of four long searches", f"{1000 * max(map(wait_to_cancel, slow)):.0f} ms")
    sys.setswitchinterval(0.0005)
    with tempfile.TemporaryDirectory() as os.environ["LIFELAB_HOME"]:
        row("A suggestion after a stroke", suggestion_times())
