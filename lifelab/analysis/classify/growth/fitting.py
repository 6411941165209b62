"""Guessing a growth model from three boards that are a span apart.

Each cluster of the first board is found again on the second, which gives its move. What is left over on the second
are the units of the lines. Nothing here needs to be right, since the engine tests the model.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from lifelab.analysis.classify.growth.clusters import Cluster, cells_of, clusters_of, corners_by_form
from lifelab.analysis.classify.growth.model import GrowingLine, GrowthModel
from lifelab.analysis.classify.growth.streams import repeating_groups
from lifelab.analysis.classify.growth.wicks import WickCut, cut_wick
from lifelab.analysis.classify.watch import Watch
from lifelab.analysis.objects.cycle import Cycle, distinct
from lifelab.analysis.objects.symmetry import cells_of_form
from lifelab.core import Cell, Ints

_STAYS = (0, 0)
# The most moves that are found by a vote, the clusters that vote, and the winners that are then tried on all.
_MAX_VOTED_MOVES = 8
_MAX_VOTERS = 24
_WINNERS_TRIED = 3
_MAX_WICKS = 4
# A larger cluster is not tried as one of the common ships.
_MAX_SMALL_SHIP_CELLS = 40
_WORK_PER_LOOK_UP = 1
_WORK_PER_CLUSTER_ASSIGNED = 15


def fitted_models(watch: Watch, start: int, span: int) -> Iterator[GrowthModel]:
    """The guesses, the likeliest first; none unless the boards from `start` on gain the same in each span."""
    run = watch.run
    first, second, third = (run.board(start + step * span).population for step in range(3))
    if 0 < second - first == third - second:
        yield from _Fitter(watch, start, span).models()


class _Fitter:
    def __init__(self, watch: Watch, start: int, span: int) -> None:
        self._watch = watch
        self._start = start
        self._span = span
        self._before = self._clusters_at(0)
        self._after = self._clusters_at(1)
        # The move of each form that is a small ship, and the other moves that clusters have been seen to make.
        self._ship_moves: dict[bytes, Cell] = {}
        self._other_moves = [_STAYS]
        # The move that a cluster is given if it is no small ship and could make several.
        self._favourite = _STAYS
        self._move_of: dict[Cluster, Cell] = {}

    def _clusters_at(self, step: int) -> dict[Cluster, None]:
        return clusters_of(self._watch.run.cells(self._start + step * self._span), self._watch.budget)

    def models(self) -> Iterator[GrowthModel]:
        self._find_ships()
        lost = self._find_moves()
        if len(lost) > _MAX_WICKS:
            return
        moves = self._other_moves
        # A trail usually stays. But if something travels along it, it must be cut on either side of that.
        for favourite in moves if len(moves) > 2 else [_STAYS]:
            self._favourite = favourite
            if model := self._model(lost):
                yield model

    def _model(self, lost: list[Cluster]) -> GrowthModel | None:
        """`lost` are the clusters that are not there again."""
        self._watch.budget.spend(_WORK_PER_CLUSTER_ASSIGNED * len(self._before))
        self._watch.budget.check()
        if not self._assign_moves([each for each in self._before if each not in lost]):
            return None
        arrived = {cluster.moved(move) for cluster, move in self._move_of.items()}
        new = [cluster for cluster in self._after if cluster not in arrived]
        wicks = []
        for cluster in lost:
            if not (wick := cut_wick(cluster, new)):
                return None
            wicks.append(wick)
            new.remove(wick.grown)
        units = self._units(new, {move for wick in wicks for move in wick.line.moves})
        return None if units is None else self._assembled(units, wicks)

    def _move_in_span(self, cycle: Cycle) -> Cell | None:
        periods, rest = divmod(self._span, cycle.period)
        return None if rest else (cycle.displacement[0] * periods, cycle.displacement[1] * periods)

    def _find_ships(self) -> None:
        watch = self._watch
        for form in corners_by_form(self._before):
            cells = cells_of_form(form)
            if len(cells) <= _MAX_SMALL_SHIP_CELLS:
                cycle = watch.partitioner.short_cycle(cells, watch.run.start + self._start, watch.budget)
                move = self._move_in_span(cycle) if cycle else None
                if move and move != _STAYS:
                    self._ship_moves[form] = move

    def _options(self, cluster: Cluster) -> list[Cell]:
        """The moves after which the cluster is there again. Its own comes first, so that the sources stay small."""
        own = [self._ship_moves[cluster.form]] if cluster.form in self._ship_moves else []
        moves = [*own, self._favourite, *self._other_moves]
        return [move for move in dict.fromkeys(moves) if cluster.moved(move) in self._after]

    def _find_moves(self) -> list[Cluster]:
        """Add moves until every cluster has one, if that can be done. Gives the clusters that have none."""
        copies = corners_by_form(self._after)
        lost = [cluster for cluster in self._before if not self._options(cluster)]
        for _ in range(_MAX_VOTED_MOVES):
            self._watch.budget.spend(_WORK_PER_LOOK_UP * (len(self._after) + _WINNERS_TRIED * len(lost)))
            winners = [move for move, _ in self._votes(lost, copies).most_common(_WINNERS_TRIED)]
            if not winners:
                break
            still_lost = {move: [each for each in lost if each.moved(move) not in self._after] for move in winners}
            best = min(winners, key=lambda move: len(still_lost[move]))
            self._other_moves.append(best)
            lost = still_lost[best]
        return lost

    def _votes(self, clusters: list[Cluster], copies: dict[bytes, list[Cell]]) -> Counter[Cell]:
        """The clusters with the fewest copies each share a vote among the moves that would take them to one."""
        votes: Counter[Cell] = Counter()
        voters = sorted((each for each in clusters if each.form in copies), key=lambda each: len(copies[each.form]))
        for form, x, y in voters[:_MAX_VOTERS]:
            self._watch.budget.spend(_WORK_PER_LOOK_UP * len(copies[form]))
            moves = [(far_x - x, far_y - y) for far_x, far_y in copies[form]]
            moves = [move for move in moves if max(map(abs, move)) <= self._span]
            votes.update({move: len(form) // len(moves) for move in moves})
        return votes

    def _assign_moves(self, clusters: list[Cluster]) -> bool:
        """Give each cluster its first option. Where two would arrive in one place, one takes its next option."""
        options = {cluster: self._options(cluster) for cluster in clusters}
        owners: dict[Cluster, Cluster] = {}
        waiting = list(clusters)
        while waiting:
            cluster = waiting.pop()
            place = cluster.moved(options[cluster][0])
            if rival := owners.get(place):
                # The one with more choices gives way.
                cluster, loser = sorted((cluster, rival), key=lambda each: len(options[each]))
                options[loser].pop(0)
                if not options[loser]:
                    return False
                waiting.append(loser)
            owners[place] = cluster
        self._move_of = {cluster: options[cluster][0] for cluster in clusters}
        return True

    def _units(self, new: list[Cluster], wick_moves: set[Cell]) -> dict[tuple[Cell, Cell], list[Cluster]] | None:
        """The new clusters by the moves of their line's ends; None if one belongs to no line."""
        later = self._clusters_at(2)
        moves = sorted({*self._move_of.values(), *wick_moves})
        ends = {cluster: self._ends_of(cluster, moves, later) for cluster in new}
        if strange := [cluster for cluster in new if not ends[cluster]]:
            # A large ship at the front of a stream makes a move that no cluster has needed so far.
            moves = sorted({*moves, *self._moves_of_ships(cells_of(strange))})
            ends |= {cluster: self._ends_of(cluster, moves, later) for cluster in strange}
        units = defaultdict(list)
        for cluster, pair in ends.items():
            if not pair:
                return None
            units[min(pair), max(pair)].append(cluster)
        return units

    def _ends_of(self, cluster: Cluster, moves: list[Cell], later: dict[Cluster, None]) -> tuple[Cell, Cell] | None:
        """The moves of the ends of a new cluster's line. The unit before it makes the second."""
        self._watch.budget.spend(_WORK_PER_LOOK_UP * len(moves))
        pairs = permutations([move for move in moves if cluster.moved(move) in later], 2)
        for first, second in sorted(pairs, key=lambda pair: self._favourite not in pair):
            if self._move_of.get(cluster.moved(first, -1)) == second:
                return first, second
        return None

    def _moves_of_ships(self, cells: Ints) -> list[Cell]:
        partition = repeating_groups(distinct(cells), self._watch, self._start, self._span)
        moves = (self._move_in_span(group.cycle) for group in partition.repeating)
        return [move for move in moves if move]

    def _assembled(self, units: dict[tuple[Cell, Cell], list[Cluster]], wicks: list[WickCut]) -> GrowthModel:
        in_lines = {
            older for ends, clusters in units.items() for each in clusters for older in self._older_units(each, ends)
        }
        by_move = defaultdict(list)
        for cluster, move in self._move_of.items():
            by_move[move].append(cluster)
        bodies = {move: cells_of(clusters) for move, clusters in by_move.items()}
        outside = {move: cells_of([each for each in own if each not in in_lines]) for move, own in by_move.items()}
        for wick in wicks:
            for move, half in zip(wick.line.moves, wick.halves, strict=True):
                bodies[move] = np.concatenate([bodies[move], half]) if move in bodies else half
        lines = [GrowingLine(cells_of(clusters), ends) for ends, clusters in units.items()]
        return GrowthModel(self._start, self._span, bodies, (*lines, *(wick.line for wick in wicks)), outside)

    def _older_units(self, cluster: Cluster, ends: tuple[Cell, Cell]) -> list[Cluster]:
        """The clusters of the first board that lie in a row with a new one."""
        older = []
        for first, second in permutations(ends):
            copy = cluster.moved(first, -1)
            while self._move_of.get(copy) == second:
                older.append(copy)
                copy = copy.moved(second).moved(first, -1)
        return older
