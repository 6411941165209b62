"""The page of a search whose result is a recipe."""

from lifelab.searches.syntheses.workbench.from_soup.answer import SoupAnswer
from lifelab.ui.controls import STRETCH, button, row
from lifelab.ui.lab.page import SearchPage


class RecipePage(SearchPage[SoupAnswer]):
    def lay_out(self) -> None:
        self.steps = button("Watch the recipe", "Play it, with its steps in a strip over the board", self._watch)
        self.lay_out_round(self.form, row(self.steps, STRETCH))

    def show_state(self) -> None:
        super().show_state()
        self.steps.setVisible(bool(self.run.table and self.run.table.outcome.recipe))

    def _watch(self) -> None:
        if self.run.table and (recipe := self.run.table.outcome.recipe):
            self._workspace.recipes.show(recipe)
            self._workspace.recipes.watch()
