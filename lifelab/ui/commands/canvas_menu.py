"""The menu that a right click on the canvas brings up."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPoint

from lifelab.core import Grid, Pattern
from lifelab.editor.workspace import Workspace
from lifelab.ui.context import Context
from lifelab.ui.menus import MenuEntry


def show_canvas_menu(context: Context, position: QPoint) -> None:
    tab = context.workspace.tab
    on_board = "Selection" if tab.selection else "Board"
    subject = "Pattern in Hand" if tab.view.ghost else on_board
    entries: list[MenuEntry] = [
        ("copy", f"Copy {subject} as RLE"),
        ("copy_image", f"Copy {on_board} as Image"),
        ("paste", "Paste"),
        None,
    ]
    if tab.selection:
        entries += [("clear_inside", "Clear Selection"), ("marks.selection", "Mark the Selected Cells")]
        entries.append(("find", f"Find the {subject}"))
    else:
        entries += [("select_all", "Select All"), ("random", "Random Soup"), ("clear", "Clear the Board")]
    entries += [("fit", "Fit"), None, ("classify", f"Classify {on_board}")]
    entries += [("catalogue.add", f"Add {subject} to Catalogue"), ("export", f"Export {subject}…")]
    if at_pointer := list(_entries_at_pointer(context.workspace)):
        entries += [None, *at_pointer]
    context.menus.popup(context.parent, entries, position)


def _entries_at_pointer(workspace: Workspace) -> Iterator[MenuEntry]:
    """What can be done with the object and the note under the pointer."""
    tab = workspace.tab
    pointer = workspace.pointer
    if not pointer or tab.has_photo:
        return
    objects = workspace.overlay.objects_in_view
    if objects and (found := objects.object_at(*pointer.cell, slack=1)):
        if found.cycle:
            look_up = partial(workspace.recipes.look_up, lambda: Pattern(found.tree, tab.rule.plain.on(Grid())))
            yield look_up, "How Do I Make This?"
        yield partial(workspace.find.find, lambda: Pattern(found.tree), ""), "Find All Like This"
    if signal := workspace.target.pointed_at:
        yield partial(workspace.target.pin_pattern, signal), "Pin as Target"
    if tab.rule.is_life_like and (cell := workspace.target.still_life_pointed_at):
        yield partial(workspace.target.route_to, cell), "Route a Signal into This"
    if tab.view.target:
        yield "target.unpin", "Unpin the Target"
    note = tab.note_at(pointer.pixel)
    if note and note.text:
        yield partial(tab.text_wanted.emit, note.start, note), "Edit This Note"
    if note:
        yield partial(tab.change_note, note, None), "Remove This Note"
    else:
        yield partial(tab.text_wanted.emit, pointer.cell, None), "Add Text Here"
