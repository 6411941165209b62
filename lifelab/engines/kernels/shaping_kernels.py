"""A depth-first search for a still life of any shape that takes part in a reaction and recovers.

A generation is kept as its *changed* cells: those that differ from the still board, which is not yet known. Each cell
in or beside the painted region has a *domain*: the set of the 3×3 neighbourhoods that it may still have on the still
board, as 512 bits. Whether a cell changes next depends on which of its neighbours have changed, and on its still
neighbourhood. So it changes for one set of neighbourhoods, and not for the others. The search branches only where a
domain has members of both kinds, and then splits the domain in just those two. That decides no more about the still
life than the reaction has asked: mostly a count of neighbours, and not which they are.

When all members of a domain agree on a cell, that cell is alive or dead, and its neighbours' domains shrink in turn.

That alone misses most contradictions. So each generation that has shrunk a domain ends with a *probe*: a short search
for any still life that fits the domains. It cuts the branch if it proves that there is none, and else is undone.

The reaction has *stages*, each of which starts afresh with other changed cells. All must reach the goal.
"""

from __future__ import annotations

from lifelab.engines.kernels.intrinsics import inlined, kernel, pointers, record_at
from lifelab.engines.kernels.shaping.domains import (
    NO_MEMBERS,
    SOME_MEMBERS,
    cell_to_probe,
    choose,
    has_member,
    keep_cursor,
    members_in,
    retreat,
    take_branch,
)
from lifelab.engines.kernels.shaping.layout import (
    BESIDE_OUTPUT,
    CENTRE_BIT,
    CHANGING,
    FIXTURE,
    NONE,
    ONLY,
    OPEN,
    OUTPUT,
    RIM,
    UNKNOWN,
    WITH_CELL_ALIVE,
    Limits,
    Scene,
    Stacks,
)

# What `search` returns.
GOING_ON, SOLVED, EXHAUSTED = range(3)
# What comes of settling a cell or of ending a generation, unless that is a set to branch on.
_DONE = -1
_FAILED = -2
_GOAL_REACHED = -3
# What the search does next.
_STEPPING, _BRANCHING, _RETREATING, _ENDING_PROBE = range(4)


@inlined
def _may_be_busy(scene: Scene, stacks: Stacks, limits: Limits) -> bool:
    """Whether the new still life may make a difference, or be disturbed, in this generation."""
    cursor = stacks.cursor
    stage = record_at(scene.stages, cursor.stage)
    return not stage.has_limits or cursor.contact == NONE or cursor.generation < cursor.contact + limits.recovery


@inlined
def _note_busy(scene: Scene, stacks: Stacks, limits: Limits) -> bool:
    cursor = stacks.cursor
    if cursor.contact == NONE:
        cursor.contact = cursor.generation
    cursor.last_busy = cursor.generation
    return _may_be_busy(scene, stacks, limits)


@inlined
def _join_rotor(scene: Scene, stacks: Stacks, limits: Limits, cell: int) -> bool:
    """False if that makes the rotor too large."""
    cursor = stacks.cursor
    first = cursor.stage * scene.cell_count
    place = stacks.rotor_places[first + cell]
    if place < cursor.rotor_size and stacks.rotor[first + place] == cell:
        return True
    if cursor.rotor_size >= limits.max_rotor_cells and record_at(scene.stages, cursor.stage).has_limits:
        stacks.status.is_limited = 1
        return False
    stacks.rotor_places[first + cell] = cursor.rotor_size
    stacks.rotor[first + cursor.rotor_size] = cell
    cursor.rotor_size += 1
    return True


@inlined
def _add_changed(stacks: Stacks, cell: int) -> None:
    stacks.changed[stacks.cursor.changed_count] = cell
    stacks.cursor.changed_count += 1


@inlined
def _settle(scene: Scene, stacks: Stacks, limits: Limits, cell: int, changes: int) -> int:
    """Find whether an open cell with those changed neighbours changes. It may instead give a set to branch on."""
    changing = CHANGING + scene.table_starts[cell] + changes
    members = members_in(scene, stacks, cell, changing)
    if members == SOME_MEMBERS:
        return changing
    if members == NO_MEMBERS:
        is_prevented = has_member(scene.sets, changing, scene.given[cell])
        return _FAILED if is_prevented and not _note_busy(scene, stacks, limits) else _DONE
    as_given = members_in(scene, stacks, cell, ONLY + scene.given[cell])
    if as_given == SOME_MEMBERS:
        return ONLY + scene.given[cell]
    if as_given == NO_MEMBERS:
        if not _note_busy(scene, stacks, limits) or not _join_rotor(scene, stacks, limits, cell):
            return _FAILED
        if stacks.values[cell] == UNKNOWN:
            return WITH_CELL_ALIVE + CENTRE_BIT
    _add_changed(stacks, cell)
    return _DONE


