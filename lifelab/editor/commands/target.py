"""Pinning a signal as the target, which lanes are measured against and routes lead to."""

from collections.abc import Callable
from functools import partial

from lifelab.analysis.objects.board_objects import BoardObject
from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.circuit import Circuit
from lifelab.circuits.target import Target, input_target, target_in
from lifelab.core import Area, Cell, Grid, Pattern, PatternError, Progress, QuadTree, short_number
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.commands.searches import SearchCommands, SearchRequest
from lifelab.editor.ghost import Ghost
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.editor.view.frames import Frame, View
from lifelab.editor.view.measurements import measurement
from lifelab.editor.view.selected_signal import outputs_in
from lifelab.searches.routes.task import RouteTask

# The pointer may miss a signal by this much.
_SLACK_CELLS = 1
# A larger pattern in hand is taken for no signal.
_MAX_CELLS_IN_HAND = 500


class TargetCommands:
    def __init__(self, editor: EditorState, ghost: GhostCommands, searches: SearchCommands) -> None:
        self._editor = editor
        self._searches = searches
        self._ghost = ghost
        self._worker = editor.new_worker()
        self._hand_worker = editor.new_worker(gives_way=True)
        # The pattern in hand at the cell (0, 0), if it is one signal.
        self._signal_in_hand: Signal | None = None
        editor.frame_changed.connect(self._examine_hand)

    def _examine_hand(self) -> None:
        ghost = self._editor.tab.view.ghost
        if self._hand_worker.renew(ghost):
            self._signal_in_hand = None
            if ghost and ghost.source.population <= _MAX_CELLS_IN_HAND:
                self._hand_worker.submit(partial(_lone_signal, ghost), self._take_signal_in_hand)

    def _take_signal_in_hand(self, signal: Signal | None) -> None:
        self._signal_in_hand = signal
        self._editor.overlay_changed.emit()

    def measurement_of_hand(self, frame: Frame) -> str:
        """The numbers of the signal in hand where that frame shows it, and how it misses the target."""
        if not self._signal_in_hand:
            return ""
        return measurement(self._signal_in_hand.moved(*frame.view.cell), frame.generation, frame.view.pinned_target)

    def pin(self) -> None:
        """Pin the signal in hand where it shows; or else the one selected, pointed at, or alone on the board.

        Of an eater or a part that is selected or pointed at, it pins the input.
        """
        tab = self._editor.tab
        if tab.view.ghost:
            self._start(partial(_target_in_hand, tab.view, tab.pattern))
            self._ghost.drop()
        elif tab.area:
            self._start(partial(_selected_target, tab.pattern, tab.area, self._editor.overlay.circuit.circuit))
        elif cell := self.still_life_pointed_at:
            self._start(partial(input_target, tab.pattern, cell))
        else:
            self.pin_pattern(self.pointed_at or tab.pattern)

    def route_to(self, cell: Cell) -> None:
        """Pin the input of the eater or the part at that cell, and look for a route to it."""
        tab = self._editor.tab

        def route(target: Target) -> None:
            if tab is self._editor.tab:
                tab.show(pinned_target=target)
                self._searches.requested.emit(SearchRequest(RouteTask.name, {}))

        self._worker.replace(partial(input_target, tab.pattern, cell), route)

    def pin_pattern(self, pattern: Pattern) -> None:
        """Pin that pattern's signal, in its place and generation."""
        self._start(partial(target_in, pattern))

    @property
    def pointed_at(self) -> Pattern | None:
        """The ship or named active object under the pointer."""
        objects = self._editor.overlay.objects_in_view
        if not objects or not (found := self._object_pointed_at):
            return None
        if found.kind != "spaceship" and not (found.is_active and found.name):
            return None
        return _alone(found.tree, objects.pattern)

    @property
    def still_life_pointed_at(self) -> Cell | None:
        """The middle of the still life under the pointer."""
        found = self._object_pointed_at
        return found.tree.bounds.centre if found and found.kind == "still life" and found.tree.bounds else None

    @property
    def _object_pointed_at(self) -> BoardObject | None:
        pointer = self._editor.pointer
        objects = self._editor.overlay.objects_in_view
        return objects.object_at(*pointer.cell, _SLACK_CELLS) if pointer and objects else None

    def set_generation(self, generation: int) -> None:
        """Want the target in another generation, in the same place."""
        tab = self._editor.tab
        if target := tab.view.pinned_target:
            tab.show(pinned_target=target.at_generation(generation))

    def unpin(self) -> None:
        self._worker.cancel()
        self._editor.tab.show(pinned_target=None)

    def _start(self, find: Callable[[Progress], Target]) -> None:
        self._worker.replace(find, partial(self._take, self._editor.tab))

    def _take(self, tab: Tab, target: Target) -> None:
        if tab is self._editor.tab:
            tab.show(pinned_target=target)
            message = f"Pinned as the target, for generation {short_number(target.generation)}."
            tasks = (kind for kind in self._searches.kinds if kind.takes_target())
            choices = {kind.title: partial(self._searches.show_page, kind.name) for kind in tasks}
            self._editor.notices.tell(message, {**choices, "Unpin": self.unpin})


def _alone(cells: QuadTree, board: Pattern) -> Pattern:
    """Those cells on the open plane, under the board's rule and in its generation."""
    return Pattern(cells, board.rule.on(Grid()), board.generation)


def _lone_signal(ghost: Ghost, progress: Progress) -> Signal | None:
    pattern = Pattern(ghost.board.alive, ghost.source.rule)
    try:
        target = target_in(pattern, progress)
    except PatternError:
        return None
    return target.signal if target.pattern.alive == pattern.alive else None


def _target_in_hand(view: View, board: Pattern, progress: Progress) -> Target:
    assert view.ghost
    return target_in(_alone(view.ghost.shown(view.cell, view.snap, board.generation).alive, board), progress)


def _selected_target(board: Pattern, area: Area, circuit: Circuit | None, progress: Progress) -> Target:
    """The shadow of a conduit's output is pinned for the generation in which that appears."""
    if circuit and (outputs := outputs_in(area, circuit)):
        output = outputs[0]
        return Target.of(output.moved(0, 0, -output.birth), board.rule, circuit.pattern.generation + output.birth)
    return target_in(board.inside(area), progress, may_be_input=True)
