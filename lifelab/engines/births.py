"""The population, births and deaths of every generation of a run."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from lifelab.core import Pattern, PatternError, Progress, short_number
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.registry import STATE_TILES, TILES
from lifelab.engines.stepping import engine_for
from lifelab.storage.atomic import atomic_file
from lifelab.storage.spreadsheet import write_csv

# A spreadsheet has 1,048,576 rows.
MAX_GENERATIONS = 1_000_000
# A board is repetitive if it has more blocks than this for each distinct node, and this many besides.
_BLOCKS_PER_NODE = 4
_FEW_BLOCKS = 20_000


class GenerationCount(NamedTuple):
    """Births and deaths are those of the step into this generation; 0 for the first."""

    generation: int
    population: int
    births: int = 0
    deaths: int = 0


def check_history_length(generations: int) -> None:
    if generations > MAX_GENERATIONS:
        raise PatternError(
            f"a history has a row for each generation, up to a limit of {MAX_GENERATIONS:,}, "
            f"and this has {short_number(generations)}"
        )


def generation_counts(
    pattern: Pattern, generations: int, progress: Progress, options: EngineOptions | None = None
) -> Iterator[GenerationCount]:
    """The counts of the pattern itself, and of each of that many generations after it."""
    check_history_length(generations)
    # Tiles counts births in place, but would have to list all the cells of a repetitive board.
    can_tile = any(spec.can_run(pattern.board, pattern.rule) for spec in (TILES, STATE_TILES))
    is_quick = can_tile and pattern.alive.block_count < _BLOCKS_PER_NODE * pattern.alive.nodes.size + _FEW_BLOCKS
    engine = engine_for(pattern, options, "tiles" if is_quick else "auto")
    population = pattern.population
    yield GenerationCount(pattern.generation, population)
    for done in range(generations):
        progress.report(done / generations)
        before = population
        births = engine.step_counting_births()
        population = engine.population
        yield GenerationCount(engine.generation, population, births, before + births - population)


def write_history(counts: Iterable[GenerationCount], path: str | os.PathLike[str]) -> None:
    with atomic_file(path) as file:
        write_csv(file, chain([GenerationCount._fields], counts))