@inlined
def _list_neighbours(scene: Scene, stacks: Stacks, first: int, end: int) -> int:
    """Fill in `neighbours` and `changes` for a part of the changed cells. Gives the number of those neighbours."""
    count = 0
    for place in range(first, end):
        cell = stacks.changed[place]
        for index in range(scene.watcher_starts[cell], scene.watcher_starts[cell + 1]):
            watcher = scene.watchers[index]
            stacks.neighbours[count] = watcher
            count += stacks.changes[watcher] == 0
            stacks.changes[watcher] |= 1 << scene.watcher_bits[index]
    return count


@inlined
def _begin_generation(scene: Scene, stacks: Stacks, limits: Limits) -> bool:
    """Settle each cell of the next generation that needs no choice, and leave the others pending."""
    cursor = stacks.cursor
    count = _list_neighbours(scene, stacks, stacks.frame_starts[cursor.frame], cursor.changed_count)
    cursor.generation += 1
    cursor.frame += 1
    stacks.frame_starts[cursor.frame] = cursor.changed_count
    is_possible = True
    for index in range(count):
        cell = stacks.neighbours[index]
        changes = stacks.changes[cell]
        stacks.changes[cell] = 0
        if not scene.flags[cell] & OPEN:
            given = scene.given[cell]
            next_state = scene.tables[scene.table_starts[cell] + (given ^ changes)]
            stacks.changed[cursor.changed_count] = cell
            cursor.changed_count += next_state ^ ((given >> CENTRE_BIT) & 1)
        elif is_possible:
            outcome = _settle(scene, stacks, limits, cell, changes)
            is_possible = outcome != _FAILED
            if outcome >= 0:
                stacks.pending[cursor.pending_count] = cell
                stacks.pending_changes[cursor.pending_count] = changes
                cursor.pending_count += 1
    return is_possible


@inlined
def _begin_stage(scene: Scene, stacks: Stacks) -> None:
    cursor = stacks.cursor
    cursor.stage += 1
    cursor.frame += 1
    cursor.generation = 0
    cursor.rotor_size = 0
    cursor.contact = NONE
    cursor.last_busy = NONE
    cursor.calm = 0
    cursor.has_output = 0
    stacks.frame_starts[cursor.frame] = cursor.changed_count
    stacks.stage_starts[cursor.stage] = cursor.frame
    stage = record_at(scene.stages, cursor.stage)
    for index in range(stage.first_start, stage.end_start):
        _add_changed(stacks, scene.starts[index])


@inlined
def _review_generation(scene: Scene, stacks: Stacks, limits: Limits) -> int:
    """Note the finished generation's checksum, and whether it has the output. Gives the flags of its changed cells."""
    cursor = stacks.cursor
    all_flags = 0
    output_cells = 0
    checksum = 0
    for place in range(stacks.frame_starts[cursor.frame], cursor.changed_count):
        cell = stacks.changed[place]
        all_flags |= scene.flags[cell]
        output_cells += scene.flags[cell] & OUTPUT != 0
        checksum += scene.keys[cell]
    stacks.checksums[cursor.frame] = checksum
    is_due = limits.output_generation == NONE or limits.output_generation == cursor.generation
    if is_due and output_cells == limits.output_size and not all_flags & BESIDE_OUTPUT:
        cursor.has_output = 1
    return all_flags


@inlined
def _end_generation(scene: Scene, stacks: Stacks, limits: Limits) -> int:
    """Whether the stage has failed, has reached its goal, or goes on."""
    cursor = stacks.cursor
    stage = record_at(scene.stages, cursor.stage)
    all_flags = _review_generation(scene, stacks, limits)
    population = cursor.changed_count - stacks.frame_starts[cursor.frame]
    if population > limits.max_changed_cells or (all_flags & RIM and limits.population != NONE):
        return _FAILED
    if cursor.contact == NONE:
        return _FAILED if cursor.generation >= stage.last_contact else _DONE
    checksum = stacks.checksums[cursor.frame]
    is_whole = cursor.last_busy < cursor.generation and not all_flags & FIXTURE
    if is_whole and (limits.population == NONE or limits.population == population):
        cursor.calm += 1
    else:
        cursor.calm = 0
    if cursor.calm >= limits.calm and cursor.has_output and cursor.generation >= stage.first_end:
        is_undisturbed = checksum == scene.undisturbed[stage.first_checksum + cursor.generation]
        return _FAILED if is_undisturbed else _GOAL_REACHED
    has_settled = cursor.generation >= 2 and checksum == stacks.checksums[cursor.frame - 2]
    # Cells that the goal counts are a ship, which never settles.
    is_on_course = cursor.calm > 0 and cursor.has_output != 0 and not (has_settled and limits.population > 0)
    is_late = cursor.generation >= min(max(cursor.last_busy, stage.first_end) + limits.settling, stage.horizon)
    has_missed_output = not cursor.has_output and NONE < limits.output_generation <= cursor.generation
    return _FAILED if has_missed_output or ((has_settled or is_late) and not is_on_course) else _DONE


