"""The domains of the still board's cells: shrinking one, following up what that forces, and undoing it."""

from __future__ import annotations

from lifelab.engines.kernels.intrinsics import Pointer, count_bits, inlined, lowest_bit, record_at
from lifelab.engines.kernels.shaping.layout import (
    ALIVE,
    BITS_OF_PLACE,
    CELLS_AROUND,
    DEAD,
    NONE,
    UNKNOWN,
    WITH_CELL_ALIVE,
    WORDS_PER_SET,
    Cursor,
    Scene,
    Stacks,
)

# How many members of a domain are in a set.
NO_MEMBERS, SOME_MEMBERS, ALL_MEMBERS = range(3)
# A cell that needs more live neighbours has at least this many unknown ones, since a last one would be forced.
_LEAST_UNKNOWN = 2


@inlined
def _copy(source: Cursor, target: Cursor) -> None:
    target.stage = source.stage
    target.generation = source.generation
    target.frame = source.frame
    target.changed_count = source.changed_count
    target.pending_count = source.pending_count
    target.trail_length = source.trail_length
    target.assigned_count = source.assigned_count
    target.probed_length = source.probed_length
    target.next_pending = source.next_pending
    target.rotor_size = source.rotor_size
    target.contact = source.contact
    target.last_busy = source.last_busy
    target.calm = source.calm
    target.has_output = source.has_output
    target.cell = source.cell
    target.taken_set = source.taken_set
    target.taken_flip = source.taken_flip


@inlined
def members_in(scene: Scene, stacks: Stacks, cell: int, which_set: int) -> int:
    inside = 0
    outside = 0
    for word in range(WORDS_PER_SET):
        domain = stacks.domains[WORDS_PER_SET * cell + word]
        members = scene.sets[WORDS_PER_SET * which_set + word]
        inside |= domain & members
        outside |= domain & ~members
    if not inside:
        return NO_MEMBERS
    return SOME_MEMBERS if outside else ALL_MEMBERS


@inlined
def _shrink(scene: Scene, stacks: Stacks, cell: int, which_set: int, flip: int) -> bool:
    """Keep the members of a domain that are in a set, or with a `flip` outside it. False if there are none."""
    kept = 0
    dropped = 0
    for word in range(WORDS_PER_SET):
        domain = stacks.domains[WORDS_PER_SET * cell + word]
        members = scene.sets[WORDS_PER_SET * which_set + word] ^ flip
        kept |= domain & members
        dropped |= domain & ~members
    if kept and dropped:
        place = stacks.cursor.trail_length
        stacks.cursor.trail_length = place + 1
        stacks.trail[place] = cell
        for word in range(WORDS_PER_SET):
            domain = stacks.domains[WORDS_PER_SET * cell + word]
            stacks.old_domains[WORDS_PER_SET * place + word] = domain
            stacks.domains[WORDS_PER_SET * cell + word] = domain & (scene.sets[WORDS_PER_SET * which_set + word] ^ flip)
    return kept != 0


@inlined
def _toggle_known(scene: Scene, stacks: Stacks, cell: int) -> None:
    """Tell a cell's watchers that it has been given its value, or is about to lose it."""
    for index in range(scene.watcher_starts[cell], scene.watcher_starts[cell + 1]):
        watcher = scene.watchers[index]
        stacks.unknown_bits[watcher] ^= 1 << scene.watcher_bits[index]
        stacks.live_bits[watcher] ^= stacks.values[cell] << scene.watcher_bits[index]


@inlined
def _assign(scene: Scene, stacks: Stacks, cell: int, is_alive: bool) -> bool:
    stacks.values[cell] = ALIVE if is_alive else DEAD
    stacks.assigned[stacks.cursor.assigned_count] = cell
    stacks.cursor.assigned_count += 1
    _toggle_known(scene, stacks, cell)
    flip = 0 if is_alive else -1
    for index in range(scene.watcher_starts[cell], scene.watcher_starts[cell + 1]):
        if not _shrink(scene, stacks, scene.watchers[index], WITH_CELL_ALIVE + scene.watcher_bits[index], flip):
            return False
    return True


