"""Editing entries of the catalogue, and reading an import's report."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from lifelab.catalogue.entry import Entry, tidy_tags
from lifelab.catalogue.exchange.importer import ImportReport
from lifelab.catalogue.store import retagged
from lifelab.ui.controls import described, label
from lifelab.ui.dialogs.forms import Form

_MOST_LINES = 20_000


def _tags_field(text: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setPlaceholderText("Separated by commas")
    return field


def ask_entry_changes(parent: QWidget, entry: Entry) -> Callable[[Entry], Entry] | None:
    form = Form(parent, "Edit Entry", "Save")
    name = QLineEdit(entry.name)
    author = QLineEdit(entry.author)
    tags = _tags_field(", ".join(entry.tags))
    notes = QPlainTextEdit()
    notes.setPlainText(entry.notes)
    notes.setTabChangesFocus(True)
    notes.setMinimumWidth(400)
    for title, field in (("&Name", name), ("&Tags", tags), ("&Author", author), ("N&otes", notes)):
        form.add(title, field)
    for title, fact in (
        ("Verdict", entry.classification["summary"]),
        ("Added", entry.created[:10]),
        ("Origin", str(entry.origin)[-120:]),
    ):
        form.add(title, label(fact, "muted", wraps=True))
    if not form.ask():
        return None
    typed: dict[str, Any] = {
        "name": name.text(),
        "author": author.text(),
        "notes": notes.toPlainText(),
        "tags": tidy_tags([tags.text()]),
    }
    # What another program has changed meanwhile stays, unless it was changed here too.
    return lambda old: replace(old, **{key: value for key, value in typed.items() if value != getattr(entry, key)})


def ask_bulk_changes(parent: QWidget, count: int) -> Callable[[Entry], Entry] | None:
    form = Form(parent, f"Edit {count:,} Entries", "Save")
    added = _tags_field()
    removed = _tags_field()
    author = QLineEdit()
    author.setPlaceholderText("Leave as they are")
    for title, field in (("&Add tags", added), ("&Remove tags", removed), ("A&uthor", author)):
        form.add(title, field)
    if not form.ask():
        return None
    retag = retagged([added.text()], [removed.text()])
    new_author = author.text().strip()
    return lambda old: replace(retag(old), author=new_author or old.author)


def show_report(parent: QWidget, report: ImportReport) -> None:
    form = Form(parent, "Import Report", "Close", can_cancel=False)
    lines = described(QPlainTextEdit(), "Skipped files and warnings")
    lines.setPlainText(
        "\n".join(f"{name}: {reason}" for name, reason in (report.skipped + report.warnings)[:_MOST_LINES])
    )
    lines.setReadOnly(True)
    lines.setMinimumSize(680, 360)
    form.rows.addRow(label(str(report)))
    form.rows.addRow(lines)
    form.ask()


def ask_name(parent: QWidget, title: str, verb: str, name: str = "", known: Iterable[str] = ()) -> str | None:
    """A name that is typed, or chosen among the `known`."""
    form = Form(parent, title, verb)
    field = QLineEdit()
    box = QComboBox()
    box.addItems(list(known))
    if box.count():
        box.setLineEdit(field)
    form.add("&Name", box if box.count() else field)
    field.textChanged.connect(lambda text: form.ok.setEnabled(bool(text.strip())))
    field.setText(name)
    field.selectAll()
    form.ok.setEnabled(bool(name.strip()))
    return " ".join(field.text().split()) if form.ask() else None
