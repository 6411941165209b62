"""Finding the Herschel, or other active object, that a conduit puts out.

Left alone, the output runs wild. So each active object that appears in that wild run is taken away in turn, the last
one first, to see whether the scaffold is then left whole. Those that the conduit uses within itself come earlier.
"""

from collections.abc import Iterator

from lifelab.analysis.objects.signals import (
    HERSCHEL,
    Signal,
    active_kinds,
    find_signals,
    finding_work,
    herschel_without_first_glider,
)
from lifelab.analysis.reactions.run import MAX_CELLS_AT_OUTPUT, ArenaRun, Removal, Runner, acts_as_catalyst

# An output may first appear in another form, which turns into the usual one by this age.
_MAX_AGE_AT_APPEARANCE = 5
# An object that is still inside a conduit meets its next part within this many generations.
_GENERATIONS_TO_NEXT_PART = 50
# A wreck has active objects without end. This is twice the work that the hardest of the standard conduits takes.
_MAX_WORK_PER_RUN = 700_000


def with_active_outputs(runner: Runner, wild: ArenaRun, after: int, until: int | None = None) -> ArenaRun:
    """The run in which the outputs, born after a generation and seen `until` another, are taken away.

    If no such run leaves the scaffold whole, it is the one that comes nearest, which may be the wild one.
    """
    work_limit = runner.budget.spent + _MAX_WORK_PER_RUN
    nearest = [wild]
    without_one_herschel = []
    for appearance in _appearances(runner, wild, after, until):
        runs = _runs_without(runner, wild, appearance)
        settled = [run for run in runs if run.ending.is_settled]
        if settled and _is_inside_conduit(runner, wild, appearance, runs):
            if any(run.is_whole for run in settled):
                # The conduit works this far, so whatever is wrong with it comes later.
                break
            continue
        if runs[-1].is_whole:
            return runs[-1]
        nearest += settled
        if appearance.signal.kind.name == HERSCHEL:
            without_one_herschel += runs
    for run in without_one_herschel:
        if runner.budget.spent > work_limit:
            break
        if whole := _without_second_herschel(runner, run):
            return whole
    return min((run for run in nearest if run.ending.is_settled), key=_cells_left_over, default=wild)


def without_stopped_herschel(runner: Runner, settled: ArenaRun, after: int) -> ArenaRun | None:
    """The run that is whole without a Herschel, if all that the settled run leaves is the work of its first glider.

    Such a board is a conduit with something in the way of its output, and no factory.
    """
    for appearance in _appearances(runner, settled, after):
        with_glider = _run_with_first_glider(runner, settled, appearance)
        if with_glider and with_glider.ending.is_settled and with_glider.changes[-1] == settled.changes[-1]:
            run = runner.run_without(settled, appearance)
            return run if run.is_whole else None
    return None


def _cells_left_over(run: ArenaRun) -> int:
    return run.changes[-1].bit_count()


def _without_second_herschel(runner: Runner, run: ArenaRun) -> ArenaRun | None:
    """The run that is whole once another Herschel is taken away too."""
    first_taken = max(removal.taken for removal in run.removals if not removal.signal.is_ship)
    for appearance in _appearances(runner, run, first_taken):
        if appearance.signal.kind.name == HERSCHEL:
            last_try = _runs_without(runner, run, appearance)[-1]
            if last_try.is_whole:
                return last_try
    return None


def _appearances(runner: Runner, run: ArenaRun, after: int, until: int | None = None) -> Iterator[Removal]:
    """Each active object that is born after a generation, as it first appears. The last comes first."""
    # Going back in time, an object is seen younger and younger. It is complete once its birth is passed.
    youngest: dict[tuple[object, ...], Removal] = {}
    # The work includes what the caller does with each.
    work_limit = runner.budget.spent + _MAX_WORK_PER_RUN
    end = runner.start + len(run.changes) - 1
    for time in range(min(end, until or end), after, -1):
        if runner.budget.spent > work_limit:
            return
        index = time - runner.start
        for found in _young_active_objects(runner, run.changes[index] & ~runner.phase(index)):
            signal = found.moved(0, 0, time)
            youngest[signal.identity] = Removal(signal, time, time, found.cells())
        for identity in [identity for identity, each in youngest.items() if each.signal.birth == time]:
            yield youngest.pop(identity)


def _young_active_objects(runner: Runner, bits: int) -> list[Signal]:
    """The active objects among some cells that are in one of their first generations."""
    count = bits.bit_count()
    kinds = active_kinds(runner.rule)
    if not kinds or not 0 < count <= MAX_CELLS_AT_OUTPUT:
        return []
    runner.budget.spend(runner.arena.conversion_work + finding_work(count))
    runner.budget.check()
    signals, _ = find_signals(runner.arena.cells_of(bits), kinds)
    return [signal for signal in signals if -signal.birth <= _MAX_AGE_AT_APPEARANCE]


def _runs_without(runner: Runner, wild: ArenaRun, appearance: Removal) -> list[ArenaRun]:
    """The run without an object, and if that is not whole, the one that keeps a Herschel's first glider to tidy up."""
    runs = [runner.run_without(wild, appearance)]
    if not runs[0].is_whole and (with_glider := _run_with_first_glider(runner, wild, appearance)):
        runs.append(with_glider)
    return runs


def _run_with_first_glider(runner: Runner, wild: ArenaRun, appearance: Removal) -> ArenaRun | None:
    """The run in which a Herschel is taken away only when it has sent out its first glider, if it gets that far."""
    if appearance.signal.kind.name != HERSCHEL:
        return None
    time, cells = herschel_without_first_glider(appearance.signal)
    index = time - runner.start
    if index >= len(wild.changes) or not runner.arena.holds(cells):
        return None
    bits = runner.arena.bits_of(cells)
    if wild.changes[index] & ~runner.phase(index) & runner.arena.grown(bits) != bits:
        return None
    return runner.run_without(wild, appearance._replace(taken=time, cells=cells))


def _is_inside_conduit(runner: Runner, wild: ArenaRun, appearance: Removal, runs: list[ArenaRun]) -> bool:
    """Whether an object, left alone, runs into more of a conduit: parts that are of no use without it.

    One such part is taken for a mere obstacle, unless it recovers.
    """
    later = wild.changes[appearance.since - runner.start :]
    soon = later[:_GENERATIONS_TO_NEXT_PART]
    used = runner.arena.grown(runs[-1].touched)
    met = [island for island in runner.islands if island & wild.touched and not island & used]
    # An eater for a Herschel's first glider comes with many a conduit.
    if met and (with_glider := _run_with_first_glider(runner, wild, appearance)):
        met = [island for island in met if not island & with_glider.touched]
    met_soon = [island for island in met if any(change & island for change in soon)]
    if len(met) > 1:
        # Herschel conduits are often laid out side by side. The other objects seldom appear but within a conduit.
        return bool(met_soon) or appearance.signal.kind.name != HERSCHEL
    return any(acts_as_catalyst(island, later) for island in met_soon)
