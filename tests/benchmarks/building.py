"""An oscillator and a gun of every period to 1,000, without packs, beside the records.

The classifier confirms each, and bgolly a seeded sample. LIFELAB_PERIOD_STEP may thin the periods out.
"""

import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import lifelab
from lifelab.analysis.records import records_for
from lifelab.searches.building.tasks import BuildGun, BuildOscillator
from tests.benchmarks.measuring import golly_populations, heading, row, warm_up
from tests.benchmarks.packs import new_home

LAST_PERIOD = 1000
FIRST_GUN_PERIOD = 78
GOLLY_SAMPLE = 25
GOLLY_PERIODS_RUN = 20
GLIDER_CELLS = 5


def is_oscillator(result, period):
    return result.kind == ("oscillator" if period > 1 else "still life") and result.period == period


def is_gun(result, period):
    return result.kind == "gun" and result.proved and result.period == period and result.emits == {"xq4_153": 1}


def golly_agrees(pattern, period, cells_per_period):
    with tempfile.TemporaryDirectory() as folder:
        pattern.save(path := Path(folder, "built.rle"))
        first, last = golly_populations(path, GOLLY_PERIODS_RUN * period, "QuickLife")
    return last - first == GOLLY_PERIODS_RUN * cells_per_period


def measure(task, periods, is_right, record_of, cells_per_period):
    sample = random.Random(1).sample(periods, min(GOLLY_SAMPLE, len(periods)))
    seconds = []
    ratios = {}
    wrong = []
    agreed = 0
    for period in periods:
        began = time.process_time()
        answer = task(period, alternatives=1).run_to_end()
        seconds.append(time.process_time() - began)
        if not answer.pattern or not is_right(lifelab.classify(answer.pattern), period):
            wrong.append(period)
            continue
        agreed += period in sample and golly_agrees(answer.pattern, period, cells_per_period)
        best = answer.solutions[0]
        ratios[period] = best.size / record_of(records_for(period)), len(best.parts) > 1
    sizes = [ratio for ratio, _ in ratios.values()]
    matched = [period for period, (ratio, is_built) in ratios.items() if is_built and ratio == 1]
    beaten = [period for period, (ratio, is_built) in ratios.items() if is_built and ratio < 1]
    row(
        task.name,
        f"{len(ratios)} of {len(periods)}",
        wrong or "",
        f"{agreed} of {len(sample)}",
        statistics.median(seconds),
        max(seconds),
        statistics.geometric_mean(sizes),
        max(sizes),
        matched or "",
        beaten or "",
    )


def main():
    warm_up()
    step = int(os.environ.get("LIFELAB_PERIOD_STEP", "1"))
    heading(
        "Kind", "Confirmed", "Wrong", "bgolly agrees", "Median, s of CPU", "Longest", "Size ÷ record", "Worst",
        "Built as small as the record", "Smaller",
    )  # fmt: skip
    with new_home():
        periods = range(1, LAST_PERIOD + 1, step)
        measure(BuildOscillator, periods, is_oscillator, lambda records: records.oscillator_cells, 0)
        periods = range(FIRST_GUN_PERIOD, LAST_PERIOD + 1, step)
        measure(BuildGun, periods, is_gun, lambda records: records.gun_area, GLIDER_CELLS)
