"""Edits of the selection and of the whole board."""

from collections.abc import Callable
from functools import partial

from lifelab.analysis.short_period import short_period
from lifelab.core import Grid, Orientation, Pattern, Progress, Rect, Rule, Surface, Symmetry, counted, short_number
from lifelab.core.rules.families import installed_table, parse_marked_rule
from lifelab.core.rules.grid import MAX_SIDE
from lifelab.editor import edits
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.history.document import Description, Document, StepKind
from lifelab.editor.notices import Notice
from lifelab.editor.state import EditorState
from lifelab.editor.strokes import SYMMETRIES
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.formats.viewer_script import is_beyond_viewer
from lifelab.formats.writer import format_for, losses, write_text
from lifelab.searches.specification import ChosenCells

# The period of more cells than this is not looked for, since a menu waits for it.
_MAX_CELLS_EXAMINED = 2000
EDGES = {"endless": "Endless", "wrapping": "Wrapping Edges", "hard": "Hard Edges"}


def edges_of(grid: Grid) -> str:
    """The key of `EDGES` for a grid."""
    if not grid.is_bounded:
        return "endless"
    return "hard" if grid.surface is Surface.PLANE else "wrapping"


def rule_for_board(text: str, present: Rule) -> tuple[Rule, bool]:
    """The rule of a text, which keeps the board's grid unless it gives one; and whether it asks for marks.

    The name of the board's own table stands for that, as its file may be nowhere else.
    """

    def find_table(name: str, only_users: bool = False) -> Rule:
        return present.on(Grid()) if name == present.notation else installed_table(name, only_users)

    grid = "" if ":" in text or not text.strip() else str(present.grid)
    rule, states = parse_marked_rule(text + grid, find_table)
    return rule, bool(states.marks)


def _copy_message(verb: str, pattern: Pattern, lost: list[str]) -> str:
    message = f"{verb} {counted(pattern.population, 'cell')} as RLE"
    extras = []
    if pattern.board.has_marks:
        extras.append("marks")
    if pattern.board.notes:
        extras.append("notes")
    if extras:
        message += f", with {' and '.join(extras)}"
    return "; but ".join([message, *lost]) + "."


