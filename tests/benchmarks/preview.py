"""The outcome preview in the real window, on a board that has just been opened and is still being classified.

Python runs one thread at a time, so the processor time of a move is near its wall time on an idle machine.
"""

import statistics
import sys
import time
from itertools import product

from tests.benchmarks.window import display, open_when_warm, until

MOVES = list(product(range(25, 45), (20, 22, 24)))


def boards():
    """By their titles: what makes each board, and the pattern in hand."""
    import lifelab
    from tests.support import golly_pattern, soup

    return {
        "An eater at a Gosper gun": (lambda: lifelab.load("gun").advance(120), "eater"),
        "A glider in the ash of a 256 × 256 soup": (lambda: soup(256).advance(6000), "glider"),
        "A block in a 200 × 200 torus": (lambda: soup(200, rule="B3/S23:T200,200").advance(300), "block"),
        "A block in a Turing machine": (lambda: golly_pattern("Turing-Machine-3-state.rle").shift(-800, -800), "block"),
        "A block in a 512 × 512 soup": (lambda: soup(512), "block"),
        "A block in a 2048 × 2048 soup": (lambda: soup(2048), "block"),
    }


def moves(app, window, title):
    """Prints the median and the worst milliseconds from a move to its picture, by the wall and by the processor."""
    from PySide6.QtCore import QEventLoop

    import lifelab
    from lifelab.core import Rect
    from lifelab.engines.warmup import are_loaded

    make_board, name = boards()[title]
    # Making a board would load the kernels itself, and the moves would then begin while the window is still starting.
    until(app, are_loaded)
    open_when_warm(app, window, make_board())
    workspace = window.workspace
    tab = workspace.tab
    if tab.camera.scale < 1:
        tab.look(tab.camera.fitted(Rect(-100, -100, 300, 300), 1))
    # A ghost that has snapped has no preview.
    workspace.circuits.set_free(name == "glider")
    workspace.ghost.take(lifelab.load(name))
    wall_times = []
    processor_times = []
    for cell in MOVES:
        old = tab.view.outcome
        began = time.perf_counter(), time.process_time()
        workspace.input.hover(tab.camera.pixel_of(*cell))
        while tab.frame.view.outcome is old or tab.frame.view.outcome is None:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        window.canvas.viewport().repaint()
        wall_times.append(1000 * (time.perf_counter() - began[0]))
        processor_times.append(1000 * (time.process_time() - began[1]))
    print(*(f"{figure(times):.0f}" for times in (wall_times, processor_times) for figure in (statistics.median, max)))


def main():
    from tests.benchmarks.measuring import heading, row, warm_up

    warm_up()
    heading("From a move to its picture", "Median ms", "Worst ms", "Median processor ms", "Worst processor ms")
    with display(__name__) as measure:
        for title in boards():
            row(title, *measure(title).split())


if __name__ == "__main__":
    from lifelab.ui.launch import start

    application, main_window = start([])
    moves(application, main_window, sys.argv[1])
    main_window.shut_down()
