"""Whether two patterns are the same thing in another place, orientation or phase.

The catalogue stores these keys, so changing how one is made needs a migration.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple

from lifelab.analysis.classify.classification import PERIODIC, Classification
from lifelab.catalogue.forms import form_key
from lifelab.core import TWO_STATES, Grid, Pattern, Progress
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import ONE_OF_MANY, advance, engine_for, reached
from lifelab.formats.codecs.apgcode import decode

# A cycle is run to find its key only up to this many generations, and this many cells in all its phases.
_MAX_CYCLE_GENERATIONS = 5000
_MAX_CYCLE_CELLS = 1_000_000
# The generations within which one gun or puffer must run into another to be the same.
_LONGEST_CATCHING_UP = 20_000


class DuplicateKeys(NamedTuple):
    """Patterns of one rule are the same if `form` or `cycle` is; with one `family`, only running them can tell."""

    form: str
    cycle: str | None
    family: str | None


def keys_of(pattern: Pattern, result: Classification, progress: Progress | None = None) -> DuplicateKeys:
    """The keys by which the catalogue finds a pattern's duplicates."""
    cycle = cycle_key(pattern, result.kind, result.period, result.apgcode, progress or Progress())
    has_family = pattern.rule.takes_marks and not pattern.board.boundary
    return DuplicateKeys(form_key(pattern), cycle, family_of(result) if has_family else None)


def cycle_key(pattern: Pattern, kind: str, period: int | None, apgcode: str | None, progress: Progress) -> str | None:
    """Equal for all the phases of a pattern with that verdict, if it repeats as a whole."""
    rule = pattern.rule
    # The verdict on three species is on the live cells, whose colours need not repeat with them.
    has_colours = rule.is_life_like and rule.states != TWO_STATES
    if kind not in PERIODIC or not period or has_colours or pattern.board.boundary:
        return None
    if apgcode and apgcode.startswith("ov_"):
        apgcode = None
    if apgcode and not rule.grid.is_bounded:
        return apgcode
    if period > _MAX_CYCLE_GENERATIONS or period * pattern.population > _MAX_CYCLE_CELLS:
        return None
    pattern = pattern.with_marks(False).with_notes(())
    populations = [engine.population for engine in _phases(pattern, period, progress)]
    if apgcode:
        # An edge may cut off an object's sparks and leave its period as it is.
        in_the_open = Pattern(decode(apgcode), rule.on(Grid()))
        if sorted(populations) == sorted(engine.population for engine in _phases(in_the_open, period, progress)):
            return apgcode
    fewest = min(populations)
    smallest_phases = (engine for engine in _phases(pattern, period, progress) if engine.population == fewest)
    return min(form_key(reached(pattern, engine)) for engine in smallest_phases)


def _phases(pattern: Pattern, period: int, progress: Progress) -> Iterator[AutoEngine]:
    """One engine, at each generation of a period in turn."""
    engine = engine_for(pattern, ONE_OF_MANY)
    yield engine
    for _ in range(period - 1):
        advance(engine, 1, progress)
        yield engine


def family_of(result: Classification) -> str | None:
    return json.dumps([result.period, result.speed, sorted(result.emits.items())]) if result.emits else None


def is_same_source(
    a: Pattern, b: Pattern, period: int, progress: Progress, options: EngineOptions | None = None
) -> bool:
    """Whether one of two guns or puffers of that period is the other some generations on."""
    return any(_leads_to(first, second, period, progress, options) for first, second in ((a, b), (b, a)))


def _leads_to(first: Pattern, second: Pattern, period: int, progress: Progress, options: EngineOptions | None) -> bool:
    first, second = first.plain, second.plain
    engine = engine_for(first, options, "auto" if first.rule.has_b0 else "tiles")
    wanted, larger_for = None, 0
    for _ in range(_LONGEST_CATCHING_UP):
        progress.check()
        population = engine.population
        if population == second.population:
            wanted = wanted or form_key(second)
            if form_key(first.with_cells(engine.snapshot())) == wanted:
                return True
        # Once it has been larger for a whole period, it only grows further.
        larger_for = larger_for + 1 if population > second.population else 0
        if larger_for > period:
            break
        engine.advance(1)
    return False
