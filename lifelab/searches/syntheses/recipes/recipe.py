"""A recipe, as the window, the command and scripts get it."""

import os
from dataclasses import dataclass
from enum import StrEnum

from lifelab.analysis.words.names import capitalised
from lifelab.core import Pattern, Progress, counted
from lifelab.core.backend import ShownInNotebook
from lifelab.formats.writer import write_text
from lifelab.render.export import FIGURES, export, has_extension, write_figure
from lifelab.render.figures.sequence import SequencePanel, lay_out_sequence
from lifelab.render.image import ImageStyle


class StepSource(StrEnum):
    """Where a step comes from. They are listed from the one that everybody has to the most particular."""

    BUILT_IN = "built-in"
    PACK = "syntheses"
    CATALOGUE = "catalogue"
    # It was matched to the object for this recipe, and is stored nowhere.
    TEMPLATES = "templates"
    SEARCH = "search"

    @property
    def words(self) -> str:
        return _SOURCE_WORDS[self]


_SOURCE_WORDS = {
    StepSource.BUILT_IN: "built in",
    StepSource.PACK: "from the syntheses pack",
    StepSource.CATALOGUE: "from your catalogue",
    StepSource.TEMPLATES: "adapted from a known step",
    StepSource.SEARCH: "found by search",
}


@dataclass(frozen=True)
class RecipeStep(ShownInNotebook):
    """A step, in its place within a recipe. `pattern` is its start and its gliders, shortly before they strike."""

    cost: int
    pattern: Pattern
    # The apgcode of what it makes; that thing in words, such as `pond` or `12 cells`; and its cells.
    product: str
    product_name: str
    product_pattern: Pattern
    source: StepSource

    @property
    def rle(self) -> str:
        return write_text(self.pattern)

    def as_dict(self) -> dict[str, object]:
        return {"cost": self.cost, "rle": self.rle, "product": self.product, "source": self.source.value}


@dataclass(frozen=True)
class Recipe(ShownInNotebook):
    """A way to make something from gliders. If none was found, it has no `steps`, and `cost` and `pattern` are None."""

    # What it makes, as that stands in a sentence.
    product: str
    # All the gliders. After `generations`, they have become the last step's `product_pattern`.
    pattern: Pattern | None = None
    generations: int | None = None
    steps: tuple[RecipeStep, ...] = ()

    @property
    def cost(self) -> int | None:
        return sum(step.cost for step in self.steps) if self.steps else None

    @property
    def rle(self) -> str | None:
        return write_text(self.pattern) if self.pattern else None

    @property
    def source(self) -> StepSource | None:
        """The most particular of its steps' sources."""
        return max((step.source for step in self.steps), key=list(StepSource).index, default=None)

    def as_dict(self) -> dict[str, object]:
        return {
            "cost": self.cost,
            "rle": self.rle,
            "steps": [step.as_dict() for step in self.steps],
            "source": self.source.value if self.source else None,
            "generations": self.generations,
        }

    def __str__(self) -> str:
        if self.cost is None:
            return f"No recipe found for {self.product}"
        words = f"{capitalised(self.product)} takes {counted(self.cost, 'glider')}"
        if len(self.steps) > 1:
            words += f" in {len(self.steps):,} steps"
        return words


def save_recipe(recipe: Recipe, path: str | os.PathLike[str], progress: Progress) -> list[str]:
    """Write the figure of a recipe's steps to a .png or .svg, and its gliders to any other file. Gives warnings."""
    assert recipe.pattern
    if not has_extension(path, *FIGURES):
        return export(recipe.pattern, path, progress=progress)
    panels = []
    for number, step in enumerate(recipe.steps, 1):
        panels.append(SequencePanel(step.pattern, f"Step {number}: {counted(step.cost, 'glider')}"))
    last = recipe.steps[-1]
    panels.append(SequencePanel(last.product_pattern, capitalised(last.product_name)))
    return write_figure(lay_out_sequence(panels, recipe.pattern, str(recipe), ImageStyle(), progress), path)
