import numpy as np
import pytest
from scipy.sparse import csgraph

from lifelab.analysis.objects.clusters import cluster_labels


@pytest.mark.parametrize(("reach", "corners"), [(1, True), (2, True), (2, False)])
@pytest.mark.parametrize(("count", "side"), [(20, 12), (60, 20), (300, 25), (300, 50), (300, 120)])
def test_cells_within_reach_have_one_label_and_labels_are_in_reading_order(reach, corners, count, side):
    cells = np.random.default_rng(side).integers(-side // 2, side // 2, (count, 2))
    gaps = np.abs(cells[:, None] - cells)
    is_near = (gaps.max(axis=2) <= reach) & (corners | (gaps.min(axis=2) < 2))
    order = np.lexsort(cells.T)
    _, expected = csgraph.connected_components(is_near[order][:, order])
    assert cluster_labels(cells, corners, reach)[order].tolist() == expected.tolist()
