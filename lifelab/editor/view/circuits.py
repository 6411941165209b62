"""The lanes to show for a board, and the places to which the ghost may snap."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.partition import PeriodicObject
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.contents import Contents, take_apart
from lifelab.analysis.words.reactions import describe_reaction
from lifelab.circuits.circuit import FULL_TRACING_WORK, Circuit, as_traced, can_trace, survey, with_lanes
from lifelab.circuits.fitting import Destination
from lifelab.circuits.lanes import Meeting
from lifelab.circuits.parts import Part, part_of
from lifelab.circuits.ports import Port, PortFinder, known_ports
from lifelab.circuits.snapping import Snap, Snapper
from lifelab.circuits.target import Target
from lifelab.circuits.tracing import MAX_TRACED_CELLS, TraceEnding
from lifelab.circuits.words import countdown_words
from lifelab.core import Cell, Orientation, Pattern, Progress, Rect, Rule, counted
from lifelab.editor.ghost import Ghost
from lifelab.editor.history.events import Replay
from lifelab.editor.keys import is_mac
from lifelab.engines.stepping import AT_ONCE

# Of a board with more cells, only the view and a margin round it are traced at first.
MAX_CELLS_TRACED_WHOLE = 5000
_VIEW_MARGIN_CELLS = 64
# What is cut at that margin may fall apart, and the wreck may reach the view after this long.
_TRUSTED_GENERATIONS = 2 * _VIEW_MARGIN_CELLS
# A larger pattern in hand is taken for no part.
_MAX_CELLS_IN_HAND = 2000
_WORK_TO_TAKE_HAND_APART = 500_000
# The present board, that of the last edit, and one more.
_SURVEYS_KEPT = 3

_REFUSAL = "It does not snap here: something is in its way, or the signals come too fast"
_REFUSAL_AMONG_SHIPS = "It does not snap here: if ships are in its way, go ahead of the first, or reset the board"
_REFUSAL_AFTER_CONDUIT = "It does not snap here: it is in the way of the last conduit, or a stray glider would do harm"
_DESTINATION_WORDS = {Destination.NEXT_PART: "feeds the next component", Destination.LOOP: "closes a loop"}


@dataclass(frozen=True)
class CircuitQuestion:
    """What the window wants to know about a board, and about the ghost at a cell."""

    pattern: Pattern
    # This gives the board of the last edit.
    start: Replay
    # The part of a large board that is in view.
    area: Rect | None
    wants_lanes: bool
    ghost: Ghost | None
    cell: Cell
    # How near, in cells, the ghost must come to a lane.
    reach: float
    # Which alternative is wanted; None for no snapping.
    choice: int | None
    is_running: bool = False
    # What `trace_in_full` has made of an earlier answer's `to_trace`.
    traced_in_full: Circuit | None = None


@dataclass(frozen=True)
class CircuitAnswer:
    """What the window draws of a circuit."""

    # The circuit, if its lanes are to be shown.
    circuit: Circuit | None = None
    # The inputs that would take the signal in hand.
    inputs: tuple[Port, ...] = ()
    snap: Snap | None = None
    has_alternatives: bool = False
    # The side of the part in hand, in cells.
    size: int = 0
    # Why the part in hand has not snapped to a lane that is near.
    refusal: str = ""
    meetings: tuple[Meeting, ...] = ()
    # What is said of lanes that are partial, and the board that is to be traced in full to complete them.
    remark: str = ""
    to_trace: Pattern | None = None

    def caption(self, generation: int, target: Target | None) -> str:
        """What the snapped ghost would do, how near that comes to the target, and the keys for it."""
        snap = self.snap
        if not snap:
            return ""
        opening = "On an input that" if isinstance(snap.body, Signal) else "Snapped:"
        effect = f"{opening} {describe_reaction(snap.port.reaction)}"
        if snap.period:
            effect += f", and closes a loop of period {snap.period:,}"
        elif snap.connection:
            effect += f", and {_DESTINATION_WORDS[snap.connection.destination]}"
        if snap.generation + snap.port.contact < generation:
            effect += ", if it is there from the start"
        hints = [effect]
        if countdown := countdown_words((output.signal for output in snap.port.outputs), snap.generation, target):
            hints.append(countdown)
        if self.has_alternatives:
            hints.append("E for another way")
        hints.append(f"hold {free_key_name()} to place freely")
        return " · ".join(hints)


class SlideHint(NamedTuple):
    """What the window shows while parts are dragged: the caption, and the ends of the line that they keep to."""

    caption: str
    guide: tuple[Cell, ...] = ()


def free_key_name() -> str:
    """The key that turns snapping and sliding off while it is held."""
    return "⌘" if is_mac() else "Ctrl"


@dataclass
class _Hand:
    """What is known of the pattern in hand. `contents` is None if it is too large, or has active cells."""

    source: Pattern
    contents: Contents | None
    part: Part | None = None
    has_sought_ports: bool = False

    @property
    def lone_signal(self) -> Signal | None:
        if self.contents and not self.contents.objects and len(self.contents.signals) == 1:
            return self.contents.signals[0]
        return None


class _Prepared(NamedTuple):
    """A circuit made ready for snapping, and its objects that belong to no component of the library."""

    snapper: Snapper
    other_objects: list[PeriodicObject]


class _Traced(NamedTuple):
    """The snapper of the circuit whose lanes are shown, and the answer that shows them."""

    snapper: Snapper
    answer: CircuitAnswer


def trace_in_full(pattern: Pattern, progress: Progress) -> Circuit:
    """It takes seconds, so it is work for another thread than the finder's."""
    return with_lanes(survey(pattern, progress), progress, FULL_TRACING_WORK)


