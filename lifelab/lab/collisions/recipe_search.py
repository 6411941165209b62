"""Looking through random collisions for those that leave a wanted product and nothing else."""

from collections.abc import Generator, Iterator

import numpy as np

from lifelab.analysis.budget import DEFAULT_SECONDS, Budget
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.catalogue.addition import add_pattern
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.recipes import TAG, Product, recipe_for
from lifelab.catalogue.store import open_catalogue
from lifelab.core import LIFE, Ints, Pattern, PatternError, Progress, counted
from lifelab.formats.codecs.rle import write_many
from lifelab.lab.collisions.gliders import fleet_cells, meeting, seed_number
from lifelab.lab.collisions.outcomes import Collision, Collisions, check_gliders
from lifelab.lab.collisions.products import ProductNamer, classify_collision
from lifelab.lab.collisions.runner import Ash, CollisionRunner

_BATCH, _MOST_REMEMBERED, _MOST_FINDS = 2048, 4_000_000, 200


def random_collisions(
    gliders: int, seed: str, runner: CollisionRunner, progress: Progress
) -> Iterator[tuple[Ints, list[Ash | None]]]:
    """Batches of fleets and what each leaves, until no new ones come. A glider may arrive late, or miss."""
    random, seen = np.random.PCG64([seed_number(seed), gliders]), set[int]()
    fresh = True
    while fresh:
        fresh = False
        # Close meetings are the most fruitful, and wide ones let a glider act on what the others have made.
        for spread in (3, 4, 5, 7, 10):
            seen = seen if len(seen) < _MOST_REMEMBERED else set()
            fleets = meeting(random.random_raw((_BATCH, gliders, 4)), spread, seen)
            fresh |= len(fleets) > 0
            yield fleets, runner.settle(fleet_cells(fleets), progress, is_exact=False)


def search_recipes(
    wanted: Pattern, gliders: int, tries: int, seed: str, progress: Progress
) -> Generator[Collisions, None, None]:
    """Try that many collisions. The first find goes into the catalogue, unless a recipe as cheap is known."""
    check_gliders(gliders)
    if tries < 1:
        raise PatternError("a search tries at least 1 collision")
    product = Product.of(wanted, progress)
    if not product.rule.is_life:
        raise PatternError(f"the search for recipes runs in Life, not in {product.rule}")
    runner, namer, found, done, kept = CollisionRunner(LIFE), ProductNamer(LIFE), list[Collision](), 0, ""
    for fleets, ashes in random_collisions(gliders, seed, runner, progress):
        for cells, ash in zip(fleet_cells(fleets), ashes[: tries - done], strict=False):
            if ash and ash.census == product.census and len(found) < _MOST_FINDS and (cycle := ash.cycle):
                if apgcode_of(cycle, LIFE) != product.apgcode:
                    continue
                [rle], [exact] = write_many(cells[None], LIFE), runner.settle(cells[None], progress)
                collision = Collision.of_ash(rle, f"{gliders} gliders", namer.name(exact or ash), exact or ash)
                if product.is_made_by(classify_collision(collision.pattern(), progress)):
                    found.append(collision)
                    kept = kept or _keep(collision, product, progress)
        done = min(done + len(fleets), tries)
        progress.report(done / tries)
        finds = f"{len(found):,}{' or more' if len(found) == _MOST_FINDS else ''}" if found else "None"
        yield Collisions(tuple(found), f"{finds} of {counted(done, 'collision')} made {product.words}{kept}")
        if done == tries or len(found) == _MOST_FINDS:
            return


def _keep(collision: Collision, product: Product, progress: Progress) -> str:
    """Catalogue a find if it is the cheapest, and give the words for what was done."""
    pattern, known = Pattern(collision.pattern().alive), recipe_for(product, progress)
    if known.cost is not None and known.cost <= pattern.population // 5:
        return f"; a recipe of {counted(known.cost, 'glider')} was known already"
    with open_catalogue() as catalogue:
        origin, budget = Origin("collision", f"({collision.approach})"), Budget(DEFAULT_SECONDS, progress)
        entry = add_pattern(catalogue, pattern, origin, budget, tags=(TAG,)).entry
    return f"; the first is in your catalogue as “{entry.name}”"
