"""Reactions, snapping and collisions."""

import os
import statistics
import sys
import tempfile
import time
from collections import deque
from functools import partial

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lifelab
from lifelab.analysis.known_patterns import known_patterns
from lifelab.core import Progress
from lifelab.searches.soups.search import SoupSearch
from lifelab.searches.syntheses.workbench.collide import Collide
from tests.benchmarks.measuring import best, heading, one_core, row, seconds, warm_up
from tests.circuits.building import traced
from tests.circuits.test_snapping import snaps
from tests.ui.driver import Driver, wait_until

COLLISIONS = 30_000
TRIES = 60_000
# A part is snapped this far down a lane, where even the largest is clear of the glider.
FLIGHT_GENERATIONS = 800


def snap_times(app, board, component, cells):
    """From each move of the mouse to the frame that shows the snapped ghost; the first also traces the lanes."""
    app.open(board, margin=45).take(component)
    app.hover((cells[0][0] + 60, cells[0][1] - 30))
    times = []
    for cell in cells:
        old, began = app.tab.view.snap, time.perf_counter()
        QTest.mouseMove(app.viewport, app.at(cell))
        wait_until(lambda: app.tab.frame.view.snap not in (None, old))  # noqa: B023
        times.append(1000 * (time.perf_counter() - began))
        app.settle()
    app.key("Esc")
    return f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"


def snaps_somewhere(part):
    """Whether it snaps to a lone signal of its kind. A dependent conduit gets the output of another."""
    if part.is_dependent:
        board = lifelab.load("F117")
        [signal] = traced(board).outputs
    else:
        board = part.pattern - part.scaffold
        [signal] = traced(board).contents.signals
    x, y = signal.middle(FLIGHT_GENERATIONS)
    return bool(snaps(board, part.name, (round(x), round(y))))


def finish(experiment):
    return deque(experiment.run(Progress()), 1)[0].rows()


def main():
    warm_up()
    heading("Measure", "Figure")
    names = [known.name for known in known_patterns() if known.kind == "component"]
    named = sum(lifelab.classify(name).name == name for name in names)
    row("Components that the classifier names rightly", f"{named} of {len(names)}")
    row("Components that snap", f"{sum(map(snaps_somewhere, lifelab.parts()))} of {len(names)}")
    times = sorted((best(partial(lifelab.classify, name), 1), name) for name in names)
    middle, (longest, name) = times[len(times) // 2][0], times[-1]
    row(f"The verdict on each of the {len(times)} components", f"median {middle:.2f} s; {name} {longest:.2f} s")
    with tempfile.TemporaryDirectory() as os.environ["LIFELAB_HOME"]:
        with one_core():
            finish(Collide(2))
            soups = COLLISIONS / seconds(lambda: finish(SoupSearch(COLLISIONS, "lifelab", workers=1)))
            rate = COLLISIONS / seconds(lambda: finish(Collide(3, count=COLLISIONS)))
            tries = TRIES / seconds(lambda: finish(Collide(3, make="paperclip", tries=TRIES)))
        row("Soups, for scale, one core", f"{soups:,.0f} a second")
        row("Three gliders in a search for a product, one core", f"{tries:,.0f} a second")
        row("Three gliders as table rows, with exact lifespans, one core", f"{rate:,.0f} a second")
        sys.setswitchinterval(0.0005)
        application, app = QApplication.instance() or QApplication([]), Driver()
        down = [(20 + step, 20 + step) for step in range(0, 24, 2)]
        row("Snapping a Snark to a glider", snap_times(app, lifelab.load("glider"), "snark", down))
        row(
            "Snapping an eater to a gun",
            snap_times(app, lifelab.load("gun"), "eater 1", [(x + 24, y + 10) for x, y in down]),
        )
        around = [(10 + step % 4, 22 + step // 4) for step in range(12)]
        row("Snapping Fx77 to R64", snap_times(app, lifelab.load("r64"), "fx77", around))
        app.close()
        application.processEvents()
