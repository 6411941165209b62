"""An installed pack, which is only ever read."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from lifelab.catalogue.packs.registry import PACKS, Pack
from lifelab.catalogue.sql.database import address_of
from lifelab.core import Pattern, PatternError, counted
from lifelab.formats.codecs.apgcode import decode
from lifelab.formats.reader import read_text

if TYPE_CHECKING:
    from lifelab.catalogue.packs.contents import SynthesisStep
    from lifelab.catalogue.packs.sampled_phases import SampledPhases

FORMAT_VERSION = 1
_MATCH_COLUMNS = "id, CASE WHEN is_named THEN name END, author, occurrences, width * height"


class PackState(Enum):
    ABSENT = "not installed"
    INSTALLED = "installed"
    # Its file is damaged, or was written by another version of LifeLab.
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class PackStatus:
    pack: Pack
    state: PackState
    # How many things it holds.
    count: int

    @property
    def is_installed(self) -> bool:
        return self.state is PackState.INSTALLED

    def as_dict(self) -> dict[str, Any]:
        """The keys and values that `lifelab packs list --json` prints."""
        pack = self.pack
        return {
            "name": pack.name,
            "installed": self.is_installed,
            "count": self.count,
            "description": pack.description,
            "authors": pack.authors,
            "year": pack.year,
            "size": pack.size_bytes,
            "address": pack.address,
        }


class PackMatch(NamedTuple):
    """What a pack says of an object that it has. A product of the syntheses has no `number`."""

    number: int | None
    name: str | None = None
    author: str = ""
    occurrences: int | None = None
    box_area: int | None = None


class UnreadablePack(PatternError):
    def __init__(self, pack: Pack) -> None:
        super().__init__(f"the {pack.name} pack is damaged, or from another version of LifeLab; install it again")


class PackStore:
    """An open pack, for one thread. Its patterns are numbered from 1, in their authors' order."""

    def __init__(self, pack: Pack, connection: sqlite3.Connection) -> None:
        self.pack = pack
        self.connection = connection

    @property
    def count(self) -> int:
        return self.connection.execute("SELECT count FROM facts").fetchone()[0]

    def pattern(self, number: int) -> Pattern:
        row = self.connection.execute(
            "SELECT rle, apgcode, name, author, notes, occurrences FROM entries WHERE id = ?", [number]
        ).fetchone()
        if not row:
            raise PatternError(f"the {self.pack.name} pack has no entry {number}")
        rle, apgcode, name, author, notes, occurrences = row
        if occurrences:
            notes = f"Catagolue's soups had left it {counted(occurrences, 'time')} by {self.pack.year}."
        cells = read_text(rle)[0].pattern.alive if rle else decode(apgcode)
        return Pattern(cells, name=name, author=author, comments=(notes,) if notes else ())

    def spelling_apgcodes(self, numbers: list[int]) -> list[str]:
        """The apgcode that each pattern is stored as; empty for one that is stored as RLE."""
        rows = self.connection.execute(
            "SELECT CASE WHEN rle ISNULL THEN apgcode END FROM json_each(?) AS wanted"
            " LEFT JOIN entries ON entries.id = wanted.value ORDER BY wanted.key",
            [json.dumps(numbers)],
        )
        return [apgcode or "" for (apgcode,) in rows]

    def numbers_named(self, folded_name: str) -> list[int]:
        query = "SELECT id FROM entries WHERE trashed = 0 AND folded_name = ? ORDER BY id"
        return [number for (number,) in self.connection.execute(query, [folded_name])]

    def numbers_of_period(self, period: int) -> list[int]:
        """The smallest first: guns by their box, and the others by their cells."""
        query = (
            "SELECT id FROM entries WHERE trashed = 0 AND period = ?"
            " ORDER BY CASE WHEN kind = 'gun' THEN width * height ELSE cells END, id"
        )
        return [number for (number,) in self.connection.execute(query, [period])]

    def with_apgcodes(self, apgcodes: Iterable[str]) -> dict[str, PackMatch]:
        """Those of the objects that it has. An oscillator of a long period may be found only by its fingerprint."""
        wanted = [json.dumps(list(apgcodes))]
        if not self.pack.is_browsable:
            query = "SELECT product FROM steps WHERE product IN (SELECT value FROM json_each(?))"
            return {product: PackMatch(None) for (product,) in self.connection.execute(query, wanted)}
        query = f"SELECT apgcode, {_MATCH_COLUMNS} FROM entries WHERE apgcode IN (SELECT value FROM json_each(?))"
        return {apgcode: PackMatch(*match) for apgcode, *match in self.connection.execute(query, wanted)}

    def has_oscillator_of(self, period: int, cells: int) -> bool:
        query = "SELECT 1 FROM entries WHERE trashed = 0 AND cells = ? AND +period = ? AND +fingerprint NOTNULL"
        return self.connection.execute(query, [cells, period]).fetchone() is not None

    def with_fingerprint(self, fingerprint: int) -> PackMatch | None:
        return self._best_match("fingerprint", fingerprint)

    def with_rotor(self, fingerprint: int) -> PackMatch | None:
        return self._best_match("rotor_fingerprint", fingerprint)

    def _best_match(self, column: str, value: int) -> PackMatch | None:
        query = f"SELECT {_MATCH_COLUMNS} FROM entries WHERE {column} = ? ORDER BY NOT is_named, id LIMIT 1"
        row = self.connection.execute(query, [value]).fetchone()
        return PackMatch(*row) if row else None

    def sampled_with_period(self, period: int) -> list[tuple[PackMatch, SampledPhases]]:
        """The guns, and the oscillators too long to have a fingerprint, whose own period is that."""
        from lifelab.catalogue.packs.sampled_phases import SampledPhases

        query = f"SELECT sampled_phases, {_MATCH_COLUMNS} FROM entries WHERE sampled_period = ?"
        rows = self.connection.execute(query, [period])
        return [(PackMatch(*match), SampledPhases(*json.loads(sampled))) for sampled, *match in rows]

    def steps_to(self, apgcode: str) -> list[SynthesisStep]:
        """The last steps of the recipes for an object. The steps to their `start` lead back to empty space."""
        return self._steps("SELECT step FROM steps WHERE product = ?", apgcode)

    def all_steps(self) -> list[SynthesisStep]:
        return self._steps("SELECT step FROM steps ORDER BY product, step")

    def _steps(self, query: str, *values: str) -> list[SynthesisStep]:
        import msgspec

        from lifelab.catalogue.packs.contents import SynthesisStep

        rows = self.connection.execute(query, values)
        return [msgspec.json.decode(step, type=SynthesisStep) for (step,) in rows]


