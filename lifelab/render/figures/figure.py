"""What a figure is to show, and a figure that has been laid out."""

from dataclasses import dataclass

from PIL import Image

from lifelab.core import Bytes, Pattern, PatternError, quoted
from lifelab.render.shapes import Shape

COLOURINGS = {"theme": "The theme", "rotor": "Rotor and stator", "period": "Cell periods"}
MAX_PHASES = 400
MAX_CAPTION_LENGTH = 1000


@dataclass(frozen=True)
class FigureOptions:
    """`phases` generations, `every` apart, stand in one row or in so many `columns`."""

    marks: bool = True
    notes: bool = True
    labels: bool = False
    colour_by: str = "theme"
    # None gives a legend only for colours that are not the theme's.
    legend: bool | None = None
    caption: str = ""
    phases: int = 1
    every: int = 1
    columns: int | None = None
    transparent: bool = False
    lanes: bool = False

    def __post_init__(self) -> None:
        if self.colour_by not in COLOURINGS:
            raise PatternError(
                f"cells cannot be coloured by {quoted(self.colour_by)}: choose from {', '.join(COLOURINGS)}"
            )
        if not 1 <= self.phases <= MAX_PHASES:
            raise PatternError(f"a figure shows from 1 to {MAX_PHASES} generations, not {self.phases:,}")
        if self.every < 1 or (self.columns is not None and self.columns < 1):
            raise PatternError("a figure's `every` and `columns` are at least 1")
        if len(self.caption) > MAX_CAPTION_LENGTH:
            raise PatternError(f"a caption has a limit of {MAX_CAPTION_LENGTH:,} characters")


@dataclass(frozen=True, eq=False)
class Panel:
    """One generation, with its corner at a pixel: a photograph, or indices into the figure's colours."""

    x: int
    y: int
    content: Bytes | Image.Image


@dataclass(frozen=True, eq=False)
class Figure:
    """Panels with shapes over them. Each index of a panel covers `cell_size` pixels each way."""

    pattern: Pattern
    width: int
    height: int
    panels: list[Panel]
    shapes: list[Shape]
    # Rows of RGBA, as `palette` numbers them.
    colours: Bytes
    cell_size: int
    line_width: int
    # The cells across a pixel are two to this power.
    shrink: int = 0
