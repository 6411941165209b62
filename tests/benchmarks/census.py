"""The census of 100,000 soups against apgsearch's table, and each soup against a long run in lifelib."""

from collections import Counter
from functools import cache

import lifelib
import numpy as np

import lifelab
from lifelab.core import Progress
from lifelab.searches.soups.census import run_soups
from lifelab.searches.soups.generator import Soups
from tests.benchmarks.measuring import heading, row
from tests.support import table

SOUPS, BATCH = 100_000, 2000
# By then every ship has left this square, and nothing else has.
GENERATIONS, HOME = 65_536, slice(-6000, 6000)


@cache
def population_range(apgcode):
    return lifelab.classify(lifelab.load(apgcode)).measures.population_range if apgcode[0] == "x" else (0, 0)


def main():
    # For each soup: the fewest and most cells that its census allows, at home and flying.
    census, allowed = Counter(), np.zeros((SOUPS, 2, 2), int)
    for first in range(0, SOUPS, BATCH):
        soup_outcomes = run_soups(Soups("lifelab"), range(first, first + BATCH), Progress())
        census += soup_outcomes.census()
        for apgcode, parts in soup_outcomes.owners.items():
            np.add.at(allowed[:, int(apgcode[1] == "q")], np.concatenate(parts) + first, population_range(apgcode))
    theirs = Counter({each["apgcode"]: int(each["count"]) for each in table("apgsearch-100000.tsv")})
    heading("apgcode", "LifeLab", "apgsearch")
    for apgcode in (apgcode for apgcode in census | theirs if census[apgcode] != theirs[apgcode]):
        row(apgcode, census[apgcode], theirs[apgcode])

    tree, differing = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=1500), []
    for number, (home, flying) in enumerate(allowed.tolist()):
        end = tree.hashsoup("b3s23", "C1", f"lifelab{number}")[GENERATIONS]
        staying = end[HOME, HOME].population
        if not (home[0] <= staying <= home[1] and flying[0] <= end.population - staying <= flying[1]):
            differing.append(number)
    print(f"\nSoups whose populations in lifelib do not fit their census: {differing}")
