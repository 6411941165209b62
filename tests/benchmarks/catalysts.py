"""The search for catalysts on one core and on two, on the workload for which CatForce has been timed."""

import os
import tempfile
from contextlib import nullcontext
from unittest.mock import patch

import lifelab
from tests.benchmarks.measuring import heading, one_core, row, seconds

RUNS = 3


def timed_search(workers):
    """Its seconds, and the RLE of all that it found."""
    answers = []
    with one_core() if workers == 1 else nullcontext():
        taken = seconds(lambda: answers.append(lifelab.catalysts("herschel", count=2, workers=workers, seconds=600)))
    return taken, [solution.rle for solution in answers[0].solutions]


def main():
    times = {1: [], 2: []}
    # A data folder of its own has no checkpoint to go on from.
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, LIFELAB_HOME=home):
        lifelab.catalysts("glider")
        expected = None
        for workers in [1, 2] * RUNS:
            taken, found = timed_search(workers)
            expected = expected or found
            assert found == expected
            times[workers].append(taken)
    one, two = min(times[1]), min(times[2])
    heading("Search", "Placements", "One core, s", "Two cores, s", "Speed-up")
    row("A Herschel with up to two of four catalysts; CatForce takes 21 s", f"{len(found):,}", one, two, one / two)
