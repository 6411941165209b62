"""The start of a soup search, when every shape is still new to it, beside lifelib."""

import tempfile

import lifelib

from tests.benchmarks.measuring import heading, one_core, row, seconds
from tests.support import python

FIRST_SOUPS = 30_000
BASELINE_SOUPS = 3_000
SEEDS = ("lifelab", "one", "two")
OTHER_KINDS = (("D8_1", "B3/S23"), ("C2_4", "B3/S23"), ("C1", "B36/S23"))
# A process of its own each time, so that no search profits from the shapes that another has learnt.
RATE = """
import os, sys
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import load_kernels
from lifelab.searches.soups.search import SoupSearch
from tests.benchmarks.measuring import seconds
os.environ["LIFELAB_HOME"], soups, seed, symmetry, rule, workers = sys.argv[1:]
load_kernels(Kernels.SOUPS)
search = SoupSearch(int(soups), seed, symmetry, rule, workers=int(workers))
print(search.soups / seconds(search.run_to_end))
"""


def rate(soups, seed="lifelab", symmetry="C1", rule="B3/S23", workers=1):
    with tempfile.TemporaryDirectory() as home:
        process = python(RATE, home, str(soups), seed, symmetry, rule, str(workers), check=True)
    return float(process.stdout.split()[-1])


def baseline():
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=1000)
    soups = (tree.hashsoup("b3s23", "C1", f"lifelab{number}") for number in range(BASELINE_SOUPS))
    return BASELINE_SOUPS / seconds(lambda: [soup[8192].population for soup in soups])


def main():
    with one_core():
        heading(f"The first {FIRST_SOUPS:,} soups, on one core", "Soups a second", "lifelib's baseline", "× that")
        for seed in SEEDS:
            # They take turns, since the speed of a virtual machine drifts.
            theirs = baseline()
            ours = rate(FIRST_SOUPS, seed)
            row(f"Seed {seed}", f"{ours:,.0f}", f"{theirs:,.0f}", ours / theirs)
        for symmetry, rule in OTHER_KINDS:
            row(f"{symmetry} in {rule}", f"{rate(FIRST_SOUPS, symmetry=symmetry, rule=rule):,.0f}", "", "")
