"""The random walk of the test suite, for 100,000 steps, in a new window for every 5,000."""

import faulthandler
import gc
import os
import subprocess
import sys
import tempfile
from pathlib import Path

WINDOWS, ROUNDS, STEPS = 20, 20, 250


def walk(first_seed, folder):
    os.environ.update(QT_QPA_PLATFORM="offscreen", LIFELAB_HOME=str(folder / "home"))
    from PySide6.QtWidgets import QApplication

    from lifelab.ui.faults import catch_exceptions
    from tests.ui.driver import Driver
    from tests.ui.walk import Walk

    sys.setswitchinterval(0.0005)
    gc.disable()
    _application, app = QApplication([]), Driver()
    catch_exceptions(app.window.report)
    (folder / "files").mkdir()
    for seed in range(first_seed, first_seed + ROUNDS):
        faulthandler.dump_traceback_later(300, exit=True)
        Walk(app, folder / "files", seed).go(STEPS)
        gc.collect()
        print(f"seed {seed}", end="\r", file=sys.stderr, flush=True)
    app.close()
    return (folder / "home/lifelab.log").exists()


def main():
    failures = [
        window
        for window in range(WINDOWS)
        if subprocess.run([sys.executable, "-m", __name__, str(window * ROUNDS)]).returncode
    ]
    print(f"{WINDOWS * ROUNDS * STEPS:,} steps; windows with an exception, a hang or a wrong undo: {failures}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(walk(int(sys.argv[1]), Path(temporary)))
