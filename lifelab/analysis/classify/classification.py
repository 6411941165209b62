"""The classifier's answer."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from lifelab.analysis.findings import BoardPart, Empty, Finding, Repeats, Settles
from lifelab.core import Rect, Rule
from lifelab.core.backend import ShownInNotebook
from lifelab.core.cells.board import Board

if TYPE_CHECKING:
    from lifelab.analysis.objects.cycle import Cycle
    from lifelab.analysis.objects.measures import Measures
    from lifelab.analysis.reaction_findings import Damage, Reaction

PERIODIC = ("still life", "oscillator", "spaceship")
# The public fields, in the order in which JSON has them.
_KEYS = (
    "kind", "period", "displacement", "speed", "apgcode", "name", "census", "heat", "volatility", "mod",
    "lifespan", "final_population", "emits", "growth", "generations", "summary", "reaction", "family", "rule_range",
    "damage", "proved", "stream_period",
)  # fmt: skip
# These follow once the pattern has been looked up.
_KNOWLEDGE_KEYS = ("known", "is_new", "known_as", "standing", "record", "catagolue")
_PART_KEYS = ("kind", "name", "period", "count")


class PhaseSizes(NamedTuple):
    """The least and greatest population of some phases, and the size of the box that they need."""

    fewest_cells: int
    most_cells: int
    width: int
    height: int


@dataclass(frozen=True)
class Classification(ShownInNotebook):
    """What a pattern is or becomes. What does not apply to its `kind` is None."""

    kind: str
    summary: str = ""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    census: dict[str, int] | None = None
    heat: float | None = None
    volatility: float | None = None
    mod: int | None = None
    lifespan: int | None = None
    final_population: int | None = None
    emits: dict[str, int] | None = None
    growth: str | None = None
    generations: int | None = None
    reaction: Reaction | None = None
    damage: Damage | None = None
    family: str | None = None
    # Whether the verdict holds for ever, and was not merely observed for a while.
    proved: bool = False
    stream_period: int | None = None
    parts: tuple[BoardPart, ...] = ()
    # The classifier leaves these six None. They are filled in for scripts and commands, and are never stored.
    known: str | None = field(default=None, compare=False)
    is_new: bool | None = field(default=None, compare=False)
    known_as: str | None = field(default=None, compare=False)
    standing: str | None = field(default=None, compare=False)
    record: dict[str, Any] | None = field(default=None, compare=False)
    catagolue: str | None = field(default=None, repr=False, compare=False)
    # The fields below serve the window and the text report, and are not part of the public interface.
    finding: Finding = field(default=Empty(), repr=False, compare=False)
    cycle: Cycle | None = field(default=None, repr=False, compare=False)
    # Under a rule that is not Life-like, the boards of a period take the place of the cycle.
    phases: tuple[Board, ...] = field(default=(), repr=False, compare=False)
    measures: Measures | None = field(default=None, repr=False, compare=False)
    # What it settles into, if that repeats as a whole.
    outcome: Classification | None = field(default=None, repr=False, compare=False)
    # What the signals of a reaction meet.
    scaffold: Cycle | None = field(default=None, repr=False, compare=False)
    # The rule of the cycle.
    rule: Rule | None = field(default=None, repr=False, compare=False)
    # A gun's box, and a generation by which it fires steadily.
    box: Rect | None = field(default=None, repr=False, compare=False)
    steady_from: int = field(default=0, repr=False, compare=False)
    is_methuselah: bool = field(default=False, repr=False)
    # Whether it has yet to turn into the gun, puffer or rake that it is classed as.
    is_delayed: bool = field(default=False, repr=False)

    @cached_property
    def rule_range(self) -> tuple[str, str] | None:
        """The smallest and the largest isotropic rule in which a periodic pattern does just the same."""
        from lifelab.analysis.rule_range import rule_range

        return rule_range(self.cycle.phases, self.rule) if self.cycle and self.rule else None

    @property
    def phase_sizes(self) -> PhaseSizes:
        """The sizes of the `phases`. An oscillator's box holds them all at once, and a ship's each in turn."""
        boxes = [board.bounds or Rect(0, 0, 0, 0) for board in self.phases]
        if not self.speed:
            boxes = [reduce(Rect.union, boxes)]
        counts = [board.alive.population for board in self.phases]
        return PhaseSizes(min(counts), max(counts), max(box.width for box in boxes), max(box.height for box in boxes))

    @property
    def is_loose_objects(self) -> bool:
        """Whether it is several repeating objects that merely lie together, as ash is."""
        return isinstance(self.finding, Repeats | Settles) and bool(self.finding.loose_count)

    @property
    def has_several_parts(self) -> bool:
        return sum(part.count for part in self.parts) > 1

    def __str__(self) -> str:
        # The summary of a reaction, or of what has yet to become a gun, has the name already.
        if self.name and not self.reaction and not self.is_delayed:
            return f"{self.name}: {self.summary}"
        return self.summary

    def as_dict(self) -> dict[str, Any]:
        """The keys and values that `lifelab classify --json` prints."""
        values = {key: getattr(self, key) for key in _KEYS} | {"parts": None}
        if self.is_new is not None:
            values |= {key: getattr(self, key) for key in _KNOWLEDGE_KEYS}
        if self.has_several_parts:
            values["parts"] = [{key: getattr(part, key) for key in _PART_KEYS} for part in self.parts]
        return {key: list(value) if isinstance(value, tuple) else value for key, value in values.items()}
