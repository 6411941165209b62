"""The Python half of `shaping_kernels`: the reactions that some still life in the region may take part in."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lifelab.core import Ints
from lifelab.engines.kernels import shaping_kernels as kernels
from lifelab.engines.kernels.shaping import layout
from lifelab.engines.kernels.shaping.layout import NEIGHBOURHOODS, NONE, WORDS_PER_SET
from lifelab.searches.deadline import Deadline
from lifelab.searches.shaping.scene import ShapeScene

# A reaction that has more cells than this at once is given up.
MAX_CHANGED_CELLS = 300
# The kernel is back within about a fiftieth of a second.
_STEPS_PER_CALL = 50_000
# Most probes that fail do so within this many dead ends, and to allow more costs more than it saves.
_PROBE_DEAD_ENDS = 1
# After so many dead ends in completing a still life, the SAT solver is the quicker.
_LAST_PROBE_DEAD_ENDS = 50_000

# For each stage and each of its generations, the scene's cells that differ from the still board.
Changes = list[list[Ints]]


class ReactionSearch:
    """Searches for the reactions in which at most `max_rotor_cells` on and beside the new still life ever change."""

    def __init__(self, scene: ShapeScene, max_rotor_cells: int) -> None:
        self._scene = scene.arrays
        goal = scene.problem.goal
        self._limits = layout.Limits(
            max_rotor_cells=max_rotor_cells,
            recovery=goal.recovery,
            settling=goal.settling,
            max_changed_cells=MAX_CHANGED_CELLS,
            calm=goal.duration,
            population=NONE if goal.population is None else goal.population,
            output_size=goal.output.population,
            output_generation=NONE if goal.generation is None else goal.generation,
            probe_dead_ends=_PROBE_DEAD_ENDS,
            last_probe_dead_ends=_LAST_PROBE_DEAD_ENDS,
        )
        self._stacks = _stacks_for(scene)

    @property
    def is_limited(self) -> bool:
        """Whether a larger rotor might allow more."""
        return bool(self._stacks.status.is_limited)

    def reactions(self, deadline: Deadline) -> Iterator[Changes]:
        """One reaction may come several times."""
        while True:
            deadline.check()
            status = kernels.search(self._scene, self._stacks, self._limits, _STEPS_PER_CALL)
            if status == kernels.EXHAUSTED:
                return
            if status == kernels.SOLVED:
                yield self._changes()

    def _changes(self) -> Changes:
        stacks = self._stacks
        frame_count = stacks.cursor.frame + 1
        bounds = [*stacks.frame_starts[:frame_count].tolist(), stacks.cursor.changed_count]
        frames = [np.sort(stacks.changed[first:end]).astype(np.int64) for first, end in pairwise(bounds)]
        return [frames[first:end] for first, end in pairwise([*stacks.stage_starts.tolist(), frame_count])]


def _stacks_for(scene: ShapeScene) -> layout.Stacks:
    """Each has room for the worst case. Memory that is never touched costs nothing."""
    arrays = scene.arrays
    cell_count = arrays.cell_count
    frame_count = len(arrays.undisturbed)
    # A domain loses at least one member each time that it shrinks.
    max_shrinkings = arrays.open_count * NEIGHBOURHOODS
    values = np.where(scene.is_free, layout.UNKNOWN, scene.is_fixture)
    return layout.Stacks(
        cursor=layout.Cursor(stage=NONE, frame=NONE),
        status=layout.Status(probe_start=NONE),
        choices=np.zeros(max_shrinkings + 1, layout.Cursor),
        values=values.astype(np.uint8),
        live_bits=arrays.given.copy(),
        unknown_bits=scene.neighbourhoods_in(scene.is_free),
        domains=scene.domains.copy(),
        trail=np.zeros(max_shrinkings, np.int32),
        old_domains=np.zeros(max_shrinkings * WORDS_PER_SET, np.int64),
        assigned=np.zeros(cell_count, np.int32),
        # The last frame may be too large, and one entry is written past its end.
        changed=np.zeros(frame_count * MAX_CHANGED_CELLS + cell_count + 1, np.int32),
        frame_starts=np.zeros(frame_count, np.int32),
        stage_starts=np.zeros(arrays.stage_count, np.int32),
        checksums=np.zeros(frame_count, np.int64),
        pending=np.zeros(frame_count * arrays.open_count, np.int32),
        pending_changes=np.zeros(frame_count * arrays.open_count, np.int32),
        rotor=np.zeros(arrays.stage_count * cell_count, np.int32),
        rotor_places=np.zeros(arrays.stage_count * cell_count, np.int32),
        neighbours=np.zeros(cell_count + 1, np.int32),
        changes=np.zeros(cell_count, np.int32),
    )
