"""`lifelab recipe`."""

from lifelab.cli.common import Json, Pick, Result, Sources, for_each
from lifelab.core import Pattern, Progress


def command(sources: Sources, pick: Pick = None, as_json: Json = False) -> None:
    """Show how to make an object from gliders."""
    from lifelab.catalogue.recipes import Product, recipe_for

    def work(source: str, pattern: Pattern) -> Result:
        recipe = recipe_for(Product.of(pattern, Progress()), Progress())
        body = "".join(line for line in (recipe.rle or "").splitlines() if not line.startswith(("#", "x")))
        rows = [("RLE", body)] if recipe.rle else [("To search", "lifelab collide --gliders 4 --make PATTERN")]
        return Result({"cost": recipe.cost, "rle": recipe.rle}, f"{source}: {recipe}", rows)

    for_each(sources, pick, as_json, work)
