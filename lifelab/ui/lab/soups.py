"""The page of the soup search."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from lifelab.core import LIFE, PatternError, parse_count, parse_rule
from lifelab.core.limits import MAX_WORKERS
from lifelab.editor.errors import sentence
from lifelab.lab.results import Row, catalogue_row
from lifelab.lab.soups import checkpoints
from lifelab.lab.soups.executors import local_cores
from lifelab.lab.soups.generator import SYMMETRIES, Soups, fresh_seed
from lifelab.lab.soups.search import Search
from lifelab.lab.soups.search_results import ORDERS, SearchResults, origin_in
from lifelab.ui.lab.census_plot import CensusPlot
from lifelab.ui.lab.experiment import Experiment, Plan
from lifelab.ui.widgets.controls import button, choice_box, column, described, fields, row, spin_box

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


class SoupPage(Experiment[SearchResults]):
    def __init__(self, window: "MainWindow") -> None:
        invitation = "What can you discover? Run random soups and see what they leave."
        super().__init__(window, "soup", ("Object", "Count", "Expected"), invitation)
        self._catalogued: set[Hashable] = set()
        self._has_looked_back = False
        self.count = described(QLineEdit("100,000"), "Soups", "How many soups to run, such as 100,000 or 1e6")
        self.seed = described(QLineEdit(fresh_seed()), "Seed", "The same seed gives the same soups")
        self.rule = described(QLineEdit(str(LIFE)), "Rule")
        self.symmetry = choice_box("Symmetry", SYMMETRIES)
        self.workers = described(spin_box(local_cores(), 1, MAX_WORKERS), "Workers", "How many cores to use")
        self.scheduler = described(QLineEdit(), "Scheduler", "The address of a Dask scheduler, if you have one")
        self.scheduler.setPlaceholderText("This computer")
        self.keeps_rare = described(
            QCheckBox("Catalogue rare finds"), "Catalogue rare finds", "Add what is under one object in ten million"
        )
        self.keeps_rare.setChecked(window.settings.catalogues_rare)
        self.keeps_rare.toggled.connect(self._set_keeping)
        self.order = choice_box("Order", ORDERS)
        self.sample = choice_box("Sample soup", ())
        self.soup = self.row_button("Soup", "Open a soup that makes it", self._open_soup)
        self.where = self.row_button("Where", "Show the place and generation at which it appears", self._show_where)
        self.plot = CensusPlot(window)
        self.inputs += [self.count, self.seed, self.rule, self.symmetry, self.workers, self.scheduler]
        self._lay_out()
        self.order.currentIndexChanged.connect(self.arrange)
        self.table.selectionModel().selectionChanged.connect(self._list_samples)
        for field in (self.count, self.seed, self.rule):
            field.textChanged.connect(self._show_state)
        self._list_samples()

    def _lay_out(self) -> None:
        settings = QWidget()
        more: dict[str, QWidget] = {
            "Seed": self.seed,
            "Rule": self.rule,
            "Symmetry": self.symmetry,
            "Workers": self.workers,
            "Scheduler": self.scheduler,
        }
        settings.setLayout(column(fields(more, self.start), self.keeps_rare))
        self.more = button("Options", "Seed, rule, symmetry and workers", lambda: None)
        self.more.setCheckable(True)
        self.more.toggled.connect(settings.setVisible)
        self.more.toggled.connect(self.plot.setHidden)
        first = row(fields({"Soups": self.count}, self.start), self.more)
        head = column(first, settings, self.transport, self.status, self.plot, self.order, margin=8)
        sample = row(self.sample, self.soup, self.where, spacing=4)
        layout = column(head, self.table, column(sample, self.uses, margin=8, spacing=4), spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        settings.hide()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._has_looked_back:
            self._has_looked_back = True
            self._runner.submit(lambda _: _last_unfinished(), self._offer)

    def _offer(self, unfinished: tuple[SearchResults, int] | None) -> None:
        if unfinished and not self.job:
            finds, count = unfinished
            self.count.setText(f"{count:,}")
            self.seed.setText(finds.soups.seed)
            self.rule.setText(str(finds.soups.rule))
            self.symmetry.setCurrentText(finds.soups.symmetry)
            self.show_results(finds)

    def _search(self) -> Search:
        soups = Soups(self.seed.text(), self.symmetry.currentText(), parse_rule(self.rule.text()))
        return Search(soups, parse_count(self.count.text()), self.workers.value(), self.scheduler.text().strip())

    def _soups_left(self) -> int | None:
        """None unless the form describes the search whose results are shown."""
        try:
            search = self._search()
        except PatternError:
            return None
        finds = self.results
        return search.count - finds.census.soups if finds and finds.soups == search.soups else None

    def start_text(self) -> str:
        left = self._soups_left()
        return "Start" if left is None else "Go on" if left > 0 else "Again"

    def plan(self) -> Plan[SearchResults]:
        left = self._soups_left()
        if left is not None and left <= 0 and not self.seed.isModified():
            self.seed.setText(fresh_seed())
        earlier = self.results.census if self.results and left and left > 0 else None
        return partial(self._search().run, earlier=earlier)

    def wanted(self) -> str:
        return self.order.currentText()

    def digest(self, results: SearchResults) -> Callable[[], object]:
        counts = np.array([(find.count, find.expected or np.nan) for find in results.object_counts()]).reshape(-1, 2)
        rare = results.rare_rows()

        def finish() -> None:
            self.plot.show_counts(counts)
            self._list_samples()
            if results.warning:
                self._summary += f". {sentence(results.warning)}"
            for find in rare if self.keeps_rare.isChecked() else ():
                self._catalogue_once(find)

        return finish

    def _set_keeping(self, keeps: bool) -> None:
        self._window.settings.catalogues_rare = keeps
        self.arrange()

    def _catalogue_once(self, find: Row) -> None:
        if find.key not in self._catalogued:
            self._catalogued.add(find.key)
            self._window.cataloguing.change(
                lambda store, progress: catalogue_row(store, find, self._tag, progress), is_long=True
            )

    def _list_samples(self) -> None:
        samples = self.table.chosen.record["samples"] if self.table.chosen else []
        assert isinstance(samples, list)
        if samples != [self.sample.itemData(index) for index in range(self.sample.count())]:
            self.sample.clear()
            for seed in samples:
                self.sample.addItem(f"No. {self._soups.number_of(seed):,}", seed)
        self.sample.setEnabled(bool(samples))

    @property
    def _soups(self) -> Soups:
        assert self.tabled
        return self.tabled.soups

    def _open_soup(self, _chosen: Row) -> None:
        number = self._soups.number_of(self.sample.currentData())
        self._window.files.open_loaded(partial(self._soups.pattern, number), margin=24)

    def _show_where(self, chosen: Row) -> None:
        soups, window = self._soups, self._window
        number, apgcode = soups.number_of(self.sample.currentData()), str(chosen.record.get("apgcode", ""))

        window.cataloguing.open_origin(
            lambda progress: (origin_in(soups, number, apgcode, progress), soups.pattern(number))
        )


def _last_unfinished() -> tuple[SearchResults, int] | None:
    found = checkpoints.last_unfinished()
    return found and (SearchResults.of(found[0], found[2]), found[1])
