"""The steps that are known to make an object: built in, in the syntheses pack, or in the user's catalogue."""

from collections.abc import Iterator, Mapping

import numpy as np

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import NO_CELLS
from lifelab.analysis.objects.signals import glider_kinds
from lifelab.catalogue.packs.contents import SynthesisStep
from lifelab.catalogue.packs.registry import PACKS, SYNTHESES
from lifelab.catalogue.packs.store import open_pack, status_of
from lifelab.catalogue.query import Query
from lifelab.catalogue.store import CatalogueStore
from lifelab.core import FLIP_X, FLIP_Y, HALF_TURN, IDENTITY, LIFE, Pattern, Progress, Rule
from lifelab.formats.codecs.apgcode import cells_of_body
from lifelab.searches.syntheses.recipes.course import EMPTY_SPACE, WORK_PER_STEP, gliders_and_start
from lifelab.searches.syntheses.step import NOTHING, Step

# Reading this many of the catalogue's steps takes a few seconds.
_MAX_STEPS_LISTED = 2000
# The pack's standard glider, which flies north-west.
_STANDARD_GLIDER = np.array([(0, 0), (1, 0), (2, 0), (0, 1), (1, 2)])
# What turns it into the standard gliders that fly north-east, south-east, south-west and north-west.
_DIRECTIONS = (FLIP_X, HALF_TURN, FLIP_Y, IDENTITY)


def has_pack() -> bool:
    return status_of(PACKS[SYNTHESES]).is_installed


def pack_steps_to(apgcode: str) -> list[Step]:
    with open_pack(PACKS[SYNTHESES]) as pack:
        return [_unpacked(packed) for packed in pack.steps_to(apgcode)]


def _unpacked(packed: SynthesisStep) -> Step:
    [kind] = glider_kinds(LIFE)
    standard = kind.signal_with(_STANDARD_GLIDER)
    cells = [cells_of_body(packed.start.partition("_")[2]) if packed.start else NO_CELLS]
    for orientation, gliders in zip(_DIRECTIONS, packed.gliders, strict=True):
        cells += [standard.placed(orientation, dx, 0).cells(generation) for dx, generation in gliders]
    return Step(packed.start or NOTHING, packed.product, packed.cost, Pattern(np.concatenate(cells)))


def catalogued_steps_to(
    catalogue: CatalogueStore, apgcode: str, census: Mapping[str, int], rule: Rule, progress: Progress
) -> Iterator[Step]:
    """The entries that may be steps to it. The catalogue knows what they leave, but not how that lies."""
    for pattern in catalogue.settling_into(census, rule):
        if step := _step_of(pattern, apgcode, progress):
            yield step


def catalogued_steps(catalogue: CatalogueStore, progress: Progress) -> Iterator[Step]:
    """The newest of the syntheses and steps that make one object in Life."""
    numbers = catalogue.find(Query.parse(f"kind:synthesis rule:{LIFE}"), progress=progress).tolist()
    for entry, pattern in catalogue.with_patterns(numbers[:_MAX_STEPS_LISTED]):
        census = entry.census("census")
        if sum(census.values()) == 1 and (step := _step_of(pattern, next(iter(census)), progress)):
            yield step


def _step_of(stored: Pattern, product: str, progress: Progress) -> Step | None:
    progress.check()
    pattern = Pattern(stored.alive, stored.rule)
    try:
        parts = gliders_and_start(pattern, Budget(WORK_PER_STEP, progress))
    except OutOfBudget:
        return None
    if not parts:
        return None
    gliders, start = parts
    start_code = NOTHING if start is EMPTY_SPACE else apgcode_of(start, pattern.rule)
    # What is too large for an apgcode cannot be looked up in its turn.
    if start_code.startswith("ov_"):
        return None
    return Step(start_code, product, len(gliders), pattern)