class CircuitFinder:
    """Answers questions, for one worker thread. While only the pointer moves, nothing is traced again."""

    def __init__(self) -> None:
        self._ports = PortFinder()
        self._hand: _Hand | None = None
        # The latest first.
        self._surveys: list[Circuit] = []
        # By the surveyed circuit, and whether its lanes are traced.
        self._prepared: dict[tuple[Circuit, bool], _Prepared] = {}
        # That of the last circuit that was traced in full.
        self._full_snapper: Snapper | None = None

    def answer(self, question: CircuitQuestion, progress: Progress) -> CircuitAnswer:
        rule = question.pattern.rule
        present = _in_view(question.pattern, question.area)
        if not can_trace(present):
            is_too_large = question.wants_lanes and present.population > MAX_TRACED_CELLS
            return CircuitAnswer(remark="Too many cells to trace lanes: zoom in" if is_too_large else "")
        hand = self._study_hand(question.ghost.source, present, rule, progress) if question.ghost else None
        if question.ghost and hand and hand.part:
            traced = self._traced(question, present, progress)
            return _answer_for_part(question, hand.part, question.ghost.orientation, traced, progress)
        answer = CircuitAnswer()
        if question.wants_lanes:
            answer = self._traced(question, present, progress).answer
        if hand and (signal := hand.lone_signal):
            prepared = self._prepare(self._survey(present, progress), progress, has_lanes=False)
            near = self._ports.near(prepared.other_objects, question.cell, rule, progress)
            inputs = [
                port for port in (*prepared.snapper.inputs, *near) if port.input.in_usual_form.kind is signal.kind
            ]
            snaps = prepared.snapper.snap_signal(inputs, question.cell, question.reach / 2, progress)
            answer = _with_choice(replace(answer, inputs=tuple(inputs)), snaps, question.choice)
        return answer

    def _study_hand(self, source: Pattern, present: Pattern, board_rule: Rule, progress: Progress) -> _Hand:
        if not self._hand or self._hand.source is not source:
            self._hand = _Hand(source, _clean_contents(source, progress))
        hand = self._hand
        if hand.contents and hand.contents.objects and not hand.has_sought_ports:
            # Trying a scaffold's lanes is slow, so it waits until there may be a signal for it to take.
            board = self._survey(present, progress).contents
            if hand.contents.signals or board.signals or len(board.active):
                hand.part = part_of(hand.contents, board_rule, self._ports, progress)
                hand.has_sought_ports = True
        return hand

    def _traced(self, question: CircuitQuestion, present: Pattern, progress: Progress) -> _Traced:
        """The board of the last edit is traced if it is a circuit at rest: in mid-reaction, outputs cannot be told."""
        start = question.start.run(AT_ONCE, progress)
        at_rest = self._circuit_at_rest(_in_view(start, question.area), progress)
        whole = as_traced(start if at_rest else question.pattern)
        if (in_full := question.traced_in_full) and _is_of(in_full, whole):
            if not self._full_snapper or self._full_snapper.circuit is not in_full:
                self._full_snapper = Snapper(in_full, known_ports(in_full.contents, whole.rule, progress).ports)
            return _Traced(self._full_snapper, _answer_in_full(in_full))
        snapper = self._prepare(at_rest or self._survey(present, progress), progress, has_lanes=True).snapper
        # A running board would have moved on before it was traced in full.
        may_go_on = at_rest is not None or not question.is_running
        return _Traced(snapper, _quick_answer(snapper.circuit, whole, may_go_on))

    def _circuit_at_rest(self, pattern: Pattern, progress: Progress) -> Circuit | None:
        if not can_trace(pattern):
            return None
        circuit = self._survey(pattern, progress)
        # A Herschel or the like with no objects round it is a methuselah, and no signal.
        has_only_ships = all(signal.is_ship for signal in circuit.contents.signals)
        return circuit if circuit.is_clean and (circuit.contents.objects or has_only_ships) else None

    def _survey(self, pattern: Pattern, progress: Progress) -> Circuit:
        for circuit in self._surveys:
            if _is_of(circuit, pattern):
                break
        else:
            circuit = survey(pattern, progress)
        others = [each for each in self._surveys if each is not circuit]
        self._surveys = [circuit, *others][:_SURVEYS_KEPT]
        return circuit

    def _prepare(self, circuit: Circuit, progress: Progress, has_lanes: bool) -> _Prepared:
        if (circuit, has_lanes) not in self._prepared:
            known = known_ports(circuit.contents, circuit.pattern.rule, progress)
            snapper = Snapper(with_lanes(circuit, progress) if has_lanes else circuit, known.ports)
            self._prepared = {key: each for key, each in self._prepared.items() if key[0] in self._surveys}
            self._prepared[circuit, has_lanes] = _Prepared(snapper, known.other_objects)
        return self._prepared[circuit, has_lanes]