@inlined
def _possible_states(scene: Scene, stacks: Stacks, cell: int) -> tuple[int, int]:
    """The bits of the nine cells that are alive in some member of a domain, and of those that are dead in some."""
    # A neighbourhood's low bits are its place in a word, and its high bits are the number of that word.
    places = 0
    words = 0
    for word in range(WORDS_PER_SET):
        domain = stacks.domains[WORDS_PER_SET * cell + word]
        places |= domain
        words |= (domain != 0) << word
    may_live = 0
    may_be_dead = 0
    for bit in range(CELLS_AROUND):
        present = places if bit < BITS_OF_PLACE else words
        with_bit = scene.sets[WORDS_PER_SET * (WITH_CELL_ALIVE + bit % BITS_OF_PLACE)]
        may_live |= (present & with_bit != 0) << bit
        may_be_dead |= (present & ~with_bit != 0) << bit
    return may_live, may_be_dead


@inlined
def take_branch(scene: Scene, stacks: Stacks) -> bool:
    """Shrink the domain of the cursor's choice, and follow up all that this forces. False at a dead end."""
    cursor = stacks.cursor
    followed = cursor.trail_length
    _shrink(scene, stacks, cursor.cell, cursor.taken_set, cursor.taken_flip)
    while followed < cursor.trail_length:
        cell = stacks.trail[followed]
        followed += 1
        may_live, may_be_dead = _possible_states(scene, stacks, cell)
        decided = ~(may_live & may_be_dead)
        while decided & stacks.unknown_bits[cell]:
            bit = lowest_bit(decided & stacks.unknown_bits[cell])
            if not _assign(scene, stacks, scene.around[CELLS_AROUND * cell + bit], (may_live >> bit) & 1 != 0):
                return False
    return True


@inlined
def retreat(scene: Scene, stacks: Stacks) -> None:
    """Go back to the last choice, and turn to its other branch."""
    cursor = stacks.cursor
    stacks.status.choice_count -= 1
    choice = record_at(stacks.choices, stacks.status.choice_count)
    for place in range(cursor.trail_length - 1, choice.trail_length - 1, -1):
        cell = stacks.trail[place]
        for word in range(WORDS_PER_SET):
            stacks.domains[WORDS_PER_SET * cell + word] = stacks.old_domains[WORDS_PER_SET * place + word]
    for place in range(choice.assigned_count, cursor.assigned_count):
        _toggle_known(scene, stacks, stacks.assigned[place])
        stacks.values[stacks.assigned[place]] = UNKNOWN
    _copy(choice, cursor)
    cursor.taken_flip = ~cursor.taken_flip


@inlined
def has_member(sets: Pointer, which_set: int, neighbourhood: int) -> bool:
    word = neighbourhood >> BITS_OF_PLACE
    place = neighbourhood - (word << BITS_OF_PLACE)
    return (sets[WORDS_PER_SET * which_set + word] >> place) & 1 != 0


@inlined
def keep_cursor(stacks: Stacks) -> None:
    _copy(stacks.cursor, record_at(stacks.choices, stacks.status.choice_count))
    stacks.status.choice_count += 1


@inlined
def choose(scene: Scene, stacks: Stacks, cell: int, which_set: int, has_other_branch: bool) -> None:
    """First take the branch in which the cell is as it would be without the new still life."""
    cursor = stacks.cursor
    cursor.cell = cell
    cursor.taken_set = which_set
    cursor.taken_flip = 0 if has_member(scene.sets, which_set, scene.given[cell]) else -1
    if has_other_branch:
        keep_cursor(stacks)


@inlined
def cell_to_probe(scene: Scene, stacks: Stacks) -> int:
    """An unknown neighbour of the most hemmed-in cell that needs more live ones; NONE if no cell does."""
    best = NONE
    fewest_unknown = CELLS_AROUND + 1
    for index in range(scene.open_count):
        cell = scene.open_cells[index]
        if not has_member(stacks.domains, cell, stacks.live_bits[cell]):
            unknown = stacks.unknown_bits[cell]
            if count_bits(unknown) < fewest_unknown:
                fewest_unknown = count_bits(unknown)
                best = scene.around[CELLS_AROUND * cell + lowest_bit(unknown)]
                if fewest_unknown <= _LEAST_UNKNOWN:
                    break
    return best
