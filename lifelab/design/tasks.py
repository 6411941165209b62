"""The design tasks, each a dataclass of parameters, from which its command's options and its form are built.

A task imports its work only when it runs, so that a command starts quickly.
"""

import re
from collections.abc import Generator, Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, ClassVar

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.core import Grid, Pattern, PatternError, Progress, QuadTree, Rect, quoted
from lifelab.design.options import (
    ANYTHING,
    FILTERS,
    MAX_CATALYSTS,
    MAX_CONTACT,
    MAX_SHIP_WIDTH,
    SHIP_SYMMETRIES,
    SYMMETRIES,
    symmetry_named,
)
from lifelab.engines.warmup import prepare_kernels
from lifelab.lab.experiments import COLLISION_KERNELS, Experiment, Parameter

if TYPE_CHECKING:
    from lifelab.design.answer import Answer

DEFAULT_CATALYSTS = "block, eater 1, boat, tub"
ALTERNATIVES = 12
_KERNELS = "lifelab.engines.kernels."
Margin = Annotated[int, Parameter("Margin", "How far round the pattern cells may be put.", span=range(101))]


# fmt: off
@dataclass(frozen=True)
class Task(Experiment["Answer"]):
    """A search that ends as found, none or unknown. The window gives it the `pattern` and what lies round that."""

    title: ClassVar[str]
    # Whether its answers take the place of the pattern on the board, or are new things to be put anywhere.
    works_in_place: ClassVar[bool] = True
    kernels: ClassVar[tuple[str, ...]] = ()
    tag = "design"
    _: KW_ONLY
    pattern: Pattern = Pattern()  # noqa: RUF009 - a pattern never changes
    surroundings: QuadTree | None = None
    alternatives: int = ALTERNATIVES
    seconds: float = 10

    def run(self, progress: Progress) -> Generator["Answer", None, None]:
        from lifelab.design.answer import UNKNOWN, out_of_time

        if not self.seconds > 0:
            raise PatternError(f"a search needs more than 0 seconds, not {self.seconds}")
        if self.kernels:
            prepare_kernels(progress, *self.kernels)
        last = None
        try:
            for last in self.search(Budget(self.seconds, progress)):
                yield last
        except OutOfTime:
            if last and last.status != UNKNOWN:
                yield replace(last, is_cut_short=True)
            else:
                yield out_of_time(self.seconds, last.partial if last else None)

    def search(self, budget: Budget) -> Iterator["Answer"]:
        """Yield ever better answers. It may raise OutOfTime, and the last then stands."""
        raise NotImplementedError


