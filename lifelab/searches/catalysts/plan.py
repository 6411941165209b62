"""A search for catalysts as shards: its stages in turn, each dealt into parts."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lifelab.analysis.words.names import in_sentence
from lifelab.core import Progress, counted
from lifelab.formats.writer import pattern_text
from lifelab.searches.answer import FOUND, NONE, UNKNOWN, Answer, out_of_time
from lifelab.searches.catalysts.finds import Findings
from lifelab.searches.catalysts.options import (
    COMES_BACK,
    GLIDER,
    MAX_RESULTS,
    NOTHING,
    RECOVERY_GENERATIONS,
    SIGNAL,
    share_in_words,
)
from lifelab.searches.catalysts.problem import CatalystProblem, CatalystSetup
from lifelab.searches.catalysts.shapes import kinds_in_words
from lifelab.searches.catalysts.solutions import CatalystAnswer, SolutionList
from lifelab.searches.catalysts.stages import Method, Stage, stages_for
from lifelab.searches.catalysts.trials.searching import MAX_PARTS, Trials
from lifelab.searches.catalysts.trials.sharing import shared_setup
from lifelab.searches.catalysts.work import CatalystShard, search_shard
from lifelab.searches.constraints.drawing import TRAIL_IGNORED
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for

# Where every set is tried: how many first places make one shard, by the size of the sets, and for any larger size.
# Off the open plane, checks take much longer.
_PLACES_PER_SHARD_ON_THE_PLANE = {1: 4096, 2: 128, 3: 8}
_PLACES_PER_SHARD_ELSEWHERE = {1: 64, 2: 4}
_PLACES_PER_DEEP_SHARD = 1
# The finds of a checkpoint become solutions this many at a time, with a look at Cancel in between.
_FINDS_PER_CHECK = 256
_WANTED_WORDS = {
    SIGNAL: " and gives a signal",
    GLIDER: " and gives a glider",
    NOTHING: " and leaves nothing",
    COMES_BACK: " and brings it back",
}
_LIMIT_WORDS = f"the search stopped at its limit of {MAX_RESULTS:,} sets"


class CatalystPlan(Plan[Findings, CatalystShard, Findings, Answer]):
    """Tries sets of up to `max_size` catalysts. The name and the seconds are only for the answer's words."""

    def __init__(
        self,
        problem: CatalystProblem,
        max_size: int,
        name: str,
        seconds: float,
        kernels: Sequence[str],
        progress: Progress,
    ) -> None:
        self._problem = problem
        self._max_size = max_size
        self._seconds = seconds
        self._progress = progress
        self._setup = shared_setup(CatalystSetup, problem, progress)
        self._window = self._setup.window
        self._solutions = SolutionList(self._setup, name)
        self._place_count = self._count_places(Stage(1, Method.EVERY_SET))
        self._stages = stages_for(max_size, self._place_count, self._setup.least_welded_size)
        self._shards: list[CatalystShard] = []
        for stage in self._stages:
            parts = self._parts_of(stage)
            self._shards += [CatalystShard(stage, part, parts) for part in range(parts)]
        self.kernels = kernels
        self.work = partial(search_shard, problem)
        self.checkpoint = checkpoint_for(
            "catalysts",
            Findings,
            pattern_text(problem.pattern),
            # The surroundings matter only through the cells that they bar.
            np.packbits(self._window.barred).tobytes().hex(),
            [shape.cells for shape in problem.shapes],
            problem.last_contact,
            problem.want,
            max_size,
            version=2,
        )

    def _count_places(self, stage: Stage) -> int:
        trials = Trials(self._setup.tables_for(stage, self._progress))
        return trials.count_places(self._setup.start, stage.set_size, self._progress)

    def _parts_of(self, stage: Stage) -> int:
        if stage.method is Method.EVERY_SET:
            is_open_plane = self._window.terrain.is_open_plane
            per_shard = _PLACES_PER_SHARD_ON_THE_PLANE if is_open_plane else _PLACES_PER_SHARD_ELSEWHERE
            return math.ceil(self._place_count / per_shard.get(stage.set_size, _PLACES_PER_DEEP_SHARD))
        # To count the places would keep all workers waiting while the catalysts' habits are learned.
        if MAX_PARTS[stage.set_size] == 1:
            return 1
        return min(MAX_PARTS[stage.set_size], self._count_places(stage))

    def start(self) -> Findings:
        return Findings()

    def resume(self) -> Findings:
        state = super().resume()
        for first in range(len(self._solutions), len(state.finds), _FINDS_PER_CHECK):
            self._progress.check()
            self._solutions.extend(state.finds[first : first + _FINDS_PER_CHECK])
        return state

    def shards(self, state: Findings) -> list[CatalystShard]:
        return self._shards[state.shards :]

    def fold(self, state: Findings, shard: CatalystShard, part: Findings) -> Findings:
        finds = state.finds + part.finds
        return Findings(
            shards=state.shards + part.shards,
            finds=finds[:MAX_RESULTS],
            undecided=state.undecided + part.undecided,
            is_at_limit=part.is_at_limit or len(finds) >= MAX_RESULTS,
        )

    def is_finished(self, state: Findings) -> bool:
        return state.is_at_limit or state.shards >= len(self._shards)

    def fraction(self, state: Findings) -> float:
        return state.shards / len(self._shards) if self._shards else 1.0

    def outcome(self, state: Findings, status: RunStatus) -> Answer:
        self._solutions.extend(state.finds[len(self._solutions) :])
        answer = self._found(state, status) if state.finds else self._nothing_found(state, status)
        return replace(answer, is_cut_short=status.is_out_of_time, warning=status.warning)

    def _found(self, state: Findings, status: RunStatus) -> Answer:
        words = f"{counted(len(state.finds), 'placement')} with {counted(len(self._solutions.titles), 'outcome')}"
        if state.is_at_limit:
            words += f"; {_LIMIT_WORDS}"
        elif status.is_out_of_time:
            words += share_in_words(self.fraction(state))
        elif not self.is_finished(state):
            words += " so far"
        if self._window.goal:
            words += f"; each {self._goal_words}"
        if self._window.has_output_out_of_reach:
            words += "; the marked output lies outside the search's window, and is no goal"
        words += "".join(f"; {phrase}" for phrase in self._pruning_phrases)
        if self._window.seam_remark:
            words += f", {self._window.seam_remark}"
        if self._window.outgrown_at:
            words += f"; the reaction outgrows the search's window at generation {self._window.outgrown_at}"
        if self._window.has_trail:
            words += TRAIL_IGNORED
        return CatalystAnswer(FOUND, words, self._solutions.ranked())

    def _nothing_found(self, state: Findings, status: RunStatus) -> Answer:
        if state.is_at_limit:
            return Answer(UNKNOWN, f"Nothing found before {_LIMIT_WORDS}")
        if status.is_out_of_time:
            return Answer(UNKNOWN, out_of_time(self._seconds).summary + share_in_words(self.fraction(state)))
        if not self.is_finished(state):
            return Answer(UNKNOWN, "Nothing found so far")
        if state.undecided:
            placements = counted(state.undecided, "placement")
            return Answer(UNKNOWN, f"Nothing found, but the end of {placements} is not known")
        return Answer(NONE, self._none_words())

    @property
    def _goal_words(self) -> str:
        return f"gives the marked {in_sentence(self._window.goal.kind.name)}" if self._window.goal else ""

    @property
    def _pruning_phrases(self) -> list[str]:
        """One phrase if any stage is pruned."""
        sizes = [stage.set_size for stage in self._stages if stage.method is Method.PRUNED]
        return [f"trying {size} or more only where each works in a usual way and lasts" for size in sizes[:1]]

    def _none_words(self) -> str:
        problem = self._problem
        wanted = _WANTED_WORDS.get(problem.want, "")
        if self._window.goal:
            wanted += f" and {self._goal_words}"
        phrases = [
            f"No set of up to {self._max_size} works{wanted}",
            f"with {kinds_in_words(problem.shapes)}",
            f"first touched by generation {problem.last_contact} and whole again within {RECOVERY_GENERATIONS}",
            *self._pruning_phrases,
            *self._window.conditions,
        ]
        return ", ".join(phrases)
