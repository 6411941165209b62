"""Parting a board that has a growth model into its guns, puffers and rakes, and the objects that they never meet."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.classify.growth.model import GrowthModel
from lifelab.analysis.classify.growth.sources import Body, pattern_of, source_part
from lifelab.analysis.classify.growth.streams import Stream, stream_of, times
from lifelab.analysis.classify.periodic import parts_in
from lifelab.analysis.classify.watch import Watch
from lifelab.analysis.findings import BoardPart
from lifelab.analysis.objects.clusters import cluster_labels, gap_labels
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, among_any, distinct
from lifelab.analysis.objects.regions import touched_by
from lifelab.core import Cell, Ints, Mask

# The longest period of another part that is named, and the work that naming them all may take.
_HORIZON = 600
_WORK_TO_NAME = 1_000_000
# Things that move together and are closer than about this may be one part.
GAP_BETWEEN_PARTS_CELLS = 8
# Sources are parted by a gap that is this much wider than what they can cross in a span.
_GAP_BETWEEN_SOURCES_CELLS = 64
# A source that touches more cells than this in a span is taken for one part.
_MAX_CELLS_TOUCHED = 600_000
_WORK_PER_CELL = 1


class GrowthParts(NamedTuple):
    # One that moves comes first, and then the larger.
    sources: tuple[BoardPart, ...]
    # The other parts that were there from the start; and those together with what has been made since.
    others: tuple[BoardPart, ...]
    others_with_debris: tuple[BoardPart, ...]
    has_staying_debris: bool


class _Labels(NamedTuple):
    """A label for each cell of a body, and for each cell of the unit of each of its streams."""

    of_cells: Ints
    of_units: list[Ints]

    @classmethod
    def split(cls, labels: Ints, body: Body) -> "_Labels":
        """From the labels of the body's cells at step 1, when it has just let go of a unit."""
        sizes = [len(body.cells), *(len(stream.line.unit) for stream in body.streams)]
        of_cells, *of_units = np.split(labels, np.cumsum(sizes[:-1]))
        return cls(of_cells, of_units)

    @property
    def emitting(self) -> list[int]:
        labels: list[int] = np.unique(np.concatenate(self.of_units)).tolist()
        return labels

    @property
    def is_idle(self) -> Mask:
        """Which cells of the body have a label that emits nothing."""
        return ~np.isin(self.of_cells, self.emitting)


