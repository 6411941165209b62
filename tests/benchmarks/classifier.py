"""The classifier and the outcome preview."""

import statistics
from functools import partial

import lifelab
from lifelab.analysis.known_patterns import known_patterns
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.catalogue.library import pattern_of
from tests.benchmarks.measuring import best, heading, row, warm_up
from tests.support import soup


def timed(entries):
    return sorted((best(partial(lifelab.classify, pattern_of(known)), 2), known.name) for known in entries)


def main():
    warm_up()
    heading("Work", "Time")
    objects = timed(known for known in known_patterns() if known.apgcode and known.kind != "component")
    row(f"Median of the {len(objects):,} periodic objects", f"{statistics.median(t for t, _ in objects) * 1000:.1f} ms")
    row(f"Slowest of them, {objects[-1][1]}", f"{objects[-1][0]:.2f} s")
    for name in ("R-pentomino", "Lidka"):
        row(f"{name}'s fate", f"{best(partial(lifelab.classify, lifelab.load(name))) * 1000:.0f} ms")
    sources = timed(known for known in known_patterns() if known.kind in ("gun", "puffer", "rake"))
    row(f"Slowest of the {len(sources)} guns, puffers and rakes, {sources[-1][1]}", f"{sources[-1][0]:.2f} s")
    ash = soup(1024).advance(30_000)
    objects = find_objects(ash)
    assert all(thing.apgcode for thing in objects)
    row(f"The {len(objects):,} objects in the ash of a 1024×1024 soup", f"{best(partial(find_objects, ash)):.2f} s")
