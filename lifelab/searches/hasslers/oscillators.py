"""Making an oscillator of a board that the kernel has seen to repeat: without debris or spare catalysts, and named."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import Cycle, with_neighbours
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.symmetry import among, canonical_keys
from lifelab.core import AnyArray, Cell, Ints, Pattern, Progress, QuadTree, Rule, Symmetry
from lifelab.engines.kernels.catalysts.layout import HEIGHT, LEAST_PERIOD
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.formats.writer import write_text
from lifelab.searches.catalysts.shapes import CatalystShape
from lifelab.searches.catalysts.trials.boards import board_of_cells, cells_of
from lifelab.searches.catalysts.trials.searching import Stepper
from lifelab.searches.hasslers.finds import Oscillator
from lifelab.searches.hasslers.tables import FORBIDDEN, HORIZON_GENERATIONS

# Of the hashes of an oscillator's phases, the least so many are kept. Its variants nearly always share one of those.
_PHASE_KEYS = 6
_CYCLES_REMEMBERED = 2000


class PlacedCatalyst(NamedTuple):
    """A catalyst together with its copies, as boards of the window: their cells, and those with their neighbours."""

    name: str
    cells: Ints
    zone: Ints

    def is_whole_in(self, boards: Ints) -> AnyArray:
        return np.asarray((boards & self.zone == self.cells).all(axis=-1))


def placed_catalysts(places: AnyArray, shapes: Sequence[CatalystShape], symmetry: Symmetry) -> list[PlacedCatalyst]:
    """`places` is one row of the kernel's proposals."""
    catalysts = []
    for number, left, top, _contact in places.tolist():
        shape = shapes[number]
        cells = np.array(list(symmetry.images((left + x, top + y) for x, y in shape.cells)))
        catalysts.append(PlacedCatalyst(shape.name, board_of_cells(cells), board_of_cells(with_neighbours(cells))))
    return catalysts


def with_catalysts(start: Ints, catalysts: Sequence[PlacedCatalyst]) -> Ints:
    return np.asarray(np.bitwise_or.reduce([start[:HEIGHT], *(each.cells for each in catalysts)]))


class _Object(NamedTuple):
    """What is known of an oscillator whatever its phase."""

    cycle: Cycle
    apgcode: str
    phase_keys: tuple[int, ...]


class OscillatorFinder:
    """For one thread. `corner` is that of the window, on the user's board."""

    def __init__(self, rule: Rule, corner: Cell) -> None:
        self._stepper = Stepper(rule)
        self._rule = rule
        self._corner = corner
        self._forbidden = board_of_cells(np.argwhere(FORBIDDEN)[:, ::-1])
        # Many starts and sets lead to one cycle, and to take that apart is slow.
        self._objects: dict[bytes, _Object | None] = {}

    def pattern_of(self, cells: Ints) -> Pattern:
        return Pattern(QuadTree.from_cells(cells).shifted(*self._corner), self._rule)

    def oscillator(
        self, start: Ints, catalysts: list[PlacedCatalyst], period: int, progress: Progress
    ) -> Oscillator | None:
        """None if nothing that needs a catalyst repeats on the open plane."""
        boards = self._stepper.run(with_catalysts(start, catalysts), HORIZON_GENERATIONS)
        generation = int((boards[:-period] == boards[period:]).all(axis=1).argmax())
        phases = boards[generation : generation + period]
        needed = []
        for catalyst in catalysts:
            lesser = self._without(catalyst, phases)
            if lesser is not None:
                phases = lesser
            elif catalyst.is_whole_in(phases).any():
                needed.append(catalyst)
        if not needed:
            return None
        # The cycle is looked up from the phase that comes first as bytes, whichever it was met in.
        first = min(range(period), key=lambda phase: phases[phase].tobytes())
        found = self._object(np.roll(phases, -first, axis=0), needed, progress)
        if not found:
            return None
        cells = found.cycle.at(-first)
        return Oscillator(
            period=found.cycle.period,
            apgcode=found.apgcode,
            rle=write_text(self.pattern_of(cells)),
            population=len(cells),
            generation=generation,
            cells=min(map(len, found.cycle.phases)),
            catalysts=tuple(each.name for each in needed if among(cells_of(each.cells), found.cycle.envelope).any()),
            phase_keys=found.phase_keys,
        )

    def _without(self, catalyst: PlacedCatalyst, phases: Ints) -> Ints | None:
        """The same phases without that catalyst, if they repeat just as often so."""
        is_whole = catalyst.is_whole_in(phases)
        if not is_whole.any():
            return None
        period = len(phases)
        phase = int(is_whole.argmax())
        # The first period is for any spark to die that the catalyst has trimmed.
        boards = self._stepper.run(phases[phase] ^ catalyst.cells, 2 * period)[period:]
        repeats_at = np.flatnonzero((boards == boards[0]).all(axis=1))
        if repeats_at.tolist() != [0, period] or (boards & self._forbidden).any():
            return None
        return np.roll(boards[:period], phase, axis=0)

    def _object(self, phases: Ints, catalysts: list[PlacedCatalyst], progress: Progress) -> _Object | None:
        key = np.concatenate([phases[0], with_catalysts(np.zeros(HEIGHT, np.int64), catalysts)]).tobytes()
        if key not in self._objects:
            if len(self._objects) >= _CYCLES_REMEMBERED:
                self._objects.clear()
            self._objects[key] = self._new_object(phases, catalysts, progress)
        return self._objects[key]

    def _new_object(self, phases: Ints, catalysts: list[PlacedCatalyst], progress: Progress) -> _Object | None:
        """Of the objects that have a catalyst in them, the one with the longest period."""
        whole = Cycle(tuple(map(cells_of, phases)), (0, 0))
        catalyst_cells = np.concatenate([cells_of(each.cells) for each in catalysts])
        pieces = split(whole, self._rule, check=progress.check)
        hasslers = [
            each for each in pieces if each.period >= LEAST_PERIOD and among(catalyst_cells, each.envelope).any()
        ]
        if not hasslers:
            return None
        cycle = max(hasslers, key=lambda each: each.period)
        pattern = self.pattern_of(cycle.phases[0])
        if advanced(pattern, cycle.period, AT_ONCE).alive != pattern.alive:
            return None
        apgcode = apgcode_of(cycle, self._rule, check=progress.check)
        return _Object(cycle, apgcode, _phase_keys(cycle, with_neighbours(catalyst_cells)))


def _phase_keys(cycle: Cycle, catalyst_zone: Ints) -> tuple[int, ...]:
    regions = (phase[~among(phase, catalyst_zone)] for phase in cycle.phases)
    # JSON's integers are read back as signed.
    keys = {int(canonical_keys(region[None])[0]) >> 1 for region in regions if len(region)}
    return tuple(sorted(keys)[:_PHASE_KEYS])
