"""The soup search beside lifelib, and the other two experiments."""

import os
import tempfile
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from lifelab.core import Progress
from lifelab.searches.soups.search import SoupSearch
from lifelab.searches.still_lifes.search import StillLifeList
from tests.benchmarks.measuring import heading, megabytes, one_core, row, seconds
from tests.benchmarks.soups import baseline, rate
from tests.support import python

SOUPS = 300_000
HIGHLIFE_SOUPS = 50_000
ROUNDS = 3


def round_of_rates():
    """Taken close together, since the machine's speed drifts. Two separate searches show what two cores can give."""
    with one_core():
        theirs, one = baseline(), rate(SOUPS)
    with ThreadPoolExecutor(2) as pool:
        return theirs, one, rate(SOUPS, workers=2), sum(pool.map(rate, (SOUPS, SOUPS)))


def memory():
    marks = {}
    for finds in SoupSearch(10**6, "memory").run(Progress()):
        marks.setdefault(finds.census.soups // 250_000, round(megabytes("VmRSS")))
    return ", ".join(str(marks[quarter]) for quarter in range(1, 5))


def main():
    with tempfile.TemporaryDirectory() as os.environ["LIFELAB_HOME"]:
        held = python(f"from {__name__} import memory; print(memory())", check=True).stdout.splitlines()[-1]
        theirs, one, two, apart = map(median, zip(*(round_of_rates() for _ in range(ROUNDS)), strict=True))
        heading("Measure", "Figure")
        row("lifelib's baseline, one core", f"{theirs:,.0f} soups a second")
        row("Search, one core", f"{one:,.0f} soups a second: {one / theirs:.1f} × the baseline")
        row("Search, two cores", f"{two:,.0f} soups a second: {two / one:.2f} × one")
        row("Two separate searches at once", f"{apart:,.0f} soups a second: {apart / one:.2f} × one")
        with one_core():
            row("HighLife, one core", f"{rate(HIGHLIFE_SOUPS, rule='B36/S23'):,.0f} soups a second")
        row("Memory after each quarter of a million soups", f"{held} MB")
        StillLifeList(4).run_to_end()
        for cells in (14, 16, 18):
            last = deque(maxlen=1)
            time = seconds(lambda: last.extend(StillLifeList(cells).run(Progress())))  # noqa: B023
            row(last[0].summary, f"{time:.1f} s")
