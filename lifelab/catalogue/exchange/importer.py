"""Bringing a folder, a zip or another catalogue into the user's. Nothing is ever unpacked to disk."""

import io
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lifelab.catalogue.addition import UNFINISHED, EntryCandidate, add_candidate
from lifelab.catalogue.entry import Entry, Origin
from lifelab.catalogue.exchange.candidates import CandidateMaker, FoundPattern, reason_of
from lifelab.catalogue.exchange.indexed_zip import DAMAGED_FOLDER, INDEX_STORE, ZipIndex, entry_in
from lifelab.catalogue.exchange.restoring import Arrival, restore
from lifelab.catalogue.exchange.zip_size import check_zip_size
from lifelab.catalogue.merging import UserDetails
from lifelab.catalogue.query import Query
from lifelab.catalogue.reclassification import reclassify_all
from lifelab.catalogue.sql import database
from lifelab.catalogue.store import CatalogueStore
from lifelab.core import PatternError, Progress, counted
from lifelab.engines.protocol import EngineOptions
from lifelab.formats import archives
from lifelab.formats.archives import INDEX_NAME
from lifelab.formats.reader import read_stream
from lifelab.formats.rule_files import RuleFinder

_CONTAINERS = (".zip", ".sqlite")


@dataclass
class ImportReport:
    """What an import has added and skipped so far. It stays true if the import is cancelled."""

    added: int = 0
    # The entries of another catalogue's trash, which are now in this one's.
    trashed: int = 0
    skipped: list[tuple[str, str]] = field(default_factory=list)
    # What the readers said of patterns that were added all the same.
    warnings: list[tuple[str, str]] = field(default_factory=list)
    is_complete: bool = False
    # The collection that the patterns of a folder, zip or sheet have been put in.
    collection: str = ""

    def as_dict(self) -> dict[str, Any]:
        skipped = [{"file": name, "reason": reason} for name, reason in self.skipped]
        warnings = [f"{name}: {warning}" for name, warning in self.warnings]
        keys: dict[str, Any] = {"added": self.added, "skipped": skipped}
        if self.trashed:
            keys["trashed"] = self.trashed
        if warnings:
            keys["warnings"] = warnings
        return keys

    def __str__(self) -> str:
        counts = f"{self.added:,} added, {len(self.skipped):,} skipped"
        counts += f", {self.trashed:,} put in the trash" if self.trashed else ""
        counts += f", {counted(len(self.warnings), 'warning')}" if self.warnings else ""
        return f"Import {'finished' if self.is_complete else 'stopped'}: {counts}."


