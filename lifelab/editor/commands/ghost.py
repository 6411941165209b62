"""The ghost: taking a pattern in hand, turning it, previewing its effect and placing it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.rewinding import rewound
from lifelab.core import LIFE, TWO_STATES, Cell, Orientation, Pattern, PatternError, Rule, short_number
from lifelab.editor import edits
from lifelab.editor.commands.circuits import CircuitCommands
from lifelab.editor.commands.edit import EditCommands
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.errors import explain
from lifelab.editor.ghost import Ghost
from lifelab.editor.history.document import Document
from lifelab.editor.settings import MAX_PREVIEW_GENERATIONS
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.editor.view.preview import Outcome, Previewer

_MOST_CELLS_BACKDATED = 20_000


class GhostCommands:
    def __init__(self, editor: EditorState, edit: EditCommands, view: ViewCommands, circuits: CircuitCommands) -> None:
        self._editor, self._edit, self._view, self._circuits = editor, edit, view, circuits
        self._backdater = editor.new_worker()
        # The tab and the version that it had just after something was placed late, and what moves that to the start.
        self._backdating: tuple[Tab, object, Callable[[], None]] | None = None
        self.mode = "or"
        self._loader, self._preview_worker, self._previewer = editor.new_worker(), editor.new_worker(), Previewer()
        editor.frame_changed.connect(self._update_preview)

    @property
    def ghost(self) -> Ghost | None:
        return self._editor.tab.view.ghost

    def take(self, pattern: Pattern) -> None:
        """Take a pattern in hand."""
        editor, tab = self._editor, self._editor.tab
        editor.board_wanted.emit()
        bounds, seen = pattern.board.extent, tab.camera.whole_cells
        if bounds and (bounds.width > seen.width or bounds.height > seen.height):
            self._view.zoom(self._view.fitted(bounds.grown(4)).level - tab.camera.level)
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
        """An empty board takes on the rule of what is brought to it."""
        editor, tab = self._editor, self._editor.tab
        wanted = rule if rule.grid.is_bounded else rule.on(tab.rule.grid)
        is_plain = rule == LIFE or tab.has_photo
        wanted = rule if wanted.grid_fault else wanted
        if wanted != tab.rule and not is_plain and tab.frame and not tab.frame.population:
            self._edit.set_rule(wanted)
            editor.notices.tell(f"The board now runs the pattern's rule, {wanted}.")
            return wanted
        return None

    def fetch(self, load: Callable[[], Pattern]) -> None:
        """Take in hand a pattern that has to be read first."""
        self._loader.replace(lambda _: load(), self.take)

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

    def turn(self, way: Orientation) -> None:
        if self.ghost:
            self._editor.tab.show(ghost=self.ghost.turned(way))

    def step_phase(self, generations: int) -> None:
        if self.ghost:
            self._editor.tab.show(ghost=self.ghost.stepped(generations))

    def nudge(self, dx: int, dy: int) -> None:
        tab = self._editor.tab
        tab.show(cell=(tab.view.cell[0] + dx, tab.view.cell[1] + dy))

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
        tab, ghost, mode = self._editor.tab, self.ghost, self.mode
        if not ghost:
            return
        cell, snap, placed = tab.view.cell, tab.view.snap, list[Pattern]()

        def change(pattern: Pattern) -> Pattern:
            cells = ghost.shown(cell, snap, pattern.generation)
            try:
                after = edits.paste(cells, "or" if snap else mode)(pattern)
            except PatternError as error:
                raise PatternError(f"the pattern cannot go there: {error.cause}") from None
            if (snap or mode == "or") and after.board != pattern.board:
                placed.append(pattern.with_cells(edits.onto_grid(pattern, cells)))
            return after

        tab.edit(f"Place {ghost.source.name}", change)
        tab.ask(
            lambda document: (document.first_generation, document.version),
            lambda known: self._offer_backdating(tab, ghost.source.name, placed[0], *known) if placed else None,
        )
        self._circuits.forget_snap()
        if not keeps:
            self.drop()
        elif snap and not isinstance(snap.body, Signal):
            # The next one then turns the same way, as a loop needs.
            tab.show(ghost=replace(ghost, orientation=snap.orientation))

    @property
    def can_backdate(self) -> bool:
        tab = self._editor.tab
        return bool(self._backdating and tab.frame and self._backdating[:2] == (tab, tab.frame.version))

    def backdate(self) -> None:
        """Have what was just placed there from the first generation."""
        if self._backdating:
            self._backdating[2]()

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
                self._backdating = tab, version, accept
                told = f"Placed at generation {short_number(placed.generation)}, so Reset would take it away."
                editor.notices.tell(told, {"As if it had been there from the start": accept})

        self._backdater.cancel()
        work = partial(rewound, placed, placed.generation - first, options=editor.engine_options)
        self._backdater.submit(work, offer, failed=lambda _: None)

    def _update_preview(self) -> None:
        tab, settings, worker = self._editor.tab, self._editor.settings, self._preview_worker
        frame, view, generations = tab.frame, tab.view, settings.preview_generations
        is_dragging = view.lifted and any(view.cell)
        if not (
            (view.ghost or is_dragging)
            and not view.snap
            and frame
            and settings.preview
            and frame.population
            and not frame.has_photo
        ):
            if worker.renew(None):
                self._show(None)
            return
        aim = view.ghost or view.lifted, view.cell, self.mode, generations
        if not worker.renew((tab, aim, frame.revision, frame.pattern.generation), aim if frame.is_playing else None):
            return
        if view.ghost:
            work = partial(self._previewer.outcome, frame.pattern, view.ghost, view.cell, self.mode, generations)
        elif view.lifted:
            work = partial(self._previewer.outcome_of_move, frame.pattern, view.lifted, view.cell, generations)
        worker.submit(work, self._show, lambda error: self._show(None, explain(error)))

    def _show(self, outcome: Outcome | None, remark: str = "") -> None:
        self._editor.overlay.outcome = outcome.sentence if outcome else remark
        self._editor.tab.show(outcome=outcome.changes if outcome else None)
