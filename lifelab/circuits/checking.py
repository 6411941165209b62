"""Whether something that geometry has fitted to a circuit clashes with it, and whether it works when it is run."""

from typing import NamedTuple

from lifelab.analysis.objects.cycle import box_of
from lifelab.circuits.circuit import Circuit
from lifelab.circuits.ports import Port
from lifelab.core import Ints, Progress, QuadTree, Viewport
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
    for expected in _expectations(port, circuit):
        advance(engine, max(expected.generation - engine.generation, 0), progress)
        if not _are_alive(expected.cells, engine):
            return False
        if expected.is_removed:
            engine.load(engine.snapshot() - QuadTree.from_cells(expected.cells), rule, expected.generation)
    return True


def _expectations(port: Port, circuit: Circuit) -> list[_Expectation]:
    """What a run must show, the earliest first."""
    end = port.end + (port.end - port.contact) + _EXTRA_GENERATIONS
    expectations = [
        _Expectation(since, signal.cells(since), is_removed=not signal.is_ship) for signal, since in port.outputs
    ]
    # The circuit's other conduits must go on working.
    for output in circuit.outputs:
        if output.birth < end and output.identity != port.input.identity:
            expectations.append(_Expectation(output.birth, output.cells(output.birth), is_removed=True))
    if port.input.is_ship:
        expectations.append(_Expectation(port.contact, port.input.cells(port.contact)))
    expectations.append(_Expectation(end, port.stator))
    return sorted(expectations, key=lambda expected: expected.generation)


def _are_alive(cells: Ints, engine: AutoEngine) -> bool:
    if not len(cells):
        return True
    box = box_of(cells)
    window = engine.draw(Viewport.covering(box))
    return bool(window[cells[:, 1] - box.y, cells[:, 0] - box.x].all())
