"""The catalogue's SQLite file: opening it, its backups, and what happens when it is damaged."""

import os
import re
import secrets
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path, PurePath

from lifelab.catalogue.sql import migrations
from lifelab.core import PatternError
from lifelab.storage.atomic import replace_file
from lifelab.storage.folders import user_folder
from lifelab.storage.temporary import temporary_path

# How long a writer waits for another one.
_BUSY_SECONDS = 30
# A catalogue of up to this size is backed up after every change.
_SMALL_BYTES = 8 << 20
# A larger one is backed up at most this often.
_SECONDS_BETWEEN_BACKUPS = 600
# What SQLite reports when it has no room for its lock file, its log or a copy.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_READ_ONLY_FOLDER = "its folder is read-only"


class CatalogueDamaged(PatternError):
    """The file has been set aside, and the next use starts a new one."""

    def __init__(self, folder: Path, backup: Path | None) -> None:
        offer = f"the last backup is {backup}" if backup else "there is no backup"
        super().__init__(f"the catalogue was damaged and has been set aside in {folder}; {offer}")
        self.backup = backup


def catalogue_path() -> Path:
    return user_folder() / "catalogue.sqlite"


def _backup_path() -> Path:
    return user_folder() / "catalogue-backup.sqlite"


def has_catalogue() -> bool:
    return catalogue_path().exists() or _backup_path().exists()


def change_stamp() -> object:
    """Differs after any process has changed the catalogue."""
    stamps = []
    for suffix in ("", "-wal"):
        with suppress(OSError):
            if (status := Path(f"{catalogue_path()}{suffix}").stat()).st_size:
                stamps.append((status.st_mtime_ns, status.st_size))
    return stamps


def _code_of(error: Exception) -> int:
    """SQLite's primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: sqlite3.Error) -> bool:
    return _code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@contextmanager
def connected() -> Iterator[sqlite3.Connection]:
    """The user's database, up to date. SQLite's errors come out as PatternError."""
    path, refusal = catalogue_path(), ""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        connection, refusal = _connect(path)
        with closing(connection):
            changes = connection.total_changes
            try:
                yield connection
            except sqlite3.Error:
                raise
            except BaseException:
                _back_up(connection, changes)
                raise
            _back_up(connection, changes)
    except _Lost:
        raise _set_aside() from None
    except sqlite3.Error as error:
        if _is_damage(error):
            raise _set_aside() from None
        if refusal and _code_of(error) == sqlite3.SQLITE_READONLY:
            raise PatternError(f"the catalogue cannot be changed: {refusal}", source=str(path)) from None
        cause = error if _is_writable(path) else _READ_ONLY_FOLDER
        raise PatternError(f"the catalogue cannot be used: {cause}", source=str(path)) from None


def address_of(path: PurePath) -> str:
    """A file's URI as SQLite takes it: a Windows server's name goes in the path, as it may not stand for a host."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _has_log(path: Path) -> bool:
    """Whether changes may lie in the write-ahead log, and not yet in the file itself."""
    try:
        return Path(f"{path}-wal").stat().st_size > 0
    except FileNotFoundError:
        return False


def _copy_in_memory(path: Path, can_lock: bool) -> sqlite3.Connection:
    """An up-to-date copy of a catalogue, which is itself left as it is."""
    copy = sqlite3.connect(":memory:", isolation_level=None)
    with ExitStack() as stack:
        source, options = path.resolve(), "mode=ro"
        if not _has_log(source):
            options += "&immutable=1"
        elif not can_lock:
            # SQLite needs lock files beside a database to read its write-ahead log.
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            for suffix in ("", "-wal"):
                shutil.copyfile(f"{source}{suffix}", Path(folder, source.name + suffix))
            source = Path(folder, source.name)
        with closing(sqlite3.connect(f"{address_of(source)}?{options}", uri=True)) as original:
            original.backup(copy)
        if not _version(copy, path):
            raise PatternError("this is not a LifeLab catalogue", source=str(path))
        _migrate(copy, path)
    return copy


def _is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK)


def _connect(path: Path) -> tuple[sqlite3.Connection, str]:
    """The connection, and why it takes no changes, if so. Where SQLite cannot write, it is to a copy in memory."""
    refusal = _READ_ONLY_FOLDER
    if _is_writable(path):
        try:
            return _connect_for_writing(path), ""
        except (sqlite3.OperationalError, OSError) as error:
            has_no_room = isinstance(error, OSError) or _code_of(error) in _NO_ROOM
            if not (has_no_room and path.is_file() and path.stat().st_size):
                raise
            refusal = f"its disk is full, or cannot be written ({error})"
    copy = _copy_in_memory(path, can_lock=False)
    copy.execute("PRAGMA query_only = ON")
    return copy, refusal


