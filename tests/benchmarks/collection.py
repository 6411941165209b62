"""The classifier on five folders of Golly's collection, with `bgolly` to check each verdict that it can."""

import math
import tempfile
import time
import warnings
from pathlib import Path

import lifelab
from tests.benchmarks.measuring import heading, row, warm_up
from tests.support import GOLLY_PATTERNS, golly

FOLDERS = ("Oscillators", "Guns", "Rakes", "Puffers", "Spaceships")
# `bgolly` exits with an error on the longest periods, when it is asked for them as one step.
LONGEST_CHECKED = 10**9


def check(pattern, result, folder):
    """Golly runs the pattern, and the verdict must foretell how its boards relate."""
    pattern.save(source := folder / "in.mc")

    def at(generation):
        return golly(source, generation, folder / "out.mc", "HashLife")

    start = result.lifespan or 0
    whole = result.outcome or result
    if result.emits:
        # The gain is steady only over whole periods of everything emitted.
        laps = math.lcm(96, *(lifelab.classify(lifelab.load(code)).period for code in result.emits))
        counts = [at(40_000 + sample * laps * result.period).population for sample in range(3)]
        cells = sum(lifelab.load(code).population * count for code, count in result.emits.items())
        # A ship's population varies with its phase, so the gain is held only roughly to what is emitted.
        return counts[2] - counts[1] == counts[1] - counts[0] and 0.5 < (counts[1] - counts[0]) / (laps * cells) < 2
    if whole.period and whole.period <= LONGEST_CHECKED:
        first, later = at(start), at(start + whole.period)
        return first.shift(-first.bounds.x, -first.bounds.y) == later.shift(-later.bounds.x, -later.bounds.y)
    if result.kind == "settles":
        return at(start).population == result.final_population
    return None


def main():
    warm_up()
    warnings.simplefilter("ignore")
    heading("File", "Verdict", "Seconds", "Golly agrees")
    with tempfile.TemporaryDirectory() as folder:
        for path in (path for name in FOLDERS for path in sorted((GOLLY_PATTERNS / "Life" / name).glob("*.rle*"))):
            pattern, began = lifelab.load(path), time.perf_counter()
            result, taken = lifelab.classify(pattern), time.perf_counter() - began
            row(
                path.name,
                result.summary,
                taken,
                {True: "yes", False: "NO", None: "–"}[check(pattern, result, Path(folder))],
            )
