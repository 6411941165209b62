"""Finds the built-in glider recipes, and writes patterns/recipes.tsv.

It tries every collision of two gliders, and random ones of three and four. Where a common object comes out only
with some debris, further gliders are sent to clear that away. The counts are fixed, so the result is too.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.known_patterns import name_of, rarity_of
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import GLIDER_CODE
from lifelab.catalogue.recipes import RECIPES, cost_of
from lifelab.core import LIFE, Ints, Pattern, Progress, QuadTree
from lifelab.formats.writer import write_text
from lifelab.searches.collisions.gliders import arrivals, cells_of, fleet_cells, later, pairs, random_fleets
from lifelab.searches.collisions.products import ProductNamer
from lifelab.searches.collisions.runner import Ash, CollisionRunner

# The gliders, the seed and the number of collisions of each share of the work.
SHARES = [(3, "a", 600_000), (4, "a", 700_000), (4, "b", 700_000), (4, "c", 600_000)]
# Debris is cleared for objects that soups make at least once in so many.
COMMON = 1e9
KEPT_OF_EACH, MOST_CLEANERS = 6, 3
Finds = dict[str, list[tuple[tuple[int, ...], Ints]]]


def note(finds: Finds, apgcode: str, rank: tuple[int, ...], fleet: Ints) -> None:
    """Keep the few fleets of the lowest rank."""
    kept = finds.setdefault(apgcode, [])
    if len(kept) < KEPT_OF_EACH or rank < kept[-1][0]:
        kept[:] = sorted([*kept, (rank, fleet.copy())], key=lambda find: find[0])[:KEPT_OF_EACH]


def sort_out(fleets: Ints, ashes: list[Ash | None], namer: ProductNamer, clean: Finds, dirty: Finds) -> None:
    for fleet, ash in zip(fleets, ashes, strict=True):
        if not ash or not ash.census:
            continue
        objects, name = ash.census.total(), namer.name(ash)
        if objects == 1:
            note(clean, next(iter(ash.census)), (len(fleet), ash.lifespan), fleet)
        elif "×" not in name and (cycle := ash.cycle):
            note(clean, apgcode_of(cycle, LIFE), (len(fleet), ash.lifespan), fleet)
        if 1 < objects <= 5 and GLIDER_CODE not in ash.census:
            for apgcode in ash.census:
                note(dirty, apgcode, (len(fleet) + objects, ash.lifespan), fleet)


def search(share: tuple[int, str, int]) -> tuple[Finds, Finds]:
    (gliders, seed, count), runner, namer, progress = share, CollisionRunner(LIFE), ProductNamer(LIFE), Progress()
    clean: Finds = {}
    dirty: Finds = {}
    sort_out(pairs(), runner.settle(fleet_cells(pairs()), progress), namer, clean, dirty)
    for fleets in random_fleets(gliders, seed, progress):
        ashes = runner.settle(fleet_cells(fleets), progress, is_exact=False)
        sort_out(fleets, ashes, namer, clean, dirty)
        if (count := count - len(fleets)) <= 0:
            break
    return clean, dirty


def cleaned(fleet: Ints, apgcode: str, runner: CollisionRunner, cleaners: int) -> Iterator[Ints]:
    """The fleets, with up to that many gliders more, that leave only the object."""
    [ash] = runner.settle(fleet_cells(fleet[None]), Progress())
    if not ash or not cleaners or any(code.startswith("xq") for code in ash.census):
        return
    # A cleaner arrives once all is quiet, in either phase of any blinker.
    coming = arrivals(box_of(ash.cells(ash.lifespan)).grown(4), (0, 0), 1, 0)
    coming = coming[coming[:, 4] < 2]
    fleets = np.concatenate(
        [np.broadcast_to(fleet, (len(coming), *fleet.shape)), later(coming[:, None], -ash.lifespan)], axis=1
    )
    results = zip(fleets, runner.settle(fleet_cells(fleets), Progress()), strict=True)
    better = [
        (left.census.total(), left.lifespan, more)
        for more, left in results
        if left
        and apgcode in left.census
        and left.census.total() < ash.census.total()
        and GLIDER_CODE not in left.census
    ]
    better.sort(key=lambda find: find[:2])
    yield from (more for objects, _, more in better if objects == 1)
    for _, _, more in better[:2]:
        yield from cleaned(more, apgcode, runner, cleaners - 1)


def verified(fleet: Ints, apgcode: str) -> Pattern | None:
    """The recipe, a little way back so that its gliders are easy to see, if the classifier agrees with it."""
    pattern = Pattern(QuadTree.from_cells(cells_of(fleet, -8).reshape(-1, 2)).moved_to(0, 0))
    result = classify(pattern)
    return pattern if cost_of(result) == len(fleet) and result.outcome and result.outcome.apgcode == apgcode else None


def main() -> None:
    clean: Finds = {}
    dirty: Finds = {}
    with ProcessPoolExecutor() as pool:
        for share in pool.map(search, SHARES):
            for merged, finds in zip((clean, dirty), share, strict=True):
                for apgcode, kept in finds.items():
                    for find in kept:
                        note(merged, apgcode, *find)
    recipes = {
        code: recipe
        for code, kept in clean.items()
        if (recipe := next(filter(None, (verified(fleet, code) for _, fleet in kept)), None))
    }
    runner = CollisionRunner(LIFE)
    for apgcode in sorted(dirty.keys() - recipes.keys()):
        if (rarity_of(apgcode, LIFE) or 2 * COMMON) <= COMMON:
            for cleaners in range(1, MOST_CLEANERS + 1):
                fleets = (more for _, fleet in dirty[apgcode] for more in cleaned(fleet, apgcode, runner, cleaners))
                if recipe := next(filter(None, (verified(fleet, apgcode) for fleet in fleets)), None):
                    recipes[apgcode] = recipe
                    break
    rows = sorted(
        (pattern.population // 5, code, "".join(write_text(pattern).splitlines()[1:]))
        for code, pattern in recipes.items()
    )
    RECIPES.write_text(
        "apgcode\tgliders\trle\n" + "".join(f"{code}\t{cost}\t{rle}\n" for cost, code, rle in rows), "utf-8"
    )
    print(
        f"{len(rows)} recipes, of which {sum(bool(name_of(code, LIFE)) for code in recipes)} for named objects",
        file=sys.stderr,
    )


if __name__ == "__main__":
    main()
