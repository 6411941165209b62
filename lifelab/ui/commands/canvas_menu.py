"""The menu that a right click on the canvas brings up."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint

from lifelab.core import Grid, Pattern
from lifelab.ui.context import Context
from lifelab.ui.menus import MenuEntry


def show_canvas_menu(context: Context, position: QPoint) -> None:
    workspace, tab = context.workspace, context.workspace.tab
    subject = "Selection" if tab.selection else "Board"
    entries: list[MenuEntry] = [
        ("copy", f"Copy {subject} as RLE"),
        ("copy_image", f"Copy {subject} as Image"),
        ("paste", "Paste"),
        *(
            [("clear_inside", "Clear Selection"), ("marks.selection", "Mark the Selected Cells")]
            if tab.selection
            else []
        ),
        None,
        ("classify", f"Classify {subject}"),
        *([("find", "Find the Selection")] if tab.selection else []),
        ("catalogue.add", f"Add {subject} to Catalogue"),
        None,
        ("export_picture", "Export Picture…"),
        ("export_animation", "Export Animation…"),
        ("export_pattern", "Export Board as RLE…"),
    ]
    own: dict[str, Callable[[], object]] = {}
    if (pointer := workspace.pointer) and not tab.has_photo:
        seen = workspace.overlay.objects_in_view
        if (thing := seen and seen.object_at(*pointer.cell, 1)) and thing.cycle:
            own["How Do I Make This?"] = partial(
                workspace.recipes.look_up, lambda: Pattern(thing.tree, tab.rule.plain.on(Grid()))
            )
        if thing:
            own["Find All Like This"] = partial(workspace.find.find, lambda: Pattern(thing.tree), "")
        note = tab.note_at(pointer.pixel)
        if note and note.text:
            own["Edit This Note"] = partial(tab.text_wanted.emit, note.start, note)
        own |= (
            {"Remove This Note": partial(tab.change_note, note, None)}
            if note
            else {"Add Text Here": partial(tab.text_wanted.emit, pointer.cell, None)}
        )
    context.menus.popup(
        context.parent, [*entries, *([None] if own else []), *((run, title) for title, run in own.items())], position
    )
