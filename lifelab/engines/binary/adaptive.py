"""The choice between tiles and HashLife, made by timing them on the board at hand.

Tiles is steady, so its pace is known after a moment. HashLife starts slowly and then either pulls far
ahead or never does. So tiles leads, and each time its total has grown by half HashLife gets a trial, in
which it may fall behind by a small share of that total. A trial goes on for as long as longer jumps keep
getting cheaper per generation. While HashLife keeps up it stays, and tiles is timed again now and then,
in case the board has changed its character.

A few cells with a long way to go mostly end as ash and gliders, which HashLife does best in one jump. So for those it
has the first moments to try the whole way.
"""

from contextlib import suppress
from time import perf_counter

from lifelab.core import Board, Bytes, Rule, Viewport
from lifelab.engines.binary.hashlife import HashLifeEngine
from lifelab.engines.protocol import Engine, EngineOptions, OutOfRoom, Stop, never
from lifelab.engines.registry import TILES

_TRIAL_SHARE = 0.04
_BETWEEN_TRIALS = 1.5
# After a costly trial, tiles runs until the loss is only this share of its time since.
_LOSS_SHARE = 0.12
# With a long way to go, trials may take up to as long as tiles has; but only this share of what lies ahead,
# since a soup calms down and will cost far less than its present pace suggests.
_SHARE_OF_FUTURE = 0.002
# A small board often suits HashLife from the start, so the first trial need not wait if the way is long.
_FIRST_TRIAL_SHARE, _FIRST_TRIAL_SECONDS = 0.25, 0.004
# A promising trial may lose this share of what lies ahead.
_PROMISING_SHARE = 0.15
_SHORTEST_SLICE, _LONGEST_SLICE = 0.001, 0.02
# Rough costs in seconds, used only to judge when a change of engine is affordable.
_SWITCH_COST, _SWITCH_COST_PER_BLOCK = 0.001, 1e-7
_PROBE_SHARE = 0.03
_QUICK_JUMP = 0.02
_SURPRISE = 16
_FAR_AHEAD = 4
_FEW_BLOCKS, _LONG_WAY = 64, 1 << 14
_LONGEST_COUNTED = 2**200


