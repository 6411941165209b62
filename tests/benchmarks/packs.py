"""The data packs, from copies of their authors' four files in the folder that LIFELAB_PACK_FILES names."""

import os
import random
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from unittest import mock

import lifelab
from lifelab.analysis.classify.classifier import classify
from lifelab.catalogue import browsing
from lifelab.catalogue.browsing import CataloguePlace, ListRequest
from lifelab.catalogue.ordering import Ordering
from lifelab.catalogue.packs.registry import PACKS
from lifelab.catalogue.sql.search import passes_of
from lifelab.core import Progress
from lifelab.knowledge.asking import standing_of
from tests.benchmarks.measuring import best, heading, row, seconds, warm_up

SAMPLES = {"census": 200, "oscillators": 100, "guns": 20}
QUERIES = ("", "p3", "p30-60 cells<60", "kind:still cells:16", "box<8", "hassler", "xs20", "c/4", "-kind:still")
ORDERS = (None, "cells", "name", "rarity")
ROWS_OF_FIRST_PAGE = 100
STARTS = 5
START_WINDOW = "from lifelab.ui.launch import start; import os; start([])[0].processEvents(); os._exit(0)"


@contextmanager
def new_home():
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, LIFELAB_HOME=home):
        yield


def install(name):
    if not (folder := os.environ.get("LIFELAB_PACK_FILES")):
        sys.exit("Set LIFELAB_PACK_FILES to a folder with the files that `lifelab packs list` gives the addresses of.")
    lifelab.Packs().install(name, Path(folder, PACKS[name].file_name))


def start_seconds():
    return median(
        seconds(partial(subprocess.run, [sys.executable, "-c", START_WINDOW], check=True)) for _ in range(STARTS)
    )


def look_ups(name):
    """The milliseconds that each look-up of a disguised pattern adds, and how many are known."""
    rng = random.Random(name)
    times = []
    known = 0
    for entry in rng.sample(lifelab.Packs().search(name), SAMPLES[name]):
        pattern = entry.pattern.rotate(90 * rng.randrange(4)).advance(rng.randrange(1000))
        look_up = partial(standing_of, pattern, classify(pattern), Progress())
        known += bool(look_up().known)
        times.append(1000 * best(look_up))
    return times, known


def first_page(request):
    """With nothing kept from an earlier search."""
    passes_of.cache_clear()
    numbers = browsing.find(request, (), Progress())
    browsing.listings(numbers[:ROWS_OF_FIRST_PAGE].tolist(), (), Progress())


def main():
    warm_up()
    with new_home():
        without_packs = start_seconds()
        heading("Pack", "Seconds to install", "MB on disk")
        for name, pack in PACKS.items():
            row(name, seconds(partial(install, name)), pack.installed_path.stat().st_size / 1e6)
        heading("Look-up of", "Known", "Median ms", "90th percentile ms")
        for name, count in SAMPLES.items():
            times, known = look_ups(name)
            row(name, f"{known} of {count}", median(times), quantiles(times, n=10)[-1])
        heading("Queries of", "Median ms", "Slowest ms", "Which")
        for name in SAMPLES:
            place = CataloguePlace("pack", name)
            requests = [ListRequest(place, text, Ordering(order)) for text in QUERIES for order in ORDERS]
            times = {request: 1000 * best(partial(first_page, request)) for request in requests}
            slowest = max(times, key=times.get)
            row(name, median(times.values()), times[slowest], f"`{slowest.text}` by {slowest.ordering.sort}")
        heading("Seconds to start the window without packs", "With all four")
        row(without_packs, start_seconds())
