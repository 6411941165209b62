"""Edits of the selection and of the whole board."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from lifelab.core import Grid, Orientation, Pattern, Rect, Rule, Surface, Symmetry, counted, short_number
from lifelab.core.rules.grid import MAX_SIDE
from lifelab.editor import edits
from lifelab.editor.history.document import Document
from lifelab.editor.strokes import SYMMETRIES, turned_area
from lifelab.formats.writer import write_text
from lifelab.ui.dialogs.forms import ask_board_size, ask_description

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

_TURN_LABELS = {"x": "Flip", "y": "Flip", "<": "Rotate", ">": "Rotate"}


class Editing:
    def __init__(self, window: MainWindow) -> None:
        self._window = window

    def undo(self) -> None:
        self._window.canvas.abandon_gesture()
        self._window.board.simulation.send(lambda session: session.travel(Document.undo))

    def redo(self) -> None:
        self._window.canvas.abandon_gesture()
        self._window.board.simulation.send(lambda session: session.travel(Document.redo))

    def select_all(self) -> None:
        board = self._window.board
        board.simulation.ask(lambda document: document.engine.bounds, board.select)

    def copy(self, cuts: bool = False) -> None:
        """The selection, or else the whole board, as RLE. A cut removes only what has reached the clipboard."""
        window, board = self._window, self._window.board
        area = board.selection

        def take(document: Document) -> Pattern:
            pattern = document.pattern
            return Pattern(pattern.board.inside(area), pattern.rule) if area else pattern

        def encode(pattern: Pattern) -> None:
            plain = replace(pattern, board=pattern.board.moved_to(0, 0), rule=pattern.rule.on(Grid()), generation=0)
            job = window.files.worker.submit(
                lambda _: write_text(plain if area else pattern), lambda text: finish(text, pattern)
            )
            window.notices.watch("Copying…", job)

        def finish(text: str, pattern: Pattern) -> None:
            QApplication.clipboard().setText(text)
            if cuts and area:
                board.edit("Cut", edits.clear(area))
            window.notices.tell(f"{'Cut' if cuts else 'Copied'} {counted(pattern.population, 'cell')} as RLE.")

        board.simulation.ask(take, encode)

    def clear_selection(self, inside: bool) -> None:
        board = self._window.board
        if board.selection:
            board.edit("Clear inside" if inside else "Clear outside", edits.clear(board.selection, inside))

    def clear(self) -> None:
        board = self._window.board
        board.simulation.send(lambda session: session.play(False))
        board.edit("Clear", edits.clear_all, restarts=True)

    def advance_part(self, inside: bool) -> None:
        board = self._window.board
        if board.selection:
            board.edit("Advance inside" if inside else "Advance outside", edits.advance_part(board.selection, inside))

    def turn(self, how: Orientation) -> None:
        """The ghost if there is one, else the selection."""
        board = self._window.board
        if board.view.ghost:
            self._window.placing.turn(how)
        elif area := board.selection:
            board.rearrange("Rotate" if how.transposes else "Flip", edits.turn(area, how), turned_area(area, how))

    def nudge(self, dx: int, dy: int) -> None:
        board = self._window.board
        if board.view.ghost:
            self._window.placing.nudge(dx, dy)
        elif area := board.selection:
            board.rearrange("Nudge", edits.move(area, dx, dy), area.shifted(dx, dy))

    def random_fill(self) -> None:
        board = self._window.board
        area = board.selection or board.rule.grid.limits(board.camera.whole_cells)
        board.edit(
            "Random soup",
            edits.random_fill(area, self._window.settings.soup_percent / 100, board.symmetry.moves),
        )

    def set_symmetry(self, name: str) -> None:
        """About the middle of the selection, else of a bounded board, else of the view."""
        board = self._window.board
        board.symmetry = Symmetry.about(
            SYMMETRIES[name], board.selection or board.rule.grid.limits(Rect(*board.camera.centre_cell, 1, 1))
        )
        self._window.canvas.viewport().update()

    def set_rule(self, rule: Rule, keep: Rect | None = None) -> None:
        """If cells would be cut off, it says so and waits for a yes."""
        window, board = self._window, self._window.board
        change = edits.change_rule(rule, keep)
        label = "Change rule" if not rule.steps_like(board.rule) else "Change board"
        is_new_size = (rule.grid.width, rule.grid.height) != (board.rule.grid.width, board.rule.grid.height)

        def attempt(document: Document, may_cut: bool) -> int:
            pattern = document.pattern
            lost = pattern.population - change(pattern).population
            if may_cut or not lost:
                document.edit(label, change)
            return 0 if may_cut else lost

        def conclude(lost: int) -> None:
            if lost:
                question = f"{short_number(lost)} of the live cells would be cut off by {rule.grid.describe()}."
                window.notices.ask_of_board(question, {"Cut off": lambda: start(True), "Cancel": window.refresh})
            elif is_new_size and rule.grid.is_finite:
                board.select(None)
                area = rule.grid.limits(Rect(0, 0, 1, 1))
                board.look(board.camera.centred_on(area) if keep else window.viewing.fitted(area))

        def start(may_cut: bool) -> None:
            board.simulation.ask(lambda document: attempt(document, may_cut), conclude)

        start(False)

    def toggle_wrap(self) -> None:
        board = self._window.board
        grid = board.rule.grid
        if grid.surface is not Surface.PLANE:
            self.set_rule(
                board.rule.on(Grid() if board.was_unbounded else Grid(Surface.PLANE, grid.width, grid.height))
            )
            return
        board.was_unbounded = not grid.is_bounded
        if grid.is_bounded:
            self.set_rule(board.rule.on(Grid(Surface.TORUS, grid.width, grid.height)))
        else:
            area = board.camera.whole_cells
            if max(area[2:]) > MAX_SIDE:
                self._window.notices.fault(f"A board is at most {MAX_SIDE:,} cells across: zoom in before wrapping.")
            else:
                self.set_rule(board.rule.on(Grid(Surface.TORUS, area.width, area.height)), area)

    def choose_board_size(self) -> None:
        board = self._window.board
        if choice := ask_board_size(self._window, board.rule.grid, board.camera.whole_cells):
            board.was_unbounded = False
            self.set_rule(board.rule.on(choice[0]), choice[1])

    def describe(self) -> None:
        board = self._window.board
        if board.frame and (description := ask_description(self._window, board.frame.description)):
            board.edit("Describe", edits.describe(description))
