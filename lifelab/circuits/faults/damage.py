"""Finding the first lasting damage of a run, to the generation."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.signals import GLIDER
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.faults.fate import CircuitFate, Regime
from lifelab.circuits.faults.findings import Cause, Fault
from lifelab.circuits.faults.keys import NO_KEYS, are_in, box_of_keys, cells_of, grown, inside, without
from lifelab.circuits.faults.layout import Layout
from lifelab.circuits.faults.pieces import ScaffoldPiece, groups_of
from lifelab.circuits.faults.recording import Recording
from lifelab.core import Ints, Mask

# In a dense stream a piece may be whole only now and then. It is watched for this long after it was last seen so.
_WATCHED_GENERATIONS = 120
# The stride of the looks that come before those at every generation. It is a prime, as those of the laps are.
_COARSE_STRIDE = 13
# A longer stride is cut into this many.
_LOOKS_PER_STRIDE = 64
# A reaction that is going on at the start has used up its temporary objects by this generation.
_TEMPORARY_GENERATIONS = 200
# A still life that is new in the end had less than this share of its cells at the start.
_MAX_SHARE_AT_START = 0.5
# A catalyst that is at work has this share of its cells, and has recovered at one of these looks.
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


def first_damage(recording: Recording, layout: Layout, fate: CircuitFate) -> FirstDamage | None:
    """Raises OutOfBudget."""
    is_gone = fate.is_gone & ~layout.is_changeable
    if decay := _decay(recording, layout, fate, is_gone):
        return decay
    damage = _loss_or_debris(recording, layout, fate, is_gone)
    return damage and (_collapse(recording, layout, fate, is_gone) or damage)


def _loss_or_debris(recording: Recording, layout: Layout, fate: CircuitFate, is_gone: Mask) -> FirstDamage | None:
    is_lost = is_gone & (fate.last_whole >= 0) & layout.is_known
    is_sure = is_lost.copy()
    for index in np.flatnonzero(is_lost & (fate.last_whole < _TEMPORARY_GENERATIONS)).tolist():
        # What does not last for one period may just look like an oscillator.
        period = len(layout.pieces[index].phases)
        is_fleeting = layout.is_loose[index] and period > _BLINKER_PERIOD and fate.last_whole[index] < period
        is_sure[index] = not is_fleeting and not layout.may_be_temporary(index)
    if is_sure.any():
        return _first_loss(recording, layout, fate, is_sure)
    debris = _first_debris(recording, layout, fate.regime) if fate.regime else None
    # What may have been temporary is still the best guess, if the board is broken in any case.
    # And where signals go on for ever, a temporary object would have come again.
    if is_lost.any() and (debris or not fate.regime or fate.regime.emitted):
        return _first_loss(recording, layout, fate, is_lost)
    return debris


def _decay(recording: Recording, layout: Layout, fate: CircuitFate, is_gone: Mask) -> FirstDamage | None:
    """What is one cell out of shape at the start, and never comes right."""
    for index in np.flatnonzero(is_gone & (fate.last_whole < 0) & (layout.wrong_cell_counts == 1)).tolist():
        piece = layout.pieces[index]
        if layout.is_replaced(piece) or layout.may_be_temporary(index):
            continue
        if layout.is_on_board(piece) or any(part.is_certain for part in layout.parts_with(piece)):
            return FirstDamage(Fault(Cause.DECAYS, 0, piece.box, subject=piece.name(layout.rule)), piece)
    for box in layout.broken_gliders:
        # A spark of a working gun comes again in each period.
        later = recording.at(fate.regime.start) if fate.regime else NO_KEYS
        if not np.array_equal(inside(recording.at(0), box), inside(later, box)):
            return FirstDamage(Fault(Cause.DECAYS, 0, box, subject=GLIDER))
    return None


def _collapse(recording: Recording, layout: Layout, fate: CircuitFate, is_gone: Mask) -> FirstDamage | None:
    """A part's piece that is at work at the start, and only loses cells. One that is built differently gains some."""
    for index in np.flatnonzero(is_gone & (fate.last_whole < 0) & ~layout.is_loose).tolist():
        piece = layout.pieces[index]
        first_count = piece.live_cell_count(recording, 0)
        if first_count < _MIN_SHARE_AT_WORK * len(piece.phases[0]) or len(piece.phases[0]) < _MIN_CATALYST_CELLS:
            continue
        is_dwindling = all(piece.live_cell_count(recording, time) < first_count for time in _RECOVERY_LOOKS)
        if is_dwindling and not layout.is_replaced(piece) and any(part.is_certain for part in layout.parts_with(piece)):
            return FirstDamage(Fault(Cause.DAMAGED, 0, piece.box, subject=piece.name(layout.rule)), piece)
    return None


def _first_loss(recording: Recording, layout: Layout, fate: CircuitFate, is_lost: Mask) -> FirstDamage:
    """The earliest of the lost pieces is looked at more and more closely, until it is still the earliest."""
    last_whole = np.where(is_lost, fate.last_whole, np.iinfo(np.int64).max)
    stride = fate.stride
    is_exact = False
    while not is_exact:
        watched = stride + _WATCHED_GENERATIONS
        is_exact = stride <= _COARSE_STRIDE
        stride = 1 if is_exact else max(_COARSE_STRIDE, stride // _LOOKS_PER_STRIDE | 1)
        time = 0
        while (time := max(time, int(last_whole.min())) + stride) <= last_whole.min() + watched:
            is_whole = layout.piece_set.are_whole(recording.inside(time, layout.area), time)
            last_whole[is_whole] = np.maximum(last_whole[is_whole], time)
    piece = layout.pieces[int(last_whole.argmin())]
    return FirstDamage(
        Fault(Cause.DAMAGED, int(last_whole.min()) + 1, piece.box, subject=piece.name(layout.rule)), piece
    )


def _first_debris(recording: Recording, layout: Layout, regime: Regime) -> FirstDamage | None:
    """The first of the objects that lie about in the end, and were not there at the start."""
    budget = recording.budget
    new = without(without(regime.stator, layout.envelope), recording.at(0))
    if not len(new):
        return None
    lasting = without(regime.stator, layout.envelope)
    heaps = [heap for heap in groups_of(lasting, 1, budget) if are_in(heap, new).mean() > _MAX_SHARE_AT_START]
    if not heaps:
        return None

    def heaps_at(generation: int) -> list[Ints]:
        """A reaction may pass through a heap's cells, but does not stay in them."""
        times = range(generation, generation + _WATCHED_GENERATIONS, _COARSE_STRIDE)
        present = heaps
        for time in times:
            if present:
                present = [heap for heap in present if are_in(heap, recording.at(time)).all()]
        return present

    generation = bisect_left(range(regime.start), True, key=lambda time: bool(heaps_at(time)))
    # These looks may all miss a heap that belongs to an oscillator of a long period.
    heap = (heaps_at(generation) or heaps)[0]
    return FirstDamage(
        Fault(Cause.DEBRIS, generation, box_of_keys(heap), subject=_name_of_heap(recording, regime, heap))
    )


def _name_of_heap(recording: Recording, regime: Regime, heap: Ints) -> str | None:
    """The heap has only the cells that stay alive, so those round it are needed too."""
    near = grown(heap, 2 * REACH)
    cells = cells_of(near[are_in(near, recording.at(regime.start))])
    contents = take_apart(cells, recording.rule, recording.budget.at_most(_WORK_TO_NAME_DEBRIS))
    heap_box = box_of_keys(heap)
    names = (name_of(apgcode, recording.rule) for apgcode, cycle in contents.objects if cycle.reach.overlap(heap_box))
    return next(names, None)
