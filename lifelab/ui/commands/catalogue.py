"""The Catalogue menu."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from lifelab.catalogue.entry import Entry
from lifelab.ui.actions import Action
from lifelab.ui.context import Context
from lifelab.ui.dialogs.entries import ask_bulk_changes, ask_entry_changes, show_report
from lifelab.ui.dialogs.paths import ask_archive_path, ask_export_path, ask_folder
from lifelab.ui.panels.catalogue import CataloguePanel


# fmt: off
def catalogue_actions(context: Context, panel: CataloguePanel) -> Iterator[Action]:
    catalogue, settings, parent = context.workspace.catalogue, context.workspace.settings, context.parent

    def action(name: str, *more: Any, **named: Any) -> Action:
        return Action(f"catalogue.{name}", "Catalogue", *more, **named)

    def edit_entry(entry: Entry) -> None:
        if change := ask_entry_changes(parent, entry):
            catalogue.edit([entry.id], change)

    def edit() -> None:
        if len(numbers := panel.numbers) == 1:
            catalogue.change(lambda store, _: store.get(numbers[0]), edit_entry)
        elif change := ask_bulk_changes(parent, len(numbers)):
            catalogue.edit(numbers, change)

    def import_from(ask: Callable[[QWidget, Path], Path | None]) -> None:
        if path := ask(parent, settings.in_folder()):
            catalogue.import_path(path)

    def export() -> None:
        chosen = panel.numbers
        title = f"Export {len(chosen)} Chosen Entries" if len(chosen) > 1 else "Export the Entries Found"
        if path := ask_export_path(parent, title, settings.in_folder("catalogue.zip")):
            catalogue.export(path, chosen, panel.query)

    catalogue.editor_wanted.connect(edit_entry)
    catalogue.report_wanted.connect(partial(show_report, parent))
    yield action("add", "Add to Catalogue", catalogue.add, "Ctrl+D")
    yield action("edit", "Edit or Tag…", edit, "F3", "tag-edit-outline", lambda: panel.numbers, starts_group=True)
    yield action("origin", "Show Origin", lambda: catalogue.show_origin(*panel.numbers), "", "source-branch",
                 lambda: len(panel.numbers) == 1)
    yield action("delete", "Move to Trash", lambda: catalogue.set_trashed(True, panel.numbers), "Ctrl+Del",
                 "delete-outline", lambda: panel.numbers and not panel.in_trash)
    yield action("restore", "Restore from Trash", lambda: catalogue.set_trashed(False, panel.numbers), "",
                 "delete-restore", lambda: panel.numbers and panel.in_trash)
    yield action("empty", "Empty the Trash…", catalogue.empty_trash)
    yield action("import_folder", "Import a Folder…", partial(import_from, ask_folder), "", "import", starts_group=True)
    yield action("import_zip", "Import a Zip or Backup…", partial(import_from, ask_archive_path))
    yield action("export", "Export Entries…", export, "", "export")
