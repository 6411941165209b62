"""`lifelab convert`."""

from typing import Annotated

import typer

from lifelab.cli.common import Author, Json, Name, Pick, Result, Source, count, for_each, one_of, progress_bar
from lifelab.core import Pattern
from lifelab.formats.writer import renamed
from lifelab.render.animation import LONGEST_FRAME_MILLISECONDS, LOOPS, SHORTEST_FRAME_MILLISECONDS, Animation
from lifelab.render.export import export
from lifelab.render.figures.figure import COLOURINGS, MAX_PHASES, FigureOptions
from lifelab.render.image import ImageStyle
from lifelab.render.themes import THEMES, theme_named

OutputArgument = Annotated[
    str, typer.Argument(metavar="OUT", help="Its extension sets the format.", show_default=False)
]
Every = Annotated[
    int, typer.Option(parser=count, metavar="K", help="Generations from frame to frame, or phase to phase.")
]
Loop = Annotated[str, one_of("--loop", LOOPS, "Animations: how it plays.")]
FrameTime = Annotated[
    int,
    typer.Option(
        min=SHORTEST_FRAME_MILLISECONDS,
        max=LONGEST_FRAME_MILLISECONDS,
        metavar="MS",
        help="Animations: milliseconds a frame.",
    ),
]


def command(
    source: Source,
    output: OutputArgument,
    name: Name = None,
    author: Author = None,
    cell_size: Annotated[int | None, typer.Option(min=1, metavar="PX", help="Pictures: pixels per cell.")] = None,
    margin: Annotated[int, typer.Option(min=0, metavar="CELLS", help="Pictures: the empty border.")] = 2,
    grid: Annotated[bool | None, typer.Option("--grid/--no-grid", help="Pictures: grid lines.")] = None,
    theme: Annotated[str, one_of("--theme", [each.name.lower() for each in THEMES], "Pictures: colours.")] = "classic",
    frames: Annotated[int | None, typer.Option(min=1, metavar="N", help="Animations: one period unless given.")] = None,
    every: Every = 1,
    loop: Loop = "loop",
    frame_time: FrameTime = 100,
    marks: Annotated[bool, typer.Option("--marks/--no-marks", help="Show or keep the marks.")] = True,
    notes: Annotated[bool, typer.Option("--notes/--no-notes", help="Show or keep the notes.")] = True,
    labels: Annotated[bool, typer.Option("--labels", help="Figures: name the objects.")] = False,
    lanes: Annotated[bool, typer.Option("--lanes", help="Figures: draw the lanes of the ships.")] = False,
    colour_by: Annotated[str, one_of("--colour-by", COLOURINGS, "Figures: what the cells' colours show.")] = "theme",
    legend: Annotated[bool | None, typer.Option("--legend/--no-legend", help="Figures: explain the colours.")] = None,
    caption: Annotated[str, typer.Option(metavar="TEXT", help="Figures: text under it.")] = "",
    phases: Annotated[
        int, typer.Option(min=1, max=MAX_PHASES, metavar="N", help="Figures: generations side by side.")
    ] = 1,
    columns: Annotated[int | None, typer.Option(min=1, metavar="N", help="Figures: phases in each row.")] = None,
    transparent: Annotated[bool, typer.Option("--transparent", help="Figures: no background.")] = False,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Write a pattern as .rle, .cells, .lif, .mc or .py (each also with .gz), a .png or .svg, or a .gif or .apng."""

    def work(_source: str, pattern: Pattern) -> Result:
        style = ImageStyle(cell_size, margin, grid, theme_named(theme))
        animation = Animation(frames, every, frame_time, loop)
        options = FigureOptions(
            marks, notes, labels, colour_by, legend, caption, phases, every, columns, transparent, lanes
        )
        with progress_bar("Writing") as progress:
            warnings = export(renamed(pattern, name, author), output, style, progress, animation, options)
        return Result({"output": output}, f"Wrote {output}", warnings=warnings)

    for_each([source], pick, as_json, work)
