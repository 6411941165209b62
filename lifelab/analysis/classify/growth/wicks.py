"""Fitting a cluster that only grows longer: it is cut in two halves, which move apart and leave a unit between them."""

from typing import NamedTuple

import numpy as np

from lifelab.analysis.classify.growth.clusters import Cluster
from lifelab.analysis.classify.growth.model import GrowingLine
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.symmetry import among
from lifelab.core import Ints, Mask


class WickCut(NamedTuple):
    halves: tuple[Ints, Ints]
    line: GrowingLine
    # What the cluster has become after a span.
    grown: Cluster


def cut_wick(cluster: Cluster, new: list[Cluster]) -> WickCut | None:
    """`new` are the clusters of the next step that are yet to be explained."""
    cells = cluster.cells
    box = box_of(cells)
    larger = [each for each in new if len(each.form) > len(cluster.form)]

    def shared_area(other: Cluster) -> int:
        overlap = box.overlap(box_of(other.cells))
        return overlap.area if overlap else 0

    grown = max(larger, key=shared_area, default=None)
    if not grown or not shared_area(grown):
        return None
    later = grown.cells
    axis = int((np.ptp(later, axis=0) - np.ptp(cells, axis=0)).argmax())
    low_move = later[later[:, axis].argmin()] - cells[cells[:, axis].argmin()]
    high_move = later[later[:, axis].argmax()] - cells[cells[:, axis].argmax()]
    is_low = _lower_half(cells, axis)
    if is_low.all() or not is_low.any() or np.array_equal(low_move, high_move):
        return None
    moved = np.where(is_low[:, None], cells + low_move, cells + high_move)
    corner = np.array([box.x, box.y])
    is_old = among(later - corner, moved - corner)
    if is_old.sum() != len(cells):
        return None
    line = GrowingLine(later[~is_old], (tuple(low_move.tolist()), tuple(high_move.tolist())), is_wick=True)
    return WickCut((cells[is_low], cells[~is_low]), line, grown)


def _lower_half(cells: Ints, axis: int) -> Mask:
    """The cut spares small islands, so that a dense trail of objects has whole ones for its unit."""
    places = cells[:, axis]
    middle = (places.min() + places.max()) / 2
    islands = cluster_labels(cells, reach=1)
    sizes = np.bincount(islands)
    centres = np.bincount(islands, places) / sizes
    lengths = np.zeros(len(sizes))
    np.maximum.at(lengths, islands, 2 * np.abs(places - centres[islands]))
    is_long = lengths > np.ptp(places) / 4
    return np.asarray(np.where(is_long[islands], places, centres[islands]) < middle)