class AdaptiveEngine(Engine):
    """Steps a board on the unbounded plane with whichever engine is ahead."""

    _tiles_spec = TILES
    _hashlife_class = HashLifeEngine
    _opening_seconds = 0.08

    def __init__(self, options: EngineOptions) -> None:
        self._tiles, self._hashlife = self._tiles_spec.make(options), self._hashlife_class(options)
        self._leader: Engine = self._tiles

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        self._rule = rule
        self._tiles_time = self._next_trial = self._allowance = 0.0
        # Tiles' seconds per generation.
        self._pace = float("inf")
        self._slice_time, self._slice_generations = 0.0, 0
        self._blocks = board.occupied.block_count
        self._opening_left = self._opening_seconds * (self._blocks <= _FEW_BLOCKS)
        if self._looks_regular(board) or not self._start_tiles(board, generation):
            self._start_hashlife(board, generation)

    def _looks_regular(self, board: Board) -> bool:
        """Whether HashLife should lead from the start."""
        return self._blocks > max(4 * board.occupied.nodes.size, 20_000)

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        if self._opening_left > 0 and not self._try_whole_way(generations, stop):
            return
        while (remaining := target - self.generation) > 0:
            try:
                (self._run_tiles if self._leader is self._tiles else self._run_hashlife)(remaining, stop)
            except OutOfRoom:
                self._pace = float("inf")
                self._start_hashlife(self._leader.snapshot(), self._leader.generation)
            self._follow(self._leader)
            if stop():
                return

    def _try_whole_way(self, generations: int, stop: Stop) -> bool:
        """False if it has been stopped."""
        if self._leader is self._tiles:
            if generations < _LONG_WAY:
                self._opening_left = 0.0
                return True
            self._start_hashlife(self._tiles.snapshot(), self._tiles.generation)
        seconds, done = _timed(self._hashlife, generations, stop, self._opening_left)
        self._opening_left = 0.0 if done == generations else self._opening_left - seconds
        self._follow(self._hashlife)
        if done < generations and self._opening_left <= 0:
            self._start_tiles(self._hashlife.snapshot(), self._hashlife.generation)
        return self._opening_left <= 0

    def _follow(self, leader: Engine) -> None:
        self._leader, self.name, self.generation = leader, leader.name, leader.generation

    def step_counting_births(self) -> int:
        born = self._leader.step_counting_births()
        self._follow(self._leader)
        return born

    def snapshot(self) -> Board:
        return self._leader.snapshot()

    @property
    def population(self) -> int:
        return self._leader.population

    def draw(self, view: Viewport) -> Bytes:
        return self._leader.draw(view)

    @property
    def scores(self) -> tuple[int, ...]:
        return self._leader.scores

    def _load_tiles(self, board: Board, generation: int) -> bool:
        """Whether tiles can hold the board."""
        with suppress(OutOfRoom):
            if self._tiles_spec.can_run(board, self._rule):
                self._tiles.load(board, self._rule, generation)
                return True
        return False

    def _start_tiles(self, board: Board, generation: int) -> bool:
        if is_loaded := self._load_tiles(board, generation):
            self._follow(self._tiles)
        return is_loaded

    def _start_hashlife(self, board: Board, generation: int, jump: int = 8) -> None:
        self._hashlife.load(board, self._rule, generation)
        self._follow(self._hashlife)
        self._jump = jump
        self._best_pace = float("inf")
        self._hashlife_time = self._deficit = self._probed_at = self._jump_time = self._last_jump_time = 0.0

    def _switch_cost(self, blocks: int) -> float:
        return _SWITCH_COST + _SWITCH_COST_PER_BLOCK * min(blocks, _LONGEST_COUNTED)

    def _run_tiles(self, remaining: int, stop: Stop) -> None:
        if self._is_trial_due(remaining):
            # Very short jumps would use up the trial and show nothing, so tiles does the odd generations.
            jump = 1 << max(3, int(min(self._allowance / self._pace, remaining) // 32).bit_length() - 1)
            if remaining % jump == 0 or remaining < jump:
                began = perf_counter()
                self._start_hashlife(self._tiles.snapshot(), self._tiles.generation, jump)
                self._deficit = perf_counter() - began
                return
            remaining %= jump
        length = min(max(self._tiles_time / 2, _SHORTEST_SLICE), _LONGEST_SLICE)

        def follow_and_stop() -> bool:
            # Whoever decides to stop may go by the generation reached.
            self._follow(self._tiles)
            return stop()

        seconds, done = _timed(self._tiles, remaining, follow_and_stop, length)
        self._tiles_time += seconds
        self._slice_time += seconds
        self._slice_generations += done
        if self._slice_generations and self._slice_time >= _SHORTEST_SLICE:
            self._pace = self._slice_time / min(self._slice_generations, _LONGEST_COUNTED)
            self._slice_time, self._slice_generations = 0.0, 0

    def _is_trial_due(self, remaining: int) -> bool:
        if self._pace == float("inf") or self._tiles_time < self._next_trial:
            return False
        ahead = self._pace * min(remaining, _LONGEST_COUNTED)
        self._allowance = _TRIAL_SHARE * min(self._tiles_time, 3 * ahead) + min(
            _SHARE_OF_FUTURE * ahead, 4 * self._tiles_time
        )
        if not self._next_trial:
            self._allowance = max(self._allowance, min(_FIRST_TRIAL_SHARE * ahead, _FIRST_TRIAL_SECONDS))
        return self._allowance >= 2 * self._switch_cost(self._tiles.size_in_blocks)

    def _run_hashlife(self, remaining: int, stop: Stop) -> None:
        jump = min(self._jump, remaining & -remaining)
        tiles_would_take = self._pace * min(jump, _LONGEST_COUNTED)
        until_lost = tiles_would_take + self._allowance - self._deficit
        until_surprise = max(_SURPRISE * self._last_jump_time, 0.2, self._hashlife_time) if jump > 8 else until_lost
        seconds, done = _timed(self._hashlife, jump, stop, min(until_lost, until_surprise) - self._jump_time)
        self._hashlife_time += seconds
        self._jump_time += seconds
        if not done and self._jump_time < min(until_lost, until_surprise):
            return
        spent, self._jump_time = self._jump_time, 0.0
        self._deficit = max(0.0, self._deficit + spent - (tiles_would_take if done else 0.0))
        if done:
            self._last_jump_time = spent
            if self._best_pace < float("inf") and spent / min(jump, _LONGEST_COUNTED) < 0.75 * self._best_pace:
                most = _PROMISING_SHARE * self._pace * min(remaining, _LONGEST_COUNTED)
                self._allowance = max(self._allowance, min(self._deficit + 8 * spent, most))
            self._best_pace = min(self._best_pace, spent / min(jump, _LONGEST_COUNTED))
            is_worth_doubling = spent < max(_QUICK_JUMP, 0.15 * self._hashlife_time, tiles_would_take / _FAR_AHEAD)
            if jump == self._jump and (is_worth_doubling or self._deficit > 0):
                self._jump *= 2
        elif spent < until_lost:
            # Something has changed within this jump. Shorter ones will reach it and be timed there.
            self._jump, self._last_jump_time = max(8, jump // 8), spent
            self._deficit = max(0.0, self._deficit - spent)
        if self._deficit > self._allowance:
            self._end_trial()
        elif done:
            self._probe_tiles(remaining, stop)

    def _end_trial(self) -> None:
        board = self._hashlife.snapshot()
        if not self._start_tiles(board, self._hashlife.generation):
            self._pace, self._deficit = float("inf"), 0.0
            return
        self._next_trial = max(_BETWEEN_TRIALS * self._tiles_time, self._tiles_time + self._deficit / _LOSS_SHARE)

    def _probe_tiles(self, remaining: int, stop: Stop) -> None:
        """Time tiles on a copy of the board, when that is cheap beside what HashLife has taken."""
        affordable = _PROBE_SHARE * (self._hashlife_time - self._probed_at)
        if affordable < self._switch_cost(self._blocks):
            return
        board = self._hashlife.snapshot()
        self._blocks = board.occupied.block_count
        if affordable < self._switch_cost(self._blocks) or not self._load_tiles(board, 0):
            return
        self._probed_at = self._hashlife_time
        self._allowance = max(self._allowance, _TRIAL_SHARE * self._hashlife_time)
        # The first rounds visit every tile, awake or not.
        self._tiles.advance(8, stop)
        seconds, done = _timed(self._tiles, min(remaining + 3, 2**30) // 4 * 4, stop, _SHORTEST_SLICE)
        if done:
            self._pace = seconds / done


def _timed(engine: Engine, generations: int, stop: Stop, limit: float) -> tuple[float, int]:
    """Advance for about `limit` seconds at most; gives the seconds taken and the generations done."""
    began, first = perf_counter(), engine.generation
    engine.advance(generations, lambda: stop() or perf_counter() - began > limit)
    return perf_counter() - began, engine.generation - first
