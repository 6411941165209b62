"""The signal that is selected, for which the library lists the parts that fit."""

from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.circuit import Circuit
from lifelab.circuits.needs import Need, need_of, signals_in
from lifelab.core import Area, Pattern, PatternError, Progress

_ADVICE = "select a glider, a stream of them on one lane, or a Herschel or its shadow, to see the parts that take it"


def selected_need(pattern: Pattern, area: Area | None, circuit: Circuit | None, progress: Progress) -> Need:
    """What the selected signal needs. If the circuit's lanes are shown, the shadow of an output counts as one too."""
    if not area:
        raise PatternError(_ADVICE)
    signals = signals_in(pattern.inside(area), progress)
    if circuit and not signals:
        signals = outputs_in(area, circuit)
    if not signals:
        raise PatternError(_ADVICE)
    return need_of(signals)


def outputs_in(area: Area, circuit: Circuit) -> list[Signal]:
    """The conduits' outputs whose shadows lie in an area."""
    return [output for output in circuit.outputs if area.box.contains(*map(round, output.middle()))]
