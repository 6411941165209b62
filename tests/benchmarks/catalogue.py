"""A catalogue of 100,000 entries."""

import os
import random
import tempfile
from dataclasses import replace
from functools import partial

import lifelab
from lifelab.analysis.known_patterns import known_patterns
from lifelab.catalogue.duplicates import DuplicateKeys
from lifelab.catalogue.entry import Entry
from lifelab.catalogue.library import pattern_of
from lifelab.catalogue.query import Query
from lifelab.catalogue.store import open_catalogue
from tests.benchmarks import window
from tests.benchmarks.measuring import best, heading, row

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
            )
            for number in range(count)
        )


def first_page(text, sort):
    with open_catalogue() as catalogue:
        catalogue.search(Query.parse(text), sort, limit=201)


def main():
    with tempfile.TemporaryDirectory() as home, window.display() as measure:
        empty = window.start_seconds(measure, home)
        os.environ["LIFELAB_HOME"] = home
        try:
            fill(100_000)
            sorts = ("newest", "name", "size", "period", "rarity")
            times = sorted((best(partial(first_page, text, sort)), text, sort) for text in QUERIES for sort in sorts)
        finally:
            del os.environ["LIFELAB_HOME"]
        heading("With 100,000 entries", "Figure")
        row(f"Median of {len(times)} searches", f"{times[len(times) // 2][0] * 1000:.0f} ms")
        row(f"Slowest, `{times[-1][1]}` by {times[-1][2]}", f"{times[-1][0] * 1000:.0f} ms")
        row("Scrolling down for five seconds", measure("scrolling", home=home))
        row(
            "From the start to the first frame", f"{window.start_seconds(measure, home):.2f} s; {empty:.2f} s with none"
        )
