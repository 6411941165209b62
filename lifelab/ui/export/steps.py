"""Saving the steps of a recipe as a figure."""

from lifelab.formats.writer import file_stem
from lifelab.render.export import PNG
from lifelab.searches.syntheses.recipes.recipe import Recipe
from lifelab.ui.context import Context
from lifelab.ui.dialogs.paths import ask_figure_path


def export_steps(context: Context, recipe: Recipe) -> None:
    assert recipe.pattern
    suggestion = context.workspace.settings.in_folder(file_stem(recipe.pattern.name) + PNG)
    if path := ask_figure_path(context.parent, suggestion):
        context.workspace.recipes.save_figure(recipe, path)