def _is_of(circuit: Circuit, pattern: Pattern) -> bool:
    return circuit.pattern.generation == pattern.generation and circuit.pattern == pattern


def _answer_in_full(circuit: Circuit) -> CircuitAnswer:
    remark = ""
    if circuit.ending is TraceEnding.CUT_SHORT:
        remark = f"Lanes are partial: they are traced for {counted(circuit.generations, 'generation')}"
    return CircuitAnswer(circuit, meetings=tuple(circuit.meetings), remark=remark)


def _quick_answer(circuit: Circuit, whole: Pattern, may_go_on: bool) -> CircuitAnswer:
    """The answer for a first tracing of the `whole` board, or of the part of it in view."""
    is_cut = circuit.pattern.population < whole.population
    meetings = tuple(each for each in circuit.meetings if not is_cut or each.generation < _TRUSTED_GENERATIONS)
    answer = CircuitAnswer(circuit, meetings=meetings)
    if not is_cut and circuit.ending is not TraceEnding.CUT_SHORT:
        return answer
    if not can_trace(whole):
        return replace(answer, remark="Lanes are partial: only the cells in view are traced")
    if may_go_on:
        return replace(answer, remark="Lanes are partial: still tracing…", to_trace=whole)
    return replace(answer, remark="Lanes are partial while the board runs")


def _in_view(pattern: Pattern, area: Rect | None) -> Pattern:
    if area:
        pattern = pattern.inside(area.grown(_VIEW_MARGIN_CELLS))
    return as_traced(pattern)


def _clean_contents(source: Pattern, progress: Progress) -> Contents | None:
    """The contents of a small pattern that is nothing but signals and a scaffold."""
    if not can_trace(source) or source.population > _MAX_CELLS_IN_HAND:
        return None
    contents = take_apart(source.cells, source.rule, Budget(_WORK_TO_TAKE_HAND_APART, progress))
    progress.check()
    return None if len(contents.active) else contents


def _answer_for_part(
    question: CircuitQuestion, part: Part, held: Orientation, traced: _Traced, progress: Progress
) -> CircuitAnswer:
    snapper = traced.snapper
    circuit = snapper.circuit
    answer = replace(traced.answer, size=part.size)
    if question.choice is None:
        return answer
    candidates = snapper.candidates(part, held, question.cell, question.reach)
    answer = _with_choice(answer, snapper.snap_part(candidates, progress), question.choice)
    if answer.snap or not candidates:
        return answer
    if circuit.outputs and not candidates[0].fit.port.input.is_ship:
        return replace(answer, refusal=_REFUSAL_AFTER_CONDUIT)
    has_run = circuit.pattern.generation > question.start.board.generation
    is_among_ships = has_run and len(circuit.contents.signals) > 1
    return replace(answer, refusal=_REFUSAL_AMONG_SHIPS if is_among_ships else _REFUSAL)


def _with_choice(answer: CircuitAnswer, snaps: Iterator[Snap], choice: int | None) -> CircuitAnswer:
    """The answer with the chosen one of the snaps. After the last comes the first again."""
    if choice is None:
        return answer
    # One more than is needed shows whether there is another.
    found = list(islice(snaps, choice + 2))
    if not found:
        return answer
    return replace(answer, snap=found[choice % len(found)], has_alternatives=len(found) > 1)
