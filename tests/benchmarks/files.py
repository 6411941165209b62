"""Reading and writing large RLE."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import lifelab
from tests.benchmarks.measuring import best, heading, row
from tests.support import soup


def peak(work):
    tracemalloc.start()
    work()
    megabytes = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return round(megabytes)


def main():
    heading("Cells", "Write, s", "Read, s", "Write, MB", "Read, MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "soup.rle")
        for side in (1691, 5346):
            pattern = soup(side)
            write, read = partial(pattern.save, path), partial(lifelab.load, path)
            row(f"{pattern.population:,}", best(write), best(read), peak(write), peak(read))
