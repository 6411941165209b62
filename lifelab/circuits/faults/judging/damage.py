"""Finding the first lasting damage of a run, to the generation.

There are four kinds, of which the first that applies is given:

1. An object or a glider is one cell out of shape from the start, and never comes right.
2. A catalyst is at work at the start, and falls apart. Since it is never seen whole, this counts only if the board also
   has damage of a later kind.
3. An object that was whole is lost.
4. Debris is left lying about.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.signals import GLIDER
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.faults.board.keys import NO_KEYS, are_in, box_of_keys, cells_of, grown, inside, without
from lifelab.circuits.faults.board.pieces import ScaffoldPiece, groups_of
from lifelab.circuits.faults.findings import Cause, Fault
from lifelab.circuits.faults.judging.fate import FinishedRun, SteadyState
from lifelab.core import Ints, Mask

# In a dense stream a piece may be whole only now and then. It is watched for this long after it was last seen so.
_WATCHED_GENERATIONS = 120
# The shortest stride of looks, before every generation is looked at. It is a prime, to see each phase of a stream.
_COARSE_STRIDE = 13
# A longer stride is cut into about this many shorter ones.
_LOOKS_PER_STRIDE = 64
# A reaction that is going on at the start has used up its temporary objects by this generation.
_TEMPORARY_GENERATIONS = 200
# An island is debris if more than this share of its cells was dead at the start.
_MIN_NEW_SHARE_OF_DEBRIS = 0.5
# A catalyst that is at work has this share of its cells, and has recovered in one of these generations.
_MIN_SHARE_AT_WORK = 0.75
_RECOVERY_LOOKS = range(20, 120, 7)
# The cells of a smaller piece may be alive by chance.
_MIN_CATALYST_CELLS = 7
_BLINKER_PERIOD = 2
_WORK_TO_NAME_DEBRIS = 100_000


class FirstDamage(NamedTuple):
    """A fault whose component is yet to be named, and the piece that it happens to, if any."""

    fault: Fault
    piece: ScaffoldPiece | None = None


def first_damage(run: FinishedRun) -> FirstDamage | None:
    """Raises OutOfBudget."""
    return _DamageFinder(run).find()


class _DamageFinder:
    """Pieces are given by their indices in the inventory."""

    def __init__(self, run: FinishedRun) -> None:
        self._run = run
        self._recording = run.recording
        self._inventory = run.inventory
        # A counter's bits and a factory's product come and go without harm.
        is_gone = run.is_gone & ~run.inventory.is_changeable
        self._is_never_whole = is_gone & (run.last_whole < 0)
        self._is_lost = is_gone & (run.last_whole >= 0) & run.inventory.is_known

    def find(self) -> FirstDamage | None:
        if damage := self._misshapen_object() or self._misshapen_glider():
            return damage
        if damage := self._loss_or_debris():
            return self._collapsing_catalyst() or damage
        return None

    def _damage_to(self, piece: ScaffoldPiece, cause: Cause, generation: int) -> FirstDamage:
        return FirstDamage(Fault(cause, generation, piece.box, subject=piece.name(self._inventory.rule)), piece)

    def _is_in_certain_part(self, piece: ScaffoldPiece) -> bool:
        return any(part.is_certain for part in self._inventory.parts_with(piece))

    # What is wrong from the start.

    def _misshapen_object(self) -> FirstDamage | None:
        inventory = self._inventory
        for index in _indices(self._is_never_whole & (inventory.wrong_cell_counts == 1)):
            piece = inventory.pieces[index]
            if inventory.is_replaced(piece) or inventory.may_be_temporary(index):
                continue
            if inventory.is_on_board(piece) or self._is_in_certain_part(piece):
                return self._damage_to(piece, Cause.DECAYS, 0)
        return None

    def _misshapen_glider(self) -> FirstDamage | None:
        steady_state = self._run.steady_state
        for box in self._inventory.broken_gliders:
            # A spark of a working gun may look like a broken glider, but it comes again in each period.
            later = self._recording.at(steady_state.start) if steady_state else NO_KEYS
            if not np.array_equal(inside(self._recording.at(0), box), inside(later, box)):
                return FirstDamage(Fault(Cause.DECAYS, 0, box, subject=GLIDER))
        return None

    def _collapsing_catalyst(self) -> FirstDamage | None:
        for index in _indices(self._is_never_whole & ~self._inventory.is_loose):
            piece = self._inventory.pieces[index]
            if self._falls_apart(piece) and not self._inventory.is_replaced(piece) and self._is_in_certain_part(piece):
                return self._damage_to(piece, Cause.DAMAGED, 0)
        return None

    def _falls_apart(self, piece: ScaffoldPiece) -> bool:
        """Whether it starts with most of its cells, and only loses some. One that is built differently gains some."""
        size = len(piece.phases[0])
        first_count = piece.live_cell_count(self._recording, 0)
        if size < _MIN_CATALYST_CELLS or first_count < _MIN_SHARE_AT_WORK * size:
            return False
        return all(piece.live_cell_count(self._recording, time) < first_count for time in _RECOVERY_LOOKS)

    # What is lost on the way.

    def _loss_or_debris(self) -> FirstDamage | None:
        """An object that is lost early may only have been a stage of a reaction. That loss needs more evidence."""
        is_surely_lost = self._is_lost.copy()
        for index in _indices(self._is_lost):
            is_surely_lost[index] = not self._may_be_stage_of_reaction(index)
        if is_surely_lost.any():
            return self._first_loss(is_surely_lost)
        steady_state = self._run.steady_state
        debris = self._first_debris(steady_state) if steady_state else None
        is_broken_anyway = debris is not None or steady_state is None
        # Where signals go on for ever, a mere stage of their reaction would have come again.
        has_endless_signals = steady_state is not None and bool(steady_state.emitted)
        if self._is_lost.any() and (is_broken_anyway or has_endless_signals):
            return self._first_loss(self._is_lost)
        return debris

    def _may_be_stage_of_reaction(self, index: int) -> bool:
        """Whether a lost piece may belong to a reaction that was going on at the start."""
        last_whole = self._run.last_whole[index]
        if last_whole >= _TEMPORARY_GENERATIONS:
            return False
        # What does not last for one period may only have looked like an oscillator.
        period = len(self._inventory.pieces[index].phases)
        if self._inventory.is_loose[index] and period > _BLINKER_PERIOD and last_whole < period:
            return True
        return self._inventory.may_be_temporary(index)

    def _first_loss(self, is_lost: Mask) -> FirstDamage:
        """The loss of whichever of those pieces goes first.

        The run was looked at in strides, so a piece may have been whole after it was last seen so. The time after the
        earliest loss is looked at again in ever shorter strides, and last in every generation.
        """
        last_whole = np.where(is_lost, self._run.last_whole, np.iinfo(np.int64).max)
        stride = self._run.stride
        while stride > _COARSE_STRIDE:
            odd_stride = stride // _LOOKS_PER_STRIDE | 1
            shorter_stride = max(_COARSE_STRIDE, odd_stride)
            self._look_again(last_whole, stride + _WATCHED_GENERATIONS, shorter_stride)
            stride = shorter_stride
        self._look_again(last_whole, stride + _WATCHED_GENERATIONS, stride=1)
        piece = self._inventory.pieces[int(last_whole.argmin())]
        return self._damage_to(piece, Cause.DAMAGED, int(last_whole.min()) + 1)

    def _look_again(self, last_whole: Ints, duration: int, stride: int) -> None:
        """Update `last_whole` in place, until its earliest piece has not been whole for that duration."""
        inventory = self._inventory
        time = int(last_whole.min()) + stride
        while time <= last_whole.min() + duration:
            is_whole = inventory.piece_set.are_whole(self._recording.inside(time, inventory.area), time)
            last_whole[is_whole] = np.maximum(last_whole[is_whole], time)
            time = max(time, int(last_whole.min())) + stride

    # What is left lying about.

    def _first_debris(self, steady_state: SteadyState) -> FirstDamage | None:
        """The first to appear of the objects that are there in the end, and were not at the start."""
        islands = self._new_islands(steady_state)
        if not islands:
            return None
        generation = bisect_left(range(steady_state.start), True, key=lambda time: bool(self._staying(islands, time)))
        # The looks may all miss an island that belongs to an oscillator of a long period.
        island = (self._staying(islands, generation) or islands)[0]
        name = self._name_of_debris(island, steady_state)
        return FirstDamage(Fault(Cause.DEBRIS, generation, box_of_keys(island), subject=name))

    def _new_islands(self, steady_state: SteadyState) -> list[Ints]:
        """Those of the cells that stay alive in the end, and are no piece's."""
        lasting = without(steady_state.stator, self._inventory.envelope)
        new = without(lasting, self._recording.at(0))
        if not len(new):
            return []
        islands = groups_of(lasting, 1, self._recording.budget)
        return [island for island in islands if are_in(island, new).mean() > _MIN_NEW_SHARE_OF_DEBRIS]

    def _staying(self, islands: list[Ints], generation: int) -> list[Ints]:
        """Those that are alive for a while from that generation on. A reaction may merely pass through their cells."""
        for time in range(generation, generation + _WATCHED_GENERATIONS, _COARSE_STRIDE):
            islands = [island for island in islands if are_in(island, self._recording.at(time)).all()]
        return islands

    def _name_of_debris(self, island: Ints, steady_state: SteadyState) -> str | None:
        """The island has only the object's stator, so the cells round it are needed too."""
        recording = self._recording
        near = grown(island, 2 * REACH)
        cells = cells_of(near[are_in(near, recording.at(steady_state.start))])
        contents = take_apart(cells, recording.rule, recording.budget.at_most(_WORK_TO_NAME_DEBRIS))
        for apgcode, cycle in contents.objects:
            if cycle.reach.overlap(box_of_keys(island)):
                return name_of(apgcode, recording.rule)
        return None


def _indices(mask: Mask) -> list[int]:
    indices: list[int] = np.flatnonzero(mask).tolist()
    return indices
