"""The engine that the rest of LifeLab uses: it picks one from the registry, or holds to a pinned one."""

import time
from collections.abc import Iterator

from lifelab.core import LIFE, Board, Bytes, Cells, PatternError, Progress, QuadTree, Rect, Rule, Viewport, quoted
from lifelab.core.cells import marks
from lifelab.core.periods import RepeatDetector
from lifelab.engines import warmup
from lifelab.engines.protocol import Engine, EngineOptions, Stop, never
from lifelab.engines.registry import ENGINE_NAMES, EngineSpec, engines_for, require

# The least that a stand-in takes.
_STAND_IN_SECONDS_PER_GENERATION = 3e-5
# More generations than this are taken for this many, so that their time fits in a float.
_MAX_GENERATIONS_TIMED = 10**12
# The stand-in works for this long before it looks whether the kernels have come.
_STAND_IN_SLICE_SECONDS = 0.05
# Where nothing can stand in, the kernels are looked for this often.
_POLL_SECONDS = 0.01
# A finite board is compared with an earlier one this often, which is even, as B0 needs, and a multiple of many periods.
_LOOK_EVERY_GENERATIONS = 3840
# A shorter run is not worth the comparing.
_LONG_WAY_GENERATIONS = 20_000


def _is_ready(spec: EngineSpec) -> bool:
    return not spec.kernels or warmup.are_loaded(spec.kernels)


class AutoEngine:
    """Hands the board to an engine only when it is stepped, so loading and editing cost nothing."""

    def __init__(self, pinned: str = "auto", options: EngineOptions | None = None) -> None:
        if pinned not in ENGINE_NAMES:
            raise PatternError(f"unknown engine {quoted(pinned)}: choose from {', '.join(ENGINE_NAMES)}")
        self.pinned = pinned
        self._options = options or EngineOptions()
        self._engines: dict[str, Engine] = {}
        self.load(QuadTree(), LIFE, 0)

    def load(self, cells: Cells, rule: Rule, generation: int) -> None:
        board = rule.board_of(cells)
        narrowed = marks.narrowed(board)
        if narrowed is not board and self.pinned != "auto":
            # The engine for many states runs on more grids than the one of the same name for two.
            pinned_spec = engines_for(narrowed, rule, self.pinned)[0]
            if not pinned_spec.can_run(narrowed, rule):
                narrowed = board
        require(self.pinned, narrowed, rule)
        # The board as it was given, and as the engines take it.
        self._given, self._board = board, narrowed
        self._rule = rule
        self._generation = generation
        self._engine: Engine | None = None
        # The engine's last snapshot, and the same with what engines do not hold.
        self._complete: tuple[Board, Board] | None = None
        self._best: EngineSpec | None = None
        self._repeats = RepeatDetector[Board](lambda kept: lambda later: later == kept)

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            ahead = target - self.generation
            if not (spec := self._choose(ahead)):
                time.sleep(_POLL_SECONDS)
            elif ahead > _LONG_WAY_GENERATIONS and self._rule.grid.is_finite and not self._board.photo:
                self._run_or_skip_laps(spec, ahead, stop)
            else:
                self._run(spec, ahead, stop)
            if stop():
                return

    def _run_or_skip_laps(self, spec: EngineSpec, ahead: int, stop: Stop) -> None:
        """A finite board must come back to an earlier state, and from then on whole laps need no stepping."""
        repeats = self._repeats
        if repeats.lap and ahead >= repeats.lap:
            self.load(self.snapshot(), self._rule, self.generation + ahead - ahead % repeats.lap)
            self._repeats = repeats
            return
        self._run(spec, _LOOK_EVERY_GENERATIONS - self.generation % _LOOK_EVERY_GENERATIONS, stop)
        if self.generation % _LOOK_EVERY_GENERATIONS == 0:
            repeats.observe(self.snapshot(), self.generation)

    def _able(self, pinned: str = "auto") -> Iterator[EngineSpec]:
        return (spec for spec in engines_for(self._board, self._rule, pinned) if spec.can_run(self._board, self._rule))

    def _best_spec(self) -> EngineSpec:
        """The engine for this board once the kernels are there. If none can run it, the last one will say why."""
        if self._best is None:
            self._best = next(self._able(self.pinned), None) or engines_for(self._board, self._rule)[-1]
        return self._best

    def _stand_in(self) -> EngineSpec | None:
        return next(filter(_is_ready, self._able()), None)

    def _choose(self, generations: int) -> EngineSpec | None:
        """The engine to use now; None if that has to wait for the window to prepare the kernels."""
        best = self._best_spec()
        if _is_ready(best):
            return best
        stand_in = self._stand_in()
        is_coming = warmup.prepare_in_background(best.kernels)
        if stand_in and self._prefers_stand_in(generations, is_coming):
            return stand_in
        if is_coming:
            return None
        warmup.load(best.kernels, Progress())
        return best

    def _prefers_stand_in(self, generations: int, are_kernels_coming: bool) -> bool:
        if not self._options.waits_for_kernels and (are_kernels_coming or not warmup.are_loaded()):
            return True
        seconds = _STAND_IN_SECONDS_PER_GENERATION * min(generations, _MAX_GENERATIONS_TIMED)
        return self.pinned == "auto" and not warmup.is_worth_waiting_for(self._best_spec().kernels, seconds)

    def _loaded(self, spec: EngineSpec) -> Engine:
        if spec.path not in self._engines:
            self._engines[spec.path] = spec.make(self._options)
        engine = self._engines[spec.path]
        if engine is not self._engine:
            board = self._engine.snapshot() if self._engine else self._board.with_notes(())
            engine.load(board, self._rule, self.generation)
            self._engine = engine
        return engine

    def step_counting_births(self) -> int:
        """Step one generation, and give the number of cells born."""
        warmup.load(self._best_spec().kernels, Progress())
        return self._loaded(self._best_spec()).step_counting_births()

    def _run(self, spec: EngineSpec, generations: int, stop: Stop) -> None:
        engine = self._loaded(spec)
        if spec is not self._best_spec():
            began = time.perf_counter()
            engine.advance(generations, lambda: stop() or time.perf_counter() - began > _STAND_IN_SLICE_SECONDS)
            warmup.note_stand_in(time.perf_counter() - began)
        else:
            engine.advance(generations, stop)

    @property
    def name(self) -> str:
        """The engine at work, or the one that a step would start with."""
        if self._engine:
            return self._engine.name
        return next((spec for spec in self._able(self.pinned) if spec.can_be_pinned), self._best_spec()).name

    @property
    def is_plain(self) -> bool:
        return self._board.is_plain

    @property
    def generation(self) -> int:
        return self._engine.generation if self._engine else self._generation

    @property
    def population(self) -> int:
        return (self._engine or self._board.alive).population

    @property
    def scores(self) -> tuple[int, ...]:
        return (self._engine or self._board).scores if self._board.states.has_scores else ()

    @property
    def bounds(self) -> Rect | None:
        """The box of the live cells."""
        return (self._engine or self._board.alive).bounds

    def draw(self, view: Viewport) -> Bytes:
        return (self._engine or self._board.alive).draw(view)

    def snapshot(self) -> Board:
        if not self._engine:
            return self._given
        stepped, given = self._engine.snapshot(), self._given
        if not self._complete or self._complete[0] is not stepped:
            board = stepped if given is self._board else stepped.in_states(given.states)
            self._complete = stepped, board.with_notes(given.notes)
        return self._complete[1]