class EditCommands:
    def __init__(self, editor: EditorState, view: ViewCommands) -> None:
        self._editor = editor
        self._view = view
        self._examiner = editor.new_worker()

    def undo(self) -> None:
        self._editor.abandon_gesture()
        self._editor.tab.send(lambda playback: playback.travel(Document.undo))

    def redo(self) -> None:
        self._editor.abandon_gesture()
        self._editor.tab.send(lambda playback: playback.travel(Document.redo))

    def select_all(self) -> None:
        tab = self._editor.tab
        tab.ask(lambda document: document.engine.snapshot().extent, tab.select)

    def copy(self, deliver: Callable[[str], object], cuts: bool = False) -> None:
        """Deliver as RLE the pattern in hand, else the selection, else the board.

        A cut takes the selection, and removes only what has been delivered.
        """
        editor = self._editor
        tab = editor.tab
        selection = tab.floating
        ghost = None if cuts else tab.view.ghost

        def take(document: Document) -> Pattern:
            if ghost:
                return ghost.as_pattern()
            pattern = document.own_pattern
            if selection:
                return Pattern(selection.split(pattern).selected, pattern.rule.on(Grid()))
            return pattern

        def encode(pattern: Pattern) -> None:
            copied = pattern
            # A copy is pasted where the pointer is, or into a forum's viewer, so a far one is better off at the origin.
            if selection or is_beyond_viewer(pattern):
                copied = pattern.with_cells(pattern.board.moved_to(0, 0))
            job = editor.file_worker.submit(
                lambda _: (write_text(copied), losses(pattern, format_for(".rle"))),
                lambda result: finish(pattern, *result),
            )
            editor.notices.watch("Copying…", job)

        def finish(pattern: Pattern, text: str, lost: list[str]) -> None:
            deliver(text)
            if cuts and selection:
                tab.edit("Cut", partial(selection.cleared, True))
            editor.notices.tell(_copy_message("Cut" if cuts else "Copied", pattern, lost))

        tab.ask(take, encode)

    def examine(self, then: Callable[[ChosenCells], object]) -> None:
        """Tell `then` what the pattern in hand is, or else the selection."""
        tab = self._editor.tab
        ghost = tab.view.ghost
        board = tab.pattern
        area = tab.area

        def work(_progress: Progress) -> ChosenCells:
            pattern = ghost.as_pattern() if ghost else Pattern(board.inside(area).board, board.rule.on(Grid()))
            is_small = 0 < pattern.population <= _MAX_CELLS_EXAMINED and not pattern.photo
            period = short_period(pattern) if is_small else None
            is_ship = period is not None and advanced(pattern, period, AT_ONCE).bounds != pattern.bounds
            return ChosenCells(ghost is not None, pattern.rule, pattern.population, period, is_ship)

        self._examiner.replace(work, then)

    def clear_selection(self, inside: bool) -> None:
        label = "Clear inside" if inside else "Clear outside"
        self._editor.tab.edit_selection(label, lambda selection, pattern: selection.cleared(inside, pattern))

    def clear(self) -> None:
        tab = self._editor.tab
        tab.pause()
        tab.edit("Clear", edits.clear_all, restarts=True)

    def advance_part(self, inside: bool) -> None:
        label = "Advance inside" if inside else "Advance outside"
        self._editor.tab.edit_selection(label, lambda selection, pattern: selection.advanced(inside, pattern))

    def turn(self, orientation: Orientation) -> None:
        label = "Rotate" if orientation.transposes else "Flip"
        self._editor.tab.edit_selection(label, lambda selection, pattern: selection.turned(orientation, pattern))

    def nudge(self, dx: int, dy: int) -> None:
        label = "Nudge" if abs(dx) + abs(dy) == 1 else "Shift"
        self._editor.tab.edit_selection(label, lambda selection, pattern: selection.moved(dx, dy, pattern))

    def random_fill(self) -> None:
        """Fill the selection with a soup. With none, start afresh from a soup on a bounded board or in the view."""
        tab = self._editor.tab
        area = tab.area or tab.rule.grid.limits(tab.camera.whole_cells)
        fill = edits.random_fill(area, self._editor.settings.soup_percent / 100, tab.symmetry.moves)
        if tab.area:
            tab.edit("Random soup", fill)
        else:
            tab.edit("Random soup", lambda pattern: fill(edits.clear_all(pattern)), restarts=True)

    def set_symmetry(self, name: str) -> None:
        """Mirror strokes about the middle of the selection, else of a bounded board, else of the view."""
        tab = self._editor.tab
        tab.symmetry = Symmetry.about(
            SYMMETRIES[name], tab.selection or tab.rule.grid.limits(Rect(*tab.camera.centre_cell, 1, 1))
        )
        tab.show()

    def set_rule(self, rule: Rule, keep: Rect | None = None, adds_marks: bool = False) -> None:
        """Change the rule or the grid. If cells would be cut off, it says so and waits for a yes."""
        editor = self._editor
        tab = self._editor.tab
        change = edits.change_rule(rule, keep, adds_marks)
        if tab.has_marks and not rule.takes_marks:
            editor.notices.tell(f"{rule.name or rule} cannot hold marks. Undo brings them back.")
        label, kind = ("Change board", StepKind.BOARD) if rule.steps_like(tab.rule) else ("Change rule", StepKind.EDIT)
        is_new_size = rule.grid.width != tab.rule.grid.width or rule.grid.height != tab.rule.grid.height

        def attempt(document: Document, may_cut: bool) -> int:
            """Make the change and give 0, or give the number of live cells that it would cut off."""
            pattern = document.pattern
            lost = pattern.population - change(pattern).population
            if lost and not may_cut:
                return lost
            document.edit(label, change, kind=kind)
            return 0

        def conclude(lost: int) -> None:
            if lost:
                question = f"{short_number(lost)} of the live cells would be cut off by {rule.grid.describe()}."
                choices = {"Cut off": lambda: start(True), "Cancel": editor.changed.emit}
                # On a running board the count changes, so the same question would wait twice.
                editor.notices.dismiss_faults()
                editor.notices.show(Notice(question, choices, is_fleeting=True, owner=tab, has_close_button=False))
            elif is_new_size and rule.grid.is_finite:
                tab.select(None)
                area = rule.grid.limits(Rect(0, 0, 1, 1))
                tab.look(tab.camera.centred_on(area) if keep else self._view.fitted(area))

        def start(may_cut: bool) -> None:
            tab.ask(lambda document: attempt(document, may_cut), conclude)

        start(False)

    def set_rule_named(self, text: str) -> None:
        """The same for a rule's text, which a worker reads, since it may name a file."""
        tab = self._editor.tab

        def take(parsed: tuple[Rule, bool]) -> None:
            rule, adds_marks = parsed
            if tab is self._editor.tab:
                self.set_rule(rule, adds_marks=adds_marks)

        self._editor.file_worker.submit(lambda _: rule_for_board(text, tab.rule), take)

    def toggle_wrap(self) -> None:
        """Wrap the edges, or put back those that the board had before."""
        tab = self._editor.tab
        grid = self._editor.tab.rule.grid
        if edges_of(grid) != "wrapping":
            self.set_edges("wrapping")
            tab.was_unbounded = not grid.is_bounded
        elif tab.was_unbounded:
            self.set_edges("endless")
            hard = Grid(Surface.PLANE, grid.width, grid.height)
            offer = {f"Hard edges, {grid.width:,} × {grid.height:,}": lambda: self.set_grid(hard)}
            # The message waits its turn behind the change of the board.
            tab.then(lambda: self._editor.notices.tell("The board is endless again.", offer))
        else:
            self.set_edges("hard")

    def set_edges(self, kind: str) -> None:
        """Give the board one of `EDGES`. It keeps its size, or if it was endless takes that of the view."""
        tab = self._editor.tab
        surface = Surface.TORUS if kind == "wrapping" else Surface.PLANE
        grid = tab.rule.grid
        area = tab.camera.whole_cells
        if kind == edges_of(grid):
            return
        if kind == "endless":
            self.set_grid(Grid())
        elif grid.is_bounded:
            self.set_grid(Grid(surface, grid.width, grid.height))
        elif max(area.width, area.height) > MAX_SIDE:
            self._editor.notices.fault(f"A board is at most {MAX_SIDE:,} cells across: zoom in before wrapping.")
        else:
            self.set_grid(Grid(surface, area.width, area.height), area)

    def set_grid(self, grid: Grid, keep: Rect | None = None) -> None:
        """Change the board's size and edges. `keep` is the area that is to become the board."""
        self._editor.tab.was_unbounded = False
        self.set_rule(self._editor.tab.rule.on(grid), keep)

    def describe(self, description: Description) -> None:
        """Set the name, author and comments, which from then on count as the user's own."""
        self._editor.tab.edit("Describe", edits.describe(description))
        self._editor.tab.send(lambda playback: playback.document.claim_description())
