"""Trying gliders on a still life, millions of times a second.

A trial is a background and a projectile. The background is the start, with any gliders that have been sent at it
already. The projectile is a few more gliders, such as two that collide and make a spark. Each is run once alone, which
gives a film of it. The two films tell, for all offsets at once, when the projectile first comes near the background.
A trial begins only then, and most soon end, when the last cell of the start is gone.
"""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray, Ints
from lifelab.engines.kernels.intrinsics import called, inlined, kernel, lowest_bit, pointer, without_lowest_bit
from lifelab.engines.kernels.steps.bitboards import (
    BitBoard,
    cleared,
    grown,
    hash_of,
    is_empty,
    load_board,
    occupied_rows,
    on_rim,
    population,
    row_of,
    stepped,
    store_board,
    widened,
)
from lifelab.engines.kernels.steps.films import (
    FILM_ROWS,
    FIRST_FRAME,
    LAST_FRAME,
    frame_of,
    offsets_that_touch,
    record_film,
    shifted_frame,
)
from lifelab.engines.kernels.steps.finds import Finds, keep_step
from lifelab.engines.kernels.steps.layout import AGE, GLIDER_COLUMNS, MAX_GLIDERS, MIDDLE, SIDE, UNKNOWN_COST, X, Y
from lifelab.engines.kernels.steps.replay import (
    NEVER,
    StepRecord,
    Steps,
    fill_in,
    gliders_to_clear,
    has_made,
    make_clean,
    replay,
    run_core,
)
from lifelab.engines.kernels.steps.shapes import (
    Known,
    cost_in,
    cost_to_beat,
    first_cell_alone,
    is_connected,
    islands_at,
    key_of,
    still_life_at,
)
from lifelab.engines.kernels.support.arguments import Int64Array, Record, UInt32Array, array_type, record

# A projectile may strike between these ages. Its gliders meet at about 0.
_FIRST_AGE = -12
_LAST_AGE = 40
# It may strike from this long before the start is touched, and for this long.
_EARLY_GENERATIONS = 6
_OPEN_GENERATIONS = 44
# A projectile is tried with this many timings. Its gliders meet at most so long before it may strike.
_TIMINGS = 4
_MAX_LEAD_GENERATIONS = 20
# A glider's trail is drawn from one frame in this many, in which it moves two cells.
_TRAIL_GENERATIONS = 8
_MAX_TRIAL_GENERATIONS = 200
# A trial is looked at once in this many generations.
_CHECK_GENERATIONS = 4
# The most gliders that clear up after a step that makes its product cheaper, and after one that is only a template.
_MAX_CLEANERS = 5
_MAX_TEMPLATE_CLEANERS = 2
# A trial that makes its goal counts as nearer for each look at which that still stands, up to this many.
_MAX_LOOKS_HELD = 8
# Without a goal, a lead must keep its start wounded for a random time of up to this long.
_MAX_WOUNDED_GENERATIONS = 24
# Knuth's linear congruential generator.
_RANDOM_FACTOR = 6364136223846793005
_RANDOM_INCREMENT = 1442695040888963407
# The ash that has been judged is remembered in this many slots, as a hash with the gliders in its lowest bits.
_MEMORY_SLOTS = 1 << 17
_GLIDER_BITS = 5
_GLIDER_MASK = (1 << _GLIDER_BITS) - 1


class Tactics(NamedTuple):
    # What the start of the backgrounds costs.
    start_cost: int
    trials_per_background: int
    # A trial has at most this many gliders.
    max_gliders: int
    # Whether a trial ends when nothing of the start is left.
    is_local: bool
    # A wrong cell within two of the goal counts 1. It counts this much more if it touches the goal, and this much
    # more again if it is one in which the start and the goal differ.
    touching_weight: int
    changed_weight: int


class Projectiles(NamedTuple):
    # Indexed [projectile, glider, column]. The first `sizes` gliders of each count.
    gliders: Annotated[AnyArray, array_type(np.int16, 3)]
    sizes: Int64Array


class Leads(NamedTuple):
    """For each background, its most promising trial, and a score for that. Less is better; NEVER means none."""

    steps: Steps
    scores: Int64Array


