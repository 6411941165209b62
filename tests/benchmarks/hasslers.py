"""Known hasslers, found again from their active cells, with each search run to its end on one core."""

import os
import tempfile
import time
from typing import NamedTuple
from unittest.mock import patch

import lifelab
from tests.benchmarks.measuring import heading, row

BLOCK_AND_EATER = ("block", "eater 1")


class Known(NamedTuple):
    period: int
    count: int
    rle: str
    use: tuple[str, ...] = BLOCK_AND_EATER


# CatForce takes 42 s for the period 83.
KNOWN = [
    Known(36, 1, "7b3o$8bo$bo$3o!"),
    Known(31, 1, "b2obo2bob2o$o2bo4bo2bo$bobo4bobo$2bo6bo6$2bo6bo$bobo4bobo$o2bo4bo2bo$b2obo2bob2o!"),
    Known(84, 2, "6b3o2$5bo2bo$6b2o3$b2o$o2bo2$3o!"),
    Known(58, 3, "8b3o$7bo3bo$7b2ob2o16$2ob2o$o3bo$b3o!"),
    Known(83, 4, "b2o$obo$o2bo4bo$b2o5b2o$2bo4bo2bo$8bobo$8b2o!"),
    # Only a lenient stage finds it: its block vanishes, and is made again with a later catalyst's help.
    Known(33, 4, "5b2o$5bo2$6bo$6bo$6bo$o$o$o2$bo$2o!"),
]
# The period 83's start is searched with up to three catalysts under each of these.
RULES = ("B3/S23", "B3/S238", "B2n3/S23-q")


def compare_rules():
    heading("Rule", "One core, s")
    for rule in RULES:
        began = time.process_time()
        lifelab.hasslers(lifelab.parse(KNOWN[4].rle), BLOCK_AND_EATER, 3, rule=rule, workers=1, seconds=3600)
        row(rule, time.process_time() - began)


def main():
    # A data folder of its own has no checkpoint to go on from.
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, LIFELAB_HOME=home):
        lifelab.hasslers(lifelab.parse(KNOWN[0].rle), "block", 1)
        heading("Hassler", "Catalysts", "Oscillators", "One core, s")
        for known in KNOWN:
            began = time.process_time()
            answer = lifelab.hasslers(lifelab.parse(known.rle), known.use, known.count, workers=1, seconds=3600)
            taken = time.process_time() - began
            found = next(each for each in answer if each.period == known.period)
            row(found.name or found.title, f"{known.count} of {', '.join(known.use)}", len(answer.solutions), taken)
        compare_rules()