class PartFinder:
    def __init__(self, model: GrowthModel, watch: Watch) -> None:
        self._model = model
        self._watch = watch
        # The verdict is known by now, so the naming is finished even if the whole budget runs out.
        self._naming_budget = watch.budget.without_limit().at_most(_WORK_TO_NAME)
        self._sources: list[Body] = []
        self._from_the_start: Counter[str] = Counter()
        self._debris: Counter[str] = Counter()
        self._unnamed: Counter[str] = Counter()
        self._has_staying_debris = False

    def find(self, streams: list[Stream]) -> GrowthParts:
        model = self._model
        consumers = {stream.far_move for stream in streams if stream.is_consumed}
        for move, cells in model.bodies.items():
            if own := [stream for stream in streams if stream.source_move == move]:
                self._add_emitting(Body(cells, move, own))
            elif move not in consumers:
                self._add_loose(cells, move)
        self._sources.sort(key=lambda source: (not any(source.move), -len(source.cells)))
        rule = self._watch.rule
        unnamed = [BoardPart(kind, None, count=count) for kind, count in self._unnamed.items()]
        return GrowthParts(
            sources=tuple(source_part(source, model, self._watch) for source in self._sources),
            others=(*parts_in(self._from_the_start, rule), *unnamed),
            others_with_debris=(*parts_in(self._from_the_start + self._debris, rule), *unnamed),
            has_staying_debris=self._has_staying_debris,
        )

    def _add_emitting(self, body: Body) -> None:
        """Part it first by wide gaps, which is quick, and then by the cells that it touches."""
        listed = body.at(1)
        self._watch.budget.spend(_WORK_PER_CELL * len(listed))
        labels = _Labels.split(gap_labels(listed, self._model.span + _GAP_BETWEEN_SOURCES_CELLS), body)
        sources = self._shares(body, labels)
        if sources:
            self._add_loose(body.cells[labels.is_idle], body.move)
        for source in sources or [body]:
            if any(body.move):
                self._add_moving_source(source)
            else:
                self._add_guns(source)

    def _add_moving_source(self, body: Body) -> None:
        """Only ships that keep pace with it are parts of their own. Its wake may burn far from its engine."""
        labels = self._regions(body)
        may_be_ship = labels.is_idle & self._is_outside_lines(body.cells, body.move)
        unknown = self._count_objects(body.cells[may_be_ship], labels.of_cells[may_be_ship], body.move)
        is_ship = may_be_ship & ~np.isin(labels.of_cells, list(unknown))
        self._sources.append(body if is_ship.all() else body._replace(cells=body.cells[~is_ship]))

    def _add_guns(self, body: Body) -> None:
        labels = self._regions(body)
        guns = self._shares(body, labels)
        if guns:
            is_other = labels.is_idle & self._is_outside_lines(body.cells, body.move)
            unknown = self._count_objects(body.cells[is_other], labels.of_cells[is_other], body.move)
            self._count_unnamed(len(unknown), body.move)
        self._sources += guns or [body]

    def _add_loose(self, cells: Ints, move: Cell) -> None:
        """Cells that emit nothing."""
        loose = cells[self._is_outside_lines(cells, move)]
        if len(loose):
            unknown = self._count_objects(loose, gap_labels(loose, GAP_BETWEEN_PARTS_CELLS), move)
            self._count_unnamed(len(unknown), move)

    def _is_outside_lines(self, cells: Ints, move: Cell) -> Mask:
        return among_any(cells, self._model.outside_lines.get(move, NO_CELLS))

    def _regions(self, body: Body) -> _Labels:
        """Labels that differ for cells that keep out of each other's reach for a whole span."""
        watch = self._watch
        listed = body.at(1)
        labels = np.zeros(len(listed), np.int64)
        if watch.rule.takes_marks and not watch.rule.has_b0:
            touched = touched_by(pattern_of(listed, self._model, watch), self._model.span, watch.budget, watch.options)
            if touched.population <= _MAX_CELLS_TOUCHED:
                watch.budget.spend(_WORK_PER_CELL * touched.population)
                labels = cluster_labels(np.concatenate([listed, touched.cells()]))[: len(listed)]
        return _Labels.split(labels, body)

    def _shares(self, body: Body, labels: _Labels) -> list[Body]:
        """A body for each label that emits; none if that would leave a stream with no source, or cut an object."""
        shares = []
        for label in labels.emitting:
            streams = [
                self._share_of(stream, own == label)
                for stream, own in zip(body.streams, labels.of_units, strict=True)
                if label in own
            ]
            if None in streams or label not in labels.of_cells:
                return []
            shares.append(Body(body.cells[labels.of_cells == label], body.move, [each for each in streams if each]))
        return shares

    def _share_of(self, stream: Stream, is_own: Mask) -> Stream | None:
        if is_own.all():
            return stream
        line = stream.line._replace(unit=stream.line.unit[is_own])
        return stream_of(line, self._watch, self._model.start, self._model.span)

    def _count_objects(self, cells: Ints, labels: Ints, move: Cell) -> set[int]:
        """Count the objects of each label that is nothing but objects with that move, and give the other labels."""
        if not len(cells):
            return set()
        watch = self._watch
        generation = watch.run.start + self._model.start
        horizon = min(self._model.span, _HORIZON)
        partition = watch.partitioner.partition(distinct(cells), generation, horizon, self._naming_budget)
        partition = watch.partitioner.widened(partition, generation, horizon, self._naming_budget)
        label_of = dict(zip(map(tuple, cells.tolist()), labels.tolist(), strict=True))
        unknown = {label_of[tuple(cell)] for cell in partition.active_cells.tolist()}
        for group in partition.repeating:
            if times(group.cycle.displacement, self._model.span) != times(move, group.cycle.period):
                unknown.add(label_of[tuple(group.cells[0].tolist())])
        for group in partition.repeating:
            if label_of[tuple(group.cells[0].tolist())] not in unknown:
                for apgcode, cycle in group.objects:
                    self._count_object(apgcode, cycle, group.corner)
        return unknown

    def _count_object(self, apgcode: str, cycle: Cycle, corner: Cell) -> None:
        at_the_start = cycle.at(-self._model.start) + corner
        if self._first_cells.issuperset(map(tuple, at_the_start.tolist())):
            self._from_the_start[apgcode] += 1
        else:
            self._debris[apgcode] += 1
            self._has_staying_debris |= not any(cycle.displacement)

    @cached_property
    def _first_cells(self) -> set[tuple[int, ...]]:
        return set(map(tuple, self._watch.run.cells(0).tolist()))

    def _count_unnamed(self, count: int, move: Cell) -> None:
        if not count:
            return
        kind = "spaceship" if any(move) else "oscillator"
        if self._naming_budget.is_spent() and not any(move):
            # Even a still life may have been passed over.
            kind = "object"
        self._unnamed[kind] += count
