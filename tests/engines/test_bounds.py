"""The kernels with their bounds checked. That is chosen when they are compiled, so each test has its own process."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.engines.every_kernel import results

# Little optimisation makes for quick compiling. With none at all, Numba cannot cache the kernels.
CHECKED = {"LIFELAB_CHECK_BOUNDS": "1", "NUMBA_OPT": "1", "NUMBA_LOOP_VECTORIZE": "0"}


def run_checked(module):
    """What a module of the tests prints, as JSON, when it is run with the checks on."""
    command = [sys.executable, "-m", f"tests.engines.{module}"]
    root = Path(__file__).parents[2]
    process = subprocess.run(command, cwd=root, env=os.environ | CHECKED, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def test_an_access_out_of_bounds_is_caught():
    """Each access is tried from just before to just after an array of 100 bytes, or of 100 records."""
    read, write, word, vector, record, array = run_checked("small_kernels")
    assert read == list(range(100))
    assert write == list(range(100))
    assert word == list(range(100 // 8))
    assert vector == list(range(100 - 64 + 1))
    assert record == list(range(100))
    # An array's own negative indices count from its end.
    assert array == list(range(-1, 100))


# The first run on a machine compiles every kernel again.
@pytest.mark.timeout(1800)
def test_every_kernel_stays_within_its_arrays():
    report = run_checked("every_kernel")
    assert report["never called"] == []
    assert report["results"] == results()
