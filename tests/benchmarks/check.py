"""Where does it break? Golly's p59 gun with each block removed, and the library's components with small edits.

`LIFELAB_BENCH_EVERY=5` takes only every fifth of each.
"""

import os
import random
import statistics
import time
from collections import Counter
from pathlib import Path

import lifelab
from lifelab.analysis.machines.components import library_components
from lifelab.circuits.faults.checker import check_circuit
from lifelab.core import LIFE, Progress
from tests.benchmarks.measuring import heading, row, warm_up
from tests.circuits.breaking import blocks_of, distance_to, edits_of, objects_of, pattern_of, still_works
from tests.circuits.building import snark_loop

P59_GUN = Path("/usr/share/golly/Patterns/Life/Guns/p59-gun-with-Snark-reflectors.rle")
EVERY = int(os.environ.get("LIFELAB_BENCH_EVERY", "1"))
# A Snark, and each of the gun's hasslers, is about this wide.
SAME_PART_CELLS = 23
LONG_FLIGHT_GENERATIONS = 250_000


def timed_check(pattern):
    """The report, and the seconds of processor time that it took."""
    began = time.process_time()
    report = check_circuit(pattern, Progress())
    return report, time.process_time() - began


def p59_gun():
    gun = lifelab.load(P59_GUN)
    report, seconds = timed_check(gun)
    row("The p59 gun, whole", report, f"{seconds:.1f}")
    blocks = blocks_of(gun)[::EVERY]
    checks = [timed_check(gun - pattern_of(block)) for block in blocks]
    broken = [(report, block) for (report, _), block in zip(checks, blocks, strict=True) if report.works is False]
    distances = [distance_to(report.bounds, block) for report, block in broken]
    near = sum(distance <= SAME_PART_CELLS for distance in distances)
    parts = ", ".join(f"{name} {count}" for name, count in Counter(report.part for report, _ in broken).most_common())
    times = [seconds for _, seconds in checks]
    found = f"{len(broken)} break, {near} in the block's part, at most {max(distances)} cells from it: {parts}"
    row(
        f"Without each of {len(blocks)} blocks", found, f"median {statistics.median(times):.1f}, worst {max(times):.1f}"
    )


def components():
    outcomes = Counter()
    times = []
    for component in library_components(LIFE)[::EVERY]:
        whole = pattern_of(component.with_signal)
        edits = edits_of(whole, objects_of(component), random.Random(component.name))
        cases = [
            (whole, True),
            *((whole ^ pattern_of(cells), still_works(component, cells)) for cells in edits.values()),
        ]
        for pattern, works in cases:
            report, seconds = timed_check(pattern)
            times.append(seconds)
            if report.works is None:
                outcomes["undecided"] += 1
            elif report.works is works:
                outcomes["right"] += 1
            else:
                outcomes[f"wrong ({component.name})"] += 1
    found = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    row("Components, whole and edited", found, f"median {statistics.median(times):.1f}, worst {max(times):.1f}")


def main():
    warm_up()
    heading("Circuit", "Result", "Seconds")
    if P59_GUN.exists():
        p59_gun()
    report, seconds = timed_check(snark_loop(LONG_FLIGHT_GENERATIONS))
    row("A very long Snark loop", report, f"{seconds:.1f}")
    components()
