"""What the search for a catalyst of any shape is given, and what it keeps."""

from __future__ import annotations

from typing import Annotated, NamedTuple

from lifelab.core import AnyArray
from lifelab.engines.kernels.support.arguments import Int32Array, Int64Array, Record, UInt8Array, array_type, record

NEIGHBOURHOODS = 512
WORDS_PER_SET = 8
# So many bits of a neighbourhood give its place within a word of a set.
BITS_OF_PLACE = 6
CELLS_AROUND = 9
CENTRE_BIT = 4
# The values of a cell of the still board.
DEAD, ALIVE, UNKNOWN = range(3)
# Where the kinds of set begin in `Scene.sets`: those with one cell alive; those of one neighbourhood; and, for each
# step table and each choice of changed neighbours, those in which the middle cell changes next.
WITH_CELL_ALIVE = 0
ONLY = WITH_CELL_ALIVE + CELLS_AROUND
CHANGING = ONLY + NEIGHBOURHOODS
# The flags of a cell: it has a domain; it is of a still life that was given; it lies at the edge of the scene.
OPEN = 1
FIXTURE = 2
RIM = 4
# It is alive in the marked output, or is dead beside that.
OUTPUT = 8
BESIDE_OUTPUT = 16
# For a limit or a generation that there is not.
NONE = -1


@record
class Cursor(Record):
    """Where the search stands. A choice keeps a copy, to which it comes back."""

    stage: int
    # The generation whose changed cells are being found, and its number among those of all stages.
    generation: int
    frame: int
    # The lengths of the stacks.
    changed_count: int
    pending_count: int
    trail_length: int
    assigned_count: int
    # The length of the trail at the last probe.
    probed_length: int
    # The first pending cell that is not settled.
    next_pending: int
    # How many cells on and beside the new still life have changed in this stage.
    rotor_size: int
    # The first and the latest generation in which the new still life made a difference, or was disturbed.
    contact: int
    last_busy: int
    # For how many generations on end the goal has held.
    calm: int
    # 1 once the marked output has been seen.
    has_output: int
    # The cell and the set of a choice, whose other branch is the rest of the domain.
    cell: int
    taken_set: int
    # All bits if the branch that is taken lies outside that set, and else 0.
    taken_flip: int


@record
class Status(Record):
    choice_count: int
    # 1 after a dead end or a solution, until the last choice has been undone.
    must_retreat: int
    # During a probe, the place among the choices at which it has kept the cursor; else NONE.
    probe_start: int
    # How many more dead ends the probe may meet, and 1 if it is the last one, which follows the goal.
    dead_ends_left: int
    is_last_probe: int
    # 1 if the limit on the rotor has cut any branch short.
    is_limited: int


@record
class Stage(Record):
    # Its changed cells of generation 0, as a part of `Scene.starts`.
    first_start: int
    end_start: int
    # The last generation in which the new still life may first be met.
    last_contact: int
    # The first generation in which the stage may end, and the last in which the goal may begin to hold.
    first_end: int
    horizon: int
    # Where its generations begin in `Scene.undisturbed`.
    first_checksum: int
    # 1 if the limits on the rotor and on recovery hold.
    has_limits: int


class Limits(NamedTuple):
    max_rotor_cells: int
    # The new still life is disturbed for at most so many generations.
    recovery: int
    # The goal begins to hold within so many generations after that.
    settling: int
    max_changed_cells: int
    # The goal must hold for so many generations on end.
    calm: int
    # How many changed cells the goal leaves, or NONE.
    population: int
    # The cells of the marked output, and the generation in which it must stand there or NONE.
    output_size: int
    output_generation: int
    # After so many dead ends a probe gives the branch the benefit of the doubt. The last one is more thorough.
    probe_dead_ends: int
    last_probe_dead_ends: int


class Scene(NamedTuple):
    """All that stays put. The last cell stands for whatever lies off the grid."""

    cell_count: int
    flags: UInt8Array
    # For each cell, the nine at and round it, by their bit in a neighbourhood.
    around: Int32Array
    # The cells that have each cell in their neighbourhood, its bit there, and where those of each cell begin.
    watchers: Int32Array
    watcher_bits: Int32Array
    watcher_starts: Int32Array
    # Each cell's neighbourhood without the new still life, and where its step table begins in `tables`.
    given: Int32Array
    table_starts: Int32Array
    tables: UInt8Array
    sets: Int64Array
    open_count: int
    open_cells: Int32Array
    stage_count: int
    stages: Annotated[AnyArray, array_type(Stage)]
    starts: Int32Array
    # A generation's checksum is the sum of its changed cells' keys. These are those without the new still life.
    keys: Int64Array
    undisturbed: Int64Array


class Stacks(NamedTuple):
    """All that the search changes."""

    cursor: Cursor
    status: Status
    choices: Annotated[AnyArray, array_type(Cursor)]
    values: UInt8Array
    # For each cell, the bits of the neighbours that are known to be alive, and of those that are unknown.
    live_bits: Int32Array
    unknown_bits: Int32Array
    domains: Int64Array
    # The cells whose domains have shrunk, with what those were before; and the cells that have been given values.
    trail: Int32Array
    old_domains: Int64Array
    assigned: Int32Array
    # The changed cells of all frames, where those of each begin, and each one's checksum.
    changed: Int32Array
    frame_starts: Int32Array
    checksums: Int64Array
    # The first frame of each stage.
    stage_starts: Int32Array
    # The cells whose next state needs a choice, and which of their neighbours have changed.
    pending: Int32Array
    pending_changes: Int32Array
    # For each stage: the cells of the rotor, and each cell's place among those, which may be out of date.
    rotor: Int32Array
    rotor_places: Int32Array
    # Used within one step: the cells beside changed ones, and which neighbours of each cell have changed.
    neighbours: Int32Array
    changes: Int32Array
