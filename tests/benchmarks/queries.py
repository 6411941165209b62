"""The filters that look at cells: `pattern:` over catalogues of 100,000 entries, and `contains:` in the library."""

import json
import os
import random
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from unittest.mock import patch

import lifelab
from lifelab.analysis.known_patterns import known_patterns
from lifelab.catalogue import browsing, library
from lifelab.catalogue.browsing import CataloguePlace, ListRequest
from lifelab.catalogue.entry import Entry
from lifelab.catalogue.sql.database import catalogue_path
from lifelab.catalogue.sql.search import passes_of
from lifelab.catalogue.store import open_catalogue
from lifelab.core import Progress
from lifelab.formats.writer import pattern_text
from tests.benchmarks.measuring import heading, row
from tests.support import GOLLY_PATTERNS, soup

NEEDLES = ("eater", "block", "glider", "pentadecathlon", "gosper glider gun", "snark", "fx77", "smallest p61")
ASH_GENERATIONS = 3000
LARGE_FOLDERS = ("Guns", "Oscillators", "Puffers", "Rakes", "Signal-Circuitry")


def objects():
    return [library.pattern_of(known) for known in known_patterns() if known.apgcode and not known.rle]


def ashes(count=300, rule="B3/S23"):
    return [soup(16, seed=seed, density=0.5, rule=rule).advance(ASH_GENERATIONS) for seed in range(count)]


def large_patterns():
    paths = [path for folder in LARGE_FOLDERS for path in sorted((GOLLY_PATTERNS / "Life" / folder).glob("*.rle"))]
    return [lifelab.load(path, pick=1) for path in paths]


def fill(*kinds):
    """Each kind is some patterns, and how many entries are picked from them.

    To fill it quickly, each has the verdict of one soup's ash, and only what this search reads is stored.
    """
    (ash,) = ashes(1)
    model = Entry.of(ash, lifelab.classify(ash), "Model")
    rng = random.Random(1)
    records = []
    for patterns, count in kinds:
        own = [json.dumps(replace(model, text=pattern_text(each)).as_record()) for each in patterns]
        records += rng.choices(own, k=count)
    rng.shuffle(records)
    with open_catalogue(), closing(sqlite3.connect(catalogue_path())) as connection, connection:
        connection.executemany(
            "INSERT INTO entries (id, name, rule, kind, population, form) VALUES (?1, ?1, '', '', 0, ?1)",
            [(number,) for number in range(1, len(records) + 1)],
        )
        connection.executemany("INSERT INTO records VALUES (?, ?)", enumerate(records, 1))


def search(request):
    """The matches, and the seconds of processor time to the first of them and to the last."""
    passes_of.cache_clear()
    moments = []
    began = time.process_time()
    found = browsing.find_ordered(request, (), Progress(), show=lambda _: moments.append(time.process_time()))
    moments.append(time.process_time())
    return f"{len(found.numbers):,}", moments[0] - began, moments[-1] - began


def main():
    heading("In the library", "Matches", "Seconds")
    for text in ("contains:block", "makes:glider", "pattern:eater"):
        matches, _, seconds = search(ListRequest(CataloguePlace("library"), text))
        row(f"A first `{text}`", matches, seconds)
    catalogues = {
        "100,000 objects of the library": [(objects(), 100_000)],
        "68,700 objects, 30,000 soups' ash, 1,000 tori and 300 large patterns": [
            (objects(), 68_700),
            (ashes(), 30_000),
            (ashes(50, "B3/S23:T64,64"), 1000),
            (large_patterns(), 300),
        ],
    }
    for title, kinds in catalogues.items():
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, LIFELAB_HOME=home):
            fill(*kinds)
            heading(title, "Matches", "Seconds to the first", "Seconds to the last")
            for name in NEEDLES:
                row(f"`pattern:` {name}", *search(ListRequest(text=f'pattern:"{name}"')))
