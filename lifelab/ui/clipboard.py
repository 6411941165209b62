"""Images and patterns on their way to and from the clipboard."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from lifelab.editor.workspace import Workspace

_PNG = "image/png"
_SVG = "image/svg+xml"


def copy_image(png: bytes, svg: bytes) -> None:
    """Programs that take the PNG or the SVG as they are get the pattern inside too."""
    data = QMimeData()
    data.setData(_PNG, png)
    data.setData(_SVG, svg)
    data.setImageData(QImage.fromData(png))
    QApplication.clipboard().setMimeData(data)


def paste_data(workspace: Workspace, data: QMimeData | None, source: str, opens_files: bool) -> None:
    """Paste what the clipboard or a drop holds."""
    data = data or QMimeData()
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    picture_format = _SVG if data.hasFormat(_SVG) else _PNG
    content = data.text() or bytes(data.data(picture_format).data())
    workspace.files.paste(content, paths, source, opens_files)
