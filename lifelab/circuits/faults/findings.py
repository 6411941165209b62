"""What a check can find. Until the report is made, places and generations count from the board's corner and start."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from lifelab.core import Rect


class Cause(Enum):
    """The kinds of fault. The values are public."""

    # An object is disturbed, and does not recover.
    DAMAGED = "damaged"
    # The same, since a signal follows another sooner than the part's repeat time.
    TOO_SOON = "too soon"
    # An object or a glider is out of shape from the start.
    DECAYS = "decays"
    # A signal comes to the place of an object that its part lacks.
    MISSING = "missing"
    # Something is left lying about.
    DEBRIS = "debris"
    # Two ships run into each other.
    COLLISION = "collision"
    # A ship is on the wrong lane for its part.
    OFF_LANE = "off lane"
    # A signal goes into a part, and the output does not come.
    NO_OUTPUT = "no output"
    # What was going on at the start dies out.
    DIES = "dies"


@dataclass(frozen=True)
class Fault:
    """The first thing that goes wrong."""

    cause: Cause
    generation: int
    bounds: Rect
    # The name of the component in which it happens, if any.
    component: str | None = None
    # The name of the object or of the signal that it happens to.
    subject: str | None = None
    # By how many lanes a ship is off.
    lanes: int = 0
    # The generations between two signals that come too soon, and the least that their part needs.
    gap: int = 0
    repeat_time: int = 0


@dataclass(frozen=True)
class Works:
    """It is proved that nothing goes wrong."""

    # That of the whole circuit, if its signals go on for ever.
    period: int | None = None
    # By name, the signals that come out: in each period, if it has one.
    outputs: Mapping[str, int] = field(default_factory=dict)
    # Whether an output is a Herschel or the like, which had to be taken away.
    has_open_end: bool = False


class CheckDoubt(Enum):
    """Why a check has no answer."""

    NO_SIGNAL = auto()
    NO_PARTS = auto()
    # It starts in the middle of a reaction that is no known part's, so what it should do is not known.
    UNKNOWN_REACTION = auto()
    OUT_OF_WORK = auto()


@dataclass(frozen=True)
class Inconclusive:
    doubt: CheckDoubt
    # How far it was run.
    generations: int = 0


CheckFinding = Fault | Works | Inconclusive
