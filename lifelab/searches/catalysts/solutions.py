"""The finds of a search for catalysts as the user gets them: patterns with titles, those that work first."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, repeat
from typing import Any, NamedTuple, cast

import numpy as np

from lifelab.analysis.objects.apgcodes import ranked
from lifelab.analysis.reaction_findings import Reaction
from lifelab.catalogue.folding import name_key
from lifelab.core import Ints, Pattern, QuadTree, counted
from lifelab.formats.codecs.rle import write_many
from lifelab.formats.writer import write_text
from lifelab.searches.answer import Answer, Solution
from lifelab.searches.catalysts.finds import Find
from lifelab.searches.catalysts.options import SIGNAL
from lifelab.searches.catalysts.problem import CatalystSetup
from lifelab.searches.catalysts.results.titles import input_in_words, rank_of, title_of
from lifelab.searches.catalysts.shapes import ShapeCells
from lifelab.searches.results import Row


@dataclass(frozen=True, eq=False, kw_only=True)
class CatalystSolution(Solution):
    """A reaction with its catalysts. The title says what they do, and the subtitle what they are."""

    find: Find = field(repr=False)
    # The cells of the catalysts, on the user's board.
    added: Ints = field(repr=False)
    # What the catalogue calls it, since the classifier's verdict would say too little.
    name: str

    @property
    def recovered(self) -> int:
        """The generation by which all its catalysts are whole again."""
        return self.find.recovered

    @cached_property
    def census(self) -> dict[str, int] | None:
        """What it settles into; None if it was not seen to."""
        fate = self.find.fate
        return ranked(Counter(fate.kept) + Counter(fate.left_over)) if fate else None

    @property
    def works(self) -> bool:
        """Whether all is whole again, with nothing left but signals."""
        return self.find.works

    @property
    def gives_signal(self) -> bool:
        return self.find.gives_signal

    @property
    def reaction(self) -> Reaction | None:
        """Of a conduit or a reflector, its figures as `classify` gives them."""
        return self.find.reaction

    @property
    def is_welded(self) -> bool:
        return bool(self.find.weld)

    @property
    def caption(self) -> str:
        """The title is that of its whole group, which the table shows."""
        return self.subtitle

    @property
    def record(self) -> dict[str, object]:
        keys = ("rle", "recovered", "census", "title", "works", "gives_signal", "reaction", "is_welded")
        return {key: getattr(self, key) for key in keys}

    def cells_added_to(self, before: QuadTree) -> Ints:
        """A group may have thousands of solutions, which would take long to read from their RLE."""
        return self.added

    def for_catalogue(self) -> Pattern:
        return replace(self.pattern, name=self.name)


class CatalystAnswer(Answer):
    """Its table has a row for all the placements that do the same."""

    def group_key(self, solution: Solution) -> Hashable:
        return solution.title

    def rows(self, wanted: str = "") -> list[Row]:
        """The word `signal` keeps the groups that give one."""
        if name_key(wanted) != SIGNAL:
            return super().rows(wanted)
        groups = self.groups.items()
        return [self.row_for(group) for first, group in groups if cast(CatalystSolution, first).gives_signal]

    def row_for(self, group: Sequence[Solution]) -> Row:
        row = super().row_for(group)
        return replace(row, subtitle=counted(len(group), "placement")) if len(group) > 1 else row


class _Ranking(Sequence[Solution]):
    """The first so many of a list that only grows. They are sorted when they are first read."""

    def __init__(self, solutions: list[CatalystSolution]) -> None:
        self._solutions = solutions
        self._count = len(solutions)

    @cached_property
    def _sorted(self) -> tuple[Solution, ...]:
        return tuple(sorted(self._solutions[: self._count], key=_rank))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._sorted[index]

    def __iter__(self) -> Iterator[Solution]:
        return iter(self._sorted)


def _rank(solution: CatalystSolution) -> tuple[object, ...]:
    find = solution.find
    return *rank_of(find), solution.title, bool(find.weld), len(find.placements), find.recovered


class _Drawn(NamedTuple):
    """A find on the user's board."""

    rle: str
    added: Ints
    population: int


class SolutionList:
    """The solutions of one run. Each is made once, so the window can tell that a row is still the same."""

    def __init__(self, setup: CatalystSetup, reaction_name: str) -> None:
        self._window = setup.window
        self._rule = setup.plane_rule
        self._shapes = setup.problem.shapes
        self._shape_cells = ShapeCells(self._shapes)
        self._reaction_name = reaction_name or "Reaction"
        self._solutions: list[CatalystSolution] = []
        self._input_words = input_in_words(setup.parts.signals)
        self._own_still_cells = QuadTree.from_cells(setup.parts.still_cells).shifted(*setup.window.corner)
        self.titles: set[str] = set()

    def __len__(self) -> int:
        return len(self._solutions)

    def ranked(self) -> Sequence[Solution]:
        """Those so far."""
        return _Ranking(self._solutions)

    def extend(self, finds: Sequence[Find]) -> None:
        for (_, is_welded), group in groupby(finds, key=lambda find: (len(find.placements), bool(find.weld))):
            alike = list(group)
            if self._window.terrain.is_open_plane and not is_welded:
                drawings = self._drawn_together(alike)
            else:
                drawings = [self._drawn(find) for find in alike]
            for find, drawn in zip(alike, drawings, strict=True):
                solution = self._solution(find, drawn)
                self._solutions.append(solution)
                self.titles.add(solution.title)

    def _drawn(self, find: Find) -> _Drawn:
        window = self._window
        if find.weld:
            alive = (window.alive - self._own_still_cells) | QuadTree.from_cells(find.weld).shifted(*window.corner)
        else:
            alive = window.alive | self._shape_cells.tree_of(find.placements).shifted(*window.corner)
        return _Drawn(write_text(window.restored(alive)), window.restored(alive - window.alive).cells, alive.population)

    def _drawn_together(self, finds: list[Find]) -> list[_Drawn]:
        """On the open plane, sets of one size can be written many times sooner together."""
        reaction = self._window.start_cells
        shapes = np.array([[each.shape for each in find.placements] for find in finds])
        corners = np.array([[(each.x, each.y) for each in find.placements] for find in finds])
        drawn: dict[int, _Drawn] = {}
        for batch in self._shape_cells.batches(shapes, corners, reaction):
            patterns = batch.patterns + self._window.corner
            rles = write_many(patterns, self._rule, keeps_places=True)
            added = patterns[:, len(reaction) :].copy()
            drawn.update(zip(batch.indices, map(_Drawn, rles, added, repeat(patterns.shape[1])), strict=True))
        return [drawn[index] for index in range(len(finds))]

    def _solution(self, find: Find, drawn: _Drawn) -> CatalystSolution:
        names = " + ".join(self._shapes[placement.shape].name for placement in find.placements)
        if find.weld:
            names += ", welded"
        return CatalystSolution(
            rle=drawn.rle,
            population=drawn.population,
            title=title_of(find, self._input_words, self._rule),
            origin="by a search for catalysts",
            subtitle=f"{names}, whole at {find.recovered}",
            find=find,
            added=drawn.added,
            name=f"{self._reaction_name} with {names}",
        )
