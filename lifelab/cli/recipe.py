"""`lifelab recipe`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from lifelab.cli.common import Json, Pick, Result, Sources, for_each, progress_bar
from lifelab.core import Pattern, Progress, counted
from lifelab.formats.codecs.rle import rle_body

if TYPE_CHECKING:
    from lifelab.searches.syntheses.recipes.recipe import Recipe

_OUTPUT_HELP = "Save the gliders; or, as .png or .svg, a figure of the steps."
_Output = Annotated[str | None, typer.Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)]
_Seconds = Annotated[float | None, typer.Option(metavar="S", help="First search this long for new steps.")]
_Workers = Annotated[int | None, typer.Option(min=1, metavar="N", help="The cores that the search uses.")]
_Scheduler = Annotated[str, typer.Option(metavar="ADDRESS", help="A Dask cluster for the search.")]


def command(
    sources: Sources,
    output: _Output = None,
    seconds: _Seconds = None,
    workers: _Workers = None,
    scheduler: _Scheduler = "",
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Show how to make an object from gliders."""
    from lifelab.render.export import check_destination
    from lifelab.searches.syntheses.recipes.recipe import save_recipe
    from lifelab.searches.syntheses.step_search.searching_on import recipe_after

    if output is not None and len(sources) > 1:
        raise typer.BadParameter("it takes the recipe of one PATTERN", param_hint="--output")

    def work(source: str, pattern: Pattern) -> Result:
        if output is not None:
            check_destination(output)
        with progress_bar("Looking for a recipe") as progress:
            recipe, summary, warnings = recipe_after(pattern, seconds, workers, scheduler, progress)
        if output is not None and recipe.steps:
            warnings += save_recipe(recipe, output, Progress())
        elif output is not None:
            warnings.append(f"{output} was not written, since no recipe was found")
        return Result(recipe.as_dict(), f"{source}: {recipe}", _rows(recipe, summary), warnings)

    for_each(sources, pick, as_json, work)


def _rows(recipe: "Recipe", search_summary: str) -> Iterator[tuple[str, str]]:
    for number, step in enumerate(recipe.steps, 1):
        yield f"Step {number}", f"{counted(step.cost, 'glider')}: {step.product_name} ({step.source.words})"
    if search_summary:
        yield "Search", search_summary
    if recipe.rle:
        yield "RLE", rle_body(recipe.rle)
    else:
        yield "To search", "--seconds 60 for a still life; else lifelab collide --gliders 4 --make PATTERN"
