"""The entries of the user's catalogue that are steps of syntheses."""

from collections.abc import Iterator, Mapping

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.catalogue.query import Query
from lifelab.catalogue.store import CatalogueStore
from lifelab.core import LIFE, Pattern, Progress, Rule
from lifelab.searches.syntheses.recipes.course import EMPTY_SPACE, WORK_PER_STEP, gliders_and_start
from lifelab.searches.syntheses.step import NOTHING, Step

# Reading this many of the catalogue's steps takes a few seconds.
_MAX_STEPS_LISTED = 2000


def catalogued_steps_to(
    catalogue: CatalogueStore, apgcode: str, census: Mapping[str, int], rule: Rule, progress: Progress
) -> Iterator[Step]:
    """The entries that may be steps to it. The catalogue knows what they leave, but not how that lies."""
    for pattern in catalogue.settling_into(census, rule):
        if step := _step_of(pattern, apgcode, progress):
            yield step


def catalogued_steps(catalogue: CatalogueStore, progress: Progress) -> Iterator[Step]:
    """The newest of the syntheses and steps that make one object in Life."""
    numbers = catalogue.find(Query.parse(f"kind:synthesis rule:{LIFE}")).tolist()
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
