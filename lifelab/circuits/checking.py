"""Whether something that geometry has fitted to a circuit clashes with it, and whether it works when it is run."""

from functools import reduce
from operator import xor
from typing import NamedTuple

from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import find_signals, ship_kinds
from lifelab.analysis.reactions.passage import Passage
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.circuit import Circuit
from lifelab.circuits.ports import Port
from lifelab.core import Ints, Progress, QuadTree, Viewport
from lifelab.core.periods import rounded_up
from lifelab.engines.auto import AutoEngine
from lifelab.engines.stepping import AT_ONCE, advance

# A run lasts twice as long as the reaction and then this long, so that a stream's next signals can do their harm.
_EXTRA_GENERATIONS = 120


class _Expectation(NamedTuple):
    """Cells that must be alive at a generation. An active object `is_removed` then, before it does any damage."""

    generation: int
    cells: Ints
    is_removed: bool = False


def clashes(cells: Ints, circuit: Circuit) -> bool:
    """Whether any of the cells lies on or beside a still life or an oscillator of the circuit."""
    return not circuit.blocked_cells.isdisjoint(map(tuple, cells.tolist()))


def works(cells: Ints, port: Port, circuit: Circuit, progress: Progress, engine: AutoEngine | None = None) -> bool:
    """Whether, with the cells added to the circuit, the port's input comes, its outputs appear and its stator lasts.

    Many checks are quicker if they are given the same engine to run on.
    """
    rule = circuit.pattern.rule
    added = QuadTree.from_cells(cells)
    if added & circuit.pattern.board.occupied or not rule.grid.holds(box_of(cells)):
        return False
    engine = engine or AutoEngine(options=AT_ONCE)
    engine.load(circuit.pattern.board | added, rule, 0)
    feeder = _feeder(port, circuit)
    end = _end_of_run(port, feeder)
    for expected in _expectations(port, circuit, end):
        advance(engine, max(expected.generation - engine.generation, 0), progress)
        if not _are_alive(expected.cells, engine):
            return False
        if expected.is_removed:
            engine.load(engine.snapshot() - QuadTree.from_cells(expected.cells), rule, expected.generation)
    if not feeder:
        return True
    # The Herschel that feeds the part sends a glider back, which some conduits need and others cannot stand.
    changes = [added, *map(QuadTree.from_cells, (feeder.scaffold.at(end), feeder.left_over, port.left_over))]
    strays = reduce(xor, changes, engine.snapshot().alive).cells()
    _, is_ship = find_signals(strays, ship_kinds(rule))
    return bool(is_ship.all())


def _feeder(port: Port, circuit: Circuit) -> Passage | None:
    """The passage through the circuit, if the port takes an active object that comes out of that."""
    return circuit.passage if any(_takes(port, removal) for removal in circuit.removals) else None


def _takes(port: Port, removal: Removal) -> bool:
    return port.input.in_usual_form.identity == removal.signal.identity


def _end_of_run(port: Port, feeder: Passage | None) -> int:
    """A generation by which all is over, and at which the part is in the phase in which it was added."""
    end = max(port.end + (port.end - port.contact), feeder.end if feeder else 0) + _EXTRA_GENERATIONS
    return rounded_up(end, port.period)


def _expectations(port: Port, circuit: Circuit, end: int) -> list[_Expectation]:
    """What a run must show, the earliest first."""
    expectations = [_Expectation(output.since, output.signal.cells(output.since)) for output in port.outputs]
    # The circuit's other conduits must go on working.
    others = [removal for removal in circuit.removals if removal.taken < end and not _takes(port, removal)]
    for removal in (*port.outputs, *others):
        if not removal.signal.is_ship:
            expectations.append(_Expectation(removal.taken, removal.cells, is_removed=True))
    if port.input.is_ship:
        expectations.append(_Expectation(port.contact, port.input.cells(port.contact)))
    expectations.append(_Expectation(end, port.stator))
    if port.reaction["product"]:
        expectations.append(_Expectation(end, port.left_over))
    return sorted(expectations, key=lambda expected: expected.generation)


def _are_alive(cells: Ints, engine: AutoEngine) -> bool:
    if not len(cells):
        return True
    box = box_of(cells)
    window = engine.draw(Viewport.covering(box))
    return bool(window[cells[:, 1] - box.y, cells[:, 0] - box.x].all())