@inlined
def _begin_probe(stacks: Stacks, limits: Limits, is_last: bool) -> None:
    status = stacks.status
    stacks.cursor.probed_length = stacks.cursor.trail_length
    status.probe_start = status.choice_count
    status.is_last_probe = is_last
    status.dead_ends_left = limits.last_probe_dead_ends if is_last else limits.probe_dead_ends
    keep_cursor(stacks)


@inlined
def _probe(scene: Scene, stacks: Stacks) -> int:
    """One step of a probe. Gives what the search does next."""
    cell = cell_to_probe(scene, stacks)
    if cell == NONE or stacks.status.dead_ends_left < 0:
        return _ENDING_PROBE
    choose(scene, stacks, cell, WITH_CELL_ALIVE + CENTRE_BIT, True)
    return _BRANCHING


@inlined
def _settle_next(scene: Scene, stacks: Stacks, limits: Limits) -> int:
    """Settle the next pending cell, or choose for it. Gives what the search does next."""
    cursor = stacks.cursor
    cell = stacks.pending[cursor.next_pending]
    outcome = _settle(scene, stacks, limits, cell, stacks.pending_changes[cursor.next_pending])
    if outcome >= 0:
        choose(scene, stacks, cell, outcome, _may_be_busy(scene, stacks, limits))
        return _BRANCHING
    cursor.next_pending += 1
    return _RETREATING if outcome == _FAILED else _STEPPING


@inlined
def _step(scene: Scene, stacks: Stacks, limits: Limits) -> int:
    """Go on from a generation whose cells are all settled. Gives what the search does next."""
    cursor = stacks.cursor
    outcome = _GOAL_REACHED if cursor.stage == NONE else _end_generation(scene, stacks, limits)
    if outcome == _FAILED:
        return _RETREATING
    if outcome == _GOAL_REACHED:
        if cursor.stage + 1 < scene.stage_count:
            _begin_stage(scene, stacks)
        else:
            _begin_probe(stacks, limits, True)
        return _STEPPING
    # The next generation's first pass is cheaper than a probe, and often fails.
    if not _begin_generation(scene, stacks, limits):
        return _RETREATING
    if cursor.trail_length > cursor.probed_length:
        _begin_probe(stacks, limits, False)
    return _STEPPING


@inlined
def _back_out(scene: Scene, stacks: Stacks) -> int:
    """Undo the last choice after a dead end. Gives what the search does next."""
    status = stacks.status
    status.dead_ends_left -= 1
    retreat(scene, stacks)
    if status.choice_count != status.probe_start:
        return _BRANCHING
    # The probe has no branch left, so no still life fits.
    status.probe_start = NONE
    return _RETREATING


@inlined
def _end_probe(scene: Scene, stacks: Stacks) -> None:
    stacks.status.choice_count = stacks.status.probe_start + 1
    stacks.status.probe_start = NONE
    retreat(scene, stacks)


@kernel
def search(scene_arrays: Scene, stack_arrays: Stacks, limits: Limits, steps: int) -> int:
    """Go on for so many steps. When it is SOLVED, the frames up to the cursor's hold the reaction."""
    scene = pointers(scene_arrays)
    stacks = pointers(stack_arrays)
    status = stacks.status
    for _ in range(steps):
        if status.must_retreat:
            if not status.choice_count:
                return EXHAUSTED
            action = _back_out(scene, stacks)
        elif status.probe_start != NONE:
            action = _probe(scene, stacks)
        elif stacks.cursor.next_pending < stacks.cursor.pending_count:
            action = _settle_next(scene, stacks, limits)
        else:
            action = _step(scene, stacks, limits)
        if action == _ENDING_PROBE:
            _end_probe(scene, stacks)
            if status.is_last_probe:
                status.must_retreat = 1
                return SOLVED
        status.must_retreat = action == _RETREATING or (action == _BRANCHING and not take_branch(scene, stacks))
    return GOING_ON