def _connect_for_writing(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(address_of(path.absolute()), timeout=_BUSY_SECONDS, isolation_level=None, uri=True)
    try:
        _prepare(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def is_copy(connection: sqlite3.Connection) -> bool:
    """Whether it is a copy in memory that stands in for a catalogue which cannot be written."""
    return bool(connection.execute("PRAGMA query_only").fetchone()[0])


@contextmanager
def writable_copy(connection: sqlite3.Connection) -> Iterator[None]:
    """Let a copy in memory take changes that only serve a search, and so need not last."""
    was_refusing = is_copy(connection)
    connection.execute("PRAGMA query_only = OFF")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA query_only = {was_refusing}")


@contextmanager
def foreign(path: Path) -> Iterator[sqlite3.Connection]:
    """A copy in memory of another catalogue or a backup, up to date."""
    try:
        with closing(_copy_in_memory(path, can_lock=_is_writable(path.resolve()))) as copy:
            yield copy
    except (sqlite3.Error, OSError) as error:
        raise PatternError(f"this catalogue cannot be read: {error}", source=str(path)) from None


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """A transaction that takes the write lock first, so what it reads cannot change before it writes."""
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


class _Lost(Exception):
    """The file is empty or gone, though its backup shows that it once held something."""


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations.MIGRATIONS):
        cause = f"this catalogue is of version {version}, from a newer LifeLab; it has been left as it is"
        raise PatternError(cause, source=str(path))
    return version


def _prepare(connection: sqlite3.Connection) -> None:
    had_backup = _backup_path().exists()
    version = _version(connection, catalogue_path())
    if not version and had_backup:
        raise _Lost
    # Changing the journal mode does not wait for other processes by itself.
    for attempt in range(100, -1, -1):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if not attempt or _code_of(error) != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.02)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    if version < len(migrations.MIGRATIONS):
        if version:
            _keep_old_version(connection, version)
        _migrate(connection, catalogue_path())


def _keep_old_version(connection: sqlite3.Connection, version: int) -> None:
    """Copy the catalogue as the release that wrote it can still open it. With no copy, there is no migration."""
    path = user_folder() / f"catalogue-version-{version}.sqlite"
    # The releases that wrote such a catalogue left these behind when they were killed.
    for abandoned in user_folder().glob(".backup-*.tmp*"):
        with suppress(OSError):
            abandoned.unlink()
    # Another process may have migrated it meanwhile, and has then made the copy.
    _copy_to(connection, path, lambda: _version(connection, catalogue_path()) == version)


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    with transaction(connection):
        migrations.migrate(connection, _version(connection, path))


def _copy_to(connection: sqlite3.Connection, path: Path, is_wanted: Callable[[], bool] = lambda: True) -> None:
    """VACUUM reads every row, so a damaged database cannot replace a good copy."""
    with temporary_path(path.parent) as temporary:
        connection.execute("VACUUM INTO ?", (str(temporary),))
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        if is_wanted():
            replace_file(temporary, path)


def _back_up(connection: sqlite3.Connection, changes_before: int) -> None:
    backup = _backup_path()
    if connection.total_changes == changes_before or is_copy(connection):
        return
    with suppress(OSError):
        status = backup.stat()
        if status.st_size > _SMALL_BYTES and time.time() - status.st_mtime < _SECONDS_BETWEEN_BACKUPS:
            return
    # The change itself is safe; a full disk must not make it look otherwise.
    with suppress(OSError, sqlite3.OperationalError):
        _copy_to(connection, backup)


def _set_aside() -> PatternError:
    """Move the catalogue away, and then its backup, which that of the new, empty one would overwrite."""
    folder = user_folder() / f"catalogue-damaged-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    folder.mkdir()
    try:
        for path in (*(Path(f"{catalogue_path()}{suffix}") for suffix in ("", "-wal", "-shm")), _backup_path()):
            with suppress(FileNotFoundError):
                path.rename(folder / path.name)
    except OSError:
        # Windows will not rename a file that is open elsewhere.
        with suppress(OSError):
            folder.rmdir()
        cause = (
            "the catalogue is damaged, and cannot be set aside while it is in use: close other LifeLabs and try again"
        )
        return PatternError(cause, source=str(catalogue_path()))
    backup = folder / _backup_path().name
    return CatalogueDamaged(folder, backup if backup.exists() else None)
