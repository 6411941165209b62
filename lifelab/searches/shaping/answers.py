"""Searching for catalysts with ever larger rotors, and putting what is found into words."""

import itertools
from collections.abc import Iterator

import numpy as np

from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.words.reactions import effect_of
from lifelab.core import Grid, QuadTree, counted
from lifelab.engines.kernels.shaping.layout import RIM
from lifelab.engines.stepping import AT_ONCE
from lifelab.searches.answer import FOUND, NONE, UNKNOWN, Answer, Solution
from lifelab.searches.catalysts.options import GLIDER, NOTHING
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.minimising import confirm
from lifelab.searches.shaping.checking import recovery_of
from lifelab.searches.shaping.completion import completion_of
from lifelab.searches.shaping.problem import ShapeProblem
from lifelab.searches.shaping.reactions import MAX_CHANGED_CELLS, Changes, ReactionSearch
from lifelab.searches.shaping.scene import ROOM_CELLS, ShapeScene
from lifelab.searches.solver.client import warm_up

# Each round allows so many more cells of rotor, and takes three to four times as long as the last.
_ROTOR_STEP_CELLS = 2
# A round is left once the search has this many catalysts, unless more are asked for.
_ENOUGH_CATALYSTS = 12
# The classifier's work for telling what one catalyst does.
_WORK_TO_DESCRIBE = 300_000


class ShapeSearch:
    def __init__(self, problem: ShapeProblem, deadline: Deadline) -> None:
        # The solver starts while the kernel works.
        warm_up()
        self._problem = problem
        self._scene = ShapeScene(problem, deadline)
        self._deadline = deadline
        self._seen: set[tuple[bytes, ...]] = set()
        self._solutions: dict[QuadTree, Solution] = {}
        self._are_proved = True

    def answers(self, count: int) -> Iterator[Answer]:
        """Until a round ends with at least `count` catalysts, or no larger rotor can give more."""
        for max_rotor_cells in itertools.count(_ROTOR_STEP_CELLS, _ROTOR_STEP_CELLS):
            if not self._solutions:
                yield Answer(UNKNOWN, f"Trying catalysts in which up to {max_rotor_cells:,} cells change")
            search = ReactionSearch(self._scene, max_rotor_cells)
            for changes in search.reactions(self._deadline):
                if self._add(changes):
                    yield self._found()
                    if len(self._solutions) >= max(count, _ENOUGH_CATALYSTS):
                        return
            if len(self._solutions) >= count or not search.is_limited:
                break
        if not self._solutions:
            yield Answer(NONE, f"No still life in the painted region {self._goal_words()}, {self._bounds_words()}")

    def _add(self, changes: Changes) -> bool:
        """Whether the reaction gives a new catalyst."""
        frames = [frame for stage in changes for frame in stage]
        key = tuple(frame.tobytes() for frame in frames)
        if key in self._seen:
            return False
        self._seen.add(key)
        completion = completion_of(changes, self._scene, self._deadline)
        if not completion or completion.cells in self._solutions:
            return False
        problem = self._problem
        lengths = [len(stage) - 1 for stage in changes]
        recovered = recovery_of(completion.cells, problem, lengths, self._deadline.progress)
        if recovered is None:
            # The kernel knows a glider only by its five cells, and nothing of what lies past the rim.
            has_met_rim = bool((self._scene.arrays.flags[np.concatenate(frames)] & RIM).any())
            confirm(problem.goal.want == GLIDER or has_met_rim, problem.board_with(completion.cells))
            return False
        self._solutions[completion.cells] = self._solution(completion.cells, recovered)
        self._are_proved &= completion.is_proved
        return True

    def _solution(self, catalyst: QuadTree, recovered: int) -> Solution:
        board = self._problem.board_with(catalyst)
        rule = board.rule.on(Grid())
        title = counted(catalyst.population, "cell")
        if name := name_of(apgcode_of(Cycle((catalyst.moved_to(0, 0).cells(),), (0, 0)), rule), rule):
            title = f"{name}, {title}"
        budget = Deadline(progress=self._deadline.progress).budget(_WORK_TO_DESCRIBE)
        reaction = classify(board, budget=budget, options=AT_ONCE).reaction
        effect = effect_of(reaction) if reaction else self._goal_words()
        subtitle = f"{effect} · whole from generation {recovered:,}"
        return Solution.of(board, title, "as a catalyst of any shape", subtitle)

    def _found(self) -> Answer:
        catalysts = sorted(self._solutions, key=lambda cells: cells.population)
        size = counted(catalysts[0].population, "cell")
        words = f"A catalyst of {size} {self._goal_words()}"
        words += "; no fewer carry out the same reaction" if self._are_proved else "; fewer may do"
        if len(catalysts) > 1:
            words += f". {counted(len(catalysts) - 1, 'other')} found"
        return Answer(FOUND, words, tuple(self._solutions[cells] for cells in catalysts))

    def _goal_words(self) -> str:
        goal = self._problem.goal
        if goal.output:
            return "gives the marked output"
        return {NOTHING: "leaves nothing", GLIDER: "leaves just a glider"}.get(goal.want, "changes the reaction")

    def _bounds_words(self) -> str:
        """All that a proof takes for granted."""
        goal = self._problem.goal
        phrases = (
            f"if it is met by generation {goal.last_contact:,}",
            f"makes a difference and is whole within {counted(goal.recovery, 'generation')}",
            f"the rest is over in {goal.settling:,} more",
            f"and the reaction keeps within {ROOM_CELLS} cells of the drawing and under {MAX_CHANGED_CELLS} cells",
        )
        return ", ".join((*self._problem.conditions, *phrases))
