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

# In a trial, HashLife may fall behind by this share of the time that tiles has taken so far.
_TRIAL_SHARE = 0.04
# The next trial comes when tiles' time has grown by this factor.
_BETWEEN_TRIALS = 1.5
# After a costly trial, tiles runs until the loss is only this share of its time since.
_LOSS_SHARE = 0.12
# With a long way to go, a trial may take several times as long as tiles has; but only this share of what lies ahead,
# since a soup calms down and will cost far less than its present pace suggests.
_SHARE_OF_FUTURE = 0.002
# A small board often suits HashLife from the start. So the first trial may take this share of what lies ahead,
_FIRST_TRIAL_SHARE = 0.25
# up to this long.
_FIRST_TRIAL_SECONDS = 0.004
# A trial is promising if a jump's time for each generation is below this share of the best so far.
_PROMISING_PACE = 0.75
# A promising trial may lose this share of what lies ahead.
_PROMISING_SHARE = 0.15
# Tiles is timed in slices: long enough to measure, and short enough to notice a change.
_SHORTEST_SLICE_SECONDS = 0.001
_LONGEST_SLICE_SECONDS = 0.02
# Rough costs, used only to judge when a change of engine is affordable.
_SWITCH_SECONDS = 0.001
_SWITCH_SECONDS_PER_BLOCK = 1e-7
# While HashLife leads, timing tiles again may take this share of its time.
_PROBE_SHARE = 0.03
# HashLife's first jump, in generations. A shorter one shows nothing.
_SHORTEST_JUMP = 8
# A jump is doubled if it took less than this, or this share of HashLife's time so far, or this share of tiles' for it.
_QUICK_JUMP_SECONDS = 0.02
_QUICK_JUMP_SHARE = 0.15
_FAR_AHEAD_SHARE = 0.25
# A jump is given up for shorter ones when it has taken this many times as long as the last, and at least this long.
_SURPRISE_FACTOR = 16
_SURPRISE_SECONDS = 0.2
# HashLife opens with the whole way on a board of so few blocks, if the way is so many generations.
_FEW_BLOCKS = 64
_LONG_WAY_GENERATIONS = 1 << 14
# HashLife leads from the start on a board of so many blocks, if it has this many for each distinct node.
_MANY_BLOCKS = 20_000
_REGULAR_BLOCKS_PER_NODE = 4
# Larger counts are taken for this one, so that they fit in a float.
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
        # In seconds: tiles' time so far, its time when the next trial is due, and what HashLife may lose in a trial.
        self._tiles_time = self._next_trial = self._allowance = 0.0
        # Tiles' seconds per generation.
        self._pace = float("inf")
        self._slice_time, self._slice_generations = 0.0, 0
        self._blocks = board.occupied.block_count
        self._opening_left = self._opening_seconds if self._blocks <= _FEW_BLOCKS else 0.0
        if self._looks_regular(board) or not self._start_tiles(board, generation):
            self._start_hashlife(board, generation)

    def _looks_regular(self, board: Board) -> bool:
        """Whether HashLife should lead from the start."""
        return self._blocks > max(_REGULAR_BLOCKS_PER_NODE * board.occupied.nodes.size, _MANY_BLOCKS)

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        if self._opening_left > 0 and not self._try_whole_way(generations, stop):
            return
        while (remaining := target - self.generation) > 0:
            try:
                if self._leader is self._tiles:
                    self._run_tiles(remaining, stop)
                else:
                    self._run_hashlife(remaining, stop)
            except OutOfRoom:
                self._pace = float("inf")
                self._start_hashlife(self._leader.snapshot(), self._leader.generation)
            self._follow(self._leader)
            if stop():
                return

    def _try_whole_way(self, generations: int, stop: Stop) -> bool:
        """Let HashLife spend the opening on one jump. False if it has been stopped."""
        if self._leader is self._tiles:
            if generations < _LONG_WAY_GENERATIONS:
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
        self._leader = leader
        self.name = leader.name
        self.generation = leader.generation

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

    def _start_hashlife(self, board: Board, generation: int, jump: int = _SHORTEST_JUMP) -> None:
        self._hashlife.load(board, self._rule, generation)
        self._follow(self._hashlife)
        self._jump = jump
        self._best_pace = float("inf")
        # In seconds: HashLife's time so far, how far it is behind tiles, and its time when tiles was last timed.
        self._hashlife_time = self._deficit = self._probed_at = 0.0
        # The seconds spent on the present jump, and on the last.
        self._jump_time = self._last_jump_time = 0.0

    def _switch_cost(self, blocks: int) -> float:
        return _SWITCH_SECONDS + _SWITCH_SECONDS_PER_BLOCK * min(blocks, _LONGEST_COUNTED)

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
        length = min(max(self._tiles_time / 2, _SHORTEST_SLICE_SECONDS), _LONGEST_SLICE_SECONDS)

        def follow_and_stop() -> bool:
            # Whoever decides to stop may go by the generation reached.
            self._follow(self._tiles)
            return stop()

        seconds, done = _timed(self._tiles, remaining, follow_and_stop, length)
        self._tiles_time += seconds
        self._slice_time += seconds
        self._slice_generations += done
        if self._slice_generations and self._slice_time >= _SHORTEST_SLICE_SECONDS:
            self._pace = self._slice_time / min(self._slice_generations, _LONGEST_COUNTED)
            self._slice_time, self._slice_generations = 0.0, 0

    def _is_trial_due(self, remaining: int) -> bool:
        if self._pace == float("inf") or self._tiles_time < self._next_trial:
            return False
        ahead = self._pace * min(remaining, _LONGEST_COUNTED)
        from_past = _TRIAL_SHARE * min(self._tiles_time, 3 * ahead)
        from_future = min(_SHARE_OF_FUTURE * ahead, 4 * self._tiles_time)
        self._allowance = from_past + from_future
        if not self._next_trial:
            self._allowance = max(self._allowance, min(_FIRST_TRIAL_SHARE * ahead, _FIRST_TRIAL_SECONDS))
        return self._allowance >= 2 * self._switch_cost(self._tiles.size_in_blocks)

    def _run_hashlife(self, remaining: int, stop: Stop) -> None:
        jump = min(self._jump, remaining & -remaining)
        tiles_would_take = self._pace * min(jump, _LONGEST_COUNTED)
        until_lost = tiles_would_take + self._allowance - self._deficit
        time_limit = until_lost
        if jump > _SHORTEST_JUMP:
            until_surprise = max(_SURPRISE_FACTOR * self._last_jump_time, _SURPRISE_SECONDS, self._hashlife_time)
            time_limit = min(until_lost, until_surprise)
        seconds, done = _timed(self._hashlife, jump, stop, time_limit - self._jump_time)
        self._hashlife_time += seconds
        self._jump_time += seconds
        if not done and self._jump_time < time_limit:
            return
        spent = self._jump_time
        self._jump_time = 0.0
        self._deficit = max(0.0, self._deficit + spent - (tiles_would_take if done else 0.0))
        if done:
            self._learn_from_jump(jump, spent, remaining)
        elif spent < until_lost:
            # Something has changed within this jump. Shorter ones will reach it and be timed there.
            self._jump = max(_SHORTEST_JUMP, jump // 8)
            self._last_jump_time = spent
            self._deficit = max(0.0, self._deficit - spent)
        if self._deficit > self._allowance:
            self._end_trial()
        elif done:
            self._probe_tiles(remaining, stop)

    def _learn_from_jump(self, jump: int, seconds: float, remaining: int) -> None:
        """After a whole jump: give a promising trial more time, and double a jump that was quick."""
        self._last_jump_time = seconds
        pace = seconds / min(jump, _LONGEST_COUNTED)
        if self._best_pace < float("inf") and pace < _PROMISING_PACE * self._best_pace:
            most = _PROMISING_SHARE * self._pace * min(remaining, _LONGEST_COUNTED)
            self._allowance = max(self._allowance, min(self._deficit + 8 * seconds, most))
        self._best_pace = min(self._best_pace, pace)
        tiles_would_take = self._pace * min(jump, _LONGEST_COUNTED)
        quick = max(_QUICK_JUMP_SECONDS, _QUICK_JUMP_SHARE * self._hashlife_time, _FAR_AHEAD_SHARE * tiles_would_take)
        if jump == self._jump and (seconds < quick or self._deficit > 0):
            self._jump *= 2

    def _end_trial(self) -> None:
        board = self._hashlife.snapshot()
        if not self._start_tiles(board, self._hashlife.generation):
            self._pace = float("inf")
            self._deficit = 0.0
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
        seconds, done = _timed(self._tiles, min(remaining + 3, 2**30) // 4 * 4, stop, _SHORTEST_SLICE_SECONDS)
        if done:
            self._pace = seconds / done


def _timed(engine: Engine, generations: int, stop: Stop, limit: float) -> tuple[float, int]:
    """Advance for about `limit` seconds at most; gives the seconds taken and the generations done."""
    began = perf_counter()
    first = engine.generation
    engine.advance(generations, lambda: stop() or perf_counter() - began > limit)
    return perf_counter() - began, engine.generation - first