@record
class _Volley(Record):
    """Where the work stands."""

    random: int
    background: int
    projectile: int
    # A projectile may strike between these generations of the background.
    opens: int
    closes: int
    # Without a goal, a trial is promising if it leaves the start wounded but alive for this many generations.
    min_wounded: int
    # The projectile is moved by (dx, dy), and is that many generations later.
    dx: int
    dy: int
    delay: int
    # The generation at which it strikes.
    generation: int


class TrialMemory(NamedTuple):
    background_film: UInt32Array
    projectile_film: UInt32Array
    # The cells that could interact with the background, and those of the start that have been alive throughout.
    halo_film: UInt32Array
    untouched_film: UInt32Array
    # Its one frame is the start with its neighbours.
    start_film: UInt32Array
    judged_ashes: Int64Array
    volley: _Volley


class _Job(NamedTuple):
    backgrounds: Steps
    projectiles: Projectiles
    tactics: Tactics
    known: Known
    memory: TrialMemory
    finds: Finds
    leads: Leads


class _Trial(NamedTuple):
    is_settled: bool
    ash: BitBoard
    untouched: BitBoard
    # For how many generations the start was neither whole nor gone.
    wounded: int
    # How near it came to the goal.
    distance: int


def new_memory(seed: int) -> TrialMemory:
    films = {name: np.zeros(FILM_ROWS, np.uint32) for name in TrialMemory._fields if name.endswith("_film")}
    return TrialMemory(**films, judged_ashes=np.zeros(_MEMORY_SLOTS, np.int64), volley=_Volley(seed))


@inlined
def _random_below(volley: _Volley, limit: int) -> int:
    volley.random = volley.random * _RANDOM_FACTOR + _RANDOM_INCREMENT
    return (volley.random >> 32 & 0x7FFFFFFF) * limit >> 31


@called
def _set_background(job: _Job, background: StepRecord) -> None:
    """Film a background, and see when a projectile is worth sending at it."""
    film, volley = pointer(job.memory.background_film), job.memory.volley
    start = untouched = load_board(background.start)
    record_film(film, start, background.gliders, background.core, LAST_FRAME)
    store_board(frame_of(pointer(job.memory.start_film), FIRST_FRAME), grown(start))
    touched = NEVER
    last_of_use = FIRST_FRAME
    for generation in range(FIRST_FRAME, LAST_FRAME + 1):
        board = load_board(frame_of(film, generation))
        untouched &= board
        store_board(frame_of(pointer(job.memory.halo_film), generation), grown(grown(board)))
        store_board(frame_of(pointer(job.memory.untouched_film), generation), untouched)
        if touched == NEVER and not is_empty(untouched ^ start):
            touched = generation
        is_changing = not is_empty(board ^ load_board(frame_of(film, generation - 2)))
        if is_changing and not (job.tactics.is_local and is_empty(untouched)):
            last_of_use = generation
    volley.opens = (0 if touched == NEVER else touched) - _EARLY_GENERATIONS
    volley.closes = max(volley.opens, min(last_of_use, volley.opens + _OPEN_GENERATIONS))
    if not background.core:
        volley.opens = _FIRST_AGE
        volley.closes = _LAST_AGE


@called
def _offsets_in_the_way(job: _Job, start: BitBoard) -> BitBoard:
    """The shifts at which the projectile's gliders would have flown through the start on their way in."""
    film = pointer(job.memory.projectile_film)
    trail = cleared(start)
    for age in range(FIRST_FRAME, _FIRST_AGE, _TRAIL_GENERATIONS):
        trail |= load_board(frame_of(film, age))
    return offsets_that_touch(pointer(job.memory.start_film), FIRST_FRAME, trail)


