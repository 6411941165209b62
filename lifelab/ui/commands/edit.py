"""The Edit menu."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QApplication

from lifelab.core import ANTICLOCKWISE, CLOCKWISE, FLIP_X, FLIP_Y
from lifelab.editor.commands.edit import EDGES, edges_of
from lifelab.editor.strokes import SYMMETRIES
from lifelab.editor.tools import TOOLS
from lifelab.ui.actions import BOARD_MENU, SIDES, Action
from lifelab.ui.clipboard import copy_image, paste_data
from lifelab.ui.context import Context
from lifelab.ui.dialogs.forms import ask_board_size
from lifelab.ui.dialogs.rules import RuleBrowser

_SELECTION, _GHOST, _POINTER = "Edit/Selection", "Edit/Pattern in Hand", "Edit/Without a Mouse"
_TURNS = {
    "x": (FLIP_X, "Flip Left and Right"),
    "y": (FLIP_Y, "Flip Top and Bottom"),
    ">": (CLOCKWISE, "Rotate Clockwise"),
    "<": (ANTICLOCKWISE, "Rotate Anticlockwise"),
}


# fmt: off
def edit_actions(context: Context, finding: Iterator[Action]) -> Iterator[Action]:
    workspace, clipboard = context.workspace, QApplication.clipboard()
    edit, ghost, pointer = workspace.edit, workspace.ghost, workspace.input
    of_selection = partial(Action, is_enabled=lambda: workspace.tab.selection)
    of_either = partial(Action, is_enabled=lambda: ghost.ghost or workspace.tab.selection)

    def history(which: str, run: Callable[[], None], keys: str) -> Action:
        def last() -> str:
            return getattr(workspace.tab.frame, f"{which}_label", None) or ""

        return Action(which, "Edit", which.capitalize(), run, keys, which, repeats=True,
                      is_enabled=lambda: last() or not workspace.tab.is_current,
                      text=lambda: f"{which.capitalize()} {last()[:40]}".strip())

    def paste() -> None:
        workspace.notices.dismiss_faults()
        paste_data(workspace, clipboard.mimeData(), "The clipboard", opens_files=False)

    def tool(name: str) -> Action:
        return Action(f"tool.{name}", "Edit", f"{name.capitalize()} Tool", partial(workspace.use_tool, name),
                      TOOLS[name].key, TOOLS[name].icon, is_checked=lambda: workspace.tool == name,
                      starts_group=name == "draw", choice="tool")

    def symmetry(name: str) -> Action:
        return Action(f"symmetry.{name.lower()}", "Edit/Symmetry", name, partial(edit.set_symmetry, name),
                      is_checked=lambda: workspace.tab.symmetry.moves == SYMMETRIES[name], choice="symmetry")

    def edges(kind: str) -> Action:
        return Action(f"board.{kind}", BOARD_MENU, EDGES[kind], partial(edit.set_edges, kind), choice="edges",
                      is_checked=lambda: edges_of(workspace.tab.rule.grid) == kind)

    def choose_board_size() -> None:
        if choice := ask_board_size(context.parent, workspace.tab.rule.grid, workspace.tab.camera.whole_cells):
            edit.set_grid(*choice)

    yield history("undo", edit.undo, "Ctrl+Z")
    yield history("redo", edit.redo, "Ctrl+Shift+Z Ctrl+Y")
    yield of_selection("cut", "Edit", "Cut", partial(edit.copy, clipboard.setText, True), "Ctrl+X", starts_group=True)
    yield Action("copy", "Edit", "Copy", partial(edit.copy, clipboard.setText), "Ctrl+C")
    yield Action("copy_image", "Edit", "Copy as Image", partial(workspace.exports.copy_image, copy_image),
                 "Ctrl+Shift+C")
    yield Action("paste", "Edit", "Paste", paste, "Ctrl+V", works_at_home=True)
    yield Action("select_all", "Edit", "Select All", edit.select_all, "Ctrl+A")
    yield from finding
    for key, (way, title) in _TURNS.items():
        yield of_either(f"turn.{key}", _SELECTION, title, partial(workspace.turn, way), key.upper())
    for side, dx, dy in SIDES:
        yield of_either(f"nudge.{side.lower()}", _SELECTION, f"Nudge {side}", partial(workspace.nudge, dx, dy),
                        f"Alt+{side}", repeats=True, starts_group=side == "Left")
    for part, keys in ("inside", "Del"), ("outside", "Shift+Del"):
        yield of_selection(f"clear_{part}", _SELECTION, f"Clear {part.title()}",
                           partial(edit.clear_selection, part == "inside"), keys, starts_group=part == "inside")
    for part, keys in ("inside", "Ctrl+Space"), ("outside", "Shift+Space"):
        yield of_selection(f"advance_{part}", _SELECTION, f"Advance {part.title()}",
                           partial(edit.advance_part, part == "inside"), keys, repeats=True)
    yield Action("place", _GHOST, "Place It", workspace.accept, "V",
                 is_enabled=lambda: ghost.ghost or workspace.design.proposal)
    yield Action("paste_mode", _GHOST, "Paste Mode", ghost.cycle_mode, "Shift+M",
                 text=lambda: f"Paste Mode: {ghost.mode}")
    yield Action("preview.further", _GHOST, "Preview Further", partial(ghost.scale_preview, 2), "}")
    yield Action("preview.nearer", _GHOST, "Preview Nearer", partial(ghost.scale_preview, 0.5), "{")
    for side, dx, dy in SIDES:
        yield Action(f"pointer.{side.lower()}", _POINTER, f"Pointer One Cell {side}", partial(pointer.steer, dx, dy),
                     f"Shift+{side}", repeats=True)
    yield Action("pointer.click", _POINTER, "Click at the Pointer", pointer.click, "D", starts_group=True)
    yield Action("pointer.hold", _POINTER, "Start or End a Drag", partial(pointer.click, holds=True), "Shift+D")
    yield from (*map(tool, TOOLS), *map(symmetry, SYMMETRIES))
    yield Action("random", "Edit", "Random Soup", edit.random_fill, "R", "dice-5-outline", starts_group=True)
    yield Action("clear", "Edit", "Clear the Board", edit.clear, "C", "broom")
    yield from map(edges, EDGES)
    yield Action("wrap", BOARD_MENU, "Turn Wrapping On or Off", edit.toggle_wrap, "W", starts_group=True)
    yield Action("board_size", BOARD_MENU, "Board Size…", choose_board_size, "Ctrl+B")
    yield Action("rules", BOARD_MENU, "Choose a Rule…", lambda: RuleBrowser(context).ask())
