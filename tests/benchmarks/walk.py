"""The random walk of the test suite, for 30,000 steps, in a new window for every 5,000.

`python -m tests.benchmarks.walk SEED [ROUNDS]` walks in one window.
"""

import faulthandler
import gc
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WINDOWS = 6
ROUNDS = 20
STEPS = 250
HANG_SECONDS = 600


def walk(folder, first_seed, rounds=ROUNDS):
    """Gives whether anything unexpected was logged."""
    os.environ.update(QT_QPA_PLATFORM="offscreen", LIFELAB_HOME=str(folder / "home"))
    from PySide6.QtWidgets import QApplication

    from lifelab.editor.errors import catch_exceptions
    from tests.ui.driver import Driver
    from tests.ui.walk import Walk
    from tests.ui.walk_steps import names_to_walk

    sys.setswitchinterval(0.0005)
    gc.disable()
    faulthandler.enable()
    _application, app = QApplication([]), Driver()
    catch_exceptions(app.window.workspace.report)
    (folder / "files").mkdir()
    done = Counter()
    log = folder / "home/lifelab.log"
    try:
        for seed in range(first_seed, first_seed + rounds):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            Walk(app, folder / "files", seed, done).go(STEPS)
            gc.collect()
            print(f"seed {seed}", file=sys.stderr, flush=True)
    finally:
        names = names_to_walk(app.window)
        unused = sorted(name for name in names if not done[name])
        print(f"{len(names) - len(unused)} of {len(names)} actions and searches used; not used: {unused}")
        if log.exists():
            print(log.read_text(), file=sys.stderr)
        app.close()
    return log.exists()


def main():
    commands = [[sys.executable, "-m", __name__, str(window * ROUNDS)] for window in range(WINDOWS)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [window for window, status in enumerate(pool.map(subprocess.call, commands)) if status]
    print(f"{WINDOWS * ROUNDS * STEPS:,} steps; windows with an exception, a hang or a wrong undo: {failures}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(walk(Path(temporary), *map(int, sys.argv[1:])))
