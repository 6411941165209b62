"""The real window under Xvfb. Each measurement is a process of its own, which this module also is."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise


def until(app, condition):
    while not condition():
        app.processEvents()
        time.sleep(0.0005)


def first_frame(app, window):
    until(app, lambda: window.workspace.tab.frame and window.windowHandle().isExposed())
    window.repaint()
    print(time.time())


def open_when_warm(app, window, pattern):
    from lifelab.editor.history.document import Document
    from lifelab.engines.warmup import are_loaded

    window.resize(1920, 1080)
    until(app, are_loaded)
    window.workspace.open(Document(pattern, options=window.workspace.engine_options))
    until(app, lambda: window.workspace.tab.is_settled)


def full_speed(app, window, zoom):
    from tests.support import soup

    open_when_warm(app, window, soup(2048))
    window.workspace.view.zoom(int(zoom))
    idle(1)
    shown, draw = {}, window.canvas.drawForeground

    def record(*arguments):
        draw(*arguments)
        shown.setdefault(window.workspace.tab.frame.generation, time.perf_counter())

    window.canvas.drawForeground = record
    window.workspace.run.set_speed(99)
    window.workspace.run.play_or_pause()
    duration, gap = watched(8)
    print(len(shown) / duration, max(shown) / duration / 1e6, gap, longest_gap(shown.values()))


def longest_gap(moments):
    return 1000 * max(b - a for a, b in pairwise(moments))


def watched(seconds):
    """Idle for about that long. Gives the seconds, and the most milliseconds for which the window did not answer."""
    from PySide6.QtCore import Qt, QTimer

    ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    idle(seconds)
    return ticks[-1] - ticks[0], longest_gap(ticks)


def classifying(app, window):
    """A large board that stands still, and is repainted, while the classifier works on it."""
    from PySide6.QtCore import QTimer

    from tests.support import soup

    open_when_warm(app, window, soup(2048))
    frames = QTimer(interval=16)
    frames.timeout.connect(window.canvas.viewport().update)
    frames.start()
    print(watched(9)[1])


def endurance(app, window):
    """A soup that never calms down, so that every frame is new."""
    from tests.benchmarks.measuring import megabytes
    from tests.support import soup

    open_when_warm(app, window, soup(512, rule="B34/S34:T512,512"))
    window.workspace.run.set_speed(99)
    window.workspace.run.play_or_pause()
    marks = []
    for _ in range(10):
        idle(120)
        marks.append(f"{megabytes('VmRSS'):.0f}")
    print(f"Memory every two minutes: {', '.join(marks)} MB; {window.workspace.tab.frame.generation:,} generations")


def species(app, window):
    from tests.benchmarks.variants import species_soup

    open_when_warm(app, window, species_soup())
    window.workspace.run.set_speed(99)
    window.workspace.run.play_or_pause()
    idle(5)
    print(f"{window.workspace.tab.frame.generation / 5:.0f} generations a second")


def idle(seconds):
    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    QTimer.singleShot(1000 * seconds, loop.quit)
    loop.exec()


def scrolling(app, window):
    from lifelab.engines.warmup import are_loaded

    window.patterns.setCurrentWidget(window.patterns.catalogue)
    until(app, lambda: are_loaded() and window.patterns.catalogue.model.items)
    print(scrolled(window.patterns.catalogue.list))


def browsing(app, window):
    from lifelab.engines.warmup import are_loaded

    window.workspace.catalogue.browse()
    browser = window.desk.browser
    until(app, lambda: are_loaded() and browser.model.items)
    browser.table.selectAll()
    table = scrolled(browser.table)
    browser.view_buttons[1].click()
    idle(1)
    print(f"{table}. {scrolled(browser.gallery)}")


def scrolled(view):
    from PySide6.QtCore import QTimer

    bar, ticks = view.verticalScrollBar(), []
    timer = QTimer(interval=16)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()) or bar.setValue(bar.value() + 150))
    timer.start()
    idle(5)
    timer.stop()
    return f"{len(ticks) / 5:.0f} frames a second; longest gap {longest_gap(ticks):.0f} ms"


@contextmanager
def display(module=__name__):
    """Gives a function that runs one of that module's functions in a new process, and returns what it prints."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        screen = {"DISPLAY": f":{server.stdout.readline().decode().strip()}", "QT_QPA_PLATFORM": "xcb"}

        def measure(*arguments, home=None):
            with tempfile.TemporaryDirectory() as empty:
                environment = os.environ | screen | {"LIFELAB_HOME": home or empty}
                environment.pop("PYTHONDONTWRITEBYTECODE", None)
                output = subprocess.check_output([sys.executable, "-m", module, *arguments], env=environment)
                return output.decode().strip()

        try:
            yield measure
        finally:
            server.terminate()


def start_seconds(measure, home=None):
    return statistics.median([-time.time() + float(measure("first_frame", home=home)) for _ in range(6)][1:])


def five_runs(measure, *arguments):
    """The median and the range of each number that it prints."""
    columns = zip(*(map(float, measure(*arguments).split()) for _ in range(5)), strict=True)
    return [f"{middle:.3g} ({least:.3g} to {most:.3g})" for least, _, middle, _, most in map(sorted, columns)]


def main():
    from tests.benchmarks.measuring import heading, row, warm_up

    warm_up()
    with display() as measure:
        heading("In the window", "Figure")
        row("From the start to the first frame", f"{start_seconds(measure):.2f} s")
        row("Longest gap while the soup is paused and classified, ms", *five_runs(measure, "classifying"))
        heading(
            "The soup at Max", "Frames a second", "Million generations a second", "Longest gap, ms", "Longest frame, ms"
        )
        row("All in view", *five_runs(measure, "full_speed", "0"))
        row("One pixel per cell", *five_runs(measure, "full_speed", "2"))


if __name__ == "__main__":
    from lifelab.ui.launch import start

    application, main_window = start([])
    globals()[sys.argv[1]](application, main_window, *sys.argv[2:])
    main_window.shut_down()
