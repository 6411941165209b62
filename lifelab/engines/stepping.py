"""Running a pattern on, for those who need no engine of their own."""

from dataclasses import replace
from typing import TypeVar

from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions

AnyPattern = TypeVar("AnyPattern", bound=Pattern)
# For a few generations of something small, which should not wait for the kernels.
AT_ONCE = EngineOptions(memory_budget=2**28, threads=1, waits_for_kernels=False)


def engine_for(pattern: Pattern, options: EngineOptions | None = None, name: str = "auto") -> AutoEngine:
    engine = AutoEngine(name, options)
    engine.load(pattern.tree, pattern.rule, pattern.generation)
    return engine


def advance(engine: AutoEngine, generations: int, progress: Progress) -> None:
    """All the way, unless it raises Cancelled."""
    engine.advance(generations, lambda: progress.cancelled)
    progress.check()


def advanced(
    pattern: AnyPattern,
    generations: int,
    options: EngineOptions | None = None,
    progress: Progress | None = None,
    name: str = "auto",
) -> AnyPattern:
    engine = engine_for(pattern, options, name)
    advance(engine, generations, progress or Progress())
    return replace(pattern, tree=engine.snapshot(), generation=engine.generation)
