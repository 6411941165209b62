"""The colour schemes of the canvas and of pictures. A new theme is a row of `THEMES`."""

from __future__ import annotations

import colorsys
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from lifelab.core import Board, PatternError, quoted
from lifelab.core.cells.board import ALIVE, StateSet
from lifelab.core.cells.marks import HISTORY

# The labels of a legend, each with the colours that it explains.
Legend = list[tuple[str, tuple[str, ...]]]


class Tone(Enum):
    """What picks a live cell's colour from the theme's ramp."""

    NOTHING = auto()
    POSITION = auto()
    AGE = auto()
    NEWNESS = auto()
    # These two tones pick by the layers in which a cell lives.
    STATE = auto()
    CHANNELS = auto()
    # The ramp has a colour for each of up to 255 states.
    NUMBER = auto()


@dataclass(frozen=True)
class Theme:
    """Colours are `#rrggbb`."""

    name: str
    background: str
    ramp: tuple[str, ...]
    # The colour of the ghost, the selection and labels, which must stand out against cells and background.
    accent: str
    tone: Tone = Tone.NOTHING
    just_died: str | None = None
    night: Theme | None = None
    # The states that the ramp's colours stand for.
    names: tuple[str, ...] = ()
    # The number of states, if the board has marks.
    mark_states: int = 0
    # Whether a rule's own colours take the place of the theme's.
    yields_to_rule: bool = False

    @property
    def needs_history(self) -> bool:
        return self.tone in (Tone.AGE, Tone.NEWNESS)

    @property
    def is_dark(self) -> bool:
        return sum(rgb(self.background)) < 384

    @property
    def ink(self) -> str:
        return "#ffffff" if self.is_dark else "#000000"

    @property
    def note_colour(self) -> str:
        return "#f4f4fb" if self.is_dark else "#1c1b2e"

    @property
    def trail(self) -> str:
        return mixed(self.background, self.ramp[len(self.ramp) // 2] if not self.just_died else "#2f9e6e", 0.3)

    @property
    def mark_colours(self) -> tuple[str, ...]:
        """The colours of the states from 1 up. Dead states are faint, so that they do not pass for live cells."""
        is_dark = self.is_dark
        alive = self.ramp[-1 if self.tone is Tone.NEWNESS else len(self.ramp) // 2]
        start = "#facc15" if is_dark else "#d69e00"
        if self.tone is Tone.AGE:
            # Yellow is one of that theme's ages.
            start = "#f0abfc"
        envelope, dead, boundary = (mixed(self.background, *tint) for tint in _DEAD_MARKS[is_dark])
        further = (mixed(self.background, *tint) for tint in _SUPER_MARKS)
        return (alive, envelope, "#ffffff" if is_dark else "#059669", dead, start, boundary, *further)

    def showing(self, board: Board) -> Theme:
        """The theme for states with colours of their own. A light background turns sky blue, to show white."""
        states = board.states
        if states.marks:
            return replace(self, mark_states=len(states.names))
        if states.are_numbered:
            return _numbered(self, states)
        if states.colours:
            background = self.background if self.is_dark else _SKY
            return Theme(self.name, background, states.colours[self.is_dark], "#f59e0b", Tone.STATE, names=states.names)
        if states.are_channels and states.plane_count > 1:
            return Theme(self.name, self.background, (*_CHANNEL_MIXES, self.ink), self.accent, Tone.CHANNELS)
        return self

    def legend(self, trails: bool = False, marks_used: Container[int] | None = None, has_dead: bool = True) -> Legend:
        """Of LifeHistory's marks it explains those whose states are `marks_used`, or else all."""
        entries = self._live_legend()
        colours = self.mark_colours[: self.mark_states] if self.mark_states else ()
        for state, (name, colour) in enumerate(zip(HISTORY.names, colours, strict=False), 1):
            if state != ALIVE and (marks_used is None or state in marks_used):
                entries.append((name, (colour,)))
        if further := colours[len(HISTORY.names) :]:
            entries += [("other, alive", further[::2]), ("other, dead", further[1::2])]
        if self.just_died:
            entries.append(("just died", (self.just_died,)))
        if trails:
            entries.append(("has lived", (self.trail,)))
        if has_dead:
            entries.append(("dead", (self.background,)))
        return entries

    def _live_legend(self) -> Legend:
        ramp = self.ramp
        match self.tone:
            case Tone.NOTHING:
                return [("alive", ramp)]
            case Tone.POSITION:
                return [("alive, coloured by position", ramp)]
            case Tone.AGE:
                return [("newborn", ramp[:1]), ("older", ramp[1:-1]), ("100 generations or more", ramp[-1:])]
            case Tone.NEWNESS:
                return [("survivor", ramp[-1:]), ("newborn", ramp[:1])]
            case Tone.CHANNELS:
                return [(name, (ramp[mix],)) for name, mix in _CHANNEL_NAMES.items()]
        if self.tone is Tone.NUMBER and len(self.names) > _MOST_IN_LEGEND:
            return [(self.names[0], ramp[:1]), (f"states 2 to {len(self.names)}", ramp[1:])]
        return [(name, (colour,)) for name, colour in zip(self.names, ramp, strict=False)]


@lru_cache(maxsize=32)
def _numbered(theme: Theme, states: StateSet) -> Theme:
    """Dying states fade along the theme's ramp, or into its background. Other states get hues far apart."""
    plain = Theme(theme.name, theme.background, (), theme.accent, Tone.NUMBER, names=states.names)
    count = len(states.names)
    if states.colours and theme.yields_to_rule:
        own = replace(plain, background=states.background, ramp=states.colours[0])
        return replace(own, accent="#fb923c" if own.is_dark else "#ea580c")
    if not states.fades:
        hues = (
            colorsys.hsv_to_rgb((0.07 + 0.382 * index) % 1, 0.75, (0.92, 0.7)[index // 8 % 2])
            for index in range(count - 1)
        )
        return replace(
            plain, ramp=(theme.ramp[-1], *(f"#{bytes(int(255 * part) for part in hue).hex()}" for hue in hues))
        )
    shares = [index / max(count - 2, 1) for index in range(count - 1)]
    colours = theme.ramp[-2::-1] or theme.ramp
    tints = (
        mixed(theme.background, colours[round(share * (len(colours) - 1))], 0.5 - 0.36 * share) for share in shares
    )
    return replace(plain, ramp=(theme.ramp[-1], *tints))


def rgb(colour: str) -> tuple[int, int, int]:
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def mixed(first: str, second: str, share: float) -> str:
    """The colour `first` with that share of `second` in it."""
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in zip(rgb(first), rgb(second), strict=True))


def period_colours(periods: Iterable[int], theme: Theme) -> dict[int, str]:
    """A colour for each of the cells' periods, longest first. The stator is grey."""
    colours = {}
    for rank, period in enumerate(sorted(periods, reverse=True)):
        hue = bytes(int(255 * part) for part in colorsys.hsv_to_rgb((0.06 + 0.382 * rank) % 1, 0.8, 0.92))
        colours[period] = f"#{hue.hex()}" if period > 1 else mixed(theme.background, theme.ink, 0.45)
    return colours


# Channel colours, by the sum of red 1, green 2 and blue 4; the first is for alpha alone.
_CHANNEL_MIXES = ("#8a8a9e", "#ef3340", "#22b14c", "#d9b300", "#3b6ef6", "#d63ad6", "#13b5c7")
# The envelope, marked dead cells and the boundary, as shares of a colour in a light and in a dark background.
_DEAD_MARKS = (
    (("#2f7bf5", 0.17), ("#ef2d2d", 0.55), ("#3f3f46", 0.6)),
    (("#2563eb", 0.36), ("#f03838", 0.62), ("#a1a1aa", 0.6)),
)
# LifeSuper's states from 7 up, in the same way. A live state is followed by its trail, or by a label.
_SUPER_MARKS = (
    *(("#b455f0", 1.0), ("#b455f0", 0.35)),
    *(("#0ea5e9", 1.0), ("#0ea5e9", 0.25)),
    *(("#14b8a6", 1.0), ("#14b8a6", 0.25)),
    *(("#7c8aa5", 1.0), ("#f0533a", 0.4)),
    *(("#f4716a", 1.0), ("#db5a8a", 0.4)),
    *(("#f58a0b", 1.0), ("#c9a25a", 0.4)),
    *(("#06c4dc", 1.0), ("#8d8d99", 0.35)),
    *(("#84cc16", 1.0), ("#f592a8", 0.4)),
    *(("#1fbf5c", 1.0), ("#8d8d99", 0.08)),
    ("#ec1c7d", 1.0),
)
_SKY = "#96b8ee"
_MOST_IN_LEGEND = 12
_CHANNEL_NAMES = {"R": 1, "G": 2, "B": 4, "RG": 3, "RB": 5, "GB": 6, "RGB": 7}
_RAINBOW = tuple(
    "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hsv_to_rgb(step / 12, 0.75, 1)) for step in range(13)
)

_CLASSIC_NIGHT = Theme("Classic", "#14142b", ("#8f98fa",), "#fb923c", yields_to_rule=True)
THEMES = (
    Theme("Classic", "#fbfbff", ("#3730a3",), "#ea580c", night=_CLASSIC_NIGHT, yields_to_rule=True),
    Theme("Matrix", "#020a03", ("#22e055",), "#fde047"),
    Theme("Neon", "#0b0614", _RAINBOW, "#ffffff", Tone.POSITION),
    Theme("Heatmap", "#0d1017", ("#3b82f6", "#22d3ee", "#fde047", "#fb923c", "#ef2d2d"), "#ffffff", Tone.AGE),
    Theme("Changes", "#ffffff", ("#9b1111", "#000000"), "#0369a1", Tone.NEWNESS, just_died="#ddc8f7"),
    Theme("Print", "#ffffff", ("#000000",), "#2563eb"),
)


def theme_named(name: str, night: bool = False) -> Theme:
    """The theme of that name; with `night`, its dark version if it has one."""
    for theme in THEMES:
        if theme.name.lower() == name.lower():
            return (theme.night if night else None) or theme
    raise PatternError(f"unknown theme {quoted(name)}: choose from {', '.join(theme.name.lower() for theme in THEMES)}")
