"""`lifelab recipe`."""

from lifelab.cli.common import Json, Pick, Result, Sources, for_each
from lifelab.core import Pattern, Progress
from lifelab.formats.codecs.rle import rle_body


def command(sources: Sources, pick: Pick = None, as_json: Json = False) -> None:
    """Show how to make an object from gliders."""
    from lifelab.catalogue.recipes import Product, recipe_for

    def work(source: str, pattern: Pattern) -> Result:
        recipe = recipe_for(Product.of(pattern, Progress()), Progress())
        rows = (
            [("RLE", rle_body(recipe.rle))]
            if recipe.rle
            else [("To search", "lifelab collide --gliders 4 --make PATTERN")]
        )
        return Result(recipe.as_dict(), f"{source}: {recipe}", rows)

    for_each(sources, pick, as_json, work)