class Importer:
    """Adds the patterns of a file, folder, zip or other catalogue to a catalogue."""

    def __init__(
        self, catalogue: CatalogueStore, report: ImportReport, progress: Progress, options: EngineOptions | None = None
    ) -> None:
        self._catalogue = catalogue
        self._report = report
        self._progress = progress
        self._options = options
        # Of the whole progress: where the present file begins, and how much it takes.
        self._share = (0.0, 1.0)
        self._pending: list[int] = []

    def run(self, path: Path) -> None:
        """Verdicts that need more time than an import gives are left `pending`."""
        if path.is_dir() or path.suffix.lower() == ".zip":
            self._report.collection = path.resolve().name if path.is_dir() else path.stem
        with self._catalogue.in_bulk():
            if path.is_dir():
                self._folder(path)
            else:
                self._file(path, path.name)
        self._report.is_complete = True

    def split(self, number: int) -> None:
        """Add each stamp of an entry, which itself stays, to a collection of its name."""
        from lifelab.catalogue.exchange.stamp_sheets import stamps_of

        entry = self._catalogue.get(number)
        if len(stamps := stamps_of(entry.pattern(), self._progress.quiet())) < 2:
            raise PatternError(f"“{entry.name}” is all of a piece")
        self._report.collection = entry.name
        origin = Origin("part of", entry.name)
        seen = set()
        for stamp in self._progress.each(stamps):
            form = stamp.board.moved_to(0, 0)
            if stamp.bounds and form not in seen:
                seen.add(form)
                label = f"the stamp at {stamp.bounds.x}, {stamp.bounds.y}"
                self._take([FoundPattern(label, self._maker.of_pattern(stamp, origin, self._progress))])
        self._report.is_complete = True

    def finish(self, progress: Progress) -> None:
        """Give the classifier's full time to what this import has left pending."""
        reclassify_all(self._catalogue, self._pending, progress, self._options)

    def _reached(self, fraction: float) -> None:
        start, share = self._share
        self._progress.report(start + fraction * share)

    def _attempt(self, label: str, work: Callable[[], object]) -> None:
        try:
            work()
        except PatternError as error:
            self._report.skipped.append((label, reason_of(error)))

    @property
    def _maker(self) -> CandidateMaker:
        return CandidateMaker(self._report.collection, self._options)

    def _folder(self, path: Path) -> None:
        files = [(file, str(file.relative_to(path))) for file in sorted(path.rglob("*")) if file.is_file()]
        plain = [(file, label) for file, label in files if file.suffix.lower() not in _CONTAINERS]
        with closing(self._maker.of_files(plain, self._progress)) as contents:
            for index, (file, label) in enumerate(files):
                self._share = (index / len(files), 1 / len(files))
                self._reached(0)
                if file.suffix.lower() in _CONTAINERS:
                    self._attempt(label, partial(self._file, file, label))
                else:
                    self._attempt(label, partial(self._take, next(contents)))

    def _file(self, path: Path, label: str) -> None:
        self._reached(0)
        if path.suffix.lower() == ".sqlite":
            self._other_catalogue(path, label)
        elif path.suffix.lower() == ".zip":
            self._zip(path, label)
        else:
            self._take(self._maker.of_file(path, label, self._progress))

    def _take(self, contents: Iterable[FoundPattern]) -> None:
        for label, outcome, warnings, fraction in contents:
            self._reached(fraction)
            if isinstance(outcome, str):
                self._report.skipped.append((label, outcome))
            else:
                self._attempt(label, partial(self._add, outcome, label, warnings))

    def _add(self, candidate: EntryCandidate, label: str, warnings: Sequence[tuple[str, str]]) -> None:
        details = UserDetails(collections=(self._report.collection,))
        addition = add_candidate(self._catalogue, candidate, details, self._progress.quiet(), self._options)
        additions = [addition, *addition.parts]
        if addition.is_new and addition.entry.classification["kind"] in UNFINISHED:
            self._catalogue.set_pending(addition.entry.id, True)
            self._pending.append(addition.entry.id)
        self._report.added += sum(each.is_new for each in additions)
        self._report.skipped += [(label, _duplicate_reason(each.entry)) for each in additions if not each.is_new]
        if any(each.is_new for each in additions):
            self._report.warnings += warnings

    def _zip(self, path: Path, label: str) -> None:
        with archives.open_zip(path) as archive:
            check_zip_size(archive, self._progress)
            index = self._index(archive)
            members = [member for member in archives.members_of(archive) if member.filename != INDEX_NAME]
            listed = [member for member in members if member.filename in index.entries]
            others = [member for member in members if member.filename not in index.entries]
            start, share = self._share
            step = share / max(len(members), 1)
            # The entries come first, so that none is taken for the duplicate of a file that the user has put in.
            self._restore(self._arrivals(archive, index, listed, label))
            self._restore_searches(index.searches)
            tables = archives.with_tables_of(archive, RuleFinder(path.parent), self._progress)

            def take(member: zipfile.ZipInfo, name: str) -> None:
                if index.digests and member.filename.startswith(DAMAGED_FOLDER):
                    raise PatternError("this record was damaged before it was exported")
                archives.check_name(name)
                stream = io.BytesIO(archives.unpacked(archive, member, self._progress))
                results = read_stream(stream, name, self._progress.quiet(), tables.for_member(member.filename))
                self._take(
                    self._maker.of_results(results, name, f"{path.absolute()}/{member.filename}", self._progress)
                )

            for done, member in enumerate(others, len(listed)):
                self._share = start + done * step, step
                self._reached(0)
                name = f"{label}/{member.filename}"
                self._attempt(name, partial(take, member, name))
        for name in sorted(index.entries.keys() - {member.filename for member in listed}):
            self._report.skipped.append((f"{label}/{name}", "the index lists it, but the zip lacks it"))

    def _arrivals(
        self, archive: zipfile.ZipFile, index: ZipIndex, listed: Sequence[zipfile.ZipInfo], label: str
    ) -> list[Arrival]:
        """The entries of the members that the index lists."""
        trashed, pending = set(index.trashed), set(index.pending)
        arrivals = []
        for done, member in enumerate(listed):
            self._reached(done / len(archive.filelist))
            file = member.filename
            try:
                entry = entry_in(index, file, archives.unpacked(archive, member, self._progress), self._progress)
            except PatternError as error:
                self._report.skipped.append((f"{label}/{file}", reason_of(error)))
            else:
                arrivals.append(Arrival(f"{label}/{file}", entry, file in trashed, file in pending))
        return arrivals

    def _index(self, archive: zipfile.ZipFile) -> ZipIndex:
        try:
            if INDEX_NAME in archive.namelist():
                return INDEX_STORE.decode(archives.unpacked(archive, archive.getinfo(INDEX_NAME), self._progress))
        except PatternError as error:
            self._report.skipped.append((INDEX_NAME, f"{error.cause}; the patterns were imported without it"))
        return ZipIndex({})

    def _other_catalogue(self, path: Path, label: str) -> None:
        with database.foreign(path) as connection:
            other = CatalogueStore(connection)
            numbers = other.find(Query(), descending=True).tolist()
            extras = other.extras_for(numbers)
            entries = list(other.readable(self._progress.quiet().each([*numbers, *extras.trashed])))
        self._report.skipped += [(label, warning) for warning in other.take_warnings()]
        trashed, pending = set(extras.trashed), set(extras.pending)
        self._restore([Arrival(entry.name, entry, entry.id in trashed, entry.id in pending) for entry in entries])
        self._restore_searches(extras.searches)

    def _restore(self, arrivals: Sequence[Arrival]) -> None:
        report = self._report
        for arrival, entry, is_new, remark in restore(self._catalogue, arrivals, self._progress.quiet()):
            if not is_new:
                report.skipped.append((arrival.label, _duplicate_reason(entry, remark)))
            elif arrival.is_trashed:
                report.trashed += 1
            else:
                report.added += 1
                if arrival.is_pending:
                    self._pending.append(entry.id)

    def _restore_searches(self, searches: Mapping[str, str]) -> None:
        for name, text in searches.items():
            self._catalogue.restore_search(name, text)


def _duplicate_reason(entry: Entry, remark: str = "") -> str:
    reason = f"you have this already, as “{entry.name}”"
    return f"{reason}. {remark}" if remark else reason
