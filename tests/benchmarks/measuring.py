"""What the benchmarks share."""

import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import lifelab
from tests.support import GOLLY_RULES

PROJECT = Path(__file__).parents[2]


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best(work, runs=3):
    return min(seconds(work) for _ in range(runs))


def heading(*titles):
    print(f"\n| {' | '.join(titles)} |\n|{'---|' * len(titles)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(f'{cell:.3g}' if isinstance(cell, float) else str(cell) for cell in cells)} |", flush=True)


@contextmanager
def one_core():
    """For this process and those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def megabytes(field, process="self"):
    """VmRSS is the memory in use, and VmHWM its peak."""
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024


def peak_megabytes(command):
    """Sampled from outside, so if anything a little low."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, TypeError):
                peak = megabytes("VmHWM", process.pid)
            time.sleep(0.001)
    return peak


def bgolly(path, generations, algorithm, *options, rules=GOLLY_RULES):
    steps = ["-i", str(generations or 1), "-m", str(generations)]
    return ["bgolly", "-a", algorithm, "-M", "2000", "-s", rules, *steps, *options, str(path)]


def golly_seconds(path, generations, algorithm):
    """Less the time that it takes to start and read the file."""

    def run(count):
        return best(lambda: subprocess.run(bgolly(path, count, algorithm, "-q", "-q"), capture_output=True, check=True))

    return run(generations) - run(0)


def golly_populations(path, generations, algorithm):
    """At the start and at the end."""
    output = subprocess.run(bgolly(path, generations, algorithm), capture_output=True, text=True, timeout=600).stdout
    found = [int(count.replace(",", "")) for count in re.findall(r"^[\d,]+: ([\d,]+)$", output, re.MULTILINE)]
    return found[:1] + found[-1:]


@contextmanager
def release_environment(commit):
    """The environment in which Python imports LifeLab as it was at that commit. Run it outside the project's folder."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=PROJECT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield os.environ | {"PYTHONPATH": folder}


def warm_up():
    for engine in ("tiles", "hashlife", "auto"):
        lifelab.load("acorn").advance(100, engine)
