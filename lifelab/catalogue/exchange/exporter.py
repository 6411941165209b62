"""Entries of the catalogue as a zip that imports back, as CSV, as a web page, or as a sheet of stamps or pictures."""

import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from lifelab.catalogue.credits import Credit, credit_of
from lifelab.catalogue.entry import Entry
from lifelab.catalogue.exchange.indexed_zip import ZipWriter
from lifelab.catalogue.exchange.web_page import web_page
from lifelab.catalogue.reading import EntryReader
from lifelab.core import Pattern, PatternError, Progress, counted
from lifelab.formats.writer import write_file
from lifelab.render.contact_sheet import contact_sheet
from lifelab.render.image import write_png
from lifelab.storage.atomic import atomic_file
from lifelab.storage.spreadsheet import write_csv

EXPORTS = {
    ".zip": "Zip of RLE files",
    ".csv": "CSV table",
    ".html": "Web page",
    ".rle": "Stamp sheet",
    ".png": "Contact sheet",
}


@dataclass
class ExportReport:
    """`count` is the sound entries written, and `trashed` those of the trash that a zip holds as well."""

    path: str
    count: int = 0
    trashed: int = 0

    def __str__(self) -> str:
        trash = f", with {self.trashed:,} more in the trash," if self.trashed else ""
        return f"Wrote {counted(self.count, 'entry')}{trash} to {self.path}"


def export_entries(
    reader: EntryReader, numbers: Sequence[int], path: str | os.PathLike[str], progress: Progress, title: str = ""
) -> ExportReport:
    """Write the entries of those numbers to a file, in the form that its extension names.

    A bad entry stops nothing, and is noted in the reader's `damage`.
    """
    suffix = Path(path).suffix.lower()
    title = title or Path(path).stem
    report = ExportReport(os.fspath(path))
    if suffix not in EXPORTS:
        raise PatternError(f"a catalogue is exported as {', '.join(EXPORTS)}", source=report.path)
    if suffix == ".zip":
        with atomic_file(path) as file:
            _write_zip(reader, numbers, file, report, progress)
    elif suffix == ".csv":
        with atomic_file(path) as file:
            write_csv(file, _table(reader.readable(progress.each(numbers)), report))
            _require_entries(report.count, reader)
    elif suffix == ".rle":
        patterns = patterns_of(reader, numbers, progress)
        write_file(sheet_of(patterns, title, progress), path, progress)
        report.count = len(patterns)
    else:
        # A page and a contact sheet are laid out by the number of their entries, so the bad ones are found first.
        sound = [number for number in progress.each(numbers) if any(reader.with_patterns([number]))]
        _require_entries(len(sound), reader)
        entries = reader.with_patterns(progress.each(sound))
        if suffix == ".png":
            _write_contact_sheet(entries, len(sound), path)
        else:
            _write_text(web_page(entries, len(sound), title, progress.quiet()), path)
        report.count = len(sound)
    return report


def _require_entries(count: int, reader: EntryReader) -> None:
    if not count:
        raise PatternError("; ".join(["there are no entries to export", *reader.take_warnings()]))


def patterns_of(reader: EntryReader, numbers: Sequence[int], progress: Progress) -> list[Pattern]:
    """The patterns of the sound entries among those; at least one."""
    patterns = [pattern for _, pattern in reader.with_patterns(progress.each(numbers))]
    _require_entries(len(patterns), reader)
    return patterns


def sheet_of(patterns: Sequence[Pattern], title: str, progress: Progress) -> Pattern:
    from lifelab.catalogue.exchange.stamp_sheets import stamp_sheet

    return stamp_sheet(patterns, title, progress)


def _write_contact_sheet(entries: Iterable[tuple[Entry, Pattern]], count: int, path: str | os.PathLike[str]) -> None:
    items = ((pattern.board, entry.name, entry.classification["summary"]) for entry, pattern in entries)
    write_png(contact_sheet(items, count), path)


def _write_text(pieces: Iterable[str], path: str | os.PathLike[str]) -> None:
    with atomic_file(path) as file:
        file.writelines(piece.encode(errors="replace") for piece in pieces)


def _write_zip(
    reader: EntryReader, numbers: Sequence[int], file: BinaryIO, report: ExportReport, progress: Progress
) -> None:
    """A bad entry goes in too, as it is stored."""
    extras = reader.extras_for(numbers)
    trashed, pending = set(extras.trashed), set(extras.pending)
    _require_entries(len(numbers) + len(trashed), reader)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        writer = ZipWriter(archive, dict(extras.searches))
        for number in progress.each([*numbers, *extras.trashed]):
            entry = pattern = None
            with reader.passing_over(number):
                entry = reader.get(number)
                pattern = entry.pattern()
                if number in trashed:
                    report.trashed += 1
                else:
                    report.count += 1
            if entry:
                writer.add(entry, pattern, number in trashed, number in pending)
            else:
                writer.add_damaged_record(number, reader.damage[number].stored)
        writer.finish()


def _table(entries: Iterable[Entry], report: ExportReport) -> Iterator[list[object]]:
    facts = ("kind", "period", "speed", "apgcode", "lifespan", "summary")
    yield ["id", "name", "rule", "population", *facts, "tags", "author", "notes", "created", "origin", *Credit._fields]
    for entry in entries:
        row = [entry.id, entry.name, entry.rule, entry.population, *map(entry.classification.get, facts)]
        row += [", ".join(entry.tags), entry.author, entry.notes, entry.created, str(entry.origin)]
        yield [*row, *credit_of(entry)]
        report.count += 1
