"""Finding an eater, beside lifelib's `match`."""

import lifelib

import lifelab
from tests.benchmarks.measuring import best, heading, one_core, row, seconds
from tests.support import golly_path, golly_pattern

EATER, RING = "2o$obo$2bo$2b2o!", "3o$3o$3o!"
TURNS = ("identity", "rot90", "rot180", "rot270", "flip_x", "flip_y", "swap_xy", "swap_xy_flip")


def lifelib_seconds(name, count):
    """From an empty cache each time, as LifeLab has none."""
    tree, found = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=2000), []
    board, eater = tree.load(str(golly_path(name))), tree.pattern(EATER)
    time = seconds(lambda: found.extend(board.match(eater.transform(way), halo=RING).population for way in TURNS))
    assert sum(found) == count, f"lifelib finds {sum(found)} eaters in {name}, and LifeLab {count}"
    return time


def main():
    heading("Eaters in", "Cells", "Matches", "LifeLab, s", "lifelib, s", "× lifelib")
    eater = lifelab.parse(EATER)
    with one_core():
        for name in ("Turing-Machine-3-state.rle", "metapixel-galaxy.mc.gz"):
            board = golly_pattern(name)
            count, ours = len(board.find(eater)), best(lambda: board.find(eater))  # noqa: B023
            theirs = min(lifelib_seconds(name, count) for _ in range(3))
            row(name, f"{board.population:,}", f"{count:,}", ours, theirs, theirs / ours)
