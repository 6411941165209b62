"""A recipe after some time of searching for a first or a cheaper one."""

from typing import NamedTuple

from lifelab.catalogue.recipes import Product
from lifelab.core import Pattern, PatternError, Progress
from lifelab.searches.syntheses.recipes.finding import recipe_for
from lifelab.searches.syntheses.recipes.recipe import Recipe
from lifelab.searches.syntheses.step_search.goal import goal_of
from lifelab.searches.syntheses.step_search.task import StepSearch


class SearchedRecipe(NamedTuple):
    recipe: Recipe
    # What the search came to, in a sentence; empty if there was none.
    summary: str
    warnings: list[str]


def why_not_searchable(product: Product, progress: Progress) -> str:
    """Why the search for steps does not take it; empty if it does."""
    try:
        goal_of(product.pattern, progress)
    except PatternError as error:
        return error.cause
    return ""


def recipe_after(
    pattern: Pattern, seconds: float | None, workers: int | None, scheduler: str, progress: Progress
) -> SearchedRecipe:
    """With no `seconds`, or for what the search does not take, it is the recipe that is known already."""
    product = Product.of(pattern, progress, may_be_scattered=True)
    if seconds is None:
        return SearchedRecipe(recipe_for(product, progress), "", [])
    search = StepSearch(product.pattern, seconds=seconds, workers=workers, scheduler=scheduler)
    if refusal := why_not_searchable(product, progress):
        return SearchedRecipe(recipe_for(product, progress), "", [f"there was no search: {refusal}"])
    # What the search finds goes into the catalogue, where the recipe finds it.
    answer = search.run_to_end(progress)
    warnings = [answer.warning] if answer.warning else []
    return SearchedRecipe(recipe_for(product, progress), answer.summary, warnings)
