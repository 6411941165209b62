"""The page of a search whose result is a recipe."""

from lifelab.searches.syntheses.recipes.recipe import Recipe
from lifelab.searches.syntheses.workbench.from_soup.answer import SoupAnswer
from lifelab.ui.controls import STRETCH, button, row
from lifelab.ui.export.steps import export_steps
from lifelab.ui.lab.page import SearchPage


class RecipePage(SearchPage[SoupAnswer]):
    def lay_out(self) -> None:
        self.steps = button("Watch the recipe", "Play it, with its steps in a strip over the board", self._watch)
        self.figure = button("Export the steps…", "Save a figure of the steps, as PNG or SVG", self._export_steps)
        self.lay_out_round(self.form, row(self.steps, self.figure, STRETCH))

    @property
    def _recipe(self) -> Recipe | None:
        return self.run.table.outcome.recipe if self.run.table else None

    def show_state(self) -> None:
        super().show_state()
        for each in (self.steps, self.figure):
            each.setVisible(self._recipe is not None)

    def _watch(self) -> None:
        if recipe := self._recipe:
            self._workspace.recipes.show(recipe)
            self._workspace.recipes.watch()

    def _export_steps(self) -> None:
        if recipe := self._recipe:
            export_steps(self._context, recipe)
