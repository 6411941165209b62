"""Starting the program."""

from __future__ import annotations

import gc
import signal
import sys
from typing import TYPE_CHECKING

from lifelab.ui.preflight import obstacle

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from lifelab.ui.window import MainWindow


def launch(sources: list[str]) -> int:
    """Run the window until it closes, and give the exit status."""
    if reason := obstacle():
        print(f"lifelab: {reason}", file=sys.stderr)
        return 1
    app, window = start(sources)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.abandon())
    return app.exec()


def start(sources: list[str]) -> tuple[QApplication, MainWindow]:
    """Make the application and show its window."""
    from pyqtgraph.util.garbage_collector import GarbageCollector
    from PySide6.QtWidgets import QApplication

    from lifelab.editor.errors import catch_exceptions
    from lifelab.ui.window import MainWindow

    # Workers that run Python must hand the interpreter back to the GUI thread promptly.
    sys.setswitchinterval(0.0005)
    app = QApplication(["lifelab"])
    app.setApplicationName("LifeLab")
    app.setDesktopFileName("lifelab")
    window = MainWindow(sources)
    catch_exceptions(window.workspace.report)
    # Qt objects must die in the GUI thread, so that is where garbage is collected. What is loaded once
    # is left out of every later collection, which would otherwise stall the window.
    app.setProperty("collector", GarbageCollector(interval=0.5))
    gc.freeze()
    window.workspace.kernels_loaded.connect(gc.freeze)
    app.aboutToQuit.connect(window.shut_down)
    window.show()
    return app, window
