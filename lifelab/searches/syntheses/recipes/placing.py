"""Putting a recipe's gliders on a board, in place of the object that they make."""

from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.core import Grid, Pattern, PatternError, Progress, QuadTree
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced
from lifelab.searches.syntheses.recipes.course import MAX_START_PERIOD
from lifelab.searches.syntheses.recipes.joining import StepToJoin, join
from lifelab.searches.syntheses.recipes.recipe import Recipe
from lifelab.searches.syntheses.recipes.sparse_run import cycle_of


class Exchange(NamedTuple):
    """Gliders for an object. If their way `is_clear`, the object is back after `generations`, and nothing is harmed."""

    product: QuadTree
    gliders: QuadTree
    generations: int
    is_clear: bool


def exchange_on(
    board: Pattern, recipe: Recipe, elapsed: int, options: EngineOptions, progress: Progress
) -> Exchange | None:
    """None unless the product is on the board, as it would be `elapsed` generations after the recipe was found."""
    product = _after(recipe.steps[-1].product_pattern, elapsed, progress)
    if not product or not board.rule.is_life_like or board.rule.plain.on(Grid()) != product.rule:
        return None
    if product.alive - board.alive:
        return None
    if product != recipe.steps[-1].product_pattern:
        steps = [StepToJoin(step.pattern, step.cost, step.source) for step in recipe.steps]
        recipe = join(steps, product, recipe.product, progress)
    assert recipe.pattern
    assert recipe.generations
    gliders = recipe.pattern.alive
    if board.on_grid(gliders).alive != gliders:
        raise PatternError(f"the recipe's gliders would start outside the board, {board.rule.grid.describe()}")
    rest = board.plain - product
    wanted = advanced(rest, recipe.generations, options, progress) | product
    is_clear = advanced(rest | recipe.pattern, recipe.generations, options, progress) == wanted
    return Exchange(product.alive, gliders, recipe.generations, is_clear)


def _after(product: Pattern, generations: int, progress: Progress) -> Pattern | None:
    """It may also be taken back in time. None if its period is too long to follow."""
    if not generations:
        return product
    assert product.bounds
    cycle = cycle_of(product.alive.moved_to(0, 0).cells(), product.rule, MAX_START_PERIOD, Budget(progress=progress))
    if not cycle:
        return None
    periods, phase = divmod(generations, cycle.period)
    dx, dy = cycle.displacement
    cells = QuadTree.from_cells(cycle.phases[phase])
    return product.with_cells(cells.shifted(product.bounds.x + periods * dx, product.bounds.y + periods * dy))
