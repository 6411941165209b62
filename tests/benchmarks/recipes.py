"""Recipes as a user gets them: found, joined and confirmed. The pack is read as in the section `packs`.

LIFELAB_RECIPE_SAMPLE limits each row to a seeded sample of that many objects.
"""

import os
import random
import time
from statistics import mean, median, quantiles

import lifelab
from lifelab.catalogue.packs.registry import PACKS, SYNTHESES
from lifelab.catalogue.packs.store import open_pack
from tests.benchmarks.measuring import heading, row, warm_up
from tests.benchmarks.packs import install, new_home
from tests.recipes import built_in_products

UNSTORED_CELLS = 17


def sample_of(apgcodes):
    size = int(os.environ.get("LIFELAB_RECIPE_SAMPLE", len(apgcodes)))
    return random.Random(1).sample(sorted(apgcodes), min(size, len(apgcodes)))


def measure(title, apgcodes):
    """The first is asked for beforehand, since it loads the table and perhaps cuts the templates."""
    patterns = [lifelab.load(apgcode) for apgcode in sample_of(apgcodes)]
    lifelab.recipe(patterns[0])
    milliseconds = []
    found = []
    for pattern in patterns:
        began = time.process_time()
        recipe = lifelab.recipe(pattern)
        milliseconds.append(1000 * (time.process_time() - began))
        if recipe.steps:
            assert recipe.pattern.advance(recipe.generations) == pattern
            found.append(recipe)
    row(
        title,
        f"{len(found):,} of {len(patterns):,}",
        round(median(milliseconds)),
        round(quantiles(milliseconds, n=20)[-1]),
        mean(recipe.cost for recipe in found),
        median(max(recipe.pattern.bounds.width, recipe.pattern.bounds.height) for recipe in found),
    )


def main():
    warm_up()
    unstored = [each.apgcode for each in lifelab.enumerate(UNSTORED_CELLS)]
    heading("Objects", "With a recipe", "Median ms of CPU", "95th percentile", "Mean gliders", "Median side in cells")
    with new_home():
        measure("Built in", built_in_products())
        install(SYNTHESES)
        with open_pack(PACKS[SYNTHESES]) as pack:
            measure("Of the pack", {step.product for step in pack.all_steps()})
        measure(f"Still lifes of {UNSTORED_CELLS} cells, with the pack", unstored)
