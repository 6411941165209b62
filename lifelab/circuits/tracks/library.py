"""The library's components as measured parts. `scripts/measure_components.py` stores them, since that takes a while."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec
import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.machines.bare_conduits import store_spare_eaters
from lifelab.analysis.machines.components import cycle_of, library_components
from lifelab.analysis.objects.cycle import Cycle, box_of
from lifelab.analysis.objects.signals import Signal, common_kinds, find_signals
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.tracks.measured import MeasuredPart, measure
from lifelab.core import LIFE, ORIENTATIONS, Ints, QuadTree
from lifelab.storage.folders import PATTERNS

TRACK_PARTS_PATH = PATTERNS / "track-parts.jsonl"
EATER = "Eater 1"
_EATER = np.array([(4, 4), (5, 4), (4, 5), (6, 5), (6, 6), (6, 7), (7, 7)])
_GLIDER_TO_EAT = np.array([(-1, -2), (0, -1), (-2, 0), (-1, 0), (0, 0)])


class _Cells(NamedTuple):
    """The bits of a box with the corner (x, y), row by row."""

    x: int
    y: int
    width: int
    bits: bytes

    @classmethod
    def of(cls, cells: Ints) -> _Cells:
        box = box_of(cells)
        return cls(box.x, box.y, box.width, np.packbits(QuadTree.from_cells(cells).window(box)).tobytes())

    def loaded(self) -> Ints:
        y, x = np.divmod(np.flatnonzero(np.unpackbits(np.frombuffer(self.bits, np.uint8))), self.width)
        return np.stack([x + self.x, y + self.y], axis=1)


class _Signal(NamedTuple):
    kind: str
    # Its place in ORIENTATIONS.
    orientation: int
    x: int
    y: int
    birth: int

    @classmethod
    def of(cls, signal: Signal) -> _Signal:
        return cls(signal.kind.name, ORIENTATIONS.index(signal.orientation), signal.x, signal.y, signal.birth)

    def loaded(self) -> Signal:
        kind = next(kind for kind in common_kinds(LIFE) if kind.name == self.kind)
        return Signal(kind, ORIENTATIONS[self.orientation], self.x, self.y, self.birth)


class _Output(NamedTuple):
    signal: _Signal
    since: int
    taken: int
    cells: _Cells

    @classmethod
    def of(cls, output: Removal) -> _Output:
        return cls(_Signal.of(output.signal), output.since, output.taken, _Cells.of(output.cells))

    def loaded(self) -> Removal:
        return Removal(self.signal.loaded(), self.since, self.taken, self.cells.loaded())


class StoredPart(msgspec.Struct, frozen=True, omit_defaults=True):
    """A line of the file. Its fields are those of a `MeasuredPart`."""

    name: str
    period: int
    repeat_time: int
    every: int
    input: _Signal
    entry: _Cells
    entry_generation: int
    outputs: tuple[_Output, ...]
    end: int
    scaffold: _Cells
    footprint: _Cells
    bare: StoredPart | None = None

    @classmethod
    def of(cls, part: MeasuredPart) -> StoredPart:
        return cls(
            name=part.name,
            period=part.scaffold.period,
            repeat_time=part.repeat_time,
            every=part.every,
            input=_Signal.of(part.input),
            entry=_Cells.of(part.entry),
            entry_generation=part.entry_generation,
            outputs=tuple(map(_Output.of, part.outputs)),
            end=part.end,
            scaffold=_Cells.of(part.scaffold.phases[0]),
            footprint=_Cells.of(part.footprint),
            bare=cls.of(part.bare) if part.bare else None,
        )

    def loaded(self) -> MeasuredPart:
        return MeasuredPart(
            name=self.name,
            scaffold=cycle_of(self.scaffold.loaded(), self.period),
            footprint=self.footprint.loaded(),
            input=self.input.loaded(),
            entry=self.entry.loaded(),
            entry_generation=self.entry_generation,
            outputs=tuple(output.loaded() for output in self.outputs),
            end=self.end,
            repeat_time=self.repeat_time,
            every=self.every,
            bare=self.bare.loaded() if self.bare else None,
        )


@cache
def library_parts() -> dict[str, MeasuredPart]:
    """By name: the eater, and the components that pass a signal on."""
    lines = msgspec.json.Decoder(StoredPart).decode_lines(TRACK_PARTS_PATH.read_bytes())
    return {line.name: line.loaded() for line in lines}


def measure_library_parts() -> Iterator[MeasuredPart]:
    [glider], _ = find_signals(_GLIDER_TO_EAT, common_kinds(LIFE))
    drawings = [(EATER, Cycle((_EATER,), (0, 0)), glider)]
    drawings += [(component.name, component.scaffold, component.input) for component in library_components(LIFE)]
    for name, scaffold, signal in drawings:
        if part := measure(name, scaffold, signal, LIFE, Budget()):
            yield part


def store_library_parts(parts: Sequence[MeasuredPart]) -> None:
    TRACK_PARTS_PATH.write_bytes(msgspec.json.Encoder().encode_lines(map(StoredPart.of, parts)))
    pairs = ((part.name, part.scaffold.phases[0], part.bare.scaffold.phases[0]) for part in parts if part.bare)
    store_spare_eaters({name: whole[~among(whole, bare)] for name, whole, bare in pairs})
