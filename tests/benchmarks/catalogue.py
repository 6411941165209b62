"""A catalogue of 100,000 entries."""

import os
import random
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import patch

import lifelab
from lifelab.analysis.known_patterns import known_patterns
from lifelab.catalogue import browsing
from lifelab.catalogue.duplicates import DuplicateKeys
from lifelab.catalogue.entry import Entry
from lifelab.catalogue.exchange.importer import Importer, ImportReport
from lifelab.catalogue.library import pattern_of
from lifelab.catalogue.ordering import Ordering
from lifelab.catalogue.sql.search import ORDERS, passes_of
from lifelab.catalogue.store import open_catalogue
from lifelab.core import Progress
from tests.benchmarks import window
from tests.benchmarks.measuring import best, heading, row
from tests.support import GOLLY_PATTERNS

QUERIES = [
    "",
    "p",
    "pul",
    "mine",
    "boat with",
    "xs1",
    "p3",
    "c/4",
    "kind:gun",
    "cells<20",
    "tag:mine",
    "tag:t7 p2",
    "zzz",
    "kind:gun mine",
    "p7 tag:mine",
    "period>100",
    "p30-60",
    "-kind:still",
    "author:conway",
    "rule:life",
    "heat<5",
    "box<20",
    "c/4 diagonal",
    "contains:block",
    "collection:all -tag:t7 box<20 -zzz",
]


def fill(count):
    """Library patterns over and over, with numbered names and keys of their own."""
    rng = random.Random(1)
    known = rng.sample([each for each in known_patterns() if each.apgcode and each.kind != "component"], 300)
    models = [Entry.of(pattern_of(each), lifelab.classify(pattern_of(each)), each.name) for each in known]
    with open_catalogue() as catalogue:
        catalogue.add_all(
            replace(
                model := rng.choice(models),
                name=f"{model.name} {number}",
                keys=DuplicateKeys(str(number), None, None),
                tags=("mine", f"t{number % 100}"),
                collections=("All",),
            )
            for number in range(count)
        )


ORDERINGS = {
    "Sorted by two columns": Ordering("period", then="cells"),
    "Grouped, and sorted by two more columns": Ordering("discoverer", then="name", group="period"),
    "The smallest of each period": Ordering(best="period"),
}


def first_page(text, order):
    """All the numbers that a search finds, and the first hundred rows. `order` is a column or an ordering."""
    ordering = Ordering(order) if isinstance(order, str) else order
    numbers = browsing.find(browsing.ListRequest(text=text, ordering=ordering), (), Progress())
    browsing.listings(numbers[:100].tolist(), (), Progress())


def seconds_after(earlier, search):
    """The best of three, each with nothing kept but what the earlier searches have read."""
    times = []
    for _ in range(3):
        passes_of.cache_clear()
        for each in earlier:
            first_page(*each)
        times.append(best(partial(first_page, *search), 1))
    return min(times)


def searches():
    sorts = list(ORDERS)
    for title, before in {
        "A first search": lambda text, sort: [],
        "After a change of order": lambda text, sort: [(text, "newest")],
        "After one more filter": lambda text, sort: [(text.rpartition(" ")[0], sort)],
    }.items():
        times = sorted((seconds_after(before(*search), search), *search) for search in product(QUERIES, sorts))
        (median, *_), (worst, text, sort) = times[len(times) // 2], times[-1]
        row(title, f"median {median * 1000:.0f} ms; slowest {worst * 1000:.0f} ms, `{text}` by {sort}")
    for title, ordering in ORDERINGS.items():
        times = sorted(seconds_after([], (text, ordering)) for text in QUERIES)
        row(title, f"median {times[len(times) // 2] * 1000:.0f} ms; slowest {times[-1] * 1000:.0f} ms")


def small_files(folder, count):
    """Distinct files: the library's objects, then pairs of them, and as every fifth a 5 × 5 soup."""
    rng = random.Random(2)
    objects = [pattern_of(each) for each in known_patterns() if each.apgcode and each.kind != "component"]
    for number in range(count):
        if number % 5 == 4:
            pattern = lifelab.parse("$".join("".join(rng.choices("bo", k=5)) for _ in range(5)) + "!")
        elif number < len(objects):
            pattern = objects[number]
        else:
            first, second = rng.sample([each for each in objects if each.population < 40], 2)
            pattern = first | second.shift(60, number % 7)
        pattern.save(Path(folder, f"{number}.rle"))


def imports():
    heading("Importing", "Added", "Until all are in", "Until all have had their full time", "Undecided")
    with tempfile.TemporaryDirectory() as files:
        small_files(files, 5000)
        for title, folder in (("5,000 small files", files), ("Golly's Life folder", GOLLY_PATTERNS / "Life")):
            with (
                tempfile.TemporaryDirectory() as home,
                patch.dict(os.environ, LIFELAB_HOME=home),
                open_catalogue() as catalogue,
            ):
                importer, start = Importer(catalogue, report := ImportReport(), Progress()), time.perf_counter()
                importer.run(Path(folder))
                added = time.perf_counter() - start
                importer.finish(Progress())
                left = len(catalogue.undecided())
                row(title, f"{report.added:,}", f"{added:.0f} s", f"{time.perf_counter() - start:.0f} s", left)


def main():
    with tempfile.TemporaryDirectory() as home, window.display() as measure:
        empty = window.start_seconds(measure, home)
        os.environ["LIFELAB_HOME"] = home
        try:
            fill(100_000)
            heading("With 100,000 entries", "Figure")
            searches()
        finally:
            del os.environ["LIFELAB_HOME"]
        row("Scrolling the list for five seconds", measure("scrolling", home=home))
        row("Scrolling the table and the gallery, all chosen", measure("browsing", home=home))
        row(
            "From the start to the first frame", f"{window.start_seconds(measure, home):.2f} s; {empty:.2f} s with none"
        )
    imports()
