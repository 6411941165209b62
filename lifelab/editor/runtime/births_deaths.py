"""Counting births and deaths for the timeline, within a small share of the running time."""

from lifelab.core import QuadTree
from lifelab.editor.history.document import Document
from lifelab.editor.history.population_history import Sample
from lifelab.editor.runtime.pacing import MAX_FLOAT_COUNT, Clock
from lifelab.engines import warmup
from lifelab.engines.auto import AutoEngine
from lifelab.engines.stepping import AT_ONCE

_TIME_SHARE = 0.04
# What is cheaper than this is always counted, so a small board misses no generation.
_NEGLIGIBLE_SECONDS = 0.004
# A larger board is never counted, and a step that takes longer is given up.
_MAX_NODES = 400_000
_LONGEST_STEP_SECONDS = 0.05
# A board with more cells than this is not counted during the first moment of a run.
_MANY_CELLS = 100_000
_SECONDS_TO_GET_GOING = 0.2


class BirthsDeaths:
    """Steps a copy of the board by one generation and compares, so that the run itself is not disturbed."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._engine = AutoEngine(options=AT_ONCE)
        self._next_time = 0.0

    def start_run(self, population: int) -> None:
        """A large board is not counted at once, since loading the engine already makes the first frame late."""
        if population > _MANY_CELLS:
            self._next_time = self._clock.now() + _SECONDS_TO_GET_GOING

    def count(self, document: Document) -> Sample | None:
        """The sample for the generation after the document's, unless that would cost too much just now."""
        began = self._clock.now()
        if began < self._next_time or document.engine.scores:
            return None
        worked = self._clock.worked()
        sample = self._next_sample(document, began)
        cost = self._clock.worked() - worked
        self._next_time = began + cost / _TIME_SHARE if cost > _NEGLIGIBLE_SECONDS else 0.0
        return sample

    def _next_sample(self, document: Document, began: float) -> Sample | None:
        board = document.engine.snapshot()
        before = board.alive
        if before.nodes.size > _MAX_NODES:
            return None
        needs_states = board.boundary or not document.rule.is_life_like
        self._engine.load(board if needs_states else before, document.rule, document.generation)
        births = self._births(before, document, began)
        if births is None:
            return None
        population = self._engine.population
        deaths = before.population + births - population
        return Sample(
            self._engine.generation,
            population,
            float(min(births, MAX_FLOAT_COUNT)),
            float(min(deaths, MAX_FLOAT_COUNT)),
        )

    def _births(self, before: QuadTree, document: Document, began: float) -> int | None:
        if document.rule.is_life_like and warmup.are_loaded() and self._engine.name != "scipy":
            return self._engine.step_counting_births()
        self._engine.advance(1, lambda: self._clock.now() > began + _LONGEST_STEP_SECONDS)
        if self._engine.generation == document.generation:
            return None
        return (self._engine.snapshot().alive - before).population
