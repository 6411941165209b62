"""Marked boards, beside Golly's LifeHistory."""

import subprocess
import tempfile
from pathlib import Path

import lifelab
from tests.benchmarks.measuring import best, bgolly, golly_seconds, heading, one_core, row, warm_up
from tests.support import soup


def main():
    warm_up()
    heading("Marked pattern", "Generations", "LifeLab, s", "Golly, s", "× Golly", "LifeLab without marks, s")
    workloads = (("Gosper gun", lifelab.load("gosper glider gun"), 10**5), ("1024×1024 soup", soup(1024), 2000))
    with tempfile.TemporaryDirectory() as folder, one_core():
        source, result = Path(folder, "in.rle"), Path(folder, "out.mc")
        for name, plain, generations in workloads:
            (marked := plain.with_marks()).save(source)
            subprocess.run(bgolly(source, generations, "RuleLoader", "-o", result), capture_output=True, check=True)
            assert lifelab.load(result).board == marked.advance(generations).board
            ours, unmarked = (best(lambda: each.advance(generations).board) for each in (marked, plain))  # noqa: B023
            golly = golly_seconds(source, generations, "RuleLoader")
            row(name, f"{generations:,}", ours, golly, golly / ours, unmarked)
