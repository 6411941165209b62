"""Running a pattern on, for those who need no engine of their own."""

from collections.abc import Iterator
from dataclasses import replace

from lifelab.core import Pattern, Progress
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions

# Options for a few generations of something small, which should not wait for the kernels.
AT_ONCE = EngineOptions(memory_budget=2**28, threads=1, waits_for_kernels=False)
# Options for one of an experiment's many runs, which share the cores.
ONE_OF_MANY = EngineOptions(memory_budget=2**27, threads=1)


def reached(pattern: Pattern, engine: AutoEngine) -> Pattern:
    """The pattern as far as the engine has run it."""
    return replace(pattern, board=engine.snapshot(), generation=engine.generation)


def engine_for(pattern: Pattern, options: EngineOptions | None = None, name: str = "auto") -> AutoEngine:
    engine = AutoEngine(name, options)
    engine.load(pattern.board, pattern.rule, pattern.generation)
    return engine


def advance(engine: AutoEngine, generations: int, progress: Progress) -> None:
    """Step an engine all the way, unless that is cancelled."""
    engine.advance(generations, lambda: progress.cancelled)
    progress.check()


def advanced(
    pattern: Pattern,
    generations: int,
    options: EngineOptions | None = None,
    progress: Progress | None = None,
    name: str = "auto",
) -> Pattern:
    """The pattern that many generations on."""
    engine = engine_for(pattern, options, name)
    advance(engine, generations, progress or Progress())
    return reached(pattern, engine)


def run_reporting(pattern: Pattern, generations: int, progress: Progress, name: str = "auto") -> tuple[Pattern, str]:
    """Like `advanced`, for a run that is the whole of the work. It also gives the engine that took it there."""
    engine = engine_for(pattern, name=name)

    def report() -> bool:
        progress.fraction = (engine.generation - pattern.generation) / generations
        return progress.cancelled

    engine.advance(generations, report)
    progress.check()
    return reached(pattern, engine), engine.name


def phases_of(
    pattern: Pattern, options: EngineOptions | None, progress: Progress, every: int = 1, name: str = "auto"
) -> Iterator[Pattern]:
    """The pattern and then, without end, each `every`-th generation after it."""
    engine = engine_for(pattern, options, name)
    yield pattern
    while True:
        advance(engine, every, progress)
        yield reached(pattern, engine)