@dataclass(frozen=True)
class Complete(Task):
    margin: Margin = 5
    title, question = "Complete a still life", "Draw part of a still life, and get the fewest cells to steady it."

    def search(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.design.drawing import Drawing
        from lifelab.design.still_lifes import completions

        return completions(Drawing.of(self.pattern, self.margin, self.surroundings), self.alternatives, budget)


@dataclass(frozen=True)
class Weld(Task):
    margin: Margin = 5
    title = "Weld objects"
    question = ("Lay two objects over each other, mark the cells that must stay, and get one still life that has them. "
                "A conduit or reflector that works needs no marks.")

    def search(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.design.drawing import Drawing
        from lifelab.design.stator_runs import is_working_component
        from lifelab.design.stators import StatorSearch
        from lifelab.design.still_lifes import welds

        if self.pattern.population and is_working_component(self.pattern, budget):
            return StatorSearch(self.pattern, self.margin, self.surroundings, budget).answers(self.alternatives, budget)
        return welds(Drawing.of(self.pattern, self.margin, self.surroundings), self.alternatives, budget)


@dataclass(frozen=True)
class Stator(Task):
    margin: Margin = 3
    title = "Shrink a stator"
    question = "Get the fewest steady cells that hold up an oscillator, or a catalyst with its reaction."

    def search(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.design.stators import StatorSearch

        return StatorSearch(self.pattern, self.margin, self.surroundings, budget).answers(self.alternatives, budget)


@dataclass(frozen=True)
class Parent(Task):
    generations: Annotated[int, Parameter("Generations", "How far back.", span=range(1, 101))] = 1
    margin: Margin = 3
    smallest: Annotated[bool, Parameter("Smallest", "Go on to the one with the fewest cells.", "")] = False
    title, question = "Find a parent", "Get a pattern that turns into this one, or the proof that there is none."

    def search(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.design.parents import ParentSearch

        most = self.alternatives if self.smallest else None
        return ParentSearch(self.pattern, self.margin, self.surroundings, self.generations).answers(most, budget)


@dataclass(frozen=True)
class Catalysts(Task):
    use: Annotated[str, Parameter("Use", "Still lifes of the library or your catalogue, with commas between.",
                                  "NAMES")] = DEFAULT_CATALYSTS
    count: Annotated[int, Parameter("At most", "How many catalysts at once.", span=range(1, MAX_CATALYSTS + 1))] = 1
    generations: Annotated[int, Parameter("Contact by", "The last generation at which one may first be touched.",
                                          span=range(1, MAX_CONTACT + 1))] = 60
    want: Annotated[str, Parameter("Want", "Keep only those that give a glider, leave nothing, or bring the pattern "
                                           "back.", choices=FILTERS)] = ANYTHING
    workers: int | None = None
    # The catalysts themselves, in place of the names in `use`.
    still_lifes: tuple[Pattern, ...] = ()
    seconds: float = field(default=60, kw_only=True)
    title, question = "Find catalysts", "Try still lifes in every place round a reaction, and keep those that recover."
    headings = ("What is left",)
    kernels = (*COLLISION_KERNELS, f"{_KERNELS}catalyst_kernels")

    def search(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.design.catalyst_shapes import still_lifes_named
        from lifelab.design.catalyst_threads import run_on_threads
        from lifelab.design.catalysts import CatalystSearch

        still_lifes = self.still_lifes or still_lifes_named(self.use.split(","))
        search = CatalystSearch(self.pattern, still_lifes, self.surroundings, self.generations, self.want, budget)
        return run_on_threads(search, self.count, self.workers, budget)


@dataclass(frozen=True)
class Ships(Task):
    speed: Annotated[str, Parameter("Speed", "An orthogonal speed, such as c/4 or 2c/5.", "SPEED", "c/4")]
    width: Annotated[int, Parameter("Width", "In cells; of a symmetric ship, that of one half.", suggestion=7,
                                    span=range(1, MAX_SHIP_WIDTH + 1))]
    symmetry: Annotated[str, Parameter("Symmetry", "Odd shares the middle column, even mirrors it, and gutter leaves "
                                       "an empty one.", suggestion="odd", choices=SHIP_SYMMETRIES)] = "none"
    seconds: float = field(default=120, kw_only=True)
    title, question = "Find a spaceship", "Build a spaceship row by row, in the board's rule."
    works_in_place, kernels = False, (f"{_KERNELS}ship_kernels",)

    def search(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.design.ships import ships

        if self.symmetry not in SHIP_SYMMETRIES:
            raise PatternError(f"unknown symmetry {quoted(self.symmetry)}: choose from {', '.join(SHIP_SYMMETRIES)}")
        return ships(self.pattern.rule, self.speed, self.width, self.symmetry, budget)


@dataclass(frozen=True)
class Periodic(Task):
    period: Annotated[int, Parameter("Period", "1 for a still life.", suggestion=3, span=range(1, 201))]
    size: Annotated[str, Parameter("Box", "The width and height that all its phases keep to.", "WxH", "8x8")]
    symmetry: Annotated[str, Parameter("Symmetry", "About the middle of the box.", choices=SYMMETRIES)] = "none"
    cells: Annotated[int, Parameter("Least cells", "The fewest live cells that it may start with.",
                                    span=range(10_001))] = 0
    # The box on the board, if it is not to be centred on the pattern.
    box: Rect | None = None
    title = "Find an oscillator"
    question = "Search a box for an oscillator. With a selection, that is the box, and its cells and marks stay."
    kernels = (f"{_KERNELS}backtracking_kernels",)

    def search(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.design.drawing import Drawing
        from lifelab.design.oscillators import OscillatorSearch

        name = symmetry_named(self.symmetry)
        if self.period < 1 or self.cells < 0:
            raise PatternError("the period is 1 or more, and the least number of cells 0 or more")
        drawing = Drawing.in_box(self.pattern, self.box or self._centred_box(), self.surroundings, self.period)
        return OscillatorSearch(drawing, self.period, name, self.cells).answers(budget)

    def _centred_box(self) -> Rect:
        if not (match := re.fullmatch(r"\s*([1-9]\d{0,8})\s*[x×X]\s*([1-9]\d{0,8})\s*", self.size)):
            raise PatternError(f"{quoted(self.size)} is not a size such as 8x8")
        width, height = int(match[1]), int(match[2])
        board, grid = self.pattern.board, self.pattern.rule.grid
        if not (drawn := board.bounds):
            return _moved_onto_grid(Rect.centred(width, height), grid)
        if drawn.width > width or drawn.height > height:
            # Boundary cells act from outside the box too.
            painted = (board.occupied - board.boundary).bounds
            if painted and (painted.width > width or painted.height > height):
                raise PatternError(f"the painted cells, {painted.width:,} × {painted.height:,}, do not fit in that box")
            drawn = painted or drawn
        box = Rect(drawn.x - (width - drawn.width) // 2, drawn.y - (height - drawn.height) // 2, width, height)
        return _moved_onto_grid(box, grid)


def _moved_onto_grid(box: Rect, grid: Grid) -> Rect:
    """The nearest box of that size on the grid; along a side that is too short for it, all of that side."""
    limits = grid.limits(box)
    width, height = min(box.width, limits.width), min(box.height, limits.height)
    x = min(max(box.x, limits.x), limits.right - width)
    y = min(max(box.y, limits.y), limits.bottom - height)
    return Rect(x, y, width, height)


TASKS = (Complete, Weld, Stator, Parent, Catalysts, Ships, Periodic)
