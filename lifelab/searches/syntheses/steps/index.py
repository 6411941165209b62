"""The tables that the kernels look templates and costs up in."""

import numpy as np

from lifelab.core import AnyArray, Ints
from lifelab.engines.kernels.steps.loading import set_costs, template_keys
from lifelab.engines.kernels.steps.matching import BUCKET_COUNT, Templates, anchors_of
from lifelab.engines.kernels.steps.shapes import CostTable, empty_cost_table


def distinct_templates(records: AnyArray) -> AnyArray:
    """The first step of each template."""
    _, firsts = np.unique(template_keys(records), return_index=True)
    return records[np.sort(firsts)]


def templates_of(records: AnyArray, *, is_backward: bool, is_strict: bool) -> Templates:
    """The cheapest are tried first, so that the dearer need no replay."""
    anchors = anchors_of(records, is_backward, is_strict)
    anchors = anchors[np.lexsort((records["cost"], anchors["bucket"]))]
    bucket_starts = np.searchsorted(anchors["bucket"], np.arange(BUCKET_COUNT + 1))
    return Templates(records, anchors, bucket_starts, is_backward, is_strict)


def cost_table(keys: Ints, costs: Ints) -> CostTable:
    """Where a key comes twice, its last cost counts."""
    table = empty_cost_table(len(keys))
    set_costs(table, np.ascontiguousarray(keys), np.ascontiguousarray(costs))
    return table
