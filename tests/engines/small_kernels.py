"""Kernels that touch one place, for showing what the bounds checks catch. Run as a program, it prints what they did."""

import json
from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels import intrinsics
from lifelab.engines.kernels.intrinsics import (
    as_words,
    inlined,
    kernel,
    nonzero_bytes,
    offset,
    pointer,
    pointers,
    record_at,
)
from lifelab.engines.kernels.support.arguments import Record, UInt8Array, array_type, record

# The product's cache is no place for a test's kernel.
intrinsics.cache_folder = lambda: None

LENGTH = 100
ACCESSES = READ, WRITE, WORD, VECTOR, RECORD, ARRAY = range(6)
PLACES = range(-1, LENGTH + 1)


@record
class Tally(Record):
    total: int


class Memory(NamedTuple):
    cells: UInt8Array
    tallies: Annotated[AnyArray, array_type(Tally)]
    tally: Tally


@inlined
def _read(memory: Memory, place: int) -> int:
    return memory.cells[place]


@kernel
def touch(memory: Memory, access: int, place: int) -> None:
    cells = pointer(memory.cells)
    if access == READ:
        _read(pointers(memory), place)
    elif access == WRITE:
        offset(cells, 10)[place - 10] = 1
    elif access == WORD:
        as_words(cells)[place] = 1
    elif access == VECTOR:
        nonzero_bytes(offset(cells, place))
    elif access == RECORD:
        record_at(pointer(memory.tallies), place).total += 1
    else:
        memory.cells[place] = 1
    memory.tally.total += 1


def allowed_places(access):
    """The places at which that access raises no IndexError."""
    # The arrays lie within larger ones, so a check that is missing fails the test and harms nothing.
    cells = np.zeros(20 * LENGTH, np.uint8)[LENGTH : 2 * LENGTH]
    memory = Memory(cells, np.zeros(3 * LENGTH, Tally)[LENGTH : 2 * LENGTH], Tally())
    allowed = []
    for place in PLACES:
        try:
            touch(memory, access, place)
        except IndexError:
            continue
        allowed.append(place)
    assert memory.tally.total == len(allowed)
    return allowed


if __name__ == "__main__":
    print(json.dumps([allowed_places(access) for access in ACCESSES]))
