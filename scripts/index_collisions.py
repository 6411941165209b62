"""Write patterns/collisions.npz: the glider, every collision of two, and the most useful collisions of three.

Each pair is met by a third glider from every side, on every lane and at every time. A collision is worth keeping if it
is among the quickest few to reach some state, and the smaller that state, the more: small states are the likeliest
ingredients of a reaction, and the cleanest sparks. It takes about a minute, and always gives the same file.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from scipy import ndimage

from lifelab.analysis.objects.symmetry import canonical_keys
from lifelab.core import LIFE, AnyArray, Ints, Words
from lifelab.engines.kernels.ingredient_kernels import SIDE, boards_of
from lifelab.engines.kernels.steps.layout import GLIDER_PERIOD
from lifelab.searches.collisions.fleets import HEADINGS, fleet_cells, glider_cells
from lifelab.searches.collisions.gliders import contacts_of, pairs
from lifelab.searches.collisions.runner import CollisionRunner
from lifelab.searches.syntheses.workbench.from_soup.index import (
    INDEX,
    MAX_FRAME_GENERATION,
    MAX_FRAME_POPULATION,
    Index,
    frames_in,
    write_index,
)
from lifelab.searches.syntheses.workbench.from_soup.window import CENTRE, timed

# A pair first touches in this generation. The third glider comes near by the later one.
PAIR_CONTACT_GENERATION = 4
LAST_ARRIVAL_GENERATION = 44
# The third glider starts at most this far from the pair, in x and in y.
START_REACH_CELLS = 24
# A glider that is still whole this long after it came near has missed.
GENERATIONS_TO_STRIKE = 20
# A collision is kept if it is among so many quickest to reach a state of up to so many cells.
QUICKEST_PER_STATE = 3
MAX_STATE_POPULATION = 28
# A state is indexed for this many collisions, which bring their gliders from different sides.
COLLISIONS_PER_STATE = 10
COLLISIONS_PER_PART = 2048
STATE = np.dtype([("key", "u8"), ("collision", "i4"), ("generation", "u1"), ("population", "u1")])
PAST_GENERATIONS = 200


def triples_with(pair: Ints, runner: CollisionRunner) -> Index:
    """The pair with each third glider that strikes what it makes, from the generation in which that comes near."""
    near = range(-START_REACH_CELLS, START_REACH_CELLS + 1)
    choices = product(HEADINGS.tolist(), near, near, range(GLIDER_PERIOD))
    thirds = np.array([(*heading, x, y, age) for heading, x, y, age in choices])
    arrivals = arrivals_of(thirds, pair)
    is_in_time = (arrivals > 0) & (arrivals <= LAST_ARRIVAL_GENERATION)
    thirds, arrivals = thirds[is_in_time], arrivals[is_in_time]
    fleets = np.concatenate([np.broadcast_to(pair, (len(thirds), *pair.shape)), thirds[:, None]], axis=1)
    comes_from_afar = contacts_of(fleets, -PAST_GENERATIONS, PAIR_CONTACT_GENERATION) == PAIR_CONTACT_GENERATION
    checks = GLIDER_PERIOD * ((arrivals + GENERATIONS_TO_STRIKE) // GLIDER_PERIOD)
    has_missed = runner.stand_clear(fleet_cells(fleets), checks[:, None], glider_cells(thirds, checks)[:, None])[:, 0]
    is_kept = comes_from_afar & ~has_missed
    spans = np.column_stack([arrivals + 1, np.full(len(arrivals), MAX_FRAME_GENERATION)])
    return Index(fleets[is_kept], np.full(is_kept.sum(), 3), spans[is_kept])


def arrivals_of(gliders: Ints, pair: Ints) -> Ints:
    """The first generation in which each glider has a neighbour in common with what the pair makes; else -1."""
    boards = boards_of(timed(glider_cells(pair).reshape(-1, 2) + CENTRE, 0), 0, LAST_ARRIVAL_GENERATION)
    alive = np.unpackbits(boards.view(np.uint8), bitorder="little").reshape(-1, SIDE, SIDE)
    arrivals = np.full(len(gliders), -1)
    for generation, is_near in enumerate(ndimage.maximum_filter(alive, (1, 5, 5))):
        x, y = np.clip(glider_cells(gliders, generation) + CENTRE, 0, SIDE - 1).T
        arrivals[is_near[y, x].any(axis=0) & (arrivals < 0)] = generation
    return arrivals


def keys_of(frames: AnyArray, populations: Ints) -> Words:
    """For each frame, a hash that is the same in any orientation."""
    keys = np.zeros(len(frames), np.uint64)
    for population in np.unique(populations):
        chosen = frames[populations == population]
        bits = np.unpackbits(chosen.view(np.uint8), axis=1, bitorder="little").view(bool)
        y, x = np.divmod(np.flatnonzero(bits) % bits.shape[1], 8 * frames.itemsize)
        keys[populations == population] = canonical_keys(np.column_stack([x, y]).reshape(len(chosen), population, 2))
    return keys


def states_of(index: Index, max_population: int) -> AnyArray:
    """A record for the first time that each collision reaches each state of up to so many cells."""
    parts = []
    for first in range(0, len(index.fleets), COLLISIONS_PER_PART):
        frames, table = frames_in(index.part(slice(first, first + COLLISIONS_PER_PART)), max_population)
        populations = np.bitwise_count(frames).sum(axis=1, dtype=np.int64)
        states = np.rec.fromarrays([keys_of(frames, populations), first + table[:, 0], table[:, 1], populations], STATE)
        _, first_times = np.unique(states["key"] + table[:, 0].astype(np.uint64), return_index=True)
        parts.append(states[np.sort(first_times)])
    return np.concatenate(parts)


def first_few(states: AnyArray, order: str, count: int) -> AnyArray:
    """For each state, the first so many of its records by that field."""
    states = states[np.lexsort((states[order], states["key"]))]
    return states[np.arange(len(states)) - np.searchsorted(states["key"], states["key"]) < count]


def best_triples() -> Index:
    """Those that are among the quickest to reach a small state, in the order of their smallest such state."""
    runner = CollisionRunner(LIFE)
    triples = Index(*map(np.concatenate, zip(*(triples_with(pair, runner) for pair in pairs()), strict=True)))
    states = first_few(states_of(triples, MAX_STATE_POPULATION), "generation", QUICKEST_PER_STATE)
    smallest = np.full(len(triples.fleets), MAX_STATE_POPULATION + 1)
    np.minimum.at(smallest, states["collision"], states["population"])
    order = np.argsort(smallest, kind="stable")
    return with_short_spans(triples.part(order[smallest[order] <= MAX_STATE_POPULATION]))


def with_short_spans(index: Index) -> Index:
    """Each collision ends where it only repeats itself, or states that enough earlier collisions have."""
    states = first_few(states_of(index, MAX_FRAME_POPULATION), "collision", COLLISIONS_PER_STATE)
    ends = index.spans[:, 0].copy()
    np.maximum.at(ends, states["collision"], states["generation"])
    return index._replace(spans=np.column_stack([index.spans[:, 0], ends]))


def fewer_than_three() -> Index:
    glider = np.array([[(1, 1, 0, 0, 0)] * 3])
    fleets = pairs()[:, [0, 1, 1]]
    spans = [(0, 1), *[(PAIR_CONTACT_GENERATION + 1, MAX_FRAME_GENERATION)] * len(fleets)]
    return Index(np.concatenate([glider, fleets]), np.array([1, *[2] * len(fleets)]), np.array(spans))


def main(path: Path) -> None:
    index = Index(*map(np.concatenate, zip(fewer_than_three(), best_triples(), strict=True)))
    write_index(index, path)
    print(f"{len(index.fleets):,} collisions, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else INDEX)
