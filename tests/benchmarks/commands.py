"""How soon the short commands answer, beside Python loading NumPy."""

import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import lifelab
from tests.benchmarks.measuring import heading, row, seconds

LIFELAB = Path(sys.executable).with_name("lifelab")
COMMANDS = {
    'python -c "import numpy"': [sys.executable, "-c", "import numpy"],
    "lifelab info glider": [LIFELAB, "info", "glider"],
    "lifelab classify glider": [LIFELAB, "classify", "glider"],
    "lifelab classify pulsar": [LIFELAB, "classify", "pulsar"],
    "lifelab info FILE.rle": [LIFELAB, "info", Path(__file__).parents[2] / "patterns/spaceships/glider.rle"],
}


def main():
    # As after an install, whatever PYTHONDONTWRITEBYTECODE says.
    compileall.compile_dir(Path(lifelab.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as home:
        options = {"check": True, "capture_output": True, "env": os.environ | {"LIFELAB_HOME": home}}
        rounds = [[seconds(lambda: subprocess.run(each, **options)) for each in COMMANDS.values()] for _ in range(15)]  # noqa: B023
    times = [median(column) for column in zip(*rounds, strict=True)]
    heading("Command", "Seconds", "× NumPy's import")
    for name, time in zip(COMMANDS, times, strict=True):
        row(f"`{name}`", time, time / times[0])
