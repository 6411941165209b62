"""The menu that a right click on the canvas brings up."""

from PySide6.QtCore import QPoint

from lifelab.ui.context import Context


def show_canvas_menu(context: Context, position: QPoint) -> None:
    tab = context.workspace.tab
    subject = "Selection" if tab.selection else "Board"
    entries = [
        ("copy", f"Copy {subject} as RLE"),
        ("paste", "Paste"),
        *([("clear_inside", "Clear Selection")] if tab.selection else []),
        None,
        ("classify", f"Classify {subject}"),
        ("catalogue.add", f"Add {subject} to Catalogue"),
        None,
        ("export_picture", "Export Picture…"),
        ("export_animation", "Export Animation…"),
        ("export_pattern", "Export Board as RLE…"),
    ]
    context.menus.popup(context.parent, entries, position)
