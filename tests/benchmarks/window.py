"""The real window under Xvfb. Each measurement is a process of its own, which this module also is."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise


def until(app, condition):
    while not condition():
        app.processEvents()
        time.sleep(0.0005)


def first_frame(app, window):
    until(app, lambda: window.board.frame and window.windowHandle().isExposed())
    window.repaint()
    print(time.time())


def open_when_warm(app, window, pattern):
    from lifelab.editor.document import Document
    from lifelab.engines.warmup import kernels_loaded

    window.resize(1920, 1080)
    until(app, kernels_loaded)
    window.tabs.open(Document(pattern, options=window.engine_options))
    until(app, lambda: window.board.is_settled)


def full_speed(app, window, zoom):
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    from tests.support import soup

    open_when_warm(app, window, soup(2048))
    window.canvas.zoom(int(zoom))
    shown, ticks, draw = {}, [], window.canvas.drawForeground

    def record(*arguments):
        draw(*arguments)
        shown.setdefault(window.board.frame.generation, time.perf_counter())

    window.canvas.drawForeground = record
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    window.running.set_speed(99)
    window.running.play_or_pause()
    loop = QEventLoop()
    timer.start()
    QTimer.singleShot(8000, loop.quit)
    loop.exec()
    duration, gap = ticks[-1] - ticks[0], max(b - a for a, b in pairwise(ticks))
    print(
        f"{len(shown) / duration:.0f} frames and {max(shown) / duration:,.0f} generations a second;",
        f"longest gap {gap * 1000:.0f} ms",
    )


def preview(app, window):
    from PySide6.QtCore import QPointF

    import lifelab

    open_when_warm(app, window, lifelab.load("gun").advance(120))
    window.placing.take(lifelab.load("eater"), "eater")
    times = []
    for x in range(25, 45):
        for y in (20, 22, 24):
            old, began = window.board.view.outcome, time.perf_counter()
            window.canvas.hover(QPointF(*window.board.camera.pixel_of(x, y)))
            until(app, lambda: (new := window.board.frame.view.outcome) is not old and new is not None)  # noqa: B023
            window.canvas.viewport().repaint()
            times.append(1000 * (time.perf_counter() - began))
    print(f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def main():
    from tests.benchmarks.measuring import heading, row, warm_up

    warm_up()
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        display = server.stdout.readline().decode().strip()

        def measure(*arguments):
            with tempfile.TemporaryDirectory() as home:
                environment = os.environ | {"DISPLAY": f":{display}", "QT_QPA_PLATFORM": "xcb", "LIFELAB_HOME": home}
                environment.pop("PYTHONDONTWRITEBYTECODE", None)
                return subprocess.check_output(
                    [sys.executable, "-m", __name__, *arguments], env=environment, text=True
                ).strip()

        try:
            heading("In the window", "Figure")
            starts = [-time.time() + float(measure("first_frame")) for _ in range(6)][1:]
            row("From the start to the first frame", f"{statistics.median(starts):.2f} s")
            row("2048×2048 soup at Max, all in view", measure("full_speed", "0"))
            row("The same at one pixel per cell", measure("full_speed", "2"))
            row("Outcome preview on a Gosper gun, from a move to its picture", measure("preview"))
        finally:
            server.terminate()


if __name__ == "__main__":
    from lifelab.ui.launch import start

    application, main_window = start([])
    globals()[sys.argv[1]](application, main_window, *sys.argv[2:])
    main_window.shut_down()
