"""The lanes to show for a board, and the places to which the ghost may snap."""

from dataclasses import dataclass
from itertools import islice

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.contents import Contents, take_apart
from lifelab.circuits.lanes import Circuit, can_trace, survey, with_lanes
from lifelab.circuits.ports import Port, PortFinder, known_ports
from lifelab.circuits.snapping import Snap, Snapper
from lifelab.core import Cell, Pattern, Progress, Rect
from lifelab.editor.ghost import Ghost
from lifelab.editor.history.events import Replay
from lifelab.editor.keys import is_mac
from lifelab.engines.stepping import AT_ONCE

# Of a board with more cells, only the part round the view is traced.
MOST_CELLS_WHOLE, _MARGIN = 5000, 64
_REFUSAL = "It does not snap here: something is in its way, or the signals come too fast"
_AMONG_SHIPS = "It does not snap here: if ships are in its way, go ahead of the first, or reset the board"
_MOST_CELLS_IN_HAND, _SECONDS_FOR_HAND = 2000, 0.5


@dataclass(frozen=True)
class CircuitQuestion:
    """`start` gives the board of the last edit. `reach` is how near, in cells, the ghost must come to a lane."""

    pattern: Pattern
    start: Replay
    area: Rect | None
    wants_lanes: bool
    ghost: Ghost | None
    cell: Cell
    reach: float
    # Which alternative is wanted; None for no snapping.
    choice: int | None


@dataclass(frozen=True)
class CircuitAnswer:
    """The circuit is there if its lanes are to be shown; the inputs if a signal is in hand."""

    circuit: Circuit | None = None
    inputs: tuple[Port, ...] = ()
    snap: Snap | None = None
    has_alternatives: bool = False
    # The side of the component in hand, and why it has not snapped to a lane that is near.
    size: int = 0
    refusal: str = ""

    def caption(self, generation: int) -> str:
        """What the snapped ghost would do, and the keys for it."""
        if not (snap := self.snap):
            return ""
        does = f"On an input that {snap.port.deed}" if isinstance(snap.body, Signal) else f"Snapped: {snap.port.deed}"
        does += f", and {snap.connection.words}" if snap.connection else ""
        is_late = snap.port.contact < generation - snap.generation
        hints = [does + ", if it is there from the start" * is_late, *["E for another way"] * self.has_alternatives]
        return " · ".join([*hints, f"hold {'⌘' if is_mac() else 'Ctrl'} to place freely"])


class CircuitFinder:
    """Answers questions, for one worker thread. While only the pointer moves, nothing is traced again."""

    def __init__(self) -> None:
        self._ports = PortFinder()
        self._held: tuple[Pattern, Contents | None] | None = None
        self._held_ports: list[Port] | None = None
        self._surveys: list[Circuit] = []
        self._snappers: dict[tuple[Circuit, bool], tuple[Snapper, list[tuple[str, Cycle]]]] = {}

    def answer(self, question: CircuitQuestion, progress: Progress) -> CircuitAnswer:
        ghost, rule = question.ghost, question.pattern.rule
        present = self._part(question.pattern, question.area)
        if not can_trace(present):
            return CircuitAnswer()
        held = ghost and self._parts_in_hand(ghost.source, progress)
        # A scaffold's lanes are tried only once there may be a signal for it to take.
        if held and held.objects and not len(held.active) and self._held_ports is None:
            board = self._survey(present, progress).parts
            if held.signals or board.signals or len(board.active):
                self._held_ports = self._ports.of_component(held, rule, progress)
        ports = (self._held_ports if held else None) or []
        shown, inputs, snaps = None, list[Port](), list[Snap]()
        size, refusal = 0, ""
        wanted = 0 if question.choice is None else question.choice + 2
        if question.wants_lanes or ports:
            snapper, _ = self._snapper(self._circuit_to_trace(question, present, progress), True, progress)
            shown = snapper.circuit
            if ghost and held and held.scaffold and ports:
                fits = snapper.fit_component(
                    held.scaffold, ports, ghost.orientation, question.cell, question.reach, progress
                )
                snaps += islice(fits, wanted)
                size = max(held.scaffold.reach[2:])
                if wanted and not snaps and snapper.has_tried:
                    has_run = shown.pattern.generation > question.start.board.generation
                    refusal = _AMONG_SHIPS if has_run and len(shown.parts.signals) > 1 else _REFUSAL
        if held and not held.objects and not len(held.active) and len(held.signals) == 1:
            snapper, others = self._snapper(self._survey(present, progress), False, progress)
            [signal], near = held.signals, self._ports.near(others, question.cell, rule, progress)
            inputs = [port for port in (*snapper.inputs, *near) if port.input.kind is signal.kind]
            snaps += islice(snapper.fit_signal(signal, inputs, question.cell, question.reach / 2, progress), wanted)
        snap = snaps[(question.choice or 0) % len(snaps)] if snaps else None
        return CircuitAnswer(shown, tuple(inputs), snap, len(snaps) > 1, size, refusal)

    def _part(self, pattern: Pattern, area: Rect | None) -> Pattern:
        return (pattern.inside(area.grown(_MARGIN)) if area else pattern).plain

    def _parts_in_hand(self, source: Pattern, progress: Progress) -> Contents | None:
        if not self._held or self._held[0] is not source:
            is_small = can_trace(source) and source.population <= _MOST_CELLS_IN_HAND
            parts = take_apart(source.cells, source.rule, Budget(_SECONDS_FOR_HAND, progress)) if is_small else None
            progress.check()
            self._held, self._held_ports = (source, parts), None
        return self._held[1]

    def _circuit_to_trace(self, question: CircuitQuestion, present: Pattern, progress: Progress) -> Circuit:
        """The board of the last edit if that is a circuit at rest, since in mid-reaction its outputs cannot be told."""
        start = self._part(question.start.run(AT_ONCE, progress), question.area)
        if can_trace(start) and (circuit := self._survey(start, progress)).is_clean:
            is_reaction = circuit.parts.objects or all(signal.is_ship for signal in circuit.parts.signals)
            if is_reaction:
                return circuit
        return self._survey(present, progress)

    def _survey(self, pattern: Pattern, progress: Progress) -> Circuit:
        known = [
            each for each in self._surveys if each.pattern.generation == pattern.generation and each.pattern == pattern
        ]
        circuit = known[0] if known else survey(pattern, progress)
        self._surveys = [circuit, *(each for each in self._surveys if each is not circuit)][:3]
        return circuit

    def _snapper(
        self, circuit: Circuit, has_lanes: bool, progress: Progress
    ) -> tuple[Snapper, list[tuple[str, Cycle]]]:
        """The circuit's snapper, and its objects that are in no known component."""
        if (circuit, has_lanes) not in self._snappers:
            inputs, others = known_ports(circuit.parts, circuit.pattern.rule, progress)
            snapper = Snapper(with_lanes(circuit, progress) if has_lanes else circuit, inputs)
            self._snappers = {key: kept for key, kept in self._snappers.items() if key[0] in self._surveys}
            self._snappers[circuit, has_lanes] = snapper, others
        return self._snappers[circuit, has_lanes]
