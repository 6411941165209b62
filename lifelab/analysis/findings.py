"""What the classifier's detectors can find. Generations count from the pattern as it was given."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import TYPE_CHECKING

from lifelab.core import Board, Cell, Rect

if TYPE_CHECKING:
    from lifelab.analysis.objects.cycle import Cycle
    from lifelab.analysis.objects.measures import Measures

# A methuselah is small and takes long: at least this many generations, and this many for each cell.
_METHUSELAH_GENERATIONS = 100
_METHUSELAH_GENERATIONS_PER_CELL = 10


@dataclass(frozen=True)
class BoardPart:
    """Some of a board that never meets the rest, or `count` such parts that are alike."""

    kind: str
    # None if it is too long to have been found.
    period: int | None
    name: str | None = None
    count: int = 1
    # The rest is known only of a gun, a puffer or a rake: its move and what it emits in a period.
    move: Cell = (0, 0)
    emits: Mapping[str, int] | None = None
    # The least time after which a gun's stream looks the same.
    stream_period: int | None = None
    box: Rect | None = None


@dataclass(frozen=True)
class Empty:
    pass


@dataclass(frozen=True)
class Dies:
    lifespan: int


@dataclass(frozen=True)
class Repeats:
    """The board comes back as a whole. Under a rule that is not Life-like it has `phases`, and no census or cycle."""

    period: int
    move: Cell
    census: Mapping[str, int] | None = None
    apgcode: str | None = None
    name: str | None = None
    cycle: Cycle | None = None
    measures: Measures | None = None
    phases: tuple[Board, ...] = ()
    heat: float | None = None
    parts: tuple[BoardPart, ...] = ()

    @property
    def loose_count(self) -> int:
        """The number of its objects, if it is several that merely lie together, as ash is; else 0."""
        count = sum(part.count for part in self.parts)
        is_one_thing = self.name or (self.measures and self.measures.is_pseudo)
        return count if count > 1 and not is_one_thing else 0


@dataclass(frozen=True)
class Settles:
    """From `lifespan` on it is repeating parts that never meet. `whole` is what they are, if they keep together."""

    lifespan: int
    population: int
    census: Mapping[str, int] | None
    whole: Repeats | None = None
    parts: tuple[BoardPart, ...] = ()

    @property
    def object_count(self) -> int:
        return sum(self.census.values()) if self.census else sum(part.count for part in self.parts)

    @property
    def loose_count(self) -> int:
        """The number of its objects, if it has settled already; else 0."""
        return 0 if self.lifespan else self.object_count

    @property
    def as_one_object(self) -> Repeats | None:
        """What it ends as, if that is a single object or has a name as a whole."""
        return self.whole if self.whole and (self.whole.name or self.object_count <= 1) else None

    def is_methuselah(self, first_population: int) -> bool:
        least = max(_METHUSELAH_GENERATIONS, _METHUSELAH_GENERATIONS_PER_CELL * first_population)
        return self.lifespan >= least and not self.as_one_object


@dataclass(frozen=True)
class Emits:
    """It is or becomes guns, puffers or rakes, perhaps beside other parts. The main source comes first."""

    sources: tuple[BoardPart, ...]
    others: tuple[BoardPart, ...]
    # The least common period of the sources, and what they emit together in that.
    period: int
    emits: Mapping[str, int]
    # Whether it has yet to turn into them, and a generation by which it has.
    is_delayed: bool
    steady_from: int
    # The last generation that was seen, if it is not proved to go on for ever.
    seen_until: int | None
    # Whether something uses up some of what is emitted. `emits` is then what is left of it.
    is_consumed: bool = False

    @property
    def kind(self) -> str:
        """That of the main source; but a rake beside a puffer counts as a puffer."""
        kinds = [source.kind for source in self.sources]
        return "puffer" if "puffer" in kinds else kinds[0]

    @property
    def move(self) -> Cell:
        """That of the main source in the common period."""
        main = self.sources[0]
        periods = self.period // (main.period or 1)
        return main.move[0] * periods, main.move[1] * periods

    @property
    def stream_period(self) -> int | None:
        return math.lcm(*(source.stream_period or 1 for source in self.sources)) if self.kind == "gun" else None

    @property
    def name(self) -> str | None:
        """That of the gun, if it is nothing else or is what the pattern makes."""
        is_one_gun = len(self.sources) == 1 and (self.is_delayed or not self.others)
        return self.sources[0].name if is_one_gun else None


@dataclass(frozen=True)
class Stretches:
    """A line that grows longer and is no stream of objects. Its two ends make those moves in each `span`."""

    span: int
    moves: tuple[Cell, Cell]
    # Whether the line is in one piece.
    is_wick: bool
    seen_until: int | None
    others: tuple[BoardPart, ...] = ()


@dataclass(frozen=True)
class Grows:
    """The population was seen to keep rising: `linear`, `quadratic` or `other`."""

    growth: str
    seen_until: int
    # The speeds of the four sides of a spacefiller's box.
    filling_speeds: tuple[Fraction, ...] = ()


class Doubt(Enum):
    """Why a verdict is undecided."""

    NOT_SETTLED = auto()
    MEETING_AHEAD = auto()
    TOO_LARGE = auto()
    AMONG_BOUNDARIES = auto()
    OUTDATED = auto()


@dataclass(frozen=True)
class Undecided:
    generations: int
    doubt: Doubt = Doubt.NOT_SETTLED


Finding = Empty | Dies | Repeats | Settles | Emits | Stretches | Grows | Undecided


def ending(lifespan: int, population: int, whole: Repeats) -> Repeats | Settles:
    """The finding on a board that repeats as a whole from that generation on."""
    if not lifespan:
        return whole
    # Where there is a census, that says what it ends as.
    return Settles(lifespan, population, whole.census, whole, whole.parts if whole.census is None else ())
