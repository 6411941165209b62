"""Choosing one of the several patterns that a text holds."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QListWidget

from lifelab.core import Bytes
from lifelab.formats.reader import ReadResult
from lifelab.render.thumbnail import thumbnail
from lifelab.ui.context import Context
from lifelab.ui.controls import described, label, pixmap_of
from lifelab.ui.dialogs.forms import Form

_THUMBNAIL = 48


def choose_pattern(context: Context, found: list[ReadResult], source: str) -> ReadResult | None:
    form = Form(context.parent, "Choose a Pattern", "Choose")
    workspace, choices = context.workspace, described(QListWidget(), "Patterns")
    choices.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
    for number, each in enumerate(found, 1):
        pattern = each.pattern
        choices.addItem(
            f"{pattern.name or f'Pattern {number}'}\nline {each.line}, {pattern.population:,} cells, {pattern.rule}"
        )
    choices.setCurrentRow(0)
    choices.itemDoubleClicked.connect(form.accept)
    form.rows.addRow(label(f"{source} holds {len(found)} patterns.", wraps=True))
    form.rows.addRow(choices)
    ratio, theme = workspace.pixel_ratio, context.appearance.thumbnail_theme

    def show(images: list[Bytes]) -> None:
        for index, image in enumerate(images):
            choices.item(index).setIcon(pixmap_of(image, ratio))

    pixels = round(_THUMBNAIL * ratio)
    form.own(
        workspace.render_worker.submit(lambda _: [thumbnail(each.pattern.board, pixels, theme) for each in found], show)
    )
    return found[choices.currentRow()] if form.ask() else None
