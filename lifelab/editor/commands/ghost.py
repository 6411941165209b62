"""The ghost: taking a pattern in hand, turning it, previewing its effect and placing it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.rewinding import rewound
from lifelab.core import LIFE, TWO_STATES, Cell, Orientation, Pattern, PatternError, Rule, short_number
from lifelab.editor import edits
from lifelab.editor.commands.circuits import CircuitCommands
from lifelab.editor.commands.edit import EditCommands
from lifelab.editor.commands.preview import PreviewRunner
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.ghost import Ghost
from lifelab.editor.history.document import Document
from lifelab.editor.settings import MAX_PREVIEW_GENERATIONS
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab

_MOST_CELLS_BACKDATED = 20_000
# The room that is left round a ghost for which the view has to zoom out.
_MARGIN_CELLS = 4
# Under a resting ghost, the view's height divided by this is left for the legend and the caption.
_RESTING_MARGINS_PER_VIEW = 6


class _Backdating(NamedTuple):
    """An offer to move what was placed late to the first generation. It holds while the tab has that version."""

    tab: Tab
    version: object
    accept: Callable[[], None]


class GhostCommands:
    def __init__(self, editor: EditorState, edit: EditCommands, view: ViewCommands, circuits: CircuitCommands) -> None:
        self._editor = editor
        self._edit = edit
        self._view = view
        self._circuits = circuits
        self._backdater = editor.new_worker()
        self._backdating: _Backdating | None = None
        # A key of `edits.PASTE_MODES`.
        self.mode = "or"
        self._loader = editor.new_worker()
        self._preview = PreviewRunner(editor)
        editor.frame_changed.connect(self._update_preview)

    @property
    def ghost(self) -> Ghost | None:
        return self._editor.tab.view.ghost

    def take(self, pattern: Pattern, takes_focus: bool = True) -> None:
        """Take a pattern in hand. If it `takes_focus`, the board comes into view and gets the keyboard."""
        editor = self._editor
        tab = self._editor.tab
        if takes_focus:
            editor.board_wanted.emit()
        bounds = pattern.board.extent
        seen = tab.camera.whole_cells
        if bounds and (bounds.width > seen.width or bounds.height > seen.height):
            self._view.zoom(self._view.fitted(bounds.grown(_MARGIN_CELLS)).level - tab.camera.level)
        pointer = editor.pointer
        rule = self._adopt_rule(pattern.rule) or tab.rule
        ghost = Ghost.of(pattern, rule, state=tab.brush)
        self._circuits.forget_snap()
        tab.show(ghost=ghost, cell=pointer.cell if pointer else tab.camera.centre_cell, outcome=None)
        if not pattern.rule.steps_like(rule):
            editor.notices.tell(
                f"This pattern is meant for the rule {pattern.rule.notation}; the board runs {rule.notation}."
            )
        elif pattern.board.has_marks and (tab.has_photo or not rule.takes_marks):
            editor.notices.tell("This board cannot hold marks, so only the live cells will be placed.")
        elif pattern.rule.states not in (TWO_STATES, rule.states):
            editor.notices.tell("This board has no colours. Double-click the pattern to open it with its own.")

    def _adopt_rule(self, rule: Rule) -> Rule | None:
        """An empty board takes on the rule of what is brought to it, and keeps its grid if it can. Gives that rule."""
        editor = self._editor
        tab = self._editor.tab
        if rule == LIFE or tab.has_photo or not tab.frame or tab.frame.population:
            return None
        wanted = rule
        if not rule.grid.is_bounded and not rule.on(tab.rule.grid).grid_fault:
            wanted = rule.on(tab.rule.grid)
        if wanted == tab.rule:
            return None
        self._edit.set_rule(wanted)
        editor.notices.tell(f"The board now runs the pattern's rule, {wanted}.")
        return wanted

    def fetch(self, load: Callable[[], Pattern], takes_focus: bool = True) -> None:
        """Take in hand a pattern that has to be read first."""

        def take(pattern: Pattern) -> None:
            # The pointer may have reached the board while the pattern was being read.
            self.take(pattern, takes_focus or self._editor.pointer is not None)

        self._loader.replace(lambda _: load(), take)

    def place_when_fetched(self, keeps: bool) -> None:
        """Place the ghost, or the pattern that is still being read for it."""
        if self._loader.is_idle:
            self.place(keeps)
        else:
            self._loader.then(lambda: self.place(keeps))

    def move_to(self, cell: Cell) -> None:
        if self.ghost:
            self._editor.tab.show(cell=cell)
            self._update_preview()
            self._circuits.update()

    def drop(self) -> None:
        self._loader.cancel()
        self._editor.tab.show(ghost=None, snap=None, outcome=None)
        self._update_preview()

    def turn(self, orientation: Orientation) -> None:
        if self.ghost:
            self._editor.tab.show(ghost=self.ghost.turned(orientation))

    def step_phase(self, generations: int) -> None:
        if self.ghost:
            self._editor.tab.show(ghost=self.ghost.stepped(generations))

    def nudge(self, dx: int, dy: int) -> None:
        tab = self._editor.tab
        tab.show(cell=(tab.view.cell[0] + dx, tab.view.cell[1] + dy))

    def rest_at_bottom(self) -> None:
        """Show the ghost whole, however it is turned, while the pointer is on the bar under the board."""
        tab = self._editor.tab
        if not (self.ghost and tab.frame and tab.frame.ghost):
            return
        seen = tab.camera.whole_cells
        area = tab.frame.ghost.area
        x, middle = tab.camera.centre_cell
        clear_of_edge = seen.bottom - max(area.width, area.height) // 2 - seen.height // _RESTING_MARGINS_PER_VIEW - 1
        self.move_to((x, max(middle, clear_of_edge)))

    def cycle_mode(self) -> None:
        modes = list(edits.PASTE_MODES)
        self.mode = modes[(modes.index(self.mode) + 1) % len(modes)]
        self._editor.notices.tell(f"Paste mode {self.mode}: {edits.PASTE_MODES[self.mode]}.")
        self._update_preview()

    def scale_preview(self, factor: float) -> None:
        settings = self._editor.settings
        settings.preview_generations = max(
            1, min(round(settings.preview_generations * factor), MAX_PREVIEW_GENERATIONS)
        )
        self._editor.notices.tell(f"The outcome preview looks {settings.preview_generations:,} generations on.")
        self._update_preview()

    def place(self, keeps: bool = False) -> None:
        """Paste the ghost where it is shown. If it `keeps` the ghost, that stays in hand."""
        tab = self._editor.tab
        ghost = self.ghost
        mode = self.mode
        if not ghost:
            return
        cell = tab.view.cell
        snap = tab.view.snap
        # The simulation puts here what it has added to the board, if anything.
        placed: list[Pattern] = []

        def change(pattern: Pattern) -> Pattern:
            cells = ghost.shown(cell, snap, pattern.generation)
            try:
                after = edits.paste(cells, "or" if snap else mode)(pattern)
            except PatternError as error:
                raise PatternError(f"the pattern cannot go there: {error.cause}") from None
            if (snap or mode == "or") and after.board != pattern.board:
                placed.append(pattern.with_cells(edits.onto_grid(pattern, cells)))
            return after

        def offer_backdating(first_and_version: tuple[int, object]) -> None:
            if placed:
                self._offer_backdating(tab, ghost.source.name, placed[0], *first_and_version)

        tab.edit(f"Place {ghost.source.name}", change)
        tab.ask(lambda document: (document.first_generation, document.version), offer_backdating)
        self._circuits.forget_snap()
        if not keeps:
            self.drop()
        elif snap and not isinstance(snap.body, Signal):
            # The next one then turns the same way, as a loop needs.
            tab.show(ghost=replace(ghost, orientation=snap.orientation))

    @property
    def can_backdate(self) -> bool:
        tab = self._editor.tab
        offer = self._backdating
        return bool(offer and offer.tab is tab and tab.frame and offer.version == tab.frame.version)

    def backdate(self) -> None:
        """Have what was just placed there from the first generation."""
        if self._backdating:
            self._backdating.accept()

    def _offer_backdating(self, tab: Tab, name: str, placed: Pattern, first: int, version: object) -> None:
        """Offer to have something there from the first generation, if it can be run back that far."""
        editor = self._editor
        if placed.generation == first or placed.population > _MOST_CELLS_BACKDATED:
            return

        def offer(earlier: Pattern) -> None:
            def accept() -> None:
                self._backdating = None
                move = partial(
                    Document.backdate, label=f"Backdate {name}", version=version, change=edits.paste(earlier.board)
                )
                tab.send(lambda playback: playback.travel(move))

            if tab is editor.tab:
                self._backdating = _Backdating(tab, version, accept)
                message = f"Placed at generation {short_number(placed.generation)}, so Reset would take it away."
                editor.notices.tell(message, {"As if it had been there from the start": accept})

        self._backdater.cancel()
        work = partial(rewound, placed, placed.generation - first, options=editor.engine_options)
        self._backdater.submit(work, offer, failed=lambda _: None)

    def _update_preview(self) -> None:
        self._preview.update(self.mode)
