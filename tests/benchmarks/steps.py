"""The built-in steps: every one is replayed, and the recipes' costs are set beside those of the syntheses pack.

The pack is read as in the section `packs`.
"""

from statistics import mean

import lifelab
from lifelab.analysis.known_patterns import commonest_objects
from lifelab.catalogue.packs.registry import PACKS, SYNTHESES
from lifelab.catalogue.packs.store import open_pack
from lifelab.core import Progress
from lifelab.searches.syntheses.step import NOTHING
from lifelab.searches.syntheses.steps.records import confirmed
from lifelab.searches.syntheses.steps.survey.plan import MAX_WANTED_CELLS
from lifelab.searches.syntheses.table import TABLE, StepCost, built_in_costs, read_table, recipe_costs
from tests.benchmarks.measuring import heading, row, warm_up
from tests.benchmarks.packs import install, new_home


def replay_all():
    steps = read_table()
    still = [step for step in steps if step.product.startswith("xs")]
    moving = [step.step for step in steps if not step.product.startswith("xs")]
    working = sum(confirmed(still, Progress()))
    working += sum(lifelab.classify(step.pattern.rewind(256)).outcome.apgcode == step.product for step in moving)
    heading("Steps", "That work", "Templates", "Megabytes")
    row(len(steps), working, sum(step.core is not None for step in steps), TABLE.stat().st_size / 1e6)
    assert working == len(steps)


def costs_of_pack():
    with new_home():
        install(SYNTHESES)
        with open_pack(PACKS[SYNTHESES]) as pack:
            return recipe_costs(StepCost(step.product, step.start or NOTHING, step.cost) for step in pack.all_steps())


def compare(title, apgcodes, ours, theirs):
    made = [apgcode for apgcode in apgcodes if apgcode in ours]
    our_mean = mean(ours[apgcode] for apgcode in made)
    their_mean = mean(theirs[apgcode] for apgcode in made)
    cheaper = sum(ours[apgcode] < theirs[apgcode] for apgcode in made)
    row(title, len(apgcodes), len(made), our_mean, their_mean, our_mean / their_mean, cheaper)


def main():
    warm_up()
    replay_all()
    ours = recipe_costs(built_in_costs())
    theirs = costs_of_pack()
    by_size = {cells: [each.apgcode for each in lifelab.enumerate(cells)] for cells in range(4, MAX_WANTED_CELLS + 1)}
    heading("Cells", "Strict still lifes", "Made", "Mean gliders", "The pack's for those", "Ratio", "Cheaper than it")
    for cells, apgcodes in by_size.items():
        compare(cells, apgcodes, ours, theirs)
    compare("All", [apgcode for apgcodes in by_size.values() for apgcode in apgcodes], ours, theirs)
    heading("Commonest objects", "Made")
    for count in (100, 1000):
        row(count, len(ours.keys() & commonest_objects()[:count]))
