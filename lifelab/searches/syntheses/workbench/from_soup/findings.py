"""What an attempt at a recipe has found, as the plain values that a checkpoint holds."""

from dataclasses import dataclass
from enum import Enum

from lifelab.searches.syntheses.recipes.recipe import StepSource


class Supply(Enum):
    """How an ingredient can be had."""

    BUILT = "built"
    COLLISION = "collision"
    MISSING = "missing"


class Obstacle(Enum):
    """Why a reaction gave no recipe. They are listed in the order in which an attempt meets them."""

    MISSING_INGREDIENT = "missing ingredient"
    COLLISIONS_CLASH = "collisions clash"
    NO_ROOM_TO_BUILD = "no room to build"
    PRODUCT_DESTROYED = "product destroyed"
    NO_CLEANUP = "no clean-up"


@dataclass(frozen=True)
class FoundIngredient:
    """Its RLE has it as it lies in that generation of the soup."""

    name: str
    rle: str
    generation: int
    supply: Supply


@dataclass(frozen=True)
class IsolatedReaction:
    """The part of a soup's generation that makes the object. There is no obstacle if it led to a recipe."""

    rle: str
    generation: int
    ingredients: tuple[FoundIngredient, ...]
    obstacle: Obstacle | None

    @property
    def missing(self) -> list[FoundIngredient]:
        return [each for each in self.ingredients if each.supply is Supply.MISSING]

    @property
    def shortfall(self) -> tuple[int, bool, int]:
        """Less for a reaction that has come nearer to a recipe."""
        obstacles_passed = list(Obstacle).index(self.obstacle) if self.obstacle else len(Obstacle)
        # That its only ingredient is missing tells the least.
        is_all_missing = len(self.ingredients) == len(self.missing) == 1
        return -obstacles_passed, is_all_missing, len(self.missing)


@dataclass(frozen=True)
class FoundStep:
    rle: str
    cost: int
    source: StepSource


@dataclass(frozen=True)
class Attempt:
    """The best that one soup has given. It has steps if that is a recipe."""

    soup_name: str
    reaction: IsolatedReaction
    steps: tuple[FoundStep, ...] = ()

    @property
    def cost(self) -> int:
        return sum(step.cost for step in self.steps)

    def is_better_than(self, other: "Attempt | None") -> bool:
        return other is None or (self.reaction.shortfall, self.cost) < (other.reaction.shortfall, other.cost)
