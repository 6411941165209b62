"""Stepping, beside Golly and lifelib."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import lifelib

import lifelab
from tests.benchmarks import measuring
from tests.benchmarks.measuring import best, bgolly, golly_seconds, heading, row, seconds
from tests.support import golly_path, soup

# The file, the generations as a power of two or a count, and Golly's better algorithm.
WORKLOADS = [
    ("soup-2048.rle", 2000, "QuickLife"),
    ("lidka-predecessor.rle", 2**15, "QuickLife"),
    ("Turing-Machine-3-state.rle", 2**30, "HashLife"),
    ("twinprimes.rle", 2**18, "HashLife"),
    ("metapixel-galaxy.mc.gz", 2**20, "HashLife"),
    ("metacatacryst.mc", 2**32, "HashLife"),
]
OTHERS = [
    ("soup-1024.rle", 4096, "QuickLife"),
    ("iwona.rle", 2**15, "QuickLife"),
    ("catacryst.mc", 2**28, "HashLife"),
    ("line-puffer-unstable.rle", 2**16, "HashLife"),
    ("metapixel-p216-gun.mc.gz", 2**20, "HashLife"),
]
OUR_MEMORY = """
import sys, lifelab
from tests.benchmarks.measuring import megabytes, warm_up
warm_up()
pattern = lifelab.load(sys.argv[1], pick=1)
idle = megabytes("VmRSS")
pattern.advance(int(sys.argv[2]), "hashlife")
print(megabytes("VmHWM") - idle)
"""


def lifelib_seconds(path, generations, population):
    def once():
        pattern = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=2000).load(str(path))
        found = []
        time = seconds(lambda: found.append(pattern[generations].population))
        assert found == [population], f"lifelib ends {path.name} with {found[0]} cells, and LifeLab with {population}"
        return time

    return min(once() for _ in range(3))


def compare(workloads, locate):
    heading("Pattern", "Generations", "LifeLab, s", "Golly, s", "lifelib, s", "× Golly", "× lifelib")
    ratios = []
    for name, generations, algorithm in workloads:
        path = locate(name)
        pattern = lifelab.load(path, pick=1)
        ours = best(lambda: pattern.advance(generations).population)  # noqa: B023
        golly = golly_seconds(path, generations, algorithm)
        theirs = lifelib_seconds(path, generations, pattern.advance(generations).population)
        ratios.append((golly / ours, theirs / ours))
        row(name, f"{generations:,}", ours, golly, theirs, *ratios[-1])
    row("Geometric mean", "", "", "", "", *map(statistics.geometric_mean, zip(*ratios, strict=True)))


def memory(locate):
    heading("Peak above the idle process", "LifeLab's HashLife, MB", "Golly's, MB")
    idle = measuring.peak_megabytes(bgolly(golly_path("rabbits.lif"), 200, "HashLife", "-q", "-q"))
    for name, generations, _ in WORKLOADS:
        ours = subprocess.check_output([sys.executable, "-c", OUR_MEMORY, locate(name), str(generations)])
        theirs = measuring.peak_megabytes(bgolly(locate(name), generations, "HashLife", "-q", "-q"))
        row(name, round(float(ours)), round(theirs - idle))


def main():
    measuring.warm_up()
    with tempfile.TemporaryDirectory() as folder, measuring.one_core():
        for side in (1024, 2048):
            soup(side).shift(side // 2, side // 2).save(Path(folder, f"soup-{side}.rle"))

        def locate(name):
            return Path(folder, name) if name.startswith("soup") else golly_path(name)

        compare(WORKLOADS, locate)
        compare(OTHERS, locate)
        memory(locate)