def connect(pack: Pack) -> PackStore:
    """The installed pack, whose connection the caller closes. Raises UnreadablePack, and later SQLite's errors."""
    try:
        # A pack's file is never changed, only replaced, so it needs no locks.
        connection = sqlite3.connect(f"{address_of(pack.installed_path.absolute())}?mode=ro&immutable=1", uri=True)
    except sqlite3.Error:
        raise UnreadablePack(pack) from None
    try:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.Error:
        version = None
    if version != FORMAT_VERSION:
        connection.close()
        raise UnreadablePack(pack)
    return PackStore(pack, connection)


@contextmanager
def open_pack(pack: Pack) -> Iterator[PackStore]:
    """Raises PatternError if it is not installed, or cannot be read."""
    if not is_present(pack):
        raise PatternError(f"the {pack.name} pack is not installed; `lifelab packs install {pack.name}` gets it")
    store = connect(pack)
    with closing(store.connection):
        try:
            yield store
        except sqlite3.DatabaseError:
            raise UnreadablePack(pack) from None


def is_present(pack: Pack) -> bool:
    """Whether it has a file, which may yet prove unreadable."""
    try:
        return pack.installed_path.is_file()
    except OSError:
        return False


def status_of(pack: Pack) -> PackStatus:
    if not is_present(pack):
        return PackStatus(pack, PackState.ABSENT, pack.count)
    try:
        with open_pack(pack) as store:
            return PackStatus(pack, PackState.INSTALLED, store.count)
    except PatternError:
        return PackStatus(pack, PackState.UNREADABLE, pack.count)


def statuses() -> list[PackStatus]:
    return [status_of(pack) for pack in PACKS.values()]
