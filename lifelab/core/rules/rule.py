"""What every family of rules offers. A new family is a subclass of `Rule` and a row in `families`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from lifelab.core.cells.board import TWO_STATES, Board, Cells, StateSet
from lifelab.core.cells.orientation import Cell, Orientation
from lifelab.core.cells.photo import Photo
from lifelab.core.errors import PatternError
from lifelab.core.rules.counting import Counting
from lifelab.core.rules.decision_tree import DecisionTree
from lifelab.core.rules.grid import Grid, Surface
from lifelab.core.rules.names import NAMED_RULES
from lifelab.core.rules.transition_list import TransitionList

# The forms in which a rule of many states on the 3×3 neighbourhood is looked up.
Lookup = DecisionTree | TransitionList


@dataclass(frozen=True, repr=False)
class Rule(ABC):
    """A rule together with its grid. `notation` is its canonical spelling, without the grid or any `suffix`."""

    notation: str = field(compare=False)
    grid: Grid
    family: ClassVar[str]
    # Whether the live cells follow a two-state rule on the 3×3 neighbourhood, as nearly all analysis needs.
    is_life_like: ClassVar[bool] = False

    @property
    @abstractmethod
    def states(self) -> StateSet: ...

    @property
    def plain(self) -> Rule:
        """The two-state rule that the live cells follow. Whatever needs one is refused here if there is none."""
        raise PatternError(f"this needs a two-state rule like Life's, and {self.unlikeness}")

    @property
    def unlikeness(self) -> str:
        """Why a rule is not Life-like, as a clause."""
        return f"{self.name or self.notation} has {len(self.states.names) + 1} states"

    @property
    def reach(self) -> int:
        """How far away a cell's furthest neighbours are."""
        return 1

    @property
    def lookup(self) -> Lookup | None:
        """The rule as the engines for many states look it up, if it has that form."""
        return None

    def counting(self, generation: int) -> Counting | None:
        """The step from that generation as counts of neighbours, if it has that form and is not Life-like."""
        return None

    @property
    def grid_fault(self) -> str | None:
        """Why the rule cannot run on its grid."""
        return None

    def step_table(self, generation: int) -> bytes:
        """The next state of each 3×3 neighbourhood under the `plain` rule, while the background stays dead.

        The bits of the index are NW 256, N 128, NE 64, W 32, centre 16, .. SE 1.
        """
        return self.plain.step_table(generation)

    @property
    def neighbours(self) -> tuple[Cell, ...]:
        """Where a cell's neighbours lie under the `plain` rule, as (dx, dy): eight, six if hexagonal, or four.

        A live cell dies if a boundary cell is one of them. With each offset, its opposite is there too.
        """
        return self.plain.neighbours

    @property
    @abstractmethod
    def orientations(self) -> tuple[Orientation, ...]:
        """The orientations in which a pattern's live cells still evolve alike."""

    @abstractmethod
    def _meaning(self) -> list[str]:
        """Sentences that explain the rule; the first starts in lower case."""

    @property
    def suffix(self) -> str:
        return ""

    @property
    def is_life(self) -> bool:
        """Whether the live cells follow B3/S23, on whatever grid."""
        return False

    @property
    def has_b0(self) -> bool:
        """Whether empty space comes alive."""
        return False

    @property
    def fills_space(self) -> bool:
        """Whether empty space comes alive and, unlike that of `has_b0`, is stored as it is."""
        return False

    @property
    def alternates(self) -> bool:
        """Whether empty space flashes, so that odd and even generations step differently."""
        return False

    def allows_repeat(self, period: int, move: Cell) -> bool:
        """Whether cells that have come back after that time, and that far away, must go on as they did before."""
        return not (self.alternates and period % 2)

    def golly_warning(self, in_macrocell: bool = False, with_marks: bool = False) -> str | None:
        """A sentence to warn with on saving, if Golly 5 would not run the file as LifeLab does."""
        return None

    @property
    def takes_marks(self) -> bool:
        return self.is_life_like and self.states == TWO_STATES

    @property
    def name(self) -> str | None:
        return next((name for name, notation in NAMED_RULES.items() if notation == self.notation + self.suffix), None)

    def __str__(self) -> str:
        return f"{self.notation}{self.suffix}{self.grid}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"

    def on(self, grid: Grid) -> Self:
        return replace(self, grid=grid)

    def steps_like(self, other: Rule) -> bool:
        """Whether live cells follow the same rule under both, apart from the grid."""
        first, second = (each.plain if each.is_life_like else each for each in (self, other))
        return first.on(other.grid) == second

    def describe(self) -> str:
        """What the rule means, in a sentence or two."""
        first, *others = self._meaning()
        grid = [f"On {self.grid.describe()}."] if self.grid.is_bounded else []
        return " ".join([f"{self.name}: {first}" if self.name else first[0].upper() + first[1:], *others, *grid])

    def board_of(self, cells: Cells) -> Board:
        """A board of those cells in this rule's states or with marks. Other states keep only their being alive."""
        board = Board.of(cells)
        is_fit = self._runs_photo(board.photo) if board.photo else board.states == self.states
        return board if is_fit or (board.has_marks and self.takes_marks) else board.in_states(self.states)

    def _runs_photo(self, photo: Photo) -> bool:
        return self.is_life and self.states == TWO_STATES and self.grid == Grid(Surface.TORUS, *photo.area[2:])