@inlined
def _run_trial(board: BitBoard, untouched: BitBoard, start: BitBoard, goal: BitBoard, tactics: Tactics) -> _Trial:
    has_goal = not is_empty(goal)
    touching_goal = grown(goal)
    near_goal = grown(touching_goal)
    wounded = held = 0
    distance = NEVER
    for _ in range(_MAX_TRIAL_GENERATIONS // _CHECK_GENERATIONS):
        first = stepped(board)
        second = stepped(first)
        third = stepped(second)
        board = stepped(third)
        untouched &= first & second & third & board
        if (tactics.is_local and is_empty(untouched)) or not is_empty(on_rim(second | board)):
            break
        wounded += 0 if is_empty(start & ~board) else _CHECK_GENERATIONS
        if has_goal:
            wrong = (third ^ goal) | (board ^ goal)
            touching = population(wrong & touching_goal)
            changed = population(wrong & (start ^ goal))
            near = population(wrong & near_goal)
            held = min(held + (touching == 0), _MAX_LOOKS_HELD)
            penalty = near + tactics.touching_weight * touching + tactics.changed_weight * changed
            distance = min(distance, penalty - held)
        if is_empty(board ^ second):
            return _Trial(True, board, untouched, wounded, distance)
    return _Trial(False, board, untouched, wounded, distance)


@called
def _put_together(job: _Job, step: StepRecord) -> None:
    """Write the start, the goal and the gliders of the present trial."""
    volley = job.memory.volley
    background = job.backgrounds[volley.background]
    store_board(step.start, load_board(background.start))
    store_board(step.product, load_board(background.product))
    step.core = step.cost = background.core + job.projectiles.sizes[volley.projectile]
    added = job.projectiles.gliders[volley.projectile]
    # A step's generation 0 is about when its start is first touched.
    delay = volley.delay if background.core else volley.delay - volley.generation
    for index in range(background.core):
        for column in range(GLIDER_COLUMNS):
            step.gliders[index, column] = background.gliders[index, column]
    for index in range(background.core, step.core):
        for column in range(GLIDER_COLUMNS):
            step.gliders[index, column] = added[index - background.core, column]
        step.gliders[index, X] += volley.dx
        step.gliders[index, Y] += volley.dy
        step.gliders[index, AGE] -= delay


@called
def _offer(job: _Job, product: BitBoard, trial: _Trial, core: int) -> bool:
    """Keep the present trial as a step if it makes the product more cheaply. False if it fails when replayed."""
    start_cost = job.tactics.start_cost
    key = key_of(product)
    best_total = cost_to_beat(job.known, product, key)
    max_cost = min(best_total - 1 - start_cost, core + _MAX_CLEANERS)
    if best_total and not is_empty(trial.untouched):
        max_cost = max(max_cost, core + _MAX_TEMPLATE_CLEANERS)
    max_cost = min(max_cost, cost_in(job.finds.reached, key, UNKNOWN_COST) - 1 - start_cost, MAX_GLIDERS)
    if core + gliders_to_clear(trial.ash ^ product) > max_cost:
        return True
    step = job.finds.steps[job.finds.tally.steps]
    _put_together(job, step)
    store_board(step.product, product)
    run = run_core(step)
    if not has_made(run, product):
        return False
    if make_clean(step, run, max_cost, True) and fill_in(step, run) and step.start_key != key:
        keep_step(job.finds, key, start_cost + step.cost)
    return True


@called
def _judge_ash(job: _Job, trial: _Trial, start: BitBoard, core: int) -> None:
    """Offer the still lifes that a trial has left, unless as few gliders have left the same ash before."""
    ash = trial.ash
    mark = hash_of(ash) & ~_GLIDER_MASK
    slot = mark >> 32 & (_MEMORY_SLOTS - 1)
    if mark <= job.memory.judged_ashes[slot] <= mark + core:
        return
    is_sound = True
    is_whole = False
    # What is left of the start is one product; if nothing is, each island may be one.
    rest = ash
    while is_sound and not is_empty(rest):
        if is_empty(trial.untouched):
            seed = first_cell_alone(rest)
            rest &= ~islands_at(seed, ash)
        else:
            seed = trial.untouched
            rest = cleared(ash)
        product = still_life_at(seed, ash)
        is_whole |= is_empty(product ^ ash)
        if not is_empty(product) and not is_empty(product ^ start):
            is_sound = _offer(job, product, trial, core)
    if is_sound and not is_whole and is_empty(ash ^ stepped(ash)) and is_connected(ash):
        is_sound = _offer(job, ash, trial, core)
    if is_sound:
        job.memory.judged_ashes[slot] = mark + core


@called
def _strike(job: _Job, age: int, offsets: BitBoard) -> None:
    """Try the projectile at each of the shifts at which it first touches the background at that age."""
    volley = job.memory.volley
    background = job.backgrounds[volley.background]
    core = background.core + job.projectiles.sizes[volley.projectile]
    start, goal = load_board(background.start), load_board(background.product)
    scene = load_board(frame_of(pointer(job.memory.background_film), volley.generation))
    untouched = load_board(frame_of(pointer(job.memory.untouched_film), volley.generation))
    job.finds.tally.trials += population(offsets)
    rows = occupied_rows(offsets)
    while rows:
        volley.dy = lowest_bit(rows) - MIDDLE
        bits = row_of(offsets, lowest_bit(rows))
        rows = without_lowest_bit(rows)
        while bits:
            volley.dx = lowest_bit(bits) - MIDDLE
            bits = without_lowest_bit(bits)
            board = scene | shifted_frame(pointer(job.memory.projectile_film), age, volley.dx, volley.dy)
            trial = _run_trial(board, untouched, start, goal, job.tactics)
            if trial.is_settled and not is_empty(trial.ash) and not is_empty(trial.ash ^ start):
                _judge_ash(job, trial, start, core)
            score = trial.distance
            if is_empty(goal) and trial.wounded >= volley.min_wounded:
                score = _random_below(volley, NEVER)
            if score < job.leads.scores[volley.background]:
                job.leads.scores[volley.background] = score
                _put_together(job, job.leads.steps[volley.background])


@called
def _fire_projectile(job: _Job) -> None:
    """Try the chosen projectile all round the background, with a few timings."""
    volley = job.memory.volley
    background = job.backgrounds[volley.background]
    start = load_board(background.start)
    film = pointer(job.memory.projectile_film)
    gliders = job.projectiles.gliders[volley.projectile]
    record_film(film, cleared(start), gliders, job.projectiles.sizes[volley.projectile], _LAST_AGE)
    in_the_way = _offsets_in_the_way(job, start)
    for _ in range(_TIMINGS if background.core else 1):
        volley.delay = 0
        if background.core:
            earliest = volley.opens - _MAX_LEAD_GENERATIONS
            volley.delay = earliest + _random_below(volley, volley.closes + _EARLY_GENERATIONS - earliest)
        tried = in_the_way
        for age in range(_FIRST_AGE, min(_LAST_AGE, volley.closes - volley.delay) + 1):
            volley.generation = age + volley.delay
            offsets = offsets_that_touch(
                pointer(job.memory.halo_film), volley.generation, load_board(frame_of(film, age))
            )
            if age > _FIRST_AGE and volley.generation >= volley.opens and not is_empty(offsets & ~tried):
                _strike(job, age, offsets & ~tried)
            tried |= offsets


@kernel
def fire(
    backgrounds: Steps, projectiles: Projectiles, tactics: Tactics, known: Known, memory: TrialMemory, finds: Finds
) -> tuple[AnyArray, Ints]:
    """Try random projectiles on each background, whose `product` is its goal, or empty. Gives the `Leads`."""
    leads = Leads(backgrounds.copy(), np.full(len(backgrounds), NEVER))
    job = _Job(backgrounds, projectiles, tactics, known, memory, finds, leads)
    volley = memory.volley
    for index in range(len(backgrounds)):
        volley.background = index
        volley.min_wounded = 1 + _random_below(volley, _MAX_WOUNDED_GENERATIONS)
        _set_background(job, backgrounds[index])
        last_trial = finds.tally.trials + tactics.trials_per_background
        while finds.tally.trials < last_trial:
            # A projectile that is too large, or never strikes, counts as a trial, so that the loop ends.
            finds.tally.trials += 1
            volley.projectile = _random_below(volley, len(projectiles.sizes))
            if backgrounds[index].core + projectiles.sizes[volley.projectile] <= tactics.max_gliders:
                _fire_projectile(job)
    return leads.steps, leads.scores


@kernel
def ash_of_fleets(projectiles: Projectiles) -> tuple[Ints, Ints]:
    """For each projectile alone, the generation by which it has settled, or NEVER, and its population then."""
    ends = np.full(len(projectiles.sizes), NEVER)
    populations = np.zeros(len(projectiles.sizes), np.int64)
    empty = widened(load_board(np.zeros(SIDE, np.uint32)))
    for index in range(len(ends)):
        run = replay(empty, projectiles.gliders[index], projectiles.sizes[index])
        if run.is_settled:
            ends[index] = run.end
            populations[index] = population(run.ash)
    return ends, populations
