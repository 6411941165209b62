"""A few steps of syntheses, and the check that a recipe is what it claims to be."""

import lifelab
from lifelab.searches.syntheses.recipes import finding
from lifelab.searches.syntheses.recipes.joining import StepToJoin, join
from lifelab.searches.syntheses.recipes.recipe import StepSource
from lifelab.searches.syntheses.step import NOTHING, Step
from lifelab.searches.syntheses.table import built_in_costs

BEEHIVE = "xs6_696"
BLINKER = "xp2_7"
BLOCK = "xs4_33"
BOAT = "xs5_253"
POND = "xs8_6996"
SHIP = "xs6_356"

MAKE_BLOCK = Step(NOTHING, BLOCK, 2, lifelab.parse("10bo$9bo$9b3o$bo$2bo$3o!"))
MAKE_BOAT = Step(NOTHING, BOAT, 2, lifelab.parse("8bo$7bo$7b3o8$bo$b2o$obo!"))
MAKE_POND = Step(NOTHING, POND, 2, lifelab.parse("bo$2bo9bo$3o7b2o$11b2o!"))
BOAT_TO_BLINKER = Step(BOAT, BLINKER, 1, lifelab.parse("5bobo$5b2o$6bo4$b2o$obo$bo!"))
BLINKER_TO_POND = Step(BLINKER, POND, 1, lifelab.parse("o$b2o$2o4b3o!"))
POND_TO_SHIP = Step(POND, SHIP, 1, lifelab.parse("obo$b2o$bo4$7b2o$6bo2bo$6bo2bo$7b2o!"))
SHIP_TO_BEEHIVE = Step(SHIP, BEEHIVE, 1, lifelab.parse("obo$b2o$bo4$2b2o$2bobo$3b2o!"))
BOAT_TO_GLIDER = Step(BOAT, "xq4_153", 1, lifelab.parse("obo$b2o$bo4$6b2o$5bobo$6bo!"))
LONG_CHAIN = (MAKE_BOAT, BOAT_TO_BLINKER, BLINKER_TO_POND, POND_TO_SHIP, SHIP_TO_BEEHIVE)


def build_in(monkeypatch, *steps):
    """From now on, those are the only built-in steps, and no template fits."""
    monkeypatch.setattr(finding, "steps_by_template", lambda *_: [])
    monkeypatch.setattr(finding, "built_in_steps_to", lambda code: [step for step in steps if step.product == code])


def built_in_products():
    """The apgcodes of all that the built-in steps make."""
    return list(dict.fromkeys(step.product for step in built_in_costs()))


def recipe_from_steps(steps, progress, goal=None):
    return join([StepToJoin(step.pattern, step.cost, StepSource.SEARCH) for step in steps], goal, "", progress)


def products_of(recipe):
    return [step.product for step in recipe.steps]


def assert_makes(recipe, wanted):
    """The gliders, from far away, leave just that pattern in its place; and so does each step, from its start."""
    assert recipe.pattern.population == 5 * recipe.cost
    assert recipe.pattern.rewind(1000).advance(1000 + recipe.generations) == wanted
    for step in recipe.steps[:-1]:
        assert not step.product_pattern.alive - _phases_after(step.pattern)


def _phases_after(pattern):
    """The cells of two late generations together."""
    late = pattern.advance(1000)
    return (late | late.advance(1)).alive
