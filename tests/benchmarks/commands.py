"""How soon the short commands answer, beside Python loading NumPy."""

import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import lifelab
from lifelab.engines.warmup import load_kernels
from tests.benchmarks.measuring import heading, row, seconds

LIFELAB = Path(sys.executable).with_name("lifelab")
COMMANDS = {
    'python -c "import numpy"': [sys.executable, "-c", "import numpy"],
    "lifelab info glider": [LIFELAB, "info", "glider"],
    "lifelab classify glider": [LIFELAB, "classify", "glider"],
    "lifelab classify pulsar": [LIFELAB, "classify", "pulsar"],
    "lifelab classify acorn": [LIFELAB, "classify", "acorn"],
    "lifelab info FILE.rle": [LIFELAB, "info", Path(__file__).parents[2] / "patterns/spaceships/glider.rle"],
}
# Each of these runs has an empty cache of kernels.
FIRST_RUN = "lifelab classify acorn"
ROUNDS = 15


def timed(command, **variables):
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True, env=os.environ | variables))


def one_round(home):
    times = [timed(command, LIFELAB_HOME=home) for command in COMMANDS.values()]
    with tempfile.TemporaryDirectory() as cache:
        return [*times, timed(COMMANDS[FIRST_RUN], LIFELAB_HOME=home, NUMBA_CACHE_DIR=cache)]


def main():
    # As after an install, whatever PYTHONDONTWRITEBYTECODE says.
    compileall.compile_dir(Path(lifelab.__file__).parent, quiet=1)
    load_kernels()
    with tempfile.TemporaryDirectory() as home:
        rounds = [one_round(home) for _ in range(ROUNDS)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    names = [*(f"`{name}`" for name in COMMANDS), f"`{FIRST_RUN}`, with nothing compiled"]
    heading("Command", "Seconds", "× NumPy's import")
    for name, time in zip(names, times, strict=True):
        row(name, time, time / times[0])
