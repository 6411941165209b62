"""Generations, Larger than Life and rule tables beside Golly: their speed, and whether they agree with it."""

import os
import shutil
import subprocess
import tempfile
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

import lifelab
from lifelab.core import QuadTree
from lifelab.formats.reader import read_file
from tests.benchmarks.measuring import best, bgolly, golly_seconds, heading, one_core, row, warm_up
from tests.support import GOLLY_PATTERNS, GOLLY_RULES, golly_path

ALGORITHMS = {"Generations": "Generations", "Larger than Life": "Larger than Life", "Rule tables": "RuleLoader"}


def soup(side, density, rule):
    cells = np.random.default_rng(1).random((side, side)) < density
    return lifelab.Pattern(QuadTree.from_array(cells, -side // 2, -side // 2), rule)


def compare_speed(rows, folder):
    """Each row is a name, a pattern and a number of generations."""
    heading("Workload", "Generations", "LifeLab, s", "Golly, s", "Times as fast")
    for name, pattern, generations in rows:
        algorithm = ALGORITHMS[pattern.rule.family]
        pattern.save(path := folder / ("workload.mc" if algorithm == "RuleLoader" else "workload.rle"))
        ours = best(partial(pattern.advance, generations))
        golly = golly_seconds(path, generations, algorithm)
        row(name, f"{generations:,}", ours, golly, f"{golly / ours:.1f}")


def workloads():
    yield "512×512 soup, Brian's Brain", soup(512, 0.35, "/2/3"), 500
    yield "512×512 soup, Star Wars", soup(512, 0.35, "345/2/4"), 500
    yield "1024×1024 torus, Globe on a disc", soup(1024, 0.5, "R8,C0,M0,S123..173,B60..190,NC:T1024,1024"), 100
    yield "primes.mc, WireWorld", lifelab.load(golly_path("primes.mc")), 2**20
    yield "Evoloop.rle", lifelab.load(golly_path("Evoloop.rle")), 2**13
    yield "Langtons-Loops.rle", lifelab.load(golly_path("Langtons-Loops.rle")), 2**14


def range_costs():
    heading("Range, on a 2048×2048 torus", "Square", "Diamond", "Disc")
    for radius in (5, 50, 500):
        # Every cell flips in every generation, so none is passed over, and all odd generations cost the same to store.
        births = {"M": 4 * radius * (radius + 1), "N": 2 * radius * (radius + 1), "C": 3 * radius * radius}
        boards = (soup(2048, 0.5, f"R{radius},C0,S,B0-{most},N{shape}:T2048,2048") for shape, most in births.items())
        row(radius, *(f"{seconds_a_generation(each) / 2048**2 * 1e9:.1f} ns a cell" for each in boards))


def seconds_a_generation(pattern):
    """Less the time to load the board, over enough generations to drown the scatter of that time."""
    assert pattern.advance(2, "tiles") == pattern
    loading, count = best(lambda: pattern.advance(1, "tiles")), 10
    while (extra := best(partial(pattern.advance, count + 1, "tiles")) - loading) < 5 * loading:
        count *= 2
    return extra / count


def as_golly_has_it(path, generations, algorithm, out):
    """None if bgolly will not run the file so. It writes no position, so only the cells' arrangement is compared."""
    out.unlink(missing_ok=True)
    command = bgolly(path, generations, algorithm, "-q", "-q", "-o", out, rules=f"{out.parent}/")
    subprocess.run(command, capture_output=True, check=False)
    return read_file(out)[0].pattern.board.moved_to(0, 0).with_notes(()) if out.exists() else None


def collection(folder):
    """Its pattern files, with those of its zips; and all its rule tables, copied into the folder."""
    for archive in GOLLY_PATTERNS.rglob("*.zip"):
        shutil.unpack_archive(archive, folder / "zips" / archive.stem)
    paths = [
        path for root in (GOLLY_PATTERNS, folder / "zips", Path(GOLLY_RULES)) for path in sorted(root.rglob("[!.]*"))
    ]
    for path in paths:
        if path.suffix == ".rule":
            shutil.copy(path, folder)
    return [path for path in paths if path.suffix in (".rle", ".mc", ".mcl", ".lif", ".gz")]


def agreement(folder):
    """Golly also reads what we write, and must make the same of it."""
    agreeing, others = Counter(), []
    os.environ["LIFELAB_RULES"] = str(folder)
    for path in collection(folder):
        try:
            pattern = read_file(path)[0].pattern
        except lifelab.PatternError as error:
            others.append((path.name, f"refused: {error.cause}"))
            continue
        algorithm = "RuleLoader" if pattern.board.has_marks else ALGORITHMS.get(pattern.rule.family, "QuickLife")
        extension = ".mc" if ".mc" in path.suffixes else ".rle"
        algorithm = "HashLife" if (algorithm, extension) == ("QuickLife", ".mc") else algorithm
        pattern.save(copy := folder / f"copy{extension}")
        ours = {time: pattern.advance(time).board.moved_to(0, 0).with_notes(()) for time in (0, 100)}
        for source, time in ((path, 0), (path, 100), (copy, 100)):
            last = pattern.generation + time if time else 0
            if (theirs := as_golly_has_it(source, last, algorithm, folder / f"out{extension}")) != ours[time]:
                fault = "bgolly does not run it" if theirs is None else f"differs at generation {time}"
                others.append((path.name, fault + " in our copy" * (source == copy)))
                break
        else:
            agreeing[algorithm] += 1
    heading("Golly's collection", "Files that agree at generations 0 and 100")
    for each in (*agreeing.items(), *others):
        row(*each)


def main():
    warm_up()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        with one_core():
            compare_speed(workloads(), Path(folder))
            range_costs()
        agreement(Path(folder))
