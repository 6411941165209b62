"""Running many small patterns to their end, and sorting what is left into clusters, within one call.

When the population has fallen into a rhythm, every cell that lives during the next few generations is marked, and
the marks are grouped into clusters that are out of each other's reach. The soup is over if every cluster is a shape
known to repeat within the marked time, and no ship is on course to meet anything. That is a proof, and the rhythm
only says when to try it.

Clusters come in endless variety, so the first try goes by islands of marks that touch. An island evolves as it
would alone if its marks are just those that it would make alone.

Shapes are known by a hash of their cells. `run_soups` returns whenever it needs Python, to be told of a new shape
for one, and goes on from there at the next call.
"""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import Pointer, inlined, kernel, pointer, pointers, record_at, signed
from lifelab.engines.kernels.soups.clusters import (
    MAX_CLUSTERS,
    TOO_MANY,
    Clustering,
    MarkCluster,
    cell_hash,
    cells_in_clusters,
    find_clusters,
    list_escaped,
    mark_round,
)
from lifelab.engines.kernels.soups.gliders import Escapes, remove_escaped
from lifelab.engines.kernels.soups.world import MAX_TILES, ROUND, SAMPLE_EVERY, Starts, World, begin, sample, step_round
from lifelab.engines.kernels.support.arguments import Int32, Int64Array2D, Record, array_type, record
from lifelab.engines.kernels.vectors.tile_layout import NEIGHBOURS

# The slots in the table of shapes.
MAX_SHAPES = 1 << 16
# No longer period is looked for, in generations.
LONGEST_PERIOD = 2400
# A call takes a few milliseconds, so that it can be cancelled.
_TILE_STEPS_PER_CALL = 100_000
# The proof is tried once the population has been the same for this many samples.
_CALM_SAMPLES = 3
# Any other rhythm is costly to find, so it is looked for only this often.
_RHYTHM_EVERY_SAMPLES = 32
# A rhythm must have held for two laps, and at least this long.
_MIN_RHYTHM_SAMPLES = 12
# How often the proof goes by islands, while it fails only because a ship is on its way.
_MAX_ISLAND_TRIES = 3
# Gliders are looked for this often, from when the first can have got clear.
_ESCAPE_EVERY_GENERATIONS = 3 * SAMPLE_EVERY
_FIRST_ESCAPE_GENERATION = 144
# How long to wait before the next try: after a strange shape, one that does not repeat, and a ship's arrival.
_STRANGE_SHAPE_DELAY = 4 * SAMPLE_EVERY
_UNSETTLED_DELAY = 2 * SAMPLE_EVERY
_ARRIVAL_DELAY = 6 * SAMPLE_EVERY
# The blinker, the toad, the beacon and the glider have no more cells than this.
_MAX_PLAIN_CELLS = 8
# Marks this many cells apart, or nearer, are of one island, and of one cluster.
_ISLAND_REACH = 1
_CLUSTER_REACH = 2
# A number of generations that stands for never.
_NEVER = 1e18
# In place of a delay: Python must first study a new shape.
_MUST_ASK = -1

# What `run_soups` returns.
FINISHED = 0
GOING_ON = 1
# The cluster `asked` is of a shape that the table lacks.
NEW_SHAPE = 2
# The soup has reached `next_milestone`.
MILESTONE = 3
OVERGROWN = 4

# The phases of a soup.
STARTING = 0
_RUNNING = 1
_JUDGING = 2


@record
class SoupState(Record):
    """How far a run of soups has got, and the proof for the present one."""

    # The number of the soup, and its phase.
    soup: int
    phase: int
    # The rows of `found` that are filled.
    found_count: int
    # The limits at which Python is asked what to do. The milestones are generations.
    max_population: int
    first_milestone: int
    next_milestone: int
    # The population's rhythm, in samples.
    lag: int
    # The first generation at which the proof may be tried again.
    next_try: int
    # The generations that a try marks, and how many of them are left in the present one.
    span: int
    left_to_mark: int
    reach: int
    # The tries that have failed on a shape that does not repeat, and those by islands that found every shape.
    failures: int
    island_tries: int
    # Whether the last try was put off because of a strange shape.
    was_put_off: int
    # The clusters, of which the last are the escaped gliders.
    cluster_count: int
    escaped_count: int
    # The cluster whose shape is new.
    asked: int


