"""Asking for file names."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from lifelab.catalogue.exchange.exporter import EXPORTS
from lifelab.editor.exporting.choices import EXPORT_FORMATS
from lifelab.editor.settings import ExportKind
from lifelab.formats import photos
from lifelab.formats.codecs import lifepic
from lifelab.formats.registry import FORMATS, WRITABLE
from lifelab.formats.writer import PACKED
from lifelab.render.export import FIGURES, PNG, SVG

_PHOTOS = f"Photographs ({' '.join(f'*{extension}' for extension in photos.EXTENSIONS)});;All files (*)"
_PATTERN_EXTENSIONS = [extension for format in WRITABLE for extension in format.extensions]
# What the name of an exported file may end in. The ending then chooses the format.
_EXPORT_ENDINGS = {
    ExportKind.PATTERN: (*_PATTERN_EXTENSIONS, *(extension + PACKED for extension in _PATTERN_EXTENSIONS)),
    ExportKind.PICTURE: FIGURES,
    ExportKind.ANIMATION: (*EXPORT_FORMATS[ExportKind.ANIMATION], PNG),
}


def ask_open_paths(parent: QWidget, folder: Path) -> list[Path]:
    extensions = [
        *(extension for format in FORMATS for extension in format.extensions),
        ".txt",
        PACKED,
        *photos.EXTENSIONS,
        ".pbm",
        SVG,
        ".zip",
    ]
    filters = f"Patterns and photographs ({' '.join(f'*{extension}' for extension in extensions)});;All files (*)"
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, "Open", str(folder), filters)[0]]


def ask_pattern_path(parent: QWidget, title: str, suggestion: Path) -> Path | None:
    filters = {
        f"{format.name} (*{format.extensions[0]} *{format.extensions[0]}{PACKED})": format.extensions[0]
        for format in WRITABLE
        if lifepic.EXTENSION not in format.extensions or suggestion.suffix == lifepic.EXTENSION
    }
    return _ask_save_path(parent, title, suggestion, filters)


def ask_draft_path(parent: QWidget, suggestion: Path, kind: ExportKind, extension: str) -> Path | None:
    """The path for an export. A name that is of no format of that kind gets the suggestion's extension."""
    usual = extension + PACKED if suggestion.suffix == PACKED else extension
    filters = f"{EXPORT_FORMATS[kind][extension]} (*{usual})"
    name = QFileDialog.getSaveFileName(parent, "Export", str(suggestion), filters)[0]
    if not name:
        return None
    path = Path(name)
    if path.name.lower().endswith(_EXPORT_ENDINGS[kind]):
        return path
    return _confirmed(parent, path.with_name(path.name + usual))


def _ask_save_path(parent: QWidget, title: str, suggestion: Path, filters: dict[str, str]) -> Path | None:
    first = next((name for name, extension in filters.items() if extension in suggestion.suffixes), "")
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(filters), first)
    if not name:
        return None
    path = Path(name)
    if path.suffix:
        return path
    usual_extension = next(iter(filters.values()))
    return _confirmed(parent, path.with_suffix(filters.get(chosen, usual_extension)))


def _confirmed(parent: QWidget, path: Path) -> Path | None:
    """The dialog asked about replacing the name as typed, not the name with its extension added."""
    yes = QMessageBox.StandardButton.Yes
    no = QMessageBox.StandardButton.No
    question = "A file of that name already exists. Replace it?"
    is_free = not path.exists() or QMessageBox.question(parent, path.name, question, yes | no, no) == yes
    return path if is_free else None


def ask_folder(parent: QWidget, folder: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, "Import a Folder", str(folder))
    return Path(name) if name else None


def ask_archive_path(parent: QWidget, folder: Path) -> Path | None:
    filters = "Zips and catalogues (*.zip *.sqlite);;All files (*)"
    name = QFileDialog.getOpenFileName(parent, "Import a Zip", str(folder), filters)[0]
    return Path(name) if name else None


def ask_pack_copy(parent: QWidget, file_name: str, folder: Path) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, f"Choose a Copy of {file_name}", str(folder), "All files (*)")[0]
    return Path(name) if name else None


def ask_export_path(parent: QWidget, title: str, suggestion: Path) -> Path | None:
    return _ask_save_path(
        parent, title, suggestion, {f"{name} (*{suffix})": suffix for suffix, name in EXPORTS.items()}
    )


def ask_figure_path(parent: QWidget, suggestion: Path) -> Path | None:
    """A name that does not end in .png or .svg gets the first."""
    filters = {f"{EXPORT_FORMATS[ExportKind.PICTURE][extension]} (*{extension})": extension for extension in FIGURES}
    path = _ask_save_path(parent, "Export a Figure", suggestion, filters)
    if path and not path.name.lower().endswith(FIGURES):
        return _confirmed(parent, path.with_name(path.name + PNG))
    return path


def ask_table_path(parent: QWidget, suggestion: Path) -> Path | None:
    return _ask_save_path(parent, "Export the Table", suggestion, {"CSV table (*.csv)": ".csv"})


def ask_script_path(parent: QWidget, start: str) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, "Run a Script That You Trust", start, "Python scripts (*.py)")[0]
    return Path(name) if name else None


def ask_photo_path(parent: QWidget, folder: Path) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, "Open a Photograph", str(folder), _PHOTOS)[0]
    return Path(name) if name else None
