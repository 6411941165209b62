"""The page of a search whose results are a census of soups."""

from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox

from lifelab.catalogue.entry import Origin
from lifelab.core import LIFE, AnyArray, Grid, PatternError, Rule
from lifelab.editor.commands.searches import SearchRequest
from lifelab.editor.notices import Choices
from lifelab.editor.search_run import SearchRun
from lifelab.searches.results import Row
from lifelab.searches.soups.generator import Soups, fresh_seed
from lifelab.searches.soups.origin import origin_in
from lifelab.searches.soups.results import ORDERS, SoupResults, spells_cells
from lifelab.ui.appearance import TIGHT
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, choice_box, column, described, row
from lifelab.ui.lab.census_plot import CensusPlot
from lifelab.ui.lab.page import SearchPage

_SOUP_MARGIN_CELLS = 24
_MAX_RULE_CHARACTERS = 30
# The plot takes this share of the page's height.
_PLOT_SHARE = 0.18
_LEAST_PLOT_PIXELS = 80


class CensusPage(SearchPage[SoupResults]):
    def __init__(self, context: Context, run: SearchRun[SoupResults]) -> None:
        super().__init__(context, run)
        self.count = self.form.fields["soups"]
        self.seed = self.form.fields["seed"]
        self.rule = self.form.fields["rule"]
        self.seed.setText(fresh_seed())
        self._has_recalled = False
        self._board_rule: Rule | None = None
        run.digest = _plotted_counts
        self.order.currentTextChanged.connect(run.want)
        self.table.selectionModel().selectionChanged.connect(self._list_samples)
        self._list_samples()
        self._take_board_rule()
        self._workspace.frame_changed.connect(self._take_board_rule)

    def lay_out(self) -> None:
        tip = "Add what is under one object in ten million"
        self.keeps_rare = described(QCheckBox("Catalogue rare finds"), "Catalogue rare finds", tip)
        self.keeps_rare.setChecked(self._workspace.settings.catalogues_rare)
        self.keeps_rare.toggled.connect(self._workspace.searches.keep_rare_finds)
        self.order = choice_box("Show", ORDERS, "Which results to show, and in what order")
        self.plot = CensusPlot(self._context)
        self.sample = choice_box("Sample soup", ())
        self.soup = self.row_button("Its soup", "Open a soup that makes it", self._open_soup)
        self.where = self.row_button("Its birth", "Show the place and generation at which it appears", self._show_birth)
        self.recipe = self.row_button(
            "Its recipe", "Get gliders that make it: a known recipe, or one from its soups", self._make_recipe
        )
        self.uses.addLayout(row(self.soup, self.where, self.recipe, self.sample, spacing=TIGHT))
        self.lay_out_round(column(self.form, self.keeps_rare), column(self.plot, row(self.order, STRETCH, self.export)))
        self.show_options(False)

    def show_options(self, shown: bool) -> None:
        super().show_options(shown)
        self.form.setVisible(shown)
        self.keeps_rare.setVisible(shown)
        self.plot.setHidden(shown)

    def _take_board_rule(self) -> None:
        """The next search is in the board's rule, unless the user has typed another."""
        own = self._workspace.tab.rule
        rule = own.plain.on(Grid()) if own.is_life_like else LIFE
        if rule != self._board_rule and not self.run.is_under_way and not self.rule.isModified():
            self._board_rule = rule
            self.rule.setText(str(rule))
            name = rule.name or str(rule)[:_MAX_RULE_CHARACTERS]
            self.question.setText(f"Run random soups in {name}, and see what they leave behind.")

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.plot.setFixedHeight(max(_LEAST_PLOT_PIXELS, int(_PLOT_SHARE * self.height())))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._has_recalled:
            self._has_recalled = True
            self.run.recall(self.form.set_up_as)

    def _soups_left(self) -> int | None:
        """How many soups are still to run, if the form describes the search whose results are shown."""
        with suppress(PatternError):
            if self.run.table:
                return self.run.kind(**self.form.values()).work_left_after(self.run.table.outcome)
        return None

    def start_text(self) -> str:
        left = self._soups_left()
        if left is None:
            return "Start"
        return "Go on" if left > 0 else "Again"

    def start(self) -> None:
        left = self._soups_left()
        if left is not None and left <= 0 and not self.seed.isModified():
            self.seed.setText(fresh_seed())
        super().start()

    def show_table(self) -> None:
        super().show_table()
        if self.run.table:
            self.plot.show_counts(self.run.table.digest)
        self._list_samples()

    def _list_samples(self) -> None:
        samples = list(self.table.chosen.samples) if self.table.chosen else []
        if samples != [self.sample.itemData(index) for index in range(self.sample.count())]:
            self.sample.clear()
            for number in samples:
                self.sample.addItem(f"No. {number:,}", number)
        self.sample.setEnabled(bool(samples))
        self.recipe.setEnabled(self._recipe_request(self.table.chosen) is not None)

    @property
    def _series(self) -> Soups:
        assert self.run.table
        return self.run.table.outcome.soups

    def _open_soup(self, _chosen: Row) -> None:
        number = self.sample.currentData()
        origin = Origin("soup", self._series.description_of(number))
        load = partial(self._series.pattern, number)
        self._workspace.files.open_loaded(load, margin=_SOUP_MARGIN_CELLS, origin=lambda _: origin)

    def _show_birth(self, chosen: Row) -> None:
        series = self._series
        number = self.sample.currentData()
        choices: Choices = {}
        if request := self._recipe_request(chosen):
            choices = {"Make it from gliders": partial(self._workspace.searches.requested.emit, request)}
        self._workspace.catalogue.open_origin(
            lambda progress: (origin_in(series, number, chosen.apgcode, progress), series.pattern(number)), choices
        )

    def _recipe_request(self, chosen: Row | None) -> SearchRequest | None:
        """The search for a recipe in all its sample soups; None unless it is an object of Life that repeats."""
        if not (chosen and self.run.table and self._series.rule.is_life and spells_cells(chosen.apgcode)):
            return None
        series = self._series
        numbers = ", ".join(map(str, chosen.samples))
        values = {"make": chosen.apgcode, "seed": series.seed, "numbers": numbers, "symmetry": series.symmetry}
        return SearchRequest("soup_recipe", values)

    def _make_recipe(self, chosen: Row) -> None:
        if request := self._recipe_request(chosen):
            self._workspace.recipes.look_up(chosen.load, request)


def _plotted_counts(results: SoupResults) -> AnyArray:
    """A row for each object: how often it came, and how often it was to be expected."""
    counts = [(each.occurrences, each.expected or np.nan) for each in results.object_counts()]
    return np.array(counts).reshape(-1, 2)
