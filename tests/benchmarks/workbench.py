"""Cleaning up the ash of small soups, and getting recipes from the soups of rare finds, on one core."""

import math
import os
import tempfile
import time
from functools import partial
from statistics import median
from unittest.mock import patch

import numpy as np

import lifelab
from lifelab.analysis.known_patterns import rarity_of
from lifelab.core import LIFE
from tests.benchmarks.measuring import heading, row

CLEANUP_SOUPS = 50
CLEANUP_SOUP_SIDE = 8
CENSUS_SOUPS = 100_000
CENSUS_SEED = "lifelab"
RARE_FINDS = 50


def timed(work):
    """Its result, and its seconds of processor time."""
    began = time.process_time()
    result = work()
    return result, time.process_time() - began


def ashes():
    """Of seeded soups that leave something, each as soon as it has settled, with its number of objects."""
    random = np.random.PCG64(1)
    while True:
        soup = lifelab.Pattern.from_array(random.random_raw((CLEANUP_SOUP_SIDE, CLEANUP_SOUP_SIDE)) & 1)
        verdict = lifelab.classify(soup)
        if verdict.census:
            yield soup.advance(verdict.lifespan or 0), sum(verdict.census.values())


def clean_up_ashes():
    costs = []
    counts = []
    times = []
    for _, (ash, count) in zip(range(CLEANUP_SOUPS), ashes(), strict=False):
        answer, seconds = timed(partial(lifelab.solve, "cleanup", ash, workers=1, seconds=600))
        assert answer.status == "found"
        assert not answer.pattern.advance(answer.generations).population
        costs.append(answer.cost)
        counts.append(count)
        times.append(seconds)
    heading("Ashes", "Objects", "Gliders", "For each object", "Mean of the ashes' ratios", "Median, s", "Longest, s")
    ratio = float(np.mean(np.divide(costs, counts)))
    row(len(costs), sum(counts), sum(costs), sum(costs) / sum(counts), ratio, median(times), max(times))


def rarest_finds():
    """The apgcode of each, with the numbers of its sample soups. Of those found equally often, Catagolue decides."""
    found = lifelab.search(CENSUS_SOUPS, CENSUS_SEED)
    codes = sorted(found.census, key=lambda code: (found.census[code], -(rarity_of(code, LIFE) or math.inf), code))
    return {code: [seed.removeprefix(CENSUS_SEED) for seed in found.samples[code]] for code in codes[:RARE_FINDS]}


def recipe_from(apgcode, numbers):
    """None for what is no still life, oscillator or spaceship."""
    if not apgcode.startswith("x"):
        return None
    return lifelab.solve("soup", make=apgcode, seed=CENSUS_SEED, numbers=",".join(numbers), workers=1, seconds=3600)


def make_rare_finds():
    costs = []
    times = []
    heading("Find", "Soups", "Gliders", "Obstacle", "Seconds")
    for apgcode, numbers in rarest_finds().items():
        answer, seconds = timed(partial(recipe_from, apgcode, numbers))
        times.append(seconds)
        if answer and answer.status == "found":
            made = answer.pattern.rewind(1000).advance(1000 + answer.recipe.generations)
            assert lifelab.classify(made).apgcode == apgcode
            assert answer.pattern.population == 5 * answer.cost
            costs.append(answer.cost)
            row(apgcode, len(numbers), answer.cost, "", seconds)
        else:
            row(apgcode, len(numbers), "", answer.reaction["obstacle"] if answer else "grows for ever", seconds)
    heading("Finds", "With a recipe", "Median gliders", "Median, s", "Longest, s")
    row(len(times), f"{len(costs)} ({len(costs) / len(times):.0%})", median(costs), median(times), max(times))


def main():
    # A data folder of its own has no checkpoint to go on from.
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, LIFELAB_HOME=home):
        lifelab.solve("cleanup", "block")
        clean_up_ashes()
        make_rare_finds()
