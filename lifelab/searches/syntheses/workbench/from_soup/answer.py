"""What has come of some soups: a recipe, or else the reaction that came nearest to one and what it lacks."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lifelab.analysis.words.names import capitalised, with_article
from lifelab.catalogue.entry import Origin
from lifelab.core import Pattern, counted
from lifelab.formats.reader import read_stored
from lifelab.searches.answer import Answer
from lifelab.searches.results import Row
from lifelab.searches.syntheses.recipes.recipe import Recipe
from lifelab.searches.syntheses.workbench.from_soup.findings import (
    Attempt,
    FoundIngredient,
    IsolatedReaction,
    Obstacle,
    Supply,
)

_SUPPLY_WORDS = {
    Supply.BUILT: "built beforehand",
    Supply.COLLISION: "from the index of collisions",
    Supply.MISSING: "missing: no collision in the index takes its place",
}
_OBSTACLE_WORDS = {
    Obstacle.COLLISIONS_CLASH: "the collisions for its ingredients get in each other's way",
    Obstacle.NO_ROOM_TO_BUILD: "its objects stand too close to be built",
    Obstacle.PRODUCT_DESTROYED: "its debris destroys the object",
    Obstacle.NO_CLEANUP: "no clean-up was found for its debris",
}


@dataclass(frozen=True, eq=False)
class SoupAnswer(Answer):
    attempt: Attempt | None = None
    recipe: Recipe | None = None

    @property
    def cost(self) -> int | None:
        return self.recipe.cost if self.recipe else None

    @property
    def steps(self) -> list[dict[str, object]]:
        return [step.as_dict() for step in self.recipe.steps] if self.recipe else []

    @property
    def soup(self) -> str | None:
        """The name of the soup that the reaction is from."""
        return self.attempt.soup_name if self.attempt else None

    @property
    def reaction(self) -> dict[str, Any] | None:
        if not self.attempt:
            return None
        reaction = self.attempt.reaction
        return {
            "rle": reaction.rle,
            "generation": reaction.generation,
            "ingredients": [_record_of(each) for each in reaction.ingredients],
            "obstacle": reaction.obstacle.value if reaction.obstacle else None,
        }

    def rows(self, wanted: str = "") -> list[Row]:
        """The recipe if there is one, the reaction, and each ingredient."""
        if not self.attempt:
            return []
        reaction = self.attempt.reaction
        origin = Origin("soup", self.attempt.soup_name)
        subtitle = f"generation {reaction.generation:,} of {self.attempt.soup_name}"
        load = partial(_with_missing_boxed, reaction)
        rows = [*super().rows(), Row(reaction, "The reaction", subtitle, (), {}, load, lambda _: origin)]
        for each in reaction.ingredients:
            subtitle = _SUPPLY_WORDS[each.supply]
            load = partial(_pattern_of, each)
            rows.append(Row(each, capitalised(each.name), subtitle, (), _record_of(each), load, lambda _: origin))
        return rows


def obstacle_in_words(attempt: Attempt) -> str:
    """Why its reaction gave no recipe."""
    reaction = attempt.reaction
    assert reaction.obstacle
    where = f"The reaction in generation {reaction.generation:,} of {attempt.soup_name}"
    if reaction.obstacle is not Obstacle.MISSING_INGREDIENT:
        return f"{where} has all its ingredients, but {_OBSTACLE_WORDS[reaction.obstacle]}"
    missing = " and ".join(with_article(each.name) for each in reaction.missing)
    return f"{where} has {counted(len(reaction.ingredients), 'ingredient')}, and lacks a collision for {missing}"


def _record_of(ingredient: FoundIngredient) -> dict[str, object]:
    return {
        "name": ingredient.name,
        "rle": ingredient.rle,
        "generation": ingredient.generation,
        "supply": ingredient.supply.value,
    }


def _pattern_of(ingredient: FoundIngredient) -> Pattern:
    return replace(read_stored(ingredient.rle), name=capitalised(ingredient.name))


def _with_missing_boxed(reaction: IsolatedReaction) -> Pattern:
    pattern = replace(read_stored(reaction.rle), name="The reaction")
    for ingredient in reaction.missing:
        bounds = read_stored(ingredient.rle).bounds
        assert bounds
        pattern = pattern.with_box(*bounds).with_text(bounds.x, bounds.bottom + 1, "missing")
    return pattern
