"""The catalogue's zip: a pattern file for each entry, for any program, and an index from which the entry comes back."""

import hashlib
import zipfile
from dataclasses import dataclass, field, replace
from typing import Any

from lifelab.catalogue.entry import Entry
from lifelab.catalogue.forms import form_key, has_simple_form
from lifelab.catalogue.renewal import renewed
from lifelab.core import Grid, Pattern, PatternError, Progress, parse_rule
from lifelab.core.limits import MAX_TEXT_BYTES
from lifelab.formats.archives import INDEX_NAME
from lifelab.formats.decoding import decode
from lifelab.formats.reader import read_stored
from lifelab.formats.writer import file_stem, pattern_text
from lifelab.storage.json_store import JsonStore

# A stored text of more characters is itself the entry's file, so that the zip does not hold it twice.
_LONGEST_TEXT_IN_INDEX = 100_000


@dataclass(frozen=True)
class ZipIndex:
    """The record of each entry, under the name of its file in the zip. Version 3 added the other fields."""

    entries: dict[str, Any]
    # The SHA-256 of each entry's file, which shows whether that has been changed.
    digests: dict[str, str] = field(default_factory=dict)
    # The files of the entries in the trash, and of those that await the classifier's full time.
    trashed: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    searches: dict[str, str] = field(default_factory=dict)


# The folder for records that cannot be read, which are written byte for byte.
DAMAGED_FOLDER = "damaged/"
INDEX_STORE = JsonStore(ZipIndex, version=3)


class ZipWriter:
    """Writes entries one at a time, and `finish` writes the index."""

    def __init__(self, archive: zipfile.ZipFile, searches: dict[str, str]) -> None:
        self._archive = archive
        self._index = ZipIndex({}, searches=searches)
        self._size = 0

    def add(self, entry: Entry, pattern: Pattern | None, is_trashed: bool, is_pending: bool) -> None:
        """With no `pattern`, as that cannot be read, the file is the text as it is stored."""
        text = entry.text
        if pattern is not None and len(text) <= _LONGEST_TEXT_IN_INDEX:
            text = shareable_text(entry, pattern)
        index = self._index
        folder = "trash/" if is_trashed else ""
        extension = ".mc" if text.startswith("[M2]") else ".rle"
        name = f"{folder}{len(index.entries) + 1:04} {file_stem(entry.name)}{extension}"
        data = text.encode()
        self._write(name, data)
        record = entry.as_record()
        del record["id"]
        if text == entry.text:
            del record["text"]
        index.entries[name] = record
        index.digests[name] = _digest(data)
        if is_trashed:
            index.trashed.append(name)
        if is_pending:
            index.pending.append(name)

    def add_damaged_record(self, number: int, stored: bytes) -> None:
        self._write(f"{DAMAGED_FOLDER}entry {number}.json", stored)

    def finish(self) -> None:
        self._write(INDEX_NAME, INDEX_STORE.encode(self._index))

    def _write(self, name: str, data: bytes) -> None:
        self._size += len(data)
        if self._size > MAX_TEXT_BYTES:
            raise PatternError(
                f"these entries are past a zip's limit of {MAX_TEXT_BYTES >> 20} MB, so it would not import again;"
                " export them in parts, or copy catalogue-backup.sqlite"
            )
        self._archive.writestr(name, data)


def shareable_text(entry: Entry, pattern: Pattern) -> str:
    """The entry's pattern under its present name, author and notes; or as it is stored, if that cannot be written."""
    try:
        return pattern_text(pattern)
    except PatternError:
        return entry.text


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def entry_in(index: ZipIndex, name: str, data: bytes, progress: Progress) -> Entry:
    """The entry of a file that the index lists, given the bytes of that file."""
    record = index.entries[name]
    if not isinstance(record, dict):
        raise PatternError("its record in the index is malformed")
    if index.digests.get(name) == _digest(data):
        entry = Entry.from_record({"text": data.decode(errors="replace")} | record)
        # A bad entry is refused by name, and stays in the zip.
        entry.pattern()
        return entry
    pattern = read_stored(decode(data))
    entry = replace(Entry.from_record(record | {"text": ""}), text=pattern_text(pattern))
    if name in index.digests:
        if (entry.rule, entry.keys.form) == (str(pattern.rule), form_key(pattern)):
            return entry
    elif _fits_earlier_record(pattern, entry):
        return renewed(entry, pattern, progress)
    raise PatternError("it has been changed since the index was made; import it on its own")


def _fits_earlier_record(pattern: Pattern, entry: Entry) -> bool:
    """Before version 3 a rule might be spelt otherwise, a form ignored the grid, and only a simple one was as today."""
    has_rule = entry.rule == str(pattern.rule) or parse_rule(entry.rule, None) == pattern.rule
    if not has_rule or entry.population != pattern.population:
        return False
    off_grid = pattern.with_rule(pattern.rule.on(Grid()))
    return not has_simple_form(off_grid) or entry.keys.form == form_key(off_grid)
