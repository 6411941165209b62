"""Choosing the steps that go into the built-in table."""

from collections.abc import Sequence

import numpy as np

from lifelab.core import AnyArray, Progress
from lifelab.engines.kernels.steps.loading import template_keys
from lifelab.searches.syntheses.step import NOTHING
from lifelab.searches.syntheses.steps.records import confirmed, row_of
from lifelab.searches.syntheses.steps.trials.stock import StepStock
from lifelab.searches.syntheses.table import StepCost, TableRow, recipe_costs

# Every still life up to this size is in the table, if it can be made. Larger ones are soon found by templates.
_MAX_CELLS = 17
# A template that fewer of the search's recipes end with is not worth its room.
_MIN_TEMPLATE_USES = 3


def rows_for_table(stock: StepStock, present: Sequence[TableRow], progress: Progress) -> list[TableRow]:
    """The cheapest step to each object, of the present ones and those of the search that the engine confirms."""
    records = _steps_worth_keeping(stock)
    found = [row_of(record) for record in records]
    templates = set()
    rows = []
    for row, template, works in zip(found, template_keys(records).tolist(), confirmed(found, progress), strict=True):
        if works:
            rows.append(row._replace(core=None) if template in templates else row)
            templates.add(template)
    return _cheapest_of([*rows, *present])


def _steps_worth_keeping(stock: StepStock) -> AnyArray:
    """The recipes of the wanted objects and the small ones, and one for each of the templates that are most used."""
    products = stock.chains.steps["product_key"]
    smallest_first = np.argsort(stock.sizes, kind="stable")
    templates = template_keys(stock.chains.steps)[smallest_first]
    _, firsts, uses = np.unique(templates, return_index=True, return_counts=True)
    examples = smallest_first[firsts[uses >= _MIN_TEMPLATE_USES]]
    keys = [stock.wanted_keys, products[stock.sizes <= _MAX_CELLS], products[examples]]
    return stock.chains.steps_behind(np.concatenate(keys))


def _cheapest_of(rows: Sequence[TableRow]) -> list[TableRow]:
    costs = recipe_costs(StepCost(row.product, row.start, len(row.fleet)) for row in rows) | {NOTHING: 0}
    cheapest: dict[str, TableRow] = {}
    for row in rows:
        if row.start in costs and costs[row.start] + len(row.fleet) == costs[row.product]:
            cheapest.setdefault(row.product, row)
    return list(cheapest.values())