@record
class KnownShape(Record):
    """What a cluster with that key does when it is alone. The key of an empty slot is 0."""

    key: int
    marks_key: int
    # 0 if it does not repeat.
    period: int
    dx: int
    dy: int


@record
class SoupEnd(Record):
    """How a soup ended."""

    # Roughly when it settled, a generation at which its clusters hold, and its population then.
    lifespan: int
    generation: int
    population: int
    # Where its rows of `found` stop.
    found_end: int


@record
class FoundCluster(Record):
    """A cluster of a soup's ash: its slot in the table of shapes, and its corner."""

    shape: Int32
    x: Int32
    y: Int32


ShapeTable = Annotated[AnyArray, array_type(KnownShape)]


class SoupMemory(NamedTuple):
    """All that `run_soups` keeps from one call to the next."""

    state: SoupState
    world: World
    clustering: Clustering
    escapes: Escapes
    # Shapes by their key, with open addressing.
    shapes: ShapeTable
    found: Annotated[AnyArray, array_type(FoundCluster)]


@inlined
def _rhythm(world: World) -> int:
    """The lag, in samples, at which the population has lately repeated; else 0."""
    last = world.state.generation // SAMPLE_EVERY
    for lag in range(2, min(last // 4, LONGEST_PERIOD) + 1):
        wanted = max(2 * lag, _MIN_RHYTHM_SAMPLES)
        matched = 0
        while matched < wanted and world.populations[last - matched] == world.populations[last - matched - lag]:
            matched += 1
        if matched == wanted:
            return lag
    return 0


@inlined
def _is_time_to_try(state: SoupState, world: World) -> bool:
    generation = world.state.generation
    if generation < state.next_try:
        return False
    if not world.state.awake_count or world.state.calm_samples >= _CALM_SAMPLES:
        state.lag = 1
        return True
    if generation % (SAMPLE_EVERY * _RHYTHM_EVERY_SAMPLES):
        return False
    lag = _rhythm(world)
    if lag:
        state.lag = lag
        state.span = min(max(state.span, SAMPLE_EVERY * lag), LONGEST_PERIOD)
    return lag > 0


@inlined
def _shape_slot(shapes: Pointer, key: int) -> int:
    # A key's lowest bit is always set, so the slot comes from higher ones.
    slot = (key >> 8) & (MAX_SHAPES - 1)
    while record_at(shapes, slot).key and record_at(shapes, slot).key != key:
        slot = (slot + 1) & (MAX_SHAPES - 1)
    return slot


@inlined
def _overlap_times(speed: float, ahead: int, behind: int) -> tuple[float, float]:
    """When two stretches begin and cease to overlap, if they do so while one has moved between those distances."""
    if speed:
        return min(ahead / speed, behind / speed), max(ahead / speed, behind / speed)
    if ahead > 0 or behind < 0:
        return _NEVER, -_NEVER
    return 0.0, _NEVER


@inlined
def _contact(one: MarkCluster, other: MarkCluster, shapes: Pointer, are_islands: bool) -> float:
    """No sooner than in how many generations two clusters meet; else _NEVER."""
    a, b = record_at(shapes, one.shape), record_at(shapes, other.shape)
    speed_x = a.dx / a.period - b.dx / b.period
    speed_y = a.dy / a.period - b.dy / b.period
    if not (speed_x or speed_y or are_islands):
        return _NEVER
    # A box holds the last period's cells, so the next period's may lie a period's move beyond it.
    slack_x = _CLUSTER_REACH + abs(a.dx) + abs(b.dx)
    slack_y = _CLUSTER_REACH + abs(a.dy) + abs(b.dy)
    begins_x, ends_x = _overlap_times(speed_x, other.left - one.right - slack_x, other.right - one.left + slack_x)
    begins_y, ends_y = _overlap_times(speed_y, other.top - one.bottom - slack_y, other.bottom - one.top + slack_y)
    begins = max(0.0, begins_x, begins_y)
    return begins if begins <= min(ends_x, ends_y) else _NEVER


@inlined
def _soonest_contact(clusters: Pointer, count: int, shapes: Pointer, are_islands: bool) -> float:
    """No sooner than in how many generations any ship meets anything; else _NEVER."""
    soonest = _NEVER
    for index in range(count):
        cluster = record_at(clusters, index)
        shape = record_at(shapes, cluster.shape)
        if shape.dx or shape.dy:
            for other in range(count):
                if other != index:
                    soonest = min(soonest, _contact(cluster, record_at(clusters, other), shapes, are_islands))
    return soonest


@inlined
def _delay(state: SoupState, clusters: Pointer, shapes: Pointer) -> int:
    """0 if the clusters, all of known shapes, are the soup's end; else the generations until the next try."""
    are_islands = state.reach == _ISLAND_REACH
    state.reach = _CLUSTER_REACH
    count = state.cluster_count - state.escaped_count
    longest = 0
    for index in range(count):
        cluster = record_at(clusters, index)
        shape = record_at(shapes, cluster.shape)
        is_alone = shape.dx != 0 or shape.dy != 0 or shape.marks_key == cluster.marks_key
        if are_islands and (not shape.period or state.span % shape.period or not is_alone):
            return 1
        if not shape.period:
            # The group may be a piece of an oscillator that a longer look would see whole.
            state.failures += 1
            if state.failures > 1:
                state.span = min(2 * max(state.span, SAMPLE_EVERY), LONGEST_PERIOD)
            return _UNSETTLED_DELAY + state.span
        longest = max(longest, shape.period)
    if longest > state.span:
        state.span = (longest + ROUND - 1) // ROUND * ROUND
        return 1
    # A ship that is merely still on its way is no reason to give up on islands.
    if are_islands and state.island_tries < _MAX_ISLAND_TRIES:
        state.reach = _ISLAND_REACH
        state.island_tries += 1
    soonest = _soonest_contact(clusters, count, shapes, are_islands)
    return 0 if soonest == _NEVER else int(soonest) + _ARRIVAL_DELAY


@inlined
def _look_up_shapes(state: SoupState, clusters: Pointer, shapes: Pointer) -> bool:
    """Give each cluster its slot. False if the shape of one, which is then `asked`, is new."""
    for index in range(state.cluster_count):
        cluster = record_at(clusters, index)
        cluster.shape = _shape_slot(shapes, cluster.key)
        if not record_at(shapes, cluster.shape).key:
            state.asked = index
            return False
    return True


@inlined
def _lifespan(world: World, lag: int) -> int:
    """Roughly: when the population fell into its last rhythm."""
    index = world.state.generation // SAMPLE_EVERY
    while index >= lag and world.populations[index] == world.populations[index - lag]:
        index -= 1
    return max(index - lag + 1, 0) * SAMPLE_EVERY


@inlined
def _begin_proof(state: SoupState) -> None:
    state.phase = _RUNNING
    state.next_milestone = state.first_milestone
    state.lag = 1
    state.span = ROUND
    state.reach = _ISLAND_REACH
    state.next_try = state.left_to_mark = state.failures = state.island_tries = state.escaped_count = 0
    state.was_put_off = False


@inlined
def _step(state: SoupState, world: World, escapes: Escapes) -> bool:
    """Go one round on, marking it if a try is under way. True if that was the last round to be marked."""
    is_first = not state.left_to_mark and _is_time_to_try(state, world)
    if is_first:
        state.left_to_mark = state.span
    is_marking = state.left_to_mark != 0
    if is_marking:
        mark_round(world, is_first)
        state.left_to_mark -= ROUND
    step_round(world)
    generation = world.state.generation
    if generation % SAMPLE_EVERY == 0:
        sample(world)
        if generation % _ESCAPE_EVERY_GENERATIONS == 0 and generation >= _FIRST_ESCAPE_GENERATION and not is_marking:
            state.escaped_count = remove_escaped(world, escapes, state.escaped_count)
    return is_marking and not state.left_to_mark


@inlined
def _finish_soup(state: SoupState, world: World, clustering: Clustering, found: Pointer, end: SoupEnd) -> None:
    for index in range(state.cluster_count):
        cluster = record_at(clustering.clusters, index)
        row = record_at(found, state.found_count + index)
        row.shape = cluster.shape
        row.x, row.y = cluster.live_left, cluster.live_top
    state.found_count += state.cluster_count
    end.lifespan = _lifespan(world, state.lag)
    end.generation = world.state.generation
    end.population = cells_in_clusters(clustering, state.cluster_count)
    end.found_end = state.found_count
    state.soup += 1
    state.phase = STARTING


@inlined
def _reason_to_pause(state: SoupState, world: World) -> int:
    """OVERGROWN or MILESTONE if Python must look at the soup before its next round; else GOING_ON."""
    board = world.state
    most_tiles = board.tile_count + NEIGHBOURS * board.awake_count + 1
    if board.population > state.max_population or most_tiles >= MAX_TILES:
        return OVERGROWN
    if board.generation >= state.next_milestone:
        return MILESTONE
    return GOING_ON


@inlined
def _has_strange_cluster(state: SoupState, clusters: Pointer) -> bool:
    """Whether any cluster is neither still nor small."""
    for index in range(state.cluster_count - state.escaped_count):
        cluster = record_at(clusters, index)
        is_still = cluster.marks_key | 1 == cluster.key
        if not is_still and cluster.end_cell - cluster.first_cell > _MAX_PLAIN_CELLS:
            return True
    return False


@inlined
def _judge(state: SoupState, world: World, clustering: Clustering, shapes: Pointer) -> int:
    """0 if the soup is over; else the generations until the next try, or _MUST_ASK.

    The table of shapes holds whatever earlier soups have left, so the answer must not depend on what it lacks.
    """
    if not state.was_put_off and world.state.awake_count and _has_strange_cluster(state, clustering.clusters):
        # Most strange shapes are a reaction still under way, and are gone a little later.
        state.was_put_off = True
        return _STRANGE_SHAPE_DELAY
    if not _look_up_shapes(state, clustering.clusters, shapes):
        return _MUST_ASK
    state.was_put_off = False
    return _delay(state, clustering.clusters, shapes)


@kernel
def marks_key(cells: Int64Array2D) -> int:
    key = np.uint64(0)
    for index in range(len(cells)):
        key += cell_hash(cells[index, 0], cells[index, 1])
    return signed(key)


@kernel
def add_shape(shapes: ShapeTable, shape: KnownShape) -> int:
    """Put a shape in the table, and give its slot."""
    slot = _shape_slot(pointer(shapes), shape.key)
    shapes[slot] = shape
    return slot


@kernel
def run_soups(memory: SoupMemory, starts: Starts, ends: Annotated[AnyArray, array_type(SoupEnd)]) -> int:
    """Go on with the soups. Each that is over gets its row of `ends`, and each of its clusters a row of `found`."""
    state = memory.state
    world = pointers(memory.world)
    clustering = pointers(memory.clustering)
    escapes = pointers(memory.escapes)
    allowance = _TILE_STEPS_PER_CALL
    while state.soup < len(starts.bits):
        if allowance < 0 or state.found_count + MAX_CLUSTERS > len(memory.found):
            return GOING_ON
        if state.phase == STARTING:
            begin(world, starts, state.soup)
            _begin_proof(state)
        while state.phase == _RUNNING:
            reason = _reason_to_pause(state, world)
            if reason != GOING_ON or allowance < 0:
                return reason
            allowance -= world.state.awake_count + 1
            if _step(state, world, escapes):
                count = find_clusters(world, clustering, state.reach)
                if count == TOO_MANY:
                    return OVERGROWN
                list_escaped(clustering, count, escapes, state.escaped_count, world.state.generation)
                state.cluster_count = count + state.escaped_count
                state.phase = _JUDGING
        delay = _judge(state, world, clustering, pointer(memory.shapes))
        if delay == _MUST_ASK:
            return NEW_SHAPE
        if delay:
            state.next_try = world.state.generation + delay
            state.phase = _RUNNING
        else:
            _finish_soup(state, world, clustering, pointer(memory.found), record_at(ends, state.soup))
    return FINISHED
