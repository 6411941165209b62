"""The engine that the rest of LifeLab uses: it picks one of the three, or holds to a pinned one.

Three species and pictures each have an engine of their own, whatever is pinned.
"""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, cast

from lifelab.core.arrays import Bytes
from lifelab.core.cells.board import Layered
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.errors import PatternError, quoted
from lifelab.core.geometry import Rect, Viewport
from lifelab.core.pattern import fitted_to
from lifelab.core.rules.rule import LIFE, Rule
from lifelab.engines import warmup
from lifelab.engines.multistate.photo import PhotoEngine
from lifelab.engines.multistate.species import SpeciesEngine
from lifelab.engines.protocol import Engine, EngineOptions, Stop, never
from lifelab.engines.registry import ENGINE_NAMES, can_run, require

if TYPE_CHECKING:
    from lifelab.engines.binary.adaptive import AdaptiveEngine

# How long a stand-in may work before loading, or compiling, the kernels is the quicker way.
_SECONDS_TO_LOAD, _SECONDS_TO_COMPILE = 0.3, 5.0
_STAND_IN_SECONDS_PER_GENERATION = 1e-4
_UNCOMPILED = ("scipy", "picture")


class AutoEngine:
    """Hands the board to an engine only when it is stepped, so loading and editing cost nothing."""

    def __init__(self, pinned: str = "auto", options: EngineOptions | None = None) -> None:
        if pinned not in ENGINE_NAMES:
            raise PatternError(f"unknown engine {quoted(pinned)}: choose from {', '.join(ENGINE_NAMES)}")
        self.pinned = pinned
        self._options = options or EngineOptions()
        self._runners: dict[str, Engine | AdaptiveEngine] = {}
        self._stand_in_time = 0.0
        self.load(QuadTree(), LIFE, 0)

    def load(self, tree: QuadTree, rule: Rule, generation: int) -> None:
        tree = fitted_to(tree, rule)
        require(self.pinned, tree, rule)
        self._tree, self._rule, self._generation = tree, rule, generation
        self._running: str | None = None

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            choice = self._choose(target - self.generation)
            if choice is None:
                time.sleep(0.01)
            else:
                self._run(choice, target - self.generation, stop)
            if stop():
                return

    def _best(self) -> str:
        """The runner for this board once the kernels are there."""
        if isinstance(self._tree, Layered):
            return "species" if self._rule.species else "picture"
        if self.pinned != "auto":
            return self.pinned
        if self._running not in (None, "scipy"):
            return self._running
        if can_run("hashlife", QuadTree(), self._rule):
            return "race"
        return "tiles" if can_run("tiles", self._tree, self._rule) else "scipy"

    def _choose(self, generations: int) -> str | None:
        """The runner to use now; None if that has to wait for the kernels."""
        best = self._best()
        if best in _UNCOMPILED or warmup.kernels_loaded():
            return best
        # The engine for species runs without its kernel, only more slowly.
        stand_in = best if best == "species" else "scipy" if can_run("scipy", self._tree, self._rule) else None
        if not self._options.waits_for_kernels:
            return stand_in
        patience = _SECONDS_TO_LOAD if warmup.kernels_cached() else _SECONDS_TO_COMPILE
        is_short = generations < (patience - self._stand_in_time) / _STAND_IN_SECONDS_PER_GENERATION
        if stand_in and is_short and self.pinned == "auto":
            return stand_in
        warmup.load_kernels()
        return best

    def _run(self, choice: str, generations: int, stop: Stop) -> None:
        if choice not in self._runners:
            self._runners[choice] = _make(choice, self._options)
        runner = self._runners[choice]
        if choice != self._running:
            runner.load(self.snapshot(), self._rule, self.generation)
            self._running = choice
        if not warmup.kernels_loaded() and self._best() not in _UNCOMPILED:
            began = time.perf_counter()
            runner.advance(generations, lambda: stop() or time.perf_counter() - began > 0.05)
            self._stand_in_time += time.perf_counter() - began
        else:
            runner.advance(generations, stop)

    @property
    def _engine(self) -> Engine | None:
        if self._running is None:
            return None
        runner = self._runners[self._running]
        return cast("AdaptiveEngine", runner).leader if self._running == "race" else cast(Engine, runner)

    @property
    def name(self) -> str:
        if self._engine:
            return self._engine.name
        best = self._best()
        if not (self.is_layered or warmup.kernels_loaded() or self._options.waits_for_kernels):
            return "scipy"
        return best if best != "race" else "tiles" if can_run("tiles", self._tree, self._rule) else "hashlife"

    @property
    def generation(self) -> int:
        return self._engine.generation if self._engine else self._generation

    @property
    def population(self) -> int:
        return (self._engine or self._tree).population

    @property
    def scores(self) -> tuple[int, ...]:
        """The population of each layer, where there are layers."""
        engine = self._engine
        return engine.scores if isinstance(engine, SpeciesEngine | PhotoEngine) else self._tree.scores

    @property
    def is_layered(self) -> bool:
        return isinstance(self._tree, Layered)

    @property
    def bounds(self) -> Rect | None:
        return (self._engine or self._tree).bounds

    def draw(self, view: Viewport) -> Bytes:
        return (self._engine or self._tree).draw(view)

    def snapshot(self) -> QuadTree:
        return self._engine.snapshot() if self._engine else self._tree


def _make(name: str, options: EngineOptions) -> Engine | AdaptiveEngine:
    if name in ("species", "picture"):
        return SpeciesEngine() if name == "species" else PhotoEngine()
    # Imported here so that nothing pays for Numba or SciPy until it steps.
    if name == "scipy":
        from lifelab.engines.binary.scipy_engine import ScipyEngine

        return ScipyEngine()
    from lifelab.engines.binary.adaptive import AdaptiveEngine
    from lifelab.engines.binary.hashlife import HashLifeEngine
    from lifelab.engines.binary.tiles import TilesEngine

    if name == "race":
        return AdaptiveEngine(options)
    return TilesEngine(options) if name == "tiles" else HashLifeEngine(options)
