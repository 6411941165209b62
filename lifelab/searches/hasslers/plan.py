"""A search for hasslers as shards: its stages in turn, each dealt into parts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lifelab.core import Pattern, Progress, counted
from lifelab.engines.kernels.catalysts.layout import HEIGHT, WIDTH
from lifelab.formats.writer import pattern_text
from lifelab.searches.answer import FOUND, NONE, UNKNOWN, Answer, out_of_time
from lifelab.searches.catalysts.options import RECOVERY_GENERATIONS, share_in_words
from lifelab.searches.catalysts.shapes import kinds_in_words
from lifelab.searches.catalysts.trials.searching import MAX_PARTS, Trials
from lifelab.searches.catalysts.trials.sharing import shared_setup
from lifelab.searches.hasslers.finds import HasslerFindings, NearMiss, Oscillator
from lifelab.searches.hasslers.knowing import standings_for
from lifelab.searches.hasslers.problem import HasslerProblem, HasslerSetup, Stage, stages_for
from lifelab.searches.hasslers.solutions import HasslerAnswer, HasslerSolution, NearMissSolution
from lifelab.searches.hasslers.symmetries import symmetry_in_words
from lifelab.searches.hasslers.work import HasslerShard, best_near_misses, search_shard
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for

MAX_OSCILLATORS = 1000
# Every pair is as much work as the usual sets of three or four.
_PARTS_FOR_EVERY_PAIR = 64
_LARGEST_SIZE_TRIED_IN_FULL = 2
# A pattern that is an oscillator this soon differs from it only by sparks. Any later, it has turned into another.
_SPARK_GENERATIONS = 4


class HasslerPlan(Plan[HasslerFindings, HasslerShard, HasslerFindings, Answer]):
    """Tries sets of up to `max_size` catalysts. The seconds are only for the answer's words.

    The last stages are lenient, and by far the longest. They are searched only for as long as the pattern has not been
    made into an oscillator.
    """

    def __init__(
        self, problem: HasslerProblem, max_size: int, seconds: float, kernels: Sequence[str], progress: Progress
    ) -> None:
        self._problem = problem
        self._max_size = max_size
        self._seconds = seconds
        self._progress = progress
        self._setup = shared_setup(HasslerSetup, problem)
        self._shards: list[HasslerShard] = []
        self._usual_shard_count = 0
        for stage in stages_for(max_size):
            parts = self._parts_of(stage)
            self._shards += [HasslerShard(stage, part, parts) for part in range(parts)]
            if not stage.pruning.is_lenient:
                self._usual_shard_count = len(self._shards)
        # Each solution is made once, so the window can tell that a row is still the same.
        self._solutions: list[HasslerSolution] = []
        self._near_misses: dict[NearMiss, NearMissSolution] = {}
        self.kernels = kernels
        self.work = partial(search_shard, problem)
        self.checkpoint = checkpoint_for(
            "hasslers",
            HasslerFindings,
            pattern_text(Pattern(problem.board.alive, problem.rule)),
            # The marks and the surroundings matter only through the cells that they bar.
            np.packbits(self._setup.barred).tobytes().hex(),
            [shape.cells for shape in problem.shapes],
            problem.symmetry,
            problem.first_contact,
            problem.last_contact,
            max_size,
        )

    def _parts_of(self, stage: Stage) -> int:
        is_every_pair = stage.set_size == _LARGEST_SIZE_TRIED_IN_FULL and not stage.pruning.share
        parts = _PARTS_FOR_EVERY_PAIR if is_every_pair else MAX_PARTS[stage.set_size]
        if parts == 1:
            return parts
        trials = Trials(self._setup.tables_for(stage, self._progress))
        return min(parts, trials.count_places(self._setup.start, stage.set_size, self._progress))

    def start(self) -> HasslerFindings:
        return HasslerFindings()

    def _shard_count(self, state: HasslerFindings) -> int:
        has_answer = any(each.generation <= _SPARK_GENERATIONS for each in state.oscillators)
        return self._usual_shard_count if has_answer else len(self._shards)

    def shards(self, state: HasslerFindings) -> list[HasslerShard]:
        return self._shards[state.shards :]

    def fold(self, state: HasslerFindings, shard: HasslerShard, part: HasslerFindings) -> HasslerFindings:
        known = {each.apgcode for each in state.oscillators} if part.oscillators else set()
        oscillators = state.oscillators + tuple(each for each in part.oscillators if each.apgcode not in known)
        near_misses = best_near_misses(state.near_misses + part.near_misses)
        return HasslerFindings(state.shards + part.shards, oscillators[:MAX_OSCILLATORS], near_misses)

    def is_finished(self, state: HasslerFindings) -> bool:
        return state.shards >= self._shard_count(state) or len(state.oscillators) >= MAX_OSCILLATORS

    def fraction(self, state: HasslerFindings) -> float:
        return min(state.shards / self._shard_count(state), 1.0)

    def outcome(self, state: HasslerFindings, status: RunStatus) -> HasslerAnswer:
        if state.oscillators and not self._solutions:
            # The window keeps to the row that it has chosen. With new rows for the near misses, it takes the first.
            self._near_misses.clear()
        for oscillator in state.oscillators[len(self._solutions) :]:
            self._progress.check()
            self._solutions.append(self._solution(oscillator))
        for near_miss in state.near_misses:
            if near_miss not in self._near_misses:
                self._near_misses[near_miss] = NearMissSolution.of_near_miss(near_miss)
        answer = self._found(state, status) if state.oscillators else self._nothing_found(state, status)
        summary = answer.summary
        if state.near_misses:
            summary += f"; {len(state.near_misses)} near {'miss' if len(state.near_misses) == 1 else 'misses'}"
        return replace(
            answer,
            summary=summary,
            near_misses=[self._near_misses[each] for each in state.near_misses],
            is_cut_short=status.is_out_of_time,
            warning=status.warning,
        )

    def _solution(self, oscillator: Oscillator) -> HasslerSolution:
        standing = standings_for([oscillator], self._problem.rule, asks_catalogue=True)[oscillator.apgcode]
        families = (each.family for each in self._solutions if oscillator.is_variant_of(each.oscillator))
        return HasslerSolution.of_oscillator(oscillator, standing, next(families, oscillator.apgcode))

    def _found(self, state: HasslerFindings, status: RunStatus) -> HasslerAnswer:
        words = f"{counted(len(state.oscillators), 'oscillator')} {self._symmetry_words}"
        if len(state.oscillators) >= MAX_OSCILLATORS:
            words += "; the search stopped at that limit"
        elif status.is_out_of_time:
            words += share_in_words(self.fraction(state))
        elif not self.is_finished(state):
            words += " so far"
        solutions = sorted(self._solutions, key=_rank)
        return HasslerAnswer(FOUND, words, solutions, standings={each: each.standing for each in solutions})

    def _nothing_found(self, state: HasslerFindings, status: RunStatus) -> HasslerAnswer:
        if status.is_out_of_time:
            return HasslerAnswer(UNKNOWN, out_of_time(self._seconds).summary + share_in_words(self.fraction(state)))
        if not self.is_finished(state):
            return HasslerAnswer(UNKNOWN, "No oscillator so far")
        return HasslerAnswer(NONE, self._none_words())

    @property
    def _symmetry_words(self) -> str:
        words = f"under the symmetry “{symmetry_in_words(self._problem.symmetry.moves)}”"
        return f"{words}, which copies the pattern" if self._setup.is_copied else words

    def _none_words(self) -> str:
        problem = self._problem
        phrases = [
            f"No set of up to {self._max_size} makes an oscillator {self._symmetry_words}",
            f"with {kinds_in_words(problem.shapes)}",
            f"the first touched by generation {min(problem.first_contact, problem.last_contact)}",
            f"all by {problem.last_contact}",
            f"each whole again within {RECOVERY_GENERATIONS}",
            f"in {WIDTH} × {HEIGHT} cells",
            *self._setup.conditions,
        ]
        if self._max_size > _LARGEST_SIZE_TRIED_IN_FULL:
            phrases.append(f"trying more than {_LARGEST_SIZE_TRIED_IN_FULL} only where each works in a usual way")
        return ", ".join(phrases)


def _rank(solution: HasslerSolution) -> tuple[bool, int, int, bool]:
    """Those that have the start itself as a phase come first; then the longest periods, and the fewest cells."""
    oscillator = solution.oscillator
    return oscillator.generation > 0, -oscillator.period, oscillator.cells, not solution.standing.known
