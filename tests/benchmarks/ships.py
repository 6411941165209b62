"""The ship search, on the workloads for which qfind has been timed."""

import os
import statistics
import tempfile
import time
from typing import NamedTuple

import lifelab
from tests.benchmarks.measuring import heading, one_core, row


class Workload(NamedTuple):
    speed: str
    width: int
    symmetry: str
    # As qfind 2.4b gives them.
    status: str
    qfind_seconds: float


# One core and two take turns this often, since the speed of a virtual machine drifts.
ROUNDS = 3
WORKLOADS = [
    Workload("c/3", 6, "even", "found", 0.01),
    Workload("c/4", 7, "odd", "found", 0.13),
    Workload("c/4", 6, "odd", "none", 0.02),
    Workload("2c/5", 7, "odd", "none", 0.11),
    Workload("2c/5", 8, "odd", "found", 0.6),
    Workload("c/5", 8, "even", "none", 2.9),
    Workload("c/10", 5, "even", "found", 10),
]


def timed(workload, workers):
    """The seconds and the answer. Each search makes its tables anew."""
    began = time.perf_counter()
    answer = lifelab.ships(workload.speed, workload.width, workload.symmetry, workers=workers)
    return time.perf_counter() - began, answer


def one_round(workload):
    """The seconds on one core, and on two."""
    with one_core():
        on_one, answer = timed(workload, workers=1)
    on_two, other_answer = timed(workload, workers=2)
    assert answer.status == workload.status
    assert other_answer.as_dict() == answer.as_dict()
    return on_one, on_two


def main():
    heading("Ship search", "Answer", "One core, s", "Two cores, s", "Gain", "qfind on one core, s")
    with tempfile.TemporaryDirectory() as os.environ["LIFELAB_HOME"]:
        timed(WORKLOADS[0], workers=1)
        for workload in WORKLOADS:
            on_one, on_two = map(statistics.median, zip(*(one_round(workload) for _ in range(ROUNDS)), strict=True))
            name = f"{workload.speed}, width {workload.width}, {workload.symmetry}"
            row(name, workload.status, on_one, on_two, on_one / on_two, workload.qfind_seconds)
