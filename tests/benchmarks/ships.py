"""The ship search beside qfind 2.4b.

qfind is in no package registry. It was timed on another machine beside an earlier LifeLab, so that one runs here in
turn with this, and tells how qfind's times are to be scaled.
"""

import os
import subprocess
import sys
import tempfile
from statistics import geometric_mean, median
from typing import NamedTuple

from tests.benchmarks.measuring import PROJECT, heading, one_core, release_environment, row

TIMED_COMMIT = "43b2194"
# They take turns this often, since the speed of a virtual machine drifts.
ROUNDS = 3
SEARCH = """
import sys, time, lifelab
speed, width, symmetry = sys.argv[1:]
lifelab.ships("c/3", 6, "even")
began = time.perf_counter()
answer = lifelab.ships(speed, int(width), symmetry)
print(time.perf_counter() - began, answer.status)
"""


class Workload(NamedTuple):
    speed: str
    width: int
    symmetry: str
    status: str
    # On the other machine.
    qfind_seconds: float
    earlier_seconds: float


WORKLOADS = [
    Workload("c/4", 7, "odd", "found", 0.23, 0.20),
    Workload("2c/5", 8, "odd", "found", 1.20, 1.01),
    Workload("c/6", 6, "even", "none", 0.64, 3.38),
    Workload("c/5", 8, "even", "none", 3.80, 5.50),
    Workload("c/10", 5, "even", "found", 12.6, 14.0),
]


def timed(workload, environment):
    """In a new process, with the kernels loaded, on all the cores that this one may use."""
    command = [sys.executable, "-c", SEARCH, *map(str, workload[:3])]
    with tempfile.TemporaryDirectory() as home:
        options = {"cwd": home, "env": environment | {"LIFELAB_HOME": home}}
        seconds, status = subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout.split()
    assert status == workload.status
    return float(seconds)


def one_round(workload, earlier):
    """The seconds of the earlier LifeLab on one core, and of this one on one and on two."""
    own = os.environ | {"PYTHONPATH": str(PROJECT)}
    with one_core():
        on_one = timed(workload, earlier), timed(workload, own)
    return *on_one, timed(workload, own)


def main():
    heading("Ship search", "Answer", "One core, s", "Two cores, s", "qfind on one core, scaled, s", "× qfind")
    ratios = []
    with release_environment(TIMED_COMMIT) as earlier:
        for workload in WORKLOADS:
            rounds = [one_round(workload, earlier) for _ in range(ROUNDS)]
            before, on_one, on_two = map(median, zip(*rounds, strict=True))
            qfind = workload.qfind_seconds * before / workload.earlier_seconds
            ratios.append(qfind / on_one)
            name = f"{workload.speed}, width {workload.width}, {workload.symmetry}"
            row(name, workload.status, on_one, on_two, qfind, ratios[-1])
    row("Geometric mean", "", "", "", "", geometric_mean(ratios))
