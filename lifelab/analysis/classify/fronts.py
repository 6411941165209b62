"""Guns and rakes of any ship, and wickstretchers, seen by what a period adds.

A period later, and moved back along with its source, such a board is as it was but for the oldest of its output.
So only that has to be taken apart, however large the source is.
"""

import math
from collections import Counter
from itertools import product

import numpy as np

from lifelab.analysis.classify.emission import MULTIPLES, Emission, ships_in
from lifelab.analysis.classify.sampled_run import SampledRun
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.contact import Trajectory, first_contact, trajectories_of
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.partition import Partition, Partitioner
from lifelab.analysis.objects.symmetry import among, keys_of_groups
from lifelab.core import Cell, Ints, Rect, divisors

_SHORT_HORIZON, _HORIZON, _PATIENCE, _GAPS = 31, 200, 0.1, (8, 24)
_MOST_MOVES, _MOST_CELLS_ADDED = 3, 20_000
# The side of the square round the end of a wick that must come back.
_END = 25
# How near to the front a change must be to count as part of it.
_FRONT_MARGIN = 4


def _likely_moves(before: Ints, after: Ints, span: int) -> list[Cell]:
    """The moves that most of the clusters which are alike agree on. Those of rare shapes say the most."""
    forms: list[dict[int, list[Cell]]] = [{}, {}]
    for cells, own in zip((before, after), forms, strict=True):
        keys, corners = keys_of_groups(cells, cluster_labels(cells))
        for key, corner in zip(keys.tolist(), corners.tolist(), strict=True):
            own.setdefault(key, []).append(corner)
    votes: Counter[Cell] = Counter()
    for key, places in forms[0].items():
        if len(places) * len(later := forms[1].get(key, [])) <= 64:
            steps = ((u - x, v - y) for (x, y), (u, v) in product(places, later))
            votes.update(step for step in steps if max(map(abs, step)) <= span)
    return list(dict.fromkeys([*(step for step, _ in votes.most_common(_MOST_MOVES)), (0, 0)]))


class Fronts:
    """Looks at a run from generation `start` on, in which the population gains steadily every `lag`."""

    def __init__(self, run: SampledRun, partitioner: Partitioner, start: int, lag: int) -> None:
        self._run, self._partitioner, self._start, self._lag = run, partitioner, start, lag

    def emission(self) -> tuple[Emission, int | None] | None:
        """What the one source emits, and in how long something may first get in the way."""
        run, start = self._run, self._start
        for whole in (self._lag * multiple for multiple in MULTIPLES):
            if (gain := run.board(start + whole).population - run.board(start).population) > _MOST_CELLS_ADDED:
                return None
            for move in _likely_moves(run.cells(start), run.cells(start + whole), whole):
                first = self._added(0, whole, move, gain)
                second = first and self._added(whole, whole, move, gain)
                if first and second and first[0] == second[0]:
                    share = self._laps(whole, move, *first)
                    emits = {apgcode: count // share for apgcode, count in first[0].most_common()}
                    emission = Emission(
                        whole // share, (move[0] // share, move[1] // share), emits, ships_in(second[1])
                    )
                    return emission, self._obstacle(second[1], move, 2 * whole)
        return None

    def _laps(self, whole: int, move: Cell, emits: Counter[str], front: Partition) -> int:
        """How many periods a span is: after one, too, nothing differs but at the front."""
        run, start = self._run, self._start
        for share in reversed(divisors(math.gcd(whole, *move, *emits.values()))[1:]):
            later = run.board(start + whole // share).shifted(-move[0] // share, -move[1] // share)
            changed = (run.board(start) ^ later).cells()
            near = cluster_labels(np.concatenate([changed, front.cells_at(0)]) // _FRONT_MARGIN)
            if np.isin(near[: len(changed)], near[len(changed) :]).all():
                return share
        return 1

    def _differences(self, after: int, span: int, move: Cell, gain: int) -> list[Ints] | None:
        """As seen from the source, the clusters that go in a span and those that come; None if they are too many."""
        time = self._start + after
        before, later = self._run.cells(time), self._run.cells(time + span) - move
        differences = ~among(before, later), ~among(later, before)
        if not differences[1].any() or sum(each.sum() for each in differences) > 3 * gain + 300:
            return None
        labelled = zip((before, later), map(cluster_labels, (before, later)), differences, strict=True)
        return [cells[np.isin(labels, labels[differs])] for cells, labels, differs in labelled]

    def _added(self, after: int, span: int, move: Cell, gain: int) -> tuple[Counter[str], Partition] | None:
        """The objects that a span adds, if nothing else changes; and the groups that are new."""
        partitions, budget = [], self._run.budget
        for cells in self._differences(after, span, move, gain) or ():
            generation = self._run.start + self._start + after
            partition: Partition | None = self._partitioner.partition(
                cells, generation, _SHORT_HORIZON, budget, _PATIENCE
            )
            for gap in _GAPS:
                if not partition or partition.active:
                    partition = self._partitioner.by_gaps(cells, generation, _HORIZON, gap, budget)
            if not partition or partition.active:
                return None
            partitions.append(partition)
        if not partitions:
            return None
        gone, new = (partition.census() for partition in partitions)
        stays = any(group.cycle.velocity[:2] == (0, 0) for group in partitions[1].repeating)
        return (new - gone, partitions[1]) if new > gone and (any(move) or not stays) else None

    def _obstacle(self, front: Partition, move: Cell, after: int) -> int | None:
        """When the front may first meet itself, or something that keeps pace with the source."""
        cells = self._run.cells(self._start + after) - move
        rest = cells[~among(cells, front.cells_at(0))]
        if any(move) or not len(rest):
            return first_contact(trajectories_of(front.repeating), budget=self._run.budget)
        # The rest of the stream seems to stand still too, but lies behind its front.
        boxes = [Trajectory.of(box_of(group)) for group in members(cluster_labels(rest), rest)]
        contacts = [first_contact(ships := trajectories_of(front.repeating))]
        for ship in ships:
            ahead = [box for box in boxes if (box.left - ship.left) * ship.vx + (box.top - ship.top) * ship.vy > 0]
            contacts.append(first_contact([ship], ahead))
        return min((contact for contact in contacts if contact is not None), default=None)

    def wick_ends(self, reach: int) -> tuple[int, list[Cell]] | None:
        """A period and how far each end moves in it, if the board, joined at that reach, only grows longer."""
        run, start = self._run, self._start
        for span in (self._lag * multiple for multiple in MULTIPLES):
            boards = [run.board(start + count * span) for count in range(3)]
            cells = [board.cells() for board in boards]
            # Most of the gain must be in one piece.
            largest = [int(np.bincount(cluster_labels(each, reach=reach)).max()) for each in cells]
            if 2 * (largest[2] - largest[0]) < len(cells[2]) - len(cells[0]):
                return None
            axis, moves = int((np.ptp(cells[2], axis=0) - np.ptp(cells[0], axis=0)).argmax()), []
            for extreme in np.argmin, np.argmax:
                tips = [each[extreme(each[:, axis])].tolist() for each in cells]
                ends = [
                    board.window(Rect(tip[0], tip[1], 1, 1).grown(_END // 2))
                    for board, tip in zip(boards, tips, strict=True)
                ]
                first, second = np.diff(tips, axis=0).tolist()
                moves += [(first[0], first[1])] if first == second and np.array_equal(ends[1], ends[2]) else []
            if len(moves) == 2 and moves[0] != moves[1]:
                return span, moves
        return None
