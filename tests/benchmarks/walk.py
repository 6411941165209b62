"""The random walk of the test suite, for 100,000 steps, in a new window for every 5,000."""

import faulthandler
import gc
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WINDOWS, ROUNDS, STEPS = 20, 20, 250


def walk(first_seed, folder):
    os.environ.update(QT_QPA_PLATFORM="offscreen", LIFELAB_HOME=str(folder / "home"))
    from PySide6.QtWidgets import QApplication

    from lifelab.editor.errors import catch_exceptions
    from tests.ui.driver import Driver
    from tests.ui.walk import Walk

    sys.setswitchinterval(0.0005)
    gc.disable()
    _application, app = QApplication([]), Driver()
    catch_exceptions(app.window.workspace.report)
    (folder / "files").mkdir()
    for seed in range(first_seed, first_seed + ROUNDS):
        faulthandler.dump_traceback_later(300, exit=True)
        Walk(app, folder / "files", seed).go(STEPS)
        gc.collect()
        print(f"seed {seed}", file=sys.stderr, flush=True)
    app.close()
    return (folder / "home/lifelab.log").exists()


def main():
    commands = [[sys.executable, "-m", __name__, str(window * ROUNDS)] for window in range(WINDOWS)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [window for window, status in enumerate(pool.map(subprocess.call, commands)) if status]
    print(f"{WINDOWS * ROUNDS * STEPS:,} steps; windows with an exception, a hang or a wrong undo: {failures}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(walk(int(sys.argv[1]), Path(temporary)))
